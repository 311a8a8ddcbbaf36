//! Choosing a fortress's answers, so that it stays small enough to close.
//!
//! A defender that lets its pieces be driven apart meets every placing of the attacker's again in
//! each new formation. So it keeps together, and plays what leaves the fewest attacks unanswered.

use whilter_game::{rules::Position, score::Score};

use super::{
    formation::{Formations, looseness},
    goal::ProofNumber,
    search::ProofSearch,
};

/// How far below the root's score the first attempts let the defender go.
const MARGIN: i32 = 40;
/// The times that it is doubled before it starts again.
const MARGINS: u32 = 5;
/// The [`looseness`] beyond one for each piece that is allowed in turn, with each margin.
const LEEWAYS: [u32; 4] = [1, 3, 6, 100];
/// What counts as much against a reply as one attack without an answer: so much more looseness, so
/// many halvings of its formation's uses, or so many hundredths of a man below a level score.
const GAP_IN_LOOSENESS: f32 = 5.0;
const GAP_IN_FAMILIARITY: f32 = 5.0;
const GAP_IN_SCORE: f32 = 200.0;

/// What a position must be for the defender to enter it.
#[derive(Clone, Copy)]
pub(super) struct Standard {
    floor: Score,
    leeway: u32,
}

impl Standard {
    /// For a defender with this `lead` at the root. A lower standard lets in fortresses that the
    /// guesses misjudge, but also more blunders and more formations.
    pub(super) fn new(lead: Score, failures: u32) -> Self {
        let leeways = LEEWAYS.len() as u32;
        Self {
            floor: lead.min(Score::DRAW) - (MARGIN << (failures / leeways % MARGINS)),
            leeway: LEEWAYS[(failures % leeways) as usize],
        }
    }

    /// It may always draw closer together, and do as it likes in an exchange or a piece ahead.
    fn allows_formation(self, attack: &Position, reply: &Position) -> bool {
        let pieces = reply.theirs().count();
        let closer = looseness(attack.ours()).saturating_sub(1);
        pieces > reply.ours().count()
            || attack.has_capture()
            || reply.has_capture()
            || looseness(reply.theirs()) <= (pieces + self.leeway).max(closer)
    }
}

/// How the defender meets an attack.
pub(super) enum Answer {
    /// By a move that is proven safe.
    Proven,
    /// By a move to this position of the fortress.
    Member(Position),
    /// By a move to this position, which must be added.
    New(Position),
}

/// One thread's view of a fortress.
pub(super) struct Defender<'a, 'b, F> {
    pub(super) search: &'a mut ProofSearch<'b>,
    pub(super) standard: Standard,
    pub(super) formations: &'a Formations,
    /// Whether a position has not fallen, if it is in the fortress.
    pub(super) stands: F,
}

impl<F: Fn(&Position) -> Option<bool>> Defender<'_, '_, F> {
    /// `None` if no reply is up to the standard.
    pub(super) fn answer(&mut self, attack: &Position) -> Option<Answer> {
        self.ready_answer(attack).or_else(|| self.new_answer(attack))
    }

    /// An answer that needs neither a new node nor an evaluation.
    fn ready_answer(&mut self, attack: &Position) -> Option<Answer> {
        self.search.count_node();
        let mut member = None;
        attack.for_each_move(|mv| {
            member = member
                .or_else(|| Some(attack.play(mv)).filter(|it| (self.stands)(it) == Some(true)));
        });
        member
            .map(Answer::Member)
            .or_else(|| self.search.can_exchange(attack).then_some(Answer::Proven))
    }

    fn new_answer(&mut self, attack: &Position) -> Option<Answer> {
        let mut replies = Vec::with_capacity(16);
        attack.for_each_move(|mv| {
            let reply = attack.play(mv);
            if (self.stands)(&reply).is_none() {
                self.search.task.table.prefetch(&reply);
                replies.push((f32::INFINITY, reply));
            }
        });
        for (cost, reply) in &mut replies {
            match self.search.look_up(reply) {
                ProofNumber::PROVEN => return Some(Answer::Proven),
                ProofNumber::REFUTED => {}
                _ => *cost = self.cost(attack, reply),
            }
        }
        replies.sort_by(|(one, _), (other, _)| one.total_cmp(other));
        let (mut best, mut least) = (None, f32::INFINITY);
        for (cost, reply) in replies {
            let cost = self.add_gaps(&reply, cost, least);
            if cost < least {
                (best, least) = (Some(reply), cost);
            }
        }
        best.map(Answer::New)
    }

    /// What is against a reply at first sight, which is infinite if it is below the standard.
    fn cost(&mut self, attack: &Position, reply: &Position) -> f32 {
        let lead = self.search.estimator.lead(reply, self.search.goal);
        if lead < self.standard.floor || !self.standard.allows_formation(attack, reply) {
            return f32::INFINITY;
        }
        looseness(reply.theirs()) as f32 / GAP_IN_LOOSENESS
            - self.formations.familiarity(reply, self.search.goal) / GAP_IN_FAMILIARITY
            - lead.0.min(0) as f32 / GAP_IN_SCORE
    }

    /// Adds one to `cost` for each attack on `position` that has no ready answer, up to `most`.
    fn add_gaps(&mut self, position: &Position, mut cost: f32, most: f32) -> f32 {
        position.for_each_move(|mv| {
            if cost < most && self.ready_answer(&position.play(mv)).is_none() {
                cost += 1.0;
            }
        });
        cost
    }
}
