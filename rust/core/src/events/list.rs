//! The events themselves.

use std::collections::BTreeSet;

use crate::geometry::{Place, Region, Window};
use crate::{Error, Result};

/// A place of interest: a mine, a chest, a monster, a town.
#[derive(Clone, Copy, Debug, Default, PartialEq)]
#[non_exhaustive]
pub struct Event {
    /// Where it is.
    pub place: Place,
    /// What a visit is worth. It may be negative.
    pub value: f64,
    /// Whether its cell is a stop cell until it has been visited.
    pub is_blocking: bool,
    /// Whether it is visited from any cell that could step onto it, and not by entering it.
    pub is_approached: bool,
    /// Whether a route's valuer is asked about a second visit.
    pub is_repeatable: bool,
    /// Whether it is over and done with, for every player.
    pub is_visited: bool,
    /// A bit for each player who passes it over for now.
    pub checked_by: u64,
    /// A bit for each player who may not visit it.
    pub forbidden_to: u64,
}

impl Event {
    /// An event that is entered, and blocks nothing.
    pub fn new(place: impl Into<Place>, value: f64) -> Self {
        Self { place: place.into(), value, ..Self::default() }
    }

    #[inline]
    pub(super) fn is_in_the_way(&self) -> bool {
        self.is_blocking && !self.is_visited
    }

    #[inline]
    pub(super) fn is_open_to(&self, player: u8) -> bool {
        !self.is_visited && (self.checked_by | self.forbidden_to) >> player & 1 == 0
    }

    /// All that tables know of it.
    pub(super) fn shape(&self) -> (Place, bool, bool) {
        (self.place, self.is_approached, self.is_in_the_way())
    }
}

#[derive(Clone, Default)]
pub(super) struct List {
    /// By id, less 1.
    events: Vec<Option<Event>>,
    by_place: BTreeSet<((i32, i32, i32), u32)>,
}

impl List {
    pub fn count(&self) -> usize {
        self.by_place.len()
    }

    /// The highest id so far.
    pub fn last_id(&self) -> u32 {
        self.events.len() as u32
    }

    #[inline]
    pub fn get(&self, id: i64) -> Result<&Event> {
        let found = usize::try_from(id.wrapping_sub(1))
            .ok()
            .and_then(|index| self.events.get(index)?.as_ref());
        found.ok_or(Error::NoSuchEvent(id))
    }

    /// An event that a table lists, and that therefore exists.
    #[inline]
    pub fn listed(&self, id: u32) -> &Event {
        self.events[id as usize - 1].as_ref().expect("the tables that list an event go with it")
    }

    pub fn iter(&self) -> impl Iterator<Item = (u32, &Event)> {
        (1..).zip(&self.events).filter_map(|(id, event)| Some((id, event.as_ref()?)))
    }

    /// Sets or removes an event whose id is no more than the next, and gives what it was.
    pub fn put(&mut self, id: u32, event: Option<Event>) -> Result<Option<Event>> {
        if id > self.last_id() {
            self.events.try_reserve(1)?;
            self.events.push(None);
        }
        let old = std::mem::replace(&mut self.events[id as usize - 1], event);
        let [from, to] = [old, event].map(|event| event.map(|event| (event.place.order(), id)));
        if from != to {
            from.map(|key| self.by_place.remove(&key));
            self.by_place.extend(to);
        }
        Ok(old)
    }

    /// The ids of those in a window of a floor.
    pub fn within(
        &self,
        floor: usize,
        region: Region,
        window: Window,
    ) -> impl Iterator<Item = u32> {
        let row = |y: i32| ((floor as i32, region.y + y, i32::MIN), 0);
        let (rows, columns) = (
            row(window.rows.start)..row(window.rows.end),
            region.x + window.columns.start..region.x + window.columns.end,
        );
        self.by_place
            .range(rows)
            .filter(move |((_, _, x), _)| columns.contains(x))
            .map(|&(_, id)| id)
    }
}
