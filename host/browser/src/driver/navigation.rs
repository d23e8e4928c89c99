//! Going places, also from a page that is frozen.

use std::sync::atomic::Ordering;
use std::time::Duration;

use chromiumoxide::Command;
use chromiumoxide::cdp::browser_protocol::emulation::SetScriptExecutionDisabledParams;
use chromiumoxide::cdp::browser_protocol::page;
use chromiumoxide::cdp::browser_protocol::target::CloseTargetParams;
use chromiumoxide::cdp::js_protocol::runtime::TerminateExecutionParams;
use serde_json::json;
use tabwright_registry::{Code, Failure};
use tokio::time::{Instant, timeout};
use url::Url;

use super::address::web_address;
use super::call::{IMPATIENT, start_call};
use super::effects::BROKEN_DOWNLOAD;
use super::settle::unless_outcome;
use super::turn::Turn;
use super::{Driver, Effects};
use crate::live::{Download, Navigation, Progress, State};
use crate::{Ability, Result};

/// A page that is about to be left gets this long to show that it is only busy.
const LAST_WORD: Duration = Duration::from_secs(3);

const MOST_TRIES: usize = 4;

/// How a page that is about to be left was found.
enum Health {
    Alive,
    /// It was frozen, and the tab is on an empty page now.
    Freed,
    /// It was frozen for good, and the turn is in a new tab now.
    Replaced,
}

impl Driver {
    /// Opens an http(s) URL or `about:blank`. A bare host name, or a path on the current site, will do.
    pub async fn open(&self, url: &str, new_tab: bool) -> Result<Effects> {
        let (browser, scope) = (&self.0.browser, &self.0.scope);
        scope.require(Ability::Navigate)?;
        // A page that a plugin may not read must not shape its errors either.
        let base = browser.url().filter(|base| scope.require_origin(Some(base)).is_ok());
        let url = web_address(url, base.as_ref(), scope.is_confined())?;
        if url.scheme() == "about" {
            scope.require_operator("open browser pages")?;
        } else {
            scope.require_origin(Some(&url))?;
            browser.options().require_allowed(&url)?;
        }
        for _ in 0..MOST_TRIES {
            if let Some(effects) = self.run(Ability::Navigate, |turn| turn.visit(&url, new_tab)).await? {
                return Ok(effects);
            }
        }
        Err(Code::Network
            .because(format!("the page reloaded itself in place of {url}; open that in a new tab")))
    }

    /// Goes one page back in the tab's history.
    pub async fn back(&self) -> Result<Effects> {
        self.run(Ability::Navigate, |turn| turn.travel(-1)).await
    }

    /// Goes one page forward.
    pub async fn forward(&self) -> Result<Effects> {
        self.run(Ability::Navigate, |turn| turn.travel(1)).await
    }

    /// Loads the page again.
    pub async fn reload(&self) -> Result<Effects> {
        self.run(Ability::Navigate, |turn| turn.travel(0)).await
    }
}

impl Turn {
    /// Gives nothing if the page that was there won the tab back, by a reload that it had under way.
    async fn visit(mut self, url: &Url, new_tab: bool) -> Result<Option<Effects>> {
        if new_tab {
            self.add_tab().await?;
        }
        let left =
            self.live.state().tab(&self.tab).map(|tab| tab.url.clone()).filter(|left| left != url.as_str());
        let error = self.navigate(url).await?;
        let (live, target, started) = (self.live.clone(), self.tab.clone(), self.started);
        let mut effects = self.finish(None).await?;
        if let Some(tab) = live.state().tab(&target) {
            if Some(&tab.url) == left.as_ref() && tab.reloaded.is_some_and(|at| at >= started) {
                return Ok(None);
            }
            effects.opened_tab = new_tab.then(|| tab.id.clone()).or(effects.opened_tab);
        }
        let broke = |download: &Download| download.began >= started && download.progress == Progress::Failed;
        if !effects.navigated && effects.downloads.is_empty() && live.state().downloads.iter().any(broke) {
            return Err(Code::Network.because(format!("the download failed: {BROKEN_DOWNLOAD}")));
        }
        match error {
            Some(error) if effects.downloads.is_empty() => Err(unreachable(url, &error, effects.status)),
            _ => Ok(Some(effects)),
        }
    }

    /// Returns the network's error, if there was one.
    async fn navigate(&mut self, url: &Url) -> Result<Option<String>> {
        self.free_page().await?;
        let answer = self.leave(page::NavigateParams::new(url.as_str())).await?;
        Ok(answer.filter(|answer| answer.is_download != Some(true)).and_then(|answer| answer.error_text))
    }

    async fn travel(mut self, steps: i64) -> Result<Effects> {
        let history = self.insist(page::GetNavigationHistoryParams::default(), IMPATIENT * 2).await?;
        let entry =
            usize::try_from(history.current_index + steps).ok().and_then(|index| history.entries.get(index));
        // The empty page that a tab starts on is not a place to go back to.
        let entry =
            entry.filter(|entry| steps >= 0 || history.current_index > 1 || entry.url != "about:blank");
        let direction = if steps < 0 { "back" } else { "forward" };
        let entry = entry.ok_or_else(|| {
            Code::NotFound.because(format!("there is no page to go {direction} to in this tab"))
        })?;
        // A page can come back from a cache, with no request for the fence to see.
        self.scope().require_origin(entry.url.parse().ok().as_ref())?;
        match self.free_page().await? {
            Health::Alive if steps == 0 => self.leave(page::ReloadParams::default()).await.map(drop)?,
            Health::Alive => self.leave(page::NavigateToHistoryEntryParams::new(entry.id)).await.map(drop)?,
            Health::Freed if steps <= 0 => {
                self.leave(page::NavigateToHistoryEntryParams::new(entry.id)).await.map(drop)?
            }
            _ => self.leave(page::NavigateParams::new(&entry.url)).await.map(drop)?,
        }
        self.finish(None).await
    }

    /// Starts a navigation and waits for its document. A dialog or a closing tab leaves it with no answer.
    async fn leave<C>(&self, command: C) -> Result<Option<C::Response>>
    where
        C: Command<Response: Send + 'static> + Clone,
    {
        // The browser's answer may come before its first event about the navigation.
        if let Some(frame) = self.live.state().frames.get_mut(&self.tab) {
            frame.navigation = Some(Navigation::Requested(Instant::now()));
        }
        let answer = match self.insist(command, self.timeouts().navigation).await {
            Err(failure) if failure.code == Code::Timeout => return Err(self.give_up_navigation()),
            answer => unless_outcome(answer)?,
        };
        unless_outcome(self.await_navigation().await)?;
        // If the document stayed, it has yet to make something of its new URL.
        if let Some(top) = self.frame(&self.tab).filter(|top| top.created < self.started) {
            self.quiet(&top).await?;
        }
        Ok(answer)
    }

    /// For a moment between two documents, the browser refuses commands about the page.
    async fn insist<C>(&self, command: C, patience: Duration) -> Result<C::Response>
    where
        C: Command<Response: Send + 'static> + Clone,
    {
        self.retry(
            |code| *code == Code::Browser,
            |_| self.answer(self.channel.send(command.clone()), None, patience),
        )
        .await
    }

    /// Stops an endless script, if there is one. Once a navigation waits behind it, nothing can.
    async fn free_page(&mut self) -> Result<Health> {
        self.obstacle(&self.live.state()).map_or(Ok(()), Err)?;
        if self.live.state().is_leaving(&self.tab) {
            self.insist(page::StopLoadingParams::default(), IMPATIENT * 2).await?;
        }
        let document = self.live.state().document(&self.tab).cloned();
        let Some(document) = document else { return Ok(Health::Alive) };
        // This also makes what a single-page site does next count as caused.
        let probe = start_call(&document, "begin", json!({}));
        let patience = if document.stalled.load(Ordering::Relaxed) { LAST_WORD / 10 } else { LAST_WORD };
        if timeout(patience, probe).await.is_ok() {
            return Ok(Health::Alive);
        }
        self.obstacle(&self.live.state()).map_or(Ok(()), Err)?;
        // The loop may be set to start again, so scripts stay off until its page is gone.
        self.channel.post(SetScriptExecutionDisabledParams::new(true));
        let _ = timeout(IMPATIENT, self.channel.send(TerminateExecutionParams::default())).await;
        self.channel.post(page::NavigateParams::new("about:blank"));
        // Losing its document is not enough: the page can still hang before the next one arrives.
        let has_left = |state: &mut State| {
            let is_blank = state.tab(&self.tab).is_some_and(|tab| tab.url == "about:blank");
            (is_blank && !state.is_current(&document)).then_some(())
        };
        let left = self.until(self.after(IMPATIENT * 2), has_left).await;
        let _ = timeout(IMPATIENT, self.channel.send(SetScriptExecutionDisabledParams::new(false))).await;
        if left?.is_some() {
            return Ok(Health::Freed);
        }
        self.scope().require_operator("close a frozen tab")?;
        let frozen = self.tab.clone();
        self.add_tab().await?;
        self.live.root.post(CloseTargetParams::new(frozen));
        self.note("The frozen tab could not be freed, so a new one has taken its place.");
        Ok(Health::Replaced)
    }
}

fn unreachable(url: &Url, error: &str, status: Option<u16>) -> Failure {
    let cause = match error.trim_start_matches("net::") {
        "ERR_ABORTED" => "the server sent no page to show".into(),
        "ERR_NAME_NOT_RESOLVED" => "no server has that name; check the address".into(),
        "ERR_CONNECTION_REFUSED" => "nothing listens there; check the address and the port".into(),
        "ERR_INVALID_AUTH_CREDENTIALS" => {
            "the server asks for a user name and a password (status 401)".into()
        }
        "ERR_HTTP_RESPONSE_CODE_FAILURE" => {
            format!("the server answered with status {} and no page", status.unwrap_or_default())
        }
        certificate if certificate.starts_with("ERR_CERT") => "the site's certificate is not trusted".into(),
        _ => "the request failed".into(),
    };
    Code::Network.because(format!("{url} could not be loaded ({error}): {cause}"))
}
