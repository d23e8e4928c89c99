//! Turns a plugin into actions of the registry.

use std::path::PathBuf;
use std::sync::Arc;
use std::time::Duration;

use serde_json::Value;
use tabwright_registry::{ActionResult, ActionSpec, Code, Failure};
use tabwright_sandbox::{
    ActionManifest, Call, Client, Digest, Grant, Manifest, Observer, Permission, Program, Settings, Setup,
    Usage, limits,
};
use tokio::sync::OnceCell;

use super::{compile, source};
use crate::config::Home;
use crate::{Action, Context};

/// The sandbox times the call itself. The step also has to cover compiling, when the cache is cold.
const COMPILING: Duration = Duration::from_secs(300);

/// A plugin, and what the operator gives it.
pub(super) struct Plugin {
    pub manifest: Manifest,
    pub grant: Grant,
    pub settings: Settings,
    pub folder: PathBuf,
    pub command: String,
    pub memory_mb: Option<u16>,
    pub timeout_ms: Option<u32>,
}

/// Where its code is.
pub(super) enum Origin {
    /// Compiled already.
    File(Box<Program>),
    /// On disk, to be checked and loaded at the first call.
    Pinned { path: PathBuf, sha256: Digest },
}

struct Runner {
    plugin: Plugin,
    origin: Origin,
    program: OnceCell<Program>,
    setup: OnceCell<Arc<Setup>>,
}

impl Plugin {
    pub fn into_actions(self, origin: Origin) -> Result<Vec<Action>, Failure> {
        let specs =
            self.manifest.actions.iter().map(|action| self.spec(action)).collect::<Result<Vec<_>, _>>()?;
        let runner =
            Arc::new(Runner { plugin: self, origin, program: OnceCell::new(), setup: OnceCell::new() });
        let action = |(index, spec)| {
            let runner = Arc::clone(&runner);
            Action::dynamic(spec, move |context, params| Arc::clone(&runner).run(index, context, params))
        };
        Ok(specs.into_iter().enumerate().map(action).collect())
    }

    fn spec(&self, action: &ActionManifest) -> Result<ActionSpec, Failure> {
        let mut domains = Vec::new();
        for place in &action.domains {
            domains.extend(place.resolve(&self.settings)?);
        }
        let start_url = action.start_url(&self.grant, &self.settings);
        Ok(ActionSpec {
            start_url: start_url.filter(|url| domains.iter().any(|domain| domain.matches(url))),
            domains,
            read_only: action.read_only,
            writes_elsewhere: self.grant.permissions().iter().any(Permission::writes),
            terminates_sequence: action.terminates_sequence,
            output_schema: action.output_schema.clone(),
            timeout: Some(self.time().unwrap_or(limits::MAX_TIME) + COMPILING),
            ..ActionSpec::new(
                format!("{}_{}", self.manifest.name, action.name),
                &action.description,
                action.schema.clone(),
            )
        })
    }

    fn time(&self) -> Option<Duration> {
        self.timeout_ms.map(|time| Duration::from_millis(time.into()))
    }

    /// Waits for the first call, since checking the settings compiles their schema.
    fn setup(&self) -> Result<Arc<Setup>, Failure> {
        let settings = self.manifest.read_settings(self.settings.clone(), false).map_err(|failure| {
            let remedy = format!("the operator sets one with `{} --set KEY=VALUE`", self.command);
            failure.code.because(format!("{}; {remedy}", failure.message))
        })?;
        Ok(Arc::new(Setup {
            name: self.manifest.name.clone(),
            grant: self.grant.clone(),
            settings,
            folder: self.folder.clone(),
            command: self.command.clone(),
            memory_bytes: self.memory_mb.map_or(limits::MEMORY_BYTES, |size| usize::from(size) << 20),
            time: self.time(),
            client: Client::default(),
        }))
    }
}

impl Runner {
    async fn run(
        self: Arc<Self>,
        index: usize,
        context: Context,
        params: Value,
    ) -> Result<ActionResult, Failure> {
        let Manifest { name, actions, .. } = &self.plugin.manifest;
        let setup = self.setup.get_or_try_init(|| async { self.plugin.setup() }).await?;
        let program = self.program(&context.config().home).await?;
        let call = Call {
            setup,
            action: &actions[index],
            params: &params,
            browser: context.unscoped(),
            files: context.workspace().plugin_files(name),
            observer: Arc::new(Witness {
                context: context.clone(),
                setup: Arc::clone(setup),
                is_file: matches!(self.origin, Origin::File(_)),
            }),
        };
        let outcome = program.run(call).await?;

        // Copied, so that the caller's file actions reach them and a later call cannot change them.
        let mut attachments = Vec::new();
        for path in &outcome.attachments {
            attachments.push(context.workspace().adopt(&format!("plugins/{name}"), path).await?);
        }
        Ok(ActionResult {
            extracted_content: outcome.content,
            include_extracted_content_only_once: outcome.content_once,
            long_term_memory: outcome.long_term_memory,
            attachments,
            data: outcome.data,
            metadata: (!outcome.metadata.is_empty()).then(|| outcome.metadata.into()),
            ..ActionResult::default()
        })
    }

    async fn program(&self, home: &Home) -> Result<&Program, Failure> {
        let (path, sha256) = match &self.origin {
            Origin::File(program) => return Ok(program),
            Origin::Pinned { path, sha256 } => (path, sha256),
        };
        let load = async || {
            let program = compile(source::read(path)?, Some(sha256), home).await?;
            if *program.manifest() != self.plugin.manifest {
                return Err(Code::Denied.because("the manifest that was kept for it has changed"));
            }
            Ok(program)
        };
        self.program.get_or_try_init(load).await.map_err(|failure| {
            let name = &self.plugin.manifest.name;
            failure.code.because(format!(
                "the plugin {name} was not run: {}; `tabwright plugin add` restores the pinned code",
                failure.message
            ))
        })
    }
}

/// Passes on what a call does: to the audit log, the caller and the host's own log.
struct Witness {
    context: Context,
    setup: Arc<Setup>,
    /// An author wants to see prints; an operator has not asked for them.
    is_file: bool,
}

impl Observer for Witness {
    fn used(&self, usage: Usage<'_>) {
        self.context.session.audit().primitive(&self.setup.name, &usage);
    }

    fn progress(&self, message: &str, fraction: Option<f32>) {
        self.context.progress(message, fraction);
    }

    fn printed(&self, log: &str) {
        for line in self.context.secrets().redact(log).lines() {
            if self.is_file {
                tracing::info!(target: "plugin", "{}: {line}", self.setup.name);
            } else {
                tracing::debug!(target: "plugin", "{}: {line}", self.setup.name);
            }
        }
    }
}
