//! Many positions or games, spread over a pool of engines.

use std::collections::{HashSet, VecDeque};

use crossbeam::channel::{Sender, unbounded};
use pyo3::{
    exceptions::PyValueError,
    prelude::*,
    types::{PyIterator, PyString},
};
use whilter::{
    analysis::{Analysis, Effort, Puzzle, Review},
    engine::{Cancel, Engine, Limits, Pool},
    notation::pdn::Record,
    rules::{Game, Position},
    tablebase::TableError,
};

use crate::{
    InputWarning, TableWarning,
    arguments::option_error,
    board::{game_of, wrong_type},
    game::record_of,
    results::{analysis_row, puzzle_row, review_row},
    task::{Task, cores},
    warn,
};

/// The inputs that are taken ahead for each engine, so that one slow search idles no other.
const AHEAD: usize = 16;
const MAX_JOBS: usize = 1024;

#[derive(Clone)]
pub(crate) enum Work {
    Analyse(Limits),
    Review(Effort),
    Puzzles(Option<Limits>),
}

enum Job {
    Analyse(Game, Limits),
    Review(Record, Option<u64>, Effort),
    /// A game and its number.
    Puzzles(Record, u64, Option<Limits>),
}

enum Done {
    Analysis(Analysis),
    /// A review unless it was called off, and its game's number.
    Review(Option<Box<Review>>, Option<u64>),
    /// Each puzzle of a game with its PDN, and the number of the game.
    Puzzles(Vec<(Puzzle, String)>, u64),
}

enum Taken {
    Sent,
    Skipped(String),
    Failed(PyErr),
}

/// `jobs` engines like this one, by default for all cores, but no more than there are `tasks`.
pub(crate) fn pool_of(
    py: Python<'_>,
    engine: Engine,
    jobs: Option<usize>,
    tasks: Option<usize>,
    cancel: &Cancel,
) -> PyResult<Pool<Engine>> {
    let size = jobs.unwrap_or((cores() / engine.options().threads).max(1));
    if !(1..=MAX_JOBS).contains(&size) {
        return Err(PyValueError::new_err(format!("jobs must be from 1 to {MAX_JOBS}")));
    }
    let size = tasks.map_or(size, |count| count.clamp(1, size));
    py.detach(|| engine.into_pool(size, cancel)).map_err(option_error)
}

/// The same kind of error, which says what input it is about.
pub(crate) fn at_index(py: Python<'_>, error: &PyErr, index: usize) -> PyErr {
    let message = format!("at index {index}: {}", error.value(py));
    let error = PyErr::from_type(error.get_type(py), message);
    error.value(py).setattr("index", index).err().unwrap_or(error)
}

/// The answers, in the order of the inputs.
#[pyclass(module = "whilter")]
pub(crate) struct Batch {
    inputs: Py<PyIterator>,
    work: Work,
    /// `None` once the inputs have ended, which lets the engines go.
    jobs: Option<Sender<Job>>,
    /// What each input that is taken and not yet answered has come to.
    pending: VecDeque<Taken>,
    most_pending: usize,
    /// The index of the next input.
    index: usize,
    skips_errors: bool,
    /// The rows of the last answer that are still to be given.
    rows: VecDeque<Py<PyAny>>,
    /// The puzzles that have been given. Many games fall into the same trap.
    puzzles: HashSet<Position>,
    /// Each answer, with the faults that were found in the tables meanwhile.
    task: Task<(Done, Vec<TableError>)>,
}

impl Batch {
    pub(crate) fn start(
        engine: Engine,
        inputs: &Bound<'_, PyAny>,
        work: Work,
        jobs: Option<usize>,
        skips_errors: bool,
    ) -> PyResult<Self> {
        if inputs.is_instance_of::<PyString>() {
            return Err(wrong_type(inputs, "an iterable of positions or games"));
        }
        let cancel = Cancel::default();
        let mut pool = pool_of(inputs.py(), engine, jobs, inputs.len().ok(), &cancel)?;
        let most_pending = AHEAD * pool.workers().len();
        let (jobs, queue) = unbounded();
        let answers = pool.stream(queue.into_iter(), move |engine, job| {
            (run(engine, job), engine.tablebases().take_errors())
        })?;
        Ok(Self {
            inputs: inputs.try_iter()?.unbind(),
            work,
            jobs: Some(jobs),
            pending: VecDeque::new(),
            most_pending,
            index: 0,
            skips_errors,
            rows: VecDeque::new(),
            puzzles: HashSet::new(),
            task: Task::start(cancel, |send| answers.for_each(send))?,
        })
    }

    fn take_inputs(&mut self, py: Python<'_>) {
        let mut inputs = self.inputs.bind(py).clone();
        while let Some(jobs) = self.jobs.as_ref().filter(|_| self.pending.len() < self.most_pending)
        {
            match inputs.next() {
                Some(Ok(input)) => {
                    // The engines have gone only if the batch was stopped, which its answers show.
                    let sent = self.job(&input).map(|job| drop(jobs.send(job)));
                    let sent = sent.map_err(|error| at_index(py, &error, self.index));
                    self.index += 1;
                    self.pending.push_back(match sent {
                        Ok(()) => Taken::Sent,
                        Err(error) if self.skips_errors => {
                            Taken::Skipped(error.value(py).to_string())
                        }
                        Err(error) => Taken::Failed(error),
                    });
                }
                Some(Err(error)) if error.is_instance_of::<pyo3::exceptions::PyException>(py) => {
                    self.pending.push_back(Taken::Failed(error));
                    self.jobs = None;
                }
                // Ctrl-C does not wait its turn.
                Some(Err(interrupt)) => {
                    self.task.finish(py);
                    self.pending = [Taken::Failed(interrupt)].into();
                    self.jobs = None;
                }
                None => self.jobs = None,
            }
        }
    }

    fn add_rows(&mut self, py: Python<'_>, done: Done) -> PyResult<()> {
        match done {
            Done::Analysis(answer) => self.rows.push_back(analysis_row(py, &answer)?.unbind()),
            Done::Review(None, _) => {}
            Done::Review(Some(review), number) => {
                self.rows.push_back(review_row(py, &review, number)?.unbind());
            }
            Done::Puzzles(found, game) => {
                for (puzzle, pdn) in found.iter().filter(|it| self.puzzles.insert(it.0.position)) {
                    self.rows.push_back(puzzle_row(py, puzzle, game, pdn)?.unbind());
                }
            }
        }
        Ok(())
    }

    fn job(&self, input: &Bound<'_, PyAny>) -> PyResult<Job> {
        Ok(match self.work.clone() {
            Work::Analyse(limits) => Job::Analyse(game_of(input)?, limits),
            Work::Review(effort) => {
                let (record, number) = record_of(input)?;
                Job::Review(record, number, effort)
            }
            Work::Puzzles(limits) => {
                let (record, number) = record_of(input)?;
                Job::Puzzles(record, number.unwrap_or(self.index as u64 + 1), limits)
            }
        })
    }
}

#[pymethods]
impl Batch {
    fn __iter__(this: Py<Self>) -> Py<Self> {
        this
    }

    pub(crate) fn __next__<'py>(&mut self, py: Python<'py>) -> PyResult<Option<Bound<'py, PyAny>>> {
        while self.rows.is_empty() {
            self.take_inputs(py);
            match self.pending.pop_front() {
                Some(Taken::Skipped(cause)) => warn::<InputWarning>(py, cause)?,
                Some(Taken::Failed(error)) => return Err(error),
                Some(Taken::Sent) | None => {
                    let Some((done, faults)) = self.task.next(py)? else { break };
                    faults.iter().try_for_each(|fault| warn::<TableWarning>(py, fault))?;
                    self.add_rows(py, done)?;
                }
            }
        }
        Ok(self.rows.pop_front().map(|row| row.into_bound(py)))
    }
}

fn run(engine: &mut Engine, job: Job) -> Done {
    // No answer may depend on which inputs its engine happened to get before.
    engine.new_game();
    match job {
        Job::Analyse(game, limits) => {
            let report = engine.search(&game, &limits);
            Done::Analysis(Analysis::new(&game, report))
        }
        Job::Review(record, number, effort) => {
            let review = Review::new(engine, record, &effort, &|_| true);
            Done::Review(review.map(Box::new), number)
        }
        Job::Puzzles(record, number, limits) => {
            let found = Puzzle::find(engine, record.clone(), limits.as_ref()).unwrap_or_default();
            let pdn = |puzzle: &Puzzle| (puzzle.clone(), puzzle.to_record(&record).to_string());
            Done::Puzzles(found.iter().map(pdn).collect(), number)
        }
    }
}
