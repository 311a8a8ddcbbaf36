//! Progress within the draw rules, of which the tables know nothing.

use std::{iter, time::Duration};

use super::{Conversions, Halt, HasTime, RankedMove, listed::UNLISTED_PLIES};
use crate::{
    Tablebases,
    value::{Cell, Wdl},
};
use whilter_game::rules::{Position, QUIET_PLY_LIMIT};

/// With distances and little time, the depths to conversion are left out while the main line has this many plies
/// to spare. Another defence may stall for longer, but is seen when it is played.
const MARGIN: u32 = 16;

/// Without distances, any win will do that converts within this many plies of the last conversion.
/// The soonest is often ugly: it may give away every piece that it can spare.
const LEEWAY: u32 = 24;

/// Where a move converts at once, the leeway is worth only steps of work as short as this.
const SHORT_STEP: Duration = Duration::from_micros(300);

/// With less time than this for a move, the main line stands for every defence.
const AMPLE_TIME: Duration = Duration::from_secs(1);

/// Keeps the losing moves that put off conversion for longest. If none does so for long, a search
/// defends better: the longest may be to give a piece away.
fn hold_out(moves: &mut [RankedMove]) {
    if moves.iter().any(|ranked| ranked.conversion > Some(UNLISTED_PLIES + 2)) {
        let longest = moves.iter().map(RankedMove::pace).max();
        moves.iter_mut().for_each(|ranked| ranked.is_off_pace = Some(ranked.pace()) < longest);
    }
}

/// What a game's history allows.
pub(super) struct History<'a> {
    tables: &'a Tablebases,
    root: Position,
    /// The positions that can recur, ending with the root.
    recent: &'a [Position],
    /// The plies within which a capture, a man's step or the end must come.
    plies_left: u32,
    /// The positions that draw if they occur once more.
    seen_twice: Vec<Position>,
}

impl<'a> History<'a> {
    /// `recent` are the positions that can recur, ending with the current one.
    pub(super) fn new(tables: &'a Tablebases, recent: &'a [Position], quiet_plies: usize) -> Self {
        // Older positions cannot matter: after that many plies every king's step draws anyway.
        let recent = &recent[recent.len().saturating_sub(QUIET_PLY_LIMIT + 1)..];
        let repeated = (0..recent.len()).filter(|&nth| recent[..nth].contains(&recent[nth]));
        Self {
            tables,
            root: recent[recent.len() - 1],
            recent,
            plies_left: QUIET_PLY_LIMIT.saturating_sub(quiet_plies).max(1) as u32,
            seen_twice: repeated.map(|nth| recent[nth]).collect(),
        }
    }

    /// Marks those of `moves`, which are in table order, that the rules turn into draws, and
    /// those that make too little progress. What comes after the best `lines` may be left as it is.
    pub(super) fn judge(
        &self,
        moves: &mut [RankedMove],
        lines: usize,
        conversions: &mut Conversions,
        has_time: HasTime,
    ) {
        for ranked in moves.iter_mut() {
            let after = self.root.play(ranked.mv);
            let is_step = self.root.is_reversible(ranked.mv) && after.has_move();
            ranked.conversion = (!is_step).then_some(1);
            if is_step && (self.plies_left == 1 || self.seen_twice.contains(&after)) {
                ranked.drawn_by_rule = true;
                ranked.swindle_chances = [0; 2];
            }
            ranked.drawn_by_rule |= !is_step
                && ranked.cell != Cell::DRAW
                && conversions.lists.is_out_of_reach(self.tables, &after, has_time);
        }
        let wins = moves.partition_point(|ranked| ranked.cell > Cell::DRAW);
        let first_loss = moves.partition_point(|ranked| ranked.cell >= Cell::DRAW);
        self.judge_decided(&mut moves[..wins], lines, conversions, has_time);
        // Where a move holds, only a history gives the rules a say in the losses.
        if first_loss == 0 || first_loss < lines && self.played() > 0 {
            // Any loss may be the one that the rules save.
            self.judge_decided(&mut moves[first_loss..], usize::MAX, conversions, has_time);
        }
    }

    /// The same for moves that all win, or all lose.
    fn judge_decided(
        &self,
        moves: &mut [RankedMove],
        lines: usize,
        conversions: &mut Conversions,
        has_time: HasTime,
    ) {
        let Some(&best) = moves.first() else { return };
        let is_win = best.cell.wdl() == Wdl::Win;
        let is_measured = best.cell.plies().is_some();
        let converts = |ranked: &RankedMove| ranked.conversion.is_some() && !ranked.drawn_by_rule;
        let is_safe = |ranked: &RankedMove| converts(ranked) || self.surely_fits(ranked, has_time);
        let deciding = if is_measured { lines } else { usize::MAX };
        if moves.iter().take(deciding).all(is_safe) {
            return;
        }

        let is_needed = !is_win || is_measured || !moves.iter().any(converts);
        let has_time = |time| (is_needed || time < SHORT_STEP) && has_time(time);
        let steps = moves.iter_mut().filter(|ranked| ranked.conversion.is_none());
        let mut steps = Vec::from_iter(steps);
        let is_listed = self.consult_lists(&mut steps, conversions);
        if is_listed != Some(true) {
            self.consult_solver(&mut steps, (is_win, is_measured), conversions, &has_time);
        }
        // The short search knows of no repetition either.
        let may_search = is_listed.is_some_and(|settled| settled || self.seen_twice.is_empty());
        if may_search && is_needed && !is_measured {
            // Without time, those that are not listed stay equal, and the engine's search chooses.
            let _ = self.find_soonest(&mut steps, is_win, conversions, &has_time);
        }
        for ranked in steps {
            ranked.is_in_doubt = self.leaves_doubt(ranked, &has_time);
            ranked.is_delayed = !ranked.drawn_by_rule && self.bars_best_play(ranked);
        }
        // The quickest win stands for as long as it fits.
        if is_win && !(is_measured && converts(&moves[0])) {
            self.hurry(moves, is_measured);
        } else if !is_win && !is_measured {
            hold_out(moves);
        }
    }

    /// Gives the kings' `steps` the depths that the files list, if there are such files. Says whether
    /// that settles what the draw rules do to them. The files know of no repetition, and may be a
    /// few plies out.
    fn consult_lists(
        &self,
        steps: &mut [&mut RankedMove],
        conversions: &mut Conversions,
    ) -> Option<bool> {
        let mut depth =
            |position: &Position, value| conversions.lists.plies(self.tables, position, value);
        let mut nearest_barred = u32::MAX;
        for position in &self.seen_twice {
            let value = self.tables.result(position).ok().filter(|&value| value != Wdl::Draw);
            let plies = value.and_then(|value| depth(position, value));
            nearest_barred =
                plies.map_or(nearest_barred, |plies| nearest_barred.min(*plies.start()));
        }
        let mut is_settled = true;
        for ranked in steps.iter_mut().filter(|ranked| !ranked.drawn_by_rule) {
            let plies = depth(&self.root.play(ranked.mv), -ranked.cell.wdl())?;
            let is_clear = *plies.end() < self.plies_left && *plies.end() <= nearest_barred;
            ranked.conversion = is_clear.then_some(plies.end() + 1);
            ranked.drawn_by_rule = *plies.start() >= self.plies_left;
            is_settled &= is_clear || ranked.drawn_by_rule;
        }
        Some(is_settled)
    }

    /// Gives them the depths that there is time to work out, with the repetitions barred.
    fn consult_solver(
        &self,
        steps: &mut [&mut RankedMove],
        (is_win, is_measured): (bool, bool),
        conversions: &mut Conversions,
        has_time: HasTime,
    ) {
        let winner = if is_win { self.root.turn() } else { !self.root.turn() };
        let horizon = self.plies_left - 1;
        let barred = (&self.seen_twice[..], is_win && !is_measured);
        let solver = conversions.solve(self.tables, &self.root, winner, barred, horizon, has_time);
        for ranked in steps {
            let after = self.root.play(ranked.mv);
            let plies = match solver {
                Some(solver) => solver.plies(&after),
                None => (is_win && after.has_capture() && !ranked.drawn_by_rule).then_some(1),
            };
            let found = plies.filter(|&plies| plies <= horizon).map(|plies| plies + 1);
            ranked.conversion = found.or(ranked.conversion);
            let is_sure = solver.is_some_and(|solver| solver.is_sure_of(horizon));
            ranked.drawn_by_rule |= is_sure && ranked.conversion.is_none();
        }
    }

    /// Searches the steps whose depths are too short to be listed: the winner's until one converts,
    /// and the loser's until each does.
    fn find_soonest(
        &self,
        steps: &mut [&mut RankedMove],
        is_win: bool,
        conversions: &mut Conversions,
        has_time: HasTime,
    ) -> Result<(), Halt> {
        let near = &mut conversions.near;
        let is_short = |it: &RankedMove| it.conversion.is_none_or(|it| it <= UNLISTED_PLIES + 2);
        for plies in 2..=self.plies_left.min(UNLISTED_PLIES + 1) {
            for ranked in steps.iter_mut().filter(|it| !it.drawn_by_rule && is_short(it)) {
                let after = self.root.play(ranked.mv);
                let is_forced = match ranked.conversion {
                    Some(known) if known <= plies => true,
                    _ if is_win => {
                        near.converts(self.tables, (&self.root, ranked.mv), plies, has_time)?
                    }
                    _ => near.can_convert(self.tables, &after, plies - 1, has_time)?,
                };
                if is_forced {
                    ranked.conversion = Some(ranked.conversion.map_or(plies, |it| it.min(plies)));
                    if is_win {
                        return Ok(());
                    }
                }
            }
        }
        Ok(())
    }

    /// Whether a draw rule is near, and nothing says yet what it does to a move.
    fn leaves_doubt(&self, ranked: &RankedMove, has_time: HasTime) -> bool {
        let is_near = self.played() >= LEEWAY || !self.seen_twice.is_empty();
        let is_open = !ranked.drawn_by_rule && ranked.conversion.is_none();
        is_near && is_open && !self.surely_fits(ranked, has_time)
    }

    /// The plies since the last conversion.
    fn played(&self) -> u32 {
        QUIET_PLY_LIMIT as u32 - self.plies_left
    }

    /// Keeps the winning moves that lead to conversion soon enough.
    fn hurry(&self, moves: &mut [RankedMove], must_be_soonest: bool) {
        let winning = moves.iter().filter(|ranked| !ranked.drawn_by_rule);
        let soonest = winning.filter_map(|ranked| ranked.conversion).min();
        // The soonest way never comes back to a position, so no third occurrence can block it.
        let has_slack = !must_be_soonest && self.seen_twice.is_empty();
        let is_new = |position: Position| !self.recent.contains(&position);
        // A repetition that the loser makes could outdate the work on the depths too.
        let stays_new = |mv| {
            let after = self.root.play(mv);
            is_new(after) && after.legal_moves().into_iter().all(|it| is_new(after.play(it)))
        };
        let can_stay_new = moves.iter().any(|ranked| stays_new(ranked.mv));
        for ranked in moves {
            let is_in_time = ranked.conversion.is_some_and(|plies| self.played() + plies <= LEEWAY);
            let is_leisurely = has_slack && is_in_time && stays_new(ranked.mv);
            ranked.is_off_pace = match soonest {
                Some(_) => ranked.conversion != soonest && !is_leisurely,
                None if can_stay_new => !stays_new(ranked.mv),
                None => !is_new(self.root.play(ranked.mv)),
            };
        }
    }

    /// Whether a king's step has a known distance that the rules leave as it is.
    fn surely_fits(&self, ranked: &RankedMove, has_time: HasTime) -> bool {
        let Some(plies) = ranked.cell.plies() else { return false };
        // Best play only ever shortens the distance, so it meets no position that is farther.
        let is_ahead = |position| {
            let distance = self.tables.probe(position).and_then(|probe| probe.plies);
            distance.is_some_and(|distance| distance < plies)
        };
        let may_guess = || self.played() == 0 || !has_time(AMPLE_TIME);
        let is_in_time = plies <= self.plies_left
            || may_guess() && self.stall(self.root.play(ranked.mv)) + MARGIN <= self.plies_left;
        is_in_time && !self.seen_twice.iter().any(is_ahead)
    }

    /// Whether a rule draws the line that a king's step has its distance from.
    fn bars_best_play(&self, ranked: &RankedMove) -> bool {
        let line = iter::once(ranked.mv).chain(self.tables.best_play(self.root.play(ranked.mv)));
        let steps = line.scan(self.root, |position, mv| {
            let is_step = position.is_reversible(mv);
            *position = position.play(mv);
            (is_step && position.has_move()).then_some(*position)
        });
        let is_drawn =
            |(position, ply)| ply >= self.plies_left || self.seen_twice.contains(&position);
        ranked.cell.plies().is_some() && steps.zip(1..).any(is_drawn)
    }

    /// The kings' steps in a row, counting the one that led to `after`, if the winner plays for the
    /// quickest win and the loser for the slowest loss, and each takes a step whenever one will do.
    fn stall(&self, after: Position) -> u32 {
        let step = |&(position, cell): &(Position, Cell)| {
            let steps = position.legal_moves().into_iter().filter(|&mv| position.is_reversible(mv));
            let quiet = steps.map(|mv| position.play(mv)).filter(|next| !next.has_capture());
            let valued = quiet.filter_map(|next| Some((next, self.tables.cell(&next).ok()?)));
            let best = valued.min_by_key(|&(_, next)| next);
            best.filter(|(_, next)| cell < Cell::DRAW || next.before() == cell)
        };
        let line = iter::successors(self.tables.cell(&after).ok().map(|cell| (after, cell)), step);
        line.take(QUIET_PLY_LIMIT).count() as u32
    }
}
