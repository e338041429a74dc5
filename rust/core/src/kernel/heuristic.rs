//! A bound on the cost from a cell to the nearest goal, which allows for links, seams and floors.
//!
//! It is the least, over some *targets*, of the cost across open ground to the target plus a bound
//! on the rest. The goals are targets, and so is the mouth of each link that could be a short cut.

use std::ops::Range;

use crate::DiagonalMode;
use crate::geometry::{Lattice, LocalCell, LocalPlace, Window};
use crate::graph::AgentGraph;
use crate::movement::DIAGONAL;

/// More goals than this on one floor are taken together, as the box around them.
const MOST_GOALS: usize = 16;
/// The most links that become targets, and the most links looked at in choosing them.
const MOST_MOUTHS: usize = 64;
const MOST_LOOKS: usize = 1 << 13;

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

/// What crossing open ground costs on one floor.
#[derive(Clone, Copy, Default)]
pub(super) struct Metric {
    is_hex: bool,
    straight: f64,
    /// What each step along the shorter axis adds.
    aslant: f64,
}

impl Metric {
    #[inline(always)]
    fn through(self, target: &Target, point: LocalCell) -> f64 {
        let gap = |axis: usize| {
            (target.low[axis] - axes(point)[axis]).max(axes(point)[axis] - target.high[axis]).max(0)
        };
        let (x, y) = (gap(0), gap(1));
        let longest = if self.is_hex { x.max(y).max(gap(2)) } else { x.max(y) };
        f64::from(longest) * self.straight + f64::from(x.min(y)) * self.aslant + target.rest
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
    /// No estimate is higher. It stands for the routes that the targets leave out.
    pub cap: f64,
    /// For each tile in turn, the targets that can be the best for one of its cells.
    pub(super) shortlists: Vec<Target>,
}

impl GraphHeuristic {
    /// `goals` are in order. With none, every estimate is 0.
    pub fn aim(&mut self, graph: &AgentGraph, goals: &[LocalPlace]) {
        self.cap = if goals.is_empty() { 0.0 } else { f64::INFINITY };
        self.shortlists.clear();
        self.floors.resize_with(graph.floors().len(), Default::default);
        for ((metric, targets), floor) in self.floors.iter_mut().zip(graph.floors()) {
            let (lattice, straight) = (graph.lattice(floor), graph.costs(floor).least_weight);
            let aslant = match graph.map(floor).diagonal_mode() {
                _ if lattice.is_hex() => 0.0,
                DiagonalMode::Never => straight,
                _ => straight * (DIAGONAL - 1.0),
            };
            *metric = Metric { is_hex: lattice.is_hex(), straight, aslant };
            targets.clear();
            // Where the two axes are not at right angles, the best way may go round more than once.
            let is_skewed =
                !lattice.tiling().is_square_like() && lattice.tiling().staggered_axis().is_none();
            for axis in (0..2).filter(|&axis| is_skewed && lattice.wraps[axis]) {
                let length = [lattice.size.width, lattice.size.height][axis];
                self.cap = self.cap.min(f64::from(length / lattice.reach) * straight);
            }
        }
        for on_floor in goals.chunk_by(|a, b| a.floor == b.floor) {
            let group = if on_floor.len() > MOST_GOALS { on_floor.len() } else { 1 };
            on_floor
                .chunks(group)
                .for_each(|goals| _ = self.add(graph.lattice(goals[0].floor), goals, 0.0));
        }
        self.add_mouths(graph);
    }

    /// Adds a target with its images beyond the seams, and gives their places in the floor's list.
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

    /// Takes the links that beat the estimate at their mouths, cheapest first.
    fn add_mouths(&mut self, graph: &AgentGraph) {
        let mut link_edges: Vec<_> = graph
            .link_edges()
            .map(|edge| (edge, [edge.from, edge.to].map(|end| self.at(graph, end))))
            .collect();
        for taken in 0.. {
            let short_cuts = link_edges
                .iter()
                .map(|(edge, [here, there])| (edge.from, *here, edge.cost + there));
            let best =
                short_cuts.filter(|(_, here, rest)| rest < here).min_by(|a, b| a.2.total_cmp(&b.2));
            let Some((mouth, _, rest)) = best else { return };
            if taken == MOST_MOUTHS || taken * link_edges.len() > MOST_LOOKS {
                self.cap = self.cap.min(rest);
                return;
            }
            let lattice = graph.lattice(mouth.floor);
            let added = self.add(lattice, &[mouth], rest);
            let (metric, targets) = &self.floors[mouth.floor];
            for (edge, estimates) in &mut link_edges {
                for (end, heuristic) in [edge.from, edge.to]
                    .into_iter()
                    .zip(estimates)
                    .filter(|(end, _)| end.floor == mouth.floor)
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
        let most = metric.least(targets, middle, self.cap) + 2.0 * (radius + 2.0 * metric.straight);
        self.shortlists
            .extend(targets.iter().filter(|target| metric.through(target, middle) <= most));
        (*metric, first..self.shortlists.len())
    }
}
