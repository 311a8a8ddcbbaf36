//! Stepping over forced moves. Only a position with a choice is worth a search and an entry.

use whilter_game::{
    rules::{Move, Position},
    score::Score,
};

/// Cornered kings can have one move each for ever.
const LONGEST_FORCED_PLAY: i32 = 32;

/// The way to the next position that has a choice of moves, or no move.
#[derive(Clone, Copy, Debug)]
pub struct Link {
    /// The next position in which there is a choice.
    pub position: Position,
    /// The way there.
    pub plies: Plies,
}

/// The length of a [`Link`].
#[derive(Clone, Copy, Debug)]
pub struct Plies(i32);

impl Link {
    /// From `position`, which may itself have the choice.
    pub fn from(mut position: Position) -> Self {
        let mut plies = 0;
        while plies < LONGEST_FORCED_PLAY
            && let Some(only) = position.only_move(position.jumpers())
        {
            position = position.play(only);
            plies += 1;
        }
        Self { position, plies: Plies(plies) }
    }

    /// Where `mv` leads.
    pub fn after(position: &Position, mv: Move) -> Self {
        let rest = Self::from(position.play(mv));
        Self { plies: Plies(rest.plies.0 + 1), ..rest }
    }
}

impl Plies {
    /// How many they are.
    pub fn count(self) -> usize {
        self.0 as usize
    }

    /// Whether the other side is to move at the far end.
    pub fn pass_the_turn(self) -> bool {
        self.0 % 2 == 1
    }

    /// A score at the far end, as the side to move at the near end sees it.
    pub fn back_up(self, score: Score) -> Score {
        if self.pass_the_turn() { -score } else { score }.later_by(self.0)
    }
}
