//! A stand-in for CheckerBoard. It shares no code with the library, and checks every buffer.

use std::{
    ffi::{CString, c_int, c_void},
    path::Path,
    ptr,
    sync::atomic::{AtomicI32, AtomicU8, Ordering::Relaxed},
    thread,
    time::{Duration, Instant},
};

use libloading::Library;
use whilter::rules::{Color, Move, Position, Square};

pub const DRAW: c_int = 0;
pub const WIN: c_int = 1;
pub const LOSS: c_int = 2;
pub const UNKNOWN: c_int = 3;
const REPLY_BYTES: usize = 250;
const STATUS_BYTES: usize = 1024;
/// Fills each buffer and as much again after it.
const UNTOUCHED: u8 = 0xAA;

pub type Board = [[c_int; 8]; 8];
pub type EngineCommand = unsafe extern "system" fn(*const u8, *mut u8) -> c_int;
pub type GetMove = unsafe extern "system" fn(
    *mut Board,
    c_int,
    f64,
    *mut u8,
    *mut c_int,
    c_int,
    c_int,
    *mut c_void,
) -> c_int;

/// `maxtime`, `info` and `moreinfo`.
#[derive(Clone, Copy)]
pub struct Time(pub f64, pub c_int, pub c_int);
pub const BRIEF: Time = Time(0.002, 0, 0);
pub const NEW_GAME: Time = Time(0.002, 1, 0);
pub const INFINITE: Time = Time(8_600_000.0, 0, 0);

/// A loaded library. Dropping it unloads the library.
pub struct Gui {
    pub engine_command: EngineCommand,
    pub get_move: GetMove,
    status: Vec<AtomicU8>,
    play_now: AtomicI32,
    _library: Library,
}

impl Gui {
    pub fn load(path: &Path) -> Self {
        // SAFETY: it is this package's library, and the functions go when it does.
        let (engine_command, get_move, _library) = unsafe {
            let library = Library::new(path).unwrap();
            (*library.get("enginecommand").unwrap(), *library.get("getmove").unwrap(), library)
        };
        let status = (0..2 * STATUS_BYTES).map(|_| UNTOUCHED.into()).collect();
        Self { engine_command, get_move, status, play_now: 0.into(), _library }
    }

    /// The reply, as `Ok` if the call returned 1.
    pub fn ask(&self, command: impl Into<Vec<u8>>) -> Result<String, String> {
        let (command, mut reply) = (CString::new(command).unwrap(), [UNTOUCHED; 2 * REPLY_BYTES]);
        // SAFETY: a C string, and a buffer that is large enough.
        let call = || unsafe { (self.engine_command)(command.as_ptr().cast(), reply.as_mut_ptr()) };
        match on_a_new_thread(call) {
            0 => Err(text_in(&reply)),
            1 => Ok(text_in(&reply)),
            code => panic!("enginecommand returned {code}"),
        }
    }

    pub fn set(&self, settings: &[&str]) {
        for setting in settings {
            self.ask(format!("set {setting}")).unwrap();
        }
    }

    pub fn status(&self) -> String {
        text_in(&Vec::from_iter(self.status.iter().map(|byte| byte.load(Relaxed))))
    }

    pub fn get_move(&self, board: &mut Board, color: c_int, time: Time) -> c_int {
        let Time(seconds, info, more) = time;
        on_a_new_thread(|| {
            let (status, now) = (self.status.as_ptr().cast_mut().cast(), self.play_now.as_ptr());
            // SAFETY: each pointer outlives the call, and the atomics may be written through theirs.
            unsafe {
                (self.get_move)(board, color, seconds, status, now, info, more, ptr::null_mut())
            }
        })
    }

    /// The engine's move, which must be legal, and its claim.
    pub fn play(&self, position: &Position, time: Time) -> (Move, c_int) {
        let mut after = board(position);
        let claim = self.get_move(&mut after, color(position.turn()), time);
        let mv = position.legal_moves().into_iter().find(|&mv| board(&position.play(mv)) == after);
        let status = self.status();
        (mv.unwrap_or_else(|| panic!("no legal move from {position}: {status}")), claim)
    }

    /// Starts an endless search, does `meanwhile` once it shows a line, and then asks for the move.
    pub fn interrupt(&self, position: &Position, meanwhile: impl FnOnce() + Send) -> Move {
        self.status[0].store(0, Relaxed);
        let (mv, _) = thread::scope(|scope| {
            let search = scope.spawn(|| self.play(position, INFINITE));
            let user = scope.spawn(|| {
                wait_until(|| self.status().contains("depth"));
                meanwhile();
            });
            let (acted, ended_early) = (user.join(), search.is_finished());
            self.play_now.store(1, Relaxed);
            assert!(acted.is_ok() && !ended_early);
            search.join().unwrap()
        });
        self.play_now.store(0, Relaxed);
        mv
    }
}

/// With a small stack, on which the library must not depend.
fn on_a_new_thread<R: Send>(call: impl FnOnce() -> R + Send) -> R {
    let builder = thread::Builder::new().stack_size(100_000);
    thread::scope(|scope| builder.spawn_scoped(scope, call).unwrap().join().unwrap())
}

/// The limit only turns a hang into a failure.
pub fn wait_until(condition: impl Fn() -> bool) {
    let start = Instant::now();
    while !condition() {
        assert!(start.elapsed() < Duration::from_secs(60), "it never happened");
        thread::sleep(Duration::from_millis(1));
    }
}

fn text_in(buffer: &[u8]) -> String {
    let (room, beyond) = buffer.split_at(buffer.len() / 2);
    assert!(beyond.iter().all(|&byte| byte == UNTOUCHED), "written past the end");
    let length = room.iter().position(|&byte| byte == 0).expect("no final zero");
    String::from_utf8_lossy(&room[..length]).into_owned()
}

pub fn color(color: Color) -> c_int {
    if color == Color::White { 1 } else { 2 }
}

pub fn board(position: &Position) -> Board {
    let mut board = Board::default();
    for index in 0..32 {
        let y = index / 4;
        if let Some(piece) = position.piece_at(Square::new(index as u32 + 1).unwrap()) {
            board[6 - 2 * (index % 4) + y % 2][y] =
                color(piece.color) + if piece.king { 8 } else { 4 };
        }
    }
    board
}

pub fn position(fen: &str) -> Position {
    fen.parse().unwrap()
}
