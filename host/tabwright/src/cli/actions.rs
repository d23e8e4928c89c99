//! `tabwright actions`: the registry's views.

use std::process::ExitCode;

use serde_json::Value;
use tabwright_registry::Dialect;
use url::Url;

use super::flags::full_url;
use super::{Outcome, SessionFlags, print};

/// Print the actions, as prompt text or as tools for a model. Starts no browser.
#[derive(clap::Args)]
pub(super) struct Args {
    /// Print the actions that belong to this page, in place of the general ones.
    #[arg(long, value_parser = full_url)]
    url: Option<Url>,
    /// Who will read it.
    #[arg(long, value_enum, default_value_t = Format::Prompt)]
    format: Format,
    /// Print the schema of a model's whole output: a list of general actions and, with --url, that page's.
    #[arg(long)]
    output: bool,
    #[command(flatten)]
    session: SessionFlags,
}

#[derive(Clone, Copy, clap::ValueEnum)]
enum Format {
    Prompt,
    JsonSchema,
    Openai,
    Anthropic,
    Gemini,
}

pub(super) async fn run(args: Args) -> Outcome {
    let registry = args.session.builder()?.build().await?.registry();
    let url = args.url.as_ref();
    let dialect = match args.format {
        Format::Prompt if !args.output => {
            registry.prompt(url).lines().try_for_each(print)?;
            return Ok(ExitCode::SUCCESS);
        }
        Format::Prompt | Format::JsonSchema => Dialect::JsonSchema,
        Format::Openai => Dialect::OpenAi,
        Format::Anthropic => Dialect::Anthropic,
        Format::Gemini => Dialect::Gemini,
    };
    let json: Value = if args.output {
        dialect.output(registry.offered(url))
    } else {
        registry.listed(url).map(|spec| dialect.tool(spec)).collect()
    };
    print(format_args!("{json:#}"))?;
    Ok(ExitCode::SUCCESS)
}
