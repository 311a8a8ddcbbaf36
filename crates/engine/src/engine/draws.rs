//! Holds reported lines to the two draw rules, of which the tables and the book know nothing.

use std::iter;

use super::{Line, Report, Source};
use whilter_game::{
    rules::{Game, Move, Outcome, QUIET_PLY_LIMIT},
    score::Score,
};
use whilter_tables::Tablebases;

/// Ends each line where a rule draws the game. A win whose quickest way is drawn takes longer than
/// its distance says, so it becomes a win of unknown length.
pub(super) fn apply(report: &mut Report, game: &Game, tables: &Tablebases) {
    // A search sees the rules for itself.
    if report.source == Source::Search {
        return;
    }
    for line in &mut report.lines {
        if line.score.plies_to_end().is_some() && is_cut_short(line, game, tables) {
            line.score =
                if line.score > Score::DRAW { Score::TABLE_WIN } else { -Score::TABLE_WIN };
            line.pv.truncate(1);
        } else if let Some(plies) = plies_to_draw(game, line.pv.iter().copied()) {
            line.pv.truncate(plies);
        }
    }
}

/// Whether a rule draws a won or lost line. Under a clock the line is one move, so where the game's
/// history could matter the tables continue it as far as the next capture or move of a man.
fn is_cut_short(line: &Line, game: &Game, tables: &Tablebases) -> bool {
    let plies = line.score.plies_to_end().unwrap_or_default() as usize;
    let recent = game.repeatable_positions();
    let has_repetition = || (1..recent.len()).any(|nth| recent[..nth].contains(&recent[nth]));
    if line.pv.len() > 1 || game.draw_count() + plies <= QUIET_PLY_LIMIT && !has_repetition() {
        return plies_to_draw(game, line.pv.iter().copied()).is_some();
    }
    let steps = iter::successors(Some((*game.position(), line.pv[0])), |&(position, mv)| {
        let next = position.is_reversible(mv).then(|| position.play(mv))?;
        Some((next, tables.best_move(&next).ok()??))
    });
    plies_to_draw(game, steps.map(|(_, mv)| mv)).is_some()
}

/// How many of `moves` are played before a rule draws the game, if one does.
fn plies_to_draw(game: &Game, mut moves: impl Iterator<Item = Move>) -> Option<usize> {
    let mut game = game.clone();
    let last = moves.position(|mv| {
        game.push(mv);
        matches!(game.outcome(), Some(Outcome::Draw(_)))
    });
    last.map(|index| index + 1)
}

#[cfg(test)]
mod tests {
    use std::time::Duration;

    use rand::{RngExt, SeedableRng, seq::IndexedRandom};
    use rand_pcg::Pcg32;

    use super::*;
    use crate::engine::{Engine, Limits};

    /// A game in which both sides often take their last move back.
    fn shuffled(fen: &str, random: &mut Pcg32) -> Game {
        let mut game = Game::new(fen.parse().unwrap());
        for _ in 0..random.random_range(4..76) {
            let mut moves = game.position().legal_moves().to_vec();
            moves.retain(|&mv| {
                let mut next = game.clone();
                next.push(mv);
                next.outcome().is_none() && !next.position().has_capture()
            });
            let is_back = |mv: &&Move| game.positions().contains(&game.position().play(**mv));
            let back = moves.iter().find(is_back).filter(|_| random.random_bool(0.7));
            let Some(&mv) = back.or(moves.choose(random)) else { break };
            game.push(mv);
        }
        game
    }

    #[test]
    fn no_line_runs_past_a_draw_and_every_mate_can_be_played_out() {
        let mut random = Pcg32::seed_from_u64(1);
        let mut engine = Engine::new().unwrap();
        engine.set_option("MultiPV", "8").unwrap();
        let mut unknown_lengths = 0;
        for round in 0..120 {
            engine.set_option("TablebasePieces", ["4", "4", "0"][round % 3]).unwrap();
            let game = shuffled("W:WK5,K7:BK1", &mut random);
            let report = engine.search(&game, &Limits::depth(8));
            for Line { score, pv } in &report.lines {
                let drawn = plies_to_draw(&game, pv.iter().copied());
                assert!(drawn.is_none_or(|plies| plies == pv.len()), "{game:?}");
                assert!(drawn.is_none() || score.mate().is_none(), "{game:?}");
                unknown_lengths += usize::from(*score == Score::TABLE_WIN);
            }
            if report.source == Source::Tablebase {
                let timed = engine.search(&game, &Limits::move_time(Duration::from_secs(60)));
                assert_eq!(timed.score(), report.score(), "{game:?}");
            }
        }
        assert!(unknown_lengths > 0);
    }
}
