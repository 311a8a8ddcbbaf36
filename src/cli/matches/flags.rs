//! The flags of `whilter match`, and the checks that span several of them.

use std::{
    num::{NonZeroU32, NonZeroU64},
    path::PathBuf,
};

use anyhow::Result;

use super::{engines::Engines, output::OutputFlags};
use crate::cli::common::{thread_count, usage};
use whilter_arena::{
    adjudication::{Adjudication, Agreement},
    clock::{Limits, Seconds, TimeControl},
    entrant::{Entrant, Setting},
    stats::{Model, Sprt},
};
use whilter_game::{ballots, rules::Game};
use whilter_sys::job::Shard;
use whilter_tables::Tablebases;

/// The clock of an engine that is given no limit at all.
const DEFAULT_CLOCK: &str = "1+0.02";

#[derive(clap::Args)]
pub(super) struct Flags {
    #[command(flatten)]
    engines: Engines,
    /// Set an option in every engine
    #[arg(long = "option", value_name = "NAME=VALUE", value_parser = option)]
    options: Vec<Setting>,
    /// Set Threads in every engine
    #[arg(long, value_name = "N", value_parser = thread_count())]
    threads: Option<usize>,
    /// Set Hash in every engine
    #[arg(long, value_name = "MIB")]
    hash: Option<NonZeroU32>,
    /// three-move, three-move-all, two-move, eleven-man, eleven-man-playable, or a FEN or PDN file
    #[arg(long, value_name = "DECK|FILE", default_value = "three-move")]
    pub(super) openings: String,
    /// Use only the first N plies of each opening, as for a file of whole games
    #[arg(long, value_name = "N")]
    plies: Option<usize>,
    /// Shuffle the openings by this number [default: in order]
    #[arg(long, value_name = "N")]
    seed: Option<u64>,
    /// Pairs of games for each two engines [default: one for each opening, or as --sprt needs]
    #[arg(long, value_name = "N")]
    pub(super) pairs: Option<NonZeroU32>,
    /// Play the first engine against each other one, instead of all against all
    #[arg(long)]
    pub(super) gauntlet: bool,
    /// Games to play at once
    #[arg(long, value_name = "N", default_value_t = 1, value_parser = thread_count())]
    pub(super) jobs: usize,
    /// Go on with the match in --pdn or --journal, or begin it if there is none
    #[arg(long, conflicts_with = "overwrite")]
    pub(super) resume: bool,
    /// Play only share I of N, from 1/N; `match merge` adds the shares up
    #[arg(long, value_name = "I/N")]
    pub(super) shard: Option<Shard>,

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
    pub(super) time_margin: Seconds,
    /// The longest wait for an engine to start, or to move when it has no clock
    #[arg(long, value_name = "SECONDS", default_value = "30", value_parser = Seconds::positive, help_heading = "Limits")]
    pub(super) timeout: Seconds,

    /// Stop when the first engine's lead is shown to be nearer one of these than the other
    #[arg(long, value_name = "ELO0,ELO1", value_parser = hypotheses, allow_hyphen_values = true, help_heading = "Sequential test")]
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
    #[arg(long, value_name = "CP,MOVES[,AFTER]", value_parser = agreement, help_heading = "Adjudication")]
    adjudicate_win: Option<Agreement>,
    /// Call a draw when both see a lead of CP or less for MOVES moves, once AFTER have been played
    #[arg(long, value_name = "CP,MOVES[,AFTER]", value_parser = agreement, help_heading = "Adjudication")]
    adjudicate_draw: Option<Agreement>,
    /// End a game with its value in the endgame tables [default DIR: the user's tables]
    #[arg(long, value_name = "DIR", help_heading = "Adjudication")]
    adjudicate_tables: Option<Option<PathBuf>>,

    #[command(flatten)]
    pub(super) output: OutputFlags,
    /// Write every line to and from the engines
    #[arg(long, value_name = "FILE", help_heading = "Output")]
    pub(super) log: Option<PathBuf>,
}

impl Flags {
    /// The engines, each with the options and limits that it shares with the rest.
    pub(super) fn entrants(&self) -> Result<Vec<Entrant>> {
        if self.engines.0.len() < 2 {
            return Err(usage("a match needs at least two --engine"));
        }
        let time = self.tc.or(self.st.map(TimeControl::PerMove));
        let default = Limits { time: DEFAULT_CLOCK.parse().ok(), ..Limits::default() };
        let limits = Limits { time, nodes: self.nodes, depth: self.depth }.or(default);
        let mut shared = self.options.clone();
        shared.extend(self.threads.map(|threads| ("Threads".into(), threads.to_string())));
        shared.extend(self.hash.map(|hash| ("Hash".into(), hash.to_string())));

        let mut engines = self.engines.0.clone();
        for engine in &mut engines {
            let shared = engine.share(limits, &shared);
            shared.map_err(|error| usage(format_args!("{}: {error}", engine.label())))?;
        }
        Ok(engines)
    }

    /// The ballots in the order of play, and whether any in the file had to be left out.
    pub(super) fn ballots(&self) -> Result<(Vec<Game>, bool)> {
        let (mut ballots, any_refused) = super::ballots::load(&self.openings, self.plies)?;
        if let Some(seed) = self.seed {
            ballots::shuffle(&mut ballots, seed);
        }
        Ok((ballots, any_refused))
    }

    pub(super) fn sprt(&self) -> Result<Option<Sprt>> {
        let Some([elo0, elo1]) = self.sprt else { return Ok(None) };
        if self.engines.0.len() != 2 {
            return Err(usage("--sprt compares exactly two engines"));
        } else if self.shard.is_some() && self.pairs.is_none() {
            return Err(usage("a shard cannot see when --sprt is decided, so it needs --pairs"));
        }
        let model = if self.normalised { Model::Normalised } else { Model::Logistic };
        let most = model.greatest_elo();
        if elo0 < -most || elo1 > most {
            return Err(usage(format!("--sprt takes numbers from -{most} to {most}")));
        }
        Ok(Some(Sprt { elo0, elo1, alpha: self.alpha, beta: self.beta, model }))
    }

    /// The rules for ending games early, and the tables if they need them.
    pub(super) fn adjudication(&self) -> Result<(Adjudication, Option<Tablebases>)> {
        let open = |dir: &Option<PathBuf>| {
            dir.as_ref().map_or_else(Tablebases::open_default, Tablebases::open)
        };
        let tables = self.adjudicate_tables.as_ref().map(open).transpose()?;
        let table_pieces = tables.as_ref().map(Tablebases::max_pieces);
        Ok((
            Adjudication { win: self.adjudicate_win, draw: self.adjudicate_draw, table_pieces },
            tables,
        ))
    }
}

/// What a flag's value should have been.
#[derive(Debug, thiserror::Error)]
#[error("expected {0}")]
pub(super) struct Expected(pub(super) &'static str);

fn option(text: &str) -> Result<Setting, Expected> {
    let parts = text.split_once('=').filter(|_| !text.contains(char::is_control));
    let (name, value) = parts.ok_or(Expected("NAME=VALUE, on one line"))?;
    Ok((name.trim().into(), value.trim().into()))
}

fn hypotheses(text: &str) -> Result<[f64; 2], Expected> {
    let elo = |text: &str| text.trim().parse().ok();
    let both = text.split_once(',').and_then(|(elo0, elo1)| Some([elo(elo0)?, elo(elo1)?]));
    both.filter(|[elo0, elo1]| elo0 < elo1)
        .ok_or(Expected("two numbers, the smaller first, such as 0,10"))
}

fn error_rate(text: &str) -> Result<f64, Expected> {
    text.parse()
        .ok()
        .filter(|rate| (1e-9..0.5).contains(rate))
        .ok_or(Expected("a chance between 0 and 0.5"))
}

fn agreement(text: &str) -> Result<Agreement, Expected> {
    let numbers: Option<Vec<u16>> =
        text.split(',').map(|number| number.trim().parse::<u16>().ok()).collect();
    let rule = |centimen, moves: u16, after| {
        Some(Agreement { centimen, moves: moves.try_into().ok()?, after })
    };
    let agreement = match numbers.as_deref() {
        Some(&[centimen, moves]) => rule(centimen, moves, 0),
        Some(&[centimen, moves, after]) => rule(centimen, moves, after),
        _ => None,
    };
    agreement.ok_or(Expected("whole numbers CP,MOVES or CP,MOVES,AFTER, with MOVES above 0"))
}
