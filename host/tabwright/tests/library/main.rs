//! The library as its users call it, on a real browser.
