//! `plugin list`, `plugin config` and `plugin remove`.

use std::process::ExitCode;

use serde_json::{Value, json};
use tabwright_registry::{Code, Failure, quoted};
use tabwright_sandbox::Grant;

use super::{installed, pin};
use crate::cli::{Outcome, print, say};
use crate::plugins::{Assignment, Consent, Installation, Manifest, Permission, pins};
use crate::{Config, text};

/// Show the installed plugins and their grants.
#[derive(clap::Args)]
pub struct List {
    /// One line of JSON for each.
    #[arg(long)]
    json: bool,
}

/// Show or change an installed plugin's settings and grant.
#[derive(clap::Args)]
pub struct Configure {
    /// The plugin.
    name: String,
    /// Settings, which are checked against its schema.
    #[arg(value_name = "KEY=VALUE")]
    settings: Vec<Assignment>,
    /// The same, as a flag.
    #[arg(long, value_name = "KEY=VALUE")]
    set: Vec<Assignment>,
    /// Delete a setting.
    #[arg(long, value_name = "KEY")]
    unset: Vec<String>,
    /// Grant a permission.
    #[arg(long, value_name = "PERMISSION")]
    allow: Vec<Permission>,
    /// Withdraw a permission.
    #[arg(long, value_name = "PERMISSION")]
    revoke: Vec<Permission>,
}

/// Uninstall a plugin, and delete its storage and files.
#[derive(clap::Args)]
pub struct Remove {
    /// The plugin.
    name: String,
}

impl List {
    pub fn run(self, config: &Config) -> Outcome {
        if config.plugins.is_empty() && !self.json {
            say("No plugin is installed. Add one with `tabwright plugin add SOURCE`.");
        }
        for (name, it) in &config.plugins {
            let version = it.kept_manifest(name, config).map(|plugin| plugin.version);
            let Installation { source, sha256, grant, .. } = it;
            if self.json {
                let entry = json!({ "name": name, "version": version, "source": source, "sha256": sha256, "grant": grant });
                print(text::json_line(&entry)?)?;
            } else {
                let version = version.as_deref().unwrap_or("(not fetched yet)");
                print(format_args!(
                    "{name} {version}\n  source  {source}\n  sha256  {sha256}\n  grant   {}",
                    listed(grant)
                ))?;
            }
        }
        Ok(ExitCode::SUCCESS)
    }
}

impl Configure {
    pub async fn run(self, config: &Config) -> Outcome {
        let name = &self.name;
        let current = installed(name, config)?;
        let plugin = current.manifest(name, config).await?;
        let mut shown = current.clone();
        if self.settings.len() + self.set.len() + self.unset.len() + self.allow.len() + self.revoke.len() > 0
        {
            pins::edit(&config.file, name, |found| {
                let found = found.filter(|found| found.sha256 == current.sha256);
                let found = found.ok_or_else(|| {
                    Code::Stale.because(format!("another command has just replaced {name}"))
                })?;
                shown = self.change(&plugin, found)?;
                Ok(Some(shown.clone()))
            })?;
        }
        shown.settings.iter().try_for_each(|(key, value)| print(format_args!("{key} = {value}")))?;
        print(standing(&plugin, &shown, config)?)?;
        Ok(ExitCode::SUCCESS)
    }

    fn change(&self, plugin: &Manifest, mut it: Installation) -> Result<Installation, Failure> {
        let name = &self.name;
        if let Some(key) = self.unset.iter().find(|key| !it.settings.contains_key(*key)) {
            return Err(Code::Invalid.because(format!("{name} has no value for the setting {}", quoted(key))));
        }
        if let Some(permission) = self.revoke.iter().find(|permission| !it.grant.contains(permission)) {
            return Err(Code::Invalid
                .because(format!("{name} was not granted {permission}, but: {}", listed(&it.grant))));
        }
        it.settings.retain(|key, _| !self.unset.contains(key));
        self.settings
            .iter()
            .chain(&self.set)
            .for_each(|assignment| _ = assignment.apply(plugin, false, &mut it.settings));
        it.settings = plugin.read_settings(it.settings, true)?;
        it.settings.retain(|_, value| *value != Value::Null);
        it.grant.retain(|permission| !self.revoke.contains(permission));
        it.grant = Consent { approve: false, allow: [it.grant, self.allow.clone()].concat() }.grant(&[]);
        Grant::new(&plugin.permissions, &it.grant, &it.settings)?;
        Ok(it)
    }
}

impl Remove {
    pub fn run(self, config: &Config) -> Outcome {
        let installation = installed(&self.name, config)?;
        pin(&self.name, Some(installation), None, config)?;
        installation.erase(&self.name, config)?;
        print(format_args!("Removed {}, with its storage and files.", self.name))?;
        Ok(ExitCode::SUCCESS)
    }
}

/// What an installation holds, and what it still lacks.
pub(super) fn standing(plugin: &Manifest, it: &Installation, config: &Config) -> Result<String, Failure> {
    let command = Installation::command(&plugin.name, config);
    let grant = Grant::new(&plugin.permissions, &it.grant, &it.settings)?;
    let mut lines = vec![format!("Granted: {}", listed(grant.permissions()))];
    let within = grant.current_within();
    for asked in plugin.permissions.iter().filter(|asked| !it.grant.contains(asked)) {
        if *asked == Permission::CurrentOrigin && !within.is_empty() {
            lines.extend(within.iter().map(|origin| format!("Granted on {origin} only: {asked}")));
        } else if Grant::new(std::slice::from_ref(asked), &it.grant, &it.settings)?.permissions().is_empty() {
            lines.push(format!("Not granted: {asked}. To grant it: {command} --allow {}", asked.quoted()));
        }
    }
    let is_idle = |allowed: &&Permission| match allowed {
        Permission::Origin(_) if !within.is_empty() => false,
        _ => !plugin.permissions.contains(allowed) && !grant.asks_for(allowed),
    };
    lines.extend(it.grant.iter().filter(is_idle).map(|idle| format!("Allowed, but not asked for: {idle}")));
    if let Err(failure) = plugin.read_settings(it.settings.clone(), false) {
        lines.push(format!("Before it can run: {failure}. To set one: {command} KEY=VALUE"));
    }
    Ok(lines.join("\n"))
}

fn listed(permissions: &[Permission]) -> String {
    let words: Vec<_> = permissions.iter().map(ToString::to_string).collect();
    if words.is_empty() { "nothing".to_owned() } else { words.join(", ") }
}
