//! Commands that get a signal: what they keep, and how they go on.

use std::{
    fs,
    io::{BufRead, BufReader, Write},
    path::Path,
    process::{Child, Command, Output, Stdio},
    thread,
    time::{Duration, Instant},
};

use crate::{json_lines, process, whilter};

const GAMES: [&str; 3] = [
    "[Event \"a\"] 11-15 23-19 *\n",
    "[Event \"b\"] 9-13 22-18 *\n",
    "[Event \"c\"] 10-14 24-20 *\n",
];

/// Starts a command on all but the last game. It then waits for more.
fn start(folder: &Path, mut command: Command) -> Child {
    command.current_dir(folder).stdin(Stdio::piped()).stdout(Stdio::piped()).stderr(Stdio::piped());
    let mut child = command.spawn().unwrap();
    child.stdin.as_mut().unwrap().write_all(GAMES[..2].concat().as_bytes()).unwrap();
    child
}

fn wait_until(is_ready: impl Fn() -> bool) {
    let start = Instant::now();
    while !is_ready() {
        assert!(start.elapsed() < Duration::from_secs(100), "nothing was saved");
        thread::sleep(Duration::from_millis(10));
    }
}

fn wait_for_a_piece(journal: &Path) {
    wait_until(|| fs::read_to_string(journal).is_ok_and(|text| text.matches('\n').count() > 1));
}

fn send(signal: i32, child: &Child) {
    // SAFETY: it touches no memory, and the child has not been reaped, so the id is still its own.
    assert_eq!(unsafe { libc::kill(child.id() as libc::pid_t, signal) }, 0);
}

fn interrupt(signal: i32, mut child: Child) -> Output {
    // Waiting would close stdin, and let the command finish.
    let _input = child.stdin.take();
    send(signal, &child);
    child.wait_with_output().unwrap()
}

fn finish(folder: &Path, arguments: &str, status: i32) -> String {
    let mut command = whilter();
    command.current_dir(folder).args(arguments.split(' ')).write_stdin(GAMES.concat());
    String::from_utf8_lossy(&command.assert().code(status).get_output().stderr).into_owned()
}

/// The name and text of each file.
fn files(folder: &Path) -> Vec<(String, String)> {
    let read = |file: fs::DirEntry| {
        (file.file_name().into_string().unwrap(), fs::read_to_string(file.path()).unwrap())
    };
    let mut files: Vec<_> = fs::read_dir(folder).unwrap().flatten().map(read).collect();
    files.sort();
    files
}

#[test]
fn an_interrupted_run_keeps_what_it_finished_and_resumes_to_the_same_files() {
    let annotate = "annotate - --depth 4 --jobs 1 --html page.html -o out";
    let analyse = "analyse - --depth 4 --jobs 1 --csv -o out";
    for (command, signal) in [
        (annotate, libc::SIGINT),
        (analyse, libc::SIGTERM),
        (analyse, libc::SIGINT),
        (annotate, libc::SIGKILL),
    ] {
        let [whole, broken] = [(); 2].map(|()| tempfile::tempdir().unwrap());
        let broken = broken.path();
        finish(whole.path(), command, 0);
        let child = start(broken, process(command));
        wait_for_a_piece(&broken.join("out.unfinished"));
        let ended = interrupt(signal, child);
        if signal != libc::SIGKILL {
            assert_eq!(ended.status.code(), Some(1));
            assert!(String::from_utf8_lossy(&ended.stderr).contains("--resume"));
            let [all, kept] = [whole.path(), broken].map(|it| fs::read(it.join("out")).unwrap());
            assert!(all.starts_with(&kept) && !kept.is_empty());
        }
        assert_eq!(broken.join("out.unfinished.lock").exists(), signal == libc::SIGKILL);
        assert!(finish(broken, command, 1).contains("add --resume"));
        for change in ["--nodes 9", "--game 2", "Cross"] {
            let other = command.replace(" - ", &format!(" - {change} --resume "));
            assert!(finish(broken, &other, 1).contains("same flags"), "{other}");
        }
        finish(broken, &format!("{command} --resume"), 0);
        assert_eq!(files(broken), files(whole.path()));
    }
}

#[test]
fn a_resumed_run_does_nothing_twice_and_spares_an_output_that_was_edited() {
    let folder = tempfile::tempdir().unwrap();
    let folder = folder.path();
    let [out, journal] = ["out.pdn", "out.pdn.unfinished"].map(|name| folder.join(name));
    let command = "annotate - --depth 4 -o out.pdn --resume";
    let child = start(folder, process(command));
    wait_for_a_piece(&journal);
    interrupt(libc::SIGTERM, child);
    let reseal = |line: &str| {
        let line = line.rsplit_once(r#","crc":"#).unwrap().0.replace("Annotator", "FromJournal");
        format!("{line},\"crc\":{}}}\n", crc32fast::hash(line.as_bytes()))
    };
    let kept = fs::read_to_string(&journal).unwrap();
    fs::write(&journal, String::from_iter(kept.lines().map(reseal))).unwrap();
    fs::write(&out, "[Event \"edited\"]").unwrap();
    assert!(finish(folder, command, 1).contains("out.pdn exists"));
    finish(folder, &format!("{command} --overwrite"), 0);
    let games = fs::read_to_string(&out).unwrap();
    assert!(games.contains("FromJournal") && games.contains("[Event \"c\"]"), "{games}");
}

#[test]
fn a_run_is_not_resumed_with_another_network() {
    let folder = tempfile::tempdir().unwrap();
    let folder = folder.path();
    let install = |network| fs::write(folder.join("my.net"), network).unwrap();
    let command = "analyse - --depth 4 --option EvalFile=my.net -o out.txt --resume";
    install(&include_bytes!("../../nets/whilter.net")[..]);
    let child = start(folder, process(command));
    wait_for_a_piece(&folder.join("out.txt.unfinished"));
    interrupt(libc::SIGTERM, child);
    install(include_bytes!("../data/version-1.net"));
    assert!(finish(folder, command, 1).contains("with another my.net"));
}

/// A folder with a run of `command` that a kill ended after its first answers.
fn killed(command: Command, journal: &str, inputs: &[&str]) -> tempfile::TempDir {
    let folder = tempfile::tempdir().unwrap();
    inputs.iter().for_each(|name| fs::write(folder.path().join(name), "Cross\n").unwrap());
    let child = start(folder.path(), command);
    wait_for_a_piece(&folder.path().join(journal));
    interrupt(libc::SIGKILL, child);
    fs::remove_file(folder.path().join(format!("{journal}.lock"))).unwrap();
    folder
}

#[test]
fn a_run_whose_input_has_changed_is_refused_with_everything_kept() {
    let command = "analyse a.txt b.txt - --depth 2 --json -o n.json --resume";
    let folder = killed(process(command), "n.json.unfinished", &["a.txt", "b.txt"]);
    let (folder, a) = (folder.path(), folder.path().join("a.txt"));
    for edited in [None, Some("Octopus\n")] {
        edited.map_or_else(|| fs::remove_file(&a), |text| fs::write(&a, text)).unwrap();
        let before = files(folder);
        assert!(finish(folder, command, 1).contains("with another a.txt"));
        assert_eq!(files(folder), before);
    }
    fs::write(&a, "Cross\n").unwrap();
    finish(folder, command, 0);
}

#[test]
fn a_pipe_that_gives_other_games_or_fewer_is_refused_too() {
    let command = "analyse - --depth 2 -o out --resume";
    let folder = killed(process(command), "out.unfinished", &[]);
    let before = files(folder.path());
    for games in ["", "Cross\n"] {
        let mut resumed = whilter();
        resumed.current_dir(&folder).args(command.split(' ')).write_stdin(games);
        let refusal = resumed.assert().code(1).get_output().stderr.clone();
        assert!(String::from_utf8_lossy(&refusal).contains("with another input"));
        assert_eq!(files(folder.path()), before);
    }
}

#[test]
fn other_tables_or_another_program_add_nothing_but_give_up_what_is_finished() {
    let command = "analyse - --depth 2 --json -o out --resume";
    let mut other_tables = process(command);
    let tables = concat!(env!("CARGO_MANIFEST_DIR"), "/tests/data/tablebases-v2");
    other_tables.env("WHILTER_TABLEBASES", tables);
    // In a process of its own, since a file that a thread here has open for writing cannot be run.
    let elsewhere = tempfile::tempdir().unwrap();
    let copy = elsewhere.path().join("whilter");
    let mut upgrade = Command::new("sh");
    upgrade.args(["-c", r#"cp "$0" "$1" && echo >> "$1""#, env!("CARGO_BIN_EXE_whilter")]);
    assert!(upgrade.arg(&copy).status().unwrap().success());
    let mut other_program = Command::new(copy);
    other_program.env("WHILTER_TABLEBASES", env!("CARGO_TARGET_TMPDIR")).args(command.split(' '));

    for (first, cause) in [(other_tables, "other endgame tables"), (other_program, "another build")]
    {
        let folder = killed(first, "out.unfinished", &[]);
        let [(_, journal)] = &files(folder.path())[..] else { panic!("only the journal is there") };
        assert!(finish(folder.path(), command, 1).contains(cause), "{cause}");
        let [(_, out), (_, kept)] = &files(folder.path())[..] else { panic!("no output") };
        assert_eq!(kept, journal);
        assert_eq!(json_lines(out.as_bytes()).len(), journal.matches("{\"piece\"").count());
    }
}

#[test]
fn a_journal_of_version_1_gives_up_its_results_and_replaces_nothing() {
    let folder = tempfile::tempdir().unwrap();
    let path = |name| folder.path().join(name);
    let journal = include_str!("../data/version-1.unfinished");
    fs::write(path("out.csv.unfinished"), journal).unwrap();
    for name in ["out.csv", "out.1.csv"] {
        let refusal = finish(folder.path(), "analyse - --depth 4 --csv -o out.csv --resume", 1);
        assert!(
            refusal.contains("earlier version") && refusal.contains(&format!("kept in {name};"))
        );
        let text = fs::read_to_string(path(name)).unwrap();
        let rows = Vec::from_iter(text.lines());
        assert!(rows.len() == 3 && rows[0].starts_with("fen,rank,move,"), "{text}");
        assert!(rows[2].starts_with("\"B:WK29:BK22,K30\",1,30-25,") && rows[2].contains("a note"));
    }
    assert_eq!(fs::read_to_string(path("out.csv.unfinished")).unwrap(), journal);
}

#[test]
fn a_file_that_another_program_writes_meanwhile_survives_with_the_results() {
    for command in ["annotate - --depth 2 -o two.pdn", "annotate - --depth 2 --html two.pdn"] {
        let folder = tempfile::tempdir().unwrap();
        let child = start(folder.path(), process(command));
        wait_for_a_piece(&folder.path().join("two.pdn.unfinished"));
        fs::write(folder.path().join("two.pdn"), "theirs").unwrap();
        let ended = child.wait_with_output().unwrap();
        assert!(String::from_utf8_lossy(&ended.stderr).contains("results are in two.1.pdn"));
        assert_eq!(ended.status.code(), Some(1));
        let [(_, ours), (_, theirs)] = &files(folder.path())[..] else { panic!("not two files") };
        assert!(ours.contains("22-18") && theirs == "theirs");
    }
}

#[test]
fn a_book_that_another_program_replaces_meanwhile_survives_too() {
    let folder = tempfile::tempdir().unwrap();
    let book = folder.path().join("my.book");
    let child = start(folder.path(), process("analyse --jobs 1 --hash 8 --keep my.book"));
    wait_until(|| book.exists());
    fs::write(&book, "theirs").unwrap();
    assert_eq!(interrupt(libc::SIGINT, child).status.code(), Some(1));
    assert_eq!(fs::read_to_string(book).unwrap(), "theirs");
    finish(folder.path(), "book stats --book my.1.book", 0);
}

#[test]
fn a_full_disk_leaves_nothing_in_the_way_of_the_next_run() {
    use std::os::unix::process::CommandExt;

    // Too little for the journal's first line, and then for its first answer.
    for room in [0, 700] {
        let folder = tempfile::tempdir().unwrap();
        let mut command = process("analyse --depth 4 --multipv 7 --json -o out");
        // SAFETY: both calls may be made between a fork and an exec.
        unsafe {
            command.pre_exec(move || {
                libc::signal(libc::SIGXFSZ, libc::SIG_IGN);
                libc::setrlimit(
                    libc::RLIMIT_FSIZE,
                    &libc::rlimit { rlim_cur: room, rlim_max: room },
                );
                Ok(())
            })
        };
        let ended = command.current_dir(&folder).output().unwrap();
        assert!(String::from_utf8_lossy(&ended.stderr).contains("out.unfinished: File too large"));
        assert_eq!((ended.status.code(), files(folder.path())), (Some(1), Vec::new()));
        fs::write(folder.path().join("out.unfinished"), "").unwrap();
        finish(folder.path(), "analyse --depth 1 -o out", 0);
    }
}

#[test]
fn only_a_finished_run_replaces_an_old_file() {
    let folder = tempfile::tempdir().unwrap();
    let folder = folder.path();
    fs::write(folder.join("out.csv"), "old").unwrap();
    let child = start(folder, process("analyse - --depth 1 --csv -o out.csv --overwrite"));
    wait_for_a_piece(&folder.join("out.csv.unfinished"));
    assert_eq!(interrupt(libc::SIGTERM, child).status.code(), Some(1));
    assert_eq!(fs::read_to_string(folder.join("out.csv")).unwrap(), "old");
}

#[test]
fn a_hangup_interrupts_a_job_unless_nohup_started_it() {
    use std::os::unix::process::CommandExt;

    for (disposition, status) in [(libc::SIG_DFL, 1), (libc::SIG_IGN, 0)] {
        let folder = tempfile::tempdir().unwrap();
        let mut command = process("analyse - --depth 1 -o out");
        // SAFETY: `signal` may be called between a fork and an exec.
        unsafe {
            command.pre_exec(move || {
                libc::signal(libc::SIGHUP, disposition);
                Ok(())
            })
        };
        let mut child = start(folder.path(), command);
        wait_for_a_piece(&folder.path().join("out.unfinished"));
        send(libc::SIGHUP, &child);
        let _input = child.stdin.take().filter(|_| disposition == libc::SIG_DFL);
        assert_eq!(child.wait().unwrap().code(), Some(status));
    }
}

#[test]
fn a_long_search_shows_its_progress_and_gives_its_best_line_when_interrupted() {
    let mut command = process("analyse --movetime 1h --json");
    let mut child = command.stdout(Stdio::piped()).stderr(Stdio::piped()).spawn().unwrap();
    let mut progress = BufReader::new(child.stderr.take().unwrap()).lines();
    let first = progress.next().unwrap().unwrap();
    let ended = interrupt(libc::SIGINT, child);
    assert!(first.contains("depth "), "{first}");
    let answer = &json_lines(&ended.stdout)[0];
    assert!(answer["interrupted"] == true && answer["depth"].as_u64().unwrap() > 10, "{answer}");
    assert_eq!(ended.status.code(), Some(1));
}

#[test]
fn a_growing_book_is_saved_on_a_signal_and_whole_after_a_kill() {
    for (command, signal) in [
        ("analyse --jobs 1 --keep my.book", libc::SIGINT),
        ("book build startpos --no-ballots --jobs 1 --book my.book", libc::SIGTERM),
        ("analyse --jobs 1 --keep my.book", libc::SIGKILL),
    ] {
        let folder = tempfile::tempdir().unwrap();
        let folder = folder.path();
        let child = start(folder, process(command));
        wait_until(|| folder.join("my.book").exists());
        let status = interrupt(signal, child).status.code();
        assert_eq!(status, (signal != libc::SIGKILL).then_some(1));
        finish(folder, "book stats --book my.book", 0);
    }
}

#[test]
fn a_killed_audit_resumes_with_the_same_sample() {
    let folder = tempfile::tempdir().unwrap();
    let folder = folder.path();
    fs::write(folder.join("my.book"), include_bytes!("../data/version-1.book")).unwrap();
    let audit = "book audit --book my.book --moves 8 --nodes 100000 --hash 1 --jobs 1 -o out";
    let child = start(folder, process(audit));
    wait_for_a_piece(&folder.join("out.unfinished"));
    interrupt(libc::SIGKILL, child);
    assert!(finish(folder, &format!("{audit} --resume --seed 2"), 1).contains("another seed"));
    finish(folder, &format!("{audit} --resume"), 0);
    assert!(fs::read_to_string(folder.join("out")).unwrap().contains("# 0 of 8 book moves"));
}

#[test]
fn a_sheet_of_puzzles_has_the_finished_games_when_another_is_cut_short() {
    let folder = tempfile::tempdir().unwrap();
    // The tables answer for the first game, and the second takes for ever.
    fs::write(
        folder.path().join("g.pdn"),
        "[FEN \"B:WK32:BK1\"] 1-5 *\n[Event \"b\"] 11-15 23-19 *",
    )
    .unwrap();
    let command = "puzzles g.pdn --format pdn --movetime 30s --jobs 2 --hash 1 --html s.html";
    let child = start(folder.path(), process(command));
    wait_for_a_piece(&folder.path().join("s.html.unfinished"));
    thread::sleep(Duration::from_millis(100));
    let told = String::from_utf8(interrupt(libc::SIGINT, child).stderr).unwrap();
    assert!(told.ends_with("error: interrupted\n"), "{told}");
    assert!(fs::read_to_string(folder.path().join("s.html")).unwrap().contains("<html"));
}
