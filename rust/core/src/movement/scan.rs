//! The straight scan of jump point search. It reads a row or a column 55 cells at a time, up to the
//! first wall or jump point.

use crate::geometry::LocalCell;
use crate::grid::{BitGrid, ThreeLines};
use crate::movement::Forced;

/// Where a scan ended.
#[derive(Clone, Copy)]
pub(crate) struct Stop {
    /// Steps from the scan's first cell.
    pub distance: i32,
    /// Whether the scan ended at a blocked cell rather than a jump point.
    pub is_wall: bool,
}

/// How far jump point search scans in one go.
pub(crate) const LONGEST_BRANCH: i32 = 1024;

/// The cells covered by one load. A load gives at least 57 bits, but the first and last only serve
/// as neighbours.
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

/// Like [`scan_from`], but stops on an open cell after about `max_steps` cells.
#[inline(always)]
pub(crate) fn scan_within(
    blocked: &BitGrid,
    first: LocalCell,
    step: LocalCell,
    forced: Forced,
    max_steps: i32,
) -> Stop {
    match step.y {
        0 => scan(blocked.rows().three_lines(first.y), first.x, step.x, forced, max_steps),
        _ => scan(blocked.columns().three_lines(first.x), first.y, step.y, forced, max_steps),
    }
}

/// Scans the middle line from `first`, toward higher coordinates if `sign` is 1 and lower if -1.
#[inline(always)]
fn scan(three_lines: ThreeLines, first: i32, sign: i32, forced: Forced, max_steps: i32) -> Stop {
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
        if passed >= max_steps {
            return Stop { distance: passed - 1, is_wall: false };
        }
    }
}
