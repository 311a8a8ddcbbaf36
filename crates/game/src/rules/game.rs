//! A game: its moves so far, and whether it has ended.

use std::fmt;

use super::{Color, Move, Position};

/// The game is drawn after this many plies with no capture and no man moved.
pub const QUIET_PLY_LIMIT: usize = 80;

/// The rule that drew a game.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum DrawRule {
    /// A position occurred for the third time with the same side to move.
    Repetition,
    /// [`QUIET_PLY_LIMIT`] plies passed with no capture and no man moved.
    NoProgress,
}

/// How a game ended.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum Outcome {
    /// This side won: its opponent has no move.
    Win(Color),
    /// The game is drawn.
    Draw(DrawRule),
}

/// A move that belongs to some other position.
#[derive(Clone, Copy, Debug, PartialEq, Eq, thiserror::Error)]
#[error("the move from {} to {} is not legal in this position", .0.from(), .0.to())]
pub struct IllegalMove(pub Move);

/// A starting position and the moves played from it.
///
/// Play may go on after a draw by rule, as it does in real records.
///
/// ```
/// use whilter_game::{notation::parse_move, rules::{DrawRule, Game, Outcome}};
///
/// let mut game = Game::new("B:WK32:BK1".parse()?);
/// for text in ["1-5", "32-28", "5-1", "28-32"].repeat(2) {
///     game.play(parse_move(game.position(), text)?)?;
/// }
/// assert_eq!(game.outcome(), Some(Outcome::Draw(DrawRule::Repetition)));
/// # Ok::<(), Box<dyn std::error::Error>>(())
/// ```
#[derive(Clone, PartialEq, Eq)]
pub struct Game {
    /// The start, and the position after each move.
    positions: Vec<Position>,
    moves: Vec<Move>,
    quiet_ply_limit: usize,
}

impl Game {
    /// A game with no moves yet.
    pub fn new(start: Position) -> Self {
        Self { positions: vec![start], moves: Vec::new(), quiet_ply_limit: QUIET_PLY_LIMIT }
    }

    /// The same game for a host that draws sooner than [`QUIET_PLY_LIMIT`], as CheckerBoard does.
    #[must_use]
    pub fn with_quiet_ply_limit(self, plies: usize) -> Self {
        Self { quiet_ply_limit: plies.clamp(1, QUIET_PLY_LIMIT), ..self }
    }

    /// The first position.
    pub fn start(&self) -> &Position {
        &self.positions[0]
    }

    /// The current position.
    pub fn position(&self) -> &Position {
        &self.positions[self.moves.len()]
    }

    /// Every position from the first to the current one.
    pub fn positions(&self) -> &[Position] {
        &self.positions
    }

    /// The moves played.
    pub fn moves(&self) -> &[Move] {
        &self.moves
    }

    /// Plays a move, if it is legal.
    pub fn play(&mut self, mv: Move) -> Result<(), IllegalMove> {
        if !self.position().legal_moves().contains(&mv) {
            return Err(IllegalMove(mv));
        }
        self.push(mv);
        Ok(())
    }

    /// Plays a move that is known to be legal.
    pub fn push(&mut self, mv: Move) {
        self.positions.push(self.position().play(mv));
        self.moves.push(mv);
    }

    /// Takes back the last move.
    pub fn undo(&mut self) -> Option<Move> {
        let mv = self.moves.pop()?;
        self.positions.pop();
        Some(mv)
    }

    /// The plies since the last capture or move of a man.
    pub fn quiet_plies(&self) -> usize {
        let played = self.positions.iter().zip(&self.moves).rev();
        played.take_while(|(position, mv)| position.is_reversible(**mv)).count()
    }

    /// The quiet plies, counted so that this game is drawn when they reach [`QUIET_PLY_LIMIT`].
    pub fn draw_count(&self) -> usize {
        self.quiet_plies() + (QUIET_PLY_LIMIT - self.quiet_ply_limit)
    }

    /// The positions that can still recur, ending with the current one.
    pub fn repeatable_positions(&self) -> &[Position] {
        &self.positions[self.moves.len() - self.quiet_plies()..]
    }

    /// How often `position` has stood on the board, as the rule of repetition counts it.
    pub fn occurrences(&self, position: &Position) -> usize {
        self.repeatable_positions().iter().filter(|&earlier| earlier == position).count()
    }

    /// Whether `mv` brings back an earlier position.
    pub fn repeats(&self, mv: Move) -> bool {
        self.occurrences(&self.position().play(mv)) > 0
    }

    /// How the current position ends the game, if it does. A win outranks a draw by rule.
    pub fn outcome(&self) -> Option<Outcome> {
        let position = self.position();
        if !position.has_move() {
            Some(Outcome::Win(!position.turn()))
        } else if self.occurrences(position) >= 3 {
            Some(Outcome::Draw(DrawRule::Repetition))
        } else if self.quiet_plies() >= self.quiet_ply_limit {
            Some(Outcome::Draw(DrawRule::NoProgress))
        } else {
            None
        }
    }

    /// How many of `moves` are played before a rule draws the game, if one does.
    pub fn plies_to_draw(&self, moves: &[Move]) -> Option<usize> {
        // A third occurrence takes eight quiet plies at least.
        let mut game = (self.draw_count() + moves.len() >= 8).then(|| self.clone())?;
        let last = moves.iter().position(|&mv| {
            game.push(mv);
            matches!(game.outcome(), Some(Outcome::Draw(_)))
        });
        last.map(|index| index + 1)
    }
}

/// Without the positions, which follow from the rest.
impl fmt::Debug for Game {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.debug_tuple("Game")
            .field(self.start())
            .field(&self.moves)
            .field(&self.quiet_ply_limit)
            .finish()
    }
}

impl Default for Game {
    fn default() -> Self {
        Self::new(Position::START)
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::notation::parse_move;

    /// A game of `plies` king steps without a repetition that ends in `fen`.
    fn wander_to(fen: &str, plies: usize) -> Game {
        fn extend(path: &mut Vec<Position>, plies: usize) -> bool {
            if path.len() > plies {
                return true;
            }
            // A king's step undone is a king's step.
            let mover = path[path.len() - 1].passed();
            let mut steps = Vec::new();
            mover.for_each_step(|mv| steps.push(mv));
            for mv in steps.into_iter().filter(|&mv| mover.is_reversible(mv)) {
                let earlier = mover.play(mv).passed();
                if !earlier.has_capture() && !path.contains(&earlier) {
                    path.push(earlier);
                    if extend(path, plies) {
                        return true;
                    }
                    path.pop();
                }
            }
            false
        }
        let mut path = vec![fen.parse().unwrap()];
        assert!(extend(&mut path, plies));
        let mut game = Game::new(path.pop().unwrap());
        while let Some(next) = path.pop() {
            let position = *game.position();
            game.push(
                *position.legal_moves().iter().find(|&&mv| position.play(mv) == next).unwrap(),
            );
        }
        game
    }

    fn after(mut game: Game, text: &str) -> Game {
        game.play(parse_move(game.position(), text).unwrap()).unwrap();
        game
    }

    #[test]
    fn the_eightieth_quiet_ply_draws_unless_it_wins_or_moves_a_man() {
        let game = wander_to("B:WK29:BK22,K30,K21,1,18", 79);
        assert_eq!((game.quiet_plies(), game.outcome()), (79, None));
        assert_eq!(
            after(game.clone(), "22-17").outcome(),
            Some(Outcome::Draw(DrawRule::NoProgress))
        );
        assert_eq!(after(game.clone(), "30-25").outcome(), Some(Outcome::Win(Color::Black)));
        assert_eq!(after(game.clone(), "1-5").outcome(), None);
        assert!(game.with_quiet_ply_limit(79).outcome().is_some());
    }

    #[test]
    fn a_repetition_is_counted_and_two_routes_are_one_move() {
        let game = Game::new("B:WK32:BK1".parse().unwrap());
        let game = ["1-5", "32-28", "5-1"].into_iter().fold(game, after);
        let repeats = |text| game.repeats(parse_move(game.position(), text).unwrap());
        assert!(repeats("28-32") && !repeats("28-24"));
        let circle: Position = "B:W14,15,22,23,32:BK10".parse().unwrap();
        assert_eq!((circle.legal_moves().len(), circle.distinct_moves().len()), (2, 1));
        assert_eq!("B:W6,7,14,15:B2".parse::<Position>().unwrap().distinct_moves().len(), 2);
    }

    #[test]
    fn a_move_of_another_position_is_refused() {
        let mut game = after(Game::default(), "11-15");
        let mv = game.moves()[0];
        assert_eq!(game.play(mv), Err(IllegalMove(mv)));
        assert_eq!(game.undo(), Some(mv));
        assert_eq!(game, Game::default());
    }
}
