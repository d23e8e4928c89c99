//! Settings: a flag, then the environment, then the config file, then the default.

mod browser;
mod home;

use std::collections::BTreeMap;
use std::ffi::OsString;
use std::path::{Path, PathBuf};

use serde::Deserialize;
use tabwright_registry::{Code, Failure, OriginPattern, quoted};

pub use self::browser::{BrowserConfig, Timeouts};
pub use self::home::Home;
pub use crate::agent::ModelConfig;
pub use crate::audit::AuditConfig;
pub use crate::mcp::toolset::ToolsetConfig;
use crate::plugins::{Installation, PluginFile};
pub use crate::secrets::SecretVariable;
use crate::text;

/// The format of the config file that this build reads and writes.
pub const VERSION: i64 = 1;

/// The settings of a host. [`Config::default`] reads no file; [`Config::load`] reads the operator's.
#[derive(Clone, Debug, Deserialize)]
#[serde(default, deny_unknown_fields)]
pub struct Config {
    /// Where the host keeps its files.
    #[serde(skip)]
    pub home: Home,
    /// The config file in effect, which need not exist yet.
    #[serde(skip)]
    pub file: PathBuf,
    /// The format of the file.
    pub version: i64,
    /// The folder of the file actions, downloads and captures. By default, `workspace` in the data folder.
    pub workspace: Option<PathBuf>,
    /// Files and folders outside the workspace that `upload_file` may send.
    pub uploads: Vec<PathBuf>,
    /// Actions to turn on that are off by default.
    pub enable: Vec<String>,
    /// Actions to leave out.
    pub exclude: Vec<String>,
    /// The only origins that the browser may reach. Empty: all.
    pub allowlist: Vec<OriginPattern>,
    /// The most pixels that one of CAMEL's `scroll` steps moves.
    pub max_scroll: u32,
    /// Which browser, and how it is started or reached.
    pub browser: BrowserConfig,
    /// How long things may take.
    pub timeouts: Timeouts,
    /// The installed plugins, by name.
    pub plugins: BTreeMap<String, Installation>,
    /// Plugins to load from files, for this host alone.
    #[serde(skip)]
    pub plugin_files: Vec<PluginFile>,
    /// Secrets whose values are in environment variables, by name.
    pub secrets: BTreeMap<String, SecretVariable>,
    /// Where the audit log goes.
    pub audit: AuditConfig,
    /// The model for `agent`, and for `extract`'s query.
    pub model: ModelConfig,
    /// MCP servers whose tools join the registry, by name.
    pub toolsets: BTreeMap<String, ToolsetConfig>,
}

impl Default for Config {
    fn default() -> Self {
        Self::at(Home::default())
    }
}

impl Config {
    /// The default settings, with the host's files in `home`.
    pub fn at(home: Home) -> Self {
        Self {
            file: home.config_file.clone(),
            home,
            version: VERSION,
            workspace: None,
            uploads: Vec::new(),
            enable: Vec::new(),
            exclude: Vec::new(),
            allowlist: Vec::new(),
            max_scroll: 5_000,
            browser: BrowserConfig::default(),
            timeouts: Timeouts::default(),
            plugins: BTreeMap::new(),
            plugin_files: Vec::new(),
            secrets: BTreeMap::new(),
            audit: AuditConfig::default(),
            model: ModelConfig::default(),
            toolsets: BTreeMap::new(),
        }
    }

    /// The settings in `file`, or else in the user's own config file if there is one, under those of the environment.
    pub fn load(file: Option<&Path>) -> Result<Self, Failure> {
        let defaults = Self::default();
        // A link whose target is gone is an error, or the allowlist in it would lapse unnoticed.
        let own = || defaults.file.symlink_metadata().ok().map(|_| defaults.file.clone());
        let mut config = match file.map(absolute).or_else(own) {
            Some(file) => {
                let source = text::read(&file).map_err(|failure| Code::Invalid.because(failure.message))?;
                Self::parse(&source, file)?
            }
            None => defaults,
        };
        config.apply_environment()?;
        Ok(config)
    }

    /// The settings that `source` spells, as the text of `file`.
    pub fn parse(source: &str, file: PathBuf) -> Result<Self, Failure> {
        #[derive(Deserialize)]
        struct Format {
            version: Option<i64>,
        }
        let mistake = |error: toml::de::Error| {
            let before = error.span().and_then(|span| source.get(..span.start)).unwrap_or_default();
            let line = before.matches('\n').count() + 1;
            Code::Invalid.because(format!("{}, line {line}: {}", file.display(), error.message().trim_end()))
        };
        // First, since the keys of a newer format would otherwise be reported as mistakes.
        if let Format { version: Some(version) } = toml::from_str(source).map_err(mistake)?
            && version != VERSION
        {
            let why = format!(
                "its format is version {version}, and this Tabwright reads {VERSION}; update Tabwright"
            );
            return Err(Code::Invalid.because(why).about(file.display()));
        }
        let mut config = Self { file: file.clone(), ..toml::from_str(source).map_err(mistake)? };
        let folder = file.parent().unwrap_or(&file);
        let servers = config.toolsets.values_mut().flat_map(|toolset| &mut toolset.command);
        let executable =
            config.browser.executable.iter_mut().chain(servers).filter(|path| path.components().count() > 1);
        let paths = config.workspace.iter_mut().chain(&mut config.uploads).chain(&mut config.browser.profile);
        paths.chain(executable).chain(&mut config.audit.file).for_each(|path| *path = located(folder, path));
        Ok(config)
    }

    fn apply_environment(&mut self) -> Result<(), Failure> {
        if let Some(executable) = variable("TABWRIGHT_BROWSER") {
            self.browser.executable = Some(executable.into());
        }
        if let Some(name) = variable("TABWRIGHT_MODEL") {
            self.model.name = Some(name.to_string_lossy().into_owned());
        }
        if let Some(url) = variable("TABWRIGHT_MODEL_URL") {
            let mistake = |error| Code::Invalid.because(format!("TABWRIGHT_MODEL_URL is not a URL: {error}"));
            self.model.url = Some(url.to_string_lossy().parse().map_err(mistake)?);
        }
        for (name, setting) in [
            ("HYBRID_BROWSER_DEFAULT_TIMEOUT", &mut self.timeouts.action_ms),
            ("HYBRID_BROWSER_SHORT_TIMEOUT", &mut self.timeouts.short_ms),
            ("HYBRID_BROWSER_NAVIGATION_TIMEOUT", &mut self.timeouts.navigation_ms),
            ("HYBRID_BROWSER_MAX_SCROLL_AMOUNT", &mut self.max_scroll),
        ] {
            let Some(value) = variable(name) else { continue };
            let value = value.to_string_lossy();
            let mistake =
                |_| Code::Invalid.because(format!("{name} must be a whole number, not {}", quoted(&value)));
            *setting = value.trim().parse().map_err(mistake)?;
        }
        Ok(())
    }
}

/// A path as a config file spells it: from the user's home after `~/`, or else from `folder`.
pub(crate) fn located(folder: &Path, path: &Path) -> PathBuf {
    match (path.strip_prefix("~"), std::env::home_dir()) {
        (Ok(rest), Some(home)) => home.join(rest),
        _ => folder.join(path),
    }
}

/// `path` from the root, so that it means the same to a browser and to a client.
pub(crate) fn absolute(path: &Path) -> PathBuf {
    std::path::absolute(path).unwrap_or_else(|_| path.to_owned())
}

/// An empty variable counts as unset.
fn variable(name: &str) -> Option<OsString> {
    std::env::var_os(name).filter(|value| !value.is_empty())
}

#[cfg(test)]
mod tests {
    use super::*;

    fn parse(source: &str) -> Result<Config, String> {
        Config::parse(source, "/team/tabwright.toml".into()).map_err(|failure| failure.message)
    }

    #[test]
    fn paths_start_at_the_file() {
        let config =
            parse("workspace = 'out'\nuploads = ['/cv.pdf']\n[browser]\nexecutable = 'chromium'").unwrap();
        assert_eq!(config.workspace, Some("/team/out".into()));
        assert_eq!(config.uploads, [Path::new("/cv.pdf")]);
        assert_eq!(config.browser.executable, Some("chromium".into()));
    }

    #[test]
    fn a_mistake_is_named_with_its_line() {
        for (source, expected) in [
            ("\r\n[browser]\r\nhedded = true", "line 3: unknown field `hedded`"),
            ("version = 1\nallowlist = ['a.test/path']", "line 2: \"a.test/path\" is not an origin pattern"),
            ("\n\n[timeouts]\naction_ms = -1", "line 4: "),
            ("enable = [\n\nexclude = 1", "line 3: "),
            ("version = 2\nnew_key = 1", "version 2"),
        ] {
            let message = parse(source).unwrap_err();
            assert!(message.starts_with("/team/tabwright.toml") && message.contains(expected), "{message}");
        }
    }
}
