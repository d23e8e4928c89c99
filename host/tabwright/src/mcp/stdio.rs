//! The server on standard input and output.

use std::sync::Arc;

use rmcp::model::{ClientJsonRpcMessage, ClientRequest, JsonRpcMessage, ServerJsonRpcMessage};
use rmcp::service::ServerInitializeError;
use rmcp::transport::Transport;
use rmcp::transport::async_rw::AsyncRwTransport;
use rmcp::{RoleServer, ServiceExt};
use tabwright_registry::{Code, Failure};
use tokio::sync::oneshot;

use super::Server;

/// Serves until the client closes our input.
pub async fn serve(server: Server) -> Result<(), Failure> {
    let (input, output) = rmcp::transport::io::stdio_pipes();
    let transport = InOrder { inner: AsyncRwTransport::new_server(input, output), last_call: None };
    let failure =
        |cause: &dyn std::fmt::Display| Code::Io.because(format!("the MCP connection failed: {cause}"));
    match server.serve(transport).await {
        Ok(running) => running.waiting().await.map(drop).map_err(|error| failure(&error)),
        Err(ServerInitializeError::ConnectionClosed(_)) => Ok(()),
        Err(error) => Err(failure(&error)),
    }
}

/// Travels with a call, and is dropped once the call has its place in the session's queue.
#[derive(Clone)]
pub struct Unqueued {
    _signal: Arc<oneshot::Sender<()>>,
}

/// rmcp gives each request a task, and tasks start in any order. So the next message is not read until
/// the last call is queued.
struct InOrder<T> {
    inner: T,
    last_call: Option<oneshot::Receiver<()>>,
}

impl<T: Transport<RoleServer>> Transport<RoleServer> for InOrder<T> {
    type Error = T::Error;

    async fn receive(&mut self) -> Option<ClientJsonRpcMessage> {
        if let Some(queued) = &mut self.last_call {
            _ = queued.await;
            self.last_call = None;
        }
        let mut message = self.inner.receive().await?;
        if let JsonRpcMessage::Request(request) = &mut message
            && let ClientRequest::CallToolRequest(call) = &mut request.request
        {
            let (signal, queued) = oneshot::channel();
            call.extensions.insert(Unqueued { _signal: Arc::new(signal) });
            self.last_call = Some(queued);
        }
        Some(message)
    }

    fn send(
        &mut self,
        item: ServerJsonRpcMessage,
    ) -> impl Future<Output = Result<(), T::Error>> + Send + 'static {
        self.inner.send(item)
    }

    fn close(&mut self) -> impl Future<Output = Result<(), T::Error>> + Send {
        self.inner.close()
    }
}
