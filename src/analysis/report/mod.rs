//! Reviewed games as one HTML page that needs no other file.
//!
//! The page is written as the games arrive. Each is a block of JSON, which `report.js` shows.

use std::io::{self, Write};

use serde::Serialize;

use super::{
    Svg, evaluation,
    json::{AsText, TagsJson},
    judge::{Judgement, Verdict, expectation},
    review::{Comments, Review, Summary},
};
use crate::{
    notation::pdn::{Item, Line, MoveNumber},
    rules::{Color, Move, Position},
};

pub(crate) fn write_start(out: &mut dyn Write) -> io::Result<()> {
    let page = include_str!("page.html")
        .replace("{board}", &Svg::new(Position::START).to_string())
        .replace("{style}", include_str!("report.css"));
    out.write_all(page.as_bytes())
}

pub(crate) fn write_game(out: &mut dyn Write, review: &Review) -> io::Result<()> {
    #[derive(Serialize)]
    struct GameJson<'a> {
        tags: TagsJson<'a>,
        #[serde(flatten)]
        summary: Summary,
        line: LineJson<'a>,
    }

    let record = review.annotated(Comments::FaultsOnly);
    let line = line_json(&record.main, MoveNumber::first(record.start()), &review.judgements);
    let game = GameJson { tags: TagsJson(&record), summary: review.summary(), line };
    // Without a `<`, no name or comment can end the script element.
    let json = serde_json::to_string(&game)?.replace('<', "\\u003c");
    writeln!(out, "<script type=\"application/json\" class=\"game\">{json}</script>")
}

pub(crate) fn write_end(out: &mut dyn Write) -> io::Result<()> {
    // The two modules become one, since a page on its own has nowhere to import from.
    let report = include_str!("report.js").lines().filter(|line| !line.starts_with("import "));
    let (board, report) = (include_str!("board.js"), report.collect::<Vec<_>>().join("\n"));
    writeln!(out, "<script type=\"module\">\n{board}\n{report}\n</script>\n</html>")
}

#[derive(Serialize)]
struct LineJson<'a> {
    start: AsText<Position>,
    items: Vec<ItemJson<'a>>,
}

#[derive(Serialize)]
#[serde(tag = "kind", rename_all = "lowercase")]
enum ItemJson<'a> {
    Move {
        number: AsText<MoveNumber>,
        r#move: AsText<Move>,
        mark: String,
        fen: AsText<Position>,
        judged: Option<JudgedJson>,
    },
    Comment {
        text: &'a str,
    },
    Variation {
        line: LineJson<'a>,
    },
}

#[derive(Serialize)]
struct JudgedJson {
    verdict: Verdict,
    evaluation: String,
    black: f64,
}

impl From<&Judgement> for JudgedJson {
    fn from(judgement: &Judgement) -> Self {
        let (score, side) = (judgement.score, judgement.position.turn());
        let black = expectation(if side == Color::Black { score } else { -score });
        Self {
            verdict: judgement.verdict(),
            evaluation: evaluation(score, side),
            black: f64::from(black) / 1000.0,
        }
    }
}

fn line_json<'a>(line: &'a Line, first: MoveNumber, judgements: &[Judgement]) -> LineJson<'a> {
    let (mut position, mut judgements, mut items) = (line.start, judgements.iter(), Vec::new());
    for (number, item) in line.numbered(first) {
        let mut add_mark = |text: &str| {
            if let Some(ItemJson::Move { mark, .. }) = items.last_mut() {
                mark.push_str(text);
            }
        };
        match item {
            Item::Move(mv) => {
                position = position.play(*mv);
                items.push(ItemJson::Move {
                    number: AsText(number),
                    r#move: AsText(*mv),
                    mark: String::new(),
                    fen: AsText(position),
                    judged: judgements.next().map(JudgedJson::from),
                });
            }
            Item::Mark(mark) => add_mark(mark),
            Item::Glyph(glyph @ 1..=7) => {
                add_mark(["!", "?", "!!", "??", "!?", "?!", "*"][usize::from(glyph - 1)]);
            }
            Item::Glyph(glyph) => add_mark(&format!(" ${glyph}")),
            Item::Comment(text) => items.push(ItemJson::Comment { text }),
            Item::Variation(variation) => {
                items.push(ItemJson::Variation { line: line_json(variation, number, &[]) });
            }
            Item::Setup(setup) => {
                position = *setup;
                items.push(ItemJson::Comment { text: "The board is set up afresh." });
            }
        }
    }
    LineJson { start: AsText(line.start), items }
}
