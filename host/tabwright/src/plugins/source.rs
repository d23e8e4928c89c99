//! Where a plugin comes from: a file, an https URL or an OCI registry.

use std::fmt;
use std::fs::File;
use std::io::Read;
use std::path::{Path, PathBuf};
use std::time::Duration;

use futures::{Stream, StreamExt};
use oci_client::Reference;
use reqwest::redirect::Policy;
use tabwright_registry::{Code, Failure, one_line, quoted};
use tabwright_sandbox::limits::{FILE_BYTES, check_size};
use url::{Host, Url};

use super::oci;
use crate::config::{absolute, located};

pub(super) const PATIENCE: Duration = Duration::from_secs(20);
const MAX_REDIRECTS: usize = 10;

#[derive(Clone, Debug)]
pub(crate) enum Source {
    File(PathBuf),
    Web(Url),
    Registry(Reference),
}

impl Source {
    /// Reads a source as a person writes it. A relative path starts from `base`.
    pub fn parse(text: &str, base: &Path) -> Result<Self, Failure> {
        if text.starts_with("https://") || text.starts_with("http://") {
            let url = Url::parse(text).ok().filter(is_secure).ok_or_else(|| {
                Code::Invalid.because(format!(
                    "{} is not an https URL; plain http works only on loopback",
                    quoted(text)
                ))
            })?;
            return Ok(Self::Web(url));
        }
        let path = located(base, Path::new(text));
        if text.starts_with("oci://")
            || (oci::names_a_host(text) && !text.ends_with(".wasm") && !path.exists())
        {
            return oci::reference(text).map(Self::Registry);
        }
        Ok(Self::File(absolute(&path)))
    }

    /// As a config file in `base` spells it: a file below it is relative, so that the two can move together.
    pub fn spelled_from(&self, base: &Path) -> String {
        match self {
            Self::File(path) => match path.strip_prefix(base) {
                Ok(relative) => Path::new(".").join(relative).display().to_string(),
                Err(_) => self.to_string(),
            },
            Self::Web(url) => url.to_string(),
            Self::Registry(_) => self.to_string(),
        }
    }

    pub async fn fetch(&self) -> Result<Vec<u8>, Failure> {
        match self {
            Self::File(path) => read(path),
            Self::Web(url) => download(url).await,
            Self::Registry(reference) => oci::pull(reference).await,
        }
    }
}

/// For messages, which a model may read: without the login or the signed query of a URL.
impl fmt::Display for Source {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match self {
            Self::File(path) => path.display().fmt(f),
            Self::Web(url) => write!(f, "{}{}", url.origin().ascii_serialization(), url.path()),
            Self::Registry(reference) => write!(f, "oci://{}", reference.whole()),
        }
    }
}

/// Reads a plugin's file, and no more of it than the limit.
pub(super) fn read(path: &Path) -> Result<Vec<u8>, Failure> {
    let cannot = |error: std::io::Error| Code::Io.because(format!("the file cannot be read: {error}"));
    let file = File::open(path).map_err(cannot)?;
    let size = file.metadata().map_err(cannot)?.len() as usize;
    check_size("the file", size, FILE_BYTES)?;
    let mut content = Vec::with_capacity(size);
    file.take(FILE_BYTES as u64 + 1).read_to_end(&mut content).map_err(cannot)?;
    Ok(content)
}

pub(super) fn is_loopback(url: &Url) -> bool {
    match url.host() {
        Some(Host::Ipv4(address)) => address.is_loopback(),
        Some(Host::Ipv6(address)) => address.is_loopback(),
        host => host == Some(Host::Domain("localhost")),
    }
}

fn is_secure(url: &Url) -> bool {
    url.scheme() == "https" || is_loopback(url)
}

async fn download(url: &Url) -> Result<Vec<u8>, Failure> {
    let is_local = is_loopback(url);
    let redirects = Policy::custom(move |hop| match hop.url() {
        _ if hop.previous().len() > MAX_REDIRECTS => hop.error("too many redirects"),
        next if next.scheme() == "https" || (is_local && is_loopback(next)) => hop.follow(),
        _ => hop.error("it redirects to plain http"),
    });
    let client =
        reqwest::Client::builder().redirect(redirects).connect_timeout(PATIENCE).read_timeout(PATIENCE);
    let client = if is_local { client.no_proxy() } else { client };
    let request = client.user_agent("Tabwright").build().map_err(unreachable)?.get(url.clone());
    let response = request.send().await.and_then(reqwest::Response::error_for_status);
    let response = response.map_err(|error| unreachable(error.without_url()))?;
    let chunks = futures::stream::try_unfold(response, |mut response| async {
        Ok::<_, reqwest::Error>(response.chunk().await?.map(|chunk| (chunk, response)))
    });
    collect(chunks).await
}

pub(super) async fn collect<B: AsRef<[u8]>, E: std::error::Error>(
    chunks: impl Stream<Item = Result<B, E>>,
) -> Result<Vec<u8>, Failure> {
    let mut chunks = std::pin::pin!(chunks);
    let mut content = Vec::new();
    while let Some(chunk) = chunks.next().await {
        content.extend_from_slice(chunk.map_err(unreachable)?.as_ref());
        check_size("the file", content.len(), FILE_BYTES)?;
    }
    Ok(content)
}

/// A network error with its causes. Part of it may be a server's own text.
pub(super) fn unreachable(error: impl std::error::Error) -> Failure {
    let causes = std::iter::successors(Some(&error as &dyn std::error::Error), |error| error.source());
    Code::Network.because(one_line(&causes.map(ToString::to_string).collect::<Vec<_>>().join(": ")))
}
