//! The server on standard input and output.

use std::sync::Arc;

use futures::stream::BoxStream;
use futures::{FutureExt, StreamExt, TryFutureExt};
use rmcp::model::{ClientJsonRpcMessage, ClientRequest, JsonRpcMessage, ServerJsonRpcMessage};
use rmcp::service::ServerInitializeError;
use rmcp::transport::Transport;
use rmcp::transport::async_rw::AsyncRwTransport;
use rmcp::{RoleServer, ServiceExt};
use tabwright_registry::{Code, Failure};
use tokio::sync::oneshot;
use tokio_util::sync::CancellationToken;

use super::Server;
use super::lines::{self, Line};

/// Serves until the client closes our input, or our output fails.
pub async fn serve(server: Server) -> Result<(), Failure> {
    let (input, output) = rmcp::transport::io::stdio_pipes();
    let unheard = CancellationToken::new();
    let transport = InOrder {
        lines: lines::read(input),
        output: AsyncRwTransport::new_server(tokio::io::empty(), output),
        last_call: None,
        unheard: unheard.clone(),
    };
    let serving = async {
        match server.serve(transport).await {
            Ok(running) => running.waiting().await.map(drop).map_err(|error| error.to_string()),
            Err(ServerInitializeError::ConnectionClosed(_)) => Ok(()),
            Err(error) => Err(error.to_string()),
        }
    };
    // rmcp would go on running calls whose results no one can see.
    let ended = unheard.run_until_cancelled(serving).await.filter(|_| !unheard.is_cancelled());
    let ended = ended.unwrap_or_else(|| Err("standard output is closed or cannot be written".to_owned()));
    ended.map_err(|cause| Code::Io.because(format!("the MCP connection failed: {cause}")))
}

/// Travels with a call, and is dropped once the call has its place in the session's queue.
#[derive(Clone)]
pub struct Unqueued {
    _signal: Arc<oneshot::Sender<()>>,
}

/// rmcp gives each request a task, and tasks start in any order. So the next message is not read until
/// the last call is queued, or refused.
struct InOrder<T> {
    lines: BoxStream<'static, Line>,
    output: T,
    last_call: Option<oneshot::Receiver<()>>,
    /// Cancelled when a message cannot be sent.
    unheard: CancellationToken,
}

impl<T> InOrder<T> {
    /// Holds back the next message until the result is dropped.
    fn hold(&mut self) -> Unqueued {
        let (signal, queued) = oneshot::channel();
        self.last_call = Some(queued);
        Unqueued { _signal: Arc::new(signal) }
    }
}

impl<T: Transport<RoleServer>> Transport<RoleServer> for InOrder<T> {
    type Error = T::Error;

    async fn receive(&mut self) -> Option<ClientJsonRpcMessage> {
        loop {
            if let Some(queued) = &mut self.last_call {
                _ = queued.await;
                self.last_call = None;
            }
            match self.lines.next().await? {
                Line::Message(mut message) => {
                    if let JsonRpcMessage::Request(request) = &mut *message
                        && let ClientRequest::CallToolRequest(call) = &mut request.request
                    {
                        call.extensions.insert(self.hold());
                    }
                    return Some(*message);
                }
                // In a task, since rmcp drops this future whenever it has something to send.
                Line::Refused(error, id) => {
                    let (sent, held) = (self.send(JsonRpcMessage::error(error, id)), self.hold());
                    tokio::spawn(sent.map(move |_| drop(held)));
                }
            }
        }
    }

    fn send(
        &mut self,
        item: ServerJsonRpcMessage,
    ) -> impl Future<Output = Result<(), T::Error>> + Send + 'static {
        let unheard = self.unheard.clone();
        self.output.send(item).inspect_err(move |_| unheard.cancel())
    }

    fn close(&mut self) -> impl Future<Output = Result<(), T::Error>> + Send {
        self.output.close()
    }
}
