//! The work that one engine does at a stretch.
//!
//! A task keeps its transposition table from one search to the next, since its positions are
//! neighbours. It starts with an empty one and reads only the book as it was when the round began,
//! so its result does not depend on which engine got it.

use std::collections::HashMap;

use super::{
    Goal,
    budget::{Budget, Choice, Standard},
    selfplay::SelfPlayGame,
};
use whilter_engine::{
    Engine, Limits, Source,
    book::{Book, Effort, Entry, Key, Link, SOUND_FLOOR},
};
use whilter_game::{
    rules::{Game, Move, Position},
    score::Score,
};

/// How many more positions an extension may expand along its best line. Only the end of the line
/// then needs a full search, and that is most of what an expansion costs.
pub(super) const RUN: usize = 3;
/// A value is in doubt if a position's own search and those of its moves differ by more than this.
const DOUBT: i32 = 12;
/// From this lead on, one slip of the defender's may lose.
const CRITICAL_LEAD: i32 = 50;
/// Beyond this lead a game is more likely decided than not, and searches seldom agree by how much.
const DECIDED: i32 = 70;

#[derive(Clone, Copy)]
pub(super) enum Task {
    /// Gives a new root its first score.
    Score(Position),
    /// Makes the searches that the moves of an expanded position are due.
    Review(Position),
    /// Expands a leaf, and runs on along its best line for so many more expansions.
    Extend(Position, usize),
    /// Expands a position, and its best line for so many plies.
    Cover(Position, usize),
    /// Gives a move of the book a long search, and takes in what that finds.
    Check { position: Position, mv: Move, nodes: u64 },
    /// Plays a game, and expands its line if the book's side got into danger.
    Play(SelfPlayGame),
}

/// What a task adds to the book.
pub(super) struct Findings {
    pub(super) entries: HashMap<Key, Entry>,
    pub(super) nodes: u64,
}

impl Task {
    /// Whether a book is whole without it.
    pub(super) fn is_growth(self) -> bool {
        matches!(self, Self::Extend(..) | Self::Play(_) | Self::Check { .. })
    }

    pub(super) fn run(self, engine: &mut Engine, book: &Book, goal: &Goal) -> Findings {
        engine.new_game();
        let found = Findings { entries: HashMap::new(), nodes: 0 };
        let mut expander = Expander { engine, book, goal, found, run: 0 };
        match self {
            Self::Score(root) => expander.search(&root, Budget::Short),
            Self::Review(position) => expander.expand(&position, 0),
            Self::Cover(position, plies) => expander.expand(&position, plies),
            Self::Check { position, mv, nodes } => {
                let link = Link::after(&position, mv);
                expander.reconcile(&link.position, nodes);
                // A move that the book scores too low may hold better.
                if expander.choice(&link).score < SOUND_FLOOR {
                    expander.reconcile(&position, nodes);
                }
            }
            Self::Extend(leaf, run) => {
                expander.run = run;
                expander.expand(&leaf, 0);
            }
            Self::Play(game) => {
                let line = game.play(expander.engine, book, goal.nodes, &mut expander.found.nodes);
                // From the end, so that each position knows what lies ahead of it.
                for position in line.iter().rev() {
                    if !expander.entry(position).expanded {
                        expander.expand(position, 0);
                    }
                }
            }
        }
        expander.found
    }
}

struct Expander<'a> {
    engine: &'a mut Engine,
    book: &'a Book,
    goal: &'a Goal,
    found: Findings,
    /// The expansions that may still take the place of a full search.
    run: usize,
}

impl Expander<'_> {
    fn entry(&self, position: &Position) -> Entry {
        let found = self.found.entries.get(&Key::of(position)).copied();
        found.or_else(|| self.book.entry(position)).unwrap_or_default()
    }

    /// Scores the moves of a position, and gives it the score of the best. Within `plies`, a best
    /// move that is due its last search is expanded instead.
    fn expand(&mut self, position: &Position, plies: usize) {
        let own = Entry { expanded: true, ..self.entry(position) };
        self.found.entries.insert(Key::of(position), own);
        let standard = Standard::new(self.goal.nodes);
        let moves = position.legal_moves();
        let links: Vec<Link> = moves.iter().map(|&mv| Link::after(position, mv)).collect();
        let choices = loop {
            let choices: Vec<Choice> = links.iter().map(|link| self.choice(link)).collect();
            let Some((index, budget)) = standard.next_search(own, &choices) else { break choices };
            let is_best = choices.iter().all(|other| other.score <= choices[index].score);
            let rest = plies.saturating_sub(links[index].plies.count());
            if budget.is_last() && is_best && rest > 0 {
                self.expand(&links[index].position, rest);
            } else if budget.is_last() && self.run > 0 && is_plain(own.score, choices[index].score)
            {
                self.run -= 1;
                self.expand(&links[index].position, 0);
            } else {
                self.search(&links[index].position, budget);
            }
        };
        let score = choices.iter().map(|choice| choice.score).max().unwrap_or(own.score);
        self.found.entries.insert(Key::of(position), Entry { score, ..own });
    }

    /// Searches a position for `nodes`, unless it has had as many. While that search and the book
    /// disagree, the move that is to blame gets the same, so the finding ends up in a leaf, from
    /// which it is backed up. If the deeper searches side with the book, the book stands.
    fn reconcile(&mut self, position: &Position, nodes: u64) {
        let own = self.entry(position);
        if own.has_had(nodes) || self.engine.is_cancelled() {
            return;
        }
        let found = self.searched(position, nodes);
        if !own.expanded {
            self.found.entries.insert(Key::of(position), found);
            return;
        }
        // Its effort comes first, so that a cycle ends here.
        let own = Entry { effort: Effort::of(nodes), favourite: found.favourite, ..own };
        self.found.entries.insert(Key::of(position), own);
        let moves = position.legal_moves();
        let links: Vec<Link> = moves.iter().map(|&mv| Link::after(position, mv)).collect();
        while !self.engine.is_cancelled() {
            let choices: Vec<Choice> = links.iter().map(|link| self.choice(link)).collect();
            let score = choices.iter().map(|choice| choice.score).max().unwrap_or(own.score);
            self.found.entries.insert(Key::of(position), Entry { score, ..own });
            let gain = found.score.0.clamp(-DECIDED, DECIDED) - score.0.clamp(-DECIDED, DECIDED);
            let is_to_blame = |it: &Choice| {
                (gain > DOUBT && found.favourite == Some(it.key.low_byte()))
                    || (gain < -DOUBT && it.score == score)
            };
            let next = choices.iter().position(|it| is_to_blame(it) && !it.entry.has_had(nodes));
            let Some(index) = next else { break };
            self.reconcile(&links[index].position, nodes);
        }
    }

    fn choice(&self, link: &Link) -> Choice {
        let entry = self.entry(&link.position);
        Choice { key: Key::of(&link.position), entry, score: link.plies.back_up(entry.score) }
    }

    fn search(&mut self, position: &Position, budget: Budget) {
        debug_assert!(!self.entry(position).expanded, "its score comes from its moves");
        let found = self.searched(position, budget.nodes(self.goal.nodes));
        let favourite = found.favourite.filter(|_| budget.is_last());
        self.found.entries.insert(Key::of(position), Entry { favourite, ..found });
    }

    /// The leaf that a search of `nodes` makes of a position.
    fn searched(&mut self, position: &Position, nodes: u64) -> Entry {
        let report = self.engine.search(&Game::new(*position), &Limits::nodes(nodes));
        self.found.nodes += report.nodes;
        let favourite = report.best_move();
        let mut entry = Entry {
            score: report.score(),
            effort: if report.source == Source::Tablebase {
                Effort::ENDLESS
            } else {
                Effort::of(nodes)
            },
            expanded: false,
            trusted: false,
            favourite: favourite.map(|mv| Key::of(&Link::after(position, mv).position).low_byte()),
        };
        entry.trusted = Standard::new(self.goal.trusted_nodes()).trusts(entry);
        entry
    }
}

/// Whether short searches may be followed, where a position had one score and a move has another.
fn is_plain(expected: Score, found: Score) -> bool {
    (expected.0 - found.0).abs() <= DOUBT && found.0.abs() < CRITICAL_LEAD
}
