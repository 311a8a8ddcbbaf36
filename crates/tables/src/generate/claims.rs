//! Lets processes that build in one folder keep out of each other's way.
//!
//! The locks are the operating system's, so they end with their process however that dies. They
//! only save work: of two processes that do the same pair, the first to finish counts.

use std::{
    fs::{self, File, TryLockError},
    path::{Path, PathBuf},
};

use super::pair::Pair;
use crate::{Detail, TableError};

/// This process's place among the builders of a folder.
pub(super) struct Claims {
    locks: PathBuf,
}

/// A pair that no other process will start while this lives.
pub(super) struct Claim {
    path: PathBuf,
    _lock: File,
}

impl Claims {
    pub(super) fn join(dir: &Path) -> Result<Self, TableError> {
        let locks = dir.join(".locks");
        fs::create_dir_all(&locks).map_err(|error| TableError::new(&locks, error))?;
        whilter_sys::storage::sweep(dir);
        Ok(Self { locks })
    }

    /// Claims a pair, unless another process is at it.
    pub(super) fn try_claim(
        &self,
        pair: Pair,
        detail: Detail,
    ) -> Result<Option<Claim>, TableError> {
        let path = self.locks.join(format!("{}-{detail:?}", pair.0));
        let lock = match open_lock(&path) {
            // Windows refuses a name for as long as another process is deleting it.
            Err(_) if cfg!(windows) && self.locks.is_dir() => return Ok(None),
            lock => lock?,
        };
        let is_taken = matches!(lock.try_lock(), Err(TryLockError::WouldBlock));
        Ok((!is_taken).then(|| Claim { path, _lock: lock }))
    }
}

impl Drop for Claim {
    fn drop(&mut self) {
        let _ = fs::remove_file(&self.path);
    }
}

fn open_lock(path: &Path) -> Result<File, TableError> {
    let file = File::options().read(true).write(true).create(true).truncate(false).open(path);
    file.map_err(|error| TableError::new(path, error))
}
