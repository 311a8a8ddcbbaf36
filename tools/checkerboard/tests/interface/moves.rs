//! `getmove`.

use whilter::{
    engine::{Engine, Limits},
    notation::parse_move,
    rules::{Game, Position},
};

use crate::{
    computer::{Computer, last},
    gui::{BRIEF, DRAW, LOSS, NEW_GAME, Time, UNKNOWN, WIN, board, position},
};

#[test]
fn it_plays_a_whole_game_under_every_kind_of_time() {
    let computer = Computer::new();
    let gui = computer.load();
    gui.set(&["book 0", "searchthreads 2", "hashsize 1"]);
    let (exact, no_number) = (Time(0.002, 2, 0), Time(f64::NAN, 0, 0));
    // Under a clock, `maxtime` is only for engines that know of none.
    let clocks = [Time(1e9, 4, 80 << 16 | 1), Time(1e9, 8, 8 << 16), Time(1e9, 12, 1 << 16)];
    let mut times = [BRIEF, exact, no_number].into_iter().chain(clocks).cycle();
    let mut game = Game::default();
    while game.outcome().is_none() {
        game.play(gui.play(game.position(), times.next().unwrap()).0).unwrap();
        assert!(gui.status().starts_with("value "), "{}", gui.status());
    }
}

#[test]
fn it_takes_a_circle_and_crowns_a_man() {
    let computer = Computer::new();
    let gui = computer.load();
    // A forced move needs none of its hour.
    for (fen, after) in
        [("B:W14,15,22,23,32:B1,K10", "W:W32:B1,K10"), ("W:W9,29,30:B6,12", "B:WK2,29,30:B12")]
    {
        let (mv, _) = gui.play(&position(fen), Time(3600.0, 0, 0));
        assert_eq!(position(fen).play(mv), position(after));
    }
}

#[test]
fn it_claims_only_what_is_proven() {
    let computer = Computer::new();
    let gui = computer.load();
    gui.set(&["depth 6"]);
    for (fen, claim, status) in [
        ("W:WK19,K23:B12,K28", WIN, "value win in 31  endgame tables"),
        ("B:WK14,K15:BK1", LOSS, "value loss in "),
        ("B:WK32,K28:BK1,K5", DRAW, "value 0  endgame tables"),
        ("B:W21-32:B1-12", UNKNOWN, "value "),
        ("B:W25-32:B1-12", UNKNOWN, "value "),
    ] {
        assert_eq!(gui.play(&position(fen), NEW_GAME).1, claim, "{fen}");
        assert!(gui.status().starts_with(status), "{}", gui.status());
    }
    gui.set(&["enable_wld 0"]);
    assert_eq!(gui.play(&position("B:WK32,K28:BK1,K5"), NEW_GAME).1, UNKNOWN);

    let blocked = board(&position("B:W32:B28"));
    let mut after = blocked;
    assert_eq!((gui.get_move(&mut after, 2, BRIEF), after), (LOSS, blocked));
}

#[test]
fn an_impossible_board_is_left_alone_with_the_cause() {
    let computer = Computer::new();
    let gui = computer.load();
    for (x, y, code, color, cause) in [
        (1, 7, 6, 2, "a Black man cannot stand on square 32"),
        (1, 3, 5, 2, "White has 13 pieces"),
        (1, 3, 7, 2, "7 on square 16 is no piece"),
        (1, 3, 16, 2, "16 on square 16 is no piece"),
        (1, 3, -3, 2, "-3 on square 16 is no piece"),
        (0, 3, 6, 2, "the light square [0][3]"),
        (1, 3, 0, 0, "the side to move"),
    ] {
        let mut given = board(&Position::START);
        given[x][y] = code;
        let mut after = given;
        assert_eq!((gui.get_move(&mut after, color, BRIEF), after), (UNKNOWN, given));
        assert!(gui.status().starts_with(&format!("error: {cause}")), "{}", gui.status());
    }
    assert_eq!(gui.play(&Position::START, BRIEF).1, UNKNOWN);
}

/// Black, far behind, can draw by 5-1 at the end of these moves, and only if it knows of them.
const SHUFFLE: (&str, &str) = ("W:WK32,K29,K30,K31:BK1,K4", "32-28 1-5 28-32 5-1 32-28 1-5 28-32");

#[test]
fn it_sees_a_repetition_that_it_is_told_of_or_has_watched() {
    let computer = Computer::new();
    let gui = computer.load();
    gui.set(&["depth 4"]);
    let (start, moves) = SHUFFLE;
    let mut game = Game::new(position(start));
    gui.play(game.position(), NEW_GAME);
    for text in moves.split(' ') {
        game.play(parse_move(game.position(), text).unwrap()).unwrap();
        gui.play(game.position(), BRIEF);
    }
    let draws = || gui.status().starts_with("value 0 ") && gui.status().contains("pv 5-1");
    assert!(draws(), "{}", gui.status());

    gui.play(game.position(), NEW_GAME);
    assert!(gui.status().starts_with("value -"), "{}", gui.status());

    gui.set(&[&format!("gamehist {start} {moves}")]);
    gui.play(game.position(), NEW_GAME);
    assert!(draws(), "{}", gui.status());
    assert!(gui.ask(format!("set gamehist {start} 32-23")).unwrap_err().contains("32-23"));
}

#[test]
fn stepping_through_a_game_keeps_the_hash_table() {
    let computer = Computer::new();
    let gui = computer.load();
    gui.set(&["depth 12"]);
    let nodes = || {
        gui.play(&Position::START, NEW_GAME);
        last("nodes ", &gui.status()).parse::<u64>().unwrap()
    };
    let first = nodes();
    assert!(nodes() < first);
    gui.ask("clearhash").unwrap();
    assert_eq!(nodes(), first);
}

#[test]
fn it_plans_for_checkerboards_draw_after_79_plies() {
    // Kings at the two ends walk in circles of different lengths, so nothing occurs a third time.
    let start = "W:WK32,K29,K30:BK1";
    let white = ["32-28", "28-24", "24-27", "27-23", "23-26", "26-31", "31-27", "27-32"];
    let black =
        ["1-5", "5-9", "9-6", "6-2", "2-7", "7-3", "3-8", "8-11", "11-7", "7-10", "10-6", "6-1"];
    let moves = white.iter().cycle().zip(black.iter().cycle()).flat_map(|(w, b)| [*w, *b]);
    let moves = Vec::from_iter(moves.take(78));
    let mut game = Game::new(position(start));
    for text in &moves {
        game.play(parse_move(game.position(), text).unwrap()).unwrap();
    }
    let computer = Computer::new();
    let gui = computer.load();
    gui.set(&["depth 6"]);
    for tables in ["enable_wld 0", "enable_wld 1"] {
        let line_after = |settings: &[&str]| {
            gui.set(settings);
            gui.set(&[tables, &format!("gamehist {start} {}", moves.join(" "))]);
            gui.play(game.position(), BRIEF);
            assert!(gui.status().starts_with("value 0 "), "{}", gui.status());
            gui.status().split("pv ").nth(1).unwrap().matches('-').count()
        };
        assert_eq!(line_after(&[]), 1);
        assert!(line_after(&["drawplies 80"]) == 2 || tables.ends_with('1'));
        gui.set(&["drawplies 79"]);
    }
}

#[test]
fn options_reach_the_search() {
    let computer = Computer::new();
    let gui = computer.load();
    // CheckerBoard's draw comes a ply sooner, which the scores feel.
    let game = Game::new(position("B:WK6,19,21,22:B11,12,13,K31")).with_quiet_ply_limit(79);
    let mut engine = Engine::new().unwrap();
    let mut counts = Vec::new();
    gui.set(&["depth 12"]);
    for (setting, name, value) in [
        ("hashsize 1", "Hash", "1"),
        ("max_dbpieces 0", "TablebasePieces", "0"),
        ("solve 1", "Solve", "true"),
    ] {
        gui.set(&[setting]);
        gui.ask("clearhash").unwrap();
        gui.play(game.position(), NEW_GAME);
        engine.set_option(name, value).unwrap();
        engine.new_game();
        let nodes = engine.search(&game, &Limits::depth(12)).nodes;
        assert!(gui.status().ends_with(&format!(" {nodes}")), "{setting}: {}", gui.status());
        assert!(!counts.contains(&nodes), "{setting} changes nothing here");
        counts.push(nodes);
    }
    gui.set(&["skill 0"]);
    gui.play(game.position(), NEW_GAME);
    assert!(!gui.status().contains("depth 12/"), "{}", gui.status());
}
