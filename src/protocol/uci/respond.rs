//! Carrying out commands, and wording the replies in the `uci` dialect.

use std::sync::atomic::Ordering::Relaxed;

use super::{READY, error};
use crate::{
    engine::{Control, Engine, Event, OPTIONS, OptionKind, Report},
    notation::{Diagram, join_moves},
    perft::perft,
    protocol::{
        command::{Command, Go},
        output::Output,
    },
    rules::Game,
};

const NO_MOVE: &str = "bestmove (none)";
const NO_POSITION: &str = "there is no position, since the last one was refused";

const HELP: &str = "\
info string position startpos [moves 11-15 23-19]   set the position, or: position fen FEN
info string go depth 20 | movetime 1000 | infinite  search it; 'stop' ends a search
info string d                                       show the board and its moves
info string uci                                     list the options
info string setoption name Threads value 2          set one
info string ucinewgame, isready, ponderhit, quit    as in UCI";

/// The engine and the position that the client has set.
pub(crate) struct Responder<'a> {
    engine: Engine,
    /// `None` after a refused position, so that no move is ever given for the wrong board.
    game: Option<Game>,
    output: &'a Output,
}

impl<'a> Responder<'a> {
    pub(in crate::protocol) fn new(engine: Engine, output: &'a Output) -> Self {
        Self { engine, game: Some(Game::default()), output }
    }

    /// Carries out a command, and gives its last reply for the caller to send.
    pub(crate) fn respond(&mut self, command: Command) -> Option<String> {
        match command {
            Command::Identify => Some(identity()),
            Command::IsReady => {
                self.engine.warm_up();
                Some(READY.into())
            }
            Command::SetOption { name, value } => {
                self.engine.set_option(&name, &value).err().map(error)
            }
            Command::NewGame => {
                self.engine.new_game();
                None
            }
            Command::SetPosition(game) => {
                let refusal = game.as_ref().err().map(error);
                self.game = game.ok();
                refusal
            }
            Command::Go(go) => {
                let answer = go.and_then(|go| self.go(&go));
                Some(answer.unwrap_or_else(|cause| format!("{}\n{NO_MOVE}", error(cause))))
            }
            Command::Perft { depth, control } => {
                Some(self.perft(depth, &control).unwrap_or_else(error))
            }
            Command::Show => Some(self.game.as_ref().map_or_else(|| error(NO_POSITION), show)),
            Command::Help => Some(HELP.into()),
            Command::Invalid(cause) => Some(error(cause)),
            Command::Stop | Command::PonderHit | Command::Quit | Command::Nothing => None,
        }
    }

    fn go(&mut self, go: &Go) -> Result<String, String> {
        let game = self.game.as_ref().ok_or(NO_POSITION)?;
        if !game.position().has_move() {
            return Err(format!("{} has no move and has lost", game.position().turn()));
        }
        let limits = go.limits_for(game.position())?;
        let (output, with_chances) = (self.output, self.engine.shows_chances());
        let report = self.engine.search_with(game, &limits, &go.control, |event| {
            output.send(match event {
                Event::Progress(report) => info(report, with_chances),
                Event::Warning(cause) => error(cause),
            });
            if output.is_closed() {
                go.control.stop();
            }
        });
        Ok(match (report.best_move(), report.ponder_move()) {
            (Some(best), Some(reply)) => format!("bestmove {best} ponder {reply}"),
            (Some(best), None) => format!("bestmove {best}"),
            (None, _) => NO_MOVE.into(),
        })
    }

    fn perft(&self, depth: u32, control: &Control) -> Result<String, &'static str> {
        let (position, stop) =
            (self.game.as_ref().ok_or(NO_POSITION)?.position(), control.stop_flag());
        let Some(below) = depth.checked_sub(1) else { return Ok("Nodes searched: 1".into()) };
        // Counts this shallow take a few milliseconds, so a script's `quit` need not spoil them.
        const ALWAYS_FINISHED: u32 = 7;
        let never = false.into();
        let stop = if depth <= ALWAYS_FINISHED { &never } else { stop };
        let mut total = 0;
        for mv in position.legal_moves() {
            let count = perft(&position.play(mv), below, stop);
            if stop.load(Relaxed) || self.output.is_closed() {
                return Err("perft was stopped");
            }
            self.output.send(format_args!("{mv}: {count}"));
            total += count;
        }
        Ok(format!("\nNodes searched: {total}"))
    }
}

fn identity() -> String {
    let mut lines = vec![
        format!("id name Whilter {}", env!("CARGO_PKG_VERSION")),
        "id author the Whilter developers".into(),
    ];
    lines.extend(OPTIONS.iter().map(|option| {
        let kind = match option.kind {
            OptionKind::Number { default, min, max } => {
                format!("spin default {default} min {min} max {max}")
            }
            OptionKind::Switch { default } => format!("check default {default}"),
            OptionKind::Text { default } => format!("string default {default}"),
            OptionKind::Button => "button".into(),
        };
        format!("option name {} type {kind}", option.name)
    }));
    lines.push("uciok".into());
    lines.join("\n")
}

fn show(game: &Game) -> String {
    let position = game.position();
    let moves = join_moves(&position.legal_moves(), " ");
    format!("{}\nFen: {position}\nLegal moves: {moves}", Diagram(position))
}

/// An `info` line for each line of a report.
fn info(report: &Report, with_chances: bool) -> String {
    let Report { depth, selective_depth, nodes, hash_full, table_hits, .. } = report;
    let (nps, time) = (report.nodes_per_second(), report.time.as_millis());
    let lines = report.lines.iter().zip(1..).map(|(line, rank)| {
        let chances = with_chances.then(|| line.score.chances());
        let wdl =
            chances.map(|c| format!(" wdl {} {} {}", c.win, c.draw, c.loss)).unwrap_or_default();
        format!(
            "info depth {depth} seldepth {selective_depth} multipv {rank} score {}{wdl} \
             nodes {nodes} nps {nps} hashfull {hash_full} tbhits {table_hits} time {time} pv {}",
            line.score,
            join_moves(&line.pv, " "),
        )
    });
    lines.collect::<Vec<_>>().join("\n")
}
