//! What was both asked for and allowed.

use tabwright_registry::{Failure, OriginPattern};
use url::{Host, Url};

use super::{Permission, Place, Settings, substitute};

/// The permissions that a plugin runs with, with the operator's settings filled in.
#[derive(Clone, Debug, Default)]
pub struct Grant {
    held: Vec<Permission>,
    asked: Vec<Permission>,
    /// Where `origin:current` applies if it was asked for, and only named origins were allowed.
    current_within: Vec<OriginPattern>,
    /// The settings that permissions refer to, and that have no value.
    unset: Vec<String>,
    /// The hosts that the operator's grant spells out, which may be private.
    spelled: Vec<Host>,
}

impl Grant {
    /// The overlap of the two lists. An allowed pattern can narrow one that was asked for.
    pub fn new(asked: &[Permission], allowed: &[Permission], settings: &Settings) -> Result<Self, Failure> {
        let keys = asked.iter().filter_map(|permission| permission.place()?.setting());
        let unset = keys.filter(|key| !settings.contains_key(*key)).map(str::to_owned).collect();
        let (asked, allowed) = (resolve(asked, settings)?, resolve(allowed, settings)?);
        let mut held = Vec::new();
        for shared in asked.iter().flat_map(|one| allowed.iter().filter_map(|other| overlap(one, other))) {
            if !held.contains(&shared) {
                held.push(shared);
            }
        }
        let requestable = allowed.iter().chain(&held).filter(|p| !matches!(p, Permission::Embedded(_)));
        let spelled = requestable.filter_map(|permission| pattern(permission)?.host().cloned()).collect();
        let narrows = |it: &&Permission| {
            matches!(it, Permission::Origin(_)) && asked.contains(&Permission::CurrentOrigin)
        };
        let current_within = allowed.iter().filter(narrows).filter_map(pattern).cloned().collect();
        Ok(Self { held, asked, current_within, unset, spelled })
    }

    /// Every permission in it.
    pub fn permissions(&self) -> &[Permission] {
        &self.held
    }

    /// Whether it holds exactly this permission.
    pub fn holds(&self, permission: &Permission) -> bool {
        self.held.contains(permission)
    }

    /// Whether allowing `permission` would give the plugin anything.
    pub fn asks_for(&self, permission: &Permission) -> bool {
        self.asked.iter().any(|asked| overlap(asked, permission).is_some())
    }

    /// The origins that it names, without the current one.
    pub fn origins(&self) -> impl Iterator<Item = &OriginPattern> {
        self.held.iter().filter(|held| matches!(held, Permission::Origin(_))).filter_map(pattern)
    }

    /// The allowed origins that narrow a request for `origin:current`.
    pub fn current_within(&self) -> &[OriginPattern] {
        &self.current_within
    }

    /// What `origin:current` stands for in a call that begins at `url`, if it is granted there.
    pub(crate) fn current(&self, url: &Url) -> Option<OriginPattern> {
        let is_within = self.current_within.iter().any(|allowed| allowed.matches(url));
        OriginPattern::of(url).filter(|_| is_within || self.holds(&Permission::CurrentOrigin))
    }

    pub(crate) fn http(&self) -> impl Iterator<Item = &OriginPattern> {
        self.held.iter().filter(|held| matches!(held, Permission::Http(_))).filter_map(pattern)
    }

    pub(crate) fn spelled(&self) -> &[Host] {
        &self.spelled
    }

    pub(crate) fn unset(&self) -> &[String] {
        &self.unset
    }

    /// The part that the browser enforces, for one call.
    pub(crate) fn for_browser(
        &self,
        plugin: &str,
        current: Option<OriginPattern>,
    ) -> tabwright_browser::Grant {
        let (mut embedded, mut abilities, mut secrets) = (Vec::new(), Vec::new(), Vec::new());
        for held in &self.held {
            match held {
                Permission::Embedded(_) => embedded.extend(pattern(held).cloned()),
                Permission::Secret(name) => secrets.push(name.clone()),
                Permission::Browser(ability) => abilities.push(*ability),
                _ => {}
            }
        }
        let origins = self.origins().cloned().chain(current).collect();
        tabwright_browser::Grant { plugin: plugin.to_owned(), origins, embedded, abilities, secrets }
    }
}

fn resolve(permissions: &[Permission], settings: &Settings) -> Result<Vec<Permission>, Failure> {
    let mut resolved = Vec::new();
    for permission in permissions {
        match (permission, permission.place()) {
            (_, Some(place)) => {
                resolved
                    .extend(place.resolve(settings)?.into_iter().map(|p| permission.at(Place::Pattern(p))));
            }
            (Permission::Secret(name), _) => {
                resolved.extend(substitute(name, settings).into_iter().map(Permission::Secret));
            }
            _ => resolved.push(permission.clone()),
        }
    }
    Ok(resolved)
}

fn pattern(permission: &Permission) -> Option<&OriginPattern> {
    match permission.place()? {
        Place::Pattern(pattern) => Some(pattern),
        Place::Template(_) => None,
    }
}

fn overlap(one: &Permission, other: &Permission) -> Option<Permission> {
    if one == other {
        return Some(one.clone());
    }
    let same_kind = std::mem::discriminant(one) == std::mem::discriminant(other);
    let shared = pattern(one).filter(|_| same_kind)?.intersection(pattern(other)?)?;
    Some(one.at(Place::Pattern(shared)))
}
