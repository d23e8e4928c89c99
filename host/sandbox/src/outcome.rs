//! What an action returns, checked and bounded. Nothing in it can end an agent's run.

use std::path::PathBuf;

use serde::Deserialize;
use serde_json::{Map, Value};
use tabwright_registry::{Code, Failure, printable, shortened};

use crate::access::Access;
use crate::imports::wit;
use crate::{Permission, json, limits};

/// The result of an action that succeeded.
#[derive(Debug)]
pub struct Outcome {
    /// Text for the model.
    pub content: Option<String>,
    /// Whether the model sees `content` for one step only.
    pub content_once: bool,
    /// What the model's history keeps.
    pub long_term_memory: Option<String>,
    /// Files in the plugin's own folder.
    pub attachments: Vec<PathBuf>,
    /// The result for programs.
    pub data: Option<Value>,
    /// Facts about the run.
    pub metadata: Map<String, Value>,
}

#[derive(Default, Deserialize)]
struct Extra {
    data: Option<Value>,
    metadata: Option<Map<String, Value>>,
}

impl Outcome {
    pub(crate) fn read(mut raw: wit::actions::Outcome, access: &mut Access) -> Result<Self, Failure> {
        let size =
            [&raw.content, &raw.long_term_memory, &raw.extra].into_iter().flatten().map(String::len).sum();
        limits::check_size("the plugin's output", size, limits::OUTPUT_BYTES)?;
        limits::check_count("attachments", raw.attachments.len(), limits::FOLDER_ENTRIES)?;
        let extra = serde_json::from_str(raw.extra.as_deref().unwrap_or("null"))
            .and_then(|extra| serde_json::from_value::<Option<Extra>>(json::cleaned(extra, plain)))
            .map_err(|error| {
                let error = plain(&shortened(&error.to_string(), 300));
                Code::Invalid.because(format!("the `extra` of the plugin's outcome is malformed: {error}"))
            })?
            .unwrap_or_default();
        let mut seen = std::collections::HashSet::new();
        raw.attachments.retain(|name| seen.insert(name.clone()));
        let attachments = raw.attachments.iter().map(|name| access.files()?.existing(name));
        let attachments = attachments.collect::<Result<_, _>>();
        Ok(Self {
            content: raw.content.as_deref().map(plain),
            content_once: raw.content_once,
            long_term_memory: raw.long_term_memory.as_deref().map(plain),
            attachments: attachments.map_err(|failure| access.explain(failure))?,
            data: extra.data,
            metadata: extra.metadata.unwrap_or_default(),
        })
    }
}

fn plain(text: &str) -> String {
    printable(text).into_owned()
}

pub(crate) fn failure(raw: wit::types::Failure) -> Failure {
    let fits = |byte: u8| byte.is_ascii_alphanumeric() || b"-_.".contains(&byte);
    let is_code = (1..=40).contains(&raw.code.len()) && raw.code.bytes().all(fits);
    let extra = raw.extra.filter(|extra| extra.len() <= limits::ARGUMENT_BYTES);
    let extra: Option<Value> = extra.and_then(|extra| serde_json::from_str(&extra).ok());
    let needs = extra.and_then(|extra| extra.get("needs")?.as_str()?.parse::<Permission>().ok());
    let message = match plain(&shortened(&raw.message, limits::MESSAGE_CHARS)) {
        message if message.trim().is_empty() => "the plugin failed, and gave no reason".to_owned(),
        message => message,
    };
    Failure {
        code: Code::from(if is_code { &raw.code } else { "failed" }),
        message,
        needs: needs.map(String::from),
    }
}
