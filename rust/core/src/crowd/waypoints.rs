//! Turns a list of cells into waypoints, by looking for the farthest cell that a unit can walk
//! straight to at no extra cost.

use super::ground::{Ground, Spot};
use super::unit::{Then, Waypoint};
use super::vector::{Vector, min};
use crate::geometry::{Direction, LocalCell};

/// One straight part of a route.
pub(super) struct Leg {
    pub end: Vector,
    pub then: Then,
    pub cost: f32,
    /// How many cells of the list it leaves behind, and the cell where the next part starts.
    pub passed: usize,
    pub next_cell: LocalCell,
}

/// How far from a corner a unit passes through it, as a share of the distance to the cell's centre.
const CORNER_GAP: f32 = 0.06;

impl Ground {
    fn weight(&self, cell: LocalCell) -> f32 {
        self.open(cell).map_or(0.0, |cost| min(cost.weight, 1e9))
    }

    /// Whether the map has links or joined edges.
    pub fn has_jumps(&self) -> bool {
        self.graph.has_links || self.graph.lattice(0).wraps != [false; 2]
    }

    /// The direction of the step from one cell to another, if the agent has such a step.
    fn step_between(&self, from: LocalCell, to: LocalCell) -> Option<Direction> {
        let lattice = self.graph.lattice(0);
        let direction =
            lattice.directions.into_iter().find(|&by| lattice.beside(from, by) == to)?;
        self.step((from, self.open(from)?), direction).map(|_| direction)
    }

    /// The first leg from a position in `cell`. `ahead` holds one or more of the cells that follow.
    pub fn first_leg(&self, from: Vector, cell: LocalCell, ahead: &[LocalCell]) -> Leg {
        // The cost of following the cells up to each index. It is added up only as far as needed.
        let (mut costs, mut last) = (Vec::new(), (self.centre(cell), self.weight(cell), cell));
        let has_jumps = self.has_jumps();
        let mut total = from.distance(last.0) * last.1;
        let mut leg_to = |index: usize| {
            for &cell in ahead.get(costs.len()..=index).unwrap_or_default() {
                // A link is taken even if its ends can see each other.
                (!has_jumps || self.step_between(last.2, cell).is_some()).then_some(())?;
                let next = (self.centre(cell), self.weight(cell), cell);
                total += last.0.distance(next.0) * (last.1 + next.1) / 2.0;
                costs.push(total);
                last = next;
            }
            let (next_cell, end) = (ahead[index], self.centre(ahead[index]));
            let cost = self.line_cost(cell, [from, end])?;
            let leg = Leg { end, then: Then::Continue, cost, passed: index + 1, next_cell };
            (index == 0 || cost <= 1.001 * costs[index]).then_some(leg)
        };
        let Some(mut best) = leg_to(0) else { return self.hidden_leg(from, cell, ahead[0]) };
        // The distance doubles until a cell is hidden, and then the rest is halved.
        let mut hidden = ahead.len() + 1;
        while best.passed + 1 < hidden {
            let passed = match hidden > ahead.len() {
                true => (2 * best.passed).min(ahead.len()),
                false => best.passed.midpoint(hidden),
            };
            match leg_to(passed - 1) {
                Some(leg) => best = leg,
                None => hidden = passed,
            }
        }
        best
    }

    /// The waypoint that leads between two walls that touch, if the agent may take such a step from
    /// `spot` in about this direction.
    pub fn squeeze(&self, spot: Spot, direction: Vector, cost_beyond: f32) -> Option<Waypoint> {
        let (lattice, here) = (self.graph.lattice(0), (spot.cell, self.open(spot.cell)?));
        let diagonals = lattice.directions.into_iter().filter(|&by| lattice.is_diagonal(by));
        let is_ahead = |&next: &LocalCell| {
            (self.centre(next) - spot.centre).with_length(1.0).dot(direction.with_length(1.0)) > 0.8
        };
        let next = diagonals.filter_map(|by| Some(self.step(here, by)?.0)).find(is_ahead)?;
        let Leg { end, then, .. } = self.hidden_leg(spot.centre, spot.cell, next);
        (then != Then::Continue).then_some(Waypoint { position: end, cost_beyond, then })
    }

    /// The leg toward a next cell that no straight line leads to.
    fn hidden_leg(&self, from: Vector, cell: LocalCell, next: LocalCell) -> Leg {
        let leg = |end: Vector, then, passed, next_cell| Leg {
            end,
            then,
            cost: from.distance(end) * self.weight(cell),
            passed,
            next_cell,
        };
        let (lattice, centre, exit) = (self.graph.lattice(0), self.centre(cell), self.centre(next));
        let link = leg(centre, Then::Jump(exit), 1, next);
        let (Some(cost), Some(direction)) = (self.open(cell), self.step_between(cell, next)) else {
            return link;
        };
        let here = (cell, cost);
        let leads_on = |from, direction| self.step(from, direction).is_some_and(|to| to.0 == next);
        if !lattice.is_diagonal(direction) {
            // Among bricks, only the middle of a cell is sure to see the next cell's centre.
            return if from == centre {
                leg(exit, Then::Continue, 1, next)
            } else {
                leg(centre, Then::Continue, 0, cell)
            };
        }
        let mut flanks = lattice.sides().filter_map(|side| self.step(here, side));
        match flanks.find(|&flank| lattice.sides().any(|side| leads_on(flank, side))) {
            Some((flank, _)) => leg(self.centre(flank), Then::Continue, 0, flank),
            None => {
                let gap = (exit - centre) * ((1.0 - CORNER_GAP) / 2.0);
                leg(centre + gap, Then::Jump(exit - gap), 1, next)
            }
        }
    }

    /// The waypoints from a position in `cell` through the cells of `ahead` to `last`, which is in
    /// the last of those cells. They are listed from the last to the first. No leg passes more than
    /// `longest` cells.
    pub fn waypoints(
        &self,
        (mut from, mut cell): (Vector, LocalCell),
        mut ahead: &[LocalCell],
        longest: impl Fn(&[LocalCell]) -> usize,
        last: Waypoint,
    ) -> Vec<Waypoint> {
        let mut legs = Vec::new();
        while !ahead.is_empty() {
            let leg = self.first_leg(from, cell, &ahead[..longest(ahead)]);
            let is_final = leg.passed == ahead.len() && leg.then == Then::Continue;
            if is_final && self.line_cost(cell, [from, last.position]).is_some() {
                break;
            }
            from = if let Then::Jump(exit) = leg.then { exit } else { leg.end };
            (cell, ahead) = (leg.next_cell, &ahead[leg.passed..]);
            legs.push(leg);
        }
        let last_cost = self.line_cost(cell, [from, last.position]).unwrap_or_default();
        let (mut route, mut cost_beyond) = (vec![last], last.cost_beyond + last_cost);
        for leg in legs.iter().rev() {
            route.push(Waypoint { position: leg.end, cost_beyond, then: leg.then });
            cost_beyond += leg.cost;
        }
        route
    }
}
