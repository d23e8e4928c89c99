use std::time::Duration;

use serde::Deserialize;
use tabwright_registry::Code;
use tokio::time::{Instant, timeout};

use super::wit::network::{Host, Request, Response};
use super::{Reply, State, parse_options};
use crate::http::{self, Identity};

#[derive(Deserialize)]
#[serde(deny_unknown_fields)]
struct Options {
    timeout_ms: Option<u64>,
    follow_redirects: Option<bool>,
}

impl Host for State {
    async fn fetch(&mut self, request: Request, options: Option<String>) -> Reply<Response> {
        self.request("network.fetch", Identity::User, request, options).await
    }

    async fn send(&mut self, request: Request, options: Option<String>) -> Reply<Response> {
        self.request("network.send", Identity::Anonymous, request, options).await
    }
}

impl State {
    async fn request(
        &mut self,
        primitive: &'static str,
        identity: Identity,
        request: Request,
        options: Option<String>,
    ) -> Reply<Response> {
        self.attempt(primitive, &format!("{} {}", request.method, request.url), async |access| {
            let options: Options = parse_options(options)?;
            let left = access.deadline.saturating_duration_since(Instant::now());
            let time = options.timeout_ms.map_or(left, |asked| left.min(Duration::from_millis(asked)));
            let exchange =
                http::exchange(access, identity, request, options.follow_redirects.unwrap_or(true));
            let late =
                || Code::Timeout.because(format!("the request took longer than {} ms", time.as_millis()));
            timeout(time, exchange).await.map_err(|_| late())?
        })
        .await
    }
}
