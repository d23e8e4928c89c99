"""CAMEL's ActionExecutor and snapshot, without its toolkit's start page and extra waits."""

import asyncio
import sys
from functools import partialmethod

from camel.toolkits.hybrid_browser_toolkit_py.browser_session import HybridBrowserSession
from playwright.async_api import BrowserType
from serving import serve

# CAMEL has no setting for the executable.
BrowserType.launch = partialmethod(BrowserType.launch, executable_path=sys.argv[1])


async def main() -> None:
    session = HybridBrowserSession(headless=True)

    async def act(action: list[str]) -> None:
        match action:
            case ["navigate", url]:
                await session.visit(url)
                return
            case ["click", ref]:
                step = {"type": "click", "ref": ref}
            case ["type", ref, text]:
                step = {"type": "type", "ref": ref, "text": text}
            case ["select", ref, label]:
                step = {"type": "select", "ref": ref, "value": label}
            case ["scroll", pixels]:
                step = {"type": "scroll", "direction": "down", "amount": pixels}
        result = await session.exec_action(step)
        if not result["success"]:
            raise RuntimeError(result["message"])

    async def observe() -> str:
        return str(await session.get_snapshot(force_refresh=True))

    await session.ensure_browser()
    await serve(act, observe)
    await session.close()


asyncio.run(main())
