//! Notes the rounds in which the solver decides its late losses, and makes pages of depths of them.

use std::{collections::BTreeMap, io};

use crate::{
    bits::ones,
    file::{
        Census, Content, Encoded,
        depths::{self, DEPTH_PAGE_CELLS, FIRST_LISTED_ROUND, Listed, push_gap, read_cells},
    },
    index::{Formation, Shape, Slice},
};

/// The losses of one block. There may be a billion, so each round has only the gaps between its
/// cells, and its last cell.
#[derive(Default)]
pub(super) struct Rounds(Vec<(Vec<u8>, usize)>);

impl Rounds {
    /// Notes the `cells` of the word that starts `at` a cell. Those of a round must come in order.
    #[inline(always)]
    pub(super) fn note(&mut self, round: usize, at: usize, cells: u64) {
        let Some(nth) = round.checked_sub(FIRST_LISTED_ROUND.into()) else { return };
        if nth >= self.0.len() {
            self.0.resize(nth + 1, Default::default());
        }
        let (gaps, last) = &mut self.0[nth];
        for cell in ones(cells).map(|bit| at + bit) {
            push_gap(gaps, (cell - std::mem::replace(last, cell)) as u64);
        }
    }
}

/// The pages of some blocks of one slice.
#[derive(Default)]
pub(super) struct Depths {
    census: Census,
    pages: BTreeMap<usize, Vec<u8>>,
}

impl Depths {
    pub(super) fn add(
        &mut self,
        [loser, winner]: [Formation; 2],
        rounds: Rounds,
    ) -> io::Result<()> {
        let shape = Shape::of(Slice::holding(loser, winner));
        let first_page = shape.block_number(loser, winner) * shape.depth_pages();
        let cells =
            rounds.0.iter().map(|(gaps, _)| read_cells(gaps).map(|it| it as usize).peekable());
        let mut cells = Vec::from_iter(cells);
        let mut listed = Listed::new();
        for page in 0..shape.depth_pages() {
            listed.clear();
            for (nth, cells) in cells.iter_mut().enumerate() {
                let round = u8::try_from(nth).unwrap_or(u8::MAX).saturating_add(FIRST_LISTED_ROUND);
                while let Some(cell) = cells.next_if(|cell| cell / DEPTH_PAGE_CELLS == page) {
                    listed.push(((cell % DEPTH_PAGE_CELLS) as u32, round));
                }
            }
            // A stable sort merges the rounds, which are in order already.
            listed.sort_by_key(|&(cell, _)| cell);
            let last_round = listed.iter().map(|&(_, round)| round).max().unwrap_or(0);
            let (losses, longest_win) = (listed.len() as u64, 2 * u64::from(last_round));
            self.census = self.census.plus(Census { losses, longest_win, ..Census::default() });
            self.pages.insert(first_page + page, depths::encode(&listed)?);
        }
        Ok(())
    }

    pub(super) fn join(&mut self, other: Self) {
        self.census = self.census.plus(other.census);
        self.pages.extend(other.pages);
    }

    /// The positions on a page.
    pub(super) fn listed(&self, page: usize) -> Option<Listed> {
        depths::decode(self.pages.get(&page).map_or(&[], Vec::as_slice))
    }

    pub(super) fn into_file(mut self, shape: &Shape) -> Encoded {
        let pages = 0..shape.blocks() * shape.depth_pages();
        let pages = pages.map(|page| self.pages.remove(&page).unwrap_or_default()).collect();
        Encoded::plain(shape.slice(), Content::Depths, self.census, pages)
    }
}
