//! `whilter explore`.

use std::{io, path::PathBuf, process::ExitCode, sync::Arc};

use serde::Serialize;

use super::{
    common::print,
    files::{Tally, write_json},
    filter::FilterArgs,
    positions::{self, PositionArgs},
};
use whilter_engine::book::Book;
use whilter_game::{
    ballots::Opening,
    collection::{Collection, Exploration, Results, Visit},
    input::Input,
    rules::{Game, Move, Position},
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
    let queries = Vec::from_iter(positions::queries(&args.position.input()));
    let either_colour = args.filter.either_colour;
    let mut tally = Tally::default();

    // One position is counted as the games go by. Several are worth an index.
    let mut only = Exploration::default();
    let mut collection = Collection::default();
    for read in args.filter.games(&Input::new(&args.games))? {
        match (read, &queries[..]) {
            (Err(failure), _) => tally.fail(&failure, None)?,
            (_, [Err(_)]) => break,
            (Ok((_, record)), [Ok(query)]) => {
                let visit = Visit::find(&record, query.game.position(), either_colour);
                visit.inspect(|visit| only.add(visit, record.result()));
            }
            (Ok((_, record)), _) => collection.push(record),
        }
    }
    for query in &queries {
        match query {
            Ok(query) if queries.len() == 1 => show(&query.game, &only, &book, args.json)?,
            Ok(query) => {
                let found = collection.explore(query.game.position(), either_colour);
                show(&query.game, &found, &book, args.json)?;
            }
            Err(failure) => tally.fail(failure, args.json.then_some(&mut io::stdout()))?,
        }
    }
    Ok(tally.status())
}

#[derive(Serialize)]
struct PositionJson {
    fen: Position,
    #[serde(flatten)]
    total: Results,
    moves: Vec<MoveJson>,
}

#[derive(Serialize)]
struct MoveJson {
    r#move: Move,
    #[serde(flatten)]
    results: Results,
    score: Option<whilter_game::score::Score>,
}

fn show(game: &Game, found: &Exploration, book: &Book, json: bool) -> io::Result<()> {
    let position = *game.position();
    let in_book = book.moves(&position);
    let score = |mv: Move| in_book.iter().find(|known| known.mv == mv).map(|known| known.score);
    if json {
        let describe =
            |&(mv, results)| MoveJson { r#move: mv, results, score: score(mv).map(Into::into) };
        let moves = found.moves.iter().map(describe).collect();
        return write_json(
            &mut io::stdout(),
            &PositionJson { fen: position, total: found.total, moves },
        );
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
