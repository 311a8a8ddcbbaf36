//! What the tables hold, from the counts that head their files.

use std::{
    collections::{BTreeMap, BTreeSet},
    path::Path,
};

use super::{
    BUILT_IN_DISTANCES, BUILT_IN_VALUES, Detail, TableError,
    file::{Census, Content, Source},
    index::Slice,
};
use whilter_game::rules::Position;

/// The positions with Black to move and so many pieces on each side.
#[derive(Clone, Debug, Default)]
pub struct Ending {
    /// Black's pieces.
    pub black: u32,
    /// White's pieces.
    pub white: u32,
    /// The results of their positions.
    pub census: Census,
    /// A position with the longest win.
    pub longest_win: Option<Position>,
    /// The size of its files of values, of distances, and of depths to conversion.
    pub bytes: [u64; 3],
    /// Whether a file is lacking, so that the counts fall short.
    pub partial: bool,
}

/// Sums up the embedded tables and those in `dir`, the smaller endings first.
/// Also gives the files that are missing or cannot be opened.
pub fn endings(dir: Option<&Path>) -> Result<(Vec<Ending>, Vec<TableError>), TableError> {
    let folder = dir.map_or(Source::Embedded, |dir| Source::Folder(dir.to_owned()));
    let found = folder.list()?;
    let mut endings = BTreeMap::new();
    let mut errors = Vec::new();
    let mut skipped = BTreeSet::new();
    for pieces in 2..=found.max_pieces().max(BUILT_IN_VALUES) {
        errors.extend(found.gap(&folder, pieces).filter(|_| pieces > BUILT_IN_DISTANCES));
        for slice in Slice::with_pieces(pieces) {
            let source = |detail| match detail {
                Detail::Values if pieces <= BUILT_IN_VALUES => Some(&Source::Embedded),
                Detail::Distances if pieces <= BUILT_IN_DISTANCES => Some(&Source::Embedded),
                _ => found.expects(slice, detail).then_some(&folder),
            };
            if source(Detail::Values).is_none() {
                // An ending that was built without its many men is not whole.
                skipped.insert((pieces, slice.waiter.size()));
                continue;
            }
            let black = slice.mover.size();
            let white = slice.waiter.size();
            let ending = endings.entry((pieces, white)).or_insert(Ending {
                black,
                white,
                ..Ending::default()
            });
            let mut fullest = None;
            for detail in Detail::ALL {
                let Some(source) = source(detail) else { continue };
                match source.open(slice, detail.into()) {
                    Ok(file) => ending.bytes[detail as usize] += fullest.insert(file).size() as u64,
                    Err(error) => {
                        ending.partial = true;
                        errors.extend(found.has(slice, detail.into()).then_some(error));
                    }
                }
            }
            if found.has(slice, Content::Depths) {
                match folder.open(slice, Content::Depths) {
                    Ok(file) => ending.bytes[Content::Depths as usize] += file.size() as u64,
                    Err(error) => errors.push(error),
                }
            }
            let Some(file) = fullest else { continue };
            let census = file.census();
            let cell = file.census().longest_win_cell as usize;
            if census.longest_win > ending.census.longest_win && cell < file.shape.cells() {
                ending.longest_win = file.shape.position(cell);
            }
            ending.census = ending.census.plus(census);
        }
    }
    endings.iter_mut().for_each(|(size, ending)| ending.partial |= skipped.contains(size));
    Ok((endings.into_values().collect(), errors))
}
