//! The requests that the host makes for a plugin. Every hop is checked as if it were the first.

mod address;
mod headers;

use reqwest::header::{self, HeaderValue};
use reqwest::{Method, StatusCode};
use tabwright_registry::{Code, Failure, OriginPattern};
use tokio::sync::OnceCell;
use url::Url;

use self::address::{Guard, PrivateAddress};
use crate::access::Access;
use crate::imports::wit::network::{Request, Response};
use crate::limits;

/// A plugin's connections. They are not shared, since each was vetted against one grant.
#[derive(Default)]
pub struct Client(OnceCell<reqwest::Client>);

/// Whose request it is.
#[derive(Clone, Copy, PartialEq)]
pub(crate) enum Identity {
    /// The logged-in user's, under `fetch` or `fetch-write`.
    User,
    /// Nobody's, under `http:`.
    Anonymous,
}

struct Hop {
    method: Method,
    url: Url,
    headers: Vec<(String, String)>,
    body: bytes::Bytes,
}

pub(crate) async fn exchange(
    access: &Access,
    identity: Identity,
    request: Request,
    follow: bool,
) -> Result<Response, Failure> {
    limits::check_size("the request's body", request.body.len(), limits::BODY_BYTES)?;
    let method = Method::from_bytes(request.method.to_ascii_uppercase().as_bytes()).ok();
    // TRACE echoes the cookies, and CONNECT opens a tunnel.
    let method = method.filter(|method| !matches!(method.as_str(), "TRACE" | "TRACK" | "CONNECT"));
    let method = method.ok_or_else(|| Code::Invalid.because("that request method is not supported"))?;
    let url = access.url(&request.url)?;
    let mut hop = Hop { method, url, headers: request.headers, body: request.body.into() };
    let mut senders = Vec::new();
    for _ in 0..=limits::REDIRECTS {
        senders.extend(OriginPattern::of(&hop.url));
        let response = hop.send(access, identity).await?;
        let location = response.headers().get(header::LOCATION).filter(|_| follow);
        let next =
            location.and_then(|location| hop.url.join(&String::from_utf8_lossy(location.as_bytes())).ok());
        match (response.status().as_u16(), next) {
            (301 | 302 | 303 | 307 | 308, Some(next)) => hop.redirect(response.status(), next),
            _ => return read(access, &senders, response).await,
        }
    }
    Err(Code::Network.because(format!("the request was redirected more than {} times", limits::REDIRECTS)))
}

impl Hop {
    async fn send(&self, access: &Access, identity: Identity) -> Result<reqwest::Response, Failure> {
        let url = &self.url;
        let origin = OriginPattern::of(url).filter(|_| matches!(url.scheme(), "http" | "https"));
        let origin =
            origin.ok_or_else(|| Code::Denied.because("a request must go to an http or https URL"))?;
        access.browser.options().require_allowed(url)?;
        let credentials = match identity {
            Identity::User => Some(access.driver.credentials(url, self.writes()).await?),
            Identity::Anonymous if access.setup.grant.http().any(|granted| granted.matches(url)) => None,
            Identity::Anonymous => {
                let message = format!("requests to {} are not granted", url.origin().ascii_serialization());
                return Err(Failure::needs(format!("http:{origin}"), message));
            }
        };
        let mut headers = headers::outgoing(access, identity, url, &self.headers)?;
        let agent = credentials.as_ref().map_or("Tabwright", |credentials| &credentials.user_agent);
        if let Ok(agent) = HeaderValue::from_str(agent) {
            headers.entry(header::USER_AGENT).or_insert(agent);
        }
        if let Some(Ok(cookie)) = credentials.and_then(|given| given.cookie).map(HeaderValue::try_from) {
            headers.insert(header::COOKIE, cookie);
        }

        let guard = Guard::new(access.setup.grant.spelled());
        let is_current = identity == Identity::User && access.current.as_ref() == Some(&origin);
        let private = |refused: &PrivateAddress| refused.denial(identity);
        if !is_current {
            guard.check_literal(url).map_err(|refused| private(&refused))?;
        }
        let client = access.setup.client.0.get_or_try_init(|| connect(guard)).await?;
        let mut request = client.request(self.method.clone(), url.clone()).headers(headers);
        if !self.body.is_empty() || !self.method.is_safe() {
            request = request.header(header::CONTENT_LENGTH, self.body.len()).body(self.body.clone());
        }
        let response = request
            .send()
            .await
            .map_err(|error| PrivateAddress::behind(&error).map_or_else(|| failed(url, &error), private))?;

        let cookies = response.headers().get_all(header::SET_COOKIE).iter();
        let cookies: Vec<_> =
            cookies.map(|cookie| String::from_utf8_lossy(cookie.as_bytes()).into_owned()).collect();
        if identity == Identity::User && !cookies.is_empty() {
            access.driver.store_cookies(url, &cookies).await?;
        }
        Ok(response)
    }

    fn writes(&self) -> bool {
        !matches!(self.method, Method::GET | Method::HEAD)
            || !self.body.is_empty()
            || self.headers.iter().any(|(name, _)| headers::overrides_method(name))
    }

    /// As a browser does it.
    fn redirect(&mut self, status: StatusCode, next: Url) {
        let becomes_get = match status {
            StatusCode::SEE_OTHER => self.method != Method::HEAD,
            StatusCode::MOVED_PERMANENTLY | StatusCode::FOUND => self.method == Method::POST,
            _ => false,
        };
        if becomes_get {
            (self.method, self.body) = (Method::GET, bytes::Bytes::new());
            self.headers.retain(|(name, _)| !name.to_ascii_lowercase().starts_with("content-"));
        }
        if next.origin() != self.url.origin() {
            self.headers.retain(|(name, value)| !headers::is_credential(name, value));
        }
        self.url = next;
    }
}

/// A proxy would resolve names itself, out of the guard's sight, so none is used.
async fn connect(guard: Guard) -> Result<reqwest::Client, Failure> {
    let builder = reqwest::Client::builder().no_proxy().redirect(reqwest::redirect::Policy::none());
    let cannot =
        |error: &dyn std::fmt::Display| Code::Network.because(format!("requests cannot be made: {error}"));
    // Building reads the system's certificates from disk.
    let built = tokio::task::spawn_blocking(|| builder.dns_resolver(guard).build()).await;
    built.map_err(|error| cannot(&error))?.map_err(|error| cannot(&error))
}

/// Any of the `senders` may have put a secret of its own into the answer, or into the URL that led to it.
async fn read(
    access: &Access,
    senders: &[OriginPattern],
    mut response: reqwest::Response,
) -> Result<Response, Failure> {
    let url = response.url().clone();
    let mut body = Vec::new();
    while let Some(chunk) = response.chunk().await.map_err(|error| failed(&url, &error))? {
        limits::check_size("the response's body", body.len() + chunk.len(), limits::BODY_BYTES)?;
        body.extend_from_slice(&chunk);
    }
    let secrets = access.secrets().known_to(senders);
    Ok(Response {
        url: secrets.redact(url.as_str()).into_owned(),
        status: response.status().as_u16(),
        headers: headers::incoming(&secrets, response.headers()),
        body: secrets.redact_bytes(body),
    })
}

fn failed(url: &Url, error: &reqwest::Error) -> Failure {
    let causes = std::iter::successors(Some(error as &dyn std::error::Error), |error| error.source());
    let cause = causes.last().map(ToString::to_string).unwrap_or_default();
    Code::Network.because(format!("the request to {} failed: {cause}", url.origin().ascii_serialization()))
}
