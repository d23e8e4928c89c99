//! Advances the engine's epoch, so that a busy guest yields and its deadline can be seen.

use std::sync::Arc;
use std::sync::atomic::{AtomicUsize, Ordering};
use std::thread::{self, Thread};
use std::time::Duration;

use wasmtime::Engine;

const TICK: Duration = Duration::from_millis(5);

pub struct Ticker {
    running: Arc<AtomicUsize>,
    thread: Thread,
}

/// Keeps the epoch moving while it lives.
pub struct Ticking<'a>(&'a Ticker);

impl Ticker {
    /// Starts a thread that sleeps whenever no guest runs.
    pub fn start(engine: Engine) -> std::io::Result<Self> {
        let running = Arc::new(AtomicUsize::new(0));
        let watched = Arc::clone(&running);
        let tick = move || {
            loop {
                if watched.load(Ordering::SeqCst) == 0 {
                    thread::park();
                }
                thread::sleep(TICK);
                engine.increment_epoch();
            }
        };
        let thread = thread::Builder::new().name("plugin-epoch".into()).spawn(tick)?.thread().clone();
        Ok(Self { running, thread })
    }

    pub fn run(&self) -> Ticking<'_> {
        self.running.fetch_add(1, Ordering::SeqCst);
        self.thread.unpark();
        Ticking(self)
    }
}

impl Drop for Ticking<'_> {
    fn drop(&mut self) {
        self.0.running.fetch_sub(1, Ordering::SeqCst);
    }
}
