//! Union-find (disjoint sets) in an array of parents. A parent's index is never above its child's.

use crate::base::bits::{run_starts, set_bits};

/// The number of items that one call of [`flatten_next`] handles.
const FLATTEN_BATCH: usize = 1024;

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

/// Points some more items directly at their roots, and returns the amount of work in steps of a
/// search. Returns `None` once `flattened` has reached the last item.
pub(super) fn flatten_next(parents: &mut [u32], flattened: &mut usize) -> Option<usize> {
    let batch = *flattened..parents.len().min(*flattened + FLATTEN_BATCH);
    *flattened = batch.end;
    batch.clone().for_each(|item| parents[item] = parents[parents[item] as usize]);
    (!batch.is_empty()).then_some(FLATTEN_BATCH / 64)
}

/// Numbers the sets from 0. Returns the number of each item's set, and the count of sets.
pub(super) fn compact_labels(parents: &[u32]) -> (Vec<u16>, u32) {
    let (mut labels, mut count) = (Vec::with_capacity(parents.len()), 0);
    for (item, &parent) in parents.iter().enumerate() {
        let is_new = parent as usize == item;
        labels.push(if is_new { count as u16 } else { labels[parent as usize] });
        count += u32::from(is_new);
    }
    (labels, count)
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
