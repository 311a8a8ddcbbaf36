//! `whilter match rate`, and the same fit in tournaments.

use serde_json::{Value, json};
use whilter::{
    engine::{Engine, Level, Limits},
    rules::Game,
};

use super::{Venue, mock, self_play::whilter};
use crate::json_lines;

fn game(black: &str, white: &str, result: &str) -> String {
    format!("[Black \"{black}\"]\n[White \"{white}\"]\n[Result \"{result}\"]\n\n")
}

/// So many games that `first` wins, draws and loses, half of them with each colour.
fn meeting(first: &str, second: &str, [wins, draws, losses]: [usize; 3]) -> String {
    let both = |as_black, as_white| game(first, second, as_black) + &game(second, first, as_white);
    both("1-0", "0-1").repeat(wins / 2)
        + &both("1-1", "1-1").repeat(draws / 2)
        + &both("0-1", "1-0").repeat(losses / 2)
}

fn rate(venue: &Venue, flags: &str) -> (Vec<Value>, String) {
    let output = venue.run(&[], &format!("rate {flags} --json"));
    (json_lines(&output.stdout), String::from_utf8(output.stderr).unwrap())
}

fn column(rows: &[Value], key: &str) -> Value {
    rows.iter().map(|row| row[key].clone()).collect()
}

#[test]
fn a_gauntlet_is_put_on_one_scale() {
    let venue = Venue::new();
    venue.write("a.pdn", meeting("Host", "Strong", [6, 14, 20]));
    venue.write(
        "b.pdn",
        meeting("Host", "Weak", [38, 2, 0]) + &meeting("Host", "Hopeless", [32, 0, 0]),
    );
    let (rows, stderr) = rate(&venue, "a.pdn b.pdn --anchor Host=2000");
    assert_eq!(
        (column(&rows, "name"), stderr),
        (json!(["Strong", "Host", "Weak", "Hopeless"]), String::new())
    );
    assert_eq!(column(&rows, "games"), json!([40, 112, 40, 32]));
    assert_eq!(
        json!([rows[0]["score"], rows[0]["points"], rows[1]["elo"]]),
        json!([0.675, 27.0, 2000.0])
    );
    let lead = 400.0 * (27.0f64 / 13.0).log10();
    assert!((rows[0]["elo"].as_f64().unwrap() - 2000.0 - lead).abs() < 0.01);
    // One point in forty says less of a rating than thirteen do, and none says nothing.
    assert!(rows[2]["margin"].as_f64() > rows[0]["margin"].as_f64());
    assert_eq!(
        json!([rows[3]["elo"], rows[3]["margin"], rows[3]["unrated"]]),
        json!([null, null, "lost_all"])
    );
}

#[test]
fn a_tournament_and_its_pdn_give_the_same_ratings() {
    let venue = Venue::new();
    let level = |skill| whilter(&format!("option.Skill={skill} option.Seed=1 name=L{skill}"));
    let engines = [level(1), level(4), level(0), mock("illegal")];
    let flags = "--openings two-move --depth 9 --pairs 5 --gauntlet --pdn games.pdn";
    let played = venue.play(&engines, flags);
    let (rows, _) = rate(&venue, "games.pdn");
    assert_eq!(column(&rows, "name"), json!(["L4", "L1", "L0", "illegal"]));
    for row in &rows {
        let engines = played.summary["engines"].as_array().unwrap();
        let engine = engines.iter().find(|engine| engine["name"] == row["name"]).unwrap();
        let rounded = |of: &Value| {
            ["elo", "margin", "games"].map(|key| of[key].as_f64().map(|it| (it * 100.0).round()))
        };
        assert_eq!((rounded(engine), &engine["unrated"]), (rounded(row), &row["unrated"]));
    }
    // The host has the best score, and is still listed below the engine that beat it.
    let printed = String::from_utf8(venue.run(&[], "merge games.pdn").stdout).unwrap();
    let table = Vec::from_iter(printed.lines().skip_while(|line| !line.starts_with("Engine ")));
    assert!(table[1].starts_with("L4 ") && table[4].contains("lost every game"), "{printed}");
}

#[test]
fn what_cannot_be_rated_is_named_and_the_rest_is_rated() {
    let venue = Venue::new();
    let illegal = "[Black \"A\"]\n[White \"B\"]\n1. 11-15 1-5 1-0\n\n";
    let odd = [game("A", "B", "*"), game("A", "?", "1-0"), illegal.into(), game("X", "Y", "1-1")];
    venue.write("games.pdn", meeting("A", "B", [2, 2, 0]) + &odd.concat());
    let (rows, stderr) = rate(&venue, "games.pdn");
    assert_eq!(column(&rows, "unrated"), json!([null, null, "unlinked", "unlinked"]));
    for cause in ["no result are left out: 1", "no name for a player are left out: 1", "1-5"] {
        assert!(stderr.contains(cause), "{stderr}");
    }
    venue.refuses(&[], "rate games.pdn", 1, "error: games.pdn");
    venue.refuses(&[], "rate games.pdn --anchor Z=0", 2, "the players are 'A', 'B', 'X', 'Y'");
    venue.refuses(&[], "rate games.pdn --anchor A=nan", 2, "expected NAME=ELO");
    venue.refuses(&[], "rate kings.fen", 1, "no game with two players");
    venue.refuses(&[], "rate nowhere.pdn", 1, "nowhere.pdn");
}

#[test]
fn the_page_shows_who_met_whom_and_keeps_names_as_text() {
    for players in [3, 30] {
        let venue = Venue::new();
        let name = |player: usize| format!("<script>{}", player % players);
        let ring = (0..players).map(|player| meeting(&name(player), &name(player + 1), [4, 2, 2]));
        venue.write("games.pdn", ring.collect::<String>());
        assert!(venue.run(&[], "rate games.pdn --html list.html").status.success());
        let page = venue.read("list.html");
        assert!(page.contains("&lt;script&gt;2") && !page.contains("<script"));
        assert_eq!(
            ["<td>5/8</td>", "<td>3/8</td>"].map(|cell| page.matches(cell).count()),
            [players; 2]
        );
        venue.refuses(&[], "rate games.pdn --html list.html", 1, "add --overwrite");
        venue.refuses(&[], "rate games.pdn --html games.pdn --overwrite", 2, "read and written");
    }
}

#[test]
fn each_level_below_zero_makes_a_quarter_more_of_its_moves_at_random() {
    let (mut engine, game) = (Engine::new().unwrap(), Game::default());
    engine.set_option("Hash", "1").unwrap();
    for (skill, expected, within) in
        [(0, 0, 0), (-1, 175, 40), (-2, 350, 40), (-3, 525, 40), (-4, 700, 0)]
    {
        engine.set_option("Skill", &skill.to_string()).unwrap();
        let reports = (1..=700).map(|seed| {
            engine.set_option("Seed", &seed.to_string()).unwrap();
            engine.search(&game, &Limits::nodes(1000))
        });
        let unsearched = Vec::from_iter(reports.filter(|report| report.nodes == 0));
        assert!(unsearched.len().abs_diff(expected) <= within, "{skill}: {}", unsearched.len());
        assert!(unsearched.iter().all(|report| report.lines[0].proven.is_none()));
        for mv in game.position().legal_moves() {
            let times = unsearched.iter().filter(|report| report.best_move() == Some(mv)).count();
            assert!(times.abs_diff(expected / 7) <= 35, "{skill}: {mv} {times} times");
        }
    }
    assert!(engine.set_option("Skill", "-5").is_err());
}

#[test]
fn the_gentlest_level_that_thinks_beats_a_random_mover() {
    let engines = [0, -4].map(|skill| whilter(&format!("option.Skill={skill} option.Seed=1")));
    let [wins, _, losses, forfeits] =
        Venue::new().play(&engines, "--openings two-move --pairs 4 --nodes 100").score();
    assert!(wins >= 6 && losses + forfeits == 0, "+{wins} -{losses}");
}

#[test]
fn the_manual_has_the_ratings_of_the_levels() {
    let manual = include_str!("../../../docs/ratings.md");
    assert!(Level::all().map(|level| level.skill).eq(-4..=20));
    for Level { skill, elo, margin } in Level::all() {
        assert!(manual.contains(&format!("| {skill} | {elo} | {margin} |")), "{skill}");
    }
}
