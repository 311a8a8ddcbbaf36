//! The protocol on one thread, for a host that holds the waiting lines itself.

use std::{io::Write, sync::Arc};

use super::{
    Dialect, Parser,
    command::{Command, Parsed},
    lines::read_line,
    output::Output,
    respond::Responder,
};
use crate::engine::{Control, Engine};

/// Carries out each line as it is given, where [`serve`](super::serve) listens while it searches.
///
/// ```
/// use whilter_engine::{Control, Engine, protocol::Console};
///
/// let mut console = Console::new(Engine::new()?, std::io::stdout());
/// console.run(b"position startpos moves 11-15\ngo infinite", Control::stop);
/// # Ok::<(), whilter_engine::OptionError>(())
/// ```
pub struct Console {
    parser: Parser,
    responder: Responder,
}

impl Console {
    /// Its replies go to `output`, which is flushed after each.
    pub fn new(engine: Engine, output: impl Write + Send + 'static) -> Self {
        let responder = Responder::new(engine, Arc::new(Output::new(output)));
        Self { parser: Parser::new(Dialect::default()), responder }
    }

    /// Answers every line. `steer` gets each search before it begins, since no line can reach it.
    pub fn run(&mut self, mut lines: &[u8], mut steer: impl FnMut(&Control)) {
        while let Some(line) = read_line(&mut lines) {
            let Parsed { command, complaint } = self.parser.parse(&line);
            self.parser.dialect().into_iter().for_each(|it| self.responder.output.speak(it));
            for command in complaint.map(Command::Invalid).into_iter().chain([command]) {
                command.search().iter().for_each(|search| steer(&search.control));
                let closing_reply = self.responder.respond(command);
                closing_reply.iter().for_each(|reply| self.responder.output.send(reply));
            }
        }
    }
}
