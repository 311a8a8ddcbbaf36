//! `whilter explore`.

use std::{path::PathBuf, process::ExitCode};

use serde_json::json;

use super::{
    answers::{Tally, joined, to_json},
    book::Source,
    filter::FilterArgs,
    positions::{self, PositionArgs},
};
use whilter_engine::book::Book;
use whilter_game::{
    ballots::Opening,
    collection::{Explorer, Results},
    input::Input,
    rules::{Game, Move},
    score::Score,
};
use whilter_sys::job::Job;

#[derive(clap::Args)]
pub(super) struct Args {
    #[command(flatten)]
    position: PositionArgs,
    /// PDN files, folders of them, or - for stdin
    #[arg(long, value_name = "FILE", required = true, num_args = 1..)]
    games: Vec<PathBuf>,
    #[command(flatten)]
    source: Source,
    /// Print one JSON object for each position
    #[arg(long)]
    json: bool,
    #[command(flatten)]
    filter: FilterArgs,
}

pub(super) fn run(args: Args) -> anyhow::Result<ExitCode> {
    let book = args.source.open()?;
    let input = args.position.input();
    let queries = Vec::from_iter(positions::queries(&input));
    // The flag is for the games, unless the positions are in a file too.
    let games = if input.paths().is_empty() {
        args.position.format.input(&args.games)
    } else {
        Input::new(&args.games)
    };
    let mut explorer = Explorer::new(
        queries.iter().flatten().map(|query| *query.game.position()),
        args.filter.either_colour,
    );
    let mut tally = Tally::default();
    for read in args.filter.games(&games)?.take_while(|_| queries.iter().any(Result::is_ok)) {
        match read {
            Ok((_, record)) => explorer.add(&record),
            Err(failure) => tally.fail(failure),
        }
    }
    let describe = |game| describe(&game, &explorer, &book, args.json);
    let answers = queries.into_iter().map(|query| Ok(describe(query?.game)));
    tally.print_each(answers, args.json, &Job::default())
}

fn describe(game: &Game, explorer: &Explorer, book: &Book, json: bool) -> String {
    let position = *game.position();
    let found = &explorer.found[&position];
    let in_book = book.moves(&position);
    let score = |mv: Move| in_book.iter().find(|known| known.mv == mv).map(|known| known.score);
    if json {
        let row = |&(mv, results)| joined(json!({ "move": mv, "score": score(mv) }), results);
        let moves = Vec::from_iter(found.moves.iter().map(row));
        return to_json(joined(json!({ "fen": position, "moves": moves }), found.total));
    }
    let heading = format!("{position}  {}", Opening::of(game)).trim_end().to_owned();
    if found.total.games == 0 {
        return heading + "\n  no game reaches it";
    }
    let mut lines = vec![heading, "  move        games   Black    draw   White  book".into()];
    let words = |score: Score| score.in_words(position.turn());
    for &(mv, results) in &found.moves {
        lines.push(row(&mv.to_string(), results, &score(mv).map(words).unwrap_or_default()));
    }
    lines.push(row("all", found.total, ""));
    lines.join("\n")
}

fn row(name: &str, Results { games, black, draw, white }: Results, score: &str) -> String {
    format!("  {name:<10}{games:>7} {black:>7} {draw:>7} {white:>7}  {score}").trim_end().to_owned()
}
