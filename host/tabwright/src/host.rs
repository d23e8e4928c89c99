//! The host: settings, secrets and actions, from which sessions are opened.

use std::sync::Arc;

use futures::FutureExt;
use futures::future::{BoxFuture, join_all};
use parking_lot::{Mutex, RwLock};
use serde_json::Value;
use tabwright_browser::Options;
use tabwright_registry::{Failure, Secrets, shortened};

use crate::audit::AuditLog;
use crate::mcp::toolset;
use crate::plugins::Plugins;
use crate::session::WeakSession;
use crate::{Action, Config, Registry, Session, Workspace, actions, agent};

/// Answers a query (the first argument) from a page's Markdown (the second).
pub(crate) type Model = dyn Fn(String, String) -> BoxFuture<'static, Result<String, Failure>> + Send + Sync;

/// One registry of actions, and the sessions that run them. Cheap to clone.
#[derive(Clone)]
pub struct Host(Arc<Shared>);

struct Shared {
    config: Config,
    secrets: Secrets,
    plugins: Plugins,
    skipped: Vec<Failure>,
    audit: Arc<AuditLog>,
    model: Option<Box<Model>>,
    registry: RwLock<Registry>,
    sessions: Mutex<Vec<WeakSession>>,
}

/// Makes a [`Host`]. By default: [`Config::default`], the built-in actions, no model.
#[derive(Default)]
#[must_use]
pub struct HostBuilder {
    config: Config,
    actions: Vec<Action>,
    secrets: Option<Secrets>,
    model: Option<Box<Model>>,
    output_schema: Option<Value>,
    skip_broken: bool,
}

impl HostBuilder {
    /// Its settings.
    pub fn config(self, config: Config) -> Self {
        Self { config, ..self }
    }

    /// Adds an action beside the built-in ones.
    pub fn action(self, action: Action) -> Self {
        self.actions([action])
    }

    /// Adds actions beside the built-in ones.
    pub fn actions(mut self, actions: impl IntoIterator<Item = Action>) -> Self {
        self.actions.extend(actions);
        self
    }

    /// The secrets that steps may type by placeholder, in place of the operator's stored ones.
    pub fn secrets(self, secrets: Secrets) -> Self {
        Self { secrets: Some(secrets), ..self }
    }

    /// The model with which `extract` answers a query (the first argument) from a page's Markdown (the second).
    pub fn model<F>(self, answer: impl Fn(String, String) -> F + Send + Sync + 'static) -> Self
    where
        F: Future<Output = Result<String, Failure>> + Send + 'static,
    {
        Self { model: Some(Box::new(move |query, page| answer(query, page).boxed())), ..self }
    }

    /// Makes `done` take `data` of this JSON Schema, in place of `text`.
    pub fn output_schema(self, schema: Value) -> Self {
        Self { output_schema: Some(schema), ..self }
    }

    /// Skips a plugin file that cannot be loaded, as it does an installed plugin, rather than fail.
    pub fn skip_broken(self) -> Self {
        Self { skip_broken: true, ..self }
    }

    /// Registers the actions. It starts no browser.
    pub async fn build(self) -> Result<Host, Failure> {
        let Self { config, actions: added, secrets, model, output_schema, skip_broken } = self;
        let model = model.or_else(|| agent::Model::new(&config.model).map(agent::Model::into_hook));
        let secrets = secrets.map_or_else(|| crate::secrets::load(&config), Ok)?;
        let audit = AuditLog::new(&config, secrets.clone());
        let mut registry = Registry::default();
        for action in actions::built_in(output_schema)?.into_iter().chain(added) {
            registry.add(action)?;
        }
        let mut skipped = Vec::new();
        let plugins = Plugins::register(&config, &mut registry, skip_broken, &mut skipped).await?;
        for tool in toolset::load(&config.toolsets).await {
            skipped.extend(tool.and_then(|action| registry.add(action)).err());
        }
        skipped.iter().for_each(|failure| tracing::warn!("{failure}"));
        for mistake in choose(&config, &mut registry) {
            if skipped.is_empty() {
                return Err(mistake);
            }
            // The name may belong to something that was skipped.
            tracing::warn!("{mistake}");
        }
        Ok(Host(Arc::new(Shared {
            config,
            secrets,
            plugins,
            skipped,
            audit,
            model,
            registry: registry.into(),
            sessions: Mutex::default(),
        })))
    }
}

impl Host {
    /// Starts making a host.
    pub fn builder() -> HostBuilder {
        HostBuilder::default()
    }

    /// Its settings.
    pub fn config(&self) -> &Config {
        &self.0.config
    }

    /// Its actions, as they are now.
    pub fn registry(&self) -> Registry {
        self.0.registry.read().clone()
    }

    /// Why each plugin, toolset or tool that could not be loaded was left out.
    pub fn skipped(&self) -> &[Failure] {
        &self.0.skipped
    }

    /// The same in brief, as lines to add to a text for a model.
    pub(crate) fn skipped_lines(&self) -> String {
        self.skipped()
            .iter()
            .take(5)
            .map(|why| format!("\nSkipped: {}", shortened(&why.message, 400)))
            .collect()
    }

    /// Swaps the actions named `old` for `new`, in open sessions too. On a failure nothing changes.
    pub fn replace_actions(&self, old: &[String], new: Vec<Action>) -> Result<(), Failure> {
        let mut current = self.0.registry.write();
        let mut registry = current.clone();
        registry.remove(old);
        new.into_iter().try_for_each(|action| registry.add(action))?;
        // A name that the operator chose may have left with the old actions.
        _ = choose(self.config(), &mut registry);
        *current = registry;
        Ok(())
    }

    /// A session with its own browser, on the configured profile and workspace. The browser starts at first use.
    pub fn session(&self) -> Session {
        let config = self.config();
        let folder = config.workspace.clone().unwrap_or_else(|| config.home.data.join("workspace"));
        self.open(config.browser_options(), Workspace::new(&folder))
    }

    /// A session that shares no cookies, tabs or files with any other.
    pub fn isolated_session(&self) -> Session {
        let config = self.config();
        let mut options = Options { profile: None, ..config.browser_options() };
        if let Some(endpoint) = &mut options.attach {
            endpoint.isolated = true;
        }
        let sessions = config.workspace.as_ref().unwrap_or(&config.home.data).join("sessions");
        self.open(options, Workspace::isolated(&sessions.join(uuid::Uuid::new_v4().to_string())))
    }

    fn open(&self, options: Options, workspace: Workspace) -> Session {
        let options =
            Options { downloads: Some(workspace.root().into()), secrets: self.secrets().clone(), ..options };
        let session = Session::new(self.clone(), options, workspace);
        let mut sessions = self.0.sessions.lock();
        sessions.retain(WeakSession::is_alive);
        sessions.push(session.downgrade());
        session
    }

    /// Closes the browsers of all its sessions.
    pub async fn close(&self) {
        let sessions: Vec<_> = self.0.sessions.lock().iter().filter_map(WeakSession::upgrade).collect();
        join_all(sessions.iter().map(Session::close)).await;
    }

    pub(crate) fn secrets(&self) -> &Secrets {
        &self.0.secrets
    }

    pub(crate) fn plugins(&self) -> &Plugins {
        &self.0.plugins
    }

    pub(crate) fn audit_log(&self) -> &Arc<AuditLog> {
        &self.0.audit
    }

    pub(crate) fn model(&self) -> Option<&Model> {
        self.0.model.as_deref()
    }
}

/// Turns on and leaves out the actions that the operator chose. Returns a failure for each name that is unknown.
fn choose(config: &Config, registry: &mut Registry) -> Vec<Failure> {
    let mut mistakes = Vec::new();
    mistakes
        .extend(config.enable.iter().filter_map(|name| Some(registry.enable(name).err()?.about("enable"))));
    mistakes.extend(
        config.exclude.iter().filter_map(|name| Some(registry.exclude(name).err()?.about("exclude"))),
    );
    mistakes
}
