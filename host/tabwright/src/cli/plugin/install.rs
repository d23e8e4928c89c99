//! `plugin add` and `plugin update`, which ask for consent and then pin.

use std::io::{self, IsTerminal, Write};
use std::path::Path;
use std::process::ExitCode;

use tabwright_registry::{Code, Failure};

use super::{installed, manage, obtain, pin};
use crate::Config;
use crate::cli::flags::ConsentFlags;
use crate::cli::{Outcome, print, say};
use crate::plugins::{self, Assignment, Consent, Digest, Installation, Settings, Source, review};

/// Install a plugin, and pin its sha256 and its grant in the config file.
#[derive(clap::Args)]
pub struct Add {
    /// A file, an https URL or an OCI reference. Without one, install all that the config file pins.
    pub source: Option<String>,
    /// Refuse any other content.
    #[arg(long, value_name = "HEX", requires = "source", value_parser = |text: &str| Digest::try_from(text.to_owned()))]
    sha256: Option<Digest>,
    #[command(flatten)]
    consent: ConsentFlags,
    /// Give it a setting.
    #[arg(long, value_name = "KEY=VALUE")]
    set: Vec<Assignment>,
}

/// Fetch a plugin again, show what changed, and ask again if it wants more.
#[derive(clap::Args)]
pub struct Update {
    /// Without a name, every installed plugin.
    name: Option<String>,
    /// Take it from here, now and in future.
    source: Option<String>,
    #[command(flatten)]
    consent: ConsentFlags,
}

impl Add {
    pub async fn run(self, config: &Config) -> Outcome {
        let Some(source) = &self.source else { return restore_all(config).await };
        let source = Source::parse(source, Path::new(""))?;
        let (program, content) = obtain(&source, self.sha256.as_ref(), config).await?;
        let plugin = program.manifest();
        let name = &plugin.name;
        plugins::check_names(plugin).map_err(|failure| failure.about(&source))?;
        let old = config.plugins.get(name);
        if old.is_some_and(|old| old.sha256 != *program.digest()) {
            return Err(Code::Denied.because(format!(
                "a plugin named {name} is installed, and this file's sha256 is not the pinned one; see what \
                 changed with `tabwright plugin update {name} SOURCE`, or remove that one first"
            )));
        }
        let mut new = old.cloned().unwrap_or_else(|| Installation {
            source: spelled(&source, config),
            sha256: program.digest().clone(),
            id: Some(uuid::Uuid::new_v4().simple().to_string()),
            grant: Vec::new(),
            memory_mb: None,
            timeout_ms: None,
            settings: Settings::new(),
        });
        self.set.iter().for_each(|assignment| _ = assignment.apply(plugin, false, &mut new.settings));
        new.settings = plugin.read_settings(new.settings, true)?;

        print(format_args!("{}\n", review::summary(plugin)))?;
        let consent = ask(self.consent.into(), &format!("Install {name} with these permissions?"))?;
        new.grant =
            Consent { allow: [new.grant, consent.allow].concat(), ..consent }.grant(&plugin.permissions);
        let standing = manage::standing(plugin, &new, config)?;
        let kept = new.keep(name, &program, &content, config);
        let pinned = kept.and_then(|()| pin(name, old, Some(new.clone()), config));
        if pinned.is_err() && old.is_none() {
            // Nothing names its folder, so nothing would ever remove it.
            _ = new.erase(name, config);
        }
        pinned?;
        print(format_args!("Installed {name}, pinned in {}.\n{standing}", config.file.display()))?;
        Ok(ExitCode::SUCCESS)
    }
}

async fn restore_all(config: &Config) -> Outcome {
    if config.plugins.is_empty() {
        return Err(
            Code::Invalid.because("the config file pins no plugin; name a file, a URL or an OCI reference")
        );
    }
    let mut status = ExitCode::SUCCESS;
    for (name, installation) in &config.plugins {
        match installation.restore(name, config).await {
            Ok(plugin) => print(format_args!("Installed {name} {}.", plugin.version))?,
            Err(failure) => status = report(name, &failure),
        }
    }
    Ok(status)
}

impl Update {
    pub async fn run(self, config: &Config) -> Outcome {
        let mut status = ExitCode::SUCCESS;
        match &self.name {
            Some(name) => self.update(name, config).await?,
            None if !self.consent.allow.is_empty() => {
                return Err(Code::Invalid.because("--allow is for one plugin; name the one to update"));
            }
            None => {
                for name in config.plugins.keys() {
                    status = self
                        .update(name, config)
                        .await
                        .map_or_else(|failure| report(name, &failure), |()| status);
                }
            }
        }
        Ok(status)
    }

    async fn update(&self, name: &str, config: &Config) -> Result<(), Failure> {
        let old = installed(name, config)?;
        let source = self
            .source
            .as_ref()
            .map_or_else(|| old.source(config), |text| Source::parse(text, Path::new("")))?;
        let (program, content) = obtain(&source, None, config).await?;
        let plugin = program.manifest();
        if plugin.name != name {
            return Err(Code::Invalid.because(format!("{source} calls itself {}, not {name}", plugin.name)));
        }
        plugins::check_names(plugin)?;
        let mut new = Installation {
            source: self.source.as_ref().map_or_else(|| old.source.clone(), |_| spelled(&source, config)),
            sha256: program.digest().clone(),
            id: Some(old.id.clone().unwrap_or_else(|| old.source.clone())),
            ..old.clone()
        };
        let is_same = new.sha256 == old.sha256;
        let before = if is_same { Some(plugin.clone()) } else { old.kept_manifest(name, config) };
        if !is_same {
            print(format_args!("{name}: sha256 {} -> {}", old.sha256.short(), new.sha256.short()))?;
            print(
                before
                    .as_ref()
                    .map_or_else(|| review::summary(plugin), |before| review::changes(before, plugin)),
            )?;
        }

        let asked = before.map_or_else(|| old.grant.clone(), |before| before.permissions);
        let mut consent = self.consent.clone().into();
        if plugin.permissions.iter().any(|permission| !asked.contains(permission)) {
            consent = ask(consent, &format!("{name} asks for more than before. Update it and grant that?"))?;
        }
        new.grant = consent.renew(&old.grant, &asked, &plugin.permissions);
        let standing = manage::standing(plugin, &new, config)?;
        new.keep(name, &program, &content, config)?;
        pin(name, Some(old), Some(new.clone()), config)?;
        if is_same {
            return print(format_args!("{name} {} is up to date.", plugin.version));
        }
        new.forget_all_but(name, &old.sha256, config);
        print(format_args!("Updated {name} to {}.\n{standing}", plugin.version))
    }
}

/// The operator's answer: the flags', or else one typed at the terminal.
fn ask(given: Consent, question: &str) -> Result<Consent, Failure> {
    if given.approve {
        return Ok(given);
    }
    if !io::stdin().is_terminal() {
        let unasked = || {
            Code::Invalid
                .because("there is no terminal to ask for consent, so nothing was changed; pass --approve")
        };
        return if given.allow.is_empty() { Err(unasked()) } else { Ok(given) };
    }
    let mut answer = String::new();
    let asked = write!(io::stderr(), "{question} [y/N] ").and_then(|()| io::stdin().read_line(&mut answer));
    asked.map_err(|error| Code::Io.because(format!("cannot ask for consent: {error}")))?;
    match answer.trim().to_lowercase().as_str() {
        "y" | "yes" => Ok(Consent { approve: true, ..given }),
        _ => Err(Code::Cancelled.because("declined, so nothing was changed")),
    }
}

fn spelled(source: &Source, config: &Config) -> String {
    source.spelled_from(config.file.parent().unwrap_or(&config.file))
}

fn report(name: &str, failure: &Failure) -> ExitCode {
    say(format_args!("error: {name}: {failure}"));
    ExitCode::FAILURE
}
