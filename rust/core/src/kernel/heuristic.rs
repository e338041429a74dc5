//! The heuristic for A* over cells: a lower bound on the cost to the nearest goal that allows for
//! links, wrapping and floors.
//!
//! The bound is the minimum, over a set of *targets*, of the cost to the target without obstacles
//! plus a bound on the remaining cost. The targets are the goals and the entrances of the links
//! that could be shortcuts.

use std::ops::Range;

use crate::DiagonalMode;
use crate::geometry::{Lattice, LocalCell, LocalPlace, Window};
use crate::graph::AgentGraph;
use crate::movement::DIAGONAL;

/// If a floor has more goals than this, their bounding box becomes a single target.
const MAX_GOALS: usize = 16;
/// The limits on the links that become targets, and on the links examined to choose them.
const MAX_LINK_TARGETS: usize = 64;
const MAX_LINK_CHECKS: usize = 1 << 13;

/// A box of points, with sides along x, y and x + y.
#[derive(Clone, Copy)]
pub(super) struct Target {
    low: [i32; 3],
    high: [i32; 3],
    rest: f64,
}

fn axes(point: LocalCell) -> [i32; 3] {
    [point.x, point.y, point.x + point.y]
}

/// The cost of distance on one floor, without obstacles.
#[derive(Clone, Copy, Default)]
pub(super) struct Metric {
    is_hex: bool,
    straight: f64,
    /// What each step along the shorter axis adds.
    diagonal_extra: f64,
}

impl Metric {
    #[inline(always)]
    fn through(self, target: &Target, point: LocalCell) -> f64 {
        let gap = |axis: usize| {
            (target.low[axis] - axes(point)[axis]).max(axes(point)[axis] - target.high[axis]).max(0)
        };
        let (x, y) = (gap(0), gap(1));
        let longest = if self.is_hex { x.max(y).max(gap(2)) } else { x.max(y) };
        f64::from(longest) * self.straight + f64::from(x.min(y)) * self.diagonal_extra + target.rest
    }

    #[inline(always)]
    pub fn least(self, targets: &[Target], point: LocalCell, cap: f64) -> f64 {
        let lesser = |least: f64, cost: f64| if cost < least { cost } else { least };
        targets.iter().map(|target| self.through(target, point)).fold(cap, lesser)
    }
}

#[derive(Default)]
pub(crate) struct GraphHeuristic {
    floors: Vec<(Metric, Vec<Target>)>,
    /// The highest value of the heuristic. It accounts for the routes that the targets leave out.
    pub cap: f64,
    /// For each tile in turn, the targets that can be the best for one of its cells.
    pub(super) shortlists: Vec<Target>,
}

impl GraphHeuristic {
    /// Sets the goals, which must be sorted. With no goals, the heuristic is 0 everywhere.
    pub fn aim(&mut self, graph: &AgentGraph, goals: &[LocalPlace]) {
        self.cap = if goals.is_empty() { 0.0 } else { f64::INFINITY };
        self.shortlists.clear();
        self.floors.resize_with(graph.floors().len(), Default::default);
        for ((metric, targets), floor) in self.floors.iter_mut().zip(graph.floors()) {
            let (lattice, straight) = (graph.lattice(floor), graph.costs(floor).least_weight);
            let diagonal_extra = match graph.map(floor).diagonal_mode() {
                _ if lattice.is_hex() => 0.0,
                DiagonalMode::Never => straight,
                _ => straight * (DIAGONAL - 1.0),
            };
            *metric = Metric { is_hex: lattice.is_hex(), straight, diagonal_extra };
            targets.clear();
            // If the axes are not at right angles, the best route may wrap around more than once.
            let is_skewed =
                !lattice.tiling().is_square_like() && lattice.tiling().staggered_axis().is_none();
            for axis in (0..2).filter(|&axis| is_skewed && lattice.wraps[axis]) {
                let length = [lattice.size.width, lattice.size.height][axis];
                self.cap = self.cap.min(f64::from(length / lattice.reach) * straight);
            }
        }
        for on_floor in goals.chunk_by(|a, b| a.floor == b.floor) {
            let group = if on_floor.len() > MAX_GOALS { on_floor.len() } else { 1 };
            on_floor
                .chunks(group)
                .for_each(|goals| _ = self.add(graph.lattice(goals[0].floor), goals, 0.0));
        }
        self.add_links(graph);
    }

    /// Adds a target and its copies beyond the seams. Returns their indices in the floor's list.
    fn add(&mut self, lattice: &Lattice, places: &[LocalPlace], rest: f64) -> Range<usize> {
        let targets = &mut self.floors[places[0].floor].1;
        let [columns, rows] = lattice.wraps.map(|wraps| if wraps { -1..2 } else { 0..1 });
        let first = targets.len();
        for LocalCell { x, y } in (Window { columns, rows }).cells() {
            let shift = LocalCell::new(x * lattice.size.width, y * lattice.size.height);
            let mut target = Target { low: [i32::MAX; 3], high: [i32::MIN; 3], rest };
            for point in places.iter().map(|place| axes(lattice.point(place.cell + shift))) {
                target.low = [0, 1, 2].map(|axis| target.low[axis].min(point[axis]));
                target.high = [0, 1, 2].map(|axis| target.high[axis].max(point[axis]));
            }
            targets.push(target);
        }
        first..targets.len()
    }

    /// Adds the links that lower the heuristic at their entrances as targets, cheapest first.
    fn add_links(&mut self, graph: &AgentGraph) {
        let mut link_edges: Vec<_> = graph
            .link_edges()
            .map(|edge| (edge, [edge.from, edge.to].map(|end| self.at(graph, end))))
            .collect();
        for taken in 0.. {
            let shortcuts = link_edges
                .iter()
                .map(|(edge, [here, there])| (edge.from, *here, edge.cost + there));
            let best =
                shortcuts.filter(|(_, here, rest)| rest < here).min_by(|a, b| a.2.total_cmp(&b.2));
            let Some((entrance, _, rest)) = best else { return };
            if taken == MAX_LINK_TARGETS || taken * link_edges.len() > MAX_LINK_CHECKS {
                self.cap = self.cap.min(rest);
                return;
            }
            let lattice = graph.lattice(entrance.floor);
            let added = self.add(lattice, &[entrance], rest);
            let (metric, targets) = &self.floors[entrance.floor];
            for (edge, bounds) in &mut link_edges {
                for (end, heuristic) in [edge.from, edge.to]
                    .into_iter()
                    .zip(bounds)
                    .filter(|(end, _)| end.floor == entrance.floor)
                {
                    *heuristic =
                        metric.least(&targets[added.clone()], lattice.point(end.cell), *heuristic);
                }
            }
        }
    }

    pub fn at(&self, graph: &AgentGraph, place: LocalPlace) -> f64 {
        let (metric, targets) = &self.floors[place.floor];
        metric.least(targets, graph.lattice(place.floor).point(place.cell), self.cap)
    }

    /// Lists the targets for the cells of a window.
    pub(super) fn shortlist(
        &mut self,
        lattice: &Lattice,
        floor: usize,
        window: &Window,
    ) -> (Metric, Range<usize>) {
        let ((metric, targets), first) = (&self.floors[floor], self.shortlists.len());
        let (middle, corners) = window.middle_and_corners();
        let middle = lattice.point(middle);
        let here = Target { low: axes(middle), high: axes(middle), rest: 0.0 };
        let radius = corners
            .map(|corner| metric.through(&here, lattice.point(corner)))
            .into_iter()
            .fold(0.0, f64::max);
        // Staggered rows are ragged, so a corner may not be quite the farthest cell.
        let limit =
            metric.least(targets, middle, self.cap) + 2.0 * (radius + 2.0 * metric.straight);
        self.shortlists
            .extend(targets.iter().filter(|target| metric.through(target, middle) <= limit));
        (*metric, first..self.shortlists.len())
    }
}
