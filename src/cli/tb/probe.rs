//! `whilter tb probe`.

use std::{io, process::ExitCode};

use serde_json::json;

use super::Folder;
use crate::cli::{
    common::{print, warn},
    files::Tally,
    positions::{self, PositionArgs},
};
use whilter_game::{
    input::{Failure, Query},
    rules::{Move, Position},
};
use whilter_tables::{Conversions, Probe, Step, Tablebases, Unknown, Wdl};

#[derive(clap::Args)]
#[command(mut_arg("position", |position| position.required(true)))]
pub(super) struct Args {
    #[command(flatten)]
    position: PositionArgs,
    #[command(flatten)]
    folder: Folder,
    /// Also give the best play, with its only moves starred and the tries that fail
    #[arg(long)]
    pv: bool,
    /// Print one JSON object for each position
    #[arg(long)]
    json: bool,
}

pub(super) fn run(args: Args) -> anyhow::Result<ExitCode> {
    let tables = args.folder.dir.map_or_else(Tablebases::open_default, Tablebases::open)?;
    let mut conversions = Conversions::default();
    // A gap in the folder fails only the positions that fall into it.
    tables.take_errors().iter().for_each(|error| warn(format_args!("warning: {error}")));
    let mut tally = Tally::default();
    let input = args.position.input();
    if let Some(folder) = input.paths().iter().find(|path| path.is_dir()) {
        anyhow::bail!(
            "{} is a folder with no games; the tables' folder goes after --dir",
            folder.display()
        );
    }
    for found in positions::queries(&input) {
        let answer = found.and_then(|Query { place, game, .. }| {
            let position = *game.position();
            Answer::find(&tables, &mut conversions, position, args.pv)
                .map_err(|why| Failure::new(place, format!("no value for {position}: {why}")))
        });
        match &answer {
            Ok(answer) if args.json => print(answer.as_json())?,
            Ok(answer) => print(answer.as_text())?,
            Err(failure) => tally.fail(failure, args.json.then_some(&mut io::stdout()))?,
        }
        for error in tables.take_errors() {
            warn(format_args!("error: {error}"));
            tally.failed += 1;
        }
    }
    Ok(tally.status())
}

struct Answer {
    position: Position,
    probe: Probe,
    best: Option<Move>,
    lesson: Option<Vec<Step>>,
}

impl Answer {
    fn find<'a>(
        tables: &'a Tablebases,
        conversions: &mut Conversions,
        position: Position,
        with_pv: bool,
    ) -> Result<Self, Unknown<'a>> {
        let (probe, best) = tables.verdict(&position, conversions)?;
        let lesson = with_pv.then(|| tables.lesson(&position, conversions)).transpose()?;
        let first = lesson.iter().flatten().next().map(|step| step.mv);
        // Without distances, nothing tells which move holds out longest.
        let best = best.filter(|_| probe.value != Wdl::Loss || probe.plies.is_some());
        Ok(Self { position, probe, best: first.or(best), lesson })
    }

    fn as_json(&self) -> serde_json::Value {
        let mut object = json!({
            "fen": self.position.to_string(),
            "value": self.probe.value.to_string(),
            "plies": self.probe.plies,
            "best": self.best.map(|mv| mv.to_string()),
        });
        let Some(steps) = &self.lesson else { return object };
        let numbered = || steps.iter().zip(1..);
        let tries = numbered().flat_map(|(step, ply)| step.tries.iter().map(move |it| (ply, it)));
        object["pv"] = steps.iter().map(|step| step.mv.to_string()).collect();
        object["only"] = numbered().filter(|(step, _)| step.is_only).map(|(_, ply)| ply).collect();
        object["tries"] = tries
            .map(|(ply, it)| {
                json!({
                    "ply": ply,
                    "move": it.mv.to_string(),
                    "value": it.value.to_string(),
                    "refutation": it.refutation.to_string(),
                })
            })
            .collect();
        object
    }

    fn as_text(&self) -> String {
        let mut text =
            format!("{}  {} for {}", self.position, self.probe.value, self.position.turn());
        text.extend(
            self.probe.plies.map(|n| format!(" in {n} {}", if n == 1 { "ply" } else { "plies" })),
        );
        text.extend(self.best.map(|mv| format!(", best {mv}")));
        let Some(steps) = self.lesson.as_ref().filter(|steps| !steps.is_empty()) else {
            return text;
        };
        let starred = |step: &Step| format!("{}{}", step.mv, if step.is_only { "*" } else { "" });
        text += &format!("\n  {}", steps.iter().map(starred).collect::<Vec<_>>().join(" "));
        for (step, ply) in steps.iter().zip(1..).filter(|(step, _)| !step.tries.is_empty()) {
            let tries = step.tries.iter().map(|it| {
                let fate = if it.value == Wdl::Draw { "only draws, by" } else { "loses to" };
                format!("{} {fate} {}", it.mv, it.refutation)
            });
            let tries = tries.collect::<Vec<_>>().join("; ");
            text += &format!("\n  ply {ply}, {}: {tries}", starred(step));
        }
        text
    }
}
