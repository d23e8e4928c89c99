//! The author's commands: `new`, `build` and `test`.

use std::path::PathBuf;
use std::process::ExitCode;

use tabwright_registry::Code;

use crate::Config;
use crate::authoring::{Case, Language, Project, Site};
use crate::cli::{Outcome, print, supervise};
use crate::text::shell_word;

/// Start a plugin in a new folder.
#[derive(clap::Args)]
pub struct New {
    /// The plugin and its folder: lower-case letters and digits.
    name: PathBuf,
    /// The language.
    #[arg(long, default_value = "rust", ignore_case = true)]
    lang: Language,
}

impl New {
    pub fn run(self) -> Outcome {
        let project = Project::create(&self.name, self.lang)?;
        let folder = shell_word(&self.name.to_string_lossy());
        let component = shell_word(&self.name.join(format!("{}.wasm", project.name)).to_string_lossy());
        print(format_args!(
            "Made {folder}, a plugin with the action {}_title. Next:\n  tabwright plugin build {folder}\n  \
             tabwright plugin test {folder}\n  tabwright run --plugin {component} --approve",
            project.name,
        ))?;
        Ok(ExitCode::SUCCESS)
    }
}

/// Compile a plugin's folder to a .wasm file of the folder's name, inside it.
#[derive(clap::Args)]
pub struct Build {
    /// The plugin's folder.
    #[arg(default_value = ".")]
    dir: PathBuf,
}

impl Build {
    pub async fn run(self, config: &Config) -> Outcome {
        let project = Project::open(&self.dir)?;
        let plugin = project.build(&config.home).await?;
        let actions = plugin.actions.iter().map(|action| format!("{}_{}", plugin.name, action.name));
        let actions = Some(actions.collect::<Vec<_>>().join(", ")).filter(|names| !names.is_empty());
        let actions = actions.as_deref().unwrap_or("no action");
        print(format_args!("Built {}, with {actions}", project.component().display()))?;
        Ok(ExitCode::SUCCESS)
    }
}

/// Build a plugin, then run the steps in its tests/*.json against the pages in tests/pages.
#[derive(clap::Args)]
pub struct Test {
    /// The plugin's folder.
    #[arg(default_value = ".")]
    dir: PathBuf,
    /// Test the .wasm file as it is.
    #[arg(long)]
    no_build: bool,
    /// Show the browser's window.
    #[arg(long)]
    headed: bool,
}

impl Test {
    pub async fn run(self, mut config: Config) -> Outcome {
        config.browser.headed |= self.headed;
        let project = Project::open(&self.dir)?;
        let site = Site::serve(project.folder.join("tests/pages")).await?;
        let files = project.cases()?;
        let cases = files.iter().map(|file| Case::read(file, &site)).collect::<Result<Vec<_>, _>>()?;
        if !self.no_build {
            project.build(&config.home).await?;
        }
        let mut failed = 0;
        for (file, case) in files.iter().zip(cases) {
            let name = file.strip_prefix(&project.folder).unwrap_or(file).display();
            let scratch = tempfile::tempdir()
                .map_err(|error| Code::Io.because(format!("no temporary folder: {error}")))?;
            let host =
                case.host(&project, &site, &config, scratch.path()).await.map_err(|e| e.about(&name))?;
            let status = supervise(&host, async {
                let difference = case.run(&host).await?;
                failed += usize::from(difference.is_some());
                print(difference.map_or(format!("ok     {name}"), |how| format!("FAILED {name}, {how}")))?;
                Ok(ExitCode::SUCCESS)
            });
            match status.await? {
                ExitCode::SUCCESS => {}
                signalled => return Ok(signalled),
            }
        }
        print(format_args!("{} passed, {failed} failed", files.len() - failed))?;
        Ok(ExitCode::from(u8::from(failed > 0)))
    }
}
