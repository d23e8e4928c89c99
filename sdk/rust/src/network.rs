//! HTTP requests. Any status is a response; only a request that got no answer fails.

use std::borrow::Cow;
use std::time::Duration;

use serde::Serialize;
use serde::de::DeserializeOwned;
use serde_json::json;

use crate::Failure;
use crate::host::network as host;

/// A request, which [`fetch`](Self::fetch) or [`send`](Self::send) carries out.
#[derive(Clone, Debug)]
#[must_use]
pub struct Request {
    message: host::Request,
    timeout: Option<Duration>,
    follow_redirects: bool,
}

impl Request {
    /// A request with no headers and no body.
    pub fn new(method: &str, url: impl Into<String>) -> Self {
        let message = host::Request { method: method.into(), url: url.into(), headers: vec![], body: vec![] };
        Self { message, timeout: None, follow_redirects: true }
    }

    /// A GET request.
    pub fn get(url: impl Into<String>) -> Self {
        Self::new("GET", url)
    }

    /// A POST request.
    pub fn post(url: impl Into<String>) -> Self {
        Self::new("POST", url)
    }

    /// Adds a header. `<secret>NAME</secret>` in its value sends that secret, given `secret:NAME`.
    pub fn header(mut self, name: impl Into<String>, value: impl Into<String>) -> Self {
        self.message.headers.push((name.into(), value.into()));
        self
    }

    /// Sets the body.
    pub fn body(mut self, body: impl Into<Vec<u8>>) -> Self {
        self.message.body = body.into();
        self
    }

    /// Sets a JSON body and its content type.
    pub fn json(self, body: impl Serialize) -> Result<Self, Failure> {
        Ok(self.header("content-type", "application/json").body(serde_json::to_vec(&body)?))
    }

    /// Gives up sooner than the call's own deadline.
    pub fn timeout(self, timeout: Duration) -> Self {
        Self { timeout: Some(timeout), ..self }
    }

    /// Whether to follow redirects, as it does by default.
    pub fn follow_redirects(self, follow_redirects: bool) -> Self {
        Self { follow_redirects, ..self }
    }

    /// Sends it as the logged-in user; the URL may be relative to the current page.
    /// Needs `fetch` for GET and HEAD, and `fetch-write` for any other method.
    pub fn fetch(&self) -> Result<Response, Failure> {
        Ok(Response::of(host::fetch(&self.message, Some(&self.options()))?))
    }

    /// Sends it with no cookies. Needs an `http:PATTERN` that matches the URL.
    pub fn send(&self) -> Result<Response, Failure> {
        Ok(Response::of(host::send(&self.message, Some(&self.options()))?))
    }

    fn options(&self) -> String {
        let timeout_ms = self.timeout.map(crate::context::millis);
        json!({ "timeout_ms": timeout_ms, "follow_redirects": self.follow_redirects }).to_string()
    }
}

/// A server's answer.
#[derive(Clone, Debug)]
pub struct Response {
    /// The address that answered, after redirects.
    pub url: String,
    /// The HTTP status.
    pub status: u16,
    /// With names in lower case, and without `set-cookie`.
    pub headers: Vec<(String, String)>,
    /// The whole body.
    pub body: Vec<u8>,
}

impl Response {
    fn of(host::Response { url, status, headers, body }: host::Response) -> Self {
        Self { url, status, headers, body }
    }

    /// Whether the status is 2xx.
    pub fn ok(&self) -> bool {
        (200..300).contains(&self.status)
    }

    /// The first header of that name.
    pub fn header(&self, name: &str) -> Option<&str> {
        self.headers.iter().find(|(key, _)| key.eq_ignore_ascii_case(name)).map(|(_, value)| value.as_str())
    }

    /// The body as UTF-8.
    pub fn text(&self) -> Cow<'_, str> {
        String::from_utf8_lossy(&self.body)
    }

    /// The body as JSON.
    pub fn json<T: DeserializeOwned>(&self) -> Result<T, Failure> {
        Ok(serde_json::from_slice(&self.body)?)
    }
}
