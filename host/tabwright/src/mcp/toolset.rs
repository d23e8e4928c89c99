//! Other MCP servers' tools, as actions.

use std::collections::BTreeMap;
use std::path::PathBuf;
use std::sync::Arc;
use std::time::Duration;

use rmcp::model::{
    CallToolRequestParams, JsonObject, NumberOrString, ProgressNotificationParam, ProgressToken,
    ProtocolVersion, RequestParamsMeta, Tool,
};
use rmcp::service::{ClientInitializeError, ClientLifecycleMode, ClientServiceExt, RunningService};
use rmcp::transport::streamable_http_client::StreamableHttpClientTransportConfig;
use rmcp::transport::{StreamableHttpClientTransport, TokioChildProcess};
use rmcp::{RoleClient, ServiceError};
use serde::Deserialize;
use serde_json::Value;
use tabwright_registry::{Action, ActionResult, Code, Failure, shortened};
use tokio::sync::{Mutex, broadcast};
use url::{Position, Url};

use super::foreign;
use super::relay::Relay;
use crate::Context;

const START_TIMEOUT: Duration = Duration::from_secs(20);
const CALL_TIMEOUT: Duration = Duration::from_secs(120);
/// Notes of progress that may wait to be passed on. A server that reports faster loses some.
const PROGRESS_BACKLOG: usize = 16;

/// What a server's process inherits. The rest of our environment can hold secrets and model keys.
const INHERITED: [&str; 8] = ["HOME", "LANG", "LOGNAME", "PATH", "SHELL", "TERM", "TMPDIR", "USER"];

/// Set for a server's process. If that is Tabwright on the same config, it would start itself without end.
const NESTED: &str = "TABWRIGHT_IN_TOOLSET";

/// A `[toolsets.NAME]` section: an MCP server whose tools join the registry.
#[derive(Clone, Debug, Default, Deserialize)]
#[serde(default, deny_unknown_fields)]
pub struct ToolsetConfig {
    /// The program to start, for a server on stdio.
    pub command: Option<PathBuf>,
    /// Its arguments.
    pub args: Vec<String>,
    /// Variables to set for it.
    pub env: BTreeMap<String, String>,
    /// Variables of our own environment to hand on to it.
    pub pass_env: Vec<String>,
    /// The address of a server on streamable HTTP.
    pub url: Option<Url>,
    /// The variable that holds its bearer token.
    pub token_env: Option<String>,
    /// The tools to take, by the server's names. By default, all.
    pub tools: Option<Vec<String>>,
    /// What goes before each tool's name. By default, `NAME_`.
    pub prefix: Option<String>,
}

type Connection = RunningService<RoleClient, ()>;

struct Toolset {
    name: String,
    config: ToolsetConfig,
    connection: Mutex<Option<Arc<Connection>>>,
    notes: broadcast::Sender<ProgressNotificationParam>,
}

/// Connects to all the servers at once. A server or a tool that cannot be had is an `Err` among the others.
pub(crate) async fn load(configs: &BTreeMap<String, ToolsetConfig>) -> Vec<Result<Action<Context>, Failure>> {
    let each = configs.iter().map(|(name, config)| {
        let toolset = Arc::new(Toolset {
            name: name.clone(),
            config: config.clone(),
            connection: Mutex::default(),
            notes: broadcast::Sender::new(PROGRESS_BACKLOG),
        });
        async move {
            let late = || Err(toolset.failure(format!("no answer within {START_TIMEOUT:?}")));
            let actions =
                tokio::time::timeout(START_TIMEOUT, toolset.actions()).await.unwrap_or_else(|_| late());
            actions.unwrap_or_else(|failure| vec![Err(failure)])
        }
    });
    futures::future::join_all(each).await.into_iter().flatten().collect()
}

impl Toolset {
    async fn actions(self: &Arc<Self>) -> Result<Vec<Result<Action<Context>, Failure>>, Failure> {
        let tools = self.connected().await?.list_all_tools().await.map_err(|error| self.failure(error))?;
        let Some(wanted) = &self.config.tools else {
            return Ok(tools.iter().map(|tool| Ok(self.action(tool))).collect());
        };
        let pick = |name: &String| match tools.iter().find(|tool| tool.name == *name) {
            Some(tool) => Ok(self.action(tool)),
            None => Err(self.failure(format!("it has no tool named {name}"))),
        };
        Ok(wanted.iter().map(pick).collect())
    }

    fn action(self: &Arc<Self>, tool: &Tool) -> Action<Context> {
        let prefix = self.config.prefix.clone().unwrap_or_else(|| format!("{}_", self.name));
        let description = tool.description.as_deref().or(tool.title.as_deref()).unwrap_or(&tool.name);
        let mut spec =
            foreign::spec(&format!("{prefix}{}", tool.name), description, tool.schema_as_json_value());
        spec.read_only = true;
        spec.writes_elsewhere =
            tool.annotations.as_ref().and_then(|hints| hints.read_only_hint) != Some(true);
        spec.output_schema = tool.output_schema.as_deref().cloned().map(Value::Object);
        spec.timeout = Some(CALL_TIMEOUT);
        let (toolset, name) = (Arc::clone(self), tool.name.clone());
        Action::dynamic(spec, move |context, arguments: JsonObject| {
            Arc::clone(&toolset)
                .call(context, CallToolRequestParams::new(name.clone()).with_arguments(arguments))
        })
    }

    /// Dropping the future tells the server to cancel.
    async fn call(
        self: Arc<Self>,
        context: Context,
        mut request: CallToolRequestParams,
    ) -> Result<ActionResult, Failure> {
        let token = ProgressToken(NumberOrString::String(uuid::Uuid::new_v4().to_string().into()));
        request.set_progress_token(token.clone());
        let mut notes = self.notes.subscribe();
        let mut asking = std::pin::pin!(self.ask(request));
        loop {
            tokio::select! {
                biased;
                note = notes.recv() => {
                    if let Some(note) = note.ok().filter(|note| note.progress_token == token) {
                        let fraction = note.total.filter(|total| *total > 0.0).map(|total| note.progress / total);
                        context.progress(&note.message.unwrap_or_default(), fraction.map(|it| it.clamp(0.0, 1.0) as f32));
                    }
                }
                outcome = &mut asking => return outcome,
            }
        }
    }

    async fn ask(&self, request: CallToolRequestParams) -> Result<ActionResult, Failure> {
        match self.connected().await?.call_tool(request).await {
            Ok(result) => foreign::outcome(result),
            Err(ServiceError::McpError(error)) => Err(self.failure(error.message)),
            Err(error) => {
                self.connection.lock().await.take();
                let cause = match error {
                    ServiceError::TransportSend(error) => error.error.to_string(),
                    other => other.to_string(),
                };
                Err(self.failure(format!("{cause}; the call may have run, and the next one connects again")))
            }
        }
    }

    async fn connected(&self) -> Result<Arc<Connection>, Failure> {
        let mut slot = self.connection.lock().await;
        if let Some(connection) = slot.as_ref().filter(|connection| !connection.is_transport_closed()) {
            return Ok(Arc::clone(connection));
        }
        // The handshake goes first: a newer server refuses it at once, where an older one may ignore a probe.
        let newest =
            ClientLifecycleMode::Discover { preferred_versions: vec![ProtocolVersion::V_2026_07_28] };
        let connection = match self.connect(ClientLifecycleMode::Initialize).await {
            Ok(connection) => connection,
            Err(first) => self.connect(newest).await.map_err(|_| first)?,
        };
        Ok(Arc::clone(slot.insert(Arc::new(connection))))
    }

    async fn connect(&self, lifecycle: ClientLifecycleMode) -> Result<Connection, Failure> {
        let config = &self.config;
        let connection = match (&config.command, &config.url) {
            (Some(_), None) if std::env::var_os(NESTED).is_some() => {
                return Err(self.failure("this host is itself a toolset, and starts no others"));
            }
            (Some(program), None) => {
                let mut command = tokio::process::Command::new(program);
                command.args(&config.args).env_clear().kill_on_drop(true);
                for name in INHERITED.into_iter().chain(config.pass_env.iter().map(String::as_str)) {
                    command.envs(std::env::var_os(name).map(|value| (name, value)));
                }
                command.env(NESTED, "1").envs(&config.env);
                let child = TokioChildProcess::new(command)
                    .map_err(|error| self.failure(format!("cannot start {}: {error}", program.display())))?;
                ().serve_with_lifecycle(self.relay(child), lifecycle).await
            }
            (None, Some(url)) => {
                let mut http = StreamableHttpClientTransportConfig::with_uri(url.as_str());
                if let Some(name) = &config.token_env {
                    http = http
                        .auth_header(std::env::var(name).map_err(|_| self.failure(format!("set {name}")))?);
                }
                ().serve_with_lifecycle(
                    self.relay(StreamableHttpClientTransport::from_config(http)),
                    lifecycle,
                )
                .await
            }
            _ => return Err(self.failure("give it either a command or a url in the config")),
        };
        connection.map_err(|error| match error {
            // Around its cause, this one spells out Rust types.
            ClientInitializeError::TransportError { error, .. } => {
                self.failure(format!("cannot connect: {}", error.error))
            }
            other => self.failure(other),
        })
    }

    fn relay<T>(&self, inner: T) -> Relay<T> {
        Relay { inner, notes: self.notes.clone() }
    }

    /// Models read this, so the server is named by its origin: the rest of a URL often holds a key.
    fn failure(&self, cause: impl ToString) -> Failure {
        let mut cause = cause.to_string();
        if let Some(url) = &self.config.url {
            let (place, origin) = (
                &url[Position::BeforeHost..Position::AfterQuery],
                &url[Position::BeforeHost..Position::AfterPort],
            );
            cause = cause.replace(place, origin);
        }
        Code::Network.because(format!("toolset {}: {}", self.name, shortened(&cause, 500)))
    }
}
