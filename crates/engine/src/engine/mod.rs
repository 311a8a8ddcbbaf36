//! The engine: options, searches and their events. Every front end goes through it.
//!
//! ```
//! use whilter_engine::{Engine, Limits};
//! use whilter_game::rules::Game;
//!
//! let mut engine = Engine::new()?;
//! let game = Game::new("B:WK29:BK22,K30".parse()?);
//! let report = engine.search(&game, &Limits::depth(8));
//! assert_eq!(report.best_move().unwrap().to_string(), "30-25");
//! assert_eq!(report.score().mate(), Some(1));
//! # Ok::<(), Box<dyn std::error::Error>>(())
//! ```

mod configure;
mod endgame;
mod events;
mod hints;
mod opening;
mod option_text;
mod options;
mod proofs;
mod skill;
mod traps;

use std::{sync::Arc, time::Duration};

pub use events::Event;
pub use hints::Hints;
pub(crate) use option_text::OptionKind;
pub use option_text::OptionName;
pub use options::{EvalFile, OptionError, Options, TablebasePath};
pub use skill::Level;
pub use traps::{Traps, WrongReply};

pub use crate::{
    book::Variety,
    search::{
        Clock, Control, Limits, Line, Priority, Purpose, Report, ShallowSearch, Source, Tuning,
    },
};
use crate::{
    nnue::{Evaluation, Network},
    search::{Budget, Noise, Searcher, Settings},
};
use events::Audience;
use options::unavailable;
use proofs::Proofs;
use whilter_game::rules::{Game, Move};
pub use whilter_sys::job::{Cancel, Pool, SEARCH_STACK_BYTES};
use whilter_tables::{Conversions, TableError, Tablebases};

/// A search of this many nodes has time to spare for a page fault.
const LONG_SEARCH: u64 = 1_000_000;

/// A checkers engine with its own transposition table and threads.
///
/// A thread that searches with it needs a stack of [`SEARCH_STACK_BYTES`].
pub struct Engine {
    options: Options,
    searcher: Searcher,
    pub(crate) settings: Settings,
    /// The book from `BookFile`, or `None` for the built-in one.
    own_book: Option<Arc<crate::book::Book>>,
    conversions: Conversions,
    /// Whether the last `BookFile` was refused.
    lacks_book: bool,
    /// Why the default folder of tables could not be read, until a search has told of it.
    folder_error: Option<TableError>,
    warning_log: Option<fn(&str)>,
    /// The job that the engine works for, which ends its searches if it is cancelled.
    cancel: Cancel,
    /// The seed that the `Seed` option gave for this game.
    game_seed: u64,
    /// Whether the system has supplied the transposition table's memory.
    warm: bool,
}

impl Engine {
    /// An engine with the default options. It fails only if there is no memory for its table.
    ///
    /// If the default folder of endgame tables cannot be read, its first search gives a warning.
    pub fn new() -> Result<Self, OptionError> {
        let (tablebases, folder_error) = match Tablebases::open_default() {
            Ok(tablebases) => (tablebases, None),
            Err(error) => (Tablebases::embedded(), Some(error)),
        };
        Ok(Self { folder_error, ..Self::start(Options::default(), Arc::new(tablebases))? })
    }

    /// An engine with these options. It fails if any of them cannot be had.
    pub fn with_options(options: &Options) -> Result<Self, OptionError> {
        options.check()?;
        let tablebases =
            options.open_tablebases().map_err(unavailable(OptionName::TablebasePath))?;
        let without_files =
            Options { book_file: None, eval_file: EvalFile::BuiltIn, ..options.clone() };
        let mut engine = Self::start(without_files, Arc::new(tablebases))?;
        engine.configure(options)?;
        Ok(engine)
    }

    /// An engine with the built-in book and network, whatever files `options` name.
    fn start(options: Options, tablebases: Arc<Tablebases>) -> Result<Self, OptionError> {
        let settings = Settings {
            tt: Arc::new(configure::new_tt(options.hash, options::DEFAULT_HASH)?),
            evaluation: Evaluation::Network(Network::built_in()),
            tablebase_pieces: 0,
            tablebases,
            noise: Noise::default(),
            move_overhead: Duration::ZERO,
            solve: false,
            contempt: 0,
            tuning: Tuning::default(),
        };
        let mut searcher = Searcher::new();
        searcher.set_threads(options.threads).map_err(unavailable(OptionName::Threads))?;
        let mut engine = Self {
            game_seed: game_seed(options.seed),
            options,
            searcher,
            settings,
            own_book: None,
            conversions: Conversions::default(),
            lacks_book: false,
            folder_error: None,
            warning_log: None,
            cancel: Cancel::default(),
            warm: false,
        };
        engine.follow_options();
        // Memory that is only promised would count as free for the next engine too.
        if engine.options.hash > options::DEFAULT_HASH {
            engine.warm_up();
        }
        Ok(engine)
    }

    /// Another engine with the same options, which shares this one's book, tables and network.
    pub fn sibling(&self) -> Result<Self, OptionError> {
        let mut sibling = Self::start(self.options.clone(), self.tablebases())?;
        sibling.settings.evaluation = self.settings.evaluation.clone();
        sibling.settings.tuning = self.settings.tuning;
        sibling.own_book = self.own_book.clone();
        sibling.warning_log = self.warning_log;
        sibling.cancel = self.cancel.clone();
        Ok(sibling)
    }

    /// Has every search from now on end when `cancel` does.
    pub fn obey(&mut self, cancel: &Cancel) {
        self.cancel = cancel.clone();
    }

    /// Whether the token that it obeys has been cancelled, so that its answers are cut short.
    pub fn is_cancelled(&self) -> bool {
        self.cancel.is_cancelled()
    }

    /// This engine and its siblings, `size` in all, whose searches stop on `cancel`.
    pub fn into_pool(mut self, size: usize, cancel: &Cancel) -> Result<Pool<Self>, OptionError> {
        self.obey(cancel);
        let mut engines = (1..size).map(|_| self.sibling()).collect::<Result<Vec<_>, _>>()?;
        engines.push(self);
        Ok(Pool::new(engines, cancel))
    }

    /// Forgets all that earlier searches found, in a time that does not depend on `Hash`.
    ///
    /// With one thread and a depth or node limit, the same calls then give the same results.
    pub fn new_game(&mut self) {
        self.settings.tt.clear();
        self.searcher.forget();
        self.reseed();
    }

    /// Makes the book's choices anew, as [`new_game`](Self::new_game) does, but forgets nothing.
    pub fn reseed(&mut self) {
        self.game_seed = game_seed(self.options.seed);
    }

    /// Does now the one-time work that would otherwise slow the first search.
    pub fn warm_up(&mut self) {
        if !std::mem::replace(&mut self.warm, true) {
            self.settings.tt.touch_pages();
        }
    }

    /// Searches the game's current position until one of `limits` is reached.
    pub fn search(&mut self, game: &Game, limits: &Limits) -> Report {
        self.run(game, limits, &Control::new(), None)
    }

    /// Like [`search`](Self::search), but steered by `control` and reporting as it goes.
    ///
    /// ```
    /// use whilter_engine::{Control, Engine, Event, Limits};
    /// use whilter_game::rules::Game;
    ///
    /// let control = Control::infinite();
    /// let report = Engine::new()?.search_with(&Game::default(), &Limits::default(), &control, |event| {
    ///     if matches!(event, Event::Progress(report) if report.depth == 5) {
    ///         control.stop();
    ///     }
    /// });
    /// assert_eq!(report.depth, 5);
    /// # Ok::<(), whilter_engine::OptionError>(())
    /// ```
    pub fn search_with(
        &mut self,
        game: &Game,
        limits: &Limits,
        control: &Control,
        mut listener: impl FnMut(Event<'_>),
    ) -> Report {
        let report = self.run(game, limits, control, Some(&mut listener));
        control.wait_while_holding();
        report
    }

    fn run(
        &mut self,
        game: &Game,
        limits: &Limits,
        control: &Control,
        listener: Option<&mut dyn FnMut(Event<'_>)>,
    ) -> Report {
        let mut candidates = candidates(game, limits);
        if candidates.is_empty() {
            return Report::lost();
        }
        self.cancel.adopt(control.token());
        let mut limits = self.complete(limits);
        if limits.line_count() == 1
            && let Some(mv) =
                skill::random_move(self.options.skill, self.game_seed, game, &candidates)
        {
            return skill::unsearched(mv);
        }
        let weakened = (self.options.skill < skill::FULL_SKILL).then(|| {
            skill::handicap(
                self.options.skill,
                self.game_seed,
                game.position(),
                &self.settings,
                &mut limits,
            )
        });
        let (settings, limits) = (weakened.as_ref().unwrap_or(&self.settings), &limits);
        let timing = (&Budget::new(limits, settings.move_overhead), control);

        let ranking =
            endgame::rank(settings, game, &candidates, limits, timing, &mut self.conversions);
        let proofs = Proofs::new(settings, game, &candidates, ranking.as_ref());
        let from_tables = ranking.and_then(|ranking| {
            endgame::narrow(&mut candidates, &ranking, limits.line_count());
            endgame::answer(settings, game.position(), &ranking, limits, timing)
        });
        let known = from_tables.or_else(|| self.consult_book(game, limits, &candidates));
        let least_nodes = (known.as_ref())
            .filter(|report| report.source == Source::Book && candidates.len() > 1)
            .and_then(|report| self.nodes_to_overrule(game, report, limits, timing.0));

        let mut audience = Audience::new(listener, self.warning_log);
        let mut announce = |report: &Report| {
            if !self.warm && report.nodes > LONG_SEARCH {
                settings.tt.prefer_huge_pages();
            }
            audience.warn(&mut self.folder_error, settings);
            audience.tell(report, settings, &proofs);
        };
        let mut search = |only: Option<Move>, limits: &Limits, budget: &Budget| {
            let moves = only.map_or_else(|| candidates.clone(), |mv| vec![mv]);
            let hear = &mut |report: &Report| {
                if only.is_none() {
                    announce(report)
                }
            };
            self.searcher.search(settings, game, moves, limits, (budget, control), hear)
        };
        let report = match (known, least_nodes) {
            (Some(report), Some(least)) => opening::check(report, least, limits, timing.0, search),
            (Some(report), None) => report,
            (None, _) => search(None, limits, timing.0),
        };
        announce(&report);
        proofs.settle(report)
    }

    /// A request with what the options add to it.
    fn complete(&self, limits: &Limits) -> Limits {
        let lines = limits.lines.unwrap_or(self.options.multi_pv);
        let is_analysis = lines > 1 || self.options.solve;
        let purpose = if is_analysis { Purpose::Analysis } else { limits.purpose };
        Limits { purpose, lines: Some(lines), ..limits.clone() }
    }

    /// Has every warning go to `log`, also in searches that nobody listens to.
    pub fn log_warnings(&mut self, log: fn(&str)) {
        self.warning_log = Some(log);
    }
}

fn game_seed(option: u64) -> u64 {
    if option == 0 { whilter_sys::host::random_seed() } else { option }
}

/// The legal moves that `limits` allows.
fn candidates(game: &Game, limits: &Limits) -> Vec<Move> {
    let mut moves = game.position().legal_moves().to_vec();
    if moves.iter().any(|mv| limits.search_moves.contains(mv)) {
        moves.retain(|mv| limits.search_moves.contains(mv));
    }
    moves
}

#[cfg(test)]
mod tests;
