//! Scoped browser primitives on Chromium for Tabwright.
