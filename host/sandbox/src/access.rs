//! What the imports of one running call may reach, and how a refusal is worded.

use std::path::{Path, PathBuf};
use std::sync::Arc;
use std::time::Duration;

use tabwright_browser::{Ability, Browser, Driver, Event, Scope};
use tabwright_registry::{Code, Failure, OriginPattern, Secrets, quoted};
use tokio::time::Instant;
use url::{ParseError, Url};

use crate::folder::Folder;
use crate::{Call, Digest, Observer, Permission, Setup, limits};

/// The layout of a plugin's folder, as part of its path.
const FORMAT: &str = "v1";

/// All that a running call can reach.
pub(crate) struct Access {
    pub setup: Arc<Setup>,
    pub driver: Driver,
    pub observer: Arc<dyn Observer>,
    pub deadline: Instant,
    /// What `origin:current` stands for.
    pub current: Option<OriginPattern>,
    pub browser: Browser,
    storage: Option<Folder>,
    files: Option<Folder>,
    session_files: Option<PathBuf>,
}

impl Access {
    pub fn new(call: &Call<'_>, time: Duration) -> Self {
        let Setup { name, grant, .. } = &**call.setup;
        let current = call.browser.url().and_then(|url| grant.current(&url));
        Self {
            setup: Arc::clone(call.setup),
            driver: call.browser.scoped(Scope::plugin(grant.for_browser(name, current.clone()), time)),
            observer: Arc::clone(&call.observer),
            deadline: Instant::now() + time,
            current,
            browser: call.browser.clone(),
            storage: None,
            files: None,
            session_files: call.files.clone(),
        }
    }

    /// All of the operator's. What goes to the plugin is redacted by `Secrets::known_to` instead.
    pub fn secrets(&self) -> &Secrets {
        &self.browser.options().secrets
    }

    /// The secrets that a download can hold.
    pub fn secrets_in_downloads(&self) -> Secrets {
        let grant = &self.setup.grant;
        let can_download = [Ability::Input, Ability::Navigate]
            .map(Permission::Browser)
            .iter()
            .any(|needed| grant.holds(needed));
        let origins = self.origins().filter(|_| can_download);
        self.secrets().known_to(&origins.cloned().collect::<Vec<_>>())
    }

    pub fn storage(&mut self) -> Result<&mut Folder, Failure> {
        self.require(Permission::Storage)?;
        let folder = self
            .storage
            .take()
            .unwrap_or_else(|| Folder::new(self.place(None, "storage"), limits::STORAGE_BYTES));
        Ok(self.storage.insert(folder))
    }

    pub fn files(&mut self) -> Result<&mut Folder, Failure> {
        self.require(Permission::Files)?;
        let folder = self.files.take().unwrap_or_else(|| {
            Folder::new(self.place(self.session_files.as_deref(), "files"), limits::FILES_BYTES)
        });
        Ok(self.files.insert(folder))
    }

    /// Under `origin:current` each origin has its own, or one site's data could be carried to the next.
    fn place(&self, root: Option<&Path>, kind: &str) -> PathBuf {
        let part = match &self.current {
            Some(origin) => Digest::of(origin.to_string().as_bytes()).to_string(),
            None => "all".to_owned(),
        };
        root.unwrap_or(&self.setup.folder).join(FORMAT).join(part).join(kind)
    }

    pub fn require(&self, permission: Permission) -> Result<(), Failure> {
        if self.setup.grant.holds(&permission) {
            return Ok(());
        }
        Err(Failure::needs(permission.to_string(), format!("the permission \"{permission}\" is not granted")))
    }

    /// An absolute URL, or one relative to the active tab. A tab outside the grant lends nothing of its
    /// address, whose path and query can be as private as its page.
    pub fn url(&self, text: &str) -> Result<Url, Failure> {
        let parsed = match (Url::parse(text.trim()), self.browser.url()) {
            (Err(ParseError::RelativeUrlWithoutBase), Some(page)) => match OriginPattern::of(&page) {
                Some(origin) if !self.origins().any(|granted| granted.matches(&page)) => {
                    let why = format!("a relative URL starts from the page, and {origin} is not granted");
                    return Err(Failure::needs(format!("origin:{origin}"), why));
                }
                _ => page.join(text.trim()),
            },
            (parsed, _) => parsed,
        };
        parsed.map_err(|error| Code::Invalid.because(format!("{} is not a URL: {error}", quoted(text))))
    }

    fn origins(&self) -> impl Iterator<Item = &OriginPattern> {
        self.setup.grant.origins().chain(&self.current)
    }

    /// Adds to a denial the plugin's name and what would lift it, and announces it, since the plugin
    /// might keep quiet.
    pub fn explain(&self, mut failure: Failure) -> Failure {
        if failure.code == Code::Denied {
            let needs = failure.needs.as_ref().and_then(|needs| needs.parse().ok());
            let remedy = needs.map(|needs| format!(".{}", self.remedy(needs))).unwrap_or_default();
            let (plugin, message) = (&self.setup.name, format!("{}{remedy}", failure.message));
            failure.message = format!("the plugin {plugin} was denied: {message}");
            let message = self.secrets().redact(&message).into_owned();
            self.browser.publish(Event::Denied {
                plugin: Some(plugin.clone()),
                needs: failure.needs.clone(),
                message,
            });
        }
        failure
    }

    fn remedy(&self, mut needs: Permission) -> String {
        let Setup { grant, command, .. } = &*self.setup;
        let current = Permission::CurrentOrigin;
        let lacks_current = self.current.is_none() && grant.asks_for(&current) && !grant.holds(&current);
        if matches!(needs, Permission::Origin(_)) && lacks_current {
            needs = current;
        }
        let allow = format!("`{command} --allow {}`", needs.quoted());
        match (grant.asks_for(&needs), grant.unset()) {
            (true, _) => format!(" The operator can grant it with {allow}."),
            (false, [key, ..]) if needs.place().is_some() => {
                format!(
                    " Its setting {key} has no value; the operator gives it one with `{command} --set {key}=VALUE`."
                )
            }
            (false, _) => format!(" Its manifest does not ask for {needs}; once it does, {allow} grants it."),
        }
    }
}
