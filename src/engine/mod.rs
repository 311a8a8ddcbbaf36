//! The engine: options, searches and their events. Every front end goes through it.
//!
//! ```
//! use whilter::{engine::{Engine, Limits}, rules::Game};
//!
//! let mut engine = Engine::new()?;
//! let game = Game::new("B:WK29:BK22,K30".parse()?);
//! let report = engine.search(&game, &Limits::depth(8));
//! assert_eq!(report.best_move().unwrap().to_string(), "30-25");
//! assert_eq!(report.score().mate(), Some(1));
//! # Ok::<(), Box<dyn std::error::Error>>(())
//! ```

mod configure;
mod draws;
mod endgame;
mod opening;
mod options;
mod skill;

use std::{
    hash::{BuildHasher, RandomState},
    sync::Arc,
    time::Duration,
};

pub(crate) use configure::evaluation_named;
pub use options::OptionError;
pub(crate) use options::{OPTIONS, OptionKind};

pub use crate::search::{Clock, Control, Limits, Line, Priority, Report, Source};
use crate::{
    nnue::{Evaluation, Network},
    rules::{Game, Move},
    search::{Blur, Searcher, Settings, Tuning},
    tablebase::{TableError, Tablebases},
};

/// The stack of a thread that calls a search, which recurses deeply.
pub(crate) const SEARCH_STACK_BYTES: usize = 16 << 20;

/// A search of this many nodes has time to spare for a page fault.
const LONG_SEARCH: u64 = 1_000_000;

/// Something that happens during a search.
#[derive(Clone, Copy, Debug)]
#[non_exhaustive]
pub enum Event<'a> {
    /// There are new best lines. The last such event matches the search's result.
    Progress(&'a Report),
    /// Something is wrong, but the search goes on.
    Warning(&'a str),
}

/// A checkers engine with its own hash table and threads.
pub struct Engine {
    searcher: Searcher,
    settings: Settings,
    book: opening::BookSettings,
    show_chances: bool,
    most_table_pieces: u32,
    /// Why the default folder of tables could not be read, until a search has told of it.
    folder_error: Option<TableError>,
    warning_log: Option<fn(&str)>,
    skill: usize,
    /// The `Seed` option, and the seed that it gave for this game.
    seed: u64,
    game_seed: u64,
    /// Whether the system has supplied the hash table's memory.
    warm: bool,
}

impl Engine {
    /// An engine with the default options. It fails only if there is no memory for its table.
    pub fn new() -> Result<Self, OptionError> {
        let (tablebases, folder_error) = match Tablebases::open_default() {
            Ok(tablebases) => (tablebases, None),
            Err(error) => (Tablebases::embedded(), Some(error)),
        };
        let settings = Settings {
            table: Arc::new(configure::map_table(options::DEFAULT_HASH)?),
            evaluation: Evaluation::Network(Network::built_in()),
            table_pieces: tablebases.max_pieces(),
            tablebases: Arc::new(tablebases),
            blur: Blur::default(),
            lines: 1,
            move_overhead: Duration::from_millis(options::DEFAULT_MOVE_OVERHEAD as u64),
            solve: false,
            tuning: Tuning::default(),
        };
        Ok(Self {
            searcher: Searcher::new(),
            settings,
            book: opening::BookSettings::default(),
            show_chances: false,
            most_table_pieces: options::ALL_PIECES as u32,
            folder_error,
            warning_log: None,
            skill: skill::FULL_SKILL,
            seed: 0,
            game_seed: fresh_seed(),
            warm: false,
        })
    }

    /// Forgets all that earlier searches found, in a time that does not depend on `Hash`.
    ///
    /// With one thread and a depth or node limit, the same calls then give the same results.
    pub fn new_game(&mut self) {
        self.settings.table.clear();
        self.searcher.forget();
        self.reseed();
    }

    /// Makes the book's choices anew, as [`new_game`](Self::new_game) does, but forgets nothing.
    pub fn reseed(&mut self) {
        self.game_seed = if self.seed == 0 { fresh_seed() } else { self.seed };
    }

    /// Does now the one-time work that would otherwise slow the first search.
    pub fn warm_up(&mut self) {
        if !std::mem::replace(&mut self.warm, true) {
            self.settings.table.touch_pages();
        }
    }

    /// Searches the game's current position until one of `limits` is reached.
    pub fn search(&mut self, game: &Game, limits: &Limits) -> Report {
        self.run(game, limits, &Control::new(), None)
    }

    /// Like [`search`](Self::search), but steered by `control` and reporting as it goes.
    ///
    /// ```
    /// use whilter::{engine::{Control, Engine, Event, Limits}, rules::Game};
    ///
    /// let control = Control::infinite();
    /// let report = Engine::new()?.search_with(&Game::default(), &Limits::default(), &control, |event| {
    ///     if matches!(event, Event::Progress(report) if report.depth == 5) {
    ///         control.stop();
    ///     }
    /// });
    /// assert_eq!(report.depth, 5);
    /// # Ok::<(), whilter::engine::OptionError>(())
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
        mut listener: Option<&mut dyn FnMut(Event<'_>)>,
    ) -> Report {
        let mut candidates = candidates(game, limits);
        if candidates.is_empty() {
            return Report::default();
        }
        let from_book = self.consult_book(game, limits, control, &candidates);
        let weakened = (self.skill < skill::FULL_SKILL).then(|| {
            skill::handicap(self.skill, self.game_seed, game.position(), &self.settings, limits)
        });
        let (settings, limits) =
            weakened.as_ref().map_or((&self.settings, limits), |(s, l)| (s, l));

        let mut announced = (Vec::new(), 0);
        let mut announce = |report: &Report| {
            if !self.warm && report.nodes > LONG_SEARCH {
                settings.table.prefer_huge_pages();
            }
            if listener.is_none() && self.warning_log.is_none() {
                return;
            }
            for error in
                self.folder_error.take().into_iter().chain(settings.tablebases.take_errors())
            {
                let cause = error.to_string();
                self.warning_log.iter().for_each(|log| log(&cause));
                listener.iter_mut().for_each(|listener| listener(Event::Warning(&cause)));
            }
            let Some(listener) = &mut listener else { return };
            if (&report.lines, report.nodes) != (&announced.0, announced.1) {
                announced = (report.lines.clone(), report.nodes);
                let hash_full = settings.table.thousandths_full();
                listener(Event::Progress(&Report { hash_full, ..report.clone() }));
            }
        };
        let mut report = from_book
            .or_else(|| endgame::consult(settings, game, limits, control, &mut candidates))
            .unwrap_or_else(|| {
                self.searcher.search(settings, game, candidates, limits, control, &mut announce)
            });
        draws::apply(&mut report, game, &settings.tablebases);
        announce(&report);
        report
    }

    /// Has every warning go to `log`, also in searches that nobody listens to.
    pub(crate) fn log_warnings(&mut self, log: fn(&str)) {
        self.warning_log = Some(log);
    }

    /// Whether front ends should add winning chances to each score.
    pub(crate) fn shows_chances(&self) -> bool {
        self.show_chances
    }
}

fn fresh_seed() -> u64 {
    RandomState::new().hash_one(())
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
