use futures::executor::block_on;
use schemars::JsonSchema;
use serde::Deserialize;
use serde_json::{Value, json};
use url::Url;

use crate::{Action, ActionResult, ActionSpec, Code, Failure, Registry};

/// Greet
/// someone.
#[derive(Deserialize, JsonSchema)]
struct Greet {
    /// Who.
    name: String,
    times: Option<usize>,
    tone: Option<Tone>,
}

#[derive(Deserialize, JsonSchema)]
#[serde(rename_all = "lowercase")]
enum Tone {
    Loud,
    Soft,
}

async fn greet(greeting: &'static str, Greet { name, times, tone }: Greet) -> Result<ActionResult, Failure> {
    let end = if matches!(tone, Some(Tone::Loud)) { "!" } else { "." };
    Ok(ActionResult::text(format!("{greeting} {name}{end}").repeat(times.unwrap_or(1))))
}

fn registry() -> Registry<&'static str> {
    let mut registry = Registry::default();
    registry.add(Action::typed("greet", greet)).unwrap();
    registry.add(Action::typed("shout", greet).opt_in()).unwrap();
    registry.add(Action::typed("shop_orders", greet).domains(["*.shop.test".parse().unwrap()])).unwrap();
    registry
}

#[test]
fn one_declaration_gives_prompt_schema_and_execution() {
    let registry = registry();
    let action = registry.get("greet").unwrap();
    assert_eq!(
        registry.prompt(None),
        r#"greet: Greet someone. (name: string (Who), times?: integer, tone?: "loud"|"soft")"#
    );
    let properties = json!({
        "name": {"type": "string", "description": "Who."},
        "times": {"type": "integer", "minimum": 0},
        "tone": {"type": "string", "enum": ["loud", "soft"]},
    });
    assert_eq!(
        action.spec().schema,
        json!({"type": "object", "properties": properties, "required": ["name"], "additionalProperties": false})
    );
    let call = action.prepare(json!({"name": "you", "times": "2", "tone": "loud"})).unwrap();
    assert_eq!(block_on(call.run("Hi")), Ok(ActionResult::text("Hi you!Hi you!")));
    assert_eq!(action.prepare(json!({})).err().unwrap().message, r#"greet: "name" is required"#);
}

#[test]
fn an_action_without_parameters_names_a_stray_one() {
    #[derive(Deserialize, JsonSchema)]
    struct Nothing {}
    let action = Action::typed("rest", |(), Nothing {}| async { Ok(ActionResult::default()) });
    assert!(action.prepare(Value::Null).is_ok());
    assert_eq!(
        action.prepare(json!({"a": 1})).err().unwrap().message,
        r#"rest: unknown parameter "a"; it takes none"#
    );
}

#[test]
fn page_specific_actions_belong_to_their_pages() {
    let registry = registry();
    let (shop, other): (Url, Url) =
        ("https://www.shop.test/".parse().unwrap(), "https://other.test/".parse().unwrap());
    assert!(registry.prompt(Some(&shop)).starts_with("shop_orders: "));
    assert_eq!(registry.prompt(Some(&other)), "");
    assert_eq!(registry.offered(Some(&shop)).count(), 2);
    assert_eq!(registry.find("list my Orders")[0].name, "shop_orders");
    assert!(registry.find("fly to a moon").is_empty());

    let spec = registry.get("shop_orders").unwrap().spec();
    assert_eq!(spec.detour(Some(&shop)), Ok(None));
    assert_eq!(spec.detour(Some(&other)).unwrap_err().code, Code::WrongPage);
    assert_eq!(ActionSpec { start_url: Some(shop.clone()), ..spec.clone() }.detour(None), Ok(Some(&shop)));
    assert!(ActionSpec { start_url: Some(other), ..spec.clone() }.check().is_err());
}

#[test]
fn names_are_unique_plain_and_corrected() {
    let mut registry = registry();
    for name in ["greet", "shout", "", "Greet", "9lives", "a-b", &"a".repeat(41)] {
        assert_eq!(registry.add(Action::typed(name, greet)).unwrap_err().code, Code::Invalid, "{name}");
    }
    for name in ["gret", "Greet", "browser_greet"] {
        assert!(registry.get(name).unwrap_err().message.ends_with(r#"did you mean "greet"?"#), "{name}");
    }
}

#[test]
fn the_operator_enables_and_excludes() {
    let mut registry = registry();
    assert!(registry.get("shout").unwrap_err().message.contains("--enable shout"));
    let before = registry.clone();
    registry.exclude("greet").unwrap();
    registry.enable("greet").unwrap();
    registry.enable("shout").unwrap();
    assert_eq!(registry.offered(None).map(|spec| &spec.name).collect::<Vec<_>>(), ["shout"]);
    assert_eq!(registry.get("greet").unwrap_err().code, Code::UnknownAction);
    assert!(registry.exclude("gret").is_err() && before.get("greet").is_ok());
}

#[test]
fn results_are_held_to_the_declaration() {
    let returning = |result: ActionResult| {
        let spec = ActionSpec::new("count", "", json!({"type": "object"}));
        let action = Action::dynamic(spec, |result: ActionResult, _: Value| async { Ok(result) });
        block_on(action.output_schema(json!({"type": "integer"})).prepare(json!({})).unwrap().run(result))
    };
    let counted = ActionResult::default().with_data(json!(1));
    assert!(returning(counted.clone()).is_ok());
    assert!(returning(ActionResult::default().with_data(json!("one"))).is_err());
    assert!(returning(ActionResult { success: Some(true), ..counted }).is_err());
}
