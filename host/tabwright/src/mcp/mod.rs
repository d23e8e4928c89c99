//! The Model Context Protocol, both ways: our actions as a server's tools, and others' tools as our actions.

mod arguments;
mod foreign;
pub(crate) mod http;
mod lines;
pub(crate) mod page_tools;
mod relay;
mod reply;
mod server;
pub(crate) mod stdio;
mod tools;
pub(crate) mod toolset;

pub(crate) use self::server::Server;
pub(crate) use self::tools::DISPATCHER;
