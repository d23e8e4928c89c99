//! What Go and C need from the host: bindings generated from the WIT, and a core module made a component.

use std::path::Path;

use tabwright_registry::{Code, Failure};
use wasi_preview1_component_adapter_provider::{
    WASI_SNAPSHOT_PREVIEW1_ADAPTER_NAME, WASI_SNAPSHOT_PREVIEW1_REACTOR_ADAPTER,
};
use wit_bindgen_core::WorldGenerator;
use wit_bindgen_core::wit_parser::{Resolve, SourceMap, WorldId};
use wit_component::{ComponentEncoder, StringEncoding, embed_component_metadata};

use super::bundle::{self, Files};

pub(super) fn c() -> Result<Files, Failure> {
    let options = wit_bindgen_c::Opts { rename_world: Some("bindings".into()), ..Default::default() };
    generate(wit_bindgen_c::Opts { no_object_file: true, ..options }.build(), "")
}

pub(super) fn go() -> Result<Files, Failure> {
    let options = wit_bindgen_go::Opts {
        pkg_name: Some("tabwright/internal/wit".into()),
        format: wit_bindgen_go::Format::False,
        ..Default::default()
    };
    let mut files = generate(options.build(), "internal/wit")?;
    for (_, text) in &mut files {
        // The SDK brings the runtime that the bindings would otherwise download.
        for package in ["runtime", "types"] {
            *text =
                text.replace(&format!("go.bytecodealliance.org/pkg/wit/{package}"), "tabwright/internal/abi");
        }
    }
    Ok(files)
}

/// Wraps a WASI preview 1 module that was built on those bindings.
pub(super) fn wrap(mut module: Vec<u8>) -> Result<Vec<u8>, Failure> {
    let (resolve, world) = world()?;
    embed_component_metadata(&mut module, &resolve, world, StringEncoding::UTF8)
        .and_then(|()| ComponentEncoder::default().validate(true).module(&module))
        .and_then(|encoder| {
            encoder.adapter(WASI_SNAPSHOT_PREVIEW1_ADAPTER_NAME, WASI_SNAPSHOT_PREVIEW1_REACTOR_ADAPTER)
        })
        .and_then(|mut encoder| encoder.encode())
        .map_err(|error| {
            Code::Invalid.because(format!("the module is not a plugin: {error:#}; it must use the SDK"))
        })
}

fn generate(mut generator: Box<dyn WorldGenerator>, destination: &str) -> Result<Files, Failure> {
    let (mut resolve, world) = world()?;
    let mut files = wit_bindgen_core::Files::default();
    generator.generate(&mut resolve, world, &mut files).map_err(unreadable)?;
    let file = |(name, text)| (Path::new(destination).join(name), String::from_utf8_lossy(text).into_owned());
    Ok(files.iter().map(file).collect())
}

fn world() -> Result<(Resolve, WorldId), Failure> {
    let mut sources = SourceMap::new();
    bundle::files("wit", "").into_iter().for_each(|(path, text)| sources.push(&path, text));
    let mut resolve = Resolve::default();
    let package =
        resolve.push_group(sources.parse().map_err(|(_, error)| unreadable(error))?).map_err(unreadable)?;
    let world = resolve.select_world(&[package], None).map_err(unreadable)?;
    Ok((resolve, world))
}

fn unreadable(error: impl std::fmt::Display) -> Failure {
    Code::Invalid.because(format!("the WIT in this build of Tabwright is broken: {error:#}"))
}
