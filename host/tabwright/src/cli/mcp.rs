//! `tabwright mcp`

use std::collections::BTreeSet;
use std::io::IsTerminal;
use std::net::{Ipv4Addr, SocketAddr, ToSocketAddrs};
use std::process::ExitCode;

use tabwright_registry::{Code, Failure};
use tokio::net::TcpListener;
use tokio::sync::watch;
use url::Url;

use super::watch::WatchFlag;
use super::{Outcome, SessionFlags, say, supervise};
use crate::Host;
use crate::mcp::http::Allowed;
use crate::mcp::{Server, http, stdio};

const TOKENS_VARIABLE: &str = "TABWRIGHT_MCP_TOKENS";
const SHORTEST_TOKEN: usize = 16;

/// Serve the actions to an MCP client, on standard input and output or on HTTP.
#[derive(clap::Args)]
pub struct Args {
    /// Serve HTTP at this port of loopback, or at HOST:PORT. Callers need one of the comma-separated
    /// bearer tokens in TABWRIGHT_MCP_TOKENS; if that is not set, a token is made and printed.
    #[arg(long, value_name = "ADDR", value_parser = address)]
    http: Option<SocketAddr>,
    /// Accept this name in the Host header, besides loopback's.
    #[arg(long, value_name = "NAME", requires = "http")]
    http_host: Vec<String>,
    /// Accept this Origin header, such as https://app.example.com.
    #[arg(long, value_name = "ORIGIN", requires = "http")]
    http_origin: Vec<Url>,
    #[command(flatten)]
    watch: WatchFlag,
    #[command(flatten)]
    session: SessionFlags,
}

pub async fn run(args: Args) -> Outcome {
    let host = args.session.builder()?.skip_broken().build().await?;
    let reloads = args.watch.start(&host);
    let serve = async {
        match args.http {
            None => {
                if std::io::stdin().is_terminal() {
                    say("This waits for an MCP client to speak. `tabwright doctor` shows how to set one up.");
                }
                stdio::serve(Server { session: host.session(), reloads }).await?;
            }
            Some(address) => {
                let allowed = Allowed { hosts: args.http_host, origins: args.http_origin };
                serve_http(&host, reloads, address, allowed).await?;
            }
        }
        Ok(ExitCode::SUCCESS)
    };
    supervise(&host, serve).await
}

async fn serve_http(
    host: &Host,
    reloads: Option<watch::Receiver<()>>,
    address: SocketAddr,
    allowed: Allowed,
) -> Result<(), Failure> {
    let given = std::env::var(TOKENS_VARIABLE).unwrap_or_default();
    let mut tokens: BTreeSet<String> =
        given.split([',', ' ', '\r', '\n']).filter(|it| !it.is_empty()).map(String::from).collect();
    if tokens.iter().any(|token| token.len() < SHORTEST_TOKEN) {
        return Err(Code::Invalid
            .because(format!("each token in {TOKENS_VARIABLE} needs {SHORTEST_TOKEN} characters or more")));
    }
    let alone = tokens.len() <= 1;
    if !alone && host.config().browser.profile.is_some() {
        return Err(
            Code::Invalid.because("several tokens cannot share one profile; run one server for each profile")
        );
    }
    let made = tokens.is_empty().then(|| uuid::Uuid::new_v4().simple().to_string());
    tokens.extend(made.clone());
    let clients = tokens.into_iter().map(|token| {
        let session = if alone { host.session() } else { host.isolated_session() };
        (token, Server { session, reloads: reloads.clone() })
    });

    let failure =
        |error| Code::Io.because(format!("cannot serve at {address}: {error}; choose another with --http"));
    let listener = TcpListener::bind(address).await.map_err(failure)?;
    let with = made.map(|token| format!(" with the bearer token {token}")).unwrap_or_default();
    say(format_args!("Serving http://{}/mcp{with}", listener.local_addr().map_err(failure)?));
    if !address.ip().is_loopback() {
        say(
            "Other machines can reach this, unencrypted. Put TLS in front of it, and give its name with --http-host.",
        );
    }
    http::serve(listener, clients.collect(), allowed).await.map_err(failure)
}

fn address(text: &str) -> Result<SocketAddr, String> {
    match text.trim_start_matches(':').parse() {
        Ok(port) => Ok(SocketAddr::new(Ipv4Addr::LOCALHOST.into(), port)),
        Err(_) => {
            text.to_socket_addrs().ok().and_then(Iterator::min).ok_or("give a port, or HOST:PORT".into())
        }
    }
}
