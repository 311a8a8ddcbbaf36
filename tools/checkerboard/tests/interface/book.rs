//! The opening book, with a fixture in place of the built-in one.

use std::collections::BTreeSet;

use whilter::rules::Position;

use crate::{
    computer::Computer,
    gui::{BRIEF, Gui, NEW_GAME, Time, UNKNOWN, position},
};

const FIXTURE: &str =
    concat!("bookfile ", env!("CARGO_MANIFEST_DIR"), "/../../tests/data/version-1.book");

fn plays_from_the_book(gui: &Gui, time: Time) -> bool {
    assert_eq!(gui.play(&Position::START, time).1, UNKNOWN);
    gui.status().contains("opening book  pv ")
}

#[test]
fn each_higher_level_chooses_among_fewer_moves() {
    let computer = Computer::new();
    let gui = computer.load();
    gui.set(&[FIXTURE]);
    let after_11_15 = position("W:W21-32:B1-10,12,15");
    // Enough games that missing a move by chance is out of the question.
    let [any, good, best] = ["book 1", "book 2", "book 3"].map(|level| {
        gui.set(&[level]);
        BTreeSet::from_iter((0..300).map(|_| gui.play(&after_11_15, NEW_GAME).0.to_string()))
    });
    assert_eq!(Vec::from_iter(&best), ["22-18"]);
    assert!(any.is_superset(&good) && good.is_superset(&best));
    assert!(any.len() > good.len() && good.len() > best.len(), "{any:?} {good:?}");
}

#[test]
fn it_serves_play_and_stays_out_of_analysis() {
    let computer = Computer::new();
    let gui = computer.load();
    gui.set(&[FIXTURE]);
    let (exact, clock) = (Time(0.001, 2, 0), Time(1.0, 4, 20 << 16));
    for time in [BRIEF, exact, clock] {
        assert!(plays_from_the_book(&gui, time));
    }
    for (setting, undo) in
        [("book 0", "book 1"), ("allscores 1", "allscores 0"), ("depth 3", "depth 0")]
    {
        gui.set(&[setting]);
        assert!(!plays_from_the_book(&gui, BRIEF), "{setting}");
        gui.set(&[undo]);
        assert!(plays_from_the_book(&gui, BRIEF), "{undo}");
    }
    gui.interrupt(&Position::START, || ());
    assert!(gui.status().contains(" nodes "));
}

#[test]
fn a_refused_file_leaves_the_last_book_in_use() {
    let computer = Computer::new();
    let gui = computer.load();
    gui.set(&[FIXTURE]);
    let refusal = gui.ask(format!("set bookfile {}", computer.options_file().display()));
    assert!(refusal.unwrap_err().contains("not a Whilter book"));
    assert!(plays_from_the_book(&gui, BRIEF), "{}", gui.status());
}

// On macOS the tests load a copy, from another folder.
#[cfg(not(target_os = "macos"))]
#[test]
fn a_book_beside_the_library_needs_only_its_name() {
    let computer = Computer::new();
    let gui = computer.load();
    let book = computer.library().with_file_name("my.book");
    std::fs::copy(FIXTURE.strip_prefix("bookfile ").unwrap(), &book).unwrap();
    gui.set(&["bookfile my.book"]);
    assert_eq!(gui.ask("get bookfile").unwrap(), book.to_str().unwrap());
    assert!(plays_from_the_book(&gui, BRIEF));
}
