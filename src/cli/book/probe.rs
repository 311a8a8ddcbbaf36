//! `whilter book probe`.

use std::{io, process::ExitCode};

use serde_json::json;

use super::Source;
use crate::{
    analysis::json::ScoreJson,
    ballots::Opening,
    book::{Book, BookMove, Variety, playable},
    cli::{
        common::print,
        files::Tally,
        positions::{self, PositionArgs},
    },
    notation::join_moves,
    rules::{Game, Move},
};

#[derive(clap::Args)]
pub(super) struct Args {
    #[command(flatten)]
    position: PositionArgs,
    #[command(flatten)]
    source: Source,
    /// Print one JSON object for each position
    #[arg(long)]
    json: bool,
}

pub(super) fn run(args: Args) -> anyhow::Result<ExitCode> {
    let book = args.source.open()?;
    let show = |game: &Game| {
        let answer = Answer { book: &book, game, moves: book.moves(game.position()) };
        if args.json { print(answer.as_json()) } else { print(answer.as_text()) }
    };
    let mut tally = Tally::default();
    for query in positions::queries(&args.position.input()) {
        match query {
            Ok(query) => show(&query.game)?,
            Err(failure) => tally.fail(&failure, args.json.then_some(&mut io::stdout()))?,
        }
    }
    Ok(tally.status())
}

struct Answer<'a> {
    book: &'a Book,
    game: &'a Game,
    moves: Vec<BookMove>,
}

impl Answer<'_> {
    /// The lowest `BookVariety` at which the engine may play a move.
    fn variety(&self, found: &BookMove) -> Option<usize> {
        let plays = |variety| playable(&self.moves, variety).any(|it| it == *found);
        Variety::ALL.into_iter().position(plays)
    }

    fn line(&self, found: &BookMove) -> Vec<Move> {
        self.book.line(self.game.position(), found.mv)
    }

    fn as_json(&self) -> serde_json::Value {
        let opening = Opening::of(self.game);
        let moves = self.moves.iter().map(|found| {
            json!({
                "move": found.mv.to_string(),
                "score": ScoreJson::from(found.score),
                "variety": self.variety(found),
                "pv": Vec::from_iter(self.line(found).iter().map(Move::to_string)),
            })
        });
        json!({
            "fen": self.game.position().to_string(),
            "ballot": opening.ballot,
            "name": opening.name,
            "moves": Vec::from_iter(moves),
        })
    }

    fn as_text(&self) -> String {
        let heading = format!("{}  {}", self.game.position(), Opening::of(self.game));
        let mut lines = vec![heading.trim_end().to_owned()];
        lines.extend(self.moves.iter().map(|found| {
            let standing =
                self.variety(found).map_or("", |level| ["best", "equal", "sound"][level]);
            let (mv, score) = (found.mv.to_string(), found.score.to_string());
            let rest = join_moves(&self.line(found)[1..], " ");
            format!("  {mv:<8} {score:<8} {standing:<6} {rest}").trim_end().to_owned()
        }));
        if self.moves.is_empty() {
            lines.push("  out of book".to_owned());
        }
        lines.join("\n")
    }
}
