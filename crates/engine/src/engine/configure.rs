//! Applying options. Whatever can fail is done before anything is changed.

use std::{io, sync::Arc};

use super::{
    Engine, EvalFile, OptionError, OptionName, Options, TablebasePath,
    options::{ALL_PIECES, unavailable},
};
use crate::{
    book::Book,
    nnue::{Evaluation, Evaluator, Network},
    search::{TranspositionTable, Tuning},
};
use whilter_game::{rules::Position, score::Score};
use whilter_sys::{
    cpu::{Simd, dispatch},
    host,
    storage::FileError,
};
use whilter_tables::{DriverOptions, TableError, Tablebases};

/// Why there is no transposition table of some size.
#[derive(Debug, thiserror::Error)]
enum MemoryError {
    #[error("{wanted} MiB is more than the {free} MiB of free memory")]
    TooLittleFree { wanted: usize, free: u64 },
    #[error("{wanted} MiB cannot be had: {error}")]
    Refused { wanted: usize, error: io::Error },
}

impl Engine {
    /// The options in force.
    pub fn options(&self) -> &Options {
        &self.options
    }

    /// Changes the options that differ from those in force, or none if one of them is refused.
    ///
    /// ```
    /// let mut engine = whilter_engine::Engine::new()?;
    /// let mut options = engine.options().clone();
    /// options.skill = 5;
    /// engine.configure(&options)?;
    /// # Ok::<(), whilter_engine::OptionError>(())
    /// ```
    pub fn configure(&mut self, options: &Options) -> Result<(), OptionError> {
        self.apply(options, None)
    }

    /// Sets an option by its name, in any letter case. `docs/protocol.md` lists them.
    ///
    /// A file is read again even if the option named it before.
    ///
    /// ```
    /// let mut engine = whilter_engine::Engine::new()?;
    /// engine.set_option("threads", "2")?;
    /// assert!(engine.set_option("Hash", "lots").is_err());
    /// # Ok::<(), whilter_engine::OptionError>(())
    /// ```
    pub fn set_option(&mut self, name: &str, value: &str) -> Result<(), OptionError> {
        #[cfg(feature = "tune")]
        if let Some((_, _, place)) =
            self.settings.tuning.each().into_iter().find(|entry| entry.0 == name)
        {
            let unknown = |_| OptionError::Unknown(format!("{name}={value}"));
            *place = value.trim().parse().map_err(unknown)?;
            return Ok(());
        }
        let (option, mut options) = (name.parse()?, self.options.clone());
        options.read(option, value)?;
        self.apply(&options, Some(option))
    }

    /// `named` is an option to treat as changed, whatever its value.
    pub(super) fn apply(
        &mut self,
        new: &Options,
        named: Option<OptionName>,
    ) -> Result<(), OptionError> {
        new.check()?;
        let old = self.options.clone();
        let changes = |name, differs: bool| differs || named == Some(name);

        let book = match named {
            Some(name) => name == OptionName::BookFile,
            None => new.book_file != old.book_file || self.lacks_book,
        };
        let book = book.then(|| self.load_book(new)).transpose()?;
        let has_driver = self.settings.tablebases.foreign_set().is_some();
        let tablebases =
            (changes(OptionName::TablebasePath, new.tablebase_path != old.tablebase_path)
                || changes(
                    OptionName::TablebaseDriver,
                    new.tablebase_driver != old.tablebase_driver,
                )
                || has_driver && new.for_driver() != old.for_driver())
            .then(|| new.open_tablebases().map_err(unavailable(OptionName::TablebasePath)))
            .transpose()?;
        let evaluation = changes(OptionName::EvalFile, new.eval_file != old.eval_file)
            .then(|| new.eval_file.load().map_err(unavailable(OptionName::EvalFile)))
            .transpose()?;
        let table = changes(OptionName::Hash, new.hash != old.hash)
            .then(|| new_tt(new.hash, self.settings.tt.mebibytes()))
            .transpose()?;
        // Last, since it is the one step that changes the engine if it succeeds.
        self.searcher.set_threads(new.threads).map_err(unavailable(OptionName::Threads))?;

        self.options = new.clone();
        if let Some(book) = book {
            self.own_book = book;
            self.lacks_book = false;
        }
        if let Some(tablebases) = tablebases {
            self.set_tablebases(Arc::new(tablebases));
        }
        if let Some(evaluation) = evaluation {
            self.set_evaluation(evaluation);
        }
        if let Some(table) = table {
            self.settings.tt = Arc::new(table);
            self.warm = false;
            self.warm_up();
        }
        self.follow_options();
        if named == Some(OptionName::ClearHash) || changes(OptionName::Seed, new.seed != old.seed) {
            self.new_game();
        }
        let scoring = |it: &Options| (it.tablebase_pieces, it.skill, it.solve);
        if scoring(new) != scoring(&old) {
            self.settings.tt.clear();
        }
        Ok(())
    }

    /// Hands the plain values on to the search.
    pub(super) fn follow_options(&mut self) {
        let Self { options, settings, .. } = self;
        settings.move_overhead = options.move_overhead;
        settings.solve = options.solve;
        settings.contempt = options.contempt;
        settings.tablebase_pieces =
            settings.tablebases.max_pieces().min(options.tablebase_pieces as u32);
    }

    fn load_book(&mut self, options: &Options) -> Result<Option<Arc<Book>>, OptionError> {
        let book = options.book_file.as_deref().map(Book::load).transpose().map_err(|error| {
            // Whoever asked for this book would not want another's moves in its place.
            self.own_book = Some(Arc::default());
            self.lacks_book = true;
            unavailable(OptionName::BookFile)(error)
        })?;
        Ok(book.map(Arc::new))
    }

    /// Evaluates with this from now on, whatever `EvalFile` says.
    pub fn set_evaluation(&mut self, evaluation: Evaluation) {
        self.settings.evaluation = evaluation;
        self.settings.tt.clear();
    }

    /// What the evaluation alone makes of each position, with no search. It sees no capture.
    pub fn evaluate(&self, positions: &[Position]) -> Vec<Score> {
        let mut evaluator = Evaluator::new(self.settings.evaluation.clone());
        dispatch!(Simd::chosen(), kernel => {
            positions.iter().map(|position| evaluator.evaluate(kernel, position)).collect()
        })
    }

    /// Changes the constants of the search.
    pub fn retune(&mut self, change: fn(Tuning) -> Tuning) {
        self.settings.tuning = change(self.settings.tuning);
    }

    /// The endgame tables that it has open.
    pub fn tablebases(&self) -> Arc<Tablebases> {
        Arc::clone(&self.settings.tablebases)
    }

    /// Probes these tables from now on, whatever `TablebasePath` says.
    pub fn set_tablebases(&mut self, tablebases: Arc<Tablebases>) {
        self.settings.tablebases = tablebases;
        self.folder_error = None;
        self.conversions = Default::default();
        self.follow_options();
        self.settings.tt.clear();
    }

    /// Like setting `TablebasePieces`, but what earlier searches found is kept.
    pub fn limit_tablebase_pieces(&mut self, most: u32) {
        self.options.tablebase_pieces = ALL_PIECES.min(most as usize);
        self.follow_options();
    }
}

impl Options {
    /// The endgame tables that these options ask for.
    pub fn open_tablebases(&self) -> Result<Tablebases, TableError> {
        let folders = match &self.tablebase_path {
            TablebasePath::Default => Tablebases::default_dirs(),
            TablebasePath::BuiltIn => return Ok(Tablebases::embedded()),
            TablebasePath::Folders(folders) => folders.clone(),
        };
        Tablebases::open_with_shipped(folders, &self.for_driver())
    }

    fn for_driver(&self) -> DriverOptions {
        DriverOptions {
            library: self.tablebase_driver.clone(),
            pieces: Some(self.tablebase_pieces as u32),
            cache: Some(self.tablebase_cache as u32).filter(|&mebibytes| mebibytes > 0),
        }
    }
}

impl EvalFile {
    /// Reads the network, if it is in a file.
    pub fn load(&self) -> Result<Evaluation, FileError> {
        Ok(match self {
            Self::BuiltIn => Evaluation::Network(Network::built_in()),
            Self::Simple => Evaluation::Simple,
            Self::File(path) => Evaluation::Network(Network::load(path)?),
        })
    }
}

/// A transposition table of `wanted` MiB, if that fits in the free memory and `released` MiB more.
pub(super) fn new_tt(wanted: usize, released: usize) -> Result<TranspositionTable, OptionError> {
    let free = (wanted > released).then(host::free_bytes).flatten();
    let table = match free.map(|bytes| (bytes >> 20) + released as u64) {
        Some(free) if wanted as u64 > free => Err(MemoryError::TooLittleFree { wanted, free }),
        _ => {
            TranspositionTable::new(wanted).map_err(|error| MemoryError::Refused { wanted, error })
        }
    };
    table.map_err(unavailable(OptionName::Hash))
}
