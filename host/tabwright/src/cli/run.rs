//! `tabwright run`: steps from a file, or from standard input line by line.

use std::io::{self, BufRead, IsTerminal, Read};
use std::path::{Path, PathBuf};
use std::process::ExitCode;

use serde_json::Value;
use tabwright_registry::{Code, Failure};
use tokio::sync::mpsc;

use super::watch::WatchFlag;
use super::{Outcome, SessionFlags, print, say, supervise};
use crate::atomic::off_thread;
use crate::limits::{self, FILE_BYTES, STEP_BYTES};
use crate::steps::script::{self, Entry};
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
    let file = args.file.as_deref().map(|file| if file == "-" { Path::new("/dev/stdin") } else { file });
    let script = file.map(read_script).transpose()?;
    let host = args.session.builder()?.build().await?;
    args.watch.start(&host);
    let json = args.json || !(args.text || io::stdout().is_terminal());
    let mut runner = Runner { session: host.session(), json, keep_going: args.keep_going, failed: false };
    supervise(&host, async {
        match script.zip(file) {
            Some((entries, file)) => runner.follow(entries, &file.to_string_lossy()).await?,
            None => runner.converse().await?,
        }
        Ok(ExitCode::from(u8::from(runner.failed)))
    })
    .await
}

fn read_script(file: &Path) -> Result<Vec<Entry>, Failure> {
    let source = text::read(file).map_err(|failure| Code::Invalid.because(failure.message))?;
    script::parse(&source).map_err(|failure| failure.about(file.display()))
}

struct Runner {
    session: Session,
    json: bool,
    keep_going: bool,
    failed: bool,
}

impl Runner {
    /// Runs a script. Its later steps count on the earlier ones, so it ends at a failure.
    async fn follow(&mut self, entries: Vec<Entry>, name: &str) -> Result<(), Failure> {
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
        std::thread::spawn(move || read_input(&sender));
        while let Some(input) = inputs.recv().await {
            match input.map_err(|error| Code::Io.because(format!("cannot read standard input: {error}")))? {
                Input::Line(Ok(value)) => _ = self.answer(value).await?,
                Input::Line(Err(failure)) => self.refuse(failure).await?,
                Input::Script(entries) => {
                    self.follow(entries.map_err(|failure| failure.about(STDIN))?, STDIN).await?;
                }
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

const STDIN: &str = "standard input";

enum Input {
    Line(Result<Value, Failure>),
    /// All of the input, which turned out to be a JSON array laid out over many lines.
    Script(Result<Vec<Entry>, Failure>),
}

fn read_input(sender: &mpsc::Sender<io::Result<Input>>) {
    let (mut stdin, mut first) = (io::stdin().lock(), true);
    for number in 1.. {
        let mut line = Vec::new();
        let input = match (&mut stdin).take(STEP_BYTES as u64 + 1).read_until(b'\n', &mut line) {
            Ok(0) => return,
            Ok(read) if read > STEP_BYTES && !line.ends_with(b"\n") => stdin
                .skip_until(b'\n')
                .map(|_| Input::Line(Err(script::size_limit().about(format!("line {number}"))))),
            Ok(_) => match text::decode(&line).as_deref().map(str::trim) {
                Ok("") => continue,
                Ok(start)
                    if first && (start == "[" || (start.starts_with("[{") && start.ends_with("},"))) =>
                {
                    read_rest(&mut stdin, ("\n".repeat(number - 1) + start + "\n").into_bytes())
                }
                text => {
                    let value =
                        text.map_err(|_| Code::Invalid.because("not UTF-8 text")).and_then(script::parse_one);
                    Ok(Input::Line(value.map_err(|failure| failure.about(format!("line {number}")))))
                }
            },
            Err(error) => Err(error),
        };
        first = false;
        if sender.blocking_send(input).is_err() {
            return;
        }
    }
}

fn read_rest(stdin: impl Read, mut bytes: Vec<u8>) -> io::Result<Input> {
    stdin.take(FILE_BYTES as u64).read_to_end(&mut bytes)?;
    Ok(Input::Script(if bytes.len() > FILE_BYTES {
        Err(Code::Limit
            .because(format!("it is over the limit of {} for a file", limits::mebibytes(FILE_BYTES))))
    } else {
        text::decode(&bytes).and_then(|source| script::parse(&source))
    }))
}
