//! The one rule for what a run may write.
//!
//! A file with content is replaced only if the user says so, and an input never. Nothing here looks
//! at what a file holds. Each output is checked before the work starts.

use std::{
    fs::{self, File},
    io::{self, BufWriter, Seek, Write},
    path::{self, Path, PathBuf},
};

use same_file::Handle;

use super::{Fault, FileError, Lock, Target, folder_of, has_content, sweep};

/// Why a run may not write where it was told to. Each file is given by its name.
#[derive(Debug, thiserror::Error)]
#[allow(missing_docs, reason = "each message says it")]
pub enum OutputError {
    #[error("{0} exists; add --overwrite to replace it")]
    Exists(String),
    #[error("{0} is both read and written: name another output")]
    AlsoRead(String),
    #[error("{0} is in use twice: name another output")]
    UsedTwice(String),
    #[error("stdout cannot be grown or resumed; name a file")]
    GrowsStdout,
    #[error("{0} names a folder, not a file")]
    Folder(String),
    #[error("{0} is read-only")]
    ReadOnly(String),
    #[error(transparent)]
    File(#[from] FileError),
}

impl OutputError {
    /// Whether the request contradicts itself, whatever the files hold.
    pub fn is_misuse(&self) -> bool {
        matches!(self, Self::AlsoRead(_) | Self::UsedTwice(_) | Self::GrowsStdout)
    }
}

/// The files of one run. The path `-` is stdin among its inputs, and stdout among its outputs.
///
/// ```
/// use std::io::Write;
/// use whilter_sys::storage::Outputs;
///
/// let folder = tempfile::tempdir()?;
/// let notes = folder.path().join("notes.txt");
/// let mut output = Outputs::new(false, ["games.pdn"]).create(&notes)?;
/// writeln!(output, "11-15 is best")?;
/// output.finish()?;
/// assert!(Outputs::new(false, ["games.pdn"]).create(&notes).is_err());
/// # Ok::<(), Box<dyn std::error::Error>>(())
/// ```
pub struct Outputs {
    overwrite: bool,
    inputs: Vec<PathBuf>,
    claimed: Vec<PathBuf>,
}

impl Outputs {
    /// For a run that reads `inputs`. With `overwrite`, it may replace any other file.
    pub fn new(overwrite: bool, inputs: impl IntoIterator<Item = impl AsRef<Path>>) -> Self {
        let inputs = inputs.into_iter().map(|path| path.as_ref().to_owned()).collect();
        Self { overwrite, inputs, claimed: Vec::new() }
    }

    /// An output that is written whole or not at all.
    pub fn create(&mut self, path: &Path) -> Result<Output, OutputError> {
        let output = self.replace(path)?;
        self.check_vacant(path)?;
        Ok(output)
    }

    /// The same, for a caller that knows that the file there may go, such as the run's own.
    pub fn replace(&mut self, path: &Path) -> Result<Output, OutputError> {
        self.claim(path)?;
        Ok(Output::open(path)?)
    }

    /// Takes charge of a file that the run exists to grow or resume, which is not to replace it.
    pub fn grow(&mut self, path: &Path) -> Result<Lock, OutputError> {
        if is_standard(path) {
            return Err(OutputError::GrowsStdout);
        }
        self.claim(path)?;
        Ok(Lock::acquire(path)?)
    }

    /// Refuses a file with content, unless the run may overwrite.
    pub fn check_vacant(&self, path: &Path) -> Result<(), OutputError> {
        let may_go = self.overwrite || is_standard(path) || !has_content(path);
        if may_go { Ok(()) } else { Err(OutputError::Exists(name(path))) }
    }

    /// Refuses a run that reads what it prints, as after `>> input.txt`: it would never end.
    pub fn check_printing(&self) -> Result<(), OutputError> {
        for (name, stream) in [("stdout", Handle::stdout()), ("stderr", Handle::stderr())] {
            if self.reads(&plain(stream)) {
                return Err(OutputError::AlsoRead(name.into()));
            }
        }
        Ok(())
    }

    fn reads(&self, file: &Option<Handle>) -> bool {
        file.is_some() && self.inputs.iter().any(|input| identity(input, Handle::stdin) == *file)
    }

    fn claim(&mut self, path: &Path) -> Result<(), OutputError> {
        let name = name(path);
        let file = identity(path, Handle::stdout);
        let is_claimed = |other: &PathBuf| {
            is_same_name(other, path) || (file.is_some() && identity(other, Handle::stdout) == file)
        };
        let is_new = !is_standard(path) && !path.exists();
        if self.reads(&file) || (is_new && self.inputs.iter().any(|it| is_same_name(it, path))) {
            return Err(OutputError::AlsoRead(name));
        } else if self.claimed.iter().any(is_claimed) {
            return Err(OutputError::UsedTwice(name));
        }
        self.claimed.push(path.to_owned());
        if is_standard(path) {
            Ok(())
        } else if path.is_dir() || name.ends_with(path::is_separator) {
            Err(OutputError::Folder(name))
        } else if fs::metadata(path).is_ok_and(|file| file.permissions().readonly()) {
            Err(OutputError::ReadOnly(name))
        } else {
            sweep(&folder_of(path));
            Ok(())
        }
    }
}

fn is_standard(path: &Path) -> bool {
    path == Path::new("-")
}

fn name(output: &Path) -> String {
    if is_standard(output) { "stdout".into() } else { output.display().to_string() }
}

/// What tells a plain file from others, whatever links lead to it. Opening a pipe could block.
fn identity(path: &Path, standard: fn() -> io::Result<Handle>) -> Option<Handle> {
    plain(if is_standard(path) {
        standard()
    } else {
        path.is_file().then(|| Handle::from_path(path))?
    })
}

fn plain(handle: io::Result<Handle>) -> Option<Handle> {
    handle.ok().filter(|handle| handle.as_file().metadata().is_ok_and(|file| file.is_file()))
}

/// Whether two paths would make one file.
fn is_same_name(first: &Path, second: &Path) -> bool {
    let folder = |path| fs::canonicalize(folder_of(path)).ok();
    first == second || (first.file_name() == second.file_name() && folder(first) == folder(second))
}

/// An output that has passed its checks. Its errors name it.
///
/// A file is not touched before [`finish`](Self::finish). Stdout, a pipe or a device is written to
/// and never replaced.
pub struct Output {
    name: String,
    out: BufWriter<Box<dyn Write + Send + Sync>>,
    /// The draft has no name, so it vanishes however the program ends.
    file: Option<(File, Target)>,
}

impl Output {
    fn open(path: &Path) -> Result<Self, FileError> {
        let open = || {
            let mut file = None;
            let out: Box<dyn Write + Send + Sync> = if is_standard(path) {
                Box::new(io::stdout())
            } else if path.exists() && !path.is_file() {
                Box::new(File::options().write(true).open(path)?)
            } else {
                let draft = tempfile::tempfile_in(folder_of(path))?;
                Box::new(file.insert((draft, Target::new(path))).0.try_clone()?)
            };
            Ok(Self { name: name(path), out: BufWriter::with_capacity(1 << 16, out), file })
        };
        open().map_err(|error| Fault::Io(error).in_file(path))
    }

    /// The file that it will become, unless it is a stream.
    pub fn path(&self) -> Option<&Path> {
        self.file.as_ref().map(|(_, target)| target.path())
    }

    /// Puts what was written in its place, as [`Target::write`] does.
    pub fn finish(mut self) -> io::Result<()> {
        self.flush()?;
        let Some((mut draft, mut target)) = self.file else { return Ok(()) };
        let copy = |out: &mut dyn Write| draft.rewind().and_then(|()| io::copy(&mut draft, out));
        target.write(copy).map_err(io::Error::other)
    }

    /// Lets `fill` write all of it, and finishes it if that succeeds.
    pub fn fill<T, E: From<io::Error>>(
        mut self,
        fill: impl FnOnce(&mut dyn Write) -> Result<T, E>,
    ) -> Result<T, E> {
        let value = fill(&mut self)?;
        self.finish()?;
        Ok(value)
    }

    fn blame(&self, error: io::Error) -> io::Error {
        io::Error::new(error.kind(), format!("{}: {error}", self.name))
    }
}

impl Write for Output {
    fn write(&mut self, bytes: &[u8]) -> io::Result<usize> {
        self.out.write(bytes).map_err(|error| self.blame(error))
    }

    fn flush(&mut self) -> io::Result<()> {
        self.out.flush().map_err(|error| self.blame(error))
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    const NO_INPUTS: [&str; 0] = [];

    #[test]
    fn only_content_is_in_the_way() {
        let folder = tempfile::tempdir().unwrap();
        let path = folder.path().join("out");
        let write = |overwrite, text: &str| {
            let output = Outputs::new(overwrite, NO_INPUTS).create(&path).ok()?;
            output.fill(|out| out.write_all(text.as_bytes())).ok()
        };
        let done = [write(false, ""), write(false, "a"), write(false, "b"), write(true, "c")];
        assert_eq!(done.map(|it| it.is_some()), [true, true, false, true]);
        assert_eq!(fs::read_to_string(&path).unwrap(), "c");
    }

    #[test]
    fn what_another_program_writes_meanwhile_survives_beside_the_output() {
        for before in [None, Some(""), Some("old")] {
            let folder = tempfile::tempdir().unwrap();
            let path = |name| folder.path().join(name);
            before.inspect(|text| fs::write(path("two.pdn"), text).unwrap());
            fs::write(path("two.1.pdn"), "taken").unwrap();
            let mut output = Outputs::new(true, NO_INPUTS).create(&path("two.pdn")).unwrap();
            output.write_all(b"ours").unwrap();
            fs::write(path("two.pdn"), "theirs").unwrap();
            assert!(output.finish().unwrap_err().to_string().ends_with("two.2.pdn"));
            let texts = ["two.pdn", "two.1.pdn", "two.2.pdn"].map(|it| fs::read(path(it)).unwrap());
            assert_eq!(texts, [&b"theirs"[..], b"taken", b"ours"]);
        }
    }

    #[test]
    fn an_unfinished_output_leaves_nothing() {
        let folder = tempfile::tempdir().unwrap();
        let mut output = Outputs::new(false, NO_INPUTS).create(&folder.path().join("out")).unwrap();
        output.write_all(&[0; 1 << 17]).unwrap();
        drop(output);
        assert_eq!(fs::read_dir(&folder).unwrap().count(), 0);
    }
}
