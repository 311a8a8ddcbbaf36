//! What `web/engine/instance.js` calls, and what it must give.
//!
//! It writes a question's name, a line feed and the body where `reserve` says, and calls `ask`.

use std::{
    cell::RefCell,
    io::{self, Write},
    panic,
    sync::Arc,
};

use whilter_engine::{Control, Engine, Options, protocol::Console};
use whilter_study::board::{Answer, Board, Call, Refusal, RefusalKind::Failed};
use whilter_sys::host::{self, Asset};
use whilter_tables::Tablebases;

use crate::{Context, line, read};

#[link(wasm_import_module = "host")]
unsafe extern "C" {
    /// Takes a line of an answer, in UTF-8.
    fn hear(start: *const u8, length: usize, is_last: bool);
    /// Whether the caller has asked for a stop (0), or told of a ponder hit (1).
    safe fn is_raised(flag: u32) -> bool;
}

/// Each part is made when it is first needed, and an instance seldom needs more than one.
#[derive(Default)]
struct State {
    board: Option<Arc<Board>>,
    engine: Option<Engine>,
    console: Option<Console>,
}

thread_local! {
    static MESSAGE: RefCell<Vec<u8>> = RefCell::default();
    static STATE: RefCell<State> = RefCell::default();
    /// That of the question in hand.
    static CONTROL: RefCell<Control> = RefCell::default();
}

/// Room for the next message, or null if there is no memory for it.
#[unsafe(no_mangle)]
extern "C" fn reserve(length: usize) -> *mut u8 {
    MESSAGE.with_borrow_mut(|message| {
        if message.try_reserve_exact(length).is_err() {
            return std::ptr::null_mut();
        }
        message.resize(length, 0);
        message.as_mut_ptr()
    })
}

/// Answers the message. After a panic it traps, and the instance is of no more use.
#[unsafe(no_mangle)]
extern "C" fn ask() {
    panic::set_hook(Box::new(|panic| send(&Failed.because(panic).line(), true)));
    host::on_poll(follow_flags);
    let mut body = MESSAGE.take();
    let end = body.iter().position(|&byte| byte == b'\n').map_or(0, |at| at + 1);
    let name = String::from_iter(body.drain(..end).map(char::from));
    let control = Control::new();
    CONTROL.set(control.clone());
    let last = STATE.with_borrow_mut(|state| state.answer(name.trim_end(), body, &control));
    send(&last.unwrap_or_else(|refusal| refusal.line()), true);
}

fn follow_flags() {
    if is_raised(1) {
        CONTROL.with_borrow(Control::ponder_hit);
    }
    if is_raised(0) {
        CONTROL.with_borrow(Control::stop);
    }
}

fn send(line: &str, is_last: bool) {
    // SAFETY: the host only reads those bytes, and only during the call.
    unsafe { hear(line.as_ptr(), line.len(), is_last) }
}

fn tell(line: String) {
    send(&line, false);
}

impl State {
    fn answer(&mut self, name: &str, body: Vec<u8>, control: &Control) -> Answer<String> {
        if let Some(name) = name.strip_prefix("board/") {
            let board = self.board.clone().ok_or(Refusal::bad("there is no board yet"))?;
            let call = Call { board, cancel: control.token().clone(), listener: Arc::new(tell) };
            return call.answer(name, &body);
        }
        match name {
            "book" => Asset::Book.supply(body),
            "tables" => self.take_tables(body),
            "board" => self.open_board(read(&body)?)?,
            "protocol" => self.run_commands(&body)?,
            _ => {
                let context = Context { engine: &mut self.engine, control, listener: tell };
                return crate::answer(context, name, &body);
            }
        }
        Ok(line(()))
    }

    fn take_tables(&mut self, bytes: Vec<u8>) {
        Asset::Tables.supply(bytes);
        let tables = || Arc::new(Tablebases::embedded());
        self.board.iter().for_each(|board| board.model().set_tablebases(tables()));
        self.engine.iter_mut().for_each(|engine| engine.set_tablebases(tables()));
    }

    fn open_board(&mut self, hash: usize) -> Answer<()> {
        // Here even a table that is never used takes its memory.
        let model = Engine::with_options(&Options { hash: 1, ..Options::default() })?;
        self.board = Some(Arc::new(Board::new(model).with_hash(hash)));
        Ok(())
    }

    fn run_commands(&mut self, lines: &[u8]) -> Answer<()> {
        let console = match &mut self.console {
            Some(console) => console,
            none => none.insert(Console::new(Engine::new()?, Replies)),
        };
        console.run(lines, |search| CONTROL.set(search.clone()));
        Ok(())
    }
}

/// Sends each of the protocol's replies, which is written whole, as an answer.
struct Replies;

impl Write for Replies {
    fn write(&mut self, reply: &[u8]) -> io::Result<usize> {
        tell(line(String::from_utf8_lossy(reply)));
        Ok(reply.len())
    }

    fn flush(&mut self) -> io::Result<()> {
        Ok(())
    }
}
