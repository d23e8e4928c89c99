//! JavaScript in the page, which is full control of the granted sites. Needs `script`.

use serde::Serialize;
use serde::de::DeserializeOwned;

use crate::Failure;
use crate::host::script as host;

/// Calls the function in `source`, such as `(n) => n + 1`, with `argument`, and awaits its result.
pub fn evaluate<T: DeserializeOwned>(source: &str, argument: impl Serialize) -> Result<T, Failure> {
    Ok(serde_json::from_str(&host::evaluate(source, &serde_json::to_string(&argument)?, None)?)?)
}
