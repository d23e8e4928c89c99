//! A host with a home of its own, and a site for it to visit.

use std::sync::Arc;

use axum::extract::Path;
use axum::response::Html;
use axum::routing::get;
use tabwright::config::Home;
use tabwright::{Config, Host, HostBuilder};
use tempfile::TempDir;

/// The folder must outlive the host.
pub fn builder(adjust: impl FnOnce(&mut Config)) -> (HostBuilder, TempDir) {
    let home = tempfile::tempdir().unwrap();
    let mut config = Config::at(Home::at(home.path()));
    config.browser.executable = std::env::var_os("TABWRIGHT_BROWSER").map(Into::into);
    adjust(&mut config);
    (Host::builder().config(config), home)
}

/// Serves `page(NAME)` at `/NAME` on loopback, and returns the origin.
pub async fn site(page: impl Fn(&str) -> String + Send + Sync + 'static) -> String {
    let page = Arc::new(page);
    let routes =
        axum::Router::new().route("/{name}", get(async move |Path(name): Path<String>| Html(page(&name))));
    let listener = tokio::net::TcpListener::bind("127.0.0.1:0").await.unwrap();
    let origin = format!("http://{}", listener.local_addr().unwrap());
    tokio::spawn(axum::serve(listener, routes).into_future());
    origin
}
