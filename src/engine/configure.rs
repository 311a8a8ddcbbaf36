//! Applying options. Whatever can fail is done before anything is changed.

use std::{path::Path, sync::Arc, time::Duration};

use super::{
    Engine,
    options::{BUILT_IN, OptionError, OptionId, OptionSpec, USUAL_FOLDER},
};
use crate::{
    book::{Book, Variety},
    memory,
    nnue::{Evaluation, Network},
    search::Table,
    tablebase::Tablebases,
};

impl Engine {
    /// Sets an option by its name, in any letter case. `docs/protocol.md` lists them.
    ///
    /// ```
    /// let mut engine = whilter::engine::Engine::new()?;
    /// engine.set_option("threads", "2")?;
    /// assert!(engine.set_option("Hash", "lots").is_err());
    /// # Ok::<(), whilter::engine::OptionError>(())
    /// ```
    pub fn set_option(&mut self, name: &str, value: &str) -> Result<(), OptionError> {
        let value = value.trim();
        #[cfg(feature = "tune")]
        if let Some((_, _, place)) =
            self.settings.tuning.each().into_iter().find(|entry| entry.0 == name)
        {
            *place = value.parse().map_err(|_| OptionError::Unknown(format!("{name}={value}")))?;
            return Ok(());
        }
        let spec = OptionSpec::named(name)?;
        match spec.id {
            OptionId::Threads => {
                let threads = spec.read_number(value)?;
                self.searcher.set_threads(threads).map_err(|error| spec.unavailable(error))?;
            }
            OptionId::Hash => {
                let mebibytes = spec.read_number(value)?;
                ensure_memory(mebibytes, self.settings.table.mebibytes())
                    .map_err(|cause| spec.unavailable(cause))?;
                self.settings.table = Arc::new(map_table(mebibytes)?);
                self.warm = false;
                self.warm_up();
            }
            OptionId::ClearHash => self.new_game(),
            OptionId::MultiPv => self.settings.lines = spec.read_number(value)?,
            // It tells a GUI that it may send `go ponder`; the engine needs no notice of that.
            OptionId::Ponder => drop(spec.read_switch(value)?),
            OptionId::MoveOverhead => {
                self.settings.move_overhead =
                    Duration::from_millis(spec.read_number(value)? as u64);
            }
            OptionId::ShowWdl => self.show_chances = spec.read_switch(value)?,
            OptionId::OwnBook => self.book.is_on = spec.read_switch(value)?,
            OptionId::BookFile if matches!(value, "" | "<empty>" | BUILT_IN) => {
                self.book.own = None
            }
            OptionId::BookFile => {
                // Whoever asked for this book would not want another's moves in its place.
                let own = self.book.own.insert(Arc::default());
                *own =
                    Book::load(Path::new(value)).map_err(|error| spec.unavailable(error))?.into();
            }
            OptionId::BookVariety => self.book.variety = Variety::ALL[spec.read_number(value)?],
            OptionId::Seed => {
                self.seed = spec.read_number(value)? as u64;
                self.new_game();
            }
            OptionId::TablebasePath => {
                let tablebases = match value {
                    "" | "<empty>" | USUAL_FOLDER => Tablebases::open_default(),
                    BUILT_IN => Ok(Tablebases::embedded()),
                    folder => Tablebases::open(folder),
                };
                self.set_tablebases(Arc::new(tablebases.map_err(|error| spec.unavailable(error))?));
            }
            OptionId::TablebasePieces => {
                self.limit_table_pieces(spec.read_number(value)? as u32);
                self.settings.table.clear();
            }
            OptionId::Skill => {
                self.skill = spec.read_number(value)?;
                self.settings.table.clear();
            }
            OptionId::EvalFile => {
                self.set_evaluation(
                    evaluation_named(value).map_err(|error| spec.unavailable(error))?,
                );
            }
            OptionId::Solve => {
                self.settings.solve = spec.read_switch(value)?;
                self.settings.table.clear();
            }
        }
        Ok(())
    }

    pub(crate) fn set_evaluation(&mut self, evaluation: Evaluation) {
        self.settings.evaluation = evaluation;
        self.settings.table.clear();
    }

    pub(crate) fn tablebases(&self) -> Arc<Tablebases> {
        Arc::clone(&self.settings.tablebases)
    }

    pub(crate) fn set_tablebases(&mut self, tablebases: Arc<Tablebases>) {
        self.settings.tablebases = tablebases;
        self.limit_table_pieces(self.most_table_pieces);
        self.settings.table.clear();
    }

    pub(crate) fn limit_table_pieces(&mut self, most: u32) {
        self.most_table_pieces = most;
        self.settings.table_pieces = most.min(self.settings.tablebases.max_pieces());
    }
}

/// The evaluation that a value of `EvalFile` stands for.
pub(crate) fn evaluation_named(name: &str) -> Result<Evaluation, crate::storage::FileError> {
    Ok(match name {
        "" | "<empty>" | BUILT_IN => Evaluation::Network(Network::built_in()),
        "<simple>" => Evaluation::Simple,
        path => Evaluation::Network(Network::load(Path::new(path))?),
    })
}

pub(super) fn map_table(mebibytes: usize) -> Result<Table, OptionError> {
    Table::new(mebibytes).map_err(|error| OptionError::Unavailable {
        option: "Hash",
        cause: format!("{mebibytes} MiB cannot be had: {error}"),
    })
}

/// Refuses a table that does not fit in the free memory and the `released` MiB of the old one.
fn ensure_memory(mebibytes: usize, released: usize) -> Result<(), String> {
    if mebibytes <= released {
        return Ok(());
    }
    let free = memory::free_bytes().map_or(u64::MAX, |bytes| (bytes >> 20) + released as u64);
    if mebibytes as u64 > free {
        return Err(format!("{mebibytes} MiB is more than the {free} MiB of free memory"));
    }
    Ok(())
}
