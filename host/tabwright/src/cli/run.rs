//! `tabwright run`: steps from a file, or from standard input line by line.

use std::io::{self, IsTerminal};
use std::path::PathBuf;
use std::process::ExitCode;

use serde_json::Value;
use tabwright_registry::{Code, Failure};
use tokio::sync::mpsc;

use super::watch::WatchFlag;
use super::{Outcome, SessionFlags, print, say, supervise};
use crate::atomic::off_thread;
use crate::steps::input::{self, Input, Script};
use crate::steps::script::Entry;
use crate::steps::{Step, browser_use};
use crate::{Session, StepResult, text};

/// Run steps such as {"navigate": {"url": "https://example.com"}} in a browser.
///
/// Exits with 0, with 1 if a step failed, or with 2 if the flags or files are wrong.
#[derive(clap::Args)]
pub(super) struct Args {
    /// A script: a JSON array or JSON Lines, or - to read one from standard input. Without it, standard input is answered line by line.
    file: Option<PathBuf>,
    /// Print one JSON result a line. This is the default on a pipe.
    #[arg(long)]
    json: bool,
    /// Print results as text. This is the default on a terminal.
    #[arg(long, conflicts_with = "json")]
    text: bool,
    /// Go on with a file after a step has failed.
    #[arg(long)]
    keep_going: bool,
    #[command(flatten)]
    watch: WatchFlag,
    #[command(flatten)]
    session: SessionFlags,
}

pub(super) async fn run(args: Args) -> Outcome {
    let script = args.file.as_deref().map(Script::read).transpose()?;
    let host = args.session.builder()?.build().await?;
    args.watch.start(&host);
    let json = args.json || !(args.text || io::stdout().is_terminal());
    let mut runner = Runner { session: host.session(), json, keep_going: args.keep_going, failed: false };
    supervise(&host, async {
        match script {
            Some(script) => runner.follow(script).await?,
            None => runner.converse().await?,
        }
        Ok(ExitCode::from(u8::from(runner.failed)))
    })
    .await
}

struct Runner {
    session: Session,
    json: bool,
    keep_going: bool,
    failed: bool,
}

impl Runner {
    /// Runs a script. Its later steps count on the earlier ones, so it ends at a failure.
    async fn follow(&mut self, Script { name, entries }: Script) -> Result<(), Failure> {
        let mut stop: Option<String> = None;
        for Entry { line, value } in entries {
            let Some(why) = &stop else {
                let results = self.answer(value).await?;
                let errors = results.iter().filter(|step| step.is_error());
                if let Some(cause) = errors.min_by_key(|step| step.result.code == Some(Code::Skipped)) {
                    say(format_args!(
                        "{name}, line {line}: {}",
                        cause.result.error.as_deref().unwrap_or_default()
                    ));
                }
                let mut decisive = results.iter().filter(|result| !(self.keep_going && result.is_error()));
                stop =
                    decisive.find_map(StepResult::ending).map(|why| format!("the step on line {line} {why}"));
                continue;
            };
            for step in browser_use::list(value).unwrap_or_else(|step| vec![step]) {
                self.show(&Step::read(step, &self.session.registry()).skipped(why, &self.session)).await?;
            }
        }
        Ok(())
    }

    /// Answers each line of standard input, whatever became of the one before.
    async fn converse(&mut self) -> Result<(), Failure> {
        let (sender, mut inputs) = mpsc::channel(1);
        std::thread::spawn(move || {
            input::from_stdin().try_for_each(|input| sender.blocking_send(input).ok())
        });
        while let Some(input) = inputs.recv().await {
            match input? {
                Input::Line(Ok(value)) => _ = self.answer(value).await?,
                Input::Line(Err(failure)) => self.refuse(failure).await?,
                Input::Script(script) => self.follow(script).await?,
            }
        }
        Ok(())
    }

    async fn answer(&mut self, value: Value) -> Result<Vec<StepResult>, Failure> {
        let results = match browser_use::list(value) {
            Ok(steps) if steps.is_empty() => {
                vec![StepResult::failed("", Code::Invalid.because("this list holds no steps"))]
            }
            Ok(steps) => self.session.steps(steps).await,
            Err(step) => vec![self.session.step(step).await],
        };
        for result in &results {
            self.show(result).await?;
        }
        Ok(results)
    }

    async fn refuse(&mut self, failure: Failure) -> Result<(), Failure> {
        self.show(&Step::Malformed(failure.clone()).refusal(failure, &self.session)).await
    }

    async fn show(&mut self, result: &StepResult) -> Result<(), Failure> {
        self.failed |= result.is_error();
        let reply = if self.json { text::json_line(result)? } else { format!("{result}\n") };
        off_thread(move || print(reply)).await
    }
}
