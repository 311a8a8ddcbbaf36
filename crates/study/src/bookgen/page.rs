//! A repertoire for print: the trunk in columns, and then the lettered notes.

use std::iter;

use maud::{Markup, PreEscaped, html};

use super::repertoire::{Repertoire, Step, StepId, Variation, VariationId};
use crate::{analysis::Svg, html::page};
use whilter_engine::{
    ShallowSearch, Traps,
    book::Book,
    nnue::{Evaluation, Network},
};
use whilter_game::{
    ballots::Opening,
    notation::join_moves,
    rules::{Color, Position},
};

const STYLE: &str = include_str!("page.css");
/// A trap with less pressure is not worth the room.
const LEAST_PRESSURE: f64 = 0.1;

impl Repertoire {
    /// A page that needs no other file, with the traps that its `book` knows.
    pub fn to_html(&self, book: &Book) -> String {
        let lettered = (1..self.variations.len()).filter(|&id| self.variations[id].steps.len() > 1);
        let opening = Some(Opening::of(&self.opening)).filter(|it| *it != Opening::default());
        let title = opening.map_or_else(|| self.title(), |it| format!("{}: {it}", self.title()));
        Page { repertoire: self, book, lettered: lettered.collect() }.render(&title)
    }
}

struct Page<'a> {
    repertoire: &'a Repertoire,
    book: &'a Book,
    /// The variations that get a letter, in order. One of a single move is not worth turning to.
    lettered: Vec<VariationId>,
}

impl Page<'_> {
    fn render(&self, title: &str) -> String {
        let Repertoire { opening, variations, .. } = self.repertoire;
        let trunk = &variations[0];
        let body = html! {
            h1 { (unbroken(title)) }
            p.legend {
                @if let Some(side) = self.repertoire.side {
                    "One move for " (side) ", and every serious try for " (!side) ". "
                }
                "A star marks an only move, and a question mark a try that loses or probably does. "
                "A letter leads to a note that plays another move "
                "in that place. Tries that go no further are listed after the line. "
                "Pressure is the chance that a fallible player then goes wrong. "
                "Scores are Whilter's, in men."
            }
            h2 #note-0 { "Trunk" }
            ol.trunk {
                @for mv in opening.moves() { li.opening { (mv) } }
                @for step in &trunk.steps { li { (self.step(step)) } }
            }
            p { (self.last_word(trunk)) (self.other_tries(trunk)) (hardest_trap(self.book, trunk)) }
            div.diagrams {
                (self.diagram(*opening.position(), "The opening"))
                (self.first_only_move(0))
                (self.diagram(trunk.last().after(), "The end of the trunk"))
            }
            @if !self.lettered.is_empty() { h2 { "Notes" } }
            div.notes { @for &id in &self.lettered { (self.note(id)) } }
        };
        page(title, STYLE, body)
    }

    fn note(&self, id: VariationId) -> Markup {
        let variation = &self.repertoire.variations[id];
        html! {
            section id=(format!("note-{id}")) {
                p {
                    b { (self.link(id)) } " "
                    @if let Some(fork) = variation.leaves {
                        span.from {
                            "(off " (self.link(fork.variation)) ", for " (self.repertoire.step(fork).mv) ")"
                        }
                    }
                    @for step in &variation.steps { " " (self.step(step)) "," }
                    " " (self.last_word(variation)) (self.other_tries(variation))
                    (hardest_trap(self.book, variation))
                }
                (self.first_only_move(id))
            }
        }
    }

    fn last_word(&self, variation: &Variation) -> Markup {
        let Some(StepId { variation: id, step }) = variation.joins else {
            return html! { i.whole { (variation.verdict()) } };
        };
        let steps = &self.repertoire.variations[id].steps[step..];
        let next: Vec<_> = steps.iter().take(2).map(|step| step.mv).collect();
        html! { i { "into " (self.link(id)) " at " (unbroken(&join_moves(&next, ", "))) } }
    }

    /// The variations of a single move that leave this one.
    fn other_tries(&self, variation: &Variation) -> Markup {
        html! {
            @for step in &variation.steps {
                @let unlettered = step.notes.iter().filter(|&&id| !self.is_lettered(id));
                @let tries = Vec::from_iter(unlettered.map(|&id| &self.repertoire.variations[id]));
                @if let Some((last, others)) = tries.split_last() {
                    @let text = |it: &Variation| html! {
                        span.whole { (self.step(it.last())) " " (self.last_word(it)) }
                    };
                    small { "For " (step.mv) ": " @for it in others { (text(it)) "; " } (text(last)) }
                }
            }
        }
    }

    /// A diagram before the first only move that the reader's side must find in a variation.
    fn first_only_move(&self, id: VariationId) -> Markup {
        let is_ours =
            |step: &Step| self.repertoire.side.is_none_or(|side| side == step.position.turn());
        let mut steps = self.repertoire.variations[id].steps.iter();
        html! {
            @if let Some(step) = steps.find(|step| step.is_only_move && is_ours(step)) {
                (self.diagram(step.position, &format!("{}, before {}*", self.name(id), step.mv)))
            }
        }
    }

    fn diagram(&self, position: Position, caption: &str) -> Markup {
        let picture = Svg::new(position).flipped(self.repertoire.side == Some(Color::Black));
        html! {
            figure {
                (PreEscaped(picture.to_string()))
                figcaption { (caption) ": " (position.turn()) " to play" }
            }
        }
    }

    fn step(&self, step: &Step) -> Markup {
        html! {
            span.whole { (step.mv) @if step.is_only_move { "*" } @if step.loses { "?" } }
            @for &id in &step.notes {
                @if self.is_lettered(id) { "\u{a0}" sup { (self.link(id)) } }
            }
        }
    }

    fn link(&self, id: VariationId) -> Markup {
        let text = self.letters(id).unwrap_or_else(|| "the trunk".to_owned());
        html! { a href=(format!("#note-{id}")) { (text) } }
    }

    fn name(&self, id: VariationId) -> String {
        self.letters(id).map_or_else(|| "Trunk".to_owned(), |letters| format!("Note {letters}"))
    }

    fn is_lettered(&self, id: VariationId) -> bool {
        self.lettered.binary_search(&id).is_ok()
    }

    fn letters(&self, id: VariationId) -> Option<String> {
        self.lettered.binary_search(&id).ok().map(letters)
    }
}

/// The move of a variation that is hardest to answer, whichever side plays it.
fn hardest_trap(book: &Book, variation: &Variation) -> Markup {
    let mut opponent = ShallowSearch::new(Evaluation::Network(Network::built_in()));
    let steps = variation.steps.iter().map(|step| (step, book.traps(&step.after(), &mut opponent)));
    let steps = steps.filter(|(_, traps)| traps.pressure >= LEAST_PRESSURE);
    let hardest = steps.max_by(|one, other| one.1.pressure.total_cmp(&other.1.pressure));
    html! {
        @if let Some((Step { position, mv, .. }, Traps { pressure, holds, trap: Some(trap) })) = &hardest {
            small.trap {
                (unbroken(&format!(
                    "{mv} has pressure {:.0}%. {}. The likely slip: {}? {} ({})",
                    100.0 * pressure,
                    match holds.len() {
                        ..=3 => format!("The answer is {}", join_moves(holds, " or ")),
                        count => format!("{count} replies hold"),
                    },
                    trap.mv,
                    join_moves(&trap.refutation, " "),
                    trap.value.in_words(position.turn())
                )))
            }
        }
    }
}

/// Text whose lines break at spaces only, and never at the hyphen of a move.
fn unbroken(text: &str) -> Markup {
    html! {
        @for (index, word) in text.split(' ').enumerate() {
            @if index > 0 { " " }
            span.whole { (word) }
        }
    }
}

/// A to Z for the first notes, and then AA, AB and so on.
fn letters(index: usize) -> String {
    let digits = iter::successors(Some(index), |rest| (rest / 26).checked_sub(1));
    let backwards: Vec<char> = digits.map(|digit| char::from(b'A' + (digit % 26) as u8)).collect();
    backwards.into_iter().rev().collect()
}

#[cfg(test)]
mod tests {
    #[test]
    fn notes_are_lettered_like_the_columns_of_a_spreadsheet() {
        assert_eq!([0, 25, 26, 51, 702].map(super::letters), ["A", "Z", "AA", "AZ", "AAA"]);
    }
}
