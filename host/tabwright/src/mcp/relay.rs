//! A connection to a toolset, on which each call hears of its own progress.

use rmcp::RoleClient;
use rmcp::model::{
    ClientJsonRpcMessage, ClientRequest, GetMeta, JsonRpcMessage, ProgressNotificationParam,
    RequestParamsMeta, ServerJsonRpcMessage, ServerNotification,
};
use rmcp::transport::Transport;
use tokio::sync::broadcast;

/// rmcp replaces a call's progress token with one that the caller never learns, and hands on each
/// note in a task of its own. This keeps the caller's token, and the order of the notes.
pub struct Relay<T> {
    pub inner: T,
    pub notes: broadcast::Sender<ProgressNotificationParam>,
}

impl<T: Transport<RoleClient>> Transport<RoleClient> for Relay<T> {
    type Error = T::Error;

    fn send(
        &mut self,
        mut message: ClientJsonRpcMessage,
    ) -> impl Future<Output = Result<(), T::Error>> + Send + 'static {
        if let JsonRpcMessage::Request(sent) = &mut message
            && let ClientRequest::CallToolRequest(call) = &sent.request
            && let Some(token) = call.params.progress_token()
        {
            sent.request.get_meta_mut().set_progress_token(token);
        }
        self.inner.send(message)
    }

    async fn receive(&mut self) -> Option<ServerJsonRpcMessage> {
        let message = self.inner.receive().await?;
        if let JsonRpcMessage::Notification(received) = &message
            && let ServerNotification::ProgressNotification(note) = &received.notification
        {
            _ = self.notes.send(note.params.clone());
        }
        Some(message)
    }

    fn close(&mut self) -> impl Future<Output = Result<(), T::Error>> + Send {
        self.inner.close()
    }
}
