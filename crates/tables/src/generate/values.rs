//! Tiles of wins, draws and losses: solving them, and reading them back from their files.

use super::{
    known::{Failure, Known},
    rounds::{Depths, Rounds},
    table::{Table, Tile},
};
use crate::{
    Wdl, at_full_speed,
    file::TableFile,
    index::Formation,
    retrograde::{Front, LOST, Side, UNWON},
};
use whilter_game::rules::{Bitboard, Color, Position};

/// The most matrices of bits at once while one side of a block is solved, and while both are.
pub(super) const MATRICES: [usize; 2] = [5, 9];

/// Sets a side to a block, and works out its captures.
fn begin(side: &mut Side, known: &Known, block: [Formation; 2]) -> Result<(), Failure> {
    side.begin(known, block)?;
    (0..side.capture_parts()).try_for_each(|part| side.find_captures(known, part))
}

/// Solves blocks with each of their sides to move, into the drafts of `known`. Gives the depths
/// with the first side to move, and with the second.
pub(super) fn solve(
    known: &mut Known,
    blocks: impl Iterator<Item = [Formation; 2]>,
    lists_depths: bool,
) -> Result<[Depths; 2], Failure> {
    let mut sides = <[Side; 2]>::default();
    let mut depths = <[Depths; 2]>::default();
    for [first, second] in blocks {
        let blocks = [[first, second], [second, first]];
        if is_kingless(blocks[0]) {
            for block in blocks {
                let value = men_only(known, block)?;
                let (tile, cell) = known.draft(block);
                note(value, tile, cell);
            }
            continue;
        }
        // A block in which both have the same pieces is its own counterpart.
        let sides = &mut sides[..if first == second { 1 } else { 2 }];
        for (side, block) in sides.iter_mut().zip(blocks) {
            begin(side, known, block)?;
            side.find_exits(known)?;
        }
        // Whether one side loses does not depend on whether the other does.
        for loser in 0..sides.len() {
            let fronts = match sides {
                [only] => {
                    let [lost, unwon] = &mut only.fronts;
                    [unwon, lost]
                }
                [us, them] if loser == 0 => [&mut them.fronts[UNWON], &mut us.fronts[LOST]],
                [us, .., them] => [&mut us.fronts[UNWON], &mut them.fronts[LOST]],
                [] => unreachable!("there is a loser"),
            };
            if lists_depths {
                let mut rounds = Rounds::default();
                play_out(fronts, |round, at, cells| rounds.note(round, at, cells));
                depths[loser].add(blocks[loser], rounds).map_err(|error| known.fault(error))?;
            } else {
                play_out(fronts, |_, _, _| {});
            }
        }
        for (side, block) in sides.iter_mut().zip(blocks) {
            let (tile, start) = known.draft(block);
            hand_over(side, tile, start);
        }
    }
    Ok(depths)
}

fn is_kingless([mover, waiter]: [Formation; 2]) -> bool {
    mover.kings + waiter.kings == 0
}

/// The value of a block without kings. It is one position, for which matrices would cost far more
/// than trying its moves.
fn men_only(known: &Known, block: [Formation; 2]) -> Result<Wdl, Failure> {
    at_full_speed(
        #[inline(always)]
        || Ok(known.best_move(&position_of(block))?.wdl()),
    )
}

fn position_of([mover, waiter]: [Formation; 2]) -> Position {
    Position::from_roles(mover.men, waiter.men.rotated(), Bitboard::EMPTY, Color::Black)
}

fn note(value: Wdl, tile: &mut Tile, cell: usize) {
    tile[LOST].edit().set_word(cell, u64::from(value == Wdl::Loss));
    tile[UNWON].edit().set_word(cell, u64::from(value != Wdl::Win));
}

/// Lets the sides take turns until nothing changes. Tells `note` the round of each word of new losses,
/// and its place in the order of the scans.
#[inline(always)]
fn play_out([winner, loser]: [&mut Front; 2], mut note: impl FnMut(usize, usize, u64)) {
    for round in 1.. {
        winner.notice_changes(loser);
        if !winner.sweep(loser.values.view(), |_, _| {}) && round > 1 {
            break;
        }
        loser.notice_changes(winner);
        if !loser.sweep(winner.values.view(), |at, cells| note(round, at, cells)) {
            break;
        }
    }
    winner.end();
    loser.end();
}

/// Puts a side's results in a tile, or makes them the tile if it has no planes.
fn hand_over(side: &mut Side, tile: &mut Tile, start: usize) {
    if tile[0].bytes().is_empty() {
        return *tile = side.take_planes();
    }
    let cells = start..start + side.cells();
    for (plane, front) in tile.iter_mut().zip(&side.fronts) {
        plane.edit().add(cells.clone(), front.values.view());
    }
}

/// Reads a tile from its file and from `known`, which has what the file leaves out.
pub(super) fn load(
    known: &Known,
    file: &TableFile,
    table: &Table,
    nth: usize,
) -> Result<Tile, Failure> {
    let mut tile = known.blank(table, nth)?;
    let mut side = Box::<Side>::default();
    for (places, block) in table.blocks(nth) {
        if is_kingless(block) {
            if !file.has_pages() || position_of(block).has_capture() {
                note(men_only(known, block)?, &mut tile, table.locate(places).1);
            }
            continue;
        }
        begin(&mut side, known, block)?;
        if file.has_pages() {
            side.keep_captures(known)?
        } else {
            side.derive(known)?
        }
        hand_over(&mut side, &mut tile, table.locate(places).1);
    }
    for (cells, start) in table.rows(nth).filter(|_| file.has_pages()) {
        file.add_values(cells, &mut tile, start)?;
    }
    Ok(tile)
}
