//! The canonical ordering of jump point search, which picks one path from each set of equally cheap
//! paths over cells of weight 1.
//!
//! A path takes *trunk* steps as early as it can. Those are diagonal steps, or vertical steps if
//! diagonals are not allowed. Straight *branches* leave a trunk. A path makes any other turn only
//! where a blocked cell forces it to (a forced neighbour).

use super::DiagonalMode;
use crate::geometry::{Direction, Directions, LocalCell};
use crate::grid::Neighbourhood;

/// The pattern that makes a cell on a straight line a jump point, where a cheapest path may turn.
#[derive(Clone, Copy, PartialEq, Eq)]
pub(crate) enum Forced {
    /// A cell beside it is blocked, and the next one on that side is open.
    Ahead,
    /// A cell beside it is open, and the last one on that side was blocked.
    Behind,
}

/// For each mode and pattern, a byte for each direction of arrival: the turns that it forces.
static TURNS: [[u64; Neighbourhood::PATTERNS]; 4] = [
    DiagonalMode::Always.turn_table(),
    DiagonalMode::Never.turn_table(),
    DiagonalMode::AtLeastOneWalkable.turn_table(),
    DiagonalMode::OnlyIfNoObstacles.turn_table(),
];

impl DiagonalMode {
    #[inline]
    pub(crate) const fn forced(self) -> Forced {
        match self {
            Self::Always | Self::AtLeastOneWalkable => Forced::Ahead,
            Self::Never | Self::OnlyIfNoObstacles => Forced::Behind,
        }
    }

    /// The direction of the first of the two straight runs that cover `offset` on an open grid.
    #[inline]
    pub(crate) fn first_step(self, offset: LocalCell) -> Direction {
        let x = if self == Self::Never && offset.y != 0 { 0 } else { offset.x };
        Direction::of(LocalCell::new(x, offset.y))
    }

    /// The number of steps in the first run toward `offset`.
    #[inline]
    pub(crate) fn first_run(self, offset: LocalCell) -> i32 {
        let (dx, dy) = (offset.x.abs(), offset.y.abs());
        let both = if self == Self::Never { dy } else { dx.min(dy) };
        if both == 0 { dx + dy } else { both }
    }

    /// The offset that the first run covers.
    #[inline]
    pub(crate) fn first_leg(self, offset: LocalCell) -> LocalCell {
        self.first_step(offset).offset() * self.first_run(offset)
    }

    /// The two branch directions of a trunk step, or `None` for any other step.
    #[inline(always)]
    pub(crate) const fn branches(self, step: LocalCell) -> Option<[LocalCell; 2]> {
        match (self, step.x, step.y) {
            (Self::Never, 0, _) => Some([LocalCell::new(1, 0), LocalCell::new(-1, 0)]),
            (_, 0, _) | (_, _, 0) => None,
            _ => Some([LocalCell::new(step.x, 0), LocalCell::new(0, step.y)]),
        }
    }

    /// The directions of the forced neighbours, for a path that arrives in this direction.
    #[inline(always)]
    pub(crate) fn forced_turns(self, around: Neighbourhood, arrival: Direction) -> Directions {
        let turns = TURNS[self as usize][around.0 % Neighbourhood::PATTERNS];
        Directions((turns >> (8 * arrival.index())) as u8)
    }

    /// Every direction in which a path that arrives in this direction may continue.
    #[inline(always)]
    pub(crate) fn onward(self, around: Neighbourhood, arrival: Direction) -> Directions {
        const UNFORCED: [[u8; 8]; 2] =
            [DiagonalMode::Always.unforced(), DiagonalMode::Never.unforced()];
        let unforced = UNFORCED[usize::from(self == Self::Never)][arrival.index()];
        Directions(unforced & self.steps(around).0 | self.forced_turns(around, arrival).0)
    }

    /// Whether the middle cell is a subgoal: an open cell at which some path is forced to turn.
    #[inline]
    pub(crate) fn is_corner(self, around: Neighbourhood) -> bool {
        let is_open = |dx, dy| !around.is_blocked(dx, dy);
        let is_convex = |(dx, dy)| !is_open(dx, dy) && is_open(dx, 0) && is_open(0, dy);
        TURNS[self as usize][around.0 % Neighbourhood::PATTERNS] != 0
            && is_open(0, 0)
            && (self.forced() == Forced::Ahead
                || [(1, 1), (1, -1), (-1, 1), (-1, -1)].into_iter().any(is_convex))
    }

    const fn unforced(self) -> [u8; 8] {
        let (mut table, mut index) = ([0; 8], 0);
        while index < 8 {
            let step = Direction::from_index(index).offset();
            table[index] = 1 << index;
            if let Some([a, b]) = self.branches(step) {
                table[index] |= bit(a.x, a.y) | bit(b.x, b.y);
            }
            index += 1;
        }
        table
    }

    /// The turns forced on one side of a step. Some of them may not be allowed steps.
    const fn turns_beside(self, around: Neighbourhood, step: LocalCell, side: i32) -> u8 {
        let (LocalCell { x, y }, is_trunk) = (step, self.branches(step).is_some());
        let (across_x, across_y) = (y * side, x * side);
        match self.forced() {
            Forced::Behind if !is_trunk && around.is_blocked(across_x - x, across_y - y) => {
                let may_turn = !around.is_blocked(across_x, across_y);
                (bit(across_x, across_y) | bit(across_x + x, across_y + y)) * may_turn as u8
            }
            Forced::Ahead if !is_trunk && around.is_blocked(across_x, across_y) => {
                bit(across_x + x, across_y + y)
            }
            Forced::Ahead if is_trunk && side > 0 && around.is_blocked(-x, 0) => bit(-x, y),
            Forced::Ahead if is_trunk && side < 0 && around.is_blocked(0, -y) => bit(x, -y),
            _ => 0,
        }
    }

    const fn turn_table(self) -> [u64; Neighbourhood::PATTERNS] {
        let (steps, mut table, mut entry) = (self.table(), [0; Neighbourhood::PATTERNS], 0);
        while entry < Neighbourhood::PATTERNS * 8 {
            let (around, arrival) = (Neighbourhood(entry / 8), Direction::from_index(entry % 8));
            let step = arrival.offset();
            let turns = self.turns_beside(around, step, 1) | self.turns_beside(around, step, -1);
            table[around.0] |= ((turns & steps[around.0]) as u64) << (8 * arrival.index());
            entry += 1;
        }
        table
    }
}

const fn bit(x: i32, y: i32) -> u8 {
    1 << Direction::of(LocalCell::new(x, y)).index()
}
