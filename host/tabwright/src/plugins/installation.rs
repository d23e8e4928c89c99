//! An installed plugin: its pin in the config file, and its folder on this machine.

use std::fs;
use std::path::{Path, PathBuf};

use serde::{Deserialize, Serialize};
use tabwright_registry::{Code, Failure};
use tabwright_sandbox::{Digest, Grant, Manifest, Permission, Program, Settings};

use super::action::{Origin, Plugin};
use super::{Source, compile};
use crate::text::shell_word;
use crate::{Action, Config, atomic};

/// The format of the kept manifest, as part of its file's name.
const MANIFEST: &str = "v1.json";

/// One `[plugins.NAME]` table of the config file.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
#[serde(deny_unknown_fields)]
pub struct Installation {
    /// A path from the config file's folder, an https URL, or an `oci://` reference.
    pub source: String,
    /// The only content that is run.
    pub sha256: Digest,
    /// What its storage and files belong to, across updates. Without one, they belong to `source`.
    pub id: Option<String>,
    /// What the operator allows it.
    #[serde(default)]
    pub grant: Vec<Permission>,
    /// The memory of one call, in place of the default.
    pub memory_mb: Option<u16>,
    /// The most time for one call, in place of the defaults.
    pub timeout_ms: Option<u32>,
    /// Its settings.
    #[serde(default, skip_serializing_if = "Settings::is_empty")]
    pub settings: Settings,
}

impl Installation {
    pub(crate) fn source(&self, config: &Config) -> Result<Source, Failure> {
        Source::parse(&self.source, config.file.parent().unwrap_or(Path::new(".")))
    }

    /// The command that changes this installation's grant and settings.
    pub(crate) fn command(name: &str, config: &Config) -> String {
        if config.file == config.home.config_file {
            return format!("tabwright plugin config {name}");
        }
        format!("tabwright plugin config --config {} {name}", shell_word(&config.file.to_string_lossy()))
    }

    /// Holds its code, its manifest and its data. The name is hashed too, as a config file can spell any.
    fn folder(&self, name: &str, config: &Config) -> PathBuf {
        let id = Digest::of(format!("{name} {}", self.id.as_ref().unwrap_or(&self.source)).as_bytes());
        config.home.data.join("plugins").join(id.short())
    }

    fn path(&self, name: &str, extension: &str, config: &Config) -> PathBuf {
        self.folder(name, config).join(format!("{}.{extension}", self.sha256))
    }

    /// The manifest that was kept at installation, if it is on this machine.
    pub(crate) fn kept_manifest(&self, name: &str, config: &Config) -> Option<Manifest> {
        let manifest = fs::read(self.path(name, MANIFEST, config)).ok()?;
        serde_json::from_slice(&manifest).ok().filter(|_| self.path(name, "wasm", config).exists())
    }

    /// Its manifest. On a machine that has only the config file, this fetches the pinned code first.
    pub(crate) async fn manifest(&self, name: &str, config: &Config) -> Result<Manifest, Failure> {
        match self.kept_manifest(name, config) {
            Some(manifest) => Ok(manifest),
            None => Box::pin(self.restore(name, config)).await,
        }
    }

    /// Makes the copy on this machine whole: from itself if it still fits the pin, or else from the source.
    pub(crate) async fn restore(&self, name: &str, config: &Config) -> Result<Manifest, Failure> {
        let source = self.source(config)?;
        let restoring = async {
            let kept = fs::read(self.path(name, "wasm", config)).ok();
            let content = match kept.filter(|content| Digest::of(content) == self.sha256) {
                Some(content) => content,
                None => source.fetch().await?,
            };
            let program =
                compile(content.clone(), Some(&self.sha256), &config.home).await.map_err(|mut failure| {
                    if failure.code == Code::Denied {
                        failure.message += &format!("; `tabwright plugin update {name}` shows what changed");
                    }
                    failure
                })?;
            self.keep(name, &program, &content, config)?;
            Ok(program.manifest().clone())
        };
        restoring.await.map_err(|failure: Failure| failure.about(&source))
    }

    /// Stores the code and its manifest, from which later starts list its actions without compiling.
    pub(crate) fn keep(
        &self,
        name: &str,
        program: &Program,
        content: &[u8],
        config: &Config,
    ) -> Result<(), Failure> {
        let manifest = program.manifest();
        if manifest.name != name {
            return Err(Code::Invalid.because(format!("it calls itself {}, not {name}", manifest.name)));
        }
        let manifest = serde_json::to_vec(manifest).map_err(|error| Code::Io.because(error.to_string()))?;
        atomic::write_private(&self.path(name, "wasm", config), content)?;
        atomic::write_private(&self.path(name, MANIFEST, config), &manifest)
    }

    /// Deletes old code, but not `previous`: a host that is still running may not have loaded it yet.
    pub(crate) fn forget_all_but(&self, name: &str, previous: &Digest, config: &Config) {
        let kept = [self.sha256.to_string(), previous.to_string()];
        for entry in fs::read_dir(self.folder(name, config)).into_iter().flatten().flatten() {
            if !kept.iter().any(|digest| entry.file_name().to_string_lossy().starts_with(digest)) {
                // The plugin's data is in a folder, which this leaves alone.
                _ = fs::remove_file(entry.path());
            }
        }
    }

    /// Deletes its code, storage and files.
    pub(crate) fn erase(&self, name: &str, config: &Config) -> Result<(), Failure> {
        let folder = self.folder(name, config);
        match fs::remove_dir_all(&folder) {
            Err(error) if folder.exists() => Err(atomic::cannot("remove", &folder, &error)),
            _ => Ok(()),
        }
    }

    pub(super) async fn actions(&self, name: &str, config: &Config) -> Result<Vec<Action>, Failure> {
        let manifest = self.manifest(name, config).await?;
        let plugin = Plugin {
            grant: Grant::new(&manifest.permissions, &self.grant, &self.settings)?,
            manifest,
            settings: self.settings.clone(),
            folder: self.folder(name, config),
            command: Self::command(name, config),
            memory_mb: self.memory_mb,
            timeout_ms: self.timeout_ms,
        };
        plugin.into_actions(Origin::Pinned {
            path: self.path(name, "wasm", config),
            sha256: self.sha256.clone(),
        })
    }
}
