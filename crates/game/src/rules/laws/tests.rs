use proptest::prelude::*;

use super::*;
use crate::rules::{
    Color::{Black, White},
    DrawRule, Game,
    testing::{any_position, seeded},
};

/// Black's man on 15 can take on 18, and the one on 1 has only steps.
const ONE_CAPTURE: &str = "B:W18,32:B1,15";
/// Black's man on 1 can take twice, and the one on 12 once.
const DOUBLE: &str = "B:W6,15,16,32:B1,12";

fn square(number: u32) -> Square {
    Square::new(number).unwrap()
}

fn referee(fen: &str) -> Referee {
    Referee::new(Game::new(fen.parse().unwrap()))
}

fn by_mover(referee: &mut Referee, act: Act) -> Ruling {
    referee.rule(referee.position().turn(), act).unwrap()
}

fn play(referee: &mut Referee, route: &[u32]) -> Ruling {
    by_mover(referee, Act::Play(route.iter().copied().map(square).collect()))
}

fn touch(referee: &mut Referee, number: u32) -> Ruling {
    by_mover(referee, Act::Touch(square(number)))
}

fn after_lapse(fen: &str, route: &[u32], choice: Choice) -> Referee {
    let mut referee = referee(fen);
    assert_eq!(play(&mut referee, route), Ruling::Lapse);
    by_mover(&mut referee, Act::Choose(choice));
    referee
}

#[test]
fn the_lot_gives_the_first_colour_and_then_they_alternate() {
    assert_eq!([0, 1, 2].map(|games| color_by_lot(8, games)), [Black, White, Black]);
    assert_eq!([0, 1, 2].map(|games| color_by_lot(5, games)), [White, Black, White]);
}

#[test]
fn time_is_called_after_five_minutes_or_after_one_for_an_only_capture() {
    let only_step = "B:W32:B4";
    for (fen, call) in [("B:W21-32:B1-12", 300), (only_step, 300), (DOUBLE, 300), (ONE_CAPTURE, 60)]
    {
        let mut referee = referee(fen);
        let rulings = [call - 1, call, call + 59, call + 60]
            .map(|seconds| by_mover(&mut referee, Act::Delay(Duration::from_secs(seconds))));
        let lost = Ruling::Forfeit(Offence::Delay);
        assert_eq!(rulings, [Ruling::InOrder, Ruling::Time, Ruling::Time, lost], "{fen}");
        assert_eq!(referee.ending(), Some(Ending::Forfeit(Black, Offence::Delay)));
    }
}

#[test]
fn a_playable_piece_that_is_touched_must_be_moved() {
    let mut referee = Referee::new(Game::default());
    assert_eq!(touch(&mut referee, 11), Ruling::MustMove(square(11)));
    assert_eq!(touch(&mut referee, 11), Ruling::MustMove(square(11)));
    // Neither a second touch nor a late notice frees it.
    assert_eq!(touch(&mut referee, 9), Ruling::Caution);
    by_mover(&mut referee, Act::BeginArranging);
    assert_eq!(play(&mut referee.clone(), &[9, 13]), Ruling::Forfeit(Offence::TouchedPieceLeft));
    assert_eq!(play(&mut referee, &[11, 16]), Ruling::InOrder);
    assert_eq!(play(&mut referee, &[22, 18]), Ruling::InOrder);
}

#[test]
fn an_unplayable_piece_is_a_caution_and_then_a_forfeit_for_each_player() {
    let mut referee = Referee::new(Game::default());
    assert_eq!(touch(&mut referee, 1), Ruling::Caution);
    assert_eq!(referee.rule(White, Act::Touch(square(22))), Ok(Ruling::Caution));
    play(&mut referee, &[11, 15]);
    play(&mut referee, &[23, 19]);
    assert_eq!(touch(&mut referee, 19), Ruling::Forfeit(Offence::Touching));
    assert_eq!(referee.ending(), Some(Ending::Forfeit(Black, Offence::Touching)));
    assert_eq!(referee.rule(White, Act::BeginArranging), Err(OutOfOrder::GameOver));
}

#[test]
fn arranging_is_free_until_it_is_ended_or_a_move_is_made() {
    let mut referee = Referee::new(Game::default());
    by_mover(&mut referee, Act::BeginArranging);
    assert_eq!([1, 11, 32].map(|number| touch(&mut referee, number)), [Ruling::InOrder; 3]);
    let mut moved = referee.clone();
    assert_eq!(play(&mut moved, &[9, 13]), Ruling::InOrder);
    by_mover(&mut referee, Act::EndArranging);
    for mut referee in [referee, moved] {
        assert_eq!(referee.rule(Black, Act::Touch(square(1))), Ok(Ruling::Caution));
    }
}

#[test]
fn an_improper_move_forfeits() {
    // Backward, too far, onto a piece, with the opponent's man, and on from the king row.
    for (fen, route) in [
        (ONE_CAPTURE, &[15, 11][..]),
        (ONE_CAPTURE, &[1, 10]),
        (ONE_CAPTURE, &[15, 18]),
        (ONE_CAPTURE, &[32, 28]),
        ("B:W26,27:B22", &[22, 31, 24]),
    ] {
        let mut referee = referee(fen);
        assert_eq!(play(&mut referee, route), Ruling::Forfeit(Offence::ImproperMove), "{route:?}");
        assert_eq!(referee.position().to_string(), fen);
    }
}

#[test]
fn each_choice_has_its_effect() {
    let after = |choice| after_lapse(ONE_CAPTURE, &[1, 5], choice).position().to_string();
    assert_eq!(after(Choice::Huff(square(15))), "W:W18,32:B5");
    assert_eq!(after(Choice::Compel), ONE_CAPTURE);
    assert_eq!(after(Choice::LetStand), "W:W18,32:B5,15");
}

#[test]
fn any_piece_that_could_have_taken_may_be_huffed_wherever_it_went() {
    let mut referee = referee(DOUBLE);
    play(&mut referee, &[1, 5]);
    let huffs = [5, 12].map(|number| Choice::Huff(square(number)));
    assert_eq!(referee.choices(), [huffs[0], huffs[1], Choice::Compel, Choice::LetStand]);
}

#[test]
fn a_move_ends_where_the_piece_is_let_go() {
    let mut referee = referee(DOUBLE);
    assert_eq!(play(&mut referee.clone(), &[12, 19]), Ruling::InOrder);
    assert_eq!(play(&mut referee, &[1, 10]), Ruling::Lapse);
    assert_eq!(referee.position().to_string(), "W:W15,16,32:B10,12");
    assert_eq!(referee.choices(), [Choice::Huff(square(10)), Choice::Compel, Choice::LetStand]);
}

#[test]
fn a_compelled_capture_must_be_the_one_begun_and_be_finished() {
    let compelled = after_lapse(DOUBLE, &[1, 10], Choice::Compel);
    assert_eq!(compelled.time_allowed(), Duration::from_secs(60));
    let improper = Ruling::Forfeit(Offence::ImproperMove);
    for route in [&[1, 5][..], &[1, 10], &[12, 19]] {
        assert_eq!(play(&mut compelled.clone(), route), improper);
    }
    assert_eq!(play(&mut compelled.clone(), &[1, 10, 19]), Ruling::InOrder);
}

#[test]
fn a_side_that_a_lapse_blocks_in_still_has_its_choice() {
    let fen = "B:W9:B2,5,6,K10";
    let lapse = [10, 14];
    let mut blocked = referee(fen);
    assert_eq!(play(&mut blocked, &lapse), Ruling::Lapse);
    assert!(!blocked.position().has_move() && blocked.ending().is_none());
    assert_eq!(after_lapse(fen, &lapse, Choice::Huff(square(5))).ending(), None);
    let stood = after_lapse(fen, &lapse, Choice::LetStand);
    assert_eq!(stood.ending(), Some(Ending::Played(Outcome::Win(Black))));
}

#[test]
fn huffing_the_last_piece_wins() {
    let huffed = after_lapse("B:W18:B15", &[15, 19], Choice::Huff(square(19)));
    assert_eq!(huffed.ending(), Some(Ending::Played(Outcome::Win(White))));
}

#[test]
fn lapses_that_stand_count_toward_a_repetition() {
    let mut referee = referee("B:W18,K32:BK1,15");
    for route in [[1, 5], [32, 28], [5, 1], [28, 32]].repeat(2) {
        assert_eq!(play(&mut referee, &route), Ruling::Lapse);
        by_mover(&mut referee, Act::Choose(Choice::LetStand));
    }
    assert_eq!(referee.ending(), Some(Ending::Played(Outcome::Draw(DrawRule::Repetition))));
}

#[test]
fn an_act_out_of_order_changes_nothing() {
    let mut referee = referee(ONE_CAPTURE);
    play(&mut referee, &[1, 5]);
    let before = referee.clone();
    let step = Act::Play(vec![square(32), square(28)]);
    for (player, act, fault) in [
        (Black, Act::Choose(Choice::Compel), OutOfOrder::NotTheirTurn(Black)),
        (White, step, OutOfOrder::ChoiceAwaited),
        (White, Act::Touch(square(32)), OutOfOrder::ChoiceAwaited),
        (White, Act::Touch(square(2)), OutOfOrder::EmptySquare(square(2))),
        (White, Act::Play(vec![square(32)]), OutOfOrder::NoRoute),
        (White, Act::Choose(Choice::Huff(square(5))), OutOfOrder::NoSuchChoice),
    ] {
        assert_eq!((referee.rule(player, act), &referee), (Err(fault), &before));
    }
}

proptest! {
    #![proptest_config(seeded(1000))]

    #[test]
    fn every_lapse_and_choice_leaves_a_valid_position(position in any_position()) {
        let start = Referee::new(Game::new(position));
        for mv in start.possible_moves() {
            let mut referee = start.clone();
            let ruling = by_mover(&mut referee, Act::Play(mv.route().collect()));
            let is_legal = position.legal_moves().contains(&mv);
            prop_assert_eq!(ruling, if is_legal { Ruling::InOrder } else { Ruling::Lapse });
            prop_assert_eq!(referee.choices().len() >= 3, !is_legal);
            for choice in referee.choices() {
                let mut referee = referee.clone();
                by_mover(&mut referee, Act::Choose(choice));
                let after = *referee.position();
                prop_assert_eq!(after.to_string().parse(), Ok(after));
                let removed = match choice {
                    Choice::Huff(_) => mv.captured().count() + 1,
                    Choice::Compel => 0,
                    Choice::LetStand => mv.captured().count(),
                };
                prop_assert_eq!(after.piece_count() + removed, position.piece_count());
            }
        }
    }
}
