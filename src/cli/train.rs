//! `whilter train`.

use std::{fs, path::PathBuf, process::ExitCode, sync::Arc};

use anyhow::Context;
use clap::{ValueEnum, value_parser};
use serde_json::json;

use super::{
    answers::report,
    common::{cut_short, thread_count, thread_pool, usage, warn},
    engine_args::cores,
    job,
    output::Outputs,
};
use whilter_engine::EvalFile;
use whilter_sys::{
    job::{Job, Shard},
    storage,
};
use whilter_tables::Tablebases;
use whilter_train::{Fit, Gate, Round, Samples, Schedule, SelfPlay, Verdict};

#[derive(Clone, Copy, PartialEq, Eq, ValueEnum)]
enum Step {
    /// Play games and store their positions in DIR/samples
    Generate,
    /// Train on those positions and export DIR/candidate.net
    Fit,
    /// Play the candidate against --from; if it wins, copy it to DIR/accepted.net
    Gate,
    /// Tune the search's constants over --pairs pairs, and print them
    #[cfg(feature = "tune")]
    Tune,
}

#[derive(clap::Args)]
pub(super) struct Args {
    /// Do only this step [default: all three]
    step: Option<Step>,
    /// Where the round keeps its files; run the same command again to resume
    #[arg(long, default_value = "training")]
    dir: PathBuf,
    /// The network to improve on: a file, `<built-in>`, or `<simple>` to start from nothing
    #[arg(long, value_name = "NETWORK", default_value = "<built-in>")]
    from: EvalFile,
    /// Fixes every random choice
    #[arg(long, default_value_t = 1)]
    seed: u64,
    /// Threads to work on [default: one for each core]
    #[arg(long, value_parser = thread_count())]
    threads: Option<usize>,
    /// Replace the networks that another round left in DIR
    #[arg(long)]
    overwrite: bool,
    /// Print results as JSON lines
    #[arg(long)]
    json: bool,

    /// Positions to generate
    #[arg(long, default_value_t = 50_000_000, help_heading = "Generate", value_parser = value_parser!(u64).range(..=1 << 40))]
    positions: u64,
    /// About how many nodes to search for each move of self-play
    #[arg(long, default_value_t = 150, help_heading = "Generate")]
    nodes: u64,
    /// Play only share I of N of the files; for the generate step alone
    #[arg(long, value_name = "I/N", help_heading = "Generate")]
    shard: Option<Shard>,

    /// A further folder of samples to train on; may be repeated
    #[arg(long, value_name = "DIR", help_heading = "Fit")]
    samples: Vec<PathBuf>,
    /// Passes over the samples
    #[arg(long, default_value_t = 3, help_heading = "Fit", value_parser = value_parser!(u32).range(1..))]
    epochs: u32,
    /// The learning rate at the start
    #[arg(long, default_value_t = 0.002, help_heading = "Fit", value_parser = fraction)]
    rate: f32,
    /// The share of each label that comes from how the game went on, not from the search
    #[arg(long, visible_alias = "sequel-weight", default_value_t = 0.45, help_heading = "Fit", value_parser = fraction)]
    return_weight: f32,

    /// The most pairs of games; the match ends as soon as its test is decided
    #[arg(long, default_value_t = 5000, help_heading = "Gate", value_parser = value_parser!(u64).range(1..=10_000_000))]
    pairs: u64,
    /// Nodes for each move of the match
    #[arg(long, default_value_t = 10_000, help_heading = "Gate")]
    gate_nodes: u64,
}

fn fraction(text: &str) -> Result<f32, &'static str> {
    text.parse()
        .ok()
        .filter(|value| (0.0..=1.0).contains(value))
        .ok_or("expected a number from 0 to 1")
}

pub(super) fn run(args: Args) -> anyhow::Result<ExitCode> {
    if args.shard.is_some() && args.step != Some(Step::Generate) {
        return Err(usage("--shard goes with `train generate`; fit once every share is done"));
    }
    let (champion, samples) = (args.from.load()?, args.own_samples());
    fs::create_dir_all(&samples).with_context(|| samples.display().to_string())?;
    storage::sweep(&samples);
    let outputs = Outputs::new(args.overwrite, args.from.path());
    let steps = [Step::Fit, Step::Gate].map(|step| args.wants(step));
    let mut round = Round::open(&args.dir, champion, outputs, steps)?;
    let job = Job { shard: args.shard.unwrap_or_default(), ..job::start()? };
    args.run_steps(&mut round, &job).map_err(|error| cut_short(error, "the round"))?;
    Ok(ExitCode::SUCCESS)
}

impl Args {
    fn wants(&self, step: Step) -> bool {
        self.step.is_none_or(|only| only == step)
    }

    fn threads(&self) -> usize {
        self.threads.unwrap_or_else(cores)
    }

    fn own_samples(&self) -> PathBuf {
        self.dir.join("samples")
    }

    fn run_steps(&self, round: &mut Round, job: &Job) -> anyhow::Result<()> {
        if self.wants(Step::Generate) {
            self.generate(round, job)?;
        }
        if self.wants(Step::Fit) {
            thread_pool(self.threads)?.install(|| self.fit(round, job))?;
        }
        if self.wants(Step::Gate) {
            self.gate(round, job)?;
        }
        #[cfg(feature = "tune")]
        if self.step == Some(Step::Tune) {
            self.tune(round, job)?;
        }
        Ok(())
    }

    fn generate(&self, round: &Round, job: &Job) -> anyhow::Result<()> {
        let batch = SelfPlay {
            evaluation: round.champion.clone(),
            tablebases: Arc::new(Tablebases::open_default()?),
            positions: self.positions,
            nodes: self.nodes,
            seed: self.seed,
        };
        round.check_batch(&batch, &self.own_samples())?;
        Ok(batch.run(&self.own_samples(), self.threads(), job)?)
    }

    fn fit(&self, round: &mut Round, job: &Job) -> anyhow::Result<()> {
        let samples = Samples::load(&[&[self.own_samples()], &self.samples[..]].concat())?;
        let positions = samples.training_count();
        let Self { epochs, rate, return_weight, seed, .. } = *self;
        let schedule = Schedule { epochs, rate, return_weight, seed };
        let mut fit = Fit::open(samples, schedule, &round.champion, &round.dir)?;
        round.check_fit(&fit)?;
        warn(format_args!("fitting to {positions} positions"));
        let epochs_left = u64::from(epochs.saturating_sub(fit.epochs_done()));
        job.progress.begin("fit", Some(fit.batches_per_epoch() as u64 * epochs_left));
        while !fit.is_finished() {
            let loss = fit.run_epoch(job)?;
            let epoch = fit.epochs_done();
            let held_out = fit.held_out_loss();
            job.aside(|| {
                report(
                    self.json,
                    json!({ "epoch": epoch, "loss": loss, "held_out_loss": held_out }),
                    format_args!("epoch {epoch:3}  loss {loss:.5}  held out {held_out:.5}"),
                )
            })?;
        }
        job.progress.end();
        round.propose(&fit.network())?;
        warn(format_args!("wrote {}", round.candidate().display()));
        Ok(())
    }

    #[cfg(feature = "tune")]
    fn tune(&self, round: &Round, job: &Job) -> anyhow::Result<()> {
        let tablebases = Arc::new(Tablebases::open_default()?);
        let games = (self.pairs, self.gate_nodes, self.seed);
        for (name, value) in whilter_train::spsa::tune(&round.champion, &tablebases, games, job)? {
            report(
                self.json,
                json!({ "name": name, "value": value }),
                format_args!("{name} = {value:.1}"),
            )?;
        }
        Ok(())
    }

    fn gate(&self, round: &mut Round, job: &Job) -> anyhow::Result<()> {
        let gate = Gate {
            tablebases: Arc::new(Tablebases::open_default()?),
            pairs: self.pairs,
            nodes: self.gate_nodes,
            seed: self.seed,
        };
        let (verdict, tally) = round.gate(gate, self.threads(), job)?;
        let estimate = tally.elo().context("no pair was played")?;
        let (elo, margin) = (estimate.elo, estimate.margin);
        let words = match verdict {
            Verdict::Accepted => "accepted",
            Verdict::Rejected => "rejected",
            Verdict::Undecided => "undecided, so not accepted",
        };
        Ok(report(
            self.json,
            json!({
                "pentanomial": tally.0,
                "elo": elo,
                "margin": margin,
                "accepted": verdict == Verdict::Accepted,
                "decided": verdict != Verdict::Undecided,
            }),
            format_args!("{words}: {elo:+.0} ± {margin:.0} Elo in {} pairs", tally.pairs()),
        )?)
    }
}
