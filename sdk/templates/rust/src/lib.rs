use tabwright_plugin::{Result, action, page, plugin};

plugin! { name: "hello", permissions: ["origin:current", "read"], actions: [title] }

/// Returns the title of the current page.
#[action(read_only)]
fn title() -> Result<String> {
    Ok(page::current()?.title)
}
