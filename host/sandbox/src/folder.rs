//! A flat folder under a quota, behind both `storage` and `files`.

use std::fs::{self, File};
use std::io::{self, Write};
use std::path::{Path, PathBuf};

use tabwright_registry::{Code, Failure, quoted, visible};

use crate::{atomic, limits};

const MAX_NAME_BYTES: usize = 200;

pub(crate) struct Folder {
    path: PathBuf,
    quota: usize,
    /// Measured at a call's first write, then kept up to date by that call.
    used: Option<Used>,
}

#[derive(Clone, Copy)]
struct Used {
    bytes: usize,
    entries: usize,
}

impl Folder {
    pub fn new(path: PathBuf, quota: usize) -> Self {
        Self { path, quota, used: None }
    }

    /// Where a name lies. Names with a leading dot are kept for temporary files.
    pub fn path_of(&self, name: &str) -> Result<PathBuf, Failure> {
        let is_plain = (1..=MAX_NAME_BYTES).contains(&name.len())
            && !name.starts_with('.')
            && !name.contains(['/', '\\', '\n', '\t'])
            && visible(name) == name;
        if !is_plain {
            return Err(Code::Invalid.because(format!(
                "{} is not a file name: use up to {MAX_NAME_BYTES} bytes, with no slash, control character \
                 or leading dot",
                quoted(name)
            )));
        }
        Ok(self.path.join(name))
    }

    /// Where an existing file lies.
    pub fn existing(&self, name: &str) -> Result<PathBuf, Failure> {
        let path = self.path_of(name)?;
        if path.is_file() { Ok(path) } else { Err(missing(name)) }
    }

    pub fn names(&self) -> Vec<String> {
        let mut names: Vec<_> =
            self.entries().filter_map(|entry| entry.file_name().into_string().ok()).collect();
        names.sort();
        names
    }

    pub fn read(&self, name: &str) -> Result<Option<Vec<u8>>, Failure> {
        match fs::read(self.path_of(name)?) {
            Err(error) if error.kind() == io::ErrorKind::NotFound => Ok(None),
            other => other.map(Some).map_err(unusable),
        }
    }

    pub fn write(&mut self, name: &str, content: &[u8], append: bool) -> Result<(), Failure> {
        let path = self.path_of(name)?;
        let old = fs::metadata(&path).ok().map(|file| file.len() as usize);
        let kept = old.filter(|_| append);
        let mut used = self.used.unwrap_or_else(|| self.measure());
        self.used = Some(used);
        used.bytes = used.bytes.saturating_sub(old.unwrap_or(0)) + kept.unwrap_or(0) + content.len();
        used.entries += usize::from(old.is_none());
        limits::check_size("with this, what the plugin keeps", used.bytes, self.quota)?;
        limits::check_count("entries", used.entries, limits::FOLDER_ENTRIES)?;
        match kept {
            Some(length) => extend(&path, length, content),
            None => atomic::write(&path, content),
        }
        .map_err(unusable)?;
        self.used = Some(used);
        Ok(())
    }

    pub fn remove(&mut self, name: &str) -> Result<(), Failure> {
        let path = self.path_of(name)?;
        let Ok(file) = fs::metadata(&path) else { return Ok(()) };
        fs::remove_file(&path).map_err(unusable)?;
        if let Some(used) = &mut self.used {
            used.bytes = used.bytes.saturating_sub(file.len() as usize);
            used.entries = used.entries.saturating_sub(1);
        }
        Ok(())
    }

    fn entries(&self) -> impl Iterator<Item = fs::DirEntry> {
        let all = fs::read_dir(&self.path).into_iter().flatten().flatten();
        all.filter(|entry| !entry.file_name().as_encoded_bytes().starts_with(b"."))
    }

    fn measure(&self) -> Used {
        atomic::sweep(&self.path);
        let sizes: Vec<_> =
            self.entries().filter_map(|entry| Some(entry.metadata().ok()?.len() as usize)).collect();
        Used { bytes: sizes.iter().sum(), entries: sizes.len() }
    }
}

pub(crate) fn missing(name: &str) -> Failure {
    Code::NotFound.because(format!("the plugin has no file named {name:?}"))
}

/// Appends all of `content`, or on a full disk none of it.
fn extend(path: &Path, length: usize, content: &[u8]) -> io::Result<()> {
    let mut file = File::options().append(true).open(path)?;
    file.write_all(content).inspect_err(|_| drop(file.set_len(length as u64)))
}

/// The operator's paths are none of a plugin's business.
fn unusable(error: io::Error) -> Failure {
    tracing::warn!("a plugin's folder cannot be used: {error}");
    Code::Io.because(format!("the plugin's folder cannot be used: {}", error.kind()))
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn the_quota_counts_what_is_kept_across_calls() {
        let root = tempfile::tempdir().unwrap();
        let open = || Folder::new(root.path().join("files"), 10);
        let mut folder = open();
        folder.write("a", b"12345678", false).unwrap();
        folder.write("a", b"1234", false).unwrap();
        folder.write("a", b"56", true).unwrap();
        assert_eq!(open().write("b", b"12345", false).unwrap_err().code, Code::Limit);
        assert_eq!(folder.read("a").unwrap().unwrap(), b"123456");
        folder.remove("a").unwrap();
        folder.write("b", b"1234567890", true).unwrap();
        assert_eq!(folder.names(), ["b"]);
    }

    #[test]
    fn a_name_is_one_plain_segment() {
        let folder = Folder::new("/files".into(), 10);
        for name in
            ["", ".", "..", "../x", "/x", "a/b", "a\\b", ".hidden", "a\0", "a\x1b", "a\u{202e}vsc.exe"]
        {
            assert!(folder.path_of(name).is_err(), "{name:?}");
        }
        assert!(folder.path_of("résumé (1).pdf").is_ok());
    }
}
