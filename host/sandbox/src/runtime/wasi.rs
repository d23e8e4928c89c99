//! WASI with nothing granted: no folder, socket, name look-up, variable, argument or input.

use std::sync::atomic::{AtomicU64, Ordering};
use std::time::Duration;

use wasmtime_wasi::{Deterministic, HostMonotonicClock, HostWallClock, WasiCtx, WasiCtxBuilder};

use super::Log;
use crate::limits;

/// Real clocks and random numbers, for an action.
pub fn for_action(log: &Log) -> WasiCtx {
    closed(log).build()
}

/// Made-up clocks and random numbers, so that the file's sha256 pins what `describe` says too.
pub fn for_describe(log: &Log) -> WasiCtx {
    // An odd length and an uneven step, so that rejection sampling in a guest comes to an end.
    let noise =
        || Deterministic::new((0..4099_u32).map(|n| (n.wrapping_mul(0x9e37_79b1) >> 24) as u8).collect());
    closed(log)
        .wall_clock(Counter::default())
        .monotonic_clock(Counter::default())
        .secure_random(noise())
        .insecure_random(noise())
        .insecure_random_seed(1)
        .build()
}

fn closed(log: &Log) -> WasiCtxBuilder {
    let mut builder = WasiCtxBuilder::new();
    builder
        .stdout(log.clone())
        .stderr(log.clone())
        .allow_tcp(false)
        .allow_udp(false)
        .allow_ip_name_lookup(false)
        .max_random_size(limits::RANDOM_BYTES);
    builder
}

/// A clock that moves one step each time it is read.
#[derive(Default)]
struct Counter(AtomicU64);

const STEP_NANOS: u64 = 1_000;

impl HostMonotonicClock for Counter {
    fn resolution(&self) -> u64 {
        STEP_NANOS
    }

    fn now(&self) -> u64 {
        self.0.fetch_add(STEP_NANOS, Ordering::Relaxed) + STEP_NANOS
    }
}

impl HostWallClock for Counter {
    fn resolution(&self) -> Duration {
        Duration::from_nanos(STEP_NANOS)
    }

    fn now(&self) -> Duration {
        Duration::from_nanos(HostMonotonicClock::now(self))
    }
}
