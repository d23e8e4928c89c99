//! A compiled plugin, and the fresh instance that each call to it gets.

use std::path::{Path, PathBuf};
use std::time::Duration;

use tabwright_registry::{Code, Failure, one_line, shortened, visible};
use wasmtime::component::Component;
use wasmtime::{Store, Trap, UpdateDeadline, WasmBacktrace};

use crate::access::Access;
use crate::imports::{Plugin, PluginPre, State};
use crate::runtime::{Log, Runtime, cache};
use crate::{Call, Digest, Manifest, Outcome, limits, outcome};

const PACKAGE: &str = "tabwright:plugin";
const VERSION: &str = "0.1.0";
/// A primitive that meets the deadline says what it waited for; this lets the guest pass that on.
const GRACE: Duration = Duration::from_millis(250);

/// A component that is compiled, linked and has described itself.
pub struct Program {
    linked: PluginPre<State>,
    manifest: Manifest,
    digest: Digest,
}

impl Program {
    /// Compiles a component, or finds it in the `cache` folder, and reads its manifest. With a `pin`,
    /// any other content is refused before it is compiled.
    pub async fn load(source: Vec<u8>, pin: Option<Digest>, cache: &Path) -> Result<Self, Failure> {
        let cache = cache.to_owned();
        let linking = tokio::task::spawn_blocking(move || link(&source, pin, cache));
        let (linked, digest) = linking.await.map_err(|_| invalid("the compiler gave up on it"))??;

        let log = Log::default();
        let describe = async |store: &mut Store<State>, plugin: Plugin| {
            store.set_hostcall_fuel(limits::MANIFEST_BYTES);
            plugin.tabwright_plugin_actions().call_describe(store).await
        };
        let (raw, _) = enter(&linked, State::describing(&log), limits::DESCRIBE_TIME, describe)
            .await
            .map_err(|failure| stopped("its `describe` call", failure, &log))?;
        Ok(Self { linked, manifest: Manifest::read(raw)?, digest })
    }

    /// What the plugin says about itself.
    pub fn manifest(&self) -> &Manifest {
        &self.manifest
    }

    /// The sha256 of its file.
    pub fn digest(&self) -> &Digest {
        &self.digest
    }

    /// Runs one action in a fresh instance. Dropping the future stops it.
    pub async fn run(&self, call: Call<'_>) -> Result<Outcome, Failure> {
        let log = Log::default();
        let (name, params) = (call.action.name.as_str(), call.params.to_string());
        let time = call.setup.time_for(call.action);
        let state = State::running(&log, Access::new(&call, time), call.setup.memory_bytes);
        let run = async |store: &mut Store<State>, plugin: Plugin| {
            plugin.tabwright_plugin_actions().call_run(store, name, &params).await
        };
        let ended = enter(&self.linked, state, time, run).await;
        let printed = log.text();
        if !printed.is_empty() {
            call.observer.printed(&printed);
        }
        match ended.map_err(|failure| stopped(&format!("the plugin {}", call.setup.name), failure, &log))? {
            (Ok(raw), mut state) => Outcome::read(raw, state.access()?),
            (Err(raw), _) => Err(outcome::failure(raw)),
        }
    }
}

fn link(source: &[u8], pin: Option<Digest>, cache: PathBuf) -> Result<(PluginPre<State>, Digest), Failure> {
    limits::check_size("the file", source.len(), limits::FILE_BYTES)?;
    let digest = Digest::of(source);
    if let Some(pin) = pin.filter(|pin| *pin != digest) {
        let message = format!("the file has changed: its sha256 is {digest}, but {pin} is pinned");
        return Err(Code::Denied.because(message));
    }
    match source {
        [0, b'a', b's', b'm', _, _, 1, 0, ..] => {}
        [0, b'a', b's', b'm', 1, 0, 0, 0, ..] => {
            return Err(invalid(
                "it is a core WebAssembly module, not a component; build it with `tabwright plugin build`, \
                 or for the target wasm32-wasip2",
            ));
        }
        _ => return Err(invalid("it is not a WebAssembly component; `tabwright plugin build` makes one")),
    }
    let runtime = Runtime::get()?;
    let component = cache::compiled(&runtime.engine, &cache, source, &digest).map_err(|error| {
        invalid(&format!("it is not a component that can run here: {error:#}; rebuild it"))
    })?;
    let linked = runtime.linker.instantiate_pre(&component).and_then(PluginPre::new);
    Ok((linked.map_err(|error| mismatch(runtime, &component, &error))?, digest))
}

fn mismatch(runtime: &Runtime, component: &Component, error: &wasmtime::Error) -> Failure {
    let shape = component.component_type();
    let names = shape.imports(&runtime.engine).chain(shape.exports(&runtime.engine)).map(|(name, _)| name);
    let mut ours = names.filter(|name| name.starts_with(PACKAGE)).peekable();
    if ours.peek().is_none() {
        return invalid(&format!(
            "it is a component, but no Tabwright plugin: it does not export {PACKAGE}/actions@{VERSION} \
             ({error:#}); `tabwright plugin new` starts one"
        ));
    }
    let others: Vec<_> = ours.filter(|name| !name.ends_with(&format!("@{VERSION}"))).take(3).collect();
    let cause = match others.as_slice() {
        [] => format!("{error:#}"),
        _ => format!("it was built against {} ({error:#})", others.join(", ")),
    };
    invalid(&format!(
        "this host offers {PACKAGE}@{VERSION} and WASI 0.2, but {cause}; upgrade Tabwright, or rebuild the \
         plugin with this version's `tabwright plugin build`"
    ))
}

/// Instantiates the component and makes one call, under every limit.
async fn enter<T>(
    linked: &PluginPre<State>,
    state: State,
    time: Duration,
    call: impl AsyncFnOnce(&mut Store<State>, Plugin) -> wasmtime::Result<T>,
) -> Result<(T, State), Failure> {
    let runtime = Runtime::get()?;
    let limited = async {
        let _slot = runtime.slots.acquire().await?;
        let _ticking = runtime.ticker.run();
        let mut store = Store::new(&runtime.engine, state);
        store.limiter(|state| &mut state.memory);
        store.set_hostcall_fuel(limits::TRANSFER_BYTES);
        store.set_max_component_handles(limits::HANDLES);
        store.set_epoch_deadline(1);
        store.epoch_deadline_callback(|store| {
            store.data().check_allowance()?;
            Ok(UpdateDeadline::YieldCustom(1, Box::pin(tokio::task::yield_now())))
        });
        let plugin = linked.instantiate_async(&mut store).await?;
        let result = call(&mut store, plugin).await?;
        store.data().check_allowance()?;
        Ok((result, store.into_data()))
    };
    match tokio::time::timeout(time.saturating_add(GRACE), limited).await {
        Ok(result) => result.map_err(trap),
        Err(_) => Err(Code::Timeout.because(format!("it did not finish within its time limit of {time:?}"))),
    }
}

fn trap(error: wasmtime::Error) -> Failure {
    if let Some(failure) = error.downcast_ref::<Failure>() {
        return failure.clone();
    }
    let cause = error.root_cause().to_string();
    if error.downcast_ref() == Some(&Trap::StackOverflow) {
        return Code::Trap
            .because(format!("{cause}: {}", limits::too_large("its stack", limits::STACK_BYTES)));
    }
    if cause.contains("fuel") {
        return Code::Limit.because("it handed the host more data at once than the limit allows");
    }
    if let Some(backtrace) = error.downcast_ref::<WasmBacktrace>() {
        tracing::debug!("{}", visible(&shortened(&backtrace.to_string(), limits::MESSAGE_CHARS)));
    }
    Code::Trap.because(one_line(&shortened(&cause, 300)))
}

/// Says who was stopped, and ends with the last of what it printed: a panic's message is there.
fn stopped(who: &str, failure: Failure, log: &Log) -> Failure {
    let mut message = format!("{who} was stopped: {failure}");
    let printed = log.text();
    if !printed.is_empty() {
        let start = printed.ceil_char_boundary(printed.len().saturating_sub(limits::MESSAGE_CHARS));
        message += "\nIt printed:";
        message.extend(printed[start..].lines().flat_map(|line| ["\n  ", line]));
    }
    failure.code.because(message)
}

fn invalid(message: &str) -> Failure {
    Code::Invalid.because(one_line(&shortened(message, 1_000)))
}
