//! Keeps two runs from growing one file.

use std::{
    fs::{self, File, TryLockError},
    path::{Path, PathBuf},
};

use same_file::Handle;

use super::{Fault, FileError, beside, has_content};

/// The sole right to write a file, which ends with its process however that dies.
///
/// It locks a file of its own, since the real one may be replaced by a rename, and on Windows
/// nobody could read it.
#[derive(Debug)]
#[must_use]
pub struct Lock {
    path: PathBuf,
    _file: Handle,
}

impl Lock {
    /// Fails at once if another run has it. Where the file system has no locks, it is granted.
    pub fn acquire(guarded: &Path) -> Result<Self, FileError> {
        Self::at(beside(guarded, ".lock")).map_err(|fault| fault.in_file(guarded))
    }

    fn at(path: PathBuf) -> Result<Self, Fault> {
        loop {
            let file = File::options().write(true).create(true).truncate(false).open(&path)?;
            if let Err(TryLockError::WouldBlock) = file.try_lock() {
                return Err(Fault::InUse);
            }
            // The last holder may have removed this file since it was opened.
            let file = Handle::from_file(file)?;
            if !path.try_exists()? || Handle::from_path(&path)? != file {
                continue;
            }
            return Ok(Self { path, _file: file });
        }
    }
}

impl Drop for Lock {
    fn drop(&mut self) {
        // One with content is a file of the user's that happens to have this name.
        let _ = (!has_content(&self.path)).then(|| fs::remove_file(&self.path));
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_second_run_is_refused_until_the_first_ends() {
        let folder = tempfile::tempdir().unwrap();
        let book = folder.path().join("my.book");
        // What a killed run leaves.
        fs::write(folder.path().join("my.book.lock"), "").unwrap();
        let first = Lock::acquire(&book).unwrap();
        let refusal = Lock::acquire(&book).unwrap_err().to_string();
        assert!(refusal.ends_with("my.book: another run is writing it"), "{refusal}");
        drop(first);
        drop(Lock::acquire(&book).unwrap());
        assert_eq!(fs::read_dir(&folder).unwrap().count(), 0);
        fs::write(folder.path().join("my.book.lock"), "notes").unwrap();
        drop(Lock::acquire(&book).unwrap());
        assert_eq!(fs::read(folder.path().join("my.book.lock")).unwrap(), b"notes");
    }
}
