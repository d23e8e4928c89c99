from tabwright_plugin import Plugin

plugin = Plugin("pythonprobe", permissions=["origin:current", "read"])


@plugin.action(read_only=True)
def nothing() -> str:
    """Does nothing."""
    return "ok"
