//! Puts an engine through the cases of its protocol.

use std::{io, num::NonZero, slice, thread, time::Duration};

use super::{
    clock::{MoveLimits, TimeGiven},
    entrant::{Entrant, Interface},
    event::MatchError,
    player::{
        EngineFailure, MoveRequest, Player, PlayerFault,
        library::SavedSettings,
        process::Supervision,
        program::{GoMode, Program},
    },
    record::replay,
};
use whilter_game::rules::Game;

const SHORT: Duration = Duration::from_millis(200);
const HOUR: Duration = Duration::from_secs(3600);
const START: &str = "B:W21-32:B1-12";
/// Out of any book, with many moves, so that an engine has reason to think.
const MIDDLE_GAME: &str = "B:W18,19,21,23,24,26,29,31,32:B1,2,3,6,7,9,10,11,12";

/// A position as a FEN and moves, in which any legal answer passes.
const POSITIONS: [(&str, &str, &str); 9] = [
    ("the start", START, ""),
    ("White to move after a list of moves", START, "11-15 23-19 8-11"),
    ("a FEN with White to move", "W:W21,22,K30:B1,2,K9", ""),
    ("a compulsory capture", START, "11-15 22-18"),
    ("a multiple jump in the list of moves", "B:W6,15,31,32:B1,2", "1x10x19"),
    ("two jumps between the same squares", "B:W6,7,14,15,32:B2", ""),
    ("a jump in a circle", "B:W14,15,22,23,32:BK10", ""),
    ("a jump that ends on being crowned", "B:W26,27:B22", ""),
    ("a king's jump backwards", "B:W18,32:B1,K22", ""),
];

/// What an engine did wrong in one case.
#[derive(Debug, thiserror::Error)]
pub enum CheckFault {
    #[error(transparent)]
    Player(#[from] PlayerFault),
    #[error("gave a move that was not asked for")]
    Unasked,
    #[error("gave its move before it was told to")]
    Early,
    #[error("went on running")]
    Immortal,
}

type Exchange = fn(&mut Program, &MoveRequest<'_>) -> Result<(), CheckFault>;

enum Test {
    /// It must give a legal move in time.
    Move { game: Game, limits: MoveLimits, time: Option<TimeGiven> },
    /// For programs alone.
    Exchange(Exchange),
}

/// Tells `report` of each case in turn, and of its fault if it has one. `margin` is the time that
/// an answer may take beyond what the case allows.
pub fn check(
    mut engine: Entrant,
    supervision: &Supervision,
    margin: Duration,
    mut report: impl FnMut(&str, Option<&CheckFault>) -> io::Result<()>,
) -> Result<(), MatchError> {
    let saved = SavedSettings::read(slice::from_mut(&mut engine), supervision, None)?;
    let mut examine = || -> Result<(), MatchError> {
        let start = || Player::start(&engine, supervision).map_err(EngineFailure::of(&engine));
        let (player, handshake) = start()?;
        report("the greeting and the options", None)?;
        let can_ponder =
            engine.ponders || handshake.defaults.keys().any(|it| it.eq_ignore_ascii_case("ponder"));
        let mut running = Some(player);
        for (name, test) in cases(engine.dialect, can_ponder) {
            let mut player =
                running.take().map_or_else(|| start().map(|(player, _)| player), Ok)?;
            let patience = if engine.is_library() { supervision.timeout } else { margin };
            let fault = run(&test, &mut player, patience, supervision.timeout).err();
            if supervision.cancel.is_cancelled() {
                break;
            }
            report(name, fault.as_ref())?;
            running = fault.is_none().then_some(player);
        }
        Ok(())
    };
    let examined = examine();
    saved.restore().pop().map_or(examined, |failure| Err(failure.into()))
}

fn run(
    test: &Test,
    player: &mut Player,
    margin: Duration,
    timeout: Duration,
) -> Result<(), CheckFault> {
    player.new_game()?;
    let middle_game = game(MIDDLE_GAME, "");
    let turn = MoveRequest {
        game: &middle_game,
        limits: MoveLimits::default(),
        time: Some(clock(None)),
        opponents_time: Some(TimeGiven::Clock {
            left: HOUR,
            increment: Duration::ZERO,
            moves_to_go: None,
        }),
        patience: SHORT + margin,
    };
    match (test, player) {
        (&Test::Move { ref game, limits, time }, player) => {
            let patience = if time.is_some() { turn.patience } else { timeout };
            player.choose(&MoveRequest { game, limits, time, patience, ..turn })?;
        }
        (Test::Exchange(exchange), Player::Program(program)) => exchange(program, &turn)?,
        (Test::Exchange(_), Player::Library(_)) => {}
    }
    Ok(())
}

fn clock(moves_to_go: Option<u32>) -> TimeGiven {
    TimeGiven::Clock { left: SHORT, increment: Duration::ZERO, moves_to_go }
}

fn game(fen: &str, moves: &str) -> Game {
    replay(fen, moves.split_whitespace()).expect("the tests run every case")
}

/// Long enough to overflow a small buffer: each side plays its first move that does not end it.
fn long_game() -> Game {
    let mut game = Game::default();
    while let Some(next) = game.position().legal_moves().into_iter().find_map(|mv| {
        let mut next = game.clone();
        next.push(mv);
        next.outcome().is_none().then_some(next)
    }) {
        game = next;
    }
    game
}

fn cases(dialect: Interface, can_ponder: bool) -> Vec<(&'static str, Test)> {
    let timed = |game, time| Test::Move { game, limits: MoveLimits::default(), time: Some(time) };
    let untimed = |limits| Test::Move { game: game(MIDDLE_GAME, ""), limits, time: None };
    let empty =
        TimeGiven::Clock { left: Duration::ZERO, increment: Duration::ZERO, moves_to_go: None };
    let mut cases =
        Vec::from(POSITIONS.map(|(name, fen, moves)| (name, timed(game(fen, moves), clock(None)))));
    cases.extend([
        ("a long game", timed(long_game(), clock(None))),
        ("Black's clock", timed(game(MIDDLE_GAME, ""), clock(None))),
        ("White's clock", timed(game(MIDDLE_GAME, "1-5"), clock(None))),
        (
            "the last move before the clock is refilled",
            timed(game(MIDDLE_GAME, ""), clock(Some(1))),
        ),
        ("an empty clock", timed(game(MIDDLE_GAME, ""), empty)),
        ("a fixed time", timed(game(MIDDLE_GAME, ""), TimeGiven::Fixed(SHORT))),
    ]);
    if dialect == Interface::Checkerboard {
        return cases;
    }
    cases.extend([
        ("a fixed depth", untimed(MoveLimits { depth: NonZero::new(3), ..MoveLimits::default() })),
        (
            "a fixed number of nodes",
            untimed(MoveLimits { nodes: NonZero::new(1000), ..MoveLimits::default() }),
        ),
        ("one move for each search", Test::Exchange(moves_once)),
        ("an unknown command", Test::Exchange(|program, turn| ignores("xyzzy", program, turn))),
        ("stop with no search", Test::Exchange(|program, turn| ignores("stop", program, turn))),
        ("an endless search, a ping and stop", Test::Exchange(searches_until_stopped)),
    ]);
    if can_ponder && dialect != Interface::Ugi {
        cases.push((
            "pondering on the right move",
            Test::Exchange(|program, turn| ponders(turn.game, program, turn)),
        ));
        cases.push((
            "pondering on a wrong move",
            Test::Exchange(|program, turn| ponders(&game(MIDDLE_GAME, "1-5"), program, turn)),
        ));
    }
    cases.push(("quit", Test::Exchange(quits)));
    cases
}

/// Fails with `fault` if the engine gives a move within a moment.
fn keeps_quiet(program: &mut Program, fault: CheckFault) -> Result<(), CheckFault> {
    thread::sleep(SHORT / 2);
    if program.ping()? { Err(fault) } else { Ok(()) }
}

fn moves_once(program: &mut Program, turn: &MoveRequest<'_>) -> Result<(), CheckFault> {
    program.choose(turn)?;
    keeps_quiet(program, CheckFault::Unasked)
}

fn ignores(command: &str, program: &mut Program, turn: &MoveRequest<'_>) -> Result<(), CheckFault> {
    program.send(command);
    keeps_quiet(program, CheckFault::Unasked)?;
    Ok(program.choose(turn).map(drop)?)
}

fn searches_until_stopped(program: &mut Program, turn: &MoveRequest<'_>) -> Result<(), CheckFault> {
    program.begin(turn, GoMode::Infinite);
    keeps_quiet(program, CheckFault::Early)?;
    Ok(program.stop(turn.game.position(), turn.patience).map(drop)?)
}

fn ponders(game: &Game, program: &mut Program, turn: &MoveRequest<'_>) -> Result<(), CheckFault> {
    program.ponder(&MoveRequest { game, ..*turn });
    keeps_quiet(program, CheckFault::Early)?;
    moves_once(program, turn)
}

fn quits(program: &mut Program, turn: &MoveRequest<'_>) -> Result<(), CheckFault> {
    if program.quits(turn.patience) { Ok(()) } else { Err(CheckFault::Immortal) }
}
