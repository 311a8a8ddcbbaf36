//! Ratings: of the players of games, and of the engine's levels.

use std::collections::BTreeMap;

use pyo3::{exceptions::PyValueError, prelude::*, types::PyString};
use whilter::engine::Level;
use whilter_arena::rating::{Anchor, Rater, Rating};

use crate::{
    InputWarning,
    board::wrong_type,
    game::record_of,
    results::{name, row},
    warn,
};

/// Each value of the option `Skill` with its `Level`, from a random mover up.
#[pyfunction]
pub(crate) fn levels(py: Python<'_>) -> PyResult<BTreeMap<i32, Bound<'_, PyAny>>> {
    let describe =
        |Level { skill, elo, margin }| Ok((skill, row(py, "Level", (skill, elo, margin))?));
    Level::all().map(describe).collect()
}

/// Rates the players that the games' `Black` and `White` tags name, as `whilter match rate` does,
/// and gives a `Rating` for each, best first.
///
/// `anchor` is a name with the rating that the others are measured from. Without one, the mean is 0.
#[pyfunction]
#[pyo3(signature = (games, *, anchor = None))]
pub(crate) fn rate<'py>(
    games: &Bound<'py, PyAny>,
    anchor: Option<(String, f64)>,
) -> PyResult<Vec<Bound<'py, PyAny>>> {
    let py = games.py();
    if games.is_instance_of::<PyString>() {
        return Err(wrong_type(games, "an iterable of games, such as read_games(path)"));
    } else if anchor.as_ref().is_some_and(|(_, elo)| !elo.is_finite()) {
        return Err(PyValueError::new_err("the anchor's rating must be a number"));
    }
    let mut rater = Rater::default();
    let mut left_out = BTreeMap::new();
    for game in games.try_iter()? {
        py.check_signals()?;
        if let Err(cause) = rater.add(&record_of(&game?)?.0) {
            *left_out.entry(cause).or_insert(0) += 1;
        }
    }
    for (cause, count) in left_out {
        warn::<InputWarning>(py, format!("games left out for having {cause}: {count}"))?;
    }
    for name in rater.mixed_names() {
        warn::<InputWarning>(py, format!("'{name}' has different settings in different games"))?;
    }
    let anchor = anchor.map(|(name, elo)| Anchor { name, elo });
    let list = py.detach(|| rater.rate(anchor.as_ref()));
    let describe = |player: Rating| {
        let Rating { elo, margin, games, score, points, advantage, advantage_margin, .. } = player;
        let unrated = player.unrated.map(name);
        row(
            py,
            "Rating",
            (player.name, elo, margin, games, score, points, unrated, advantage, advantage_margin),
        )
    };
    list.map_err(|error| PyValueError::new_err(error.to_string()))?
        .players
        .into_iter()
        .map(describe)
        .collect()
}
