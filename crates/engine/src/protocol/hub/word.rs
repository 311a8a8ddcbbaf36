//! From a [`Reply`] to lines of the `hub` dialect: a command, then `key=value` words.

use crate::{
    engine::{OptionKind, OptionName, Report},
    protocol::reply::{AUTHOR, NAME, Reply, VERSION},
};
use whilter_game::{
    notation::hub::{DECISIVE, TURNED_BOARD, WIN, move_text},
    score::Score,
};

pub(in crate::protocol) fn word(reply: &Reply<'_>) -> String {
    match reply {
        Reply::Identity => identity(),
        Reply::Initialised => "ready".into(),
        Reply::Ready => "pong".into(),
        // Hub has no way to put a quotation mark inside a value.
        Reply::Error(cause) => format!("error message=\"{}\"", cause.replace('"', "'")),
        Reply::Progress { report, .. } => info(report),
        Reply::Move { best, ponder } => {
            let ponder = ponder.map(|mv| format!(" ponder={}", move_text(mv))).unwrap_or_default();
            format!("done move={}{ponder}", best.map_or("none".into(), move_text))
        }
        Reply::Text(text) => text.clone(),
        // No Hub command asks for these.
        Reply::Turn(_) | Reply::GameOver(_) | Reply::Result(_) => String::new(),
    }
}

fn identity() -> String {
    let options = OptionName::ALL.iter().filter_map(|option| {
        let kind = match option.kind() {
            OptionKind::Number { min, max, .. } => format!("int min={min} max={max}"),
            OptionKind::Switch(_) => "bool".into(),
            OptionKind::Text { .. } => "string".into(),
            OptionKind::Button => return None,
        };
        let (name, default) = (option.name().to_ascii_lowercase(), option.default_text());
        Some(format!("param name={name} value={default} type={kind}\n"))
    });
    format!(
        "id name={NAME} version={VERSION} author=\"{AUTHOR}\"\n\
         param name=variant value=english type=enum values=\"english\"\n\
         param name={TURNED_BOARD} value=true type=bool\n{}wait",
        options.collect::<String>()
    )
}

/// The best line alone: clients take each `info` as replacing the one before.
fn info(report: &Report) -> String {
    let pv = report.lines.iter().take(1).flat_map(|line| &line.pv);
    format!(
        "info depth={} score={:.2} nodes={} time={:.3} nps={:.1} pv=\"{}\"",
        report.depth,
        men(report.score()),
        report.nodes,
        report.time.as_secs_f64(),
        report.nodes_per_second() as f64 / 1e6,
        pv.map(|&mv| move_text(mv)).collect::<Vec<_>>().join(" "),
    )
}

/// Above 90, a score is a win in as many plies as it lacks hundredths of 100.
fn men(score: Score) -> f64 {
    let hundredths = match score.plies_to_end() {
        Some(plies) => score.0.signum() * (WIN - plies as i32),
        None => score.0.clamp(1 - DECISIVE, DECISIVE - 1),
    };
    f64::from(hundredths) / 100.0
}
