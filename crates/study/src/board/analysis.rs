//! Searches: the best lines of a position, and what one move is worth.

use serde::{Deserialize, Serialize};

use whilter_engine::{self as engine, Control, Engine, Event, Limits, Options, Source};
use whilter_game::{
    notation::parse_move,
    rules::{Game, Move, Position},
    score::Score,
};

use super::{Answer, Call, Path, Played, engines::Role, tree::Evaluation};

/// A tab that is left open should not keep a core busy.
const USUAL_NODES: u64 = 200_000_000;
const DEEPER_NODES: u64 = 100 * USUAL_NODES;
/// Someone is waiting to hear whether a move is right.
const WEIGHING_NODES: u64 = 1_500_000;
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
    Options { multi_pv: search.lines.into(), ..Options::default() }.check()?;
    limits.lines = Some(search.lines.into());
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
        let step = |position: &mut Position, mv| {
            Some(Played::new(&std::mem::replace(position, position.play(mv)), mv))
        };
        let line = |line: &engine::Line| Line {
            evaluation: evaluation(line.value()),
            pv: line.pv.iter().copied().take(SHOWN_PLIES).scan(*position, step).collect(),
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

#[derive(Deserialize)]
#[cfg_attr(test, derive(ts_rs::TS))]
pub(super) struct Trial {
    #[serde(flatten)]
    path: Path,
    r#move: Option<String>,
}

#[derive(Serialize)]
#[cfg_attr(test, derive(ts_rs::TS))]
pub(super) struct Comparison {
    /// None if there is no move.
    best: Option<Weighed>,
    tried: Option<Weighed>,
}

#[derive(Clone, Serialize)]
#[cfg_attr(test, derive(ts_rs::TS))]
struct Weighed {
    #[serde(flatten)]
    played: Played,
    /// For the side that makes the move: the result that is likelier than not, or else a draw.
    value: Value,
    evaluation: Evaluation,
}

#[derive(Clone, Copy, Serialize)]
#[cfg_attr(test, derive(ts_rs::TS))]
#[serde(rename_all = "lowercase")]
enum Value {
    Win,
    Draw,
    Loss,
}

impl From<Score> for Value {
    fn from(score: Score) -> Self {
        match score.chances() {
            chances if chances.win > 500 => Self::Win,
            chances if chances.loss > 500 => Self::Loss,
            _ => Self::Draw,
        }
    }
}

/// Sets a move of a problem beside the best one.
pub(super) fn weigh(call: &Call, trial: Trial) -> Answer<Comparison> {
    let game = trial.path.game()?;
    let tried = trial.r#move.map(|text| parse_move(game.position(), &text)).transpose()?;
    call.search(Role { solves: true, ..Role::ANALYST }, |engine| {
        let best = best_of(engine, &game, None);
        let tried = tried.and_then(|mv| match &best {
            Some(best) if best.played.r#move == mv.to_string() => Some(best.clone()),
            _ => best_of(engine, &game, Some(mv)),
        });
        Comparison { best, tried }
    })
}

fn best_of(engine: &mut Engine, game: &Game, only: Option<Move>) -> Option<Weighed> {
    let limits = Limits { search_moves: Vec::from_iter(only), ..Limits::nodes(WEIGHING_NODES) };
    let report = engine.search(game, &limits);
    Some(Weighed {
        played: Played::new(game.position(), report.best_move()?),
        value: report.score().into(),
        evaluation: Evaluation::new(report.value(), game.position().turn()),
    })
}
