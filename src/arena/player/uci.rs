//! A program that speaks the UCI-like protocol, or UGI, which has other words for the same.

use std::fmt::Write;

use super::{
    Choice, Failure, Introduction, Player, Turn,
    process::{Supervision, printable},
    program::Program,
};
use crate::{
    arena::{
        clock::Allowance,
        entrant::Entrant,
        record::{ClaimedScore, Claims},
    },
    notation::parse_move,
    rules::{Color, Position},
};

/// The words in which UCI and UGI differ.
pub(super) struct Vocabulary {
    greeting: &'static str,
    introduced: &'static str,
    new_game: &'static str,
    /// What starts the names of Black's and of White's clock.
    sides: [&'static str; 2],
}

pub(super) const UCI: Vocabulary =
    Vocabulary { greeting: "uci", introduced: "uciok", new_game: "ucinewgame", sides: ["b", "w"] };
pub(super) const UGI: Vocabulary = Vocabulary {
    greeting: "ugi",
    introduced: "ugiok",
    new_game: "uginewgame",
    sides: ["p1", "p2"],
};

struct UciPlayer {
    program: Program,
    vocabulary: &'static Vocabulary,
}

pub(super) fn start(
    entrant: &Entrant,
    supervision: &Supervision,
    vocabulary: &'static Vocabulary,
) -> Result<(Box<dyn Player>, Introduction), Failure> {
    let mut program = Program::start(entrant, supervision)?;

    let (mut name, mut declared) = (None, Vec::new());
    let wanted = || entrant.options.iter().map(|(option, _)| option);
    program.converse(vocabulary.greeting, vocabulary.introduced, |line| {
        if let Some(given) = line.strip_prefix("id name ") {
            name = Some(printable(given));
        } else if let Some((option, _)) =
            line.strip_prefix("option name ").and_then(|rest| rest.split_once(" type "))
        {
            declared.extend(wanted().filter(|wanted| wanted.eq_ignore_ascii_case(option.trim())));
            declared.dedup();
        }
    })?;

    for (option, value) in &entrant.options {
        program.send(format!("setoption name {option} value {value}"));
    }
    let mut refusal = None;
    program.converse("isready", "readyok", |line| {
        refusal = refusal.take().or_else(|| line.strip_prefix("info string error:").map(printable));
    })?;
    if let Some(cause) = refusal {
        return Err(Failure::Start(cause));
    }
    let unknown_options = wanted().filter(|option| !declared.contains(option)).cloned().collect();
    Ok((Box::new(UciPlayer { program, vocabulary }), Introduction { name, unknown_options }))
}

impl Player for UciPlayer {
    fn new_game(&mut self) -> Result<(), Failure> {
        self.program.send(self.vocabulary.new_game.into());
        self.program.converse("isready", "readyok", |_| {})
    }

    fn choose(&mut self, turn: &Turn<'_>) -> Result<Choice, Failure> {
        self.program.search(request(turn, self.vocabulary), turn, |line, claims| {
            let mut words = line.split_whitespace();
            match words.next()? {
                "bestmove" => {
                    let mv = parse_move(turn.game.position(), words.next().unwrap_or_default());
                    return Some(mv.map_err(|error| error.to_string()));
                }
                "info" => *claims = updated(*claims, words),
                _ => {}
            }
            None
        })
    }

    fn keeps_its_clock(&self) -> bool {
        true
    }
}

/// The `position` and `go` lines for a turn.
fn request(turn: &Turn<'_>, vocabulary: &Vocabulary) -> String {
    let mut text = match turn.game.start() {
        &Position::START => "position startpos".into(),
        start => format!("position fen {start}"),
    };
    let mut add = |words: std::fmt::Arguments<'_>| _ = text.write_fmt(words);
    for (ply, mv) in turn.game.moves().iter().enumerate() {
        add(format_args!("{} {mv}", if ply == 0 { " moves" } else { "" }));
    }
    add(format_args!("\ngo"));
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
            let [b, w] = vocabulary.sides;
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

/// `claims` with what an `info` line says about the best move.
fn updated<'a>(claims: Claims, mut words: impl Iterator<Item = &'a str>) -> Claims {
    fn number<T: std::str::FromStr>(word: Option<&str>) -> Option<T> {
        word?.parse().ok()
    }
    let mut new = claims;
    while let Some(word) = words.next() {
        match word {
            "depth" => new.depth = number(words.next()),
            "nodes" => new.nodes = number(words.next()),
            "cp" => new.score = number(words.next()).map(ClaimedScore::Cp),
            "mate" => new.score = number(words.next()).map(ClaimedScore::Mate),
            "multipv" if words.next() != Some("1") => return claims,
            "pv" | "string" => break,
            _ => {}
        }
    }
    new
}

#[cfg(test)]
mod tests {
    use std::time::Duration;

    use super::*;
    use crate::{arena::clock::Limits, ballots::Deck};

    #[test]
    fn each_colour_is_sent_its_own_clock() {
        let clock = |left, moves_to_go| {
            let [left, increment] = [left, left / 10].map(Duration::from_millis);
            Some(Allowance::Clock { left, increment, moves_to_go })
        };
        let turn = Turn {
            game: &Deck::ThreeMove.ballots()[0],
            limits: &Limits { depth: 7.try_into().ok(), ..Limits::default() },
            time: clock(500, Some(3)),
            opponents_time: clock(9000, None),
            patience: Duration::ZERO,
        };
        assert_eq!(
            request(&turn, &UCI),
            "position startpos moves 9-13 21-17 5-9\n\
             go btime 9000 wtime 500 binc 900 winc 50 movestogo 3 depth 7"
        );
        assert!(request(&turn, &UGI).contains("go p1time 9000 p2time 500 p1inc 900 p2inc 50 "));
    }

    #[test]
    fn only_the_best_line_counts() {
        let lines = [
            "depth 9 multipv 1 score mate -4 nodes 70 pv 1-5",
            "depth 10 multipv 2 score cp 3 pv 1-6",
            "string depth 99",
        ];
        let claims = lines.iter().fold(Claims::default(), |c, line| updated(c, line.split(' ')));
        let score = Some(ClaimedScore::Mate(-4));
        assert_eq!(claims, Claims { score, depth: Some(9), nodes: Some(70) });
    }
}
