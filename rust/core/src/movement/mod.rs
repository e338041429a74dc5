//! Which steps exist, and what they cost.

mod block_exits;
mod block_sweep;
mod canonical;
mod grid_graph;
mod scan;

pub(crate) use block_exits::BlockExits;
pub(crate) use block_sweep::{
    BlockCosts, PITCH, SIDE, Square, block_counts, costs_around, load_weights, settle,
    settle_either_way,
};
pub(crate) use canonical::Forced;
pub(crate) use grid_graph::GridGraph;
pub(crate) use scan::{LONGEST_BRANCH, Stop, scan_from, scan_within};

use crate::geometry::{Direction, Directions};
use crate::grid::Neighbourhood;

/// When a diagonal step is allowed. This depends on the two cells that the step passes between.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub enum DiagonalMode {
    /// Always, even between two solid cells.
    #[default]
    Always,
    /// Never.
    Never,
    /// When at least one of the two cells is open.
    AtLeastOneWalkable,
    /// When both cells are open.
    OnlyIfNoObstacles,
}

impl DiagonalMode {
    pub(crate) const ALL: [Self; 4] =
        [Self::Always, Self::Never, Self::AtLeastOneWalkable, Self::OnlyIfNoObstacles];

    /// The steps out of the middle cell.
    #[inline]
    pub(crate) fn steps(self, around: Neighbourhood) -> Directions {
        static STEPS: [[u8; Neighbourhood::PATTERNS]; 4] = [
            DiagonalMode::Always.table(),
            DiagonalMode::Never.table(),
            DiagonalMode::AtLeastOneWalkable.table(),
            DiagonalMode::OnlyIfNoObstacles.table(),
        ];
        Directions(STEPS[self as usize][around.0 % Neighbourhood::PATTERNS])
    }

    /// The allowed steps for each set of blocked straight neighbours, if all diagonal ones are
    /// open.
    pub(crate) fn steps_by_flanks(self) -> [Directions; 16] {
        std::array::from_fn(|set| {
            self.steps(Neighbourhood((set & 1) << 1 | (set & 2) << 4 | (set & 4) << 5 | set & 8))
        })
    }

    /// Whether two cells that share only a corner can be connected when nothing else joins them.
    pub(crate) fn joins_corners(self) -> bool {
        self == Self::Always
    }

    const fn allows(self, around: Neighbourhood, direction: Direction) -> bool {
        let step = direction.offset();
        let flanks = [!around.is_blocked(step.x, 0), !around.is_blocked(0, step.y)];
        let flanks_allow = match self {
            Self::Always => true,
            Self::Never => false,
            Self::AtLeastOneWalkable => flanks[0] || flanks[1],
            Self::OnlyIfNoObstacles => flanks[0] && flanks[1],
        };
        !around.is_blocked(step.x, step.y) && (flanks_allow || !direction.is_diagonal())
    }

    const fn table(self) -> [u8; Neighbourhood::PATTERNS] {
        let mut table = [0; Neighbourhood::PATTERNS];
        let mut entry = 0;
        while entry < Neighbourhood::PATTERNS * 8 {
            let (pattern, direction) = (entry / 8, entry % 8);
            let allowed = self.allows(Neighbourhood(pattern), Direction::from_index(direction));
            table[pattern] |= (allowed as u8) << direction;
            entry += 1;
        }
        table
    }
}
