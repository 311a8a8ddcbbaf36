//! The filters that `pdn`, `annotate` and `analyse` share, and `whilter explore`.

use serde_json::{Value, json};

use crate::{json_lines, whilter};

const GAMES: &str = r#"
[Black "Tinsley"] [White "Chinook"] 1. 11-15 23-19 2. 9-14 22-17 {a Fife?} 1-0
[Black "Chinook"] [White "Tinsley"] 1. 9-14 23-19 2. 11-15 27-23 1/2-1/2
[Black "Long"] 1. 11-15 23-19 2. 9-14 22-17 0-1
[FEN "B:WK5,21:BK10,K14"] 1. 10-6 1-0
"#;

fn run(arguments: &[&str], games: &str, status: i32) -> Vec<Value> {
    let run = whilter().args(arguments).arg("--json").write_stdin(games).assert().code(status);
    json_lines(&run.get_output().stdout)
}

#[test]
fn three_commands_take_the_same_filters() {
    for (filter, wanted) in [
        (&["--reaching", "11-15 23-19 9-14"][..], &[1, 2, 3][..]),
        (&["--reaching", "First Position"], &[]),
        (&["--reaching", "First Position", "--either-colour"], &[4]),
        (&["--player", "tinsley", "--result", "draw"], &[2]),
        (&["--result", "1-0"], &[1, 4]),
        (&["--text", "fife"], &[1]),
        (&["--ballot", "128", "--unique"], &[1, 2]),
        (&["--game", "1,3-4"], &[1, 3, 4]),
    ] {
        for command in ["pdn -", "annotate - --depth=1 --hash=1", "analyse - --depth=1 --hash=1"] {
            let arguments = [&Vec::from_iter(command.split(' '))[..], filter].concat();
            let mut games =
                Vec::from_iter(run(&arguments, GAMES, 0).iter().map(|it| it["game"].clone()));
            games.dedup();
            assert_eq!(json!(games), json!(wanted), "{arguments:?}");
        }
    }
    for wrong in ["--reaching=Sicilian", "--result=won", "--game=0", "--ballot=175"] {
        whilter().args(["pdn", "-", wrong]).write_stdin(GAMES).assert().code(2);
    }
}

#[test]
fn a_faulty_game_is_reported_unless_its_number_is_left_out() {
    let games = format!("{GAMES}\n[Event \"x\"] 1. 11-14 *");
    assert_eq!(run(&["pdn", "-", "--game=2"], &games, 0).len(), 1);
    assert_eq!(run(&["pdn", "-", "--player=Long"], &games, 1)[1]["game"], 5);
}

#[test]
fn explore_gives_each_move_with_its_results_and_the_books_score() {
    let found = &run(&["explore", "11-15", "23-19", "9-14", "--games", "-"], GAMES, 0)[0];
    assert_eq!(found["games"], 3);
    let counts =
        |it: &Value| json!([it["move"], it["games"], it["black"], it["draw"], it["white"]]);
    let moves = Vec::from_iter(found["moves"].as_array().unwrap().iter().map(counts));
    assert_eq!(json!(moves), json!([["22-17", 2, 1, 0, 1], ["27-23", 1, 0, 1, 0]]));
    let book = &run(&["book", "probe", "11-15 23-19 9-14"], "", 0)[0]["moves"];
    let in_book = book.as_array().unwrap().iter().find(|it| it["move"] == "22-17").unwrap();
    assert_eq!(found["moves"][0]["score"], in_book["score"]);

    let several =
        run(&["explore", "128", "First Position", "--either-colour", "--games", "-"], GAMES, 0);
    assert_eq!(&several[0], found);
    let reversed =
        json!({ "move": "23-27", "games": 1, "black": 0, "draw": 0, "white": 1, "score": null });
    assert_eq!(several[1]["moves"], json!([reversed]));
}
