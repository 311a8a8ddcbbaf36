//! The one way to replace a file: write another beside it, and rename that.

use std::{
    fs::{self, DirEntry, File},
    io::{self, BufWriter, Write},
    path::{Path, PathBuf},
    time::{Duration, SystemTime},
};

use once_cell::sync::Lazy;
use tempfile::NamedTempFile;

use super::{Fault, FileError};

const PARTIAL: &str = ".partial-";
/// Nobody is still writing a file that has not changed for this long.
const ABANDONED_AFTER: Duration = Duration::from_secs(24 * 3600);

/// How this host's partial files begin. Locks may be local to a host, so it trusts only its own.
static OWN_PREFIX: Lazy<String> = Lazy::new(|| {
    let host = sysinfo::System::host_name().unwrap_or_default();
    format!("{PARTIAL}{:08x}-", crc32fast::hash(host.as_bytes()))
});

/// Replaces `path` with what `write` produces. A failure or a kill leaves the old file whole.
pub fn write_atomically(
    path: &Path,
    write: impl FnOnce(&mut dyn Write) -> io::Result<()>,
) -> Result<(), FileError> {
    let replace = || Ok(write_beside(path, write)?.persist(through_link(path)).map(drop)?);
    replace().map_err(|error| Fault::Io(error).in_file(path))
}

/// The same, unless by then `path` holds a file that `is_sound`. On a shared disk, to replace a file
/// ends the programs on other machines that have it open.
pub fn write_unless_sound(
    path: &Path,
    is_sound: impl FnOnce() -> bool,
    write: impl FnOnce(&mut dyn Write) -> io::Result<()>,
) -> Result<(), FileError> {
    let place = || match write_beside(path, write)?.persist_noclobber(through_link(path)) {
        Err(refused) if !is_sound() => Ok(refused.file.persist(through_link(path)).map(drop)?),
        _ => Ok(()),
    };
    place().map_err(|error| Fault::Io(error).in_file(path))
}

/// A whole file on the disk, ready to be renamed to `path`.
fn write_beside<T>(
    path: &Path,
    write: impl FnOnce(&mut dyn Write) -> io::Result<T>,
) -> io::Result<NamedTempFile> {
    let partial = create_partial(&folder_of(path))?;
    if let Ok(old) = fs::metadata(path) {
        partial.as_file().set_permissions(old.permissions())?;
    }
    let mut out = BufWriter::new(partial.as_file());
    write(&mut out)?;
    out.into_inner()?.sync_all()?;
    Ok(partial)
}

/// A file that a run will write, as the run last saw it.
#[derive(Debug)]
pub struct Target {
    path: PathBuf,
    seen: Option<Stamp>,
}

/// The length and the time of a file with content.
type Stamp = (u64, Option<SystemTime>);

fn stamp(path: &Path) -> Option<Stamp> {
    let file = fs::metadata(path).ok().filter(|file| file.is_file() && file.len() > 0)?;
    Some((file.len(), file.modified().ok()))
}

/// Whether `path` is a plain file with anything in it.
pub fn has_content(path: &Path) -> bool {
    stamp(path).is_some()
}

/// `path` if it has no content, and else the first such among `name.1.ending`, `name.2.ending`, ...
pub fn vacant_name(path: &Path) -> PathBuf {
    let mut found = path.to_owned();
    for number in 1_u64.. {
        if !has_content(&found) {
            break;
        }
        let ending = path.extension().map(|it| format!(".{}", it.display())).unwrap_or_default();
        found = path.with_extension(format!("{number}{ending}"));
    }
    found
}

impl Target {
    /// Whatever is at `path` now may be replaced.
    pub fn new(path: &Path) -> Self {
        Self { path: path.to_owned(), seen: stamp(path) }
    }

    /// Where it is.
    pub fn path(&self) -> &Path {
        &self.path
    }

    /// Like [`write_atomically`], unless another program has written the file meanwhile. Then that
    /// stays, and the error says under which other name the new content is.
    pub fn write<T>(
        &mut self,
        write: impl FnOnce(&mut dyn Write) -> io::Result<T>,
    ) -> Result<(), FileError> {
        let replace = || {
            let partial = write_beside(&self.path, write)?;
            if stamp(&self.path).is_some_and(|now| Some(now) != self.seen) {
                let spare = vacant_name(&self.path);
                partial.persist(&spare).map_err(io::Error::from)?;
                return Err(Fault::WrittenMeanwhile(spare));
            }
            // A rename keeps the stamp, and after it the file may already be another's.
            let ours = stamp(partial.path());
            partial.persist(through_link(&self.path)).map_err(io::Error::from)?;
            Ok(ours)
        };
        self.seen = replace().map_err(|fault| fault.in_file(&self.path))?;
        Ok(())
    }
}

/// A new file, locked so that a sweep sees that it is being written.
fn create_partial(folder: &Path) -> io::Result<NamedTempFile> {
    loop {
        // Made by `File::create_new` for the usual permissions, not those of a private file.
        let partial = tempfile::Builder::new()
            .prefix(&*OWN_PREFIX)
            .make_in(folder, |name| File::create_new(name))?;
        // Where there are no locks, no sweep gets one either.
        let _ = partial.as_file().lock();
        // A sweep may have come before the lock.
        if partial.path().exists() {
            return Ok(partial);
        }
    }
}

/// Removes what killed runs left half written in `folder`. Nothing depends on its success.
pub fn sweep(folder: &Path) {
    for entry in fs::read_dir(folder).into_iter().flatten().flatten() {
        let _ = remove_if_abandoned(&entry);
    }
}

fn remove_if_abandoned(entry: &DirEntry) -> io::Result<()> {
    let name = entry.file_name();
    let begins_with = |prefix: &str| name.as_encoded_bytes().starts_with(prefix.as_bytes());
    if !begins_with(PARTIAL) || !entry.file_type()?.is_file() {
        return Ok(());
    }
    let is_old = entry.metadata()?.modified()?.elapsed().is_ok_and(|age| age > ABANDONED_AFTER);
    let file = File::open(entry.path())?;
    if is_old || (begins_with(&OWN_PREFIX) && file.try_lock_shared().is_ok()) {
        fs::remove_file(entry.path())?;
    }
    Ok(())
}

/// The file that a link leads to, so that the link stays one.
fn through_link(path: &Path) -> PathBuf {
    let target = if path.is_symlink() { fs::canonicalize(path).ok() } else { None };
    target.unwrap_or_else(|| path.to_owned())
}

/// The folder in which `path` is written.
pub fn folder_of(path: &Path) -> PathBuf {
    let path = through_link(path);
    path.parent().filter(|folder| *folder != Path::new("")).unwrap_or(Path::new(".")).to_owned()
}

/// The file beside `path` whose name is longer by `ending`, such as `.lock`.
pub fn beside(path: &Path, ending: &str) -> PathBuf {
    let mut name = through_link(path).into_os_string();
    name.push(ending);
    name.into()
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_sound_file_that_another_program_finished_first_stays() {
        let folder = tempfile::tempdir().unwrap();
        for (is_sound, left) in [(true, "theirs"), (false, "ours")] {
            let path = folder.path().join(left);
            let write =
                |out: &mut dyn Write| fs::write(&path, "theirs").and(out.write_all(b"ours"));
            write_unless_sound(&path, || is_sound, write).unwrap();
            assert_eq!(fs::read_to_string(path).unwrap(), left);
        }
    }

    #[test]
    fn a_sweep_spares_what_this_host_or_another_may_be_writing() {
        let folder = tempfile::tempdir().unwrap();
        let live = create_partial(folder.path()).unwrap();
        let killed = format!("{}killed", *OWN_PREFIX);
        let names = [&killed, ".partial-elsewhere", ".partial-old", "old"];
        for name in names {
            let file = File::create(folder.path().join(name)).unwrap();
            if name.ends_with("old") {
                file.set_modified(SystemTime::now() - 2 * ABANDONED_AFTER).unwrap();
            }
        }
        sweep(folder.path());
        assert!(live.path().exists());
        assert_eq!(names.map(|name| folder.path().join(name).exists()), [false, true, false, true]);
    }
}
