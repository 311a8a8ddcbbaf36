//! One game: keeps the board and the clocks, and decides how it ends.

use std::time::{Duration, Instant};

use super::{
    adjudication::by_tables,
    clock::GameClock,
    event::MatchError,
    player::{ChosenMove, MoveRequest, Player, PlayerFault},
    provenance::{self, MACHINE},
    record::{GameRecord, PlayedMove, Termination, Usage, Winner},
    setup::GameNumber,
    tournament::Tournament,
};
use whilter_game::{
    ballots,
    rules::{Color, DrawRule, Game, Move, Outcome},
};

/// Runs games one after another, and keeps engines running from each to the next.
pub(super) struct Arbiter<'a> {
    plan: &'a Tournament,
    /// A place for each engine of the match.
    running: Vec<Option<Player>>,
}

/// A game in progress. Arrays hold Black's and then White's.
struct GameInPlay {
    game: Game,
    seats: [usize; 2],
    clocks: [Option<GameClock>; 2],
    moves: Vec<PlayedMove>,
    used: [Usage; 2],
}

impl GameInPlay {
    /// The request for a move in `game`, under the clocks as they are.
    fn turn<'a>(&self, plan: &'a Tournament, game: &'a Game) -> MoveRequest<'a> {
        let position = game.position();
        let color = position.turn();
        let engine = &plan.setup.engines[self.seats[color.index()]];
        let allowance = |color: Color| self.clocks[color.index()].map(|c| c.allowance(position));
        let timeout = plan.supervision.timeout;
        let patience = match self.clocks[color.index()] {
            // A library's clock is spent for it, so it is not to blame for an overrun.
            Some(clock) if engine.is_library() => {
                clock.flag_falls_after(position, Duration::ZERO) + timeout
            }
            Some(clock) => clock.flag_falls_after(position, plan.margin),
            None => timeout,
        };
        let limits = engine.limits;
        MoveRequest {
            game,
            limits,
            time: allowance(color),
            opponents_time: allowance(!color),
            patience,
        }
    }

    /// The game as it would be after `reply`, unless it would be over.
    fn after(&self, reply: Move) -> Option<Game> {
        let mut game = self.game.clone();
        let goes_on =
            game.outcome().is_none() && game.play(reply).is_ok() && game.outcome().is_none();
        goes_on.then_some(game)
    }
}

struct GameEnd {
    result: Winner,
    ending: Termination,
    reason: String,
}

impl<'a> Arbiter<'a> {
    pub(super) fn new(plan: &'a Tournament) -> Self {
        let running = plan.setup.engines.iter().map(|_| None).collect();
        Self { plan, running }
    }

    /// Plays a game to its end, or gives `None` if the match was interrupted.
    pub(super) fn play(&mut self, number: GameNumber) -> Result<Option<GameRecord>, MatchError> {
        let setup = &self.plan.setup;
        let ballots = &setup.openings.ballots;
        let ballot = &ballots[(setup.round(number) % ballots.len() as u64) as usize];
        let seats = setup.seats(number);
        self.clear_for(seats)?;
        let mut board = GameInPlay {
            game: ballot.clone(),
            seats,
            clocks: seats.map(|engine| setup.engines[engine].limits.time.map(GameClock::new)),
            moves: Vec::new(),
            used: Default::default(),
        };
        let verdict = match self.play_out(&mut board) {
            Ok(verdict) => Some(verdict),
            Err((color, failure)) => self.forfeit(&board, color, &failure),
        };
        let Some(GameEnd { result, ending, reason }) = verdict else { return Ok(None) };
        // The game is over, so an engine that cannot be stopped is only started afresh.
        for place in &mut self.running {
            place.take_if(|player| player.stop_pondering().is_err());
        }
        let [black, white] = seats.map(|engine| setup.engines[engine].name.clone());
        Ok(Some(GameRecord {
            game: number,
            black,
            white,
            result,
            ending,
            reason,
            opening: ballots::name(ballot),
            start: ballot.start().to_string(),
            ballot: ballot.moves().iter().map(Move::to_string).collect(),
            moves: board.moves,
            used: board.used,
            machine: Some(MACHINE.clone()),
        }))
    }

    /// Ends the engines that have no seat, which in a large tournament would hold most of the
    /// memory, and makes sure that those to be started are still the ones that were entered.
    fn clear_for(&mut self, seats: [usize; 2]) -> Result<(), MatchError> {
        for (index, (place, engine)) in
            self.running.iter_mut().zip(&self.plan.setup.engines).enumerate()
        {
            if !seats.contains(&index) {
                *place = None;
            } else if place.is_none() && provenance::is_replaced(engine) {
                return Err(MatchError::Replaced(engine.name.clone()));
            }
        }
        Ok(())
    }

    fn play_out(&mut self, board: &mut GameInPlay) -> Result<GameEnd, (Color, PlayerFault)> {
        for color in Color::ALL {
            let player = self.player(board.seats[color.index()]);
            player.and_then(Player::new_game).map_err(|failure| (color, failure))?;
        }
        loop {
            if let Some(verdict) = self.verdict(board) {
                return Ok(verdict);
            }
            let color = board.game.position().turn();
            self.take_turn(board, color).map_err(|failure| (color, failure))?;
        }
    }

    /// An engine's player, which is started if it is not running.
    fn player(&mut self, engine: usize) -> Result<&mut Player, PlayerFault> {
        let Tournament { setup, supervision, .. } = self.plan;
        Ok(match &mut self.running[engine] {
            Some(player) => player,
            place => place.insert(Player::start(&setup.engines[engine], supervision)?.0),
        })
    }

    fn take_turn(&mut self, board: &mut GameInPlay, color: Color) -> Result<(), PlayerFault> {
        let plan = self.plan;
        let side = color.index();
        let engine = &plan.setup.engines[board.seats[side]];
        let player = self.player(board.seats[side])?;
        let turn = board.turn(plan, &board.game);
        let can_lose_on_time = turn.time.is_some() && !engine.is_library();
        let asked = Instant::now();
        let choice = player.choose(&turn);
        let elapsed = choice.as_ref().map_or_else(|_| asked.elapsed(), |choice| choice.elapsed);
        let seconds = elapsed.as_micros() as f64 / 1e6;
        board.used[side].moves += 1;
        board.used[side].seconds += seconds;

        let ChosenMove { mv, expected, claims, .. } = choice.map_err(|failure| match failure {
            PlayerFault::Silence { waited, .. } if can_lose_on_time => PlayerFault::Time(waited),
            failure => failure,
        })?;
        debug_assert!(board.game.position().legal_moves().contains(&mv));
        let allowed =
            board.clocks[side].map(|it| it.flag_falls_after(board.game.position(), plan.margin));
        board.used[side].overruns += u64::from(allowed.is_some_and(|allowed| elapsed > allowed));
        board.game.push(mv);
        board.moves.push(PlayedMove { text: mv.to_string(), claims, seconds });
        if let Some(clock) = &mut board.clocks[side] {
            clock.charge(elapsed);
        }
        if let Some(game) = expected.filter(|_| engine.ponders).and_then(|reply| board.after(reply))
        {
            player.ponder(&board.turn(plan, &game));
        }
        Ok(())
    }

    /// How the game has ended, by the rules or else by adjudication.
    fn verdict(&self, board: &GameInPlay) -> Option<GameEnd> {
        let (result, ending, reason) = match board.game.outcome() {
            Some(Outcome::Win(color)) => {
                (color.into(), Termination::NoMove, format!("{} has no move", !color))
            }
            Some(Outcome::Draw(DrawRule::Repetition)) => {
                (Winner::Draw, Termination::Repetition, "third repetition".into())
            }
            Some(Outcome::Draw(DrawRule::NoProgress)) => {
                (Winner::Draw, Termination::NoProgress, "40-move rule".into())
            }
            None => return self.adjudicate(board),
        };
        Some(GameEnd { result, ending, reason })
    }

    fn adjudicate(&self, board: &GameInPlay) -> Option<GameEnd> {
        let Tournament { setup, tables, .. } = self.plan;
        let position = board.game.position();
        let (result, ending, judge) =
            match tables.as_ref().and_then(|tables| by_tables(tables, position)) {
                Some(result) => (result, Termination::Tables, "endgame tables"),
                None => (
                    setup.adjudication.by_scores(&board.moves, !position.turn())?,
                    Termination::Scores,
                    "engines' scores",
                ),
            };
        Some(GameEnd { result, ending, reason: format!("adjudicated by the {judge}") })
    }

    /// Gives the game to the other side, and ends the engine at fault so that it starts afresh.
    fn forfeit(
        &mut self,
        board: &GameInPlay,
        color: Color,
        failure: &PlayerFault,
    ) -> Option<GameEnd> {
        let engine = board.seats[color.index()];
        self.running[engine] = None;
        let ending = match failure {
            PlayerFault::Start(_) | PlayerFault::Crash(_) => Termination::Crash,
            PlayerFault::Silence { .. } => Termination::Silence,
            PlayerFault::Time(_) => Termination::Time,
            PlayerFault::IllegalMove { .. } => Termination::IllegalMove,
            PlayerFault::Interrupted => return None,
        };
        let reason = format!("{} {failure}", self.plan.setup.engines[engine].name);
        Some(GameEnd { result: (!color).into(), ending, reason })
    }
}
