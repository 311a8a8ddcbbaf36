//! Checking a composed problem: is its result right, and is its solution the only one?

use std::{collections::HashMap, fmt};

use super::{Proof, Prover};
use whilter_engine::{Control, Limits};
use whilter_game::{
    input::Entry,
    notation::pdn::{GameResult, Record},
    rules::{Color, Game, Move, Position},
};
use whilter_tables::Wdl;

/// How many plies another move may take to come back to the solution.
const DETOUR_PLIES: u32 = 8;
/// Each side question gets this fraction of the problem's limits, or what is left of them.
const SIDE_QUESTIONS: u32 = 8;

/// A position, with what its author claims.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Problem {
    /// The position, and as much of the solution as is given.
    pub solution: Game,
    /// The result for the side to move, if one is stated.
    pub stated: Option<Wdl>,
}

impl From<&Record> for Problem {
    fn from(record: &Record) -> Self {
        let for_black = match record.result() {
            GameResult::BlackWins => Some(Wdl::Win),
            GameResult::WhiteWins => Some(Wdl::Loss),
            GameResult::Draw => Some(Wdl::Draw),
            GameResult::Unknown => None,
        };
        let black_moves = record.start().turn() == Color::Black;
        let stated = for_black.map(|value| if black_moves { value } else { -value });
        // A board that is set up afresh begins another problem.
        let mut solution = Game::new(*record.start());
        let _ = record.moves().try_for_each(|mv| solution.play(mv));
        Self { solution, stated }
    }
}

impl From<&Entry> for Problem {
    /// A game's moves are its solution. A line's moves lead to the problem, and one of the words
    /// `win`, `draw` and `loss` beside it states the result.
    fn from(entry: &Entry) -> Self {
        if entry.is_game() {
            return Self::from(&entry.record);
        }
        let named = |word: &str| {
            let mut values = [Wdl::Win, Wdl::Draw, Wdl::Loss].into_iter();
            values.find(|value| word.eq_ignore_ascii_case(&value.to_string()))
        };
        let stated = entry.claims.split(|c: char| !c.is_alphabetic()).find_map(named);
        Self { solution: Game::new(*entry.record.game().position()), stated }
    }
}

/// What an audit makes of a problem.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub enum Verdict {
    /// The result is right, and only one first move leads to it.
    Sound,
    /// The result is right, but there is a second key.
    Cooked,
    /// The stated result is wrong, or a move of the solution throws it away.
    Refuted,
    /// The limits ran out first.
    Unproven,
}

impl Verdict {
    /// Every verdict.
    pub const ALL: [Self; 4] = [Self::Sound, Self::Cooked, Self::Refuted, Self::Unproven];
}

impl fmt::Display for Verdict {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.pad(match self {
            Self::Sound => "sound",
            Self::Cooked => "cooked",
            Self::Refuted => "refuted",
            Self::Unproven => "unproven",
        })
    }
}

/// How a move that keeps the result relates to the solution.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub enum Kind {
    /// The defence can bring back a position that the solver has already had.
    Waiting,
    /// The defence can steer into the solution further on.
    Transposition,
    /// It is a way of its own: a second key on the first move, and a dual later.
    Independent,
}

impl fmt::Display for Kind {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.pad(match self {
            Self::Waiting => "waiting",
            Self::Transposition => "transposition",
            Self::Independent => "independent",
        })
    }
}

/// A move that is not the solution's, and keeps the result as well.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub struct Alternative {
    /// How many plies of the solution come before it.
    pub ply: usize,
    /// The move.
    pub mv: Move,
    /// Whether it is a real second solution.
    pub kind: Kind,
}

/// What an audit found.
#[derive(Clone, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub struct Audit {
    /// The conclusion.
    pub verdict: Verdict,
    /// The value of the problem's position.
    pub proof: Proof,
    /// The first moves that are proven to keep the value. A lost position has none.
    pub keys: Vec<Move>,
    /// The first moves that were neither proven nor refuted.
    pub unproven: Vec<Move>,
    /// The solver's other good moves, at the start and along the given solution.
    pub alternatives: Vec<Alternative>,
    /// How many plies of the solution come before the solver's move that throws the result away.
    pub slip: Option<usize>,
}

impl Audit {
    /// The real second solutions after the first move.
    pub fn duals(&self) -> impl Iterator<Item = &Alternative> {
        self.alternatives.iter().filter(|other| other.ply > 0 && other.kind == Kind::Independent)
    }
}

impl Prover {
    /// Checks a problem. The position gets all of `limits`, and so does each first move. Later
    /// moves get an eighth.
    ///
    /// ```
    /// use whilter_engine::{Control, Limits, Options};
    /// use whilter_study::prove::{Problem, Prover, Verdict};
    /// use whilter_game::rules::Game;
    /// use whilter_tables::Wdl;
    ///
    /// let solution = Game::new("B:WK32:BK1".parse()?);
    /// let problem = Problem { solution, stated: Some(Wdl::Win) };
    /// let mut prover = Prover::new(&Options::default())?;
    /// let audit = prover.audit(&problem, &Limits::nodes(1000), &Control::new());
    /// assert_eq!(audit.verdict, Verdict::Refuted);
    /// # Ok::<(), Box<dyn std::error::Error>>(())
    /// ```
    pub fn audit(&mut self, problem: &Problem, limits: &Limits, control: &Control) -> Audit {
        let start = problem.solution.start();
        let mut audit = Audit {
            verdict: Verdict::Unproven,
            proof: self.prove_with(start, limits, control, |_| {}),
            keys: Vec::new(),
            unproven: Vec::new(),
            alternatives: Vec::new(),
            slip: None,
        };
        let bounds = audit.proof.at_least..=audit.proof.at_most;
        let is_wrong = problem.stated.is_some_and(|stated| !bounds.contains(&stated));
        if let Some(value) = audit.proof.value() {
            // Where the side to move loses, the task is the other side's.
            let (solver, result) =
                if value == Wdl::Loss { (!start.turn(), Wdl::Win) } else { (start.turn(), value) };
            let limits = limits.clone();
            let mut auditor =
                Auditor { prover: self, limits, control, solver, result, known: HashMap::new() };
            auditor.find_keys(start, &mut audit);
            if !is_wrong {
                auditor.check_solution(&problem.solution, &mut audit);
            }
        }
        let is_cook = |other: &Alternative| other.ply == 0 && other.kind == Kind::Independent;
        if is_wrong || audit.slip.is_some() {
            audit.verdict = Verdict::Refuted;
        } else if audit.alternatives.iter().any(is_cook) {
            audit.verdict = Verdict::Cooked;
        } else if audit.proof.value().is_some() && audit.unproven.is_empty() {
            audit.verdict = Verdict::Sound;
        }
        audit
    }
}

struct Auditor<'a> {
    prover: &'a mut Prover,
    limits: Limits,
    control: &'a Control,
    solver: Color,
    /// What the solver can force.
    result: Wdl,
    /// Whether the solver still gets that, for the positions asked about so far.
    known: HashMap<Position, Option<bool>>,
}

impl Auditor<'_> {
    /// Whether the solver gets the result after its move to `position`; `None` if unproven.
    fn keeps(&mut self, position: Position) -> Option<bool> {
        debug_assert!(position.turn() != self.solver);
        *self.known.entry(position).or_insert_with(|| {
            let rescue = if self.result == Wdl::Win { Wdl::Draw } else { Wdl::Win };
            self.prover.reaches(&position, rescue, &self.limits, self.control).map(|saved| !saved)
        })
    }

    fn find_keys(&mut self, start: &Position, audit: &mut Audit) {
        if start.turn() != self.solver {
            return;
        }
        if let Some(best) = audit.proof.best {
            self.known.insert(start.play(best), Some(true));
        }
        for mv in distinct_moves(start) {
            match self.keeps(start.play(mv)) {
                Some(true) => audit.keys.push(mv),
                Some(false) => {}
                None => audit.unproven.push(mv),
            }
        }
    }

    fn check_solution(&mut self, solution: &Game, audit: &mut Audit) {
        self.limits.nodes = self.limits.nodes.map(|nodes| nodes / u64::from(SIDE_QUESTIONS));
        self.limits.move_time = self.limits.move_time.map(|time| time / SIDE_QUESTIONS);
        let line = self.continued(solution, audit);
        for (ply, pair) in line.windows(2).take(solution.moves().len().max(1)).enumerate() {
            let [position, intended] = [pair[0], pair[1]];
            if position.turn() != self.solver {
                continue;
            }
            if self.keeps(intended) == Some(false) {
                debug_assert!(ply < solution.moves().len(), "a proven move keeps the result");
                audit.slip = Some(ply);
                return;
            }
            for mv in distinct_moves(&position) {
                let other = position.play(mv);
                if other != intended && self.keeps(other) == Some(true) {
                    let kind = self.kind(&line, ply, other, DETOUR_PLIES);
                    audit.alternatives.push(Alternative { ply, mv, kind });
                }
            }
        }
    }

    /// The positions of the solution, and then of best play, for other moves to transpose into.
    fn continued(&mut self, solution: &Game, audit: &Audit) -> Vec<Position> {
        let mut line = solution.positions().to_vec();
        let mut position = *solution.position();
        for _ in 0..=DETOUR_PLIES {
            let best = match line.len() {
                1 => self.likeliest_key(&position, audit),
                _ => self.prover.prove_with(&position, &self.limits, self.control, |_| {}).best,
            };
            let only = || position.only_move(position.jumpers());
            let Some(mv) = best.or_else(only) else { break };
            position = position.play(mv);
            line.push(position);
        }
        line
    }

    /// The key of a problem whose author gives none: the best move, unless it only waits.
    fn likeliest_key(&mut self, start: &Position, audit: &Audit) -> Option<Move> {
        let mut keys = audit.proof.best.iter().chain(&audit.keys).copied();
        let advances = |&mv: &Move| {
            start.turn() != self.solver
                || self.kind(&[*start], 0, start.play(mv), DETOUR_PLIES) != Kind::Waiting
        };
        keys.find(advances).or(audit.proof.best)
    }

    /// What a detour from `line[ply]` that has reached `position` comes to within `plies`, if the
    /// defence tries to return to the line and the solver tries to make progress without it.
    fn kind(&mut self, line: &[Position], ply: usize, position: Position, plies: u32) -> Kind {
        if let Some(index) = line.iter().position(|&other| other == position) {
            return if index <= ply { Kind::Waiting } else { Kind::Transposition };
        }
        if !line.iter().any(|target| may_reach(&position, target, plies)) {
            return Kind::Independent;
        }
        let moves = distinct_moves(&position);
        if position.turn() != self.solver {
            let kinds = moves.iter().map(|&mv| self.kind(line, ply, position.play(mv), plies - 1));
            return kinds.min().unwrap_or(Kind::Independent);
        }
        let mut committed = None;
        let mut marking_time = None;
        for (mv, is_progress) in self.good_moves(&position, moves) {
            let kind = self.kind(line, ply, position.play(mv), plies - 1);
            if is_progress {
                committed = committed.max(Some(kind));
            } else {
                marking_time = Some(marking_time.map_or(kind, |other: Kind| other.min(kind)));
            }
        }
        committed.max(marking_time).unwrap_or(Kind::Independent)
    }

    /// The solver's moves that are worth playing, and whether each is sure to be progress. Where the
    /// tables give distances those are the quickest wins; elsewhere a king's step may only wait.
    fn good_moves(&mut self, position: &Position, mut moves: Vec<Move>) -> Vec<(Move, bool)> {
        moves.retain(|&mv| self.keeps(position.play(mv)) == Some(true));
        let distance = |&mv: &Move| self.prover.endings.probe(&position.play(mv))?.plies;
        let distances: Option<Vec<u32>> = moves.iter().map(distance).collect();
        let Some(distances) = distances.filter(|_| self.result == Wdl::Win) else {
            return moves.into_iter().map(|mv| (mv, !position.is_reversible(mv))).collect();
        };
        let least = distances.iter().min();
        let quickest = moves.into_iter().zip(&distances).filter(|&(_, plies)| Some(plies) == least);
        quickest.map(|(mv, _)| (mv, true)).collect()
    }
}

/// The legal moves, but only one of the routes that lead to the same position.
fn distinct_moves(position: &Position) -> Vec<Move> {
    let mut moves: Vec<Move> = Vec::new();
    for mv in position.legal_moves() {
        if moves.iter().all(|&other| position.play(other) != position.play(mv)) {
            moves.push(mv);
        }
    }
    moves
}

/// False if `plies` are certainly too few to get from `position` to `target`.
fn may_reach(position: &Position, target: &Position, plies: u32) -> bool {
    plies > 0
        && Color::ALL.into_iter().all(|color| {
            let have = position.pieces(color);
            let want = target.pieces(color);
            let turns = (plies + u32::from(color == position.turn())) / 2;
            // How far each side's men have still to go can only shrink.
            let road = |position: &Position| -> u32 {
                let men = (position.pieces(color) & position.men()).into_iter();
                men.map(|man| {
                    u32::from(if color == Color::Black { 7 - man.row() } else { man.row() })
                })
                .sum()
            };
            want.count() <= have.count()
                && (want & !have).count() <= turns
                && road(target) <= road(position)
        })
}
