//! `whilter book stats`.

use std::process::ExitCode;

use serde_json::json;

use super::Source;
use crate::cli::{answers::report, common::print};
use whilter_game::ballots::{self, Opening};
use whilter_study::bookgen::stats::{Branch, Survey, Totals};

#[derive(clap::Args)]
pub(in crate::cli) struct Args {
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
    for (ballot, game) in survey.openings() {
        let Branch { score, positions, depth } = survey.branch(*game.position());
        let (name, moves) = (Opening::of(&game).name, ballots::name(&game));
        let barred = Opening { ballot, name }.is_barred();
        let object = json!({
            "ballot": ballot, "moves": ballot.map(|_| &moves), "fen": game.position(), "name": name,
            "barred": barred, "score": score, "positions": positions, "depth": depth,
        });
        let number = ballot.map_or("root".into(), |number| number.to_string());
        let score = score.map_or("none".into(), |score| score.in_words(game.position().turn()));
        let name = format!("{}{}", name.unwrap_or_default(), if barred { " (barred)" } else { "" });
        let text =
            format!("{number:>6}  {moves:<17}  {positions:>9}  {depth:>5}  {score:<11}  {name}");
        report(args.json, object, text)?;
    }
    let totals = survey.totals();
    let Totals { positions, roots, expanded, playable_moves, .. } = totals;
    let mut text = format!(
        "\n{positions} searched positions from {roots} roots; {expanded} are expanded, with {playable_moves} moves to play"
    );
    let leaves = |nodes| format!("\neach leaf that those moves reach had {nodes} nodes or more");
    let leads = |nodes| format!("\nwhere a side leads, it had {nodes} or more");
    text.extend(totals.fewest_leaf_nodes.map(leaves));
    text.extend(totals.fewest_lead_nodes.map(leads));
    report(args.json, totals, text)?;
    Ok(ExitCode::SUCCESS)
}
