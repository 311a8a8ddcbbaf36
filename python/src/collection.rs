//! `Collection`: games in memory, indexed by position.

use pyo3::{exceptions::PyIndexError, prelude::*};
use whilter::collection::{self, Results};

use crate::{
    board::game_of,
    game::{Game, record_of},
    results::{Row, row},
    values::Move,
};

/// Copies of games, in which any position is found at once. It is a sequence of `Game`.
#[pyclass(module = "whilter", frozen, sequence)]
pub(crate) struct Collection {
    games: collection::Collection,
    /// Each game's number in its file.
    numbers: Vec<Option<u64>>,
}

#[pymethods]
impl Collection {
    #[new]
    fn new(games: &Bound<'_, PyAny>) -> PyResult<Self> {
        let mut this = Self { games: collection::Collection::default(), numbers: Vec::new() };
        for game in games.try_iter()? {
            let (record, number) = record_of(&game?)?;
            this.games.push(record);
            this.numbers.push(number);
        }
        Ok(this)
    }

    /// Each game whose main line reaches the position, by any order of moves.
    #[pyo3(signature = (board, *, either_colour = false))]
    fn reaching(&self, board: &Bound<'_, PyAny>, either_colour: bool) -> PyResult<Vec<Game>> {
        let visits = self.games.reaching(game_of(board)?.position(), either_colour);
        Ok(visits.iter().filter_map(|visit| self.game(visit.game)).collect())
    }

    /// Each move that was played from the position, with its results, most played first.
    #[pyo3(signature = (board, *, either_colour = false))]
    fn explore<'py>(
        &self,
        board: &Bound<'py, PyAny>,
        either_colour: bool,
    ) -> PyResult<Vec<Bound<'py, PyAny>>> {
        let position = *game_of(board)?.position();
        let describe = |(mv, Results { games, black, draw, white })| -> Row<'py> {
            row(board.py(), "PlayedMove", (Move(mv), games, black, draw, white))
        };
        self.games.explore(&position, either_colour).moves.into_iter().map(describe).collect()
    }

    fn __len__(&self) -> usize {
        self.games.len()
    }

    fn __iter__<'py>(this: &Bound<'py, Self>) -> Row<'py> {
        let builtins = this.py().import("builtins")?;
        let indices = builtins.call_method1("range", (this.get().games.len(),))?;
        builtins.call_method1("map", (this.getattr("__getitem__")?, indices))
    }

    fn __getitem__(&self, index: isize) -> PyResult<Game> {
        let index =
            usize::try_from(index).ok().or_else(|| self.games.len().checked_add_signed(index));
        index
            .and_then(|index| self.game(index))
            .ok_or_else(|| PyIndexError::new_err("there is no such game"))
    }
}

impl Collection {
    fn game(&self, index: usize) -> Option<Game> {
        Some(Game::of(self.games.get(index)?.clone(), self.numbers[index]))
    }
}
