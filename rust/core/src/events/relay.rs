//! Finds upper bounds on distances with Dijkstra's algorithm or weighted A*, on the graph that
//! joins each event to its nearest events. An event on the way is called a relay.

use std::cmp::Reverse;
use std::collections::BinaryHeap;
use std::sync::Arc;

use super::distances::{DistanceTables, StepBudget};
use super::list::EventList;
use super::table::{Entry, Extent, Table};
use crate::Result;
use crate::geometry::LocalPlace;
use crate::kernel::GraphHeuristic;
use crate::scratch::limit_for;

/// The answer is only an upper bound, so the heuristic may be too large. Far fewer relays are then
/// expanded.
const HEURISTIC_WEIGHT: f64 = 1.25;

/// A search through relays, which can be paused.
pub(super) struct RelaySearch {
    extent: Extent,
    goal: Option<(u32, GraphHeuristic)>,
    /// The cells to expand next, and the cost of leaving them.
    next: Option<(super::table::Sources, f64)>,
    /// The lowest cost so far for each index in the event list. It is negative once the event is
    /// expanded.
    costs: Vec<f64>,
    queue: BinaryHeap<Reverse<(u64, u32, u32, LocalPlace)>>,
    table: Table,
}

impl RelaySearch {
    /// Starts a search. With a `goal` and its heuristic, the search ends at that event.
    pub fn new(
        list: &EventList,
        sources: &[LocalPlace],
        extent: Extent,
        goal: Option<(u32, GraphHeuristic)>,
    ) -> Self {
        let (next, costs) = (Some((sources.into(), 0.0)), vec![f64::INFINITY; list.count()]);
        Self { extent, goal, next, costs, queue: BinaryHeap::new(), table: Table::default() }
    }

    /// Returns the events found as a table, or `None` if the steps run out first.
    pub fn advance(
        &mut self,
        distances: &DistanceTables,
        list: &EventList,
        work: &mut StepBudget,
    ) -> Result<Option<Arc<Table>>> {
        let (graph, limit) = (&distances.graph, limit_for(self.extent.cost));
        let key_of = |cost: f64, place| {
            let rest = self.goal.as_ref().map_or(0.0, |(_, goal)| goal.at(graph, place));
            (cost + HEURISTIC_WEIGHT * rest).to_bits()
        };
        while self.table.count < self.extent.count {
            if let Some((sources, so_far)) = &self.next {
                let Some(table) = distances.table(list, sources, Extent::NEAR, work)? else {
                    return Ok(None);
                };
                for entry in table.near().iter().filter(|entry| so_far + entry.cost < limit) {
                    let (cost, index) = (so_far + entry.cost, list.listed(entry.id, entry.index).0);
                    if entry.is_cheapest && cost < self.costs[index] {
                        self.costs[index] = cost;
                        let key = key_of(cost, entry.place);
                        self.queue.push(Reverse((key, entry.id, index as u32, entry.place)));
                    } else if !entry.is_visit_cell && self.table.count == 0 {
                        self.table.entries.push(*entry);
                    }
                }
                self.next = None;
            }
            let Some(Reverse((key, id, index, place))) = self.queue.pop() else { break };
            let (cost, event) = (self.costs[index as usize], list.listed(id, index).1);
            if key_of(cost, place) != key || cost < 0.0 {
                continue;
            }
            self.costs[index as usize] = -1.0;
            let is_blocker = event.blocks_now() && !event.is_approached;
            let entry = Entry {
                cost,
                place,
                id,
                index,
                is_visit_cell: true,
                is_cheapest: true,
                is_blocker,
            };
            self.table.entries.push(entry);
            self.table.count += 1;
            if self.goal.as_ref().is_some_and(|&(goal, _)| goal == id) {
                break;
            }
            // The path may turn back at a relay, which costs two right-angle turns.
            self.next = (!graph.cell_cost(place)?.is_stop)
                .then(|| ([place].into(), cost + 2.0 * graph.rules.turn_cost));
        }
        self.table.entries.sort_by(|a, b| a.cost.total_cmp(&b.cost));
        Ok(Some(Arc::new(std::mem::take(&mut self.table))))
    }
}
