//! Which steps exist.

use crate::geometry::{Direction, Directions, Spot};
use crate::grid::Around;

/// When a diagonal step is allowed. Its flanks are the two cells that it passes between.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub enum DiagonalMode {
    /// Whatever the flanks are.
    #[default]
    Always,
    /// Never.
    Never,
    /// When one flank or both are open.
    AtLeastOneWalkable,
    /// When both flanks are open.
    OnlyIfNoObstacles,
}

/// What makes a cell on a straight line a place where a cheapest path may turn.
#[derive(Clone, Copy, PartialEq, Eq)]
pub(crate) enum Forced {
    /// A cell beside it is blocked, and the next one on that side is open.
    Ahead,
    /// A cell beside it is open, and the last one on that side was blocked.
    Behind,
}

impl DiagonalMode {
    /// The steps out of the middle cell.
    #[inline]
    pub(crate) fn steps(self, around: Around) -> Directions {
        static STEPS: [[u8; Around::PATTERNS]; 4] = [
            DiagonalMode::Always.table(),
            DiagonalMode::Never.table(),
            DiagonalMode::AtLeastOneWalkable.table(),
            DiagonalMode::OnlyIfNoObstacles.table(),
        ];
        Directions(STEPS[self as usize][around.0 % Around::PATTERNS])
    }

    /// The steps for each set of blocked straight neighbours, were the diagonal ones all open.
    pub(crate) fn steps_by_flanks(self) -> [Directions; 16] {
        std::array::from_fn(|set| {
            self.steps(Around((set & 1) << 1 | (set & 2) << 4 | (set & 4) << 5 | set & 8))
        })
    }

    #[inline]
    pub(crate) fn forced(self) -> Forced {
        match self {
            Self::Always | Self::AtLeastOneWalkable => Forced::Ahead,
            Self::Never | Self::OnlyIfNoObstacles => Forced::Behind,
        }
    }

    /// Over open ground, an offset is crossed in two runs at most: first diagonally, or vertically
    /// where there are no diagonals, and then straight. This is the direction of the first.
    #[inline]
    pub(crate) fn first_step(self, offset: Spot) -> Direction {
        let x = if self == Self::Never && offset.y != 0 { 0 } else { offset.x };
        Direction::of(Spot::new(x, offset.y))
    }

    /// The number of steps in that first run.
    #[inline]
    pub(crate) fn first_run(self, offset: Spot) -> i32 {
        let (dx, dy) = (offset.x.abs(), offset.y.abs());
        let both = if self == Self::Never { dy } else { dx.min(dy) };
        if both == 0 { dx + dy } else { both }
    }

    /// Whether two cells that share only a corner can be connected when nothing else joins them.
    pub(crate) fn joins_corners(self) -> bool {
        self == Self::Always
    }

    const fn allows(self, around: Around, direction: Direction) -> bool {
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

    const fn table(self) -> [u8; Around::PATTERNS] {
        let mut table = [0; Around::PATTERNS];
        let mut entry = 0;
        while entry < Around::PATTERNS * 8 {
            let (pattern, direction) = (entry / 8, entry % 8);
            let allowed = self.allows(Around(pattern), Direction::from_index(direction));
            table[pattern] |= (allowed as u8) << direction;
            entry += 1;
        }
        table
    }
}
