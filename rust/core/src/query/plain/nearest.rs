//! Finds the cells of a set that lie closest to any of some targets, a row at a time.

use super::goals::Spots;
use crate::derived::{Closest, scan_rows};
use crate::geometry::{Cell, Region, Spot};

pub(super) struct Nearest {
    /// All that tie for closest so far.
    pub spots: Spots,
    least: u128,
    target: usize,
    distance: i32,
}

impl Nearest {
    pub fn new() -> Self {
        Self { spots: Spots::new(), least: u128::MAX, target: 0, distance: 0 }
    }

    /// Counts a cell as one of the set.
    pub fn offer(&mut self, region: Region, spot: Spot, target: Cell) {
        let remoteness = region.cell_at(spot).remoteness(target);
        if remoteness < self.least {
            self.least = remoteness;
            self.spots.clear();
        }
        if remoteness == self.least {
            self.spots.push(spot);
        }
    }

    /// Scans two rows of a region that has cells. False once nothing is left to scan.
    pub fn step(
        &mut self,
        region: Region,
        targets: &[Cell],
        word: impl Fn(i32, usize) -> u64,
    ) -> bool {
        let Some(&target) = targets.get(self.target) else { return false };
        let (size, distance) = (region.size(), self.distance);
        let centre = region.closest_spot(target);
        if scan_rows(size, centre, distance, &mut Scan { nearest: self, region, target, word }) {
            self.distance += 1;
        } else {
            (self.target, self.distance) = (self.target + 1, 0);
        }
        true
    }
}

struct Scan<'a, F> {
    nearest: &'a mut Nearest,
    region: Region,
    target: Cell,
    word: F,
}

impl<F: Fn(i32, usize) -> u64> Closest for Scan<'_, F> {
    fn word(&self, y: i32, index: usize) -> u64 {
        (self.word)(y, index)
    }

    fn is_in_reach(&self, spot: Spot) -> bool {
        self.region.cell_at(spot).remoteness(self.target) <= self.nearest.least
    }

    fn visit(&mut self, spot: Spot) {
        self.nearest.offer(self.region, spot, self.target);
    }
}
