//! A line of play with a value for each position, backed up from its end.
//!
//! The move that was played needs no search, since it is worth what the next position is. Only the
//! other moves are searched. So all that is learnt late in the game reaches its beginning, and each
//! fall in the value belongs to one move.

use super::{
    Assessment,
    judge::{DrawByRule, Judgement, expectation},
};
use whilter_engine::{Engine, Limits, Report, Source};
use whilter_game::{
    input,
    notation::pdn::{Item, Line, Record},
    rules::{Game, Move, Outcome, Position, QUIET_PLY_LIMIT, laws},
    score::Score,
};

/// The plies that are kept of a line of best play.
const LINE_PLIES: usize = 30;

/// What the record does in a position.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(super) enum Sequel {
    Move(Move),
    /// A move that misses a capture, which PDN writes as a set-up.
    Lapse(Move),
    /// The side to move takes a piece off for the lapse before.
    Huff,
    /// The line ends, or goes on from an unrelated set-up.
    End,
}

/// What a position or a move is worth to the side to move, with the play that shows it.
#[derive(Clone, Debug)]
pub(super) struct Finding {
    pub(super) value: Assessment,
    pub(super) line: Vec<Move>,
    pub(super) source: Source,
}

pub(super) struct Step {
    /// The place of the sequel among the line's items.
    pub(super) item: usize,
    pub(super) game: Game,
    pub(super) sequel: Sequel,
    /// The best of the moves that were not played, if there are any.
    pub(super) other: Option<Finding>,
    /// The nodes of the longest search for `other`; the most there are if none could tell more.
    pub(super) effort: u64,
    played: Option<Finding>,
    draw_by_rule: Option<DrawByRule>,
}

pub(super) struct Trail {
    pub(super) steps: Vec<Step>,
}

impl Trail {
    /// A trail with nothing searched yet. Each step must be searched, from the last to the first.
    pub(super) fn new(line: &Line) -> Self {
        let mut record = Record::from(&Game::new(line.start));
        record.main = line.clone();
        let items = line.items.iter().enumerate();
        let mut acts = items.filter(|(_, item)| matches!(item, Item::Move(_) | Item::Setup(_)));
        let mut last = Sequel::End;
        let step = |query: input::Query| {
            let act = acts.next();
            last = match act {
                Some((_, Item::Move(mv))) => Sequel::Move(*mv),
                Some((_, Item::Setup(next))) => sequel_of_setup(query.game.position(), next, last),
                _ => Sequel::End,
            };
            Step {
                item: act.map_or(line.items.len(), |(index, _)| index),
                game: query.game,
                sequel: last,
                other: None,
                effort: 0,
                played: None,
                draw_by_rule: None,
            }
        };
        Self { steps: input::queries(&record).map(step).collect() }
    }

    /// Has `search` choose among the moves that were not played at a step, and gives its nodes.
    pub(super) fn search(
        &mut self,
        index: usize,
        engine: &mut Engine,
        limits: &Limits,
        search: impl FnOnce(&mut Engine, &Game, &Limits) -> Report,
    ) -> u64 {
        let step = &mut self.steps[index];
        let others = step.other_moves();
        if let Some(known) = step.known_without_search(engine, &others) {
            step.other = known;
            step.effort = u64::MAX;
            return 0;
        }
        let limits = Limits { search_moves: others, ..limits.clone() };
        let report = search(engine, &step.game, &limits);
        let value = report.value();
        let is_final = value.proven.is_some() || report.source == Source::Tablebase;
        step.effort = if is_final { u64::MAX } else { report.nodes.max(limits.nodes.unwrap_or(0)) };
        let line = report.lines.first().map(|line| line.pv.clone()).unwrap_or_default();
        step.other = Some(Finding { value, line, source: report.source });
        report.nodes
    }

    /// Gives each move that was played the value of the position after it.
    pub(super) fn back_up(&mut self) {
        for index in (1..self.steps.len()).rev() {
            let Finding { value, line, source } = self.steps[index].best();
            let step = &mut self.steps[index - 1];
            let (value, line) = match step.sequel {
                Sequel::Move(mv) => {
                    (value.before_move(), [mv].into_iter().chain(line).take(LINE_PLIES).collect())
                }
                Sequel::Lapse(_) => (value.before_move(), Vec::new()),
                Sequel::Huff => (value, Vec::new()),
                Sequel::End => continue,
            };
            // A position just outside the tables is not judged by them alone.
            let source = step.other.as_ref().map_or(source, |other| other.source);
            step.played = Some(Finding { value, line, source });
        }
    }

    /// Finds the faults that give up a lead only because of what was played before.
    pub(super) fn explain_draws(&mut self, engine: &mut Engine, limits: &Limits) {
        for step in &mut self.steps {
            let (Sequel::Move(mv), Some(played)) = (step.sequel, &step.played) else { continue };
            let is_even = expectation(played.value.score).abs_diff(500) < 25;
            let history = step.game.repeatable_positions();
            if !is_even || history.len() < 4 || !step.is_fault() {
                continue;
            }
            let position = step.game.position();
            let has_repeated = (1..history.len()).any(|nth| history[..nth].contains(&history[nth]))
                || history.contains(&position.play(mv));
            let is_late = history.len() > QUIET_PLY_LIMIT / 2;
            // The transposition table holds scores that the history has drawn.
            engine.new_game();
            let afresh = -engine.search(&Game::new(position.play(mv)), limits).score();
            if expectation(afresh) > 600 && (has_repeated || is_late) {
                let rule =
                    if has_repeated { DrawByRule::Repetition } else { DrawByRule::QuietPlay };
                step.draw_by_rule = Some(rule);
            }
        }
    }
}

fn sequel_of_setup(before: &Position, after: &Position, last: Sequel) -> Sequel {
    let is_huff = matches!(last, Sequel::Lapse(_))
        && (after.turn(), after.ours()) == (before.turn(), before.ours())
        && (after.theirs() ^ before.theirs()).count() == 1;
    let lapse = laws::lapses(before).into_iter().find(|&mv| before.play(mv) == *after);
    lapse.map_or(if is_huff { Sequel::Huff } else { Sequel::End }, Sequel::Lapse)
}

impl Step {
    fn other_moves(&self) -> Vec<Move> {
        let position = self.game.position();
        let mut moves = position.legal_moves().to_vec();
        match self.sequel {
            // Two routes of one capture are one choice.
            Sequel::Move(played) => moves.retain(|&mv| position.play(mv) != position.play(played)),
            Sequel::Huff => moves.clear(),
            Sequel::Lapse(_) | Sequel::End => {}
        }
        moves
    }

    /// The best of `others`, if there is none, the game is over, or the user's own book knows it.
    fn known_without_search(
        &self,
        engine: &mut Engine,
        others: &[Move],
    ) -> Option<Option<Finding>> {
        let ended = |value| Some(Some(Finding { value, line: Vec::new(), source: Source::Search }));
        match (self.sequel, self.game.outcome()) {
            (Sequel::End, Some(Outcome::Draw(_))) => {
                return ended(Assessment::DRAWN);
            }
            (Sequel::End, Some(_)) => return ended(Assessment::of_score(Score::loss_in(0))),
            _ if others.is_empty() => return Some(None),
            _ => {}
        }
        let book = engine.options().book_file.as_ref().map(|_| engine.book())?;
        let position = self.game.position();
        let best = book.moves(position).into_iter().find(|found| others.contains(&found.mv))?;
        let limits = Limits { search_moves: others.to_vec(), ..Limits::default() };
        let mut report = best.trusted.then(|| engine.look_up(&book, &self.game, &limits))??;
        let value = report.value();
        Some(Some(Finding { value, line: report.lines.swap_remove(0).pv, source: Source::Book }))
    }

    /// The position's value: that of the move played, unless another is better.
    pub(super) fn best(&self) -> Finding {
        let findings = || self.other.iter().chain(&self.played);
        let best = findings().max_by_key(|finding| finding.value.score);
        let mut best = best.expect("the steps are searched before they are backed up").clone();
        // A draw is proven only if no other move might win.
        if findings().any(|finding| finding.value.proven.is_none()) {
            best.value = Assessment::of_score(best.value.score);
        }
        best
    }

    /// The expectation that the sequel gives away, in thousandths.
    pub(super) fn loss(&self) -> u32 {
        let share = |finding: &Finding| expectation(finding.value.score);
        let shares = self.other.as_ref().map(share).zip(self.played.as_ref().map(share));
        shares.map_or(0, |(other, played)| other.saturating_sub(played))
    }

    pub(super) fn is_fault(&self) -> bool {
        self.loss() >= super::judge::FAULT
    }

    /// `None` unless a move or a lapse follows.
    pub(super) fn judgement(&self) -> Option<Judgement> {
        let (Sequel::Move(mv) | Sequel::Lapse(mv)) = self.sequel else { return None };
        let played = self.played.as_ref()?;
        let is_lapse = self.sequel == Sequel::Lapse(mv);
        let better =
            self.other.as_ref().filter(|it| is_lapse || it.value.score > played.value.score);
        let best = better.unwrap_or(played);
        Some(Judgement {
            position: *self.game.position(),
            played: mv,
            score: played.value.score,
            proven: played.value.proven,
            best_line: best.line.clone(),
            best_score: best.value.score,
            best_proven: best.value.proven,
            other: self.other.as_ref().map(|other| other.value),
            is_lapse,
            draw_by_rule: self.draw_by_rule,
            source: best.source,
        })
    }
}
