//! From a [`Reply`] to lines of the `uci` or `ugi` dialect.

use crate::{
    engine::{OptionKind, OptionName, Report},
    protocol::{
        Dialect,
        reply::{AUTHOR, NAME, Reply, VERSION},
    },
};
use whilter_game::{
    notation::join_moves,
    rules::{Color, Outcome},
};

pub(in crate::protocol) fn word(reply: &Reply<'_>, dialect: Dialect) -> String {
    let ugi = dialect == Dialect::Ugi;
    match reply {
        Reply::Identity => identity(if ugi { "ugiok" } else { "uciok" }),
        Reply::Initialised | Reply::Ready => "readyok".into(),
        Reply::Error(cause) => format!("info string error: {cause}"),
        Reply::Progress { report, with_chances } => info(report, *with_chances),
        Reply::Move { best: None, .. } => "bestmove (none)".into(),
        // UGI runners take a `bestmove` of exactly two words.
        Reply::Move { best: Some(best), ponder: Some(reply) } if !ugi => {
            format!("bestmove {best} ponder {reply}")
        }
        Reply::Move { best: Some(best), .. } => format!("bestmove {best}"),
        Reply::Turn(color) => format!("response {}", *color == Color::Black),
        Reply::GameOver(over) => format!("response {over}"),
        Reply::Result(Some(Outcome::Win(Color::Black))) => "response p1win".into(),
        Reply::Result(Some(Outcome::Win(Color::White))) => "response p2win".into(),
        Reply::Result(Some(Outcome::Draw(_))) => "response draw".into(),
        Reply::Result(None) => "response none".into(),
        Reply::Text(text) => text.clone(),
    }
}

fn identity(closing: &str) -> String {
    let options = OptionName::ALL.iter().map(|option| {
        let default = option.default_text();
        let kind = match option.kind() {
            OptionKind::Number { min, max, .. } => {
                format!("spin default {default} min {min} max {max}")
            }
            OptionKind::Switch(_) => format!("check default {default}"),
            OptionKind::Text { .. } => format!("string default {default}"),
            OptionKind::Button => "button".into(),
        };
        format!("option name {option} type {kind}\n")
    });
    format!(
        "id name {NAME} {VERSION}\nid author {AUTHOR}\n{}{closing}",
        options.collect::<String>()
    )
}

/// An `info` line for each line of a report.
fn info(report: &Report, with_chances: bool) -> String {
    let Report { depth, selective_depth, nodes, hash_full, table_hits, .. } = report;
    let nps = report.nodes_per_second();
    let time = report.time.as_millis();
    let lines = report.lines.iter().zip(1..).map(|(line, rank)| {
        let chances = with_chances.then(|| line.value().chances());
        let wdl =
            chances.map(|c| format!(" wdl {} {} {}", c.win, c.draw, c.loss)).unwrap_or_default();
        format!(
            "info depth {depth} seldepth {selective_depth} multipv {rank} score {}{wdl} \
             nodes {nodes} nps {nps} hashfull {hash_full} tbhits {table_hits} time {time} pv {}",
            line.score,
            join_moves(&line.pv, " "),
        )
    });
    lines.collect::<Vec<_>>().join("\n")
}
