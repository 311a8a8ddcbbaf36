//! The engine, kept in step with the options.

use std::collections::BTreeMap;

use whilter::engine::{Engine, OptionError};

use crate::options::{EngineOption, Options};

/// An engine, and the values that it was last given.
pub(crate) struct Player {
    pub(crate) engine: Engine,
    applied: BTreeMap<&'static str, String>,
}

impl Player {
    /// The player in `seat`, made now if there is none. A GUI that only asks for the name of
    /// each library in a folder then pays for no engine.
    pub(crate) fn in_seat(seat: &mut Option<Self>) -> Result<&mut Self, OptionError> {
        Ok(match seat {
            Some(player) => player,
            None => {
                let applied = Options::default().for_engine().into_iter().collect();
                seat.insert(Self { engine: Engine::new()?, applied })
            }
        })
    }

    /// Sets an option unless it has that value already, since many of them empty the hash table.
    pub(crate) fn apply(&mut self, (name, value): EngineOption) -> Result<(), OptionError> {
        if self.applied.get(name) != Some(&value) {
            // A refused book unloads the last one, which must then be set again.
            self.applied.remove(name);
            self.engine.set_option(name, &value)?;
            self.applied.insert(name, value);
        }
        Ok(())
    }
}
