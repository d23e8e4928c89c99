//! `--watch`: loads a plugin's file again whenever it is rebuilt.

use std::os::unix::fs::MetadataExt;
use std::path::{Path, PathBuf};
use std::time::Duration;

use tokio::sync::watch;

use super::say;
use crate::Host;

/// Looking is as cheap as being told, and also works across renames, links and shared folders.
const LOOK_EVERY: Duration = Duration::from_millis(100);

#[derive(clap::Args)]
pub(super) struct WatchFlag {
    /// Reload a --plugin file when it changes. The browser stays, and the plugin gains no permission.
    #[arg(long, requires = "plugin")]
    watch: bool,
}

impl WatchFlag {
    /// Starts watching, if asked to. The receiver hears of each reload.
    pub fn start(&self, host: &Host) -> Option<watch::Receiver<()>> {
        self.watch.then(|| {
            let (reloaded, reloads) = watch::channel(());
            for file in &host.config().plugin_files {
                tokio::spawn(follow(host.clone(), file.path.clone(), stamp(&file.path), reloaded.clone()));
            }
            reloads
        })
    }
}

type Stamp = Option<(u64, u64, i64, i64)>;

async fn follow(host: Host, file: PathBuf, mut loaded: Stamp, reloaded: watch::Sender<()>) {
    let mut last = loaded;
    loop {
        tokio::time::sleep(LOOK_EVERY).await;
        let now = stamp(&file);
        // A file that is the same twice running is no longer being written.
        if std::mem::replace(&mut last, now) != now || now == loaded || now.is_none() {
            continue;
        }
        loaded = now;
        match host.reload_plugin(&file).await {
            Ok(()) => {
                say(format_args!("Reloaded {}", file.display()));
                reloaded.send_replace(());
            }
            Err(failure) => say(format_args!("Not reloaded, so the last good version stays: {failure}")),
        }
    }
}

fn stamp(file: &Path) -> Stamp {
    file.metadata().ok().map(|it| (it.ino(), it.len(), it.ctime(), it.ctime_nsec()))
}
