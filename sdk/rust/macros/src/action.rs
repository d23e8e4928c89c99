//! `#[action]`: a function's signature and doc comments become an action's declaration.

use proc_macro2::TokenStream;
use quote::{ToTokens, format_ident, quote};
use syn::ext::IdentExt;
use syn::punctuated::Punctuated;
use syn::{Attribute, Error, Expr, ExprLit, FnArg, Ident, ItemFn, Lit, Meta, Pat, Result, Token, Type};

pub type Options = Punctuated<Meta, Token![,]>;

pub fn expand(options: Options, mut function: ItemFn) -> Result<TokenStream> {
    if let Some(keyword) = function.sig.asyncness {
        return Err(Error::new_spanned(
            keyword,
            "remove `async`: calls to the host return when they are done",
        ));
    }
    let description = doc_text(&function.attrs);
    if description.is_empty() {
        return Err(Error::new_spanned(
            &function.sig.ident,
            "add a doc comment: models choose actions by it",
        ));
    }
    let options = options.iter().map(option).collect::<Result<Vec<_>>>()?;
    let params = function.sig.inputs.iter_mut().map(Param::take).collect::<Result<Vec<_>>>()?;
    let fields = params.iter().map(|param| &param.field);
    let defaults = params.iter().map(|param| &param.default);
    let names: Vec<_> = params.iter().map(|param| &param.name).collect();

    let (visibility, ident) = (&function.vis, &function.sig.ident);
    let (name, declaration) = (ident.unraw().to_string(), crate::declaration_of(ident));
    Ok(quote! {
        #function

        #[doc(hidden)]
        #[allow(non_upper_case_globals)]
        #visibility const #declaration: ::tabwright_plugin::internal::Action = {
            use ::tabwright_plugin::internal as __sdk;

            #[derive(__sdk::serde::Deserialize, __sdk::schemars::JsonSchema)]
            #[serde(crate = "__sdk::serde", deny_unknown_fields)]
            #[schemars(crate = "__sdk::schemars")]
            struct __Params { #(#fields,)* }
            #(#defaults)*

            __sdk::Action {
                name: #name,
                description: #description,
                options: __sdk::Options { #(#options,)* ..__sdk::Options::NONE },
                schemas: || __sdk::schemas(|__Params { #(#names),* }| #ident(#(#names),*)),
                run: |json| __sdk::call(json, |__Params { #(#names),* }| #ident(#(#names),*)),
            }
        };
    })
}

/// One argument of the function, as a field of its parameter struct.
struct Param {
    name: Ident,
    field: TokenStream,
    default: Option<TokenStream>,
}

impl Param {
    /// Moves the argument's attributes to the field, since Rust allows none of them on an argument.
    fn take(argument: &mut FnArg) -> Result<Self> {
        let FnArg::Typed(argument) = argument else {
            return Err(Error::new_spanned(argument, "an action is a free function"));
        };
        let Pat::Ident(pattern) = &*argument.pat else {
            return Err(Error::new_spanned(&argument.pat, "give this parameter a plain name"));
        };
        let (name, ty) = (pattern.ident.clone(), &argument.ty);
        if let Type::Reference(_) = **ty {
            return Err(Error::new_spanned(ty, "take an owned type, such as `String` or `Vec<String>`"));
        }
        let (mut attributes, mut default) = (TokenStream::new(), None);
        for attribute in argument.attrs.drain(..) {
            if !attribute.path().is_ident("default") {
                attribute.to_tokens(&mut attributes);
                continue;
            }
            let value = match attribute.parse_args()? {
                text @ Expr::Lit(ExprLit { lit: Lit::Str(_), .. }) => quote!(#text.into()),
                value => quote!(#value),
            };
            let provider = format_ident!("__default_{}", name);
            let path = provider.to_string();
            attributes.extend(quote!(#[serde(default = #path)]));
            default = Some(quote!(fn #provider() -> #ty { #value }));
        }
        Ok(Self { field: quote!(#attributes #name: #ty), name, default })
    }
}

/// One option, as a field of the SDK's `Options`, so that the compiler reports an unknown one.
fn option(option: &Meta) -> Result<TokenStream> {
    if let Meta::Path(flag) = option {
        return Ok(quote!(#flag: true));
    }
    let pair = option.require_name_value()?;
    let (key, value) = (&pair.path, &pair.value);
    Ok(if key.is_ident("domains") { quote!(#key: &#value) } else { quote!(#key: Some(#value)) })
}

fn doc_text(attributes: &[Attribute]) -> String {
    let lines = attributes.iter().filter(|attribute| attribute.path().is_ident("doc")).filter_map(|doc| {
        match &doc.meta.require_name_value().ok()?.value {
            Expr::Lit(ExprLit { lit: Lit::Str(line), .. }) => Some(line.value()),
            _ => None,
        }
    });
    lines.collect::<Vec<_>>().join(" ").split_whitespace().collect::<Vec<_>>().join(" ")
}
