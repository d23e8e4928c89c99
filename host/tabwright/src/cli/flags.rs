//! The flags that several commands share.

use std::path::PathBuf;

use tabwright_registry::{Failure, OriginPattern};
use url::Url;

use crate::config::AuditConfig;
use crate::plugins::{Assignment, Consent, Permission, PluginFile};
use crate::{Config, Host, HostBuilder};

#[derive(Clone, Default, clap::Args)]
pub(crate) struct ConfigFlag {
    /// Read settings from this file, in place of your own config file.
    #[arg(long, value_name = "FILE", env = "TABWRIGHT_CONFIG", global = true)]
    pub config: Option<PathBuf>,
}

impl ConfigFlag {
    pub fn load(&self) -> Result<Config, Failure> {
        Config::load(self.config.as_deref())
    }
}

#[derive(Clone, Default, clap::Args)]
pub(crate) struct ConsentFlags {
    /// Grant what the plugin asks for, except the dangerous permissions.
    #[arg(long)]
    pub approve: bool,
    /// Grant the plugin one permission, such as script or origin:example.com.
    #[arg(long, value_name = "PERMISSION")]
    pub allow: Vec<Permission>,
}

impl From<ConsentFlags> for Consent {
    fn from(ConsentFlags { approve, allow }: ConsentFlags) -> Self {
        Self { approve, allow }
    }
}

#[derive(Clone, Default, clap::Args)]
#[command(next_help_heading = "Session")]
pub(crate) struct SessionFlags {
    #[command(flatten)]
    pub file: ConfigFlag,
    /// Load a plugin for this run.
    #[arg(long, value_name = "FILE")]
    pub plugin: Vec<PathBuf>,
    #[command(flatten)]
    pub consent: ConsentFlags,
    /// Give that plugin a setting.
    #[arg(long, value_name = "KEY=VALUE", requires = "plugin")]
    pub set: Vec<Assignment>,
    /// Turn on an action that is off by default, such as evaluate.
    #[arg(long, value_name = "ACTION", value_delimiter = ',')]
    pub enable: Vec<String>,
    /// Leave an action out.
    #[arg(long, value_name = "ACTION", value_delimiter = ',')]
    pub exclude: Vec<String>,
    /// Show the browser's window.
    #[arg(long)]
    pub headed: bool,
    /// Add an argument to the browser's command line, as in --browser-arg=--lang=de.
    #[arg(long, value_name = "ARG", allow_hyphen_values = true)]
    pub browser_arg: Vec<String>,
    /// Keep logins in this folder.
    #[arg(long, value_name = "DIR", conflicts_with = "cdp_url")]
    pub profile: Option<PathBuf>,
    /// Attach to a running browser (http or ws).
    #[arg(long, value_name = "URL", value_parser = full_url)]
    pub cdp_url: Option<Url>,
    /// Send a header to that browser.
    #[arg(long, value_name = "NAME: VALUE", value_parser = header)]
    pub cdp_header: Vec<(String, String)>,
    /// Keep files, downloads and captures in this folder.
    #[arg(long, value_name = "DIR")]
    pub workspace: Option<PathBuf>,
    /// Let upload_file send this file, or the files in this folder.
    #[arg(long, value_name = "PATH")]
    pub allow_upload: Vec<PathBuf>,
    /// Let the browser reach only the origins named, such as *.example.com.
    #[arg(long, value_name = "PATTERN")]
    pub allow_origin: Vec<OriginPattern>,
    /// Offer the tools that pages declare through WebMCP.
    #[arg(long)]
    pub page_tools: bool,
    /// The model for `agent`, and for extract's query.
    #[arg(long, value_name = "NAME")]
    pub model: Option<String>,
    /// The base URL of the server that has it, such as http://localhost:8080/v1.
    #[arg(long, value_name = "URL", value_parser = full_url)]
    pub model_url: Option<Url>,
    /// Append the audit log to this file.
    #[arg(long, value_name = "FILE")]
    pub audit_log: Option<PathBuf>,
}

impl SessionFlags {
    /// The settings, with these flags over the environment and the file.
    pub fn config(&self) -> Result<Config, Failure> {
        let (mut config, flags) = (self.file.load()?, self.clone());
        config.exclude.retain(|name| !flags.enable.contains(name));
        config.enable.extend(flags.enable);
        config.exclude.extend(flags.exclude);
        config.uploads.extend(flags.allow_upload);
        config.workspace = flags.workspace.or(config.workspace);
        if !flags.allow_origin.is_empty() {
            config.allowlist = flags.allow_origin;
        }
        if flags.audit_log.is_some() {
            config.audit = AuditConfig { file: flags.audit_log, disabled: false };
        }
        if flags.plugin.is_empty() && !flags.consent.allow.is_empty() {
            tracing::warn!(
                "--allow is for --plugin files; an installed one takes `tabwright plugin config NAME --allow`"
            );
        }
        config.plugin_files.extend(flags.plugin.into_iter().map(|path| PluginFile {
            path,
            consent: flags.consent.clone().into(),
            assignments: flags.set.clone(),
            ..PluginFile::default()
        }));
        config.model.name = flags.model.or(config.model.name);
        config.model.url = flags.model_url.or(config.model.url);
        let browser = &mut config.browser;
        browser.page_tools |= flags.page_tools;
        browser.headed |= flags.headed;
        browser.args.extend(flags.browser_arg);
        if flags.profile.is_some() || flags.cdp_url.is_some() {
            // The file's headers are credentials for the file's browser.
            if flags.cdp_url != browser.cdp_url {
                browser.cdp_headers.clear();
            }
            (browser.profile, browser.cdp_url) = (flags.profile, flags.cdp_url);
        }
        browser.cdp_headers.extend(flags.cdp_header);
        Ok(config)
    }

    /// A host with those settings, yet to be built.
    pub fn builder(&self) -> Result<HostBuilder, Failure> {
        Ok(Host::builder().config(self.config()?))
    }
}

/// `localhost:9222` parses as a URL too, of the scheme `localhost`.
pub(super) fn full_url(text: &str) -> Result<Url, &'static str> {
    let url = Url::parse(text).ok().filter(|url| url.has_host() || url.scheme() == "about");
    url.ok_or("write the whole URL, such as https://example.com or http://localhost:9222")
}

fn header(text: &str) -> Result<(String, String), &'static str> {
    let (name, value) = text.split_once(':').ok_or("write it as 'Name: value'")?;
    Ok((name.trim().to_owned(), value.trim().to_owned()))
}
