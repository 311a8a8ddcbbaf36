//! `whilter match` itself.

use std::{
    num::{NonZeroU32, NonZeroU64},
    path::PathBuf,
    process::ExitCode,
};

use anyhow::{Result, ensure};

use super::{
    engines::EngineList,
    numbers, openings,
    output::{ResultArgs, explain},
};
use crate::cli::{common::thread_count, job};
use whilter_arena::{
    Adjudication, EngineLog, Entrant, MoveLimits, Openings, OptionValue, ScoreRule, Seconds, Setup,
    Supervision, TimeControl, Tournament,
    stats::{EloModel, Sprt},
};
use whilter_sys::{
    job::{Job, Shard},
    storage::Outputs,
};
use whilter_tables::Tablebases;

#[derive(clap::Args)]
pub(super) struct PlayArgs {
    #[command(flatten)]
    engines: EngineList,
    /// Set an option in every engine
    #[arg(long = "option", value_name = "NAME=VALUE", value_parser = option)]
    options: Vec<OptionValue>,
    /// Set Threads in every engine
    #[arg(long, value_name = "N", value_parser = thread_count())]
    threads: Option<usize>,
    /// Set Hash in every engine
    #[arg(long, value_name = "MIB")]
    hash: Option<NonZeroU32>,
    /// three-move, three-move-all, two-move, eleven-man, eleven-man-playable, or a FEN or PDN file
    #[arg(long, value_name = "DECK|FILE", default_value = "three-move")]
    openings: String,
    #[command(flatten)]
    format: crate::cli::positions::FormatArg,
    /// Use only the first N plies of each opening, as for a file of whole games
    #[arg(long, value_name = "N")]
    plies: Option<usize>,
    /// Shuffle the openings by this number [default: 1 for a deck; a file is played in order]
    #[arg(long, value_name = "N")]
    seed: Option<u64>,
    /// Play a deck in its own order
    #[arg(long, conflicts_with = "seed")]
    in_order: bool,
    /// Pairs of games for each two engines [default: one for each opening, or as --sprt needs]
    #[arg(long, value_name = "N")]
    pairs: Option<NonZeroU32>,
    /// Play the first engine against each other one, instead of all against all
    #[arg(long)]
    gauntlet: bool,
    /// Games to play at once
    #[arg(long, value_name = "N", default_value_t = 1, value_parser = thread_count())]
    jobs: usize,
    /// Go on with the match in --pdn or --journal, or begin it; it may have more pairs or engines
    #[arg(long)]
    resume: bool,
    /// Play only share I of N, from 1/N; `match merge` adds the shares up
    #[arg(long, value_name = "I/N")]
    shard: Option<Shard>,

    /// The clock in seconds: BASE+INC, MOVES/BASE+INC, or laws [default: 1+0.02]
    #[arg(long, value_name = "CLOCK", help_heading = "Limits")]
    tc: Option<TimeControl>,
    /// Seconds for each move
    #[arg(long, value_name = "SECONDS", value_parser = Seconds::positive, conflicts_with = "tc", help_heading = "Limits")]
    st: Option<Seconds>,
    /// Nodes for each move
    #[arg(long, value_name = "N", help_heading = "Limits")]
    nodes: Option<NonZeroU64>,
    /// Depth for each move
    #[arg(long, value_name = "N", help_heading = "Limits")]
    depth: Option<NonZeroU32>,
    /// How far a clock may run over before the game is lost
    #[arg(long, value_name = "SECONDS", default_value = "0.1", help_heading = "Limits")]
    time_margin: Seconds,
    /// The longest wait for an engine to start, or to move when it has no clock
    #[arg(long, value_name = "SECONDS", default_value = "30", value_parser = Seconds::positive, help_heading = "Limits")]
    timeout: Seconds,

    /// Stop when the first engine's lead is shown to be nearer one of these than the other
    #[arg(long, value_name = "ELO0,ELO1", value_parser = |text: &str| numbers::<f64, 2>(text).ok_or("expected two numbers, such as 0,10"), allow_hyphen_values = true, help_heading = "Sequential test")]
    sprt: Option<[f64; 2]>,
    /// The chance of accepting ELO1 when ELO0 is true
    #[arg(long, value_name = "P", default_value = "0.05", value_parser = error_rate, requires = "sprt", help_heading = "Sequential test")]
    alpha: f64,
    /// The chance of accepting ELO0 when ELO1 is true
    #[arg(long, value_name = "P", default_value = "0.05", value_parser = error_rate, requires = "sprt", help_heading = "Sequential test")]
    beta: f64,
    /// Take ELO0 and ELO1 as normalised Elo
    #[arg(long, alias = "normalized", requires = "sprt", help_heading = "Sequential test")]
    normalised: bool,

    /// Give the win when both engines see a lead of CP or more for MOVES moves
    #[arg(long, value_name = "CP,MOVES[,AFTER]", value_parser = score_rule, help_heading = "Adjudication")]
    adjudicate_win: Option<ScoreRule>,
    /// Call a draw when both see a lead of CP or less for MOVES moves, once AFTER have been played
    #[arg(long, value_name = "CP,MOVES[,AFTER]", value_parser = score_rule, help_heading = "Adjudication")]
    adjudicate_draw: Option<ScoreRule>,
    /// End a game with its value in the endgame tables [default DIR: the user's tables]
    #[arg(long, value_name = "DIR", help_heading = "Adjudication")]
    adjudicate_tables: Option<Option<PathBuf>>,

    #[command(flatten)]
    output: ResultArgs,
    /// Write every line to and from the engines
    #[arg(long, value_name = "FILE", help_heading = "Output")]
    log: Option<PathBuf>,
}

pub(super) fn run(args: PlayArgs) -> Result<ExitCode> {
    let time = args.tc.or(args.st.map(TimeControl::PerMove));
    let limits = MoveLimits { time, nodes: args.nodes, depth: args.depth };
    let mut options = args.options;
    options.extend(args.threads.map(|threads| ("Threads".into(), threads.to_string())));
    options.extend(args.hash.map(|hash| ("Hash".into(), hash.to_string())));
    let engines = Vec::from_iter(args.engines.0.into_iter().map(|it| it.sharing(limits, &options)));
    let model = if args.normalised { EloModel::Normalised } else { EloModel::Logistic };
    let sprt = args.sprt.map(|[elo0, elo1]| Sprt {
        elo0,
        elo1,
        alpha: args.alpha,
        beta: args.beta,
        model,
    });
    let seed = args.seed.or(Openings::usual_seed(&args.openings)).filter(|_| !args.in_order);
    let (openings, status) = openings::load(&args.openings, args.format, args.plies, seed)?;
    let open = |dir: Option<PathBuf>| dir.map_or_else(Tablebases::open_default, Tablebases::open);
    let tables = args.adjudicate_tables.map(open).transpose()?;
    let table_pieces = tables.as_ref().map(Tablebases::max_pieces);
    let adjudication =
        Adjudication { win: args.adjudicate_win, draw: args.adjudicate_draw, table_pieces };

    let inputs = engines.iter().flat_map(Entrant::files).chain([args.openings.into()]);
    let mut outputs = Outputs::new(args.output.overwrite, inputs);
    let mut archive = args.output.claim(Some(args.resume), &mut outputs)?;
    let log = EngineLog::open(args.log.as_deref(), &mut outputs, args.resume).map_err(explain)?;
    let job = Job { shard: args.shard.unwrap_or_default(), ..job::start()? };
    let (timeout, margin) = (args.timeout.duration(), args.time_margin.duration());
    let supervision = Supervision { timeout, cancel: job.cancel.clone(), log: log.clone() };
    let setup = Setup { engines, gauntlet: args.gauntlet, openings, adjudication, sprt };
    let tournament =
        Tournament { setup, tables, rounds: args.pairs, jobs: args.jobs, margin, supervision };
    let played = tournament.play(&mut archive, &job, &mut |event| args.output.show(event));
    args.output.conclude(played, archive)?;
    log.finish()?;
    let can_resume = job.cancel.is_cancelled() && args.output.keeps_games();
    ensure!(!can_resume, "interrupted; the same command with --resume goes on from here");
    job.cancel.check()?;
    Ok(status)
}

fn option(text: &str) -> Result<OptionValue, &'static str> {
    let parts = text.split_once('=').filter(|_| !text.contains(char::is_control));
    let (name, value) = parts.ok_or("expected NAME=VALUE, on one line")?;
    Ok((name.trim().into(), value.trim().into()))
}

fn error_rate(text: &str) -> Result<f64, &'static str> {
    let rate = text.parse().ok().filter(|rate| (1e-9..0.5).contains(rate));
    rate.ok_or("expected a chance between 0 and 0.5")
}

fn score_rule(text: &str) -> Result<ScoreRule, &'static str> {
    let rule = |[centimen, moves, after]: [u16; 3]| {
        Some(ScoreRule { centimen, moves: moves.try_into().ok()?, after })
    };
    let numbers = numbers(text).or_else(|| numbers(&format!("{text},0")));
    numbers.and_then(rule).ok_or("expected whole numbers CP,MOVES[,AFTER], with MOVES above 0")
}
