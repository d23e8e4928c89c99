//! Many sessions in one process, and the event stream.

use std::time::Duration;

use futures::future::join_all;
use futures::{StreamExt, stream};
use serde_json::{Value, json};
use tabwright::{Action, ActionSpec, Code, Context, Event, Session};
use tokio_util::sync::CancellationToken;

use crate::support::{builder, site};

const FREEZE: &str = "r = new XMLHttpRequest; r.open(`GET`, `/freezing`, false); r.send(); for (;;);";

async fn evaluate(session: &Session, code: &str) -> String {
    session
        .call("evaluate", json!({"code": code}))
        .await
        .into_result()
        .unwrap()
        .result
        .extracted_content
        .unwrap()
}

#[tokio::test]
async fn subscribers_hear_what_a_step_causes() {
    let origin = site(|_| "<button onclick='confirm(`Sure?`)'>Delete</button>".into()).await;
    let (builder, _home) = builder(|_| {});
    let session = builder.build().await.unwrap().session();
    let mut events = session.subscribe();

    session.call("navigate", json!(format!("{origin}/a"))).await.into_result().unwrap();
    session.call("click", json!("text=Delete")).await.into_result().unwrap();
    let heard: Vec<_> = std::iter::from_fn(|| events.try_recv().ok()).collect();
    assert!(
        heard.iter().any(|event| matches!(event, Event::Navigated { url, .. } if url.ends_with("/a"))),
        "{heard:?}"
    );
    assert!(matches!(heard.last(), Some(Event::Dialog(dialog)) if dialog.message == "Sure?"), "{heard:?}");
    session.close().await;
}

async fn sessions_share_nothing(count: usize) {
    let freezing = CancellationToken::new();
    let origin = site({
        let freezing = freezing.clone();
        move |name| {
            if name == "freezing" {
                freezing.cancel();
            }
            "<p>Hello</p>".into()
        }
    })
    .await;
    // It keeps its session busy on a frozen page until the others are done, however slow the machine.
    let spec = ActionSpec::new("freeze", "", json!({"type": "object"}));
    let freeze = Action::dynamic(spec, async |context: Context, _: Value| {
        _ = context.browser.evaluate(FREEZE, None).await;
        std::future::pending().await
    });
    let (builder, _home) = builder(|config| config.enable.push("evaluate".into()));
    let host = builder.action(freeze.timeout(Duration::from_secs(300))).build().await.unwrap();
    let sessions: Vec<_> = (0..count).map(|_| host.isolated_session()).collect();
    // A few at a time, since a browser's start has a deadline and takes a core.
    let starts =
        stream::iter(sessions.iter().enumerate()).for_each_concurrent(4, async |(number, session)| {
            session.call("navigate", json!(format!("{origin}/a"))).await.into_result().unwrap();
            evaluate(session, &format!("document.cookie = 'own{number}=1'")).await;
        });
    starts.await;
    sessions[0]
        .call("write_file", json!({"file_name": "mine.txt", "content": ""}))
        .await
        .into_result()
        .unwrap();

    let others = join_all(sessions.iter().enumerate().skip(1).map(async |(number, session)| {
        freezing.cancelled().await;
        assert_eq!(evaluate(session, "document.cookie").await, format!("own{number}=1"));
        assert_eq!(session.call("read_file", json!("mine.txt")).await.result.code, Some(Code::NotFound));
    }));
    tokio::select! {
        biased;
        frozen = sessions[0].call("freeze", json!({})) => panic!("the others waited for it: {frozen}"),
        _ = others => {}
    }
    host.close().await;
}

#[tokio::test(flavor = "multi_thread")]
async fn three_sessions_share_nothing() {
    sessions_share_nothing(3).await;
}

#[tokio::test(flavor = "multi_thread")]
#[ignore = "soak: starts 16 browsers"]
async fn sixteen_sessions_share_nothing() {
    sessions_share_nothing(16).await;
}
