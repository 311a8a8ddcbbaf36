//! From a line of the `uci` or `ugi` dialect to a [`Command`].

use std::{
    iter::Peekable,
    num::{IntErrorKind, ParseIntError},
    str::SplitWhitespace,
    time::Duration,
};

use crate::{
    engine::Control,
    notation::{excerpt, parse_move},
    perft,
    protocol::command::{Command, Go, Query},
    rules::{Game, Position},
};

const HELP: &str = "\
info string position startpos [moves 11-15 23-19]   set the position, or: position fen FEN
info string go depth 20 | movetime 1000 | infinite  search it; 'stop' ends a search
info string d                                       show the board and its moves
info string uci                                     list the options
info string setoption name Threads value 2          set one
info string ucinewgame, isready, ponderhit, quit    as in UCI";

type Words<'a> = Peekable<SplitWhitespace<'a>>;

pub(in crate::protocol) fn parse(name: &str, rest: Result<&str, String>) -> Command {
    match (name, rest) {
        ("position", rest) => Command::SetPosition(rest.and_then(position)),
        ("go", rest) => rest.and_then(go).unwrap_or_else(|cause| Command::Go(Err(cause))),
        (_, Err(cause)) => Command::Invalid(cause),
        ("setoption", Ok(rest)) => set_option(rest).unwrap_or_else(Command::Invalid),
        ("uci" | "ugi", _) => Command::Identify,
        ("isready", _) => Command::IsReady,
        ("ucinewgame" | "uginewgame", _) => Command::NewGame,
        ("stop", _) => Command::Stop,
        ("ponderhit", _) => Command::PonderHit,
        ("query", Ok("p1turn")) => Command::Query(Query::Turn),
        ("query", Ok("gameover")) => Command::Query(Query::GameOver),
        ("query", Ok("result")) => Command::Query(Query::Result),
        ("query", _) => Command::Invalid("expected: query p1turn|gameover|result".into()),
        ("d", _) => Command::Show,
        ("help", _) => Command::Help(HELP),
        ("quit", _) => Command::Quit,
        // GUIs send `debug` and `register` to every engine.
        ("debug" | "register", _) => Command::Nothing,
        _ => Command::Invalid(format!("unknown command '{}'; 'help' lists them", excerpt(name))),
    }
}

/// The text before the first whole word `keyword`, and the text after it if it is there.
fn split_at_word<'a>(text: &'a str, keyword: &str) -> (&'a str, Option<&'a str>) {
    let mut start = 0;
    for word in text.split_inclusive(char::is_whitespace) {
        if word.trim_end().eq_ignore_ascii_case(keyword) {
            return (text[..start].trim(), Some(text[start + word.len()..].trim()));
        }
        start += word.len();
    }
    (text, None)
}

fn set_option(text: &str) -> Result<Command, String> {
    let ("", Some(rest)) = split_at_word(text, "name") else {
        return Err("expected: setoption name NAME value VALUE".into());
    };
    let (name, value) = split_at_word(rest, "value");
    Ok(Command::SetOption { name: name.into(), value: value.unwrap_or_default().into() })
}

fn position(text: &str) -> Result<Game, String> {
    let (setup, moves) = split_at_word(text, "moves");
    let start = match split_at_word(setup, "fen") {
        ("", Some(fen)) => fen.parse::<Position>().map_err(|error| error.to_string())?,
        _ if setup.eq_ignore_ascii_case("startpos") => Position::START,
        _ => return Err("expected: position startpos|fen FEN [moves MOVE...]".into()),
    };
    let mut game = Game::new(start);
    for (text, number) in moves.unwrap_or_default().split_whitespace().zip(1..) {
        game.push(
            parse_move(game.position(), text).map_err(|error| format!("ply {number}: {error}"))?,
        );
    }
    Ok(game)
}

fn go(text: &str) -> Result<Command, String> {
    let (mut go, mut words) = (Go::default(), text.split_whitespace().peekable());
    while let Some(word) = words.next() {
        let words = &mut words;
        let time = |words| number(word, words).map(|ms| Some(Duration::from_millis(ms)));
        let count = |words| number(word, words).map(|n| n.try_into().unwrap_or(u32::MAX));
        match word.to_ascii_lowercase().as_str() {
            "btime" | "p1time" => go.times[0] = time(words)?,
            "wtime" | "p2time" => go.times[1] = time(words)?,
            "binc" | "p1inc" => go.increments[0] = time(words)?,
            "winc" | "p2inc" => go.increments[1] = time(words)?,
            "movestogo" => go.moves_to_go = Some(count(words)?).filter(|&moves| moves > 0),
            "movetime" => go.limits.move_time = time(words)?,
            "depth" => go.limits.depth = Some(count(words)?),
            "nodes" => go.limits.nodes = Some(number(word, words)?),
            "mate" => go.limits.mate = Some(count(words)?),
            "infinite" => go.control = Control::infinite(),
            "ponder" => go.control = Control::pondering(),
            "searchmoves" => {
                while let Some(mv) = words.next_if(|w| w.starts_with(|c: char| c.is_ascii_digit()))
                {
                    go.search_moves.push(mv.into());
                }
            }
            "perft" => {
                return match count(words)? {
                    depth @ ..=perft::MAX_DEPTH => {
                        Ok(Command::Perft { depth, control: Control::new() })
                    }
                    _ => Err(format!("perft goes to depth {} at most", perft::MAX_DEPTH)),
                };
            }
            _ => return Err(format!("go does not know '{}'", excerpt(word))),
        }
    }
    Ok(Command::Go(Ok(Box::new(go))))
}

/// The whole number after `keyword`. A negative one is 0, and a huge one is the largest.
fn number(keyword: &str, words: &mut Words<'_>) -> Result<u64, String> {
    let word = words.next().ok_or_else(|| format!("{keyword} needs a number"))?;
    match word.parse::<i64>().as_ref().map_err(ParseIntError::kind) {
        Ok(&number) => Ok(number.max(0) as u64),
        Err(IntErrorKind::NegOverflow) => Ok(0),
        Err(IntErrorKind::PosOverflow) => Ok(i64::MAX as u64),
        Err(_) => Err(format!("{keyword} needs a whole number, not '{}'", excerpt(word))),
    }
}
