//! The counts that head each file.

/// How the positions of a slice end for the side to move, those with a capture included. A file of
/// depths counts only the losses that it lists, and gives twice the last round as the longest win.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub struct Census {
    pub wins: u64,
    pub draws: u64,
    pub losses: u64,
    /// The plies of the longest win, or 0 if no win has a distance.
    pub longest_win: u64,
    /// The first cell that holds it.
    pub(crate) longest_win_cell: u64,
}

impl Census {
    pub(super) const BYTES: usize = 40;

    /// The counts of both, with the longer win; `self` keeps it in a tie.
    pub(crate) fn plus(self, other: Self) -> Self {
        Self {
            wins: self.wins.saturating_add(other.wins),
            draws: self.draws.saturating_add(other.draws),
            losses: self.losses.saturating_add(other.losses),
            ..if other.longest_win > self.longest_win { other } else { self }
        }
    }

    #[cfg(feature = "generate")]
    pub(super) fn to_bytes(self) -> [u8; Self::BYTES] {
        let fields = [self.wins, self.draws, self.losses, self.longest_win, self.longest_win_cell];
        bytemuck::cast(fields.map(u64::to_le))
    }

    pub(super) fn from_bytes(bytes: &[u8]) -> Self {
        let [wins, draws, losses, longest_win, longest_win_cell] =
            bytemuck::pod_read_unaligned::<[u64; 5]>(bytes).map(u64::from_le);
        Self { wins, draws, losses, longest_win, longest_win_cell }
    }
}
