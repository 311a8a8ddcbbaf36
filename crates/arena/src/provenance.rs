//! What really played: the files behind an engine, by checksum, and the machine.

use std::{
    collections::BTreeMap,
    env::{self, consts},
    fs::{self, File},
    io::{self, BufReader},
    path::{Path, PathBuf},
};

use once_cell::sync::Lazy;
use serde::{Deserialize, Serialize};
use sha2::{Digest, Sha256};
use sysinfo::{CpuRefreshKind, RefreshKind, System};

use super::entrant::Entrant;
use whilter_sys::host::split_folders;

/// The key of a program's or library's own checksum.
const PROGRAM: &str = "program";

/// SHA-256 sums, by the part that each file plays: [`PROGRAM`], `argument 1` or `option EvalFile`.
pub(super) type Checksums = BTreeMap<String, String>;

/// What was found out about an engine before its first game.
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
pub(crate) struct Provenance {
    /// What it calls itself.
    pub(crate) own_name: Option<String>,
    pub(crate) checksums: Checksums,
    /// The options that the match leaves alone, with the values that the engine gives for them.
    pub(crate) defaults: BTreeMap<String, String>,
}

impl Provenance {
    /// The checksum of the program or library itself.
    pub(super) fn program(&self) -> Option<&String> {
        self.checksums.get(PROGRAM)
    }

    /// What differs between engines that were entered in the same words. A file that only one of
    /// them found is one that the engine itself makes.
    pub(super) fn difference(&self, other: &Self) -> Option<String> {
        let change = |what, ours: &BTreeMap<String, String>, theirs: &BTreeMap<String, String>| {
            let (key, _) =
                ours.iter().find(|(key, ours)| theirs.get(*key).is_some_and(|it| it != *ours))?;
            Some(format!("{what} {key}"))
        };
        change("file for", &self.checksums, &other.checksums)
            .or_else(|| change("setting of", &self.defaults, &other.defaults))
    }
}

/// The processor and the system, such as `AMD EPYC 7763, linux x86_64`.
pub(super) static MACHINE: Lazy<String> = Lazy::new(|| {
    let system =
        System::new_with_specifics(RefreshKind::nothing().with_cpu(CpuRefreshKind::nothing()));
    let processor = system.cpus().first().map(|cpu| cpu.brand().trim()).filter(|it| !it.is_empty());
    format!("{}, {} {}", processor.unwrap_or("unknown processor"), consts::OS, consts::ARCH)
});

impl Entrant {
    /// The files that it reads, which no output may replace.
    pub fn files(&self) -> impl Iterator<Item = PathBuf> + use<> {
        files(self).into_iter().map(|(_, path)| path)
    }
}

/// The program, and each file or folder that an argument or an option names, with its part.
fn files(entrant: &Entrant) -> Vec<(String, PathBuf)> {
    let folder = entrant.working_folder();
    let arguments = entrant.arguments.iter().zip(1..).map(|(argument, number)| {
        // As in `--net=my.net`.
        let value = argument.split_once('=').filter(|_| argument.starts_with('-'));
        (format!("argument {number}"), folder.join(value.map_or(&**argument, |(_, value)| value)))
    });
    let mut files: Vec<_> =
        program(entrant).map(|path| (PROGRAM.into(), path)).into_iter().collect();
    files.extend(arguments.filter(|(_, path)| path.is_file()));
    // An engine writes to its log, which has no part in its play.
    for (name, value) in
        entrant.options.iter().filter(|(name, _)| !name.to_lowercase().contains("log"))
    {
        let listed = split_folders(value.as_ref()).into_iter().map(|path| folder.join(path));
        let named = listed.filter(|path| path.is_file() || path.is_dir());
        files.extend(named.map(|path| (format!("option {name}"), path)));
    }
    files
}

fn program(entrant: &Entrant) -> Option<PathBuf> {
    if entrant.is_library() {
        return Some(entrant.path.clone().into());
    }
    // Windows looks beside the running program before it looks on PATH.
    let own = env::current_exe().ok().filter(|_| cfg!(windows));
    let beside = own.as_deref().and_then(Path::parent).map(Path::to_owned);
    let listed = env::var_os("PATH").unwrap_or_default();
    let folders = env::join_paths(beside.into_iter().chain(env::split_paths(&listed))).ok();
    which::which_in(&entrant.path, folders, env::current_dir().ok()?).ok()
}

/// A file that cannot be read is left out: if the engine needs it, the engine will say so.
pub(super) fn checksums(entrant: &Entrant) -> Checksums {
    let mut checksums = Checksums::new();
    for (part, path) in files(entrant) {
        if let Ok(sum) = checksum(&path) {
            checksums.entry(part).and_modify(|sums| *sums += &format!(" {sum}")).or_insert(sum);
        }
    }
    checksums
}

/// Whether starting the engine now would start another program than the one that was entered.
pub(super) fn is_replaced(entrant: &Entrant) -> bool {
    let entered = entrant.provenance.as_ref().and_then(Provenance::program);
    entered.is_some_and(|entered| {
        program(entrant).and_then(|path| checksum(&path).ok()).as_ref() != Some(entered)
    })
}

/// A folder holds tables, too large to read, so it is known by the names and sizes of its files.
fn checksum(path: &Path) -> io::Result<String> {
    let mut sum = Sha256::new();
    if path.is_dir() {
        let mut sizes = BTreeMap::new();
        for entry in fs::read_dir(path)? {
            let path = entry?.path();
            if path.is_file() && !is_written_by_matches(&path) {
                sizes.insert(
                    path.file_name().unwrap_or_default().to_owned(),
                    path.metadata()?.len(),
                );
            }
        }
        for (name, size) in sizes {
            sum.update(format!("{} {size}\n", name.display()));
        }
    } else {
        io::copy(&mut BufReader::with_capacity(1 << 16, File::open(path)?), &mut sum)?;
    }
    Ok(format!("{:x}", sum.finalize()))
}

/// An option may name the very folder that the match is played in.
fn is_written_by_matches(path: &Path) -> bool {
    let endings = ["pdn", "jsonl", "html", "lock", "log", "out"];
    path.extension().is_some_and(|ending| endings.iter().any(|written| ending == *written))
}
