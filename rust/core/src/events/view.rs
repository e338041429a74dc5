//! The queries on events: the nearest events, the distance to one event, and routes.

use std::sync::Arc;

use super::Route;
use super::distances::{DistanceTables, StepBudget};
use super::list::EventList;
use super::relay::RelaySearch;
use super::table::{Entry, Extent, Sources, Table, visit_cells};
use crate::base::check_cost;
use crate::geometry::{LocalPlace, Place};
use crate::kernel::GraphHeuristic;
use crate::scratch::limit_for;
use crate::{Error, PathStatus, Result};

/// Where a query starts.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub enum Origin {
    /// A cell.
    Place(Place),
    /// An event. The query starts from all the cells from which the event is visited.
    Event(i64),
}

/// A snapshot of events and their world, for one agent.
#[derive(Debug)]
pub struct EventView {
    pub(super) distances: Arc<DistanceTables>,
    pub(super) list: Arc<EventList>,
    pub(super) player: u8,
    pub(super) max_cost: f64,
    pub(super) uses_relays: bool,
    pub(super) effort: usize,
}

impl EventView {
    #[inline]
    fn sources(&self, from: Origin) -> Result<Sources> {
        match from {
            Origin::Event(id) => self.distances.sources(self.list.get(id)?),
            Origin::Place(place) => Ok([self.distances.world.locate(place)?].into()),
        }
    }

    #[inline]
    fn table(&self, sources: &[LocalPlace], extent: Extent) -> Result<Arc<Table>> {
        self.distances
            .table(&self.list, sources, extent, &mut StepBudget::new(u64::MAX))?
            .ok_or(Error::Cancelled)
    }

    fn relayed(
        &self,
        sources: &[LocalPlace],
        extent: Extent,
        goal: Option<(u32, GraphHeuristic)>,
    ) -> Result<Arc<Table>> {
        RelaySearch::new(&self.list, sources, extent, goal)
            .advance(&self.distances, &self.list, &mut StepBudget::new(u64::MAX))?
            .ok_or(Error::Cancelled)
    }

    /// Returns up to `count` events within `max_cost` with their distances, sorted by distance and
    /// then by id. The origin is left out, and so are events that are visited, checked by the
    /// player or forbidden to the player.
    pub fn nearest(&self, from: Origin, max_cost: f64, count: usize) -> Result<Vec<(i64, f64)>> {
        let (sources, cost) = (self.sources(from)?, check_cost(max_cost)?.min(self.max_cost));
        let mut extent = Extent { cost, count: count.saturating_add(1), event: None };
        loop {
            let table = if self.uses_relays {
                self.relayed(&sources, extent, None)
            } else {
                self.table(&sources, extent)
            }?;
            let is_wanted = |entry: &&Entry| {
                entry.is_cheapest
                    && from != Origin::Event(entry.id.into())
                    && self.list.listed(entry.id, entry.index).1.is_open_to(self.player)
            };
            let entries = table.within(extent.cost);
            let mut found = Vec::with_capacity(entries.len().min(count));
            let wanted = entries.iter().filter(is_wanted).take(count);
            found.extend(wanted.map(|entry| (entry.id.into(), entry.cost)));
            if found.len() == count
                || table.count < extent.count
                || entries.len() < table.entries.len()
            {
                return Ok(found);
            }
            extent.count = table.count.saturating_mul(2);
        }
    }

    /// Returns the distance if the origin's table is enough to know it.
    fn distance_in_table(&self, sources: &[LocalPlace], to: i64) -> Result<Option<f64>> {
        let table = self.table(sources, Extent { event: Some(to as u32), ..Extent::NEAR })?;
        Ok(table
            .cost_if_near(to as u32)
            .or((table.count < Extent::NEAR.count).then_some(f64::INFINITY)))
    }

    /// Returns the cost of the cheapest path to an event that passes no blocking event. The state
    /// of the event does not matter. The cost is infinite if no path is within the agent's
    /// `max_cost`.
    pub fn distance(&self, from: Origin, to: i64) -> Result<f64> {
        self.uncapped_distance(from, to)
            .map(|cost| if cost < limit_for(self.max_cost) { cost } else { f64::INFINITY })
    }

    #[inline]
    fn uncapped_distance(&self, from: Origin, to: i64) -> Result<f64> {
        let (DistanceTables { world, graph, agent, .. }, sources) =
            (&*self.distances, self.sources(from)?);
        let visit_cells = visit_cells(graph, self.list.get(to)?)?;
        if let Some(cost) = self.distance_in_table(&sources, to)? {
            return Ok(cost);
        }
        if self.uses_relays {
            let mut heuristic = GraphHeuristic::default();
            heuristic.aim(graph, &visit_cells);
            let table = self.relayed(
                &sources,
                Extent::within(f64::INFINITY),
                Some((to as u32, heuristic)),
            )?;
            let is_goal = |entry: &&Entry| entry.is_cheapest && i64::from(entry.id) == to;
            if let Some(entry) = table.entries.iter().find(is_goal) {
                return Ok(entry.cost);
            }
        }
        let goals: Vec<_> = visit_cells.iter().map(|&place| graph.place(place)).collect();
        sources.iter().try_fold(f64::INFINITY, |least, &source| {
            match world.find_nearest(graph.place(source), &goals, agent) {
                path if path.status() == PathStatus::OutOfMemory => Err(Error::OutOfMemory),
                path => Ok(least.min(path.cost())),
            }
        })
    }

    /// Whether [`distance`](Self::distance) is sure to be the lowest cost, and not only an upper
    /// bound.
    pub fn is_exact(&self, from: Origin, to: i64) -> Result<bool> {
        let sources = self.list.get(to).and(self.sources(from))?;
        Ok(!self.uses_relays || self.distance_in_table(&sources, to)?.is_some())
    }

    /// Starts a route that collects the most value within `budget`. Among routes of equal value,
    /// the cheapest is preferred. Call [`Route::finish`] to plan it.
    pub fn route(&self, from: Origin, budget: f64) -> Result<Route> {
        let budget = check_cost(budget)?.min(self.max_cost);
        let (sources, mut distances) = (self.sources(from)?, self.distances.clone());
        if let Origin::Place(start) = from {
            // The agent itself occupies the layers at its start, so they must not block its way
            // back.
            let mut world = distances.base.clone();
            distances.agent.rules.vacate(&mut world, start)?;
            if !world.is_copy_of(&distances.base) {
                let mut own = DistanceTables::new(&world, &self.list, distances.agent.clone())?;
                own.inherit(&distances, &[], true);
                distances = own.into();
            }
        }
        Ok(Route::new(
            Self { distances, list: self.list.clone(), max_cost: budget, ..*self },
            sources,
        ))
    }

    /// Returns the number of tables that are cached for this agent's movement rules.
    pub fn table_count(&self) -> usize {
        self.distances.table_count()
    }
}
