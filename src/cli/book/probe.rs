//! `whilter book probe`.

use std::{io, process::ExitCode};

use serde_json::json;

use super::Source;
use crate::cli::{
    common::print,
    files::Tally,
    positions::{self, PositionArgs},
};
use whilter_engine::book::{Book, BookMove, Variety, only_move, playable};
use whilter_game::{
    ballots::Opening,
    notation::join_moves,
    rules::{Game, Move},
};
use whilter_study::analysis::Assessment;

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

    fn value(&self, found: &BookMove) -> Assessment {
        self.book.value(self.game.position(), found)
    }

    fn is_only_move(&self, found: &BookMove) -> bool {
        only_move(&self.moves) == Some(found.mv)
    }

    fn as_json(&self) -> serde_json::Value {
        let opening = Opening::of(self.game);
        let moves = self.moves.iter().map(|found| {
            json!({
                "move": found.mv.to_string(),
                "score": found.score,
                "proven": self.value(found).proven.map(|value| value.to_string()),
                "depth": self.book.depth(self.game.position(), found.mv),
                "only_move": self.is_only_move(found),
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
        lines.push(match self.moves.is_empty() {
            true => "  out of book".to_owned(),
            false => format!("  {:<8} {:<16} {:<6} depth  then", "move", "score", "plays"),
        });
        lines.extend(self.moves.iter().map(|found| {
            let standing =
                self.variety(found).map_or("", |level| ["best", "equal", "sound"][level]);
            let mv = format!("{}{}", found.mv, if self.is_only_move(found) { "*" } else { "" });
            let score = self.value(found).in_words(self.game.position().turn());
            let line = self.line(found);
            let rest = join_moves(&line[1..], " ");
            let row = format!("  {mv:<8} {score:<16} {standing:<6} {:>5}  {rest}", line.len());
            row.trim_end().to_owned()
        }));
        lines.join("\n")
    }
}
