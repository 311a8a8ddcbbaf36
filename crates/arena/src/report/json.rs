//! The summary of a match as one JSON object.

use serde_json::{Value, json};

use crate::standings::{MatchScore, Standings};

/// The first engine's results, then each engine's and the test's.
pub fn summary(standings: &Standings) -> Value {
    let engines = 0..standings.setup.engines.len();
    let mut summary = results(standings.engines[0].total);
    summary["engines"] = engines.map(|index| engine(standings, index)).collect();
    let list = standings.ratings();
    if list.players.len() > 2 {
        for (&index, rating) in list.numbers.iter().zip(&list.players) {
            let rating = json!(rating);
            for key in ["elo", "margin", "unrated", "advantage", "advantage_margin"] {
                summary["engines"][index][key] = rating[key].clone();
                summary[key] = summary["engines"][0][key].clone();
            }
        }
    }
    summary["openings"] = json!(standings.setup.openings);
    summary["machines"] = json!(standings.machines);
    if let Some(sprt) = standings.setup.sprt {
        summary["sprt"] = json!(sprt);
        summary["sprt"]["llr"] = standings.llr().into();
        summary["sprt"]["bounds"] = json!(sprt.bounds());
        summary["sprt"]["verdict"] = json!(standings.verdict());
    }
    summary
}

fn engine(standings: &Standings, index: usize) -> Value {
    let engines = &standings.setup.engines;
    let standing = &standings.engines[index];
    let against = standing.against.iter().map(|(&opponent, &score)| {
        let mut meeting = results(score);
        meeting["name"] = engines[opponent].name.as_str().into();
        meeting
    });
    let mut engine = results(standing.total);
    engine["name"] = engines[index].name.as_str().into();
    engine["limits"] = engines[index].limits.to_string().into();
    engine["options"] = json!(engines[index].every_option());
    engine["ponder"] = engines[index].ponders.into();
    engine["checksums"] = json!(engines[index].provenance.as_ref().map(|it| &it.checksums));
    engine["moves"] = standing.used.moves.into();
    engine["seconds"] = standing.used.seconds.into();
    engine["overruns"] = standing.used.overruns.into();
    engine["forfeited"] = standing.forfeited.into();
    engine["against"] = against.collect();
    engine
}

fn results(tally: MatchScore) -> Value {
    let [losses, draws, wins] = tally.games;
    let elo = tally.evidence().elo();
    let normalised = tally.evidence().normalised_elo();
    json!({
        "games": tally.played(),
        "wins": wins,
        "draws": draws,
        "losses": losses,
        "forfeits": tally.forfeits,
        "pentanomial": tally.pairs,
        "distinct": tally.distinct,
        "elo": elo.map(|estimate| estimate.elo),
        "margin": elo.map(|estimate| estimate.margin),
        "nelo": normalised.map(|estimate| estimate.elo),
        "nelo_margin": normalised.map(|estimate| estimate.margin),
    })
}
