//! The files of a folder that is being built: which are sound, and the writing of those that are not.

use super::{distances, pair::Sizes, rounds::Depths, store::Store};
use crate::{
    Detail, TableError,
    file::{Coding, Content, Encoded, Source},
    index::Slice,
};
use whilter_sys::storage::write_unless_sound;

/// What is wrong with a file, if it is missing or fails a checksum.
pub(super) fn fault(source: &Source, slice: Slice, content: Content) -> Option<TableError> {
    source.open(slice, content).and_then(|file| file.check()).err()
}

pub(super) fn coding(slice: Slice, sizes: Sizes) -> Coding {
    match (slice.pieces() >= sizes.large, slice.is_derived()) {
        (false, _) => Coding::Runs,
        (true, true) => Coding::Bare,
        (true, false) => Coding::Phrases,
    }
}

/// Writes a file of a slice that has just been solved, unless another process has meanwhile.
pub(super) fn write(
    source: &Source,
    (slice, content): (Slice, Content),
    sizes: Sizes,
    store: &Store,
    depths: &mut Depths,
) -> Result<(), TableError> {
    let (table, path) = (store.table(slice), source.path(slice, content));
    let planes = |cells| match store.detail {
        Detail::Values => table.planes(cells),
        Detail::Distances => distances::planes_of(&table.distances(cells)),
    };
    let encoded = match content {
        Content::Values => {
            let coding = match coding(slice, sizes) {
                // An older build may have left out the other slice of the pair.
                Coding::Bare
                    if source.open(slice.passed(), content).is_ok_and(|it| !it.has_pages()) =>
                {
                    Coding::Phrases
                }
                usual => usual,
            };
            Encoded::values(&table.shape, coding, planes)
        }
        Content::Distances => Encoded::distances(&table.shape, |cells| table.distances(cells))
            .map_err(|error| TableError::new(&path, error))?,
        Content::Depths => std::mem::take(depths).into_file(&table.shape),
    };
    let is_sound = || fault(source, slice, content).is_none();
    write_unless_sound(&path, is_sound, |out| encoded.write(out))
        .map_err(|error| TableError::new(&path, error.fault))
}
