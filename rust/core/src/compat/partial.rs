//! Ends a search for a partial path as soon as its answer can no longer change.
//!
//! The engine floods all that it can reach and keeps the cell with the least `f - g`. That differs
//! from the cell's estimate only by rounding, so just the reachable cells whose estimate is within
//! that rounding of the least can win. Once they are closed, the rest of the flood is idle.

use super::open_list::Packed;
use super::search::Search;
use super::{AStarGrid, Heuristic};
use crate::components::{Component, Components};
use crate::geometry::LocalCell;
use crate::geometry::{OutwardScan, scan_outward};

pub(super) struct Contenders {
    cells: Vec<LocalCell>,
    /// Every other reachable cell has a remainder above this.
    safe_remainder: f64,
}

impl Contenders {
    /// `None` where costs are so large that rounding could favour nearly any cell.
    pub fn find(
        grid: &AStarGrid,
        components: &Components,
        start: LocalCell,
        goal: LocalCell,
    ) -> Option<Self> {
        let cells = &grid.map.plain().grid;
        let size = cells.size();
        let weights =
            cells.weights().histogram().map_or(0.0, |histogram| histogram.finite_sum_bound());
        // A route enters each cell once, and rounding at worst doubles each addition. A route
        // over an infinite weight has a NaN remainder and never wins.
        let longest_step = f64::from(grid.compute_heuristic.length(LocalCell::new(1, 1)));
        let most_g = 2.0 * longest_step * (size.area() as f64 + weights);
        let rounding = (most_g + f64::from(size.width + size.height)) * f64::from(f32::EPSILON);

        let mut scan = Scan {
            components,
            component: components.component_of(start),
            goal,
            estimate: grid.estimate_heuristic,
            margin: 2.0 * rounding,
            least: f64::from(grid.estimate_heuristic.length(start - goal)),
            cells: Vec::new(),
            // Beyond this many, flooding is about as quick as listing them.
            most: 1024 + size.area() / 16,
        };
        scan_outward(size, goal, &mut scan);
        let mut local_cells = std::mem::take(&mut scan.cells);
        let is_complete = local_cells.len() < scan.most;
        local_cells.retain(|&cell| scan.is_in_reach(cell));
        is_complete.then_some(Self { cells: local_cells, safe_remainder: scan.least + rounding })
    }

    pub fn are_settled(&mut self, search: &Search<Packed>) -> bool {
        while self.cells.pop_if(|cell| search.has_closed(*cell)).is_some() {}
        let remainder = search.closest().map(|closest| f64::from(closest.remainder));
        self.cells.is_empty() && remainder.is_some_and(|remainder| remainder <= self.safe_remainder)
    }
}

struct Scan<'a> {
    components: &'a Components,
    component: Component,
    goal: LocalCell,
    estimate: Heuristic,
    margin: f64,
    least: f64,
    cells: Vec<LocalCell>,
    most: usize,
}

impl OutwardScan for Scan<'_> {
    fn word(&self, y: i32, index: usize) -> u64 {
        self.components.word(y, index, |component| component == self.component)
    }

    fn is_in_reach(&self, cell: LocalCell) -> bool {
        let estimate = f64::from(self.estimate.length(cell - self.goal));
        estimate <= self.least + self.margin && self.cells.len() < self.most
    }

    fn visit(&mut self, cell: LocalCell) {
        self.least = self.least.min(self.estimate.length(cell - self.goal).into());
        self.cells.push(cell);
    }
}
