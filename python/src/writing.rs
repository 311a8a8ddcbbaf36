//! Games to a file, under the rule that the commands have for their outputs.

use std::{
    fs,
    io::Write,
    path::{self, Path, PathBuf},
    sync::{Arc, Mutex, MutexGuard, PoisonError, Weak},
    time::SystemTime,
};

use pyo3::{
    exceptions::{
        PyFileExistsError, PyFileNotFoundError, PyIsADirectoryError, PyOSError, PyPermissionError,
    },
    prelude::*,
    types::PyBytes,
};
use whilter_sys::storage::{OutputError, Outputs, folder_of};

use crate::{board::wrong_type, game::Game};

/// The files that count as inputs, which are never replaced.
struct Inputs {
    /// Those of each reader that has not ended.
    open: Vec<Weak<Vec<PathBuf>>>,
    /// Those with games that could not be read, for as long as they stay as they were.
    faulty: Vec<(PathBuf, Option<SystemTime>)>,
}

fn inputs() -> MutexGuard<'static, Inputs> {
    static INPUTS: Mutex<Inputs> = Mutex::new(Inputs { open: Vec::new(), faulty: Vec::new() });
    INPUTS.lock().unwrap_or_else(PoisonError::into_inner)
}

fn modified(path: &Path) -> Option<SystemTime> {
    fs::metadata(path).and_then(|file| file.modified()).ok()
}

/// Keeps a reader's files from being replaced while it lives.
#[derive(Default)]
pub(crate) struct ReadGuard(Arc<Vec<PathBuf>>);

impl ReadGuard {
    pub(crate) fn new(paths: Vec<PathBuf>) -> Self {
        let (paths, mut inputs) = (Arc::new(paths), inputs());
        inputs.open.retain(|other| other.strong_count() > 0);
        inputs.open.push(Arc::downgrade(&paths));
        Self(paths)
    }

    /// Something could not be read, so what was read cannot take the place of `file`. Without a
    /// name it is the reader's only file.
    pub(crate) fn note_fault(&self, file: Option<&str>) {
        let Some(path) = file
            .filter(|_| self.0.len() > 1)
            .map(Path::new)
            .or(self.0.first().map(PathBuf::as_path))
        else {
            return;
        };
        let mut inputs = inputs();
        inputs.faulty.retain(|(other, _)| other != path);
        inputs.faulty.push((path.to_owned(), modified(path)));
    }
}

fn outputs(overwrite: bool) -> Outputs {
    let inputs = inputs();
    let open = inputs.open.iter().filter_map(Weak::upgrade).flat_map(|paths| paths.to_vec());
    let faulty = inputs.faulty.iter().filter(|(path, time)| modified(path) == *time);
    Outputs::new(overwrite, open.chain(faulty.map(|(path, _)| path.clone())))
}

/// Writes games as PDN to a path or a file object, and returns their number.
///
/// A file with content is replaced only with `overwrite`, and only once all games are written. A
/// file that is still being read, or has games that could not be read, is never replaced.
#[pyfunction]
#[pyo3(signature = (target, games, *, overwrite = false))]
pub(crate) fn write_games(
    target: &Bound<'_, PyAny>,
    games: &Bound<'_, PyAny>,
    overwrite: bool,
) -> PyResult<usize> {
    let py = target.py();
    let Ok(path) = target.extract::<PathBuf>() else {
        let write =
            target.getattr("write").map_err(|_| wrong_type(target, "a path or a file object"))?;
        let is_text = target.hasattr("encoding")?;
        return write_each(games, |text| {
            if is_text {
                write.call1((text,))
            } else {
                write.call1((PyBytes::new(py, text.as_bytes()),))
            }
            .map(drop)
        });
    };
    // In Python, `-` is a name like any other.
    let path = path::absolute(path)?;
    if !folder_of(&path).is_dir() {
        let message = format!("{}: there is no such folder", path.display());
        return Err(PyFileNotFoundError::new_err(message));
    }
    // Opening a pipe waits for its reader, which may be a thread of Python's.
    let mut output = py.detach(|| outputs(overwrite).create(&path)).map_err(refusal)?;
    let count = write_each(games, |text| Ok(py.detach(|| output.write_all(text.as_bytes()))?))?;
    if output.path().is_some() {
        // A generator opens its files only once it is asked for games.
        outputs(overwrite).replace(&path).map_err(refusal)?;
    }
    py.detach(|| output.finish())?;
    Ok(count)
}

fn write_each(
    games: &Bound<'_, PyAny>,
    mut write: impl FnMut(&str) -> PyResult<()>,
) -> PyResult<usize> {
    games.try_iter()?.try_fold(0, |count, game| {
        let game = game?;
        let game = game.cast::<Game>().map_err(|_| wrong_type(&game, "a Game"))?;
        game.py().check_signals()?;
        write(&format!("{}\n", game.str()?)).map(|()| count + 1)
    })
}

fn refusal(error: OutputError) -> PyErr {
    match error {
        OutputError::Exists(name) => {
            PyFileExistsError::new_err(format!("{name} exists: pass overwrite=True to replace it"))
        }
        OutputError::AlsoRead(name) => PyFileExistsError::new_err(format!(
            "{name} is being read, or has games that could not be read: name another file"
        )),
        OutputError::Folder(_) => PyIsADirectoryError::new_err(error.to_string()),
        OutputError::ReadOnly(_) => PyPermissionError::new_err(error.to_string()),
        _ => PyOSError::new_err(error.to_string()),
    }
}
