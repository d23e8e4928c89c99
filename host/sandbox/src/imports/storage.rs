//! Each key is a file of its own, so that a write is atomic and two hosts never undo each other's.
//! The file is named by the key's sha256, and holds the key as a line of JSON, then the value.

use serde_json::Value;

use super::{Reply, State, wit};
use crate::{Digest, limits};

impl wit::storage::Host for State {
    async fn keys(&mut self) -> Reply<Vec<String>> {
        self.attempt("storage.keys", "", async |access| {
            let folder = access.storage()?;
            let mut keys = Vec::new();
            for name in folder.names() {
                keys.extend(
                    folder
                        .read(&name)?
                        .and_then(|entry| serde_json::from_slice::<String>(split(&entry)?.0).ok()),
                );
            }
            keys.sort();
            Ok(keys)
        })
        .await
    }

    async fn get(&mut self, key: String) -> Reply<Option<Vec<u8>>> {
        self.attempt("storage.get", &key, async |access| {
            let entry = access.storage()?.read(&file_name(&key))?;
            Ok(entry.and_then(|entry| Some(split(&entry)?.1.to_vec())))
        })
        .await
    }

    async fn set(&mut self, key: String, value: Option<Vec<u8>>) -> Reply<()> {
        self.attempt("storage.set", &key, async |access| {
            let folder = access.storage()?;
            limits::check_size("the key", key.len(), limits::KEY_BYTES)?;
            let Some(value) = value else { return folder.remove(&file_name(&key)) };
            let header = format!("{}\n", Value::from(key.as_str()));
            folder.write(&file_name(&key), &[header.as_bytes(), &value].concat(), false)
        })
        .await
    }
}

fn file_name(key: &str) -> String {
    Digest::of(key.as_bytes()).to_string()
}

fn split(entry: &[u8]) -> Option<(&[u8], &[u8])> {
    let end = entry.iter().position(|&byte| byte == b'\n')?;
    Some((&entry[..end], &entry[end + 1..]))
}
