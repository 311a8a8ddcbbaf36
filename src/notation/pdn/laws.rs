//! A game under the Standard Laws as PDN.
//!
//! PDN has no move that misses a capture, and no huff. Each is written as a set-up with a comment,
//! so that any reader of PDN 3.0 can follow the game.

use super::{GameResult, Item, Record};
use crate::rules::{
    Color, Game, Move, Outcome,
    laws::{Choice, Ending, Entry, Referee},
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
            if let Ending::Forfeit(loser, offence) = ending {
                items.push(Item::Comment(format!("{loser} forfeits for {offence}")));
            }
            record.set_tag("Result", GameResult::from(ending).as_pdn());
        }
        record
    }
}

fn lapse(player: Color, mv: Move) -> String {
    let fault = if mv.is_capture() { "leaves a capture unfinished" } else { "misses a capture" };
    format!("{player}'s {mv} {fault}")
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::{
        notation::pdn::Reader,
        rules::{Square, laws::Act},
    };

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
        let saved = include_str!("../../../tests/data/huffed.pdn");
        assert_eq!(record.to_string().lines().collect::<Vec<_>>(), Vec::from_iter(saved.lines()));
        let read = Reader::new(saved.as_bytes()).next().unwrap().unwrap();
        assert_eq!(read.positions().last().as_ref(), Some(referee.position()));
        assert_eq!((read.result(), &read), (GameResult::BlackWins, &record));
    }
}
