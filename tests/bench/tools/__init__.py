"""Each tool at its defaults, behind one interface."""

from .agent_browser import AgentBrowser
from .floor import Floor
from .playwright_mcp import PlaywrightMcp
from .python_peers import BrowserUse, Camel
from .tabwright import Tabwright
from .tool import Tool

TOOLS: dict[str, type[Tool]] = {
    "tabwright": Tabwright,
    "floor": Floor,
    "agent-browser": AgentBrowser,
    "playwright": PlaywrightMcp,
    "browser-use": BrowserUse,
    "camel": Camel,
}

__all__ = ["TOOLS", "Floor", "PlaywrightMcp", "Tabwright", "Tool"]
