//! Where Tabwright keeps its files.

use std::path::{Path, PathBuf};

use etcetera::BaseStrategy;

/// The user's config file and folders. None of them exists until something is written there.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Home {
    /// The config file that is read when no other is named.
    pub config_file: PathBuf,
    /// For what cannot be made again: plugins, their storage, secrets, the workspace.
    pub data: PathBuf,
    /// For what can: compiled plugins.
    pub cache: PathBuf,
}

impl Home {
    /// Everything under one folder.
    pub fn at(folder: impl AsRef<Path>) -> Self {
        let folder = super::absolute(folder.as_ref());
        Self {
            config_file: folder.join("config.toml"),
            data: folder.join("data"),
            cache: folder.join("cache"),
        }
    }
}

impl Default for Home {
    /// Under `TABWRIGHT_HOME`, or else in the platform's folders.
    fn default() -> Self {
        if let Some(folder) = super::variable("TABWRIGHT_HOME") {
            return Self::at(folder);
        }
        match etcetera::choose_base_strategy() {
            Ok(platform) => Self {
                config_file: platform.config_dir().join("tabwright/config.toml"),
                data: platform.data_dir().join("tabwright"),
                cache: platform.cache_dir().join("tabwright"),
            },
            // A user with no home can still browse. The first write fails, and names TABWRIGHT_HOME.
            Err(_) => Self::at("/dev/null/tabwright"),
        }
    }
}
