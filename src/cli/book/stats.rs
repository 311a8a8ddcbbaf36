//! `whilter book stats`.

use std::process::ExitCode;

use serde_json::json;

use super::Source;
use crate::{
    analysis::json::ScoreJson,
    ballots::{self, Deck, Opening},
    bookgen::stats::Survey,
    cli::common::print,
};

#[derive(clap::Args)]
pub(super) struct Args {
    #[command(flatten)]
    source: Source,
    /// Print one JSON object for each ballot, and then one of totals
    #[arg(long)]
    json: bool,
}

pub(super) fn run(args: Args) -> anyhow::Result<ExitCode> {
    let book = args.source.open()?;
    let (survey, tournament_deck) = (Survey::new(&book), Deck::ThreeMove.ballots());
    if !args.json {
        print("ballot  moves              positions  depth  score        name")?;
    }
    for (ballot, number) in Deck::ThreeMoveAll.ballots().iter().zip(1..) {
        let (branch, moves) = (survey.branch(*ballot.position()), ballots::name(ballot));
        let (name, barred) = (Opening::of(ballot).name, !tournament_deck.contains(ballot));
        let (positions, depth) = (branch.positions, branch.depth);
        if args.json {
            let (fen, score) = (ballot.position().to_string(), branch.score.map(ScoreJson::from));
            print(json!({
                "ballot": number, "moves": moves, "fen": fen, "name": name, "barred": barred,
                "score": score, "positions": positions, "depth": depth,
            }))?;
        } else {
            let turn = ballot.position().turn();
            let score = branch.score.map_or_else(|| "none".into(), |score| score.in_words(turn));
            let (name, mark) = (name.unwrap_or_default(), if barred { " (barred)" } else { "" });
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
    }
    Ok(ExitCode::SUCCESS)
}
