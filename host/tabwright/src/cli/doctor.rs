//! `tabwright doctor`

use std::io::Write;
use std::path::Path;
use std::process::ExitCode;
use std::time::Instant;

use serde_json::json;
use tabwright_browser::find_executable;
use tabwright_registry::Failure;

use super::{Outcome, SessionFlags, print, supervise};
use crate::text::shell_word;
use crate::{Host, atomic};

/// Check the set-up, and print the configuration for MCP clients.
#[derive(clap::Args)]
pub struct Args {
    #[command(flatten)]
    session: SessionFlags,
}

/// Prints each check as it ends, and remembers whether any failed.
struct Report {
    healthy: bool,
}

impl Report {
    fn add(&mut self, subject: &str, finding: Result<String, Failure>) -> Result<(), Failure> {
        self.healthy &= finding.is_ok();
        match finding {
            Ok(found) => print(format_args!("ok    {subject:<8} {found}")),
            Err(failure) => print(format_args!("FAIL  {subject:<8} {failure}")),
        }
    }
}

pub async fn run(args: Args) -> Outcome {
    let mut report = Report { healthy: true };
    print(concat!("Tabwright ", env!("CARGO_PKG_VERSION")))?;
    let host = match async { args.session.builder()?.skip_broken().build().await }.await {
        Ok(host) => host,
        Err(failure) => return report.add("config", Err(failure)).map(|()| ExitCode::FAILURE),
    };
    let check = async {
        let config = host.config();
        let state = if config.file.exists() { "" } else { " (not there, so the defaults apply)" };
        report.add("config", Ok(format!("{}{state}", config.file.display())))?;
        report.add("data", writable(&config.home.data))?;
        report.add("cache", writable(&config.home.cache))?;
        report.add("browser", browser(&host).await)?;
        report.add("actions", Ok(format!("{} are on", host.registry().specs().count())))?;
        host.skipped().iter().try_for_each(|failure| report.add("actions", Err(failure.clone())))?;
        let model = config.model.name.as_deref().unwrap_or("none; only `agent` and extract's query need one");
        report.add("model", Ok(model.to_owned()))?;
        print(clients(args.session.file.config.is_some().then_some(config.file.as_path())))?;
        Ok(if report.healthy { ExitCode::SUCCESS } else { ExitCode::FAILURE })
    };
    supervise(&host, check).await
}

fn writable(folder: &Path) -> Result<String, Failure> {
    atomic::create_dir(folder)?;
    // A full disk still takes an empty file.
    let written = tempfile::tempfile_in(folder).and_then(|mut file| file.write_all(&[1; 4096]));
    written.map_err(|error| atomic::cannot("write in", folder, &error))?;
    Ok(folder.display().to_string())
}

/// Really starts it: a browser that is installed may still lack a library or a display.
async fn browser(host: &Host) -> Result<String, Failure> {
    let options = host.config().browser_options();
    let place = match &options.attach {
        // The rest of the URL can hold a key.
        Some(endpoint) => endpoint.url.origin().ascii_serialization(),
        None => find_executable(&options)?.display().to_string(),
    };
    // Isolated, so that a profile in use and the user's own tabs are left alone.
    let start = Instant::now();
    host.isolated_session().driver().observe().await?;
    Ok(format!("{place}, which showed a page in {} ms", start.elapsed().as_millis()))
}

fn clients(config: Option<&Path>) -> String {
    // An editor started from the desktop does not have the shell's PATH.
    let program = std::env::current_exe().unwrap_or_else(|_| "tabwright".into());
    let mut args = vec!["mcp".to_owned()];
    args.extend(config.iter().flat_map(|file| ["--config".to_owned(), file.display().to_string()]));
    let words: Vec<_> = args.iter().map(|word| shell_word(word)).collect();
    let server = json!({"tabwright": {"type": "stdio", "command": program.to_string_lossy(), "args": args}});
    format!(
        "\nClaude Code:\n  claude mcp add tabwright -- {} {}\n\nCursor, in ~/.cursor/mcp.json:\n  {}\n\nVS Code, in .vscode/mcp.json:\n  {}",
        shell_word(&program.to_string_lossy()),
        words.join(" "),
        json!({"mcpServers": server}),
        json!({"servers": server}),
    )
}
