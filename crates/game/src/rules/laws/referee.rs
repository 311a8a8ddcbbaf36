//! One game under the laws.

use std::time::Duration;

use super::{
    Act, Choice, Ending, GRACE, Offence, OutOfOrder, Ruling, TIME_FOR_A_MOVE, lapse, time_to_choose,
};
use crate::rules::{Bitboard, Color, Game, Move, Outcome, Position, Square};

/// Something that changed the board or the turn.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum Entry {
    Move(Move),
    Lapse(Move),
    Choice(Choice),
}

/// Who lost by an offence, and what it was that they did.
#[derive(Clone, Debug, PartialEq, Eq)]
pub(crate) struct Forfeit {
    pub(crate) player: Color,
    pub(crate) offence: Offence,
    pub(crate) act: Act,
}

/// Keeps a game and rules on what its players do. It has no clock: [`Act::Delay`] tells it the time.
///
/// [`Record::from`](crate::notation::pdn::Record) writes the game as PDN.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Referee {
    start: Position,
    /// Each with the position after it.
    entries: Vec<(Entry, Position)>,
    /// The play since the last huff, lapses included, which is all that the draw rules need.
    game: Game,
    touched: Option<Square>,
    arranging: [bool; 2],
    cautioned: [bool; 2],
    forfeit: Option<Forfeit>,
}

impl Referee {
    /// Takes charge of `game`, whose moves so far may be those of a ballot.
    pub fn new(game: Game) -> Self {
        let played = game.moves().iter().zip(&game.positions()[1..]);
        Self {
            start: *game.start(),
            entries: played.map(|(&mv, &after)| (Entry::Move(mv), after)).collect(),
            game,
            touched: None,
            arranging: [false; 2],
            cautioned: [false; 2],
            forfeit: None,
        }
    }

    /// The board as it stands. Its side to move is also the one to make a choice.
    pub fn position(&self) -> &Position {
        self.game.position()
    }

    /// How the game ended, if it has.
    pub fn ending(&self) -> Option<Ending> {
        let turn = self.position().turn();
        match self.forfeit {
            Some(Forfeit { player, offence, .. }) => Some(Ending::Forfeit(player, offence)),
            None if self.has_huffed_the_last_piece() => Some(Ending::Played(Outcome::Win(turn))),
            // A side that a lapse has blocked in can still huff or compel.
            None if self.open_lapse().is_some() => None,
            None => self.game.outcome().map(Ending::Played),
        }
    }

    fn has_huffed_the_last_piece(&self) -> bool {
        let has_huffed = matches!(self.entries[..], [.., (Entry::Choice(Choice::Huff(_)), _)]);
        has_huffed && !self.position().theirs().any()
    }

    /// What the side to move may do about the last move; nothing unless that was a lapse.
    pub fn choices(&self) -> Vec<Choice> {
        let Some((before, mv)) = self.open_lapse() else { return Vec::new() };
        let huffs = lapse::huffable(before, mv).into_iter().map(Choice::Huff);
        huffs.chain([Choice::Compel, Choice::LetStand]).collect()
    }

    /// How long this turn may take before time is called.
    pub fn time_allowed(&self) -> Duration {
        match self.open_lapse() {
            Some(_) => TIME_FOR_A_MOVE,
            None => time_to_choose(&self.proper_moves()),
        }
    }

    /// Rules on an act of `player`, and carries it out.
    pub fn rule(&mut self, player: Color, act: Act) -> Result<Ruling, OutOfOrder> {
        if self.ending().is_some() {
            return Err(OutOfOrder::GameOver);
        }
        let ruling = match act {
            Act::BeginArranging | Act::EndArranging => {
                self.arranging[player.index()] = act == Act::BeginArranging;
                Ruling::InOrder
            }
            Act::Touch(square) => self.touch(player, square)?,
            _ if player != self.position().turn() => return Err(OutOfOrder::NotTheirTurn(player)),
            Act::Play(ref route) => self.play(route)?,
            Act::Choose(choice) => self.choose(choice)?,
            Act::Delay(time) if time >= self.time_allowed() + GRACE => {
                Ruling::Forfeit(Offence::Delay)
            }
            Act::Delay(time) if time >= self.time_allowed() => Ruling::Time,
            Act::Delay(_) => Ruling::InOrder,
        };
        if let Ruling::Forfeit(offence) = ruling {
            self.forfeit = Some(Forfeit { player, offence, act });
        }
        Ok(ruling)
    }

    fn touch(&mut self, player: Color, square: Square) -> Result<Ruling, OutOfOrder> {
        let has_turn = player == self.position().turn();
        if !self.position().occupied().contains(square) {
            Err(OutOfOrder::EmptySquare(square))
        } else if self.is_arranging(player) {
            Ok(Ruling::InOrder)
        } else if has_turn && self.open_lapse().is_some() {
            Err(OutOfOrder::ChoiceAwaited)
        } else if has_turn && self.playable_pieces().contains(square) {
            self.touched = Some(square);
            Ok(Ruling::MustMove(square))
        } else if std::mem::replace(&mut self.cautioned[player.index()], true) {
            Ok(Ruling::Forfeit(Offence::Touching))
        } else {
            Ok(Ruling::Caution)
        }
    }

    fn play(&mut self, route: &[Square]) -> Result<Ruling, OutOfOrder> {
        let [from, _, ..] = *route else { return Err(OutOfOrder::NoRoute) };
        if self.open_lapse().is_some() {
            return Err(OutOfOrder::ChoiceAwaited);
        }
        if self.touched.is_some_and(|touched| touched != from) {
            return Ok(Ruling::Forfeit(Offence::TouchedPieceLeft));
        }
        let follows_route = |mv: &Move| mv.route().eq(route.iter().copied());
        let Some(mv) = self.possible_moves().into_iter().find(follows_route) else {
            return Ok(Ruling::Forfeit(Offence::ImproperMove));
        };
        let is_proper = self.proper_moves().contains(&mv);
        self.arranging[self.position().turn().index()] = false;
        self.touched = None;
        self.game.push(mv);
        self.note(if is_proper { Entry::Move(mv) } else { Entry::Lapse(mv) });
        Ok(if is_proper { Ruling::InOrder } else { Ruling::Lapse })
    }

    fn choose(&mut self, choice: Choice) -> Result<Ruling, OutOfOrder> {
        if !self.choices().contains(&choice) {
            return Err(OutOfOrder::NoSuchChoice);
        }
        match choice {
            Choice::Huff(square) => self.game = Game::new(lapse::huffed(self.position(), square)),
            Choice::Compel => drop(self.game.undo()),
            Choice::LetStand => {}
        }
        self.note(Entry::Choice(choice));
        Ok(Ruling::InOrder)
    }

    fn note(&mut self, entry: Entry) {
        self.entries.push((entry, *self.position()));
    }

    /// The lapse that awaits a choice, and the position before it.
    fn open_lapse(&self) -> Option<(&Position, Move)> {
        match (&self.entries[..], self.game.positions()) {
            ([.., (Entry::Lapse(mv), _)], [.., before, _]) => Some((before, *mv)),
            _ => None,
        }
    }

    /// The lapse that has just been taken back.
    pub fn compelled_lapse(&self) -> Option<Move> {
        match self.entries[..] {
            [.., (Entry::Lapse(mv), _), (Entry::Choice(Choice::Compel), _)] => Some(mv),
            _ => None,
        }
    }

    /// The moves that leave the opponent nothing to complain of.
    pub fn proper_moves(&self) -> Vec<Move> {
        match self.compelled_lapse() {
            Some(mv) => lapse::captures_owed(self.position(), mv),
            None => self.position().legal_moves().to_vec(),
        }
    }

    /// The moves that do not forfeit the game.
    pub fn possible_moves(&self) -> Vec<Move> {
        let mut moves = self.proper_moves();
        if self.compelled_lapse().is_none() {
            moves.extend(lapse::lapses(self.position()));
        }
        moves.retain(|mv| self.touched.is_none_or(|touched| touched == mv.from()));
        moves
    }

    fn playable_pieces(&self) -> Bitboard {
        self.possible_moves().into_iter().map(|mv| mv.from()).collect()
    }

    /// Whether a player has given notice of arranging the pieces.
    pub fn is_arranging(&self, player: Color) -> bool {
        self.arranging[player.index()]
    }

    /// Whether a player has had a caution.
    pub fn is_cautioned(&self, player: Color) -> bool {
        self.cautioned[player.index()]
    }

    pub(crate) fn forfeit(&self) -> Option<&Forfeit> {
        self.forfeit.as_ref()
    }

    /// The piece that the side to move has touched, if any.
    pub fn touched(&self) -> Option<Square> {
        self.touched
    }

    /// The game to search. It stays private, since a lapse among its moves is not legal.
    pub fn game(&self) -> &Game {
        &self.game
    }

    /// The first position, and all that has happened since.
    pub(crate) fn history(&self) -> (Position, &[(Entry, Position)]) {
        (self.start, &self.entries)
    }
}
