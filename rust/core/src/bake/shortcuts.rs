//! Finds where a map has become cheaper than its landmarks know, so that they can still be used.
//!
//! Each new step lies among the neighbours of a cell that has been opened or has lost a thin wall.
//! Such cells that touch form a cluster, and the cells round it that were open at baking are its
//! *gates*. A path can gain only by crossing a cluster from one gate to another, so each such pair is
//! a shortcut, which the heuristic treats as it does a link. An open cell that has become cheaper
//! saves a path at most one step's difference, and those savings are added up as `slack`.

use std::collections::BTreeSet;
use std::sync::Arc;

use parking_lot::Mutex;

use super::{BakedData, Tables};
use crate::base::bits::set_bits;
use crate::geometry::LocalCell;
use crate::grid::{EDGES, Grid, Plane, Weights};
use crate::movement::GridGraph;

/// Past any of these limits, a search is faster without the landmarks. The slack is in usual steps.
const MAX_CHANGED_CELLS: usize = 256;
const MAX_SHORTCUTS: usize = 4096;
const MAX_SLACK: f64 = 32.0;

#[derive(Default)]
pub(crate) struct Shortcuts {
    pub gates: Vec<LocalCell>,
    /// The indices of two gates, and a lower bound on the cost from the first to the second.
    pub pairs: Vec<(usize, usize, f64)>,
    /// The open cells that have become cheaper, and the most that a path can save on them all.
    pub cheaper: Vec<LocalCell>,
    pub slack: f64,
    /// Once the slack is allowed for, no cell has a lower weight than this.
    pub least_weight: f64,
    /// Whether the same cells are blocked as at baking.
    pub has_baked_walls: bool,
}

/// The shortcuts of the last few states that were asked about, the latest last.
pub(super) type ShortcutCache = Mutex<Vec<(Grid, Plane<u32>, Option<Arc<Shortcuts>>)>>;

/// A function for `differences` that gives `visit` each cell.
fn each_cell(
    mut visit: impl FnMut(LocalCell) -> Option<()>,
) -> impl FnMut(LocalCell, u32) -> Option<()> {
    move |first, bits| {
        set_bits(bits.into()).try_for_each(|x| visit(first + LocalCell::new(x as i32, 0)))
    }
}

/// Whether so few cells have a weight below 1 that they leave most of the slack for later edits.
pub(super) fn has_few_cheap_cells(grid: &Grid) -> bool {
    let mut allowance = 0..(MAX_SLACK / 4.0) as u32;
    let count = each_cell(|_| allowance.next().map(drop));
    grid.weights()
        .differences(&Weights::new(grid.size()), |weight, level| weight < level, count)
        .is_some()
}

impl Tables {
    pub(super) fn shortcuts(&self, grid: &Grid, marks: &Plane<u32>) -> Option<Arc<Shortcuts>> {
        let mut cache = self.0.shortcuts.lock();
        let is_same = |(own, own_marks, _): &(Grid, Plane<u32>, _)| {
            own.solid().is_copy_of(grid.solid())
                && own.weights().is_copy_of(grid.weights())
                && own_marks.is_copy_of(marks)
        };
        let entry = match cache.iter().rposition(is_same) {
            Some(index) => cache.remove(index),
            None => (grid.clone(), marks.clone(), self.find_shortcuts(grid, marks).map(Arc::new)),
        };
        let (shortcuts, surplus) = (entry.2.clone(), cache.len().saturating_sub(7));
        cache.drain(..surplus);
        cache.push(entry);
        shortcuts
    }

    fn find_shortcuts(&self, grid: &Grid, marks: &Plane<u32>) -> Option<Shortcuts> {
        let (baked, level) = (self.grid(), Weights::new(grid.size()));
        // A subgoal graph is built as if every weight were 1.
        let (weights, usual, least_weight) = match self.data() {
            BakedData::Cells(..) => {
                (baked.weights(), baked.weight_range().usual, baked.weight_range().least)
            }
            _ => (&level, 1.0, 1.0),
        };
        let mut found = Shortcuts { least_weight, has_baked_walls: true, ..Shortcuts::default() };
        let mut changed = BTreeSet::new();
        let mut note = |cell: LocalCell| {
            changed.insert((cell.y, cell.x));
            (changed.len() <= MAX_CHANGED_CELLS).then_some(())
        };
        let mut save = |then: f64, cell| {
            let saving = (then - f64::from(grid.entry_weight(cell))).max(0.0);
            found.slack += self.0.lattice.diagonal.step_cost(saving, true);
            found.cheaper.extend((saving > 0.0).then_some(cell));
            (found.slack <= MAX_SLACK * usual && found.cheaper.len() <= MAX_CHANGED_CELLS)
                .then_some(())
        };
        baked.blocked().differences(
            grid.blocked(),
            each_cell(|cell| {
                found.has_baked_walls = false;
                if grid.blocked().get(cell) {
                    Some(())
                } else {
                    note(cell).and(save(least_weight, cell))
                }
            }),
        )?;
        let was_open = |cell| !baked.blocked().get(cell);
        weights.differences(
            grid.weights(),
            |then, now| now < then,
            each_cell(
                |cell| {
                    if was_open(cell) { save(weights.get(cell).into(), cell) } else { Some(()) }
                },
            ),
        )?;
        if self.0.marks.present() != 0 {
            self.0.marks.differences(
                marks,
                |then, now| then & !now & EDGES != 0,
                each_cell(note),
            )?;
        }

        while let Some((y, x)) = changed.pop_first() {
            let (mut cluster, first) = (vec![LocalCell::new(x, y)], found.gates.len());
            while let Some(cell) = cluster.pop() {
                let around = self
                    .0
                    .lattice
                    .directions
                    .filter_map(|step| self.0.lattice.neighbour(cell, step));
                for next in around.chain([cell]) {
                    cluster.extend(changed.take(&(next.y, next.x)).map(|_| next));
                    if was_open(next) && !found.gates[first..].contains(&next) {
                        found.gates.push(next);
                    }
                }
            }
            let gates = first..found.gates.len();
            for (from, to) in gates.clone().flat_map(|from| gates.clone().map(move |to| (from, to)))
            {
                let length = self.crossing(found.gates[from], found.gates[to]);
                found.pairs.extend(length.map(|length| (from, to, length * least_weight)));
                (found.pairs.len() <= MAX_SHORTCUTS).then_some(())?;
            }
        }
        Some(found)
    }

    /// A lower bound on the length of a path between two gates, or `None` if the baked map already
    /// has a path that is as cheap as any can be.
    fn crossing(&self, from: LocalCell, to: LocalCell) -> Option<f64> {
        let lattice = &self.0.lattice;
        let graph = GridGraph { grid: self.grid(), mode: self.0.mode, diagonal: lattice.diagonal };
        if from == to {
            return None;
        } else if !lattice.tiling().is_square_like() || lattice.wraps != [false; 2] {
            return Some(1.0);
        }
        let leg = graph.mode.first_leg(to - from);
        let is_clear = |turn| graph.is_clear(from, turn) && graph.is_clear(turn, to);
        let is_level = !matches!(self.data(), BakedData::Cells(..));
        (!(is_level && [from + leg, to - leg].into_iter().any(is_clear)))
            .then(|| graph.distance(to - from))
    }
}
