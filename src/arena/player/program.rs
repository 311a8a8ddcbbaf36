//! An engine that is a program of its own: what is alike in every protocol.

use std::{
    io,
    path::{self, Path},
    process::Command,
};

use super::{
    Choice, Failure, Turn,
    process::{Process, Supervision},
};
use crate::{
    arena::{entrant::Entrant, record::Claims},
    rules::Move,
};

/// A running program, which is told to quit when it is dropped.
pub(super) struct Program(Process);

impl Program {
    pub(super) fn start(entrant: &Entrant, supervision: &Supervision) -> Result<Self, Failure> {
        let process = command(entrant).and_then(|command| Process::spawn(command, supervision));
        process.map(Self).map_err(|error| not_started(entrant, &error))
    }

    pub(super) fn send(&self, line: String) {
        self.0.send(line);
    }

    /// Sends `request`, and shows `hear` each line until `answer`.
    pub(super) fn converse(
        &mut self,
        request: &str,
        answer: &'static str,
        mut hear: impl FnMut(&str),
    ) -> Result<(), Failure> {
        let wait = self.0.ask(request.into(), answer, self.0.supervision.timeout);
        loop {
            match self.0.receive(&wait)?.text.as_str() {
                line if line.split_whitespace().next() == Some(answer) => return Ok(()),
                line => hear(line),
            }
        }
    }

    /// Sends `request`, and shows `hear` each line until it finds a move, or why that is illegal.
    pub(super) fn search(
        &mut self,
        request: String,
        turn: &Turn<'_>,
        mut hear: impl FnMut(&str, &mut Claims) -> Option<Result<Move, String>>,
    ) -> Result<Choice, Failure> {
        self.0.discard_output();
        let wait = self.0.ask(request, "move", turn.patience);
        let mut claims = Claims::default();
        loop {
            let line = self.0.receive(&wait)?;
            if let Some(mv) = hear(&line.text, &mut claims) {
                let mv = mv.map_err(Failure::IllegalMove)?;
                return Ok(Choice { mv, claims, elapsed: line.elapsed });
            }
        }
    }
}

impl Drop for Program {
    fn drop(&mut self) {
        self.send("quit".into());
    }
}

fn command(entrant: &Entrant) -> io::Result<Command> {
    // A bare name is looked for on PATH. Any other path is from the user's folder, not `dir=`.
    let path = Path::new(&entrant.path);
    let is_bare = path.components().count() == 1;
    let mut command = Command::new(if is_bare { path.to_owned() } else { path::absolute(path)? });
    command.args(&entrant.arguments).current_dir(entrant.folder.as_deref().unwrap_or("."));
    Ok(command)
}

fn not_started(entrant: &Entrant, error: &io::Error) -> Failure {
    let path = &entrant.path;
    let hint = match error.kind() {
        io::ErrorKind::NotFound if Path::new(path).is_file() && !path.contains('/') => {
            format!("; for the file in this folder write cmd=./{path}")
        }
        io::ErrorKind::NotFound if path.contains(' ') => "; give each argument as arg=".into(),
        _ => String::new(),
    };
    Failure::Start(format!("{path}: {error}{hint}"))
}
