//! What kind of opening a root is.

use once_cell::sync::Lazy;
use rustc_hash::FxHashMap;

use whilter_engine::book::{Key, Link};
use whilter_game::{ballots::Deck, rules::Position};

/// The plies of best play that follow each eleven-man ballot.
const ELEVEN_MAN_PLIES: usize = 4;
/// The games from the start position, for each from one three-move ballot.
const START_GAMES: f64 = 20.0;
/// The same from any other root: an eleven-man or barred ballot, or a line that was added.
const OTHER_GAMES: f64 = 0.02;

/// The root that stands for each ballot, with the fewest forced plies that lead from one to it.
type Roots = FxHashMap<Key, usize>;

static THREE_MOVE: Lazy<Roots> = Lazy::new(|| roots_of(Deck::ThreeMove));
static ELEVEN_MAN: Lazy<Roots> = Lazy::new(|| roots_of(Deck::ElevenMan));

fn roots_of(deck: Deck) -> Roots {
    let mut roots = Roots::default();
    for Link { position, plies } in deck.ballots().iter().map(|it| Link::from(*it.position())) {
        let fewest = roots.entry(Key::of(&position)).or_insert(usize::MAX);
        *fewest = plies.count().min(*fewest);
    }
    roots
}

/// Whether a root stands for an eleven-man ballot, which it may follow by some forced moves.
pub(super) fn is_eleven_man(root: &Position) -> bool {
    ELEVEN_MAN.contains_key(&Key::of(root))
}

/// The plies of best play that must follow a root, however small the book is.
pub(super) fn plies_owed(root: &Position) -> usize {
    ELEVEN_MAN.get(&Key::of(root)).map_or(0, |&forced| ELEVEN_MAN_PLIES.saturating_sub(forced))
}

/// How many games begin at a root, for each that begins at one three-move ballot.
pub(super) fn games_from(root: &Position) -> f64 {
    match THREE_MOVE.contains_key(&Key::of(root)) {
        true => 1.0,
        false if *root == Position::START => START_GAMES,
        false => OTHER_GAMES,
    }
}
