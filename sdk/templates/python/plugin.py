from tabwright_plugin import Plugin, page

plugin = Plugin("hello", description="Reads the title of the current page.", permissions=["origin:current", "read"])


@plugin.action(read_only=True)
def title() -> str:
    """Returns the title of the current page."""
    return page.current().title
