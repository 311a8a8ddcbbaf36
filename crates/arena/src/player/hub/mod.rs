//! A program that speaks Hub.

mod parameters;

use std::time::Duration;

use super::{
    Handshake, MoveRequest,
    failure::{MoveFault, StartError},
    options::DeclaredOptions,
    process::printable,
    program::{EngineMessage, GoMode, Keywords, Protocol},
};
use crate::{
    clock::TimeGiven,
    entrant::OptionValue,
    record::{ReportedScore, SearchInfo},
};
use whilter_game::{
    notation::{
        self,
        hub::{self, Arguments, DECISIVE, WIN},
    },
    rules::{Game, Move, Position},
};

#[derive(Default)]
pub(super) struct Hub {
    turned_board: bool,
}

impl Protocol for Hub {
    fn words(&self) -> Keywords {
        let [greeting, init, ping] = [["hub", "wait"], ["init", "ready"], ["ping", "pong"]];
        Keywords { greeting, init, ping, new_game: "new-game", ponder_hit: "ponder-hit" }
    }

    fn settings(
        &mut self,
        declared: &DeclaredOptions,
        given: &[OptionValue],
        handshake: &mut Handshake,
    ) -> Result<Vec<String>, StartError> {
        let (lines, turned_board) = parameters::set_up(declared, given, handshake)?;
        self.turned_board = turned_board;
        Ok(lines)
    }

    fn request(&self, turn: &MoveRequest<'_>, mode: GoMode) -> String {
        let go = match mode {
            GoMode::Think => levels(turn) + "go think",
            GoMode::Ponder => levels(turn) + "go ponder",
            GoMode::Infinite => "level infinite\ngo analyze".into(),
        };
        format!("{}\n{go}", pos(turn.game, self.turned_board))
    }

    fn hear(&self, line: &str) -> Option<EngineMessage> {
        let (command, rest) = line.split_once(char::is_whitespace).unwrap_or((line, ""));
        let arguments = Arguments::read(rest.trim_start()).ok()?;
        let text = |key| arguments.get(key).unwrap_or_default();
        Some(match command {
            "id" => {
                EngineMessage::Name(printable(&[arguments.get("name")?, text("version")].join(" ")))
            }
            "param" => EngineMessage::Declaration(parameters::declaration(&arguments)),
            "info" => EngineMessage::Info(claims(&arguments)),
            "done" => EngineMessage::Moves(["move", "ponder"].map(|key| text(key).into())),
            "error" => EngineMessage::Error(printable(arguments.get("message").unwrap_or(line))),
            _ => return None,
        })
    }

    /// A capture in the usual notation is taken too: no landing square can pass for a captured one.
    fn parse_move(&self, position: &Position, text: &str) -> Result<Move, MoveFault> {
        hub::parse_move(position, text)
            .or_else(|cause| notation::parse_move(position, text).map_err(|_| cause.into()))
    }
}

/// The board, with the king moves since which a position can recur. Hub engines expect no others.
fn pos(game: &Game, turned_board: bool) -> String {
    let first = game.moves().len() - game.quiet_plies();
    let start = game.positions()[first];
    let board = hub::position_text(&if turned_board { start.mirrored() } else { start });
    match &game.moves()[first..] {
        [] => format!("pos pos={board}"),
        moves => format!("pos pos={board} moves=\"{}\"", notation::join_moves(moves, " ")),
    }
}

/// A `level` line for each limit.
fn levels(turn: &MoveRequest<'_>) -> String {
    let seconds = |time: Duration| time.as_millis() as f64 / 1000.0;
    let time = turn.time.map(|time| match time {
        TimeGiven::Fixed(time) => format!("move-time={:.3}", seconds(time)),
        TimeGiven::Clock { left, increment, moves_to_go } => {
            let moves = moves_to_go.map(|moves| format!("moves={moves} ")).unwrap_or_default();
            // The engine will add the increment before its move, and the referee adds it after.
            let [left, increment] = [left, increment].map(seconds);
            format!("{moves}time={:.3} inc={increment:.3}", left - increment)
        }
    });
    let nodes = turn.limits.nodes.map(|nodes| format!("nodes={nodes}"));
    let depth = turn.limits.depth.map(|depth| format!("depth={depth}"));
    [depth, nodes, time].into_iter().flatten().map(|level| format!("level {level}\n")).collect()
}

fn claims(info: &Arguments<'_>) -> SearchInfo {
    let number = |key| info.number(key).ok().flatten();
    SearchInfo {
        score: number("score").map(score),
        depth: number("depth").map(|depth| depth as u32),
        nodes: number("nodes").map(|nodes| nodes as u64),
    }
}

fn score(men: f64) -> ReportedScore {
    let hundredths = ((men * 100.0).round() as i32).clamp(1 - WIN, WIN - 1);
    if hundredths.abs() <= DECISIVE {
        return ReportedScore::Cp(hundredths);
    }
    let plies = WIN - hundredths.abs();
    ReportedScore::Mate(hundredths.signum() * ((plies + 1) / 2))
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::clock::MoveLimits;

    #[test]
    fn the_board_is_sent_with_the_king_moves_alone() {
        let mut game = Game::new("B:WK32:BK1,4".parse().unwrap());
        for text in ["4-8", "32-28", "1-5"] {
            game.push(notation::parse_move(game.position(), text).unwrap());
        }
        let moves = "moves=\"32-28 1-5\"";
        assert_eq!(pos(&game, false), format!("pos pos=WBeeeeeebeeeeeeeeeeeeeeeeeeeeeeeW {moves}"));
        assert_eq!(pos(&game, true), format!("pos pos=BBeeeeeeeeeeeeeeeeeeeeeeeweeeeeeW {moves}"));
    }

    #[test]
    fn the_clock_is_sent_without_the_increment_that_the_engine_will_add() {
        let [left, increment] = [300, 500].map(Duration::from_millis);
        let turn = MoveRequest {
            game: &Game::default(),
            limits: MoveLimits { depth: 7.try_into().ok(), ..MoveLimits::default() },
            time: Some(TimeGiven::Clock { left, increment, moves_to_go: Some(3) }),
            opponents_time: None,
            patience: Duration::ZERO,
        };
        assert_eq!(levels(&turn), "level depth=7\nlevel moves=3 time=-0.200 inc=0.500\n");
    }

    #[test]
    fn a_capture_is_read_in_either_notation() {
        let position = "B:W6,7,14,15:B2".parse().unwrap();
        for text in ["2x18x6x14", "2x18x14x6", "2x9x18"] {
            assert_eq!(Hub::default().parse_move(&position, text).unwrap().to_string(), "2x9x18");
        }
        assert!(
            Hub::default()
                .parse_move(&position, "2x18")
                .unwrap_err()
                .to_string()
                .contains("2x18x7x15")
        );
    }

    #[test]
    fn scores_are_in_men_and_a_win_counts_plies() {
        use ReportedScore::{Cp, Mate};
        assert_eq!(
            [-0.29, 90.0, 99.99, 99.95, -99.96, 1e300].map(score),
            [Cp(-29), Cp(9000), Mate(1), Mate(3), Mate(-2), Mate(1)]
        );
    }
}
