//! Path smoothing (string pulling), which gives any-angle waypoints along a path.

use super::Path;
use crate::geometry::{LocalPlace, Place};
use crate::graph::{AgentGraph, Move};
use crate::{Result, World};

impl Path {
    /// Returns a subset of the path's turns, including both ends and both sides of each link and
    /// seam. The agent can move straight from each to the next in `world` as it is now. No line
    /// costs more than the stretch that it replaces, or enters a cell with a higher weight than any
    /// in that stretch.
    pub fn smooth(&self, world: &World) -> Result<Vec<Place>> {
        let turns = self.turning_indices();
        let Some(start) = self.places().next() else { return Ok(self.turning_places().collect()) };
        let (graph, _) = AgentGraph::starting_at(world.clone(), &self.rules, start)?;
        let Some(places) =
            self.places().map(|place| graph.locate(place)).collect::<Option<Vec<_>>>()
        else {
            return Ok(self.turning_places().collect());
        };
        let stretches = Stretches { graph: &graph, places, moves: self.moves().collect() };
        let (mut kept, mut at) = (vec![start], 0);
        while at + 1 < turns.len() {
            // Doubling the stride and then halving it keeps a long straight stretch cheap.
            let (mut best, mut stride, mut is_growing) = (at + 1, 1, true);
            while stride > 0 && best + 1 < turns.len() {
                let next = (best + stride).min(turns.len() - 1);
                let may_cut = stretches.may_cut(turns[at], turns[next])?;
                (best, is_growing) = (if may_cut { next } else { best }, is_growing && may_cut);
                stride = if is_growing { stride * 2 } else { stride / 2 };
            }
            kept.push(graph.place(stretches.places[turns[best]]));
            at = best;
        }
        Ok(kept)
    }
}

struct Stretches<'a> {
    graph: &'a AgentGraph,
    places: Vec<LocalPlace>,
    moves: Vec<Move>,
}

impl Stretches<'_> {
    fn may_cut(&self, first: usize, last: usize) -> Result<bool> {
        let (graph, lattice) = (self.graph, self.graph.lattice(self.places[first].floor));
        let finite = |weight: f32| if weight.is_finite() { weight } else { 0.0 };
        let weight = |place| graph.cell_cost(place).map(|cost| finite(cost.weight));
        // The stretch is measured like a line: each cell is charged for the length that lies within
        // it.
        let (mut cost, mut greatest_weight) = (0.0, 0f32);
        for (ends, &by) in self.places[first..=last].windows(2).zip(&self.moves[first..]) {
            let Move::Step(direction) = by else { return Ok(false) };
            if lattice.beside(ends[0].cell, direction) != ends[1].cell {
                return Ok(false);
            }
            let (here, there) = (weight(ends[0])?, weight(ends[1])?);
            cost += lattice.step_cost(f64::from(here).midpoint(there.into()), direction);
            greatest_weight = greatest_weight.max(there);
        }
        let line = graph.line_cost(self.places[first], self.places[last], false)?;
        Ok(line.is_some_and(|line| {
            !line.changes_mode
                && line.greatest_weight <= greatest_weight
                && line.cost <= cost * (1.0 + 1e-7)
        }))
    }
}
