//! Plugins as actions: those installed in the config file, and files loaded for one run.

mod action;
mod consent;
mod file;
mod installation;
pub(crate) mod oci;
pub(crate) mod pins;
pub(crate) mod review;
mod settings;
mod source;

use std::path::Path;

use futures::future::join_all;
use parking_lot::Mutex;
use tabwright_registry::{Code, Failure, quoted};
use tabwright_sandbox::Program;
pub use tabwright_sandbox::{Digest, Manifest, Permission, Settings};

pub use self::consent::Consent;
use self::file::Loaded;
pub use self::file::PluginFile;
pub use self::installation::Installation;
pub use self::settings::Assignment;
pub(crate) use self::source::Source;
use crate::config::{Home, absolute};
use crate::mcp::DISPATCHER;
use crate::{Action, Config, Host, Registry, actions};

/// The plugins of one host.
#[derive(Default)]
pub(crate) struct Plugins {
    files: Mutex<Vec<Loaded>>,
}

impl Plugins {
    /// Registers their actions. An installed plugin that fails is skipped; a file, only with `skip_files`.
    pub async fn register(
        config: &Config,
        registry: &mut Registry,
        skip_files: bool,
        skipped: &mut Vec<Failure>,
    ) -> Result<Self, Failure> {
        let mut plugins = Self::default();
        let offers =
            join_all(config.plugins.iter().map(|(name, installed)| installed.actions(name, config))).await;
        for (name, offer) in config.plugins.keys().zip(offers) {
            if let Err(failure) = offer.and_then(|actions| add_all(registry, actions)) {
                skipped.push(failure.about(format_args!("the plugin {name} is skipped")));
            }
        }
        let several = config.plugin_files.len() > 1;
        let loads = config.plugin_files.iter().map(|file| file.load(None, several, config));
        for load in join_all(loads).await {
            match load.and_then(|(loaded, actions)| plugins.add_file(loaded, actions, config, registry)) {
                Err(failure) if skip_files => skipped.push(failure),
                added => added?,
            }
        }
        if plugins.files.get_mut().len() == config.plugin_files.len() {
            check_assignments(plugins.files.get_mut())?;
        }
        Ok(plugins)
    }

    fn add_file(
        &mut self,
        loaded: Loaded,
        actions: Vec<Action>,
        config: &Config,
        registry: &mut Registry,
    ) -> Result<(), Failure> {
        let files = self.files.get_mut();
        let name = &loaded.name;
        let added = if config.plugins.contains_key(name) || files.iter().any(|other| other.name == *name) {
            Err(Code::Invalid.because(format!(
                "another plugin is already named {name}; leave one out, or run `tabwright plugin remove {name}`"
            )))
        } else {
            add_all(registry, actions)
        };
        added.map_err(|failure| failure.about(loaded.file.path.display()))?;
        files.push(loaded);
        Ok(())
    }
}

impl Host {
    /// Loads one of [`Config::plugin_files`] again, in open sessions too. It gets no permission beyond
    /// those of its first load. On a failure the old code stays.
    pub async fn reload_plugin(&self, path: &Path) -> Result<(), Failure> {
        let files = &self.plugins().files;
        let found = files
            .lock()
            .iter()
            .cloned()
            .enumerate()
            .find(|(_, old)| absolute(&old.file.path) == absolute(path));
        let (position, old) = found.ok_or_else(|| {
            Code::NotFound
                .because(format!("{} was not loaded at the start; restart to load it", path.display()))
        })?;
        let config = self.config();
        let (new, actions) = old.file.load(Some(&old), config.plugin_files.len() > 1, config).await?;
        check_free(&Registry::default(), &actions)?;
        let mut files = files.lock();
        self.replace_actions(&files[position].actions, actions)?;
        files[position] = new;
        Ok(())
    }
}

/// Compiles a plugin, or finds it compiled. With a `pin`, any other content is refused.
pub(crate) async fn compile(content: Vec<u8>, pin: Option<&Digest>, home: &Home) -> Result<Program, Failure> {
    Program::load(content, pin.cloned(), &home.cache.join("compiled")).await
}

/// Checks that a plugin's actions take no name of the host's own.
pub(crate) fn check_names(plugin: &Manifest) -> Result<(), Failure> {
    let built_in = actions::built_in(None)?;
    let is_taken =
        |name: &String| name == DISPATCHER || built_in.iter().any(|action| action.spec().name == *name);
    plugin
        .actions
        .iter()
        .map(|action| format!("{}_{}", plugin.name, action.name))
        .find(is_taken)
        .map_or(Ok(()), taken)
}

/// An assignment that no file took is a typing error.
fn check_assignments(files: &[Loaded]) -> Result<(), Failure> {
    let mut unused = files.iter().flat_map(|file| &file.unused);
    let Some(stray) = unused.find(|it| files.iter().all(|file| file.unused.contains(it))) else {
        return Ok(());
    };
    let why =
        format!("no plugin declares the setting {}; check it, or write PLUGIN.KEY=VALUE", quoted(&stray.key));
    Err(Code::Invalid.because(why))
}

fn add_all(registry: &mut Registry, actions: Vec<Action>) -> Result<(), Failure> {
    check_free(registry, &actions)?;
    actions.into_iter().try_for_each(|action| registry.add(action))
}

/// Comes before adding any, so that a plugin is in the registry whole or not at all.
fn check_free(registry: &Registry, actions: &[Action]) -> Result<(), Failure> {
    actions.iter().map(Action::spec).try_for_each(|spec| {
        if spec.name == DISPATCHER || registry.contains(&spec.name) {
            taken(spec.name.clone())
        } else {
            spec.check()
        }
    })
}

fn taken(name: String) -> Result<(), Failure> {
    Err(Code::Invalid
        .because(format!("its action {name} would replace another one; the plugin needs another name")))
}
