//! Disjoint sets in an array of parents, where a parent is never above its child.

use crate::base::bits::{run_starts, set_bits};

pub(super) fn join(parents: &mut [u32], a: u32, b: u32) {
    let (a, b) = (root(parents, a), root(parents, b));
    parents[a.max(b) as usize] = a.min(b);
}

fn root(parents: &mut [u32], mut item: u32) -> u32 {
    while parents[item as usize] != item {
        parents[item as usize] = parents[parents[item as usize] as usize];
        item = parents[item as usize];
    }
    item
}

/// Calls `touch` with a bit of `a` and a bit of `b`, two neighbouring lines of open cells, for
/// each pair of their runs that touch.
#[inline]
pub(super) fn contacts(a: u64, b: u64, joins_corners: bool, mut touch: impl FnMut(usize, usize)) {
    set_bits(run_starts(a & b)).for_each(|bit| touch(bit, bit));
    if joins_corners {
        let (a_only, b_only) = (a & !b, b & !a);
        set_bits(a_only & b_only << 1).for_each(|bit| touch(bit, bit - 1));
        set_bits(a_only & b_only >> 1).for_each(|bit| touch(bit, bit + 1));
    }
}
