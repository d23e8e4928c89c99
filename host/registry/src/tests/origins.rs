use proptest::prelude::*;
use url::Url;

use crate::OriginPattern;

fn matches(pattern: &str, url: &str) -> bool {
    pattern.parse::<OriginPattern>().unwrap().matches(&url.parse().unwrap())
}

#[test]
fn patterns_match_their_origins_and_no_lookalikes() {
    for (pattern, url, expected) in [
        ("example.com", "https://example.com/a?b", true),
        ("example.com", "https://EXAMPLE.com:443", true),
        ("example.com", "wss://example.com", true),
        ("example.com", "http://example.com", false),
        ("example.com", "https://example.com:8443", false),
        ("example.com", "https://www.example.com", false),
        ("example.com", "https://example.com@other.test", false),
        ("*.example.com", "https://example.com", true),
        ("*.example.com", "https://a.b.example.com", true),
        ("*.example.com", "https://notexample.com", false),
        ("*.example.com", "https://example.com.other.test", false),
        ("http://127.0.0.1:*", "http://127.0.0.1:9", true),
        ("http://127.0.0.1:*", "http://localhost:9", false),
        ("http://[::1]:8080", "http://[::1]:8080", true),
        ("http*://example.com", "http://example.com", true),
        ("bücher.example", "https://xn--bcher-kva.example", true),
        ("*", "http://anything.test:1", true),
        ("*", "file:///notes.txt", false),
        ("*", "about:blank", false),
        ("*", "data:text/html,hi", false),
    ] {
        assert_eq!(matches(pattern, url), expected, "{pattern} on {url}");
    }
}

#[test]
fn malformed_patterns_are_errors() {
    for text in [
        "",
        "ftp://a.test",
        "a.test/path",
        "a.*.test",
        "*a.test",
        "a.test:port",
        "*.127.0.0.1",
        "a b",
        "u@a.test",
    ] {
        assert!(text.parse::<OriginPattern>().is_err(), "{text}");
    }
}

#[test]
fn whole_suffixes_are_broad() {
    let broad = |text: &str| text.parse::<OriginPattern>().unwrap().is_broad();
    assert!(["*", "https://*", "*.com", "*.co.uk", "*.github.io"].into_iter().all(broad));
    assert!(!["example.com", "*.example.com", "*.example.co.uk", "*.localhost"].into_iter().any(broad));
}

proptest! {
    #![proptest_config(super::seeded())]

    #[test]
    fn what_parses_prints_as_itself(text in r"((http|https|http\*)://)?(\*\.)?[a-c0-9.*\[\]:-]{1,8}(:(80|443|81|\*))?|\PC{0,20}") {
        if let Ok(pattern) = text.parse::<OriginPattern>() {
            prop_assert_eq!(pattern.to_string().parse(), Ok(pattern));
        }
    }

    #[test]
    fn the_pattern_of_a_url_matches_exactly_its_origin(
        one in r"https?://[ab]\.(test|example)(:(80|443|81))?",
        other in r"https?://[ab]\.(test|example)(:(80|443|81))?",
    ) {
        let (one, other): (Url, Url) = (one.parse().unwrap(), other.parse().unwrap());
        prop_assert_eq!(OriginPattern::of(&one).unwrap().matches(&other), one.origin() == other.origin());
    }

    #[test]
    fn a_wildcard_stops_at_a_label(apex in r"[a-z]{1,6}\.test", label in "[a-w]{1,6}") {
        let pattern = format!("*.{apex}");
        let urls = [format!("https://{label}.{apex}"), format!("https://{label}{apex}"), format!("https://{apex}.{label}x")];
        prop_assert_eq!(urls.map(|url| matches(&pattern, &url)), [true, false, false]);
    }
}
