use serde::{Deserialize, Serialize};

use crate::{Failure, host, internal};

/// What an input or a navigation caused, once the page had settled.
#[derive(Clone, Debug, Default, Serialize, Deserialize)]
#[serde(default)]
#[non_exhaustive]
pub struct Effects {
    /// The address of the active tab.
    pub url: String,
    /// Whether the tab now shows another page.
    pub navigated: bool,
    /// The message of a dialog that waits for [`answer_dialog`](crate::input::answer_dialog).
    pub dialog: Option<String>,
    /// Downloads that finished, by their names in [`files`](crate::files).
    pub downloads: Vec<String>,
    /// The HTTP status of the page that was loaded.
    pub status: Option<u16>,
    /// Whether a tab opened, and is now the active one.
    pub opened_tab: bool,
    /// Caveats, such as a field that holds other text than was typed.
    pub notes: Vec<String>,
    /// After a scroll, the pixels that the pane moved rightwards and downwards.
    pub moved: Option<(i64, i64)>,
    /// After a scroll, the pixels above the pane's visible part.
    pub above: Option<i64>,
    /// After a scroll, the pixels below the pane's visible part.
    pub below: Option<i64>,
}

impl Effects {
    pub(crate) fn of(result: Result<host::types::Effects, host::types::Failure>) -> Result<Self, Failure> {
        let host::types::Effects { url, navigated, dialog, downloads, extra } = result?;
        let mut extra: serde_json::Map<_, _> = internal::extra(extra);
        extra.retain(|_, value| !value.is_null());
        Ok(Self { url, navigated, dialog, downloads, ..serde_json::from_value(extra.into())? })
    }
}
