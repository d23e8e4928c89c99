//! The list of tools. It depends on no page, so clients may keep it, and it is short, since a model
//! reads it with every message.

use std::sync::{Arc, LazyLock, OnceLock};

use rmcp::model::{JsonObject, Tool, ToolAnnotations};
use schemars::JsonSchema;
use serde::Deserialize;
use serde::de::DeserializeOwned;
use serde_json::Value;
use tabwright_registry::{ActionSpec, Code, Dialect, Failure, Schema, did_you_mean, quoted};

use crate::Registry;

/// The tool through which unlisted actions run. No registry holds it, and no plugin may take its name.
pub const DISPATCHER: &str = "page_action";

/// Run an action that a page announced or find_actions found.
#[derive(Deserialize, JsonSchema)]
#[serde(deny_unknown_fields)]
struct PageAction {
    name: String,
    #[serde(default)]
    params: JsonObject,
}

/// Run actions in order, each like {"click":{"target":"e3"}}. Stops at an error or a new page.
#[derive(Deserialize, JsonSchema)]
#[serde(deny_unknown_fields)]
struct Steps {
    #[schemars(length(min = 1))]
    steps: Vec<JsonObject>,
}

/// A tool that MCP alone has.
struct OwnTool {
    spec: ActionSpec,
    schema: OnceLock<Result<Schema, Failure>>,
}

static PAGE_ACTION: LazyLock<OwnTool> = LazyLock::new(|| OwnTool::of::<PageAction>(DISPATCHER));
static STEPS: LazyLock<OwnTool> = LazyLock::new(|| OwnTool::of::<Steps>("steps"));

impl OwnTool {
    fn of<P: JsonSchema>(name: &str) -> Self {
        Self { spec: ActionSpec::of::<P>(name), schema: OnceLock::new() }
    }

    fn read<P: DeserializeOwned>(&self, arguments: Value) -> Result<P, Failure> {
        let schema = self.schema.get_or_init(|| Schema::compile(self.spec.schema.clone()));
        let arguments = schema.as_ref().map_err(Failure::clone)?.read(arguments);
        serde_json::from_value(arguments.map_err(|why| why.about(&self.spec.name))?)
            .map_err(|why| Code::Invalid.because(why.to_string()))
    }
}

/// What a call of a tool asks of the session.
pub enum Work {
    /// One action. It is `structured` if its tool declares an output schema.
    Action {
        name: String,
        params: Value,
        structured: bool,
    },
    Steps(Vec<Value>),
    /// The arguments of one of this file's own tools were wrong.
    Refused(Failure),
}

fn listed(registry: &Registry) -> impl Iterator<Item = &ActionSpec> {
    let taken = |spec: &ActionSpec| spec.name == PAGE_ACTION.spec.name || spec.name == STEPS.spec.name;
    let general = registry.offered(None).filter(move |spec| !spec.agent_only && !taken(spec));
    general.chain([&PAGE_ACTION.spec, &STEPS.spec])
}

pub fn list(registry: &Registry) -> Vec<Tool> {
    listed(registry).map(tool).collect()
}

/// Reads a call. The error, for a tool that is not listed, is the protocol's to report.
pub fn work(registry: &Registry, name: &str, arguments: Value) -> Result<Work, String> {
    let work = if name == PAGE_ACTION.spec.name {
        PAGE_ACTION.read(arguments).map(|PageAction { name, params }| Work::Action {
            name,
            params: params.into(),
            structured: false,
        })
    } else if name == STEPS.spec.name {
        STEPS
            .read(arguments)
            .map(|Steps { steps }| Work::Steps(steps.into_iter().map(Value::Object).collect()))
    } else if let Some(spec) = listed(registry).find(|spec| spec.name == name) {
        Ok(Work::Action {
            name: name.to_owned(),
            params: arguments,
            structured: output_schema(spec).is_some(),
        })
    } else {
        let hint = match registry.get(name) {
            Ok(_) => Some("call it through page_action".to_owned()),
            Err(off) if registry.contains(name) => Some(off.message),
            Err(_) => did_you_mean(name, listed(registry).map(|spec| spec.name.as_str())),
        };
        return Err(format!(
            "no tool is named {}; {}",
            quoted(name),
            hint.as_deref().unwrap_or("see tools/list")
        ));
    };
    Ok(work.unwrap_or_else(Work::Refused))
}

fn tool(spec: &ActionSpec) -> Tool {
    // Clients hand these schemas to a provider as they are, and this is the stricter of the open dialects.
    let mut schema = Dialect::Anthropic.parameters(&spec.schema);
    trim(&mut schema);
    let mut tool = Tool::new(spec.name.clone(), spec.description.clone(), rmcp::model::object(schema));
    tool.output_schema = output_schema(spec).cloned().map(Arc::new);
    // A tool with no hints counts as one that may do harm, which is true of any input to a page.
    tool.annotations =
        (spec.read_only && !spec.writes_elsewhere).then(|| ToolAnnotations::new().read_only(true));
    tool
}

/// Before 2026-07-28, structured content has to be an object.
fn output_schema(spec: &ActionSpec) -> Option<&JsonObject> {
    spec.output_schema.as_ref().filter(|schema| schema["type"] == "object")?.as_object()
}

/// Takes out what a model assumes anyway.
fn trim(schema: &mut Value) {
    let Some(node) = schema.as_object_mut() else { return };
    node.retain(|key, value| match key.as_str() {
        "additionalProperties" => *value != false,
        "default" => *value != false && *value != 0 && value.as_object().is_none_or(|map| !map.is_empty()),
        "minimum" => *value != 0,
        _ => true,
    });
    node.get_mut("items").into_iter().for_each(trim);
    node.get_mut("properties")
        .and_then(Value::as_object_mut)
        .into_iter()
        .flatten()
        .for_each(|(_, it)| trim(it));
}
