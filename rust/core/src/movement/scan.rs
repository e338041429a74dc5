//! Runs along a row or a column, 55 cells at a time, to the first cell at which a path may turn.

use crate::geometry::LocalCell;
use crate::grid::{BitGrid, ThreeLines};
use crate::movement::Forced;

/// Where a scan ended.
#[derive(Clone, Copy)]
pub(crate) struct Stop {
    /// Steps from the scan's first cell.
    pub distance: i32,
    /// The cell there is blocked, and not a place to turn.
    pub is_wall: bool,
}

/// How far jump point search scans in one go.
pub(crate) const LONGEST_BRANCH: i32 = 1024;

/// Of the 57 bits that one load is sure to give, the first and last are only looked at.
const REACH: i32 = 55;
const UPWARD: u64 = ((1 << REACH) - 1) << 1;

/// Scans from `first` by a straight `step`.
#[inline(always)]
pub(crate) fn scan_from(
    blocked: &BitGrid,
    first: LocalCell,
    step: LocalCell,
    forced: Forced,
) -> Stop {
    scan_within(blocked, first, step, forced, i32::MAX)
}

/// The same, but it stops on an open cell once it has passed about `most`.
#[inline(always)]
pub(crate) fn scan_within(
    blocked: &BitGrid,
    first: LocalCell,
    step: LocalCell,
    forced: Forced,
    most: i32,
) -> Stop {
    match step.y {
        0 => scan(blocked.rows().three_lines(first.y), first.x, step.x, forced, most),
        _ => scan(blocked.columns().three_lines(first.x), first.y, step.y, forced, most),
    }
}

/// Scans the middle line from `first`, toward higher places if `sign` is 1 and lower if it is -1.
#[inline(always)]
fn scan(three_lines: ThreeLines, first: i32, sign: i32, forced: Forced, most: i32) -> Stop {
    let mut passed = 0;
    loop {
        let before_first = first + sign * (passed - 1);
        let (found, walls, distance);
        if sign > 0 {
            let [left, line, right] = three_lines.upward_from(before_first);
            let turns = |side: u64| match forced {
                Forced::Ahead => side & !(side >> 1),
                Forced::Behind => !side & side << 1,
            };
            found = (line | turns(left) | turns(right)) & UPWARD;
            distance = found.trailing_zeros();
            walls = line.wrapping_shr(distance) & 1;
        } else {
            let [left, line, right] = three_lines.downward_from(before_first);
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
        if passed >= most {
            return Stop { distance: passed - 1, is_wall: false };
        }
    }
}
