//! Union-find (disjoint sets) in an array of parents. A parent's index is never above its child's.

use crate::base::bits::{run_starts, set_bits};

pub(crate) fn join(parents: &mut [u32], a: u32, b: u32) {
    let (a, b) = (root(parents, a), root(parents, b));
    parents[a.max(b) as usize] = a.min(b);
}

pub(crate) fn root(parents: &mut [u32], mut item: u32) -> u32 {
    while parents[item as usize] != item {
        parents[item as usize] = parents[parents[item as usize] as usize];
        item = parents[item as usize];
    }
    item
}

/// `a` and `b` are neighbouring lines of open cells. For each pair of their runs that touch, calls
/// `touch` with the index of one cell from each.
#[inline]
pub(super) fn contacts(a: u64, b: u64, joins_corners: bool, mut touch: impl FnMut(usize, usize)) {
    set_bits(run_starts(a & b)).for_each(|bit| touch(bit, bit));
    if joins_corners {
        let (a_only, b_only) = (a & !b, b & !a);
        set_bits(a_only & b_only << 1).for_each(|bit| touch(bit, bit - 1));
        set_bits(a_only & b_only >> 1).for_each(|bit| touch(bit, bit + 1));
    }
}
