//! A game under the Standard Laws as PDN.
//!
//! PDN has no move that misses a capture, and no huff. Each is written as a set-up with a comment,
//! so that any reader of PDN 3.0 can follow the game.

use super::{GameResult, Item, Record};
use crate::rules::{
    Color, Game, Move, Outcome,
    laws::{Act, Choice, Ending, Entry, Forfeit, Offence, Referee},
};

impl From<Ending> for GameResult {
    fn from(ending: Ending) -> Self {
        match ending {
            Ending::Played(outcome) => outcome.into(),
            Ending::Forfeit(loser, _) => Outcome::Win(!loser).into(),
        }
    }
}

impl From<&Referee> for Record {
    /// The game so far, with a `Result` tag if it has ended.
    fn from(referee: &Referee) -> Self {
        let (start, entries) = referee.history();
        let mut record = Self::from(&Game::new(start));
        let items = &mut record.main.items;
        for (index, &(entry, after)) in entries.iter().enumerate() {
            let turn = after.turn();
            let next = entries.get(index + 1).map(|next| next.0);
            let mut set_up = |words| items.extend([Item::Setup(after), Item::Comment(words)]);
            match entry {
                Entry::Move(mv) => items.push(Item::Move(mv)),
                Entry::Lapse(mv) if next == Some(Entry::Choice(Choice::Compel)) => {
                    items.push(Item::Comment(format!("{}; {turn} compels it", lapse(!turn, mv))));
                }
                Entry::Lapse(mv) => set_up(lapse(!turn, mv)),
                Entry::Choice(Choice::Huff(square)) => set_up(format!("{turn} huffs {square}")),
                Entry::Choice(Choice::LetStand) => {
                    items.push(Item::Comment(format!("{turn} lets it stand")));
                }
                Entry::Choice(Choice::Compel) => {}
            }
        }
        if let Some(ending) = referee.ending() {
            items.extend(forfeit_in_words(referee).map(Item::Comment));
            record.set_tag("Result", GameResult::from(ending).as_pdn());
        }
        record
    }
}

/// Who has forfeited the game, if anyone has, and by which move or touch.
pub fn forfeit_in_words(referee: &Referee) -> Option<String> {
    let Forfeit { player, offence, act } = referee.forfeit()?;
    let detail = match (act, referee.touched()) {
        (Act::Touch(square), _) => format!(": the piece on {square}"),
        (Act::Play(route), touched) => {
            let played = Vec::from_iter(route.iter().map(ToString::to_string)).join("-");
            match touched.filter(|_| *offence == Offence::TouchedPieceLeft) {
                Some(square) => format!(": {played} after touching {square}"),
                None => format!(": {played}"),
            }
        }
        _ => String::new(),
    };
    Some(format!("{player} forfeits for {offence}{detail}"))
}

fn lapse(player: Color, mv: Move) -> String {
    let fault = if mv.is_capture() { "leaves a capture unfinished" } else { "misses a capture" };
    format!("{player}'s {mv} {fault}")
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::{notation::pdn::Reader, rules::Square};

    #[test]
    fn a_forfeit_names_its_move_or_its_piece() {
        let square = |number| Square::new(number).unwrap();
        let touch = |number| Act::Touch(square(number));
        let play = |from, to| Act::Play(vec![square(from), square(to)]);
        for (acts, words) in [
            ([touch(1), touch(2)], "after a caution: the piece on 2"),
            ([touch(11), play(9, 13)], "the piece touched: 9-13 after touching 11"),
            ([touch(11), play(11, 18)], "an improper move: 11-18"),
        ] {
            let mut referee = Referee::new(Game::default());
            for act in acts {
                referee.rule(Color::Black, act).unwrap();
            }
            assert!(forfeit_in_words(&referee).unwrap().ends_with(words), "{words}");
        }
    }

    #[test]
    fn a_game_with_all_three_choices_is_read_back() {
        let square = |number| Square::new(number).unwrap();
        let play = |route: &[u32]| Act::Play(route.iter().copied().map(square).collect());
        let mut referee = Referee::new(Game::default());
        for act in [
            play(&[11, 15]),
            play(&[22, 18]),
            play(&[9, 13]),
            Act::Choose(Choice::LetStand),
            play(&[21, 17]),
            Act::Choose(Choice::Huff(square(18))),
            play(&[12, 16]),
            Act::Choose(Choice::Compel),
            play(&[13, 22]),
            play(&[25, 9]),
        ] {
            referee.rule(referee.position().turn(), act).unwrap();
        }
        let record = Record::from(&referee);
        let saved = include_str!("../../../../../tests/data/huffed.pdn");
        assert_eq!(record.to_string().lines().collect::<Vec<_>>(), Vec::from_iter(saved.lines()));
        let read = Reader::new(saved.as_bytes()).next().unwrap().unwrap();
        assert_eq!(read.positions().last().as_ref(), Some(referee.position()));
        assert_eq!((read.result(), &read), (GameResult::BlackWins, &record));
    }
}
