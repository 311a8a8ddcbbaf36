use std::time::Duration;

use proptest::prelude::*;

use super::*;
use whilter_game::{
    ballots::Deck,
    notation::parse_move,
    rules::{
        Position,
        testing::{any_position, seeded},
    },
    score::{Score, Wdl},
};

fn engine(options: &[(&str, &str)]) -> Engine {
    let mut engine = Engine::new().unwrap();
    let plain = [("TablebasePath", "<built-in>"), ("Hash", "4"), ("OwnBook", "false")];
    for (name, value) in plain.iter().chain(options) {
        engine.set_option(name, value).unwrap();
    }
    engine
}

const NO_TABLES: (&str, &str) = ("TablebasePieces", "0");

fn game(fen: &str, moves: &str) -> Game {
    let mut game = Game::new(fen.parse().unwrap());
    for text in moves.split_whitespace() {
        game.push(parse_move(game.position(), text).unwrap());
    }
    game
}

fn best(report: &Report) -> String {
    report.best_move().unwrap().to_string()
}

#[test]
fn win_distances_agree_with_the_tables() {
    let mut engine = engine(&[NO_TABLES]);
    let tables = Tablebases::embedded();
    let mut checked = 0;
    for (index, turn) in (0..32 * 32 * 32).step_by(97).zip(["B", "W"].iter().cycle()) {
        let [a, b, c] = [index % 32, index / 32 % 32, index / 1024].map(|square| square + 1);
        let Ok(position) = format!("{turn}:WK{a}:BK{b},{c}").parse::<Position>() else { continue };
        if let Some(plies @ 1..=12) = tables.probe(&position).unwrap().plies {
            let report = engine.search(&Game::new(position), &Limits::depth(26));
            assert_eq!(report.score().plies_to_end(), Some(plies), "{position}");
            checked += 1;
        }
    }
    assert!(checked > 30, "{checked}");
}

#[test]
fn two_plies_before_the_limit_only_a_move_that_forces_progress_wins() {
    let game = game("B:WK16:BK18,28", "").with_quiet_ply_limit(2);
    let report = engine(&[("MultiPV", "9")]).search(&game, &Limits::depth(8));
    let wins = report.lines.iter().filter(|line| line.score > Score::DRAW);
    assert_eq!(Vec::from_iter(wins.map(|line| line.pv[0].to_string())), ["28-32"]);
    assert!(report.lines.len() == 5 && report.lines.iter().all(|line| line.proven.is_some()));
}

#[test]
fn a_long_search_has_the_last_word_on_the_book() {
    let mut engine = engine(&[("OwnBook", "true")]);
    let limits = Limits { purpose: Purpose::Play, ..Limits::nodes(200_000) };
    for (moves, advice, source) in [
        // These lose.
        ("9-14 23-19", "12-16", Source::Search),
        ("9-14 23-19", "14-17", Source::Search),
        ("10-15 24-20 6-10", "20-16", Source::Search),
        // These are sound, whatever the search likes best.
        ("", "9-14", Source::Book),
        ("11-15", "23-18", Source::Book),
        ("11-15", "22-17", Source::Book),
    ] {
        let game = game("B:W21-32:B1-12", moves);
        engine.own_book =
            Some(Arc::new(crate::book::testing::book_of(*game.position(), &[(advice, 0)])));
        let report = engine.search(&game, &limits);
        assert!(report.nodes > 0);
        assert_eq!(
            (report.source, best(&report) == advice),
            (source, source == Source::Book),
            "{moves}"
        );
        let at_once = engine.search(&game, &Limits::move_time(Duration::ZERO));
        assert_eq!((best(&at_once).as_str(), at_once.nodes), (advice, 0));
    }
}

#[test]
fn a_search_that_was_cut_short_does_not_overrule_the_book() {
    let mut engine = engine(&[("OwnBook", "true")]);
    // Even one ply shows that this gives a man away, so only the book can have chosen it.
    let game = game("B:W21-32:B1-12", "9-14 23-19");
    engine.own_book =
        Some(Arc::new(crate::book::testing::book_of(*game.position(), &[("14-17", 0)])));
    let long = Limits::clock(Clock { remaining: Duration::from_secs(3600), ..Clock::default() });
    for control in [Control::new(), Control::pondering()] {
        control.stop();
        assert_eq!(best(&engine.search_with(&game, &long, &control, |_| ())), "14-17");
    }
    assert_eq!(best(&engine.search(&game, &Limits { depth: Some(4), ..long.clone() })), "14-17");
    let report = engine.search(&game, &Limits { move_time: Some(Duration::ZERO), ..long });
    assert_eq!((best(&report).as_str(), report.nodes), ("14-17", 0));
}

#[test]
fn at_a_fast_clock_the_built_in_book_answers_at_once() {
    let mut engine = engine(&[("OwnBook", "true"), ("Seed", "1")]);
    let [remaining, increment] = [1300, 20].map(Duration::from_millis);
    let limits = Limits::clock(Clock { remaining, increment, moves_to_go: None });
    let mut game = Game::default();
    while engine.consult_book(&game, &limits, &game.position().legal_moves()).is_some() {
        let report = engine.search(&game, &limits);
        assert_eq!((report.source, report.nodes), (Source::Book, 0), "{game:?}");
        game.push(report.best_move().unwrap());
    }
    assert!(game.moves().len() > 10);
}

#[test]
fn an_extra_king_wins_without_tables() {
    for fen in ["B:WK1,K29:BK8,K16,K32", "B:WK5,K6,K7:BK18,K19,K26,K30"] {
        let mut engine = engine(&[NO_TABLES]);
        let mut game = game(fen, "");
        while game.outcome().is_none() {
            let nodes = if game.moves().len().is_multiple_of(2) { 60_000 } else { 20_000 };
            game.push(engine.search(&game, &Limits::nodes(nodes)).best_move().unwrap());
        }
        assert!(!game.position().has_move(), "{fen}");
        assert_eq!(game.position().turn(), whilter_game::rules::Color::White, "{fen}");
    }
}

#[test]
fn the_tables_answer_at_the_root_and_end_lines_in_the_tree() {
    let report = engine(&[]).search(&game("W:WK19,K23:B12,K28", ""), &Limits::depth(1));
    assert_eq!((best(&report).as_str(), report.score().mate()), ("23-27", Some(31)));
    assert_eq!((report.source, report.lines[0].pv.len()), (Source::Tablebase, 61));

    let report = engine(&[]).search(&game("B:WK5,K32:BK14,K18,K23", ""), &Limits::depth(20));
    assert_eq!(report.source, Source::Search);
    assert!(report.table_hits > 0 && report.score() > Score(100), "{report:?}");
}

#[test]
fn a_lost_side_takes_the_third_repetition_but_is_not_fooled_by_the_second() {
    let fen = "W:WK32:BK1,K2,K3";
    let round = "32-28 1-5 28-32 5-1 ";
    let score_after =
        |moves: &str| engine(&[NO_TABLES]).search(&game(fen, moves), &Limits::depth(2)).score();
    assert_eq!(score_after(&round.repeat(2)), Score::DRAW);
    assert!(score_after(round) < Score(-50));
}

#[test]
fn the_eighty_ply_rule_draws_a_won_game_but_not_a_finished_one() {
    // Each side's kings tour in loops of different lengths.
    let tour = |plies: usize| {
        let black = ["1-5", "5-9", "9-6", "6-1", "3-8", "8-3"].iter().cycle();
        let white = ["32-28", "28-24", "24-27", "27-32"].iter().cycle();
        let moves: Vec<&str> = black.zip(white).flat_map(|(b, w)| [*b, *w]).take(plies).collect();
        game("B:WK32:BK1,K3,K4", &moves.join(" "))
    };
    let report = engine(&[NO_TABLES]).search(&tour(78), &Limits::depth(12));
    assert_eq!(report.score(), Score::DRAW);
    assert!(engine(&[NO_TABLES]).search(&tour(2), &Limits::depth(12)).score() > Score(100));
    assert!(engine(&[]).search(&tour(90), &Limits::depth(3)).best_move().is_some());
}

#[test]
fn the_horizon_sees_a_two_for_one_shot() {
    // 8-12 allows 19-16, 12x19 and 23x16x7 beyond a one-ply search.
    let game = game("B:W19,23,26,29,30,31,32:B1,4,5,8,9,11,20", "");
    let limits = Limits {
        search_moves: vec![parse_move(game.position(), "8-12").unwrap()],
        ..Limits::depth(1)
    };
    let score = engine(&[("EvalFile", "<simple>")]).search(&game, &limits).score();
    assert!(score < Score(-60), "{score}");
}

#[test]
fn several_lines_are_distinct_and_in_order() {
    let report = engine(&[("multipv", "20")]).search(&Game::default(), &Limits::depth(8));
    let mut moves: Vec<String> = report.lines.iter().map(|line| line.pv[0].to_string()).collect();
    moves.sort();
    moves.dedup();
    assert_eq!(moves.len(), 7);
    assert!(report.lines.is_sorted_by(|a, b| a.score >= b.score));
}

#[test]
fn an_earlier_search_hides_no_stroke_from_solve() {
    let strokes = include_str!("../../../../tests/data/strokes.txt").lines();
    let strokes: Vec<_> = strokes.filter_map(|line| line.split_whitespace().next()).collect();
    let strokes: Vec<Position> = strokes.iter().filter_map(|fen| fen.parse().ok()).collect();
    assert_eq!(strokes.len(), 18);
    for stroke in strokes.into_iter().map(Game::new) {
        let solving = || engine(&[NO_TABLES, ("Solve", "true")]);
        let limits = Limits::nodes(3000);
        let mut used = solving();
        // The other side's search changes no option, so only the search itself can notice it.
        used.search(
            &Game::new(stroke.position().play(stroke.position().legal_moves()[0])),
            &limits,
        );
        used.searcher.forget();
        let [after, fresh] = [used, solving()].map(|mut engine| engine.search(&stroke, &limits));
        assert_eq!((after.nodes, after.lines), (fresh.nodes, fresh.lines), "{}", stroke.position());
    }
}

#[test]
fn a_long_search_of_an_ending_gives_a_man_up_for_a_bind() {
    let (problem, control) = (game("B:WK3,20,21,22,25:B2,10,13,14,K31", ""), Control::new());
    let is_win = |report: &Report| report.score().likely_result() == Wdl::Win;
    let limits = Limits::nodes(5_000_000);
    let report = engine(&[("Hash", "64")]).search_with(&problem, &limits, &control, |event| {
        if matches!(event, Event::Progress(report) if is_win(report)) {
            control.stop();
        }
    });
    assert!(is_win(&report) && best(&report) == "31-27", "{report:?}");
}

/// Level middle games, which the engine reaches by playing both sides of some ballots.
fn middle_games() -> Vec<Game> {
    let mut player = engine(&[]);
    let play_on = |mut game: Game| {
        let mut report = Report::default();
        for _ in 0..16 {
            report = player.search(&game, &Limits::depth(6));
            game.push(report.best_move()?);
        }
        (report.score().0.abs() < 15).then_some(game)
    };
    Deck::ThreeMove.ballots().into_iter().filter_map(play_on).take(30).collect()
}

#[test]
fn contempt_presses_in_play_at_little_cost_and_leaves_analysis_alone() {
    let analysis = Limits::nodes(60_000);
    let play = Limits { purpose: Purpose::Play, ..analysis.clone() };
    let (mut judge, mut pressures, mut cost) = (engine(&[]), [0.0; 2], 0);
    let games = middle_games();
    for game in &games {
        let search = |contempt, limits| engine(&[("Contempt", contempt)]).search(game, limits);
        let [objective, pressing] = ["0", "20"].map(|contempt| search(contempt, &play));
        assert_eq!(search("20", &analysis).lines, objective.lines);
        cost += objective.score().0 - pressing.score().0;
        for (sum, report) in pressures.iter_mut().zip([objective, pressing]) {
            *sum += judge.traps(game, report.best_move().unwrap(), &Limits::depth(8)).pressure;
        }
    }
    // A bonus in the scores would show as a gain.
    assert!(cost.abs() < 2 * games.len() as i32, "{cost}");
    assert!(pressures[1] > 1.2 * pressures[0], "{pressures:?}");
}

#[test]
fn contempt_lets_a_dead_draw_go() {
    let play = Limits { purpose: Purpose::Play, ..Limits::nodes(60_000) };
    let mut game = Game::new("B:WK32,K27,21,22,24:BK1,K6,9,11,12".parse().unwrap());
    let presses = |game: &Game| {
        let search = |contempt| engine(&[("Contempt", contempt)]).search(game, &play);
        let [objective, pressing] = ["0", "20"].map(search);
        (objective.lines, objective.depth) != (pressing.lines, pressing.depth)
    };
    assert!(presses(&game));
    for mv in "1-5 32-28 6-1 27-32 1-6 32-27 6-2 27-31 5-1 28-32 2-6 31-27".split(' ') {
        game.push(parse_move(game.position(), mv).unwrap());
    }
    assert!(!presses(&game));
}

#[test]
fn configuring_changes_only_what_differs_and_nothing_if_any_is_refused() {
    let mut engine = engine(&[]);
    let nodes = |engine: &mut Engine| engine.search(&Game::default(), &Limits::depth(12)).nodes;
    let cold = nodes(&mut engine);
    let options = Options { ponder: true, ..engine.options().clone() };
    engine.configure(&options).unwrap();
    for refused in [
        Options { skill: 3, eval_file: EvalFile::File("absent".into()), ..options.clone() },
        Options { hash: 1, threads: 0, ..options.clone() },
    ] {
        assert!(engine.configure(&refused).is_err());
    }
    assert_eq!(engine.options(), &options);
    assert!(nodes(&mut engine) < cold / 2, "the transposition table was emptied");
}

#[test]
fn a_cancel_stops_the_searches_of_a_pool() {
    let cancel = Cancel::default();
    let moves = engine(&[]).into_pool(2, &cancel).unwrap().each(|engine| {
        let listener = |_: Event<'_>| cancel.cancel();
        engine.search_with(&Game::default(), &Limits::default(), &Control::new(), listener)
    });
    assert!(moves.len() == 2 && moves.iter().all(|report| report.best_move().is_some()));
}

#[test]
fn the_search_stack_holds_the_deepest_ply() {
    const MAX_PLY: usize = whilter_game::score::MAX_PLY;
    // Few moves, and men that start the count of quiet plies again.
    let long_ending = game("B:WK32,29:BK1,4", "");
    let search = move || engine(&[NO_TABLES]).search(&long_ending, &Limits::nodes(50_000));
    // No test can wait for a line of `MAX_PLY`, so an eighth of the stack must hold an eighth.
    let thread = std::thread::Builder::new().stack_size(SEARCH_STACK_BYTES / 8);
    let reached = thread.spawn(search).unwrap().join().unwrap().selective_depth as usize;
    assert!(reached >= MAX_PLY / 8, "{reached}");
}

#[test]
fn a_new_game_forgets_everything() {
    let mut engine = engine(&[]);
    let mut search = |game: &Game, limits: &Limits| {
        engine.new_game();
        let report = engine.search(game, limits);
        (report.lines, report.nodes)
    };
    for limits in [Limits::depth(11), Limits::nodes(30_000)] {
        let first = search(&Game::default(), &limits);
        search(&game("B:W21-32:B1-12", "11-15 23-19"), &Limits::depth(13));
        assert_eq!(search(&Game::default(), &limits), first);
    }
}

#[test]
fn a_single_move_is_played_at_once_only_under_a_clock() {
    let forced = game("B:W21-32:B1-12", "11-15 22-18");
    let clock = Clock { remaining: Duration::from_secs(3600), ..Clock::default() };
    assert_eq!(engine(&[]).search(&forced, &Limits::clock(clock)).depth, 1);
    assert_eq!(engine(&[]).search(&forced, &Limits::depth(9)).depth, 9);
}

#[test]
fn a_satisfied_ponder_ends_at_the_hit_and_not_with_its_iteration() {
    let forced = game("B:W21-32:B1-12", "11-15 22-18");
    let clock = Clock { remaining: Duration::from_secs(3600), ..Clock::default() };
    let control = Control::pondering();
    let mut nodes_at_hit = 0;
    let report = engine(&[]).search_with(&forced, &Limits::clock(clock), &control, |event| {
        if let Event::Progress(report @ Report { depth: 12, .. }) = event {
            control.ponder_hit();
            nodes_at_hit = report.nodes;
        }
    });
    assert_eq!((report.depth, report.nodes), (12, nodes_at_hit));
}

#[test]
fn a_refused_option_changes_nothing() {
    let mut engine = engine(&[]);
    let mut nodes_after = |name: &str, value: &str| {
        assert_eq!(engine.set_option(name, value).is_ok(), name == "Ponder", "{name} {value}");
        engine.new_game();
        engine.search(&Game::default(), &Limits::depth(9)).nodes
    };
    let nodes = nodes_after("Ponder", "true");
    for (name, value) in [
        ("Hash", "30000000"),
        ("Hash", "0"),
        ("Threads", "1025"),
        ("EvalFile", "Cargo.toml"),
        ("EvalFile", "src"),
        ("TablebasePath", "no such folder"),
        ("Solve", "perhaps"),
        ("Colour", "red"),
    ] {
        assert_eq!(nodes_after(name, value), nodes, "{name} {value}");
    }
}

#[test]
fn a_seed_fixes_a_weak_level_and_others_vary_it() {
    let line = |seed: &str| {
        engine(&[("Skill", "6"), ("Seed", seed)]).search(&Game::default(), &Limits::depth(30)).lines
    };
    assert_eq!(line("1"), line("1"));
    assert!(["2", "3", "4"].iter().any(|seed| line(seed) != line("1")));
}

proptest! {
    #![proptest_config(seeded(60))]

    #[test]
    fn every_line_is_legal(position in any_position(), threads in 1..=3usize, lines in 1..=3usize, nodes in 0..20_000u64) {
        let mut engine = engine(&[("Threads", &threads.to_string()), ("MultiPV", &lines.to_string())]);
        let report = engine.search(&Game::new(position), &Limits::nodes(nodes));
        prop_assert_eq!(report.lines.len(), position.legal_moves().len().min(lines));
        for line in report.lines {
            let mut game = Game::new(position);
            prop_assert!(line.pv.iter().all(|&mv| game.play(mv).is_ok()), "{:?}", line);
        }
    }
}
