//! `tabwright secret`: the user's own store of secrets.

use std::io::{self, IsTerminal, Read};
use std::process::ExitCode;

use tabwright_registry::{Code, Failure, OriginPattern, Secret, SecretKind, quoted};

use super::{Outcome, print, say};
use crate::config::Home;
use crate::secrets::{self, Stored};
use crate::text;

/// More than any secret, so that a wrong file on standard input is refused at once.
const MOST_BYTES: u64 = 1 << 20;

/// Keep passwords, tokens and TOTP seeds, which steps and plugins use as <secret>NAME</secret>.
#[derive(clap::Args)]
pub struct Args {
    #[command(subcommand)]
    command: Command,
}

#[derive(clap::Subcommand)]
enum Command {
    /// Store a secret. The value comes from a prompt, standard input or a variable.
    #[command(alias = "add")]
    Set {
        /// The name in its placeholder.
        name: String,
        /// An origin that may receive it, such as example.com. Can be repeated.
        #[arg(long = "origin", value_name = "PATTERN", required = true)]
        origins: Vec<OriginPattern>,
        /// password, text or totp. By default a name with "pass" or "pwd" in it is a password, and one that
        /// ends in bu_2fa_code a TOTP seed.
        #[arg(long, value_parser = kind)]
        kind: Option<SecretKind>,
        /// Read the value from this environment variable.
        #[arg(long, value_name = "VARIABLE")]
        from_env: Option<String>,
        // Taken only to refuse it without repeating it, as the parser's own error would.
        #[arg(hide = true)]
        value: Option<String>,
    },
    /// Show the names and origins, never the values.
    List,
    /// Delete a secret.
    Remove {
        /// Its name.
        name: String,
    },
}

pub async fn run(args: Args) -> Outcome {
    let home = Home::default();
    match args.command {
        Command::Set { value: Some(_), .. } => {
            return Err(Code::Invalid.because(
                "a value on the command line is seen by other users and kept in the shell's history; \
                 leave it out to be asked, or use standard input or --from-env",
            ));
        }
        Command::Set { name, origins, kind, from_env, value: None } => {
            let kind = kind.unwrap_or_else(|| SecretKind::of(&name));
            let secret = Stored { kind, origins, value: read_value(&name, from_env)? };
            Secret::new(&name, &secret.value, kind, secret.origins.clone())?;
            let stored = format!("Stored <secret>{name}</secret>: {}", in_words(&secret));
            secrets::edit(&home, |secrets| {
                secrets.insert(name, secret);
                Ok(())
            })?;
            print(stored)?;
        }
        Command::List => {
            let secrets = secrets::stored(&home)?;
            if secrets.is_empty() {
                say("No secret is stored. Add one with `tabwright secret set NAME --origin PATTERN`.");
            }
            secrets
                .iter()
                .try_for_each(|(name, secret)| print(format_args!("{name}: {}", in_words(secret))))?;
        }
        Command::Remove { name } => {
            let missing = || Code::NotFound.because(format!("no secret is named {}", quoted(&name)));
            secrets::edit(&home, |secrets| secrets.remove(&name).map(drop).ok_or_else(missing))?;
            print(format_args!("Removed {name}."))?;
        }
    }
    Ok(ExitCode::SUCCESS)
}

fn read_value(name: &str, variable: Option<String>) -> Result<String, Failure> {
    if let Some(variable) = variable {
        let unset = |_| Code::Invalid.because("the variable named by --from-env is not set, or is not text");
        return std::env::var(variable).map_err(unset);
    }
    let unreadable = |error| Code::Io.because(format!("cannot read the value: {error}"));
    if io::stdin().is_terminal() {
        return rpassword::prompt_password(format!("Value of {name}: ")).map_err(unreadable);
    }
    let mut input = Vec::new();
    io::stdin().take(MOST_BYTES).read_to_end(&mut input).map_err(unreadable)?;
    Ok(text::decode(&input)?.trim_end_matches(['\r', '\n']).to_owned())
}

fn in_words(secret: &Stored) -> String {
    let kind = match secret.kind {
        SecretKind::Password => "a password, for password fields",
        SecretKind::Text => "a text, for any field or request header",
        SecretKind::Totp => "a TOTP seed, typed as its current code",
    };
    format!("{kind} on {}", secret.origins.iter().map(ToString::to_string).collect::<Vec<_>>().join(", "))
}

fn kind(text: &str) -> Result<SecretKind, &'static str> {
    serde_json::from_value(text.into()).map_err(|_| "it is password, text or totp")
}
