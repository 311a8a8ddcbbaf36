//! What a search sets out to prove, and how far it is from that.

use std::ops;

use whilter_game::rules::{Color, Position};
use whilter_tables::Wdl;

/// The claim that one side, the prover, gets at least a certain result.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(super) struct Goal {
    pub(super) prover: Color,
    pub(super) aim: Aim,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(super) enum Aim {
    Win,
    /// Not to lose. Play that goes on for ever is enough.
    Hold,
}

impl Goal {
    /// The goal that is true just when this one is false.
    pub(super) fn opposite(self) -> Self {
        let aim = if self.aim == Aim::Win { Aim::Hold } else { Aim::Win };
        Self { prover: !self.prover, aim }
    }

    /// The worst result that meets it, for the prover.
    pub(super) fn least(self) -> Wdl {
        if self.aim == Aim::Win { Wdl::Win } else { Wdl::Draw }
    }

    pub(super) fn prover_moves(self, position: &Position) -> bool {
        position.turn() == self.prover
    }

    /// The proof number of a position whose `value` for the side to move is known.
    pub(super) fn judge(self, position: &Position, value: Wdl) -> ProofNumber {
        let value = if self.prover_moves(position) { value } else { -value };
        if value >= self.least() { ProofNumber::PROVEN } else { ProofNumber::REFUTED }
    }
}

/// An estimate of the positions that a proof still needs. Only its two extremes are facts.
#[derive(Clone, Copy, Debug, PartialEq, PartialOrd)]
pub(super) struct ProofNumber(pub(super) f32);

impl ProofNumber {
    pub(super) const PROVEN: Self = Self(0.0);
    pub(super) const REFUTED: Self = Self(f32::INFINITY);
    /// The greatest estimate. Sums stop here, so that an overflow cannot pass for a refutation.
    pub(super) const HOPELESS: Self = Self(1e30);

    pub(super) fn is_settled(self) -> bool {
        self == Self::PROVEN || self == Self::REFUTED
    }

    pub(super) fn min(self, other: Self) -> Self {
        if other < self { other } else { self }
    }

    pub(super) fn max(self, other: Self) -> Self {
        if other > self { other } else { self }
    }

    /// An estimate of about two to this power: the inverse of [`rough_log2`].
    pub(super) fn from_doublings(doublings: f32) -> Self {
        Self(f32::from_bits(((doublings.clamp(-80.0, 80.0) + EXPONENT_BIAS) * MANTISSA) as u32))
    }

    fn capped(value: f32) -> Self {
        Self(if value.is_finite() { value.min(Self::HOPELESS.0) } else { value })
    }
}

const EXPONENT_BIAS: f32 = 127.0;
const MANTISSA: f32 = (1 << 23) as f32;

/// A float's bits are its logarithm, exactly at the powers of two and in a straight line between.
/// Unlike `log2`, that is the same on every system.
pub(super) fn rough_log2(value: f32) -> f32 {
    value.to_bits() as f32 / MANTISSA - EXPONENT_BIAS
}

impl ops::Add for ProofNumber {
    type Output = Self;

    fn add(self, other: Self) -> Self {
        Self::capped(self.0 + other.0)
    }
}

impl ops::Mul<f32> for ProofNumber {
    type Output = Self;

    fn mul(self, factor: f32) -> Self {
        debug_assert!(0.0 < factor && factor < 1e8, "a factor must not settle an estimate");
        Self::capped(self.0 * factor)
    }
}
