//! Carrying out commands.

use std::sync::Arc;

use super::{
    command::{Command, Go, Query},
    output::Output,
    refusal::Refusal,
    reply::Reply,
};
use crate::{
    engine::{Control, Engine, Event, Report},
    perft::perft,
};
use whilter_game::{
    notation::{Diagram, join_moves},
    rules::{Color, Game},
};
use whilter_sys::job::Cancel;

/// Counts this shallow take a few milliseconds, so a script's `quit` need not spoil them.
const UNSTOPPABLE_PERFT: u32 = 8;

/// The engine and the position that the client has set.
pub(super) struct Responder {
    engine: Engine,
    /// `None` after a refused position, so that no move is ever given for the wrong board.
    game: Option<Game>,
    pub(super) output: Arc<Output>,
}

impl Responder {
    pub(super) fn new(engine: Engine, output: Arc<Output>) -> Self {
        Self { engine, game: Some(Game::default()), output }
    }

    /// Carries out a command, and gives its last reply for the caller to send.
    pub(super) fn respond(&mut self, command: Command) -> Option<Reply<'static>> {
        match command {
            Command::Identify => Some(Reply::Identity),
            Command::Initialise => Some(self.warmed_up(Reply::Initialised)),
            Command::IsReady => Some(self.warmed_up(Reply::Ready)),
            Command::SetOption { name, value } => {
                self.engine.set_option(&name, &value).err().map(Reply::error)
            }
            Command::NewGame => {
                self.engine.new_game();
                None
            }
            Command::SetPosition(game) => {
                let refusal = game.as_ref().err().map(Reply::error);
                self.game = game.ok();
                refusal
            }
            Command::Go(go) => {
                let report = go.and_then(|go| self.go(&go)).unwrap_or_else(|cause| {
                    self.output.send(&Reply::error(cause));
                    Report::default()
                });
                Some(Reply::Move { best: report.best_move(), ponder: report.ponder_move() })
            }
            Command::Perft { depth, control } => {
                Some(self.perft(depth, &control).map_or_else(Reply::error, Reply::Text))
            }
            Command::Query(query) => Some(self.answer(query)),
            Command::Show => {
                Some(self.game.as_ref().map_or_else(|| Reply::error(Refusal::NoPosition), show))
            }
            Command::Help(text) => Some(Reply::Text(text.into())),
            Command::Invalid(cause) => Some(Reply::error(cause)),
            Command::Stop | Command::PonderHit | Command::Quit | Command::Nothing => None,
        }
    }

    fn warmed_up(&mut self, reply: Reply<'static>) -> Reply<'static> {
        self.engine.warm_up();
        reply
    }

    fn go(&mut self, go: &Go) -> Result<Report, Refusal> {
        let game = self.game.as_ref().ok_or(Refusal::NoPosition)?;
        if !game.position().has_move() {
            return Err(Refusal::NoMove(game.position().turn()));
        }
        let limits = go.limits_for(game.position())?;
        let output = &*self.output;
        let with_chances = self.engine.options().show_wdl;
        Ok(self.engine.search_with(game, &limits, &go.control, |event| {
            output.send(&match event {
                Event::Progress(report) => Reply::Progress { report, with_chances },
                Event::Warning(cause) => Reply::error(cause),
            });
            if output.is_closed() {
                go.control.stop();
            }
        }))
    }

    fn perft(&self, depth: u32, control: &Control) -> Result<String, Refusal> {
        let position = self.game.as_ref().ok_or(Refusal::NoPosition)?.position();
        let Some(below) = depth.checked_sub(1) else { return Ok("Nodes searched: 1".into()) };
        let never = Cancel::default();
        let stop = if depth <= UNSTOPPABLE_PERFT { &never } else { control.token() };
        let mut total = 0;
        for mv in position.legal_moves() {
            let count = perft(&position.play(mv), below, stop);
            if stop.is_cancelled() || self.output.is_closed() {
                return Err(Refusal::PerftStopped);
            }
            self.output.send(&Reply::Text(format!("{mv}: {count}")));
            total += count;
        }
        Ok(format!("\nNodes searched: {total}"))
    }

    /// A runner waits for the answer, so with no position it hears that the game is over.
    fn answer(&self, query: Query) -> Reply<'static> {
        let game = self.game.as_ref();
        if game.is_none() {
            self.output.send(&Reply::error(Refusal::NoPosition));
        }
        match query {
            Query::Turn => Reply::Turn(game.map_or(Color::Black, |game| game.position().turn())),
            Query::GameOver => Reply::GameOver(game.is_none_or(|game| game.outcome().is_some())),
            Query::Result => Reply::Result(game.and_then(Game::outcome)),
        }
    }
}

fn show(game: &Game) -> Reply<'static> {
    let position = game.position();
    let moves = join_moves(&position.legal_moves(), " ");
    Reply::Text(format!("{}\nFen: {position}\nLegal moves: {moves}", Diagram(position)))
}
