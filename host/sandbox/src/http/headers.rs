//! Which headers a plugin may set and see.

use reqwest::header::{HeaderMap, HeaderName, HeaderValue};
use tabwright_registry::{Code, Failure, Secrets, Sink, quoted};
use url::Url;

use super::Identity;
use crate::access::Access;
use crate::{Permission, limits};

/// These frame or route a request. `accept-encoding` could hide an echoed secret from redaction.
const THE_HOSTS: [&str; 11] = [
    "accept-encoding",
    "connection",
    "content-length",
    "expect",
    "host",
    "keep-alive",
    "proxy-authorization",
    "te",
    "trailer",
    "transfer-encoding",
    "upgrade",
];

pub fn outgoing(
    access: &Access,
    identity: Identity,
    url: &Url,
    given: &[(String, String)],
) -> Result<HeaderMap, Failure> {
    limits::check_count("headers", given.len(), limits::LIST_ITEMS)?;
    let size = given.iter().map(|(name, value)| name.len() + value.len()).sum();
    limits::check_size("the size of the headers", size, limits::ARGUMENT_BYTES)?;
    let mut headers = HeaderMap::new();
    for (name, value) in given {
        let invalid = |problem| Code::Invalid.because(format!("the header {} {problem}", quoted(name)));
        let name = HeaderName::try_from(name).map_err(|_| invalid("has a malformed name"))?;
        if THE_HOSTS.contains(&name.as_str()) || (identity == Identity::User && name == "cookie") {
            continue;
        }
        for secret in Secrets::names_in(value) {
            access.require(Permission::Secret(secret.to_owned()))?;
        }
        let value = access.secrets().expand(value, url, Sink::Header)?;
        headers.append(name, HeaderValue::try_from(value).map_err(|_| invalid("has a malformed value"))?);
    }
    Ok(headers)
}

pub fn incoming(secrets: &Secrets, headers: &HeaderMap) -> Vec<(String, String)> {
    let shown = headers.iter().filter(|(name, _)| !name.as_str().starts_with("set-cookie"));
    let text = |value: &HeaderValue| secrets.redact(&String::from_utf8_lossy(value.as_bytes())).into_owned();
    shown.map(|(name, value)| (secrets.redact(name.as_str()).into_owned(), text(value))).collect()
}

/// Many servers let these turn a GET into any other method.
pub fn overrides_method(name: &str) -> bool {
    let name = name.to_ascii_lowercase().replace('_', "-");
    matches!(name.as_str(), "x-http-method" | "x-http-method-override" | "x-method-override")
}

/// Whether a header stays behind when a redirect leaves the origin.
pub fn is_credential(name: &str, value: &str) -> bool {
    name.eq_ignore_ascii_case("authorization")
        || name.eq_ignore_ascii_case("cookie")
        || !Secrets::names_in(value).is_empty()
}
