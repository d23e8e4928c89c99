use proptest::prelude::*;
use serde_json::{Value, json};
use url::Url;

use super::*;

fn list(text: &str) -> Vec<Permission> {
    text.split_whitespace().map(|word| word.parse().unwrap()).collect()
}

fn held(asked: &str, allowed: &str, settings: Value) -> Vec<Permission> {
    Grant::new(&list(asked), &list(allowed), settings.as_object().unwrap()).unwrap().permissions().to_vec()
}

#[test]
fn a_plugin_gets_what_was_both_asked_and_allowed() {
    assert_eq!(held("read input secret:a", "read script secret:b", json!({})), list("read"));
    assert_eq!(held("origin:*", "origin:a.example http:b.example", json!({})), list("origin:a.example"));
    assert_eq!(held("origin:a.example", "origin:*", json!({})), list("origin:a.example"));
    assert_eq!(held("origin:current", "origin:*", json!({})), []);
}

#[test]
fn a_named_origin_narrows_the_current_one() {
    let current = |asked, allowed, url| {
        let grant = Grant::new(&list(asked), &list(allowed), &Settings::new()).unwrap();
        grant.current(&Url::parse(url).unwrap()).map(|origin| origin.to_string())
    };
    let allowed = "origin:*.a.example http:b.example embedded:b.example";
    assert_eq!(current("origin:current", allowed, "https://www.a.example/x").unwrap(), "www.a.example");
    assert_eq!(current("origin:current", allowed, "https://b.example/"), None);
    assert_eq!(current("read", allowed, "https://a.example/"), None);
}

#[test]
fn settings_fill_in_origins_and_secret_names() {
    let asked = "origin:{settings.site} http:{settings.team}.api.example secret:{settings.key}";
    let settings =
        json!({"site": ["https://a.example/browse?x", "*.b.example"], "team": "red", "key": "token"});
    assert_eq!(
        held(asked, asked, settings),
        list("origin:a.example origin:*.b.example http:red.api.example secret:token")
    );
    assert_eq!(held(asked, asked, json!({})), []);
}

#[test]
fn a_template_cannot_widen_a_setting_into_a_public_suffix() {
    let asked = list("origin:*.{settings.region}");
    assert!(Grant::new(&asked, &asked, json!({"region": "de"}).as_object().unwrap()).is_err());
}

#[test]
fn the_dangerous_ones() {
    let dangerous = |asked: &str| {
        let asked = list(asked);
        asked.iter().filter(|permission| permission.danger(&asked).is_some()).cloned().collect::<Vec<_>>()
    };
    assert_eq!(dangerous("read input origin:*.a.example http:b.example embedded:* secret:x"), []);
    assert_eq!(dangerous("script origin:* http:*.co.uk read"), list("script origin:* http:*.co.uk"));
    assert_eq!(
        dangerous("origin:current read http:a.example origin:{settings.site}"),
        list("http:a.example origin:{settings.site}")
    );
}

#[test]
fn malformed_permissions_are_errors() {
    for text in
        ["", "Read", "origin", "origin:", "origin:a/b", "http://a.example", "secret:", "origin:{settings.}"]
    {
        assert!(text.parse::<Permission>().is_err(), "{text}");
    }
    let named_current: Permission = "origin:https://current".parse().unwrap();
    assert_eq!(named_current.to_string().parse(), Ok(named_current));
}

const PATTERN: &str = r"((http|https|http\*)://)?(\*|(\*\.)?([ab]\.)?[ab]\.example)(:(80|443|81|\*))?";

proptest! {
    #![proptest_config(ProptestConfig { rng_seed: proptest::test_runner::RngSeed::Fixed(1), ..Default::default() })]

    #[test]
    fn what_parses_prints_as_itself(text in r"(origin:|http:|secret:|embedded:)?(\{settings\.[a-z]{0,2}\})?\PC{0,6}") {
        if let Ok(permission) = text.parse::<Permission>() {
            prop_assert_eq!(permission.to_string().parse(), Ok(permission.clone()));
            prop_assert!(!permission.to_string().contains(['\'', '$', '`', ' ', ';']));
        }
    }

    #[test]
    fn a_grant_never_reaches_past_either_list(asked in PATTERN, allowed in PATTERN) {
        let (asked, allowed) = (list(&format!("origin:{asked}")), list(&format!("origin:{allowed}")));
        let reaches = |one: &[Permission], other: &[Permission], url: &Url| {
            Grant::new(one, other, &Settings::new()).unwrap().origins().any(|pattern| pattern.matches(url))
        };
        for scheme in ["http", "https"] {
            for host in ["a.example", "b.example", "a.a.example", "b.a.example", "a.b.example"] {
                for port in [80, 443, 81] {
                    let url = format!("{scheme}://{host}:{port}").parse().unwrap();
                    let both = reaches(&asked, &asked, &url) && reaches(&allowed, &allowed, &url);
                    prop_assert!(!reaches(&asked, &allowed, &url) || both, "{}", url);
                }
            }
        }
    }
}
