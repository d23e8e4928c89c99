//! The folder in which Chromium keeps its state, locked for as long as we use it.

use std::fs::{self, File, TryLockError};
use std::io;
use std::os::unix::fs::{DirBuilderExt, PermissionsExt};
use std::path::{Path, PathBuf};
use std::time::Duration;

use serde_json::{Value, json};
use tabwright_registry::{Code, Failure};

use crate::Result;

const TEMPORARY_PREFIX: &str = "tabwright-profile-";
const LOCK: &str = "tabwright.lock";
const LOG: &str = "tabwright.log";

pub(super) struct Profile {
    path: PathBuf,
    temporary: bool,
    /// The system releases it however we die, which tells a later host that the folder is abandoned.
    _lock: File,
}

impl Profile {
    /// The given folder, or else a temporary one.
    pub fn open(kept: Option<&Path>) -> Result<Self> {
        std::thread::spawn(sweep);
        let shown = kept.map_or_else(std::env::temp_dir, Path::to_owned);
        let unusable = |error: io::Error| {
            Code::Io.because(format!("cannot set up the browser's profile in {}: {error}", shown.display()))
        };
        let path = create(kept).map_err(unusable)?;
        let lock = File::create(path.join(LOCK)).map_err(unusable)?;
        match lock.try_lock() {
            Ok(()) => {}
            Err(TryLockError::WouldBlock) => return Err(in_use(&path)),
            Err(TryLockError::Error(error)) => return Err(unusable(error)),
        }
        let profile = Self { path, temporary: kept.is_none(), _lock: lock };
        if let Some(failure) = profile.held_by_another_browser(None) {
            return Err(failure);
        }
        profile.set_preferences().map_err(unusable)?;
        Ok(profile)
    }

    pub fn path(&self) -> &Path {
        &self.path
    }

    pub fn is_temporary(&self) -> bool {
        self.temporary
    }

    pub fn create_log(&self) -> io::Result<File> {
        File::create(self.path.join(LOG))
    }

    pub fn log_tail(&self) -> String {
        let log = fs::read(self.path.join(LOG)).unwrap_or_default();
        String::from_utf8_lossy(&log[log.len().saturating_sub(600)..]).trim().to_owned()
    }

    /// Chromium marks its profile with a link to `HOST-PID`, and listens on a socket beside it.
    pub fn held_by_another_browser(&self, ours: Option<u32>) -> Option<Failure> {
        let mark = fs::read_link(self.path.join("SingletonLock")).ok()?;
        let holder: u32 = mark.to_str()?.rsplit('-').next()?.parse().ok()?;
        let socket = fs::read_link(self.path.join("SingletonSocket")).ok()?;
        let alive = Some(holder) != ours && std::os::unix::net::UnixStream::connect(socket).is_ok();
        alive.then(|| in_use(&self.path))
    }

    fn set_preferences(&self) -> io::Result<()> {
        let folder = self.path.join("Default");
        fs::create_dir_all(&folder)?;
        let file = folder.join("Preferences");
        let stored = fs::read(&file).ok().and_then(|bytes| serde_json::from_slice(&bytes).ok());
        let mut preferences: serde_json::Map<String, Value> = stored.unwrap_or_default();
        for (group, key, value) in [
            // Prefetching would contact origins that the fence never sees.
            ("net", "network_prediction_options", json!(2)),
            // Autofill would keep what is typed, secrets too, and offer it to other sites' fields.
            ("autofill", "profile_enabled", json!(false)),
            ("autofill", "credit_card_enabled", json!(false)),
            // So would the history, of any secret that a page puts in its URL or title.
            ("history", "saving_disabled", json!(true)),
            // The built-in viewer cannot be read, so a PDF is a download.
            ("plugins", "always_open_pdf_externally", json!(true)),
            // Closing the last window drops session cookies, unless this is 1: "continue where you left off".
            ("session", "restore_on_startup", json!(if self.temporary { 5 } else { 1 })),
        ] {
            if let Value::Object(group) = preferences.entry(group).or_insert_with(|| json!({})) {
                group.insert(key.to_owned(), value);
            }
        }
        let draft = tempfile::NamedTempFile::new_in(folder)?;
        fs::write(&draft, Value::Object(preferences).to_string())?;
        draft.persist(file)?;
        Ok(())
    }
}

impl Drop for Profile {
    fn drop(&mut self) {
        if self.temporary {
            remove(&self.path);
        }
    }
}

/// Only the user may read a profile, since it holds their cookies.
fn create(kept: Option<&Path>) -> io::Result<PathBuf> {
    if let Some(path) = kept {
        fs::DirBuilder::new().recursive(true).mode(0o700).create(path)?;
        return path.canonicalize();
    }
    let private = fs::Permissions::from_mode(0o700);
    Ok(tempfile::Builder::new().prefix(TEMPORARY_PREFIX).permissions(private).tempdir()?.keep())
}

fn in_use(path: &Path) -> Failure {
    let remedy = "close that one, or give --profile another folder";
    Code::Browser.because(format!("the profile {} is in use by another browser; {remedy}", path.display()))
}

fn remove(path: &Path) {
    // A killed Chromium leaves its socket, in a folder of its own.
    if let Ok(socket) = fs::read_link(path.join("SingletonSocket")) {
        let _ = fs::remove_file(socket.with_file_name("SingletonCookie"));
        let _ = fs::remove_file(&socket);
        let _ = socket.parent().map(fs::remove_dir);
    }
    // Its last writes may land while the folder is being emptied.
    let _ = (0..5).find(|_| fs::remove_dir_all(path).is_ok());
}

/// Removes the temporary profiles of hosts that were killed.
fn sweep() {
    for entry in fs::read_dir(std::env::temp_dir()).into_iter().flatten().flatten() {
        let is_ours = entry.file_name().to_string_lossy().starts_with(TEMPORARY_PREFIX);
        let Some(folder) = is_ours.then(|| entry.metadata().ok()).flatten().filter(fs::Metadata::is_dir)
        else {
            continue;
        };
        let path = entry.path();
        // Its host takes the lock before it writes the log, so a folder with no log may be just starting.
        let is_old =
            folder.modified().is_ok_and(|time| time.elapsed().is_ok_and(|age| age > Duration::from_secs(10)));
        if (is_old || path.join(LOG).exists())
            && File::open(path.join(LOCK)).map_or(is_old, |lock| lock.try_lock().is_ok())
        {
            remove(&path);
        }
    }
}
