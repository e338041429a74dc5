//! Stores the events, and finds them by id or by place.

use std::collections::{BTreeMap, BTreeSet};

use crate::geometry::{Place, Region, Window};
use crate::{Error, Result};

/// A place of interest: a mine, a chest, a monster, a town.
#[derive(Clone, Copy, Debug, Default, PartialEq)]
#[non_exhaustive]
pub struct Event {
    /// The cell and floor of the event.
    pub place: Place,
    /// What a visit is worth. It may be negative.
    pub value: f64,
    /// Whether the event's cell is a stop cell until the event has been visited.
    pub is_blocking: bool,
    /// Whether the event is visited from a neighbouring cell, instead of by entering its cell.
    pub is_approached: bool,
    /// Whether a route's valuer is asked about a second visit.
    pub is_repeatable: bool,
    /// Whether the event has been visited. Every player ignores a visited event.
    pub is_visited: bool,
    /// One bit for each player who ignores the event for now.
    pub checked_by: u64,
    /// One bit for each player who may not visit the event.
    pub forbidden_to: u64,
}

impl Event {
    /// Creates an event that is visited by entering its cell, and that blocks nothing.
    pub fn new(place: impl Into<Place>, value: f64) -> Self {
        Self { place: place.into(), value, ..Self::default() }
    }

    #[inline]
    pub(super) fn blocks_now(&self) -> bool {
        self.is_blocking && !self.is_visited
    }

    #[inline]
    pub(super) fn is_open_to(&self, player: u8) -> bool {
        !self.is_visited && (self.checked_by | self.forbidden_to) >> player & 1 == 0
    }

    /// Returns the properties that distance tables depend on.
    pub(super) fn shape(&self) -> (Place, bool, bool) {
        (self.place, self.is_approached, self.blocks_now())
    }
}

#[derive(Clone, Debug, Default)]
pub(super) struct EventList {
    /// The live events with their ids, in no order. A removal moves the last one into the gap.
    events: Vec<(u32, Event)>,
    index_by_id: BTreeMap<u32, usize>,
    by_place: BTreeSet<((i32, i32, i32), u32)>,
    /// The highest id that has been used.
    pub last_id: u32,
}

impl EventList {
    pub fn count(&self) -> usize {
        self.events.len()
    }

    /// Returns the index of an event. If `guess` is that index, no search is needed.
    #[inline]
    pub fn index_of(&self, id: u32, guess: u32) -> Option<usize> {
        match self.events.get(guess as usize) {
            Some((own, _)) if *own == id => Some(guess as usize),
            _ => self.index_by_id.get(&id).copied(),
        }
    }

    #[inline]
    pub fn get(&self, id: i64) -> Result<&Event> {
        let index = u32::try_from(id).ok().and_then(|id| self.index_of(id, id.wrapping_sub(1)));
        index.map(|index| &self.events[index].1).ok_or(Error::NoSuchEvent(id))
    }

    /// Returns the index and the event for an id in a table. `guess` is as for `index_of`.
    #[inline]
    pub fn listed(&self, id: u32, guess: u32) -> (usize, &Event) {
        let index = self.index_of(id, guess).expect("removing an event drops its tables");
        (index, &self.events[index].1)
    }

    /// Returns every event, in no order.
    pub fn iter(&self) -> impl Iterator<Item = &Event> {
        self.events.iter().map(|(_, event)| event)
    }

    /// Returns the events whose ids are above `id`, oldest first.
    pub fn after(&self, id: u32) -> impl Iterator<Item = (u32, &Event)> {
        self.index_by_id.range(id + 1..).map(|(&id, &index)| (id, &self.events[index].1))
    }

    /// Adds, replaces or removes an event, and returns the event that had this id.
    pub fn put(&mut self, id: u32, event: Option<Event>) -> Result<Option<Event>> {
        let index = self.index_of(id, id - 1);
        let old = index.map(|index| self.events[index].1);
        match (index, event) {
            (Some(index), Some(event)) => self.events[index].1 = event,
            (Some(index), None) => {
                self.index_by_id.insert(self.events[self.count() - 1].0, index);
                self.index_by_id.remove(&id);
                self.events.swap_remove(index);
                if self.count() < self.events.capacity() / 4 {
                    self.events.shrink_to(2 * self.count());
                }
            }
            (None, event) => {
                self.events.try_reserve(1)?;
                self.index_by_id.insert(id, self.count());
                self.events.extend(event.map(|event| (id, event)));
                self.last_id = id;
            }
        }
        let [from, to] = [old, event].map(|event| event.map(|event| (event.place.order(), id)));
        if from != to {
            from.map(|key| self.by_place.remove(&key));
            self.by_place.extend(to);
        }
        Ok(old)
    }

    /// Returns the ids of the events in a window of one floor.
    pub fn within(
        &self,
        floor: usize,
        region: Region,
        window: Window,
    ) -> impl Iterator<Item = u32> {
        let row = |y: i32| ((floor as i32, region.y + y, i32::MIN), 0);
        let columns = region.x + window.columns.start..region.x + window.columns.end;
        self.by_place
            .range(row(window.rows.start)..row(window.rows.end))
            .filter(move |((_, _, x), _)| columns.contains(x))
            .map(|&(_, id)| id)
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn memory_follows_the_live_events() {
        let mut list = EventList::default();
        for (id, is_added) in (1..=9000).map(|id| (id, true)).chain((6..9000).map(|id| (id, false)))
        {
            list.put(id, is_added.then(Event::default)).unwrap();
        }
        assert!(list.events.capacity() <= 4 * 7);
        assert_eq!((list.index_by_id.len(), list.by_place.len(), list.last_id), (6, 6, 9000));
    }
}
