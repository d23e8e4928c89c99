use serde::Deserialize;

use super::wit::types::Effects;
use super::{Reply, State, parse_options, wit};

#[derive(Default, Deserialize)]
#[serde(default, deny_unknown_fields)]
struct OpenOptions {
    new_tab: bool,
}

impl wit::navigation::Host for State {
    async fn open(&mut self, url: String, options: Option<String>) -> Reply<Effects> {
        self.act("navigation.open", &url, async |access| {
            let OpenOptions { new_tab } = parse_options(options)?;
            let url = access.url(&url)?;
            access.driver.open(url.as_str(), new_tab).await
        })
        .await
    }

    async fn back(&mut self) -> Reply<Effects> {
        self.act("navigation.back", "", async |access| access.driver.back().await).await
    }

    async fn forward(&mut self) -> Reply<Effects> {
        self.act("navigation.forward", "", async |access| access.driver.forward().await).await
    }

    async fn reload(&mut self) -> Reply<Effects> {
        self.act("navigation.reload", "", async |access| access.driver.reload().await).await
    }

    async fn close_tab(&mut self) -> Reply<Effects> {
        self.act("navigation.close-tab", "", async |access| access.driver.close_tab(None).await).await
    }
}
