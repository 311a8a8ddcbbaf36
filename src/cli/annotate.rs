//! `whilter annotate`.

use std::{
    io::{self, Write},
    path::PathBuf,
    process::ExitCode,
};

use serde::Serialize;

use super::{
    batch::BatchArgs,
    common::cut_short,
    files::{Tally, write_json},
    filter::FilterArgs,
    output::{Content, OutputArgs, Outputs},
};
use crate::{
    analysis::{
        json::{AsText, ScoreJson, TagsJson, moves_as_text, result_name, source_name},
        judge::{Judgement, Verdict},
        report,
        review::{Comments, Review, Summary},
    },
    engine::Engine,
    input::{Failure, Input, Place},
    notation::pdn::Record,
    rules::{Move, Position},
};

#[derive(clap::Args)]
pub(super) struct Args {
    /// PDN files, folders of them, - for stdin, or the moves of one game
    #[arg(required = true, value_name = "FILE")]
    files: Vec<PathBuf>,
    /// Also write a page with a board, a graph and each side's accuracy
    #[arg(long, value_name = "FILE")]
    html: Option<PathBuf>,
    /// Print one JSON object for each game instead of PDN
    #[arg(long)]
    json: bool,
    #[command(flatten)]
    output: OutputArgs,
    #[command(flatten)]
    batch: BatchArgs,
    #[command(flatten)]
    filter: FilterArgs,
}

pub(super) fn run(args: Args) -> anyhow::Result<ExitCode> {
    let input = Input::new(&args.files);
    let games = args.filter.games(&input)?;
    args.output.check_ending(&[("json", "--json", args.json), ("html", "--html FILE", false)]);
    let read = args.filter.paths(&input).into_iter();
    let mut outputs = Outputs::new(args.output.overwrite, read.chain(args.batch.engine.files()));
    let content = if args.json { Content::Report } else { Content::Work };
    let output = outputs.replace(args.output.output.as_deref(), content)?;
    let Some(html) = &args.html else {
        return output.write(|out| annotate(&args, games, out, None));
    };
    outputs
        .replace(Some(html), Content::Report)?
        .write(|page| {
            report::write_start(page)?;
            let status = output.write(|out| annotate(&args, games, out, Some(page)))?;
            report::write_end(page)?;
            Ok(status)
        })
        .map_err(|error| cut_short(error, "the page"))
}

fn annotate(
    args: &Args,
    games: impl Iterator<Item = Result<(Place, Record), Failure>> + Send + 'static,
    out: &mut dyn Write,
    mut page: Option<&mut dyn Write>,
) -> anyhow::Result<ExitCode> {
    let limits = args.batch.limits();
    let warms_up = args.batch.warms_up();
    let work = move |engine: &mut Engine, found: Result<_, Failure>| {
        let (place, record) = found?;
        if warms_up {
            engine.warm_up();
        }
        Ok::<_, Failure>((place, Review::new(engine, record, limits.as_ref())))
    };
    let pool = args.batch.engine.pool(args.batch.jobs, usize::MAX, &Default::default())?;
    let mut tally = Tally::default();
    for outcome in pool.stream(games, work)? {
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
    tally.require_results(args.output.output.as_deref().or(args.html.as_deref()))?;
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
