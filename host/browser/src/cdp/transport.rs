//! The two ways to a browser: a pipe to one that we started, a WebSocket to one that runs already.

use async_tungstenite::tungstenite::client::IntoClientRequest;
use async_tungstenite::tungstenite::protocol::WebSocketConfig;
use async_tungstenite::tungstenite::{Message, http};
use futures::stream::{self, BoxStream, StreamExt};
use serde::Deserialize;
use tabwright_registry::Code;
use tokio::io::{AsyncBufReadExt, AsyncWriteExt, BufReader};
use tokio::net::TcpStream;
use tokio::net::unix::pipe;
use tokio::sync::mpsc;
use url::Url;

use crate::{Endpoint, Result};

/// Whole messages in both directions. Dropping `outgoing` hangs up.
pub(crate) struct Transport {
    pub outgoing: mpsc::UnboundedSender<String>,
    pub incoming: BoxStream<'static, Vec<u8>>,
}

/// Chromium's `--remote-debugging-pipe`, on which a zero byte ends each message.
pub(crate) fn over_pipes(mut writer: pipe::Sender, reader: pipe::Receiver) -> Transport {
    let (outgoing, mut queue) = mpsc::unbounded_channel::<String>();
    tokio::spawn(async move {
        let mut batch = Vec::new();
        while queue.recv_many(&mut batch, 256).await > 0 {
            let bytes: String = batch.drain(..).flat_map(|message| [message, "\0".into()]).collect();
            if writer.write_all(bytes.as_bytes()).await.is_err() {
                break;
            }
        }
    });
    let messages = BufReader::with_capacity(1 << 16, reader).split(0);
    let incoming =
        stream::unfold(messages, async |mut messages| Some((messages.next_segment().await.ok()??, messages)));
    Transport { outgoing, incoming: incoming.boxed() }
}

#[derive(Debug, thiserror::Error)]
enum ConnectError {
    #[error("{}", chain(.0))]
    Http(reqwest::Error),
    #[error(transparent)]
    Socket(#[from] async_tungstenite::tungstenite::Error),
    #[error(transparent)]
    Io(#[from] std::io::Error),
    #[error("a header is not valid: {0}")]
    Header(#[from] http::Error),
    #[error("its scheme must be http, https, ws or wss")]
    Scheme,
}

fn chain(error: &(dyn std::error::Error + 'static)) -> String {
    let causes = std::iter::successors(Some(error), |error| error.source());
    causes.last().map(ToString::to_string).unwrap_or_default()
}

pub(crate) async fn over_websocket(endpoint: &Endpoint) -> Result<Transport> {
    connect(endpoint).await.map_err(|error| {
        // The rest of the URL may hold a provider's key.
        let address = endpoint.url.origin().ascii_serialization();
        let remedy = "check --cdp-url, and that the browser runs with --remote-debugging-port";
        Code::Browser.because(format!("cannot attach to the browser at {address}: {error}; {remedy}"))
    })
}

async fn connect(endpoint: &Endpoint) -> Result<Transport, ConnectError> {
    let mut headers = http::HeaderMap::new();
    for (name, value) in &endpoint.headers {
        let name = http::HeaderName::try_from(name).map_err(http::Error::from)?;
        headers.append(name, value.try_into().map_err(http::Error::from)?);
    }
    let url = match endpoint.url.scheme() {
        "ws" | "wss" => endpoint.url.clone(),
        "http" | "https" => socket_url(&endpoint.url, headers.clone())
            .await
            .map_err(|error| ConnectError::Http(error.without_url()))?,
        _ => return Err(ConnectError::Scheme),
    };
    let mut request = url.as_str().into_client_request()?;
    request.headers_mut().extend(headers);
    let host = url.host_str().unwrap_or_default().trim_matches(['[', ']']);
    let stream = TcpStream::connect((host, url.port_or_known_default().unwrap_or(80))).await?;
    stream.set_nodelay(true)?;
    // A screenshot or a PDF comes as one frame.
    let config = WebSocketConfig::default().max_frame_size(None).max_message_size(Some(1 << 29));
    let (socket, _) =
        async_tungstenite::tokio::client_async_tls_with_config(request, stream, Some(config)).await?;

    let (mut writer, reader) = socket.split();
    let (outgoing, mut queue) = mpsc::unbounded_channel::<String>();
    tokio::spawn(async move {
        while let Some(message) = queue.recv().await
            && writer.send(Message::text(message)).await.is_ok()
        {}
        let _ = writer.close(None).await;
    });
    let incoming = reader
        .scan((), |(), message| std::future::ready(message.ok()))
        .map(|message| message.into_data().into());
    Ok(Transport { outgoing, incoming: incoming.boxed() })
}

async fn socket_url(base: &Url, headers: http::HeaderMap) -> reqwest::Result<Url> {
    #[derive(Deserialize)]
    #[serde(rename_all = "camelCase")]
    struct Version {
        web_socket_debugger_url: Url,
    }
    let mut url = base.clone();
    url.set_path(&format!(
        "{}/json/version",
        base.path().trim_end_matches('/').trim_end_matches("/json/version")
    ));
    let response = reqwest::Client::builder().build()?.get(url).headers(headers).send().await?;
    Ok(response.error_for_status()?.json::<Version>().await?.web_socket_debugger_url)
}
