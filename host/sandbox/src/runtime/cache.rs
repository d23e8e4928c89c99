//! Machine code for components, kept by the sha256 of their source.

use std::fs;
use std::hash::{DefaultHasher, Hash, Hasher};
use std::path::Path;

use sha2::{Digest as _, Sha256};
use wasmtime::Engine;
use wasmtime::component::Component;

use crate::{Digest, atomic, limits};

const SEAL_BYTES: usize = 32;

/// The compiled form of `source`, whose sha256 is `digest`. An entry that is damaged, or was made
/// from another source or by another engine, is compiled anew. This blocks, at worst for seconds.
pub fn compiled(
    engine: &Engine,
    folder: &Path,
    source: &[u8],
    digest: &Digest,
) -> wasmtime::Result<Component> {
    let mut build = DefaultHasher::new();
    engine.precompile_compatibility_hash().hash(&mut build);
    let key = format!("{digest}-{:016x}", build.finish());
    let path = folder.join(format!("{key}.cwasm"));
    if let Some(component) = fs::read(&path).ok().and_then(|entry| unseal(engine, &key, &entry)) {
        return Ok(component);
    }
    let component = Component::from_binary(engine, source)?;
    let mut entry = component.serialize()?;
    entry.extend(seal(&key, &entry));
    match atomic::write(&path, &entry) {
        Ok(()) => trim(folder),
        Err(error) => tracing::warn!("the compiled plugin cannot be kept in {}: {error}", folder.display()),
    }
    Ok(component)
}

fn seal(key: &str, code: &[u8]) -> [u8; SEAL_BYTES] {
    Sha256::new().chain_update(key).chain_update(code).finalize().into()
}

#[expect(unsafe_code, reason = "loading machine code is unsafe by nature")]
fn unseal(engine: &Engine, key: &str, entry: &[u8]) -> Option<Component> {
    let (code, found) = entry.split_last_chunk::<SEAL_BYTES>()?;
    if *found != seal(key, code) {
        return None;
    }
    // SAFETY: the seal shows that these bytes are what `Component::serialize` made of this source on a
    // compatible engine. They are copied, not mapped, so a later change to the file cannot reach them.
    unsafe { Component::deserialize(engine, code) }.ok()
}

/// Deletes the oldest entries past the limit, which rebuilding a plugin all day would reach.
fn trim(folder: &Path) {
    atomic::sweep(folder);
    let entries = fs::read_dir(folder).into_iter().flatten().flatten();
    let mut entries: Vec<_> =
        entries.filter_map(|entry| Some((entry.metadata().ok()?, entry.path()))).collect();
    entries.sort_by_key(|(file, _)| std::cmp::Reverse(file.modified().ok()));
    let mut total = 0;
    for (file, path) in entries {
        total += file.len();
        if total > limits::CACHE_BYTES {
            let _ = fs::remove_file(path);
        }
    }
}
