//! `whilter explore`.

use std::{io, path::PathBuf, process::ExitCode, sync::Arc};

use serde::Serialize;
use serde_json::json;

use super::{
    common::print,
    files::{Tally, write_json},
    filter::FilterArgs,
    positions::{self, PositionArgs},
};
use whilter_engine::book::Book;
use whilter_game::{
    ballots::Opening,
    collection::{Exploration, Explorer, Results},
    input::Input,
    rules::{Game, Move},
    score::Score,
};

#[derive(clap::Args)]
pub(super) struct Args {
    #[command(flatten)]
    position: PositionArgs,
    /// PDN files, folders of them, or - for stdin
    #[arg(long, value_name = "FILE", required = true, num_args = 1..)]
    games: Vec<PathBuf>,
    /// The book whose scores are shown [default: the built-in book]
    #[arg(long, value_name = "FILE")]
    book: Option<PathBuf>,
    /// Print one JSON object for each position
    #[arg(long)]
    json: bool,
    #[command(flatten)]
    filter: FilterArgs,
}

pub(super) fn run(args: Args) -> anyhow::Result<ExitCode> {
    let book = args
        .book
        .as_deref()
        .map_or_else(|| Ok(Book::built_in()), |path| Book::load(path).map(Arc::new))?;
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
            Err(failure) => tally.fail(&failure, None)?,
        }
    }
    for query in &queries {
        match query {
            Ok(query) => {
                show(&query.game, &explorer.found[query.game.position()], &book, args.json)?
            }
            Err(failure) => tally.fail(failure, args.json.then_some(&mut io::stdout()))?,
        }
    }
    Ok(tally.status())
}

/// A position's or a move's own keys, with the results of its games.
#[derive(Serialize)]
struct Counted<T> {
    #[serde(flatten)]
    what: T,
    #[serde(flatten)]
    results: Results,
}

fn show(game: &Game, found: &Exploration, book: &Book, json: bool) -> io::Result<()> {
    let position = *game.position();
    let in_book = book.moves(&position);
    let score = |mv: Move| in_book.iter().find(|known| known.mv == mv).map(|known| known.score);
    if json {
        let moves = Vec::from_iter(found.moves.iter().map(|&(mv, results)| Counted {
            what: json!({ "move": mv, "score": score(mv) }),
            results,
        }));
        let what = json!({ "fen": position, "moves": moves });
        return write_json(&mut io::stdout(), &Counted { what, results: found.total });
    }
    print(format!("{position}  {}", Opening::of(game)).trim_end())?;
    if found.total.games == 0 {
        return print("  no game reaches it");
    }
    print("  move        games   Black    draw   White  book")?;
    let words = |score: Score| score.in_words(position.turn());
    for &(mv, results) in &found.moves {
        print(row(&mv.to_string(), results, &score(mv).map(words).unwrap_or_default()))?;
    }
    print(row("all", found.total, ""))
}

fn row(name: &str, Results { games, black, draw, white }: Results, score: &str) -> String {
    format!("  {name:<10}{games:>7} {black:>7} {draw:>7} {white:>7}  {score}").trim_end().to_owned()
}
