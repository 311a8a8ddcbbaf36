//! PDN, the journal and the report: names as text, resuming, shards and merging.

use whilter::notation::pdn::{GameResult, Reader, Record};

use super::{DRAWN_GAME, ENGINE, Venue, mock};
use crate::json_lines;

fn pdn_games(venue: &Venue, file: &str) -> Vec<Record> {
    Reader::new(venue.read(file).as_bytes()).map(Result::unwrap).collect()
}

fn assert_has_each_game_once(venue: &Venue, file: &str, pairs: usize) {
    let round = |game: &Record| game.tag("Round").unwrap().to_owned();
    let mut found: Vec<_> = pdn_games(venue, file).iter().map(round).collect();
    let mut expected: Vec<_> =
        (1..=pairs).flat_map(|pair| [1, 2].map(|game| format!("{pair}.{game}"))).collect();
    found.sort();
    expected.sort();
    assert_eq!(found, expected);
}

#[test]
fn pdn_has_a_score_a_depth_and_a_time_for_each_move() {
    let venue = Venue::new();
    venue.play(&[mock("fine"), mock("fine")], "--tc 60 --pdn games.pdn");
    let games = pdn_games(&venue, "games.pdn");
    assert_eq!((games[1].result(), games[1].moves().count()), (GameResult::Draw, 8));
    assert_eq!(venue.read("games.pdn").matches("{+0.12/7 0.").count(), 16);
}

#[test]
fn names_and_paths_stay_text() {
    let venue = Venue::new();
    let name = r#"<script>a "b" \ 'c' & $(touch pwned) ]"#;
    let program =
        if cfg!(windows) { "my 'engine' & co.exe" } else { r#"my "engine" <1>; touch pwned"# };
    venue.install(&ENGINE, program);
    let engines = [format!("cmd=./{program} name={name} arg=fine arg={DRAWN_GAME}"), mock("once")];
    let played =
        venue.play(&engines, "--tc 60 --pairs 2 --sprt 0,5 --pdn games.pdn --html report.html");

    assert_eq!(played.games[0]["black"], name);
    assert_eq!(pdn_games(&venue, "games.pdn")[0].tag("Black"), Some(name));
    let html = venue.read("report.html");
    assert!(html.contains("&lt;script&gt;a &quot;b&quot;") && !html.contains("<script"));
    assert_eq!(html.matches("class=\"curve\"").count(), 2);
    assert!(html.contains("<td>B:WK32:BK1</td><td>1</td><td>0</td><td>0</td>"));
    assert!(!venue.path("pwned").exists());
}

#[test]
fn resuming_after_a_kill_loses_and_repeats_no_game() {
    let (venue, engines) = (Venue::new(), [mock("fine"), mock("slow")]);
    let mut runner = venue.begin(&engines, "--tc 60 --pairs 200 --jobs 3");
    venue_is_locked(&venue, &engines);
    runner.kill().unwrap();
    let announced = json_lines(&runner.wait_with_output().unwrap().stdout);
    let finished = venue.read("games.pdn.jsonl").lines().count() - 1;
    let pairs = finished / 2 + 6;

    let resumed =
        venue.play(&engines, &format!("--tc 60 --pairs {pairs} --jobs 4 --pdn games.pdn --resume"));
    assert_eq!((resumed.games.len(), resumed.score()[1]), (2 * pairs - finished, 2 * pairs as u64));
    assert!(
        announced.iter().all(|game| !resumed.numbers().contains(&game["game"].as_u64().unwrap()))
    );
    assert_has_each_game_once(&venue, "games.pdn", pairs);
}

fn venue_is_locked(venue: &Venue, engines: &[String]) {
    let second = venue.command(engines, "--tc 60 --pdn games.pdn --resume").output().unwrap();
    assert!(String::from_utf8_lossy(&second.stderr).contains("games.pdn: another run"));
}

#[cfg(unix)]
#[test]
fn ctrl_c_reports_what_was_played_and_forfeits_nothing() {
    let venue = Venue::new();
    let runner = venue.begin(&[mock("fine"), mock("slow")], "--tc 60 --pairs 500 --jobs 2");
    std::process::Command::new("kill").args(["-INT", &runner.id().to_string()]).status().unwrap();
    let output = runner.wait_with_output().unwrap();
    let summary = json_lines(&output.stdout).pop().unwrap();
    assert_eq!((output.status.code(), summary["forfeits"].as_u64()), (Some(1), Some(0)));
    assert_eq!(summary["games"], pdn_games(&venue, "games.pdn").len());
    venue.assert_no_mock_is_left();
}

#[test]
#[cfg(unix)]
fn a_scheduler_that_stops_the_engines_too_causes_no_forfeit() {
    let venue = Venue::new();
    let runner = venue.begin(&[mock("fine"), mock("slow")], "--tc 60 --pairs 500 --jobs 2");
    let children_first = format!("kill -TERM $(pgrep -P {0}) {0}", runner.id());
    std::process::Command::new("sh").args(["-c", &children_first]).status().unwrap();
    let summary = json_lines(&runner.wait_with_output().unwrap().stdout).pop().unwrap();
    assert_eq!(summary["forfeits"], 0);
}

#[test]
fn files_that_were_cut_in_the_middle_of_a_game_are_mended() {
    let (venue, engines) = (Venue::new(), [mock("fine"), mock("fine")]);
    let flags = "--tc 60 --pairs 3 --pdn games.pdn --resume";
    venue.play(&engines, flags);
    let (journal, pdn) = (venue.read("games.pdn.jsonl"), venue.read("games.pdn"));
    venue.write("games.pdn.jsonl", &journal[..journal.len() - 40]);
    venue.write("games.pdn", &pdn[..pdn.len() * 3 / 5]);
    assert_eq!(venue.play(&engines, flags).numbers(), [6]);
    assert_has_each_game_once(&venue, "games.pdn", 3);
    assert_eq!(venue.play(&engines, flags).score(), [0, 6, 0, 0]);

    // As some editors save it.
    venue.write("games.pdn.jsonl", format!("\u{FEFF}{}", venue.read("games.pdn.jsonl").trim_end()));
    assert_eq!(venue.play(&engines, &flags.replace('3', "4")).numbers(), [7, 8]);
    assert_eq!(venue.play(&[], "merge games.pdn").score(), [0, 8, 0, 0]);
}

#[test]
fn games_are_never_overwritten_or_mixed_with_another_match() {
    let (venue, engines) = (Venue::new(), [mock("fine"), mock("fine")]);
    venue.play(&engines, "--tc 60 --pdn games.pdn");
    let pdn = venue.read("games.pdn");
    venue.refuses(&engines, "--tc 60 --pdn games.pdn", 1, "add --resume");
    venue.refuses(&engines, "--tc 61 --pdn games.pdn --resume", 1, "another limit");
    venue.refuses(&engines, "--tc 60 --pdn games.pdn --resume --openings two-move", 1, "openings");
    venue.write("lone.pdn", &pdn);
    venue.refuses(&engines, "--tc 60 --pdn lone.pdn --resume", 1, "without its journal");
    venue.refuses(&engines, "--tc 60 --html nowhere/report.html", 1, "nowhere/report.html: ");
    venue.refuses(&[], "merge games.pdn --pdn games.pdn --overwrite", 2, "read and written");
    venue.refuses(&engines, "--tc 60 --pdn ./kings.fen --overwrite", 2, "read and written");
    venue.refuses(&[], "merge games.pdn.jsonl --pdn games.pdn --overwrite", 2, "read and written");
    assert_eq!(venue.read("games.pdn"), pdn);

    venue.write("games.pdn", pdn.replace("Engine match", "My own notes"));
    venue.refuses(&engines, "--tc 60 --pdn games.pdn --resume", 1, "differs from its journal");
    assert!(venue.read("games.pdn").contains("My own notes"));
    venue.play(&engines, "--tc 61 --pdn games.pdn --overwrite");
    assert_has_each_game_once(&venue, "games.pdn", 1);
}

#[test]
fn shards_merge_into_the_whole_match() {
    let (venue, engines) = (Venue::new(), [mock("fine"), mock("illegal")]);
    for shard in 1..=3 {
        venue.play(&engines, &format!("--tc 60 --pairs 7 --shard {shard}/3 --pdn {shard}.pdn"));
    }
    let merged = venue.play(&[], "merge 3.pdn 1.pdn.jsonl 2.pdn 2.pdn --pdn all.pdn");
    assert_eq!((merged.numbers(), merged.score()), ((1..=14).collect(), [14, 0, 0, 14]));
    assert!(merged.stderr.contains("4 games were given twice"));
    assert_has_each_game_once(&venue, "all.pdn", 7);
    assert!(
        venue.play(&[], "merge 1.pdn 3.pdn").stderr.contains("4 of the first 14 games are missing")
    );

    venue.play(&engines, "--tc 50 --pdn other.pdn");
    venue.refuses(&[], "merge 1.pdn other.pdn", 1, "other.pdn has another limit than 1.pdn");
}

#[test]
fn a_journal_of_version_1_is_still_read_and_a_damaged_one_is_not() {
    let (venue, journal) = (Venue::new(), include_str!("../../data/match-v1.jsonl"));
    for line_end in ["\n", "\r\n"] {
        venue.write(
            "old.jsonl",
            journal.lines().flat_map(|line| [line, line_end]).collect::<String>(),
        );
        let merged = venue.play(&[], "merge old.jsonl --pdn old.pdn --overwrite");
        assert_eq!((merged.games.len(), &merged.summary["engines"][1]["name"]), (4, &"Old".into()));
        assert_has_each_game_once(&venue, "old.pdn", 2);
    }
    for (damaged, message) in [
        (journal.replacen(r#""game":2"#, r#""game":5"#, 1), "bad.jsonl: line 3 is damaged"),
        (journal.replacen("Old", "Odd", 1), "first line is damaged"),
        (journal.replacen(r#""version":1"#, r#""version":4"#, 1), "needs a newer Whilter"),
        ("[Event \"x\"]\n".into(), "not the journal"),
    ] {
        venue.write("bad.jsonl", damaged);
        venue.refuses(&[], "merge bad.jsonl", 1, message);
    }
}

/// Runs one of the job files in `tools/cluster`, with a match of five pairs as its last arguments.
#[cfg(unix)]
fn run_job(
    venue: &Venue,
    file: &str,
    arguments: &[&str],
    variables: &[(&str, &str)],
) -> std::process::Output {
    std::process::Command::new("bash")
        .arg(format!("{}/tools/cluster/{file}", env!("CARGO_MANIFEST_DIR")))
        .args(arguments)
        .args(["--engine", &(mock("fine") + " name=it's $HOME"), "--engine", &mock("fine")])
        .args(["--openings", "kings.fen", "--pairs", "5", "--tc", "60"])
        .envs(variables.iter().copied().chain([("WHILTER", env!("CARGO_BIN_EXE_whilter"))]))
        .current_dir(venue.path(""))
        .output()
        .unwrap()
}

#[cfg(unix)]
#[test]
fn the_slurm_file_plays_a_share_for_each_task() {
    let venue = Venue::new();
    let task = |id, count, max, shards| {
        let array = [
            ("SLURM_ARRAY_TASK_ID", id),
            ("SLURM_ARRAY_TASK_COUNT", count),
            ("SLURM_ARRAY_TASK_MAX", max),
            ("SHARDS", shards),
        ];
        run_job(&venue, "match.sbatch", &["out"], &array).status.success()
    };
    // Sent alone to a new folder, a task is refused until it is told the number of shares.
    assert!(!task("2", "1", "2", "") && task("2", "1", "2", "2"));
    // From then on the folder knows it, even if the array could pass for a whole one.
    assert!(task("1", "1", "1", "") && task("2", "1", "2", "") && !task("1", "3", "3", ""));
    assert!(venue.read("out/shard-1.pdn.jsonl").contains(r#""shard":"1/2""#));
    venue.play(&[], "merge out/shard-1.pdn out/shard-2.pdn --pdn all.pdn");
    assert_has_each_game_once(&venue, "all.pdn", 5);
}

#[cfg(unix)]
#[test]
fn the_gnu_parallel_script_plays_and_merges() {
    let version = std::process::Command::new("parallel").arg("--version").output();
    if !version.is_ok_and(|version| version.stdout.starts_with(b"GNU parallel")) {
        return eprintln!("skipped: GNU parallel is not installed");
    }
    let venue = Venue::new();
    let job = run_job(&venue, "match-parallel.sh", &["3", "my match"], &[]);
    assert!(job.status.success(), "{}", String::from_utf8_lossy(&job.stderr));
    assert_has_each_game_once(&venue, "my match/games.pdn", 5);
    assert_eq!(pdn_games(&venue, "my match/games.pdn")[0].tag("Black"), Some("it's $HOME"));
}

#[test]
fn the_report_replaces_no_games() {
    let (venue, engines) = (Venue::new(), [mock("fine"), mock("fine")]);
    venue.play(&engines, "--tc 60 --pdn old.pdn");
    let before = [venue.read("old.pdn"), venue.read("old.pdn.jsonl")];
    for flags in [
        "--html old.pdn",
        "--html old.pdn.jsonl",
        "--log old.pdn",
        "--log old.pdn.jsonl",
        "--pdn ./new.pdn --html new.pdn",
        "--pdn old.pdn --resume --html old.pdn.jsonl",
    ] {
        let run = venue.command(&engines, &format!("--tc 60 {flags}")).output().unwrap();
        assert!(!run.status.success(), "{flags}");
    }
    assert_eq!([venue.read("old.pdn"), venue.read("old.pdn.jsonl")], before);
}

#[test]
fn an_empty_or_renamed_pdn_file_does_not_cost_the_journal() {
    let venue = Venue::new();
    let engines = [mock("fine"), mock("fine")];
    let flags = "--tc 60 --pairs 20 --pdn games.pdn";
    venue.play(&engines, flags);
    venue.write("games.pdn", "");
    venue.refuses(&engines, flags, 1, "games.pdn.jsonl exists; add --resume");
    assert_eq!(venue.play(&engines, &format!("{flags} --resume")).games.len(), 0);
    assert_has_each_game_once(&venue, "games.pdn", 20);

    let journal = venue.read("games.pdn.jsonl");
    std::fs::rename(venue.path("games.pdn"), venue.path("first.pdn")).unwrap();
    venue.refuses(&engines, flags, 1, "games.pdn.jsonl exists; add --resume");
    assert_eq!(venue.read("games.pdn.jsonl"), journal);
    assert_eq!(venue.play(&engines, &format!("{flags} --overwrite")).games.len(), 40);
}

#[test]
fn a_resumed_match_replaces_only_its_own_page() {
    let (venue, engines) = (Venue::new(), [mock("fine"), mock("fine")]);
    let flags = |pairs| format!("--tc 60 --pairs {pairs} --pdn games.pdn --html page --resume");
    venue.write("page", "my notes");
    venue.refuses(&engines, &flags(1), 1, "page exists; add --overwrite");
    venue.play(&engines, &(flags(1) + " --overwrite"));
    assert_eq!(venue.play(&engines, &flags(2)).numbers(), [3, 4]);
    assert!(venue.read("page").contains("in 4 games"));
    venue.write("page", "my notes");
    venue.refuses(&engines, &flags(3), 1, "page exists; add --overwrite");
    assert_eq!(venue.read("page"), "my notes");
    assert_eq!(venue.play(&[], "merge games.pdn").score(), [0, 4, 0, 0]);
}

#[test]
fn nothing_is_added_after_tables_were_built_or_the_program_changed() {
    let (venue, engines) = (Venue::new(), [mock("fine"), mock("fine")]);
    let flags = |pairs| format!("--tc 60 --pairs {pairs} --pdn games.pdn --resume");
    venue.play(&engines, &flags(1));
    venue.play(&engines, "--tc 60 --pairs 2 --shard 1/2 --pdn 1.pdn");
    let files = || [venue.read("games.pdn"), venue.read("games.pdn.jsonl")];
    let before = files();

    let mut upgraded = std::fs::read(env!("CARGO_BIN_EXE_whilter")).unwrap();
    upgraded.push(0);
    let program = venue.path(&format!("upgraded{}", std::env::consts::EXE_SUFFIX));
    std::fs::copy(env!("CARGO_BIN_EXE_whilter"), &program).unwrap();
    std::fs::write(&program, upgraded).unwrap();
    let usual = venue.command(&engines, &flags(2));
    let mut other = std::process::Command::new(program);
    other
        .args(usual.get_args())
        .current_dir(venue.path(""))
        .env("WHILTER_TABLEBASES", venue.path(""));
    // Another test's child may still have the new file open for a moment.
    let run = std::iter::repeat_with(|| other.output()).take(10_000).find_map(Result::ok).unwrap();
    assert!(String::from_utf8_lossy(&run.stderr).contains("begun by another build"), "{run:?}");

    let mut build = std::process::Command::new(env!("CARGO_BIN_EXE_whilter"));
    build.args(["tb", "build", "--pieces", "2", "--dir"]).arg(venue.path(""));
    assert!(build.output().unwrap().status.success());
    venue.refuses(&engines, &flags(2), 1, "begun with other endgame tables");
    assert_eq!((venue.play(&engines, &flags(1)).score(), files()), ([0, 2, 0, 0], before));
    venue.play(&engines, "--tc 60 --pairs 2 --shard 2/2 --pdn 2.pdn");
    venue.refuses(&[], "merge 1.pdn 2.pdn", 1, "another set of endgame tables");
}

#[test]
fn two_runs_are_not_merged_and_a_shard_stays_that_shard() {
    let venue = Venue::new();
    let engines = [mock("fine"), mock("fine")];
    for run in ["a", "b"] {
        venue.play(&engines, &format!("--tc 60 --pairs 8 --shard 3/8 --pdn {run}.pdn"));
    }
    venue.refuses(&[], "merge a.pdn b.pdn --pdn all.pdn", 1, "a.pdn and b.pdn are different runs");
    assert!(!venue.path("all.pdn").exists());
    venue.refuses(
        &engines,
        "--tc 60 --pairs 8 --shard 3/3 --pdn a.pdn --resume",
        1,
        "shard 3/8, not 3/3",
    );
    venue.refuses(&engines, "--tc 60 --pairs 8 --pdn a.pdn --resume", 1, "shard 3/8, not 1/1");
}

#[test]
fn the_log_has_every_line_of_each_process() {
    let venue = Venue::new();
    for _ in 0..2 {
        venue.play(&[mock("fine"), mock("crash")], "--tc 60 --log traffic.log --overwrite");
    }
    let log = venue.read("traffic.log");
    for line in [
        "fine #1 > uci",
        "fine #3 > position fen B:WK32:BK1",
        "fine #3 < bestmove 1-5",
        "crash #4 ! out of cheese",
    ] {
        assert_eq!(log.lines().filter(|found| found.ends_with(line)).count(), 1, "{line}: {log}");
    }
}

#[test]
fn a_stored_match_of_each_version_gives_the_pdn_that_was_stored_with_it() {
    for (journal, pdn) in [
        (include_str!("../../data/match-v1.jsonl"), include_str!("../../data/match-v1.pdn")),
        (include_str!("../../data/match-v2.jsonl"), include_str!("../../data/match-v2.pdn")),
        (include_str!("../../data/match-v3.jsonl"), include_str!("../../data/match-v3.pdn")),
    ] {
        let venue = Venue::new();
        venue.write("old.jsonl", journal);
        venue.play(&[], "merge old.jsonl --pdn old.pdn");
        assert!(venue.read("old.pdn").lines().eq(pdn.lines()), "{}", venue.read("old.pdn"));
    }
}

#[test]
fn a_match_of_version_1_gives_its_games_and_takes_no_more() {
    let venue = Venue::new();
    venue.install(
        env!("CARGO_BIN_EXE_whilter").as_ref(),
        &format!("whilter{}", std::env::consts::EXE_SUFFIX),
    );
    venue.write("old.pdn.jsonl", include_str!("../../data/match-v1.jsonl"));
    venue.write("e.fen", "B:WK32:BK1,K5\nB:W14,15,22,23,32:BK10\n");
    let engines =
        ["cmd=./whilter name=New option.Hash=4 tc=40/1+0.01", "cmd=./whilter name=Old depth=2"]
            .map(String::from);
    let flags = "--openings e.fen --adjudicate-win 150,1 --sprt 0,5 --pairs 3 --time-margin 60 --pdn old.pdn --resume";
    venue.refuses(&engines, flags, 1, "begun by an earlier version of Whilter");
    assert_has_each_game_once(&venue, "old.pdn", 2);
    assert_eq!(venue.play(&engines, &flags.replace("--pairs 3", "--pairs 2")).summary["games"], 4);
    assert_eq!(venue.read("old.pdn.jsonl"), include_str!("../../data/match-v1.jsonl"));
}

#[test]
fn a_tournament_takes_in_a_new_engine_and_plays_only_its_games() {
    let venue = Venue::new();
    let [a, b, c, d] = ["a", "b", "c", "d"]
        .map(|name| format!("{} name={name}", mock(if name == "b" { "illegal" } else { "fine" })));
    let flags = "--tc 60 --pairs 2 --pdn games.pdn --html page.html --resume";
    venue.play(&[a.clone(), b.clone()], flags);
    let before = [venue.read("games.pdn"), venue.read("games.pdn.jsonl")];
    let more = [c.clone(), b.clone(), a.clone()];
    venue.refuses(&more, &flags.replace("60", "61"), 1, "another limit");
    venue.refuses(&more, &format!("{flags} --shard 1/2"), 2, "merge the shards");
    venue.refuses(&[a.clone(), c.clone(), d.clone()], flags, 1, "another number of engines");
    assert_eq!([venue.read("games.pdn"), venue.read("games.pdn.jsonl")], before);
    venue.write("games.pdn", format!("{}{{my notes}}", before[0]));
    venue.refuses(&more, flags, 1, "differs from its journal");
    venue.write("games.pdn", &before[0]);

    let played = venue.play(&more, flags);
    assert!(
        played.games.len() == 8
            && played.games.iter().all(|it| it["black"] == "c" || it["white"] == "c")
    );
    let wins = [0, 1, 2].map(|engine| played.summary["engines"][engine]["wins"].clone());
    assert_eq!(wins, [4, 0, 4]);
    assert_has_each_game_once(&venue, "games.pdn", 6);
    assert_eq!(venue.play(&[c, b, a, d], flags).games.len(), 12);
    assert_has_each_game_once(&venue, "games.pdn", 12);
}

#[test]
fn a_gauntlet_takes_in_a_new_opponent() {
    let venue = Venue::new();
    let [host, old, new] =
        ["host", "old", "new"].map(|name| format!("{} name={name}", mock("fine")));
    let flags = "--tc 60 --gauntlet --journal games.jsonl --resume";
    venue.play(&[host.clone(), old.clone()], flags);
    venue.refuses(&[new.clone(), host.clone(), old.clone()], flags, 2, "must stay the first");
    assert_eq!(venue.play(&[host, new, old], flags).numbers(), [1, 2]);
}
