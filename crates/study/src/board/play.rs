//! A game in play. The page keeps a list of all that the players did, and this replays it.

use std::time::Duration;

use serde::{Deserialize, Serialize};

use super::{
    Answer, Call, GameTree, Path, Played, Refusal,
    RefusalKind::Conflict,
    position::{opening_in_words, outcome_in_words},
};
use whilter_game::{
    notation::pdn::{GameResult, Item, Record, forfeit_in_words},
    rules::{
        Color, Move, Outcome, Square,
        laws::{Act, Choice, Ending, GRACE, OutOfOrder, Referee, Ruling, color_by_lot},
    },
};

/// A game as the page keeps it. Browsers store this shape, so a change needs a version in `upgrade.js`.
#[derive(Deserialize)]
#[cfg_attr(test, derive(ts_rs::TS))]
pub(super) struct GameState {
    opening: Path,
    laws: bool,
    /// The first player's colour, if it was chosen and not left to the lot.
    color: Option<Color>,
    pub(super) lot: u32,
    /// The games of the match before this one.
    pub(super) round: u32,
    deeds: Vec<Signed>,
}

#[derive(Deserialize)]
#[cfg_attr(test, derive(ts_rs::TS))]
struct Signed {
    by: Color,
    #[serde(flatten)]
    action: Action,
}

/// An [`Act`] under the laws, or one of the ways to end a game that they do not govern.
#[derive(Deserialize, Serialize)]
#[cfg_attr(test, derive(ts_rs::TS))]
#[serde(tag = "kind", rename_all = "lowercase")]
pub(super) enum Action {
    Move { route: Vec<u32> },
    Touch { square: u32 },
    Arrange { begin: bool },
    Huff { square: u32 },
    Compel,
    Stand,
    Delay { milliseconds: u64 },
    Resign,
    Flag,
    Draw,
}

impl From<Move> for Action {
    fn from(mv: Move) -> Self {
        Self::Move { route: mv.route().map(|square| square.number().into()).collect() }
    }
}

impl From<Choice> for Action {
    fn from(choice: Choice) -> Self {
        match choice {
            Choice::Huff(square) => Self::Huff { square: square.number().into() },
            Choice::Compel => Self::Compel,
            Choice::LetStand => Self::Stand,
        }
    }
}

/// A game's state, replayed.
pub(super) struct Replay {
    pub(super) referee: Referee,
    laws: bool,
    /// The square whose piece has just cost a caution.
    caution: Option<u32>,
    /// A result that the referee had no part in, and its cause.
    settled: Option<(GameResult, String)>,
}

impl GameState {
    pub(super) fn first_player(&self) -> Color {
        self.color.filter(|_| !self.laws).unwrap_or(color_by_lot(self.lot, self.round))
    }

    pub(super) fn replay(&self) -> Answer<Replay> {
        let referee = Referee::new(self.opening.game()?);
        let mut replay = Replay { referee, laws: self.laws, caution: None, settled: None };
        self.deeds.iter().try_for_each(|signed| replay.follow(signed.by, &signed.action))?;
        Ok(replay)
    }
}

impl Replay {
    fn follow(&mut self, player: Color, action: &Action) -> Answer<()> {
        self.ensure_in_play()?;
        let square = |number: &u32| {
            Square::new(*number).ok_or_else(|| Refusal::bad(format!("there is no square {number}")))
        };
        let mut settle = |result, cause| {
            self.settled = Some((result, cause));
            Ok(())
        };
        let loss = GameResult::from(Outcome::Win(!player));
        let act = match action {
            Action::Resign => return settle(loss, format!("{player} resigned")),
            Action::Flag => return settle(loss, format!("{player} ran out of time")),
            Action::Draw => return settle(GameResult::Draw, "A draw was agreed".to_owned()),
            Action::Move { route } => {
                Act::Play(route.iter().map(square).collect::<Result<_, _>>()?)
            }
            _ if !self.laws => return Err(Refusal::bad("that needs the Standard Laws")),
            Action::Touch { square: number } => Act::Touch(square(number)?),
            Action::Arrange { begin: true } => Act::BeginArranging,
            Action::Arrange { begin: false } => Act::EndArranging,
            Action::Huff { square: number } => Act::Choose(Choice::Huff(square(number)?)),
            Action::Compel => Act::Choose(Choice::Compel),
            Action::Stand => Act::Choose(Choice::LetStand),
            Action::Delay { milliseconds } => Act::Delay(Duration::from_millis(*milliseconds)),
        };
        let ruling = self.referee.rule(player, act)?;
        self.caution = match (ruling, action) {
            (Ruling::Caution, Action::Touch { square }) => Some(*square),
            _ => None,
        };
        if !self.laws && ruling != Ruling::InOrder {
            return Err(Refusal::bad(format!(
                "the move is illegal in {}",
                self.referee.position()
            )));
        }
        Ok(())
    }

    pub(super) fn ensure_in_play(&self) -> Answer<()> {
        self.ending().map_or(Ok(()), |_| Err(Conflict.because(OutOfOrder::GameOver)))
    }

    fn ending(&self) -> Option<(GameResult, String)> {
        self.settled.clone().or_else(|| {
            let ending = self.referee.ending()?;
            let cause = match ending {
                Ending::Played(outcome) => outcome_in_words(outcome, self.referee.position()),
                Ending::Forfeit(..) => forfeit_in_words(&self.referee)?,
            };
            Some((ending.into(), cause))
        })
    }

    fn record(&self) -> Record {
        let mut record = Record::from(&self.referee);
        if let Some((result, cause)) = &self.settled {
            record.set_tag("Result", result.as_pdn());
            record.main.items.push(Item::Comment(cause.clone()));
        }
        record
    }
}

/// What a game's state comes to.
#[derive(Serialize)]
#[cfg_attr(test, derive(ts_rs::TS))]
pub(super) struct View {
    /// How many actions there have been.
    deeds: usize,
    /// The first player's colour.
    player: Color,
    turn: Color,
    game: GameTree,
    opening: String,
    moves: Vec<Played>,
    choices: Vec<Action>,
    touched: Option<u8>,
    arranging: bool,
    compelled: bool,
    /// The square whose piece has just cost a caution.
    caution: Option<u32>,
    cautioned: Vec<Color>,
    /// The milliseconds before time is called, and those after.
    allowed: u64,
    grace: u64,
    ending: Option<End>,
}

#[derive(Serialize)]
#[cfg_attr(test, derive(ts_rs::TS))]
struct End {
    result: &'static str,
    cause: String,
}

pub(super) fn describe(_: &Call, state: GameState) -> Answer<View> {
    let replay = state.replay()?;
    let referee = &replay.referee;
    let position = referee.position();
    let moves = if state.laws { referee.possible_moves() } else { referee.proper_moves() };
    let cautioned = Color::ALL.into_iter().filter(|&it| referee.is_cautioned(it));
    Ok(View {
        deeds: state.deeds.len(),
        player: state.first_player(),
        turn: position.turn(),
        game: GameTree::new(replay.record()),
        opening: opening_in_words(referee.game()),
        moves: Played::each(position, &moves),
        choices: referee.choices().into_iter().map(Action::from).collect(),
        touched: referee.touched().map(Square::number),
        arranging: referee.is_arranging(position.turn()),
        compelled: referee.compelled_lapse().is_some(),
        caution: replay.caution,
        cautioned: cautioned.collect(),
        allowed: referee.time_allowed().as_millis() as u64,
        grace: GRACE.as_millis() as u64,
        ending: replay.ending().map(|(result, cause)| End { result: result.as_pdn(), cause }),
    })
}
