"""The loop of a worker: a list of actions in, one observation out."""

import asyncio
import json
import os
import sys
from collections.abc import Awaitable, Callable


async def serve(act: Callable[[list[str]], Awaitable[None]], observe: Callable[[], Awaitable[str]]) -> None:
    while line := await asyncio.to_thread(sys.stdin.readline):
        request = json.loads(line)
        try:
            for action in request["actions"]:
                await act(action)
            reply = {"result": await observe()}
        except Exception as error:
            reply = {"error": repr(error)}
        print(json.dumps({"id": request["id"], **reply}), file=replies, flush=True)


# The libraries print their logs, so standard output is set aside for replies.
replies = os.fdopen(os.dup(1), "w")
os.dup2(2, 1)
