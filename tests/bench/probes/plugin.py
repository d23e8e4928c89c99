from tabwright_plugin import Plugin, page

plugin = Plugin("pythonprobe", permissions=["origin:current", "read"])


@plugin.action(read_only=True)
def nothing() -> str:
    """Does nothing."""
    return "ok"


@plugin.action(read_only=True)
def rows() -> str:
    """Reads three cells of each table row, and returns the number of rows."""
    return f"{len(page.rows('tr', ['td:nth-child(1)', 'a', 'span']))} rows"
