//! Path smoothing (string pulling), which gives any-angle waypoints along a path.

use super::{Path, Steps};
use crate::geometry::{LocalPlace, Place};
use crate::graph::AgentGraph;
use crate::{Agent, Error, Result, World};

/// Starting a line takes about as long as testing this many of its cells.
const CELLS_PER_LINE: u64 = 5;

impl Path {
    /// Returns a subset of the path's turns, including both ends and both sides of each link and
    /// seam. The agent can move straight from each to the next in `world` as it is now. No line
    /// costs more than the stretch that it replaces, or enters a cell with a higher weight than any
    /// in that stretch.
    pub fn smooth(&self, world: &World) -> Result<Vec<Place>> {
        self.smooth_with_radius(world, 0.0)
    }

    /// Like [`smooth`](Self::smooth), but the lines between the centres of the cells keep `radius`
    /// away from the corners of walls. The radius is in the units of the map's positions, and keeps no
    /// more room than a body that fills the agent's cells needs. A diagonal step that touches a
    /// corner goes round it instead, if there is room.
    pub fn smooth_with_radius(&self, world: &World, radius: f32) -> Result<Vec<Place>> {
        if !(0.0..=1e9).contains(&radius) {
            let value = radius.into();
            return Err(Error::BadNumber { name: "radius", value, least: 0.0, most: 1e9 });
        }
        let Some(start) = self.places().next() else { return Ok(Vec::new()) };
        let (graph, _) = AgentGraph::starting_at(world.clone(), &self.rules, start)?;
        let Some(steps) = Steps::new(self, &graph) else {
            return Ok(self.turning_places().collect());
        };
        let steps = steps.round_corners(&graph, radius)?;
        let kept = steps.smooth(&graph, radius, &mut 0)?;
        Ok(kept.into_iter().map(|index| graph.place(steps.places[index])).collect())
    }

    /// An agent with the movement rules that the path was found with.
    pub(crate) fn agent(&self) -> Agent {
        let mut agent = Agent::default();
        agent.rules = self.rules.clone();
        agent
    }
}

impl Steps {
    /// Returns the indices of the turns that smoothing keeps. It adds the work of the lines that it
    /// tests, in cells, to `tested`.
    pub fn smooth(&self, graph: &AgentGraph, radius: f32, tested: &mut u64) -> Result<Vec<usize>> {
        let turns = &self.turns;
        let runs = turns.windows(2).map(|run| self.measure(graph, run[0]..run[1]));
        let runs: Vec<_> = runs.collect::<Result<_>>()?;
        let (mut kept, mut at, mut margins) = (vec![0], 0, (usize::MAX, 0.0));
        while at + 1 < turns.len() {
            let from = self.places[turns[at]];
            if margins.0 != from.floor {
                margins = (from.floor, graph.margin(from.floor, radius));
            }
            let (_, margin) = margins;
            // Doubling the stride and then halving it keeps a long straight stretch cheap.
            let (mut best, mut stride, mut is_growing, mut failed) = (at + 1, 1, true, 0);
            while stride > 0 && best + 1 < turns.len() {
                let next = (best + stride).min(turns.len() - 1);
                let may_cut = next != failed && {
                    *tested += (turns[next] - turns[at]) as u64 + CELLS_PER_LINE;
                    may_cut(graph, [from, self.places[turns[next]]], &runs[at..next], margin)?
                };
                (best, failed) = if may_cut { (next, failed) } else { (best, next) };
                is_growing &= may_cut;
                stride = if is_growing { stride * 2 } else { stride / 2 };
            }
            kept.push(turns[best]);
            at = best;
        }
        Ok(kept)
    }

    /// Measures some steps like a line: each cell is charged for the length that lies within it.
    fn measure(&self, graph: &AgentGraph, steps: std::ops::Range<usize>) -> Result<Option<Run>> {
        let finite = |weight: f32| if weight.is_finite() { weight } else { 0.0 };
        let costs = graph.costs(self.places[steps.start].floor);
        let weight =
            |index: usize| costs.cell_cost(self.places[index].cell).map(|cost| finite(cost.weight));
        let lattice = costs.lattice();
        let (mut run, mut here) = (Run { cost: 0.0, greatest_weight: 0.0 }, weight(steps.start)?);
        for index in steps {
            let Some(direction) = self.walked(graph, index) else { return Ok(None) };
            let there = weight(index + 1)?;
            run.cost += lattice.step_cost(f64::from(here).midpoint(there.into()), direction);
            (run.greatest_weight, here) = (run.greatest_weight.max(there), there);
        }
        Ok(Some(run))
    }
}

/// The steps between two turns.
#[derive(Clone, Copy)]
struct Run {
    cost: f64,
    greatest_weight: f32,
}

/// Whether a straight line may replace some runs. A run of `None` is a link or a seam.
fn may_cut(
    graph: &AgentGraph,
    ends: [LocalPlace; 2],
    runs: &[Option<Run>],
    margin: f64,
) -> Result<bool> {
    let (mut cost, mut greatest_weight) = (0.0, 0f32);
    for run in runs {
        let Some(run) = run else { return Ok(false) };
        (cost, greatest_weight) = (cost + run.cost, greatest_weight.max(run.greatest_weight));
    }
    let is_no_worse = graph.line_cost(ends[0], ends[1], false)?.is_some_and(|line| {
        !line.changes_mode
            && line.greatest_weight <= greatest_weight
            && line.cost <= cost * (1.0 + 1e-7)
    });
    Ok(is_no_worse && graph.keeps_clear(ends.map(Into::into), margin)?)
}
