//! Events are places of interest. This module finds the nearest ones, the distances between them,
//! and routes that visit the most valuable ones within a budget.

mod candidates;
mod distances;
mod estimates;
mod list;
mod local_search;
mod planner;
mod relay;
mod route;
mod table;
mod view;
mod warming;

use std::sync::Arc;

use distances::DistanceTables;
pub use list::Event;
use list::EventList;
pub use planner::Valuer;
pub use route::Route;
pub use view::{EventView, Origin};
pub use warming::Warming;

use crate::geometry::Place;
use crate::{Agent, Error, Result, World};

/// Distance tables are kept for this many sets of movement rules.
const MAX_KINDS: usize = 16;
/// Tables that have not been used for this many edits are dropped.
const MAX_EDITS: usize = 1 << 14;

/// A set of events, with cached distances between them. Ids count up from 1 and are never reused.
///
/// ```
/// use fast_grid::{Agent, Cell, Event, Events, Map, Origin, Region, World};
///
/// let world = World::from(Map::new(Region::new(0, 0, 8, 8))?);
/// let mut events = Events::default();
/// let chest = events.add(&world, Event::new(Cell::new(3, 0), 10.0))?;
/// let view = events.view(&world, &Agent::default())?;
/// let start = Origin::Place(Cell::new(0, 0).into());
/// assert_eq!(view.nearest(start, f64::INFINITY, 1)?, [(chest, 3.0)]);
///
/// let mut route = view.route(start, 5.0)?;
/// route.finish()?;
/// assert_eq!(route.value(), 10.0);
/// # Ok::<(), fast_grid::Error>(())
/// ```
#[derive(Debug, Default)]
pub struct Events {
    /// Whether long distances are found by going through other events. Such distances are upper
    /// bounds.
    pub uses_relays: bool,
    /// The effort for routes, less 1.
    extra_effort: usize,
    list: Arc<EventList>,
    /// The tables for each set of movement rules, most recently used last. Each comes with the
    /// places where events have changed since it was used.
    kinds: Vec<(Arc<DistanceTables>, Vec<Place>)>,
}

fn check_value(value: f64) -> Result<f64> {
    if value.abs() <= 1e38 { Ok(value) } else { Err(Error::BadValue(value)) }
}

/// Returns the part of a budget that is left after `cost`. It is slightly raised, so that rounding
/// cannot hide a route that costs exactly the budget.
fn budget_left(budget: f64, cost: f64) -> f64 {
    (crate::scratch::limit_for(budget) - cost).max(0.0)
}

impl Events {
    /// The most events that there can be at once.
    pub const MAX_COUNT: usize = crate::base::limits::EVENTS;
    /// The table of an event holds at least this many of its nearest events, if they exist.
    pub(crate) const TABLE_SIZE: usize = 32;

    /// Returns how much work goes into a route among more than 12 events. The default is 1.
    pub fn route_effort(&self) -> i64 {
        self.extra_effort as i64 + 1
    }

    /// Sets how much work goes into a route among more than 12 events, from 1 to 100. The planner
    /// makes this many attempts and keeps the best route, so more effort never gives less value.
    pub fn set_route_effort(&mut self, effort: i64) -> Result<()> {
        crate::base::check_range("route effort", effort, 1, 100)?;
        self.extra_effort = effort as usize - 1;
        Ok(())
    }

    /// Adds an event on a cell of `world`, and returns its id.
    pub fn add(&mut self, world: &World, event: Event) -> Result<i64> {
        world.locate(event.place)?;
        let id = self.list.last_id + 1;
        if self.list.count() >= Self::MAX_COUNT || id > i32::MAX as u32 {
            return Err(Error::TooManyEvents);
        }
        self.put(id, Some(event)).map(|()| id.into())
    }

    /// Returns the event with this id.
    pub fn get(&self, id: i64) -> Result<Event> {
        self.list.get(id).copied()
    }

    /// Returns every event with its id, oldest first.
    pub fn iter(&self) -> impl Iterator<Item = (i64, Event)> {
        self.list.after(0).map(|(id, &event)| (id.into(), event))
    }

    /// Changes an event. A new place must be a cell of `world`.
    pub fn set(&mut self, world: &World, id: i64, event: Event) -> Result<()> {
        if self.get(id)?.place != event.place {
            world.locate(event.place)?;
        }
        self.put(id as u32, Some(event))
    }

    /// Removes an event.
    pub fn remove(&mut self, id: i64) -> Result<()> {
        self.get(id)?;
        self.put(id as u32, None)
    }

    fn put(&mut self, id: u32, event: Option<Event>) -> Result<()> {
        event.map_or(Ok(0.0), |event| check_value(event.value))?;
        let old = Arc::make_mut(&mut self.list).put(id, event)?;
        if old.map(|old| old.shape()) != event.map(|event| event.shape()) {
            self.kinds.retain_mut(|(_, edited)| {
                edited.extend([old, event].into_iter().flatten().map(|event| event.place));
                edited.len() <= MAX_EDITS
            });
        }
        Ok(())
    }

    /// Takes a snapshot of the events and `world` for one agent. An event outside the world is
    /// never reached.
    pub fn view(&mut self, world: &World, agent: &Agent) -> Result<EventView> {
        let rules = agent.rules.for_distances();
        let is_alike =
            |own: &Agent| own.leave_solid_start == agent.leave_solid_start && own.rules == rules;
        let old = self
            .kinds
            .iter()
            .rposition(|(distances, _)| is_alike(&distances.agent))
            .map(|index| self.kinds.remove(index));
        let distances = match old {
            Some((distances, edited)) if edited.is_empty() && distances.base.is_copy_of(world) => {
                distances
            }
            old => {
                let mut own = Agent::default();
                (own.rules, own.leave_solid_start) = (rules, agent.leave_solid_start);
                let mut distances = DistanceTables::new(world, &self.list, own)?;
                old.iter().for_each(|(old, edited)| distances.inherit(old, edited, false));
                Arc::new(distances)
            }
        };
        self.kinds.drain(..self.kinds.len().saturating_sub(MAX_KINDS - 1));
        self.kinds.push((distances.clone(), Vec::new()));
        Ok(EventView {
            distances,
            list: self.list.clone(),
            player: agent.player(),
            max_cost: agent.max_cost(),
            uses_relays: self.uses_relays,
            effort: self.extra_effort + 1,
        })
    }
}
