//! `plugin inspect` and `plugin push`, which install nothing.

use std::path::Path;
use std::process::ExitCode;

use serde_json::json;

use super::{manage, obtain};
use crate::cli::{Outcome, print};
use crate::plugins::{Source, oci, review};
use crate::{Config, text};

/// Show a plugin's actions and permissions in plain words. Nothing is granted to it.
#[derive(clap::Args)]
pub struct Inspect {
    /// A file, an https URL, an OCI reference, or the name of an installed plugin.
    source: String,
    /// The whole manifest, as JSON.
    #[arg(long)]
    json: bool,
}

/// Publish a plugin to an OCI registry, as a standard WebAssembly artifact.
#[derive(clap::Args)]
pub struct Push {
    /// The plugin's file.
    file: String,
    /// HOST/NAME:TAG. To log in, set TABWRIGHT_REGISTRY_AUTH to HOST=USER:PASSWORD.
    reference: String,
}

impl Inspect {
    pub async fn run(self, config: &Config) -> Outcome {
        let installed = config.plugins.get(&self.source).filter(|_| !Path::new(&self.source).is_file());
        let (plugin, sha256) = match installed {
            Some(it) => (it.manifest(&self.source, config).await?, it.sha256.clone()),
            None => {
                let (program, _) = obtain(&Source::parse(&self.source, Path::new(""))?, None, config).await?;
                (program.manifest().clone(), program.digest().clone())
            }
        };
        if self.json {
            let mut manifest = json!(plugin);
            manifest["sha256"] = json!(sha256);
            print(text::json_line(&manifest)?)?;
        } else {
            print(format_args!("{}\n\nsha256 {sha256}", review::summary(&plugin)))?;
            installed.map_or(Ok(()), |it| print(manage::standing(&plugin, it, config)?))?;
        }
        Ok(ExitCode::SUCCESS)
    }
}

impl Push {
    pub async fn run(self, config: &Config) -> Outcome {
        let reference = oci::reference(&self.reference)?;
        let (program, content) = obtain(&Source::File(self.file.into()), None, config).await?;
        oci::push(&reference, &program, content).await.map_err(|failure| failure.about(&reference))?;
        let (name, sha256) = (&program.manifest().name, program.digest());
        print(format_args!(
            "Pushed {name}. To install it:\n  tabwright plugin add oci://{reference} --sha256 {sha256}"
        ))?;
        Ok(ExitCode::SUCCESS)
    }
}
