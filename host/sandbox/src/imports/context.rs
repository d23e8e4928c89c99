use serde_json::Value;
use tabwright_registry::{one_line, shortened};
use tokio::time::Instant;

use super::{State, wit};
use crate::access::Access;
use crate::limits;

const PROGRESS_CHARS: usize = 200;

impl wit::context::Host for State {
    async fn settings(&mut self) -> String {
        let settings = self.access.as_ref().map(|access| access.setup.settings.clone());
        Value::Object(settings.unwrap_or_default()).to_string()
    }

    async fn progress(&mut self, message: String, fraction: Option<f32>) {
        if let Ok(access) = self.admit() {
            let fraction =
                fraction.filter(|fraction| fraction.is_finite()).map(|fraction| fraction.clamp(0.0, 1.0));
            access.observer.progress(&one_line(&shortened(&message, PROGRESS_CHARS)), fraction);
        }
    }

    async fn time_left_ms(&mut self) -> u32 {
        let left = |access: &Access| access.deadline.saturating_duration_since(Instant::now());
        self.access.as_ref().map_or(limits::DESCRIBE_TIME, left).as_millis().try_into().unwrap_or(u32::MAX)
    }
}
