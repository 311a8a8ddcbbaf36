//! The best play from a position that the tables need not cover.
//!
//! The engine proposes each move. In a proven position the line takes only what the prover then
//! bears out, so it may be shorter, and have fewer stars, than the truth.

use std::{borrow::BorrowMut, convert::Infallible};

use whilter_engine::{Control, Engine, Limits, Line};
use whilter_game::rules::{Game, Move};
use whilter_tables::Wdl;

use super::{AnnotatedLine, Proof, Prover, Try, line::Choice, share_of};

/// A line that has not reached the tables by then ends, unless a capture is due.
const SEARCHED_PLIES: usize = 20;
/// Each search and each proof along a line gets one of so many shares of the limits.
const QUESTIONS: u32 = 40;
/// What each gets if there are no limits.
const UNLIMITED_NODES: u64 = 1_000_000;

impl<E: BorrowMut<Engine>> Prover<E> {
    /// The play that bears out `proof`, or that of its estimate. Beyond the tables, it takes about
    /// as much of `limits` as the proof may.
    ///
    /// ```
    /// use whilter_engine::{Control, Limits, Options};
    /// use whilter_study::prove::Prover;
    ///
    /// let (mut prover, limits) = (Prover::new(&Options::default())?, Limits::nodes(1_000_000));
    /// let proof = prover.prove(&"W:W31,27,19:B17,12,5".parse()?, &limits);
    /// let line = prover.best_play(&proof, &limits, &Control::new());
    /// assert_eq!((line.pv.first().copied(), line.estimated), (proof.best, false));
    /// # Ok::<(), Box<dyn std::error::Error>>(())
    /// ```
    pub fn best_play(
        &mut self,
        proof: &Proof,
        limits: &Limits,
        control: &Control,
    ) -> AnnotatedLine {
        let mut limits = share_of(limits, QUESTIONS);
        if !limits.is_bounded() {
            limits.nodes = Some(UNLIMITED_NODES);
        }
        let mut player = LinePlayer { prover: self, proof, limits, control };
        let Ok(line) =
            AnnotatedLine::follow(&proof.position, |game| Ok::<_, Infallible>(player.choose(game)));
        AnnotatedLine { estimated: proof.value().is_none(), ..line }
    }
}

struct LinePlayer<'a, E> {
    prover: &'a mut Prover<E>,
    proof: &'a Proof,
    /// For one question.
    limits: Limits,
    control: &'a Control,
}

impl<E: BorrowMut<Engine>> LinePlayer<'_, E> {
    fn choose(&mut self, game: &Game) -> Option<Choice> {
        let (position, plies) = (game.position(), game.moves().len());
        if self.control.is_stopped() {
            return None;
        } else if let Some(tables) = self.prover.tables_for(position)
            && let Ok(choice) = Choice::from_tables(&tables, game, &mut self.prover.conversions)
        {
            return choice;
        } else if plies >= SEARCHED_PLIES && !position.has_capture() {
            return None;
        }
        match self.proof.value() {
            Some(value) => self.proven(game, if plies.is_multiple_of(2) { value } else { -value }),
            None => self.estimated(game),
        }
    }

    fn estimated(&mut self, game: &Game) -> Option<Choice> {
        let (best, score) = match self.proof.estimate.filter(|_| game.moves().is_empty()) {
            Some(estimate) => (estimate.mv, estimate.score),
            None => self.best_line(game).map(|line| (line.pv[0], line.score))?,
        };
        let rivals = self.rivals(game, best);
        let attempt = |line: &Line| {
            let (ply, value) = (game.moves().len() + 1, line.score.likely_result());
            Some(Try { ply, mv: line.pv[0], value, refutation: *line.pv.get(1)? })
        };
        // A win that takes a longer search than the rivals had may not be the only one.
        let alone = Limits { search_moves: vec![best], ..self.limits.clone() };
        let seen = self.search(&Game::new(*game.position()), alone).first()?.score.min(score);
        let is_only = rivals.first().is_some_and(|rival| seen.is_only_move(rival.score));
        let tries = is_only.then(|| rivals.iter().filter_map(attempt).collect());
        Some(Choice { best, value: score.likely_result(), tries })
    }

    fn proven(&mut self, game: &Game, value: Wdl) -> Option<Choice> {
        let given = self.proof.best.filter(|_| game.moves().is_empty());
        let best = given.or_else(|| self.proven_move(game, value))?;
        let tries = (value != Wdl::Loss).then(|| self.proven_tries(game, best, value)).flatten();
        Some(Choice { best, value, tries })
    }

    /// The engine's move if it keeps `value`, since it makes progress where a proof's need not.
    fn proven_move(&mut self, game: &Game, value: Wdl) -> Option<Move> {
        let (position, mv) = (game.position(), self.best_line(game)?.pv[0]);
        let Self { prover, limits, control, .. } = self;
        if value == Wdl::Loss
            || position.distinct_moves().len() == 1
            || prover.keeps(&position.play(mv), value, limits, control) == Some(true)
        {
            return Some(mv);
        }
        let proof = prover.prove_with(position, limits, control, |_| {});
        proof.best.filter(|_| proof.at_least == value)
    }

    /// `None` unless every other move is proven to fail. Only those whose value is known are given.
    fn proven_tries(&mut self, game: &Game, best: Move, value: Wdl) -> Option<Vec<Try>> {
        let rivals = self.rivals(game, best);
        (rivals.first()?.score.likely_result() < value).then_some(())?;
        let mut tries = Vec::new();
        for mv in rivals.iter().map(|line| line.pv[0]) {
            let after = game.position().play(mv);
            let reply = self.prover.prove_with(&after, &self.limits, self.control, |_| {});
            (-reply.at_least < value).then_some(())?;
            let (ply, known) = (game.moves().len() + 1, reply.value().zip(reply.best));
            tries.extend(known.map(|(theirs, refutation)| Try {
                ply,
                mv,
                value: -theirs,
                refutation,
            }));
        }
        Some(tries)
    }

    fn best_line(&mut self, game: &Game) -> Option<Line> {
        self.search(game, Limits { lines: Some(1), ..self.limits.clone() }).into_iter().next()
    }

    /// Every move but `best`, best first, whatever came before the position.
    fn rivals(&mut self, game: &Game, best: Move) -> Vec<Line> {
        let mut search_moves = game.position().distinct_moves().to_vec();
        search_moves.retain(|mv| !mv.is_same(best));
        if search_moves.is_empty() {
            return Vec::new();
        }
        let limits =
            Limits { lines: Some(search_moves.len()), search_moves, ..self.limits.clone() };
        self.search(&Game::new(*game.position()), limits)
    }

    fn search(&mut self, game: &Game, limits: Limits) -> Vec<Line> {
        let engine: &mut Engine = self.prover.engine.borrow_mut();
        engine.search_with(game, &limits, self.control, |_| {}).lines
    }
}
