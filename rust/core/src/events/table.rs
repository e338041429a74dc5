//! A distance table lists the events near some cells. It is read from one Dijkstra flood.

use std::collections::HashSet;

use smallvec::SmallVec;

use super::list::{Event, EventList};
use crate::geometry::{LocalPlace, Window};
use crate::graph::AgentGraph;
use crate::grid::tile_window;
use crate::scratch::limit_for;
use crate::{Field, Result};

/// The sorted cells that a table starts from.
pub(super) type Sources = SmallVec<[LocalPlace; 1]>;

/// A cell from which an event is visited, or which the event blocks, and the cost of reaching it.
#[derive(Clone, Copy)]
pub(super) struct Entry {
    pub cost: f64,
    pub place: LocalPlace,
    pub id: u32,
    /// Where the event was in the list when the table was built. It is usually still there.
    pub index: u32,
    /// Whether the event is visited from this cell.
    pub is_visit_cell: bool,
    /// Whether this is the cheapest cell from which the event is visited.
    pub is_cheapest: bool,
    /// Whether the event stops an agent on this cell.
    pub is_blocker: bool,
}

/// How far a table must extend: to a cost, to a number of events or to one event, whichever comes
/// first.
#[derive(Clone, Copy, PartialEq)]
pub(super) struct Extent {
    pub cost: f64,
    pub count: usize,
    pub event: Option<u32>,
}

impl Extent {
    pub const NEAR: Self =
        Self { cost: f64::INFINITY, count: super::Events::TABLE_SIZE, event: None };

    pub fn within(cost: f64) -> Self {
        Self { cost, count: usize::MAX, event: None }
    }
}

#[derive(Default)]
pub(super) struct Table {
    /// The entries, sorted by cost and then by id.
    pub entries: Vec<Entry>,
    /// The table has every entry that costs less than this.
    pub complete_below: f64,
    /// The number of different events in the table.
    pub count: usize,
    /// The length of [`near`](Self::near).
    near: usize,
    /// The floor and bounds of the cells that the flood reached, for each tile.
    pub reached: Vec<(usize, Window)>,
}

/// Returns how far from an event's cell an agent can be while it visits or covers the event.
pub(super) fn event_reach(graph: &AgentGraph, floor: usize) -> i32 {
    (2 * i32::from(graph.rules.profile().size) - 1) * graph.lattice(floor).reach
}

/// Returns the sorted positions at which an agent's body covers the event's cell.
fn covers(graph: &AgentGraph, event: &Event) -> Sources {
    let mut covers: Sources =
        graph.locate(event.place).into_iter().flat_map(|place| graph.covers(place)).collect();
    covers.sort_unstable();
    covers.dedup();
    covers
}

/// Returns the sorted cells from which an event is visited. Some of them may be blocked.
pub(super) fn visit_cells(graph: &AgentGraph, event: &Event) -> Result<Sources> {
    let covers = covers(graph, event);
    if !event.is_approached {
        return Ok(covers);
    }
    let mut visit_cells = Sources::new();
    for &cover in &covers {
        graph.approaches(cover, |beside| {
            visit_cells.extend(covers.binary_search(&beside).is_err().then_some(beside));
            Ok(())
        })?;
    }
    visit_cells.sort_unstable();
    visit_cells.dedup();
    Ok(visit_cells)
}

impl Table {
    /// Builds a table from the cells that a field has reached so far.
    pub fn of(field: &Field, max_cost: f64, graph: &AgentGraph, list: &EventList) -> Result<Self> {
        let mut table = Self {
            complete_below: field.settled_below().min(limit_for(max_cost)),
            ..Self::default()
        };
        let (mut tile, mut boxes) =
            ((usize::MAX, Window::default()), Vec::<(usize, Window)>::new());
        field.reached().for_each(|(LocalPlace { cell, floor }, _)| {
            match table.reached.last_mut() {
                Some((_, window)) if tile.0 == floor && tile.1.contains(cell) => {
                    window.include(&cell.window())
                }
                _ => {
                    tile = (floor, tile_window(cell, graph.lattice(floor).size));
                    table.reached.push((floor, cell.window()));
                }
            }
        });
        for (floor, window) in &table.reached {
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
            let (index, event) = list.listed(id, id - 1);
            let blockers = if event.blocks_now() { covers(graph, event) } else { Sources::new() };
            let approached = blockers.iter().filter(|_| event.is_approached);
            for &place in visit_cells(graph, event)?.iter().chain(approached) {
                let (cost, is_blocker) =
                    (field.cost(graph.place(place))?, blockers.contains(&place));
                let (index, is_visit_cell) = (index as u32, !(is_blocker && event.is_approached));
                let entry =
                    Entry { cost, place, id, index, is_visit_cell, is_cheapest: false, is_blocker };
                table.entries.extend(cost.is_finite().then_some(entry));
            }
        }
        table.entries.sort_unstable_by(|a, b| {
            a.cost.total_cmp(&b.cost).then((a.id, a.place).cmp(&(b.id, b.place)))
        });
        let mut seen = HashSet::new();
        for entry in &mut table.entries {
            entry.is_cheapest = entry.is_visit_cell && seen.insert(entry.id);
        }
        table.count = seen.len();
        let mut firsts = table.entries.iter().enumerate().filter(|(_, entry)| entry.is_cheapest);
        table.near =
            firsts.nth(Extent::NEAR.count - 1).map_or(table.entries.len(), |(last, _)| last + 1);
        Ok(table)
    }

    #[inline]
    pub fn meets(&self, extent: Extent) -> bool {
        self.count >= extent.count
            || self.complete_below >= limit_for(extent.cost)
            || extent.event.is_some_and(|id| self.cost_if_near(id).is_some())
    }

    /// Returns the distance to an event if it is among the [near](Self::near) ones.
    #[inline]
    pub fn cost_if_near(&self, id: u32) -> Option<f64> {
        self.near().iter().find(|entry| entry.is_cheapest && entry.id == id).map(|entry| entry.cost)
    }

    /// Returns the entries that cost no more than `cost`.
    #[inline]
    pub fn within(&self, cost: f64) -> &[Entry] {
        let limit = limit_for(cost);
        &self.entries[..self.entries.partition_point(|entry| entry.cost < limit)]
    }

    /// Returns the entries of the nearest events. They stay the same when another query extends the
    /// table, so answers do not depend on earlier queries.
    pub fn near(&self) -> &[Entry] {
        &self.entries[..self.near]
    }
}
