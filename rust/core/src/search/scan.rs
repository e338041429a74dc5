//! Runs along a row or a column, 55 cells at a time, to the first cell at which a path may turn.

use crate::grid::Trio;

/// What makes a cell a place to turn.
#[derive(Clone, Copy, PartialEq, Eq)]
pub(crate) enum Forced {
    /// A cell beside it is blocked, and the next one on that side is open.
    Ahead,
    /// A cell beside it is open, and the last one on that side was blocked.
    Behind,
}

/// Where a scan ended.
#[derive(Clone, Copy)]
pub(crate) struct Stop {
    /// Steps from the scan's first cell.
    pub distance: i32,
    /// The cell there is blocked, and not a place to turn.
    pub is_wall: bool,
}

impl Stop {
    /// Whether the scan visited the open cell this many steps from its first.
    #[inline]
    pub fn covers(self, distance: i32) -> bool {
        (distance as u32) < (self.distance + i32::from(!self.is_wall)) as u32
    }
}

/// Of the 57 bits that one load is sure to give, the first and last are only looked at.
const REACH: i32 = 55;
const UPWARD: u64 = ((1 << REACH) - 1) << 1;

/// Scans the middle line from `first`, toward higher places if `sign` is 1 and lower if it is -1.
#[inline(always)]
pub(crate) fn scan(trio: Trio, first: i32, sign: i32, forced: Forced) -> Stop {
    let mut passed = 0;
    loop {
        let before_first = first + sign * (passed - 1);
        let (found, walls, distance);
        if sign > 0 {
            let [left, line, right] = trio.upward_from(before_first);
            let turns = |side: u64| match forced {
                Forced::Ahead => side & !(side >> 1),
                Forced::Behind => !side & side << 1,
            };
            found = (line | turns(left) | turns(right)) & UPWARD;
            distance = found.trailing_zeros();
            walls = line.wrapping_shr(distance) & 1;
        } else {
            let [left, line, right] = trio.downward_from(before_first);
            let turns = |side: u64| match forced {
                Forced::Ahead => side & !(side << 1),
                Forced::Behind => !side & side >> 1,
            };
            found = (line | turns(left) | turns(right)) & UPWARD.reverse_bits();
            distance = found.leading_zeros();
            walls = line.wrapping_shl(distance) >> 63;
        }
        if found != 0 {
            return Stop { distance: passed + distance as i32 - 1, is_wall: walls != 0 };
        }
        passed += REACH;
    }
}
