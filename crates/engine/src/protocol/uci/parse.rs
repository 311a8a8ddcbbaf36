//! From a line of the `uci` or `ugi` dialect to a [`Command`].

use std::{
    iter::Peekable,
    num::{IntErrorKind, ParseIntError},
    str::SplitWhitespace,
    time::Duration,
};

use crate::{
    engine::Control,
    perft,
    protocol::{
        command::{Command, Go, Parsed, Query},
        lines::InputLine,
        refusal::Refusal,
    },
};
use whilter_game::{
    notation::{excerpt, parse_move},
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

/// As UCI asks, a command is obeyed even if unknown words come before it.
pub(in crate::protocol) fn parse(line: &InputLine) -> Parsed {
    let mut unknown = None;
    for (word, rest) in line.words() {
        if let Some(Parsed { command, complaint }) = command(&word, rest) {
            return Parsed { command, complaint: unknown.or(complaint) };
        }
        unknown.get_or_insert_with(|| Refusal::UnknownCommand(excerpt(&word)));
    }
    Parsed { command: Command::Nothing, complaint: unknown }
}

/// `None` if `name` is no command.
fn command(name: &str, rest: Result<&str, Refusal>) -> Option<Parsed> {
    let command = match name {
        "go" => {
            return Some(rest.and_then(go).unwrap_or_else(|cause| Command::Go(Err(cause)).into()));
        }
        "position" => Command::SetPosition(rest.and_then(position)),
        "setoption" => rest.and_then(set_option).unwrap_or_else(Command::Invalid),
        "query" => rest.and_then(query).map_or_else(Command::Invalid, Command::Query),
        // GUIs send `debug` and `register` to every engine.
        "debug" | "register" => Command::Nothing,
        _ => {
            let command = one_word_command(name)?;
            let extra = rest.map(|rest| rest.split_whitespace().next());
            let complaint = extra.map_or_else(Some, |word| Some(unknown_word(name, word?)));
            return Some(Parsed { command, complaint });
        }
    };
    Some(command.into())
}

fn one_word_command(name: &str) -> Option<Command> {
    Some(match name {
        "uci" | "ugi" => Command::Identify,
        "isready" => Command::IsReady,
        "ucinewgame" | "uginewgame" => Command::NewGame,
        "stop" => Command::Stop,
        "ponderhit" => Command::PonderHit,
        "d" => Command::Show,
        "help" => Command::Help(HELP),
        "quit" => Command::Quit,
        _ => return None,
    })
}

fn unknown_word(command: &str, word: &str) -> Refusal {
    Refusal::UnknownWord { command: command.into(), word: excerpt(word) }
}

fn query(text: &str) -> Result<Query, Refusal> {
    match text {
        "p1turn" => Ok(Query::Turn),
        "gameover" => Ok(Query::GameOver),
        "result" => Ok(Query::Result),
        _ => Err(Refusal::Expected("query p1turn|gameover|result")),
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

fn set_option(text: &str) -> Result<Command, Refusal> {
    let ("", Some(rest)) = split_at_word(text, "name") else {
        return Err(Refusal::Expected("setoption name NAME value VALUE"));
    };
    let (name, value) = split_at_word(rest, "value");
    Ok(Command::SetOption { name: name.into(), value: value.unwrap_or_default().into() })
}

fn position(text: &str) -> Result<Game, Refusal> {
    let (setup, moves) = split_at_word(text, "moves");
    let start = match split_at_word(setup, "fen") {
        ("", Some(fen)) => fen.parse()?,
        _ if setup.eq_ignore_ascii_case("startpos") => Position::START,
        _ => return Err(Refusal::Expected("position startpos|fen FEN [moves MOVE...]")),
    };
    let mut game = Game::new(start);
    for (text, ply) in moves.unwrap_or_default().split_whitespace().zip(1..) {
        game.push(parse_move(game.position(), text).map_err(|cause| Refusal::Move { ply, cause })?);
    }
    Ok(game)
}

fn go(text: &str) -> Result<Parsed, Refusal> {
    let mut go = Go::default();
    let mut complaint = None;
    let mut words = text.split_whitespace().peekable();
    while let Some(word) = words.next() {
        if word.eq_ignore_ascii_case("perft") {
            let depth = u32::try_from(number(word, &mut words)?).ok();
            let depth =
                depth.filter(|&depth| depth <= perft::MAX_DEPTH).ok_or(Refusal::PerftTooDeep)?;
            let complaint = complaint.or(words.next().map(|word| unknown_word("go perft", word)));
            return Ok(Parsed {
                command: Command::Perft { depth, control: Control::new() },
                complaint,
            });
        }
        complaint = complaint.or(read_limit(&mut go, word, &mut words).err());
    }
    go.has_fault = complaint.is_some();
    Ok(Parsed { command: Command::Go(Ok(Box::new(go))), complaint })
}

/// Adds the limit that starts with `word` to `go`.
fn read_limit(go: &mut Go, word: &str, words: &mut Words<'_>) -> Result<(), Refusal> {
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
        "infinite" => (go.control, go.is_analysis) = (Control::infinite(), true),
        "ponder" => go.control = Control::pondering(),
        "searchmoves" => {
            while let Some(mv) = words.next_if(|w| w.starts_with(|c: char| c.is_ascii_digit())) {
                go.search_moves.push(mv.into());
            }
        }
        _ => return Err(unknown_word("go", word)),
    }
    Ok(())
}

/// The whole number after `keyword`. A negative one is 0, and a huge one is the largest. Any other
/// word is left unread, since it may be the next keyword.
fn number(keyword: &str, words: &mut Words<'_>) -> Result<u64, Refusal> {
    let word = words.peek().copied().unwrap_or_default();
    let number = match word.parse::<i64>().as_ref().map_err(ParseIntError::kind) {
        Ok(&number) => number.max(0) as u64,
        Err(IntErrorKind::NegOverflow) => 0,
        Err(IntErrorKind::PosOverflow) => i64::MAX as u64,
        Err(_) => return Err(Refusal::NoNumber { keyword: keyword.into(), word: excerpt(word) }),
    };
    words.next();
    Ok(number)
}
