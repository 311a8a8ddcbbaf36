//! An opening's tree as checkers books give it: a trunk of best play, and notes that leave it.

use std::collections::HashMap;

use whilter_engine::book::{Book, BookMove, Link, SOUND_FLOOR, Variety, critical_move};
use whilter_game::{
    ballots::Opening,
    notation::{
        join_moves,
        pdn::{Item, Line, Record},
    },
    rules::{Color, Game, Move, Position},
    score::Score,
};

/// A move this near the best is a serious try, even if the book has no answer to it.
const SERIOUS: i32 = 15;

/// A variation's place in [`Repertoire::variations`].
pub(super) type VariationId = usize;

/// The book's play after an opening, for one side or for both.
///
/// ```
/// use whilter_engine::book::Book;
/// use whilter_game::rules::{Color, Game};
/// use whilter_study::bookgen::repertoire::Repertoire;
///
/// let tree = Repertoire::new(&Book::built_in(), &Game::default(), Some(Color::White), 2).unwrap();
/// assert_eq!(tree.to_record().moves().count(), tree.trunk_plies());
/// ```
pub struct Repertoire {
    pub(super) opening: Game,
    pub(super) side: Option<Color>,
    /// The trunk, and then the notes in the order in which a reader meets them.
    pub(super) variations: Vec<Variation>,
}

/// Where a move stands among the variations.
#[derive(Clone, Copy)]
pub(super) struct StepId {
    pub(super) variation: VariationId,
    pub(super) step: usize,
}

/// At least one move.
pub(super) struct Variation {
    /// The move in whose place it begins. The trunk has none.
    pub(super) leaves: Option<StepId>,
    pub(super) steps: Vec<Step>,
    /// The move with which play goes on, if it transposes.
    pub(super) joins: Option<StepId>,
    /// The most plies that it may have.
    room: usize,
    /// Whether it stops short of those, since the book knows no more.
    is_out_of_book: bool,
}

pub(super) struct Step {
    pub(super) position: Position,
    pub(super) mv: Move,
    /// For the side that moves.
    score: Score,
    pub(super) is_only_move: bool,
    /// Whether it is lost, at least probably, where the best move is not.
    pub(super) loses: bool,
    /// The variations that begin in its place.
    pub(super) notes: Vec<VariationId>,
}

impl Step {
    pub(super) fn after(&self) -> Position {
        self.position.play(self.mv)
    }
}

/// Whether a loss is likelier than not.
fn is_lost(score: Score) -> bool {
    score.chances().loss > 500
}

impl Variation {
    pub(super) fn last(&self) -> &Step {
        self.steps.last().expect("a variation has a move")
    }

    /// The score at its end, what that means, and whether the book ends there too.
    pub(super) fn verdict(&self) -> String {
        let Step { position, score, .. } = *self.last();
        let mover = position.turn();
        let (behind, deficit) = if score < Score::DRAW { (mover, score) } else { (!mover, -score) };
        let meaning = match deficit {
            _ if score.is_decisive() => String::new(),
            _ if is_lost(deficit) => format!(", and {behind} probably loses"),
            _ if deficit < SOUND_FLOOR => format!(", and {behind} is in danger"),
            _ => String::new(),
        };
        let end = if self.is_out_of_book { ". The book ends here" } else { "" };
        format!("{}{meaning}{end}", score.in_words(mover))
    }
}

impl Repertoire {
    /// Up to `plies` of the book's play after `opening`, or `None` if that is out of book. `side`
    /// gets the one move that the book would play, and any other side every serious try.
    pub fn new(book: &Book, opening: &Game, side: Option<Color>, plies: usize) -> Option<Self> {
        let mut compiler = Compiler { book, side, variations: Vec::new(), written: HashMap::new() };
        compiler.branch(*opening.position(), None, plies);
        let mut next = 0;
        while next < compiler.variations.len() {
            compiler.play_out(next);
            next += 1;
        }
        (next > 0).then(|| Self { opening: opening.clone(), side, variations: compiler.variations })
    }

    /// The plies of its main line, after the opening.
    pub fn trunk_plies(&self) -> usize {
        self.variations[0].steps.len()
    }

    /// Whether the book ends before the main line is as long as was asked for.
    pub fn is_cut_short(&self) -> bool {
        self.variations[0].is_out_of_book
    }

    pub(super) fn title(&self) -> String {
        self.side.map_or("Whilter's opening book".into(), |side| format!("A repertoire for {side}"))
    }

    pub(super) fn step(&self, place: StepId) -> &Step {
        &self.variations[place.variation].steps[place.step]
    }

    /// The moves after the opening that lead to a place.
    fn way_to(&self, place: StepId) -> Vec<Move> {
        let variation = &self.variations[place.variation];
        let mut moves = variation.leaves.map_or_else(Vec::new, |fork| self.way_to(fork));
        moves.extend(variation.steps[..place.step].iter().map(|step| step.mv));
        moves
    }

    /// The opening and the trunk as a game, with the notes as its variations.
    pub fn to_record(&self) -> Record {
        let mut record = Record::from(&self.opening);
        record.main.items.extend(self.line(0).items);
        record.set_tag("Event", self.title());
        let opening = Opening::of(&self.opening);
        if opening != Opening::default() {
            record.set_tag("Opening", opening.to_string());
        }
        record
    }

    fn line(&self, id: VariationId) -> Line {
        let variation = &self.variations[id];
        let mut items = Vec::new();
        for (step, number) in variation.steps.iter().zip(1..) {
            items.push(Item::Move(step.mv));
            items.extend(step.loses.then(|| Item::Mark("?".into())));
            items.extend(step.is_only_move.then_some(Item::ONLY_MOVE));
            if number == variation.steps.len() {
                items.push(Item::Comment(self.last_word(variation)));
            }
            items.extend(step.notes.iter().map(|&note| Item::Variation(self.line(note))));
        }
        Line { start: variation.steps[0].position, items }
    }

    fn last_word(&self, variation: &Variation) -> String {
        let Some(place) = variation.joins else { return variation.verdict() };
        let moves = [self.opening.moves(), &self.way_to(place)].concat();
        let way = if moves.is_empty() { "the start".to_owned() } else { join_moves(&moves, " ") };
        format!("Transposes to {way}")
    }
}

struct Compiler<'a> {
    book: &'a Book,
    side: Option<Color>,
    variations: Vec<Variation>,
    /// Where each position has its moves.
    written: HashMap<Position, StepId>,
}

impl Compiler<'_> {
    /// Gives the moves of a position: the first as the next of the variation `id`, or of the trunk
    /// if there is none yet, and each other as the first of a note.
    fn branch(&mut self, position: Position, id: Option<VariationId>, room: usize) -> Option<()> {
        let moves = self.book.moves(&position);
        let only = critical_move(&moves);
        let given = self.worth_giving(&position, &moves);
        let step = |BookMove { mv, score, .. }| Step {
            position,
            mv,
            score,
            is_only_move: only == Some(mv),
            loses: is_lost(score) && !is_lost(moves[0].score),
            notes: Vec::new(),
        };
        let mut steps = Vec::from_iter(given.into_iter().map(step)).into_iter();
        let mut main = steps.next()?;
        let variation = id.unwrap_or_else(|| self.begin(None, Vec::new(), room));
        let place = StepId { variation, step: self.variations[variation].steps.len() };
        main.notes = steps.map(|step| self.begin(Some(place), vec![step], room)).collect();
        self.variations[variation].steps.push(main);
        self.written.insert(position, place);
        Some(())
    }

    fn begin(&mut self, leaves: Option<StepId>, steps: Vec<Step>, room: usize) -> VariationId {
        self.variations.push(Variation { leaves, steps, joins: None, room, is_out_of_book: false });
        self.variations.len() - 1
    }

    /// Follows a variation until the book or its room ends, or it meets another.
    fn play_out(&mut self, id: VariationId) {
        loop {
            let variation = &mut self.variations[id];
            let position = variation.last().after();
            let room = variation.room.saturating_sub(variation.steps.len());
            variation.joins = self.written.get(&position).copied();
            // A line does not end in the middle of an exchange.
            if variation.joins.is_some() || (room == 0 && !position.has_capture()) {
                return;
            } else if self.branch(position, Some(id), room).is_none() {
                self.variations[id].is_out_of_book = room > 0 && position.has_move();
                return;
            }
        }
    }

    /// Of a position's `moves`, best first, those that the repertoire has.
    fn worth_giving(&self, position: &Position, moves: &[BookMove]) -> Vec<BookMove> {
        let Some(&best) = moves.first() else { return Vec::new() };
        if self.side == Some(position.turn()) {
            let game = Game::new(*position);
            let chosen = self.book.choose(&game, &position.legal_moves(), Variety::Best, 0);
            return vec![chosen.unwrap_or(best)];
        }
        let is_answered = |found: &BookMove| {
            let next = self.book.entry(&Link::after(position, found.mv).position);
            next.is_some_and(|entry| entry.expanded)
        };
        let is_near =
            |found: &BookMove| !best.score.is_decisive() && found.score >= best.score - SERIOUS;
        moves.iter().copied().filter(|it| *it == best || is_near(it) || is_answered(it)).collect()
    }
}
