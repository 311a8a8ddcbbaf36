//! The options file.

use std::fs;

use whilter::rules::Position;

use crate::{
    computer::Computer,
    gui::{BRIEF, Gui},
};

const VERSION_1: &str = include_str!("../data/options-v1.txt");

fn assert_has_the_fixtures_options(gui: &Gui) {
    for (name, value) in VERSION_1.lines().skip(1).filter_map(|line| line.split_once(' ')) {
        assert_eq!(gui.ask(format!("get {name}")).unwrap(), value);
    }
}

#[test]
fn options_outlast_the_library_unless_they_weaken_it() {
    let computer = Computer::new();
    for setting in VERSION_1.lines().skip(1).chain(["depth 3", "skill 3", "solve 1"]) {
        computer.load().set(&[setting]);
    }
    assert_eq!(fs::read_to_string(computer.options_file()).unwrap(), VERSION_1);
    assert_has_the_fixtures_options(&computer.load());
}

#[test]
fn the_first_version_is_read_also_as_an_editor_saves_it() {
    let computer = Computer::new();
    let edited = format!("\u{FEFF}\n{}", VERSION_1.replace('\n', " \r\n\r\n").to_uppercase());
    let wide = edited.encode_utf16().flat_map(u16::to_le_bytes).collect();
    for file in [VERSION_1.into(), edited.into_bytes(), wide] {
        fs::write(computer.options_file(), file).unwrap();
        assert_has_the_fixtures_options(&computer.load());
    }
}

#[test]
fn a_match_leaves_the_saved_options_alone() {
    let computer = Computer::new();
    fs::write(computer.options_file(), VERSION_1).unwrap();
    let engine = format!("lib='{}' option.book=0", computer.library().display());
    let sides = ["match", "--engine", &engine, "--engine", &engine];
    let flags = ["--hash", "1", "--pairs", "1", "--tc", "0.01"];
    let report = computer.run_program(&[&sides[..], &flags].concat(), "");
    assert!(report.contains("in 2 games"), "{report}");
    assert_eq!(fs::read_to_string(computer.options_file()).unwrap(), VERSION_1);
}

#[test]
fn a_damaged_or_newer_file_is_named_and_kept() {
    let computer = Computer::new();
    for (file, cause) in [
        (&b"version 2\nbook 0\n"[..], "version 2 needs a newer Whilter"),
        (b"book 0\n", "it must start with the line 'version 1'"),
        (b"version 1\nbook 0\nhashsize lots\n", "line 3: hashsize must be"),
        (b"version 1\ncolour red\n", "line 2: unknown option 'colour'"),
        (b"version 1\ndbpath J\xFCrgen\n", "it is not UTF-8"),
    ] {
        fs::write(computer.options_file(), file).unwrap();
        let gui = computer.load();
        gui.play(&Position::START, BRIEF);
        assert!(gui.status().contains(&format!("options.txt: {cause}")), "{}", gui.status());
        assert_eq!(gui.ask("get book").unwrap(), "2");
        assert!(gui.ask("set book 1").unwrap().starts_with("book is set but not saved"));
        assert_eq!(gui.ask("get book").unwrap(), "1");
        assert_eq!(fs::read(computer.options_file()).unwrap(), file);
    }
}
