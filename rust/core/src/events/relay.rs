//! Upper bounds on distances, by going from one event's table to the next.

use std::cmp::Reverse;
use std::collections::BinaryHeap;
use std::sync::Arc;

use super::list::List;
use super::survey::{Effort, Survey};
use super::table::{Entry, Table, Want};
use crate::Result;
use crate::geometry::LocalPlace;
use crate::kernel::GraphHeuristic;
use crate::scratch::limit_for;

/// The answer is only a bound, so the search may lean toward its goal. It then tries far fewer relays.
const HASTE: f64 = 1.25;

/// A search through relays, which can be paused.
pub(super) struct Relaying {
    want: Want,
    goal: Option<(u32, GraphHeuristic)>,
    /// The cells whose table comes next, and the cost of going on from them.
    next: Option<(super::table::Sources, f64)>,
    /// For each id, the best way to it so far; a negative cost once that is final.
    costs: Vec<f64>,
    queue: BinaryHeap<Reverse<(u64, u32, LocalPlace)>>,
    table: Table,
}

impl Relaying {
    /// With a `goal`, and the estimate for it, it ends there and lists little else.
    pub fn new(
        list: &List,
        sources: &[LocalPlace],
        want: Want,
        goal: Option<(u32, GraphHeuristic)>,
    ) -> Self {
        let costs = vec![f64::INFINITY; list.last_id() as usize + 1];
        Self {
            want,
            goal,
            next: Some((sources.into(), 0.0)),
            costs,
            queue: BinaryHeap::new(),
            table: Table::default(),
        }
    }

    /// The events that it finds, as a table, unless the effort runs out first.
    pub fn advance(
        &mut self,
        survey: &Survey,
        list: &List,
        effort: &mut Effort,
    ) -> Result<Option<Arc<Table>>> {
        let (graph, limit) = (&survey.graph, limit_for(self.want.cost));
        while self.table.count < self.want.count {
            if let Some((sources, so_far)) = &self.next {
                let Some(table) = survey.table(list, sources, Want::NEAR, effort)? else {
                    return Ok(None);
                };
                for entry in table.near().iter().filter(|entry| so_far + entry.cost < limit) {
                    let cost = so_far + entry.cost;
                    if entry.is_first && cost < self.costs[entry.id as usize] {
                        self.costs[entry.id as usize] = cost;
                        let rest = self
                            .goal
                            .as_ref()
                            .map_or(0.0, |(_, heuristic)| HASTE * heuristic.at(graph, entry.place));
                        self.queue.push(Reverse(((cost + rest).to_bits(), entry.id, entry.place)));
                    } else if !entry.is_stand && self.table.count == 0 {
                        self.table.entries.push(*entry);
                    }
                }
                self.next = None;
            }
            let Some(Reverse((key, id, place))) = self.queue.pop() else { break };
            let (cost, event) = (self.costs[id as usize], list.listed(id));
            let rest =
                self.goal.as_ref().map_or(0.0, |(_, heuristic)| HASTE * heuristic.at(graph, place));
            if (cost + rest).to_bits() != key || cost < 0.0 {
                continue;
            }
            self.costs[id as usize] = -1.0;
            let is_gate = event.is_in_the_way() && !event.is_approached;
            self.table.entries.push(Entry {
                cost,
                place,
                id,
                is_stand: true,
                is_first: true,
                is_gate,
            });
            self.table.count += 1;
            if self.goal.as_ref().is_some_and(|&(goal, _)| goal == id) {
                break;
            }
            // The way may double back at a relay.
            self.next = (!graph.cell_cost(place)?.is_stop)
                .then(|| ([place].into(), cost + 2.0 * graph.rules.turn_cost));
        }
        self.table.entries.sort_by(|a, b| a.cost.total_cmp(&b.cost));
        Ok(Some(Arc::new(std::mem::take(&mut self.table))))
    }
}
