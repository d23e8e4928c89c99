//! The files that this plugin wrote or downloaded. A name is one path segment. Needs `files`.

use crate::Failure;
use crate::host::files as host;

/// All names, sorted.
pub fn names() -> Result<Vec<String>, Failure> {
    Ok(host::names()?)
}

/// The whole of a file.
pub fn read(name: &str) -> Result<Vec<u8>, Failure> {
    Ok(host::read(name)?)
}

/// Creates or replaces a file.
pub fn write(name: &str, content: impl AsRef<[u8]>) -> Result<(), Failure> {
    Ok(host::write(name, content.as_ref(), false)?)
}

/// Adds to the end of a file, which need not exist yet.
pub fn append(name: &str, content: impl AsRef<[u8]>) -> Result<(), Failure> {
    Ok(host::write(name, content.as_ref(), true)?)
}

/// Deletes a file, if there is one.
pub fn remove(name: &str) -> Result<(), Failure> {
    Ok(host::remove(name)?)
}
