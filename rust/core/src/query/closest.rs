//! Finds the cells that are closest, in a straight line, to any of some targets.

use super::connected::Connected;
use crate::Result;
use crate::base::bits::up_to;
use crate::geometry::{LocalCell, LocalPlace, OutwardScan, Place, scan_rows};
use crate::graph::AgentGraph;
use crate::kernel::Places;

/// The number of floors between two places, and then a multiple of the square of their distance.
type Gap = (u32, u128);

#[inline]
pub(super) fn gap(graph: &AgentGraph, place: LocalPlace, target: Place) -> Gap {
    let (tiling, place) = (graph.map(place.floor).layout().tiling, graph.place(place));
    (place.floor.abs_diff(target.floor), tiling.distance_squared(place.cell, target.cell))
}

pub(super) struct Closest {
    /// All the places that tie for closest so far.
    pub places: Places,
    least: Gap,
    /// The target that [`scan`](Self::scan) has come to, and how many rows from it.
    target: usize,
    rows: i32,
}

impl Closest {
    pub fn new() -> Self {
        Self { places: Places::new(), least: (u32::MAX, u128::MAX), target: 0, rows: 0 }
    }

    /// Keeps a place if it is as close as any so far, and `is_member` agrees.
    #[inline]
    pub fn offer(&mut self, place: LocalPlace, gap: Gap, is_member: impl FnOnce() -> bool) {
        if gap <= self.least && is_member() {
            if gap < std::mem::replace(&mut self.least, gap) {
                self.places.clear();
            }
            self.places.push(place);
        }
    }

    /// Offers the places of one tile, row by row, unless the whole tile is too far from the target.
    pub fn offer_tile(
        &mut self,
        graph: &AgentGraph,
        tile: &[LocalPlace],
        target: Place,
        is_member: impl Fn(LocalPlace) -> bool,
    ) {
        let length = |gap: Gap| (gap.1 as f64).sqrt();
        // On no tiling are two cells of a tile farther apart than this.
        let (diameter, first) = (6.0 * crate::grid::TILE as f64, gap(graph, tile[0], target));
        if (first.0, length(first) - diameter) <= (self.least.0, length(self.least)) {
            tile.iter().for_each(|&place| {
                self.offer(place, gap(graph, place, target), || is_member(place))
            });
        }
    }

    /// Offers two more rows of the cells that the agent may end on, on a target's own floor. With
    /// `connected`, it offers only those cells. Returns false when no row is left to scan.
    pub fn scan(
        &mut self,
        graph: &AgentGraph,
        targets: &[Place],
        connected: Option<&Connected>,
    ) -> Result<bool> {
        let Some(&target) = targets.get(self.target) else { return Ok(false) };
        let (mut goes_on, rows) = (false, self.rows);
        if let Some(region) = graph
            .world
            .floor(target.floor)
            .ok()
            .map(|map| map.region())
            .filter(|region| region.size().area() > 0)
        {
            let mut scan = Scan { closest: self, graph, target, connected, outcome: Ok(()) };
            goes_on = scan_rows(region.size(), region.closest_cell(target.cell), rows, &mut scan);
            scan.outcome?;
        }
        (self.target, self.rows) =
            if goes_on { (self.target, rows + 1) } else { (self.target + 1, 0) };
        Ok(true)
    }
}

struct Scan<'a> {
    closest: &'a mut Closest,
    graph: &'a AgentGraph,
    target: Place,
    connected: Option<&'a Connected>,
    outcome: Result<()>,
}

impl OutwardScan for Scan<'_> {
    fn word(&self, y: i32, index: usize) -> u64 {
        let floor = self.target.floor as usize;
        let grid = &self.graph.map(floor).plain().grid;
        let open = || match self.graph.rules.profile().digs() {
            true => up_to((grid.size().width as usize - 64 * index).min(64) - 1),
            false => !grid.blocked().rows().word(y, index),
        };
        self.connected.map_or_else(open, |connected| connected.word(self.graph, floor, y, index))
    }

    #[inline]
    fn is_in_reach(&self, cell: LocalCell) -> bool {
        let map = self.graph.map(self.target.floor as usize);
        let least = map
            .layout()
            .tiling
            .least_distance_squared(map.region().cell_at(cell), self.target.cell);
        (0, least) <= self.closest.least
    }

    #[inline]
    fn visit(&mut self, cell: LocalCell) {
        let place = LocalPlace { cell, floor: self.target.floor as usize };
        self.closest.offer(place, gap(self.graph, place, self.target), || {
            self.graph.may_end_on(place)
                && self.graph.may_enter(place).unwrap_or_else(|error| {
                    self.outcome = Err(error);
                    false
                })
        });
    }
}
