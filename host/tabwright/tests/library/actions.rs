//! Native actions, and what the pipeline does around any action.

use std::sync::Arc;
use std::time::Duration;

use parking_lot::Mutex;
use schemars::JsonSchema;
use serde::Deserialize;
use serde_json::{Value, json};
use tabwright::registry::{Secret, SecretKind};
use tabwright::{Action, ActionResult, ActionSpec, Code, Context, Failure, OnProgress, limits};

use crate::support::{builder, site};

/// Read the title.
#[derive(Deserialize, JsonSchema)]
struct Title {
    #[serde(default)]
    shout: bool,
}

async fn title(context: Context, params: Title) -> Result<ActionResult, Failure> {
    let title = context.browser.location().await?.title;
    Ok(ActionResult::text(if params.shout { title.to_uppercase() } else { title }))
}

fn native<F>(name: &str, run: impl Fn(Context) -> F + Send + Sync + 'static) -> Action
where
    F: Future<Output = Result<ActionResult, Failure>> + Send + 'static,
{
    Action::dynamic(ActionSpec::new(name, "", json!({"type": "object"})), move |context, _: Value| {
        run(context)
    })
}

#[tokio::test]
async fn a_page_specific_action_is_announced_refused_elsewhere_and_found() {
    let (shop, other) = (site(|name| format!("<title>{name}</title>")).await, site(|_| String::new()).await);
    let here = |name| Action::typed(name, title).read_only().domains([shop.parse().unwrap()]);
    let travels = here("shop_start").start_url(format!("{shop}/start").parse().unwrap());
    let (builder, _home) = builder(|_| {});
    let session = builder.action(here("shop_title")).action(travels).build().await.unwrap().session();

    let away = session.call("navigate", json!(format!("{other}/a"))).await;
    assert!(away.page_actions.is_empty() && !away.is_error(), "{away}");
    assert_eq!(session.call("shop_title", json!({})).await.result.code, Some(Code::WrongPage));
    assert!(
        session
            .call("find_actions", json!("shop title"))
            .await
            .to_string()
            .contains("shop_title: Read the title.")
    );

    let invalid = session.call("shop_start", json!({"shout": "very"})).await;
    assert_eq!((invalid.result.code, invalid.url), (Some(Code::Invalid), away.url));
    let arrived = session.call("shop_start", json!({"shout": "true"})).await;
    assert_eq!(arrived.result.extracted_content.as_deref(), Some("START"));
    assert_eq!(
        arrived.page_actions.iter().map(|action| &action.name).collect::<Vec<_>>(),
        ["shop_title", "shop_start"]
    );

    assert!(session.call("scroll", json!({})).await.page_actions.is_empty());
    assert_eq!(session.call("navigate", json!(format!("{shop}/next"))).await.page_actions.len(), 2);
    assert_eq!(session.call("shop_title", json!({})).await.to_string(), "next");
    session.close().await;
}

#[tokio::test]
async fn a_hang_a_panic_and_a_cancelled_call_leave_the_session_usable() {
    let hang = native("hang", |_| std::future::pending()).timeout(Duration::from_millis(10));
    let (builder, _home) = builder(|_| {});
    let session = builder
        .action(hang)
        .action(native("fall", |_| async { panic!("on purpose") }).timeout(Duration::MAX))
        .build()
        .await
        .unwrap()
        .session();

    assert_eq!(session.call("hang", json!({})).await.result.code, Some(Code::Timeout));
    assert_eq!(session.call("fall", json!({})).await.result.code, Some(Code::Trap));
    assert!(tokio::time::timeout(Duration::from_millis(5), session.call("wait", json!(30))).await.is_err());
    assert!(session.call("done", json!("fine")).await.result.is_done);
}

#[tokio::test]
async fn a_long_result_is_cut_and_kept_whole_without_its_secrets() {
    let text = |secret: &str| format!("{}{secret}{}", "a".repeat(limits::PAGE_CHARS - 4), "z".repeat(50_000));
    let secret =
        Secret::new("token", "hunter2-hunter2", SecretKind::of("token"), vec!["shop.test".parse().unwrap()]);
    let chatty = native("chatty", move |context| async move {
        context.progress("using hunter2-hunter2", Some(0.5));
        Ok(ActionResult::text(text("hunter2-hunter2")))
    });
    let (builder, _home) = builder(|_| {});
    let session =
        builder.action(chatty).secrets(secret.into_iter().collect()).build().await.unwrap().session();
    let heard = Arc::new(Mutex::new(Vec::new()));
    let listener: OnProgress = Arc::new({
        let heard = Arc::clone(&heard);
        move |progress| heard.lock().push(progress.message)
    });

    let result = session.call_with_progress("chatty", json!({}), Some(listener)).await.result;
    let content = result.extracted_content.unwrap();
    assert!(
        content.len() <= limits::RESULT_CHARS && content.contains("read_file") && !content.contains("hunt")
    );
    assert_eq!(std::fs::read_to_string(&result.attachments[0]).unwrap(), text("<secret>token</secret>"));
    assert_eq!(*heard.lock(), ["using <secret>token</secret>"]);
}

#[tokio::test]
async fn done_takes_data_of_the_output_schema() {
    let schema =
        json!({"type": "array", "items": {"$ref": "#/$defs/price"}, "$defs": {"price": {"type": "number"}}});
    let (builder, _home) = builder(|_| {});
    let session = builder.output_schema(schema).build().await.unwrap().session();

    let wrong = session.call("done", json!({"data": [1, "cheap"]})).await;
    assert_eq!(wrong.result.error.unwrap(), r#"done: "data[1]" must be a number, not a string"#);
    let right = session.call("done", json!({"data": [1, "2.5"]})).await.result;
    assert_eq!((right.data, right.is_done, right.success), (Some(json!([1, 2.5])), true, Some(true)));
}

#[tokio::test]
async fn extract_asks_the_model_only_for_a_query() {
    let origin = site(|_| "<h1>Tea</h1>".into()).await;
    let (builder, _home) = builder(|_| {});
    let host = builder
        .model(|query, page| async move { Ok(format!("{query} <- {}", page.trim())) })
        .build()
        .await
        .unwrap();
    let session = host.session();
    session.call("navigate", json!(format!("{origin}/a"))).await.into_result().unwrap();

    assert_eq!(session.call("extract", json!({})).await.to_string(), "# Tea");
    assert_eq!(session.call("extract", json!({"query": "What?"})).await.to_string(), "What? <- # Tea");
    host.close().await;
}

#[tokio::test]
async fn actions_are_replaced_whole_or_not_at_all() {
    let says = |name, text| native(name, move |_| async move { Ok(ActionResult::text(text)) });
    let (builder, _home) = builder(|_| {});
    let host = builder.action(says("word", "old")).build().await.unwrap();
    let (session, old) = (host.session(), ["word".to_owned()]);

    assert!(host.replace_actions(&old, vec![says("word", "new"), says("click", "taken")]).is_err());
    assert_eq!(session.call("word", json!({})).await.to_string(), "old");
    host.replace_actions(&old, vec![says("word", "new")]).unwrap();
    assert_eq!(session.call("word", json!({})).await.to_string(), "new");
}
