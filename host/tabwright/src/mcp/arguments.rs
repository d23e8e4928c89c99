//! Clients in Go and Java write a call with no arguments as `"arguments": null`, which rmcp refuses.

use serde::Deserialize;
use serde_json::value::RawValue;

#[derive(Deserialize)]
struct Call<'a> {
    #[serde(borrow)]
    params: Params<'a>,
}

#[derive(Deserialize)]
struct Params<'a> {
    #[serde(borrow)]
    arguments: &'a RawValue,
}

/// Writes an empty object over such a `null`. The message keeps its length.
pub(super) fn fill_in(message: &mut [u8]) {
    let Ok(Call { params: Params { arguments } }) = serde_json::from_slice(message) else { return };
    if arguments.get() == "null" {
        let start = arguments.get().as_ptr().addr() - message.as_ptr().addr();
        message[start..start + 4].copy_from_slice(b"{  }");
    }
}
