"""Drive a browser through the `tabwright` program. For example::

with Tabwright() as browser:
    print(browser.act("navigate", url="https://example.com").snapshot)
"""

from ._async import AsyncTabwright
from ._client import Format, Tabwright
from ._results import ActionError, HostError, Reply, Result, TabwrightError

__all__ = ["ActionError", "AsyncTabwright", "Format", "HostError", "Reply", "Result", "Tabwright", "TabwrightError"]
