//! A CheckerBoard library, played through its [`host`](super::host) process.

use std::{ffi::c_int, path, str::FromStr, time::Duration};

use super::{
    Choice, Failure, Introduction, Player, Turn,
    host::{self, Board, Call, Reply},
    process::{Process, Supervision, printable},
    tether::own_subcommand,
};
use crate::{
    arena::{
        clock::Allowance,
        entrant::Entrant,
        record::{ClaimedScore, Claims},
    },
    notation::join_moves,
    rules::{Color, Game, Position},
};

// The only bits of `getmove`'s `info` that all libraries read alike.
const NEW_GAME: c_int = 1;
const EXACT_TIME: c_int = 2;
/// Libraries copy a command into 256 bytes.
const LONGEST_COMMAND: usize = 255;
const ENGLISH_GAME_TYPE: u32 = 21;

struct LibraryPlayer {
    process: Process,
    is_warm: bool,
    is_new_game: bool,
}

pub(super) fn start(
    entrant: &Entrant,
    supervision: &Supervision,
) -> Result<(Box<dyn Player>, Introduction), Failure> {
    let process = own_subcommand(host::SUBCOMMAND).and_then(|mut command| {
        command.arg(path::absolute(&entrant.path)?);
        command.current_dir(entrant.folder.as_deref().unwrap_or("."));
        // Whilter's own library would otherwise read and change the options saved in CheckerBoard.
        command.env("WHILTER_CHECKERBOARD_OPTIONS", "<none>");
        Process::spawn(command, supervision)
    });
    let process = process.map_err(|error| Failure::Start(error.to_string()))?;
    let mut player = LibraryPlayer { process, is_warm: false, is_new_game: true };

    let named = player.command("name".into()).map_err(|failure| match failure {
        Failure::Crash(cause) => Failure::Start(cause),
        other => other,
    })?;
    let name = (named.code != 0).then(|| printable(&named.text));
    if let Ok(kind) = player.command("get gametype".into())?.text.trim().parse::<u32>()
        && kind != ENGLISH_GAME_TYPE
    {
        return Err(Failure::Start(format!("it plays game type {kind}, not English checkers")));
    }
    let mut unknown_options = Vec::new();
    for (option, value) in &entrant.options {
        let (setting, value) = setting(option, value);
        // Some libraries answer 0, "not understood", to settings that they did change.
        if player.command(format!("set {setting} {value}"))?.code == 0
            && player.command(format!("get {setting}"))?.text.trim() != value
        {
            unknown_options.push(option.clone());
        }
    }
    Ok((Box::new(player), Introduction { name, unknown_options }))
}

/// CheckerBoard's words for the options that a whole match is often given.
fn setting<'a>(option: &'a str, value: &'a str) -> (&'a str, &'a str) {
    match option.to_ascii_lowercase().as_str() {
        "hash" => ("hashsize", value),
        "threads" => ("searchthreads", value),
        "ownbook" => ("book", if value.eq_ignore_ascii_case("false") { "0" } else { "3" }),
        _ => (option, value),
    }
}

impl LibraryPlayer {
    fn call(
        &mut self,
        call: &Call,
        awaited: &'static str,
        patience: Duration,
    ) -> Result<(Reply, Duration), Failure> {
        let line =
            serde_json::to_string(call).map_err(|error| Failure::Crash(error.to_string()))?;
        let wait = self.process.ask(line, awaited, patience);
        loop {
            let line = self.process.receive(&wait)?;
            if let Some(Ok(reply)) =
                line.text.strip_prefix(host::REPLY_MARK).map(serde_json::from_str)
            {
                return Ok((reply, line.elapsed));
            }
        }
    }

    fn command(&mut self, command: String) -> Result<Reply, Failure> {
        if command.len() > LONGEST_COMMAND {
            return Err(Failure::Start(format!("an option is over {LONGEST_COMMAND} bytes long")));
        }
        Ok(self.call(&Call::EngineCommand(command), "reply", self.process.supervision.timeout)?.0)
    }
}

impl Player for LibraryPlayer {
    fn new_game(&mut self) -> Result<(), Failure> {
        // A library loads its files in its first search, which is no part of any game.
        if !self.is_warm {
            let search =
                get_move(&Position::START, Duration::from_millis(1), NEW_GAME | EXACT_TIME);
            self.call(&search, "move", self.process.supervision.timeout)?;
        }
        (self.is_warm, self.is_new_game) = (true, true);
        Ok(())
    }

    fn choose(&mut self, turn: &Turn<'_>) -> Result<Choice, Failure> {
        let position = turn.game.position();
        self.command(history(turn.game))?;
        let (time, exact) = turn.time.map_or((Duration::ZERO, false), time_for_move);
        let info = if exact { EXACT_TIME } else { 0 } | if self.is_new_game { NEW_GAME } else { 0 };
        self.is_new_game = false;
        let (reply, elapsed) = self.call(&get_move(position, time, info), "move", turn.patience)?;

        // A library moves by changing the board. Its claims of a win or a draw are ignored.
        let after = reply.board.map(|column| column.map(|piece| piece & 0xF));
        let mv = position.legal_moves().into_iter().find(|&mv| board(&position.play(mv)) == after);
        let no_move = || Failure::IllegalMove(format!("no move from {position} gives its board"));
        Ok(Choice {
            mv: mv.ok_or_else(no_move)?,
            claims: claims(&reply.text, position.turn()),
            elapsed,
        })
    }

    fn keeps_its_clock(&self) -> bool {
        false
    }
}

/// Spends a library's clock for it: the time to ask for, and whether that is a hard limit.
fn time_for_move(allowance: Allowance) -> (Duration, bool) {
    /// Libraries take the time as an average, and one move may take this many times as long.
    const OVERSHOOT: f64 = 2.5;
    const MOVES_AHEAD: u32 = 14;
    match allowance {
        Allowance::Fixed(time) | Allowance::Clock { left: time, moves_to_go: Some(1), .. } => {
            (time, true)
        }
        Allowance::Clock { left, increment, moves_to_go } => {
            let share = left / moves_to_go.unwrap_or(MOVES_AHEAD) + increment;
            (share.min(left.div_f64(OVERSHOOT)), false)
        }
    }
}

fn get_move(position: &Position, time: Duration, info: c_int) -> Call {
    let max_time = time.max(Duration::from_millis(1)).as_secs_f64();
    Call::GetMove { board: Box::new(board(position)), color: code(position.turn()), max_time, info }
}

fn code(color: Color) -> c_int {
    match color {
        Color::White => 1,
        Color::Black => 2,
    }
}

fn board(position: &Position) -> Board {
    const MAN: c_int = 4;
    const KING: c_int = 8;
    let mut board = Board::default();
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

/// What a status line seems to say. It is free text, so this knows only the usual words.
fn claims(status: &str, turn: Color) -> Claims {
    fn number_after<T: FromStr>(status: &str, word: &str) -> Option<T> {
        let rest = status.split_once(word)?.1.trim_start_matches([' ', ':', '=', '<', '>']);
        rest.split(|c: char| !c.is_ascii_digit() && c != '-').next()?.parse().ok()
    }
    let status = status.to_ascii_lowercase();
    // Cake's "value" is for the side to move, and GuiNN's "eval" is for Black.
    let sign = if turn == Color::Black { 1 } else { -1 };
    let for_black = || number_after::<i32>(&status, "eval:")?.checked_mul(sign);
    let score = number_after(&status, "value").or_else(for_black).map(ClaimedScore::Cp);
    Claims { score, depth: number_after(&status, "depth"), nodes: None }
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::notation::parse_move;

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

    #[test]
    fn scores_are_turned_to_the_side_to_move() {
        for (status, score) in
            [("depth 17/45 value>-12 nodes 5", -12), ("Eval: 15  Depth: 17/35", -15)]
        {
            let claims = claims(status, Color::White);
            assert_eq!((claims.score, claims.depth), (Some(ClaimedScore::Cp(score)), Some(17)));
        }
        assert_eq!(claims("thinking", Color::Black), Claims::default());
    }
}
