use proptest::prelude::*;
use proptest::test_runner::{Config, RngSeed};
use serde_json::{Map, Value, json};

use super::Dialect::{self, Anthropic, Gemini, JsonSchema, OpenAi};
use crate::ActionSpec;

const ALL: [Dialect; 4] = [JsonSchema, OpenAi, Anthropic, Gemini];

fn spec(name: &str, schema: Value) -> ActionSpec {
    ActionSpec::new(name, "Does it.", schema)
}

fn field(dialect: Dialect, schema: Value) -> Value {
    let root = json!({"type": "object", "properties": {"x": schema}, "required": ["x"]});
    dialect.parameters(&root)["properties"]["x"].take()
}

/// Panics if `schema` breaks a rule of its consumer.
fn check_root(dialect: Dialect, schema: &Value) {
    assert!(schema["type"] == "object" && schema["properties"].is_object(), "{schema}");
    assert!(schema.get("anyOf").is_none(), "{schema}");
    assert!(jsonschema::draft202012::meta::is_valid(schema), "{schema}");
    check(dialect, schema, 0);
}

fn check(dialect: Dialect, schema: &Value, depth: usize) {
    let Some(node) = schema.as_object() else { return };
    let allowed = match dialect {
        OpenAi => "additionalProperties exclusiveMinimum exclusiveMaximum multipleOf",
        Gemini => "nullable minLength maxLength",
        _ => {
            "additionalProperties exclusiveMinimum exclusiveMaximum multipleOf minLength maxLength uniqueItems default"
        }
    };
    let common = "type description properties required items anyOf enum format pattern minimum maximum minItems maxItems";
    for key in node.keys() {
        assert!(common.split(' ').chain(allowed.split(' ')).any(|known| known == key), "{key} in {schema}");
    }
    let is = |name: &str| schema["type"] == name || schema["type"][0] == name;
    let properties = schema["properties"].as_object().cloned().unwrap_or_default();
    assert!(!is("array") || node.contains_key("items"), "{schema}");
    if dialect.is_closed() {
        assert!(node.contains_key("type") || node.contains_key("anyOf"), "{schema}");
        assert!(schema["format"] != "uri" && depth <= 10, "{schema}");
    }
    if dialect == OpenAi && is("object") {
        assert_eq!(schema["additionalProperties"], false);
        assert_eq!(schema["required"], json!(properties.keys().collect::<Vec<_>>()));
    }
    if dialect == Gemini {
        assert!(!schema["type"].is_array() && !is("null"), "{schema}");
        assert!(!node.contains_key("anyOf") || node.len() == 1, "{schema}");
        assert!(!node.contains_key("enum") || is("string"), "{schema}");
        assert!(!is("object") || depth == 0 || !properties.is_empty(), "{schema}");
    }
    let inner = properties.values().chain([&schema["items"], &schema["additionalProperties"]]);
    inner.for_each(|inner| check(dialect, inner, depth + 1));
    schema["anyOf"].as_array().into_iter().flatten().for_each(|branch| check(dialect, branch, depth));
}

#[test]
fn optional_fields_are_nullable_only_for_openai() {
    let schema = json!({"$schema": "x", "title": "P", "type": "object", "required": ["url"], "properties": {
        "url": {"type": "string", "format": "uri"},
        "tries": {"type": ["integer", "null"], "format": "uint8", "default": 3},
    }});
    assert_eq!(
        JsonSchema.parameters(&schema),
        json!({"type": "object", "required": ["url"], "properties": {
            "url": {"type": "string", "format": "uri"}, "tries": {"type": "integer", "default": 3},
        }})
    );
    assert_eq!(
        OpenAi.parameters(&schema),
        json!({"type": "object", "required": ["url", "tries"], "additionalProperties": false, "properties": {
            "url": {"type": "string", "description": "format: \"uri\"."},
            "tries": {"type": ["integer", "null"], "description": "Default: 3."},
        }})
    );
}

#[test]
fn a_union_at_the_root_becomes_one_object() {
    let form = |kind: &str, size: &str| json!({"properties": {"kind": {"const": kind}, size: {"type": "number"}}, "required": ["kind", size]});
    assert_eq!(
        Anthropic.parameters(&json!({"oneOf": [form("circle", "radius"), form("square", "side")]})),
        json!({"type": "object", "required": ["kind"],
            "description": "Give one of: (kind=\"circle\", radius) or (kind=\"square\", side).",
            "properties": {
                "kind": {"type": "string", "enum": ["circle", "square"]},
                "radius": {"type": "number"}, "side": {"type": "number"},
        }})
    );
}

#[test]
fn documented_constants_become_an_enum() {
    let schema =
        json!({"description": "Order", "oneOf": [{"const": "asc", "description": "Up"}, {"const": "desc"}]});
    let expected = json!({"type": "string", "enum": ["asc", "desc"], "description": "Order. \"asc\": Up"});
    assert_eq!(field(Gemini, schema), expected);
}

#[test]
fn a_map_travels_as_text_where_there_are_no_maps() {
    let map = json!({"type": "object", "additionalProperties": {"type": "integer"}});
    assert_eq!(field(Anthropic, map.clone()), map);
    let text = json!({"type": "string", "description": format!("JSON in a string, of this schema: {map}")});
    assert_eq!(field(OpenAi, map.clone()), text);
    assert_eq!(field(Gemini, map.clone()), text);
    assert_eq!(OpenAi.tool(&spec("tally", map))["function"]["strict"], false);
}

#[test]
fn a_tuple_becomes_a_list_that_names_its_order() {
    let members = json!([{"type": "string"}, {"type": "integer"}]);
    let expected =
        json!({"type": "array", "items": {"anyOf": members}, "description": "In order: string, integer."});
    assert_eq!(field(OpenAi, json!({"type": "array", "prefixItems": members})), expected);
    assert_eq!(field(OpenAi, json!({"type": "array", "items": members})), expected);
}

#[test]
fn recursion_is_cut_where_it_starts() {
    let tree =
        json!({"type": "object", "properties": {"children": {"type": "array", "items": {"$ref": "#"}}}});
    assert_eq!(JsonSchema.parameters(&tree)["properties"]["children"]["items"]["type"], "object");
    assert_eq!(Gemini.parameters(&tree)["properties"]["children"]["items"]["type"], "string");
}

#[test]
fn references_that_multiply_stay_small() {
    let next = |n: usize| json!({"$ref": format!("#/$defs/d{}", n + 1)});
    let wide = |n| json!({"properties": (0..30).map(|i| (format!("f{i}"), next(n))).collect::<Map<_, _>>()});
    let deep = |n| json!({"allOf": [next(n), next(n)], "anyOf": [next(n), {"type": "string"}]});
    for level in [&wide as &dyn Fn(usize) -> Value, &deep] {
        let definitions: Map<_, _> = (0..200).map(|n| (format!("d{n}"), level(n))).collect();
        let schema = json!({"$ref": "#/$defs/d0", "$defs": definitions});
        for dialect in ALL {
            let converted = dialect.parameters(&schema);
            check_root(dialect, &converted);
            assert!(converted.to_string().len() < 300_000);
        }
    }
}

#[test]
fn anthropic_gets_odd_keys_in_words() {
    let schema = json!({"properties": {"$top": {"type": "integer"}}, "additionalProperties": false});
    let expected = json!({"type": "object", "properties": {}, "description": r#"Also takes "$top": {"type":"integer"}."#});
    assert_eq!(Anthropic.parameters(&schema), expected);
}

#[test]
fn openai_limits_hold_over_a_whole_output() {
    let values: Vec<String> = (0..200).map(|n| format!("v{n}")).collect();
    let schema = json!({"properties": {"pick": {"enum": values}}});
    let actions: Vec<_> = (0..20).map(|n| spec(&format!("a{n}"), schema.clone())).collect();
    assert_eq!(OpenAi.output(&actions).to_string().matches("\"enum\"").count(), 4);
}

#[test]
fn the_output_schema_takes_steps_and_nothing_else() {
    let click = spec("click", json!({"properties": {"target": {"type": "string"}}, "required": ["target"]}));
    let schema = JsonSchema.output(&[click, spec("reload", json!({"type": "object"}))]);
    let takes = |actions: Value| jsonschema::is_valid(&schema, &json!({"memory": "", "actions": actions}));
    assert!(takes(json!([{"click": {"target": "e1"}}, {"reload": {}}])));
    for wrong in [json!([]), json!([{"click": {}}]), json!([{"fly": {}}]), json!([{"reload": {"a": 1}}])] {
        assert!(!takes(wrong));
    }
}

/// A schema with a value that it accepts.
fn example() -> impl Strategy<Value = (Value, Value)> {
    let leaf = prop::sample::select(vec![
        (json!({"type": "string", "format": "uri", "minLength": 1}), json!("a:b")),
        (json!({"type": "string", "pattern": "^(?!x)", "default": "y"}), json!("y")),
        (json!({"type": "integer", "exclusiveMinimum": 0, "format": "uint8"}), json!(3)),
        (json!({"type": ["number", "boolean"], "description": "Either"}), json!(true)),
        (json!({"enum": ["a", "", 1, [2]]}), json!(1)),
        (json!({"enum": [1, 2]}), json!(2)),
        (json!({"const": "k"}), json!("k")),
        (json!({"not": {"type": "string"}}), json!({"a": 1})),
        (json!({"type": "object"}), json!({})),
        (json!({"type": "array"}), json!([1, "a"])),
        (json!({"$ref": "#/$defs/tree"}), json!({"kids": [{"kids": []}]})),
        (json!(true), json!(0.5)),
    ]);
    leaf.prop_recursive(9, 40, 3, |inner| {
        (0..9, inner.clone(), inner).prop_map(|(form, (a, x), (b, y))| match form {
            0 => (json!({"type": "array", "items": a, "uniqueItems": true}), json!([x])),
            1 => (json!({"prefixItems": [a, b], "items": false}), json!([x, y])),
            2 => (json!({"properties": {"a": a, "b": b}, "required": ["a"]}), json!({"a": x})),
            3 => {
                (json!({"properties": {"c": a, "d": false}, "additionalProperties": false}), json!({"c": x}))
            }
            4 => (json!({"type": "object", "additionalProperties": a}), json!({"key": x})),
            5 => (json!({"anyOf": [b, a, {"type": "null"}]}), x),
            6 => (json!({"allOf": [a], "description": "Wrapped"}), x),
            7 => (
                json!({"allOf": [{"properties": {"e": a}}, {"properties": {"f": b}}]}),
                json!({"e": x, "f": y}),
            ),
            _ => (
                json!({"properties": {"g": a}, "oneOf": [{"required": ["g"]}, {"required": ["h"]}]}),
                json!({"g": x}),
            ),
        })
    })
}

/// JSON made of schema keywords, with no regard for what they take.
fn nonsense() -> impl Strategy<Value = Value> {
    let keys =
        "type properties items prefixItems anyOf oneOf allOf $ref enum const required additionalProperties";
    let key = prop::sample::select(keys.split(' ').collect::<Vec<_>>());
    let leaves = json!([null, true, false, 1, "#", "#/properties", "object", "array", "null", "é"]);
    prop::sample::select(leaves.as_array().unwrap().clone()).prop_recursive(6, 60, 4, move |inner| {
        prop_oneof![
            prop::collection::vec(inner.clone(), 0..4).prop_map(Value::from),
            prop::collection::vec((key.clone(), inner), 0..5).prop_map(Value::from_iter),
        ]
    })
}

proptest! {
    #![proptest_config(Config { rng_seed: RngSeed::Fixed(6), failure_persistence: None, ..Config::default() })]

    #[test]
    fn every_dialect_keeps_its_rules_and_open_ones_lose_no_value((inner, value) in example()) {
        let tree = json!({"type": "object", "properties": {"kids": {"items": {"$ref": "#/$defs/tree"}}}});
        let schema = json!({"properties": {"x": inner}, "required": ["x"], "$defs": {"tree": tree}});
        let value = json!({"x": value});
        prop_assert!(jsonschema::is_valid(&schema, &value));
        for dialect in ALL {
            let converted = dialect.parameters(&schema);
            check_root(dialect, &converted);
            check_root(dialect, &dialect.output(&[spec("a", schema.clone()), spec("b", json!({}))]));
            prop_assert!(dialect.is_closed() || jsonschema::is_valid(&converted, &value), "{converted}");
        }
    }

    #[test]
    fn nonsense_still_converts(schema in nonsense()) {
        for dialect in ALL {
            check_root(dialect, &dialect.parameters(&schema));
        }
    }
}
