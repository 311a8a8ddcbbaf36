//! The engine's verdicts on a whole array of positions, with no Python object for any of them.

use pyo3::prelude::*;
use whilter::{
    engine::{Cancel, Engine, Limits},
    rules::{Color, Game, Position},
    score::{Assessment, Score},
};

use crate::{
    TableWarning,
    arrays::column_of,
    batch::pool_of,
    numbering,
    results::{Row, row},
    task::Task,
    warn,
};

/// An engine takes a run of positions at a time: many runs each, so that all end together.
const RUNS_EACH: usize = 64;
const LONGEST_RUN: usize = 1024;

struct Label {
    /// -1 if there is no move.
    best: i16,
    cp: i16,
    expectation: f32,
    is_proven: bool,
}

pub(crate) fn label(
    py: Python<'_>,
    engine: Engine,
    positions: Vec<Position>,
    limits: Limits,
    jobs: Option<usize>,
) -> Row<'_> {
    let (cancel, tables) = (Cancel::default(), engine.tablebases());
    let mut pool = pool_of(py, engine, jobs, Some(positions.len()), &cancel)?;
    let length = (positions.len() / pool.workers().len() / RUNS_EACH).clamp(1, LONGEST_RUN);
    let limits = Limits { lines: Some(1), ..limits };
    let labels = Task::run(py, cancel.clone(), move || {
        let runs = pool.map(&Vec::from_iter(positions.chunks(length)), |engine, run| {
            let wanted = run.iter().take_while(|_| !cancel.is_cancelled());
            Vec::from_iter(wanted.map(|&position| Label::of(engine, position, &limits)))
        });
        Vec::from_iter(runs.into_iter().flatten())
    })?;
    tables.take_errors().iter().try_for_each(|fault| warn::<TableWarning>(py, fault))?;
    let columns = (
        column_of(py, &labels, "int16", |label| label.best.to_ne_bytes())?,
        column_of(py, &labels, "float32", |label| label.expectation.to_ne_bytes())?,
        column_of(py, &labels, "int16", |label| label.cp.to_ne_bytes())?,
        column_of(py, &labels, "bool", |label| [label.is_proven.into()])?,
    );
    row(py, "Labels", columns)
}

impl Label {
    fn of(engine: &mut Engine, position: Position, limits: &Limits) -> Self {
        // No label may depend on which positions its engine happened to get before.
        engine.new_game();
        let report = engine.search(&Game::new(position), limits);
        let value @ Assessment { score, proven } = report.value();
        Self {
            best: report.best_move().map_or(-1, |mv| numbering::index(mv, Color::Black) as i16),
            cp: score.clamp(-Score::MAX_ESTIMATE, Score::MAX_ESTIMATE).0 as i16,
            expectation: value.chances().share_of_point() as f32,
            is_proven: proven.is_some(),
        }
    }
}
