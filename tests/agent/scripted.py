"""A model server on loopback that answers from a script, in the wire formats of three providers."""

import json
from collections.abc import Callable
from dataclasses import dataclass
from typing import Any

from tests.support import Request, Response, Server

PATHS = {
    "openai": "/v1/chat/completions",
    "anthropic": "/v1/messages",
    "gemini": "/v1/models/scripted:generateContent",
}


@dataclass
class Question:
    """One request, whatever its format."""

    request: Request
    system: str
    prompt: str
    schema: Any
    images: int


# A list is a step's actions, a string is the model's text as it is, and a function makes either from the prompt.
Answer = list[Any] | str | Response | Callable[[str], Any]


class ScriptedModel:
    def __init__(self, server: Server, *script: Answer, provider: str = "openai") -> None:
        self.questions: list[Question] = []
        self.flags = ["--model", f"{provider}::scripted", "--model-url", server.url("/v1")]
        self._script = list(script)
        self._provider = provider
        server.route(PATHS[provider], self._answer)

    @property
    def prompts(self) -> list[str]:
        return [question.prompt for question in self.questions]

    def _answer(self, request: Request) -> Response:
        question = self._read(request)
        self.questions.append(question)
        if not self._script:
            return Response.json({"error": {"message": "the script has ended"}}, status=400)
        answer = self._script.pop(0)
        answer = answer(question.prompt) if callable(answer) else answer
        if isinstance(answer, Response):
            return answer
        step = {"memory": f"note {len(self.questions)}.", "actions": answer}
        said = answer if isinstance(answer, str) else json.dumps(step)
        if self._provider == "openai":
            choice = {"index": 0, "finish_reason": "stop", "message": {"role": "assistant", "content": said}}
            return Response.json({"model": "scripted", "choices": [choice]})
        if self._provider == "gemini":
            candidate = {"content": {"role": "model", "parts": [{"text": said}]}, "finishReason": "STOP"}
            return Response.json({"candidates": [candidate]})
        call = {"type": "tool_use", "id": "call", "name": "step", "input": step}
        block = {"type": "text", "text": said} if isinstance(answer, str) else call
        return Response.json({"model": "scripted", "role": "assistant", "content": [block]})

    def _read(self, request: Request) -> Question:
        body = request.json()
        if self._provider == "openai":
            system, parts = (message["content"] for message in body["messages"])
            schema = body.get("response_format", {}).get("json_schema", {}).get("schema")
        elif self._provider == "gemini":
            system, parts = body["systemInstruction"]["parts"][0]["text"], body["contents"][0]["parts"]
            schema = body.get("generationConfig", {}).get("responseJsonSchema")
        else:
            system, parts = body["system"], body["messages"][0]["content"]
            schema = body.get("tools", [{}])[0].get("input_schema")
        parts = [{"text": parts}] if isinstance(parts, str) else parts
        texts = [part["text"] for part in parts if "text" in part]
        return Question(request, system, "".join(texts), schema, len(parts) - len(texts))
