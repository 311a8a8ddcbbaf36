//! What the book knows of one position, and the ten bytes that hold it.

use std::num::NonZeroU8;

use whilter_game::{
    rules::{Color, Position},
    score::Score,
};

/// A key and its entry, as a file holds them.
pub(super) type Record = [u8; 10];

const KEY_BYTES: usize = 6;
const EXPANDED: u8 = 0x80;
const TRUSTED: u8 = 0x40;

/// A 48-bit hash of a position. Stored books depend on it, so it can never change.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub struct Key(u64);

impl Key {
    /// A position shares its key with its colours reversed, which exchanges often bring about.
    pub fn of(position: &Position) -> Self {
        let seen = if position.turn() == Color::Black { *position } else { position.mirrored() };
        let mix = |mut word: u64| {
            word = (word ^ word >> 30).wrapping_mul(0xBF58_476D_1CE4_E5B9);
            word = (word ^ word >> 27).wrapping_mul(0x94D0_49BB_1331_11EB);
            word ^ word >> 31
        };
        let pieces = u64::from(seen.ours().0) | u64::from(seen.theirs().0) << 32;
        Self(mix(mix(pieces) ^ u64::from(seen.kings().0)) >> (64 - 8 * KEY_BYTES))
    }

    pub(super) fn in_record(record: &Record) -> Self {
        let [a, b, c, d, e, f, ..] = *record;
        Self(u64::from_le_bytes([a, b, c, d, e, f, 0, 0]))
    }

    /// Its place among `count` sorted keys, if they were evenly spread.
    pub(super) fn expected_index(self, count: usize) -> usize {
        ((u128::from(self.0) * count as u128) >> (8 * KEY_BYTES)) as usize
    }

    /// Enough of the key to tell a position from the others that its parent leads to.
    pub fn low_byte(self) -> NonZeroU8 {
        NonZeroU8::new(self.0 as u8).unwrap_or(NonZeroU8::MIN)
    }
}

/// The nodes of a search, rounded down to a step of 0, 1, 2, 5, 10, 20, 50 and so on.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, PartialOrd, Ord)]
pub struct Effort(u8);

impl Effort {
    /// No search at all.
    pub const NONE: Self = Self(0);
    /// For a draw that the endgame tables prove, so that no search could tell more.
    pub const ENDLESS: Self = Self(Self::MOST);
    const MOST: u8 = TRUSTED - 1;

    /// The effort of a search of about so many nodes.
    pub fn of(nodes: u64) -> Self {
        Self((1..=Self::MOST).take_while(|&step| Self(step).nodes() <= nodes).count() as u8)
    }

    /// The nodes that it stands for.
    pub fn nodes(self) -> u64 {
        let Some(step) = self.0.checked_sub(1) else { return 0 };
        10_u64.saturating_pow(u32::from(step / 3)).saturating_mul([1, 2, 5][usize::from(step % 3)])
    }
}

/// What the book knows of a position.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub struct Entry {
    /// For the side to move: from a search, or from its moves once it is expanded.
    pub score: Score,
    /// The size of its own last search.
    pub effort: Effort,
    /// Whether its moves are scored too. Until then it is a leaf.
    pub expanded: bool,
    /// Whether the score comes from a full search, here or at the end of its best play.
    pub trusted: bool,
    /// The [low byte](Key::low_byte) of the key of the position that a full search chose to move to.
    pub favourite: Option<NonZeroU8>,
}

impl Entry {
    /// Whether the score is the truth: a forced win or loss, or a draw by the tables.
    pub fn is_settled(self) -> bool {
        self.score.is_decisive() || self.effort == Effort::ENDLESS
    }

    /// Whether a search of so many nodes has no more to tell it.
    pub fn has_had(self, nodes: u64) -> bool {
        self.is_settled() || self.effort >= Effort::of(nodes)
    }

    /// Of two entries for one position, the one with more of this counts.
    pub fn knowledge(self) -> impl Ord + Copy {
        (self.expanded, self.effort)
    }

    /// What orders the moves of a position, for one that has this `score` and leads here.
    pub fn rank(self, score: Score) -> impl Ord + Copy {
        (score, self.trusted, self.expanded)
    }

    pub(super) fn pack(self, key: Key) -> Record {
        let [a, b, c, d, e, f, ..] = key.0.to_le_bytes();
        let [low, high] = (self.score.0 as i16).to_le_bytes();
        let flag = |bit, is_set| if is_set { bit } else { 0 };
        let state = flag(EXPANDED, self.expanded) | flag(TRUSTED, self.trusted) | self.effort.0;
        [a, b, c, d, e, f, low, high, state, self.favourite.map_or(0, NonZeroU8::get)]
    }

    pub(super) fn unpack(record: &Record) -> Self {
        let [.., low, high, state, favourite] = *record;
        Self {
            score: Score(i16::from_le_bytes([low, high]).into()),
            effort: Effort(state & Effort::MOST),
            expanded: state & EXPANDED != 0,
            trusted: state & TRUSTED != 0,
            favourite: NonZeroU8::new(favourite),
        }
    }
}
