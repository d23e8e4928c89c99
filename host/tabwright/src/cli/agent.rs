//! `tabwright agent`

use std::path::PathBuf;
use std::process::ExitCode;

use tabwright_registry::{Code, Failure};

use super::{Outcome, SessionFlags, print, say, supervise};
use crate::agent::{Agent, Model, Recording};
use crate::{Host, text};

/// Have a model carry out a task. The answer goes to standard output, the steps to standard error.
#[derive(clap::Args)]
pub struct Args {
    /// What to do, in plain words.
    task: String,
    /// Start on this page.
    #[arg(long)]
    url: Option<String>,
    /// Answer with JSON of the schema in this file.
    #[arg(long, value_name = "FILE")]
    schema: Option<PathBuf>,
    /// Save the steps that worked in this file, which `tabwright run` replays with no model.
    #[arg(long, value_name = "FILE")]
    save: Option<PathBuf>,
    /// Ask the model at most this many times.
    #[arg(long, value_name = "N", default_value_t = 100, value_parser = clap::value_parser!(u32).range(1..))]
    max_steps: u32,
    #[command(flatten)]
    session: SessionFlags,
}

pub async fn run(args: Args) -> Outcome {
    let no_model = "name a model with --model, TABWRIGHT_MODEL, or `name` under [model] in the config file";
    let config = args.session.config()?;
    let model = Model::new(&config.model).ok_or_else(|| Code::Invalid.because(no_model))?;
    let mut builder = Host::builder().config(config);
    if let Some(file) = &args.schema {
        let mistake =
            |error: serde_json::Error| Code::Invalid.because(error.to_string()).about(file.display());
        builder = builder.output_schema(serde_json::from_str(&text::read(file)?).map_err(mistake)?);
    }
    let host = builder.build().await?;
    // Before any tokens are spent.
    host.registry().get("done")?.check()?;
    let mut agent = Agent::new(host.session(), model, args.save.map(Recording::new), |line| say(line));

    let work = async {
        if let Some(url) = &args.url {
            agent.open(url).await?;
        }
        let ending = agent.run(&args.task, args.max_steps).await?;
        ending.attachments.iter().for_each(|path| say(format_args!("File: {}", path.display())));
        let data = ending.data.as_ref().filter(|_| args.schema.is_some()).map(text::json_line).transpose()?;
        print(data.or(ending.extracted_content).unwrap_or_default())?;
        Ok::<_, Failure>(if ending.success == Some(true) { ExitCode::SUCCESS } else { ExitCode::FAILURE })
    };
    supervise(&host, work).await
}
