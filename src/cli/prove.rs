//! `whilter prove`.

use std::{collections::BTreeMap, io, process::ExitCode, time::Duration};

use serde_json::{Value, json};

use super::{
    common::{print, time_or_ms, warn},
    engine_args::{EngineArgs, cores},
    files::Tally,
    positions::{self, PositionArgs},
};
use whilter_engine::{Control, Limits, Options};
use whilter_game::{
    input::{Entry, Input, Place, Unit},
    notation::join_moves,
    rules::{Color, Game, Move, Position},
};
use whilter_study::prove::{Alternative, Audit, Kind, Problem, Proof, Prover, Verdict};
use whilter_sys::job::{Job, Shard};
use whilter_tables::Wdl;

const DEFAULT_TIME: Duration = Duration::from_secs(10);
const DEFAULT_HASH: usize = 256;

#[derive(clap::Args)]
#[command(
    mut_arg("threads", |arg| arg.help("Threads [default: one for each core]")),
    mut_arg("hash", |arg| arg.help("All the memory that it may use [default: 256]"))
)]
pub(super) struct Args {
    #[command(flatten)]
    position: PositionArgs,
    /// Check composed problems for a wrong result, a second key or a dual
    #[arg(long)]
    audit: bool,
    /// Give up on a position after this time, such as 90s or 8h; a bare number is milliseconds
    /// [default: 10s]
    #[arg(long, value_name = "TIME", value_parser = time_or_ms)]
    movetime: Option<Duration>,
    /// Give up on a position after this many nodes
    #[arg(long, value_name = "N")]
    nodes: Option<u64>,
    /// Print one JSON object for each position
    #[arg(long)]
    json: bool,
    #[command(flatten)]
    engine: EngineArgs,
}

pub(super) fn run(args: Args) -> anyhow::Result<ExitCode> {
    let defaults = Options { threads: cores(), hash: DEFAULT_HASH, ..Options::default() };
    let mut prover = Prover::new(&args.engine.options_over(defaults)?)?;
    prover.log_warnings(|cause| warn(format_args!("warning: {cause}")));
    let move_time = args.movetime.or(args.nodes.is_none().then_some(DEFAULT_TIME));
    let mut run = Run {
        prover,
        limits: Limits { nodes: args.nodes, move_time, ..Limits::default() },
        control: Control::new(),
        job: super::job::start(Shard::default())?,
        json: args.json,
        tally: Tally::default(),
    };
    run.job.cancel.adopt(run.control.token());
    let input = args.position.input();
    if args.audit { run.audit(&input) } else { run.prove(&input) }?;
    run.job.cancel.check()?;
    Ok(run.tally.status())
}

struct Run {
    prover: Prover,
    limits: Limits,
    control: Control,
    job: Job,
    json: bool,
    tally: Tally,
}

impl Run {
    fn prove(&mut self, input: &Input) -> io::Result<()> {
        for query in positions::queries(input) {
            let query = match query {
                Ok(query) => query,
                Err(failure) => {
                    self.tally.fail(&failure, self.json.then_some(&mut io::stdout()))?;
                    continue;
                }
            };
            let position = query.game.position();
            let progress = &self.job.progress;
            progress.begin("nodes", None);
            let proof = self.prover.prove_with(position, &self.limits, &self.control, |proof| {
                progress.set_done(proof.nodes);
                progress.status(&bounds(proof, position.turn()));
            });
            progress.end();
            if self.json {
                print(with_place(&query.place, proof_json(position, &proof)))?;
            } else {
                print(format_args!("{position}  {}", proof_text(&proof, position.turn())))?;
            }
            if self.job.cancel.is_cancelled() {
                break;
            }
        }
        Ok(())
    }

    fn audit(&mut self, input: &Input) -> io::Result<()> {
        let mut counts = BTreeMap::<Verdict, u64>::new();
        self.job.progress.begin("problems", None);
        for (entry, number) in positions::entries(input, Unit::Position).zip(1..) {
            let entry = match entry {
                Ok(entry) => entry,
                Err(failure) => {
                    let json = self.json;
                    self.job
                        .aside(|| self.tally.fail(&failure, json.then_some(&mut io::stdout())))?;
                    continue;
                }
            };
            let problem = Problem::from(&entry);
            let audit = self.prover.audit(&problem, &self.limits, &self.control);
            if self.job.cancel.is_cancelled() {
                break;
            }
            *counts.entry(audit.verdict).or_default() += 1;
            self.job.progress.advance(1);
            let number = entry.place.game.unwrap_or(number);
            let report = if self.json {
                audit_json(&entry, number, &problem, &audit).to_string()
            } else {
                audit_text(number, &problem, &audit)
            };
            self.job.aside(|| print(report))?;
        }
        self.job.progress.end();
        let count = |verdict| format!("{} {verdict}", counts.get(&verdict).unwrap_or(&0));
        let summary = Verdict::ALL.map(count).join(", ");
        if self.json {
            warn(summary);
            return Ok(());
        }
        print(summary)
    }
}

/// A result for the side to move, in words that need no convention.
fn result(value: Wdl, turn: Color) -> String {
    match value {
        Wdl::Win => format!("{turn} wins"),
        Wdl::Draw => "a draw".to_owned(),
        Wdl::Loss => format!("{} wins", !turn),
    }
}

fn bounds(proof: &Proof, turn: Color) -> String {
    match (proof.value(), proof.at_least, proof.at_most) {
        (Some(value), ..) => result(value, turn),
        (None, Wdl::Draw, _) => format!("{turn} draws at least"),
        (None, _, Wdl::Draw) => format!("{} draws at least", !turn),
        _ => "nothing is proven".to_owned(),
    }
}

fn proof_text(proof: &Proof, turn: Color) -> String {
    let standing = if proof.value().is_some() { "proven" } else { "unknown" };
    let best = proof.best.filter(|_| proof.at_least > Wdl::Loss);
    let with = best.map(|mv| format!(", with {mv}")).unwrap_or_default();
    let effort = match proof.nodes {
        0 if proof.value().is_some() => "by the tables".to_owned(),
        nodes => format!("{nodes} nodes, {:.1} s", proof.time.as_secs_f64()),
    };
    format!("{standing}: {}{with} ({effort})", bounds(proof, turn))
}

fn value_name(value: Option<Wdl>) -> String {
    value.map_or_else(|| "unknown".to_owned(), |value| value.to_string())
}

fn proof_json(position: &Position, proof: &Proof) -> Value {
    json!({
        "fen": position.to_string(),
        "value": value_name(proof.value()),
        "at_least": proof.at_least.to_string(),
        "at_most": proof.at_most.to_string(),
        "best": proof.best.map(|mv| mv.to_string()),
        "nodes": proof.nodes,
        "seconds": proof.time.as_secs_f64(),
    })
}

fn with_place(place: &Place, mut object: Value) -> Value {
    if let (Some(keys), Value::Object(place)) = (object.as_object_mut(), json!(place)) {
        keys.extend(place);
    }
    object
}

fn audit_json(entry: &Entry, number: u64, problem: &Problem, audit: &Audit) -> Value {
    let names = |moves: &[Move]| Vec::from_iter(moves.iter().map(Move::to_string));
    let alternative = |other: &Alternative| json!({"ply": other.ply, "move": other.mv.to_string(), "kind": other.kind.to_string()});
    let slip = |ply: usize| json!({"ply": ply, "move": problem.solution.moves()[ply].to_string()});
    let object = json!({
        "game": number,
        "fen": problem.solution.start().to_string(),
        "stated": problem.stated.map(|value| value.to_string()),
        "value": value_name(audit.proof.value()),
        "keys": names(&audit.keys),
        "unproven": names(&audit.unproven),
        "alternatives": Vec::from_iter(audit.alternatives.iter().map(alternative)),
        "slip": audit.slip.map(slip),
        "verdict": audit.verdict.to_string(),
    });
    with_place(&entry.place, object)
}

fn audit_text(number: u64, problem: &Problem, audit: &Audit) -> String {
    let Problem { solution, stated } = problem;
    let turn = solution.start().turn();
    let mut findings = vec![bounds(&audit.proof, turn)];
    if let Some(stated) = stated.filter(|&stated| audit.proof.value() != Some(stated)) {
        findings.push(format!("stated: {}", result(stated, turn)));
    }
    if let Some(ply) = audit.slip {
        findings.push(format!("{} throws it away", numbered(solution, ply, solution.moves()[ply])));
    }
    let describe = |&key: &Move| {
        let other = audit.alternatives.iter().find(|other| (other.ply, other.mv) == (0, key));
        match other.map(|other| other.kind) {
            Some(Kind::Waiting) => format!("{key} (waits)"),
            Some(Kind::Transposition) => format!("{key} (transposes)"),
            _ => key.to_string(),
        }
    };
    let duals = audit.duals().map(|dual| numbered(solution, dual.ply, dual.mv));
    for (label, list) in [
        ("keys", Vec::from_iter(audit.keys.iter().map(describe)).join(", ")),
        ("not settled", join_moves(&audit.unproven, ", ")),
        ("duals", Vec::from_iter(duals).join(", ")),
    ] {
        findings.extend((!list.is_empty()).then(|| format!("{label}: {list}")));
    }
    format!("{number:>4}  {:<8}  {}  {}", audit.verdict, solution.start(), findings.join("; "))
}

/// A move with the number that it has after `ply` plies of `game`.
fn numbered(game: &Game, ply: usize, mv: Move) -> String {
    let half_moves = ply + game.start().turn().index();
    let dots = if half_moves.is_multiple_of(2) { "." } else { "..." };
    format!("{}{dots} {mv}", half_moves / 2 + 1)
}
