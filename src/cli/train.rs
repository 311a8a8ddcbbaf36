//! `whilter train`.

use std::{fs, path::PathBuf, process::ExitCode, sync::Arc};

use anyhow::Context;
use clap::{ValueEnum, value_parser};
use serde_json::json;

use super::common::{print, progress_bar, thread_count, thread_pool, usage, warn};
use crate::{
    engine::evaluation_named,
    nnue::{Evaluation, Network},
    shard::Shard,
    tablebase::Tablebases,
    train::{Fit, Gate, Samples, Schedule, SelfPlay},
};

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
    /// The network to improve on: a file, '<built-in>', or '<simple>' to start from nothing
    #[arg(long, value_name = "NETWORK", default_value = "<built-in>")]
    from: String,
    /// Fixes every random choice
    #[arg(long, default_value_t = 1)]
    seed: u64,
    /// Threads to work on [default: one for each core]
    #[arg(long, value_parser = thread_count())]
    threads: Option<usize>,
    /// Print results as JSON lines
    #[arg(long)]
    json: bool,

    /// Positions to generate
    #[arg(long, default_value_t = 10_000_000, help_heading = "Generate", value_parser = value_parser!(u64).range(..=1 << 40))]
    positions: u64,
    /// Nodes for each move of self-play
    #[arg(long, default_value_t = 2000, help_heading = "Generate")]
    nodes: u64,
    /// Play only share I of N of the files; for the generate step alone
    #[arg(long, value_name = "I/N", help_heading = "Generate")]
    shard: Option<Shard>,

    /// A further folder of samples to train on; may be repeated
    #[arg(long, value_name = "DIR", help_heading = "Fit")]
    samples: Vec<PathBuf>,
    /// Passes over the samples
    #[arg(long, default_value_t = 10, help_heading = "Fit", value_parser = value_parser!(u32).range(1..))]
    epochs: u32,
    /// The learning rate at the start
    #[arg(long, default_value_t = 0.003, help_heading = "Fit", value_parser = fraction)]
    rate: f32,
    /// The share of each label that comes from how the game went on, not from the search
    #[arg(long, default_value_t = 0.6, help_heading = "Fit", value_parser = fraction)]
    sequel_weight: f32,

    /// Pairs of games
    #[arg(long, default_value_t = 1000, help_heading = "Gate", value_parser = value_parser!(u64).range(1..=10_000_000))]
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
    let from = evaluation_named(&args.from)?;
    let own_samples = args.dir.join("samples");
    fs::create_dir_all(&own_samples).with_context(|| own_samples.display().to_string())?;
    let wanted = |step| args.step.is_none_or(|only| only == step);
    thread_pool(args.threads)?.install(|| {
        if wanted(Step::Generate) {
            args.generate(&from)?;
        }
        if wanted(Step::Fit) {
            args.fit(&from)?;
        }
        if wanted(Step::Gate) {
            args.gate(&from)?;
        }
        #[cfg(feature = "tune")]
        if args.step == Some(Step::Tune) {
            args.tune(&from)?;
        }
        Ok(ExitCode::SUCCESS)
    })
}

impl Args {
    fn report(&self, object: serde_json::Value, text: std::fmt::Arguments) -> std::io::Result<()> {
        if self.json { print(object) } else { print(text) }
    }

    fn generate(&self, from: &Evaluation) -> anyhow::Result<()> {
        let batch = SelfPlay {
            evaluation: from.clone(),
            tablebases: Arc::new(Tablebases::open_default()?),
            positions: self.positions,
            nodes: self.nodes,
            seed: self.seed,
        };
        let shard = self.shard.unwrap_or_default();
        let bar = progress_bar("self-play", shard.part_count(batch.file_count()));
        batch.run(&self.dir.join("samples"), shard.parts(batch.file_count()), || bar.inc(1))?;
        bar.finish_and_clear();
        Ok(())
    }

    fn fit(&self, from: &Evaluation) -> anyhow::Result<()> {
        let samples = Samples::load(&[&[self.dir.join("samples")], &self.samples[..]].concat())?;
        warn(format_args!("fitting to {} positions", samples.training_count()));
        let Self { epochs, rate, sequel_weight, seed, .. } = *self;
        let mut fit =
            Fit::open(samples, Schedule { epochs, rate, sequel_weight, seed }, from, &self.dir)?;
        let batches = fit.batches_per_epoch() as u64;
        let bar =
            progress_bar("fit", batches * u64::from(epochs.saturating_sub(fit.epochs_done())));
        while fit.epochs_done() < epochs {
            let loss = fit.run_epoch(|| bar.inc(1))?;
            let (epoch, held_out) = (fit.epochs_done(), fit.held_out_loss());
            bar.suspend(|| {
                self.report(
                    json!({ "epoch": epoch, "loss": loss, "held_out_loss": held_out }),
                    format_args!("epoch {epoch:3}  loss {loss:.5}  held out {held_out:.5}"),
                )
            })?;
        }
        bar.finish_and_clear();
        let path = self.dir.join("candidate.net");
        fit.network().save(&path)?;
        warn(format_args!("wrote {}", path.display()));
        Ok(())
    }

    #[cfg(feature = "tune")]
    fn tune(&self, from: &Evaluation) -> anyhow::Result<()> {
        let (tablebases, bar) =
            (Arc::new(Tablebases::open_default()?), progress_bar("tune", self.pairs));
        let games = (self.pairs, self.gate_nodes, self.seed);
        for (name, value) in crate::train::spsa::tune(from, &tablebases, games, || bar.inc(1))? {
            self.report(
                json!({ "name": name, "value": value }),
                format_args!("{name} = {value:.1}"),
            )?;
        }
        Ok(())
    }

    fn gate(&self, from: &Evaluation) -> anyhow::Result<()> {
        let network = Network::load(&self.dir.join("candidate.net"))?;
        let gate = Gate {
            candidate: Evaluation::Network(network.clone()),
            champion: from.clone(),
            tablebases: Arc::new(Tablebases::open_default()?),
            pairs: self.pairs,
            nodes: self.gate_nodes,
            seed: self.seed,
        };
        let bar = progress_bar("gate", self.pairs);
        let tally = gate.run(|| bar.inc(1))?;
        bar.finish_and_clear();
        let estimate = tally.elo().context("no pair was played")?;
        let (elo, margin) = (estimate.elo, estimate.margin);
        let passed = elo > margin;
        if passed {
            network.save(&self.dir.join("accepted.net"))?;
        }
        let verdict = if passed { "accepted" } else { "rejected" };
        Ok(self.report(
            json!({ "pentanomial": tally.0, "elo": elo, "margin": margin, "accepted": passed }),
            format_args!("{verdict}: the candidate leads by {elo:+.0} ± {margin:.0} Elo"),
        )?)
    }
}
