//! The WebAssembly sandbox that runs Tabwright plugins.
