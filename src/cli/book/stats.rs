//! `whilter book stats`.

use std::{collections::HashSet, process::ExitCode};

use serde_json::json;

use super::Source;
use crate::cli::common::print;
use whilter_engine::book::{Book, Key, Link};
use whilter_game::{
    ballots::{self, Deck, Opening},
    rules::Game,
};
use whilter_study::bookgen::stats::{Branch, Survey};

#[derive(clap::Args)]
pub(super) struct Args {
    #[command(flatten)]
    source: Source,
    /// Print one JSON object for each ballot and root, and then one of totals
    #[arg(long)]
    json: bool,
}

pub(super) fn run(args: Args) -> anyhow::Result<ExitCode> {
    let book = args.source.open()?;
    let survey = Survey::new(&book);
    if !args.json {
        print("ballot  moves              positions  depth  score        name")?;
    }
    for (number, game) in rows(&book) {
        let Branch { score, positions, depth } = survey.branch(*game.position());
        let name = Opening::of(&game).name;
        let barred = Opening { ballot: number, name }.is_barred();
        if args.json {
            print(json!({
                "ballot": number, "moves": number.map(|_| ballots::name(&game)),
                "fen": game.position().to_string(), "name": name, "barred": barred,
                "score": score, "positions": positions, "depth": depth,
            }))?;
        } else {
            let number = number.map_or_else(|| "root".to_owned(), |number| number.to_string());
            let moves = ballots::name(&game);
            let turn = game.position().turn();
            let score = score.map_or_else(|| "none".into(), |score| score.in_words(turn));
            let name = name.unwrap_or_default();
            let mark = if barred { " (barred)" } else { "" };
            print(format_args!(
                "{number:>6}  {moves:<17}  {positions:>9}  {depth:>5}  {score:<11}  {name}{mark}"
            ))?;
        }
    }
    let totals = survey.totals();
    if args.json {
        print(json!(totals))?;
    } else {
        print(format_args!(
            "\n{} searched positions from {} roots; {} are expanded, with {} moves to play",
            totals.positions, totals.roots, totals.expanded, totals.playable_moves
        ))?;
        if let Some(nodes) = totals.fewest_leaf_nodes {
            print(format_args!("each leaf that those moves reach had {nodes} nodes or more"))?;
        }
        if let Some(nodes) = totals.fewest_lead_nodes {
            print(format_args!("where a side leads, it had {nodes} or more"))?;
        }
    }
    Ok(ExitCode::SUCCESS)
}

/// The ballots that a book has moves for, by their numbers, and then its other roots. Of a book that
/// began as the built-in one, those are the roots that it has gained.
fn rows(book: &Book) -> Vec<(Option<usize>, Game)> {
    let ballots = (1..).map(Some).zip(Deck::ThreeMoveAll.ballots());
    let mut rows: Vec<_> =
        ballots.filter(|(_, it)| !book.moves(it.position()).is_empty()).collect();
    let own: HashSet<Key> = book.roots.iter().map(Key::of).collect();
    let mut known: HashSet<Key> = Book::built_in().roots.iter().map(Key::of).collect();
    if !known.is_subset(&own) {
        known.clear();
    }
    known.extend(rows.iter().map(|(_, ballot)| Key::of(&Link::from(*ballot.position()).position)));
    let others = book.roots.iter().filter(|root| !known.contains(&Key::of(root)));
    rows.extend(others.map(|&root| (None, Game::new(root))));
    rows
}
