//! The one way to replace a file: write another beside it, and rename that.

use std::{
    fs::{self, DirEntry, File},
    io::{self, BufWriter, Write},
    path::{Path, PathBuf},
    time::Duration,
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
    let replace = || {
        let partial = create_partial(&folder_of(path))?;
        if let Ok(old) = fs::metadata(path) {
            partial.as_file().set_permissions(old.permissions())?;
        }
        let mut out = BufWriter::new(partial.as_file());
        write(&mut out)?;
        out.into_inner()?.sync_all()?;
        partial.persist(through_link(path))?;
        Ok(())
    };
    replace().map_err(|error| Fault::Io(error).in_file(path))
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
    use std::time::SystemTime;

    use super::*;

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
