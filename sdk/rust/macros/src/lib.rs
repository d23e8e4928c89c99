//! The macros of `tabwright-plugin`, which documents them.

mod action;
mod plugin;

use proc_macro::TokenStream;
use quote::format_ident;
use syn::{Error, Ident, parse_macro_input};

#[proc_macro_attribute]
pub fn action(options: TokenStream, function: TokenStream) -> TokenStream {
    let options = parse_macro_input!(options with action::Options::parse_terminated);
    action::expand(options, parse_macro_input!(function)).unwrap_or_else(Error::into_compile_error).into()
}

#[proc_macro]
pub fn plugin(fields: TokenStream) -> TokenStream {
    let fields = parse_macro_input!(fields with plugin::Fields::parse_terminated);
    plugin::expand(fields).unwrap_or_else(Error::into_compile_error).into()
}

/// The constant that `#[action]` puts beside a function, and that `plugin!` lists.
fn declaration_of(function: &Ident) -> Ident {
    format_ident!("__action_{}", function)
}
