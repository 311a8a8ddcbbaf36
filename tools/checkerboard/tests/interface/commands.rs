//! `enginecommand`.

use std::{fs, ptr, thread};

use whilter::rules::Position;

use crate::{
    computer::Computer,
    gui::{BRIEF, UNKNOWN, board, wait_until},
};

#[test]
fn it_says_what_checkerboard_asks_at_the_start() {
    let computer = Computer::new();
    let gui = computer.load();
    assert!(gui.ask("name").unwrap().starts_with("Whilter "));
    assert!(gui.ask("about").unwrap().ends_with("Apache-2.0."));
    let help = format!("{}/{}", env!("CARGO_MANIFEST_DIR"), gui.ask("help").unwrap());
    assert!(fs::exists(help).unwrap());
    for (subject, value) in [("gametype", "21"), ("protocolversion", "2"), ("hashsize", "64")] {
        assert_eq!(gui.ask(format!(" GET  {subject}\r\n")).unwrap(), value);
    }
    assert_eq!(gui.ask("get dbpath").unwrap(), computer.folder.path().to_str().unwrap());
    // A question mark is what greys out a control.
    for unknown in ["", "get", "get movelist B:W1:B", "get mtcpath", "set gametype 22", "dance"] {
        assert_eq!(gui.ask(unknown).unwrap_err(), "?");
    }
}

#[test]
fn a_refused_value_changes_nothing_and_is_shown_with_the_next_move() {
    let computer = Computer::new();
    let gui = computer.load();
    for (name, value, cause) in [
        ("book", "4", "book must be a whole number from 0 to 3, not '4'"),
        ("depth", "-1", "from 0 to 100"),
        ("searchthreads", "", "from 1 to 1024"),
        ("hashsize", "33554432", "33554432 MiB"),
        ("dbpath", "no such folder", "no such folder"),
        ("dbpath", "two\nlines", "control character"),
    ] {
        let before = gui.ask(format!("get {name}")).unwrap();
        let reply = gui.ask(format!("set {name} {value}")).unwrap_err();
        assert!(reply.starts_with("error: ") && reply.contains(cause), "{reply}");
        assert_eq!(gui.ask(format!("get {name}")).unwrap(), before);
        gui.play(&Position::START, BRIEF);
        assert!(gui.status().starts_with("warning: ") && gui.status().contains(cause));
    }
    gui.play(&Position::START, BRIEF);
    assert!(gui.status().starts_with("value "));
    assert!(!computer.options_file().exists());
}

#[test]
fn every_reply_and_status_stays_within_its_buffer() {
    let computer = Computer::new();
    let gui = computer.load();
    let deep = computer.folder.path().join("d".repeat(200)).join("e".repeat(200));
    fs::create_dir_all(&deep).unwrap();
    gui.set(&[&format!("dbpath {}", deep.display())]);
    let cut = gui.ask("get dbpath").unwrap();
    assert!(cut.len() > 200 && deep.to_str().unwrap().starts_with(&cut), "{cut}");
    for filler in ["x".as_bytes(), "é".as_bytes(), b"\xFF", b"%s%n"] {
        for subject in ["gamehist", "check_wld_dir", "dbpath", "hashsize"] {
            let command = [format!("set {subject} ").as_bytes(), &filler.repeat(3000)].concat();
            assert!(gui.ask(command).unwrap_err().starts_with("error: "));
        }
        gui.play(&Position::START, BRIEF);
        assert!(gui.status().starts_with("warning: hashsize must be"));
    }
}

#[test]
fn a_folder_of_tables_can_be_checked() {
    let computer = Computer::new();
    let gui = computer.load();
    let check = || gui.ask(format!("set check_wld_dir {}", computer.folder.path().display()));
    assert!(check().unwrap().starts_with("Found none"));
    fs::write(computer.folder.path().join("6-3k0m-3k0m-00.wdl"), "").unwrap();
    assert!(check().unwrap().starts_with("The tables for up to 6 pieces are not complete"));
}

#[test]
fn checking_another_programs_databases_opens_no_second_driver() {
    let computer = Computer::new();
    let gui = computer.load();
    let folder = computer.folder.path();
    let driver = folder.join(format!("egdb{}", std::env::consts::DLL_SUFFIX));
    let mut rustc = std::process::Command::new("rustc");
    rustc.args(["--edition=2024", "--crate-type=cdylib", "-o"]).arg(&driver);
    assert!(
        rustc
            .arg(concat!(env!("CARGO_MANIFEST_DIR"), "/../../tests/mocks/egdb.rs"))
            .status()
            .unwrap()
            .success()
    );
    fs::write(folder.join("db.idx"), "9 10\n").unwrap();
    gui.set(&[
        &format!("dbdriver {}", driver.display()),
        "dbmbytes 77",
        &format!("dbpath {}", folder.display()),
    ]);
    let log = || fs::read_to_string(folder.join("log.txt")).unwrap();
    let opened = log();
    let said = gui.ask(format!("set check_wld_dir {}", folder.display())).unwrap();
    assert_eq!(said, "Found Kingsrow's databases for up to 10 pieces.");
    assert!(opened.ends_with("10 pieces, 77 MiB\n") && log() == opened, "{opened}");
}

// On macOS the tests load a copy, from another folder.
#[cfg(not(target_os = "macos"))]
#[test]
fn tables_beside_the_library_are_found() {
    let computer = Computer::new();
    let gui = computer.load();
    let folder = computer.library().with_file_name("tablebases");
    fs::create_dir(&folder).unwrap();
    fs::write(folder.join("6-3k0m-3k0m-00.wdl"), "").unwrap();
    assert!(gui.ask("set check_wld_dir").unwrap().starts_with("The tables for up to 6 pieces"));
}

#[test]
fn commands_are_answered_during_a_search_and_count_from_the_next() {
    let computer = Computer::new();
    let gui = computer.load();
    gui.set(&["searchthreads 2"]);
    gui.interrupt(&Position::START, || {
        thread::scope(|scope| {
            for setting in ["hashsize 2", "allscores 1", "depth 3", "dbpath unplugged"] {
                let gui = &gui;
                scope.spawn(move || gui.set(&[setting, "gamehist B:WK32:BK1 1-5"]));
            }
        });
        assert_eq!(gui.ask("get hashsize").unwrap(), "2");
        let shown = gui.status();
        wait_until(|| gui.status() != shown);
    });
    assert!(gui.status().contains(" pv "));
    gui.play(&Position::START, BRIEF);
    let status = gui.status();
    assert!(status.contains("unplugged") && status.contains("depth 3/"), "{status}");
    let scores = status.rsplit("  ").next().unwrap();
    assert_eq!(scores.split(", ").count(), 7, "{status}");
}

#[test]
fn null_pointers_do_no_harm() {
    fn null<T>() -> *mut T {
        ptr::null_mut()
    }
    let computer = Computer::new();
    let gui = computer.load();
    let mut start = board(&Position::START);
    // SAFETY: the library allows a null for every pointer.
    let codes = unsafe {
        [
            (gui.engine_command)(null(), null()),
            (gui.get_move)(null(), 2, 0.0, null(), null(), 0, 0, null()),
            (gui.get_move)(&mut start, 2, 0.0, null(), null(), 0, 0, null()),
        ]
    };
    assert_eq!(codes, [0, UNKNOWN, UNKNOWN]);
    assert_ne!(start, board(&Position::START));
}
