//! The rule for what a command may write.

use std::{fs, path::Path};

use tempfile::TempDir;

use crate::whilter;

const GAME: &str = "[Event \"Club\"]\n1. 11-15 23-19 2. 8-11 22-17 *\n";

/// A folder with two games, a book, a network and some notes.
fn folder() -> TempDir {
    let folder = tempfile::tempdir().unwrap();
    let path = |name| folder.path().join(name);
    for name in ["a.pdn", "b.pdn"] {
        fs::write(path(name), GAME).unwrap();
    }
    fs::write(path("notes.txt"), "Ask about Thursday\n").unwrap();
    fs::write(path("mine.csv"), "fen,remark\n").unwrap();
    fs::write(path("b.pdn.jsonl"), "{}\n").unwrap();
    for (kind, name) in [("book", "my.book"), ("book", "stored"), ("net", "my.net")] {
        fs::write(path(name), fs::read(format!("tests/data/version-1.{kind}")).unwrap()).unwrap();
    }
    folder
}

/// Runs a command in `folder`, and gives what it wrote to stderr.
fn run(folder: impl AsRef<Path>, arguments: &str, status: i32) -> String {
    let run = whilter().current_dir(folder).args(arguments.split(' ')).assert().code(status);
    String::from_utf8_lossy(&run.get_output().stderr).into_owned()
}

#[test]
fn a_file_with_content_is_replaced_only_with_overwrite() {
    let commands = [
        "annotate b.pdn --depth 1 --html",
        "annotate b.pdn --depth 1 -o",
        "analyse b.pdn --depth 1 -o",
        "analyse b.pdn --depth 1 --csv -o",
        "pdn b.pdn -o",
        "pdn b.pdn --json -o",
        "book export 1 --plies 1 --html",
        "diagram -o",
        "book export 1 --plies 1 -o",
    ];
    for command in commands {
        let folder = folder();
        for name in ["a.pdn", "notes.txt", "mine.csv", "b.pdn.jsonl", "my.book"] {
            let content = || fs::read(folder.path().join(name)).unwrap();
            let before = content();
            let refusal = run(&folder, &format!("{command} {name}"), 1);
            assert!(refusal.contains(&format!("{name} exists; add --overwrite")), "{refusal}");
            assert!(content() == before);
        }
        run(&folder, &format!("{command} a.pdn --overwrite"), 0);
        assert_ne!(fs::read_to_string(folder.path().join("a.pdn")).unwrap(), GAME);
        fs::write(folder.path().join("empty"), "").unwrap();
        run(&folder, &format!("{command} empty"), 0);
    }
}

#[test]
fn no_command_feeds_on_what_it_prints() {
    let folder = folder();
    let path = folder.path().join("a.pdn");
    let appending = || fs::File::options().append(true).open(&path).unwrap();
    for command in [
        "analyse a.pdn",
        "annotate a.pdn",
        "pdn .",
        "tb probe a.pdn",
        "tb probe -",
        "prove a.pdn",
        "book probe a.pdn",
        "perft 1 a.pdn",
        "explore a.pdn --games b.pdn",
        "explore --games a.pdn",
    ] {
        let mut process = crate::process(command);
        process.current_dir(&folder).stdin(fs::File::open(&path).unwrap()).stdout(appending());
        let refused = process.output().unwrap();
        assert!(String::from_utf8_lossy(&refused.stderr).contains("read and written"), "{command}");
        assert_eq!(refused.status.code(), Some(2));
        assert_eq!(fs::read_to_string(&path).unwrap(), GAME);
    }
    let status = crate::process("tb probe a.pdn").current_dir(&folder).stderr(appending()).status();
    assert_eq!(status.unwrap().code(), Some(2));
}

#[test]
fn json_that_is_not_written_still_tells_the_cause() {
    let folder = folder();
    for command in ["analyse", "annotate", "pdn", "analyse --keep k.book"] {
        let refusal = run(&folder, &format!("{command} absent.pdn --json -o out.json"), 1);
        assert!(
            refusal.contains("error: absent.pdn: ") && refusal.contains("not written"),
            "{refusal}"
        );
        assert!(!folder.path().join("out.json").exists());
    }
}

#[test]
fn no_threads_or_memory_is_wrong_usage_for_every_command() {
    let folder = folder();
    for command in [
        "analyse 1 --keep h.book",
        "analyse 1",
        "annotate a.pdn",
        "prove",
        "bench",
        "book build",
        "book audit",
    ] {
        for flag in ["--threads 0", "--hash 0", "--option Threads=0"] {
            assert!(
                run(&folder, &format!("{command} {flag}"), 2).contains("from 1 to"),
                "{command}"
            );
        }
    }
}

#[test]
fn a_weakened_engine_adds_to_no_book() {
    let folder = folder();
    for command in ["analyse Cross --keep k.book", "book build Cross --no-ballots --book k.book"] {
        assert!(run(&folder, &format!("{command} --option Skill=0"), 2).contains("Skill"));
        assert!(!folder.path().join("k.book").exists());
    }
}

#[test]
fn a_file_that_an_option_names_is_an_input() {
    let folder = folder();
    for command in [
        "annotate a.pdn --option BookFile=my.book -o my.book",
        "analyse --option EvalFile=my.net -o ./my.net",
    ] {
        assert!(run(&folder, &format!("{command} --overwrite"), 2).contains("read and written"));
    }
}

#[test]
fn an_output_that_cannot_be_written_fails_before_the_work() {
    let folder = folder();
    let mut permissions = fs::metadata(folder.path().join("stored")).unwrap().permissions();
    permissions.set_readonly(true);
    fs::set_permissions(folder.path().join("stored"), permissions).unwrap();
    for command in [
        "analyse --movetime 8h --overwrite -o",
        "annotate a.pdn --movetime 8h --overwrite --html",
        "match --engine cmd=absent --engine cmd=absent --tc 60+1 --overwrite --html",
        "book build --book",
    ] {
        for path in ["nowhere/out", "stored"] {
            let refusal = run(&folder, &format!("{command} {path}"), 1);
            assert!(refusal.starts_with(&format!("error: {path}")), "{refusal}");
        }
    }
}

#[test]
fn a_book_is_grown_by_one_run_at_a_time() {
    let folder = folder();
    let first = fs::File::create(folder.path().join("my.book.lock")).unwrap();
    first.lock().unwrap();
    for command in ["book build --book my.book", "book merge stored --book my.book"] {
        assert!(run(&folder, command, 1).contains("my.book: another run is writing it"));
    }
}

#[test]
#[cfg(target_os = "linux")]
fn a_full_disk_and_a_name_that_is_no_text_are_named() {
    use std::{ffi::OsStr, os::unix::ffi::OsStrExt};

    let folder = folder();
    assert!(run(&folder, "pdn a.pdn -o /dev/full", 1).contains("/dev/full: No space left"));
    for command in ["diagram", "perft 1"] {
        let full = fs::File::options().write(true).open("/dev/full").unwrap();
        let output = crate::process(command).stdout(full).output().unwrap();
        assert!(String::from_utf8_lossy(&output.stderr).contains("stdout: No space left"));
    }
    let book = OsStr::from_bytes(b"BookFile=caf\xE9.book");
    let refused = whilter().args(["analyse", "--option"]).arg(book).assert().code(2);
    assert!(
        String::from_utf8_lossy(&refused.get_output().stderr).contains("--option BookFile=caf")
    );
}

#[test]
fn a_mistyped_folder_of_tables_is_an_error() {
    let with_typo = |arguments: &[&str]| {
        let mut command = whilter();
        command.env("WHILTER_TABLEBASES", "typo").args(arguments);
        command.write_stdin("go depth 1\n").output().unwrap()
    };
    let analysis = with_typo(&["analyse", "--depth=1"]);
    assert_eq!(analysis.status.code(), Some(1));
    assert!(String::from_utf8_lossy(&analysis.stderr).contains("typo"));
    let protocol = String::from_utf8(with_typo(&[]).stdout).unwrap();
    assert!(protocol.contains("info string error: typo") && protocol.contains("bestmove"));
}
