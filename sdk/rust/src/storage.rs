//! JSON values that outlive the call. Needs `storage`.

use serde::Serialize;
use serde::de::DeserializeOwned;

use crate::Failure;
use crate::host::storage as host;

/// All keys, sorted.
pub fn keys() -> Result<Vec<String>, Failure> {
    Ok(host::keys()?)
}

/// The value of a key, if it has one.
pub fn get<T: DeserializeOwned>(key: &str) -> Result<Option<T>, Failure> {
    Ok(host::get(key)?.map(|json| serde_json::from_slice(&json)).transpose()?)
}

/// Stores a value at once, even if the action fails later.
pub fn set(key: &str, value: impl Serialize) -> Result<(), Failure> {
    Ok(host::set(key, Some(&serde_json::to_vec(&value)?))?)
}

/// Deletes a key, if there is one.
pub fn remove(key: &str) -> Result<(), Failure> {
    Ok(host::set(key, None)?)
}
