//! Downloads. Each arrives under a random name in a hidden folder, and gets its own once it is whole.

use std::fs;
use std::io::{self, ErrorKind};
use std::path::{Path, PathBuf};
use std::sync::Arc;
use std::time::Duration;

use chromiumoxide::cdp::browser_protocol::browser::{SetDownloadBehaviorBehavior, SetDownloadBehaviorParams};
use serde::Deserialize;
use tabwright_registry::Code;
use tokio::time::Instant;
use url::Url;

use super::{Live, State};
use crate::cdp::Notice;
use crate::{Event, Result};

const INCOMING: &str = ".incoming";
/// Longer than any primitive that could still ask about it.
const REMEMBERED: Duration = Duration::from_secs(600);
/// Another host may be downloading into the same folder, but not with a pause this long.
const ABANDONED: Duration = Duration::from_secs(3600);

pub(crate) struct Download {
    guid: String,
    name: String,
    pub url: String,
    pub tab: Option<String>,
    /// The origin of the document that asked for it.
    pub origin: Option<Url>,
    pub began: Instant,
    pub progress: Progress,
}

#[derive(PartialEq)]
pub(crate) enum Progress {
    Running,
    Saved(PathBuf),
    Failed,
}

#[derive(Deserialize)]
#[serde(rename_all = "camelCase")]
struct Began {
    guid: String,
    frame_id: String,
    url: String,
    suggested_filename: String,
}

#[derive(Deserialize)]
struct Advanced {
    guid: String,
    state: String,
}

impl Live {
    pub(super) async fn route_downloads(&self) -> Result<()> {
        let folder = self.session.options.downloads.as_deref().map(std::path::absolute).transpose();
        let folder =
            folder.map_err(|error| Code::Io.because(format!("cannot find the downloads folder: {error}")))?;
        folder.as_deref().inspect(|folder| sweep(&folder.join(INCOMING)));
        let behavior = match folder {
            Some(_) => SetDownloadBehaviorBehavior::AllowAndName,
            None => SetDownloadBehaviorBehavior::Deny,
        };
        let routing = SetDownloadBehaviorParams {
            behavior,
            browser_context_id: self.context.get().cloned(),
            download_path: folder.map(|folder| folder.join(INCOMING).to_string_lossy().into_owned()),
            events_enabled: Some(true),
        };
        self.root.send(routing).await?;
        Ok(())
    }

    pub(super) fn on_download_event(self: &Arc<Self>, state: &mut State, notice: &Notice) -> Option<()> {
        match notice.method {
            "Browser.downloadWillBegin" => {
                let Began { guid, frame_id, url, suggested_filename } = notice.read()?;
                state
                    .downloads
                    .retain(|each| each.progress == Progress::Running || each.began.elapsed() < REMEMBERED);
                let asker = state.document(&frame_id).and_then(|document| document.origin().cloned());
                let frame = state.frames.get_mut(&frame_id);
                let tab = frame.map(|frame| {
                    frame.navigation = None;
                    frame.tab.clone()
                });
                state.downloads.push(Download {
                    guid,
                    name: file_name(&self.session.redact(suggested_filename)),
                    origin: asker.or_else(|| url.parse().ok()),
                    // A `data:` URL is the whole file.
                    url: self.session.redact(url).chars().take(500).collect(),
                    tab,
                    began: Instant::now(),
                    progress: Progress::Running,
                });
            }
            "Browser.downloadProgress" => {
                let event = notice.read::<Advanced>().filter(|event| event.state != "inProgress")?;
                let download = state
                    .downloads
                    .iter_mut()
                    .find(|each| each.guid == event.guid && each.progress == Progress::Running)?;
                let folder = self.session.options.downloads.as_ref().filter(|_| event.state == "completed");
                let saved = folder.and_then(|folder| save(folder, download).ok());
                let url = download.url.clone();
                self.session.publish(match saved.clone() {
                    Some(path) => Event::Download { path, url },
                    None => Event::DownloadFailed { url },
                });
                download.progress = saved.map_or(Progress::Failed, Progress::Saved);
            }
            _ => {}
        }
        Some(())
    }

    pub(super) fn discard_partial_downloads(&self) {
        let Some(incoming) = self.session.options.downloads.as_ref().map(|folder| folder.join(INCOMING))
        else {
            return;
        };
        for download in &self.state().downloads {
            let _ = fs::remove_file(incoming.join(file_name(&download.guid)).with_extension("crdownload"));
        }
        // This fails, rightly, while another host has a download in it.
        let _ = fs::remove_dir(incoming);
    }
}

/// Removes the partial downloads of hosts that were killed.
fn sweep(incoming: &Path) {
    for entry in fs::read_dir(incoming).into_iter().flatten().flatten() {
        let written = entry.metadata().and_then(|file| file.modified());
        if written.is_ok_and(|time| time.elapsed().is_ok_and(|age| age > ABANDONED)) {
            let _ = fs::remove_file(entry.path());
        }
    }
}

/// Moves a finished download to its name, or to `name (2)` if that is taken.
fn save(folder: &Path, download: &Download) -> io::Result<PathBuf> {
    let incoming = folder.join(INCOMING);
    let (stem, extension) = download.name.split_at(download.name.rfind('.').unwrap_or(download.name.len()));
    let mut file = tempfile::TempPath::try_from_path(incoming.join(file_name(&download.guid)))?;
    let mut path = folder.join(&download.name);
    for copy in 2.. {
        match file.persist_noclobber(&path) {
            Ok(()) => break,
            Err(taken) if taken.error.kind() == ErrorKind::AlreadyExists => file = taken.path,
            Err(failed) => return Err(failed.error),
        }
        path = folder.join(format!("{stem} ({copy}){extension}"));
    }
    let _ = fs::remove_dir(incoming);
    Ok(path)
}

/// A server's suggestion as one plain, visible name.
fn file_name(suggested: &str) -> String {
    let plain = suggested.replace(|each: char| each.is_control() || "/\\<>:\"|?*".contains(each), "_");
    let plain = plain.trim_start_matches(['.', ' ', '-']);
    // The end has the extension.
    let name = &plain[plain.ceil_char_boundary(plain.len().saturating_sub(200))..];
    if name.is_empty() { "download".into() } else { name.to_owned() }
}
