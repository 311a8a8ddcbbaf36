//! Searches: the best lines of a position.

use serde::{Deserialize, Serialize};

use whilter_engine::{self as engine, Control, Event, Limits, Source};
use whilter_game::{notation::parse_move, rules::Position};

use super::{Answer, Call, Evaluation, Path, Played, engines::Role};

/// A tab that is left open should not keep a core busy.
const USUAL_NODES: u64 = 200_000_000;
const DEEPER_NODES: u64 = 100 * USUAL_NODES;
/// More of a line than the page has room for.
const SHOWN_PLIES: usize = 24;

#[derive(Deserialize)]
#[cfg_attr(test, derive(ts_rs::TS))]
pub(super) struct Search {
    #[serde(flatten)]
    path: Path,
    lines: u8,
    /// The moves to search, or none for all.
    #[serde(default)]
    only: Vec<String>,
    #[serde(default)]
    deeper: bool,
}

#[derive(Serialize)]
#[cfg_attr(test, derive(ts_rs::TS))]
pub(super) struct Report {
    depth: u32,
    nps: u64,
    /// Whether the endgame tables gave it, with no search.
    tables: bool,
    evaluation: Evaluation,
    lines: Vec<Line>,
}

#[derive(Serialize)]
#[cfg_attr(test, derive(ts_rs::TS))]
struct Line {
    evaluation: Evaluation,
    pv: Vec<Played>,
}

/// Answers again each time that the lines improve.
pub(super) fn analyse(call: &Call, search: Search) -> Answer<Report> {
    let game = search.path.game()?;
    let position = game.position();
    let mut limits = Limits::nodes(if search.deeper { DEEPER_NODES } else { USUAL_NODES });
    limits.search_moves =
        search.only.iter().map(|text| parse_move(position, text)).collect::<Result<_, _>>()?;
    limits.lines = Some(search.lines.into());
    limits.check()?;
    call.search(Role::ANALYST, |engine| {
        let last = engine.search_with(&game, &limits, &Control::new(), |event| {
            if let Event::Progress(report) = event {
                call.tell(Report::new(report, position));
            }
        });
        Report::new(&last, position)
    })
}

impl Report {
    fn new(report: &engine::Report, position: &Position) -> Self {
        let evaluation = |assessment| Evaluation::new(assessment, position.turn());
        let line = |line: &engine::Line| Line {
            evaluation: evaluation(line.value()),
            pv: Played::line(position, &line.pv[..line.pv.len().min(SHOWN_PLIES)]),
        };
        Self {
            depth: report.depth,
            nps: report.nodes_per_second(),
            tables: report.source == Source::Tablebase,
            evaluation: evaluation(report.value()),
            lines: report.lines.iter().map(line).collect(),
        }
    }
}
