//! The journal of a long run: what it was asked to do, and then each result as it is finished.
//!
//! It is JSON lines, so that a result is added by one write and any tool can read it. The last key
//! of each line, `crc`, is the CRC-32 of the line's bytes before `,"crc":`. A kill can cut only the
//! last line short, and that line is then no part of the journal.

use std::{
    env,
    fs::{self, File},
    io::{self, BufRead, BufReader, Read, Seek, SeekFrom, Write},
    marker::PhantomData,
    path::{Path, PathBuf},
    sync::{Mutex, PoisonError},
};

use serde::{
    Deserialize, Serialize,
    de::{DeserializeOwned, IgnoredAny},
};
use serde_json::Value;

use crate::storage::{Fault, FileError, write_atomically};

const CRC_KEY: &str = r#","crc":"#;
/// Far more than any result needs. A file of another kind may have no line end at all.
const LONGEST_LINE: u64 = 256 << 20;

/// The plan of a run, as a struct: all that must be the same for its results to belong together.
pub trait Header: Serialize + DeserializeOwned {
    /// The kind of run, such as `match`.
    const KIND: &str;
    /// The version of the format that is written.
    const VERSION: u32;

    /// What keeps this plan from going on with a run that was `begun` otherwise. It ends the words
    /// "a match with another ...". By default it is the name of the first field that differs.
    fn difference(&self, begun: &Self) -> Option<String> {
        first_difference(&serde_json::to_value(self).ok()?, &serde_json::to_value(begun).ok()?)
    }

    /// Reads the first line of a version whose lines had no `crc`, if the kind has one.
    fn without_checksums(_line: &str) -> Option<Self> {
        None
    }
}

/// The keys that lead to the first place where two values differ, such as `limits nodes`.
pub fn first_difference(ours: &Value, theirs: &Value) -> Option<String> {
    let (Value::Object(our_keys), Value::Object(their_keys)) = (ours, theirs) else {
        return (ours != theirs).then(String::new);
    };
    our_keys.keys().chain(their_keys.keys()).find_map(|key| {
        let within = first_difference(&ours[key], &theirs[key])?;
        Some(format!("{} {within}", key.replace('_', " ")).trim_end().to_owned())
    })
}

/// What gives a run its results, beside the plan.
#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub struct Origin {
    /// Whilter's version.
    pub version: String,
    /// The [`fingerprint`] of the program, since two builds may share a version.
    pub program: String,
    /// Text that differs if the endgame tables do.
    pub tables: String,
}

impl Origin {
    /// The running program, with these tables.
    pub fn now(tables: String) -> Self {
        let program = env::current_exe().and_then(|path| fingerprint(&path)).unwrap_or_default();
        Self { version: env!("CARGO_PKG_VERSION").into(), program, tables }
    }

    fn change_since(&self, begun: Option<&Self>) -> Option<String> {
        Some(match begun {
            None => "by an earlier version of Whilter".into(),
            Some(begun) if begun.version != self.version => format!("by Whilter {}", begun.version),
            Some(begun) if begun.program != self.program => "by another build of Whilter".into(),
            Some(begun) if begun.tables != self.tables => "with other endgame tables".into(),
            Some(_) => return None,
        })
    }
}

/// Short text that differs if the content of a file does.
pub fn fingerprint(path: &Path) -> io::Result<String> {
    let mut file = BufReader::with_capacity(1 << 16, File::open(path)?);
    let mut crc = crc32fast::Hasher::new();
    while let bytes @ [_, ..] = file.fill_buf()? {
        crc.update(bytes);
        let length = bytes.len();
        file.consume(length);
    }
    Ok(format!("{:08x}-{}", crc.finalize(), file.stream_position()?))
}

fn in_file<T>(path: &Path, work: impl FnOnce() -> Result<T, Fault>) -> Result<T, FileError> {
    work().map_err(|fault| fault.in_file(path))
}

#[derive(Serialize, Deserialize)]
struct FirstLine<H> {
    format: String,
    version: u32,
    origin: Option<Origin>,
    #[serde(flatten)]
    header: H,
}

impl<'a, H: Header> FirstLine<&'a H> {
    fn sealed(header: &'a H, origin: Option<&Origin>) -> io::Result<Vec<u8>> {
        let format = format!("whilter-{}", H::KIND);
        seal(&Self { format, version: H::VERSION, origin: origin.cloned(), header })
    }
}

/// Where a record lies in its journal.
#[derive(Clone, Copy, Debug)]
pub struct Bookmark(u64);

impl Bookmark {
    /// The record that lies here in the journal at `path`.
    pub fn read<R: DeserializeOwned>(self, path: &Path) -> Result<R, FileError> {
        in_file(path, || {
            let line = LineReader::open(path, self.0)?.next()?.unwrap_or_default();
            let record = unseal(&line).map_or_else(|| serde_json::from_str(&line), Ok);
            Ok(record.map_err(io::Error::from)?)
        })
    }
}

/// A journal that is open for adding, from any thread. A record must be a JSON object with a key.
///
/// ```
/// use whilter_sys::journal::{Header, Journal, Origin};
///
/// #[derive(serde::Serialize, serde::Deserialize)]
/// struct Plan { depth: u32 }
/// impl Header for Plan {
///     const KIND: &str = "count";
///     const VERSION: u32 = 1;
/// }
/// #[derive(serde::Serialize, serde::Deserialize)]
/// struct Count { leaves: u64 }
///
/// let folder = tempfile::tempdir()?;
/// let (path, origin) = (folder.path().join("counts"), Origin::now(String::new()));
/// Journal::begin(&path, &Plan { depth: 2 }, Some(&origin))?.add(&Count { leaves: 49 })?;
///
/// let (_journal, mut finished) = Journal::<_, Count>::resume(&path, &Plan { depth: 2 }, &origin)?;
/// assert_eq!(finished.next().unwrap()?.leaves, 49);
/// assert!(Journal::<_, Count>::resume(&path, &Plan { depth: 3 }, &origin).is_err());
/// # Ok::<(), Box<dyn std::error::Error>>(())
/// ```
pub struct Journal<H, R> {
    path: PathBuf,
    /// Or how it was begun, if that forbids adding to it.
    file: Result<Mutex<File>, String>,
    kinds: PhantomData<fn(H, R)>,
}

impl<H: Header, R: Serialize + DeserializeOwned> Journal<H, R> {
    /// Starts a journal, in place of whatever is at `path`. If that fails, no file is left.
    /// Only a copy of results whose origin is unknown has none.
    pub fn begin(path: &Path, header: &H, origin: Option<&Origin>) -> Result<Self, FileError> {
        in_file(path, || {
            let mut file = File::create(path)?;
            FirstLine::sealed(header, origin).and_then(|line| file.write_all(&line)).inspect_err(
                |_| {
                    let _ = path.is_file().then(|| fs::remove_file(path));
                },
            )?;
            Ok(Self { path: path.into(), file: Ok(Mutex::new(file)), kinds: PhantomData })
        })
    }

    /// Replaces the journal at `path` by one of another plan, whole or not at all.
    pub fn rewrite(
        path: &Path,
        header: &H,
        origin: &Origin,
        mut records: impl Iterator<Item = Result<R, FileError>>,
    ) -> Result<(), FileError> {
        write_atomically(path, move |out| {
            out.write_all(&FirstLine::sealed(header, Some(origin))?)?;
            records.try_for_each(|record| out.write_all(&seal(&record.map_err(io::Error::other)?)?))
        })
    }

    /// Goes on with a journal of the same plan, and gives what it holds. One of another origin
    /// gives its records too, but is left as it is: see [`Self::check_origin`].
    pub fn resume(
        path: &Path,
        header: &H,
        origin: &Origin,
    ) -> Result<(Self, Records<H, R>), FileError> {
        let records = Records::<H, R>::open(path)?;
        let file = in_file(path, || {
            if let Some(what) = header.difference(&records.header) {
                return Err(Fault::OtherPlan { kind: H::KIND, what });
            } else if let Some(change) = origin.change_since(records.origin.as_ref()) {
                return Ok(Err(change));
            }
            let mut lines = LineReader::open(path, 0)?;
            while lines.next()?.is_some() {}
            // Not in append mode, in which Windows would not let it be cut.
            let mut file = File::options().write(true).open(path)?;
            file.set_len(lines.end)?;
            file.seek(SeekFrom::End(0))?;
            file.write_all(if lines.is_ended { b"" } else { b"\n" })?;
            Ok(Ok(Mutex::new(file)))
        })?;
        Ok((Self { path: path.into(), file, kinds: PhantomData }, records))
    }

    /// Fails, as [`Self::add`] would, if the program or the tables have changed since it was begun.
    pub fn check_origin(&self) -> Result<(), FileError> {
        in_file(&self.path, || self.file().map(drop))
    }

    fn file(&self) -> Result<&Mutex<File>, Fault> {
        self.file.as_ref().map_err(|change| Fault::OtherOrigin(change.clone()))
    }

    /// Adds a finished result.
    pub fn add(&self, record: &R) -> Result<(), FileError> {
        in_file(&self.path, || {
            let line = seal(record)?;
            Ok(self.file()?.lock().unwrap_or_else(PoisonError::into_inner).write_all(&line)?)
        })
    }
}

/// The records of a journal, in the order in which they were added. It goes on after a damaged one.
pub struct Records<H, R> {
    /// The plan that it was begun with.
    pub header: H,
    /// Journals of Whilter 0.1.0 do not say.
    pub origin: Option<Origin>,
    path: PathBuf,
    lines: LineReader,
    has_checksums: bool,
    record: PhantomData<fn() -> R>,
}

impl<H: Header, R> Records<H, R> {
    /// Opens a journal of this version or an earlier one, only to read it.
    pub fn open(path: &Path) -> Result<Self, FileError> {
        in_file(path, || {
            let mut lines = LineReader::open(path, 0)?;
            let line = lines.next().ok().flatten().unwrap_or_default();
            let outline = serde_json::from_str::<FirstLine<IgnoredAny>>(&line).ok();
            let outline = outline.filter(|it| it.format.strip_prefix("whilter-") == Some(H::KIND));
            let has_checksums = outline.is_some();
            let (header, origin) = match outline {
                None => (H::without_checksums(&line).ok_or(Fault::NoJournal(H::KIND))?, None),
                Some(FirstLine { version: found, .. }) if found > H::VERSION => {
                    return Err(Fault::TooNew { found, newest: H::VERSION });
                }
                Some(FirstLine { origin, .. }) => {
                    let first: FirstLine<H> = unseal(&line).ok_or(Fault::DamagedHeader)?;
                    (first.header, origin)
                }
            };
            Ok(Self {
                header,
                origin,
                path: path.into(),
                lines,
                has_checksums,
                record: PhantomData,
            })
        })
    }

    /// The place of the record that was given last, for [`Bookmark::read`].
    pub fn bookmark(&self) -> Bookmark {
        Bookmark(self.lines.start)
    }
}

impl<H, R: DeserializeOwned> Iterator for Records<H, R> {
    type Item = Result<R, FileError>;

    fn next(&mut self) -> Option<Self::Item> {
        let line = self.lines.next().transpose()?;
        Some(in_file(&self.path, || {
            let line = line?;
            let record =
                if self.has_checksums { unseal(&line) } else { serde_json::from_str(&line).ok() };
            record.ok_or(Fault::DamagedRecord(self.lines.count))
        }))
    }
}

fn seal(object: &impl Serialize) -> io::Result<Vec<u8>> {
    let mut line = serde_json::to_vec(object)?;
    let last = line.pop();
    debug_assert!(last == Some(b'}') && line.len() > 1, "a line is an object with a key");
    let crc = crc32fast::hash(&line);
    writeln!(line, "{CRC_KEY}{crc}}}")?;
    Ok(line)
}

fn unseal<T: DeserializeOwned>(line: &str) -> Option<T> {
    let (content, crc) = line.rsplit_once(CRC_KEY)?;
    let is_intact = crc.strip_suffix('}')?.parse() == Ok(crc32fast::hash(content.as_bytes()));
    serde_json::from_str(&format!("{content}}}")).ok().filter(|_| is_intact)
}

struct LineReader {
    file: BufReader<File>,
    count: u64,
    /// Where the last whole line starts and ends, and whether it has its line end.
    start: u64,
    end: u64,
    is_ended: bool,
}

impl LineReader {
    fn open(path: &Path, start: u64) -> io::Result<Self> {
        let mut file = BufReader::new(File::open(path)?);
        if start > 0 {
            file.seek(SeekFrom::Start(start))?;
        }
        Ok(Self { file, count: 0, start, end: start, is_ended: true })
    }

    /// The next whole line that is not blank.
    fn next(&mut self) -> Result<Option<String>, Fault> {
        loop {
            let mut bytes = Vec::new();
            let length = self.file.by_ref().take(LONGEST_LINE).read_until(b'\n', &mut bytes)?;
            self.count += 1;
            if length as u64 == LONGEST_LINE {
                return Err(Fault::DamagedRecord(self.count));
            }
            // An editor may have added a byte order mark, or dropped the last line's end.
            let line = String::from_utf8_lossy(&bytes);
            let content = line.trim_start_matches('\u{FEFF}').trim_ascii();
            if !line.ends_with('\n') && serde_json::from_str::<IgnoredAny>(content).is_err() {
                return Ok(None);
            }
            (self.start, self.end) = (self.end, self.end + length as u64);
            self.is_ended = line.ends_with('\n');
            if !content.is_empty() {
                return Ok(Some(content.into()));
            }
        }
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[derive(Serialize, Deserialize)]
    struct Plan {
        limits: Value,
    }

    impl Header for Plan {
        const KIND: &str = "test";
        const VERSION: u32 = 2;

        fn without_checksums(line: &str) -> Option<Self> {
            (line == r#"{"old":1}"#).then(|| plan(5))
        }
    }

    #[derive(Debug, PartialEq, Serialize, Deserialize)]
    enum Step {
        Done(u32),
    }

    type Steps = Journal<Plan, Step>;

    fn plan(nodes: u32) -> Plan {
        Plan { limits: serde_json::json!({ "depth": 1.5, "most_nodes": nodes }) }
    }

    fn origin() -> Origin {
        Origin { version: "9".into(), program: "a".into(), tables: "4".into() }
    }

    fn two_steps() -> (tempfile::TempDir, PathBuf) {
        let folder = tempfile::tempdir().unwrap();
        let path = folder.path().join("journal");
        let journal = Steps::begin(&path, &plan(5), Some(&origin())).unwrap();
        [1, 2].iter().for_each(|&step| journal.add(&Step::Done(step)).unwrap());
        (folder, path)
    }

    fn steps(path: &Path) -> Vec<Option<u32>> {
        let records = Records::<Plan, Step>::open(path).unwrap();
        records.map(|record| record.ok().map(|Step::Done(step)| step)).collect()
    }

    #[test]
    fn it_goes_on_wherever_a_kill_cut_the_last_line() {
        let (_folder, path) = two_steps();
        let whole = fs::read_to_string(&path).unwrap();
        for length in whole.trim_end().rfind('\n').unwrap()..=whole.len() {
            fs::write(&path, &whole[..length]).unwrap();
            Steps::resume(&path, &plan(5), &origin()).unwrap().0.add(&Step::Done(3)).unwrap();
            let kept: &[_] = if length + 1 < whole.len() { &[1, 3] } else { &[1, 2, 3] };
            assert!(steps(&path).into_iter().eq(kept.iter().copied().map(Some)), "{length}");
        }
    }

    #[test]
    fn a_changed_record_is_noticed_and_the_rest_are_read() {
        let (_folder, path) = two_steps();
        let edited = fs::read_to_string(&path).unwrap().replace("\"Done\":1", "\"Done\":7");
        fs::write(&path, format!("\u{FEFF}{}", edited.replace('\n', "\r\n\r\n"))).unwrap();
        assert_eq!(steps(&path), [None, Some(2)]);
    }

    #[test]
    fn what_changed_is_named_and_nothing_is_lost() {
        let (_folder, path) = two_steps();
        let before = fs::read(&path).unwrap();
        let refusal = Steps::resume(&path, &plan(6), &origin()).err().unwrap().to_string();
        assert!(refusal.ends_with("a test with another limits most nodes"), "{refusal}");
        for (now, cause) in [
            (Origin { version: "10".into(), ..origin() }, "by Whilter 9,"),
            (Origin { program: "b".into(), ..origin() }, "another build"),
            (Origin { tables: "6".into(), ..origin() }, "other endgame tables"),
        ] {
            let (journal, records) = Steps::resume(&path, &plan(5), &now).unwrap();
            assert_eq!(records.count(), 2);
            assert!(journal.check_origin().unwrap_err().to_string().contains(cause));
            assert!(journal.add(&Step::Done(3)).is_err());
        }
        assert_eq!(fs::read(&path).unwrap(), before);
    }

    #[test]
    fn a_version_without_checksums_gives_up_its_records() {
        let (_folder, path) = two_steps();
        fs::write(&path, "{\"old\":1}\n{\"Done\":4}\n{\"Done\":5}\n{\"Do").unwrap();
        let (journal, mut records) = Steps::resume(&path, &plan(5), &origin()).unwrap();
        assert_eq!(records.nth(1).unwrap().unwrap(), Step::Done(5));
        assert_eq!(records.bookmark().read::<Step>(&path).unwrap(), Step::Done(5));
        assert!(records.next().is_none() && journal.check_origin().is_err());
    }
}
