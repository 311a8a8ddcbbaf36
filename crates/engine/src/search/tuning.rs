//! The search's constants, each declared once with its range.

use whilter_game::rules::Position;

/// A margin that no two scores differ by.
const OUT_OF_REACH: i32 = 100_000;

macro_rules! tunables {
    ($($(#[$doc:meta])+ $name:ident = $value:literal in $range:expr;)+) => {
        /// The constants. Margins are in hundredths of a man, and reductions in 64ths of a ply.
        #[derive(Clone, Copy, Debug)]
        pub struct Tuning {
            $($(#[$doc])+ pub(super) $name: i32,)+
        }

        impl Default for Tuning {
            fn default() -> Self {
                Self { $($name: $value,)+ }
            }
        }

        #[cfg(feature = "tune")]
        impl Tuning {
            /// Each constant's name, range and place.
            pub fn each(&mut self) -> Vec<(&'static str, std::ops::RangeInclusive<i32>, &mut i32)> {
                vec![$((stringify!($name), $range, &mut self.$name),)+]
            }
        }
    };
}

tunables! {
    /// Half the width of the first aspiration window.
    aspiration = 3 in 1..=15;
    /// What a piece is worth to the guess of a lazy evaluation.
    lazy_piece = 85 in 50..=130;
    /// How far above beta that guess must be, before the part for each ply.
    lazy_high = 60 in 10..=200;
    /// How far below alpha it must be. That errs more often, since the side to move may have a shot.
    lazy_low = 100 in 10..=200;
    /// The part for each ply of depth.
    lazy_per_ply = 16 in 4..=100;
    /// The deepest node at which a high evaluation cuts off by itself.
    reverse_futility_depth = 5 in 0..=10;
    /// How far above beta that evaluation must be, before the part for each ply.
    reverse_futility_base = 9 in 0..=60;
    /// The part for each ply of depth.
    reverse_futility_per_ply = 10 in 2..=40;
    /// The extra margin while a capture is threatened.
    reverse_futility_threat = 22 in 0..=150;
    /// The deepest node at which a low evaluation lets the quiescence search answer.
    razor_depth = 5 in 0..=10;
    /// How far below alpha that evaluation must be, for each ply of depth.
    razor_per_ply = 16 in 4..=50;
    /// The shallowest node that tries ProbCut.
    probcut_depth = 5 in 3..=12;
    /// The most pieces with which it is not tried.
    probcut_pieces = 7 in 0..=12;
    /// How far above beta the shallow search must land, before the part for each ply.
    probcut_base = 20 in 0..=80;
    /// The part for each ply of depth.
    probcut_per_ply = 3 in 0..=10;
    /// The shallow search's share of the depth, in 64ths.
    probcut_share = 25 in 12..=48;
    /// The deepest node at which calm steps are skipped when the evaluation is low.
    futility_depth = 3 in 0..=8;
    /// How far below alpha that evaluation must be, before the part for each ply.
    futility_base = -6 in -30..=40;
    /// The part for each ply of depth.
    futility_per_ply = 11 in 2..=30;
    /// The deepest node at which a late move that gives a piece away is skipped.
    pitch_depth = 3 in 0..=8;
    /// The reduction of every late move.
    reduction_base = 61 in -32..=128;
    /// The further reduction for each unit of ln(depth) ln(move number).
    reduction_growth = 51 in 8..=80;
    /// The reduction spared on the principal variation.
    reduction_pv = 45 in 0..=160;
    /// The reduction added at a node that is expected to cut off.
    reduction_cut = 42 in 0..=160;
    /// The reduction spared for each 8192 of history.
    reduction_history = 38 in 0..=128;
    /// The reduction spared for a move that offers a capture.
    reduction_offer = -70 in -160..=64;
    /// The reduction spared for a move that threatens one.
    reduction_threat = 27 in -64..=128;
    /// The reduction added for each 16 by which the evaluation lies below alpha, up to 64.
    reduction_deficit = 17 in 0..=64;
    /// The history that a cutoff earns for each ply of depth.
    history_per_ply = 213 in 40..=500;
    /// The most that it earns.
    history_limit = 1870 in 400..=4000;
    /// The shallowest node that extends a singular move.
    singular_depth = 8 in 4..=14;
    /// How far the other moves must fall below it.
    singular_margin = 10 in 2..=40;
    /// The shallowest node at which a sacrifice is tried as the start of a stroke.
    stroke_depth = 16 in 8..=30;
    /// The same on the principal variation.
    stroke_pv_depth = 12 in 4..=20;
    /// How much better than the best move so far a stroke must be.
    stroke_margin = 30 in 5..=100;
    /// The shallowest node at which threads claim their moves.
    claim_depth = 4 in 2..=12;
    /// The most pieces with which no evaluation is lazy, and a long search prunes sacrifices less.
    easing_pieces = 12 in 0..=24;
    /// The thousands of nodes after which it does.
    easing_kilonodes = 250 in 0..=2000;
    /// The shallowest node that probes the large endgame tables.
    large_tablebase_depth = 5 in 0..=12;
    /// At the horizon, how far above beta a threatened side may still stand pat.
    threat_margin = 30 in -20..=200;
    /// At the horizon, how far below alpha a side still looks for a shot.
    shot_margin = 130 in 0..=500;
    /// The most pieces with which the side ahead is urged to close in and exchange.
    mop_up_pieces = 11 in 0..=16;
    /// The worth of each step that one of its kings comes nearer.
    mop_up_step = 4 in 0..=12;
    /// The worth of each safe step that the other side lacks.
    mop_up_cramp = 5 in 0..=15;
    /// The worth of each piece that comes off.
    mop_up_exchange = 12 in 0..=40;
}

impl Tuning {
    /// The same, for the labels of self-play. The large tables are probed at the horizon too,
    /// whatever that costs. There is no mop-up evaluation, which the network would learn and then
    /// be given again.
    pub fn for_labels(self) -> Self {
        Self { large_tablebase_depth: 0, mop_up_pieces: 0, ..self.without_lazy_evaluation() }
    }

    /// The same, with the network asked at every node.
    pub(crate) fn without_lazy_evaluation(self) -> Self {
        Self { lazy_high: OUT_OF_REACH, lazy_low: OUT_OF_REACH, ..self }
    }

    /// The same, for the rest of a search of `root` that has taken `nodes`.
    ///
    /// Endings are often won by a piece given up for a bind, which looks bad for many plies, and
    /// worse to a lazy evaluation. In a long search one more ply would hardly change the move, so
    /// the time is better spent on such lines.
    pub(super) fn eased(self, root: &Position, nodes: u64) -> Self {
        if root.piece_count() as i32 > self.easing_pieces {
            return self;
        }
        let exact = self.without_lazy_evaluation();
        if nodes / 1000 < self.easing_kilonodes as u64 {
            return exact;
        }
        Self { razor_depth: 0, pitch_depth: 0, reduction_offer: 64, reduction_deficit: 0, ..exact }
    }

    /// The same, but with only captures played out at the horizon.
    pub(crate) fn without_horizon_tactics(self) -> Self {
        Self { threat_margin: -OUT_OF_REACH, shot_margin: -OUT_OF_REACH, ..self }
    }
}
