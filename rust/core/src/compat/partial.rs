//! Ends a search for a partial path as soon as its answer can no longer change.
//!
//! The engine expands every reachable cell and keeps the one with the lowest `f - g`. That value
//! differs from the cell's heuristic only by rounding. So the only candidates are the reachable
//! cells whose heuristic is within that rounding error of the lowest one. When all candidates are
//! closed, the rest of the search cannot change the answer.

use smallvec::SmallVec;

use super::astar_grid::Trip;
use super::open_list::Packed;
use super::search::Search;
use super::{AStarGrid, Heuristic};
use crate::components::{Component, Components};
use crate::geometry::{LocalCell, OutwardScan, scan_outward};

pub(super) struct Candidates {
    cells: Vec<LocalCell>,
    /// Every other reachable cell has an `f - g` above this value.
    safe_remainder: f64,
}

impl Candidates {
    /// Lists the candidates. Returns `None` if costs are so large that almost any cell could win.
    pub fn find(grid: &AStarGrid, components: &Components, trip: Trip) -> Option<Self> {
        let Trip { start, goal, .. } = trip;
        let cells = &grid.map.plain().grid;
        let size = cells.size();
        let weights =
            cells.weights().histogram().map_or(0.0, |histogram| histogram.finite_sum_bound());
        // A route enters each cell once, and rounding at worst doubles each addition. A route
        // over an infinite weight has a NaN remainder and is never chosen.
        let longest_step = f64::from(grid.compute_heuristic.length(LocalCell::new(1, 1)));
        let max_g = 2.0 * longest_step * (size.area() as f64 + weights);
        let rounding = (max_g + f64::from(size.width + size.height)) * f64::from(f32::EPSILON);

        let mut scan = Scan {
            components,
            reached: grid
                .sources(start)
                .iter()
                .map(|&cell| components.component_of(cell))
                .collect(),
            goal,
            estimate: grid.estimate_heuristic,
            margin: 2.0 * rounding,
            lowest: f64::from(grid.estimate_heuristic.length(start - goal)),
            cells: Vec::new(),
            // With more candidates than this, finishing the search is as fast as listing them.
            max_cells: 1024 + size.area() / 16,
        };
        scan_outward(size, goal, &mut scan);
        let mut cells = std::mem::take(&mut scan.cells);
        let is_complete = cells.len() < scan.max_cells;
        cells.retain(|&cell| scan.is_in_reach(cell));
        is_complete.then_some(Self { cells, safe_remainder: scan.lowest + rounding })
    }

    pub fn are_settled(&mut self, search: &Search<Packed>) -> bool {
        while self.cells.pop_if(|cell| search.has_closed(*cell)).is_some() {}
        let remainder = search.closest.map(|closest| f64::from(closest.remainder));
        self.cells.is_empty() && remainder.is_some_and(|remainder| remainder <= self.safe_remainder)
    }
}

struct Scan<'a> {
    components: &'a Components,
    reached: SmallVec<[Component; 8]>,
    goal: LocalCell,
    estimate: Heuristic,
    margin: f64,
    lowest: f64,
    cells: Vec<LocalCell>,
    max_cells: usize,
}

impl OutwardScan for Scan<'_> {
    fn word(&self, y: i32, index: usize) -> u64 {
        self.components.word(y, index, |component| self.reached.contains(&component))
    }

    fn is_in_reach(&self, cell: LocalCell) -> bool {
        let estimate = f64::from(self.estimate.length(cell - self.goal));
        estimate <= self.lowest + self.margin && self.cells.len() < self.max_cells
    }

    fn visit(&mut self, cell: LocalCell) {
        self.lowest = self.lowest.min(self.estimate.length(cell - self.goal).into());
        self.cells.push(cell);
    }
}
