//! A game in play. The page keeps a list of all that the players did, and this replays it.

use std::time::Duration;

use axum::http::StatusCode;
use serde::{Deserialize, Serialize};

use super::{
    Answer, Call, Path, Played, Refusal,
    position::{opening_in_words, outcome_in_words},
};
use crate::report::json;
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
pub(super) struct Sheet {
    opening: Path,
    laws: bool,
    /// The first player's colour, if it was chosen and not left to the lot.
    color: Option<json::Color>,
    pub(super) lot: u32,
    /// The games of the match before this one.
    pub(super) round: u32,
    deeds: Vec<Signed>,
}

#[derive(Deserialize)]
#[cfg_attr(test, derive(ts_rs::TS))]
struct Signed {
    by: json::Color,
    #[serde(flatten)]
    deed: Deed,
}

/// An [`Act`] under the laws, or one of the ways to end a game that they do not govern.
#[derive(Deserialize, Serialize)]
#[cfg_attr(test, derive(ts_rs::TS))]
#[serde(tag = "kind", rename_all = "lowercase")]
pub(super) enum Deed {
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

impl From<Move> for Deed {
    fn from(mv: Move) -> Self {
        Self::Move { route: mv.route().map(|square| square.number().into()).collect() }
    }
}

impl From<Choice> for Deed {
    fn from(choice: Choice) -> Self {
        match choice {
            Choice::Huff(square) => Self::Huff { square: square.number().into() },
            Choice::Compel => Self::Compel,
            Choice::LetStand => Self::Stand,
        }
    }
}

/// A sheet, replayed.
pub(super) struct Table {
    pub(super) referee: Referee,
    laws: bool,
    /// The square whose piece has just cost a caution.
    caution: Option<u32>,
    /// A result that the referee had no part in, and its cause.
    settled: Option<(GameResult, String)>,
}

impl Sheet {
    pub(super) fn first_player(&self) -> Color {
        self.color.filter(|_| !self.laws).map_or(color_by_lot(self.lot, self.round), Color::from)
    }

    pub(super) fn replay(&self) -> Answer<Table> {
        let referee = Referee::new(self.opening.game()?);
        let mut table = Table { referee, laws: self.laws, caution: None, settled: None };
        self.deeds.iter().try_for_each(|signed| table.follow(signed.by.into(), &signed.deed))?;
        Ok(table)
    }
}

impl Table {
    fn follow(&mut self, player: Color, deed: &Deed) -> Answer<()> {
        self.ensure_in_play()?;
        let square = |number: &u32| {
            Square::new(*number).ok_or_else(|| Refusal::bad(format!("there is no square {number}")))
        };
        let mut settle = |result, cause| {
            self.settled = Some((result, cause));
            Ok(())
        };
        let loss = GameResult::from(Outcome::Win(!player));
        let act = match deed {
            Deed::Resign => return settle(loss, format!("{player} resigned")),
            Deed::Flag => return settle(loss, format!("{player} ran out of time")),
            Deed::Draw => return settle(GameResult::Draw, "A draw was agreed".to_owned()),
            Deed::Move { route } => Act::Play(route.iter().map(square).collect::<Result<_, _>>()?),
            _ if !self.laws => return Err(Refusal::bad("that needs the Standard Laws")),
            Deed::Touch { square: number } => Act::Touch(square(number)?),
            Deed::Arrange { begin: true } => Act::BeginArranging,
            Deed::Arrange { begin: false } => Act::EndArranging,
            Deed::Huff { square: number } => Act::Choose(Choice::Huff(square(number)?)),
            Deed::Compel => Act::Choose(Choice::Compel),
            Deed::Stand => Act::Choose(Choice::LetStand),
            Deed::Delay { milliseconds } => Act::Delay(Duration::from_millis(*milliseconds)),
        };
        let ruling = self.referee.rule(player, act).map_err(Refusal::bad)?;
        self.caution = match (ruling, deed) {
            (Ruling::Caution, Deed::Touch { square }) => Some(*square),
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
        self.ending()
            .map_or(Ok(()), |_| Err(Refusal::new(StatusCode::CONFLICT, OutOfOrder::GameOver)))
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

/// What a sheet comes to.
#[derive(Serialize)]
#[cfg_attr(test, derive(ts_rs::TS))]
pub(super) struct View {
    /// How many there are on the sheet.
    deeds: usize,
    /// The first player's colour.
    player: json::Color,
    turn: json::Color,
    game: json::Game,
    opening: String,
    moves: Vec<Played>,
    choices: Vec<Deed>,
    touched: Option<u8>,
    arranging: bool,
    compelled: bool,
    /// The square whose piece has just cost a caution.
    caution: Option<u32>,
    cautioned: Vec<json::Color>,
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

pub(super) fn describe(_: &Call<View>, sheet: Sheet) -> Answer<View> {
    let table = sheet.replay()?;
    let referee = &table.referee;
    let position = referee.position();
    let moves = if sheet.laws { referee.possible_moves() } else { referee.proper_moves() };
    let cautioned = [Color::Black, Color::White].into_iter().filter(|&it| referee.is_cautioned(it));
    Ok(View {
        deeds: sheet.deeds.len(),
        player: sheet.first_player().into(),
        turn: position.turn().into(),
        game: json::Game::new(table.record()),
        opening: opening_in_words(referee.game()),
        moves: Played::each(position, &moves),
        choices: referee.choices().into_iter().map(Deed::from).collect(),
        touched: referee.touched().map(Square::number),
        arranging: referee.is_arranging(position.turn()),
        compelled: referee.compelled_lapse().is_some(),
        caution: table.caution,
        cautioned: cautioned.map(Into::into).collect(),
        allowed: referee.time_allowed().as_millis() as u64,
        grace: GRACE.as_millis() as u64,
        ending: table.ending().map(|(result, cause)| End { result: result.as_pdn(), cause }),
    })
}
