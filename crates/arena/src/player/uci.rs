//! A program that speaks the UCI-like protocol, or UGI, which has other words for the same.

use std::{fmt::Write, str::FromStr};

use super::{
    Handshake, MoveRequest,
    failure::{MoveFault, StartError},
    options::{DeclaredOption, DeclaredOptions},
    process::printable,
    program::{EngineMessage, GoMode, Keywords, Protocol},
};
use crate::{
    clock::TimeGiven,
    entrant::OptionValue,
    record::{ReportedScore, SearchInfo},
};
use whilter_game::{
    notation::parse_move,
    rules::{Color, Move, Position},
};

/// UCI or UGI, by the words in which they differ.
pub(super) struct Uci {
    words: Keywords,
    /// What starts the names of Black's and of White's clock.
    sides: [&'static str; 2],
}

pub(super) const UCI: Uci = Uci {
    words: Keywords {
        greeting: ["uci", "uciok"],
        init: ["isready", "readyok"],
        ping: ["isready", "readyok"],
        new_game: "ucinewgame",
        ponder_hit: "ponderhit",
    },
    sides: ["b", "w"],
};
pub(super) const UGI: Uci = Uci {
    words: Keywords { greeting: ["ugi", "ugiok"], new_game: "uginewgame", ..UCI.words },
    sides: ["p1", "p2"],
};

fn declaration(line: &str) -> Option<DeclaredOption> {
    let (name, rest) = line.strip_prefix("option name ")?.split_once(" type ")?;
    let default = rest.split_once(" default ").map(|(_, rest)| {
        let words =
            rest.split_whitespace().take_while(|word| !["min", "max", "var"].contains(word));
        Vec::from_iter(words).join(" ")
    });
    let is_switch = rest.starts_with("check");
    Some(DeclaredOption { name: printable(name), default, is_switch, choices: Vec::new() })
}

impl Protocol for Uci {
    fn words(&self) -> Keywords {
        self.words
    }

    fn settings(
        &mut self,
        declared: &DeclaredOptions,
        given: &[OptionValue],
        handshake: &mut Handshake,
    ) -> Result<Vec<String>, StartError> {
        let line = |(name, value)| format!("setoption name {name} value {value}");
        Ok(declared.spell(given, handshake).into_iter().map(line).collect())
    }

    fn request(&self, turn: &MoveRequest<'_>, mode: GoMode) -> String {
        let [b, w] = self.sides;
        let mut text = match turn.game.start() {
            &Position::START => "position startpos".into(),
            start => format!("position fen {start}"),
        };
        let mut add = |words: std::fmt::Arguments<'_>| _ = text.write_fmt(words);
        for (ply, mv) in turn.game.moves().iter().enumerate() {
            add(format_args!("{} {mv}", if ply == 0 { " moves" } else { "" }));
        }
        match mode {
            GoMode::Think => add(format_args!("\ngo")),
            GoMode::Ponder => add(format_args!("\ngo ponder")),
            GoMode::Infinite => return text + "\ngo infinite",
        }
        match turn.time {
            Some(TimeGiven::Clock { left, increment, moves_to_go }) => {
                let ours = [left, increment];
                // Engines expect two clocks, even against an opponent that has none.
                let theirs = match turn.opponents_time {
                    Some(TimeGiven::Clock { left, increment, .. }) => [left, increment],
                    _ => ours,
                };
                let is_black = turn.game.position().turn() == Color::Black;
                let clocks = if is_black { [ours, theirs] } else { [theirs, ours] };
                let [[btime, binc], [wtime, winc]] =
                    clocks.map(|side| side.map(|time| time.as_millis()));
                add(format_args!(" {b}time {btime} {w}time {wtime} {b}inc {binc} {w}inc {winc}"));
                moves_to_go.inspect(|moves| add(format_args!(" movestogo {moves}")));
            }
            Some(TimeGiven::Fixed(time)) => add(format_args!(" movetime {}", time.as_millis())),
            None => {}
        }
        turn.limits.nodes.inspect(|nodes| add(format_args!(" nodes {nodes}")));
        turn.limits.depth.inspect(|depth| add(format_args!(" depth {depth}")));
        text
    }

    fn hear(&self, line: &str) -> Option<EngineMessage> {
        if let Some(cause) = line.strip_prefix("info string error:") {
            return Some(EngineMessage::Error(printable(cause)));
        }
        let mut words = line.split_whitespace();
        match words.next()? {
            "id" => line.strip_prefix("id name ").map(printable).map(EngineMessage::Name),
            "option" => declaration(line).map(EngineMessage::Declaration),
            "info" => info(words).map(EngineMessage::Info),
            "bestmove" => {
                let moves = [words.next(), words.skip_while(|&word| word != "ponder").nth(1)];
                Some(EngineMessage::Moves(moves.map(|text| text.unwrap_or_default().into())))
            }
            _ => None,
        }
    }

    fn parse_move(&self, position: &Position, text: &str) -> Result<Move, MoveFault> {
        Ok(parse_move(position, text)?)
    }
}

/// What an `info` line says, unless it is about another line than the best.
fn info<'a>(mut words: impl Iterator<Item = &'a str>) -> Option<SearchInfo> {
    fn number<T: FromStr>(word: Option<&str>) -> Option<T> {
        word?.parse().ok()
    }
    let mut claims = SearchInfo::default();
    let mut is_bound = false;
    while let Some(word) = words.next() {
        match word {
            "depth" => claims.depth = number(words.next()),
            "nodes" => claims.nodes = number(words.next()),
            "cp" => claims.score = number(words.next()).map(ReportedScore::Cp),
            "mate" => claims.score = number(words.next()).map(ReportedScore::Mate),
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
    use crate::clock::MoveLimits;
    use whilter_game::ballots::Deck;

    #[test]
    fn each_colour_is_sent_its_own_clock() {
        let clock = |left, moves_to_go| {
            let [left, increment] = [left, left / 10].map(Duration::from_millis);
            Some(TimeGiven::Clock { left, increment, moves_to_go })
        };
        let turn = MoveRequest {
            game: &Deck::ThreeMove.ballots()[0],
            limits: MoveLimits { depth: 7.try_into().ok(), ..MoveLimits::default() },
            time: clock(500, Some(3)),
            opponents_time: clock(9000, None),
            patience: Duration::ZERO,
        };
        assert_eq!(
            UCI.request(&turn, GoMode::Think),
            "position startpos moves 9-13 21-17 5-9\n\
             go btime 9000 wtime 500 binc 900 winc 50 movestogo 3 depth 7"
        );
        assert!(
            UGI.request(&turn, GoMode::Think)
                .contains("go p1time 9000 p2time 500 p1inc 900 p2inc 50 ")
        );
    }

    #[test]
    fn only_an_exact_score_of_the_best_line_counts() {
        let info = |line: &str| info(line.split(' '));
        let score = Some(ReportedScore::Mate(-4));
        let claims = SearchInfo { score, depth: Some(9), nodes: Some(70) };
        assert_eq!(info("depth 9 multipv 1 score mate -4 nodes 70 pv 1-5"), Some(claims));
        assert_eq!(info("depth 10 multipv 2 score cp 3 pv 1-6"), None);
        for line in ["string depth 99", "score cp 900 lowerbound", "score upperbound cp 9"] {
            assert_eq!(info(line), Some(SearchInfo::default()), "{line}");
        }
    }
}
