//! Plans the route that collects the most value within a budget, in steps that can be paused.

use std::collections::BTreeMap;
use std::mem::take;
use std::sync::Arc;

use super::EventView;
use super::candidates::CandidateFinder;
use super::distances::{DistanceTables, StepBudget};
use super::local_search::LocalSearch;
use super::planner::{Planner, RouteStop, Valuer, Visit};
use super::relay::RelaySearch;
use super::table::{Extent, Sources, Table};
use crate::geometry::LocalPlace;
use crate::graph::AgentGraph;
use crate::runtime::Job;
use crate::{Error, Path, PathStatus, Result};

/// A route over events, planned or still being planned. It sees the world and the events as they
/// were when it began. [`Events`](crate::Events) has an example.
pub struct Route {
    /// The snapshot. Its `max_cost` is the budget, and its list is dropped when the route is done.
    view: EventView,
    sources: Sources,
    phase: Phase,
    work: StepBudget,
    relay_search: Option<RelaySearch>,
    steps: u64,
    is_best: bool,
    value: f64,
    cost: f64,
    visited: Vec<(LocalPlace, Option<u32>)>,
}

enum Phase {
    /// Holds the blocking event that the search continues from, or `None` for the start.
    FindingCandidates(CandidateFinder, Option<(LocalPlace, f64, u32)>),
    /// Holds the rows of costs that have been measured so far.
    Measuring(Vec<Visit>, Vec<RouteStop>, Vec<Vec<f64>>),
    /// Holds the local search that begins when the planner has finished.
    Planning(Box<Planner>, Option<LocalSearch>),
    Done(Result<()>),
}

impl Route {
    /// If at most this many visits are in reach, the route is the best possible.
    pub(crate) const MAX_EXACT_VISITS: usize = 12;

    pub(super) fn new(view: EventView, sources: Sources) -> Self {
        Self {
            view,
            sources,
            phase: Phase::FindingCandidates(CandidateFinder::default(), None),
            work: StepBudget::new(0),
            relay_search: None,
            steps: 0,
            is_best: false,
            value: 0.0,
            cost: 0.0,
            visited: Vec::new(),
        }
    }

    /// Plans the route to the end. Fails if memory ran out, now or earlier, or if the route was
    /// cancelled.
    pub fn finish(&mut self) -> Result<()> {
        self.advance(u64::MAX);
        if let Phase::Done(outcome) = &self.phase { outcome.clone() } else { Ok(()) }
    }

    /// Plans a route that has not been advanced yet, with values from `valuer`. The valuer gets an
    /// event and the events visited before it, in no order. A value above 0 allows a second visit.
    pub fn finish_with(mut self, valuer: Valuer) -> Result<Self> {
        self.phase = Phase::FindingCandidates(CandidateFinder::default(), None);
        while !self.is_done() {
            self.run(u64::MAX >> 1, Some(&mut *valuer));
        }
        self.finish().map(|()| self)
    }

    /// Returns the ids of the events that the route visits, in order.
    pub fn ids(&self) -> impl Iterator<Item = i64> {
        self.visited.iter().filter_map(|&(_, id)| id.map(i64::from))
    }

    /// Returns the total value of the visits.
    pub fn value(&self) -> f64 {
        self.value
    }

    /// Returns the cost of walking the route.
    pub fn cost(&self) -> f64 {
        self.cost
    }

    /// Whether it is known that no route is worth more.
    pub fn is_best(&self) -> bool {
        self.is_best
    }

    /// Returns the route as paths that each start where the last one ended. There is one path to
    /// each visit, with the event's id. A path that passes a blocking event again has no id.
    pub fn legs(&self) -> Result<Vec<(Path, Option<i64>)>> {
        let (DistanceTables { world, graph, agent, .. }, mut from) =
            (&*self.view.distances, self.sources.clone());
        let leg = |&(place, id): &(LocalPlace, Option<u32>)| {
            let paths = std::mem::replace(&mut from, [place].into())
                .into_iter()
                .map(|start| world.find_path(graph.place(start), graph.place(place), agent));
            paths
                .min_by(|a, b| a.cost().total_cmp(&b.cost()))
                .filter(|path| path.status() == PathStatus::Found)
                .map(|path| (path, id.map(i64::from)))
                .ok_or(Error::OutOfMemory)
        };
        self.visited.iter().map(leg).collect()
    }

    fn end(&mut self, outcome: Result<()>) {
        (self.phase, self.work, self.relay_search, self.view.list) =
            (Phase::Done(outcome), StepBudget::new(0), None, Arc::default());
    }

    fn run(&mut self, most: u64, valuer: Option<Valuer>) {
        self.work.steps = most;
        let outcome = self.try_run(valuer);
        let taken = if self.is_done() { 1 } else { most - self.work.steps };
        self.steps += taken.max(1);
        outcome.unwrap_or_else(|error| self.end(Err(error)));
    }

    /// Returns the table from a cell, or from the start, and the budget that is left there.
    fn table(&mut self, from: Option<(LocalPlace, f64)>) -> Result<Option<(Arc<Table>, f64)>> {
        let (sources, left) =
            from.map_or((self.sources.clone(), self.view.max_cost), |(place, cost)| {
                // The budget is slightly raised, so that rounding cannot hide a route that costs
                // exactly the budget.
                ([place].into(), (self.view.max_cost * (1.0 + 1e-9) - cost).max(0.0))
            });
        let (EventView { distances, list, .. }, extent) = (&self.view, Extent::within(left));
        let table = if self.view.uses_relays {
            let relay = self
                .relay_search
                .get_or_insert_with(|| RelaySearch::new(list, &sources, extent, None));
            relay.advance(distances, list, &mut self.work)?.inspect(|_| self.relay_search = None)
        } else {
            distances.table(list, &sources, extent, &mut self.work)?
        };
        Ok(table.map(|table| (table, left)))
    }

    fn try_run(&mut self, valuer: Option<Valuer>) -> Result<()> {
        let from = match &mut self.phase {
            Phase::FindingCandidates(_, blocker) => blocker.map(|(place, cost, _)| (place, cost)),
            Phase::Measuring(_, stops, rows) => {
                stops.get(rows.len()).map(|stop| (stop.place, stop.cost))
            }
            Phase::Planning(planner, local_search @ None) => {
                *local_search = (!planner.step(valuer)?).then(|| LocalSearch::new(planner));
                return Ok(());
            }
            Phase::Planning(planner, Some(local_search)) => {
                if !local_search.step(planner, valuer)? {
                    let (end, stops) = &local_search.best;
                    self.visited =
                        stops.iter().map(|&stop| planner.place_and_event(stop)).collect();
                    (self.value, self.cost) = (end.value, end.cost);
                    self.is_best &= planner.is_exhaustive();
                    self.end(Ok(()));
                }
                return Ok(());
            }
            Phase::Done(_) => return Ok(()),
        };
        let Some((table, left)) = self.table(from)? else { return Ok(()) };
        let EventView { distances, list, player, .. } = &self.view;
        match &mut self.phase {
            Phase::FindingCandidates(finder, blocker) => {
                let (so_far, behind) =
                    blocker.map_or((0.0, None), |(_, cost, id)| (cost, Some(id)));
                finder.record(table.within(left), so_far, behind, |entry| {
                    list.listed(entry.id, entry.index).1.is_open_to(*player)
                        && distances.graph.cell_cost(entry.place).is_ok_and(|cell| cell.is_stop)
                });
                *blocker = finder.next_blocker();
                if blocker.is_none() {
                    let base = AgentGraph::new(&distances.base, &distances.agent.rules);
                    let (visits, stops) = finder.choose(list, &base, *player, valuer)?;
                    self.is_best = !finder.is_cut_short && !self.view.uses_relays;
                    self.phase = Phase::Measuring(visits, stops, Vec::new());
                }
            }
            Phase::Measuring(visits, stops, rows) => {
                let entries = table.within(left).iter().rev();
                let costs: BTreeMap<_, _> =
                    entries.map(|entry| (entry.place, entry.cost)).collect();
                let cost_to = |stop: &RouteStop| *costs.get(&stop.place).unwrap_or(&f64::INFINITY);
                rows.push(stops.iter().map(cost_to).collect());
                if rows.len() > stops.len() {
                    let (visits, stops, rows) = (take(visits), take(stops), take(rows));
                    let planner =
                        Planner::new(visits, stops, rows, self.view.max_cost, valuer.is_some())?;
                    self.phase = Phase::Planning(planner.into(), None);
                }
            }
            _ => {}
        }
        Ok(())
    }
}

impl std::fmt::Debug for Route {
    fn fmt(&self, out: &mut std::fmt::Formatter) -> std::fmt::Result {
        out.debug_struct("Route").field("value", &self.value).finish_non_exhaustive()
    }
}

impl crate::runtime::Sealed for Route {}

impl Job for Route {
    fn advance(&mut self, steps: u64) -> bool {
        let end = self.steps.saturating_add(steps);
        while self.steps < end && !self.is_done() {
            self.run(end - self.steps, None);
        }
        self.is_done()
    }

    fn is_done(&self) -> bool {
        matches!(self.phase, Phase::Done(_))
    }

    fn steps(&self) -> u64 {
        self.steps
    }

    fn release(&mut self) {
        if !self.is_done() {
            self.is_best = false;
            self.end(Err(Error::Cancelled));
        }
    }

    fn bytes_used(&self) -> usize {
        if let Phase::Planning(planner, _) = &self.phase { planner.bytes() } else { 0 }
    }
}
