//! What the tables and the draw rules prove of the root's moves. Every report passes through here,
//! so its lines are final: whoever prints them need not probe again.

use std::cmp::Reverse;

use whilter_game::{
    rules::{Game, Move, Outcome},
    score::{Assessment, Score, Wdl},
};
use whilter_tables::Ranking;

use super::{Line, Report, Source};
use crate::search::Settings;

pub(super) struct Proofs<'a> {
    game: &'a Game,
    /// The values that outrank whatever a search or a book says.
    known: Vec<(Move, Assessment)>,
    /// The moves whose table values a draw rule may overturn, for all that there was time to see.
    doubtful: Vec<Move>,
    candidates: usize,
    /// Whether it is proven that no candidate wins.
    has_no_win: bool,
}

impl<'a> Proofs<'a> {
    /// `ranking` is there if the tables cover the root.
    pub(super) fn new(
        settings: &Settings,
        game: &'a Game,
        candidates: &[Move],
        ranking: Option<&Ranking>,
    ) -> Self {
        let mut proofs = Self {
            game,
            known: Vec::new(),
            doubtful: Vec::new(),
            candidates: candidates.len(),
            has_no_win: true,
        };
        if let Some(ranking) = ranking {
            for ranked in &ranking.moves {
                match ranked.is_sure() {
                    true => proofs.known.push((ranked.mv, ranked.probe().into())),
                    false => proofs.doubtful.push(ranked.mv),
                }
            }
            proofs.has_no_win = ranking.moves.iter().all(|it| it.probe().value != Wdl::Win);
            return proofs;
        }
        let result = |mv: Move| {
            let after = game.position().play(mv);
            if game.plies_to_draw(&[mv]).is_some() {
                return Some(Wdl::Draw);
            }
            let is_in_reach = mv.is_capture() && after.piece_count() <= settings.tablebase_pieces;
            Some(-is_in_reach.then(|| settings.tablebases.result(&after))?.ok()?)
        };
        let results = Vec::from_iter(candidates.iter().map(|&mv| (mv, result(mv))));
        let all_in =
            |allowed: &[Wdl]| results.iter().all(|it| it.1.is_some_and(|it| allowed.contains(&it)));
        proofs.has_no_win = all_in(&[Wdl::Draw, Wdl::Loss]);
        // A search that is too shallow to probe may put a loss first, which must not speak for all.
        let is_lost = all_in(&[Wdl::Loss]);
        proofs.known.extend(results.iter().filter_map(|&(mv, result)| {
            Some((mv, result.filter(|&result| result != Wdl::Loss || is_lost)?.into()))
        }));
        proofs
    }

    pub(super) fn settle(&self, mut report: Report) -> Report {
        report.lines.iter_mut().for_each(|line| self.settle_line(line));
        if report.source != Source::Tablebase {
            report.lines.sort_by_key(|line| Reverse(line.score));
        }
        // A game that is over has no result left to prove.
        if matches!(self.game.outcome(), Some(Outcome::Draw(_))) {
            report.lines.iter_mut().for_each(|line| line.proven = None);
        }
        let proven_lines = report.lines.iter().filter(|line| line.proven.is_some()).count();
        let is_complete = self.has_no_win || proven_lines == self.candidates;
        let best = report.lines.first().and_then(|line| line.proven);
        report.proven = best.filter(|result| match result {
            Wdl::Win => true,
            Wdl::Draw => is_complete,
            Wdl::Loss => self.doubtful.is_empty(),
        });
        report
    }

    fn settle_line(&self, line: &mut Line) {
        debug_assert!(self.game.position().legal_moves().contains(&line.pv[0]));
        let mut value = line.value();
        value.proven = value.proven.or(Assessment::of_score(value.score).proven);
        if let Some(&(_, known)) = self.known.iter().find(|(mv, _)| *mv == line.pv[0]) {
            // Only the length of a win can be better known to a search.
            if known.proven != value.proven || known.score.plies_to_end().is_some() {
                value = known;
            }
        }
        if let Some(plies) = self.game.plies_to_draw(&line.pv) {
            line.pv.truncate(plies);
            // The quickest way is drawn, so the win takes longer than its distance says.
            if value.score.plies_to_end().is_some() {
                value.score = Score(value.score.0.signum() * Score::TABLE_WIN.0);
                line.pv.truncate(1);
            }
        }
        (line.score, line.proven) =
            (value.score, value.proven.filter(|_| !self.doubtful.contains(&line.pv[0])));
    }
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
    fn a_win_that_there_was_no_time_to_hold_to_the_rules_is_not_proven() {
        let mut engine = Engine::new().unwrap();
        let game = Game::new("W:WK1,K6,K32:BK15,K16".parse().unwrap()).with_quiet_ply_limit(3);
        let limits = Limits { lines: Some(20), ..Limits::depth(1) };
        let hurried =
            engine.search(&game, &Limits { move_time: Some(Duration::ZERO), ..limits.clone() });
        let truth = engine.search(&game, &limits);
        assert!(truth.lines.iter().all(|line| line.proven.is_some()));
        assert!(hurried.lines.iter().any(|line| line.proven.is_none()));
        for line in hurried.lines.iter().filter(|line| line.proven.is_some()) {
            assert!(
                truth.lines.iter().any(|it| (it.pv[0], it.proven) == (line.pv[0], line.proven))
            );
        }
    }

    #[test]
    fn a_sure_loss_does_not_speak_for_moves_that_the_rules_may_save() {
        let mut engine = Engine::new().unwrap();
        // The man's step loses most slowly, but the king's draws by the rule.
        let game = Game::new("B:WK13,K26:B7,K4".parse().unwrap()).with_quiet_ply_limit(3);
        let hurried = engine.search(&game, &Limits::move_time(Duration::ZERO));
        assert_eq!((hurried.lines[0].proven, hurried.proven), (Some(Wdl::Loss), None));
        assert_eq!(engine.search(&game, &Limits::depth(1)).proven, Some(Wdl::Draw));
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
            for Line { score, pv, .. } in &report.lines {
                let drawn = game.plies_to_draw(pv);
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
