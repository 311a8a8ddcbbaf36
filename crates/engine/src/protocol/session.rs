//! When each command runs.
//!
//! The listening thread reads lines and acts at once on those that concern a search. The rest
//! wait in a queue for the thread that owns the engine, which takes them in order.

use std::{
    collections::VecDeque,
    io::{self, BufRead, Write},
    sync::{Arc, Condvar, Mutex, MutexGuard, PoisonError},
    thread,
};

use super::{
    Dialect, Parser,
    command::{Command, Parsed, Pending},
    lines::read_line,
    output::Output,
    reply::Reply,
    respond::Responder,
};
use crate::engine::Engine;

/// The most input that may wait its turn, which bounds memory.
const BACKLOG_BYTES: usize = 4 << 20;
/// What a waiting command costs beyond its text.
const COMMAND_BYTES: usize = 256;

/// Answers commands until `quit`, or until the input or the output is closed.
pub fn serve(
    engine: Engine,
    dialect: Dialect,
    input: impl BufRead + Send + 'static,
    output: impl Write + Send + 'static,
) -> io::Result<()> {
    let session = Arc::new(Session {
        output: Arc::new(Output::new(output)),
        queue: Mutex::default(),
        changed: Condvar::new(),
    });
    // Never joined: it may be blocked in a read that only the end of the process interrupts.
    let listener = Arc::clone(&session);
    thread::Builder::new()
        .name("input".into())
        .spawn(move || listener.listen(Parser::new(dialect), input))?;

    let mut responder = Responder::new(engine, Arc::clone(&session.output));
    while let Some(command) = session.next_command() {
        let closing_reply = responder.respond(command);
        // First, so that a client that has seen `bestmove` finds no search under way.
        session.queue().running = None;
        if let Some(reply) = closing_reply {
            session.output.send(&reply);
        }
    }
    Ok(())
}

struct Session {
    output: Arc<Output>,
    queue: Mutex<Queue>,
    changed: Condvar,
}

#[derive(Default)]
struct Queue {
    /// Each waiting command with its size.
    waiting: VecDeque<(Command, usize)>,
    bytes: usize,
    /// Whether an `isready` may be waiting. Without it, each search would walk a long queue.
    may_ask: bool,
    running: Option<Pending>,
    input_ended: bool,
}

impl Queue {
    /// The running search and those that wait. A `stop` is meant for every `go` before it.
    fn searches(&self) -> impl Iterator<Item = Pending> {
        let waiting = self.waiting.iter().filter_map(|(command, _)| command.search());
        self.running.clone().into_iter().chain(waiting)
    }
}

impl Session {
    fn queue(&self) -> MutexGuard<'_, Queue> {
        self.queue.lock().unwrap_or_else(PoisonError::into_inner)
    }

    fn wait_while(&self, blocked: impl FnMut(&mut Queue) -> bool) -> MutexGuard<'_, Queue> {
        self.changed.wait_while(self.queue(), blocked).unwrap_or_else(PoisonError::into_inner)
    }

    fn next_command(&self) -> Option<Command> {
        if self.output.is_closed() {
            return None;
        }
        let mut queue = self.wait_while(|queue| queue.waiting.is_empty() && !queue.input_ended);
        let (command, bytes) = queue.waiting.pop_front()?;
        queue.bytes -= bytes;
        queue.running = command.search();
        if queue.running.is_some() && std::mem::take(&mut queue.may_ask) {
            // An `isready` that came before the search got going must not wait for its end.
            let Queue { waiting, bytes, .. } = &mut *queue;
            waiting.retain(|(command, size)| {
                let asks = matches!(command, Command::IsReady);
                if asks {
                    self.output.send(&Reply::Ready);
                    *bytes -= size;
                }
                !asks
            });
        }
        self.changed.notify_all();
        Some(command)
    }

    fn listen(&self, mut parser: Parser, mut input: impl BufRead) {
        let mut quit = false;
        while !quit && !self.output.is_closed() {
            let Some(line) = read_line(&mut input) else { break };
            let Parsed { command, complaint } = parser.parse(&line);
            if let Some(dialect) = parser.dialect() {
                self.output.speak(dialect);
            }
            if let Some(cause) = complaint {
                self.submit(Command::Invalid(cause), COMMAND_BYTES);
            }
            match command {
                Command::Nothing => {}
                Command::Stop => self.queue().searches().for_each(|search| search.control.stop()),
                Command::PonderHit => {
                    self.queue().searches().for_each(|search| search.control.ponder_hit())
                }
                Command::Quit => quit = true,
                command => self.submit(command, line.text.len() + COMMAND_BYTES),
            }
        }
        let mut queue = self.queue();
        for search in queue.searches() {
            if quit || self.output.is_closed() || search.is_endless() {
                search.control.stop();
            }
        }
        queue.input_ended = true;
        self.changed.notify_all();
    }

    fn submit(&self, command: Command, bytes: usize) {
        // A full queue holds the client up, unless only its `stop` could ever empty the queue.
        let is_full = |queue: &Queue| queue.bytes > BACKLOG_BYTES;
        let is_stuck = |queue: &Queue| queue.running.as_ref().is_some_and(Pending::is_endless);
        let mut queue = self.wait_while(|queue| is_full(queue) && !is_stuck(queue));
        if matches!(command, Command::IsReady) && queue.running.is_some() {
            return self.output.send(&Reply::Ready);
        }
        if let Some(search) = queue.running.as_ref().filter(|_| is_full(&queue)) {
            self.output.send(&Reply::error("too many commands are waiting; stopping the search"));
            search.control.stop();
        }
        queue.may_ask |= matches!(command, Command::IsReady);
        queue.bytes += bytes;
        queue.waiting.push_back((command, bytes));
        self.changed.notify_all();
    }
}
