//! The one wasmtime engine of the process, made when the first plugin is needed.

pub mod cache;
mod log;
mod ticker;
pub mod wasi;

use std::sync::OnceLock;

use tabwright_registry::{Code, Failure};
use tokio::sync::Semaphore;
use wasmtime::component::{HasSelf, Linker};
use wasmtime::{Config, Enabled, Engine, PoolingAllocationConfig};

pub use self::log::Log;
use self::ticker::Ticker;
use crate::imports::{Plugin, State};
use crate::limits;

// Room for what toolchains make: adapters, shims, and one module for each linked library.
const MODULES_PER_CALL: u32 = 200;
const TABLES_PER_CALL: u32 = 16;
const MEMORIES_PER_CALL: u32 = 4;
const WARM_SLOTS: u32 = 8;
const RESIDENT_BYTES: usize = 4 << 20;
/// Imports run on the guest's stack, above whatever the guest has used of it.
const HOST_STACK_BYTES: usize = 3 << 20;

pub struct Runtime {
    pub engine: Engine,
    pub linker: Linker<State>,
    pub ticker: Ticker,
    /// One permit for each slot of the pool, so that a full pool means waiting, not failing.
    pub slots: Semaphore,
}

impl Runtime {
    pub fn get() -> Result<&'static Self, Failure> {
        static RUNTIME: OnceLock<Result<Runtime, Failure>> = OnceLock::new();
        let start = || Self::new().map_err(|e| Code::Io.because(format!("the sandbox cannot start: {e:#}")));
        RUNTIME.get_or_init(start).as_ref().map_err(Failure::clone)
    }

    fn new() -> wasmtime::Result<Self> {
        let calls = limits::CONCURRENT_CALLS;
        let mut pool = PoolingAllocationConfig::new();
        pool.total_component_instances(calls)
            .total_stacks(calls)
            .max_core_instances_per_component(MODULES_PER_CALL)
            .total_core_instances(calls * MODULES_PER_CALL)
            .max_tables_per_module(TABLES_PER_CALL)
            .max_tables_per_component(TABLES_PER_CALL)
            .total_tables(calls * TABLES_PER_CALL)
            .table_elements(limits::TABLE_ELEMENTS)
            .max_memories_per_module(MEMORIES_PER_CALL)
            .max_memories_per_component(MEMORIES_PER_CALL)
            .total_memories(calls * MEMORIES_PER_CALL)
            .max_core_instance_size(8 << 20)
            .max_component_instance_size(16 << 20)
            .max_unused_warm_slots(WARM_SLOTS);
        // Where the kernel can list the pages that a call wrote, resetting those in place spares the
        // next call a fault for each. Elsewhere it would mean rewriting all that is kept.
        if PoolingAllocationConfig::is_pagemap_scan_available() {
            pool.pagemap_scan(Enabled::Yes)
                .linear_memory_keep_resident(RESIDENT_BYTES)
                .table_keep_resident(64 << 10);
        }
        let mut config = Config::new();
        config
            .allocation_strategy(pool)
            .epoch_interruption(true)
            .max_wasm_stack(limits::STACK_BYTES)
            .async_stack_size(limits::STACK_BYTES + HOST_STACK_BYTES)
            .generate_address_map(false);
        let engine = Engine::new(&config)?;

        let mut linker = Linker::new(&engine);
        wasmtime_wasi::p2::add_to_linker_async(&mut linker)?;
        Plugin::add_to_linker::<_, HasSelf<_>>(&mut linker, |state| state)?;
        let ticker = Ticker::start(engine.clone())?;
        Ok(Self { engine, linker, ticker, slots: Semaphore::new(calls as usize) })
    }
}
