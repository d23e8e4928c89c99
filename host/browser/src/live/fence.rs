//! Stopping requests before they are sent: the session's allowlist, and the fence that keeps a tab
//! within a plugin's origins.

use std::sync::Arc;
use std::time::Duration;

use chromiumoxide::cdp::browser_protocol::network::{
    ErrorReason, ResourceType, SetBypassServiceWorkerParams,
};
use chromiumoxide::cdp::browser_protocol::{fetch, target};
use chromiumoxide::types::MethodId;
use chromiumoxide::{Command, Method};
use serde::{Deserialize, Serialize};
use serde_json::{Value, json};
use tabwright_registry::{Code, OriginPattern};
use tokio::time::Instant;
use url::Url;

use super::{Live, State};
use crate::cdp::{Channel, Notice};
use crate::scope::{matches_any, outside};
use crate::{Event, Options, Result, Scope};

/// A plugin could leave a timer behind that navigates once its call is over.
const AFTERMATH: Duration = Duration::from_secs(30);

#[derive(Clone)]
pub(crate) struct Fence {
    plugin: String,
    origins: Vec<OriginPattern>,
    until: Instant,
}

#[derive(Deserialize)]
#[serde(rename_all = "camelCase")]
struct Paused {
    request_id: String,
    request: Request,
    #[serde(default)]
    frame_id: String,
    resource_type: String,
}

#[derive(Deserialize)]
struct Request {
    url: String,
}

/// The bindings' form of this command lacks `offline` for each rule.
#[derive(Serialize)]
#[serde(rename_all = "camelCase")]
struct Conditions {
    matched_network_conditions: Vec<Value>,
}

impl Method for Conditions {
    fn identifier(&self) -> MethodId {
        "Network.emulateNetworkConditionsByRule".into()
    }
}

impl Command for Conditions {
    type Response = Value;
}

impl Options {
    /// Checks a URL against the session's allowlist.
    pub fn require_allowed(&self, url: &Url) -> Result<()> {
        if self.allowlist.is_empty() || matches_any(&self.allowlist, Some(url)) {
            return Ok(());
        }
        let origin = url.origin().ascii_serialization();
        Err(Code::Denied.because(format!(
            "{origin} is not on the session's allowlist; the operator can add it with --allow-origin"
        )))
    }
}

impl Live {
    pub(super) async fn enforce_allowlist(&self) -> Result<()> {
        if self.session.options.allowlist.is_empty() { Ok(()) } else { self.intercept(None).await }
    }

    /// Interception sees no WebSockets, and a browser that we attached to has no proxy of ours. What is left
    /// is to take a document offline for all other origins.
    pub(super) fn cut_off_sockets(&self, channel: &Channel) {
        let options = &self.session.options;
        if options.allowlist.is_empty() || options.attach.as_ref().is_none_or(|endpoint| endpoint.isolated) {
            return;
        }
        let rule = |pattern: String, offline| json!({ "urlPattern": pattern, "offline": offline, "latency": 0, "downloadThroughput": -1, "uploadThroughput": -1 });
        let listed =
            options.allowlist.iter().flat_map(OriginPattern::url_patterns).map(|each| rule(each, false));
        let rules = listed.chain([rule(String::new(), true)]).collect();
        channel.post(Conditions { matched_network_conditions: rules });
    }

    /// On the browser's own channel this covers every tab, popup and worker from its first request.
    async fn intercept(&self, resource_type: Option<ResourceType>) -> Result<()> {
        if !self.state().intercepting {
            let pattern =
                fetch::RequestPattern { url_pattern: Some("*".into()), resource_type, request_stage: None };
            self.root
                .send(fetch::EnableParams { patterns: Some(vec![pattern]), handle_auth_requests: None })
                .await?;
            self.state().intercepting = true;
        }
        Ok(())
    }

    /// Before a caller acts on a tab: raises the fence for a plugin, and lowers it for the operator.
    pub async fn fence_for(&self, scope: &Scope, target: &str) -> Result<()> {
        let fence = scope.grant.as_ref().map(|grant| Fence {
            plugin: grant.plugin.clone(),
            origins: grant.origins.clone(),
            until: scope.deadline + AFTERMATH,
        });
        let is_raised = fence.is_some();
        if is_raised {
            self.intercept(Some(ResourceType::Document)).await?;
        }
        let mut state = self.state();
        if let Some(tab) = state.tab_mut(target)
            && std::mem::replace(&mut tab.fence, fence).is_some() != is_raised
        {
            // A service worker would answer a navigation without a request that we could stop.
            tab.channel.post(SetBypassServiceWorkerParams::new(is_raised));
        }
        Ok(())
    }

    /// A plugin's call is over, so its fences stand only for the aftermath.
    pub fn start_aftermath(&self, plugin: &str) {
        for tab in &mut self.state().tabs {
            if let Some(fence) = tab.fence.as_mut().filter(|fence| fence.plugin == plugin) {
                fence.until = fence.until.min(Instant::now() + AFTERMATH);
            }
        }
    }

    pub(super) fn on_request_event(self: &Arc<Self>, state: &mut State, notice: &Notice) -> Option<()> {
        let paused: Paused = (notice.method == "Fetch.requestPaused").then(|| notice.read())??;
        let url = paused.request.url.parse().ok();
        let is_page = paused.resource_type == "Document";
        // Other contexts of a shared browser are not ours to police, and ours has its proxy too.
        let is_ours = self.context.get().is_none() || state.frames.contains_key(&paused.frame_id);
        let unlisted =
            url.as_ref().filter(|_| is_ours).and_then(|url| self.session.options.require_allowed(url).err());
        let tab = state.tab_mut(&paused.frame_id).filter(|_| is_page);
        let fence = tab.as_ref().and_then(|tab| tab.fence.as_ref());
        let crossed =
            fence.filter(|fence| fence.until > Instant::now() && !matches_any(&fence.origins, url.as_ref()));
        let plugin = crossed.map(|fence| fence.plugin.clone());
        let Some(failure) = crossed.map(|_| outside("origin", url.as_ref())).or(unlisted) else {
            self.root.post(fetch::ContinueRequestParams::new(paused.request_id));
            return Some(());
        };
        // `Aborted` keeps the page that is there, where other reasons show an error page.
        let reason = if is_page { ErrorReason::Aborted } else { ErrorReason::BlockedByClient };
        self.root.post(fetch::FailRequestParams::new(paused.request_id, reason));

        let tab = tab?;
        self.session.publish(Event::Denied {
            plugin,
            needs: failure.needs.clone(),
            message: failure.message.clone(),
        });
        tab.refusal = Some((Instant::now(), failure));
        if let Some(opener) = tab.opener.clone().filter(|_| !tab.committed) {
            self.root.post(target::CloseTargetParams::new(tab.target.clone()));
            let refusal = tab.refusal.clone();
            state.tab_mut(&opener)?.refusal = refusal;
        }
        Some(())
    }
}
