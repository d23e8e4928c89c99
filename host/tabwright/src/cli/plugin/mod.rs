//! `tabwright plugin`: the author's loop and the operator's.

mod author;
mod install;
mod manage;
mod share;

use std::time::Duration;

use indicatif::{ProgressBar, ProgressStyle};
use tabwright_registry::{Code, Failure, did_you_mean, quoted};
use tabwright_sandbox::Program;

use super::Outcome;
use super::flags::ConfigFlag;
use crate::Config;
use crate::config::absolute;
use crate::plugins::{self, Digest, Installation, Source};

/// Write, inspect, install and publish plugins.
#[derive(clap::Args)]
pub struct Args {
    #[command(subcommand)]
    command: Command,
    #[command(flatten)]
    file: ConfigFlag,
}

#[derive(clap::Subcommand)]
enum Command {
    New(author::New),
    Build(author::Build),
    Test(author::Test),
    Inspect(share::Inspect),
    Add(install::Add),
    List(manage::List),
    Config(manage::Configure),
    Update(install::Update),
    Remove(manage::Remove),
    Push(share::Push),
}

pub async fn run(Args { command, file }: Args) -> Outcome {
    match command {
        Command::New(args) => args.run(),
        Command::Build(args) => args.run(&file.load()?).await,
        Command::Test(args) => args.run(file.load()?).await,
        Command::Inspect(args) => args.run(&file.load()?).await,
        // Adding the first plugin is how a team's config file comes to be.
        Command::Add(args) => {
            match file.config.as_deref().filter(|file| args.source.is_some() && !file.exists()) {
                Some(file) => args.run(&Config { file: absolute(file), ..Config::default() }).await,
                None => args.run(&file.load()?).await,
            }
        }
        Command::List(args) => args.run(&file.load()?),
        Command::Config(args) => args.run(&file.load()?).await,
        Command::Update(args) => args.run(&file.load()?).await,
        Command::Remove(args) => args.run(&file.load()?),
        Command::Push(args) => args.run(&file.load()?).await,
    }
}

/// Fetches and compiles a plugin, behind a progress bar on a terminal.
async fn obtain(
    source: &Source,
    pin: Option<&Digest>,
    config: &Config,
) -> Result<(Program, Vec<u8>), Failure> {
    let style =
        ProgressStyle::with_template("{spinner} {msg} {elapsed}").unwrap_or(ProgressStyle::default_spinner());
    let bar = ProgressBar::new_spinner().with_style(style).with_message("Fetching");
    bar.enable_steady_tick(Duration::from_millis(80));
    let obtained = async {
        let content = source.fetch().await?;
        bar.set_message(format!("Compiling {}", indicatif::DecimalBytes(content.len() as u64)));
        Ok((plugins::compile(content.clone(), pin, &config.home).await?, content))
    };
    let obtained = obtained.await.map_err(|failure: Failure| failure.about(source));
    bar.finish_and_clear();
    obtained
}

fn installed<'a>(name: &str, config: &'a Config) -> Result<&'a Installation, Failure> {
    config.plugins.get(name).ok_or_else(|| {
        let hint = did_you_mean(name, config.plugins.keys().map(String::as_str));
        let hint = hint.unwrap_or_else(|| "`tabwright plugin list` shows those that are".to_owned());
        Code::Invalid.because(format!("no plugin named {} is installed; {hint}", quoted(name)))
    })
}

/// Replaces an installation, unless another command changed it while this one was at work.
fn pin(
    name: &str,
    old: Option<&Installation>,
    new: Option<Installation>,
    config: &Config,
) -> Result<(), Failure> {
    plugins::pins::edit(&config.file, name, |found| {
        if found.as_ref() != old {
            return Err(
                Code::Stale.because(format!("another command has just changed {name}; run this one again"))
            );
        }
        Ok(new)
    })
}
