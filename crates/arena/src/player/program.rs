//! An engine that is a program of its own: what is alike in every protocol.

use std::{
    io,
    path::{self, Path},
    process::Command,
    time::Duration,
};

use super::{
    ChosenMove, Handshake, MoveRequest, PlayerFault,
    failure::{MoveFault, StartError},
    options::{DeclaredOption, DeclaredOptions},
    process::{Deadline, Process, Supervision},
};
use crate::{
    entrant::{Entrant, OptionValue},
    record::{SearchInfo, Viewpoint},
};
use whilter_game::rules::{Game, Move, Position};

/// What differs from one protocol to the next.
pub(super) trait Protocol {
    fn words(&self) -> Keywords;

    /// The lines that set the `given` options.
    fn settings(
        &mut self,
        declared: &DeclaredOptions,
        given: &[OptionValue],
        handshake: &mut Handshake,
    ) -> Result<Vec<String>, StartError>;

    /// The lines that start a search.
    fn request(&self, turn: &MoveRequest<'_>, mode: GoMode) -> String;

    fn hear(&self, line: &str) -> Option<EngineMessage>;

    fn parse_move(&self, position: &Position, text: &str) -> Result<Move, MoveFault>;
}

/// A command, and the word that ends its answer.
type Question = [&'static str; 2];

#[derive(Clone, Copy)]
pub(super) struct Keywords {
    pub(super) greeting: Question,
    /// Follows the settings.
    pub(super) init: Question,
    pub(super) ping: Question,
    pub(super) new_game: &'static str,
    pub(super) ponder_hit: &'static str,
}

#[derive(Clone, Copy, PartialEq, Eq)]
pub(crate) enum GoMode {
    Think,
    Ponder,
    /// Until `stop`.
    Infinite,
}

pub(super) enum EngineMessage {
    Name(String),
    Declaration(DeclaredOption),
    /// Its score is there only if it is exact.
    Info(SearchInfo),
    Error(String),
    /// The move, and the reply that it expects. Either may be empty.
    Moves([String; 2]),
}

/// What a search has said so far.
#[derive(Default)]
struct Notes {
    claims: SearchInfo,
    latest_depth: Option<u32>,
    complaint: Option<String>,
}

impl Notes {
    /// Keeps the last exact score, with the depth at which it was found.
    fn add(&mut self, info: SearchInfo) {
        self.latest_depth = info.depth.or(self.latest_depth);
        self.claims.nodes = info.nodes.or(self.claims.nodes);
        if info.score.is_some() || self.claims.score.is_none() {
            self.claims.score = info.score;
            self.claims.depth = self.latest_depth;
        }
    }
}

/// A running program, which is told to quit when it is dropped.
pub(crate) struct Program {
    process: Process,
    protocol: Box<dyn Protocol>,
    scores: Viewpoint,
    /// The game that it is thinking about on its opponent's time.
    pondering: Option<Game>,
}

impl Program {
    /// Starts it and sets its options. The first error that it then reports is a failure.
    pub(super) fn start(
        entrant: &Entrant,
        supervision: &Supervision,
        protocol: Box<dyn Protocol>,
    ) -> Result<(Self, Handshake), PlayerFault> {
        let spawn = |command| Process::spawn(command, entrant.label(), supervision);
        let process = command(entrant).and_then(spawn).map_err(|it| not_started(entrant, it))?;
        let (words, scores) = (protocol.words(), entrant.scores.unwrap_or(Viewpoint::Mover));
        let mut program = Self { process, protocol, scores, pondering: None };

        let (mut handshake, mut declared) = (Handshake::default(), DeclaredOptions::default());
        program.converse(words.greeting, |message| match message {
            EngineMessage::Name(name) => handshake.name = Some(name),
            EngineMessage::Declaration(option) => declared.add(option),
            _ => {}
        })?;
        let settings = program.protocol.settings(&declared, &entrant.options, &mut handshake)?;
        settings.into_iter().for_each(|line| program.send(line));
        let mut refusal = None;
        program.converse(words.init, |message| {
            if let EngineMessage::Error(cause) = message {
                refusal.get_or_insert(cause);
            }
        })?;
        refusal.map_or(Ok((program, handshake)), |cause| Err(StartError::Refused(cause).into()))
    }

    pub(crate) fn send(&self, line: impl Into<String>) {
        self.process.send(line.into());
    }

    /// Sends `request`, and shows `hear` each message until `answer`.
    fn converse(
        &mut self,
        [request, answer]: Question,
        mut hear: impl FnMut(EngineMessage),
    ) -> Result<(), PlayerFault> {
        let wait = self.process.ask(request.into(), answer, self.process.supervision.timeout);
        loop {
            match self.process.receive(&wait)?.0.as_str() {
                line if line.split_whitespace().next() == Some(answer) => return Ok(()),
                line => self.protocol.hear(line).into_iter().for_each(&mut hear),
            }
        }
    }

    /// Waits until it has dealt with all that was sent, and says whether it gave a move meanwhile.
    pub(crate) fn ping(&mut self) -> Result<bool, PlayerFault> {
        let mut has_moved = false;
        let note = |message| has_moved |= matches!(message, EngineMessage::Moves(_));
        self.converse(self.protocol.words().ping, note)?;
        Ok(has_moved)
    }

    pub(super) fn new_game(&mut self) -> Result<(), PlayerFault> {
        self.send(self.protocol.words().new_game);
        self.ping().map(drop)
    }

    /// Starts a search, and does not wait for it.
    pub(crate) fn begin(&mut self, turn: &MoveRequest<'_>, mode: GoMode) {
        self.process.discard_output();
        self.send(self.protocol.request(turn, mode));
    }

    /// Ends the search of `position` that was begun.
    pub(crate) fn stop(
        &mut self,
        position: &Position,
        patience: Duration,
    ) -> Result<ChosenMove, PlayerFault> {
        let wait = self.process.ask("stop".into(), "move after stop", patience);
        self.await_move(position, &wait)
    }

    pub(crate) fn ponder(&mut self, turn: &MoveRequest<'_>) {
        debug_assert!(self.pondering.is_none());
        self.begin(turn, GoMode::Ponder);
        self.pondering = Some(turn.game.clone());
    }

    pub(super) fn stop_pondering(&mut self) -> Result<(), PlayerFault> {
        if self.pondering.take().is_some() {
            let wait = self.process.ask("stop".into(), "move", self.process.supervision.timeout);
            self.skip_move(&wait)?;
        }
        Ok(())
    }

    pub(crate) fn choose(&mut self, turn: &MoveRequest<'_>) -> Result<ChosenMove, PlayerFault> {
        let request = self.protocol.request(turn, GoMode::Think);
        let ask = |line: &str| self.process.ask(line.into(), "move", turn.patience);
        let wait = match self.pondering.take() {
            Some(game) if game == *turn.game => ask(self.protocol.words().ponder_hit),
            // Its clock is running, so the time that it takes to stop is its own.
            Some(_) => {
                let wait = ask("stop");
                self.skip_move(&wait)?;
                self.send(request);
                wait
            }
            None => {
                self.process.discard_output();
                ask(&request)
            }
        };
        self.await_move(turn.game.position(), &wait)
    }

    /// Tells it to quit, and says whether it did.
    pub(crate) fn quits(&mut self, patience: Duration) -> bool {
        self.send("quit");
        self.process.await_exit(patience).is_some()
    }

    fn await_move(
        &mut self,
        position: &Position,
        wait: &Deadline,
    ) -> Result<ChosenMove, PlayerFault> {
        let mut notes = Notes::default();
        loop {
            let (line, elapsed) = self.process.receive(wait)?;
            match self.protocol.hear(&line) {
                Some(EngineMessage::Info(info)) => notes.add(info),
                Some(EngineMessage::Error(cause)) => drop(notes.complaint.get_or_insert(cause)),
                Some(EngineMessage::Moves([best, reply])) => {
                    let Notes { mut claims, complaint, .. } = notes;
                    let mv = self.protocol.parse_move(position, &best);
                    let mv = mv.map_err(|fault| PlayerFault::IllegalMove { fault, complaint })?;
                    let expected = self.protocol.parse_move(&position.play(mv), &reply).ok();
                    claims.score =
                        claims.score.map(|it| self.scores.for_mover(it, position.turn()));
                    return Ok(ChosenMove { mv, expected, claims, elapsed });
                }
                _ => {}
            }
        }
    }

    /// Waits for a move that will not be played, and so need not be legal.
    fn skip_move(&mut self, wait: &Deadline) -> Result<(), PlayerFault> {
        while !matches!(
            self.protocol.hear(&self.process.receive(wait)?.0),
            Some(EngineMessage::Moves(_))
        ) {}
        Ok(())
    }
}

impl Drop for Program {
    fn drop(&mut self) {
        self.send("quit");
    }
}

fn command(entrant: &Entrant) -> io::Result<Command> {
    // A bare name is looked for on PATH. Any other path is from the user's folder, not `dir=`.
    let path = Path::new(&entrant.path);
    let is_bare = path.components().count() == 1;
    let mut command = Command::new(if is_bare { path.to_owned() } else { path::absolute(path)? });
    command.args(&entrant.arguments).current_dir(entrant.working_folder());
    Ok(command)
}

pub(super) fn not_started(entrant: &Entrant, error: io::Error) -> StartError {
    let path = &entrant.path;
    let hint = match error.kind() {
        io::ErrorKind::NotFound if Path::new(path).is_file() && !path.contains('/') => {
            format!("; for the file in this folder write cmd=./{path}")
        }
        io::ErrorKind::NotFound if path.contains(' ') => "; give each argument as arg=".into(),
        _ => String::new(),
    };
    StartError::Spawn { path: path.clone(), error, hint }
}
