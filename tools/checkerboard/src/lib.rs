//! Whilter as an engine for the CheckerBoard GUI: a library with two C functions.
//!
//! This file is the border. It turns pointers into values and lets no panic out. Behind it,
//! `session` holds what lasts between calls, `command` answers text and `turn` finds a move.

mod board;
mod command;
mod history;
mod options;
mod options_file;
mod player;
mod session;
mod status;
mod system;
mod text;
mod time;
mod turn;
mod worker;

use std::{
    ffi::{c_char, c_double, c_int, c_void},
    panic::{AssertUnwindSafe, catch_unwind},
    sync::atomic::{AtomicI32, Ordering::Relaxed},
};

use board::Board;
use session::Session;
use text::Buffer;
use time::Allowance;
use turn::{Claim, Request};

/// The interface promises 1,024 bytes, but CheckerBoard's dialogs pass 256.
const REPLY_BYTES: usize = 250;
/// Less than the 1,024 there are, since CheckerBoard adds to a status that it keeps as a comment.
const STATUS_BYTES: usize = 900;
/// The bit of `info` that says that the position does not follow from the last one.
const NEW_GAME: c_int = 1;
const PANICKED: &str = "error: a fault inside Whilter";

/// Answers a command in `reply`. Returns 1 if it was carried out, and otherwise 0.
///
/// # Safety
/// `command` is null or a C string, and `reply` is null or has room for 250 bytes.
#[unsafe(no_mangle)]
pub unsafe extern "system" fn enginecommand(command: *const c_char, reply: *mut c_char) -> c_int {
    // SAFETY: both are as the caller promises.
    let (command, mut reply) = unsafe { (text::read(command), Buffer::new(reply, REPLY_BYTES)) };
    let obey = || worker::run(|| command::answer(Session::get(), &command), || ());
    let (done, answer) = match catch_unwind(obey) {
        Ok(Ok(Some(answer))) => (true, answer),
        Ok(Ok(None)) => (false, "?".into()),
        Ok(Err(error)) => (false, format!("error: {error:#}")),
        Err(_) => (false, PANICKED.into()),
    };
    reply.write(&answer);
    done.into()
}

/// Plays a move on `board`. Returns 0 for a sure draw, 1 for a win, 2 for a loss, and otherwise 3.
///
/// It keeps `status` up to date, and moves at once when `play_now` is no longer 0. Only other
/// kinds of checkers need to describe their move in the last argument.
///
/// # Safety
/// Each pointer is null or valid until the call returns, and `status` has room for 1,024 bytes.
#[unsafe(no_mangle)]
pub unsafe extern "system" fn getmove(
    board: *mut Board,
    color: c_int,
    max_time: c_double,
    status: *mut c_char,
    play_now: *mut c_int,
    info: c_int,
    more_info: c_int,
    _move: *mut c_void,
) -> c_int {
    #[cfg(windows)]
    let _loaded = system::KeepLoaded::new();
    // SAFETY: all are as the caller promises. Another thread sets `play_now`, hence the atomic.
    let (board, mut status, play_now) = unsafe {
        let play_now = (!play_now.is_null()).then(|| AtomicI32::from_ptr(play_now));
        (board.as_mut(), Buffer::new(status, STATUS_BYTES), play_now)
    };
    let play = || {
        let board = board.ok_or(anyhow::anyhow!("there is no board"))?;
        let request = Request {
            position: board::read(board, color)?,
            allowance: Allowance::decode(max_time, info, more_info),
            is_new_game: info & NEW_GAME != 0,
        };
        let must_move = || play_now.is_some_and(|flag| flag.load(Relaxed) != 0);
        let report = turn::take(Session::get(), &request, must_move, |line| status.write(line))?;
        if let Some(mv) = report.best_move() {
            *board = board::write(&request.position.play(mv));
        }
        anyhow::Ok(Claim::from(&report))
    };
    match catch_unwind(AssertUnwindSafe(play)) {
        Ok(Ok(claim)) => return claim as c_int,
        Ok(Err(error)) => status.write(&format!("error: {error:#}")),
        Err(_) => status.write(PANICKED),
    }
    Claim::Unknown as c_int
}
