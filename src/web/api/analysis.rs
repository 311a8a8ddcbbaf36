//! The best lines of a position, sent again each time that they improve.

use serde::{Deserialize, Serialize};

use super::{Answered, Call, Path, position::MoveJson};
use crate::{
    analysis::{json::source_name, report::json::EvaluationJson},
    engine::{Event, Limits, Line, Report},
    rules::Position,
    web::engines::Role,
};

// Limits in nodes and not in time, under which the engine would answer from its book.
/// A tab that is left open should not keep a core busy.
const USUAL_NODES: u64 = 200_000_000;
const DEEPER_NODES: u64 = 100 * USUAL_NODES;
/// More of a line than the page has room for.
const SHOWN_PLIES: usize = 24;

#[derive(Deserialize)]
struct Question {
    #[serde(flatten)]
    path: Path,
    lines: u8,
    #[serde(default)]
    deeper: bool,
}

pub(super) fn analyse(call: &Call) -> Answered {
    let Question { path, lines, deeper } = call.read()?;
    let game = path.game()?;
    let limits = Limits::nodes(if deeper { DEEPER_NODES } else { USUAL_NODES });
    let send = |report: &Report| call.answer(ReportJson::new(report, game.position()));
    let last = call.engines.lend(Role { lines, ..Role::ANALYST }, |engine| {
        engine.search_with(&game, &limits, &call.control, |event| {
            if let Event::Progress(report) = event {
                // The last report is sent again below, where a failure can be passed on.
                let _ = send(report);
            }
        })
    })?;
    send(&last)
}

#[derive(Serialize)]
struct ReportJson {
    depth: u32,
    nps: u64,
    source: &'static str,
    #[serde(flatten)]
    score: EvaluationJson,
    lines: Vec<LineJson>,
}

#[derive(Serialize)]
struct LineJson {
    #[serde(flatten)]
    score: EvaluationJson,
    pv: Vec<MoveJson>,
}

impl ReportJson {
    fn new(report: &Report, position: &Position) -> Self {
        let step = |position: &mut Position, mv| {
            Some(MoveJson::new(&std::mem::replace(position, position.play(mv)), mv))
        };
        let line = |line: &Line| LineJson {
            score: EvaluationJson::new(line.score, position.turn()),
            pv: line.pv.iter().copied().take(SHOWN_PLIES).scan(*position, step).collect(),
        };
        Self {
            depth: report.depth,
            nps: report.nodes_per_second(),
            source: source_name(report.source),
            score: EvaluationJson::new(report.score(), position.turn()),
            lines: report.lines.iter().map(line).collect(),
        }
    }
}
