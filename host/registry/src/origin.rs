//! The one origin pattern behind action filters, grants, secrets and the allowlist.

use std::fmt;
use std::str::FromStr;

use serde::{Deserialize, Serialize};
use url::{Host, Url};

/// A set of web origins: `example.com` (https, that host), `*.example.com` (the apex and its
/// subdomains), `http://127.0.0.1:*`, `http*://example.com` or `*` (every http and https origin).
#[derive(Clone, Debug, PartialEq, Eq, Hash, Serialize, Deserialize)]
#[serde(try_from = "String", into = "String")]
pub struct OriginPattern {
    schemes: Schemes,
    hosts: Hosts,
    ports: Ports,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
enum Schemes {
    Http,
    Https,
    Both,
}

#[derive(Clone, Debug, PartialEq, Eq, Hash)]
enum Hosts {
    Any,
    Exact(Host),
    Under(String),
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
enum Ports {
    Any,
    Default,
    Exact(u16),
}

/// Text that is not an [`OriginPattern`].
#[derive(Clone, Debug, PartialEq, Eq, thiserror::Error)]
#[error(
    "{text:?} is not an origin pattern: {reason}; write one like example.com, *.example.com or http://127.0.0.1:*"
)]
pub struct PatternError {
    text: String,
    reason: &'static str,
}

impl OriginPattern {
    /// The pattern that matches the origin of `url` alone, if that is an http or https origin.
    pub fn of(url: &Url) -> Option<Self> {
        let (schemes, host, port) = web_origin(url)?;
        Some(Self { schemes, hosts: Hosts::Exact(host), ports: Ports::on(schemes, port) })
    }

    /// Whether the origin of `url` is in the set. A WebSocket counts as its http or https twin.
    pub fn matches(&self, url: &Url) -> bool {
        let Some((scheme, host, port)) = web_origin(url) else { return false };
        let host_fits = match (&self.hosts, &host) {
            (Hosts::Any, _) => true,
            (Hosts::Exact(expected), _) => *expected == host,
            (Hosts::Under(apex), Host::Domain(name)) => {
                name.strip_suffix(apex.as_str()).is_some_and(|rest| rest.is_empty() || rest.ends_with('.'))
            }
            (Hosts::Under(_), _) => false,
        };
        let port_fits = match self.ports {
            Ports::Any => true,
            Ports::Default => Ports::on(scheme, port) == Ports::Default,
            Ports::Exact(expected) => expected == port,
        };
        host_fits && port_fits && (self.schemes == scheme || self.schemes == Schemes::Both)
    }

    /// The origins that both patterns match, if there are any.
    pub fn intersection(&self, other: &Self) -> Option<Self> {
        fn narrower<'a, T>(a: &'a T, b: &'a T, covers: impl Fn(&T, &T) -> bool) -> Option<&'a T> {
            if covers(a, b) { Some(b) } else { covers(b, a).then_some(a) }
        }
        let schemes = *narrower(&self.schemes, &other.schemes, |a, b| a == b || *a == Schemes::Both)?;
        let hosts = narrower(&self.hosts, &other.hosts, |a, b| match (a, b) {
            (Hosts::Under(apex), Hosts::Under(name) | Hosts::Exact(Host::Domain(name))) => {
                name == apex || name.ends_with(&format!(".{apex}"))
            }
            _ => a == b || *a == Hosts::Any,
        })?;
        let on_scheme = |ports| if let Ports::Exact(port) = ports { Ports::on(schemes, port) } else { ports };
        let ports =
            *narrower(&on_scheme(self.ports), &on_scheme(other.ports), |a, b| a == b || *a == Ports::Any)?;
        Some(Self { schemes, hosts: hosts.clone(), ports })
    }

    /// Whether it matches every host, or a whole public suffix such as `*.co.uk`.
    pub fn is_broad(&self) -> bool {
        match &self.hosts {
            Hosts::Any => true,
            Hosts::Exact(_) => false,
            // A suffix can also be listed by wildcard, so ask about a name below the apex.
            Hosts::Under(apex) => {
                let below = format!("x.{apex}");
                apex != "localhost" && psl::domain_str(&below).is_none_or(|site| site.len() > apex.len())
            }
        }
    }

    /// The host that the pattern spells out, if it has no wildcard there.
    pub fn host(&self) -> Option<&Host> {
        match &self.hosts {
            Hosts::Exact(host) => Some(host),
            _ => None,
        }
    }

    /// The same set as rules of Chromium's `--proxy-bypass-list`.
    pub fn bypass_rules(&self) -> Vec<String> {
        let hosts = match &self.hosts {
            Hosts::Any => vec!["*".to_owned()],
            Hosts::Exact(host) => vec![host.to_string()],
            Hosts::Under(apex) => vec![apex.clone(), format!("*.{apex}")],
        };
        let schemes: &[(&str, u16)] = match self.schemes {
            Schemes::Http => &[("http", 80), ("ws", 80)],
            Schemes::Https => &[("https", 443), ("wss", 443)],
            Schemes::Both => &[("http", 80), ("ws", 80), ("https", 443), ("wss", 443)],
        };
        let rule = |host: &String, (scheme, default): &(&str, u16)| match self.ports {
            Ports::Any => format!("{scheme}://{host}"),
            Ports::Default => format!("{scheme}://{host}:{default}"),
            Ports::Exact(port) => format!("{scheme}://{host}:{port}"),
        };
        hosts.iter().flat_map(|host| schemes.iter().map(move |scheme| rule(host, scheme))).collect()
    }

    /// The same set in the syntax of the web's `URLPattern`.
    pub fn url_patterns(&self) -> Vec<String> {
        let any_port = if self.ports == Ports::Any { ":*" } else { "" };
        let pattern = |rule: String| match rule.split_once('[').and_then(|(_, rest)| rest.split_once(']')) {
            Some((address, _)) => rule.replace(address, &address.replace(':', "\\:")) + any_port,
            None => rule + any_port,
        };
        self.bypass_rules().into_iter().map(pattern).collect()
    }
}

impl Ports {
    fn on(schemes: Schemes, port: u16) -> Self {
        match (schemes, port) {
            (Schemes::Http, 80) | (Schemes::Https, 443) => Self::Default,
            _ => Self::Exact(port),
        }
    }
}

fn web_origin(url: &Url) -> Option<(Schemes, Host, u16)> {
    let url::Origin::Tuple(scheme, host, port) = url.origin() else { return None };
    match scheme.as_str() {
        "http" | "ws" => Some((Schemes::Http, host, port)),
        "https" | "wss" => Some((Schemes::Https, host, port)),
        _ => None,
    }
}

impl FromStr for OriginPattern {
    type Err = PatternError;

    fn from_str(text: &str) -> Result<Self, PatternError> {
        let fail = |reason| PatternError { text: text.to_owned(), reason };
        if text == "*" {
            return Ok(Self { schemes: Schemes::Both, hosts: Hosts::Any, ports: Ports::Any });
        }
        let (scheme, authority) = text.split_once("://").unwrap_or(("https", text));
        let schemes = match scheme.to_ascii_lowercase().as_str() {
            "http" => Schemes::Http,
            "https" => Schemes::Https,
            "http*" => Schemes::Both,
            _ => return Err(fail("the scheme must be http, https or http*")),
        };
        let authority = authority.strip_suffix('/').unwrap_or(authority);
        if authority.contains(['/', '?', '#', '@']) {
            return Err(fail("an origin has no path, query or user name"));
        }
        let (host, ports) = match authority.rsplit_once(':').filter(|_| !authority.ends_with(']')) {
            None => (authority, Ports::Default),
            Some((host, "*")) => (host, Ports::Any),
            Some((host, port)) => {
                let port = port.parse().map_err(|_| fail("the port must be a number up to 65535, or *"))?;
                (host, Ports::on(schemes, port))
            }
        };
        let name = host.strip_prefix("*.");
        let hosts = match Host::parse(name.unwrap_or(host)) {
            _ if host == "*" => Hosts::Any,
            Ok(Host::Domain(domain)) if !is_plain_name(&domain) => {
                return Err(fail("a host is a name or an address, with * only as its whole first label"));
            }
            Ok(Host::Domain(apex)) if name.is_some() => Hosts::Under(apex),
            Ok(_) if name.is_some() => return Err(fail("an address has no subdomains")),
            Ok(host) => Hosts::Exact(host),
            Err(_) => return Err(fail("the host is not a valid name or address")),
        };
        Ok(Self { schemes, hosts, ports })
    }
}

fn is_plain_name(domain: &str) -> bool {
    let plain = |byte: u8| byte.is_ascii_alphanumeric() || matches!(byte, b'-' | b'_');
    domain.split('.').all(|label| !label.is_empty() && label.bytes().all(plain))
}

impl fmt::Display for OriginPattern {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match (self.schemes, &self.hosts, self.ports) {
            (Schemes::Both, Hosts::Any, Ports::Any) => return f.write_str("*"),
            (Schemes::Both, ..) => f.write_str("http*://")?,
            (Schemes::Http, ..) => f.write_str("http://")?,
            (Schemes::Https, Hosts::Any, _) => f.write_str("https://")?,
            (Schemes::Https, ..) => {}
        }
        match &self.hosts {
            Hosts::Any => f.write_str("*")?,
            Hosts::Exact(host) => write!(f, "{host}")?,
            Hosts::Under(apex) => write!(f, "*.{apex}")?,
        }
        match self.ports {
            Ports::Any => f.write_str(":*"),
            Ports::Default => Ok(()),
            Ports::Exact(port) => write!(f, ":{port}"),
        }
    }
}

impl TryFrom<String> for OriginPattern {
    type Error = PatternError;

    fn try_from(text: String) -> Result<Self, PatternError> {
        text.parse()
    }
}

impl From<OriginPattern> for String {
    fn from(pattern: OriginPattern) -> Self {
        pattern.to_string()
    }
}
