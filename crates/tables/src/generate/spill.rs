//! A temporary file for the tiles that will be needed again, but do not fit in memory.
//!
//! A table's own file leaves out the captures, and one side to move. Working those out again takes
//! ten times as long as reading a tile back from here, and needs many other tiles.

use std::{
    borrow::Cow,
    cmp::Reverse,
    collections::BinaryHeap,
    fs::File,
    io::{self, Read, Seek, SeekFrom, Write},
    iter,
    path::Path,
    sync::Mutex,
};

use super::{known::Failure, room::Room, table::Tile};
use crate::{TableError, bits::PADDING, file::pack_at, lock};

/// The file is handed out in pages of so many bytes.
const PAGE: usize = 4096;
/// The most bytes of a plane that are compressed at a time.
const FRAME: usize = 1 << 20;
/// It leaves a tile a third to two thirds of its size. Level 1 saves a quarter more, in half as long again.
const LEVEL: i32 = -3;

pub(super) struct Spill {
    pages: Mutex<Pages>,
}

struct Pages {
    /// It is made when it is first needed, and has no name.
    file: Option<File>,
    /// The lowest go first, so that a frame's pages mostly lie together.
    free: BinaryHeap<Reverse<u32>>,
    count: u32,
    most: u32,
}

struct Frame {
    bytes: usize,
    pages: Box<[u32]>,
}

/// Where a tile lies in the file: each plane's bytes, and its frames.
#[derive(Default)]
pub(super) struct Spilled([(usize, Vec<Frame>); 2]);

impl Spill {
    pub(super) fn new(most_bytes: u64) -> Self {
        let most = u32::try_from(most_bytes / PAGE as u64).unwrap_or(u32::MAX);
        let pages = Pages { file: None, free: BinaryHeap::new(), count: 0, most };
        Self { pages: Mutex::new(pages) }
    }

    /// Gives nothing if the file is full or cannot be written, since a build can do without it.
    pub(super) fn write(&self, planes: [Cow<[u8]>; 2], room: &Room) -> Option<Box<Spilled>> {
        let mut spilled = Box::<Spilled>::default();
        let written = spilled.0.iter_mut().zip(planes).try_for_each(|((length, frames), plane)| {
            *length = plane.len();
            frames.reserve_exact(plane.len().div_ceil(FRAME));
            plane.chunks(FRAME).try_for_each(|bytes| {
                lock(&self.pages).has_room_for(bytes.len()).then_some(())?;
                let packed = pack_at(LEVEL, bytes).ok()?;
                frames.push(lock(&self.pages).write(room.folder(), &packed)?);
                Some(())
            })
        });
        if written.is_none() {
            self.release(&spilled);
        }
        written.map(|()| spilled)
    }

    pub(super) fn read(&self, spilled: &Spilled, room: &Room) -> Result<Tile, Failure> {
        let mut tile = Tile::default();
        for ((length, frames), plane) in spilled.0.iter().zip(&mut tile).filter(|it| it.0.0 > 0) {
            room.renew(plane, 8 * (length - PADDING))?;
            for (frame, bytes) in frames.iter().zip(plane.bytes_mut().chunks_mut(FRAME)) {
                let packed = lock(&self.pages).read(frame);
                let unpacked = packed.and_then(|it| zstd::bulk::decompress_to_buffer(&it, bytes));
                let lost = |error| format!("a temporary file cannot be read: {error}");
                unpacked.map_err(|error| TableError::new(room.folder(), lost(error)))?;
            }
        }
        Ok(tile)
    }

    pub(super) fn release(&self, spilled: &Spilled) {
        let frames = spilled.0.iter().flat_map(|(_, frames)| frames);
        lock(&self.pages).free.extend(frames.flat_map(|it| &it.pages).copied().map(Reverse));
    }
}

/// Each stretch of the file that some pages cover: its start, and its bytes.
fn stretches(pages: &[u32]) -> impl Iterator<Item = (SeekFrom, usize)> {
    let runs = pages.chunk_by(|page, next| page + 1 == *next);
    runs.map(|run| (SeekFrom::Start(u64::from(run[0]) * PAGE as u64), run.len() * PAGE))
}

impl Pages {
    fn has_room_for(&self, bytes: usize) -> bool {
        bytes.div_ceil(PAGE) <= self.free.len() + (self.most - self.count) as usize
    }

    fn write(&mut self, folder: &Path, bytes: &[u8]) -> Option<Frame> {
        self.has_room_for(bytes.len()).then_some(())?;
        let reused = iter::from_fn(|| self.free.pop()).map(|Reverse(page)| page);
        let pages: Box<[u32]> =
            reused.chain(self.count..).take(bytes.len().div_ceil(PAGE)).collect();
        if self.fill(folder, &pages, bytes).is_err() {
            // The disk is full or read-only, so the file grows no more.
            self.most = self.count;
            self.free.extend(pages.into_iter().filter(|&page| page < self.most).map(Reverse));
            return None;
        }
        self.count = pages.iter().fold(self.count, |count, page| count.max(page + 1));
        Some(Frame { bytes: bytes.len(), pages })
    }

    fn fill(&mut self, folder: &Path, pages: &[u32], mut bytes: &[u8]) -> io::Result<()> {
        let file = match &mut self.file {
            Some(file) => file,
            none => none.insert(tempfile::tempfile_in(folder)?),
        };
        for (start, length) in stretches(pages) {
            let (now, rest) = bytes.split_at(length.min(bytes.len()));
            file.seek(start)?;
            file.write_all(now)?;
            bytes = rest;
        }
        Ok(())
    }

    fn read(&mut self, frame: &Frame) -> io::Result<Vec<u8>> {
        let file = self.file.as_mut().expect("the frame was written to it");
        let (mut bytes, mut done) = (vec![0; frame.bytes], 0);
        for (start, length) in stretches(&frame.pages) {
            let end = frame.bytes.min(done + length);
            file.seek(start)?;
            file.read_exact(&mut bytes[done..end])?;
            done = end;
        }
        Ok(bytes)
    }
}
