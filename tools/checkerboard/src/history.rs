//! The moves that led to a position, which the draw rules need and `getmove` does not give.

use anyhow::Context;
use whilter::{
    notation::parse_move,
    rules::{Game, Position},
};

/// What is known of the game.
#[derive(Default)]
pub(crate) struct History {
    /// From `set gamehist`, for the next move only. CheckerBoard sends it from version 1.76.
    told: Option<Game>,
    /// The game up to the engine's last move.
    followed: Option<Game>,
}

impl History {
    /// Takes a FEN and the moves from it. If they are refused, earlier ones no longer count either.
    pub(crate) fn tell(&mut self, text: &str) -> anyhow::Result<()> {
        self.told = None;
        let mut words = text.split_whitespace();
        let mut game = Game::new(words.next().context("gamehist needs a position")?.parse()?);
        for word in words {
            game.play(parse_move(game.position(), word)?)?;
        }
        self.told = Some(game);
        Ok(())
    }

    /// The game that ends in `position`.
    pub(crate) fn game_at(&mut self, position: Position, is_new_game: bool) -> Game {
        let told = self.told.take().filter(|game| *game.position() == position);
        let followed = self.followed.take().filter(|_| !is_new_game);
        told.or_else(|| continue_to(followed?, position)).unwrap_or_else(|| Game::new(position))
    }

    /// Notes the game, with the engine's move as its last.
    pub(crate) fn follow(&mut self, game: Game) {
        self.followed = Some(game);
    }
}

/// Leads `game` to `position`. The engine's move was played and perhaps answered, or, in analysis,
/// it was not played and perhaps another was.
fn continue_to(mut game: Game, position: Position) -> Option<Game> {
    for _ in 0..2 {
        let last = *game.position();
        let step = last.legal_moves().into_iter().find(|&mv| last.play(mv) == position);
        if last == position || step.is_some_and(|mv| game.play(mv).is_ok()) {
            return Some(game);
        }
        game.undo()?;
    }
    None
}

#[cfg(test)]
mod tests {
    use super::*;

    fn game(moves: &str) -> Game {
        let mut history = History::default();
        history.tell(&format!("B:WK32:BK1 {moves}")).unwrap();
        history.told.unwrap()
    }

    #[test]
    fn the_game_is_followed_in_play_and_in_analysis() {
        for moves in ["1-5 32-28 5-9 28-24", "1-5 32-28 5-9", "1-5 32-28", "1-5 32-28 5-1"] {
            let mut history = History { told: None, followed: Some(game("1-5 32-28 5-9")) };
            assert_eq!(history.game_at(*game(moves).position(), false), game(moves));
        }
    }

    #[test]
    fn a_new_game_or_a_stray_position_has_no_history() {
        for (moves, is_new_game) in [("1-5 32-28", true), ("1-6 32-27 6-10", false)] {
            let mut history = History { told: Some(game("1-6")), followed: Some(game("1-5")) };
            let position = *game(moves).position();
            assert_eq!(history.game_at(position, is_new_game), Game::new(position));
        }
    }
}
