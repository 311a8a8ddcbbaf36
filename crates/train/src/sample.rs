//! Labelled positions, and the files that hold them.

use std::{
    collections::{BTreeMap, HashSet},
    fs, io,
    path::{Path, PathBuf},
};

use bytemuck::{Pod, Zeroable};
use indicatif::DecimalBytes;

use super::{TrainError, label::Value};
use whilter_game::rules::{Bitboard, Color, Position};
use whilter_sys::{
    memory,
    storage::{Fault, FileError, Format},
};

const FORMAT: Format = Format { name: "samples", magic: *b"WHILTSMP", version: 1 };
pub(super) const EXTENSION: &str = "samples";
/// One part in this many is held out of training.
const HELD_OUT_SHARE: usize = 100;

/// A position with Black to move and no capture, and two opinions of it.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash, Pod, Zeroable)]
#[repr(C)]
pub(super) struct Sample {
    black: u32,
    white: u32,
    kings: u32,
    /// What the search thought, in 32767ths.
    searched: i16,
    /// What the rest of the game showed, as the TD(λ) return, in 32767ths.
    td_return: i16,
}

impl Sample {
    pub(super) fn new(position: &Position, searched: Value, td_return: Value) -> Self {
        debug_assert!(!position.has_capture(), "the network never scores a pending capture");
        debug_assert!(searched.0.abs() <= 1.0 && td_return.0.abs() <= 1.0);
        let position =
            if position.turn() == Color::Black { *position } else { position.mirrored() };
        let pack = |value: Value| (value.0 * f32::from(i16::MAX)).round() as i16;
        Self {
            black: position.ours().0,
            white: position.theirs().0,
            kings: position.kings().0,
            searched: pack(searched),
            td_return: pack(td_return),
        }
    }

    #[inline(always)]
    pub(super) fn position(&self) -> Position {
        let [black, white, kings] = [self.black, self.white, self.kings].map(Bitboard);
        Position::from_roles(black, white, kings, Color::Black)
    }

    /// The value to learn, with `return_weight` of it taken from the rest of the game.
    #[inline(always)]
    pub(super) fn target(&self, return_weight: f32) -> Value {
        let searched = f32::from(self.searched);
        let td_return = f32::from(self.td_return);
        Value((searched + return_weight * (td_return - searched)) / f32::from(i16::MAX))
    }
}

pub(super) fn save(path: &Path, samples: &[Sample]) -> Result<(), FileError> {
    FORMAT.save(path, bytemuck::cast_slice(samples))
}

/// The samples in a file, by its length; none if it is not there.
pub(super) fn count_in(path: &Path) -> u64 {
    let bytes = fs::metadata(path).map_or(0, |metadata| metadata.len());
    bytes.saturating_sub(Format::HEADER_BYTES as u64) / size_of::<Sample>() as u64
}

/// What tells the games in a file from others: its name, but for the size of the tables, which
/// leaves a seed's starts as they are.
pub(super) fn games_in(name: &str) -> String {
    match name.split('-').collect::<Vec<_>>()[..] {
        [network, _pieces, nodes, seed, number] => [network, nodes, seed, number].join("-"),
        _ => name.to_owned(),
    }
}

/// Files, by the games in them.
pub(super) type Files = BTreeMap<String, PathBuf>;

/// Of all the files in `folders` with the same games, the one that holds most of them.
pub(super) fn fullest_files(folders: &[impl AsRef<Path>]) -> Result<Files, FileError> {
    let mut paths = Vec::new();
    for folder in folders.iter().map(AsRef::as_ref) {
        let listed = fs::read_dir(folder).and_then(Iterator::collect::<io::Result<Vec<_>>>);
        let listed = listed.map_err(|error| Fault::Io(error).in_file(folder))?;
        paths.extend(listed.iter().map(fs::DirEntry::path));
    }
    paths.retain(|path| path.extension().is_some_and(|extension| extension == EXTENSION));
    paths.sort_by_cached_key(|path| (count_in(path), path.file_name().map(ToOwned::to_owned)));
    let key = |path: &Path| {
        let name = path.file_name().unwrap_or_default().to_string_lossy();
        let games = games_in(&name);
        // A name that is no recipe says nothing of what is in the file.
        if games == name { path.to_string_lossy().into_owned() } else { games }
    };
    Ok(paths.into_iter().map(|path| (key(&path), path)).collect())
}

/// Everything that a network is fitted to.
pub struct Samples {
    pub(super) training: Vec<Sample>,
    /// The end of each file: whole games but for one, so that little leaks from training.
    pub(super) held_out: Vec<Sample>,
}

impl Samples {
    /// Reads the samples in `folders`, each once however often it is there.
    pub fn load(folders: &[PathBuf]) -> Result<Self, TrainError> {
        let mut paths: Vec<_> = fullest_files(folders)?.into_values().collect();
        // A checkpoint belongs to its samples in this order.
        let folder_rank =
            |path: &PathBuf| folders.iter().position(|it| Some(&**it) == path.parent());
        paths.sort_by_key(|path| (folder_rank(path), path.clone()));
        let count: u64 = paths.iter().map(|path| count_in(path)).sum();
        let needed = count * size_of::<Sample>() as u64;
        if let Some(free) = memory::free_bytes().filter(|&free| free < needed) {
            let [needed, free] = [needed, free].map(DecimalBytes);
            return Err(TrainError::NoMemory { needed, free });
        }
        let mut all = Self { training: Vec::with_capacity(count as usize), held_out: Vec::new() };
        let mut seen = HashSet::new();
        for path in paths {
            let samples = FORMAT.load(&path, |_, body| decode(body))?;
            if seen
                .insert((samples.first().copied(), crc32fast::hash(bytemuck::cast_slice(&samples))))
            {
                let (training, held_out) =
                    samples.split_at(samples.len() - samples.len().div_ceil(HELD_OUT_SHARE));
                all.training.extend(training);
                all.held_out.extend(held_out);
            }
        }
        Ok(all)
    }

    pub fn training_count(&self) -> usize {
        self.training.len()
    }
}

fn decode(body: &[u8]) -> Result<Vec<Sample>, Fault> {
    if !body.len().is_multiple_of(size_of::<Sample>()) {
        return Err(Fault::Damaged("it ends within a position"));
    }
    Ok(bytemuck::pod_collect_to_vec(body))
}
