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

fn wait_for_a_piece(journal: &Path) {
    let start = Instant::now();
    while !fs::read_to_string(journal).is_ok_and(|text| text.matches('\n').count() > 1) {
        assert!(start.elapsed() < Duration::from_secs(100), "nothing was finished");
        thread::sleep(Duration::from_millis(10));
    }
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
    let kept = fs::read_to_string(&journal).unwrap();
    fs::write(&journal, kept.replace("Annotator", "FromJournal")).unwrap();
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
    assert!(finish(folder, command, 1).contains("my.net has the checksum"));
}

#[test]
fn only_a_finished_run_replaces_an_old_file() {
    let folder = tempfile::tempdir().unwrap();
    let folder = folder.path();
    fs::write(folder.join("out.csv"), "old").unwrap();
    let child = start(folder, process("analyse - --depth 1 --csv -o out.csv"));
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
        let begun = Instant::now();
        while !folder.join("my.book").exists() {
            assert!(begun.elapsed() < Duration::from_secs(100), "nothing was saved");
            thread::sleep(Duration::from_millis(10));
        }
        let status = interrupt(signal, child).status.code();
        assert_eq!(status, (signal != libc::SIGKILL).then_some(1));
        finish(folder, "book stats --book my.book", 0);
    }
}
