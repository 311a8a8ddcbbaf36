//! A CheckerBoard library, played through its [`host`](super::host) process.

mod settings;
mod status;

use std::{ffi::c_int, path, time::Duration};

use super::{
    ChosenMove, Handshake, MoveRequest, PlayerFault,
    failure::{MoveFault, StartError},
    host::{self, HostCall, HostReply, LibraryBoard},
    process::{Process, Supervision, printable},
    program::not_started,
    watchdog::own_subcommand,
};
use crate::{clock::TimeGiven, entrant::Entrant, record::Viewpoint};
pub(crate) use settings::SavedSettings;
use whilter_game::{
    notation::join_moves,
    rules::{Color, Game, Position, QUIET_PLY_LIMIT},
};

// The only bits of `getmove`'s `info` that all libraries read alike.
const NEW_GAME: c_int = 1;
const EXACT_TIME: c_int = 2;
/// Libraries copy a command into 256 bytes.
const LONGEST_COMMAND: usize = 255;
const ENGLISH_GAME_TYPE: u32 = 21;

pub(crate) struct LibraryPlayer {
    process: Process,
    name: Option<String>,
    /// Whose lead its scores give, if that is known.
    scores: Option<Viewpoint>,
    is_warm: bool,
    is_new_game: bool,
}

impl LibraryPlayer {
    pub(super) fn start(
        entrant: &Entrant,
        supervision: &Supervision,
    ) -> Result<(Self, Handshake), PlayerFault> {
        let mut library = Self::load(entrant, supervision)?;
        // Whilter's own library would otherwise plan for CheckerBoard's draw, a ply sooner.
        library.command(format!("set drawplies {QUIET_PLY_LIMIT}"))?;
        let handshake = library.set_up(entrant)?;
        Ok((library, handshake))
    }

    /// Loads it, and changes nothing.
    fn load(entrant: &Entrant, supervision: &Supervision) -> Result<Self, PlayerFault> {
        let process = own_subcommand(host::SUBCOMMAND).and_then(|mut command| {
            command.arg(path::absolute(&entrant.path)?).current_dir(entrant.working_folder());
            // Whilter's own library would otherwise read and change the options saved in CheckerBoard.
            command.env("WHILTER_CHECKERBOARD_OPTIONS", "<none>");
            Process::spawn(command, entrant.label(), supervision)
        });
        let process = process.map_err(|error| not_started(entrant, error))?;
        let mut library =
            Self { process, name: None, scores: None, is_warm: false, is_new_game: true };

        let named = library.command("name".into()).map_err(|failure| match failure {
            PlayerFault::Crash(cause) => StartError::Refused(cause).into(),
            other => other,
        })?;
        library.name = (named.code != 0).then(|| printable(&named.text));
        library.scores = entrant.scores.or(status::known_viewpoint(&named.text));
        match library.command("get gametype".into())?.text.trim().parse() {
            Ok(ENGLISH_GAME_TYPE) | Err(_) => Ok(library),
            Ok(other) => Err(StartError::GameType(other).into()),
        }
    }

    fn call(
        &mut self,
        call: &HostCall,
        awaited: &'static str,
        patience: Duration,
    ) -> Result<(HostReply, Duration), PlayerFault> {
        let line =
            serde_json::to_string(call).map_err(|error| PlayerFault::Crash(error.to_string()))?;
        let wait = self.process.ask(line, awaited, patience);
        loop {
            let (line, elapsed) = self.process.receive(&wait)?;
            if let Some(Ok(reply)) = line.strip_prefix(host::REPLY_MARK).map(serde_json::from_str) {
                return Ok((reply, elapsed));
            }
        }
    }

    fn command(&mut self, command: String) -> Result<HostReply, PlayerFault> {
        if command.len() > LONGEST_COMMAND {
            return Err(StartError::LongOption(LONGEST_COMMAND).into());
        }
        Ok(self
            .call(&HostCall::EngineCommand(command), "reply", self.process.supervision.timeout)?
            .0)
    }

    pub(super) fn new_game(&mut self) -> Result<(), PlayerFault> {
        // A library loads its files in its first search, which is no part of any game.
        if !self.is_warm {
            let search =
                get_move(&Position::START, Duration::from_millis(1), NEW_GAME | EXACT_TIME);
            self.call(&search, "move", self.process.supervision.timeout)?;
        }
        self.is_warm = true;
        self.is_new_game = true;
        Ok(())
    }

    pub(super) fn choose(&mut self, turn: &MoveRequest<'_>) -> Result<ChosenMove, PlayerFault> {
        let position = turn.game.position();
        self.command(history(turn.game))?;
        let (time, exact) = turn.time.map_or((Duration::ZERO, false), time_for_move);
        let info = if exact { EXACT_TIME } else { 0 } | if self.is_new_game { NEW_GAME } else { 0 };
        self.is_new_game = false;
        let (reply, elapsed) = self.call(&get_move(position, time, info), "move", turn.patience)?;

        // A library moves by changing the board. Its claims of a win or a draw are ignored.
        let after = reply.board.map(|column| column.map(|piece| piece & 0xF));
        let mv = position.legal_moves().into_iter().find(|&mv| board(&position.play(mv)) == after);
        let mv = mv.ok_or(PlayerFault::IllegalMove {
            fault: MoveFault::Board(*position),
            complaint: None,
        })?;
        let claims = status::claims(&reply.text, self.scores, position.turn());
        Ok(ChosenMove { mv, expected: None, claims, elapsed })
    }
}

/// Spends a library's clock for it: the time to ask for, and whether that is a hard limit.
fn time_for_move(allowance: TimeGiven) -> (Duration, bool) {
    /// Libraries take the time as an average, and one move may take this many times as long.
    const OVERSHOOT: f64 = 2.5;
    const MOVES_AHEAD: u32 = 14;
    match allowance {
        TimeGiven::Fixed(time) | TimeGiven::Clock { left: time, moves_to_go: Some(1), .. } => {
            (time, true)
        }
        TimeGiven::Clock { left, increment, moves_to_go } => {
            let share = left / moves_to_go.unwrap_or(MOVES_AHEAD) + increment;
            (share.min(left.div_f64(OVERSHOOT)), false)
        }
    }
}

fn get_move(position: &Position, time: Duration, info: c_int) -> HostCall {
    let max_time = time.max(Duration::from_millis(1)).as_secs_f64();
    HostCall::GetMove {
        board: Box::new(board(position)),
        color: code(position.turn()),
        max_time,
        info,
    }
}

fn code(color: Color) -> c_int {
    match color {
        Color::White => 1,
        Color::Black => 2,
    }
}

fn board(position: &Position) -> LibraryBoard {
    const MAN: c_int = 4;
    const KING: c_int = 8;
    let mut board = LibraryBoard::default();
    for color in Color::ALL {
        for square in position.pieces(color) {
            let kind = if position.kings().contains(square) { KING } else { MAN };
            board[usize::from(7 - square.column())][usize::from(square.row())] = kind | code(color);
        }
    }
    board
}

/// The command that shows a library the positions that can recur: as many as fit.
fn history(game: &Game) -> String {
    let command = |plies: usize| {
        let first = game.moves().len() - plies;
        let moves = join_moves(&game.moves()[first..], " ");
        format!("set gamehist {} {moves}", game.positions()[first]).trim_end().to_owned()
    };
    // A king's step takes at most six bytes, and lengthens the FEN by at most one.
    let room = (LONGEST_COMMAND - command(0).len()) / 7;
    command(game.quiet_plies().min(room))
}

#[cfg(test)]
mod tests {
    use super::*;
    use whilter_game::notation::parse_move;

    #[test]
    fn squares_are_where_checkerboard_expects_them() {
        let board = board(&"B:WK32,21:BK1,12".parse().unwrap());
        assert_eq!([board[6][0], board[0][2], board[7][5], board[1][7]], [10, 6, 5, 9]);
        assert_eq!(board.as_flattened().iter().filter(|&&piece| piece != 0).count(), 4);
    }

    #[test]
    fn a_long_history_keeps_its_latest_moves_and_fits() {
        let mut game = Game::new("B:WK32,21,22,23,24,25,26:BK10,1,2,3,4,5,6".parse().unwrap());
        for text in ["10-14", "32-28", "14-10", "28-32"].repeat(19) {
            game.push(parse_move(game.position(), text).unwrap());
            let command = history(&game);
            assert!(command.len() <= LONGEST_COMMAND && command.ends_with(text), "{command}");
        }
    }
}
