//! A plugin that is loaded from a file for one run.

use std::path::PathBuf;

use tabwright_registry::{Code, Failure};
use tabwright_sandbox::{Digest, Grant, Permission, Settings};

use super::action::{Origin, Plugin};
use super::{Assignment, Consent, compile, source};
use crate::config::absolute;
use crate::text::shell_word;
use crate::{Action, Config};

/// A `.wasm` file to load, and what the operator gives it.
#[derive(Clone, Debug, Default)]
pub struct PluginFile {
    /// The file. Its storage and files belong to this path.
    pub path: PathBuf,
    /// Which of its requests are granted.
    pub consent: Consent,
    /// Its settings.
    pub settings: Settings,
    /// More settings, as typed on a command line.
    pub assignments: Vec<Assignment>,
}

/// What a reload needs to know of the load before it.
#[derive(Clone)]
pub(super) struct Loaded {
    pub file: PluginFile,
    pub name: String,
    pub actions: Vec<String>,
    /// The assignments that were meant for other files, or for none.
    pub unused: Vec<Assignment>,
    /// What was allowed at the first load, which later ones cannot exceed.
    ceiling: Vec<Permission>,
}

impl PluginFile {
    /// The file with all that it asks for granted, except the dangerous permissions.
    pub fn approved(path: impl Into<PathBuf>) -> Self {
        Self { path: path.into(), consent: Consent { approve: true, allow: Vec::new() }, ..Self::default() }
    }

    /// The command that loads it with today's grant, to which a denial adds what is missing.
    fn command(&self) -> String {
        let Consent { approve, allow } = &self.consent;
        let approve = if *approve { " --approve" } else { "" };
        let allow: String = allow.iter().map(|it| format!(" --allow {}", it.quoted())).collect();
        format!("tabwright run --plugin {}{approve}{allow}", shell_word(&self.path.to_string_lossy()))
    }

    pub(super) async fn load(
        &self,
        earlier: Option<&Loaded>,
        several: bool,
        config: &Config,
    ) -> Result<(Loaded, Vec<Action>), Failure> {
        self.open(earlier, several, config).await.map_err(|failure| {
            // A file that cannot be read is bad usage, like one that cannot be compiled.
            let code = if failure.code == Code::Limit { Code::Limit } else { Code::Invalid };
            code.because(failure.message).about(self.path.display())
        })
    }

    async fn open(
        &self,
        earlier: Option<&Loaded>,
        several: bool,
        config: &Config,
    ) -> Result<(Loaded, Vec<Action>), Failure> {
        let program = compile(source::read(&self.path)?, None, &config.home).await?;
        let manifest = program.manifest().clone();
        let name = manifest.name.clone();
        if let Some(earlier) = earlier.filter(|earlier| earlier.name != name) {
            return Err(Code::Invalid
                .because(format!("its name was {} and is now {name}; restart to load it", earlier.name)));
        }
        let mut settings = self.settings.clone();
        let mut unused = self.assignments.clone();
        unused.retain(|assignment| !assignment.apply(&manifest, several, &mut settings));
        let settings = manifest.read_settings(settings, true)?;
        let allowed = match earlier {
            Some(earlier) => earlier.ceiling.clone(),
            None => self.consent.grant(&manifest.permissions),
        };
        let grant = Grant::new(&manifest.permissions, &allowed, &settings)?;

        let place = Digest::of(absolute(&self.path).as_os_str().as_encoded_bytes());
        let origin = Origin::File(Box::new(program));
        let plugin = Plugin {
            folder: config.home.data.join(format!("plugin-files/{name}-{}", place.short())),
            command: self.command(),
            manifest,
            grant,
            settings,
            memory_mb: None,
            timeout_ms: None,
        };
        let actions = plugin.into_actions(origin)?;
        let names = actions.iter().map(|action| action.spec().name.clone()).collect();
        Ok((Loaded { file: self.clone(), name, actions: names, unused, ceiling: allowed }, actions))
    }
}
