//! A program that speaks the UCI-like protocol.

use std::{
    fmt::Write,
    io,
    path::{self, Path},
    process::Command,
};

use super::{
    Choice, Failure, Introduction, Player, Turn,
    process::{Process, Supervision, printable},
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

struct UciPlayer(Process);

pub(super) fn start(
    entrant: &Entrant,
    supervision: &Supervision,
) -> Result<(Box<dyn Player>, Introduction), Failure> {
    let process = command(entrant).and_then(|command| Process::spawn(command, supervision));
    let mut player = UciPlayer(process.map_err(|error| not_started(entrant, &error))?);

    let (mut name, mut declared) = (None, Vec::new());
    let wanted = || entrant.options.iter().map(|(option, _)| option);
    player.converse("uci", "uciok", |line| {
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
        player.0.send(format!("setoption name {option} value {value}"));
    }
    let mut refusal = None;
    player.converse("isready", "readyok", |line| {
        refusal = refusal.take().or_else(|| line.strip_prefix("info string error:").map(printable));
    })?;
    if let Some(cause) = refusal {
        return Err(Failure::Start(cause));
    }
    let unknown_options = wanted().filter(|option| !declared.contains(option)).cloned().collect();
    Ok((Box::new(player), Introduction { name, unknown_options }))
}

fn command(entrant: &Entrant) -> io::Result<Command> {
    // A bare name is looked for on PATH. Any other path is from the user's folder, not `dir=`.
    let path = Path::new(&entrant.path);
    let is_bare = path.components().count() == 1;
    let mut command = Command::new(if is_bare { path.to_owned() } else { path::absolute(path)? });
    command.args(&entrant.arguments).current_dir(entrant.folder.as_deref().unwrap_or("."));
    Ok(command)
}

fn not_started(entrant: &Entrant, error: &io::Error) -> Failure {
    let path = &entrant.path;
    let hint = match error.kind() {
        io::ErrorKind::NotFound if Path::new(path).is_file() && !path.contains('/') => {
            format!("; for the file in this folder write cmd=./{path}")
        }
        io::ErrorKind::NotFound if path.contains(' ') => "; give each argument as arg=".into(),
        _ => String::new(),
    };
    Failure::Start(format!("{path}: {error}{hint}"))
}

impl UciPlayer {
    /// Sends `request`, and shows `hear` each line until `answer`.
    fn converse(
        &mut self,
        request: &str,
        answer: &'static str,
        mut hear: impl FnMut(&str),
    ) -> Result<(), Failure> {
        let wait = self.0.ask(request.into(), answer, self.0.supervision.timeout);
        loop {
            match self.0.receive(&wait)?.text.as_str() {
                line if line == answer => return Ok(()),
                line => hear(line),
            }
        }
    }
}

impl Player for UciPlayer {
    fn new_game(&mut self) -> Result<(), Failure> {
        self.converse("ucinewgame\nisready", "readyok", |_| {})
    }

    fn choose(&mut self, turn: &Turn<'_>) -> Result<Choice, Failure> {
        self.0.discard_output();
        let wait = self.0.ask(request(turn), "move", turn.patience);
        let mut claims = Claims::default();
        loop {
            let line = self.0.receive(&wait)?;
            let mut words = line.text.split_whitespace();
            match words.next() {
                Some("info") => claims = updated(claims, words),
                Some("bestmove") => {
                    let mv = parse_move(turn.game.position(), words.next().unwrap_or_default());
                    let mv = mv.map_err(|error| Failure::IllegalMove(error.to_string()))?;
                    return Ok(Choice { mv, claims, elapsed: line.elapsed });
                }
                _ => {}
            }
        }
    }

    fn keeps_its_clock(&self) -> bool {
        true
    }
}

impl Drop for UciPlayer {
    fn drop(&mut self) {
        self.0.send("quit".into());
    }
}

/// The `position` and `go` lines for a turn.
fn request(turn: &Turn<'_>) -> String {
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
            add(format_args!(" btime {btime} wtime {wtime} binc {binc} winc {winc}"));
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
            request(&turn),
            "position startpos moves 9-13 21-17 5-9\n\
             go btime 9000 wtime 500 binc 900 winc 50 movestogo 3 depth 7"
        );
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
