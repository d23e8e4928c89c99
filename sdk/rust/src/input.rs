//! The mouse and the keyboard. Each call waits until its target can take the input, and then for
//! what the input caused. Needs `input`.

use serde::Serialize;

use crate::host::input as host;
use crate::internal::{options, owned};
use crate::{Effects, Failure};

/// A mouse button.
#[derive(Clone, Copy, Debug, Default, Serialize)]
#[serde(rename_all = "lowercase")]
#[allow(missing_docs)]
pub enum Button {
    #[default]
    Left,
    Right,
    Middle,
}

/// How to click. The default is one plain click.
#[derive(Clone, Copy, Debug, Serialize)]
pub struct Click<'a> {
    /// Which button.
    pub button: Button,
    /// 2 is a double click.
    pub count: u8,
    /// Keys held down, such as `Shift`.
    pub modifiers: &'a [&'a str],
}

impl Default for Click<'_> {
    fn default() -> Self {
        Self { button: Button::Left, count: 1, modifiers: &[] }
    }
}

/// How to type. The default replaces the field's text and submits nothing.
#[derive(Clone, Copy, Debug, Serialize)]
pub struct Fill {
    /// Replace what the field holds.
    pub clear: bool,
    /// Press Enter afterwards.
    pub submit: bool,
}

impl Default for Fill {
    fn default() -> Self {
        Self { clear: true, submit: false }
    }
}

/// Clicks an element.
pub fn click(target: &str) -> Result<Effects, Failure> {
    Effects::of(host::click(target, None))
}

/// Clicks an element with another button, more than once, or with keys held down.
pub fn click_with(target: &str, how: Click) -> Result<Effects, Failure> {
    Effects::of(host::click(target, Some(&options(how))))
}

/// Moves the pointer onto an element.
pub fn hover(target: &str) -> Result<Effects, Failure> {
    Effects::of(host::hover(target))
}

/// Replaces a field's text. `<secret>NAME</secret>` types that secret, given `secret:NAME`.
pub fn fill(target: &str, text: &str) -> Result<Effects, Failure> {
    Effects::of(host::fill(target, text, None))
}

/// Like [`fill`], but can keep the field's text or press Enter afterwards.
pub fn fill_with(target: &str, text: &str, how: Fill) -> Result<Effects, Failure> {
    Effects::of(host::fill(target, text, Some(&options(how))))
}

/// Picks options of a native or ARIA dropdown, each by its label or value.
pub fn select(target: &str, choices: &[impl AsRef<str>]) -> Result<Effects, Failure> {
    Effects::of(host::select(target, &owned(choices)))
}

/// Brings a checkbox, radio button or switch into the given state.
pub fn set_checked(target: &str, checked: bool) -> Result<Effects, Failure> {
    Effects::of(host::set_checked(target, checked))
}

/// Presses a key or a chord, such as `Enter` or `Control+a`, on the focused element.
pub fn press(keys: &str) -> Result<Effects, Failure> {
    Effects::of(host::press(keys))
}

/// Scrolls by pixels, rightwards and downwards: the pane at `within`, or else the main one.
pub fn scroll(within: Option<&str>, x: i32, y: i32) -> Result<Effects, Failure> {
    Effects::of(host::scroll(within, x, y))
}

/// Scrolls whichever panes it takes to bring an element into view.
pub fn scroll_to(target: &str) -> Result<Effects, Failure> {
    Effects::of(host::scroll_to(target))
}

/// Drags one element onto another.
pub fn drag(source: &str, destination: &str) -> Result<Effects, Failure> {
    Effects::of(host::drag(source, destination))
}

/// Gives some of the plugin's [`files`](crate::files) to a file input, or to the button that opens one.
pub fn upload(target: &str, names: &[impl AsRef<str>]) -> Result<Effects, Failure> {
    Effects::of(host::upload(target, &owned(names)))
}

/// Accepts or dismisses the waiting dialog. `text` answers a prompt.
pub fn answer_dialog(accept: bool, text: Option<&str>) -> Result<Effects, Failure> {
    Effects::of(host::answer_dialog(accept, text))
}
