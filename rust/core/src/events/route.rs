//! Plans the route that collects the most value within a budget, in steps that can be paused.

use std::collections::BTreeMap;
use std::mem::take;
use std::sync::Arc;

use super::candidates::CandidateFinder;
use super::distances::{DistanceTables, StepBudget};
use super::estimates::Estimates;
use super::local_search::{LocalSearch, Tour};
use super::planner::{Planner, RouteStop, Valuer, Visit};
use super::relay::RelaySearch;
use super::table::{Entry, Extent, Sources, Table};
use super::{EventView, budget_left};
use crate::geometry::LocalPlace;
use crate::runtime::Job;
use crate::{Error, Field, Path, PathStatus, Result};

/// A route over events, planned or still being planned. It sees the world and the events as they
/// were when it began. [`Events`](crate::Events) has an example.
pub struct Route {
    /// The snapshot. Its `max_cost` is the budget, and its list is dropped when the route is done.
    view: EventView,
    sources: Sources,
    phase: Phase,
    work: StepBudget,
    relay_search: Option<RelaySearch>,
    /// The costs between the stops, if there are many candidates.
    estimates: Option<Estimates>,
    /// The best route of the attempts so far.
    best: Option<Tour>,
    steps: u64,
    is_best: bool,
    value: f64,
    cost: f64,
    visited: Vec<(LocalPlace, Option<u32>)>,
}

enum Phase {
    /// Looks at the nearest events, which often shows at little cost that there are many candidates.
    Starting,
    /// Finds a few candidates exactly. Holds the blocker to continue from, or `None` for the start.
    FindingFew(CandidateFinder, Option<(LocalPlace, f64)>),
    /// Finds many candidates with one flood, which passes the blocking events.
    FindingMany(Box<Field>),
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
            phase: Phase::Starting,
            work: StepBudget::new(0),
            relay_search: None,
            estimates: None,
            best: None,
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
        self.enter(Phase::Starting);
        self.is_best = false;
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

    /// Enters the first or the last phase, and drops all unfinished work.
    fn enter(&mut self, phase: Phase) {
        (self.phase, self.work, self.relay_search, self.estimates, self.best) =
            (phase, StepBudget::new(0), None, None, None);
    }

    fn end(&mut self, outcome: Result<()>) {
        self.enter(Phase::Done(outcome));
        self.view.list = Arc::default();
    }

    fn run(&mut self, most: u64, valuer: Option<Valuer>) {
        self.work.steps = most;
        let outcome = self.try_run(valuer);
        let taken = if self.is_done() { 1 } else { most - self.work.steps };
        self.steps += taken.max(1);
        outcome.unwrap_or_else(|error| self.end(Err(error)));
    }

    /// Returns the table that the current phase needs, and the budget that is left at its source.
    fn table(&mut self) -> Result<Option<(Arc<Table>, f64)>> {
        let from = match &self.phase {
            Phase::FindingFew(_, blocker) => *blocker,
            Phase::Measuring(_, stops, rows) => {
                stops.get(rows.len()).map(|stop| (stop.place, stop.cost))
            }
            _ => None,
        };
        let EventView { distances, list, max_cost: budget, .. } = &self.view;
        let (sources, cost) = match from {
            Some((place, cost)) => ([place].into(), budget_left(*budget, cost)),
            None => (self.sources.clone(), *budget),
        };
        let extent = match self.phase {
            Phase::Starting => Extent { cost, ..Extent::NEAR },
            _ => Extent::within(cost),
        };
        let table = if self.view.uses_relays {
            let relay = self
                .relay_search
                .get_or_insert_with(|| RelaySearch::new(list, &sources, extent, None));
            relay.advance(distances, list, &mut self.work)?.inspect(|_| self.relay_search = None)
        } else {
            distances.table(list, &sources, extent, &mut self.work)?
        };
        Ok(table.map(|table| (table, cost)))
    }

    fn try_run(&mut self, mut valuer: Option<Valuer>) -> Result<()> {
        let (view, work) = (&self.view, &mut self.work);
        match (&mut self.phase, &mut self.estimates) {
            (Phase::FindingMany(field), _) => {
                if work.flood(field, u64::MAX)? {
                    let table = Table::of(field, view.max_cost, &view.distances.graph, &view.list)?;
                    let mut finder = CandidateFinder::default();
                    finder.record(view, &table.entries, 0.0);
                    let (visits, mut stops) = finder.choose(view, Some(field), valuer)?;
                    self.estimates = Some(Estimates::new(view, &table, &mut stops, &self.sources)?);
                    self.phase = Phase::Measuring(visits, stops, Vec::new());
                }
            }
            (Phase::Measuring(visits, stops, rows), _) if rows.len() > stops.len() => {
                let (visits, stops, rows) = (take(visits), take(stops), take(rows));
                let planner = Planner::new(visits, stops, rows, view.max_cost, valuer.is_some())?;
                self.phase = Phase::Planning(planner.into(), None);
            }
            (Phase::Measuring(_, stops, rows), Some(estimates)) => {
                *rows = estimates.advance(view, stops, work)?.unwrap_or_default();
            }
            (Phase::Planning(planner, attempt), estimates) => {
                let Some(search) = attempt else {
                    *attempt = (!planner.step(valuer)?).then(|| LocalSearch::new(planner));
                    return Ok(());
                };
                let mut continues =
                    search.step(planner, valuer.as_mut().map(|valuer| &mut **valuer as Valuer))?;
                if let Some(estimates) = estimates.as_mut().filter(|_| !continues) {
                    continues = estimates.measure_leg(view, planner, &search.best.1, work)?
                        || search.restart(planner, valuer)?;
                }
                if let Some(LocalSearch { best, .. }) = attempt.take_if(|_| !continues) {
                    let kept = self.best.take().filter(|kept| !planner.is_better(&best.0, &kept.0));
                    let (end, stops) = self.best.insert(kept.unwrap_or(best));
                    if !planner.begin_attempt(view.effort)? {
                        self.visited =
                            stops.iter().map(|&stop| planner.place_and_event(stop)).collect();
                        (self.value, self.cost) = (end.value, end.cost);
                        self.is_best &= planner.is_exhaustive();
                        self.end(Ok(()));
                    }
                }
            }
            (Phase::Done(_), _) => {}
            _ => {
                if let Some((table, left)) = self.table()? {
                    self.read_table(table.within(left), valuer)?;
                }
            }
        }
        Ok(())
    }

    /// Uses the entries of the table that the current phase was waiting for.
    fn read_table(&mut self, entries: &[Entry], valuer: Option<Valuer>) -> Result<()> {
        let (view, is_starting) = (&self.view, matches!(self.phase, Phase::Starting));
        let (mut finder, blocker) = match &mut self.phase {
            Phase::Measuring(_, stops, rows) => {
                let costs: BTreeMap<_, _> =
                    entries.iter().rev().map(|entry| (entry.place, entry.cost)).collect();
                let cost_to = |stop: &RouteStop| *costs.get(&stop.place).unwrap_or(&f64::INFINITY);
                rows.push(stops.iter().map(cost_to).collect());
                return Ok(());
            }
            Phase::FindingFew(finder, blocker) => (take(finder), *blocker),
            _ => Default::default(),
        };
        finder.record(view, entries, blocker.map_or(0.0, |(_, cost)| cost));
        self.phase = if finder.candidates(view, valuer.is_some()).len() > Self::MAX_EXACT_VISITS {
            let world = view.distances.world_after_visits(&view.list, view.player)?;
            Phase::FindingMany(view.distances.flood(&world, &self.sources, view.max_cost)?.into())
        } else if is_starting {
            Phase::FindingFew(CandidateFinder::default(), None)
        } else if let Some(blocker) = finder.next_blocker() {
            Phase::FindingFew(finder, Some(blocker))
        } else {
            let (visits, stops) = finder.choose(view, None, valuer)?;
            self.is_best = !finder.is_cut_short && !view.uses_relays;
            Phase::Measuring(visits, stops, Vec::new())
        };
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
        match &self.phase {
            Phase::FindingMany(field) => field.bytes_used(),
            Phase::Planning(planner, _) => planner.bytes(),
            _ => 0,
        }
    }
}
