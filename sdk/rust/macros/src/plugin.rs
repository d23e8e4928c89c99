//! `plugin!`: the manifest, and the component's exports.

use proc_macro2::TokenStream;
use quote::{ToTokens, quote};
use syn::punctuated::Punctuated;
use syn::{Error, Expr, ExprPath, FieldValue, Result, Token, parse_quote};

pub type Fields = Punctuated<FieldValue, Token![,]>;

pub fn expand(fields: Fields) -> Result<TokenStream> {
    let fields = fields.into_iter().map(field).collect::<Result<Vec<_>>>()?;
    Ok(quote! {
        #[doc(hidden)]
        pub struct __Plugin;

        impl ::tabwright_plugin::internal::Declared for __Plugin {
            #[allow(clippy::needless_update)]
            const PLUGIN: ::tabwright_plugin::internal::Plugin = ::tabwright_plugin::internal::Plugin {
                #(#fields,)*
                ..::tabwright_plugin::internal::Plugin::of_package(
                    env!("CARGO_PKG_NAME"),
                    env!("CARGO_PKG_VERSION"),
                    env!("CARGO_PKG_DESCRIPTION"),
                )
            };
        }

        // Native linkers reject the exports' names, and `cargo test` builds natively.
        #[cfg(target_family = "wasm")]
        ::tabwright_plugin::internal::export!(__Plugin with_types_in ::tabwright_plugin::internal::bindings);
    })
}

fn field(FieldValue { member, expr, .. }: FieldValue) -> Result<TokenStream> {
    let value = match member.to_token_stream().to_string().as_str() {
        "permissions" => quote!(&#expr),
        "settings" => quote!(Some(::tabwright_plugin::internal::input_schema::<#expr>)),
        "actions" => {
            let Expr::Array(functions) = expr else {
                return Err(Error::new_spanned(expr, "list the functions, as in `actions: [title]`"));
            };
            let declarations = functions.elems.iter().map(|function| {
                let mut function: ExprPath = syn::parse2(function.to_token_stream())?;
                if let Some(last) = function.path.segments.last_mut() {
                    let declaration = crate::declaration_of(&last.ident);
                    *last = parse_quote!(#declaration);
                }
                Ok(function)
            });
            let declarations = declarations.collect::<Result<Vec<_>>>()?;
            quote!(&[#(#declarations),*])
        }
        _ => quote!(#expr),
    };
    Ok(quote!(#member: #value))
}
