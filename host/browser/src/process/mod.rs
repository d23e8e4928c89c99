//! The Chromium process that a session starts.

mod profile;
mod switches;

use std::io;
use std::path::PathBuf;
use std::process::Stdio;
use std::time::Duration;

use chromiumoxide::detection::{DetectionOptions, default_executable};
use command_fds::{CommandFdExt, FdMapping};
use rustix::process::{Pid, Signal, kill_process_group};
use tabwright_registry::{Code, Failure};
use tokio::net::unix::pipe;
use tokio::process::{Child, Command};

use self::profile::Profile;
pub(crate) use self::switches::{NO_PROXY_SERVER, bypass_list};
use crate::cdp::transport::{self, Transport};
use crate::{Options, Result};

const INSTALL: &str = "install Chromium (on Debian: apt-get install chromium), or set TABWRIGHT_BROWSER to a Chrome or Chromium executable";

/// The browser that these options would start.
pub fn find_executable(options: &Options) -> Result<PathBuf> {
    match &options.executable {
        Some(path) if path.is_file() || path.components().count() == 1 => Ok(path.clone()),
        Some(path) => {
            Err(Code::Browser.because(format!("there is no browser at {}; {INSTALL}", path.display())))
        }
        None => default_executable(DetectionOptions::default())
            .map_err(|_| Code::Browser.because(format!("no browser was found; {INSTALL}"))),
    }
}

/// A running Chromium. Dropping it kills it, and removes its profile if that was temporary.
pub(crate) struct Process {
    child: Child,
    executable: PathBuf,
    profile: Profile,
}

impl Process {
    pub fn start(options: &Options) -> Result<(Self, Transport)> {
        let executable = find_executable(options)?;
        let profile = Profile::open(options.profile.as_deref())?;
        let spawn = || -> io::Result<(Child, Transport)> {
            let (to_browser, commands) = pipe::pipe()?;
            let (answers, from_browser) = pipe::pipe()?;
            // Chromium exits when these close, so it cannot outlive us even if we are killed.
            let pipes = vec![
                FdMapping { parent_fd: commands.into_blocking_fd()?, child_fd: 3 },
                FdMapping { parent_fd: answers.into_blocking_fd()?, child_fd: 4 },
            ];
            let child = Command::new(&executable)
                .args(switches::for_launch(options, profile.path()))
                .stdin(Stdio::null())
                .stdout(Stdio::null())
                .stderr(profile.create_log()?)
                // Ctrl-C is for us to handle, and one signal then ends all of its processes.
                .process_group(0)
                .fd_mappings(pipes)
                .map_err(io::Error::other)?
                .spawn()?;
            Ok((child, transport::over_pipes(to_browser, from_browser)))
        };
        let (child, transport) = spawn().map_err(|error| {
            Code::Browser
                .because(format!("cannot start the browser {}: {error}; {INSTALL}", executable.display()))
        })?;
        Ok((Self { child, executable, profile }, transport))
    }

    /// Why a browser that was started never answered.
    pub fn start_failure(&self) -> Failure {
        if let Some(failure) = self.profile.held_by_another_browser(self.child.id()) {
            return failure;
        }
        let log = self.profile.log_tail();
        let remedy = match () {
            () if log.contains("DISPLAY") => {
                "a window needs a display, so drop --headed or run under xvfb-run"
            }
            () if log.contains("sandbox") => {
                "let Chromium use its sandbox (on Debian: apt-get install chromium-sandbox)"
            }
            () => INSTALL,
        };
        Code::Browser.because(format!(
            "the browser {} did not start; {remedy}. It said: {log}",
            self.executable.display()
        ))
    }

    /// Whether it has cookies to write before it ends.
    pub fn keeps_profile(&self) -> bool {
        !self.profile.is_temporary()
    }

    pub async fn exit_within(&mut self, time: Duration) {
        let _ = tokio::time::timeout(time, self.child.wait()).await;
    }
}

impl Drop for Process {
    fn drop(&mut self) {
        // The id is gone once the child was waited for, so it is never another process's.
        if let Some(group) = self.child.id().and_then(|id| Pid::from_raw(id.cast_signed())) {
            let _ = kill_process_group(group, Signal::KILL);
        }
    }
}
