//! Why a position wins or draws: the best play, its only moves, and the tries that fail.

use std::fmt;

use serde::Serialize;
use whilter_game::rules::{Game, Move, Position};
use whilter_tables::{Conversions, Tablebases, Unknown, Wdl};

/// A draw has no end, so its line stops after this many plies, or at a repetition.
const DRAW_PLIES: usize = 12;
/// More plies than any win has. Only tables that contradict each other could reach it.
const MOST_PLIES: usize = 1000;

/// The best play from a position: to the end of a win, or for the first moves of a draw.
///
/// ```
/// use whilter_study::prove::AnnotatedLine;
/// use whilter_tables::{Conversions, Tablebases};
///
/// let (tables, paynes_draw) = (Tablebases::embedded(), "W:WK22,K27:B13,K14,K15".parse()?);
/// let line = AnnotatedLine::from_tables(&tables, &paynes_draw, &mut Conversions::default());
/// assert!(line.unwrap().to_string().contains("ply 1, 27-23*: 27-24 loses to"));
/// # Ok::<(), Box<dyn std::error::Error>>(())
/// ```
#[derive(Clone, Debug, Default, PartialEq, Eq, Serialize)]
pub struct AnnotatedLine {
    /// The moves of both sides.
    pub pv: Vec<Move>,
    /// The plies, counted from 1, at which every other move gives away the win or the draw.
    pub only: Vec<usize>,
    /// The natural moves that fail there. Those that simply put a piece in take are left out.
    pub tries: Vec<Try>,
    /// Whether all this rests on a search, and not on a proof.
    pub estimated: bool,
}

/// A move that gives away the win or the draw.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize)]
pub struct Try {
    /// The ply of the line that it replaces, counted from 1.
    pub ply: usize,
    /// The move.
    #[serde(rename = "move")]
    pub mv: Move,
    /// What is left to the side that makes it.
    pub value: Wdl,
    /// The reply that shows it.
    pub refutation: Move,
}

/// The best move of a position.
pub(super) struct Choice {
    pub(super) best: Move,
    pub(super) value: Wdl,
    /// The other moves, if there are some and they all fail.
    pub(super) tries: Option<Vec<Try>>,
}

impl AnnotatedLine {
    /// The line that the tables give.
    pub fn from_tables<'a>(
        tables: &'a Tablebases,
        position: &Position,
        conversions: &mut Conversions,
    ) -> Result<Self, Unknown<'a>> {
        Self::follow(position, |game| Choice::from_tables(tables, game, conversions))
    }

    pub(super) fn follow<E>(
        start: &Position,
        mut choose: impl FnMut(&Game) -> Result<Option<Choice>, E>,
    ) -> Result<Self, E> {
        let (mut line, mut game) = (Self::default(), Game::new(*start));
        while let Some(Choice { best, value, tries }) = choose(&game)? {
            line.pv.push(best);
            line.only.extend(tries.is_some().then_some(line.pv.len()));
            let offers = |mv| game.position().play(mv).has_capture();
            line.tries.extend(tries.iter().flatten().filter(|it| offers(best) || !offers(it.mv)));
            let most = if value == Wdl::Draw { DRAW_PLIES } else { MOST_PLIES };
            if game.repeats(best) || line.pv.len() >= most {
                break;
            }
            game.push(best);
        }
        Ok(line)
    }
}

impl Choice {
    pub(super) fn from_tables<'a>(
        tables: &'a Tablebases,
        game: &Game,
        conversions: &mut Conversions,
    ) -> Result<Option<Self>, Unknown<'a>> {
        let ranked = tables.rank_without_history(game.position(), conversions)?;
        let Some(first) = ranked.first() else { return Ok(None) };
        let mut choice = Self { best: first.mv, value: first.probe().value, tries: None };
        let others = ranked.iter().filter(|other| !other.mv.is_same(first.mv));
        if others.clone().all(|other| other.probe().value < choice.value) {
            for other in others {
                let (ply, mv, value) = (game.moves().len() + 1, other.mv, other.probe().value);
                let reply = tables.best_move(&game.position().play(mv))?;
                choice.tries.get_or_insert_default().extend(reply.map(|refutation| Try {
                    ply,
                    mv,
                    value,
                    refutation,
                }));
            }
        }
        Ok(Some(choice))
    }
}

/// Indented lines to go under a heading, each after a line break: the play, and then the tries.
impl fmt::Display for AnnotatedLine {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        for (mv, ply) in self.pv.iter().zip(1..) {
            let gap = match ply {
                1 if self.estimated => "\n  estimate: ",
                1 => "\n  ",
                _ => " ",
            };
            write!(f, "{gap}{mv}{}", if self.only.contains(&ply) { "*" } else { "" })?;
        }
        for tries in self.tries.chunk_by(|one, next| one.ply == next.ply) {
            let texts = Vec::from_iter(tries.iter().map(|it| {
                let fate = match (it.value, self.estimated) {
                    (Wdl::Draw, false) => "only draws, by",
                    (Wdl::Draw, true) => "seems only to draw, by",
                    (_, false) => "loses to",
                    (_, true) => "seems to lose to",
                };
                format!("{} {fate} {}", it.mv, it.refutation)
            }));
            let ply = tries[0].ply;
            write!(f, "\n  ply {ply}, {}*: {}", self.pv[ply - 1], texts.join("; "))?;
        }
        Ok(())
    }
}
