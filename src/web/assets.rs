//! The page's files. They are part of the program, so no request can reach the disk.
//!
//! A debug build reads them from `web/` each time, so a change to the page needs no compiling.

use std::sync::Arc;

use axum::{
    Router,
    body::Bytes,
    http::{StatusCode, Uri, header::CONTENT_TYPE},
    response::{Html, IntoResponse, Response},
    routing::get,
};
use rust_embed::Embed;

use super::Rejection;
use crate::report::{SharedFiles, text_of};
use whilter_game::{notation::excerpt, rules::Position};
use whilter_study::{analysis::Svg, board::Board};

#[derive(Embed)]
#[folder = "web/board"]
struct BoardFiles;

pub(super) fn router(named: Bytes) -> Router<Arc<Board>> {
    let named =
        |uri: Uri| async move { (!named.is_empty()).then_some(named).ok_or(not_found(&uri)) };
    Router::new()
        .route("/", get(page))
        .route("/board/{*name}", get(file::<BoardFiles>))
        .route("/shared/{*name}", get(file::<SharedFiles>))
        .route("/named", get(named))
        .fallback(async |uri: Uri| not_found(&uri))
}

async fn page() -> Html<String> {
    let board = Svg::new(Position::START).to_string();
    Html(text_of::<BoardFiles>("index.html").replace("{board}", &board))
}

async fn file<Folder: Embed>(uri: Uri) -> Result<Response, Rejection> {
    let name = uri.path().splitn(3, '/').last().unwrap_or_default();
    let file = Folder::get(name).ok_or_else(|| not_found(&uri))?;
    let media_type = match name.rsplit('.').next() {
        Some("js") => "text/javascript; charset=utf-8",
        Some("css") => "text/css; charset=utf-8",
        Some("svg") => "image/svg+xml",
        _ => return Err(not_found(&uri)),
    };
    Ok(([(CONTENT_TYPE, media_type)], file.data).into_response())
}

fn not_found(uri: &Uri) -> Rejection {
    (StatusCode::NOT_FOUND, format!("there is nothing at {}", excerpt(uri.path())))
}
