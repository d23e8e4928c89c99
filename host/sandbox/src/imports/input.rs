use serde::Deserialize;
use serde_json::{Map, json};
use tabwright_browser::{Button, Click, Distance, Fill};

use super::wit::types::Effects;
use super::{Reply, State, check_list, effects, parse_options, parse_target, parse_within, wit};
use crate::limits;

#[derive(Deserialize)]
#[serde(deny_unknown_fields)]
struct ClickOptions {
    button: Option<Button>,
    count: Option<u8>,
    #[serde(default)]
    modifiers: Vec<String>,
}

#[derive(Deserialize)]
#[serde(deny_unknown_fields)]
struct FillOptions {
    clear: Option<bool>,
    #[serde(default)]
    submit: bool,
}

impl wit::input::Host for State {
    async fn click(&mut self, target: String, options: Option<String>) -> Reply<Effects> {
        self.act("input.click", &target, async |access| {
            let ClickOptions { button, count, modifiers } = parse_options(options)?;
            let click =
                Click { button: button.unwrap_or(Button::Left), count: count.unwrap_or(1), modifiers };
            access.driver.click(&parse_target(&target)?, click).await
        })
        .await
    }

    async fn hover(&mut self, target: String) -> Reply<Effects> {
        self.act("input.hover", &target, async |access| access.driver.hover(&parse_target(&target)?).await)
            .await
    }

    async fn fill(&mut self, target: String, text: String, options: Option<String>) -> Reply<Effects> {
        self.act("input.fill", &target, async |access| {
            let FillOptions { clear, submit } = parse_options(options)?;
            limits::check_size("the text", text.len(), limits::TEXT_BYTES)?;
            access
                .driver
                .fill(&parse_target(&target)?, &text, Fill { clear: clear.unwrap_or(true), submit })
                .await
        })
        .await
    }

    async fn select(&mut self, target: String, choices: Vec<String>) -> Reply<Effects> {
        self.act("input.select", &target, async |access| {
            check_list("choices", choices.iter())?;
            access.driver.select(&parse_target(&target)?, &choices).await
        })
        .await
    }

    async fn set_checked(&mut self, target: String, checked: bool) -> Reply<Effects> {
        self.act("input.set-checked", &target, async |access| {
            access.driver.set_checked(&parse_target(&target)?, checked).await
        })
        .await
    }

    async fn press(&mut self, keys: String) -> Reply<Effects> {
        self.act("input.press", "", async |access| {
            limits::check_size("the keys", keys.len(), limits::ARGUMENT_BYTES)?;
            access.driver.press(&keys).await
        })
        .await
    }

    async fn scroll(&mut self, within: Option<String>, x: i32, y: i32) -> Reply<Effects> {
        self.attempt("input.scroll", &within.clone().unwrap_or_default(), async |access| {
            let distance = Distance::Pixels { x: x.into(), y: y.into() };
            let scrolled = access.driver.scroll(parse_within(within)?.as_ref(), distance).await?;
            let extra = Map::from_iter([
                ("moved".into(), json!(scrolled.moved)),
                ("above".into(), json!(scrolled.rest.above)),
                ("below".into(), json!(scrolled.rest.below)),
            ]);
            Ok(effects::report_with(access, scrolled.effects, extra))
        })
        .await
    }

    async fn scroll_to(&mut self, target: String) -> Reply<Effects> {
        self.act("input.scroll-to", &target, async |access| {
            access.driver.scroll_to(&parse_target(&target)?).await
        })
        .await
    }

    async fn drag(&mut self, source: String, destination: String) -> Reply<Effects> {
        self.act("input.drag", &source, async |access| {
            Ok(access.driver.drag(&parse_target(&source)?, &parse_target(&destination)?).await?.effects)
        })
        .await
    }

    async fn upload(&mut self, target: String, names: Vec<String>) -> Reply<Effects> {
        self.act("input.upload", &target, async |access| {
            check_list("files", names.iter())?;
            let files = access.files()?;
            let paths = names.iter().map(|name| files.existing(name)).collect::<Result<Vec<_>, _>>()?;
            access.driver.upload(&parse_target(&target)?, &paths).await
        })
        .await
    }

    async fn answer_dialog(&mut self, accept: bool, text: Option<String>) -> Reply<Effects> {
        self.act("input.answer-dialog", "", async |access| {
            limits::check_size("the text", text.as_ref().map_or(0, String::len), limits::TEXT_BYTES)?;
            access.driver.answer_dialog(accept, text.as_deref()).await
        })
        .await
    }
}
