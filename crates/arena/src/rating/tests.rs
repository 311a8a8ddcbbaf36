use rand::{RngExt, SeedableRng};
use rand_pcg::Pcg64;

use super::*;
use crate::stats::Pentanomial;
use whilter_game::notation::pdn::Reader;

/// Black, White, and the games that Black lost, drew and won.
type Results<'a> = &'a [(&'a str, &'a str, [usize; 3])];

fn pdn(black: &str, white: &str, half_points: usize, rest: &str) -> String {
    let result = ["0-1", "1/2-1/2", "1-0"][half_points];
    format!("[Black \"{black}\"] [White \"{white}\"] [Result \"{result}\"] {rest} *\n")
}

fn rate_pdn(games: &str, anchor: Option<&str>) -> RatingList {
    let mut rater = Rater::default();
    Reader::new(games.as_bytes()).for_each(|game| rater.add(&game.unwrap()).unwrap());
    rater.rate(anchor.map(|text| text.parse().unwrap()).as_ref()).unwrap()
}

fn rate(results: Results<'_>, anchor: Option<&str>) -> Vec<Rating> {
    let games = results.iter().flat_map(|&(black, white, counts)| {
        (0..3)
            .map(move |half_points| pdn(black, white, half_points, "").repeat(counts[half_points]))
    });
    rate_pdn(&games.collect::<String>(), anchor).players
}

fn assert_near(found: Option<f64>, expected: f64, within: f64) {
    assert!(found.is_some_and(|it| (it - expected).abs() <= within), "{found:?}, not {expected}");
}

#[test]
fn exact_results_give_back_the_ratings_and_the_advantage() {
    // Each step of 400 × log₁₀ 3 triples the odds: A is a step above B, and so is moving first.
    let step = 400.0 * 3f64.log10();
    let results = [
        ("A", "B", [1, 0, 9]),
        ("B", "A", [2, 6, 2]),
        ("B", "C", [0, 10, 10]),
        ("C", "B", [5, 0, 15]),
    ];
    let list = rate(&results, Some("C=1000"));
    assert_eq!(list[0].name, "A");
    list.iter()
        .zip([step, 0.0, 0.0])
        .for_each(|(row, lead)| assert_near(row.elo, 1000.0 + lead, 0.01));
    assert_near(list[0].advantage, step, 0.01);
    assert_eq!(list.iter().find(|row| row.name == "C").unwrap().margin, Some(0.0));
    assert_near(rate(&results, None)[0].elo, step * 2.0 / 3.0, 0.01);
}

#[test]
fn an_advantage_that_the_games_cannot_tell_is_not_given() {
    for results in [&[("A", "B", [1, 0, 3])][..], &[("A", "B", [0, 0, 3]), ("B", "A", [0, 0, 1])]] {
        let list = rate(results, Some("B=0"));
        assert_near(list[0].elo, 190.85, 0.01);
        assert_eq!(list[0].advantage, None);
    }
}

#[test]
fn sweeps_and_strangers_get_no_figure() {
    use Unrated::*;
    let results = [
        ("A", "B", [3, 4, 5]),
        ("B", "C", [0, 1, 0]),
        ("Ace", "A", [0, 0, 9]),
        ("A", "Duffer", [0, 0, 9]),
        ("A", "Weak", [0, 0, 9]),
        ("Weak", "Duffer", [0, 0, 9]),
        ("X", "Y", [1, 0, 2]),
    ];
    let reasons = |anchor| {
        Vec::from_iter(rate(&results, anchor).into_iter().map(|row| {
            assert_eq!([row.elo.is_some(), row.margin.is_some()], [row.unrated.is_none(); 2]);
            row.unrated
        }))
    };
    let unrated = [Below, LostAll, Unlinked, Unlinked].map(Some);
    assert_eq!(reasons(None), [[Some(WonAll), None, None, None], unrated].concat());
    assert_eq!(reasons(Some("X=0"))[..3], [None, None, Some(WonAll)]);
    assert_eq!(reasons(Some("Weak=0"))[..2], [Some(WonAll), Some(Above)]);
    let sweep = rate(&[("B", "A", [4, 0, 0])], None);
    assert_eq!([sweep[0].unrated, sweep[1].unrated], [Some(WonAll), Some(LostAll)]);
    assert!(rate(&[], None).is_empty());
}

#[test]
fn two_players_get_the_figures_of_a_match_whatever_the_order_of_their_games() {
    let counts = Pentanomial([4, 30, 110, 50, 6]);
    let mut games = [String::new(), String::new()];
    for (outcome, count) in counts.0.into_iter().enumerate() {
        for pair in 0..count {
            // Lopsided openings: a split pair is won by Black twice, or by White twice.
            let as_black = [[0, 0], [0, 1], [0, 2], [1, 2], [2, 2]][outcome][pair as usize % 2];
            let opening = format!("[Opening \"{outcome} {pair}\"]");
            games[0] += &pdn("A", "B", as_black, &opening);
            games[1] += &pdn("B", "A", 2 - (outcome - as_black), &opening);
        }
    }
    let (games, expected) = (games.concat(), counts.elo().unwrap());
    let paired = &rate_pdn(&games, Some("B=0")).players[0];
    assert_near(paired.elo, expected.elo, 0.01);
    assert_near(paired.margin, expected.margin, 0.2);
    let unpaired = &rate_pdn(&games.replace("Opening", "Site"), Some("B=0")).players[0];
    assert!(unpaired.margin.unwrap() > 1.5 * expected.margin);
}

#[test]
fn a_pair_that_is_repeated_move_for_move_narrows_no_margin() {
    let ending = "[FEN \"B:W6:B1\"] 1. 1x10";
    let pair = pdn("A", "B", 2, ending) + &pdn("B", "A", 2, ending);
    let [once, often] = [1, 50].map(|times| rate_pdn(&pair.repeat(times), None));
    assert_eq!((often.players[0].games, often.repeats), (100, 49));
    assert_eq!(once.players[0].margin, often.players[0].margin);
}

#[test]
fn games_that_tell_nothing_and_names_that_stand_for_two_things_are_told() {
    let mut rater = Rater::default();
    let mut add = |text: &str| rater.add(&Reader::new(text.as_bytes()).next().unwrap().unwrap());
    assert_eq!(add("[Black \"A\"] [White \"B\"] 1. 11-15 *"), Err(Unusable::NoResult));
    assert_eq!(add(&pdn("A", "?", 1, "")), Err(Unusable::NoName));
    assert_eq!(add(&pdn("A", "A", 1, "")), Err(Unusable::SameName));
    for half_points in [0, 1] {
        let won_by_black = pdn("A", "B", half_points, "[FEN \"B:W6:B1\"] 1. 1x10");
        assert_eq!(add(&won_by_black), Err(Unusable::Contradicted));
    }
    for program in ["old", "new"] {
        add(&pdn("A", "B", 1, &format!("[BlackProgram \"{program}\"] [WhiteProgram \"b\"]")))
            .unwrap();
    }
    assert!(rater.mixed_names().eq(["A"]));
    let refusal = rater.rate(Some(&"C=0".parse().unwrap())).unwrap_err().to_string();
    assert!(refusal.ends_with("the players are 'A', 'B'"), "{refusal}");
}

/// Twelve players in a ring, with four more meetings at random.
struct Simulation {
    pairs: usize,
    /// The share of the games that could be drawn, at their expected score, that are.
    draws: f64,
    /// How far an opening may move Black's expected score, as a share of the room that it has.
    lopsidedness: f64,
    is_paired: bool,
}

impl Simulation {
    const PLAYERS: usize = 12;
    const ADVANTAGE: f64 = 30.0;

    fn play(&self, truth: &[f64], random: &mut Pcg64) -> Crosstable {
        let mut crosstable = Crosstable::default();
        for meeting in 0..Self::PLAYERS + 4 {
            let first = meeting * 5 % Self::PLAYERS;
            let gap = if meeting < Self::PLAYERS { 1 } else { random.random_range(2..6) };
            let second = (first + gap) % Self::PLAYERS;
            for _ in 0..self.pairs {
                let mut tilt = random.random_range(-1.0..1.0);
                let games = [[first, second], [second, first]].map(|seats| {
                    if !self.is_paired {
                        tilt = random.random_range(-1.0..1.0);
                    }
                    let lead = truth[seats[0]] - truth[seats[1]] + Self::ADVANTAGE;
                    let room = |share: f64| share.min(1.0 - share);
                    let share = 1.0 / (1.0 + 10f64.powf(-lead / 400.0));
                    let share = share + tilt * self.lopsidedness * room(share);
                    let (half_draws, lot) = (self.draws * room(share), random.random::<f64>());
                    let half_points = usize::from(lot < share - half_draws)
                        + usize::from(lot < share + half_draws);
                    Encounter { seats, half_points }
                });
                match self.is_paired {
                    true => crosstable.add_pair(games, false),
                    false => games.into_iter().for_each(|game| crosstable.add_single(game)),
                }
            }
        }
        crosstable
    }

    /// How often the margins cover the true ratings, and the true advantage.
    fn coverage(&self) -> [f64; 2] {
        let mut random = Pcg64::seed_from_u64(1);
        let names = Vec::from_iter((0..Self::PLAYERS).map(|player| player.to_string()));
        let mut tries = [Vec::new(), Vec::new()];
        for run in 0..400 {
            let truth = Vec::from_iter(names.iter().map(|_| random.random_range(0.0..300.0)));
            let anchor = (run % 2 == 0).then(|| Anchor { name: "0".into(), elo: truth[0] });
            let list =
                self.play(&truth, &mut random).rate(&names, anchor.as_ref()).unwrap().players;
            let rated = Vec::from_iter(list.iter().filter(|row| row.margin > Some(0.0)));
            let truth_of = |row: &Rating| truth[row.name.parse::<usize>().unwrap()];
            let mean = rated.iter().map(|row| truth_of(row)).sum::<f64>() / rated.len() as f64;
            let zero = if anchor.is_some() { 0.0 } else { mean };
            let covers =
                |row: &&Rating| Some((row.elo.unwrap() + zero - truth_of(row)).abs()) <= row.margin;
            tries[0].extend(rated.iter().map(covers));
            let found = list[0].advantage.zip(list[0].advantage_margin);
            tries[1].extend(found.map(|(elo, margin)| (elo - Self::ADVANTAGE).abs() <= margin));
        }
        tries.map(|tries| tries.iter().filter(|&&it| it).count() as f64 / tries.len() as f64)
    }
}

#[test]
fn the_margins_of_sparse_tournaments_cover_the_truth_as_often_as_they_say() {
    let mut is_right = true;
    for (pairs, draws, lopsidedness, is_paired) in [
        (40, 0.6, 0.0, true),
        (10, 0.95, 0.0, true),
        (10, 0.9, 1.0, true),
        (4, 0.6, 0.5, true),
        (10, 0.0, 0.0, false),
        (4, 0.8, 0.5, false),
    ] {
        let [ratings, advantage] = Simulation { pairs, draws, lopsidedness, is_paired }.coverage();
        println!("{pairs} pairs, {draws} drawn: {ratings:.3} and {advantage:.3}");
        // Sampling adds about 0.01 either way to the first, and 0.02 to the second.
        is_right &= (0.93..0.97).contains(&ratings) && (0.92..0.98).contains(&advantage);
    }
    assert!(is_right);
}
