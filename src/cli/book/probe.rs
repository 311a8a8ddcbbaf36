//! `whilter book probe`.

use std::process::ExitCode;

use serde::Serialize;
use serde_json::json;

use super::Source;
use crate::cli::{
    answers::Tally,
    positions::{self, PositionArgs},
};
use whilter_engine::book::{Book, BookMove, Variety, critical_move, playable};
use whilter_game::{
    ballots::Opening,
    notation::join_moves,
    rules::{Game, Move},
    score::Assessment,
};
use whilter_sys::job::Job;

#[derive(clap::Args)]
pub(in crate::cli) struct Args {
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
    let answers = positions::queries(&args.position.input())
        .map(|query| Ok(describe(&book, &query?.game, args.json)));
    Tally::default().print_each(answers, args.json, &Job::default())
}

#[derive(Serialize)]
struct Row {
    r#move: Move,
    #[serde(flatten)]
    value: Assessment,
    depth: usize,
    only_move: bool,
    /// The lowest `BookVariety` at which the engine may play it.
    variety: Option<usize>,
    pv: Vec<Move>,
}

fn describe(book: &Book, game: &Game, as_json: bool) -> String {
    let (position, opening) = (game.position(), Opening::of(game));
    let moves = book.moves(position);
    let only_move = critical_move(&moves);
    let row = |found: &BookMove| {
        let pv = book.line(position, found.mv);
        Row {
            r#move: found.mv,
            value: book.value(position, found),
            depth: pv.len(),
            only_move: only_move == Some(found.mv),
            variety: Variety::ALL
                .iter()
                .position(|&it| playable(&moves, it).any(|it| it == *found)),
            pv,
        }
    };
    let rows = Vec::from_iter(moves.iter().map(row));
    if as_json {
        let (Opening { ballot, name }, barred) = (opening, opening.is_barred());
        return json!({ "fen": position, "ballot": ballot, "name": name, "barred": barred, "moves": rows }).to_string();
    }
    let mut lines = vec![format!("{position}  {opening}")];
    lines.push(match rows.is_empty() {
        true => "  out of book".to_owned(),
        false => format!("  {:<8} {:<16} {:<6} depth  then", "move", "score", "plays"),
    });
    lines.extend(rows.iter().map(|Row { r#move, value, depth, only_move, variety, pv }| {
        let standing = variety.map_or("", |level| ["best", "equal", "sound"][level]);
        let mv = format!("{move}{}", if *only_move { "*" } else { "" });
        let (score, rest) = (value.in_words(position.turn()), join_moves(&pv[1..], " "));
        format!("  {mv:<8} {score:<16} {standing:<6} {depth:>5}  {rest}")
    }));
    Vec::from_iter(lines.iter().map(|line| line.trim_end())).join("\n")
}
