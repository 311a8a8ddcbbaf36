//! Operations on whole matrices of cells, sixteen cells to a vector.

use wide::u8x16;

use crate::{at_full_speed, bits::cover, value::Cell};

/// The cells in a vector, and the side of the squares in which a matrix is transposed.
pub(super) const TILE: usize = 16;

#[inline(always)]
pub(super) fn load<const VECTORS: usize>(cells: &[Cell]) -> [u8x16; VECTORS] {
    bytemuck::pod_read_unaligned(bytemuck::cast_slice(&cells[..VECTORS * TILE]))
}

#[inline(always)]
pub(super) fn store<const VECTORS: usize>(vectors: [u8x16; VECTORS], cells: &mut [Cell]) {
    cells[..VECTORS * TILE].copy_from_slice(bytemuck::cast_slice(&vectors));
}

/// Lowers each cell to its counterpart in `other`.
#[inline(always)]
pub(super) fn keep_least(cells: &mut [Cell], other: &[Cell]) {
    for (cell, other) in cells.iter_mut().zip(other) {
        cell.0 = cell.0.min(other.0);
    }
}

/// Writes the columns of `from`, whose rows are `width` long, as the rows of `to`.
pub(super) fn transpose(from: &[Cell], width: usize, to: &mut [Cell]) {
    if width == 1 || width == from.len() {
        return to.copy_from_slice(from);
    }
    let height = from.len() / width;
    at_full_speed(
        #[inline(always)]
        || {
            // Bands of 64 rows use up each cache line that is written before moving on.
            for top in (0..height).step_by(64) {
                for column in cover(width, TILE) {
                    for row in cover((height - top).min(64), TILE).map(|row| top + row) {
                        let source = &from[row * width + column..];
                        transpose_tile(source, width, &mut to[column * height + row..], height);
                    }
                }
            }
        },
    );
}

#[inline(always)]
fn transpose_tile(from: &[Cell], from_width: usize, to: &mut [Cell], to_width: usize) {
    let mut tile = [u8x16::ZERO; TILE];
    for (nth, row) in tile.iter_mut().enumerate() {
        [*row] = load(&from[nth * from_width..]);
    }
    // A perfect shuffle rotates a cell's 8-bit address by one; four of them swap row and column.
    let tile = shuffle(shuffle(shuffle(shuffle(tile))));
    for (nth, &row) in tile.iter().enumerate() {
        store([row], &mut to[nth * to_width..]);
    }
}

#[inline(always)]
fn shuffle(tile: [u8x16; TILE]) -> [u8x16; TILE] {
    let mut shuffled = tile;
    for nth in 0..TILE / 2 {
        shuffled[2 * nth] = u8x16::unpack_low(tile[nth], tile[nth + TILE / 2]);
        shuffled[2 * nth + 1] = u8x16::unpack_high(tile[nth], tile[nth + TILE / 2]);
    }
    shuffled
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn transposes_matrices_of_the_sizes_in_the_index() {
        for (height, width) in
            [(1, 32), (32, 1), (32, 496), (35_960, 32), (32, 35_960), (496, 4960)]
        {
            let from: Vec<_> = (0..height * width).map(|nth| Cell((nth % 251) as u8)).collect();
            let mut to = vec![Cell::BLANK; from.len()];
            transpose(&from, width, &mut to);
            assert!((0..from.len()).all(|nth| to[nth % width * height + nth / width] == from[nth]));
        }
    }
}
