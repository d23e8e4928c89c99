use proptest::prelude::*;
use proptest::test_runner::RngSeed;
use serde_json::{Value, json};
use tabwright_registry::{Code, Failure};

use super::{Step, browser_use, camel, script};
use crate::{Config, Registry, actions};

fn registry() -> Registry {
    let mut registry = Registry::default();
    actions::built_in(None).unwrap().into_iter().for_each(|action| registry.add(action).unwrap());
    registry
}

/// The valid call that a step comes to, in our own spelling.
fn call(step: Value) -> Result<Value, Failure> {
    thread_local!(static REGISTRY: Registry = registry());
    REGISTRY.with(|registry| {
        let step = Step::read(step, registry);
        let (name, params) = step.call(&Config::default())?;
        let action = registry.get(name)?;
        let params = browser_use::params(action.spec(), params);
        action.prepare(params.clone()).map(|_| json!({ name: params }))
    })
}

#[test]
fn both_dialects_come_to_built_ins() {
    for (written, meant) in [
        (json!({"click": {"index": 12}}), json!({"click": {"target": "e12"}})),
        (json!({"click": r#"{"index": "12"}"#, "input": null}), json!({"click": {"target": "e12"}})),
        (json!({"scroll": {"index": 0, "down": false}}), json!({"scroll": {"down": false}})),
        (json!({"go_back": {"description": "again"}, "interacted_element": {}}), json!({"go_back": {}})),
        (
            json!({"extract": {"query": "q", "already_collected": [], "output_schema": null}}),
            json!({"extract": {"query": "q"}}),
        ),
        (json!({"type": "click", "text": "Go"}), json!({"click": {"target": "text=\"Go\""}})),
        (json!({"type": "type", "ref": 3, "text": 5}), json!({"input": {"target": "e3", "text": "5"}})),
        (
            json!({"type": "scroll", "direction": "up", "amount": "9000"}),
            json!({"scroll": {"down": false, "pixels": 5000}}),
        ),
        (json!({"type": "wait", "timeout": 250}), json!({"wait": {"seconds": 0.25}})),
        (json!({"type": "press_key", "keys": ["Control", "a"]}), json!({"send_keys": {"keys": "Control+a"}})),
    ] {
        assert_eq!(call(written), Ok(meant));
    }
}

#[test]
fn a_malformed_step_is_told_what_is_wrong() {
    for (written, expected) in [
        (json!({}), "empty"),
        (json!(7), "a step is an object"),
        (json!({"ref": "e1"}), r#"no "type""#),
        (json!({"type": "type", "ref": "e1", "txt": "a"}), "type needs text"),
        (json!({"type": "clik"}), r#"did you mean "click"?"#),
        (json!({"type": "scroll", "direction": "left"}), "down or up"),
        (json!({"reload": {}, "tabs": {}}), r#"2 keys ("reload", "tabs")"#),
        (json!({"click": {"index": 1, "target": "e2"}}), r#"unknown parameter "index""#),
        (json!({"click": (0..70).fold(json!(1), |inner, _| json!([inner]))}), "limit of 64"),
    ] {
        let message = call(written).unwrap_err().message;
        assert!(message.contains(expected), "{message}");
    }
}

#[test]
fn a_mistake_in_a_file_is_named_with_its_line() {
    for (text, expected) in [
        ("{\"tabs\":{}}\r\n\r\n{\"tabs\":{},}", "line 3, "),
        ("{\"tabs\":{}}\n{\"tabs\":{}\n{\"tabs\":{}}", "starts on line 2"),
        ("[\n{\"tabs\":{}}\n{\"tabs\":{}}]", "line 3, "),
        (" \n", "no steps"),
        ("{\"done\":\"é\"}\r\n  // then\n", "line 2, column 3: not valid JSON: it has no comments"),
        ("```json\n{\"tabs\":{}}\n```", "remove the lines of ```"),
        ("{“tabs”: {}}", "straight double quotes"),
        ("{'tabs': {}}", "straight double quotes"),
        ("[\n{\"tabs\":{}},\n]", "line 3, column 1: not valid JSON: remove the comma"),
    ] {
        let failure = script::parse(text).unwrap_err();
        assert!(failure.message.contains(expected) && failure.code == Code::Invalid, "{failure}");
    }
    assert_eq!(script::parse(&("[".repeat(999) + &"]".repeat(999))).unwrap_err().code, Code::Limit);
}

fn any_value() -> impl Strategy<Value = Value> {
    prop_oneof![
        Just(Value::Null),
        any::<i64>().prop_map(Value::from),
        any::<f64>().prop_map(Value::from),
        r"e?[0-9]{1,3}|up|down|NaN|dblclick|\PC{0,8}".prop_map(Value::from),
        prop::collection::vec("[A-Za-z]{1,5}", 0..3).prop_map(Value::from),
    ]
}

fn members(names: &'static [&'static str]) -> impl Strategy<Value = Value> {
    prop::collection::vec((prop::sample::select(names), any_value()), 0..6).prop_map(Value::from_iter)
}

proptest! {
    #![proptest_config(ProptestConfig { rng_seed: RngSeed::Fixed(1), failure_persistence: None, ..ProptestConfig::default() })]

    #[test]
    fn a_camel_step_is_a_valid_call_or_a_short_refusal(
        kind in "click|type|select|wait|extract|scroll|enter|mouse_control|mouse_drag|press_key|navigate",
        mut step in members(&camel::FIELDS),
    ) {
        step["type"] = kind.into();
        match call(step) {
            Ok(meant) => {
                prop_assert!(meant["scroll"]["pixels"].as_i64().is_none_or(|pixels| pixels.abs() <= 5000));
                prop_assert_eq!(call(meant.clone()), Ok(meant));
            }
            Err(failure) => prop_assert!(failure.code == Code::Invalid && failure.message.len() < 600, "{}", failure),
        }
    }

    #[test]
    fn an_index_means_what_its_ref_means(
        name in "click|input|hover|select_dropdown|dropdown_options|upload_file|scroll",
        index in 1..100_000u32,
        others in members(&["text", "path", "clear", "pages"]),
    ) {
        let with = |key: &str, value: Value| {
            let mut params = others.clone();
            params[key] = value;
            call(json!({ &name: params }))
        };
        prop_assert_eq!(with("index", index.into()), with("target", format!("e{index}").into()));
    }

    #[test]
    fn a_file_reads_the_same_however_it_is_laid_out(
        steps in prop::collection::vec(r"\PC{0,8}".prop_map(|text| json!({"done": {"text": text}})), 1..5),
        gap in "(\r?\n[ \t]{0,2}){1,3}",
        end in "(\r?\n)?",
    ) {
        let lines: Vec<_> = steps.iter().map(Value::to_string).collect();
        for text in [lines.join(&gap) + &end, format!("[{}]{end}", lines.join(&format!(",{gap}")))] {
            let entries = script::parse(&text).unwrap();
            prop_assert_eq!(entries.last().unwrap().line, 1 + (steps.len() - 1) * gap.matches('\n').count());
            prop_assert_eq!(&entries.into_iter().map(|entry| entry.value).collect::<Vec<_>>(), &steps);
        }
    }
}
