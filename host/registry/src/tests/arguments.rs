use proptest::prelude::*;
use serde_json::{Value, json};

use crate::{Code, Schema};

fn form() -> Schema {
    Schema::compile(json!({
        "type": "object",
        "properties": {
            "url": {"type": "string"},
            "count": {"type": "integer", "maximum": 9},
            "ratio": {"anyOf": [{"type": "number"}, {"type": "null"}]},
            "fast": {"type": "boolean"},
            "paper": {"enum": ["A4", "Letter"]},
            "tags": {"type": "array", "items": {"type": "string"}},
            "rows": {"type": "array", "items": {"$ref": "#/$defs/row"}},
        },
        "required": ["url"],
        "additionalProperties": false,
        "$defs": {"row": {"type": "object", "properties": {"n": {"type": "integer"}, "note": {"type": "string"}}, "required": ["n"]}},
    }))
    .unwrap()
}

#[test]
fn the_one_reading_is_taken() {
    let form = form();
    for (name, sent, read) in [
        ("count", json!("3"), json!(3)),
        ("count", json!(3.0), json!(3)),
        ("ratio", json!("0.5"), json!(0.5)),
        ("fast", json!("true"), json!(true)),
        ("fast", json!("False"), json!(false)),
        ("paper", json!("a4"), json!("A4")),
        ("url", json!(42), json!("42")),
        ("url", json!("true"), json!("true")),
        ("tags", json!("one"), json!(["one"])),
        ("tags", json!(r#"["a","b"]"#), json!(["a", "b"])),
        ("rows", json!(r#"[{"n":"1","note":null}]"#), json!([{"n": 1}])),
    ] {
        let mut arguments = json!({"url": "u"});
        arguments[name] = sent;
        assert_eq!(form.read(arguments).unwrap()[name], read);
    }
    for sent in [json!("u"), json!(r#"{"url":"u"}"#), json!({"url": "u", "count": null, "ratio": null})] {
        assert_eq!(form.read(sent).unwrap(), json!({"url": "u"}));
    }
    assert_eq!(form.read(json!(r#"{"a":1}"#)).unwrap(), json!({"url": r#"{"a":1}"#}));
}

#[test]
fn a_bare_value_with_two_readings_is_refused() {
    let properties = json!({"seconds": {"type": "number"}, "target": {"type": "string"}});
    let wait = Schema::compile(json!({"type": "object", "properties": properties})).unwrap();
    assert_eq!(wait.read(json!(2)).unwrap(), json!({"seconds": 2}));
    assert_eq!(wait.read(json!("#late")).unwrap(), json!({"target": "#late"}));
    assert_eq!(
        wait.read(json!("2")).unwrap_err().message,
        "the parameters must be an object with seconds, target"
    );
}

#[test]
fn errors_name_one_field() {
    let form = form();
    for (sent, message) in [
        (json!({}), r#""url" is required"#),
        (json!({"url": null}), r#""url" is required"#),
        (json!({"ulr": "u"}), r#"unknown parameter "ulr"; did you mean "url"?"#),
        (json!({"url": 1.5}), r#""url" must be a string, not a number"#),
        (json!({"url": "u", "count": "many"}), r#""count" must be a whole number, not a string"#),
        (json!({"url": "u", "count": 10}), r#""count" must be at most 9"#),
        (json!({"url": "u", "paper": "B5"}), r#""paper" must be one of "A4", "Letter""#),
        (json!({"url": "u", "rows": [{"n": 1}, {}]}), r#""rows[1].n" is required"#),
    ] {
        assert_eq!(form.read(sent).unwrap_err(), Code::Invalid.because(message));
    }
}

#[test]
fn references_stay_inside_the_schema() {
    for reference in
        ["file:///schema.json", "http://127.0.0.1/schema.json", "other.json#/a", "#/$defs/missing"]
    {
        let failure = Schema::compile(json!({"properties": {"a": {"$ref": reference}}})).err().unwrap();
        assert!(failure.message.contains(reference) && failure.message.contains("same schema"), "{failure}");
    }
    assert!(Schema::compile(json!({"type": "sting"})).err().unwrap().message.contains("#/type"));
}

#[test]
fn references_that_multiply_are_refused_and_cycles_end() {
    let level = |n: usize| json!({"$ref": format!("#/$defs/{n}")});
    let mut definitions: serde_json::Map<_, _> =
        (0..25).map(|n| (n.to_string(), json!({"allOf": [level(n + 1), level(n + 1)]}))).collect();
    definitions.insert("25".into(), json!({}));
    assert_eq!(Schema::compile(json!({"$defs": definitions})).err().unwrap().code, Code::Limit);

    let tree = json!({"type": "object", "properties": {"n": {"type": "integer"}, "next": {"$ref": "#"}}});
    assert_eq!(
        Schema::compile(tree).unwrap().read(json!({"next": {"n": "1"}})).unwrap(),
        json!({"next": {"n": 1}})
    );
    let endless = Schema::compile(json!({"type": "object", "allOf": [{"$ref": "#"}, {"$ref": "#"}]}));
    assert!(endless.is_err() || endless.unwrap().read(json!({})).is_ok());
}

#[test]
fn a_check_that_would_take_hours_is_stopped() {
    let slow = json!({"items": {"not": {"anyOf": vec![json!({"pattern": r"^(a*)*\1b$"}); 200]}}});
    let words: Value = (0..50_000).map(|n| format!("{}{n}", "a".repeat(11))).collect();
    assert_eq!(Schema::compile(slow).unwrap().validate(&words).unwrap_err().code, Code::Limit);
}

fn any_json() -> impl Strategy<Value = Value> {
    let leaf = prop_oneof![
        Just(Value::Null),
        any::<bool>().prop_map(Value::from),
        (-3..12).prop_map(Value::from),
        (-3.0..3.0).prop_map(Value::from),
        r#"[0-9.]{1,3}|true|a4|\[1\]|\PC{0,6}"#.prop_map(Value::from),
    ];
    leaf.prop_recursive(3, 16, 4, |inner| {
        let members =
            prop::collection::vec(("url|url|count|ratio|fast|paper|tags|rows|n", inner.clone()), 0..3);
        prop_oneof![
            prop::collection::vec(inner, 0..3).prop_map(Value::from),
            members.prop_map(Value::from_iter)
        ]
    })
}

proptest! {
    #![proptest_config(super::seeded())]

    #[test]
    fn any_arguments_are_read_for_good_or_get_one_short_error(arguments in any_json()) {
        let form = form();
        match form.read(arguments) {
            Ok(read) => prop_assert_eq!(form.read(read.clone()), Ok(read)),
            Err(failure) => prop_assert!((1..=301).contains(&failure.message.chars().count())),
        }
    }

    #[test]
    fn text_stays_as_it_was_sent(text in r#"\PC*|[0-9]+|null|\{"url":1\}"#) {
        let arguments = json!({"url": text, "tags": [text]});
        prop_assert_eq!(form().read(arguments.clone()), Ok(arguments));
    }
}
