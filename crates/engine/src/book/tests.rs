use std::collections::BTreeSet;

use super::{
    testing::{book_of, play},
    *,
};
use whilter_game::{ballots::Deck, rules::Game};

/// The move that each of many seeds chooses.
fn choices(book: &Book, game: &Game, variety: Variety) -> Vec<String> {
    let legal = game.position().legal_moves();
    let choose = |seed| Some(book.choose(game, &legal, variety, seed)?.mv.to_string());
    let seeds = if variety == Variety::Best { 3 } else { 100 };
    (0..seeds).filter_map(choose).collect()
}

fn distinct(moves: Vec<String>) -> String {
    Vec::from_iter(BTreeSet::from_iter(moves)).join(" ")
}

#[test]
fn variety_widens_the_choice_but_never_to_an_untrusted_move() {
    let lines = [("11-15", 5), ("9-14", 3), ("10-14?", 4), ("11-16", -8), ("9-13", -20)];
    let book = book_of(Position::START, &lines);
    assert_eq!(
        Variety::ALL.map(|variety| distinct(choices(&book, &Game::default(), variety))),
        ["11-15", "11-15 9-14", "11-15 11-16 9-14"]
    );
    assert!(choices(&book, &play(Position::START, "11-15"), Variety::Sound).is_empty());
}

#[test]
fn a_defender_in_trouble_gives_nothing_away_for_variety() {
    let book = book_of(Position::START, &[("11-15", -30), ("9-14", -40)]);
    assert_eq!(distinct(choices(&book, &Game::default(), Variety::Sound)), "11-15");
}

#[test]
fn among_equals_it_prefers_the_move_that_looks_best() {
    // The first gives a man away.
    let start = *play(Position::START, "9-14 23-19").position();
    let (game, book) = (Game::new(start), book_of(start, &[("12-16", 0), ("5-9", 0)]));
    for variety in [Variety::Best, Variety::Equal] {
        assert_eq!(distinct(choices(&book, &game, variety)), "5-9");
    }
    assert_eq!(distinct(choices(&book, &game, Variety::Sound)), "12-16 5-9");
}

#[test]
fn an_only_move_keeps_a_result_that_the_others_give_away() {
    let starred = |best, next| {
        let book = book_of(Position::START, &[("11-15", best), ("9-14", next)]);
        critical_move(&book.moves(&Position::START)).is_some()
    };
    assert!(starred(-20, -80) && starred(90, 10));
    assert!(!starred(0, -25) && !starred(-100, -190) && !starred(190, 100));
}

#[test]
fn it_repeats_a_position_only_when_it_is_not_ahead() {
    let start = "B:WK32,21:BK1,12".parse().unwrap();
    for (score, expected) in [(40, "5-9"), (0, "5-1 5-9")] {
        let book = book_of(start, &[("1-5 32-28 5-1", score), ("1-5 32-28 5-9", score)]);
        assert_eq!(distinct(choices(&book, &play(start, "1-5 32-28"), Variety::Equal)), expected);
    }
}

#[test]
fn forced_moves_and_reversed_colours_need_no_entries() {
    let book = book_of(Position::START, &[("11-15 22-18", 7)]);
    let forced = *play(Position::START, "11-15 22-18").position();
    assert_eq!(book.entry(&forced), None);
    for position in [forced, forced.mirrored()] {
        assert_eq!(Vec::from_iter(book.moves(&position).iter().map(|m| m.score)), [Score(-7)]);
    }
}

#[test]
fn an_effort_never_claims_more_than_was_searched() {
    let nodes = [0, 1, 4, 2_000_000, 30_000_000, u64::MAX];
    let rounded = nodes.map(|nodes| Effort::of(nodes).nodes());
    assert_eq!(rounded, [0, 1, 2, 2_000_000, 20_000_000, u64::MAX]);
}

#[test]
fn the_built_in_book_plays_no_move_that_is_refuted() {
    let octopus = "10-15 21-17 7-10 17-14 10x17 22x13 11-16 23-19 16x23 26x10 6x15 13x6 1x10 25-22";
    let after = |line: &str| play(Position::START, line);
    for (game, refuted) in [
        (after("11-15 23-18 9-14 18x9 6x13 26-23 1-6 23-19 7-11 27-23"), "6-9"),
        (after(&format!("{octopus} 12-16 22-17 8-11 24-20 4-8 29-25")), "8-12"),
        (Game::new("B:W19,21,23,26-28,30-32:B1-4,7,11,12,14,20".parse().unwrap()), "4-8"),
    ] {
        let played = choices(&Book::built_in(), &game, Variety::Equal);
        assert!(!played.is_empty() && !played.contains(&refuted.to_owned()), "{played:?}");
    }
}

#[test]
fn the_built_in_book_has_four_plies_after_each_playable_eleven_man_ballot() {
    let book = Book::built_in();
    for ballot in Deck::ElevenManPlayable.ballots() {
        assert!(book.best_play(*ballot.position()).count() >= 4, "{}", ballot.position());
    }
}
