//! How a session's browser is started or reached.

use std::path::PathBuf;
use std::time::Duration;

use tabwright_registry::{OriginPattern, Secrets};
use url::Url;

/// The settings of one [`Browser`](crate::Browser). The default is a headless Chromium with a temporary profile.
#[derive(Clone, Default)]
pub struct Options {
    /// The browser to start, where not the one found on `PATH` or in the usual places.
    pub executable: Option<PathBuf>,
    /// Show the window.
    pub headed: bool,
    /// A folder that keeps cookies and logins between runs.
    pub profile: Option<PathBuf>,
    /// More command-line switches for Chromium.
    pub args: Vec<String>,
    /// The size of a tab.
    pub viewport: Viewport,
    /// Use a running browser instead of starting one.
    pub attach: Option<Endpoint>,
    /// The only origins that the session may contact. Empty allows all.
    pub allowlist: Vec<OriginPattern>,
    /// Where downloads land. Without a folder they are refused.
    pub downloads: Option<PathBuf>,
    /// Let pages offer tools through WebMCP.
    pub page_tools: bool,
    /// How long primitives wait.
    pub timeouts: Timeouts,
    /// What placeholders stand for, and what reads must not return.
    pub secrets: Secrets,
}

/// A size in CSS pixels.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Viewport {
    /// 1280 by default.
    pub width: u32,
    /// 720 by default.
    pub height: u32,
}

impl Default for Viewport {
    fn default() -> Self {
        Self { width: 1280, height: 720 }
    }
}

/// A running browser's debugging address.
#[derive(Clone)]
pub struct Endpoint {
    /// Its http(s) or ws(s) URL.
    pub url: Url,
    /// Sent when connecting, such as a provider's key.
    pub headers: Vec<(String, String)>,
    /// Work in a browser context of our own, which shares no cookies or tabs with the rest.
    pub isolated: bool,
}

/// Caps on waiting. A primitive returns as soon as what it waits for has happened.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Timeouts {
    /// For a target to appear and be usable. 3 s by default.
    pub action: Duration,
    /// For what may never come, such as a dropdown's options. 1 s by default.
    pub short: Duration,
    /// For a server to answer a navigation, and for a download to finish. 30 s by default.
    pub navigation: Duration,
    /// For the requests and timers that an action caused. 5 s by default.
    pub settle: Duration,
}

impl Default for Timeouts {
    fn default() -> Self {
        let seconds = Duration::from_secs;
        Self { action: seconds(3), short: seconds(1), navigation: seconds(30), settle: seconds(5) }
    }
}
