//! Serves a project's fixture pages on loopback.

use std::path::{Component, Path, PathBuf};

use axum::extract::{Path as UrlPath, State};
use axum::http::{StatusCode, header};
use axum::response::{IntoResponse, Response};
use axum::routing::any;
use tabwright_registry::{Code, Failure, OriginPattern};
use tokio::net::TcpListener;

/// One folder under two names, which browsers take for different sites. It runs until the process ends.
#[derive(Clone)]
pub(crate) struct Site {
    folder: PathBuf,
    port: u16,
}

impl Site {
    pub async fn serve(folder: PathBuf) -> Result<Self, Failure> {
        let failure = |error| Code::Io.because(format!("cannot serve the test pages: {error}"));
        let listener = TcpListener::bind("127.0.0.1:0").await.map_err(failure)?;
        let site = Self { folder, port: listener.local_addr().map_err(failure)?.port() };
        let routes = axum::Router::new().route("/", any(answer)).route("/{*path}", any(answer));
        tokio::spawn(axum::serve(listener, routes.with_state(site.clone())).into_future());
        Ok(site)
    }

    fn names(&self) -> [(&str, String); 2] {
        [("{origin}", "127.0.0.1"), ("{other_origin}", "localhost")]
            .map(|(placeholder, host)| (placeholder, format!("http://{host}:{}", self.port)))
    }

    pub(super) fn origins(&self) -> Vec<OriginPattern> {
        self.names().iter().filter_map(|(_, origin)| origin.parse().ok()).collect()
    }

    pub(super) fn fill_in(&self, text: &str) -> String {
        self.names()
            .iter()
            .fold(text.to_owned(), |text, (placeholder, origin)| text.replace(placeholder, origin))
    }

    /// `/api/user` is also found as api/user.json, api/user.html or api/user/index.html.
    fn find(&self, path: &str) -> Option<PathBuf> {
        let is_inside = Path::new(path).components().all(|part| matches!(part, Component::Normal(_)));
        let file = Some(self.folder.join(path)).filter(|_| is_inside)?;
        [
            file.clone(),
            file.with_added_extension("json"),
            file.with_added_extension("html"),
            file.join("index.html"),
        ]
        .into_iter()
        .find(|file| file.is_file() && file.starts_with(&self.folder))
    }
}

/// Any method gets the file, so that forms can post to pages.
async fn answer(State(site): State<Site>, path: Option<UrlPath<String>>) -> Response {
    let file = site.find(path.as_deref().map_or("", String::as_str));
    let Some((content, file)) = file.and_then(|file| Some((std::fs::read(&file).ok()?, file))) else {
        return (StatusCode::NOT_FOUND, "tests/pages has no such file").into_response();
    };
    let kind = mime_guess::from_path(file).first_or_octet_stream();
    match String::from_utf8(content) {
        Ok(text) => {
            // A page may hold `${origin}` of its own, in a script.
            let text = text.split("${").map(|part| site.fill_in(part)).collect::<Vec<_>>().join("${");
            ([(header::CONTENT_TYPE, format!("{kind}; charset=utf-8"))], text).into_response()
        }
        Err(bytes) => ([(header::CONTENT_TYPE, kind.to_string())], bytes.into_bytes()).into_response(),
    }
}
