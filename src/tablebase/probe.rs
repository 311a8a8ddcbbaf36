//! Looks positions up.

use std::{
    env, mem,
    path::{Path, PathBuf},
    sync::{Mutex, PoisonError},
};

use directories::ProjectDirs;
use once_cell::sync::OnceCell;

use super::{
    EMBEDDED_PIECES, TableError, at_full_speed,
    file::{PAGE_CELLS, Source, TableFile},
    index::{Place, Slice, SliceMap},
    root::Stretch,
    value::{Cell, Detail, Probe, Wdl},
};
use crate::rules::Position;

/// The decoded pages of distances that are kept: 8 MiB at most.
const CACHED_PAGES: usize = 256;

/// The tables that are at hand, to be shared by any number of threads.
///
/// A file is mapped when it is first needed, and each part of it is checked before it is first
/// used. A file that fails is set aside, and [`take_errors`](Self::take_errors) names it.
pub struct Tablebases {
    folder: Source,
    max_pieces: u32,
    /// Each slice's file of each detail.
    files: SliceMap<[LazyFile; 2]>,
    pages: Box<[Mutex<CachedPage>]>,
    errors: Mutex<Vec<TableError>>,
    /// Kept because the next move of the game will usually want the same.
    pub(super) last_stretch: Mutex<Stretch>,
}

#[derive(Default)]
struct LazyFile {
    file: OnceCell<Box<TableFile>>,
    /// Set once the file is known to be absent or faulty.
    failure: OnceCell<Box<TableError>>,
}

#[derive(Default)]
struct CachedPage {
    key: Option<(Slice, usize)>,
    cells: Vec<Cell>,
}

/// Why a position has no value.
#[derive(Debug, thiserror::Error)]
pub(crate) enum Unknown<'a> {
    #[error("it has {found} pieces, and the tables reach {most}")]
    TooManyPieces { found: u32, most: u32 },
    #[error("{0}")]
    File(&'a TableError),
}

impl Tablebases {
    /// The tables that are part of the program: every ending of up to four pieces, with distances.
    pub fn embedded() -> Self {
        let mut files = SliceMap::default();
        Slice::up_to(EMBEDDED_PIECES).for_each(|slice| files.insert(slice, Default::default()));
        Self {
            folder: Source::Embedded,
            max_pieces: EMBEDDED_PIECES,
            files,
            pages: (0..CACHED_PAGES).map(|_| Mutex::default()).collect(),
            errors: Mutex::default(),
            last_stretch: Mutex::default(),
        }
    }

    /// The embedded tables and those in a folder. It fails only if the folder cannot be listed.
    pub fn open(dir: impl AsRef<Path>) -> Result<Self, TableError> {
        let mut tables =
            Self { folder: Source::Folder(dir.as_ref().to_owned()), ..Self::embedded() };
        let listing = tables.folder.list()?;
        for pieces in EMBEDDED_PIECES + 1..=listing.max_pieces() {
            tables.max_pieces = pieces;
            lock(&tables.errors).extend(listing.gap(&tables.folder, pieces));
            for slice in Slice::with_pieces(pieces) {
                let files = Detail::ALL.map(|detail| {
                    let mut file = LazyFile::default();
                    if !listing.has(slice, detail) {
                        file.failure = Box::new(tables.folder.missing(slice, detail)).into();
                    }
                    file
                });
                tables.files.insert(slice, files);
            }
        }
        Ok(tables)
    }

    /// The folder that `WHILTER_TABLEBASES` names, or else `tablebases` in the user's data folder.
    /// It need not exist. `None` if the user has no home.
    pub fn default_dir() -> Option<PathBuf> {
        let named = env::var_os("WHILTER_TABLEBASES").filter(|path| !path.is_empty());
        let usual =
            || Some(ProjectDirs::from("", "", "whilter")?.data_local_dir().join("tablebases"));
        named.map(PathBuf::from).or_else(usual)
    }

    /// [`open`](Self::open) on the [default folder](Self::default_dir) if that exists, and
    /// otherwise the embedded tables. A folder that `WHILTER_TABLEBASES` names must exist.
    pub fn open_default() -> Result<Self, TableError> {
        let is_named = env::var_os("WHILTER_TABLEBASES").is_some_and(|path| !path.is_empty());
        Self::default_dir()
            .filter(|dir| is_named || dir.exists())
            .map_or_else(|| Ok(Self::embedded()), Self::open)
    }

    /// The most pieces of any table. Some of that size may be missing.
    pub fn max_pieces(&self) -> u32 {
        self.max_pieces
    }

    /// The files found missing or damaged since the last call. Each is reported once.
    pub fn take_errors(&self) -> Vec<TableError> {
        mem::take(&mut lock(&self.errors))
    }

    /// The result alone, without a lock or an allocation once its file is open.
    ///
    /// `None` if the side to move has a capture, if a side has no piece, or if no table has it.
    #[inline]
    pub fn wdl(&self, position: &Position) -> Option<Wdl> {
        let both_sides = position.ours().any() && position.theirs().any();
        if position.piece_count() > self.max_pieces || !both_sides || position.has_capture() {
            return None;
        }
        at_full_speed(
            #[inline(always)]
            || self.stored_value(&Place::of(position)).ok(),
        )
    }

    /// The result of any position that the tables cover, and its distance if they have that.
    ///
    /// A distance may take a lock and unpack a page, so this is far slower than [`wdl`](Self::wdl).
    pub fn probe(&self, position: &Position) -> Option<Probe> {
        self.try_probe(position).ok()
    }

    /// [`Self::probe`], with the reason if it fails.
    pub(crate) fn try_probe(&self, position: &Position) -> Result<Probe, Unknown<'_>> {
        self.cell(position, Detail::Distances).map(Probe::from)
    }

    /// A position's cell in `detail`, or in the other if only that is at hand.
    pub(super) fn cell(&self, position: &Position, detail: Detail) -> Result<Cell, Unknown<'_>> {
        if position.piece_count() > self.max_pieces {
            return Err(Unknown::TooManyPieces {
                found: position.piece_count(),
                most: self.max_pieces,
            });
        } else if !position.has_move() {
            return Ok(Cell::NO_MOVE);
        } else if position.theirs().is_empty() {
            return Ok(Cell::WIN_IN_ONE);
        } else if position.has_capture() {
            return self.best_capture(position, detail);
        }
        let place = Place::of(position);
        let value = || self.stored_value(&place).map(Cell::from);
        let cell = match detail {
            Detail::Values => value().or_else(|error| self.stored_distance(&place).or(Err(error))),
            Detail::Distances => self.stored_distance(&place).or_else(|_| value()),
        };
        cell.map_err(Unknown::File)
    }

    /// Files leave out the positions with a capture, since smaller endings decide them.
    fn best_capture(&self, position: &Position, detail: Detail) -> Result<Cell, Unknown<'_>> {
        let (mut best, mut unmeasured_win) = (Cell::NO_MOVE, false);
        for mv in position.legal_moves() {
            let cell = self.cell(&position.play(mv), detail)?.before();
            (best, unmeasured_win) = (best.max(cell), unmeasured_win || cell == Cell::WIN);
        }
        // A win of unknown length could be the quickest.
        Ok(if unmeasured_win { Cell::WIN } else { best })
    }

    #[inline(always)]
    fn stored_value(&self, place: &Place) -> Result<Wdl, &TableError> {
        self.read(
            place.slice(),
            Detail::Values,
            #[inline(always)]
            |file| file.value(place.index(&file.shape)),
        )
    }

    fn stored_distance(&self, place: &Place) -> Result<Cell, &TableError> {
        let slice = place.slice();
        self.read(slice, Detail::Distances, |file| {
            let index = place.index(&file.shape);
            let page = index / PAGE_CELLS;
            // Neighbouring pages get neighbouring slots, from a start that depends on the slice.
            let mut cached = lock(
                &self.pages[(slice.key().wrapping_mul(0x9E37_79B9) / 256 + page) % CACHED_PAGES],
            );
            if cached.key != Some((slice, page)) {
                cached.key = None;
                let cells = (file.shape.cells() - page * PAGE_CELLS).min(PAGE_CELLS);
                cached.cells = vec![Cell::BLANK; cells];
                file.read_page(page, &mut cached.cells)?;
                cached.key = Some((slice, page));
            }
            Ok(cached.cells[index % PAGE_CELLS])
        })
    }

    /// Reads from a file, unless it has failed before.
    #[inline(always)]
    fn read<T>(
        &self,
        slice: Slice,
        detail: Detail,
        read: impl FnOnce(&TableFile) -> Result<T, TableError>,
    ) -> Result<T, &TableError> {
        let files = self.files.get(slice).expect("every slice within reach has an entry");
        let LazyFile { file, failure } = &files[detail as usize];
        if let Some(error) = failure.get() {
            return Err(error);
        }
        let file = file.get_or_try_init(|| {
            let source =
                if slice.pieces() > EMBEDDED_PIECES { &self.folder } else { &Source::Embedded };
            source.open(slice, detail).map(Box::new)
        });
        match file {
            Ok(file) => read(file).map_err(|error| self.set_aside(failure, error)),
            Err(error) => Err(self.set_aside(failure, error)),
        }
    }

    #[cold]
    fn set_aside<'a>(
        &self,
        failure: &'a OnceCell<Box<TableError>>,
        error: TableError,
    ) -> &'a TableError {
        failure.get_or_init(|| {
            lock(&self.errors).push(error.clone());
            Box::new(error)
        })
    }
}

impl std::fmt::Debug for Tablebases {
    fn fmt(&self, f: &mut std::fmt::Formatter<'_>) -> std::fmt::Result {
        f.debug_struct("Tablebases").field("max_pieces", &self.max_pieces).finish_non_exhaustive()
    }
}

/// What these locks guard is valid at every moment, so a panic elsewhere does not spoil it.
pub(super) fn lock<T>(mutex: &Mutex<T>) -> std::sync::MutexGuard<'_, T> {
    mutex.lock().unwrap_or_else(PoisonError::into_inner)
}
