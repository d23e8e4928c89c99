//! A browser host for LLM agents, with sandboxed WebAssembly actions.
