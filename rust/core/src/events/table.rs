//! The events near some cells, from one flood.

use std::collections::HashSet;

use smallvec::SmallVec;

use super::list::{Event, List};
use crate::geometry::{LocalPlace, Window};
use crate::graph::AgentGraph;
use crate::grid::tile_window;
use crate::scratch::limit_for;
use crate::{Field, Result};

/// The cells that a table starts from, in order.
pub(super) type Sources = SmallVec<[LocalPlace; 1]>;

/// A cell that has to do with an event, and the cost of going there.
#[derive(Clone, Copy)]
pub(super) struct Entry {
    pub cost: f64,
    pub place: LocalPlace,
    pub id: u32,
    /// Whether the event is visited from there.
    pub is_stand: bool,
    /// Whether it is the cheapest of those.
    pub is_first: bool,
    /// Whether the event stops an agent there.
    pub is_gate: bool,
}

/// How far a table must go: to a cost, to a count of events or to one event, whichever comes first.
#[derive(Clone, Copy, PartialEq)]
pub(super) struct Want {
    pub cost: f64,
    pub count: usize,
    pub event: Option<u32>,
}

impl Want {
    pub const NEAR: Self =
        Self { cost: f64::INFINITY, count: super::Events::TABLE_SIZE, event: None };

    pub fn within(cost: f64) -> Self {
        Self { cost, count: usize::MAX, event: None }
    }
}

#[derive(Default)]
pub(super) struct Table {
    /// By cost, and then by id.
    pub entries: Vec<Entry>,
    /// It has each entry that costs less than this.
    pub complete_below: f64,
    /// The number of events that it has.
    pub count: usize,
    /// See [`near`](Self::near).
    near: usize,
    /// For each tile, the floor and the window in which the flood reached cells.
    pub ground: Vec<(usize, Window)>,
}

/// How far from an event's cell an agent can be that has to do with it.
pub(super) fn event_reach(graph: &AgentGraph, floor: usize) -> i32 {
    (2 * i32::from(graph.rules.profile().size) - 1) * graph.lattice(floor).reach
}

/// The cells from which an event is visited, in order. Some may be blocked.
pub(super) fn stands(graph: &AgentGraph, event: &Event) -> Result<Sources> {
    let mut covers: Sources =
        graph.locate(event.place).into_iter().flat_map(|place| graph.covers(place)).collect();
    covers.sort_unstable();
    covers.dedup();
    if !event.is_approached {
        return Ok(covers);
    }
    let mut stands = Sources::new();
    for &cover in &covers {
        graph.approaches(cover, |beside| {
            stands.extend(covers.binary_search(&beside).is_err().then_some(beside));
            Ok(())
        })?;
    }
    stands.sort_unstable();
    stands.dedup();
    Ok(stands)
}

impl Table {
    /// From a field, as far as it has come.
    pub fn of(field: &Field, max_cost: f64, graph: &AgentGraph, list: &List) -> Result<Self> {
        let mut table = Self {
            complete_below: field.settled_below().min(limit_for(max_cost)),
            ..Self::default()
        };
        let (mut tile, mut boxes) =
            ((usize::MAX, Window::default()), Vec::<(usize, Window)>::new());
        field.reached().for_each(|(LocalPlace { cell, floor }, _)| match table.ground.last_mut() {
            Some((_, window)) if tile.0 == floor && tile.1.contains(cell) => {
                window.include(&cell.window())
            }
            _ => {
                tile = (floor, tile_window(cell, graph.lattice(floor).size));
                table.ground.push((floor, cell.window()));
            }
        });
        for (floor, window) in &table.ground {
            match boxes.iter_mut().find(|(own, _)| own == floor) {
                Some((_, all)) => all.include(window),
                None => boxes.push((*floor, window.clone())),
            }
        }
        let near = boxes.iter().flat_map(|&(floor, ref all)| {
            let region = graph.map(floor).region();
            graph
                .around(floor, all, event_reach(graph, floor))
                .flat_map(move |window| list.within(floor, region, window))
        });
        for id in near {
            let (event, stands) = (list.listed(id), stands(graph, list.listed(id))?);
            let gates: Sources = graph
                .locate(event.place)
                .filter(|_| event.is_in_the_way())
                .into_iter()
                .flat_map(|place| graph.covers(place))
                .collect();
            for &place in stands.iter().chain(gates.iter().filter(|_| event.is_approached)) {
                let (cost, is_gate) = (field.cost(graph.place(place))?, gates.contains(&place));
                let entry = Entry {
                    cost,
                    place,
                    id,
                    is_stand: !(is_gate && event.is_approached),
                    is_first: false,
                    is_gate,
                };
                table.entries.extend(cost.is_finite().then_some(entry));
            }
        }
        table.entries.sort_unstable_by(|a, b| {
            a.cost.total_cmp(&b.cost).then((a.id, a.place).cmp(&(b.id, b.place)))
        });
        let mut seen = HashSet::new();
        table
            .entries
            .iter_mut()
            .for_each(|entry| entry.is_first = entry.is_stand && seen.insert(entry.id));
        table.count = seen.len();
        let mut firsts = table.entries.iter().enumerate().filter(|(_, entry)| entry.is_first);
        table.near =
            firsts.nth(Want::NEAR.count - 1).map_or(table.entries.len(), |(last, _)| last + 1);
        Ok(table)
    }

    #[inline]
    pub fn meets(&self, want: Want) -> bool {
        self.count >= want.count
            || self.complete_below >= limit_for(want.cost)
            || want.event.is_some_and(|id| self.cost_if_near(id).is_some())
    }

    /// The distance to an event that is among the [near](Self::near) ones.
    #[inline]
    pub fn cost_if_near(&self, id: u32) -> Option<f64> {
        self.near().iter().find(|entry| entry.is_first && entry.id == id).map(|entry| entry.cost)
    }

    /// The entries that cost no more than this.
    #[inline]
    pub fn within(&self, cost: f64) -> &[Entry] {
        let limit = limit_for(cost);
        &self.entries[..self.entries.partition_point(|entry| entry.cost < limit)]
    }

    /// The entries up to the last of its nearest events. However far it has been taken for other
    /// questions, those are the same.
    pub fn near(&self) -> &[Entry] {
        &self.entries[..self.near]
    }
}
