use rand::{SeedableRng, seq::IndexedRandom};
use rand_pcg::Pcg64;
use whilter_engine::{Cancel, Options, TablebasePath};
use whilter_game::input::Claim;
use whilter_tables::Tablebases;

use super::*;

fn engine() -> Engine {
    let tablebase_path = TablebasePath::BuiltIn;
    Engine::with_options(&Options { tablebase_path, hash: 8, ..Options::default() }).unwrap()
}

fn random_game(fen: &str, random: &mut Pcg64) -> Record {
    let mut game = Game::new(fen.parse().unwrap());
    while game.moves().len() < 16
        && let Some(&mv) = game.position().legal_moves().choose(random)
    {
        game.push(mv);
    }
    Record::from(&game)
}

#[test]
fn each_of_the_solvers_moves_is_the_only_one_in_the_tables() {
    let (tables, mut engine) = (Tablebases::embedded(), engine());
    let mut random = Pcg64::seed_from_u64(36);
    let mut found = Vec::new();
    for fen in ["B:W22,K27:B9,K14", "W:WK22,K27:B13,K14,K15", "B:W20,26:B8,17", "B:W13,K23:BK5,K20"]
        .repeat(3)
    {
        let game = random_game(fen, &mut random);
        for puzzle in Puzzle::find(&mut engine, game.clone(), Some(&Limits::depth(4))).unwrap() {
            assert_eq!(game.positions().nth(puzzle.ply), Some(puzzle.position));
            let record = puzzle.to_record(&game);
            let claim = Claim::from(&record);
            assert_eq!((claim.value, &claim.solution), (Some(puzzle.goal), &puzzle.solution));
            for (position, mv) in record.positions().zip(record.moves()).step_by(2) {
                let mut keepers = position.distinct_moves().to_vec();
                keepers.retain(|&it| -tables.result(&position.play(it)).unwrap() >= puzzle.goal);
                assert_eq!(keepers, [mv], "{record}");
                assert_eq!(tables.result(&position).unwrap(), puzzle.goal, "{record}");
            }
            assert!(puzzle.proven && puzzle.solution.len() % 2 == 1);
            found.push(puzzle);
        }
    }
    assert!([Wdl::Win, Wdl::Draw].iter().all(|&goal| found.iter().any(|it| it.goal == goal)));
    assert!(found.iter().any(|puzzle| puzzle.solution.len() > 3));
    let mean = |is_short: bool| {
        let chosen = found.iter().filter(|it| (it.solution.len() == 1) == is_short);
        chosen.clone().map(|it| f64::from(it.difficulty)).sum::<f64>() / chosen.count() as f64
    };
    assert!(mean(true) < mean(false));
}

#[test]
fn a_cancelled_search_gives_no_puzzles() {
    let (mut engine, cancel) = (engine(), Cancel::default());
    engine.obey(&cancel);
    let game = random_game("W:WK22,K27:B13,K14,K15", &mut Pcg64::seed_from_u64(1));
    let effort = Effort { limits: Some(Limits::depth(4)), variations: false };
    let review = Review::new(&mut engine, game, &effort, &|_| true).unwrap();
    assert!(!review.puzzles(&mut engine).unwrap().is_empty());
    cancel.cancel();
    assert_eq!(review.puzzles(&mut engine), Err(Cancelled));
}
