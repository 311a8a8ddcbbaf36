//! Reviewed games as one HTML page that needs no other file.
//!
//! The page is written as the games arrive. Each is a block of JSON, which `report.js` shows. The
//! other scripts here, and `shared.css`, also serve the board of `whilter serve`.

pub(crate) mod json;

use std::io::{self, Write};

use super::{Svg, review::Review};
use crate::rules::Position;

/// Each after those that it imports.
const MODULES: [&str; 6] = [
    include_str!("dom.js"),
    include_str!("board.js"),
    include_str!("tree.js"),
    include_str!("moves.js"),
    include_str!("review.js"),
    include_str!("report.js"),
];

pub(crate) fn write_start(out: &mut dyn Write) -> io::Result<()> {
    let page = include_str!("page.html")
        .replace("{board}", &Svg::new(Position::START).to_string())
        .replace("{style}", concat!(include_str!("shared.css"), include_str!("report.css")));
    out.write_all(page.as_bytes())
}

pub(crate) fn write_game(out: &mut dyn Write, review: &Review) -> io::Result<()> {
    // Without a `<`, no name or comment can end the script element.
    let json = serde_json::to_string(&json::GameJson::reviewed(review))?.replace('<', "\\u003c");
    writeln!(out, "<script type=\"application/json\" class=\"game\">{json}</script>")
}

pub(crate) fn write_end(out: &mut dyn Write) -> io::Result<()> {
    // The modules become one, since a page on its own has nowhere to import from.
    let lines = MODULES.iter().flat_map(|module| module.lines());
    let script: Vec<_> = lines.filter(|line| !line.starts_with("import ")).collect();
    writeln!(out, "<script type=\"module\">\n{}\n</script>\n</html>", script.join("\n"))
}
