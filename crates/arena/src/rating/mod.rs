//! Rating lists: one joint fit over the games of any number of players.
//!
//! `pairs` finds the pairs among recorded games, a [`Crosstable`] counts them, and `fit` gives the
//! ratings of those players whom the results tie to one scale.

mod fit;
mod pairs;
#[cfg(test)]
mod tests;

use std::{
    cmp::Ordering,
    collections::{BTreeMap, HashMap},
    fmt,
    str::FromStr,
};

use serde::Serialize;

use crate::stats::EloEstimate;
pub use pairs::{Rater, Unusable};
use whilter_game::notation::excerpt;

/// A player whose rating is fixed, written `NAME=ELO`.
#[derive(Clone, Debug, PartialEq)]
pub struct Anchor {
    /// The name in the games' tags.
    pub name: String,
    /// The rating that the others are measured from.
    pub elo: f64,
}

/// Why there is no list for an anchor.
#[derive(Debug, thiserror::Error)]
pub enum AnchorError {
    /// It is not written as one.
    #[error("expected NAME=ELO, such as \"Cake 1.89=2800\"")]
    Form,
    /// Nobody has its name.
    #[error("the anchor '{name}' has played none of the games; the players are {players}")]
    Absent {
        /// The name that was asked for.
        name: String,
        /// The first few that there are.
        players: String,
    },
}

impl FromStr for Anchor {
    type Err = AnchorError;

    fn from_str(text: &str) -> Result<Self, AnchorError> {
        let (name, elo) = text.rsplit_once('=').ok_or(AnchorError::Form)?;
        let elo = elo.trim().parse().ok().filter(|elo: &f64| elo.abs() < 1e6);
        Ok(Self { name: name.trim().into(), elo: elo.ok_or(AnchorError::Form)? })
    }
}

/// Why the games give a player no rating.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize)]
#[serde(rename_all = "snake_case")]
pub enum Unrated {
    /// Any rating would be too low.
    WonAll,
    /// Only clean sweeps link it with the rated players, and they place it above them.
    Above,
    /// Only clean sweeps link it with the rated players, and they place it below them.
    Below,
    /// Any rating would be too high.
    LostAll,
    /// Nothing places it above or below the rated players.
    Unlinked,
}

impl fmt::Display for Unrated {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str(match self {
            Self::WonAll => "won every game",
            Self::Above => "above, by clean sweeps",
            Self::Below => "below, by clean sweeps",
            Self::LostAll => "lost every game",
            Self::Unlinked => "no link to the rated",
        })
    }
}

/// A row of a rating list.
#[derive(Clone, Debug, PartialEq, Serialize)]
pub struct Rating {
    /// The player.
    pub name: String,
    /// On the anchor's scale, or else with the mean of the rated players at 0.
    pub elo: Option<f64>,
    /// Elo ± margin is the 95% interval of its distance from the anchor, or from that mean.
    pub margin: Option<f64>,
    /// The games that it played.
    pub games: u64,
    /// Its share of their points, from 0 to 1.
    pub score: f64,
    /// 1 for a win and ½ for a draw.
    pub points: f64,
    /// Why it has no `elo`.
    pub unrated: Option<Unrated>,
    /// What moving first, as Black, is worth in Elo. It is the same in every row.
    pub advantage: Option<f64>,
    /// The 95% margin of that.
    pub advantage_margin: Option<f64>,
}

/// Ratings, and who met whom.
#[derive(Clone, Debug, Default)]
pub struct RatingList {
    /// Best first, and last those whom nothing places.
    pub players: Vec<Rating>,
    /// One player's score against another, by their places in `players`.
    pub(crate) scores: BTreeMap<[usize; 2], Points>,
    /// The number that each of `players` had in the crosstable.
    pub(crate) numbers: Vec<usize>,
    pub(crate) anchor: Option<Anchor>,
    /// The pairs that repeat another move for move, and so are left out of the fit.
    pub(crate) repeats: u64,
}

/// What a player made of some games.
#[derive(Clone, Copy, Debug, Default)]
pub(crate) struct Points {
    halves: u64,
    pub(crate) games: u64,
}

impl Points {
    fn add(&mut self, halves: u64, games: u64) {
        *self = Self { halves: self.halves + halves, games: self.games + games };
    }

    pub(crate) fn points(self) -> f64 {
        self.halves as f64 / 2.0
    }

    pub(crate) fn share(self) -> f64 {
        self.points() / self.games.max(1) as f64
    }
}

/// All the games between two players. Each index is Black's half-points in a game.
#[derive(Clone, Copy, Default)]
struct Meeting {
    /// Games without a partner: those in which the first player had Black, and then the second.
    singles: [[u64; 3]; 2],
    /// By the game in which the first player had Black, and then the other.
    pairs: [[u64; 3]; 3],
    /// The first player's, repeats included.
    score: Points,
}

/// One game, between players who are known by their numbers.
#[derive(Clone, Copy)]
pub(crate) struct Encounter {
    /// Black and White.
    pub(crate) seats: [usize; 2],
    /// Black's, from 0 to 2.
    pub(crate) half_points: usize,
}

/// Results, counted for each two players. Its size does not depend on the number of games.
#[derive(Clone, Default)]
pub(crate) struct Crosstable {
    /// The lower number first.
    meetings: BTreeMap<[usize; 2], Meeting>,
    repeats: u64,
}

impl Crosstable {
    /// Counts a game toward the score, and gives its meeting and the side that had Black.
    fn count(&mut self, Encounter { seats, half_points }: Encounter) -> (&mut Meeting, usize) {
        let [black, white] = seats;
        debug_assert!(black != white && half_points <= 2);
        let meeting = self.meetings.entry([black.min(white), black.max(white)]).or_default();
        meeting.score.add(if black < white { half_points } else { 2 - half_points } as u64, 1);
        (meeting, usize::from(black > white))
    }

    pub(crate) fn add_single(&mut self, game: Encounter) {
        let (meeting, side) = self.count(game);
        meeting.singles[side][game.half_points] += 1;
    }

    /// Two games from one opening, with colours swapped. A repeat is no new evidence.
    pub(crate) fn add_pair(&mut self, mut games: [Encounter; 2], is_repeat: bool) {
        games.sort_by_key(|game| game.seats);
        self.count(games[0]);
        let (meeting, _) = self.count(games[1]);
        meeting.pairs[games[0].half_points][games[1].half_points] += u64::from(!is_repeat);
        self.repeats += u64::from(is_repeat);
    }

    /// Rates the players, of whom `names` has each by its number.
    pub(crate) fn rate(
        &self,
        names: &[String],
        anchor: Option<&Anchor>,
    ) -> Result<RatingList, AnchorError> {
        let fixed = anchor.map(|anchor| find(anchor, names)).transpose()?;
        let mut scores = BTreeMap::new();
        let mut totals = vec![Points::default(); names.len()];
        for (&[first, second], &Meeting { score, .. }) in &self.meetings {
            let reverse = Points { halves: 2 * score.games - score.halves, ..score };
            for (players, score) in [([first, second], score), ([second, first], reverse)] {
                scores.insert(players, score);
                totals[players[0]].add(score.halves, score.games);
            }
        }
        let links = Links::new(names.len(), &scores);
        let reach = links.reach(fixed.or_else(|| links.in_largest_group(&totals)));
        let rated = Vec::from_iter((0..names.len()).filter(|&at| reach[at] == [true; 2]));
        let (estimates, advantage) = fit::fit(&self.meetings, &rated, fixed);
        let estimates: HashMap<usize, EloEstimate> = rated.into_iter().zip(estimates).collect();

        let row = |player: usize| {
            let (total, estimate) = (totals[player], estimates.get(&player));
            let unrated = match reach[player] {
                [true, true] => None,
                _ if total.games > 0 && total.halves == 2 * total.games => Some(Unrated::WonAll),
                _ if total.games > 0 && total.halves == 0 => Some(Unrated::LostAll),
                [true, _] => Some(Unrated::Below),
                [_, true] => Some(Unrated::Above),
                _ => Some(Unrated::Unlinked),
            };
            Rating {
                name: names[player].clone(),
                elo: estimate.map(|it| it.elo + anchor.map_or(0.0, |anchor| anchor.elo)),
                margin: estimate.map(|it| it.margin),
                games: total.games,
                score: total.share(),
                points: total.points(),
                unrated,
                advantage: advantage.map(|it| it.elo),
                advantage_margin: advantage.map(|it| it.margin),
            }
        };
        let mut rows = Vec::from_iter((0..names.len()).map(|player| (player, row(player))));
        let has_scale = !estimates.is_empty();
        let key = |(player, row): &(usize, Rating)| {
            let tier = match reach[*player] {
                _ if !has_scale => 0,
                [false, true] => 3,
                [true, true] => 2,
                [true, false] => 1,
                [false, false] => 0,
            };
            // Rounded, so that equal players keep their order.
            (tier, row.elo.map(|elo| (elo * 1e3).round()), row.score)
        };
        rows.sort_by(|a, b| key(b).partial_cmp(&key(a)).unwrap_or(Ordering::Equal));

        let places: HashMap<_, _> = rows.iter().map(|row| row.0).zip(0..).collect();
        Ok(RatingList {
            numbers: rows.iter().map(|row| row.0).collect(),
            players: rows.into_iter().map(|(_, row)| row).collect(),
            scores: scores.into_iter().map(|(who, it)| (who.map(|at| places[&at]), it)).collect(),
            anchor: anchor.cloned(),
            repeats: self.repeats,
        })
    }
}

fn find(anchor: &Anchor, names: &[String]) -> Result<usize, AnchorError> {
    names.iter().position(|name| *name == anchor.name).ok_or_else(|| {
        let mut first =
            Vec::from_iter(names.iter().take(10).map(|it| format!("'{}'", excerpt(it))));
        first.extend((names.len() > first.len()).then(|| "and more".into()));
        AnchorError::Absent { name: excerpt(&anchor.name), players: first.join(", ") }
    })
}

/// For each player, those from whom it took points, and then those who took points from it.
///
/// Two players are a finite distance apart just if a chain of those leads from each to the other.
struct Links([Vec<Vec<usize>>; 2]);

impl Links {
    fn new(players: usize, scores: &BTreeMap<[usize; 2], Points>) -> Self {
        let [mut took, mut gave] = [(); 2].map(|()| vec![Vec::new(); players]);
        for (&[player, opponent], _) in scores.iter().filter(|(_, score)| score.halves > 0) {
            took[player].push(opponent);
            gave[opponent].push(player);
        }
        Self([took, gave])
    }

    /// For each player, whether a chain leads down to it from `start`, and whether one leads up.
    fn reach(&self, start: Option<usize>) -> Vec<[bool; 2]> {
        let mut reach = vec![[false; 2]; self.0[0].len()];
        for (way, links) in self.0.iter().enumerate() {
            let mut open = Vec::from_iter(start);
            while let Some(player) = open.pop() {
                if !std::mem::replace(&mut reach[player][way], true) {
                    open.extend(&links[player]);
                }
            }
        }
        reach
    }

    /// A member of the largest group that shares a scale, if any two players do.
    fn in_largest_group(&self, totals: &[Points]) -> Option<usize> {
        let mut is_grouped = Vec::from_iter(
            (0..totals.len()).map(|player| self.0.iter().any(|links| links[player].is_empty())),
        );
        let mut best = ((1, u64::MAX), None);
        while let Some(player) = is_grouped.iter().position(|is_grouped| !is_grouped) {
            let reach = self.reach(Some(player));
            let (mut members, mut games) = (0, 0);
            for member in (0..totals.len()).filter(|&at| reach[at] == [true; 2]) {
                is_grouped[member] = true;
                (members, games) = (members + 1, games + totals[member].games);
            }
            if (members, games) > best.0 {
                best = ((members, games), Some(player));
            }
        }
        best.1
    }
}
