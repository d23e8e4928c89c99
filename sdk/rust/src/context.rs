//! Facts about the running call. Needs no permission.

use std::time::Duration;

use serde::de::DeserializeOwned;

use crate::Failure;
use crate::host::context as host;

/// The operator's settings, as the type that `plugin!` names under `settings`.
pub fn settings<T: DeserializeOwned>() -> Result<T, Failure> {
    Ok(serde_json::from_str(&host::settings())?)
}

/// Tells the caller how the action is getting on. `fraction` runs from 0 to 1.
pub fn progress(message: &str, fraction: Option<f32>) {
    host::progress(message, fraction);
}

/// The time until the host stops this call.
pub fn time_left() -> Duration {
    Duration::from_millis(host::time_left_ms().into())
}

pub(crate) fn millis(duration: Duration) -> u32 {
    duration.as_millis().try_into().unwrap_or(u32::MAX)
}
