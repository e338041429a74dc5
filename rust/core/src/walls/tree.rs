//! A bounding volume hierarchy: a balanced binary tree of boxes, for finding the items in a region.

use super::point::{Point, Rect, extent, overlap};

/// Branch 1 is the root, and the children of branch `n` are `2n` and `2n + 1`.
pub(super) struct BoxTree<T> {
    boxes: Vec<Rect>,
    items: Vec<(Rect, T)>,
}

const MAX_LEAF_ITEMS: usize = 8;

impl<T> BoxTree<T> {
    pub const ROOT: usize = 1;

    pub fn new(items: impl Iterator<Item = (Rect, T)>) -> Self {
        let items: Vec<_> = items.collect();
        let leaves = items.len().div_ceil(MAX_LEAF_ITEMS).next_power_of_two();
        let mut tree = Self { boxes: vec![Rect::default(); 2 * leaves], items };
        tree.build(Self::ROOT);
        tree
    }

    /// Splits the items of a branch at the median of their longer axis.
    fn build(&mut self, branch: usize) {
        let (range, is_leaf) = (self.range(branch), self.leaf(branch).is_some());
        let corners = if is_leaf {
            extent(self.items[range].iter().flat_map(|item| item.0))
        } else {
            let half = self.range(2 * branch).len();
            let (items, centre) =
                (&mut self.items[range], |item: &(Rect, T)| item.0[0] + item.0[1]);
            let [min, max] = extent(items.iter().map(centre)).unwrap_or_default();
            let is_wide = max.x - min.x > max.y - min.y;
            let key = |item: &(Rect, T)| if is_wide { centre(item).x } else { centre(item).y };
            items.select_nth_unstable_by(half, |a, b| key(a).total_cmp(&key(b)));
            self.build(2 * branch);
            self.build(2 * branch + 1);
            extent(self.boxes[2 * branch..][..2].as_flattened().iter().copied())
        };
        self.boxes[branch] = corners.unwrap_or([Point::default(); 2]);
    }

    /// The items below a branch. The branches of each level share the items equally.
    #[inline]
    fn range(&self, branch: usize) -> std::ops::Range<usize> {
        let level = branch.ilog2();
        let start =
            |branch: usize| ((branch as u64 - (1 << level)) * self.items.len() as u64) >> level;
        start(branch) as usize..start(branch + 1) as usize
    }

    pub fn items(&self) -> impl Iterator<Item = &T> {
        self.items.iter().map(|(_, item)| item)
    }

    #[inline]
    pub fn bounds(&self, branch: usize) -> Rect {
        self.boxes[branch]
    }

    /// The items of a branch that has no children.
    #[inline]
    pub fn leaf(&self, branch: usize) -> Option<&[(Rect, T)]> {
        (2 * branch >= self.boxes.len()).then(|| &self.items[self.range(branch)])
    }

    /// Calls `visit` with each item whose box touches `region`, until it returns false.
    #[inline]
    pub fn all_touching(&self, region: Rect, mut visit: impl FnMut(&T) -> bool) -> bool {
        let mut branch = Self::ROOT;
        while branch != 0 {
            if overlap(self.boxes[branch], region) {
                let Some(items) = self.leaf(branch) else {
                    branch *= 2;
                    continue;
                };
                if !items.iter().all(|(own, item)| !overlap(*own, region) || visit(item)) {
                    return false;
                }
            }
            // Climbs while this is a second child, and then moves to the sibling.
            branch >>= branch.trailing_ones();
            branch += usize::from(branch != 0);
        }
        true
    }

    pub fn bytes(&self) -> usize {
        size_of_val(&self.boxes[..]) + size_of_val(&self.items[..])
    }
}
