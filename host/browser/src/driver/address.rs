//! The URLs that may be opened, as people type them.

use tabwright_registry::Code;
use url::Url;

use crate::Result;

/// Reads a URL as a person types it. With `relative`, a bare word is a page beside the current one.
pub(super) fn web_address(text: &str, base: Option<&Url>, relative: bool) -> Result<Url> {
    let text = text.trim();
    let authority = text.split(['/', '?', '#']).next().unwrap_or_default();
    let has_port = authority.rsplit_once(':').is_some_and(|(_, port)| port.parse::<u16>().is_ok());
    let parsed = match (Url::parse(text), base) {
        (Ok(url), _) if url.has_host() || !has_port => Ok(url),
        (Err(url::ParseError::RelativeUrlWithoutBase), Some(base))
            if relative || text.starts_with(['/', '.', '?', '#']) =>
        {
            base.join(text)
        }
        (Ok(_) | Err(url::ParseError::RelativeUrlWithoutBase), _) if !authority.is_empty() => {
            Url::parse(&format!("http://{text}")).and_then(|url| match url.host() {
                Some(url::Host::Domain(name)) if name != "localhost" => {
                    Url::parse(&format!("https://{text}"))
                }
                _ => Ok(url),
            })
        }
        (parsed, _) => parsed,
    };
    let url = parsed.map_err(|error| {
        Code::Invalid.because(format!("{text:?} is not a URL ({error}); write one like https://example.com/"))
    })?;
    if matches!(url.scheme(), "http" | "https") || url.as_str() == "about:blank" {
        return Ok(url);
    }
    Err(Code::Denied
        .because(format!("{}: URLs cannot be opened; only http, https and about:blank can", url.scheme())))
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn addresses_are_read_as_people_type_them() {
        let base = Url::parse("https://shop.example/a/b").unwrap();
        for (text, relative, expected) in [
            ("example.com/x", false, "https://example.com/x"),
            ("localhost:3000", false, "http://localhost:3000/"),
            ("127.0.0.1:8080/x", false, "http://127.0.0.1:8080/x"),
            ("/cart", false, "https://shop.example/cart"),
            ("c.html", true, "https://shop.example/a/c.html"),
            ("about:blank", false, "about:blank"),
        ] {
            assert_eq!(web_address(text, Some(&base), relative).unwrap().as_str(), expected);
        }
    }

    #[test]
    fn only_the_web_is_opened() {
        for text in [
            "file:///etc/hosts",
            "javascript:alert(1)",
            " JavaScript:x",
            "data:text/html,x",
            "chrome://version",
            "view-source:https://example.com",
            "about:version",
        ] {
            assert_eq!(web_address(text, None, false).unwrap_err().code, Code::Denied, "{text}");
        }
        for text in ["", "two words", "http://", "/cart"] {
            assert_eq!(web_address(text, None, false).unwrap_err().code, Code::Invalid, "{text}");
        }
    }
}
