//! Plugins in an OCI registry, in the CNCF's layout for WebAssembly artifacts.

use std::collections::BTreeMap;

use oci_client::client::{ClientConfig, ClientProtocol, Config, ImageLayer};
use oci_client::manifest::{OCI_IMAGE_MEDIA_TYPE, OciImageManifest, WASM_LAYER_MEDIA_TYPE};
use oci_client::secrets::RegistryAuth;
use oci_client::{Client, Reference};
use serde_json::json;
use tabwright_registry::{Code, Failure, quoted};
use tabwright_sandbox::Program;
use url::Url;
use wit_component::DecodedWasm;

use super::source::{PATIENCE, collect, is_loopback, unreachable};

const CONFIG_TYPE: &str = "application/vnd.wasm.config.v0+json";
const LAYER_TYPE: &str = "application/wasm";
/// Holds `REGISTRY=USER:PASSWORD`. It names the registry, so that no other one is sent the password.
const AUTH_VARIABLE: &str = "TABWRIGHT_REGISTRY_AUTH";

pub(crate) fn reference(text: &str) -> Result<Reference, Failure> {
    // Without a host, the parser would pick a public registry.
    let bare = Some(text.strip_prefix("oci://").unwrap_or(text)).filter(|bare| names_a_host(bare));
    let invalid =
        || Code::Invalid.because(format!("{} is not an OCI reference like HOST/NAME:TAG", quoted(text)));
    bare.and_then(|bare| bare.parse().ok()).ok_or_else(invalid)
}

pub(super) fn names_a_host(text: &str) -> bool {
    text.split_once('/').is_some_and(|(first, _)| {
        !first.starts_with('.') && (first.contains(['.', ':']) || first == "localhost")
    })
}

pub(super) async fn pull(reference: &Reference) -> Result<Vec<u8>, Failure> {
    let (client, auth) = connect(reference)?;
    let (manifest, _) = client.pull_image_manifest(reference, &auth).await.map_err(unreachable)?;
    let is_wasm = |kind: &str| kind == LAYER_TYPE || kind == WASM_LAYER_MEDIA_TYPE;
    let layer = manifest.layers.iter().find(|layer| is_wasm(&layer.media_type));
    let layer =
        layer.ok_or_else(|| Code::Invalid.because(format!("the artifact has no {LAYER_TYPE} layer")))?;
    collect(client.pull_blob_stream(reference, layer).await.map_err(unreachable)?).await
}

pub(crate) async fn push(reference: &Reference, program: &Program, content: Vec<u8>) -> Result<(), Failure> {
    let world = match wit_component::decode(&content) {
        Ok(DecodedWasm::Component(resolve, world)) => {
            let world = &resolve.worlds[world];
            let imports: Vec<_> = world.imports.keys().map(|key| resolve.name_world_key(key)).collect();
            let exports: Vec<_> = world.exports.keys().map(|key| resolve.name_world_key(key)).collect();
            json!({ "imports": imports, "exports": exports })
        }
        _ => return Err(Code::Invalid.because("the component's imports and exports cannot be read")),
    };
    let layers = [ImageLayer::new(content, LAYER_TYPE.to_owned(), None)];
    let config = json!({
        "created": jiff::Timestamp::now(),
        "architecture": "wasm",
        "os": "wasip2",
        "layerDigests": [layers[0].sha256_digest()],
        "component": world,
    });
    let config = Config::new(config.to_string(), CONFIG_TYPE.to_owned(), None);
    let plugin = program.manifest();
    let labels =
        [("title", &plugin.name), ("version", &plugin.version), ("description", &plugin.description)];
    let labels =
        BTreeMap::from(labels.map(|(key, text)| (format!("org.opencontainers.image.{key}"), text.clone())));
    let mut manifest = OciImageManifest::build(&layers, &config, Some(labels));
    manifest.media_type = Some(OCI_IMAGE_MEDIA_TYPE.to_owned());

    let (client, auth) = connect(reference)?;
    let pushed = client.push(reference, &layers, config, &auth, Some(manifest)).await;
    pushed.map(drop).map_err(unreachable)
}

fn connect(reference: &Reference) -> Result<(Client, RegistryAuth), Failure> {
    let registry = reference.registry();
    let is_local = Url::parse(&format!("http://{registry}")).is_ok_and(|url| is_loopback(&url));
    let config = ClientConfig {
        protocol: ClientProtocol::HttpsExcept(is_local.then(|| registry.to_owned()).into_iter().collect()),
        use_monolithic_push: true,
        connect_timeout: Some(PATIENCE),
        read_timeout: Some(PATIENCE * 6),
        ..ClientConfig::default()
    };
    let logins = std::env::var(AUTH_VARIABLE).unwrap_or_default();
    let login =
        logins.lines().find_map(|login| login.strip_prefix(registry)?.strip_prefix('=')?.split_once(':'));
    let auth = login.map_or(RegistryAuth::Anonymous, |(user, password)| {
        RegistryAuth::Basic(user.into(), password.into())
    });
    Ok((Client::try_from(config).map_err(unreachable)?, auth))
}
