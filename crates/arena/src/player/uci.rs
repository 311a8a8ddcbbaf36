//! A program that speaks the UCI-like protocol, or UGI, which has other words for the same.

use std::{collections::BTreeMap, fmt::Write, str::FromStr};

use super::{
    Failure, Introduction, Turn,
    process::{Supervision, printable},
    program::{Heard, MOST_OPTIONS, Mode, Program, Protocol, Words},
};
use crate::{
    clock::Allowance,
    entrant::{Entrant, switch},
    record::{ClaimedScore, Claims},
};
use whilter_game::{
    notation::parse_move,
    rules::{Color, Position},
};

/// UCI or UGI, by the words in which they differ.
pub(super) struct Uci {
    greeting: &'static str,
    introduced: &'static str,
    words: Words,
    /// What starts the names of Black's and of White's clock.
    sides: [&'static str; 2],
}

pub(super) const UCI: Uci = Uci {
    greeting: "uci",
    introduced: "uciok",
    words: Words {
        ping: "isready",
        pong: "readyok",
        new_game: "ucinewgame",
        ponder_hit: "ponderhit",
    },
    sides: ["b", "w"],
};
pub(super) const UGI: Uci = Uci {
    greeting: "ugi",
    introduced: "ugiok",
    words: Words { new_game: "uginewgame", ..UCI.words },
    sides: ["p1", "p2"],
};

/// What an `option` line says after the name.
struct Declared {
    is_switch: bool,
    default: Option<String>,
}

pub(super) fn start(
    entrant: &Entrant,
    supervision: &Supervision,
    protocol: Uci,
) -> Result<(Program, Introduction), Failure> {
    let Uci { greeting, introduced, .. } = protocol;
    let mut program = Program::start(entrant, supervision, protocol)?;
    let mut introduction = Introduction::default();
    let mut declared = BTreeMap::new();
    program.converse(greeting, introduced, |line, _| {
        if let Some(name) = line.strip_prefix("id name ") {
            introduction.name = Some(printable(name));
        } else if declared.len() < MOST_OPTIONS {
            declared.extend(declaration(line));
        }
    })?;

    for (option, value) in &entrant.options {
        let found = declared.iter().find(|(name, _)| name.eq_ignore_ascii_case(option));
        // Many engines take any value of a switch but `true` to mean `false`.
        let is_on = switch(value).filter(|_| found.is_some_and(|(_, option)| option.is_switch));
        let value = is_on.map_or(value.clone(), |is_on| is_on.to_string());
        program.send(format!("setoption name {option} value {value}"));
        if found.is_none() {
            introduction.unknown_options.push(option.clone());
        }
    }
    program.finish_setting_up("isready", "readyok")?;
    declared.retain(|name, _| {
        !entrant.options.iter().any(|(given, _)| given.eq_ignore_ascii_case(name))
    });
    introduction.defaults =
        declared.into_iter().filter_map(|(name, it)| Some((name, it.default?))).collect();
    Ok((program, introduction))
}

fn declaration(line: &str) -> Option<(String, Declared)> {
    let (name, rest) = line.strip_prefix("option name ")?.split_once(" type ")?;
    let default = rest.split_once(" default ").map(|(_, rest)| {
        let words =
            rest.split_whitespace().take_while(|word| !["min", "max", "var"].contains(word));
        printable(&Vec::from_iter(words).join(" "))
    });
    Some((printable(name), Declared { is_switch: rest.starts_with("check"), default }))
}

impl Protocol for Uci {
    fn words(&self) -> &Words {
        &self.words
    }

    fn request(&self, turn: &Turn<'_>, mode: Mode) -> String {
        request(turn, mode, self.sides)
    }

    fn hear(&self, line: &str, position: &Position) -> Option<Heard> {
        if let Some(cause) = line.strip_prefix("info string error:") {
            return Some(Heard::Error(printable(cause)));
        }
        let mut words = line.split_whitespace();
        match words.next()? {
            "bestmove" => {
                let best = parse_move(position, words.next().unwrap_or_default());
                let after = best.as_ref().ok().map(|&best| position.play(best));
                let expected = words.skip_while(|&word| word != "ponder").nth(1);
                let expected =
                    after.zip(expected).and_then(|(after, text)| parse_move(&after, text).ok());
                Some(Heard::Move { best: best.map_err(Into::into), expected })
            }
            "info" => info(words).map(Heard::Info),
            _ => None,
        }
    }
}

/// The `position` and `go` lines for a turn.
fn request(turn: &Turn<'_>, mode: Mode, [b, w]: [&str; 2]) -> String {
    let mut text = match turn.game.start() {
        &Position::START => "position startpos".into(),
        start => format!("position fen {start}"),
    };
    let mut add = |words: std::fmt::Arguments<'_>| _ = text.write_fmt(words);
    for (ply, mv) in turn.game.moves().iter().enumerate() {
        add(format_args!("{} {mv}", if ply == 0 { " moves" } else { "" }));
    }
    match mode {
        Mode::Think => add(format_args!("\ngo")),
        Mode::Ponder => add(format_args!("\ngo ponder")),
        Mode::Infinite => return text + "\ngo infinite",
    }
    match turn.time {
        Some(Allowance::Clock { left, increment, moves_to_go }) => {
            let ours = [left, increment];
            // Engines expect two clocks, even against an opponent that has none.
            let theirs = match turn.opponents_time {
                Some(Allowance::Clock { left, increment, .. }) => [left, increment],
                _ => ours,
            };
            let is_black = turn.game.position().turn() == Color::Black;
            let clocks = if is_black { [ours, theirs] } else { [theirs, ours] };
            let [[btime, binc], [wtime, winc]] =
                clocks.map(|side| side.map(|time| time.as_millis()));
            add(format_args!(" {b}time {btime} {w}time {wtime} {b}inc {binc} {w}inc {winc}"));
            moves_to_go.inspect(|moves| add(format_args!(" movestogo {moves}")));
        }
        Some(Allowance::Fixed(time)) => add(format_args!(" movetime {}", time.as_millis())),
        None => {}
    }
    turn.limits.nodes.inspect(|nodes| add(format_args!(" nodes {nodes}")));
    turn.limits.depth.inspect(|depth| add(format_args!(" depth {depth}")));
    text
}

/// What an `info` line says, unless it is about another line than the best.
fn info<'a>(mut words: impl Iterator<Item = &'a str>) -> Option<Claims> {
    fn number<T: FromStr>(word: Option<&str>) -> Option<T> {
        word?.parse().ok()
    }
    let mut claims = Claims::default();
    let mut is_bound = false;
    while let Some(word) = words.next() {
        match word {
            "depth" => claims.depth = number(words.next()),
            "nodes" => claims.nodes = number(words.next()),
            "cp" => claims.score = number(words.next()).map(ClaimedScore::Cp),
            "mate" => claims.score = number(words.next()).map(ClaimedScore::Mate),
            "lowerbound" | "upperbound" => is_bound = true,
            "multipv" if words.next() != Some("1") => return None,
            "string" => break,
            _ => {}
        }
    }
    claims.score.take_if(|_| is_bound);
    Some(claims)
}

#[cfg(test)]
mod tests {
    use std::time::Duration;

    use super::*;
    use crate::clock::Limits;
    use whilter_game::ballots::Deck;

    #[test]
    fn each_colour_is_sent_its_own_clock() {
        let clock = |left, moves_to_go| {
            let [left, increment] = [left, left / 10].map(Duration::from_millis);
            Some(Allowance::Clock { left, increment, moves_to_go })
        };
        let turn = Turn {
            game: &Deck::ThreeMove.ballots()[0],
            limits: Limits { depth: 7.try_into().ok(), ..Limits::default() },
            time: clock(500, Some(3)),
            opponents_time: clock(9000, None),
            patience: Duration::ZERO,
        };
        assert_eq!(
            UCI.request(&turn, Mode::Think),
            "position startpos moves 9-13 21-17 5-9\n\
             go btime 9000 wtime 500 binc 900 winc 50 movestogo 3 depth 7"
        );
        assert!(
            UGI.request(&turn, Mode::Think)
                .contains("go p1time 9000 p2time 500 p1inc 900 p2inc 50 ")
        );
    }

    #[test]
    fn only_an_exact_score_of_the_best_line_counts() {
        let info = |line: &str| info(line.split(' '));
        let score = Some(ClaimedScore::Mate(-4));
        let claims = Claims { score, depth: Some(9), nodes: Some(70) };
        assert_eq!(info("depth 9 multipv 1 score mate -4 nodes 70 pv 1-5"), Some(claims));
        assert_eq!(info("depth 10 multipv 2 score cp 3 pv 1-6"), None);
        for line in ["string depth 99", "score cp 900 lowerbound", "score upperbound cp 9"] {
            assert_eq!(info(line), Some(Claims::default()), "{line}");
        }
    }
}
