//! The opening book: playing from it, and the commands that make and read one.

use std::{collections::HashSet, fs, path::Path};

use serde_json::{Value, json};
use whilter::{
    notation::pdn::{Item, Line, Reader},
    rules::Color,
};

use crate::{client::Client, json_lines, whilter};

/// Eighty positions from the start, at 20,000 nodes.
const FIXTURE: &str = concat!(env!("CARGO_MANIFEST_DIR"), "/tests/data/version-1.book");
/// One position beyond the built-in book, which it deepens.
const DEEPENING: &str = concat!(env!("CARGO_MANIFEST_DIR"), "/tests/data/version-2.book");

fn book(arguments: &[&str]) -> assert_cmd::assert::Assert {
    whilter().arg("book").args(arguments).assert()
}

fn probe(file: &str, position: &str) -> Value {
    json_lines(&book(&["probe", position, "--json", "--book", file]).success().get_output().stdout)
        .remove(0)
}

fn text(bytes: &[u8]) -> &str {
    std::str::from_utf8(bytes).unwrap()
}

fn name(path: &Path) -> &str {
    path.to_str().unwrap()
}

fn with_fixture() -> Client {
    let mut client = Client::start();
    client.send(&format!("setoption name BookFile value {FIXTURE}"));
    client
}

/// Whether the move that `commands` ask for came with no search.
fn is_from_book(client: &mut Client, commands: &str) -> bool {
    client.send(commands);
    client.until("bestmove").iter().any(|line| line.contains(" nodes 0 "))
}

#[test]
fn a_book_of_version_1_reads_as_it_was_written() {
    let answer = probe(FIXTURE, "startpos");
    assert_eq!(answer["moves"].as_array().unwrap().len(), 7);
    let pv = ["11-15", "22-18", "15x22", "25x18"];
    assert_eq!(
        answer["moves"][0],
        json!({
            "move": "11-15", "pv": pv, "score": {"cp": 3}, "variety": 0,
            "depth": 4, "only_move": false, "proven": null, "wdl": [32, 945, 23],
        })
    );
}

#[test]
fn a_book_of_version_2_has_the_built_in_one_behind_it_and_a_whole_book_does_not() {
    let best = &probe(DEEPENING, "B:W21-30:B3-12")["moves"][0];
    assert_eq!(json!([best["move"], best["score"]]), json!(["11-15", {"cp": 10}]));
    let built_in = json_lines(stdout(&["probe", "Octopus", "--json"]).as_bytes()).remove(0);
    assert_eq!(probe(DEEPENING, "Octopus"), built_in);
    assert_eq!(probe(FIXTURE, "Octopus")["moves"], json!([]));
}

#[test]
fn the_book_serves_play_and_stays_out_of_analysis() {
    let mut client = with_fixture();
    for go in ["go movetime 1", "go btime 20 wtime 20", "go ponder btime 20\nponderhit"] {
        assert!(is_from_book(&mut client, go), "{go}");
    }
    for go in ["go depth 3", "go nodes 99", "go infinite movetime 5\nstop", "go mate 1 movetime 5"]
    {
        assert!(!is_from_book(&mut client, go), "{go}");
    }
    for option in ["OwnBook value false", "MultiPV value 2", "Skill value 19", "Solve value true"] {
        let commands = format!("setoption name {option}\ngo movetime 5");
        assert!(!is_from_book(&mut with_fixture(), &commands), "{option}");
    }
    for (go, expected) in [("think", true), ("analyze", false)] {
        let input = format!(
            "hub\npos pos=Wbbbbbbbbbbbbeeeeeeeewwwwwwwwwwww\nlevel move-time=0.01\ngo {go}\n"
        );
        let run = whilter().write_stdin(input).assert();
        assert_eq!(text(&run.get_output().stdout).contains(" nodes=0 "), expected, "{go}");
    }
    let analysis = whilter().args(["analyse", "startpos", "--movetime", "5", "--json"]).assert();
    assert_eq!(json_lines(&analysis.get_output().stdout)[0]["source"], "search");
}

#[test]
fn a_book_move_waits_for_ponderhit_and_respects_searchmoves() {
    let mut client = with_fixture();
    client.send("go ponder btime 1000 wtime 1000");
    client.assert_still_thinking();
    client.ask("ponderhit", "bestmove");
    for mv in ["9-13", "12-16", "11-15"] {
        let answer = client.ask(&format!("go movetime 5 searchmoves {mv}"), "bestmove");
        assert!(answer.starts_with(&format!("bestmove {mv}")), "{answer}");
    }
}

#[test]
fn one_seed_repeats_its_choices_and_different_seeds_vary_them() {
    let mut client = with_fixture();
    client.send("setoption name BookVariety value 2");
    let mut choices = || -> Vec<String> {
        let go = |seed| format!("setoption name Seed value {seed}\ngo movetime 0");
        (1..=20).map(|seed| client.ask(&go(seed), "bestmove")).collect()
    };
    let first = choices();
    assert_eq!(first, choices());
    assert!(HashSet::<&String>::from_iter(&first).len() > 1);
}

#[test]
fn a_damaged_book_is_named_and_the_engine_searches() {
    let folder = tempfile::tempdir().unwrap();
    let (path, whole) = (folder.path().join("bad.book"), fs::read(FIXTURE).unwrap());
    let changed =
        |index: usize| [&whole[..index], &[whole[index] ^ 2], &whole[index + 1..]].concat();
    for (bytes, cause) in [
        (whole[..200].to_vec(), "damaged"),
        (changed(300), "damaged"),
        (changed(8), "needs a newer Whilter"),
        (Vec::new(), "not a Whilter book"),
    ] {
        fs::write(&path, &bytes).unwrap();
        let mut client = Client::start();
        let set = format!("setoption name BookFile value {}", name(&path));
        let error = client.ask(&set, "info string error");
        assert!(error.contains("bad.book") && error.contains(cause), "{error}");
        assert!(!is_from_book(&mut client, "go movetime 5"));
        for command in ["probe", "stats", "build"] {
            let refusal = book(&[command, "--book", name(&path)]).code(1);
            assert!(text(&refusal.get_output().stderr).contains(cause));
        }
        assert_eq!(fs::read(&path).unwrap(), bytes);
    }
}

#[test]
fn probe_names_the_opening_and_goes_on_after_a_bad_line() {
    let lines = "11-15 23-19 9-14 22-17 7-11\nB:W33:B1\nB:WK32:BK1\n";
    let run = whilter().args(["book", "probe", "-", "--json"]).write_stdin(lines).assert().code(1);
    let answers = json_lines(&run.get_output().stdout);
    assert_eq!(answers[0]["name"], "Whilter");
    assert_eq!(answers[0]["ballot"], probe(FIXTURE, "11-15 23-19 9-14")["ballot"]);
    assert_eq!((&answers[1]["line"], &answers[2]["moves"]), (&json!(2), &json!([])));
    assert_eq!(probe(FIXTURE, "old fourteenth")["name"], "Old Fourteenth");
    assert!(text(&book(&["probe", "175"]).code(1).get_output().stderr).contains("1 to 174"));
}

#[test]
fn refresh_mends_a_book_that_two_evaluations_scored() {
    let folder = tempfile::tempdir().unwrap();
    let path = folder.path().join("mixed.book");
    fs::copy(FIXTURE, &path).unwrap();
    let build = |flags: &str| {
        let common = ["build", "--book", name(&path), "--hash", "1", "--positions", "100"];
        let run = book(&[&common[..], &Vec::from_iter(flags.split(' '))].concat()).success();
        (fs::read(&path).unwrap(), text(&run.get_output().stderr).to_owned())
    };
    let (mixed, warning) = build("--nodes 2000 --option EvalFile=<simple>");
    assert!(warning.contains("below the 20000 ") && warning.contains("--refresh"), "{warning}");
    let (mended, warning) = build("--nodes 2000 --refresh");
    assert!(warning.contains("has its 100 positions already"), "{warning}");
    assert_ne!(mixed, mended);
    assert_eq!(build("--nodes 2000 --refresh --threads 2").0, mended);
}

#[test]
fn an_export_is_pdn_whose_main_line_is_the_best_play() {
    let export = book(&["export", "startpos", "--book", FIXTURE]).success();
    let pdn = text(&export.get_output().stdout);
    assert!(pdn.contains("(1. "), "{pdn}");
    let read = whilter().args(["pdn", "-", "--json"]).write_stdin(pdn).assert().success();
    let moves = &json_lines(&read.get_output().stdout)[0]["moves"];
    assert_eq!(*moves, probe(FIXTURE, "startpos")["moves"][0]["pv"]);
    book(&["export", "Sicilian"]).code(2);
    book(&["export", "B:WK32:BK1"]).code(1);
    book(&["export", "startpos", "--book", FIXTURE, "-o", FIXTURE]).code(2);
}

#[test]
fn a_repertoire_is_built_in_shards_merged_and_audited() {
    let folder = tempfile::tempdir().unwrap();
    let [games, fens, first, second, merged] =
        ["games.pdn", "more.txt", "1.book", "2.book", "all.book"].map(|it| folder.path().join(it));
    fs::write(&games, "1. 12-16 21-17 (1... 24-20 2. 8-12 28-24) 2. 16-20 17-13 *").unwrap();
    fs::write(&fens, "B:W21-31:B1-11\nB:W5:B5\n").unwrap();
    for (file, shard) in [(&first, "1/2"), (&second, "2/2")] {
        let roots = ["--roots", name(&games), "--roots", name(&fens), "--plies", "3"];
        let size = ["--no-ballots", "--positions", "0", "--nodes", "1000", "--hash", "1"];
        let build = ["build", "--book", name(file), "--shard", shard];
        let run = book(&[&build[..], &roots, &size].concat()).code(1);
        assert!(text(&run.get_output().stderr).contains("used twice"));
    }
    book(&["merge", name(&first), name(&second), "--book", name(&merged)]).success();
    let is_covered = |position| probe(name(&merged), position)["moves"] != json!([]);
    assert!(
        ["startpos", "12-16", "12-16 21-17 16-20", "B:W21-31:B1-11"].into_iter().all(is_covered)
    );
    assert!(is_covered("12-16 24-20 8-12"));
    assert!(!is_covered("12-16 21-17 16-20 17-13") && !is_covered("12-16 24-20 8-12 28-24"));
    book(&["build", "--shard", "1/2", "--positions", "0", "--nodes", "1"]).code(2);

    let audit = book(&["audit", "--book", name(&merged), "--moves", "3", "--nodes", "1000"]);
    let report = audit.success().get_output().stdout.clone();
    assert!(text(&report).starts_with("# 0 of 3 book moves"));

    // A clean report leaves nothing to mend.
    fs::write(&fens, report).unwrap();
    let mend = ["--roots", name(&fens), "--positions", "0", "--nodes", "1000", "--hash", "1"];
    let mended = book(&[&["build", "--book", name(&merged)], &mend[..]].concat()).success();
    assert!(text(&mended.get_output().stderr).contains("no roots to add"));
}

#[test]
fn an_audit_of_one_opening_checks_only_the_moves_that_follow_it() {
    let audit = |position: &[&str]| {
        book(&[&["audit", "--book", FIXTURE, "--nodes", "1000", "--hash", "1"], position].concat())
    };
    let checked = |position| -> usize {
        let run = audit(position);
        let summary = text(&run.get_output().stdout).lines().find(|line| line.starts_with('#'));
        summary.unwrap().split(' ').nth(3).unwrap().parse().unwrap()
    };
    assert!((1..checked(&[])).contains(&checked(&["11-15"])));
    let out_of_book = audit(&["B:W21-31:B1-11"]).code(1);
    assert!(text(&out_of_book.get_output().stderr).contains("no move to check"));
}

#[test]
fn an_audit_reports_and_mends_in_shards() {
    let folder = tempfile::tempdir().unwrap();
    let [report, first, second, merged] =
        ["report.txt", "1.book", "2.book", "all.book"].map(|it| folder.path().join(it));
    let audit = |file: &str, flags: &[&str]| {
        let size = ["audit", "--book", file, "--moves=4", "--nodes=50000", "--hash=1"];
        book(&[&size[..], flags].concat())
    };
    let drawn = |text: &str| text.split(' ').nth(3).unwrap().parse::<usize>().unwrap();
    let mut counts = Vec::new();
    for (file, shard) in [(&first, "--shard=1/2"), (&second, "--shard=2/2")] {
        audit(FIXTURE, &[shard, "-o", name(&report), "--overwrite"]).success();
        counts.push(drawn(&fs::read_to_string(&report).unwrap()));
        fs::copy(FIXTURE, file).unwrap();
        let mended = audit(name(file), &[shard, "--mend"]).success();
        assert_eq!(counts.last(), Some(&drawn(text(&mended.get_output().stdout))));
    }
    assert_eq!(counts.iter().sum::<usize>(), 4);
    book(&["merge", name(&first), name(&second), "--book", name(&merged)]).success();
    let mend = || {
        audit(name(&merged), &["--mend"]).success();
        fs::read(&merged).unwrap()
    };
    let mended = mend();
    assert!(mended != fs::read(FIXTURE).unwrap() && mended == mend());

    audit(FIXTURE, &["-o", name(&report)]).code(1);
    audit(FIXTURE, &["-o", FIXTURE, "--overwrite"]).code(2);
    book(&["audit", "--mend"]).code(2);
}

#[test]
fn a_book_is_trimmed_into_another_file() {
    let folder = tempfile::tempdir().unwrap();
    let path = folder.path().join("small.book");
    let trim = ["trim", "--book", FIXTURE, "--positions", "40", "-o"];
    book(&[&trim[..], &[name(&path)]].concat()).success();
    let totals = json_lines(stdout(&["stats", "--json", "--book", name(&path)]).as_bytes()).pop();
    assert!((30..=40).contains(&totals.unwrap()["positions"].as_u64().unwrap()));
    assert_eq!(probe(name(&path), "startpos")["moves"][0], probe(FIXTURE, "startpos")["moves"][0]);
    book(&[&trim[..], &[name(&path)]].concat()).code(1);
    book(&[&trim[..], &[FIXTURE, "--overwrite"]].concat()).code(2);
}

#[test]
fn the_built_in_book_covers_every_ballot() {
    let rows = json_lines(&book(&["stats", "--json"]).success().get_output().stdout);
    let (totals, ballots) = rows.split_last().unwrap();
    assert_eq!(ballots.len(), 174);
    assert!(ballots.iter().all(|ballot| ballot["depth"].as_u64() > Some(0)));
    assert!(stdout(&["probe", "Black Doctor", "--json"]).contains("\"variety\":0"));
    assert_eq!(totals["fewest_leaf_nodes"], 200_000);
    assert_eq!(totals["fewest_lead_nodes"], 2_000_000);
}

fn stdout(arguments: &[&str]) -> String {
    text(&book(arguments).success().get_output().stdout).to_owned()
}

#[test]
fn an_opening_is_deepened_in_a_file_that_holds_only_what_is_new() {
    let folder = tempfile::tempdir().unwrap();
    let path = folder.path().join("mine.book");
    let file = name(&path);
    let moves = "11-15 23-18 12-16 18x11 8x15 24-20 16-19";
    let deepen = ["build", moves, "--book", file, "--nodes", "1000", "--hash", "1"];
    let other_network = ["--positions", "0", "--option", "EvalFile=<simple>"];
    let run = book(&[&deepen[..], &other_network].concat()).success();
    assert!(text(&run.get_output().stderr).contains("scored the built-in book"));
    let rows = json_lines(stdout(&["stats", "--json", "--book", file]).as_bytes());
    let own = &rows[rows.len() - 2];
    assert!(rows[173]["ballot"] == 174 && own["ballot"].is_null() && rows.len() < 184);
    assert!(own["fen"] == probe(file, moves)["fen"] && own["depth"].as_u64() > Some(0), "{own}");

    let before = fs::read(&path).unwrap();
    assert!(before.len() < 10_000, "{}", before.len());
    let refusal = book(&["build", "--book", file, "--from-built-in"]).code(1);
    assert!(text(&refusal.get_output().stderr).contains("mine.book exists"));
    book(&["build", "Sicilian", "--book", file]).code(2);
    book(&["build", "Octopus", "--book", file, "--refresh"]).code(2);
    let idle = book(&["build", "Octopus", "--book", file, "--shard", "2/4"]).code(2);
    assert!(text(&idle.get_output().stderr).contains("one for each shard"));
    assert!(fs::read(&path).unwrap() == before);
}

#[test]
fn a_timed_build_ends_by_itself_and_stats_gives_the_books_own_roots() {
    let folder = tempfile::tempdir().unwrap();
    let path = folder.path().join("mine.book");
    let fen = "B:W21,22,23,24,25,26,27,28,29,30,31:B1,2,3,4,5,6,7,8,9,10,11";
    let build = ["build", fen, "--book", name(&path), "--no-ballots", "--nodes=1000", "--hash=1"];
    book(&[&build[..], &["--for", "0.2s"]].concat()).success();
    book(&[&build[..], &["--positions", "0"]].concat()).success();
    let rows = json_lines(stdout(&["stats", "--json", "--book", name(&path)]).as_bytes());
    assert_eq!(json!([rows.len(), rows[0]["fen"], rows[1]["roots"]]), json!([2, fen, 1]));
}

#[test]
fn probe_stars_an_only_move_and_tells_a_proof_from_an_estimate() {
    let folder = tempfile::tempdir().unwrap();
    let path = folder.path().join("payne.book");
    book(&["build", "Payne's Draw", "--no-ballots", "--book", name(&path)]).success();
    let best = &probe(name(&path), "Payne's Draw")["moves"][0];
    let seen = json!([best["move"], best["only_move"], best["proven"]]);
    assert_eq!(seen, json!(["27-23", true, "draw"]));
    assert!(stdout(&["probe", "Payne's Draw", "--book", name(&path)]).contains("27-23*   drawn"));
}

/// Checks that in a line and its variations, only `free` has other moves, and counts those.
fn tries(line: &Line, free: Color) -> usize {
    let variations = line.items.iter().filter_map(|item| match item {
        Item::Variation(variation) => Some(variation),
        _ => None,
    });
    let count = |variation: &Line| {
        assert_eq!(variation.start.turn(), free);
        1 + tries(variation, free)
    };
    variations.map(count).sum()
}

#[test]
fn a_repertoire_has_one_move_for_its_side_and_every_try_for_the_other() {
    for (side, free) in [("black", Color::White), ("white", Color::Black)] {
        let pdn = stdout(&["export", "Octopus", "--side", side]);
        let record = Reader::new(pdn.as_bytes()).next().unwrap().unwrap();
        assert!(tries(record.main_line(), free) > 3, "{pdn}");
    }
    let pdn = stdout(&["export", "Octopus"]).replace('\n', " ");
    assert!(pdn.contains("$7") && pdn.contains("{Transposes to 10-15 21-17 7-10 "), "{pdn}");
    // A score is in words, and stands only at the end of a line.
    assert!(pdn.contains("{White +0.") && !pdn.contains("{-") && !pdn.contains("{+"));
    assert_eq!(pdn.matches('{').count(), pdn.matches(" (").count());
}

#[test]
fn every_letter_of_a_printed_repertoire_leads_to_its_note() {
    let folder = tempfile::tempdir().unwrap();
    let path = folder.path().join("octopus.html");
    assert_eq!(stdout(&["export", "Octopus", "--side", "black", "--html", name(&path)]), "");
    let page = fs::read_to_string(path).unwrap();
    let values = |before: &str| -> HashSet<String> {
        page.split(before).skip(1).map(|rest| rest.split('"').next().unwrap().into()).collect()
    };
    assert_eq!(values("href=\"#note-"), values("id=\"note-"));
    assert!(page.contains(">A</a></b>") && page.contains("<svg") && page.contains("Octopus"));

    let traps = page.split("<small class=\"trap\">").skip(1);
    let traps = Vec::from_iter(traps.map(|rest| rest.split("</small>").next().unwrap()));
    assert!(!traps.is_empty() && traps.iter().all(|it| it.contains("%.") && it.contains('?')));

    // Each line of the PDN is the trunk, a note, or one of the tries listed after those.
    let lists = page.split("<small>").skip(1).map(|rest| rest.split("</small>").next().unwrap());
    let listed: usize = lists.map(|list| list.split("; ").count()).sum();
    let lines = stdout(&["export", "Octopus", "--side", "black"]).matches('{').count();
    assert!(listed > 0 && values("id=\"note-").len() + listed == lines, "{listed} of {lines}");
}

#[test]
fn an_export_says_where_the_book_ends_and_who_is_in_danger() {
    let export =
        |plies| book(&["export", "Octopus", "--side", "white", "--plies", plies]).success();
    let (long, short) = (export("60"), export("1"));
    assert!(text(&long.get_output().stderr).contains("main line ends after"));
    assert!(
        !text(&short.get_output().stdout).contains("ends") && short.get_output().stderr.is_empty()
    );
    let pdn = text(&long.get_output().stdout).replace('\n', " ");
    assert!(
        pdn.contains(". The book ends here}") && pdn.contains(", and Black is in danger"),
        "{pdn}"
    );
}

#[test]
fn probe_says_that_a_ballot_is_barred() {
    for (opening, is_barred) in [("Rattlesnake", true), ("Octopus", false)] {
        assert_eq!(stdout(&["probe", opening]).contains("barred"), is_barred);
        assert_eq!(probe(FIXTURE, opening)["barred"], is_barred);
    }
}
