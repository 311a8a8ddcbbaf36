use rand::{RngExt, SeedableRng};
use rand_pcg::Pcg64;

use super::*;
use crate::{
    input::parse,
    notation::pdn::{GameResult, Reader, Record},
    rules::{Game, Position},
};

const GAMES: &str = r#"
[Black "Tinsley, Marion"] [White "Chinook"] 1. 11-15 23-19 2. 9-14 22-17 {a Fife?} 1-0
[Black "Chinook"] [White "Tinsley, Marion"] 1. 9-14 23-19 2. 11-15 27-23 1/2-1/2
[Black "Long, Asa"] [White "Marion Smith"] 1. 11-15 23-19 2. 9-14 22-17 0-1
[Event "Study"] [FEN "W:WK19,K23:B12,K28"] 1... 23-27 0-1
[Event "Study"] [FEN "B:WK5,21:BK10,K14"] 1. 10-6 1-0
"#;

fn collection() -> Collection {
    Reader::new(GAMES.as_bytes()).map(Result::unwrap).collect()
}

fn position(text: &str) -> Position {
    *parse(text).unwrap().record.game().position()
}

#[test]
fn each_filter_keeps_its_games() {
    let all = Filter::default;
    let text = |words: &str| Filter { text: Some(words.into()), ..all() };
    let first_position = Filter { reaching: vec![position("First Position")], ..all() };
    for (filter, games) in [
        (all(), &[0, 1, 2, 3, 4][..]),
        (Filter { reaching: vec![position("11-15 23-19 9-14")], ..all() }, &[0, 1, 2]),
        (Filter { reaching: vec![position("9-14"), position("First Position")], ..all() }, &[1, 3]),
        (first_position.clone(), &[3]),
        (Filter { either_colour: true, ..first_position }, &[3, 4]),
        (Filter { players: vec!["marion tinsley".into()], ..all() }, &[0, 1]),
        (Filter { players: vec!["Marion".into(), "Long".into()], ..all() }, &[2]),
        (Filter { players: vec!["Asa Smith".into()], ..all() }, &[]),
        (Filter { result: Some(GameResult::WhiteWins), ..all() }, &[2, 3]),
        (text("Tinsley, Chinook"), &[0, 1]),
        (text("fife"), &[0]),
        (text("12"), &[]),
        (Filter { ballot: Some(128), ..all() }, &[0, 1, 2]),
        (Filter { ballot: Some(175), ..all() }, &[]),
        (Filter { numbers: vec![1..=1, 4..=9], ..all() }, &[0, 3, 4]),
        (Filter { unique: true, ..all() }, &[0, 1, 3, 4]),
        (Filter { unique: true, ..text("Long") }, &[2]),
    ] {
        assert_eq!(collection().select(&filter), games, "{filter:?}");
    }
}

#[test]
fn a_player_is_found_by_whole_words_whatever_their_accents() {
    let file = r#"[Black "Jordan, A."] [White "Müller"] *  [Black "Jordan, R"] [White "O’Brien"] *
        [Black "Jordan, R"] [White "O’Brien"] *  [Black "Jordan, A"] [White "Jordan, R"] *"#;
    let games: Collection = Reader::new(file.as_bytes()).map(Result::unwrap).collect();
    for (names, wanted) in [
        (&["Jordan, A"][..], &[0, 3][..]),
        (&["Muller"], &[0]),
        (&["O'Brien"], &[1, 2]),
        (&["Jordan", "Jordan"], &[3]),
        (&["Jord"], &[]),
    ] {
        let players = names.iter().map(|&name| name.to_owned()).collect();
        assert_eq!(games.select(&Filter { players, ..Filter::default() }), wanted, "{names:?}");
    }
    assert_eq!(games.select(&Filter { unique: true, ..Filter::default() }), [0, 1, 3]);
}

#[test]
fn reversed_colours_turn_the_move_and_the_result() {
    let found = collection().explore(&position("First Position"), true);
    let results = Results { games: 2, black: 0, draw: 0, white: 2 };
    assert_eq!(found.moves[0].0.to_string(), "23-27");
    assert_eq!((found.total, found.moves[0].1), (results, results));
}

#[test]
fn a_replaced_game_is_found_by_its_new_moves() {
    let mut games = collection();
    assert!(games.replace(1, parse("Dundee").unwrap().record).is_some());
    assert_eq!(games.reaching(&position("12-16"), false)[0].game, 1);
    assert!(games.reaching(&position("9-14"), false).is_empty());
}

#[test]
fn counts_agree_with_a_plain_replay() {
    let mut random = Pcg64::seed_from_u64(20);
    // Few kings repeat positions, and meet their mirror images.
    let starts = [Position::START, position("B:WK32:BK1"), position("W:WK32:BK1")];
    let games = Vec::from_iter((0..600).map(|index| {
        let mut game = Game::new(starts[index % 3]);
        while game.moves().len() < 12 && game.position().has_move() {
            let moves = game.position().legal_moves();
            game.push(moves[random.random_range(..moves.len())]);
        }
        game
    }));
    let collection: Collection = games.iter().map(Record::from).collect();
    for position in games[..30].iter().flat_map(Game::positions) {
        for either_colour in [false, true] {
            let fits =
                |at: &Position| at == position || (either_colour && at.mirrored() == *position);
            let firsts = games.iter().filter_map(|game| {
                Some(&game.positions()[game.positions().iter().position(fits)?..])
            });
            let successors = Vec::from_iter(firsts.map(|rest| {
                rest.get(1).map(|next| if rest[0] == *position { *next } else { next.mirrored() })
            }));
            let found = collection.explore(position, either_colour);
            assert_eq!(found.total.games, successors.len() as u64);
            assert!(found.moves.is_sorted_by(|a, b| a.1.games >= b.1.games));
            for mv in position.legal_moves() {
                let counted = found.moves.iter().find(|it| it.0 == mv).map_or(0, |it| it.1.games);
                let replayed = successors.iter().filter(|&&next| next == Some(position.play(mv)));
                assert_eq!(counted, replayed.count() as u64);
            }
        }
    }
}
