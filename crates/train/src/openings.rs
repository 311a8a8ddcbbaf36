//! Varied starts for self-play. Balanced ones nearly all draw, and teach little.

use std::ops::RangeInclusive;

use rand::{RngExt, seq::IteratorRandom};

use super::Random;
use whilter_engine::{Engine, Limits};
use whilter_game::rules::{Bitboard, Color, Game, Position};

/// A random start whose score, by a short search, gives one side a lead within `leads`.
pub(super) fn opening(
    engine: &mut Engine,
    random: &mut Random,
    leads: RangeInclusive<i32>,
) -> Game {
    // A network that scores everything wildly must not make this go on for ever.
    const TRIES: usize = 100;
    for _ in 0..TRIES {
        let Some(position) = scramble(random) else { continue };
        let game = Game::new(position);
        if leads.contains(&engine.search(&game, &Limits::nodes(600)).score().0.abs()) {
            return game;
        }
    }
    Game::default()
}

/// Takes a few men from each side and plays a few random moves. `None` if that ends the game.
fn scramble(random: &mut Random) -> Option<Position> {
    let removed = [0, 0, 0, 1, 1, 1, 1, 2, 2, 3, 4][random.random_range(0..11)];
    let [black, white] = Color::ALL.map(|color| {
        let men = Position::START.pieces(color);
        men.into_iter().sample(random, 12 - removed).into_iter().collect()
    });
    let mut position = Position::from_roles(black, white, Bitboard::EMPTY, Color::Black);
    for _ in 0..random.random_range(2..=10 + 3 * removed) {
        position = position.play(position.legal_moves().into_iter().choose(random)?);
    }
    position.has_move().then_some(position)
}
