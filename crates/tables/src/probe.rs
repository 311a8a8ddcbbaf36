//! Looks positions up.

use std::{fmt, sync::Mutex};

use super::{
    MAX_PIECES, MOST_PIECES_OF_ANY_SPLIT, TableError, at_full_speed,
    file::{Content, Coverage, FileCache, PAGE_CELLS},
    foreign::{Database, Maker},
    index::{Place, Slice, can_hold},
    lock,
    value::{Cell, Detail, Probe, Wdl},
};
use whilter_game::rules::Position;

/// The decoded pages of distances that are kept: 8 MiB at most.
const CACHED_PAGES: usize = 256;
/// The most steps that are tried in search of stored values. Whilter's own files need one, and
/// one more for each crowning; other programs' need as many as there are threats in a row.
const MOST_STEPS: u32 = MAX_PIECES - 1;

/// The tables that are at hand, to be shared by any number of threads.
///
/// A file is mapped when it is first needed, and each part of it is checked before it is first
/// used. A file that fails is set aside, and [`take_errors`](Self::take_errors) names it.
pub struct Tablebases {
    pub(super) files: FileCache,
    foreign: Option<Database>,
    pub(super) foreign_set: Option<(Maker, u32)>,
    max_pieces: u32,
    pages: Box<[Mutex<CachedPage>]>,
}

#[derive(Default)]
struct CachedPage {
    key: Option<(Slice, usize)>,
    cells: Vec<Cell>,
}

/// What the files say of a position without a capture.
pub(super) enum Stored {
    Value(Wdl),
    /// They leave it out, but hold what its moves lead to.
    Successors,
    Nothing,
}

/// Whether a probe of another program's database may wait for the disk.
#[derive(Clone, Copy, PartialEq, Eq)]
pub(super) enum Disk {
    Wait,
    Skip,
}

/// A position that has no value. It prints as the reason.
#[derive(Debug)]
pub struct Unknown<'a> {
    tables: &'a Tablebases,
    position: Position,
}

impl fmt::Display for Unknown<'_> {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let Self { tables, position } = self;
        let pieces = position.piece_count();
        if pieces > tables.max_pieces {
            write!(f, "it has {pieces} pieces, and the tables reach {}", tables.max_pieces)?;
        } else if let Some(place) = Place::within(position, MAX_PIECES)
            && let Some(fault) = tables.files.fault(place.slice())
        {
            return fault.fmt(f);
        } else {
            write!(
                f,
                "the tables lack {} against {}",
                position.ours().count(),
                position.theirs().count()
            )?;
        }
        Tablebases::build_for(position)
            .map_or(Ok(()), |command| write!(f, "; `{command}` settles it"))
    }
}

impl Tablebases {
    pub(super) fn new(files: FileCache, foreign: Option<Database>) -> Self {
        let max_pieces = foreign.as_ref().map_or(0, |it| it.pieces).max(files.max_pieces());
        let pages = (0..CACHED_PAGES).map(|_| Mutex::default()).collect();
        Self { files, foreign, foreign_set: None, max_pieces, pages }
    }

    /// The most pieces of any table. Some endings of that size may be missing.
    pub fn max_pieces(&self) -> u32 {
        self.max_pieces
    }

    /// Short text that differs if the tables at hand do, wherever they are kept.
    pub fn identity(&self) -> String {
        let foreign = self.foreign.as_ref().map_or(0, |it| it.pieces);
        format!("{}-{foreign}-{:08x}", self.files.max_pieces(), self.files.checksum())
    }

    /// The files found missing or damaged since the last call. Each is reported once.
    pub fn take_errors(&self) -> Vec<TableError> {
        let mut errors = self.files.take_errors();
        errors.extend(self.foreign.as_ref().and_then(Database::take_error));
        errors
    }

    /// Who made the other program's databases in its folders, and their most pieces, if it has any.
    pub fn foreign_set(&self) -> Option<(Maker, u32)> {
        self.foreign_set
    }

    /// The command that builds the smallest tables that hold a position, if any do.
    ///
    /// ```
    /// let position = "B:W21,22,23,24:B1,2,3".parse()?;
    /// let command = whilter_tables::Tablebases::build_for(&position).unwrap();
    /// assert_eq!(command, "whilter tb build --pieces 7 --per-side 4 --wdl-only");
    /// # Ok::<(), whilter_game::notation::FenError>(())
    /// ```
    pub fn build_for(position: &Position) -> Option<String> {
        let pieces = position.piece_count();
        let larger_side = position.ours().count().max(position.theirs().count());
        // Up to six pieces, the lopsided endings add little to a build.
        let per_side = if pieces <= 6 { pieces } else { larger_side };
        // Beyond eight, every man adds hours.
        let is_vast = pieces > MOST_PIECES_OF_ANY_SPLIT;
        let men = pieces - if is_vast { position.kings().count() } else { 0 };
        let coverage = Coverage { detail: Detail::Values, men, per_side, pieces };
        can_hold(larger_side, pieces - larger_side).then(|| coverage.command())
    }

    /// The result alone, without an allocation once its file is open.
    ///
    /// `None` if the side to move has a capture, if a side has no piece, or if no table has it.
    #[inline]
    pub fn wdl(&self, position: &Position) -> Option<Wdl> {
        self.quiet_value(position, Disk::Wait)
    }

    /// The same, but another program's driver answers only from its cache. While it reads the disk
    /// it holds a lock that stalls every other thread.
    pub fn cached_wdl(&self, position: &Position) -> Option<Wdl> {
        self.quiet_value(position, Disk::Skip)
    }

    #[inline]
    fn quiet_value(&self, position: &Position, disk: Disk) -> Option<Wdl> {
        let both_sides = position.ours().any() && position.theirs().any();
        if position.piece_count() > self.max_pieces || !both_sides || position.has_capture() {
            return None;
        }
        self.value(position, MOST_STEPS, disk).ok()
    }

    /// The result of any position that the tables cover, and its distance if they have that.
    ///
    /// A distance may take a lock and unpack a page, so this is far slower than [`wdl`](Self::wdl).
    pub fn probe(&self, position: &Position) -> Option<Probe> {
        self.cell(position).ok().map(Probe::from)
    }

    /// The result of any position that the tables cover.
    pub fn result(&self, position: &Position) -> Result<Wdl, Unknown<'_>> {
        self.ensure_reach(position)?;
        self.value(position, MOST_STEPS, Disk::Wait)
    }

    pub(super) fn ensure_reach(&self, position: &Position) -> Result<(), Unknown<'_>> {
        let unknown = Unknown { tables: self, position: *position };
        if position.piece_count() <= self.max_pieces { Ok(()) } else { Err(unknown) }
    }

    /// Files leave out the positions with a capture, and some others whose successors they hold.
    fn value(&self, position: &Position, steps: u32, disk: Disk) -> Result<Wdl, Unknown<'_>> {
        let mut steps_after = steps;
        if !position.has_move() {
            return Ok(Wdl::Loss);
        } else if position.theirs().is_empty() {
            return Ok(Wdl::Win);
        } else if !position.has_capture() {
            match self.stored_value(position, disk) {
                Stored::Value(value) => return Ok(value),
                Stored::Successors if steps > 0 => steps_after -= 1,
                _ => return Err(Unknown { tables: self, position: *position }),
            }
        }
        let mut best = Ok(Wdl::Loss);
        for mv in position.legal_moves() {
            best = match self.value(&position.play(mv), steps_after, disk) {
                Ok(Wdl::Loss) => return Ok(Wdl::Win),
                Ok(value) => best.map(|best: Wdl| best.max(-value)),
                unknown => unknown,
            };
        }
        best
    }

    fn stored_value(&self, position: &Position, disk: Disk) -> Stored {
        debug_assert!(!position.has_capture(), "the files hold anything for a capture");
        let own = at_full_speed(
            #[inline(always)]
            || {
                let place = Place::within(position, self.files.max_pieces())?;
                self.files.read(
                    place.slice(),
                    Content::Values,
                    #[inline(always)]
                    |file| match file.has_pages() {
                        true => file.value(place.index(&file.shape)).map(Stored::Value),
                        false => Ok(Stored::Successors),
                    },
                )
            },
        );
        own.or_else(|| Some(self.foreign.as_ref()?.value(position, disk)))
            .unwrap_or(Stored::Nothing)
    }

    /// A position's distance, or its value if only that is at hand.
    pub(super) fn cell(&self, position: &Position) -> Result<Cell, Unknown<'_>> {
        self.ensure_reach(position)?;
        if !position.has_move() {
            Ok(Cell::NO_MOVE)
        } else if position.theirs().is_empty() {
            Ok(Cell::WIN_IN_ONE)
        } else if position.has_capture() {
            self.best_capture(position)
        } else {
            self.stored_distance(position).map_or_else(|| self.result(position).map(Cell::from), Ok)
        }
    }

    fn best_capture(&self, position: &Position) -> Result<Cell, Unknown<'_>> {
        let mut best = Cell::NO_MOVE;
        let mut has_unmeasured_win = false;
        for mv in position.legal_moves() {
            let cell = self.cell(&position.play(mv))?.before();
            best = best.max(cell);
            has_unmeasured_win |= cell == Cell::WIN;
        }
        // A win of unknown length could be the quickest.
        Ok(if has_unmeasured_win { Cell::WIN } else { best })
    }

    fn stored_distance(&self, position: &Position) -> Option<Cell> {
        debug_assert!(!position.has_capture(), "the files hold anything for a capture");
        let place = Place::within(position, self.files.max_pieces())?;
        let slice = place.slice();
        self.files.read(slice, Content::Distances, |file| {
            let index = place.index(&file.shape);
            let page = index / PAGE_CELLS;
            // Neighbouring pages get neighbouring slots, from a start that depends on the slice.
            let slot = (slice.key().wrapping_mul(0x9E37_79B9) / 256 + page) % CACHED_PAGES;
            let mut cached = lock(&self.pages[slot]);
            if cached.key != Some((slice, page)) {
                cached.cells = file.read_distances(page)?;
                cached.key = Some((slice, page));
            }
            Ok(cached.cells[index % PAGE_CELLS])
        })
    }
}

impl fmt::Debug for Tablebases {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.debug_struct("Tablebases").field("max_pieces", &self.max_pieces).finish_non_exhaustive()
    }
}
