//! The engine, kept in step with the options.

use whilter::engine::{Engine, OptionError, Options};

/// Each copies an option that needs memory, threads or a file, and so can be refused. The book is
/// last, since a refused one leaves the engine with none until it is next configured.
const NEEDY: [fn(&mut Options, &Options); 4] = [
    |to, from| to.hash = from.hash,
    |to, from| to.threads = from.threads,
    |to, from| {
        to.tablebase_path.clone_from(&from.tablebase_path);
        to.tablebase_driver.clone_from(&from.tablebase_driver);
        to.tablebase_cache = from.tablebase_cache;
    },
    |to, from| to.book_file.clone_from(&from.book_file),
];

/// The engine in `seat`, made now if there is none. A GUI that only asks for the name of each
/// library in a folder then pays for no engine.
pub(crate) fn seated(seat: &mut Option<Engine>) -> Result<&mut Engine, OptionError> {
    Ok(match seat {
        Some(engine) => engine,
        None => seat.insert(Engine::new()?),
    })
}

/// Takes as much of `wanted` as can be had, since a folder on an unplugged drive is no reason to
/// ignore the rest. Gives the first refusal.
pub(crate) fn adopt(engine: &mut Engine, wanted: &Options) -> Option<OptionError> {
    let refusal = engine.configure(wanted).err()?;
    let mut taken = wanted.clone();
    NEEDY.iter().for_each(|copy| copy(&mut taken, engine.options()));
    for copy in NEEDY {
        let mut more = taken.clone();
        copy(&mut more, wanted);
        if engine.configure(&more).is_ok() {
            taken = more;
        }
    }
    Some(refusal)
}

/// Makes the change from `old` to `new` alone, so that only its own refusal counts.
pub(crate) fn change(engine: &mut Engine, old: &Options, new: &Options) -> Result<(), OptionError> {
    let mut options = new.clone();
    for copy in NEEDY {
        let mut as_before = new.clone();
        copy(&mut as_before, old);
        if as_before == *new {
            copy(&mut options, engine.options());
        }
    }
    engine.configure(&options)
}
