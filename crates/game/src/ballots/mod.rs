//! Ballots: the openings that games start from, so that strong players do not repeat one draw.

mod names;

use std::collections::{HashMap, HashSet};

pub use names::Opening;
use once_cell::sync::Lazy;
use rand::{RngExt, SeedableRng};
use rand_pcg::Pcg64;

use crate::{
    notation::{join_moves, parse_move},
    rules::{Bitboard, Color, Game, Position},
};

const THREE_MOVE: &str = include_str!("../../data/three-move.txt");
const TWO_MOVE: &str = include_str!("../../data/two-move.txt");
const ELEVEN_MAN_LOST: &str = include_str!("../../data/eleven-man-lost.txt");

/// A built-in set of openings.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Deck {
    /// The 156 three-move openings of tournament play.
    ThreeMove,
    /// Those and the 18 that are barred.
    ThreeMoveAll,
    /// The 43 two-move openings that are played.
    TwoMove,
    /// The 2,500 positions with a man removed and a move made on each side.
    ElevenMan,
    /// Those of them that are not lost from the start, by Whilter's own analysis.
    ElevenManPlayable,
}

impl Deck {
    /// The names of the decks, for a message.
    pub const NAMES: &str =
        "three-move, three-move-all, two-move, eleven-man or eleven-man-playable";

    /// The deck with one of the [`NAMES`](Self::NAMES).
    pub fn named(name: &str) -> Option<Self> {
        match name {
            "three-move" => Some(Self::ThreeMove),
            "three-move-all" => Some(Self::ThreeMoveAll),
            "two-move" => Some(Self::TwoMove),
            "eleven-man" => Some(Self::ElevenMan),
            "eleven-man-playable" => Some(Self::ElevenManPlayable),
            _ => None,
        }
    }

    /// Each opening, as a game that is ready to be played on.
    pub fn ballots(self) -> Vec<Game> {
        let played = |listed: Listed| (!listed.barred).then_some(listed.game);
        match self {
            Self::ThreeMove => listed(THREE_MOVE).filter_map(played).collect(),
            Self::ThreeMoveAll => listed(THREE_MOVE).map(|listed| listed.game).collect(),
            Self::TwoMove => listed(TWO_MOVE).filter_map(played).collect(),
            Self::ElevenMan => eleven_man().into_iter().map(Game::new).collect(),
            Self::ElevenManPlayable => {
                let lost = lost_eleven_man();
                eleven_man().into_iter().filter(|it| !lost.contains(it)).map(Game::new).collect()
            }
        }
    }
}

/// What people call a ballot: its moves if it starts as usual, or else the position it reaches.
pub fn name(ballot: &Game) -> String {
    if *ballot.start() == Position::START && !ballot.moves().is_empty() {
        join_moves(ballot.moves(), " ")
    } else {
        ballot.position().to_string()
    }
}

/// Puts ballots in the order that `seed` stands for.
pub fn shuffle(ballots: &mut [Game], seed: u64) {
    // Sorting by random keys ties the order to PCG alone; `rand` may change how it shuffles.
    let mut random = Pcg64::seed_from_u64(seed);
    ballots.sort_by_cached_key(|_| random.random::<u64>());
}

struct Listed {
    game: Game,
    barred: bool,
}

/// The openings of one of the lists in `book/`.
fn listed(list: &str) -> impl Iterator<Item = Listed> {
    let lines = list.lines().filter(|line| !line.starts_with('#'));
    lines.filter_map(|line| line.split_once(':')).flat_map(|(stem, endings)| {
        endings.split_whitespace().map(|ending| {
            let game =
                from_the_start(stem.split_whitespace().chain([ending.trim_end_matches('*')]));
            Listed { game, barred: ending.ends_with('*') }
        })
    })
}

fn from_the_start<'a>(moves: impl Iterator<Item = &'a str>) -> Game {
    let mut game = Game::default();
    for text in moves {
        game.push(parse_move(game.position(), text).expect("the tests play every list"));
    }
    game
}

/// How each eleven-man ballot comes about.
static ELEVEN_MAN: Lazy<HashMap<Position, Game>> =
    Lazy::new(|| eleven_man_games().into_iter().map(|game| (*game.position(), game)).collect());

/// Such as `without 9 and 24: 10-14 22-18`, if `position` is an eleven-man ballot.
pub fn eleven_man_name(position: &Position) -> Option<String> {
    let game = ELEVEN_MAN.get(position)?;
    let removed = Position::START.occupied() & !game.start().occupied();
    let squares = Vec::from_iter(removed.into_iter().map(|square| square.to_string()));
    Some(format!("without {}: {}", squares.join(" and "), join_moves(game.moves(), " ")))
}

fn eleven_man() -> Vec<Position> {
    eleven_man_games().iter().map(|game| *game.position()).collect()
}

fn lost_eleven_man() -> HashSet<Position> {
    let lines = ELEVEN_MAN_LOST.lines().filter(|line| !line.starts_with('#'));
    lines.map(|fen| fen.parse().expect("the tests read the list")).collect()
}

/// Each side loses a man and makes a move, both without touching its back row.
fn eleven_man_games() -> Vec<Game> {
    let start = Position::START;
    let back_rows = Color::Black.king_row() | Color::White.king_row();
    let successors = move |game: Game| {
        let moves = game.position().legal_moves().into_iter();
        moves.filter(move |mv| !back_rows.contains(mv.from())).map(move |mv| {
            let mut longer = game.clone();
            longer.push(mv);
            longer
        })
    };
    let without_a_man =
        |men: Bitboard| (men & !back_rows).into_iter().map(move |man| men & !man.bit());
    let mut seen = HashSet::new();
    without_a_man(start.ours())
        .flat_map(|black| without_a_man(start.theirs()).map(move |white| (black, white)))
        .map(|(black, white)| Position::from_roles(black, white, Bitboard::EMPTY, Color::Black))
        .map(Game::new)
        .flat_map(successors)
        .flat_map(successors)
        .filter(|game| seen.insert(*game.position()))
        .collect()
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn each_deck_has_its_known_number_of_different_positions() {
        use Deck::*;
        for (deck, size) in
            [(ThreeMove, 156), (ThreeMoveAll, 174), (TwoMove, 43), (ElevenMan, 2500)]
        {
            let ballots = deck.ballots();
            let positions: HashSet<_> = ballots.iter().map(Game::position).collect();
            assert_eq!((ballots.len(), positions.len()), (size, size), "{deck:?}");
        }
        assert_eq!(listed(TWO_MOVE).count(), 49);
    }

    #[test]
    fn the_playable_deck_lacks_just_the_lost_ballots() {
        let [all, playable] = [Deck::ElevenMan, Deck::ElevenManPlayable].map(Deck::ballots);
        assert_eq!(playable.len() + lost_eleven_man().len(), all.len());
        assert!((2200..2400).contains(&playable.len()));
    }

    #[test]
    fn eleven_man_ballots_keep_both_back_rows() {
        for position in eleven_man() {
            assert_eq!((position.ours().count(), position.theirs().count()), (11, 11));
            assert_eq!(position.occupied().0 & 0xF000_000F, 0xF000_000F);
            assert_eq!(position.turn(), Color::Black);
        }
    }

    #[test]
    fn an_eleven_man_ballot_is_named_by_its_missing_men_and_its_moves() {
        let name = eleven_man_name(&eleven_man()[0]).unwrap();
        assert!(name.starts_with("without 5 and 21: "), "{name}");
        assert_eq!(eleven_man_name(&Position::START), None);
    }

    #[test]
    fn a_seed_fixes_the_order_and_loses_no_ballot() {
        let order = |seed| {
            let mut ballots = Deck::TwoMove.ballots();
            shuffle(&mut ballots, seed);
            ballots.iter().map(name).collect::<Vec<_>>()
        };
        assert_eq!(order(1), order(1));
        assert_ne!(order(1), order(2));
        assert_eq!(order(1).into_iter().collect::<HashSet<_>>().len(), 43);
    }
}
