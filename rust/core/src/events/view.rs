//! The questions that events answer.

use std::sync::Arc;

use super::list::List;
use super::relay::Relaying;
use super::survey::{Effort, Survey};
use super::table::{Sources, Table, Want, stands};
use super::{Route, Warming};
use crate::base::check_cost;
use crate::geometry::{LocalPlace, Place};
use crate::kernel::GraphHeuristic;
use crate::scratch::limit_for;
use crate::{Error, PathStatus, Result};

/// Where a question starts.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub enum Origin {
    /// A cell.
    Place(Place),
    /// The best of the cells from which an event is visited.
    Event(i64),
}

/// A snapshot of events and their world, for one agent.
pub struct EventView {
    pub(super) survey: Arc<Survey>,
    pub(super) list: Arc<List>,
    pub(super) player: u8,
    pub(super) max_cost: f64,
    pub(super) uses_relays: bool,
}

impl EventView {
    #[inline]
    fn sources(&self, from: Origin) -> Result<Sources> {
        match from {
            Origin::Event(id) => self.survey.sources(self.list.get(id)?),
            Origin::Place(place) => Ok([self.survey.world.locate(place)?].into()),
        }
    }

    #[inline]
    fn table(&self, sources: &[LocalPlace], want: Want) -> Result<Arc<Table>> {
        self.survey
            .table(&self.list, sources, want, &mut Effort::new(u64::MAX))?
            .ok_or(Error::Cancelled)
    }

    fn relayed(
        &self,
        sources: &[LocalPlace],
        want: Want,
        goal: Option<(u32, GraphHeuristic)>,
    ) -> Result<Arc<Table>> {
        Relaying::new(&self.list, sources, want, goal)
            .advance(&self.survey, &self.list, &mut Effort::new(u64::MAX))?
            .ok_or(Error::Cancelled)
    }

    /// Up to `count` events within a cost, each with its distance, nearest first and then by id.
    /// It passes over the origin, and any that is visited, or checked by the player, or forbidden.
    pub fn nearest(&self, from: Origin, max_cost: f64, count: usize) -> Result<Vec<(i64, f64)>> {
        let (sources, mut want) = (
            self.sources(from)?,
            Want {
                cost: check_cost(max_cost)?.min(self.max_cost),
                count: count.saturating_add(1),
                event: None,
            },
        );
        loop {
            let table = if self.uses_relays {
                self.relayed(&sources, want, None)
            } else {
                self.table(&sources, want)
            }?;
            let is_wanted = |id: u32| {
                from != Origin::Event(id.into()) && self.list.listed(id).is_open_to(self.player)
            };
            let entries = table.within(want.cost);
            let mut found = Vec::with_capacity(entries.len().min(count));
            found.extend(
                entries
                    .iter()
                    .filter(|entry| entry.is_first && is_wanted(entry.id))
                    .take(count)
                    .map(|entry| (entry.id.into(), entry.cost)),
            );
            if found.len() == count
                || table.count < want.count
                || entries.len() < table.entries.len()
            {
                return Ok(found);
            }
            want.count = table.count.saturating_mul(2);
        }
    }

    /// The distance, if the origin's table settles it.
    fn tabled(&self, sources: &[LocalPlace], to: i64) -> Result<Option<f64>> {
        let table = self.table(sources, Want { event: Some(to as u32), ..Want::NEAR })?;
        Ok(table
            .cost_if_near(to as u32)
            .or((table.count < Want::NEAR.count).then_some(f64::INFINITY)))
    }

    /// The cost of going to an event, whatever its state, past none that is in the way. It is
    /// infinite if there is no such way within the agent's cap.
    pub fn distance(&self, from: Origin, to: i64) -> Result<f64> {
        self.uncapped_distance(from, to)
            .map(|cost| if cost < limit_for(self.max_cost) { cost } else { f64::INFINITY })
    }

    #[inline]
    fn uncapped_distance(&self, from: Origin, to: i64) -> Result<f64> {
        let (Survey { world, graph, agent, .. }, sources) = (&*self.survey, self.sources(from)?);
        let stands = stands(graph, self.list.get(to)?)?;
        if let Some(cost) = self.tabled(&sources, to)? {
            return Ok(cost);
        }
        if self.uses_relays {
            let mut heuristic = GraphHeuristic::default();
            heuristic.aim(graph, &stands);
            let table =
                self.relayed(&sources, Want::within(f64::INFINITY), Some((to as u32, heuristic)))?;
            if let Some(entry) =
                table.entries.iter().find(|entry| entry.is_first && i64::from(entry.id) == to)
            {
                return Ok(entry.cost);
            }
        }
        let goals: Vec<_> = stands.iter().map(|&place| graph.place(place)).collect();
        sources.iter().try_fold(f64::INFINITY, |least, &source| {
            match world.find_nearest(graph.place(source), &goals, agent) {
                path if path.status() == PathStatus::OutOfMemory => Err(Error::OutOfMemory),
                path => Ok(least.min(path.cost())),
            }
        })
    }

    /// Whether that is sure to be the least cost, and not an upper bound.
    pub fn is_exact(&self, from: Origin, to: i64) -> Result<bool> {
        let sources = self.list.get(to).and(self.sources(from))?;
        Ok(!self.uses_relays || self.tabled(&sources, to)?.is_some())
    }

    /// A route for the most value within a budget, and then for the least cost. It has done no work.
    pub fn route(&self, from: Origin, budget: f64) -> Result<Route> {
        let budget = check_cost(budget)?.min(self.max_cost);
        let (sources, mut survey) = (self.sources(from)?, self.survey.clone());
        if let Origin::Place(start) = from {
            // The layers under the agent are its own, so they must not bar its way back.
            let mut world = survey.bare.clone();
            survey.agent.rules.vacate(&mut world, start)?;
            if !world.is_copy_of(&survey.bare) {
                let mut own = Survey::new(&world, &self.list, survey.agent.clone())?;
                own.inherit(&survey, &[], true);
                survey = own.into();
            }
        }
        Ok(Route::new(survey, self.list.clone(), sources, budget, self.player, self.uses_relays))
    }

    /// The work of building each event's table ahead of need.
    pub fn warming(&self) -> Warming {
        Warming {
            survey: Arc::downgrade(&self.survey),
            list: self.list.clone(),
            effort: Effort::new(0),
            done: 0,
            steps: 0,
        }
    }

    /// The number of tables that are kept for this kind of agent.
    pub fn table_count(&self) -> usize {
        self.survey.table_count()
    }
}
