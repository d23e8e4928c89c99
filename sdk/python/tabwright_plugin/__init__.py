"""Write a Tabwright plugin in Python.

Each module is one interface of the host, and names the permission that it needs. Calls return
when they are done, and raise `Failure`. `print` writes to the plugin's log.

A *target* names an element: a ref (`e12`), `text=Sign in`, `label=Email`,
`role=button[name="Save"]` or a CSS selector.
"""

from . import context, files, input, navigation, network, page, script, storage
from ._effects import Effects
from ._failure import Failure
from ._plugin import Outcome, Plugin

__all__ = [
    "Effects",
    "Failure",
    "Outcome",
    "Plugin",
    "context",
    "files",
    "input",
    "navigation",
    "network",
    "page",
    "script",
    "storage",
]
