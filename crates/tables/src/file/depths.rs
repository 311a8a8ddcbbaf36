//! Pages of the long depths to conversion.
//!
//! A block with many kings takes too long to solve again in play. So its positions that are lost,
//! but in which the loser can put off conversion for long, are listed with the round of the solver
//! that decided them. A position of round `r` converts in `2r` or `2r + 1` plies, or in two
//! fewer where the loser runs out of kings' steps.
//!
//! Each block has pages of its own, and its cells are in the order of the solver's scans, which puts
//! the replies to one move on one page. A page is the length of the next part as 4 bytes, the gaps
//! between its positions, and their rounds. Each part is a Zstandard frame, and each gap a LEB128 number.

use std::iter;

use super::unpack;
use crate::index::Shape;

/// The cells in every page but a block's last.
pub(crate) const DEPTH_PAGE_CELLS: usize = 1 << 20;
/// The first round that is listed. A short search finds the conversions before it.
pub(crate) const FIRST_LISTED_ROUND: u8 = 6;

impl Shape {
    /// The pages of depths for each block.
    pub(crate) fn depth_pages(&self) -> usize {
        self.block_cells().div_ceil(DEPTH_PAGE_CELLS)
    }
}

/// The cells whose gaps [`push_gap`] wrote.
pub(crate) fn read_cells(mut bytes: &[u8]) -> impl Iterator<Item = u64> {
    let mut cell = 0_u64;
    iter::from_fn(move || {
        let gap;
        (gap, bytes) = bytes.split_at(bytes.iter().position(|&byte| byte < 128)? + 1);
        cell = cell
            .wrapping_add(gap.iter().rev().fold(0, |gap, &byte| gap << 7 | u64::from(byte % 128)));
        Some(cell)
    })
}

#[cfg(feature = "generate")]
#[inline(always)]
pub(crate) fn push_gap(bytes: &mut Vec<u8>, mut gap: u64) {
    while gap >= 128 {
        bytes.push(gap as u8 | 128);
        gap >>= 7;
    }
    bytes.push(gap as u8);
}

/// The cells of a page that are listed, in order, each with its round.
pub(crate) type Listed = Vec<(u32, u8)>;

pub(crate) fn decode(page: &[u8]) -> Option<Listed> {
    let Some((&length, frames)) = page.split_first_chunk() else {
        return page.is_empty().then(Vec::new);
    };
    let (gaps, rounds) = frames.split_at_checked(u32::from_le_bytes(length) as usize)?;
    let [gaps, rounds] = [unpack(gaps, DEPTH_PAGE_CELLS)?, unpack(rounds, DEPTH_PAGE_CELLS)?];
    Some(read_cells(&gaps).map(|cell| cell as u32).zip(rounds).collect())
}

#[cfg(feature = "generate")]
pub(crate) fn encode(listed: &Listed) -> std::io::Result<Vec<u8>> {
    if listed.is_empty() {
        return Ok(Vec::new());
    }
    let mut gaps = Vec::new();
    listed.iter().fold(0, |last, &(cell, _)| {
        push_gap(&mut gaps, (cell - last).into());
        cell
    });
    let rounds = Vec::from_iter(listed.iter().map(|&(_, round)| round));
    let [gaps, rounds] = [super::write::pack(&gaps)?, super::write::pack(&rounds)?];
    Ok([&(gaps.len() as u32).to_le_bytes()[..], &gaps, &rounds].concat())
}
