//! Files that are whole or absent, whenever the host is killed: staged beside their place, then renamed.

use std::fs::{self, DirBuilder, File, Metadata, Permissions};
use std::io::{self, Write};
use std::os::unix::fs::{DirBuilderExt, PermissionsExt};
use std::path::Path;
use std::time::Duration;

use tempfile::NamedTempFile;

/// How the name of a file starts until it is whole.
const STAGED: &str = ".tabwright-staged-";
/// By this age even an empty staged file is locked, if its writer lives.
const LOCKED_BY: Duration = Duration::from_secs(60);

/// Replaces `path` with a file that only this user can read. It neither sweeps nor waits for the disk,
/// since a plugin may write thousands of times in one call.
pub(crate) fn write(path: &Path, bytes: &[u8]) -> io::Result<()> {
    stage(path.parent().unwrap_or(path), bytes, 0o600)?.persist(path)?;
    Ok(())
}

/// Makes a folder and those above it, for the user alone.
pub fn make_folders(folder: &Path) -> io::Result<()> {
    DirBuilder::new().recursive(true).mode(0o700).create(folder)
}

/// `bytes` in a hidden file of `folder`, which goes when it is dropped.
pub fn stage(folder: &Path, bytes: &[u8], mode: u32) -> io::Result<NamedTempFile> {
    make_folders(folder)?;
    let file = tempfile::Builder::new()
        .prefix(STAGED)
        .permissions(Permissions::from_mode(mode))
        .tempfile_in(folder)?;
    // Where a file system has no locks, a sweep cannot take one either, and so removes nothing.
    _ = file.as_file().lock();
    file.as_file().write_all(bytes)?;
    Ok(file)
}

/// Removes what killed writers had staged. A live one locks its file at once, before it writes the first byte.
pub fn sweep(folder: &Path) {
    let entries = folder.read_dir().into_iter().flatten().flatten();
    for entry in entries.filter(|entry| entry.file_name().as_encoded_bytes().starts_with(STAGED.as_bytes())) {
        let is_old = |file: &Metadata| {
            file.modified().is_ok_and(|time| time.elapsed().is_ok_and(|age| age > LOCKED_BY))
        };
        let had_time = entry.metadata().is_ok_and(|file| file.is_file() && (file.len() > 0 || is_old(&file)));
        if had_time && File::open(entry.path()).is_ok_and(|file| file.try_lock().is_ok()) {
            _ = fs::remove_file(entry.path());
        }
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_sweep_takes_what_a_dead_writer_staged_and_nothing_else() {
        let folder = tempfile::tempdir().unwrap();
        let [whole, abandoned] = ["a", STAGED].map(|name| folder.path().join(name));
        let live = stage(folder.path(), b"half", 0o600).unwrap();
        write(&whole, b"whole").unwrap();
        fs::write(&abandoned, b"half").unwrap();
        sweep(folder.path());
        assert!(live.path().exists() && whole.exists() && !abandoned.exists());
    }
}
