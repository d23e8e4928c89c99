//! The audit log, as JSON Lines: each action, each primitive that a plugin used, and each denial.
//!
//! It records what was touched, never what was typed or read.

use std::fs::{self, File};
use std::io::{self, Write};
use std::os::unix::fs::{FileExt, MetadataExt, OpenOptionsExt};
use std::path::{Path, PathBuf};
use std::sync::Arc;

use parking_lot::Mutex;
use serde::{Deserialize, Serialize};
use serde_json::Value;
use tabwright_browser::Event;
use tabwright_registry::{Code, Secrets, shortened};
use tabwright_sandbox::Usage;

use crate::{Config, StepResult, atomic, text};

const VERSION: u8 = 1;
const TEXT_CHARS: usize = 500;
/// Past this size the file becomes `NAME.1`, in place of the one before.
const ROTATE_BYTES: u64 = 64 << 20;
/// How much a host writes between two looks at the file's size.
const CHECK_BYTES: usize = 256 << 10;
/// The parameters that say what an action touches.
const SUBJECTS: [&str; 7] = ["target", "ref", "selector", "url", "path", "file_name", "tab_id"];

/// The `[audit]` table of the config file.
#[derive(Clone, Debug, Default, Deserialize)]
#[serde(default, deny_unknown_fields)]
pub struct AuditConfig {
    /// By default, `audit.jsonl` in the data folder.
    pub file: Option<PathBuf>,
    /// Keeps no log.
    pub disabled: bool,
}

/// The file that all sessions of a host append to. It is opened at the first record.
pub(crate) struct AuditLog {
    secrets: Secrets,
    output: Option<Mutex<Output>>,
}

struct Output {
    path: PathBuf,
    file: Option<File>,
    unchecked: usize,
    has_warned: bool,
}

/// One session's way into the log.
pub(crate) struct Audit {
    log: Arc<AuditLog>,
    session: String,
}

#[derive(Default, Serialize)]
struct Record<'a> {
    version: u8,
    time: jiff::Timestamp,
    session: &'a str,
    kind: &'a str,
    #[serde(skip_serializing_if = "Option::is_none")]
    plugin: Option<&'a str>,
    #[serde(skip_serializing_if = "Option::is_none")]
    name: Option<String>,
    #[serde(skip_serializing_if = "Option::is_none")]
    subject: Option<String>,
    #[serde(skip_serializing_if = "Option::is_none")]
    url: Option<String>,
    #[serde(skip_serializing_if = "Option::is_none")]
    code: Option<&'a Code>,
    #[serde(skip_serializing_if = "Option::is_none")]
    needs: Option<String>,
    #[serde(skip_serializing_if = "Option::is_none")]
    message: Option<String>,
}

impl AuditLog {
    pub fn new(config: &Config, secrets: Secrets) -> Arc<Self> {
        let path = config.audit.file.clone().unwrap_or_else(|| config.home.data.join("audit.jsonl"));
        let output = Output { path, file: None, unchecked: 0, has_warned: false };
        Arc::new(Self { secrets, output: (!config.audit.disabled).then(|| Mutex::new(output)) })
    }

    pub fn for_session(self: &Arc<Self>) -> Audit {
        Audit { log: Arc::clone(self), session: format!("{:08x}", uuid::Uuid::new_v4().as_fields().0) }
    }
}

/// A step that has begun. It is recorded when dropped, so a cancelled one is too.
pub(crate) struct Begun<'a> {
    audit: &'a Audit,
    record: Record<'a>,
    code: Option<Code>,
}

impl Audit {
    pub fn begin(&self, action: &str, params: Option<&Value>) -> Begun<'_> {
        let subject =
            SUBJECTS.iter().find_map(|key| params?.get(key)?.as_str()).and_then(|text| self.clean(text));
        let record = Record { kind: "action", name: self.clean(action), subject, ..Record::default() };
        Begun { audit: self, record, code: Some(Code::Cancelled) }
    }

    pub fn primitive(&self, plugin: &str, usage: &Usage<'_>) {
        self.write(Record {
            kind: "primitive",
            plugin: Some(plugin),
            name: Some(usage.primitive.to_owned()),
            subject: self.clean(usage.subject),
            code: usage.failure.map(|failure| &failure.code),
            needs: usage.failure.and_then(|failure| self.clean(failure.needs.as_ref()?)),
            ..Record::default()
        });
    }

    pub fn event(&self, event: &Event) {
        if let Event::Denied { plugin, needs, message } = event {
            let (needs, message) = (needs.as_ref().and_then(|needs| self.clean(needs)), self.clean(message));
            self.write(Record {
                kind: "denial",
                plugin: plugin.as_deref(),
                needs,
                message,
                ..Record::default()
            });
        }
    }

    /// Redacts before it cuts, or a cut could leave half of a secret.
    fn clean(&self, text: &str) -> Option<String> {
        (!text.is_empty()).then(|| shortened(&self.log.secrets.redact(text), TEXT_CHARS).into_owned())
    }

    fn write(&self, record: Record<'_>) {
        let Some(output) = &self.log.output else { return };
        let record =
            Record { version: VERSION, time: jiff::Timestamp::now(), session: &self.session, ..record };
        let Ok(line) = text::json_line(&record) else { return };
        let mut output = output.lock();
        if let Err(error) = output.append(line + "\n")
            && !std::mem::replace(&mut output.has_warned, true)
        {
            tracing::warn!("the audit log is incomplete: {}", atomic::cannot("write", &output.path, &error));
        }
    }
}

impl Begun<'_> {
    pub fn end(mut self, step: &StepResult) {
        step.events.iter().for_each(|event| self.audit.event(event));
        // A page's query and fragment often hold tokens that are none of the operator's secrets.
        self.record.url = step.url.as_ref().and_then(|url| self.audit.clean(url.split(['?', '#']).next()?));
        self.code = step.result.code.clone();
        if self.code == Some(Code::Denied) {
            self.record.message = step.result.error.as_ref().and_then(|error| self.audit.clean(error));
        }
    }
}

impl Drop for Begun<'_> {
    fn drop(&mut self) {
        self.audit.write(Record { code: self.code.as_ref(), ..std::mem::take(&mut self.record) });
    }
}

impl Output {
    /// One write for each line, so that lines stay whole across hosts and kills.
    fn append(&mut self, line: String) -> io::Result<()> {
        self.unchecked += line.len();
        let mut file = match self.file.take() {
            Some(file) if self.unchecked < CHECK_BYTES => file,
            // Opening it again also follows a rotation by another host.
            _ => {
                self.unchecked = 0;
                open(&self.path)?
            }
        };
        file.write_all(line.as_bytes())?;
        self.file = Some(file);
        Ok(())
    }
}

fn open(path: &Path) -> io::Result<File> {
    let open = || File::options().append(true).create(true).mode(0o600).open(path);
    _ = path.parent().map(atomic::create_dir);
    let mut file = open()?;
    let found = file.metadata()?;
    if found.len() < ROTATE_BYTES {
        // A full disk can cut a line short, and the next record must not be lost with it.
        if found.len() > 0 && byte_at(path, found.len() - 1).is_ok_and(|last| last != b'\n') {
            file.write_all(b"\n")?;
        }
        return Ok(file);
    }
    file.lock()?;
    if fs::metadata(path).is_ok_and(|now| now.ino() == found.ino()) {
        fs::rename(path, path.with_added_extension("1"))?;
    }
    open()
}

fn byte_at(path: &Path, offset: u64) -> io::Result<u8> {
    let mut byte = [0];
    File::open(path)?.read_exact_at(&mut byte, offset).map(|()| byte[0])
}
