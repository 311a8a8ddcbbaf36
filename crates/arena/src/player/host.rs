//! The process that loads a CheckerBoard library, since one keeps global state and may crash.
//!
//! It only passes calls through: a line of JSON on stdin for each, and a line on stdout in reply.

use std::{
    ffi::{c_char, c_double, c_int, c_void},
    io::{self, BufRead, Write},
    path::Path,
    sync::atomic::AtomicI32,
};

use serde::{Deserialize, Serialize};

use whilter_sys::host::{Library, LibraryError, encoding};

/// The hidden subcommand of `match` that runs [`serve`].
pub const SUBCOMMAND: &str = "host";
/// Starts each reply, to tell it from whatever the library prints.
pub(super) const REPLY_MARK: &str = "@whilter-host ";
/// Four times what the interface promises, because libraries are careless with their buffers.
const BUFFER_BYTES: usize = 4096;

/// Why a library cannot be hosted.
#[derive(Debug, thiserror::Error)]
#[allow(missing_docs, reason = "each message says it")]
pub enum HostError {
    #[error(transparent)]
    Load(#[from] LibraryError),
    #[error("not a CheckerBoard engine, since it has no {0}")]
    Lacks(&'static str),
    #[error(transparent)]
    Pipe(#[from] io::Error),
    #[error(transparent)]
    Json(#[from] serde_json::Error),
}

/// CheckerBoard's board, as `[x][y]`.
pub(super) type LibraryBoard = [[c_int; 8]; 8];

type EngineCommand = unsafe extern "system" fn(*mut c_char, *mut c_char) -> c_int;
type GetMove = unsafe extern "system" fn(
    board: *mut LibraryBoard,
    color: c_int,
    max_time: c_double,
    status: *mut c_char,
    play_now: *mut c_int,
    info: c_int,
    more_info: c_int,
    move_details: *mut c_void,
) -> c_int;

#[derive(Serialize, Deserialize)]
pub(super) enum HostCall {
    EngineCommand(String),
    GetMove { board: Box<LibraryBoard>, color: c_int, max_time: f64, info: c_int },
}

#[derive(Serialize, Deserialize)]
pub(super) struct HostReply {
    pub(super) code: c_int,
    /// A command's answer, or a search's status line.
    pub(super) text: String,
    /// The board after a search.
    pub(super) board: LibraryBoard,
}

/// A loaded library, with the buffers that it may keep pointers to between calls.
struct Hosted {
    engine_command: EngineCommand,
    get_move: GetMove,
    status: Vec<u8>,
    play_now: AtomicI32,
}

/// Answers calls until stdin ends.
pub fn serve(path: &Path) -> Result<(), HostError> {
    let mut hosted = Hosted::load(path)?;
    for line in io::stdin().lock().lines() {
        let reply = serde_json::to_string(&hosted.call(serde_json::from_str(&line?)?))?;
        // The first line break ends any line that the library left open.
        io::stdout().write_all(format!("\n{REPLY_MARK}{reply}\n").as_bytes())?;
    }
    Ok(())
}

impl Hosted {
    fn load(path: &Path) -> Result<Self, HostError> {
        // SAFETY: the user asked for this code to be run, and it can harm only this process. The
        // types are those of CheckerBoard's interface, and the library is never unloaded.
        let (engine_command, get_move) = unsafe {
            let library = Box::leak(Box::new(Library::new(path)?));
            (
                *library.get("enginecommand").or(Err(HostError::Lacks("enginecommand")))?,
                *library.get("getmove").or(Err(HostError::Lacks("getmove")))?,
            )
        };
        Ok(Self { engine_command, get_move, status: vec![0; BUFFER_BYTES], play_now: 0.into() })
    }

    fn call(&mut self, call: HostCall) -> HostReply {
        match call {
            HostCall::EngineCommand(command) => {
                let mut command = encoding().encode(&command).0.into_owned();
                let mut answer = [0; BUFFER_BYTES];
                command.resize(command.len() + BUFFER_BYTES, 0);
                // SAFETY: both buffers end in a zero and are larger than the interface asks.
                let code = unsafe {
                    (self.engine_command)(command.as_mut_ptr().cast(), answer.as_mut_ptr().cast())
                };
                HostReply { code, text: text_in(&answer), board: LibraryBoard::default() }
            }
            HostCall::GetMove { mut board, color, max_time, info } => {
                self.status.fill(0);
                *self.play_now.get_mut() = 0;
                let mut move_details = [0 as c_int; BUFFER_BYTES / size_of::<c_int>()];
                let status = self.status.as_mut_ptr().cast();
                let play_now = self.play_now.as_ptr();
                let details = move_details.as_mut_ptr().cast();
                // SAFETY: each pointer is to writable memory at least as large as the interface asks.
                let code = unsafe {
                    (self.get_move)(
                        &mut *board,
                        color,
                        max_time,
                        status,
                        play_now,
                        info,
                        0,
                        details,
                    )
                };
                HostReply { code, text: text_in(&self.status), board: *board }
            }
        }
    }
}

/// The start of a C string: short enough that the reply is one line and one atomic write.
fn text_in(buffer: &[u8]) -> String {
    let text = Vec::from_iter(buffer.iter().copied().take(300).take_while(|&byte| byte != 0));
    encoding().decode_without_bom_handling(&text).0.into_owned()
}
