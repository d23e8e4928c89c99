//! A client's messages, one a line. rmcp's own reader drops a request that it cannot parse, and its
//! sender then waits for ever.

use futures::stream::{self, BoxStream, StreamExt};
use rmcp::ErrorData;
use rmcp::model::{ClientJsonRpcMessage, RequestId};
use rmcp::transport::async_rw::{JsonRpcMessageCodec, JsonRpcMessageCodecError};
use serde::Deserialize;
use tabwright_registry::shortened;
use tokio::io::{AsyncBufReadExt, AsyncRead, AsyncReadExt, BufReader};
use tokio_util::codec::Decoder;

use super::arguments;
use crate::limits::{self, FILE_BYTES, STEP_BYTES};

/// What a line of input comes to.
pub(super) enum Line {
    Message(Box<ClientJsonRpcMessage>),
    Refused(ErrorData, Option<RequestId>),
}

/// The lines of `input`, less those that MCP says to ignore.
pub(super) fn read(input: impl AsyncRead + Send + Unpin + 'static) -> BoxStream<'static, Line> {
    let lines = stream::unfold(BufReader::new(input), |mut input| async {
        // A line is kept well past its limit, since some clients write the id last.
        let mut line = Vec::new();
        let size = (&mut input).take(FILE_BYTES as u64).read_until(b'\n', &mut line).await.ok()?;
        (size > 0).then(|| (parse(&mut line), input))
    });
    lines.filter_map(std::future::ready).boxed()
}

fn parse(line: &mut [u8]) -> Option<Line> {
    if line.len() > STEP_BYTES {
        let why = format!("this message is over the limit of {}", limits::mebibytes(STEP_BYTES));
        return Some(Line::Refused(ErrorData::invalid_request(why, None), request_id(line)));
    }
    arguments::fill_in(line);
    match JsonRpcMessageCodec::new().decode_eof(&mut line[..].into()) {
        Ok(message) => message.map(Line::Message),
        Err(JsonRpcMessageCodecError::Serde(error)) => {
            let why = format!("this message cannot be read: {}", shortened(&error.to_string(), 200));
            let id = request_id(line);
            (error.is_data() || id.is_some())
                .then(|| Line::Refused(ErrorData::invalid_request(why, None), id))
        }
        Err(_) => None,
    }
}

/// Skips the other members without building them, however large, deep or badly escaped they are.
fn request_id(line: &[u8]) -> Option<RequestId> {
    #[derive(Deserialize)]
    struct Request {
        id: RequestId,
        #[serde(rename = "method")]
        _method: String,
    }
    serde_json::from_slice(line).ok().map(|request: Request| request.id)
}
