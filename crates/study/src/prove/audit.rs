//! Checking a composed problem: is its result right, and is its solution the only one?

use std::{
    borrow::BorrowMut,
    collections::{HashMap, HashSet},
    fmt,
};

use serde::{Serialize, Serializer};
use serde_json::json;
use whilter_engine::{Control, Engine, Limits};
use whilter_game::{
    input::Claim,
    notation::join_moves,
    rules::{Color, Move, Position},
};
use whilter_sys::host::Instant;
use whilter_tables::Wdl;

use super::{
    Proof, Prover,
    detour::{DETOUR_PLIES, Detour},
    proof::result_in_words,
    share_of,
};

/// Each question after the first moves gets this fraction of the problem's limits.
const SIDE_QUESTIONS: u32 = 8;

/// What an audit makes of a problem.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub enum Soundness {
    /// The result is right, and only one first move leads to it.
    Sound,
    /// The result is right, but there is a second key.
    Cooked,
    /// The stated result is wrong, or a move of the solution throws it away.
    Refuted,
    /// The limits ran out first.
    Unproven,
}

impl Soundness {
    /// Every verdict.
    pub const ALL: [Self; 4] = [Self::Sound, Self::Cooked, Self::Refuted, Self::Unproven];
}

impl fmt::Display for Soundness {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.pad(&format!("{self:?}").to_lowercase())
    }
}

/// A move that is not the solution's, and keeps the result as well.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize)]
pub struct Alternative {
    /// How many plies of the solution come before it.
    pub ply: usize,
    /// The move.
    #[serde(rename = "move")]
    pub mv: Move,
    /// Whether it is a real second solution.
    pub kind: Detour,
}

/// A move of the solution that throws the result away.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize)]
pub struct Slip {
    /// How many plies of the solution come before it.
    pub ply: usize,
    /// The move.
    #[serde(rename = "move")]
    pub mv: Move,
}

/// What an audit found.
#[derive(Clone, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub struct Audit {
    /// The conclusion.
    pub verdict: Soundness,
    /// The result that the author claims, for the side to move.
    pub stated: Option<Wdl>,
    /// The value of the problem's position.
    pub proof: Proof,
    /// The first moves that are proven to keep the value. A lost position has none.
    pub keys: Vec<Move>,
    /// The first moves that were neither proven nor refuted.
    pub unproven: Vec<Move>,
    /// The solver's other good moves, at the start and along the given solution.
    pub alternatives: Vec<Alternative>,
    /// Where the solution goes wrong, if it does.
    pub slip: Option<Slip>,
}

impl Audit {
    /// The first moves that are solutions of their own.
    pub fn cooks(&self) -> impl Iterator<Item = Move> {
        self.independent().filter(|other| other.ply == 0).map(|other| other.mv)
    }

    /// The real second solutions after the first move.
    pub fn duals(&self) -> impl Iterator<Item = &Alternative> {
        self.independent().filter(|other| other.ply > 0)
    }

    fn independent(&self) -> impl Iterator<Item = &Alternative> {
        self.alternatives.iter().filter(|other| other.kind == Detour::Independent)
    }
}

impl<E: BorrowMut<Engine>> Prover<E> {
    /// Checks what is claimed of a position. It gets all of `limits`, and so does each first move.
    /// The later moves of the solution share them once more, and so does the search for duals.
    ///
    /// ```
    /// use whilter_engine::{Control, Limits, Options};
    /// use whilter_game::input::Claim;
    /// use whilter_study::prove::{Prover, Soundness};
    ///
    /// let position = "B:WK32:BK1".parse()?;
    /// let claim = Claim::parse(&position, "Black to play and win")?;
    /// let mut prover = Prover::new(&Options::default())?;
    /// let audit = prover.audit(&position, &claim, &Limits::nodes(1000), &Control::new());
    /// assert_eq!(audit.verdict, Soundness::Refuted);
    /// # Ok::<(), Box<dyn std::error::Error>>(())
    /// ```
    pub fn audit(
        &mut self,
        start: &Position,
        claim: &Claim,
        limits: &Limits,
        control: &Control,
    ) -> Audit {
        let proof = self.prove_with(start, limits, control, |_| {});
        let mut audit = Audit {
            verdict: Soundness::Unproven,
            stated: claim.value,
            proof,
            keys: Vec::new(),
            unproven: Vec::new(),
            alternatives: Vec::new(),
            slip: None,
        };
        let is_wrong = claim.value.is_some_and(|it| it < proof.at_least || it > proof.at_most);
        let mut is_complete = false;
        if let Some(value) = proof.value() {
            // Where the side to move loses, the task is the other side's.
            let (solver, result) =
                if value == Wdl::Loss { (!start.turn(), Wdl::Win) } else { (start.turn(), value) };
            let mut auditor = Auditor {
                prover: self,
                limits,
                question: limits.clone(),
                shared_since: None,
                control,
                solver,
                result,
                known: HashMap::new(),
            };
            auditor.find_keys(&mut audit);
            is_complete = !is_wrong && auditor.check_solution(claim, &mut audit);
        }
        if is_wrong || audit.slip.is_some() {
            audit.verdict = Soundness::Refuted;
        } else if audit.cooks().count() > 0 {
            audit.verdict = Soundness::Cooked;
        } else if is_complete && audit.unproven.is_empty() {
            audit.verdict = Soundness::Sound;
        }
        audit
    }
}

pub(super) struct Auditor<'a, E> {
    pub(super) prover: &'a mut Prover<E>,
    limits: &'a Limits,
    /// The limits of one question.
    question: Limits,
    /// The time and the prover's nodes from which the questions share `limits`, if they do.
    shared_since: Option<(Instant, u64)>,
    control: &'a Control,
    pub(super) solver: Color,
    /// What the solver can force.
    pub(super) result: Wdl,
    /// Whether the solver still gets that, for the positions asked about so far.
    known: HashMap<Position, Option<bool>>,
}

impl<E: BorrowMut<Engine>> Auditor<'_, E> {
    /// Whether the solver gets the result after its move to `position`; `None` if unproven.
    pub(super) fn keeps(&mut self, position: Position) -> Option<bool> {
        debug_assert!(position.turn() != self.solver);
        // The tables answer even when nothing is left.
        let limits = if self.is_spent() { &Limits::nodes(0) } else { &self.question };
        *self
            .known
            .entry(position)
            .or_insert_with(|| self.prover.keeps(&position, self.result, limits, self.control))
    }

    fn share_limits(&mut self) {
        self.shared_since = Some((Instant::now(), self.prover.nodes));
    }

    fn is_spent(&self) -> bool {
        let Limits { move_time, nodes, .. } = *self.limits;
        self.control.is_stopped()
            || self.shared_since.is_some_and(|(start, before)| {
                move_time.is_some_and(|most| start.elapsed() > most)
                    || nodes.is_some_and(|most| self.prover.nodes - before > most)
            })
    }

    fn find_keys(&mut self, audit: &mut Audit) {
        let Proof { position: start, best, .. } = audit.proof;
        if start.turn() != self.solver {
            return;
        }
        self.known.extend(best.map(|best| (start.play(best), Some(true))));
        for mv in start.distinct_moves() {
            match self.keeps(start.play(mv)) {
                Some(true) => audit.keys.push(mv),
                Some(false) => {}
                None => audit.unproven.push(mv),
            }
        }
    }

    /// False if the limits ran out before each of the solver's moves had been looked at.
    fn check_solution(&mut self, claim: &Claim, audit: &mut Audit) -> bool {
        self.question = share_of(self.limits, SIDE_QUESTIONS);
        let mut solution = claim.solution.clone();
        if solution.is_empty() {
            solution.extend(claim.best.first().copied().or_else(|| self.likeliest_key(audit)));
        }
        let line = self.continued(audit.proof.position, &solution);
        let solver = self.solver;
        let plies = (0..solution.len()).filter(|&ply| line[ply].turn() == solver);
        if solution.is_empty() {
            return true;
        } else if line[0].turn() == solver {
            // A list may give several keys.
            let keys = [&solution[..1], &claim.best].concat();
            audit.slip = keys.iter().find_map(|&mv| self.slip(&line, 0, mv));
            if audit.slip.is_some() {
                return true;
            }
            audit.alternatives = self.alternatives(&line, 0, &keys);
        }

        self.share_limits();
        for ply in plies.clone() {
            if self.is_spent() {
                return false;
            } else if let Some(slip) = self.slip(&line, ply, solution[ply]) {
                audit.slip = Some(slip);
                return true;
            }
        }

        self.share_limits();
        let mut seen = HashSet::from([line[0]]);
        for ply in plies.filter(|&ply| seen.insert(line[ply])) {
            let found = self.alternatives(&line, ply, &solution[ply..=ply]);
            // A detour that was not followed to its end would pass for a dual.
            if self.is_spent() {
                break;
            }
            audit.alternatives.extend(found);
        }
        true
    }

    fn slip(&mut self, line: &[Position], ply: usize, mv: Move) -> Option<Slip> {
        (self.keeps(line[ply].play(mv)) == Some(false)).then_some(Slip { ply, mv })
    }

    fn alternatives(&mut self, line: &[Position], ply: usize, meant: &[Move]) -> Vec<Alternative> {
        let mut moves = line[ply].distinct_moves().to_vec();
        moves.retain(|&mv| {
            !meant.iter().any(|it| it.is_same(mv)) && self.keeps(line[ply].play(mv)) == Some(true)
        });
        moves
            .into_iter()
            .map(|mv| Alternative { ply, mv, kind: self.detour(line, ply, mv) })
            .collect()
    }

    /// The positions of the solution, and then of best play, for other moves to transpose into.
    fn continued(&mut self, mut position: Position, solution: &[Move]) -> Vec<Position> {
        let mut line = vec![position];
        for ply in 0..=solution.len() + DETOUR_PLIES as usize {
            let best =
                || self.prover.prove_with(&position, &self.question, self.control, |_| {}).best;
            let only = || position.only_move(position.jumpers());
            let Some(mv) = solution.get(ply).copied().or_else(best).or_else(only) else { break };
            position = position.play(mv);
            line.push(position);
        }
        line
    }

    /// The key of a problem whose author gives none: the best move, unless it only waits.
    fn likeliest_key(&mut self, audit: &Audit) -> Option<Move> {
        let Proof { position, best, .. } = audit.proof;
        let mut keys = best.iter().chain(&audit.keys).copied();
        let advances = |&mv: &Move| self.detour(&[position], 0, mv) != Detour::Waiting;
        keys.find(advances).or(best)
    }
}

impl fmt::Display for Audit {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let start = self.proof.position;
        let numbered = |ply: usize, mv: Move| {
            let half_moves = ply + start.turn().index();
            let dots = if half_moves.is_multiple_of(2) { "." } else { "..." };
            format!("{}{dots} {mv}", half_moves / 2 + 1)
        };
        write!(f, "{:<8}  {start}  {}", self.verdict, self.proof.in_words())?;
        match self.stated {
            None => write!(f, "; no result is stated")?,
            stated if stated == self.proof.value() => {}
            Some(stated) => write!(f, "; stated: {}", result_in_words(stated, start.turn()))?,
        }
        if let Some(Slip { ply, mv }) = self.slip {
            write!(f, "; {} throws it away", numbered(ply, mv))?;
        }
        let describe = |&key: &Move| {
            let other = self.alternatives.iter().find(|other| (other.ply, other.mv) == (0, key));
            match other.map(|other| other.kind) {
                Some(Detour::Waiting) => format!("{key} (waits)"),
                Some(Detour::Transposition) => format!("{key} (transposes)"),
                _ => key.to_string(),
            }
        };
        let lists = [
            ("keys", Vec::from_iter(self.keys.iter().map(describe)).join(", ")),
            ("not settled", join_moves(&self.unproven, ", ")),
            ("duals", Vec::from_iter(self.duals().map(|it| numbered(it.ply, it.mv))).join(", ")),
        ];
        let mut lists = lists.iter().filter(|(_, list)| !list.is_empty());
        lists.try_for_each(|(label, list)| write!(f, "; {label}: {list}"))
    }
}

impl Serialize for Audit {
    fn serialize<S: Serializer>(&self, serializer: S) -> Result<S::Ok, S::Error> {
        let object = json!({
            "fen": self.proof.position,
            "stated": self.stated,
            "value": self.proof.value_name(),
            "keys": self.keys,
            "unproven": self.unproven,
            "alternatives": self.alternatives,
            "slip": self.slip,
            "verdict": self.verdict.to_string(),
        });
        object.serialize(serializer)
    }
}
