use super::*;
use crate::analysis::{
    Assessment,
    evaluated::{Action, ValuedLine},
    turning::next_search,
};
use whilter_engine::Source;
use whilter_game::{
    notation::pdn::{GameResult, Reader},
    score::Score,
};

const MOVES: &str = "11-15 23-19 8-11 22-17 4-8 17-13";
const LONG_SEARCH: u64 = 20_000_000;

fn read(pdn: &str) -> Record {
    Reader::new(pdn.as_bytes()).next().unwrap().unwrap()
}

/// A review in which a search of `effort` gave these scores, for Black, to the best move that was
/// not played in each position, and to the last position.
fn review_with(pdn: &str, for_black: &[i32], effort: u64) -> Review {
    let mut record = read(pdn);
    NoteChecksums::remove_notes(&mut record, true);
    let mut evaluated = EvaluatedLine::new(&record.main);
    assert_eq!(evaluated.turns.len(), for_black.len());
    for (turn, &score) in evaluated.turns.iter_mut().zip(for_black) {
        let position = turn.game.position();
        let score = Score(if position.turn() == Color::Black { score } else { -score });
        let other = position.legal_moves().into_iter().find(|&mv| Action::Move(mv) != turn.action);
        let value = Assessment::of_score(score);
        turn.rival = other.map(|mv| ValuedLine { value, line: vec![mv], source: Source::Search });
        turn.effort = effort;
    }
    evaluated.back_up();
    Review::of(record, evaluated, &Book::default())
}

fn review(pdn: &str, for_black: &[i32]) -> Review {
    review_with(pdn, for_black, LONG_SEARCH)
}

fn blame(review: &Review) -> (Vec<usize>, Option<Certainty>) {
    let summary = review.summary();
    assert_eq!(summary.losing_ply, summary.suspect_plies.first().copied());
    (summary.suspect_plies, summary.losing_certainty)
}

fn text(review: &Review) -> String {
    review.annotated().to_string().replace('\n', " ")
}

/// Black blunders, White gives it back, and Black blunders again at ply 3.
const TWO_BLUNDERS: [i32; 7] = [0, -300, 0, -300, -300, -300, -300];
/// The winner's other moves all draw, and the search sees the loss only at the end.
const SEEN_LATE: [i32; 7] = [0, 0, 0, 0, -200, 0, -200];

#[test]
fn the_losing_move_is_the_one_never_made_good() {
    let blamed = |result| blame(&review(&format!("{MOVES} {result}"), &TWO_BLUNDERS));
    for result in ["0-1", "*"] {
        assert_eq!(blamed(result), (vec![3], Some(Certainty::Clear)));
    }
    assert_eq!(blamed("1/2-1/2"), (vec![], None));
    assert_eq!(blame(&review(&format!("{MOVES} 0-1"), &[-300; 7])), (vec![], None));
}

#[test]
fn a_loss_that_is_seen_late_goes_back_to_the_last_good_choice() {
    let review = review(&format!("{MOVES} 0-1"), &SEEN_LATE);
    assert_eq!(blame(&review), (vec![3], Some(Certainty::Clear)));
    assert!(text(&review).contains("8-11?? {The losing move: White +2.00}"));
    assert!(review.summary().black.accuracy.unwrap() < 70.0);
}

#[test]
fn a_game_that_slips_away_in_two_steps_names_both() {
    let review = review(&format!("{MOVES} 0-1"), &[0, 0, -50, 0, -95, 0, -95]);
    assert_eq!(blame(&review), (vec![1, 3], Some(Certainty::Unsettled)));
    let text = text(&review);
    assert_eq!(text.matches("Perhaps the losing move, but the search did not").count(), 2);
    assert!(!text.contains("The losing move"));
}

#[test]
fn a_move_in_a_position_that_is_lost_already_is_no_suspect() {
    let review = review(&format!("{MOVES} 0-1"), &[0, 0, -70, 0, -300, 0, -300]);
    assert_eq!(blame(&review).0, [1]);
}

#[test]
fn a_short_search_is_not_stated_as_fact_and_is_repeated_where_the_game_turned() {
    let review = review_with(&format!("{MOVES} 0-1"), &SEEN_LATE, 1000);
    assert_eq!(blame(&review), (vec![3], Some(Certainty::Unsettled)));
    let mut evaluated = review.main;
    while let Some((turn, nodes)) =
        next_search(&evaluated.turns, GameResult::WhiteWins, 2 * LONG_SEARCH)
    {
        evaluated.turns[turn].effort = nodes;
    }
    let longest = Vec::from_iter(evaluated.turns.iter().map(|turn| turn.effort == LONG_SEARCH));
    assert_eq!(longest, [false, false, true, false, false, false, false]);
}

#[test]
fn a_loss_that_the_search_does_not_see_is_said_to_be_unsettled() {
    let review = review(&format!("{MOVES} 0-1"), &[0; 7]);
    assert_eq!(blame(&review), (vec![], Some(Certainty::Unsettled)));
    assert!(text(&review).contains("17-13 {The search did not settle where Black lost: even}"));
}

#[test]
fn accuracy_leaves_out_forced_moves_and_only_moves_are_starred() {
    let review = review("11-15 22-18 15x22", &[-200, 0, 0, 0]);
    assert_eq!(review.judgements[2].verdict(), Verdict::Forced);
    assert!(text(&review).ends_with("1. 11-15 $7 22-18 2. 15x22 * "), "{}", text(&review));
    let review = self::review("11-15 22-18 15x22", &[0, 0, 0, -900]);
    assert_eq!(review.summary().black.accuracy, Some(0.0));
}

#[test]
fn the_authors_notes_stay_beside_ours() {
    let review = review("11-15! {mine} 23-19 (22-18) 8-11 22-17 4-8 17-13", &TWO_BLUNDERS);
    let text = text(&review);
    assert!(
        text.contains("1. 11-15! {A blunder, which gives up the draw: White +3.00} (1. "),
        "{text}"
    );
    assert!(text.contains("{mine} 1... 23-19??") && text.contains("(1... 22-18)"), "{text}");
    assert!(text.contains("[Opening \"Three-move ballot 11-15 23-19 8-11\"]"), "{text}");
}

#[test]
fn a_second_review_takes_out_our_notes_and_none_of_the_authors() {
    for pdn in [
        MOVES,
        "11-15?? 23-19? 8-11?! 22-17?? 4-8 $7 17-13",
        "[BlackAccuracy \"90.0\"] {even} 11-15 $4 {White wins} {A blunder: White +3.00} \
         23-19 (22-18 {even}) 8-11! (9-14 22-17 {Black wins}) 22-17 {even} 4-8 17-13",
    ] {
        let once = text(&review(pdn, &TWO_BLUNDERS));
        let again = review(&once, &TWO_BLUNDERS);
        assert_eq!(again.record.main, read(pdn).main, "{once}");
        assert_eq!(text(&again), once);
    }
}

#[test]
fn a_better_line_that_the_author_has_extended_is_kept_and_not_given_twice() {
    let mut record = review(MOVES, &SEEN_LATE).annotated();
    for item in &mut record.main.items {
        if let Item::Variation(line) = item {
            let Item::Move(first) = line.items[0] else { panic!("{line:?}") };
            line.items.insert(1, Item::Move(line.start.play(first).legal_moves()[0]));
        }
    }
    let extended = record.to_string();
    assert_eq!(review(&extended, &SEEN_LATE).annotated().main, record.main);
    assert_eq!(extended.matches('(').count(), 1);
}

#[test]
fn a_review_stops_with_its_engines_token_or_when_its_listener_says_so() {
    let (mut engine, cancel) = (Engine::new().unwrap(), whilter_engine::Cancel::default());
    engine.obey(&cancel);
    let endless = Effort { limits: Some(whilter_engine::Limits::default()), ..Effort::default() };
    let calls = std::cell::Cell::new(0);
    let is_early = || calls.replace(calls.get() + 1) % 4 < 3;
    assert!(Review::new(&mut engine, read(MOVES), &endless, &|_| is_early()).is_none());
    assert!(!cancel.is_cancelled());
    let cancel_soon = |_| {
        if !is_early() {
            cancel.cancel();
        }
        true
    };
    assert!(Review::new(&mut engine, read(MOVES), &endless, &cancel_soon).is_none());
}

#[test]
fn a_game_with_no_fault_is_searched_again_where_a_rival_looks_best() {
    let mut turns = review_with(MOVES, &[0, 0, 0, 0, 20, 0, 0], 1000).main.turns;
    assert!(!turns.iter().any(|turn| turn.is_fault()));
    let mut order = Vec::new();
    while let Some((index, nodes)) = next_search(&turns, GameResult::Draw, 600_000) {
        turns[index].effort = nodes;
        order.push(index);
    }
    // Black's rival at the fifth ply leads, and so does White's before it.
    assert_eq!(order[..4], [4, 3, 4, 3]);
    assert!(turns.iter().all(|turn| turn.effort == 100_000));
}

#[test]
fn a_missed_win_is_told_from_a_lost_draw() {
    let review = review(MOVES, &[300, 0, 0, 0, 0, 300, -300]);
    let misses = Vec::from_iter(review.judgements.iter().map(|judgement| judgement.misses));
    assert_eq!(misses, [Some(Wdl::Win), None, None, None, Some(Wdl::Draw), None]);
    assert!(text(&review).contains("11-15?? {A blunder, which misses a win: even}"));
    let SideSummary { missed_wins, lost_draws, .. } = review.summary().black;
    assert_eq!((missed_wins, lost_draws), (1, 1));
}
