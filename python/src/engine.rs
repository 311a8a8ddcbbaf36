//! `Engine`: its options, and each way to ask it.

use pyo3::{
    prelude::*,
    types::{PyDict, PyTuple},
};
use whilter::{
    analysis::{Analysis, Effort},
    engine::{self, Clock, Control, Event, Limits, Options, Purpose},
    rules::Game,
};

use crate::{
    arguments::{among, bounded, duration, limits, option_error, with_options},
    batch::{Batch, Work},
    board::{Move, game_of},
    loan::Lender,
    results::{Row, analysis_row},
    search::{Message, Search},
    task::Task,
};

/// A checkers engine with its own transposition table and threads.
///
/// It takes the protocol's options, such as `Engine(Threads=2, Hash=256)`. A search releases the
/// GIL and gives way to Ctrl-C. An engine runs one search at a time, so give each thread its own.
#[pyclass(module = "whilter", frozen)]
pub(crate) struct Engine(Lender);

impl Engine {
    /// One that `is_watched` also sends each new best line.
    fn search(&self, game: Game, limits: Limits, is_watched: bool) -> PyResult<Search> {
        Options { multi_pv: limits.lines.unwrap_or(1), ..Options::default() }
            .check()
            .map_err(option_error)?;
        let control = Control::new();
        let mut engine = self.0.lend(&control)?;
        let stopper = control.clone();
        let work = move |send: &dyn Fn(Message)| {
            let report = engine.search_with(&game, &limits, &control, |event| match event {
                Event::Progress(report) if is_watched => {
                    send(Message::Found(Analysis::new(&game, report.clone())));
                }
                Event::Warning(cause) => send(Message::Warning(cause.to_owned())),
                _ => {}
            });
            drop(engine);
            send(Message::Found(Analysis::new(&game, report)));
        };
        Ok(Search(Task::start(move || stopper.stop(), work)?))
    }

    fn batch(
        &self,
        inputs: &Bound<'_, PyAny>,
        work: Work,
        lines: Option<usize>,
        jobs: Option<usize>,
    ) -> PyResult<Batch> {
        let mut first = self.0.lend(&Control::new())?.sibling().map_err(option_error)?;
        let multi_pv = lines.unwrap_or(first.options().multi_pv);
        first.configure(&Options { multi_pv, ..first.options().clone() }).map_err(option_error)?;
        Batch::start(first, inputs, work, jobs)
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
        Ok(Self(Lender::new(engine)))
    }

    /// Changes options: all of them, or none.
    #[pyo3(signature = (**options))]
    fn configure(&self, py: Python<'_>, options: Option<&Bound<'_, PyDict>>) -> PyResult<()> {
        let mut engine = self.0.lend(&Control::new())?;
        let options = with_options(engine.options().clone(), options)?;
        py.detach(move || engine.configure(&options)).map_err(option_error)
    }

    /// Forgets all earlier searches. With one thread and no time limit, results then repeat.
    fn new_game(&self) -> PyResult<()> {
        self.0.lend(&Control::new())?.new_game();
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
        let search = self.search(game, Limits { lines: multipv, ..limits }, false)?;
        analysis_row(board.py(), &search.answer(board.py())?)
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
        self.search(game, Limits { lines: multipv, ..limits }, true)
    }

    /// Chooses a move as in a game, with the book, or gives None if there is no move. `time` is
    /// what is left on the mover's clock. All times are in milliseconds.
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
        let found = self.search(game_of(board)?, limits, false)?.answer(board.py())?;
        Ok(found.best.map(|mv| Move::of(&found.fen, mv)))
    }

    /// Analyses positions on `jobs` engines with this one's options, by default on all cores. The
    /// answers come in order, and depend neither on `jobs` nor on one another.
    #[pyo3(signature = (boards, *, depth = None, nodes = None, movetime = None, multipv = None, jobs = None))]
    fn analyse_many(
        &self,
        boards: &Bound<'_, PyAny>,
        depth: Option<u32>,
        nodes: Option<u64>,
        movetime: Option<f64>,
        multipv: Option<usize>,
        jobs: Option<usize>,
    ) -> PyResult<Batch> {
        let work = Work::Analyse(bounded(limits(depth, nodes, movetime)?));
        self.batch(boards, work, multipv, jobs)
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
        let games = PyTuple::new(game.py(), [game])?;
        self.review_many(&games, depth, nodes, movetime, variations, Some(1))?.__next__(game.py())
    }

    /// Reviews games as `analyse_many` analyses positions.
    #[pyo3(signature = (games, *, depth = None, nodes = None, movetime = None, variations = false, jobs = None))]
    fn review_many(
        &self,
        games: &Bound<'_, PyAny>,
        depth: Option<u32>,
        nodes: Option<u64>,
        movetime: Option<f64>,
        variations: bool,
        jobs: Option<usize>,
    ) -> PyResult<Batch> {
        let limits = Some(limits(depth, nodes, movetime)?).filter(Limits::is_bounded);
        self.batch(games, Work::Review(Effort { limits, variations }), None, jobs)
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
