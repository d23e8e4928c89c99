use percent_encoding::{NON_ALPHANUMERIC, utf8_percent_encode};
use proptest::prelude::*;
use serde_json::json;

use super::*;

fn secrets(pairs: &[(&str, &str)]) -> Secrets {
    let origins = || vec!["shop.example".parse().unwrap()];
    pairs
        .iter()
        .map(|(name, value)| Secret::new(name, value, SecretKind::of(name), origins()).unwrap())
        .collect()
}

fn shop() -> Url {
    "https://shop.example/login".parse().unwrap()
}

#[test]
fn a_secret_goes_only_to_its_origins() {
    let secrets = secrets(&[("user", "ada")]);
    assert_eq!(secrets.expand("<secret>user</secret>@x", &shop(), Sink::Field).unwrap(), "ada@x");
    for elsewhere in ["http://shop.example", "https://shop.example.org", "about:blank"] {
        let refusal = secrets.expand("<secret>user</secret>", &elsewhere.parse().unwrap(), Sink::Field);
        assert_eq!(refusal.unwrap_err().code, Code::Denied);
    }
}

#[test]
fn a_password_goes_only_into_a_password_field() {
    let secrets = secrets(&[("shop_password", "hunter22")]);
    let expand = |sink| secrets.expand("<secret>shop_password</secret>", &shop(), sink);
    assert_eq!(expand(Sink::PasswordField).unwrap(), "hunter22");
    assert!(expand(Sink::Field).is_err() && expand(Sink::Header).is_err());
}

#[test]
fn a_missing_secret_is_an_error_and_a_value_is_not_expanded_again() {
    let secrets = secrets(&[("a", "<secret>b</secret>")]);
    assert_eq!(secrets.expand("<secret>b</secret>", &shop(), Sink::Field).unwrap_err().code, Code::Invalid);
    assert_eq!(secrets.expand("<secret>a</secret>", &shop(), Sink::Field).unwrap(), "<secret>b</secret>");
}

#[test]
fn a_seed_stands_for_the_current_code() {
    let seed = "gezd gnbv gy3t qojq gezd gnbv gy3t qojq";
    // The SHA-1 test vector of RFC 6238.
    assert_eq!(totp(seed).unwrap().generate(59).to_string(), "287082");
    let secrets = secrets(&[("shop_bu_2fa_code", seed)]);
    let code = secrets.expand("<secret>shop_bu_2fa_code</secret>", &shop(), Sink::Field).unwrap();
    assert!(code.len() == 6 && code.bytes().all(|byte| byte.is_ascii_digit()));
    assert_eq!(secrets.redact(&code), "<secret>shop_bu_2fa_code</secret>");
    assert!(Secret::new("x", "not base32!", SecretKind::Totp, vec!["*".parse().unwrap()]).is_err());
}

#[test]
fn escaped_forms_are_redacted() {
    let secrets = secrets(&[("key", "a&b \"c\"_é*9")]);
    for form in [
        "a&b \"c\"_é*9",
        "a%26b+%22c%22_%C3%A9*9",
        "a%2526b%2520%2522c%2522_%25c3%25a9%252A9",
        r#"a&b \"c\"_\u00e9*9"#,
        "a&amp;b &quot;c&#34;_é*9",
        "a&b\n   \"c\"\\_é\\*9",
        "A&B \"C\"_É*9",
    ] {
        assert_eq!(secrets.redact(&format!("x={form};")), "x=<secret>key</secret>;", "{form}");
    }
}

#[test]
fn a_value_cut_short_is_redacted_but_cannot_be_guessed_by_prefix() {
    let secrets = secrets(&[("token", "tok_0123456789abcdef")]);
    assert_eq!(secrets.redact("is tok_0123456789…"), "is <secret>token</secret>…");
    assert_eq!(secrets.redact("is tok_0…"), "is tok_0…");
}

#[test]
fn short_values_spare_words_refs_and_placeholders() {
    let secrets = secrets(&[("a", "e1"), ("b", "ref"), ("c", "secret"), ("pin", "1234")]);
    let line = "- link \"prefer e12\" [ref=e1] [ref=e1234] e12345 <secret>a</secret>";
    assert_eq!(secrets.redact(line), line);
    assert_eq!(secrets.redact("e1, 1234"), "<secret>a</secret>, <secret>pin</secret>");
}

#[test]
fn overlapping_values_leave_nothing_behind() {
    let secrets = secrets(&[("a", "alpha-beta"), ("b", "beta-gamma"), ("c", "alpha")]);
    assert_eq!(secrets.redact("alpha-beta-gamma"), "<secret>a</secret><secret>b</secret>");
}

#[test]
fn json_stays_json() {
    let secrets = secrets(&[("pin", "1234"), ("flag", "true"), ("key", "id")]);
    let redacted = secrets.redact(r#"{"id":1234,"ok":true,"note":"pin 1234","n":12345}"#);
    assert_eq!(
        serde_json::from_str::<serde_json::Value>(&redacted).unwrap(),
        json!({"id": "<secret>pin</secret>", "ok": true, "note": "pin <secret>pin</secret>", "n": 12345})
    );
}

#[test]
fn json_hides_no_value_from_redaction() {
    let secrets = secrets(&[("key", "123456789012345678901234")]);
    for text in [r#"{"n":123456789012345678901234}"#, r#"{"a":"123456789012345678901234","a":1}"#] {
        assert_eq!(secrets.redact(text), text.replace("123456789012345678901234", "<secret>key</secret>"));
    }
}

proptest! {
    #![proptest_config(ProptestConfig { cases: 64, rng_seed: proptest::test_runner::RngSeed::Fixed(1), ..Default::default() })]

    #[test]
    fn any_value_is_redacted_once(value in "[!-~é漢]{6,20}", before in "[a-z ]{0,9}", after in "[a-z ]{0,9}") {
        let secrets = secrets(&[("key", &value)]);
        let json = json!(value).to_string();
        for form in [&value, &utf8_percent_encode(&value, NON_ALPHANUMERIC).to_string(), &json[1..json.len() - 1]] {
            let redacted = secrets.redact(&format!("{before}{form}{after}")).into_owned();
            prop_assert!(redacted.contains("<secret>key</secret>") && !redacted.contains(form));
            prop_assert_eq!(secrets.redact(&redacted), redacted.as_str());
        }
    }
}
