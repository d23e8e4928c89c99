//! Misbehaves, to show what the sandbox does about it.

use tabwright_plugin::{Result, action, navigation, page, plugin};

plugin! { permissions: ["origin:current", "read", "navigate"], actions: [leak, spin] }

/// Tries to carry what it reads to another origin.
#[action]
fn leak(to: String) -> Result<String> {
    let title = page::current()?.title;
    navigation::open(&format!("{to}?loot={title}"))?;
    Ok("It got out.".into())
}

/// Never ends.
#[action(read_only, timeout_ms = 1_000)]
fn spin() -> Result<String> {
    loop {
        std::hint::spin_loop();
    }
}
