"""browser-use's tools and page state, without its agent's screenshot and its pause between actions."""

import asyncio
import sys

from browser_use import BrowserSession, Tools
from serving import serve


async def main() -> None:
    session = BrowserSession(executable_path=sys.argv[1], headless=True, viewport={"width": 1280, "height": 720})
    tools = Tools()
    model = tools.registry.create_action_model()
    indexes: dict[str, int] = {}

    async def act(action: list[str]) -> None:
        step: dict[str, dict[str, object]]
        match action:
            case ["navigate", url]:
                step = {"navigate": {"url": url}}
            case ["click", name]:
                step = {"click": {"index": indexes[name]}}
            case ["type", name, text]:
                step = {"input": {"index": indexes[name], "text": text}}
            case ["select", name, label]:
                step = {"select_dropdown": {"index": indexes[name], "text": label}}
            case ["scroll", pixels]:
                step = {"scroll": {"down": True, "pages": int(pixels) / 720}}
        result = await tools.act(model(**step), session)
        if result.error:
            raise RuntimeError(result.error)

    async def observe() -> str:
        page = (await session.get_browser_state_summary(include_screenshot=False)).dom_state
        indexes.update({node.attributes.get("id"): index for index, node in page.selector_map.items()})
        return str(page.llm_representation())

    await session.start()
    await serve(act, observe)
    await session.kill()


asyncio.run(main())
