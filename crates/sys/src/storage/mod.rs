//! Stored files: a common envelope that detects damage, writing that is all or nothing, and locks.
//!
//! | bytes | content |
//! |---|---|
//! | 0-7 | the magic number, which names the kind of file |
//! | 8-11 | the format version, little-endian |
//! | 12-15 | the CRC-32 of the body, little-endian |
//! | 16- | the body |

#[cfg(not(target_family = "wasm"))]
mod lock;
#[cfg(not(target_family = "wasm"))]
mod output;
#[cfg(not(target_family = "wasm"))]
mod replace;

use std::{
    fs::{self, File},
    io::{self, Read},
    path::{Path, PathBuf},
};

#[cfg(not(target_family = "wasm"))]
pub use lock::Lock;
#[cfg(not(target_family = "wasm"))]
pub use output::{Output, OutputError, Outputs};
#[cfg(not(target_family = "wasm"))]
pub use replace::{
    Target, beside, folder_of, has_content, sweep, vacant_name, write_atomically,
    write_unless_sound,
};

#[cfg(target_family = "wasm")]
pub use crate::host::write_atomically;

/// What is wrong with a stored file.
#[derive(Debug, thiserror::Error)]
#[allow(missing_docs, reason = "each message says it")]
pub enum Fault {
    #[error("{0}")]
    Io(#[from] io::Error),
    #[error("not a Whilter {0} file")]
    WrongKind(&'static str),
    #[error("format version {found} needs a newer Whilter; this one reads up to {newest}")]
    TooNew { found: u32, newest: u32 },
    #[error("the file is damaged or cut short: {0}")]
    Damaged(&'static str),
    #[error("another run is writing it")]
    InUse,
    #[error("another program wrote it meanwhile, so this run's results are in {}", .0.display())]
    WrittenMeanwhile(PathBuf),
    #[error("not the journal of a Whilter {0}")]
    NoJournal(&'static str),
    #[error("its first line is damaged")]
    DamagedHeader,
    #[error("line {0} is damaged; delete it, and --resume does that part again")]
    DamagedRecord(u64),
    #[error("it is of a {kind} with another {what}")]
    OtherPlan { kind: &'static str, what: String },
    #[error("it was begun {0}, so nothing can be added to it; its finished results are kept")]
    OtherOrigin(String),
}

impl Fault {
    /// A body that is cut short or runs on.
    pub const WRONG_LENGTH: Self = Self::Damaged("it has the wrong length");

    /// The same fault, with the file that has it.
    pub fn in_file(self, path: &Path) -> FileError {
        FileError { path: path.to_owned(), fault: self }
    }
}

/// A fault and the file that has it.
#[derive(Debug, thiserror::Error)]
#[error("{}: {fault}", path.display())]
pub struct FileError {
    /// The file.
    pub path: PathBuf,
    /// What is wrong with it.
    pub fault: Fault,
}

/// One kind of stored file.
pub struct Format {
    /// What errors call it.
    pub name: &'static str,
    /// The bytes that such a file starts with.
    pub magic: [u8; 8],
    /// The version written; versions count from 1.
    pub version: u32,
}

impl Format {
    /// The magic number, the version and the checksum.
    pub const HEADER_BYTES: usize = 16;

    /// The whole file for `body`.
    pub fn seal(&self, body: &[u8]) -> Vec<u8> {
        let checksum = crc32fast::hash(body);
        [&self.magic[..], &self.version.to_le_bytes(), &checksum.to_le_bytes(), body].concat()
    }

    /// The version and the body of a whole file.
    pub fn unseal<'a>(&self, file: &'a [u8]) -> Result<(u32, &'a [u8]), Fault> {
        let rest = file.strip_prefix(&self.magic).ok_or(Fault::WrongKind(self.name))?;
        let cut = || Fault::Damaged("its header is incomplete");
        let (version, rest) = rest.split_first_chunk().ok_or_else(cut)?;
        let (checksum, body) = rest.split_first_chunk().ok_or_else(cut)?;
        match u32::from_le_bytes(*version) {
            0 => Err(Fault::Damaged("its version is 0")),
            found if found > self.version => Err(Fault::TooNew { found, newest: self.version }),
            _ if crc32fast::hash(body).to_le_bytes() != *checksum => {
                Err(Fault::Damaged("its checksum does not match"))
            }
            version => Ok((version, body)),
        }
    }

    /// Reads a file and gives its version and body to `decode`.
    pub fn load<T>(
        &self,
        path: &Path,
        decode: impl FnOnce(u32, &[u8]) -> Result<T, Fault>,
    ) -> Result<T, FileError> {
        let read = || {
            // Opening a pipe could block for ever, and a device may have no end.
            if !fs::metadata(path)?.is_file() {
                return Err(Fault::WrongKind(self.name));
            }
            let mut file = File::open(path)?;
            let mut bytes = Vec::new();
            Read::by_ref(&mut file).take(self.magic.len() as u64).read_to_end(&mut bytes)?;
            if bytes == self.magic {
                file.read_to_end(&mut bytes)?;
            }
            let (version, body) = self.unseal(&bytes)?;
            decode(version, body)
        };
        read().map_err(|fault| fault.in_file(path))
    }

    /// Writes `body` in its envelope, whole or not at all.
    pub fn save(&self, path: &Path, body: &[u8]) -> Result<(), FileError> {
        write_atomically(path, |out| out.write_all(&self.seal(body)))
    }
}

/// A body that is the bytes of one `T`, copied to the heap for its alignment and size.
pub fn decode_plain<T: bytemuck::Pod>(body: &[u8]) -> Result<Box<T>, Fault> {
    if body.len() != size_of::<T>() {
        return Err(Fault::WRONG_LENGTH);
    }
    let mut value = bytemuck::zeroed_box::<T>();
    bytemuck::bytes_of_mut(&mut *value).copy_from_slice(body);
    Ok(value)
}

#[cfg(test)]
mod tests {
    use super::*;

    const NOTE: Format = Format { name: "note", magic: *b"WHILNOTE", version: 1 };

    #[test]
    fn any_changed_byte_or_cut_is_noticed() {
        let file = NOTE.seal(b"11-15 23-19");
        assert_eq!(NOTE.unseal(&file).unwrap(), (1, &b"11-15 23-19"[..]));
        for index in 0..file.len() {
            let mut damaged = file.clone();
            damaged[index] ^= 1;
            assert!(NOTE.unseal(&damaged).is_err() && NOTE.unseal(&file[..index]).is_err());
        }
    }

    #[test]
    #[cfg(unix)]
    fn a_private_file_stays_private() {
        use std::os::unix::fs::PermissionsExt;
        let file = tempfile::NamedTempFile::new().unwrap();
        NOTE.save(file.path(), b"new").unwrap();
        assert_eq!(fs::metadata(file.path()).unwrap().permissions().mode() & 0o777, 0o600);
    }

    #[test]
    #[cfg(unix)]
    fn a_link_stays_a_link() {
        let folder = tempfile::tempdir().unwrap();
        let [file, link] = ["file", "link"].map(|name| folder.path().join(name));
        NOTE.save(&file, b"old").unwrap();
        std::os::unix::fs::symlink(&file, &link).unwrap();
        NOTE.save(&link, b"new").unwrap();
        assert_eq!(fs::read(file).unwrap(), NOTE.seal(b"new"));
    }

    #[test]
    fn a_failed_write_keeps_the_old_file() {
        let folder = tempfile::tempdir().unwrap();
        let path = folder.path().join("note");
        NOTE.save(&path, b"old").unwrap();
        let error = write_atomically(&path, |_| Err(io::Error::other("disk full"))).unwrap_err();
        assert!(error.to_string().ends_with("note: disk full"));
        assert_eq!(NOTE.load(&path, |_, body| Ok(body.to_vec())).unwrap(), b"old");
        assert_eq!(fs::read_dir(folder.path()).unwrap().count(), 1);
    }
}
