//! A repertoire for print: the trunk in columns, and then the lettered notes.

use std::iter;

use maud::{DOCTYPE, Markup, PreEscaped, html};

use crate::{
    analysis::Svg,
    bookgen::repertoire::{Place, Repertoire, Step, Variation, VariationId},
    notation::join_moves,
    rules::{Color, Position},
};

const STYLE: &str = include_str!("page.css");

pub(super) struct Page<'a> {
    pub(super) repertoire: &'a Repertoire,
    pub(super) title: &'a str,
    pub(super) side: Option<Color>,
}

impl Page<'_> {
    pub(super) fn render(&self) -> String {
        let Repertoire { opening, variations } = self.repertoire;
        let trunk = &variations[0];
        let page = html! {
            (DOCTYPE)
            html lang="en" {
                head {
                    meta charset="utf-8";
                    meta name="viewport" content="width=device-width, initial-scale=1";
                    title { (self.title) }
                    style { (PreEscaped(STYLE)) }
                }
                body {
                    h1 { (self.title) }
                    p.legend {
                        @if let Some(side) = self.side {
                            "One move for " (side) ", and every serious try for " (!side) ". "
                        }
                        "A star marks an only move. A letter leads to a note that plays another move "
                        "in that place. Scores are Whilter's, in men."
                    }
                    h2 #note-0 { "Trunk" }
                    ol.trunk {
                        @for mv in opening.moves() { li.opening { (mv) } }
                        @for step in &trunk.steps { li { (step_text(step)) } }
                    }
                    p { (self.last_word(trunk)) }
                    div.diagrams {
                        (self.diagram(*opening.position(), "The opening"))
                        (self.first_only_move(0))
                        (self.diagram(trunk.last().after(), "The end of the trunk"))
                    }
                    @if variations.len() > 1 { h2 { "Notes" } }
                    div.notes { @for id in 1..variations.len() { (self.note(id)) } }
                }
            }
        };
        page.into_string()
    }

    fn note(&self, id: VariationId) -> Markup {
        let variation = &self.repertoire.variations[id];
        html! {
            section id=(format!("note-{id}")) {
                p {
                    b { (letters(id)) } " "
                    @if let Some(fork) = variation.leaves {
                        span.from {
                            "(off " (link(fork.variation)) ", for " (self.repertoire.step(fork).mv) ")"
                        }
                    }
                    @for step in &variation.steps { " " (step_text(step)) "," }
                    " " (self.last_word(variation))
                }
                (self.first_only_move(id))
            }
        }
    }

    fn last_word(&self, variation: &Variation) -> Markup {
        let Some(Place { variation: id, step }) = variation.joins else {
            return html! { i { (variation.last().verdict()) } };
        };
        let steps = &self.repertoire.variations[id].steps[step..];
        let next: Vec<_> = steps.iter().take(2).map(|step| step.mv).collect();
        html! { i { "into " (link(id)) " at " (join_moves(&next, ", ")) } }
    }

    /// A diagram before the first only move that the reader's side must find in a variation.
    fn first_only_move(&self, id: VariationId) -> Markup {
        let is_ours = |step: &Step| self.side.is_none_or(|side| side == step.position.turn());
        let mut steps = self.repertoire.variations[id].steps.iter();
        html! {
            @if let Some(step) = steps.find(|step| step.is_only_move && is_ours(step)) {
                (self.diagram(step.position, &format!("{}, before {}*", name(id), step.mv)))
            }
        }
    }

    fn diagram(&self, position: Position, caption: &str) -> Markup {
        let picture = Svg::new(position).flipped(self.side == Some(Color::Black));
        html! {
            figure {
                (PreEscaped(picture.to_string()))
                figcaption { (caption) ": " (position.turn()) " to play" }
            }
        }
    }
}

fn step_text(step: &Step) -> Markup {
    html! {
        span.move { (step.mv) @if step.is_only_move { "*" } }
        @for &note in &step.notes { " " sup { (link(note)) } }
    }
}

fn link(id: VariationId) -> Markup {
    html! { a href=(format!("#note-{id}")) { @if id == 0 { "the trunk" } @else { (letters(id)) } } }
}

fn name(id: VariationId) -> String {
    if id == 0 { "Trunk".to_owned() } else { format!("Note {}", letters(id)) }
}

/// A to Z for the first notes, and then AA, AB and so on.
fn letters(note: VariationId) -> String {
    let digits = iter::successors(note.checked_sub(1), |rest| (rest / 26).checked_sub(1));
    let backwards: Vec<char> = digits.map(|digit| char::from(b'A' + (digit % 26) as u8)).collect();
    backwards.into_iter().rev().collect()
}

#[cfg(test)]
mod tests {
    #[test]
    fn notes_are_lettered_like_the_columns_of_a_spreadsheet() {
        assert_eq!([1, 26, 27, 52, 703].map(super::letters), ["A", "Z", "AA", "AZ", "AAA"]);
    }
}
