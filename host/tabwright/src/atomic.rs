//! The operator's files: writes that leave the old file or the new one, and failures that name a remedy.

use std::fs;
use std::io;
use std::path::{Path, PathBuf};

use tabwright_registry::{Code, Failure};
use tabwright_sandbox::atomic::{self, make_folders};
use tempfile::NamedTempFile;

/// Replaces the file at `path`, keeping its permissions. Makes the folders above it.
pub(crate) fn write(path: &Path, bytes: &[u8]) -> Result<(), Failure> {
    replace(path, bytes, false)
}

/// Like [`write`], for a file that the user alone may read.
pub(crate) fn write_private(path: &Path, bytes: &[u8]) -> Result<(), Failure> {
    replace(path, bytes, true)
}

/// Writes a new file at `wanted`, or if that is taken at the first free one of `STEM-2.EXT` and so on.
pub(crate) fn write_new(wanted: &Path, bytes: &[u8]) -> Result<PathBuf, Failure> {
    let mut path = wanted.to_owned();
    let mut file = stage(&path, bytes, 0o666).map_err(|error| cannot("write", &path, &error))?;
    for number in 2.. {
        match file.persist_noclobber(&path) {
            Ok(_) => break,
            Err(taken) if taken.error.kind() == io::ErrorKind::AlreadyExists => file = taken.file,
            Err(failed) => return Err(cannot("write", &path, &failed.error)),
        }
        path =
            wanted.with_file_name(format!("{}-{number}", wanted.file_stem().unwrap_or_default().display()));
        path.add_extension(wanted.extension().unwrap_or_default());
    }
    Ok(path)
}

/// Makes a folder and those above it, for the user alone.
pub(crate) fn create_dir(folder: &Path) -> Result<(), Failure> {
    make_folders(folder).map_err(|error| cannot("create", folder, &error))
}

/// Keeps other processes from editing `path` until it is dropped. It locks the folder, since the file is replaced.
pub(crate) fn lock_beside(path: &Path) -> Result<fs::File, Failure> {
    let real = fs::canonicalize(path).unwrap_or_else(|_| path.to_owned());
    let folder = real.parent().unwrap_or(&real);
    create_dir(folder)?;
    let locked = fs::File::open(folder).and_then(|handle| handle.lock().map(|()| handle));
    locked.map_err(|error| cannot("lock", folder, &error))
}

/// The failure of `verb` on a file, with what to do about it.
pub(crate) fn cannot(verb: &str, path: &Path, error: &io::Error) -> Failure {
    use io::ErrorKind::*;
    let remedy = match error.kind() {
        StorageFull | QuotaExceeded | FileTooLarge => "; free some space and try again",
        PermissionDenied | ReadOnlyFilesystem | NotADirectory => {
            "; fix its permissions, or choose another folder with TABWRIGHT_HOME or --workspace"
        }
        _ => "",
    };
    Code::Io.because(format!("cannot {verb} {}: {error}{remedy}", path.display()))
}

/// Does blocking work aside, so that a slow disk or reader holds up no other session and no signal.
pub(crate) async fn off_thread<T: Send + 'static>(
    work: impl FnOnce() -> Result<T, Failure> + Send + 'static,
) -> Result<T, Failure> {
    tokio::task::spawn_blocking(work).await.map_err(|error| Code::Io.because(error.to_string()))?
}

fn replace(path: &Path, bytes: &[u8], private: bool) -> Result<(), Failure> {
    // A config file is often a link into a folder of dotfiles, and must stay one.
    let real = fs::canonicalize(path).unwrap_or_else(|_| path.to_owned());
    let attempt = || -> io::Result<()> {
        let old = fs::metadata(&real).ok();
        // A rename would replace these too: `/dev/null`, or a file that its owner has protected.
        if old.as_ref().is_some_and(|old| !old.is_file()) {
            return Err(io::Error::other("it is not a regular file"));
        }
        if old.as_ref().is_some_and(|old| old.permissions().readonly()) {
            return Err(io::Error::other("it is read-only"));
        }
        let file = stage(&real, bytes, if private { 0o600 } else { 0o666 })?;
        if !private && let Some(old) = old {
            file.as_file().set_permissions(old.permissions())?;
        }
        file.persist(&real)?;
        Ok(())
    };
    attempt().map_err(|error| cannot("write", path, &error))
}

/// `bytes` on disk, in a hidden file beside `path`.
fn stage(path: &Path, bytes: &[u8], mode: u32) -> io::Result<NamedTempFile> {
    let folder = path.parent().filter(|folder| !folder.as_os_str().is_empty()).unwrap_or(Path::new("."));
    atomic::sweep(folder);
    let file = atomic::stage(folder, bytes, mode)?;
    file.as_file().sync_data()?;
    Ok(file)
}

#[cfg(test)]
mod tests {
    use std::os::unix::fs::PermissionsExt;

    use super::*;

    fn mode(path: &Path) -> u32 {
        fs::metadata(path).unwrap().permissions().mode() & 0o777
    }

    #[test]
    fn a_rewrite_keeps_links_and_permissions() {
        let folder = tempfile::tempdir().unwrap();
        let (real, link) = (folder.path().join("deep/real"), folder.path().join("link"));
        write_private(&real, b"one").unwrap();
        std::os::unix::fs::symlink(&real, &link).unwrap();
        write(&link, b"two").unwrap();
        assert_eq!(
            (fs::read(&real).unwrap(), mode(&real), link.is_symlink()),
            (b"two".to_vec(), 0o600, true)
        );
    }

    #[test]
    fn a_special_or_protected_file_stays() {
        let folder = tempfile::tempdir().unwrap();
        let [socket, protected] = ["socket", "protected"].map(|name| folder.path().join(name));
        let _listener = std::os::unix::net::UnixListener::bind(&socket).unwrap();
        write(&protected, b"old").unwrap();
        fs::set_permissions(&protected, fs::Permissions::from_mode(0o444)).unwrap();
        assert!(write(&socket, b"new").is_err() && write(&protected, b"new").is_err());
        assert!(!socket.is_file() && fs::read(&protected).unwrap() == b"old");
    }

    #[test]
    fn a_new_file_replaces_none() {
        let folder = tempfile::tempdir().unwrap();
        let paths = [b"1", b"2"].map(|bytes| write_new(&folder.path().join("v1.0.pdf"), bytes).unwrap());
        assert!(paths[1].ends_with("v1.0-2.pdf"));
        assert_eq!(paths.map(|path| fs::read(path).unwrap()), [b"1", b"2"]);
    }
}
