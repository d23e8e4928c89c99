//! `plugin test`: an author's steps against the author's pages, in the real sandbox and browser.

mod expect;
mod site;

use std::collections::BTreeMap;
use std::fs;
use std::path::{Path, PathBuf};

use serde::Deserialize;
use serde_json::{Map, Value, json};
use tabwright_registry::{Code, Failure, Secret, SecretKind};

pub(crate) use self::site::Site;
use super::{Project, file_failure};
use crate::config::{BrowserConfig, Home};
use crate::plugins::{Consent, Permission, PluginFile, Settings};
use crate::{Config, Host, StepResult, text};

/// One file of tests/.
#[derive(Deserialize)]
#[serde(deny_unknown_fields)]
pub(crate) struct Case {
    #[serde(default)]
    settings: Settings,
    /// Made-up values, which the fixture pages may receive.
    #[serde(default)]
    secrets: BTreeMap<String, String>,
    /// The dangerous permissions. The others are granted.
    #[serde(default)]
    allow: Vec<Permission>,
    /// Each may carry an `expect` beside its action.
    steps: Vec<Map<String, Value>>,
}

impl Project {
    pub fn cases(&self) -> Result<Vec<PathBuf>, Failure> {
        let folder = self.folder.join("tests");
        let mut files: Vec<_> =
            fs::read_dir(&folder).into_iter().flatten().flatten().map(|file| file.path()).collect();
        files.retain(|file| file.extension() == Some("json".as_ref()));
        files.sort();
        if files.is_empty() {
            let example = r#"{"steps": [{"navigate": {"url": "{origin}/index.html"}}]}"#;
            return Err(Code::Invalid
                .because(format!("{} has no .json file; add one like {example}", folder.display())));
        }
        Ok(files)
    }
}

impl Case {
    pub fn read(file: &Path, site: &Site) -> Result<Self, Failure> {
        let invalid = |why: String| Code::Invalid.because(why).about(file.display());
        let case: Self =
            serde_json::from_str(&site.fill_in(&text::read(file)?)).map_err(|e| invalid(e.to_string()))?;
        if case.steps.is_empty() { Err(invalid("it has no steps".into())) } else { Ok(case) }
    }

    /// A host with none of the user's own plugins, secrets, logins or data, but with their browser.
    pub async fn host(
        &self,
        project: &Project,
        site: &Site,
        user: &Config,
        scratch: &Path,
    ) -> Result<Host, Failure> {
        let plugin = PluginFile {
            consent: Consent { approve: true, allow: self.allow.clone() },
            settings: self.settings.clone(),
            ..PluginFile::approved(project.component())
        };
        let config = Config {
            browser: BrowserConfig { profile: None, cdp_url: None, ..user.browser.clone() },
            timeouts: user.timeouts.clone(),
            enable: vec!["evaluate".into()],
            plugin_files: vec![plugin],
            ..Config::at(Home { cache: user.home.cache.clone(), ..Home::at(scratch) })
        };
        let secret = |(name, value): (&String, &String)| {
            Secret::new(name, value, SecretKind::of(name), site.origins())
        };
        let secrets = self.secrets.iter().map(secret).collect::<Result<_, _>>()?;
        Host::builder().config(config).secrets(secrets).build().await
    }

    /// Runs the steps up to the first whose result is not as expected, and says how it differs.
    pub async fn run(self, host: &Host) -> Result<Option<String>, Failure> {
        let session = host.session();
        for (mut step, number) in self.steps.into_iter().zip(1..) {
            let expected = step.remove("expect").unwrap_or_else(|| json!({}));
            let result = session.step(step.into()).await;
            let may_fail = expected.get("error").or(expected.get("code")).is_some();
            let difference = expect::difference(&expected, &with_files(&result)?, "");
            let difference = match &result.result.error {
                Some(error) if may_fail => difference.map(|how| format!("{how}\n     error: {error}")),
                Some(error) => Some(format!("failed: {error}")),
                None => difference,
            };
            if let Some(difference) = difference {
                return Ok(Some(format!("step {number} ({}): {difference}", result.action)));
            }
        }
        Ok(None)
    }
}

/// The result as `run` prints it, with the text of each attachment under `files`.
fn with_files(result: &StepResult) -> Result<Value, Failure> {
    let mut json = json!(result);
    for path in &result.result.attachments {
        let content = fs::read(path).map_err(file_failure(path))?;
        json["files"][&*path.file_name().unwrap_or_default().to_string_lossy()] =
            String::from_utf8_lossy(&content).into();
    }
    Ok(json)
}
