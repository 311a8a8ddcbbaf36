//! The page's files. They are part of the program, so no request can reach the disk.

use once_cell::sync::Lazy;

use crate::{analysis::Svg, rules::Position};

/// Each file is served under its path in `src/`, so that imports mean the same in both places.
macro_rules! files {
    ($($folder:literal: $($name:literal)*;)*) => {
        [$($((concat!($folder, $name), include_str!(concat!("..", $folder, $name))),)*)*]
    };
}

const FILES: &[(&str, &str)] = &files! {
    "/analysis/report/": "board.js" "dom.js" "moves.js" "review.js" "tree.js" "shared.css";
    "/web/page/": "analysis.js" "arrows.js" "branches.js" "clock.js" "editor.js" "files.js" "hand.js" "lines.js"
        "main.js" "new-game.js" "notices.js" "play.js" "play-view.js" "server.js" "stage.js"
        "store.js" "board.css" "controls.css" "layout.css" "icon.svg";
};

static PAGE: Lazy<String> = Lazy::new(|| {
    include_str!("page/index.html").replace("{board}", &Svg::new(Position::START).to_string())
});

/// The media type and the text of the file at `path`.
pub(super) fn find(path: &str) -> Option<(&'static str, &'static str)> {
    if path == "/" {
        return Some(("text/html; charset=utf-8", &PAGE));
    }
    let (_, text) = FILES.iter().find(|file| file.0 == path)?;
    let media_type = match path.rsplit_once('.')?.1 {
        "js" => "text/javascript; charset=utf-8",
        "css" => "text/css; charset=utf-8",
        _ => "image/svg+xml",
    };
    Some((media_type, text))
}
