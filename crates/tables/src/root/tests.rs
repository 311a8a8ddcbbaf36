use proptest::prelude::*;

use super::*;
use crate::index::{Shape, Slice};
use whilter_game::{
    notation::parse_move,
    rules::{Outcome, QUIET_PLY_LIMIT, testing::seeded},
};

fn game(fen: &str, moves: &str) -> Game {
    let mut game = Game::new(fen.parse().unwrap());
    for text in moves.split_whitespace() {
        game.play(parse_move(game.position(), text).unwrap()).unwrap();
    }
    game
}

/// A position of up to three pieces against two: the largest have no distances.
fn small_ending() -> impl Strategy<Value = Position> {
    let even = |slice: &Slice| slice.per_side() <= 3 && slice.mover.kings + slice.waiter.kings <= 4;
    let slices = prop::sample::select(Slice::up_to(5).filter(even).collect::<Vec<_>>());
    (slices, any::<prop::sample::Index>()).prop_filter_map("overlap", |(slice, cell)| {
        let shape = Shape::of(slice);
        shape.position(cell.index(shape.cells()))
    })
}

proptest! {
    #![proptest_config(seeded(600))]

    #[test]
    fn a_verdict_has_the_winning_move_that_the_whole_ranking_has(position in small_ending()) {
        let tables = Tablebases::embedded();
        let (probe, best) = tables.probe_with_move(&position).unwrap();
        if probe.value == Wdl::Win {
            let ranked = tables.rank_without_history(&position, &mut Conversions::default());
            prop_assert_eq!(best, Some(ranked.unwrap()[0].mv));
        }
    }
}

#[test]
fn the_longest_wins_take_exactly_their_distance() {
    let tables = Tablebases::embedded();
    for (fen, plies) in [("B:WK1:B3,4", 61), ("B:W30,32:B1,23", 109), ("B:WK32:BK1,K5", 31)] {
        let mut game = game(fen, "");
        while game.outcome().is_none() {
            let ranking = tables.rank_moves(&game, &|| false).unwrap();
            assert_eq!(ranking.candidates, 1);
            assert_eq!(ranking.moves[0].probe().plies, Some(plies - game.moves().len() as u32));
            game.push(ranking.moves[0].mv);
        }
        assert_eq!(game.outcome(), Some(Outcome::Win(game.start().turn())));
    }
}

#[test]
fn without_distances_the_loser_puts_off_a_long_conversion() {
    let (tables, mut work) = (Tablebases::embedded(), Conversions::default());
    let shape = Shape::of(Slice::named("5-2k0m-3k0m-00").unwrap());
    let mut narrowed = 0;
    for position in (0..shape.cells()).step_by(20_011).filter_map(|cell| shape.position(cell)) {
        let (game, legal) = (Game::new(position), position.legal_moves());
        let Ranking { moves, candidates } =
            tables.rank_among(&game, &legal, 1, &mut work, &|_| true).unwrap();
        if moves[0].cell.wdl() == Wdl::Loss && moves[0].conversion > Some(13) {
            let longest = moves.iter().filter(|it| it.conversion >= moves[0].conversion).count();
            assert_eq!(candidates, longest, "{position}");
            narrowed += usize::from(candidates < moves.len());
        }
    }
    assert!(narrowed > 3);
}

#[test]
fn the_winner_avoids_a_third_occurrence_and_the_loser_takes_it() {
    let tables = Tablebases::embedded();
    let quickest = tables.best_move(&"B:WK32:BK1,K5".parse().unwrap()).unwrap().unwrap();
    // The position after the quickest move has stood twice.
    let back = format!("{}-{}", quickest.to(), quickest.from());
    let round = format!("32-28 {back} 28-32 {quickest}");
    let mut game = game("B:WK32:BK1,K5", &format!("{quickest} {round} 32-27 {back}"));
    assert_eq!(tables.rank_moves(&game, &|| false).unwrap().moves[0].mv.to_string(), "27-32");
    assert_eq!(tables.rank_moves(&game, &|| false).unwrap().moves[0].probe().value, Wdl::Draw);
    game.push(parse_move(game.position(), "27-32").unwrap());
    let ranking = tables.rank_moves(&game, &|| false).unwrap();
    assert_eq!(ranking.moves[0].probe().value, Wdl::Win);
    assert_eq!(ranking.moves.iter().find(|m| m.mv == quickest).unwrap().probe().value, Wdl::Draw);
}

#[test]
fn without_distances_every_winning_move_is_a_candidate() {
    let moves = Position::START.legal_moves();
    let ranked = |(mv, cell)| RankedMove::new(mv, cell);
    let candidates = |cells: &[Cell]| {
        Ranking::new(moves.iter().copied().zip(cells.iter().copied()).map(ranked).collect())
            .candidates
    };
    assert_eq!(candidates(&[Cell::DRAW, Cell::WIN, Cell::LOSS, Cell::WIN]), 2);
    assert_eq!(candidates(&[Cell::WIN, Cell::WIN_IN_ONE, Cell::WIN]), 1);
    assert_eq!(candidates(&[]), 0);
}

#[test]
fn a_hurried_large_ending_is_in_doubt_only_once_a_position_has_stood_twice() {
    let tables = Tablebases::embedded();
    let sure_wins = |moves| {
        let game = game("B:WK29,K30,K32:BK1,K2,K3,12", moves);
        let win = |mv| RankedMove::new(mv, Cell::WIN);
        let mut moves = Vec::from_iter(game.position().legal_moves().into_iter().map(win));
        let history = History::new(&tables, game.repeatable_positions(), game.draw_count());
        history.judge(&mut moves, 1, &mut Conversions::default(), &|_| false);
        moves.iter().filter(|it| it.is_sure() && it.probe().value == Wdl::Win).count()
    };
    // Then only the man's step is safe from a third occurrence.
    assert_eq!(["1-5 32-28", "1-5 32-28 5-1 28-32"].map(sure_wins), [7, 1]);
}

/// Whether the winner can force progress, by plain minimax over every move.
fn wins_in_time(tables: &Tablebases, position: Position, mv: Move, plies_left: u32) -> bool {
    let after = position.play(mv);
    let before = tables.probe(&position).unwrap().value;
    let value = tables.probe(&after).unwrap().value;
    let mut replies = after.legal_moves().into_iter();
    let in_time = |reply| wins_in_time(tables, after, reply, plies_left - 1);
    if value != -before {
        false
    } else if !position.is_reversible(mv) || !after.has_move() {
        true
    } else if value == Wdl::Win {
        plies_left > 1 && replies.any(in_time)
    } else {
        plies_left > 1 && replies.all(in_time)
    }
}

proptest! {
    #![proptest_config(seeded(600))]

    #[test]
    fn near_the_eightieth_ply_it_wins_if_it_can_and_escapes_if_it_can(
        position in small_ending(),
        plies_left in 1..=6u32,
    ) {
        let tables = Tablebases::embedded();
        let value = tables.probe(&position).unwrap().value;
        if value != Wdl::Draw && position.has_move() {
            let mut moves = tables.valued_moves(&position, &position.legal_moves(), &|_| true).unwrap();
            let quiet_plies = QUIET_PLY_LIMIT - plies_left as usize;
            History::new(&tables, &[position], quiet_plies).judge(&mut moves, 1, &mut Conversions::default(), &|_| true);
            let best = Ranking::new(moves).moves[0];
            let decides = |mv| wins_in_time(&tables, position, mv, plies_left);
            let mut all = position.legal_moves().into_iter();
            let decided = if value == Wdl::Win { all.any(decides) } else { all.all(decides) };
            prop_assert_eq!(best.probe().value, if decided { value } else { Wdl::Draw });
            prop_assert_eq!(decides(best.mv), decided);
            prop_assert_eq!(best.cell.wdl(), value);
        }
    }

    #[test]
    fn in_a_draw_it_leaves_the_greatest_share_of_losing_replies(position in small_ending()) {
        let tables = Tablebases::embedded();
        let value = |position: Position| tables.probe(&position).unwrap().value;
        let share = |mv| {
            let after = position.play(mv);
            let replies = position.play(mv).legal_moves();
            let losing = replies.iter().filter(|&&reply| value(after.play(reply)) == Wdl::Win);
            (value(after) == Wdl::Draw).then(|| 1000 * losing.count() / replies.len())
        };
        if value(position) == Wdl::Draw {
            let best = tables.rank_moves(&Game::new(position), &|| false).unwrap().moves[0].mv;
            prop_assert_eq!(share(best), position.legal_moves().into_iter().filter_map(share).max());
        }
    }
}

#[test]
fn work_that_is_kept_through_repetitions_finds_the_same_soonest_conversion() {
    let tables = Tablebases::embedded();
    let mut game = game("B:WK28,13:BK1,K2,K3", "");
    let mut kept = Conversions::default();
    let moves = "1-6 28-32 6-1 32-28 2-7 28-32 7-11 32-28 11-7 28-32 7-11 32-28 11-15 28-32";
    for turn in Vec::from_iter(moves.split_whitespace()).chunks(2) {
        let [old, new] = [&mut kept, &mut Conversions::default()].map(|work| {
            tables
                .rank_among(&game, &game.position().legal_moves(), 1, work, &|_| true)
                .unwrap()
                .moves[0]
        });
        assert!(old.conversion.is_some());
        assert_eq!((old.conversion, old.probe()), (new.conversion, new.probe()), "{turn:?}");
        turn.iter().for_each(|text| game.push(parse_move(game.position(), text).unwrap()));
    }
}
