//! A line of play with a value for each position, backed up from its end.
//!
//! The move that was played needs no search, since it is worth what the next position is. Only the
//! other moves are searched. So all that is learnt late in the game reaches its beginning, and each
//! fall in the value belongs to one move.

use std::collections::BTreeMap;

use super::{
    Assessment, Certainty,
    judge::{self, DrawByRule, FAULT, Judgement, Verdict},
};
use whilter_engine::{Engine, Limits, Report, Source};
use whilter_game::{
    input,
    notation::pdn::{Item, Line, Record},
    rules::{Game, Move, Outcome, Position, QUIET_PLY_LIMIT, laws},
    score::{Score, Wdl},
};

/// The plies that are kept of a line of best play.
const LINE_PLIES: usize = 30;

/// What the record does in a position.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(super) enum Action {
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
pub(super) struct ValuedLine {
    pub(super) value: Assessment,
    pub(super) line: Vec<Move>,
    pub(super) source: Source,
}

impl From<Report> for ValuedLine {
    fn from(report: Report) -> Self {
        let line = report.lines.first().map(|line| line.pv.clone()).unwrap_or_default();
        Self { value: report.value(), line, source: report.source }
    }
}

/// A position of the line, and what is done in it.
pub(super) struct Turn {
    /// The place of the action among the line's items.
    pub(super) item: usize,
    /// Its ply, counted from 1, if the action is a move.
    pub(super) ply: Option<usize>,
    pub(super) game: Game,
    pub(super) action: Action,
    /// The best of the moves that were not played, if there are any.
    pub(super) rival: Option<ValuedLine>,
    /// The nodes of the longest search for `rival`; the most there are if none could tell more.
    pub(super) effort: u64,
    /// The depth of the last search for `rival`, unless that settled it.
    pub(super) depth: Option<u32>,
    pub(super) played: Option<ValuedLine>,
    draw_by_rule: Option<DrawByRule>,
    /// How sure it is that the action lost the game, if it may have.
    pub(super) blame: Option<Certainty>,
    /// What the game as a whole has to say of it.
    pub(super) remarks: Vec<Item>,
}

pub(super) struct EvaluatedLine {
    /// Never empty, since the last position has one too.
    pub(super) turns: Vec<Turn>,
    /// The variations that were checked, by their places among the line's items.
    pub(super) variations: BTreeMap<usize, EvaluatedLine>,
    /// Those of both looks at the line itself.
    pub(super) nodes: u64,
}

impl EvaluatedLine {
    /// A line with nothing searched yet.
    pub(super) fn new(line: &Line) -> Self {
        let mut record = Record::from(&Game::new(line.start));
        record.main = line.clone();
        let mut steps = line.items.iter().enumerate().filter(|(_, item)| item.is_step());
        let (mut last, mut plies) = (Action::End, 1..);
        let turn = |query: input::Query| {
            let step = steps.next();
            last = match step {
                Some((_, Item::Move(mv))) => Action::Move(*mv),
                Some((_, Item::Setup(next))) => action_of_setup(query.game.position(), next, last),
                _ => Action::End,
            };
            Turn {
                item: step.map_or(line.items.len(), |(index, _)| index),
                ply: query.played.and_then(|_| plies.next()),
                game: query.game,
                action: last,
                rival: None,
                effort: 0,
                depth: None,
                played: None,
                draw_by_rule: None,
                blame: None,
                remarks: Vec::new(),
            }
        };
        Self {
            turns: input::queries(&record).map(turn).collect(),
            variations: BTreeMap::new(),
            nodes: 0,
        }
    }

    /// One for each move and each lapse.
    pub(super) fn judgements(&self) -> impl Iterator<Item = Judgement> {
        self.turns.iter().filter_map(Turn::judgement)
    }

    /// Gives each move that was played the value of the position after it.
    pub(super) fn back_up(&mut self) {
        for index in (1..self.turns.len()).rev() {
            let ValuedLine { value, line, source } = self.turns[index].best();
            let turn = &mut self.turns[index - 1];
            let (value, line) = match turn.action {
                Action::Move(mv) => {
                    (value.before_move(), [mv].into_iter().chain(line).take(LINE_PLIES).collect())
                }
                Action::Lapse(_) => (value.before_move(), Vec::new()),
                Action::Huff => (value, Vec::new()),
                Action::End => continue,
            };
            // A position just outside the tables is not judged by them alone.
            let source = turn.rival.as_ref().map_or(source, |rival| rival.source);
            turn.played = Some(ValuedLine { value, line, source });
        }
    }

    /// Finds the faults that give up a lead only because of what was played before.
    pub(super) fn explain_draws(&mut self, engine: &mut Engine, limits: &Limits) {
        for turn in &mut self.turns {
            let (Action::Move(mv), Some(played)) = (turn.action, &turn.played) else { continue };
            let is_even = played.value.score.expectation().abs_diff(500) < 25;
            let history = turn.game.repeatable_positions();
            if !is_even || history.len() < 4 || !turn.is_fault() {
                continue;
            }
            let has_repeated =
                turn.game.repeats(mv) || history.iter().any(|it| turn.game.occurrences(it) > 1);
            let is_late = history.len() > QUIET_PLY_LIMIT / 2;
            // The transposition table holds scores that the history has drawn.
            engine.new_game();
            let afresh = -engine.search(&Game::new(turn.game.position().play(mv)), limits).score();
            if afresh.expectation() > 600 && (has_repeated || is_late) {
                let rule =
                    if has_repeated { DrawByRule::Repetition } else { DrawByRule::QuietPlay };
                turn.draw_by_rule = Some(rule);
            }
        }
    }
}

fn action_of_setup(before: &Position, after: &Position, last: Action) -> Action {
    let is_huff = matches!(last, Action::Lapse(_))
        && (after.turn(), after.ours()) == (before.turn(), before.ours())
        && (after.theirs() ^ before.theirs()).count() == 1;
    let lapse = laws::lapses(before).into_iter().find(|&mv| before.play(mv) == *after);
    lapse.map_or(if is_huff { Action::Huff } else { Action::End }, Action::Lapse)
}

impl Turn {
    /// Has `search` choose among the moves that were not played, and gives its nodes.
    pub(super) fn search(
        &mut self,
        engine: &mut Engine,
        limits: &Limits,
        search: impl FnOnce(&mut Engine, &Game, &Limits) -> Report,
    ) -> u64 {
        let mut others = self.game.position().legal_moves().to_vec();
        match self.action {
            Action::Move(played) => others.retain(|mv| !mv.is_same(played)),
            Action::Huff => others.clear(),
            Action::Lapse(_) | Action::End => {}
        }
        let limits = Limits { search_moves: others, lines: Some(1), ..limits.clone() };
        (self.effort, self.depth) = (u64::MAX, None);
        self.rival = self.ending().or_else(|| self.book_move(engine, &limits));
        if self.rival.is_some() || limits.search_moves.is_empty() {
            return 0;
        }
        let report = search(engine, &self.game, &limits);
        let nodes = report.nodes;
        if report.proven.is_none() && report.source != Source::Tablebase {
            self.effort = nodes.max(limits.nodes.unwrap_or(0));
            self.depth = Some(report.depth);
        }
        self.rival = Some(report.into());
        nodes
    }

    /// The value of the line's last position, if the game is over there.
    fn ending(&self) -> Option<ValuedLine> {
        let value = match self.game.outcome().filter(|_| self.action == Action::End)? {
            Outcome::Draw(_) => Assessment::DRAWN,
            Outcome::Win(_) => Assessment::of_score(Score::loss_in(0)),
        };
        Some(ValuedLine { value, line: Vec::new(), source: Source::Search })
    }

    /// The best of the moves to search, if the user's own book is sure of it.
    fn book_move(&self, engine: &mut Engine, limits: &Limits) -> Option<ValuedLine> {
        let book = engine.options().book_file.as_ref().map(|_| engine.book())?;
        let moves = book.moves(self.game.position());
        let best = moves.iter().find(|found| limits.search_moves.contains(&found.mv))?;
        best.trusted.then(|| engine.look_up(&book, &self.game, limits))?.map(ValuedLine::from)
    }

    /// The position's value: that of the move played, unless another is better.
    pub(super) fn best(&self) -> ValuedLine {
        let both = || self.rival.iter().chain(&self.played);
        let best = both().max_by_key(|line| line.value.score);
        let mut best = best.expect("the turns are searched before they are backed up").clone();
        // A draw is proven only if no other move might win.
        if both().any(|line| line.value.proven.is_none()) {
            best.value = Assessment::of_score(best.value.score);
        }
        best
    }

    /// The expectation that the action gives away, in thousandths.
    pub(super) fn loss(&self) -> u32 {
        let both = self.played.as_ref().zip(self.rival.as_ref());
        both.map_or(0, |(played, rival)| judge::loss(played.value.score, rival.value.score))
    }

    pub(super) fn is_fault(&self) -> bool {
        self.loss() >= FAULT
    }

    /// How much a longer search of the other moves is worth, beside that of another turn.
    ///
    /// A win beyond the horizon mostly shows first as a small lead over the move that was played.
    pub(super) fn promise(&self) -> u64 {
        let Some(rival) = self.rival.as_ref().map(|rival| rival.value.score) else { return 0 };
        let played = self.played.as_ref().map(|played| played.value.score);
        // Every earlier move is judged against the last position, so any lead there is in doubt.
        let lead = played.map_or(rival.0.abs(), |played| rival.0 - played.0);
        match played.map_or(rival, |played| played.max(rival)).expectation() {
            950.. => 0,
            _ if rival.expectation() <= 50 => 1,
            _ => (4 + lead.clamp(-2, 40)) as u64,
        }
    }

    /// `None` unless the action is a move or a lapse.
    pub(super) fn judgement(&self) -> Option<Judgement> {
        let (Action::Move(mv) | Action::Lapse(mv)) = self.action else { return None };
        let (played, rival) = (self.played.as_ref()?, self.rival.as_ref());
        let (position, score) = (*self.game.position(), played.value.score);
        let is_lapse = self.action == Action::Lapse(mv);
        debug_assert!(!is_lapse || rival.is_some(), "a lapse misses a capture");
        let best = rival.filter(|it| is_lapse || it.value.score > score).unwrap_or(played);
        let missed = best.value.score.likely_result();
        // The game has followed up the move played, while a rival's search may be too short to win.
        let is_sure = |it: Assessment| it.proven.is_some() || it.score.likely_result() == Wdl::Loss;
        Some(Judgement {
            misses: (self.is_fault() && missed > score.likely_result()).then_some(missed),
            depth: self.depth,
            position,
            played: mv,
            score,
            proven: played.value.proven,
            best: best.line[0],
            best_score: best.value.score,
            best_proven: best.value.proven,
            best_line: best.line.clone(),
            loss: self.loss(),
            verdict: rival.map_or(Verdict::Forced, |_| Verdict::of(score, best.value.score)),
            only_move: !position.has_capture()
                && rival.is_some_and(|it| is_sure(it.value) && score.is_only_move(it.value.score)),
            draw_by_rule: self.draw_by_rule,
            source: best.source,
            is_lapse,
        })
    }
}
