//! The WIT, the SDKs and the templates, which the binary carries so that authors need nothing published.
//!
//! `bundle/` is symbolic links to sources alone, so no build output gets in. `cargo package` follows
//! links but drops any folder with a Cargo.toml, so such files are named with a further `.in`.

use std::fs;
use std::path::{Path, PathBuf};

use include_dir::{Dir, DirEntry, include_dir};
use tabwright_registry::Failure;

use super::file_failure;

static BUNDLE: Dir = include_dir!("$CARGO_MANIFEST_DIR/bundle");

/// Text files, by their relative paths.
pub(super) type Files = Vec<(PathBuf, String)>;

/// The files under `source` in the bundle, moved to `destination`.
pub(super) fn files(source: &str, destination: &str) -> Files {
    let mut pending: Vec<_> = BUNDLE.get_dir(source).into_iter().flat_map(Dir::entries).collect();
    let mut files = Files::new();
    while let Some(entry) = pending.pop() {
        let path = entry.path().strip_prefix(source).unwrap_or(entry.path());
        let path =
            if path.extension() == Some("in".as_ref()) { path.with_extension("") } else { path.into() };
        match entry {
            DirEntry::Dir(folder) => pending.extend(folder.entries()),
            DirEntry::File(file) => {
                files.extend(
                    file.contents_utf8().map(|text| (Path::new(destination).join(path), text.into())),
                );
            }
        }
    }
    files
}

pub(super) fn write(folder: &Path, files: &Files) -> Result<(), Failure> {
    files.iter().try_for_each(|(path, text)| {
        let path = folder.join(path);
        fs::create_dir_all(path.parent().unwrap_or(folder))
            .and_then(|()| fs::write(&path, text))
            .map_err(file_failure(&path))
    })
}

/// Makes `folder` hold these files and none from another version. If it does already it is left
/// alone, so that compilers do not rebuild it.
pub(super) fn unpack(folder: &Path, files: &Files) -> Result<(), Failure> {
    if files.iter().all(|(path, text)| fs::read(folder.join(path)).is_ok_and(|held| held == text.as_bytes()))
    {
        return Ok(());
    }
    if folder.exists() {
        fs::remove_dir_all(folder).map_err(file_failure(folder))?;
    }
    write(folder, files)
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn it_holds_sources_alone() {
        let mut pending: Vec<_> = BUNDLE.entries().iter().collect();
        let mut bytes = 0;
        while let Some(entry) = pending.pop() {
            let name = entry.path().file_name().unwrap().to_str().unwrap();
            let is_output =
                ["node_modules", "target", "__pycache__"].contains(&name) || name.starts_with('.');
            assert!(!is_output && name != "Cargo.toml", "{}", entry.path().display());
            pending.extend(entry.children());
            bytes += entry.as_file().map_or(0, |file| file.contents_utf8().unwrap().len());
        }
        assert!((100_000..500_000).contains(&bytes), "{bytes}");
    }

    #[test]
    fn unpacking_replaces_another_version_and_keeps_its_own() {
        let (folder, sdk) = (tempfile::tempdir().unwrap(), files("rust", ""));
        let (stray, manifest) = (folder.path().join("src/old.rs"), folder.path().join("Cargo.toml"));
        unpack(folder.path(), &sdk).unwrap();
        fs::write(&stray, "").unwrap();
        unpack(folder.path(), &sdk).unwrap();
        assert!(stray.exists());

        fs::write(&manifest, "older").unwrap();
        unpack(folder.path(), &sdk).unwrap();
        assert!(!stray.exists() && fs::read_to_string(manifest).unwrap().contains("tabwright-plugin"));
    }
}
