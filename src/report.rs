//! Reviewed games as one HTML page that needs no other file.
//!
//! The page is written as the games arrive. Each is a block of JSON, which the scripts in
//! `web/report` show. Those in `web/shared` also serve the board of `whilter serve`.

use std::{
    collections::BTreeMap,
    io::{self, Write},
};

use base64::prelude::{BASE64_STANDARD, Engine as _};
use rust_embed::Embed;
use serde::Serialize;
use serde_json::json;

use whilter_game::rules::Position;
use whilter_study::{
    analysis::{Review, Svg},
    board::GameTree,
};

/// The files that the report and the board have in common.
#[derive(Embed)]
#[folder = "web/shared"]
pub(crate) struct SharedFiles;

#[derive(Embed)]
#[folder = "web/report"]
struct ReportFiles;

pub(crate) fn write_start(out: &mut dyn Write) -> io::Result<()> {
    let imports: BTreeMap<_, _> =
        modules::<SharedFiles>("#shared").chain(modules::<ReportFiles>("#report")).collect();
    let style = text_of::<SharedFiles>("shared.css") + &text_of::<ReportFiles>("report.css");
    let page = text_of::<ReportFiles>("page.html")
        .replace("{board}", &Svg::new(Position::START).to_string())
        .replace("{style}", &style)
        .replace("{imports}", &json!({ "imports": imports }).to_string());
    out.write_all(page.as_bytes())
}

pub(crate) fn write_game(out: &mut dyn Write, review: &Review) -> io::Result<()> {
    write_block(out, "game", GameTree::reviewed(review))
}

/// Tells the reader why a game is missing.
pub(crate) fn write_fault(out: &mut dyn Write, cause: &str) -> io::Result<()> {
    write_block(out, "fault", cause)
}

pub(crate) fn write_end(out: &mut dyn Write) -> io::Result<()> {
    writeln!(out, "</html>")
}

fn write_block(out: &mut dyn Write, class: &str, value: impl Serialize) -> io::Result<()> {
    // Without a `<`, no name or comment can end the script element.
    let json = serde_json::to_string(&value)?.replace('<', "\\u003c");
    writeln!(out, "<script type=\"application/json\" class=\"{class}\">{json}</script>")
}

/// The text of one of a folder's files, or none if there is no such file.
pub(crate) fn text_of<Folder: Embed>(name: &str) -> String {
    Folder::get(name).map(|file| String::from_utf8_lossy(&file.data).into()).unwrap_or_default()
}

/// A folder's part of the import map: each script as a `data:` URL, under the name that imports it.
fn modules<Folder: Embed>(prefix: &str) -> impl Iterator<Item = (String, String)> {
    Folder::iter().filter(|name| name.ends_with(".js")).map(move |name| {
        let script = BASE64_STANDARD.encode(text_of::<Folder>(&name));
        (format!("{prefix}/{name}"), format!("data:text/javascript;base64,{script}"))
    })
}
