//! `whilter annotate`.

use std::{
    io::{self, Write},
    path::PathBuf,
    process::ExitCode,
};

use serde::Serialize;

use super::{
    batch::BatchArgs,
    common::{cut_short, usage},
    files::{Input, Tally, is_same_file, read_games, write_json, write_output},
};
use crate::{
    analysis::{
        batch::in_order,
        json::{AsText, ScoreJson, TagsJson, moves_as_text, result_name, source_name},
        judge::{Judgement, Verdict},
        place::{Failure, Place},
        report,
        review::{Comments, Review, Summary},
    },
    engine::Engine,
    rules::{Move, Position},
};

#[derive(clap::Args)]
pub(super) struct Args {
    /// PDN files, folders of them, or - for stdin
    #[arg(required = true, value_name = "FILE")]
    files: Vec<PathBuf>,
    /// Also write a page with a board, a graph and each side's accuracy
    #[arg(long, value_name = "FILE")]
    html: Option<PathBuf>,
    /// Print one JSON object for each game instead of PDN
    #[arg(long)]
    json: bool,
    /// Write to this file instead of stdout
    #[arg(short, long, value_name = "FILE")]
    output: Option<PathBuf>,
    #[command(flatten)]
    batch: BatchArgs,
}

pub(super) fn run(args: Args) -> anyhow::Result<ExitCode> {
    let inputs = Input::list(&args.files)?;
    let Some(html) = &args.html else {
        return write_output(args.output.as_deref(), &inputs, |out| {
            annotate(&args, &inputs, out, None)
        });
    };
    let output = args.output.clone().unwrap_or("-".into());
    if is_same_file(html, &output) {
        return Err(usage("the page and the games cannot be written to the same place"));
    }
    write_output(Some(html), &inputs, |page| {
        report::write_start(page)?;
        let status =
            write_output(Some(&output), &inputs, |out| annotate(&args, &inputs, out, Some(page)))?;
        report::write_end(page)?;
        Ok(status)
    })
    .map_err(|error| cut_short(error, "the page"))
}

fn annotate(
    args: &Args,
    inputs: &[Input],
    out: &mut dyn Write,
    mut page: Option<&mut dyn Write>,
) -> anyhow::Result<ExitCode> {
    let worker = |mut engine: Engine| {
        let (limits, warms_up) = (args.batch.limits(), args.batch.warms_up());
        move |found: Result<_, Failure>| {
            let (place, record) = found?;
            if warms_up {
                engine.warm_up();
            }
            Ok::<_, Failure>((place, Review::new(&mut engine, record, limits.as_ref())))
        }
    };
    let workers = args.batch.engines(usize::MAX)?.into_iter().map(worker).collect();
    let mut tally = Tally::default();
    for outcome in in_order(read_games(inputs), workers)? {
        match outcome {
            Ok((place, review)) => {
                write_review(out, args.json, place, &review)?;
                if let Some(page) = &mut page {
                    report::write_game(page, &review)?;
                }
                tally.done += 1;
            }
            Err(failure) => tally.fail(&failure, args.json.then_some(out))?,
        }
        out.flush()?;
    }
    tally.require_results(args.output.as_deref().or(args.html.as_deref()))?;
    Ok(tally.status())
}

fn write_review(out: &mut dyn Write, json: bool, place: Place, review: &Review) -> io::Result<()> {
    if !json {
        return writeln!(out, "{}", review.annotated(Comments::EveryMove));
    }
    let game = ReviewJson {
        place,
        tags: TagsJson(&review.record),
        result: result_name(review.record.result()),
        summary: review.summary(),
        moves: review.judgements.iter().map(MoveJson::from).collect(),
    };
    write_json(out, &game)
}

#[derive(Serialize)]
struct ReviewJson<'a> {
    #[serde(flatten)]
    place: Place,
    tags: TagsJson<'a>,
    result: &'static str,
    #[serde(flatten)]
    summary: Summary,
    moves: Vec<MoveJson>,
}

#[derive(Serialize)]
struct MoveJson {
    fen: AsText<Position>,
    r#move: AsText<Move>,
    score: ScoreJson,
    best: AsText<Move>,
    best_score: ScoreJson,
    pv: Vec<AsText<Move>>,
    loss: f64,
    verdict: Verdict,
    source: &'static str,
}

impl From<&Judgement> for MoveJson {
    fn from(judgement: &Judgement) -> Self {
        Self {
            fen: AsText(judgement.position),
            r#move: AsText(judgement.played),
            score: judgement.score.into(),
            best: AsText(judgement.best_line[0]),
            best_score: judgement.best_score.into(),
            pv: moves_as_text(&judgement.best_line),
            loss: f64::from(judgement.loss()) / 1000.0,
            verdict: judgement.verdict(),
            source: source_name(judgement.source),
        }
    }
}
