//! `tabwright login`

use std::process::ExitCode;

use serde_json::json;
use tabwright_registry::Code;
use tokio::io::{AsyncBufReadExt, BufReader};

use super::{Outcome, SessionFlags, print, say, supervise};
use crate::Host;
use crate::text::shell_word;

/// Open a window in which to log in once. Later runs with the same --profile stay logged in.
#[derive(clap::Args)]
pub struct Args {
    /// The page to log in on.
    url: String,
    #[command(flatten)]
    session: SessionFlags,
}

pub async fn run(args: Args) -> Outcome {
    let mut config = args.session.config()?;
    if config.browser.cdp_url.is_some() {
        return Err(Code::Invalid
            .because("an attached browser keeps its own logins; log in there, or give --profile"));
    }
    config.browser.headed = true;
    let profile = config.browser.profile.get_or_insert_with(|| config.home.data.join("profile")).clone();
    // Only the user acts here, so nothing else needs loading.
    (config.enable, config.exclude, config.toolsets, config.plugins) = Default::default();
    let host = Host::builder().config(config).build().await?;
    let session = host.session();

    let log_in = async {
        session.call("navigate", json!({"url": args.url})).await.into_result()?;
        say("Log in, then close the window or press Enter here.");
        let mut lines = BufReader::new(tokio::io::stdin()).lines();
        tokio::select! {
            () = session.browser().closed() => {}
            Ok(Some(_)) = lines.next_line() => {}
        }
        // The browser writes its cookies as it closes.
        session.close().await;
        print(format_args!(
            "Saved. Use this login with: --profile {}",
            shell_word(&profile.to_string_lossy())
        ))?;
        Ok(ExitCode::SUCCESS)
    };
    supervise(&host, log_in).await
}
