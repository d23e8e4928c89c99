//! Values that a model or a plugin may use by name, and never see.

mod redact;
#[cfg(test)]
mod tests;

use std::collections::BTreeMap;
use std::fmt;
use std::sync::{Arc, Mutex, OnceLock, PoisonError};

use serde::{Deserialize, Serialize};
use url::Url;

use crate::{Code, Failure, OriginPattern};

const OPEN: &str = "<secret>";
const CLOSE: &str = "</secret>";
const TOTP_SUFFIX: &str = "bu_2fa_code";
const MAX_VALUE_BYTES: usize = 8 << 10;
/// How many issued one-time codes stay redacted. Older ones have expired.
const RECENT_CODES: usize = 4;

/// Where an expanded secret is about to go.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Sink {
    /// An `<input type="password">`.
    PasswordField,
    /// Any other field.
    Field,
    /// A header of a plugin's request.
    Header,
}

/// What a secret holds, which decides where it may go.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[serde(rename_all = "kebab-case")]
pub enum SecretKind {
    /// Goes only into password fields.
    Password,
    /// A user name or a token. Goes into any field or a request header.
    Text,
    /// A base32 seed. Stands for the current six-digit code.
    Totp,
}

impl SecretKind {
    /// The kind that a name suggests.
    pub fn of(name: &str) -> Self {
        let name = name.to_ascii_lowercase();
        if name.ends_with(TOTP_SUFFIX) {
            Self::Totp
        } else if name.contains("pass")
            || name.contains("pwd")
            || name.split(['_', '-', '.']).any(|w| w == "pw")
        {
            Self::Password
        } else {
            Self::Text
        }
    }
}

/// One value, and the origins that may receive it.
pub struct Secret {
    name: String,
    value: String,
    kind: SecretKind,
    origins: Vec<OriginPattern>,
    totp: Option<totp_rs::Totp>,
    issued_codes: Mutex<Vec<String>>,
    spellings: OnceLock<Option<regex::Regex>>,
}

impl Secret {
    /// Checks the name, the value and that there is at least one origin.
    pub fn new(
        name: &str,
        value: &str,
        kind: SecretKind,
        origins: Vec<OriginPattern>,
    ) -> Result<Self, Failure> {
        let invalid = |problem: &str| Code::Invalid.because(format!("the secret {name:?} {problem}"));
        if !Self::is_name(name) {
            // The name is not repeated: `NAME=VALUE` is an easy mistake.
            return Err(Code::Invalid.because("a secret needs a name of 1 to 64 letters, digits, _, - or ."));
        }
        if value.trim().is_empty() {
            return Err(invalid("has an empty value"));
        }
        if value.len() > MAX_VALUE_BYTES {
            return Err(invalid(&format!("is longer than the limit of {MAX_VALUE_BYTES} bytes")));
        }
        if origins.is_empty() {
            return Err(invalid("needs at least one origin that may receive it"));
        }
        let totp = match kind {
            SecretKind::Totp => Some(totp(value).ok_or_else(|| invalid("must hold a TOTP seed in base32"))?),
            _ => None,
        };
        let (name, value) = (name.to_owned(), value.to_owned());
        Ok(Self {
            name,
            value,
            kind,
            origins,
            totp,
            issued_codes: Mutex::default(),
            spellings: OnceLock::new(),
        })
    }

    /// Whether a secret can have this name.
    pub fn is_name(name: &str) -> bool {
        let plain = |byte: u8| byte.is_ascii_alphanumeric() || matches!(byte, b'_' | b'-' | b'.');
        (1..=64).contains(&name.len()) && name.bytes().all(plain)
    }

    /// The name in its placeholder.
    pub fn name(&self) -> &str {
        &self.name
    }

    /// The origins that may receive it.
    pub fn origins(&self) -> &[OriginPattern] {
        &self.origins
    }

    fn reveal(&self, origin: &Url, sink: Sink) -> Result<String, Failure> {
        let name = &self.name;
        if !self.origins.iter().any(|pattern| pattern.matches(origin)) {
            let own = self.origins.iter().map(ToString::to_string).collect::<Vec<_>>().join(", ");
            let here = origin.origin().ascii_serialization();
            return Err(Code::Denied.because(format!("the secret {name} is for {own}, not for {here}")));
        }
        if self.kind == SecretKind::Password && sink != Sink::PasswordField {
            return Err(Code::Denied
                .because(format!("the secret {name} is a password, and goes only into a password field")));
        }
        let Some(totp) = &self.totp else { return Ok(self.value.clone()) };
        let code = totp.generate_current().to_string();
        let mut issued = self.issued_codes.lock().unwrap_or_else(PoisonError::into_inner);
        if !issued.contains(&code) {
            issued.insert(0, code.clone());
            issued.truncate(RECENT_CODES);
        }
        Ok(code)
    }
}

/// Sites show a seed in groups and in either case, and many are shorter than the RFC asks.
fn totp(seed: &str) -> Option<totp_rs::Totp> {
    let seed = seed.replace(|c: char| c.is_whitespace() || matches!(c, '-' | '='), "").to_ascii_uppercase();
    let seed = totp_rs::Secret::try_from_base32(seed).ok().filter(|seed| !seed.as_bytes().is_empty())?;
    Some(totp_rs::Builder::new().with_secret(seed).build_noncompliant())
}

/// The operator's secrets. Cheap to clone; `Debug` shows names alone.
#[derive(Clone, Default)]
pub struct Secrets {
    by_name: Arc<BTreeMap<String, Arc<Secret>>>,
    /// Whether a value that was cut short is left as it is.
    whole_only: bool,
}

impl Secrets {
    /// The names of the `<secret>name</secret>` placeholders in a text.
    pub fn names_in(text: &str) -> Vec<&str> {
        placeholders(text).map(|(_, name)| name).collect()
    }

    /// Whether there are none.
    pub fn is_empty(&self) -> bool {
        self.by_name.is_empty()
    }

    /// Each secret, by name.
    pub fn iter(&self) -> impl Iterator<Item = &Secret> {
        self.by_name.values().map(Arc::as_ref)
    }

    /// Those to redact in what a plugin reads from `origins`. A plugin that has its own text redacted learns
    /// whether it guessed right, so this leaves out other sites' secrets, and matches no part of a value.
    pub fn known_to(&self, origins: &[OriginPattern]) -> Self {
        let is_known = |secret: &Secret| {
            secret.origins.iter().any(|own| origins.iter().any(|origin| own.intersection(origin).is_some()))
        };
        let known = self.by_name.iter().filter(|(_, secret)| is_known(secret));
        let by_name = known.map(|(name, secret)| (name.clone(), Arc::clone(secret))).collect();
        Self { by_name: Arc::new(by_name), whole_only: true }
    }

    /// Replaces the placeholders in a text that is about to go to `origin`.
    pub fn expand(&self, text: &str, origin: &Url, sink: Sink) -> Result<String, Failure> {
        let mut expanded = String::with_capacity(text.len());
        let mut copied = 0;
        for (span, name) in placeholders(text) {
            let secret = self.by_name.get(name).ok_or_else(|| {
                // Not `NotFound`, which the browser layer waits out, as for an element that may yet appear.
                Code::Invalid.because(format!(
                    "there is no secret named {name}; the operator adds it with \
                     `tabwright secret set {name} --origin ORIGIN`"
                ))
            })?;
            expanded.push_str(&text[copied..span.start]);
            expanded.push_str(&secret.reveal(origin, sink)?);
            copied = span.end;
        }
        expanded.push_str(&text[copied..]);
        Ok(expanded)
    }
}

fn placeholders(text: &str) -> impl Iterator<Item = (std::ops::Range<usize>, &str)> {
    text.match_indices(OPEN).filter_map(|(start, _)| {
        let rest = &text[start + OPEN.len()..];
        let (inside, after) = rest.split_at(rest.find('<')?);
        let end = start + OPEN.len() + inside.len() + CLOSE.len();
        (after.starts_with(CLOSE) && Secret::is_name(inside.trim())).then(|| (start..end, inside.trim()))
    })
}

impl FromIterator<Secret> for Secrets {
    fn from_iter<I: IntoIterator<Item = Secret>>(secrets: I) -> Self {
        let by_name = secrets.into_iter().map(|secret| (secret.name.clone(), Arc::new(secret))).collect();
        Self { by_name: Arc::new(by_name), whole_only: false }
    }
}

impl fmt::Debug for Secrets {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.debug_set().entries(self.by_name.keys()).finish()
    }
}
