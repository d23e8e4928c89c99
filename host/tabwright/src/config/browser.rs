//! The settings that reach the browser layer.

use std::collections::BTreeMap;
use std::path::PathBuf;
use std::time::Duration;

use serde::Deserialize;
use tabwright_browser::{Endpoint, Options, Viewport};
use url::Url;

use super::Config;

/// `[browser]`: which browser, and how it is started or reached.
#[derive(Clone, Debug, Default, Deserialize)]
#[serde(default, deny_unknown_fields)]
pub struct BrowserConfig {
    /// Its executable. By default it is looked for on `PATH` and in the usual places.
    pub executable: Option<PathBuf>,
    /// Show its window.
    pub headed: bool,
    /// A folder in which logins are kept. By default the profile is temporary.
    pub profile: Option<PathBuf>,
    /// More arguments for its command line.
    pub args: Vec<String>,
    /// The width and height of the viewport.
    pub viewport: Option<(u32, u32)>,
    /// A running browser to attach to, in place of starting one.
    pub cdp_url: Option<Url>,
    /// Headers to send to `cdp_url`.
    pub cdp_headers: BTreeMap<String, String>,
    /// Offer the tools that pages declare through WebMCP.
    pub page_tools: bool,
}

/// `[timeouts]`, in milliseconds.
#[derive(Clone, Debug, PartialEq, Eq, Deserialize)]
#[serde(default, deny_unknown_fields)]
pub struct Timeouts {
    /// For an element to become ready.
    pub action_ms: u32,
    /// For the small waits within an action.
    pub short_ms: u32,
    /// For a page to load.
    pub navigation_ms: u32,
    /// For what an action started to finish.
    pub settle_ms: u32,
}

impl Default for Timeouts {
    fn default() -> Self {
        let browser = Options::default().timeouts;
        let ms = |duration: Duration| duration.as_millis() as u32;
        Self {
            action_ms: ms(browser.action),
            short_ms: ms(browser.short),
            navigation_ms: ms(browser.navigation),
            settle_ms: ms(browser.settle),
        }
    }
}

impl Timeouts {
    fn durations(&self) -> tabwright_browser::Timeouts {
        let ms = |ms: u32| Duration::from_millis(ms.into());
        tabwright_browser::Timeouts {
            action: ms(self.action_ms),
            short: ms(self.short_ms),
            navigation: ms(self.navigation_ms),
            settle: ms(self.settle_ms),
        }
    }

    /// The deadline of an action that declares none: time to start a browser, find an element, load a page and settle.
    pub fn step(&self) -> Duration {
        const STARTING: Duration = Duration::from_secs(10);
        let parts = self.durations();
        STARTING + parts.action + parts.navigation + parts.settle
    }
}

impl Config {
    /// The options of a browser with these settings. A session adds its workspace and secrets.
    pub fn browser_options(&self) -> Options {
        let browser = self.browser.clone();
        let headers = browser.cdp_headers.into_iter().collect();
        Options {
            executable: browser.executable,
            headed: browser.headed,
            profile: browser.profile,
            args: browser.args,
            viewport: browser.viewport.map(|(width, height)| Viewport { width, height }).unwrap_or_default(),
            attach: browser.cdp_url.map(|url| Endpoint { url, headers, isolated: false }),
            allowlist: self.allowlist.clone(),
            page_tools: browser.page_tools,
            timeouts: self.timeouts.durations(),
            ..Options::default()
        }
    }
}
