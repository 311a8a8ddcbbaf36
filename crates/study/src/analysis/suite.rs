//! Test suites: whether the engine finds what is claimed of a position.

use std::time::Duration;

use serde::{Serialize, Serializer};
use serde_json::json;
use whilter_engine::{Control, Engine, Event, Limits, Report};
use whilter_game::{
    input::{Claim, Entry, Failure, Problem},
    rules::{Move, Position},
};

use crate::prove::{Audit, Prover, Soundness};

/// The audit of a problem gets as many nodes as its search took, and at least these.
const LEAST_AUDIT_NODES: u64 = 10_000;

/// The problem that an entry of a suite sets. A game from the usual start sets none.
pub fn problem(entry: &Entry) -> Result<Option<Problem>, Failure> {
    let place = entry.place.clone();
    match entry.problem() {
        _ if entry.is_game() && *entry.record.start() == Position::START => Ok(None),
        Ok(problem) if problem.claim.is_empty() => {
            Err(Failure::new(place, "nothing is expected: add bm MOVE, am MOVE, win, draw or loss"))
        }
        problem => problem.map(Some).map_err(|error| Failure::new(place, error)),
    }
}

/// How a problem went.
#[derive(Debug)]
pub struct Attempt {
    /// What the problem asks for.
    pub expected: Claim,
    /// Since when the answer has been right, if it is.
    pub solved_after: Option<Duration>,
    /// What [the audit](Prover::audit) has against the problem, if the search proved its result.
    pub flaw: Option<Flaw>,
}

/// What is proven to be wrong with the problem itself.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Flaw {
    /// The stated result is not the true one, or the solution does not keep it.
    Refuted,
    /// This move is a solution of its own.
    SecondKey(Move),
}

impl Flaw {
    /// Of several second keys, it names the one that the search has `chosen`.
    fn of(audit: &Audit, chosen: Option<Move>) -> Option<Self> {
        let refuted = (audit.verdict == Soundness::Refuted).then_some(Self::Refuted);
        refuted.or(audit.cooks().min_by_key(|&cook| Some(cook) != chosen).map(Self::SecondKey))
    }

    /// Its name in JSON and CSV.
    pub fn name(self) -> &'static str {
        if self == Self::Refuted { "refuted" } else { "second_key" }
    }

    /// The move, if the flaw is a second key.
    pub fn second_key(self) -> Option<Move> {
        if let Self::SecondKey(mv) = self { Some(mv) } else { None }
    }
}

impl Attempt {
    /// Searches the problem's position.
    pub fn run(engine: &mut Engine, problem: &Problem, limits: &Limits) -> (Report, Self) {
        let (game, claim, control) = (&problem.query.game, &problem.claim, Control::new());
        let mut since = None;
        let mut note = |report: &Report| {
            since = is_met(claim, &claim.best, report).then(|| since.unwrap_or(report.time));
        };
        let report = engine.search_with(game, limits, &control, |event| {
            if let Event::Progress(report) = event {
                note(report);
            }
        });
        note(&report);
        let limits = Limits::nodes(report.nodes.max(LEAST_AUDIT_NODES));
        let prover = report.proven.and_then(|_| Prover::with_engine(engine).ok());
        let audit =
            prover.map(|mut prover| prover.audit(game.position(), claim, &limits, &control));
        let flaw = audit.as_ref().and_then(|audit| Flaw::of(audit, report.best_move()));
        // A move that is proven to keep the result is as good as the author's.
        let is_as_good =
            audit.is_some_and(|it| !it.keys.is_empty() && is_met(claim, &it.keys, &report));
        let solved_after = since.or(is_as_good.then_some(report.time));
        let solved_after = solved_after.filter(|_| flaw != Some(Flaw::Refuted));
        (report, Self { expected: claim.clone(), solved_after, flaw })
    }
}

/// The search need not show a result that is stated beside a whole solution.
fn is_met(claim: &Claim, keys: &[Move], report: &Report) -> bool {
    let is_chosen = |&mv: &Move| report.best_move().is_some_and(|best| best.is_same(mv));
    let value = claim.value.filter(|_| claim.solution.is_empty());
    (keys.is_empty() || keys.iter().any(is_chosen))
        && !claim.avoid.iter().any(is_chosen)
        && value.is_none_or(|value| value == report.score().likely_result())
}

impl Serialize for Attempt {
    fn serialize<S: Serializer>(&self, serializer: S) -> Result<S::Ok, S::Error> {
        let object = json!({
            "expected": self.expected.to_string(),
            "solved": self.solved_after.is_some(),
            "solved_after": self.solved_after.map(|time| time.as_secs_f64()),
            "flaw": self.flaw.map(Flaw::name),
            "second_key": self.flaw.and_then(Flaw::second_key),
        });
        object.serialize(serializer)
    }
}
