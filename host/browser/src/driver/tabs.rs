//! Listing, switching and closing tabs.

use chromiumoxide::cdp::browser_protocol::page::BringToFrontParams;
use chromiumoxide::cdp::browser_protocol::target::{CloseTargetParams, GetTargetsParams};
use serde::Deserialize;
use tabwright_registry::Code;

use super::call::UNRESPONSIVE;
use super::turn::Turn;
use super::{Driver, Effects};
use crate::{Ability, Result};

/// An open tab.
#[derive(Clone, Debug)]
pub struct TabInfo {
    /// Such as `t2`. No other tab of the session ever has it.
    pub id: String,
    /// Its URL.
    pub url: String,
    /// Its title.
    pub title: String,
    /// Whether primitives act on it.
    pub active: bool,
}

#[derive(Deserialize)]
#[serde(rename_all = "camelCase")]
struct Targets {
    target_infos: Vec<Titled>,
}

#[derive(Deserialize)]
#[serde(rename_all = "camelCase")]
struct Titled {
    target_id: String,
    title: String,
}

impl Driver {
    /// The open tabs, oldest first.
    pub async fn tabs(&self) -> Result<Vec<TabInfo>> {
        self.0.scope.require_operator("list tabs")?;
        self.run(Ability::Read, |turn| async move {
            // The browser knows the titles, so a frozen tab cannot hold this up.
            let Targets { target_infos } = turn.live.root.send_for(GetTargetsParams::default()).await?;
            let title = |target: &str| {
                target_infos.iter().find(|each| each.target_id == target).map(|each| each.title.clone())
            };
            let state = turn.live.state();
            let tabs = state.tabs.iter().filter(|tab| !tab.crashed).map(|tab| TabInfo {
                id: tab.id.clone(),
                url: turn.redact(tab.url.clone()),
                title: turn.redact(title(&tab.target).unwrap_or_default()).chars().take(300).collect(),
                active: tab.target == turn.tab,
            });
            Ok(tabs.collect())
        })
        .await
    }

    /// Makes a tab the active one.
    pub async fn switch_tab(&self, id: &str) -> Result<Effects> {
        self.0.scope.require_operator("switch tabs")?;
        self.run(Ability::Read, |mut turn| async move {
            turn.move_to(turn.tab_named(id)?)?;
            turn.channel.post(BringToFrontParams::default());
            Ok(turn.whereabouts())
        })
        .await
    }

    /// Closes a tab. With no id, that is the one this caller opened last, or else the operator's active one.
    pub async fn close_tab(&self, id: Option<&str>) -> Result<Effects> {
        self.0.scope.require(Ability::Navigate)?;
        self.run(Ability::Navigate, |turn| async move {
            let is_open = |target: &String| turn.live.state().tab(target).is_some();
            let opened = || std::iter::from_fn(|| turn.caller.opened.lock().pop()).find(is_open);
            let target = match id.is_none().then(opened).flatten() {
                Some(target) => target,
                None => {
                    turn.scope().require_operator("close a tab that this call did not open")?;
                    id.map_or(Ok(turn.tab.clone()), |id| turn.tab_named(id))?
                }
            };
            turn.live.root.send(CloseTargetParams::new(target.clone())).await?;
            let closed =
                turn.live.until(|state| (state.closed || state.tab(&target).is_none()).then_some(()));
            let stuck = |_| Code::Timeout.because("the tab did not close");
            tokio::time::timeout_at(turn.after(UNRESPONSIVE), closed).await.map_err(stuck)?;
            Ok(turn.whereabouts())
        })
        .await
    }
}

impl Turn {
    /// Opens an empty tab and moves to it. Closing it leads back here.
    pub async fn add_tab(&mut self) -> Result<()> {
        let target = self.live.open_tab().await?;
        if let Some(tab) = self.live.state().tab_mut(&target) {
            tab.opener = Some(self.tab.clone());
        }
        self.live.fence_for(self.scope(), &target).await?;
        self.caller.opened.lock().push(target.clone());
        self.move_to(target)
    }

    fn tab_named(&self, id: &str) -> Result<String> {
        let state = self.live.state();
        let id = id.trim();
        let tab = state.tabs.iter().find(|tab| tab.id == id || tab.id[1..] == *id);
        tab.map(|tab| tab.target.clone()).ok_or_else(|| {
            let open: Vec<&str> = state.tabs.iter().map(|tab| tab.id.as_str()).collect();
            Code::NotFound.because(format!("there is no tab {id:?}; the open ones are {}", open.join(", ")))
        })
    }

    fn whereabouts(&self) -> Effects {
        let state = self.live.state();
        let tab = state
            .active_tab()
            .filter(|tab| self.scope().require_origin(tab.url.parse().ok().as_ref()).is_ok());
        Effects { url: tab.map(|tab| self.redact(tab.url.clone())).unwrap_or_default(), ..Effects::default() }
    }
}
