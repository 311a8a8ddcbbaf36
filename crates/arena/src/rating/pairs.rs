//! Finds the players and the pairs among recorded games, in bounded memory.

use std::{
    collections::{BTreeSet, HashMap, HashSet, VecDeque},
    hash::{BuildHasher, BuildHasherDefault, DefaultHasher, Hash},
};

use super::{Anchor, AnchorError, Crosstable, Encounter, RatingList};
use whilter_game::{
    notation::pdn::{GameResult, Record},
    rules::{Game, Outcome, Position},
};

/// So many games may wait for their partners, which is room for both halves of any deck.
const MOST_WAITING: usize = 1 << 14;
/// So many pairs are remembered, to know them if they are repeated.
const MOST_REMEMBERED: usize = 100_000;

/// A game, and a hash of its moves if it was recorded to its end.
type WaitingGame = (Encounter, Option<u64>);

/// Why a game tells nothing of its players' strength.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, thiserror::Error)]
#[allow(missing_docs, reason = "each message says it")]
pub enum Unusable {
    #[error("no result")]
    NoResult,
    #[error("no name for a player")]
    NoName,
    #[error("the same name for both players")]
    SameName,
    #[error("a result that the last position contradicts")]
    Contradicted,
}

/// Takes games one at a time, and then rates their players. A player is known by its name.
///
/// ```
/// use whilter_arena::rating::Rater;
/// use whilter_game::notation::pdn::Reader;
///
/// let games = r#"[Black "Ann"] [White "Bob"] 1-0  [Black "Bob"] [White "Ann"] 1/2-1/2"#;
/// let mut rater = Rater::default();
/// for game in Reader::new(games.as_bytes()) {
///     rater.add(&game?)?;
/// }
/// let list = rater.rate(Some(&"Bob=1500".parse()?))?;
/// assert_eq!((list.players[0].name.as_str(), list.players[0].score), ("Ann", 0.75));
/// assert_eq!(list.players[0].elo.map(f64::round), Some(1691.0));
/// # Ok::<(), Box<dyn std::error::Error>>(())
/// ```
#[derive(Default)]
pub struct Rater {
    names: Vec<String>,
    /// Each player's number, and a hash of the settings that its first game gave for it.
    players: HashMap<String, (usize, Option<u64>)>,
    mixed: BTreeSet<String>,
    crosstable: Crosstable,
    /// Games whose partners may yet come, by their seats and opening.
    waiting: HashMap<([usize; 2], u64), VecDeque<WaitingGame>>,
    waiting_count: usize,
    pairs_seen: HashSet<u64>,
}

impl Rater {
    /// Counts a game. It makes a pair with one from the same opening with colours swapped.
    pub fn add(&mut self, record: &Record) -> Result<(), Unusable> {
        let half_points = match record.result() {
            GameResult::BlackWins => 2,
            GameResult::Draw => 1,
            GameResult::WhiteWins => 0,
            GameResult::Unknown => return Err(Unusable::NoResult),
        };
        let [Some(black), Some(white)] = ["Black", "White"].map(|side| tag(record, side)) else {
            return Err(Unusable::NoName);
        };
        if black == white {
            return Err(Unusable::SameName);
        }
        // Some programs write White's score first. Rules for draws vary, so only a win can show it.
        let played = record.game();
        if matches!(played.outcome(), Some(win @ Outcome::Win(_)) if record.result() != win.into())
        {
            return Err(Unusable::Contradicted);
        }
        let seats = [
            self.number(
                black,
                ["BlackProgram", "BlackOptions", "BlackLimits"].map(|it| record.tag(it)),
            ),
            self.number(
                white,
                ["WhiteProgram", "WhiteOptions", "WhiteLimits"].map(|it| record.tag(it)),
            ),
        ];
        let game = Encounter { seats, half_points };
        match opening(record) {
            Some(opening) => self.find_partner(game, opening, play(record, &played, game)),
            None => self.crosstable.add_single(game),
        }
        Ok(())
    }

    fn number(&mut self, name: &str, settings: [Option<&str>; 3]) -> usize {
        if !self.players.contains_key(name) {
            self.players.insert(name.into(), (self.names.len(), None));
            self.names.push(name.into());
        }
        let (number, known) = self.players.get_mut(name).expect("it was just inserted");
        if settings[0].is_some() && *known.get_or_insert(hash(settings)) != hash(settings) {
            self.mixed.insert(name.into());
        }
        *number
    }

    fn find_partner(&mut self, game: Encounter, opening: u64, play: Option<u64>) {
        let wanted = ([game.seats[1], game.seats[0]], opening);
        let Some((partner, its_play)) = self.waiting.get_mut(&wanted).and_then(VecDeque::pop_front)
        else {
            if self.waiting_count == MOST_WAITING {
                self.give_up_waiting();
            }
            self.waiting_count += 1;
            return self.waiting.entry((game.seats, opening)).or_default().push_back((game, play));
        };
        self.waiting_count -= 1;
        if self.waiting[&wanted].is_empty() {
            self.waiting.remove(&wanted);
        }
        if self.pairs_seen.len() == MOST_REMEMBERED {
            self.pairs_seen.clear();
        }
        let is_repeat = play.zip(its_play).is_some_and(|(a, b)| !self.pairs_seen.insert(a ^ b));
        self.crosstable.add_pair([game, partner], is_repeat);
    }

    fn give_up_waiting(&mut self) {
        self.waiting_count = 0;
        let games = self.waiting.drain().flat_map(|(_, games)| games);
        games.for_each(|(game, _)| self.crosstable.add_single(game));
    }

    /// The names that stand for different programs, options or limits in different games.
    pub fn mixed_names(&self) -> impl Iterator<Item = &str> {
        self.mixed.iter().map(String::as_str)
    }

    /// The list. Without an anchor, it rates the largest group of players that share a scale.
    pub fn rate(mut self, anchor: Option<&Anchor>) -> Result<RatingList, AnchorError> {
        self.give_up_waiting();
        self.crosstable.rate(&self.names, anchor)
    }
}

fn hash(value: impl Hash) -> u64 {
    BuildHasherDefault::<DefaultHasher>::default().hash_one(value)
}

/// A tag that says something.
fn tag<'a>(record: &'a Record, name: &str) -> Option<&'a str> {
    record.tag(name).map(str::trim).filter(|value| !["", "?", "-"].contains(value))
}

/// What both games of a pair have in common. To pair games that are no pair does no harm, so two
/// plies will do for a ballot of any length.
fn opening(record: &Record) -> Option<u64> {
    let (start, name) = (*record.start(), tag(record, "Opening"));
    if name.is_some() || start != Position::START {
        return Some(hash((start, name)));
    }
    let after_two_plies = record.positions().nth(2).map(hash);
    after_two_plies.or_else(|| tag(record, "Round")?.split('.').next().map(hash))
}

/// What makes two games the same, if the record has the game to its end.
fn play(record: &Record, game: &Game, Encounter { seats, half_points }: Encounter) -> Option<u64> {
    let is_whole = game.outcome().is_some() || record.tag("Termination").is_some();
    // Ballots may reach one position by different orders of moves.
    let ballot = tag(record, "Opening")
        .map_or(0, |name| name.split(' ').filter(|word| word.contains(['-', 'x'])).count());
    let positions = &game.positions()[ballot.min(game.moves().len())..];
    (is_whole && !game.moves().is_empty()).then(|| hash((seats, half_points, positions)))
}
