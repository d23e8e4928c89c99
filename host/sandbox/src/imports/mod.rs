//! The host's side of `wit/`: one module an interface, each a thin binding.
//!
//! Every import goes through [`State::attempt`], which counts it, records it and words its failure.

mod context;
mod effects;
mod files;
mod input;
mod navigation;
mod network;
mod page;
mod script;
mod storage;

use serde::de::DeserializeOwned;
use serde_json::{Map, Value, json};
use tabwright_browser::Target;
use tabwright_registry::{Code, Failure};
use wasmtime_wasi::{ResourceTable, WasiCtx, WasiCtxView, WasiView};

use crate::access::Access;
use crate::runtime::{Log, wasi};
use crate::{Usage, limits};

mod generated {
    wasmtime::component::bindgen!({
        path: "wit",
        world: "plugin",
        imports: { default: async },
        exports: { default: async },
    });
}

pub use generated::{Plugin, PluginPre};

pub mod wit {
    pub use super::generated::exports::tabwright::plugin::actions;
    pub use super::generated::tabwright::plugin::*;
}

/// What an import hands back to the guest.
type Reply<T> = Result<T, wit::types::Failure>;

/// The host's data for one instance.
pub struct State {
    pub memory: limits::Memory,
    wasi: WasiCtx,
    handles: ResourceTable,
    /// Absent during `describe`.
    access: Option<Access>,
    calls: u32,
    denials: u32,
}

impl State {
    pub fn describing(log: &Log) -> Self {
        Self::new(wasi::for_describe(log), None, limits::MEMORY_BYTES)
    }

    pub fn running(log: &Log, access: Access, memory_bytes: usize) -> Self {
        Self::new(wasi::for_action(log), Some(access), memory_bytes)
    }

    fn new(wasi: WasiCtx, access: Option<Access>, memory_bytes: usize) -> Self {
        let mut handles = ResourceTable::new();
        handles.set_max_capacity(limits::HANDLES);
        Self { memory: limits::Memory::new(memory_bytes), wasi, handles, access, calls: 0, denials: 0 }
    }

    pub fn access(&mut self) -> Result<&mut Access, Failure> {
        self.access.as_mut().ok_or_else(|| Code::Denied.because("nothing is granted during `describe`"))
    }

    /// Fails once the guest has made so many calls that it would flood the log or the result.
    pub fn check_allowance(&self) -> Result<(), Failure> {
        limits::check_count("host calls", self.calls as usize, limits::HOST_CALLS as usize)?;
        limits::check_count("denials", self.denials as usize, limits::DENIALS as usize)
    }

    fn admit(&mut self) -> Result<&mut Access, Failure> {
        self.check_allowance()?;
        self.calls += 1;
        self.access()
    }

    async fn attempt<T>(
        &mut self,
        primitive: &'static str,
        subject: &str,
        work: impl AsyncFnOnce(&mut Access) -> Result<T, Failure>,
    ) -> Reply<T> {
        let access = self.admit().map_err(reply)?;
        let (subject, result) = match limits::check_size("an argument", subject.len(), limits::ARGUMENT_BYTES)
        {
            Ok(()) => (subject, work(access).await),
            Err(failure) => ("", Err(failure)),
        };
        let result = result.map_err(|failure| access.explain(failure));
        access.observer.used(Usage { primitive, subject, failure: result.as_ref().err() });
        self.denials += u32::from(result.as_ref().is_err_and(|failure| failure.code == Code::Denied));
        result.map_err(reply)
    }
}

impl WasiView for State {
    fn ctx(&mut self) -> WasiCtxView<'_> {
        WasiCtxView { ctx: &mut self.wasi, table: &mut self.handles }
    }
}

impl wit::types::Host for State {}

fn reply(failure: Failure) -> wit::types::Failure {
    let extra = failure.needs.map(|needs| json!({ "needs": needs }).to_string());
    wit::types::Failure { code: failure.code.to_string(), message: failure.message, extra }
}

/// Reads an `options` object, in which `null` counts as absent.
fn parse_options<T: DeserializeOwned>(json: Option<String>) -> Result<T, Failure> {
    let json = json.as_deref().filter(|json| !json.is_empty()).unwrap_or("null");
    limits::check_size("`options`", json.len(), limits::ARGUMENT_BYTES)?;
    let parsed = serde_json::from_str::<Option<Map<String, Value>>>(json).and_then(|fields| {
        serde_json::from_value(fields.into_iter().flatten().filter(|(_, value)| !value.is_null()).collect())
    });
    parsed.map_err(|error| Code::Invalid.because(format!("`options` is malformed: {error}")))
}

fn parse_target(text: &str) -> Result<Target, Failure> {
    limits::check_size("a target", text.len(), limits::ARGUMENT_BYTES)?;
    text.parse()
}

fn parse_within(text: Option<String>) -> Result<Option<Target>, Failure> {
    text.as_deref().map(parse_target).transpose()
}

fn check_list<'a>(what: &str, items: impl ExactSizeIterator<Item = &'a String>) -> Result<(), Failure> {
    limits::check_count(what, items.len(), limits::LIST_ITEMS)?;
    limits::check_size(&format!("the size of the {what}"), items.map(String::len).sum(), limits::TEXT_BYTES)
}
