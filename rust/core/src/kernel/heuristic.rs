//! The heuristic for searches under rules: a lower bound on the cost to the nearest goal that allows
//! for links, wrapping and floors.
//!
//! The bound is the minimum, over a set of *targets*, of a bound on the cost to the target plus a
//! bound on the remaining cost. The targets are the goals, and the entrances of the links that could
//! be shortcuts. The bound to a target is the distance without obstacles, or the landmarks' bound if
//! the floor is baked and that is higher. So links and stairs need no baked data of their own.

use std::ops::Range;

use crate::DiagonalMode;
use crate::bake::{LowerBounds, Row};
use crate::geometry::{Lattice, LocalCell, LocalPlace, Window};
use crate::graph::AgentGraph;

/// If a floor has more goals than this, their bounding box becomes a single target.
const MAX_GOALS: usize = 16;
/// The limits on the links that become targets, and on the links examined to choose them.
const MAX_LINK_TARGETS: usize = 128;
const MAX_LINK_CHECKS: usize = 1 << 15;

/// A box of points, with sides along x, y and x + y.
#[derive(Clone, Copy)]
struct Target {
    low: [i32; 3],
    high: [i32; 3],
    rest: f64,
    /// The landmark distances, if the target is one cell of a baked floor.
    row: Option<Row>,
}

fn axes(point: LocalCell) -> [i32; 3] {
    [point.x, point.y, point.x + point.y]
}

/// The cost of distance on one floor, without obstacles.
#[derive(Clone, Copy, Default)]
struct Metric {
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
}

#[derive(Default)]
struct Floor {
    metric: Metric,
    /// In order of their remaining cost.
    targets: Vec<Target>,
    bounds: Option<LowerBounds>,
}

impl Floor {
    /// The lowest bound through any of these targets, or `least` if that is lower.
    #[inline(always)]
    fn least(
        &self,
        targets: &[Target],
        point: LocalCell,
        row: Option<&Row>,
        mut least: f64,
    ) -> f64 {
        for target in targets {
            if target.rest >= least {
                break;
            }
            let mut bound = self.metric.through(target, point);
            if let (true, Some(from), Some(to), Some(bounds)) =
                (bound < least, row, &target.row, &self.bounds)
            {
                let baked = bounds.between(from, to) + target.rest;
                bound = if baked > bound { baked } else { bound };
            }
            least = if bound < least { bound } else { least };
        }
        least
    }
}

/// An end of a link, or a gate of a shortcut, while targets are being chosen.
#[derive(Clone, Copy)]
struct End {
    place: LocalPlace,
    row: Option<Row>,
    bound: f64,
    is_target: bool,
}

#[derive(Default)]
pub(crate) struct GraphHeuristic {
    floors: Vec<Floor>,
    /// The highest value of the heuristic. It accounts for the routes that the targets leave out.
    cap: f64,
    /// What is taken off every value, for cells that have become cheaper since baking.
    slack: f64,
    /// For each tile in turn, the targets that can be the best for one of its cells.
    shortlists: Vec<Target>,
    /// The places where a path could first gain on the baked distances, with a bound on the rest.
    entrances: Vec<(End, f64)>,
}

impl GraphHeuristic {
    /// Sets the goals, which must be sorted. With no goals, the heuristic is 0 everywhere.
    pub fn aim(&mut self, graph: &AgentGraph, goals: &[LocalPlace]) {
        self.aim_without_links(graph, goals, |_| None);
        self.add_links(graph);
    }

    /// Like [`aim`](Self::aim), as if there were no links. `bounds` gives the landmarks of a floor.
    /// Call [`add_links`](Self::add_links) next if it gives any, or if a path could take a link.
    pub(super) fn aim_without_links(
        &mut self,
        graph: &AgentGraph,
        goals: &[LocalPlace],
        bounds: impl Fn(usize) -> Option<LowerBounds>,
    ) {
        (self.cap, self.slack) = (if goals.is_empty() { 0.0 } else { f64::INFINITY }, 0.0);
        self.shortlists.clear();
        self.floors.resize_with(graph.floors().len(), Default::default);
        for (own, floor) in self.floors.iter_mut().zip(graph.floors()) {
            let (lattice, mut straight) = (graph.lattice(floor), graph.costs(floor).least_weight);
            own.bounds = bounds(floor);
            if let Some(LowerBounds { shortcuts, .. }) = &own.bounds {
                straight = straight.max(shortcuts.least_weight);
                self.slack += shortcuts.slack;
            }
            let diagonal_extra = match graph.map(floor).diagonal_mode() {
                _ if lattice.is_hex() => 0.0,
                DiagonalMode::Never => straight,
                _ => straight * (lattice.diagonal.rounded() - 1.0),
            };
            own.metric = Metric { is_hex: lattice.is_hex(), straight, diagonal_extra };
            own.targets.clear();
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
            for goals in on_floor.chunks(group) {
                let row = (group == 1).then(|| self.row(goals[0], false)).flatten();
                self.add(graph.lattice(goals[0].floor), goals, 0.0, row);
            }
        }
    }

    /// Lets go of the baked data, which pooled scratch must not keep alive.
    pub(super) fn release(&mut self) {
        self.floors.iter_mut().for_each(|floor| floor.bounds = None);
    }

    #[inline(always)]
    pub(super) fn bounds(&self, floor: usize) -> Option<&LowerBounds> {
        self.floors[floor].bounds.as_ref()
    }

    pub(super) fn has_landmarks(&self) -> bool {
        self.floors.iter().any(|floor| floor.bounds.is_some())
    }

    /// The lowest weight that the heuristic expects on any floor.
    pub(super) fn least_weight(&self) -> f64 {
        self.floors.iter().map(|floor| floor.metric.straight).fold(f64::MAX, f64::min)
    }

    /// See [`LowerBounds::row`].
    #[inline(always)]
    pub(super) fn row(&self, place: LocalPlace, is_shared: bool) -> Option<Row> {
        self.bounds(place.floor)?.row(place.cell, is_shared)
    }

    /// Adds a target and its copies beyond the seams. Returns their indices in the floor's list.
    fn add(
        &mut self,
        lattice: &Lattice,
        places: &[LocalPlace],
        rest: f64,
        row: Option<Row>,
    ) -> Range<usize> {
        let targets = &mut self.floors[places[0].floor].targets;
        let [columns, rows] = lattice.wraps.map(|wraps| if wraps { -1..2 } else { 0..1 });
        let first = targets.len();
        for LocalCell { x, y } in (Window { columns, rows }).cells() {
            let shift = LocalCell::new(x * lattice.size.width, y * lattice.size.height);
            let mut target = Target { low: [i32::MAX; 3], high: [i32::MIN; 3], rest, row };
            for point in places.iter().map(|place| axes(lattice.point(place.cell + shift))) {
                target.low = [0, 1, 2].map(|axis| target.low[axis].min(point[axis]));
                target.high = [0, 1, 2].map(|axis| target.high[axis].max(point[axis]));
            }
            targets.push(target);
        }
        first..targets.len()
    }

    /// The ends of all links and shortcuts, and for each the indices of its ends and its cost.
    fn list_links(&self, graph: &AgentGraph) -> (Vec<End>, Vec<(usize, usize, f64)>) {
        let (mut places, mut links) = (Vec::new(), Vec::new());
        for link in graph.link_edges() {
            links.push((places.len(), places.len() + 1, link.cost));
            places.extend([link.from, link.to]);
        }
        for (floor, bounds) in graph.floors().filter_map(|floor| Some((floor, self.bounds(floor)?)))
        {
            let (first, shortcuts) = (places.len(), &bounds.shortcuts);
            links.extend(
                shortcuts.pairs.iter().map(|&(from, to, cost)| (first + from, first + to, cost)),
            );
            places.extend(
                shortcuts
                    .gates
                    .iter()
                    .chain(&shortcuts.cheaper)
                    .map(|&cell| LocalPlace { cell, floor }),
            );
            // A cheaper cell is listed as a link to itself, which never becomes a target.
            links.extend(
                (first + shortcuts.gates.len()..places.len()).map(|cell| (cell, cell, 0.0)),
            );
        }
        let end = |place: LocalPlace| {
            let (floor, row) = (&self.floors[place.floor], self.row(place, true));
            let point = graph.lattice(place.floor).point(place.cell);
            End {
                place,
                row,
                bound: floor.least(&floor.targets, point, row.as_ref(), self.cap),
                is_target: false,
            }
        };
        (places.into_iter().map(end).collect(), links)
    }

    /// Adds the links that could lower the heuristic at their entrances as targets, cheapest first.
    pub(super) fn add_links(&mut self, graph: &AgentGraph) {
        let (mut ends, links) = self.list_links(graph);
        for taken in 0.. {
            // A link can be left out if the bound at its entrance is low enough already, and bounds
            // elsewhere are no more than the distance above that one. Landmarks promise that only
            // to within their error, and not at all for a cell that they do not know.
            let is_needed = |end: &End, rest: f64| {
                let error =
                    |bounds: &LowerBounds| end.row.map_or(f64::INFINITY, |_| 2.0 * bounds.error);
                rest < self.cap
                    && !end.is_target
                    && rest < end.bound + self.bounds(end.place.floor).map_or(0.0, error)
            };
            let mut best = (0, f64::INFINITY);
            for &(from, to, cost) in &links {
                let rest = cost + ends[to].bound;
                if rest < best.1 && from != to && is_needed(&ends[from], rest) {
                    best = (from, rest);
                }
            }
            let (from, rest @ ..f64::INFINITY) = best else { break };
            if taken == MAX_LINK_TARGETS || taken * ends.len() > MAX_LINK_CHECKS {
                self.cap = rest;
                break;
            }
            let (entrance, lattice) = (ends[from].place, graph.lattice(ends[from].place.floor));
            let added = self.add(lattice, &[entrance], rest, ends[from].row);
            let floor = &self.floors[entrance.floor];
            for end in ends.iter_mut().filter(|end| end.place.floor == entrance.floor) {
                end.is_target |= end.place == entrance;
                end.bound = floor.least(
                    &floor.targets[added.clone()],
                    lattice.point(end.place.cell),
                    end.row.as_ref(),
                    end.bound,
                );
            }
        }
        self.entrances.clear();
        self.entrances.extend(ends.iter().map(|&end| (end, f64::INFINITY)));
        for (from, to, cost) in links {
            self.entrances[from].1 =
                self.entrances[from].1.min(cost + ends[to].bound.min(self.cap));
        }
    }

    /// A lower bound on the cost of any path from `start` that takes a link or a shortcut, or enters a
    /// cell that has become cheaper. It is for a map of squares with one floor.
    pub(super) fn by_any_link(&self, start: LocalPlace) -> f64 {
        let (floor, row) =
            (&self.floors[0], self.entrances.first().and_then(|_| self.row(start, false)));
        let by_entrance = |least, &(end, rest): &(End, f64)| {
            let point = axes(end.place.cell);
            floor.least(
                &[Target { low: point, high: point, rest, row: end.row }],
                start.cell,
                row.as_ref(),
                least,
            )
        };
        self.entrances.iter().fold(f64::INFINITY, by_entrance) - self.slack
    }

    #[inline]
    pub fn at(&self, graph: &AgentGraph, place: LocalPlace) -> f64 {
        self.at_point(
            place.floor,
            graph.lattice(place.floor).point(place.cell),
            self.row(place, false),
        )
    }

    #[inline(always)]
    pub(super) fn at_point(&self, floor: usize, point: LocalCell, row: Option<Row>) -> f64 {
        self.among(floor, &self.floors[floor].targets, point, row)
    }

    /// Like [`at`](Self::at), with the [`shortlist`](Self::shortlist) of the place's tile.
    #[inline(always)]
    pub(super) fn in_tile(
        &self,
        shortlist: &Range<usize>,
        place: LocalPlace,
        point: LocalCell,
    ) -> f64 {
        self.among(place.floor, &self.shortlists[shortlist.clone()], point, self.row(place, false))
    }

    #[inline(always)]
    fn among(&self, floor: usize, targets: &[Target], point: LocalCell, row: Option<Row>) -> f64 {
        let bound = self.floors[floor].least(targets, point, row.as_ref(), self.cap) - self.slack;
        if bound > 0.0 { bound } else { 0.0 }
    }

    /// Lists the targets for the cells of a window.
    pub(super) fn shortlist(
        &mut self,
        lattice: &Lattice,
        floor: usize,
        window: &Window,
    ) -> Range<usize> {
        let (own @ Floor { metric, targets, bounds }, first) =
            (&self.floors[floor], self.shortlists.len());
        let (middle, corners) = window.middle_and_corners();
        let middle = lattice.point(middle);
        let here = Target { low: axes(middle), high: axes(middle), rest: 0.0, row: None };
        let radius = corners
            .map(|corner| metric.through(&here, lattice.point(corner)))
            .into_iter()
            .fold(0.0, f64::max);
        // Staggered rows are ragged, so a corner may not be quite the farthest cell.
        let limit =
            own.least(targets, middle, None, self.cap) + 2.0 * (radius + 2.0 * metric.straight);
        // With landmarks, a target that is far in a straight line may still give the lowest bound.
        self.shortlists.extend(
            targets
                .iter()
                .filter(|target| bounds.is_some() || metric.through(target, middle) <= limit),
        );
        first..self.shortlists.len()
    }
}
