//! `Engine`: its options, and each way to ask it.

use pyo3::{
    IntoPyObjectExt,
    prelude::*,
    types::{PyDict, PyTuple},
};
use whilter::{
    analysis::Effort,
    engine::{self, Cancel, Clock, Limits, Options, Purpose},
};

use crate::{
    arguments::{among, bounded, duration, limits, option_error, with_options},
    arrays::{column_of, positions_in},
    batch::{Batch, Work},
    board::game_of,
    game::{Game, record_of},
    labels::label,
    lock::{EngineGuard, EngineLock},
    results::{Row, analysis_row},
    search::{Request, Search},
    values::Move,
};

/// A checkers engine with its own transposition table and threads.
///
/// It takes the protocol's options, such as `Engine(Threads=2, Hash=256)`. A search releases the
/// GIL and gives way to Ctrl-C. An engine runs one search at a time, so give each thread its own.
#[pyclass(module = "whilter", frozen)]
pub(crate) struct Engine(EngineLock);

impl Engine {
    fn lock(&self) -> PyResult<EngineGuard> {
        self.0.try_lock(&Cancel::default())
    }

    /// The first engine of a batch, which leaves this one free.
    fn sibling(&self) -> PyResult<engine::Engine> {
        self.lock()?.sibling().map_err(option_error)
    }
}

#[pymethods]
#[allow(clippy::too_many_arguments)]
impl Engine {
    #[new]
    #[pyo3(signature = (**options))]
    fn new(py: Python<'_>, options: Option<&Bound<'_, PyDict>>) -> PyResult<Self> {
        let options = with_options(Options::default(), options)?;
        let engine = py.detach(|| engine::Engine::with_options(&options)).map_err(option_error)?;
        Ok(Self(EngineLock::new(engine)))
    }

    /// Changes options: all of them, or none.
    #[pyo3(signature = (**options))]
    fn configure(&self, py: Python<'_>, options: Option<&Bound<'_, PyDict>>) -> PyResult<()> {
        let mut engine = self.lock()?;
        let options = with_options(engine.options().clone(), options)?;
        py.detach(move || engine.configure(&options)).map_err(option_error)
    }

    /// Forgets all earlier searches. With one thread and no time limit, results then repeat.
    fn new_game(&self) -> PyResult<()> {
        self.lock()?.new_game();
        Ok(())
    }

    /// Searches until the first limit is reached: `depth` in plies, `nodes`, or `movetime` in
    /// milliseconds. The default is 3,000,000 nodes. `multipv` is the number of lines, and
    /// `searchmoves` the moves to choose among.
    #[pyo3(signature = (board, *, depth = None, nodes = None, movetime = None, multipv = None, searchmoves = None))]
    fn analyse<'py>(
        &self,
        board: &Bound<'py, PyAny>,
        depth: Option<u32>,
        nodes: Option<u64>,
        movetime: Option<f64>,
        multipv: Option<usize>,
        searchmoves: Option<Vec<Bound<'py, PyAny>>>,
    ) -> Row<'py> {
        let game = game_of(board)?;
        let limits = among(&game, searchmoves, bounded(limits(depth, nodes, movetime)?))?;
        let request = Request::new(&self.0, game, Limits { lines: multipv, ..limits })?;
        analysis_row(board.py(), &request.answer(board.py())?)
    }

    /// Starts a search, and gives an `Analysis` for each new best line and then the final one. With
    /// no limit it runs until it is stopped, or its `with` block ends.
    #[pyo3(signature = (board, *, depth = None, nodes = None, movetime = None, multipv = None, searchmoves = None))]
    fn analysis(
        &self,
        board: &Bound<'_, PyAny>,
        depth: Option<u32>,
        nodes: Option<u64>,
        movetime: Option<f64>,
        multipv: Option<usize>,
        searchmoves: Option<Vec<Bound<'_, PyAny>>>,
    ) -> PyResult<Search> {
        let game = game_of(board)?;
        let limits = among(&game, searchmoves, limits(depth, nodes, movetime)?)?;
        Request::new(&self.0, game, Limits { lines: multipv, ..limits })?.watch()
    }

    /// Chooses a move as in a game, with the book under any limit, or gives None if there is no
    /// move. `time` is what is left on the mover's clock. All times are in milliseconds.
    #[pyo3(signature = (board, *, time = None, increment = 0.0, moves_to_go = None, depth = None, nodes = None, movetime = None))]
    fn play(
        &self,
        board: &Bound<'_, PyAny>,
        time: Option<f64>,
        increment: f64,
        moves_to_go: Option<u32>,
        depth: Option<u32>,
        nodes: Option<u64>,
        movetime: Option<f64>,
    ) -> PyResult<Option<Move>> {
        let mut limits = limits(depth, nodes, movetime)?;
        if let Some(time) = time {
            limits.clock = Some(Clock {
                remaining: duration(time)?,
                increment: duration(increment)?,
                moves_to_go,
            });
        }
        let limits = Limits { purpose: Purpose::Play, ..bounded(limits) };
        Ok(Request::new(&self.0, game_of(board)?, limits)?.answer(board.py())?.best.map(Move))
    }

    /// Analyses positions on `jobs` engines with this one's options, by default on all cores. The
    /// answers come in order, and depend neither on `jobs` nor on one another.
    ///
    /// A faulty position raises in its turn, with its `index`, and the iterator can go on. With
    /// `skip_errors` it gives an `InputWarning` and no answer.
    #[pyo3(signature = (boards, *, depth = None, nodes = None, movetime = None, multipv = None, jobs = None, skip_errors = false))]
    fn analyse_many(
        &self,
        boards: &Bound<'_, PyAny>,
        depth: Option<u32>,
        nodes: Option<u64>,
        movetime: Option<f64>,
        multipv: Option<usize>,
        jobs: Option<usize>,
        skip_errors: bool,
    ) -> PyResult<Batch> {
        let work = Work::Analyse(bounded(limits(depth, nodes, movetime)?));
        let mut first = self.sibling()?;
        let multi_pv = multipv.unwrap_or(first.options().multi_pv);
        first.configure(&Options { multi_pv, ..first.options().clone() }).map_err(option_error)?;
        Batch::start(first, boards, work, jobs, skip_errors)
    }

    /// Analyses an array of shape (n, 4, 32) as `analyse_many` does boards, and gives `Labels`.
    #[pyo3(signature = (arrays, *, depth = None, nodes = None, movetime = None, jobs = None))]
    fn label<'py>(
        &self,
        arrays: &Bound<'py, PyAny>,
        depth: Option<u32>,
        nodes: Option<u64>,
        movetime: Option<f64>,
        jobs: Option<usize>,
    ) -> Row<'py> {
        let limits = bounded(limits(depth, nodes, movetime)?);
        label(arrays.py(), self.sibling()?, positions_in(arrays)?, limits, jobs)
    }

    /// The network's own score in hundredths of a man, with no search, and so blind to a capture
    /// that is due. It is a number for a board, and an array for an array of shape (n, 4, 32).
    fn evaluate<'py>(&self, board: &Bound<'py, PyAny>) -> Row<'py> {
        let py = board.py();
        let is_array = board.getattr_opt("ndim")?.map_or(Ok(false), |ndim| ndim.is_truthy())?;
        let positions =
            if is_array { positions_in(board)? } else { vec![*game_of(board)?.position()] };
        let engine = self.lock()?;
        let scores = py.detach(move || engine.evaluate(&positions));
        if is_array {
            column_of(py, &scores, "int16", |score| score.to_bits().to_ne_bytes())
        } else {
            scores[0].0.into_bound_py_any(py)
        }
    }

    /// Judges each move of a game, as `whilter annotate` does. A limit is for each move.
    /// With `variations`, the game's own variations are judged too.
    #[pyo3(signature = (game, *, depth = None, nodes = None, movetime = None, variations = false))]
    fn review<'py>(
        &self,
        game: &Bound<'py, PyAny>,
        depth: Option<u32>,
        nodes: Option<u64>,
        movetime: Option<f64>,
        variations: bool,
    ) -> PyResult<Option<Bound<'py, PyAny>>> {
        let (record, number) = record_of(game)?;
        let games = PyTuple::new(game.py(), [Game::of(record, number)])?;
        self.review_many(&games, depth, nodes, movetime, variations, Some(1), false)?
            .__next__(game.py())
    }

    /// Reviews games as `analyse_many` analyses positions.
    #[pyo3(signature = (games, *, depth = None, nodes = None, movetime = None, variations = false, jobs = None, skip_errors = false))]
    fn review_many(
        &self,
        games: &Bound<'_, PyAny>,
        depth: Option<u32>,
        nodes: Option<u64>,
        movetime: Option<f64>,
        variations: bool,
        jobs: Option<usize>,
        skip_errors: bool,
    ) -> PyResult<Batch> {
        let limits = Some(limits(depth, nodes, movetime)?).filter(Limits::is_bounded);
        let work = Work::Review(Effort { limits, variations });
        Batch::start(self.sibling()?, games, work, jobs, skip_errors)
    }

    /// Gives each `Puzzle` in some games, once, as `whilter puzzles` does. A limit is for the first
    /// look at each move. The other arguments are those of `analyse_many`.
    #[pyo3(signature = (games, *, depth = None, nodes = None, movetime = None, jobs = None, skip_errors = false))]
    fn puzzles(
        &self,
        games: &Bound<'_, PyAny>,
        depth: Option<u32>,
        nodes: Option<u64>,
        movetime: Option<f64>,
        jobs: Option<usize>,
        skip_errors: bool,
    ) -> PyResult<Batch> {
        let work = Work::Puzzles(Some(limits(depth, nodes, movetime)?).filter(Limits::is_bounded));
        Batch::start(self.sibling()?, games, work, jobs, skip_errors)
    }

    /// Stops any search, and frees the engine's memory and threads.
    fn close(&self) {
        self.0.close();
    }

    fn __enter__(this: Py<Self>) -> Py<Self> {
        this
    }

    #[pyo3(signature = (*_exception))]
    fn __exit__(&self, _exception: &Bound<'_, PyTuple>) {
        self.close();
    }
}
