//! Estimates the costs between many route stops, without flooding the whole budget from each one.
//!
//! Every stop measures the cost to its nearest stops. As in a skip list, every second stop measures
//! twice as many, every fourth stop four times as many, and so on, which joins distant groups. The
//! Floyd-Warshall algorithm then fills in the other costs as upper bounds. The legs that a route
//! really uses are measured afterwards.
//!
//! Floods are fastest on a map without stop cells. The estimates therefore ignore each blocking event
//! that an agent can simply walk around.

use std::collections::BTreeSet;

use super::distances::{DistanceTables, StepBudget, with_stop_cells};
use super::planner::{Planner, RouteStop};
use super::table::{Sources, Table};
use super::{EventView, budget_left};
use crate::geometry::{LocalPlace, Place};
use crate::graph::AgentGraph;
use crate::runtime::Job;
use crate::{Field, Result, World};

/// Each stop measures the cost to at least this many stops.
const NEAREST_STOPS: usize = 24;

/// A detour around a blocking event is searched for among this many cells.
const DETOUR_CELLS: usize = 40;

/// Whether a short detour joins the cells around a stop cell, by breadth-first search.
fn has_detour(graph: &AgentGraph, place: LocalPlace) -> Result<bool> {
    let is_free = |place| graph.cell_cost(place).is_ok_and(|cell| !cell.is_stop);
    let mut missing: Vec<_> = graph.moves(place)?.iter().map(|&(next, _)| next).collect();
    missing.retain(|&next| is_free(next));
    // A single neighbour may be the way out of a one-way passage.
    if missing.len() < 2 {
        return Ok(false);
    }
    let (mut found, mut expanded) = (Vec::from_iter(missing.pop()), 0);
    while !missing.is_empty() && expanded < found.len().min(DETOUR_CELLS) {
        for (next, _) in graph.moves(found[expanded])? {
            if !found.contains(&next) && is_free(next) {
                found.push(next);
                missing.retain(|&other| other != next);
            }
        }
        expanded += 1;
    }
    Ok(missing.is_empty())
}

/// A flood that ends as soon as it has reached enough of its targets.
struct NearestFlood {
    field: Field,
    targets: Vec<Place>,
    count: usize,
    next_check: u64,
}

impl NearestFlood {
    /// Returns the cost of each target, or `None` if the steps run out first. Only the nearest
    /// `count` targets get a finite cost, so the result does not depend on how far the flood went.
    fn advance(&mut self, work: &mut StepBudget) -> Result<Option<Vec<f64>>> {
        while work.steps > 0 {
            if !work.flood(&mut self.field, self.next_check)? {
                continue;
            }
            let costs = self.targets.iter().map(|&target| self.field.cost(target));
            let mut costs = costs.collect::<Result<Vec<_>>>()?;
            let settled = self.field.settled_below();
            let mut found: Vec<_> = costs.iter().copied().filter(|&cost| cost < settled).collect();
            if found.len() >= self.count {
                let last = *found.select_nth_unstable_by(self.count - 1, f64::total_cmp).1;
                costs
                    .iter_mut()
                    .filter(|cost| **cost > last)
                    .for_each(|cost| *cost = f64::INFINITY);
            }
            if found.len() >= self.count || self.field.is_done() {
                return Ok(Some(costs));
            }
            let growth = (self.count as f64 / (found.len() + 1) as f64).clamp(1.2, 2.0);
            self.next_check = (self.field.steps() as f64 * growth) as u64 + 1;
        }
        Ok(None)
    }
}

/// The costs between the stops of one route. The last row of each matrix is for the route's start.
#[derive(Default)]
pub(super) struct Estimates {
    /// The cells of each row, with the lowest cost of reaching them and the stops to measure.
    rows: Vec<(Sources, f64, usize)>,
    /// The world without the blocking events that have a detour, if there are any.
    simpler_world: Option<World>,
    /// The true costs that floods have found. All others are infinite.
    measured: Vec<Vec<f64>>,
    /// The costs that floods have found, and those of the ways through the first `pivot` stops.
    bounds: Vec<Vec<f64>>,
    pivot: usize,
    flood: Option<NearestFlood>,
}

impl Estimates {
    /// `table` lists the events in reach of `start`.
    pub fn new(
        view: &EventView,
        table: &Table,
        stops: &mut Vec<RouteStop>,
        start: &Sources,
    ) -> Result<Self> {
        let DistanceTables { base, graph, .. } = &*view.distances;
        let (mut ignored, mut kept) = (BTreeSet::new(), Vec::new());
        for entry in table.entries.iter().filter(|entry| entry.is_blocker) {
            if graph.covers(entry.place).count() == 1 && has_detour(graph, entry.place)? {
                ignored.insert(entry.place);
            } else {
                kept.push(view.list.listed(entry.id, entry.index).1);
            }
        }
        // No route needs to pass an ignored event a second time.
        stops.retain(|stop| stop.visit.is_some() || !ignored.contains(&stop.place));
        let simpler_world = (!ignored.is_empty())
            .then(|| with_stop_cells(base, kept.into_iter(), true))
            .transpose()?;

        let mut by_cost: Vec<_> =
            stops.iter().map(|stop| (stop.cost.to_bits(), stop.place)).collect();
        by_cost.sort_unstable();
        by_cost.dedup();
        let row = |stop: &RouteStop| {
            let rank = by_cost.partition_point(|&key| key <= (stop.cost.to_bits(), stop.place));
            let count = 1 + (NEAREST_STOPS << rank.trailing_zeros());
            ([stop.place].into(), stop.cost, count)
        };
        let rows = stops.iter().map(row).chain([(start.clone(), 0.0, stops.len())]).collect();
        Ok(Self { rows, simpler_world, ..Self::default() })
    }

    /// Floods from a row's cells to the nearest of `targets`, or continues a paused flood.
    fn measure(
        &mut self,
        view: &EventView,
        row: usize,
        targets: &[RouteStop],
        work: &mut StepBudget,
    ) -> Result<Option<Vec<f64>>> {
        let (sources, cost, count) = &self.rows[row];
        let DistanceTables { world, graph, .. } = &*view.distances;
        let is_leg = self.measured.len() == self.rows.len();
        let world = self.simpler_world.as_ref().filter(|_| !is_leg).unwrap_or(world);
        let mut flood = match self.flood.take() {
            Some(flood) => flood,
            None => NearestFlood {
                field: view
                    .distances
                    .flood(world, sources, budget_left(view.max_cost, *cost))?
                    .ending_early(true),
                targets: targets.iter().map(|stop| graph.place(stop.place)).collect(),
                count: targets.len().min(*count).max(1),
                next_check: 16,
            },
        };
        let costs = flood.advance(work)?;
        self.flood = costs.is_none().then_some(flood);
        Ok(costs)
    }

    /// Does a part of the work, and returns the matrix of estimates once it is complete.
    pub fn advance(
        &mut self,
        view: &EventView,
        stops: &[RouteStop],
        work: &mut StepBudget,
    ) -> Result<Option<Vec<Vec<f64>>>> {
        let row = self.measured.len();
        if row < self.rows.len() {
            let costs = match self.rows[..row].iter().position(|other| *other == self.rows[row]) {
                Some(same) => Some(self.bounds[same].clone()),
                None => self.measure(view, row, stops, work)?,
            };
            self.bounds.extend(costs.clone());
            let unknown = |_| vec![f64::INFINITY; stops.len()];
            self.measured.extend(if self.simpler_world.is_some() {
                costs.map(unknown)
            } else {
                costs
            });
        } else if let Some(stop) = stops.get(self.pivot) {
            self.relax_through(&view.distances, stop.place)?;
            self.pivot += 1;
        } else {
            return Ok(Some(std::mem::take(&mut self.bounds)));
        }
        Ok(None)
    }

    /// Lowers each bound for which the way through the pivot, which is at `place`, is cheaper.
    fn relax_through(&mut self, distances: &DistanceTables, place: LocalPlace) -> Result<()> {
        if !distances.graph.cell_cost(place)?.is_stop {
            let onward = self.bounds[self.pivot].clone();
            for row in &mut self.bounds {
                // The path may turn back at the pivot, which costs two right-angle turns.
                let to_pivot = row[self.pivot] + 2.0 * distances.graph.rules.turn_cost;
                for (bound, onward) in row.iter_mut().zip(&onward) {
                    *bound = bound.min(to_pivot + onward);
                }
            }
        }
        Ok(())
    }

    /// Works on replacing the planner's estimate for one leg of `route` by the true cost. Returns
    /// false if every leg already has its true cost.
    pub fn measure_leg(
        &mut self,
        view: &EventView,
        planner: &mut Planner,
        route: &[usize],
        work: &mut StepBudget,
    ) -> Result<bool> {
        let starts = std::iter::once(planner.stops.len()).chain(route.iter().copied());
        let is_estimate =
            |&(from, &to): &(usize, &usize)| planner.costs[from][to] != self.measured[from][to];
        let Some((from, &to)) = starts.zip(route).find(is_estimate) else { return Ok(false) };
        if let Some(costs) = self.measure(view, from, &planner.stops[to..=to], work)? {
            (planner.costs[from][to], self.measured[from][to]) = (costs[0], costs[0]);
        }
        Ok(true)
    }
}
