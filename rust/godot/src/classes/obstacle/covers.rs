//! Remembers what a map's cells are like under its obstacles.

use std::collections::BTreeMap;
use std::sync::atomic::{AtomicBool, Ordering};

use fast_grid::{Cell, Map, Region};
use parking_lot::Mutex;
use smallvec::SmallVec;

/// What an obstacle does to each cell under it.
#[derive(Clone, Copy, Default, PartialEq)]
pub enum Effect {
    #[default]
    Solid,
    ExtraWeight(f32),
}

/// The cells of one map that obstacles cover. The methods must be called while the map is locked.
#[derive(Default)]
pub struct Covers {
    /// This keeps a second lock out of the edits of a map that has no obstacles.
    is_used: AtomicBool,
    /// The key is a row and then a column.
    cells: Mutex<BTreeMap<(i32, i32), Cover>>,
}

#[derive(Default)]
struct Cover {
    solid_count: u32,
    /// These are sorted, so that their sum does not depend on which obstacle came first.
    extra_weights: SmallVec<[f32; 2]>,
    /// Whether the cell itself is solid, and its own weight. A cell outside the map has neither.
    own: Option<(bool, f32)>,
}

// A write fails only if memory runs out, and the cell then keeps its value.
impl Cover {
    fn weight_over(&self, own: f32) -> f32 {
        self.extra_weights.iter().fold(own, |sum, extra| sum + extra)
    }

    fn apply(&mut self, map: &mut Map, cell: Cell) {
        self.own = map.is_solid(cell).ok().zip(map.weight(cell).ok());
        let Some((_, weight)) = self.own else { return };
        if self.solid_count > 0 {
            _ = map.set_solid(cell, true);
        }
        if !self.extra_weights.is_empty() {
            _ = map.set_weight(cell, self.weight_over(weight));
        }
    }

    /// A `FastAStarGrid2D` that shares the cells edits them directly. So a value is restored only
    /// if it is still the one that the obstacles gave.
    fn undo(&self, map: &mut Map, cell: Cell) {
        let Some((is_solid, weight)) = self.own else { return };
        if self.solid_count > 0 && !is_solid {
            _ = map.set_solid(cell, false);
        }
        if !self.extra_weights.is_empty() && map.weight(cell) == Ok(self.weight_over(weight)) {
            _ = map.set_weight(cell, weight);
        }
    }

    fn count(&mut self, effect: Effect, is_added: bool) {
        let weights = &mut self.extra_weights;
        match (effect, is_added) {
            (Effect::Solid, true) => self.solid_count += 1,
            (Effect::Solid, false) => self.solid_count = self.solid_count.saturating_sub(1),
            (Effect::ExtraWeight(extra), true) => {
                weights.insert(weights.partition_point(|&other| other < extra), extra);
            }
            (Effect::ExtraWeight(extra), false) => {
                if let Some(index) = weights.iter().position(|&other| other == extra) {
                    weights.remove(index);
                }
            }
        }
    }
}

impl Covers {
    /// Puts one obstacle on `cells`, or takes it off them.
    pub fn change(
        &self,
        map: &mut Map,
        cells: impl Iterator<Item = Cell>,
        effect: Effect,
        is_added: bool,
    ) {
        let mut covers = self.cells.lock();
        for cell in cells {
            let cover = covers.entry((cell.y, cell.x)).or_default();
            cover.undo(map, cell);
            cover.count(effect, is_added);
            cover.apply(map, cell);
            if cover.solid_count == 0 && cover.extra_weights.is_empty() {
                covers.remove(&(cell.y, cell.x));
            }
        }
        self.is_used.store(!covers.is_empty(), Ordering::Relaxed);
    }

    /// Edits the cells under the obstacles, and leaves the obstacles in effect. The edit may change
    /// only the cells in `part`, or any cell if that is `None`.
    #[inline]
    pub fn edit_under<R>(
        &self,
        map: &mut Map,
        part: Option<Region>,
        edit: impl FnOnce(&mut Map) -> R,
    ) -> R {
        if !self.is_used.load(Ordering::Relaxed) {
            return edit(map);
        }
        self.for_each(part, &mut |cover, cell| cover.undo(map, cell));
        let outcome = edit(map);
        self.for_each(part, &mut |cover, cell| cover.apply(map, cell));
        outcome
    }

    /// Returns a copy of the map without its obstacles.
    pub fn uncovered(&self, map: &Map) -> Map {
        let mut copy = map.clone();
        self.for_each(None, &mut |cover, cell| cover.undo(&mut copy, cell));
        copy
    }

    #[inline(never)]
    fn for_each(&self, part: Option<Region>, visit: &mut dyn FnMut(&mut Cover, Cell)) {
        let keys = part.map_or(
            (i32::MIN, i32::MIN)..=(i32::MAX, i32::MAX),
            |Region { x, y, width, height }| {
                let last = |first: i32, length: i32| first.saturating_add(length.max(1) - 1);
                (y, x)..=(last(y, height), last(x, width))
            },
        );
        for (&(y, x), cover) in self.cells.lock().range_mut(keys) {
            if part.is_none_or(|part| part.contains(Cell::new(x, y))) {
                visit(cover, Cell::new(x, y));
            }
        }
    }
}
