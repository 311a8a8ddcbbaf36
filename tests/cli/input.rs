//! Every form of a position through every command: typed, from a file and from a slow pipe.

use std::{
    fs,
    io::Write,
    path::Path,
    process::{Command, Stdio},
    thread,
    time::Duration,
};

use crate::{json_lines, whilter};

/// The White Doctor.
const FEN: &str = "W:W18,21,23,24,25,26,27,28,29,30,31,32:B1,2,3,4,5,6,7,8,9,11,14,16";

/// `@` stands for the FEN.
const TYPED: [&str; 6] = [
    "@",
    "10-14 22-18 12-16",
    "1. 10-14 22-18 2. 12-16",
    "startpos moves 10-14 22-18 12-16",
    "68",
    "White Doctor",
];
const FILES: [&str; 8] = [
    "My openings\r\n\r\n@ a note\r\n",
    "# one\nDoctor: 10-14 22-18 12-16\n",
    "White Doctor\n",
    "List,,\nid,fen,games\n#1,\"@\",17\n",
    ";@;17\n",
    "1\tB:W21-32:B1-12 moves 10-14 22-18 12-16\n",
    "My games\n\n[Event \"x\"]\n1. 10-14 22-18\n2. 12-16 *\n",
    "[FEN \"@\"]\n[Event \"x\"]\n*\n",
];

/// Each command up to its input, and what it prints only if it has read the position.
const COMMANDS: [(&str, &str); 12] = [
    ("explore --games=68 --json", FEN),
    ("explore 68 --json --games", "\"games\":1"),
    ("pdn 68 --json --reaching", FEN),
    ("prove --json --nodes=1 --hash=4 --threads=1", FEN),
    ("analyse --json --depth=1 --hash=1 --jobs=1", FEN),
    ("annotate --json --depth=1 --hash=1 --jobs=1", ""),
    ("pdn --json", FEN),
    ("perft --json 1", FEN),
    ("diagram", FEN),
    ("tb probe --json", FEN),
    ("book probe --json", FEN),
    ("book export --plies=1", "White Doctor"),
];

fn program(folder: &Path, arguments: &str) -> Command {
    let mut command = Command::new(env!("CARGO_BIN_EXE_whilter"));
    command.env("WHILTER_TABLEBASES", folder).current_dir(folder).args(arguments.split(' '));
    command.stdout(Stdio::piped()).stderr(Stdio::null());
    command
}

/// What the command prints for each form. The forms that are typed are `words` apart or whole.
fn outputs(arguments: &str, takes_words: bool, mut check: impl FnMut(&Path, &str, String)) {
    let mut run = |form: &str, start: &dyn Fn(&Path) -> std::process::Child| {
        let folder = tempfile::tempdir().unwrap();
        let output = start(folder.path()).wait_with_output().unwrap();
        check(folder.path(), form, String::from_utf8(output.stdout).unwrap());
    };
    for form in TYPED.map(|form| form.replace('@', FEN)) {
        run(&form, &|folder| program(folder, arguments).arg(&form).spawn().unwrap());
        if takes_words && form.contains(' ') {
            run(&form, &|folder| program(folder, arguments).args(form.split(' ')).spawn().unwrap());
        }
    }
    for form in FILES.map(|form| form.replace('@', FEN)) {
        run(&form, &|folder| {
            fs::write(folder.join("file"), &form).unwrap();
            program(folder, arguments).arg("file").spawn().unwrap()
        });
        run(&form, &|folder| {
            let mut child =
                program(folder, arguments).arg("-").stdin(Stdio::piped()).spawn().unwrap();
            let mut pipe = child.stdin.take().unwrap();
            for line in form.split_inclusive('\n') {
                pipe.write_all(line.as_bytes()).unwrap();
                thread::sleep(Duration::from_millis(20));
            }
            child
        });
    }
    run("a folder", &|folder| {
        fs::write(folder.join("a.pdn"), "10-14 22-18\n12-16").unwrap();
        program(folder, arguments).arg(".").spawn().unwrap()
    });
}

#[test]
fn every_command_takes_a_position_in_every_form() {
    thread::scope(|scope| {
        for (arguments, wanted) in COMMANDS {
            scope.spawn(move || {
                outputs(arguments, !arguments.contains(" 68 "), |_, form, printed| {
                    // A review shows the position as its start, or as its last move.
                    let is_review = printed.contains(FEN) || printed.contains("\"move\":\"12-16\"");
                    let is_right =
                        if wanted.is_empty() { is_review } else { printed.contains(wanted) };
                    assert!(is_right, "{arguments} {form:?}: {printed}");
                });
            });
        }
    });
}

#[test]
fn a_match_and_a_book_start_from_a_position_in_every_form() {
    let engine = format!("--engine=cmd={}", env!("CARGO_BIN_EXE_whilter"));
    let play = format!(
        "match {engine} {engine} --hash=1 --depth=1 --pairs=1 --jobs=1 --pdn=out --openings"
    );
    outputs(&play, false, |folder, form, _| {
        let games = whilter().args(["pdn", "--fens"]).arg(folder.join("out")).output().unwrap();
        assert!(String::from_utf8_lossy(&games.stdout).contains(FEN), "{form:?}");
    });
    let build =
        "book build --book=out --no-ballots --positions=0 --nodes=1 --hash=1 --jobs=1 --roots";
    outputs(build, false, |folder, form, _| {
        let probe = whilter()
            .args(["book", "probe", FEN, "--json", "--book"])
            .arg(folder.join("out"))
            .output();
        assert!(json_lines(&probe.unwrap().stdout)[0]["moves"][0].is_object(), "{form:?}");
    });
}

#[test]
fn the_classic_endings_have_their_names() {
    let run = whilter().args(["tb", "probe", "First Position", "--json"]).assert().success();
    let answer = &json_lines(&run.get_output().stdout)[0];
    assert_eq!((answer["plies"].as_u64(), answer["best"].as_str()), (Some(61), Some("23-27")));
    let names =
        ["Second Position", "Third Position", "Fourth Position", "Fifth Position", "Payne's Draw"];
    let run = whilter().args(["pdn", "--json"]).args(names).assert().success();
    assert_eq!(json_lines(&run.get_output().stdout).len(), names.len());
}

#[test]
fn openings_have_the_names_that_players_use() {
    let names = ["Black Hole", "Twilight Zone", "Gemini I", "Black Doctor", "Octopus"];
    let run = whilter().args(["book", "probe", "--json"]).args(names).assert().success();
    assert_eq!(json_lines(&run.get_output().stdout).len(), names.len());
}

#[test]
fn the_probes_read_a_game_as_analyse_does() {
    let fens = |command: &str| {
        let game = "[Event \"An ending\"]\n[FEN \"W:WK19,K23:B12,K28\"]\n1... 23-27\n2. 28-32 *\n";
        let run = whilter().args(command.split(' ')).write_stdin(game).assert().success();
        Vec::from_iter(json_lines(&run.get_output().stdout).iter().map(|line| line["fen"].clone()))
    };
    let analysed = fens("analyse - --json --depth=1");
    assert_eq!(analysed.len(), 3);
    assert_eq!(fens("tb probe - --json"), analysed);
    assert_eq!(fens("book probe - --json"), analysed);
}

#[test]
fn its_own_csv_is_read_back() {
    let analyse = |file: &[u8]| {
        let run = whilter()
            .args(["analyse", "-", "--csv", "--depth=2"])
            .write_stdin(file)
            .assert()
            .success();
        let csv = String::from_utf8(run.get_output().stdout.clone()).unwrap();
        // The header puts each row a line further down.
        csv.replace(",,,,1,", ",,,,2,")
    };
    let first = analyse(b"B:W32:B1 =a, \"b\"\n");
    assert_eq!(analyse(first.as_bytes()), first);
}

#[test]
fn the_flag_names_the_format_for_every_command() {
    for (arguments, wanted) in COMMANDS.into_iter().filter(|it| !it.0.contains("--reaching")) {
        // With its ending, this file would be PDN that holds no game.
        let folder = tempfile::tempdir().unwrap();
        fs::write(folder.path().join("a.pdn"), "White Doctor\n").unwrap();
        let output = program(folder.path(), arguments).args(["a.pdn", "--format=lines"]).output();
        let output = output.unwrap();
        let printed = String::from_utf8_lossy(&output.stdout);
        assert!(!printed.is_empty() && printed.contains(wanted), "{arguments}: {printed}");
    }
}

#[test]
fn a_letter_that_checkerboard_lacks_gets_a_warning() {
    for (site, is_told) in [("Łódź", true), ("Forlì", false)] {
        let game = format!("[Site \"{site}\"] 11-15");
        let run = whilter().args(["pdn", "-", "--checkerboard"]).write_stdin(game).assert();
        let stderr = String::from_utf8_lossy(&run.get_output().stderr);
        assert_eq!(stderr.contains("warning: game 1: CheckerBoard lacks"), is_told, "{stderr}");
    }
}

#[test]
fn a_doubt_is_a_warning_and_an_error_quotes_its_text() {
    let run =
        whilter().args(["book", "probe", "-"]).write_stdin("Try 11-15\nCross\n").assert().success();
    let warning = String::from_utf8_lossy(&run.get_output().stderr);
    assert!(warning.starts_with("warning: stdin, line 1: 'Try 11-15' is passed over"), "{warning}");
    let run = whilter().args(["analyse", "W:B:W21,22:B1,2"]).assert().code(1);
    let error = String::from_utf8_lossy(&run.get_output().stderr);
    assert!(error.starts_with("error: 'W:B:W21,22:B1,2' is not a FEN"), "{error}");
}

#[test]
fn a_request_in_a_list_is_not_answered_without_its_moves() {
    let list = "11-15\n{\"fen\": \"B:W32:B1\", \"moves\": [\"1-5\"]}\n";
    let run =
        crate::whilter().args(["perft", "1", "-", "--json"]).write_stdin(list).assert().code(1);
    let answers = crate::json_lines(&run.get_output().stdout);
    assert_eq!(answers[0]["nodes"], 7);
    assert!(answers[1]["error"].as_str().unwrap().contains("this is JSON"), "{}", answers[1]);
}
