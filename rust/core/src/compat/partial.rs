//! Ends a search for a partial path as soon as its answer can no longer change.
//!
//! The engine floods all that it can reach and keeps the cell with the least `f - g`. That differs
//! from the cell's estimate only by rounding, so just the reachable cells whose estimate is within
//! that rounding of the least can win. Once they are closed, the rest of the flood is idle.

use super::open_list::Packed;
use super::search::Search;
use super::{AStarGrid, Heuristic};
use crate::derived::{Area, Areas, Closest, scan_outward};
use crate::geometry::Spot;

pub(super) struct Contenders {
    spots: Vec<Spot>,
    /// Every other reachable cell has a remainder above this.
    safe_remainder: f64,
}

impl Contenders {
    /// `None` where costs are so large that rounding could favour nearly any cell.
    pub fn find(grid: &AStarGrid, areas: &Areas, start: Spot, goal: Spot) -> Option<Self> {
        let cells = &grid.map.state().grid;
        let size = cells.size();
        let weights = cells.weights().census().map_or(0.0, |census| census.finite_sum_bound());
        // A route enters each cell once, and rounding at worst doubles each addition. A route
        // over an infinite weight has a NaN remainder and never wins.
        let longest_step = f64::from(grid.compute_heuristic.length(Spot::new(1, 1)));
        let most_g = 2.0 * longest_step * (size.cells() as f64 + weights);
        let rounding = (most_g + f64::from(size.width + size.height)) * f64::from(f32::EPSILON);

        let mut scan = Scan {
            areas,
            area: areas.area_of(start),
            goal,
            estimate: grid.estimate_heuristic,
            margin: 2.0 * rounding,
            least: f64::from(grid.estimate_heuristic.length(start - goal)),
            spots: Vec::new(),
            // Beyond this many, flooding is about as quick as listing them.
            most: 1024 + size.cells() / 16,
        };
        scan_outward(size, goal, &mut scan);
        let mut spots = std::mem::take(&mut scan.spots);
        let is_complete = spots.len() < scan.most;
        spots.retain(|&spot| scan.is_in_reach(spot));
        is_complete.then_some(Self { spots, safe_remainder: scan.least + rounding })
    }

    pub fn are_settled(&mut self, search: &Search<Packed>) -> bool {
        while self.spots.pop_if(|spot| search.has_closed(*spot)).is_some() {}
        let remainder = search.closest().map(|closest| f64::from(closest.remainder));
        self.spots.is_empty() && remainder.is_some_and(|remainder| remainder <= self.safe_remainder)
    }
}

struct Scan<'a> {
    areas: &'a Areas,
    area: Area,
    goal: Spot,
    estimate: Heuristic,
    margin: f64,
    least: f64,
    spots: Vec<Spot>,
    most: usize,
}

impl Closest for Scan<'_> {
    fn word(&self, y: i32, index: usize) -> u64 {
        self.areas.word(self.area, y, index)
    }

    fn is_in_reach(&self, spot: Spot) -> bool {
        let estimate = f64::from(self.estimate.length(spot - self.goal));
        estimate <= self.least + self.margin && self.spots.len() < self.most
    }

    fn visit(&mut self, spot: Spot) {
        self.least = self.least.min(self.estimate.length(spot - self.goal).into());
        self.spots.push(spot);
    }
}
