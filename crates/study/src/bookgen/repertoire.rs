//! An opening's tree as checkers books give it: a trunk of best play, and notes that leave it.

use std::collections::HashMap;

use whilter_engine::book::{Book, BookMove, Link, Variety, only_move};
use whilter_game::{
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
pub type VariationId = usize;

pub struct Repertoire {
    pub opening: Game,
    /// The trunk, and then the notes in the order in which a reader meets them.
    pub variations: Vec<Variation>,
}

/// A move of a variation.
#[derive(Clone, Copy)]
pub struct Place {
    pub variation: VariationId,
    pub step: usize,
}

/// At least one move.
pub struct Variation {
    /// The move in whose place it begins. The trunk has none.
    pub leaves: Option<Place>,
    pub steps: Vec<Step>,
    /// The move with which play goes on, if it transposes.
    pub joins: Option<Place>,
}

pub struct Step {
    pub position: Position,
    pub mv: Move,
    /// For the side that moves.
    score: Score,
    pub is_only_move: bool,
    /// The variations that begin in its place.
    pub notes: Vec<VariationId>,
}

impl Step {
    fn new(position: Position, found: BookMove, is_only_move: bool) -> Self {
        Self { position, mv: found.mv, score: found.score, is_only_move, notes: Vec::new() }
    }

    pub fn after(&self) -> Position {
        self.position.play(self.mv)
    }

    pub fn verdict(&self) -> String {
        self.score.in_words(self.position.turn())
    }
}

impl Variation {
    pub fn last(&self) -> &Step {
        self.steps.last().expect("a variation has a move")
    }
}

impl Repertoire {
    /// Up to `plies` of the book's play after `opening`, or `None` if that is out of book. `side`
    /// gets the one move that the book would play, and any other side every serious try.
    pub fn new(book: &Book, opening: &Game, side: Option<Color>, plies: usize) -> Option<Self> {
        let mut writer = Writer {
            book,
            side,
            variations: Vec::new(),
            room: Vec::new(),
            written: HashMap::new(),
        };
        writer.branch(*opening.position(), None, plies);
        let mut next = 0;
        while next < writer.variations.len() {
            writer.play_out(next);
            next += 1;
        }
        (next > 0).then(|| Self { opening: opening.clone(), variations: writer.variations })
    }

    pub fn step(&self, place: Place) -> &Step {
        &self.variations[place.variation].steps[place.step]
    }

    /// The moves after the opening that lead to a place.
    fn way_to(&self, place: Place) -> Vec<Move> {
        let variation = &self.variations[place.variation];
        let mut moves = variation.leaves.map_or_else(Vec::new, |fork| self.way_to(fork));
        moves.extend(variation.steps[..place.step].iter().map(|step| step.mv));
        moves
    }

    /// The opening and the trunk as a game, with the notes as its variations.
    pub fn to_record(&self) -> Record {
        let mut record = Record::from(&self.opening);
        record.main.items.extend(self.line(0).items);
        record
    }

    fn line(&self, id: VariationId) -> Line {
        let variation = &self.variations[id];
        let mut items = Vec::new();
        for (step, number) in variation.steps.iter().zip(1..) {
            items.push(Item::Move(step.mv));
            items.extend(step.is_only_move.then_some(Item::ONLY_MOVE));
            if number == variation.steps.len() {
                items.push(Item::Comment(self.last_word(variation)));
            }
            items.extend(step.notes.iter().map(|&note| Item::Variation(self.line(note))));
        }
        Line { start: variation.steps[0].position, items }
    }

    fn last_word(&self, variation: &Variation) -> String {
        let Some(place) = variation.joins else { return variation.last().verdict() };
        let moves = [self.opening.moves(), &self.way_to(place)].concat();
        let way = if moves.is_empty() { "the start".to_owned() } else { join_moves(&moves, " ") };
        format!("Transposes to {way}")
    }
}

struct Writer<'a> {
    book: &'a Book,
    side: Option<Color>,
    variations: Vec<Variation>,
    /// The most plies of each variation.
    room: Vec<usize>,
    /// Where each position has its moves.
    written: HashMap<Position, Place>,
}

impl Writer<'_> {
    /// Gives the moves of a position: the first as the next of the variation `id`, or of the trunk
    /// if there is none yet, and each other as the first of a note.
    fn branch(&mut self, position: Position, id: Option<VariationId>, room: usize) -> Option<()> {
        let moves = self.book.moves(&position);
        let only = only_move(&moves);
        let step = |found: BookMove| Step::new(position, found, only == Some(found.mv));
        let mut steps = self.worth_giving(&position, &moves).into_iter().map(step);
        let mut main = steps.next()?;
        let variation = id.unwrap_or_else(|| self.begin(None, Vec::new(), room));
        let place = Place { variation, step: self.variations[variation].steps.len() };
        main.notes = steps.map(|step| self.begin(Some(place), vec![step], room)).collect();
        self.variations[variation].steps.push(main);
        self.written.insert(position, place);
        Some(())
    }

    fn begin(&mut self, leaves: Option<Place>, steps: Vec<Step>, room: usize) -> VariationId {
        self.variations.push(Variation { leaves, steps, joins: None });
        self.room.push(room);
        self.variations.len() - 1
    }

    /// Follows a variation until the book or its room ends, or it meets another.
    fn play_out(&mut self, id: VariationId) {
        loop {
            let variation = &mut self.variations[id];
            let position = variation.last().after();
            let room = self.room[id].saturating_sub(variation.steps.len());
            variation.joins = self.written.get(&position).copied();
            // A line does not end in the middle of an exchange.
            let is_over = variation.joins.is_some() || (room == 0 && !position.has_capture());
            if is_over || self.branch(position, Some(id), room).is_none() {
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
