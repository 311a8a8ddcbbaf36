//! The rule for what a command may write.

use std::{fs, path::Path};

use tempfile::TempDir;

use crate::whilter;

const GAME: &str = "[Event \"Club\"]\n1. 11-15 23-19 2. 8-11 22-17 *\n";

/// A folder with two games, a book and a network, and copies whose names do not tell what they are.
fn folder() -> TempDir {
    let folder = tempfile::tempdir().unwrap();
    let path = |name| folder.path().join(name);
    for name in ["a.pdn", "b.pdn", "games.txt"] {
        fs::write(path(name), GAME).unwrap();
    }
    fs::write(path("moves.txt"), "1. 11-15 23-19 2. 8-11\n").unwrap();
    fs::write(path("titled"), "Club night\n11-15 23-19 8-11\n").unwrap();
    fs::write(path("marked"), "\u{FEFF}1. 11-15 23-19\n").unwrap();
    fs::write(path("set-up"), "B:W32:B1\n1. 1-5 32-28\n").unwrap();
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
fn games_books_and_networks_are_replaced_only_with_overwrite() {
    let commands = [
        "annotate b.pdn --depth 1 --html",
        "annotate b.pdn --depth 1 -o",
        "analyse b.pdn --depth 1 -o",
        "pdn b.pdn -o",
        "diagram -o",
        "book export 1 --plies 1 -o",
    ];
    for command in commands {
        let folder = folder();
        let games = ["a.pdn", "games.txt", "moves.txt", "titled", "marked", "set-up"];
        for name in games.into_iter().chain(["my.book", "stored", "my.net"]) {
            let content = || fs::read(folder.path().join(name)).unwrap();
            let before = content();
            let refusal = run(&folder, &format!("{command} {name}"), 1);
            assert!(refusal.contains(&format!("{name} exists; add --overwrite")), "{refusal}");
            assert!(content() == before);
        }
        run(&folder, &format!("{command} a.pdn --overwrite"), 0);
        assert_ne!(fs::read_to_string(folder.path().join("a.pdn")).unwrap(), GAME);
    }
}

#[test]
fn a_report_replaces_the_last_one_whatever_its_name() {
    let folder = folder();
    for command in [
        "annotate b.pdn --depth 1 --html",
        "annotate b.pdn --depth 1 --json -o",
        "analyse b.pdn --depth 4 -o",
        "analyse --depth 4 -o",
        "analyse b.pdn --depth 4 --csv -o",
        "analyse b.pdn --depth 4 --json -o",
        "pdn b.pdn --fens -o",
        "pdn b.pdn --json -o",
        "diagram -o",
        "diagram -o",
    ] {
        run(&folder, &format!("{command} out"), 0);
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
