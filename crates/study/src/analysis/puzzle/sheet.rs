//! Puzzles to print: the diagrams, and then the answers on a page of their own.

use maud::{Markup, PreEscaped, html};
use serde::{Deserialize, Serialize};
use whilter_game::{
    notation::pdn::Record,
    rules::{Color, Position},
};

use super::{GRADES, Puzzle};
use crate::{analysis::Svg, html::page};

const TITLE: &str = "Checkers puzzles";

/// A puzzle as a sheet shows it. It is plain text, so that an interrupted run can keep it.
#[derive(Clone, Debug, Serialize, Deserialize)]
pub struct PrintedPuzzle {
    fen: String,
    task: String,
    difficulty: u8,
    solution: Vec<String>,
    proven: bool,
    history: String,
    source: String,
}

impl PrintedPuzzle {
    /// A puzzle, and the `game` that it is from.
    pub fn new(puzzle: &Puzzle, game: &Record) -> Self {
        let tag = |name| game.tag(name).filter(|value| value.chars().any(char::is_alphanumeric));
        let players =
            tag("Black").zip(tag("White")).map(|(black, white)| format!("{black} v {white}"));
        let date = tag("Date").map(|date| date.trim_end_matches(['?', '.', '-']));
        let source = [players.as_deref(), tag("Event"), date];
        Self {
            fen: puzzle.position.to_string(),
            task: puzzle.task(),
            difficulty: puzzle.difficulty,
            solution: puzzle.solution.iter().map(ToString::to_string).collect(),
            proven: puzzle.proven,
            history: puzzle.history(game),
            source: Vec::from_iter(source.into_iter().flatten()).join(", "),
        }
    }

    /// One HTML page, which needs no other file.
    pub fn sheet(puzzles: &[Self]) -> String {
        let body = html! {
            h1 { (TITLE) }
            @if puzzles.is_empty() {
                p { "These games have no position in which one move alone wins or draws." }
            } @else {
                p.legend {
                    "Only one move does it. You play up the board. More dots mean a harder puzzle."
                }
                div.puzzles { @for (it, number) in puzzles.iter().zip(1..) { (it.figure(number)) } }
                section.answers {
                    h2 { "Answers" }
                    p.legend { "Your moves are in bold. An answer that is not marked as proven rests on a search." }
                    ol { @for puzzle in puzzles { (puzzle.answer()) } }
                }
            }
        };
        page(TITLE, include_str!("sheet.css"), body)
    }

    fn figure(&self, number: usize) -> Markup {
        let dot = |grade| if grade < usize::from(self.difficulty) { '●' } else { '○' };
        html! {
            figure {
                @if let Ok(position) = self.fen.parse::<Position>() {
                    (PreEscaped(Svg::new(position).flipped(position.turn() == Color::Black).to_string()))
                }
                figcaption {
                    b { (number) "." } " " (self.task) " "
                    span.grade role="img" aria-label={ "difficulty " (self.difficulty) } {
                        (String::from_iter((0..=GRADES.len()).map(dot)))
                    }
                }
            }
        }
    }

    fn answer(&self) -> Markup {
        html! {
            li {
                @for (ply, mv) in self.solution.iter().enumerate() {
                    @if ply > 0 { ", " }
                    span.move { @if ply % 2 == 0 { b { (mv) } } @else { (mv) } }
                }
                "." @if self.proven { " " i { "Proven." } }
                small { (self.history) "." @if !self.source.is_empty() { " " (self.source) "." } }
            }
        }
    }
}
