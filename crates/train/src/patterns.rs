//! The patterns' weights in floats. A batch meets few of them, so only those take a step.

use std::borrow::Cow;

use bytemuck::{Pod, Zeroable};

use super::{
    model::{add_scaled, dot},
    optimiser::FLOOR,
};
use whilter_engine::nnue::{Network, PATTERN_ONE, PATTERNS, PatternRow, SECOND, patterns};
use whilter_game::rules::Position;
use whilter_sys::{cpu::prefetch, storage::Fault};

/// A float for each neuron of the second layer.
pub(super) type Row = [f32; SECOND];

/// A row that fills one cache line.
#[derive(Clone, Copy, Default, Pod, Zeroable)]
#[repr(C, align(64))]
struct Line(Row);

/// How many positions ahead their rows are fetched from memory.
const AHEAD: usize = 2;
/// A row steps seldom, so it steps further than the layers' weights do.
const RATE_FACTOR: f32 = 2.0;
const SQUARE_MOMENTUM: f32 = 0.99;
/// A row whose slopes are smaller than this takes shorter steps: they are mostly noise.
const LEAST_SLOPE: f32 = 0.01;
const WEIGHT_DECAY: f32 = 0.1;

/// The rows, trained by RMSProp with one average for each.
pub(super) struct Patterns {
    rows: Vec<Line>,
    mean_squares: Vec<f32>,
    /// Zero between batches.
    slopes: Vec<Line>,
    /// Whether the present batch has met the pattern.
    is_met: Vec<bool>,
}

impl Patterns {
    pub(super) fn zeroed() -> Self {
        let rows = || vec![Line::default(); PATTERNS];
        Self {
            rows: rows(),
            mean_squares: vec![0.0; PATTERNS],
            slopes: rows(),
            is_met: vec![false; PATTERNS],
        }
    }

    pub(super) fn from_network(network: &Network) -> Self {
        let widen = |row: &PatternRow| Line(row.map(|weight| f32::from(weight) / PATTERN_ONE));
        Self { rows: network.patterns.iter().map(widen).collect(), ..Self::zeroed() }
    }

    pub(super) fn quantised(&self) -> Cow<'static, [PatternRow]> {
        self.rows
            .iter()
            .map(|row| row.0.map(|weight| (weight * PATTERN_ONE).round() as i8))
            .collect()
    }

    /// Their part of a checkpoint.
    pub(super) fn to_bytes(&self) -> Vec<u8> {
        [bytemuck::cast_slice::<_, u8>(&self.rows), bytemuck::cast_slice(&self.mean_squares)]
            .concat()
    }

    pub(super) fn from_bytes(bytes: &[u8]) -> Result<Self, Fault> {
        if bytes.len() != PATTERNS * (size_of::<Row>() + size_of::<f32>()) {
            return Err(Fault::WRONG_LENGTH);
        }
        let (rows, mean_squares) = bytes.split_at(PATTERNS * size_of::<Row>());
        Ok(Self {
            rows: bytemuck::pod_collect_to_vec(rows),
            mean_squares: bytemuck::pod_collect_to_vec(mean_squares),
            ..Self::zeroed()
        })
    }

    /// Starts fetching the rows that `sums` will need.
    #[inline(always)]
    pub(super) fn prefetch(&self, position: &Position) {
        patterns(position).iter().for_each(|&pattern| prefetch(&self.rows[pattern as usize]));
    }

    /// What the position's patterns add to the second layer.
    #[inline(always)]
    pub(super) fn sums(&self, position: &Position) -> Row {
        let mut sums = [0.0; SECOND];
        for pattern in patterns(position) {
            add_scaled(&mut sums, 1.0, &self.rows[pattern as usize].0);
        }
        sums
    }

    /// One step against the slope of the loss in each position's sums.
    #[inline(always)]
    pub(super) fn step(&mut self, batch: &[&(Position, Row)], rate: f32) {
        const LIMIT: f32 = i8::MAX as f32 / PATTERN_ONE;
        let rate = rate * RATE_FACTOR;
        let mut met = Vec::with_capacity(batch.len());
        for (position, _) in batch {
            met.push(patterns(position));
        }
        let mut moved = Vec::new();
        for (index, (_, slope)) in batch.iter().enumerate() {
            for &pattern in met.get(index + AHEAD).into_iter().flatten() {
                prefetch(&self.slopes[pattern as usize]);
            }
            for pattern in met[index] {
                if !std::mem::replace(&mut self.is_met[pattern as usize], true) {
                    moved.push(pattern as usize);
                }
                add_scaled(&mut self.slopes[pattern as usize].0, 1.0, slope);
            }
        }
        for (index, &pattern) in moved.iter().enumerate() {
            if let Some(&later) = moved.get(index + 8 * AHEAD) {
                prefetch(&self.rows[later]);
                prefetch(&self.slopes[later]);
            }
            self.is_met[pattern] = false;
            let Line(slopes) = std::mem::take(&mut self.slopes[pattern]);
            let square = dot(&slopes, &slopes) / SECOND as f32;
            let mean = &mut self.mean_squares[pattern];
            *mean = SQUARE_MOMENTUM * *mean + (1.0 - SQUARE_MOMENTUM) * (square + FLOOR);
            let scale = 1.0 / (mean.sqrt() + LEAST_SLOPE);
            let mut row = self.rows[pattern].0;
            for (weight, slope) in row.iter_mut().zip(slopes) {
                let moved = *weight - rate * (scale * (slope + FLOOR) + WEIGHT_DECAY * *weight);
                *weight = moved.clamp(-LIMIT, LIMIT);
            }
            self.rows[pattern].0 = row;
        }
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_step_moves_only_the_patterns_that_were_met_and_survives_a_checkpoint() {
        let mut patterns = Patterns::zeroed();
        patterns.step(&[&(Position::START, [1.0; SECOND])], 0.01);
        let patterns = Patterns::from_bytes(&patterns.to_bytes()).unwrap();
        assert!(patterns.sums(&Position::START).iter().all(|&sum| sum < 0.0));
        assert_eq!(patterns.rows.iter().filter(|row| row.0 != [0.0; SECOND]).count(), 16);
        assert_eq!(patterns.mean_squares.iter().filter(|&&mean| mean > 0.0).count(), 16);
    }
}
