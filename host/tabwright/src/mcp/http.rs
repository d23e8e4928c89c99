//! The server on streamable HTTP, where each bearer token has a browser session of its own.

use std::collections::HashMap;
use std::net::SocketAddr;
use std::sync::Arc;
use std::time::Duration;

use axum::Router;
use axum::body::Body;
use axum::extract::{Request, State};
use axum::http::{Method, StatusCode, header};
use axum::response::{IntoResponse, Response};
use axum::serve::ListenerExt;
use rmcp::transport::streamable_http_server::session::local::LocalSessionManager;
use rmcp::transport::{StreamableHttpServerConfig, StreamableHttpService};
use sha2::{Digest, Sha256};
use tokio::net::TcpListener;
use url::Url;

use super::{Server, arguments};
use crate::limits::{self, STEP_BYTES};

/// How long an idle client of an older revision is remembered. Its browser outlives this.
const IDLE: Duration = Duration::from_secs(12 * 60 * 60);
const LOOPBACK: [&str; 3] = ["localhost", "127.0.0.1", "[::1]"];

/// The names, besides loopback's and the bound address, that requests may carry.
pub struct Allowed {
    pub hosts: Vec<String>,
    pub origins: Vec<Url>,
}

type Service = StreamableHttpService<Server, LocalSessionManager>;
/// By the hash of the token, so that the time of a look-up says nothing about it.
type Services = HashMap<[u8; 32], Service>;

/// Serves `/mcp` for each token and its server, until the listener fails.
pub async fn serve(
    listener: TcpListener,
    clients: Vec<(String, Server)>,
    allowed: Allowed,
) -> std::io::Result<()> {
    let config = config(listener.local_addr()?, allowed);
    let services = clients.into_iter().map(|(token, server)| {
        let mut sessions = LocalSessionManager::default();
        (sessions.session_config.keep_alive, sessions.session_config.sse_retry) = (Some(IDLE), None);
        (
            digest(&token),
            StreamableHttpService::new(move || Ok(server.clone()), Arc::new(sessions), config.clone()),
        )
    });
    let router =
        Router::new().route("/mcp", axum::routing::any(answer)).with_state(Arc::new(services.collect()));
    // A reply is several small writes, and each would otherwise wait 40 ms for the last to be acknowledged.
    axum::serve(listener.tap_io(|stream| _ = stream.set_nodelay(true)), router).await
}

async fn answer(State(services): State<Arc<Services>>, request: Request) -> Response {
    let given =
        request.headers().get(header::AUTHORIZATION).and_then(|value| value.to_str().ok()?.split_once(' '));
    let token =
        given.filter(|(scheme, _)| scheme.eq_ignore_ascii_case("bearer")).map(|(_, token)| token.trim());
    match token.and_then(|token| services.get(&digest(token))) {
        Some(service) => pass_on(request, service).await,
        None => {
            let why = "Send this server's token in the header `Authorization: Bearer TOKEN`.";
            (StatusCode::UNAUTHORIZED, [(header::WWW_AUTHENTICATE, "Bearer")], why).into_response()
        }
    }
}

async fn pass_on(request: Request, service: &Service) -> Response {
    let (head, body) = request.into_parts();
    let Ok(mut message) = axum::body::to_bytes(body, STEP_BYTES).await.map(Vec::from) else {
        let why =
            format!("This message is cut short, or over the limit of {}.", limits::mebibytes(STEP_BYTES));
        return (StatusCode::PAYLOAD_TOO_LARGE, why).into_response();
    };
    arguments::fill_in(&mut message);
    let ends_session = head.method == Method::DELETE;
    let mut response = service.handle(Request::from_parts(head, Body::from(message))).await.map(Body::new);
    // The Python SDK takes rmcp's 202 for a failure.
    if ends_session && response.status() == StatusCode::ACCEPTED {
        *response.status_mut() = StatusCode::NO_CONTENT;
    }
    response
}

fn config(address: SocketAddr, Allowed { mut hosts, origins }: Allowed) -> StreamableHttpServerConfig {
    hosts.extend(LOOPBACK.map(String::from));
    hosts.push(address.to_string());
    // On any port, since a tunnel or a container changes it.
    let own = LOOPBACK.map(|host| format!("http://{host}:*"));
    // rmcp reads an origin with no port as one with any port.
    let origins = origins.iter().filter_map(|url| {
        Some(format!("{}://{}:{}", url.scheme(), url.host_str()?, url.port_or_known_default()?))
    });
    StreamableHttpServerConfig::default()
        .with_allowed_hosts(hosts)
        .with_allowed_origins(origins.chain(own))
        .with_max_request_body_bytes(STEP_BYTES)
        .with_json_response(true)
        .with_sse_retry(None)
}

fn digest(token: &str) -> [u8; 32] {
    Sha256::digest(token).into()
}
