use std::array;

use rand::{RngExt, SeedableRng, seq::IndexedRandom};
use rand_pcg::Pcg64;
use serde_json::json;

use super::*;
use crate::{
    entrant::Entrant,
    record::{GameRecord, PlayedMove, Termination, Winner},
    setup::GameNumber,
    standings::Standings,
};

/// Pairs, hypotheses, and then Elo, its margin, normalised Elo, its margin, and the logistic and
/// normalised log-likelihood ratios. Worked out in Python: the intervals from the list of pair
/// scores, and the ratios by maximising each likelihood directly under its constraint (SciPy).
const REFERENCE: [([u64; 5], [f64; 2], [f64; 6]); 4] = [
    ([12, 150, 700, 190, 18], [0.0, 10.0], [8.4440, 6.8290, 18.2595, 14.7203, 2.8479, 2.3440]),
    ([3, 40, 300, 25, 1], [-5.0, 5.0], [-8.9468, 8.3690, -27.1641, 25.0665, -4.9211, -1.6531]),
    ([365, 16618, 36029, 16974, 390], [0.0, 2.0], [1.0022, 0.9257, 1.9651, 1.8151, 0.0196, 2.2505]),
    ([1, 2, 9, 14, 30], [0.0, 50.0], [254.7288, 86.6619, 317.1638, 64.3448, 7.0008, 7.6556]),
];

fn sprt([elo0, elo1]: [f64; 2], model: EloModel) -> Sprt {
    Sprt { elo0, elo1, alpha: 0.05, beta: 0.1, model }
}

#[test]
fn figures_match_an_independent_calculation() {
    for (counts, hypotheses, expected) in REFERENCE {
        let pairs = Pentanomial(counts);
        let elo = pairs.elo().unwrap();
        let normalised = pairs.normalised_elo().unwrap();
        let [llr, nllr] =
            [EloModel::Logistic, EloModel::Normalised].map(|m| sprt(hypotheses, m).llr(pairs));
        let found = [elo.elo, elo.margin, normalised.elo, normalised.margin, llr, nllr];
        assert!(found.iter().zip(expected).all(|(a, b)| (a - b).abs() < 1e-3), "{found:?}");
    }
}

#[test]
fn one_sided_results_give_finite_figures() {
    assert_eq!(Pentanomial::default().elo(), None);
    let sweep = Pentanomial([0, 0, 0, 0, 10]);
    assert_eq!(sweep.elo().unwrap().elo, Pentanomial([0, 0, 0, 1, 9]).elo().unwrap().elo);
    assert_eq!(sweep.normalised_elo(), None);
    for model in [EloModel::Logistic, EloModel::Normalised] {
        let most = model.greatest_elo();
        for hypotheses in [[0.0, 5.0], [-most, most], [most - 1.0, most]] {
            for (outcome, count) in (0..5).flat_map(|outcome| [(outcome, 1), (outcome, 1 << 20)]) {
                let pairs = Pentanomial(array::from_fn(|at| if at == outcome { count } else { 0 }));
                let llr = sprt(hypotheses, model).llr(pairs);
                assert!(llr.is_finite(), "{model:?} {hypotheses:?} {pairs:?}");
                assert!(outcome % 4 != 0 || (llr > 0.0) == (outcome == 4), "{model:?} {pairs:?}");
            }
        }
    }
}

#[test]
fn a_few_split_pairs_decide_nothing_and_many_accept_h0() {
    let test = sprt([0.0, 10.0], EloModel::Logistic);
    let verdict = |split| test.verdict(test.llr(Pentanomial([0, 0, split, 0, 0])));
    assert_eq!([verdict(20), verdict(200)], [None, Some(Hypothesis::H0)]);
}

/// The share of seeded tests that accept `wrong`, when pairs fall by these weights.
fn error_rate(test: Sprt, weights: [u64; 5], wrong: Hypothesis) -> f64 {
    const RUNS: u32 = 1000;
    let outcomes: Vec<_> = (0..5).flat_map(|at| vec![at; weights[at] as usize]).collect();
    let mut random = Pcg64::seed_from_u64(1);
    let mut run = || {
        let mut pairs = Pentanomial::default();
        loop {
            pairs.0[outcomes[random.random_range(0..outcomes.len())]] += 1;
            if let Some(verdict) = test.verdict(test.llr(pairs)) {
                return verdict;
            }
        }
    };
    (0..RUNS).filter(|_| run() == wrong).count() as f64 / f64::from(RUNS)
}

#[test]
fn the_test_keeps_its_error_rates() {
    // As in real play, two pairs in three are split.
    let (equal, ahead) = ([1, 16, 66, 16, 1], [1, 9, 65, 23, 2]);
    let leads = [Pentanomial(ahead).elo(), Pentanomial(ahead).normalised_elo()];
    for (model, lead) in [EloModel::Logistic, EloModel::Normalised].into_iter().zip(leads) {
        let test = sprt([0.0, lead.unwrap().elo], model);
        let alpha = error_rate(test, equal, Hypothesis::H1);
        let beta = error_rate(test, ahead, Hypothesis::H0);
        println!("{model:?}: alpha {alpha}, beta {beta}");
        // Sampling adds 0.007 and 0.01 either way, and overshooting a bound lowers both a little.
        assert!((0.02..0.065).contains(&alpha) && (0.05..0.12).contains(&beta), "{alpha} {beta}");
    }
}

/// A match whose pairs are worth these half-points. Each is played `times` times, move for move.
fn standings(pairs: &[usize], times: u64) -> Standings {
    let setup = json!({
        "engines": [Entrant::default(), Entrant::default()], "gauntlet": false, "adjudication": {},
        "openings": { "source": "", "checksum": 0 },
    });
    let mut standings = Standings::new(serde_json::from_value(setup).unwrap(), true);
    let played = (0..times).flat_map(|_| pairs.iter().enumerate());
    for ((opening, &half_points), pair) in played.zip(0..) {
        let as_black = [Winner::White, Winner::Draw, Winner::Black][half_points / 2];
        let as_white = [Winner::Black, Winner::Draw, Winner::White][half_points.div_ceil(2)];
        for (game, result) in GameNumber::both_of_pair(pair).into_iter().zip([as_black, as_white]) {
            let text = opening.to_string();
            standings.add(&GameRecord {
                game,
                black: String::new(),
                white: String::new(),
                result,
                ending: Termination::NoMove,
                reason: String::new(),
                opening: String::new(),
                start: "B:WK32:BK1".into(),
                ballot: Vec::new(),
                moves: vec![PlayedMove { text, claims: Default::default(), seconds: 0.0 }],
                used: Default::default(),
                machine: None,
            });
        }
    }
    standings
}

#[test]
fn the_interval_covers_the_truth_as_often_as_it_says() {
    const RUNS: u32 = 1000;
    const USUAL: [u64; 5] = [1, 9, 65, 23, 2];
    const DRAWISH: [u64; 5] = [0, 1, 193, 6, 0];
    const LOPSIDED: [u64; 5] = [0, 2, 13, 35, 50];
    let mut random = Pcg64::seed_from_u64(1);
    // With few decisive pairs the outcomes are too coarse for 95%, and the interval errs wide.
    for (what, weights, pairs, times, most) in [
        ("many pairs", USUAL, 200, 1, 0.97),
        ("few pairs", USUAL, 20, 1, 0.99),
        ("very few pairs", USUAL, 5, 1, 1.0),
        ("nearly all draws", DRAWISH, 200, 1, 0.99),
        ("nearly all draws, few pairs", DRAWISH, 30, 1, 1.0),
        ("lopsided, few pairs", LOPSIDED, 10, 1, 0.99),
        ("each opening ten times", USUAL, 20, 10, 0.99),
    ] {
        let outcomes: Vec<_> = (0..5).flat_map(|at| vec![at; weights[at] as usize]).collect();
        let truth = Pentanomial(weights).elo().unwrap().elo;
        let covers = |_: &u32| {
            let pairs = Vec::from_iter((0..pairs).map(|_| *outcomes.choose(&mut random).unwrap()));
            let found = standings(&pairs, times).engines[0].total.evidence().elo().unwrap();
            (found.elo - truth).abs() <= found.margin
        };
        let coverage = (0..RUNS).filter(covers).count() as f64 / f64::from(RUNS);
        println!("{what}: {coverage}");
        // Sampling adds 0.014 either way.
        assert!((0.935..=most).contains(&coverage), "{what}: {coverage}");
    }
}

#[test]
fn pairs_that_all_ended_alike_still_have_a_margin() {
    for outcome in 0..5 {
        let margin = |pairs| {
            standings(&vec![outcome; pairs], 1).engines[0].total.evidence().elo().unwrap().margin
        };
        assert!(margin(1) > 150.0 && margin(20) > 20.0, "{outcome}");
    }
}
