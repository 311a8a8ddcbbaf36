//! Reads single blocks from the files, with all that the files leave out, a little at a time.

use std::{collections::HashMap, time::Duration};

use super::{Halt, HasTime};
use crate::{
    Tablebases,
    bits::Bits,
    file::{Content, TableFile},
    index::{Formation, Slice, sets_of},
    retrograde::{Blocks, Planes, Side},
};

/// The largest block that is worked on in play, which bounds the memory at about 200 MB.
/// Three kings against three have 25 million cells.
const MOST_CELLS: usize = 25_000_000;

/// A mover and a waiter.
pub(super) type Block = [Formation; 2];

/// The longest that one step of the work on a block takes.
pub(super) fn step_time([mover, waiter]: Block) -> Duration {
    Duration::from_nanos(cells([mover, waiter]) as u64)
}

fn cells(block: Block) -> usize {
    block.iter().map(|side| sets_of(side.kings).len()).product()
}

/// A side of a block whose captures are being worked out.
pub(super) struct Draft {
    block: Block,
    pub(super) side: Side,
    next_part: usize,
}

/// The blocks that have been read, and those that are under way, each waiting for the next.
#[derive(Default)]
pub(super) struct Loader {
    loaded: Loaded,
    drafts: Vec<Draft>,
}

#[derive(Default)]
pub(super) struct Loaded(HashMap<Block, [Bits; 2]>);

impl Blocks for Loaded {
    type Missing = Block;

    fn planes(&self, mover: Formation, waiter: Formation) -> Result<Planes<'_>, Block> {
        let planes = self.0.get(&[mover, waiter]).ok_or([mover, waiter])?;
        Ok(planes.each_ref().map(Bits::view))
    }
}

/// Why a step was not taken.
enum Wait {
    For(Block),
    Halted(Halt),
}

impl Draft {
    pub(super) fn new(block: Block) -> Result<Self, Halt> {
        let is_small = cells(block) <= MOST_CELLS;
        is_small.then(|| Self { block, side: Side::default(), next_part: 0 }).ok_or(Halt::Beyond)
    }

    /// Finishes the captures, and makes sure that there is time for one more step.
    fn advance(&mut self, loaded: &Loaded, has_time: HasTime) -> Result<(), Wait> {
        let ensure = |time| has_time(time).then_some(()).ok_or(Wait::Halted(Halt::OutOfTime));
        if self.next_part == 0 {
            ensure(step_time(self.block))?;
            self.side.begin(loaded, self.block).map_err(Wait::For)?;
        }
        while self.next_part < self.side.capture_parts() {
            let is_last = self.next_part + 1 == self.side.capture_parts();
            ensure(step_time(self.block) / if is_last { 1 } else { 4 })?;
            self.side.find_captures(loaded, self.next_part).map_err(Wait::For)?;
            self.next_part += 1;
        }
        ensure(step_time(self.block))
    }
}

impl Loader {
    /// Takes `draft` through its captures and its men's steps. After a halt it can be called again.
    pub(super) fn prepare(
        &mut self,
        tables: &Tablebases,
        draft: &mut Draft,
        has_time: HasTime,
    ) -> Result<(), Halt> {
        loop {
            let step = match self.drafts.last_mut() {
                Some(top) => Self::load(tables, top, &mut self.loaded, has_time),
                None => (draft.advance(&self.loaded, has_time))
                    .and_then(|()| draft.side.find_exits(&self.loaded).map_err(Wait::For)),
            };
            match step {
                Ok(()) if self.drafts.pop().is_none() => return Ok(()),
                Ok(()) => {}
                Err(Wait::For(block)) => self.drafts.push(Draft::new(block)?),
                Err(Wait::Halted(halt)) => return Err(halt),
            }
        }
    }

    fn load(
        tables: &Tablebases,
        draft: &mut Draft,
        loaded: &mut Loaded,
        has_time: HasTime,
    ) -> Result<(), Wait> {
        draft.advance(loaded, has_time)?;
        let [mover, waiter] = draft.block;
        let slice = Slice::holding(mover, waiter);
        let has_pages = tables.files.read(slice, Content::Values, |file| Ok(file.has_pages()));
        let has_pages = has_pages.ok_or(Wait::Halted(Halt::Beyond))?;
        let side = &mut draft.side;
        if has_pages { side.keep_captures(loaded) } else { side.derive(loaded) }
            .map_err(Wait::For)?;
        let mut planes = side.take_planes();
        if has_pages {
            let read =
                |file: &TableFile| file.add_values(file.shape.block(mover, waiter), &mut planes, 0);
            tables.files.read(slice, Content::Values, read).ok_or(Wait::Halted(Halt::Beyond))?;
        }
        loaded.0.insert(draft.block, planes);
        Ok(())
    }
}
