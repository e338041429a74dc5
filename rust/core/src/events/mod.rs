//! Places of interest, the distances between them, and routes over them.

mod list;
mod plan;
mod polish;
mod relay;
mod route;
mod scout;
mod survey;
mod table;
mod view;
mod warm;

use std::sync::Arc;

pub use list::Event;
use list::List;
pub use plan::Valuer;
pub use route::Route;
use survey::Survey;
pub use view::{EventView, Origin};
pub use warm::Warming;

use crate::geometry::Place;
use crate::{Agent, Error, Result, World};

/// The kinds of agent whose tables are kept.
const MOST_KINDS: usize = 16;
/// A kind that has not been asked about for this many edits starts afresh.
const MOST_EDITS: usize = 1 << 14;

/// Events, with tables of the distances between them. Ids count up from 1, and none is used twice.
#[derive(Default)]
pub struct Events {
    /// Whether distances beyond a table go through other events. They are then upper bounds.
    pub uses_relays: bool,
    list: Arc<List>,
    /// The latest last, each with the places at which events have changed since.
    kinds: Vec<(Arc<Survey>, Vec<Place>)>,
}

fn check_value(value: f64) -> Result<f64> {
    if value.abs() <= 1e38 { Ok(value) } else { Err(Error::BadValue(value)) }
}

impl Events {
    /// The most events that there can be at once.
    pub const MAX_COUNT: usize = crate::base::limits::EVENTS;
    /// The nearest events that each table has at least, as far as there are so many.
    pub(crate) const TABLE_SIZE: usize = 32;

    /// Adds an event on a cell of `world`, and gives its id.
    pub fn add(&mut self, world: &World, event: Event) -> Result<i64> {
        world.locate(event.place)?;
        let id = self.list.last_id() + 1;
        if self.list.count() >= Self::MAX_COUNT || id > i32::MAX as u32 {
            return Err(Error::TooManyEvents);
        }
        self.put(id, Some(event)).map(|()| id.into())
    }

    /// The event with this id.
    pub fn get(&self, id: i64) -> Result<Event> {
        self.list.get(id).copied()
    }

    /// Each event with its id, oldest first.
    pub fn iter(&self) -> impl Iterator<Item = (i64, Event)> {
        self.list.iter().map(|(id, &event)| (id.into(), event))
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
                edited.len() <= MOST_EDITS
            });
        }
        Ok(())
    }

    /// The events as they are now, in `world`, for an agent. An event off its cells is never reached.
    pub fn view(&mut self, world: &World, agent: &Agent) -> Result<EventView> {
        let is_alike = |own: &Agent| {
            own.leave_solid_start == agent.leave_solid_start && own.rules == agent.rules
        };
        let old = self
            .kinds
            .iter()
            .rposition(|(survey, _)| is_alike(&survey.agent))
            .map(|index| self.kinds.remove(index));
        let survey = match old {
            Some((survey, edited)) if edited.is_empty() && survey.bare.is_copy_of(world) => survey,
            old => {
                let mut own = Agent::default();
                (own.rules, own.leave_solid_start) = (agent.rules.clone(), agent.leave_solid_start);
                let mut survey = Survey::new(world, &self.list, own)?;
                old.iter().for_each(|(old, edited)| survey.inherit(old, edited, false));
                Arc::new(survey)
            }
        };
        self.kinds.drain(..self.kinds.len().saturating_sub(MOST_KINDS - 1));
        self.kinds.push((survey.clone(), Vec::new()));
        Ok(EventView {
            survey,
            list: self.list.clone(),
            player: agent.player(),
            max_cost: agent.max_cost(),
            uses_relays: self.uses_relays,
        })
    }
}
