//! What a plugin learns of what its input or navigation caused.

use std::path::Path;

use serde_json::{Map, Value};
use tabwright_browser::Effects;
use tabwright_registry::{Code, Failure};

use super::{Reply, State, wit};
use crate::access::Access;
use crate::{Permission, limits};

impl State {
    /// [`State::attempt`] for a primitive that has effects.
    pub(super) async fn act(
        &mut self,
        primitive: &'static str,
        subject: &str,
        work: impl AsyncFnOnce(&mut Access) -> Result<Effects, Failure>,
    ) -> Reply<wit::types::Effects> {
        self.attempt(primitive, subject, async |access| {
            let effects = work(access).await?;
            Ok(report(access, effects))
        })
        .await
    }
}

pub fn report(access: &mut Access, effects: Effects) -> wit::types::Effects {
    report_with(access, effects, Map::new())
}

pub fn report_with(
    access: &mut Access,
    mut effects: Effects,
    mut extra: Map<String, Value>,
) -> wit::types::Effects {
    let mut downloads = Vec::new();
    if access.setup.grant.holds(&Permission::Files) {
        for path in &effects.downloads {
            match adopt(access, path) {
                Ok(name) => downloads.push(name),
                Err(failure) => effects.notes.push(format!("a download was not kept: {failure}")),
            }
        }
    }
    if let Some(status) = effects.status {
        extra.insert("status".into(), status.into());
    }
    if effects.opened_tab.is_some() {
        extra.insert("opened_tab".into(), true.into());
    }
    if !effects.notes.is_empty() {
        extra.insert("notes".into(), effects.notes.into());
    }
    wit::types::Effects {
        url: effects.url,
        navigated: effects.navigated,
        dialog: effects.dialog.map(|dialog| dialog.message),
        downloads,
        extra: Some(Value::Object(extra).to_string()),
    }
}

/// Copies a download into the plugin's files, under its quota.
fn adopt(access: &mut Access, path: &Path) -> Result<String, Failure> {
    let name = path.file_name().unwrap_or_default().to_string_lossy().into_owned();
    let unreadable = |error: std::io::Error| Code::Io.because(error.to_string());
    limits::check_size("it", path.metadata().map_err(unreadable)?.len() as usize, limits::FILES_BYTES)?;
    access.files()?.write(&name, &std::fs::read(path).map_err(unreadable)?, false)?;
    Ok(name)
}
