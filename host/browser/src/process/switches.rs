//! Chromium's command line.

use std::ffi::OsString;
use std::path::Path;

use tabwright_registry::OriginPattern;

use crate::Options;

/// No server can listen on port 0, so what the allowlist leaves to this proxy goes nowhere.
pub(crate) const NO_PROXY_SERVER: &str = "http://127.0.0.1:0";

const ALWAYS: &[&str] = &[
    "--remote-debugging-pipe",
    "--no-startup-window",
    "--no-first-run",
    "--no-default-browser-check",
    // It makes no requests of its own.
    "--disable-background-networking",
    "--disable-breakpad",
    "--disable-client-side-phishing-detection",
    "--disable-component-extensions-with-background-pages",
    "--disable-component-update",
    "--disable-default-apps",
    "--disable-domain-reliability",
    "--disable-extensions",
    "--disable-field-trial-config",
    "--disable-sync",
    "--metrics-recording-only",
    "--no-pings",
    // It asks nothing of a user who is not there.
    "--disable-hang-monitor",
    "--disable-popup-blocking",
    "--disable-prompt-on-repost",
    "--disable-search-engine-choice-screen",
    "--password-store=basic",
    "--use-mock-keychain",
    // Every tab reacts at once.
    "--allow-pre-commit-input",
    "--disable-background-timer-throttling",
    "--disable-backgrounding-occluded-windows",
    "--disable-ipc-flooding-protection",
    "--disable-renderer-backgrounding",
    "--disable-smooth-scrolling",
];

const DISABLED_FEATURES: &[&str] = &[
    // These show or fetch a page with no request that the fence could stop.
    "BackForwardCache",
    "Prerender2",
    // This drops input until a new page has been drawn.
    "PaintHolding",
    // This turns an http URL into a request to another origin.
    "HttpsUpgrades",
    // The address bar's popups are web pages, and loading them takes a third of the start's CPU time.
    "WebUIOmniboxAimPopup",
    "WebUIOmniboxFullPopup",
    "WebUIOmniboxPopup",
    // With it each load builds its frame anew, which adds a fifth to the time.
    "RenderDocument",
    // After each input, this holds the page's tasks back until a frame has been drawn.
    "DeferRendererTasksAfterInput",
    // These call home.
    "AutofillServerCommunication",
    "MediaRouter",
    "OptimizationHints",
    "Translate",
];

pub(super) fn for_launch(options: &Options, profile: &Path) -> Vec<OsString> {
    let mut switches: Vec<String> = ALWAYS.iter().map(|switch| (*switch).to_owned()).collect();
    switches.push(format!("--window-size={},{}", options.viewport.width, options.viewport.height));
    if !options.headed {
        // Without a mouse, headless Chromium would tell pages that nothing can hover.
        let mouse = "primaryHoverType=2,availableHoverTypes=2,primaryPointerType=4,availablePointerTypes=4";
        switches
            .extend(["--headless", "--hide-scrollbars", "--mute-audio", "--disable-gpu"].map(String::from));
        switches.push(format!("--blink-settings={mouse}"));
    }
    // Many logins are session cookies, which Chromium otherwise drops. With no startup window, no tab returns.
    if options.profile.is_some() {
        switches.push("--restore-last-session".into());
    }
    // Chromium refuses to run as root with its sandbox on.
    if rustix::process::geteuid().is_root() {
        switches.push("--no-sandbox".into());
    }
    // Request interception sees no WebSockets, preconnects or WebRTC, but a proxy setting does.
    if !options.allowlist.is_empty() {
        switches.push(format!("--proxy-server={NO_PROXY_SERVER}"));
        switches.push(format!("--proxy-bypass-list={}", bypass_list(&options.allowlist)));
        switches.push("--webrtc-ip-handling-policy=disable_non_proxied_udp".into());
    }
    switches.extend(options.args.iter().cloned());
    // Of a repeated switch Chromium reads only the last.
    let enabled: &[&str] = if options.page_tools { &["WebMCP"] } else { &[] };
    for (switch, ours) in [("--disable-features=", DISABLED_FEATURES), ("--enable-features=", enabled)] {
        let theirs = options.args.iter().filter_map(|arg| arg.strip_prefix(switch));
        switches.push(switch.to_owned() + &ours.iter().copied().chain(theirs).collect::<Vec<_>>().join(","));
    }
    let mut user_data = OsString::from("--user-data-dir=");
    user_data.push(profile);
    switches.into_iter().map(OsString::from).chain([user_data]).collect()
}

/// The origins that go around the proxy, which by default would include all of loopback.
pub(crate) fn bypass_list(allowlist: &[OriginPattern]) -> String {
    let rules = allowlist.iter().flat_map(OriginPattern::bypass_rules);
    std::iter::once("<-loopback>".to_owned()).chain(rules).collect::<Vec<_>>().join(";")
}
