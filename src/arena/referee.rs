//! One game: keeps the board and the clocks, and decides how it ends.

use std::time::{Duration, Instant};

use super::{
    adjudication::by_tables,
    clock::Clock,
    player::{self, Failure, Player, Turn, process::Supervision},
    record::{Ending, GameRecord, PlayedMove, Usage, Winner},
    setup::{GameNumber, Schedule, Setup},
};
use crate::{
    ballots,
    rules::{Color, DrawRule, Game, Move, Outcome, QUIET_PLY_LIMIT},
    tablebase::Tablebases,
};

/// What every game of a match is played under.
pub(crate) struct Conditions {
    pub(crate) setup: Setup,
    pub(crate) ballots: Vec<Game>,
    /// The tables that end games, if any do.
    pub(crate) tables: Option<Tablebases>,
    /// How far a clock may run over before the game is lost.
    pub(crate) margin: Duration,
    pub(crate) supervision: Supervision,
}

/// Runs games one after another, and keeps engines running from each to the next.
pub(super) struct Referee<'a> {
    conditions: &'a Conditions,
    schedule: Schedule,
    /// A place for each engine of the match.
    running: Vec<Option<Box<dyn Player>>>,
}

/// A game in progress. Arrays hold Black's and then White's.
struct Board {
    game: Game,
    seats: [usize; 2],
    clocks: [Option<Clock>; 2],
    moves: Vec<PlayedMove>,
    used: [Usage; 2],
}

struct Verdict {
    result: Winner,
    ending: Ending,
    reason: String,
}

impl<'a> Referee<'a> {
    pub(super) fn new(conditions: &'a Conditions) -> Self {
        let running = conditions.setup.engines.iter().map(|_| None).collect();
        Self { conditions, schedule: conditions.setup.schedule(), running }
    }

    /// Plays a game to its end, or gives `None` if the match was interrupted.
    pub(super) fn play(&mut self, number: GameNumber) -> Option<GameRecord> {
        let Conditions { setup, ballots, .. } = self.conditions;
        let ballot = &ballots[(self.schedule.round(number) % ballots.len() as u64) as usize];
        let seats = self.schedule.seats(number);
        let mut board = Board {
            game: ballot.clone(),
            seats,
            clocks: seats.map(|engine| setup.engines[engine].limits.time.map(Clock::new)),
            moves: Vec::new(),
            used: Default::default(),
        };
        let Verdict { result, ending, reason } = match self.play_out(&mut board) {
            Ok(verdict) => verdict,
            Err((color, failure)) => self.forfeit(&board, color, &failure)?,
        };
        let [black, white] = seats.map(|engine| setup.engines[engine].name.clone());
        Some(GameRecord {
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
        })
    }

    fn play_out(&mut self, board: &mut Board) -> Result<Verdict, (Color, Failure)> {
        // In a large tournament, idle engines would hold most of the memory.
        for (engine, place) in self.running.iter_mut().enumerate() {
            place.take_if(|_| !board.seats.contains(&engine));
        }
        for color in Color::ALL {
            let player = self.player(board.seats[color.index()]);
            player.and_then(|player| player.new_game()).map_err(|failure| (color, failure))?;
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
    fn player(&mut self, engine: usize) -> Result<&mut dyn Player, Failure> {
        let Conditions { setup, supervision, .. } = self.conditions;
        Ok(match &mut self.running[engine] {
            Some(player) => player.as_mut(),
            place => place.insert(player::start(&setup.engines[engine], supervision)?.0).as_mut(),
        })
    }

    fn take_turn(&mut self, board: &mut Board, color: Color) -> Result<(), Failure> {
        let Conditions { setup, margin, supervision, .. } = self.conditions;
        let (side, position) = (color.index(), board.game.position());
        let player = self.player(board.seats[side])?;
        let allowance = |color: Color| board.clocks[color.index()].map(|c| c.allowance(position));
        let turn = Turn {
            game: &board.game,
            limits: &setup.engines[board.seats[side]].limits,
            time: allowance(color),
            opponents_time: allowance(!color),
            patience: match board.clocks[side] {
                Some(clock) if player.keeps_its_clock() => {
                    clock.flag_falls_after(position, *margin)
                }
                Some(clock) => {
                    clock.flag_falls_after(position, Duration::ZERO) + supervision.timeout
                }
                None => supervision.timeout,
            },
        };
        let asked = Instant::now();
        let choice = player.choose(&turn);
        let elapsed = choice.as_ref().map_or_else(|_| asked.elapsed(), |choice| choice.elapsed);
        let seconds = elapsed.as_micros() as f64 / 1e6;
        board.used[side].moves += 1;
        board.used[side].seconds += seconds;

        let choice = match choice {
            Err(Failure::Silence { waited, .. })
                if turn.time.is_some() && player.keeps_its_clock() =>
            {
                Err(Failure::Time(waited))
            }
            choice => choice,
        }?;
        board.game.play(choice.mv).map_err(|error| Failure::IllegalMove(error.to_string()))?;
        board.moves.push(PlayedMove {
            text: choice.mv.to_string(),
            claims: choice.claims,
            seconds,
        });
        if let Some(clock) = &mut board.clocks[side] {
            clock.charge(elapsed);
        }
        Ok(())
    }

    /// How the game has ended, by the rules or else by adjudication.
    fn verdict(&self, board: &Board) -> Option<Verdict> {
        let (result, ending, reason) = match board.game.outcome() {
            Some(Outcome::Win(color)) => {
                (color.into(), Ending::NoMove, format!("{} has no move", !color))
            }
            Some(Outcome::Draw(DrawRule::Repetition)) => {
                (Winner::Draw, Ending::Repetition, "third repetition".into())
            }
            Some(Outcome::Draw(DrawRule::NoProgress)) => (
                Winner::Draw,
                Ending::NoProgress,
                format!("{QUIET_PLY_LIMIT} plies without progress"),
            ),
            None => return self.adjudicate(board),
        };
        Some(Verdict { result, ending, reason })
    }

    fn adjudicate(&self, board: &Board) -> Option<Verdict> {
        let Conditions { setup, tables, .. } = self.conditions;
        let position = board.game.position();
        let (result, ending, judge) =
            match tables.as_ref().and_then(|tables| by_tables(tables, position)) {
                Some(result) => (result, Ending::Tables, "endgame tables"),
                None => (
                    setup.adjudication.by_scores(&board.moves, !position.turn())?,
                    Ending::Scores,
                    "engines' scores",
                ),
            };
        Some(Verdict { result, ending, reason: format!("adjudicated by the {judge}") })
    }

    /// Gives the game to the other side, and ends the engine at fault so that it starts afresh.
    fn forfeit(&mut self, board: &Board, color: Color, failure: &Failure) -> Option<Verdict> {
        let engine = board.seats[color.index()];
        self.running[engine] = None;
        let ending = match failure {
            Failure::Start(_) | Failure::Crash(_) => Ending::Crash,
            Failure::Silence { .. } => Ending::Silence,
            Failure::Time(_) => Ending::Time,
            Failure::IllegalMove(_) => Ending::IllegalMove,
            Failure::Interrupted => return None,
        };
        let reason = format!("{} {failure}", self.conditions.setup.engines[engine].name);
        Some(Verdict { result: (!color).into(), ending, reason })
    }
}
