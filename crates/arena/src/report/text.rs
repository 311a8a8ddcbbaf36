//! A match in words and tables, for the terminal and for the HTML report.

use std::iter;

use super::ratings::{self, cross_table};
use crate::{
    entrant::Entrant,
    rating::RatingList,
    record::Usage,
    standings::{MatchScore, Standings},
    stats::{EloEstimate, EloModel, Hypothesis, Sprt},
};

/// Rows of cells. The first row is the headings, and the first column is names.
pub(super) type Rows = Vec<Vec<String>>;

/// The first engine's standing, on one line.
pub(crate) fn standing(standings: &Standings) -> String {
    let tally = standings.engines[0].total;
    let test = standings.setup.sprt.map(|sprt| format!(", {}", llr(standings, sprt)));
    let name = &standings.setup.engines[0].name;
    format!(
        "{name} {}, Elo {}{}",
        score(tally),
        estimate(tally.evidence().elo()),
        test.unwrap_or_default()
    )
}

/// Everything that is printed when a match ends.
pub fn summary(standings: &Standings) -> String {
    let list = standings.ratings();
    let tables = iter::once(engine_table(standings, &list)).chain(cross_table(&list));
    let tables: Vec<_> = tables.map(|table| aligned(&table)).collect();
    [terms(standings).join("\n"), tables.join("\n\n"), findings(standings, &list).join("\n")]
        .join("\n\n")
}

/// What played, and on what, a line each.
pub(super) fn terms(standings: &Standings) -> Vec<String> {
    let engines = standings.setup.engines.iter().map(|engine| {
        let program = program(engine).unwrap_or_else(|| engine.path.clone());
        let options = engine.option_list().map(|options| format!(" with {options}"));
        format!("{}: {program}{}", engine.name, options.unwrap_or_default())
    });
    let order = standings.setup.openings.seed.map(|seed| format!(", shuffled by --seed {seed}"));
    let openings =
        format!("Openings: {}{}", standings.setup.openings.source, order.unwrap_or_default());
    let machines = standings.machines.iter().map(|machine| format!("Machine: {machine}"));
    engines.chain([openings]).chain(machines).collect()
}

/// `Whilter 0.1.0 (sha256 3f41def0c27c)`: what an engine calls itself, and the start of its checksum.
pub(super) fn program(engine: &Entrant) -> Option<String> {
    let provenance = engine.provenance.as_ref()?;
    let name = provenance.own_name.as_ref().unwrap_or(&engine.path);
    let checksum = provenance.program().map(|sum| format!(" (sha256 {sum:.12})"));
    Some(format!("{name}{}", checksum.unwrap_or_default()))
}

/// The first engine's results, a sentence a line.
pub(super) fn findings(standings: &Standings, list: &RatingList) -> Vec<String> {
    let engines = &standings.setup.engines;
    let tally = standings.engines[0].total;
    let opponent = if let [_, only] = &engines[..] { &only.name } else { "the field" };
    let mut lines = vec![
        format!(
            "{} against {opponent}: {} in {} games",
            engines[0].name,
            score(tally),
            tally.played()
        ),
        format!("Pairs worth 0, 0.5, 1, 1.5 and 2 points: {:?}", tally.pairs.0),
    ];
    if let repeats @ 1.. = tally.pairs.pairs() - tally.distinct.pairs() {
        lines.push(format!(
            "Without {repeats} that repeat another move for move: {:?}",
            tally.distinct.0
        ));
    }
    if engines.len() == 2 {
        let [elo, normalised] =
            [tally.evidence().elo(), tally.evidence().normalised_elo()].map(estimate);
        lines.push(format!("Elo {elo}, normalised {normalised} (95%)"));
    } else if !standings.is_all_forfeits() {
        lines.extend(ratings::scale(list));
    }
    if let Some(sprt) = standings.setup.sprt {
        let unit = if sprt.model == EloModel::Normalised { "normalised Elo" } else { "Elo" };
        let verdict = match standings.verdict() {
            Some(Hypothesis::H0) => "H0 accepted",
            Some(Hypothesis::H1) => "H1 accepted",
            None => "undecided",
        };
        let (Sprt { elo0, elo1, .. }, llr) = (sprt, llr(standings, sprt));
        lines.push(format!("SPRT of {elo0} against {elo1} {unit}: {verdict}, {llr}"));
    }
    for (engine, standing) in engines.iter().zip(&standings.engines) {
        if let Usage { overruns: overruns @ 1.., moves, .. } = standing.used {
            lines.push(format!("{} overran its clock in {overruns} of {moves} moves", engine.name));
        }
    }
    lines
}

/// Each engine's results, best first, and the time that it really used. Of two engines, each has its
/// lead over the other; of more, each has its rating.
pub(super) fn engine_table(standings: &Standings, list: &RatingList) -> Rows {
    let headings = ["Engine", "Limits", "Games", "Elo", "Forfeited", "Seconds", "ms a move"];
    let rows = list.numbers.iter().zip(&list.players).map(|(&index, rating)| {
        let engine = &standings.setup.engines[index];
        let standing = &standings.engines[index];
        vec![
            engine.name.clone(),
            engine.limits.to_string(),
            score(standing.total),
            match list.players.len() {
                2 => estimate(standing.total.evidence().elo()),
                _ => ratings::figure(rating, list),
            },
            standing.forfeited.to_string(),
            format!("{:.1}", standing.used.seconds),
            format!("{:.1}", 1000.0 * standing.used.seconds / standing.used.moves.max(1) as f64),
        ]
    });
    iter::once(headings.map(String::from).to_vec()).chain(rows).collect()
}

fn llr(standings: &Standings, sprt: Sprt) -> String {
    let [lower, upper] = sprt.bounds();
    format!("LLR {:.2} ({lower:.2}, {upper:.2})", standings.llr())
}

fn score(tally: MatchScore) -> String {
    let [losses, draws, wins] = tally.games;
    format!("+{wins} ={draws} -{losses}")
}

fn estimate(estimate: Option<EloEstimate>) -> String {
    estimate
        .map_or("unknown".into(), |EloEstimate { elo, margin }| format!("{elo:+.1} ± {margin:.1}"))
}

pub(super) fn aligned(table: &Rows) -> String {
    let width = |column: usize| table.iter().map(|row| row[column].chars().count()).max();
    let lines = table.iter().map(|row| {
        let cells = row.iter().enumerate().map(|(column, cell)| {
            let width = width(column).unwrap_or(0).min(200);
            if column == 0 { format!("{cell:width$}") } else { format!("{cell:>width$}") }
        });
        cells.collect::<Vec<_>>().join("  ")
    });
    lines.collect::<Vec<_>>().join("\n")
}
