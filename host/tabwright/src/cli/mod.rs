//! The command line: one file a command, and here what they share.

mod actions;
mod agent;
mod completions;
mod doctor;
mod flags;
mod login;
mod mcp;
mod plugin;
mod run;
mod secret;
mod watch;

use std::io::{self, Write};
use std::process::ExitCode;

use clap::Parser;
use tabwright_registry::{Code, Failure, printable};
use tokio::signal::unix::{SignalKind, signal};
use tracing_subscriber::EnvFilter;

pub(crate) use self::flags::SessionFlags;
use crate::Host;

/// A browser host for LLM agents, with sandboxed WebAssembly actions.
#[derive(Parser)]
#[command(name = "tabwright", version, max_term_width = 110)]
struct Cli {
    #[command(subcommand)]
    command: Command,
}

#[derive(clap::Subcommand)]
enum Command {
    Run(run::Args),
    Mcp(mcp::Args),
    Agent(agent::Args),
    Actions(actions::Args),
    Plugin(plugin::Args),
    Secret(secret::Args),
    Login(login::Args),
    Doctor(doctor::Args),
    Completions(completions::Args),
}

impl Command {
    async fn run(self) -> Outcome {
        match self {
            Self::Run(args) => run::run(args).await,
            Self::Mcp(args) => mcp::run(args).await,
            Self::Agent(args) => agent::run(args).await,
            Self::Actions(args) => actions::run(args).await,
            Self::Plugin(args) => plugin::run(args).await,
            Self::Secret(args) => secret::run(args).await,
            Self::Login(args) => login::run(args).await,
            Self::Doctor(args) => doctor::run(args).await,
            Self::Completions(args) => completions::run(args),
        }
    }
}

/// How a command ends. A failure is printed, and exits with 2 if the input was at fault, or else with 1.
pub(crate) type Outcome = Result<ExitCode, Failure>;

/// Runs the command that the process's arguments name.
pub fn main() -> ExitCode {
    let command = Cli::parse().command;
    let filter = EnvFilter::try_from_env("TABWRIGHT_LOG")
        .unwrap_or_else(|_| EnvFilter::new("tabwright=warn,plugin=info"));
    tracing_subscriber::fmt()
        .with_env_filter(filter)
        .with_writer(io::stderr)
        .with_ansi(io::IsTerminal::is_terminal(&io::stderr()))
        .log_internal_errors(false)
        .init();

    let outcome = tokio::runtime::Runtime::new().map_err(cannot_start).and_then(|runtime| {
        let outcome = runtime.block_on(async {
            // Unless it is caught, a write past the limit on file size kills the process rather than fails.
            let _caught = signal(SignalKind::from_raw(rustix::process::Signal::XFSZ.as_raw()));
            command.run().await
        });
        // A read of standard input cannot be cancelled, and must not keep the process alive.
        runtime.shutdown_background();
        outcome
    });
    outcome.unwrap_or_else(|failure| {
        say(format_args!("error: {failure}"));
        ExitCode::from(if matches!(failure.code, Code::Invalid | Code::UnknownAction | Code::Limit) {
            2
        } else {
            1
        })
    })
}

/// Does `work` until it ends or a signal comes, then closes the host's browsers.
pub(crate) async fn supervise(host: &Host, work: impl Future<Output = Outcome>) -> Outcome {
    let mut signals = Vec::new();
    for kind in [SignalKind::interrupt(), SignalKind::terminate(), SignalKind::hangup()] {
        let mut listener = signal(kind).map_err(cannot_start)?;
        signals.push(Box::pin(async move {
            listener.recv().await;
            ExitCode::from(128 + kind.as_raw_value() as u8)
        }));
    }
    let outcome = tokio::select! {
        outcome = work => outcome,
        (status, ..) = futures::future::select_all(signals) => Ok(status),
    };
    host.close().await;
    outcome
}

fn cannot_start(error: io::Error) -> Failure {
    Code::Io.because(format!("cannot start: {error}"))
}

/// Writes a line to standard output, without control characters. Unlike `println!`, it does not panic.
pub(crate) fn print(line: impl std::fmt::Display) -> Result<(), Failure> {
    let line = format!("{line}\n");
    io::stdout().write_all(printable(&line).as_bytes()).map_err(|error| {
        Code::Io.because(match error.kind() {
            io::ErrorKind::BrokenPipe => {
                "standard output was closed, so there is no one to answer".to_owned()
            }
            _ => format!("cannot write to standard output: {error}"),
        })
    })
}

/// Writes a line for the operator to standard error, without control characters.
pub(crate) fn say(line: impl std::fmt::Display) {
    // There is nowhere left to report a failure of this.
    _ = writeln!(io::stderr(), "{}", printable(&line.to_string()));
}
