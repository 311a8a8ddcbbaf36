//! The engine's options, as types.

use std::{error::Error, path::PathBuf, time::Duration};

use super::{OptionName, skill::FULL_SKILL};
use crate::book::Variety;

pub(super) const DEFAULT_HASH: usize = 64;
/// The value of `TablebasePieces` that no table can exceed.
pub(super) const ALL_PIECES: usize = 24;

/// Every option of an [`Engine`](super::Engine). Each field is the protocol's option of that name.
///
/// ```
/// use whilter_engine::{Engine, Options};
///
/// let mut options = Options::default();
/// options.multi_pv = 3;
/// options.set("Hash", "16")?;
/// let engine = Engine::with_options(&options)?;
/// assert_eq!(engine.options().hash, 16);
/// # Ok::<(), whilter_engine::OptionError>(())
/// ```
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Options {
    /// The threads of each search.
    pub threads: usize,
    /// The size of the transposition table, in MiB.
    pub hash: usize,
    /// The lines that a search reports.
    pub multi_pv: usize,
    /// Tells a GUI that it may ask the engine to ponder. The engine itself needs no notice.
    pub ponder: bool,
    /// The time kept back for each move under a clock.
    pub move_overhead: Duration,
    /// Whether the protocol adds winning chances to each score.
    pub show_wdl: bool,
    /// Whether the book is played from.
    pub own_book: bool,
    /// A book in place of the built-in one.
    pub book_file: Option<PathBuf>,
    /// How freely the book chooses.
    pub book_variety: Variety,
    /// Fixes every random choice; 0 takes a fresh seed for each game.
    pub seed: u64,
    /// Where the endgame tables are.
    pub tablebase_path: TablebasePath,
    /// The `egdb` library, which reads the endgame databases of other programs.
    pub tablebase_driver: Option<PathBuf>,
    /// The MiB of that library's cache; 0 fits it to the free memory.
    pub tablebase_cache: usize,
    /// The most pieces that are probed; 0 turns the tables off.
    pub tablebase_pieces: usize,
    /// The evaluation.
    pub eval_file: EvalFile,
    /// Whether sacrifices are pruned less, for composed problems.
    pub solve: bool,
    /// The most that play gives up for a move that is harder to answer, in hundredths of a man.
    pub contempt: i32,
    /// A [`Level`](super::Level), from -4, which moves at random, to 20, which is full strength.
    pub skill: i32,
}

impl Default for Options {
    fn default() -> Self {
        Self {
            threads: 1,
            hash: DEFAULT_HASH,
            multi_pv: 1,
            ponder: false,
            move_overhead: Duration::from_millis(10),
            show_wdl: false,
            own_book: true,
            book_file: None,
            book_variety: Variety::Equal,
            seed: 0,
            tablebase_path: TablebasePath::Default,
            tablebase_driver: None,
            tablebase_cache: 0,
            tablebase_pieces: ALL_PIECES,
            eval_file: EvalFile::BuiltIn,
            solve: false,
            contempt: 4,
            skill: FULL_SKILL,
        }
    }
}

impl Options {
    /// The book and the network that are read from files.
    pub fn files(&self) -> impl Iterator<Item = &PathBuf> {
        self.book_file.iter().chain(self.eval_file.path())
    }
}

/// Where the endgame tables are.
#[derive(Clone, Debug, PartialEq, Eq)]
pub enum TablebasePath {
    /// Where `WHILTER_TABLEBASES` says, or else in the user's data folder.
    Default,
    /// Only the tables that are part of the program.
    BuiltIn,
    /// In these folders.
    Folders(Vec<PathBuf>),
}

/// What evaluates positions.
#[derive(Clone, Debug, PartialEq, Eq)]
pub enum EvalFile {
    /// The network that is part of the program.
    BuiltIn,
    /// A few fixed terms, which training from nothing starts with.
    Simple,
    /// The network in this file.
    File(PathBuf),
}

impl EvalFile {
    /// The network's file, if it has one.
    pub fn path(&self) -> Option<&PathBuf> {
        if let Self::File(path) = self { Some(path) } else { None }
    }
}

/// Why an option was not set. The engine is as it was before, except that after a refused
/// `BookFile` it has no book.
#[derive(Debug, thiserror::Error)]
#[non_exhaustive]
pub enum OptionError {
    /// No option has this name.
    #[error("unknown option '{}'; the options are {}", .0, option_names())]
    Unknown(String),
    /// The option does not take this value.
    #[error("{option} must be {expected}, not '{value}'")]
    Invalid {
        /// The option's name.
        option: &'static str,
        /// What it takes.
        expected: String,
        /// What it was given.
        value: String,
    },
    /// The memory, threads or file that the value asks for cannot be had.
    #[error("cannot set {option}: {cause}")]
    Unavailable {
        /// The option's name.
        option: &'static str,
        /// What went wrong.
        cause: Box<dyn Error + Send + Sync>,
    },
}

/// Makes the error for an `option` whose value cannot be had.
pub(super) fn unavailable<E: Error + Send + Sync + 'static>(
    option: OptionName,
) -> impl FnOnce(E) -> OptionError {
    move |cause| OptionError::Unavailable { option: option.name(), cause: cause.into() }
}

fn option_names() -> String {
    OptionName::ALL.iter().map(|option| option.name()).collect::<Vec<_>>().join(", ")
}
