//! The one folder in which a session's files live.

mod spreadsheet;

use std::fs;
use std::path::{Component, Path, PathBuf};

use tabwright_registry::{Code, Failure, did_you_mean, quoted};

pub(crate) use self::spreadsheet::disarm_formulas;
use crate::atomic::{self, off_thread};
use crate::{config, text};

/// How many files an error lists.
const LISTED: usize = 20;

/// A folder that no file name can leave, by `..` or by a link. It is made at the first write.
#[derive(Clone, Debug)]
pub struct Workspace {
    root: PathBuf,
    is_isolated: bool,
}

impl Workspace {
    pub(crate) fn new(root: &Path) -> Self {
        Self { root: config::absolute(root), is_isolated: false }
    }

    /// One whose session shares no file with any other, not even through a plugin.
    pub(crate) fn isolated(root: &Path) -> Self {
        Self { is_isolated: true, ..Self::new(root) }
    }

    /// Where an isolated session keeps a plugin's own files.
    pub(crate) fn plugin_files(&self, plugin: &str) -> Option<PathBuf> {
        self.is_isolated.then(|| self.root.join(".plugins").join(plugin))
    }

    /// The folder, as an absolute path.
    pub fn root(&self) -> &Path {
        &self.root
    }

    /// The place of `name`, which is relative to the workspace or, like an attachment, absolute and within it.
    pub fn path(&self, name: &str) -> Result<PathBuf, Failure> {
        let refuse = |why: &str| {
            let root = self.root.display();
            Code::Denied.because(format!(
                "{} {why}; use a name such as notes.md, in the workspace {root}",
                quoted(name)
            ))
        };
        if name.contains(char::is_control) {
            return Err(refuse("holds a control character"));
        }
        let mut path = self.root.clone();
        for part in Path::new(name).strip_prefix(&self.root).unwrap_or(Path::new(name)).components() {
            match part {
                Component::CurDir => continue,
                // An operator's own folder may be the workspace, with its .git and .env.
                Component::Normal(part) if part.as_encoded_bytes().starts_with(b".") => {
                    return Err(refuse("is hidden"));
                }
                Component::Normal(part) => path.push(part),
                _ => return Err(refuse("leads outside the workspace")),
            }
            if path.is_symlink() {
                return Err(refuse("goes through a link"));
            }
        }
        if path == self.root {
            return Err(Code::Invalid.because("the file name is empty; use one such as notes.md"));
        }
        Ok(path)
    }

    /// The place of `name`, which must be a file.
    pub fn existing(&self, name: &str) -> Result<PathBuf, Failure> {
        let path = self.path(name)?;
        if path.is_file() {
            return Ok(path);
        }
        let entries = self.root.read_dir().into_iter().flatten().flatten();
        let mut names: Vec<_> = entries.filter_map(|entry| entry.file_name().into_string().ok()).collect();
        names.retain(|other| !other.starts_with('.') && other != name);
        names.sort();
        let hint =
            did_you_mean(name, names.iter().map(String::as_str)).unwrap_or_else(|| match names.len() {
                0 => "it holds no other".to_owned(),
                count => format!("it holds {}", names[..count.min(LISTED)].join(", ")),
            });
        Err(Code::NotFound.because(format!("the workspace has no file {}; {hint}", quoted(name))))
    }

    /// The bytes of the file `name`.
    pub async fn read(&self, name: &str) -> Result<Vec<u8>, Failure> {
        let path = self.existing(name)?;
        off_thread(move || text::read_bytes(&path)).await
    }

    /// Writes the file `name`, whole or not at all.
    pub async fn save(&self, name: &str, bytes: Vec<u8>) -> Result<PathBuf, Failure> {
        let path = self.path(name)?;
        off_thread(move || atomic::write(&path, &bytes).map(|()| path)).await
    }

    /// Copies the file `source` into `folder`. If another file there has its name, it gets the next free one.
    pub(crate) async fn adopt(&self, folder: &str, source: &Path) -> Result<PathBuf, Failure> {
        let name = source.file_name().unwrap_or_default().display();
        let (path, source) = (self.path(&format!("{folder}/{name}"))?, source.to_owned());
        off_thread(move || {
            let bytes = fs::read(&source).map_err(|error| atomic::cannot("read", &source, &error))?;
            let is_there = fs::read(&path).is_ok_and(|there| there == bytes);
            if is_there { Ok(path) } else { atomic::write_new(&path, &bytes) }
        })
        .await
    }

    /// Writes a file under a free name that is made from `title`, which can be any text.
    pub async fn save_new(&self, title: &str, extension: &str, bytes: Vec<u8>) -> Result<PathBuf, Failure> {
        let words = title.split(|c: char| !c.is_alphanumeric() && c != '_').filter(|word| !word.is_empty());
        let stem: String = words.collect::<Vec<_>>().join("-").chars().take(50).collect();
        let path = self.root.join(if stem.is_empty() { "page" } else { &stem }).with_extension(extension);
        off_thread(move || atomic::write_new(&path, &bytes)).await
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn no_name_leaves_the_folder() {
        let folder = tempfile::tempdir().unwrap();
        let workspace = Workspace::new(&folder.path().join("work"));
        atomic::create_dir(workspace.root()).unwrap();
        std::os::unix::fs::symlink(folder.path(), workspace.root().join("link")).unwrap();
        let root = workspace.root().display();

        for name in ["a.md", "./a.md", &format!("{root}/a.md")] {
            assert_eq!(workspace.path(name), Ok(workspace.root().join("a.md")));
        }
        let outside = [format!("{root}/../a.md"), format!("{root}-other/a.md")];
        for name in
            ["../a.md", "b/../../a.md", "link", "link/a.md", ".env", "a\0.md", &outside[0], &outside[1]]
        {
            assert_eq!(workspace.path(name).unwrap_err().code, Code::Denied, "{name}");
        }
    }
}
