//! An A* search for a way around the congested corridors on the next part of a route.

use super::congestion::Congestion;
use super::moves::{Moves, STEP};
use super::nodes::Node;
use super::pibt::Exits;
use crate::kernel::GraphHeuristic;
use crate::scratch::{BestFirst, Queue};

/// A detour is taken only if it saves this much.
const LEAST_GAIN: u32 = 2 * STEP;
/// The most nodes that one search expands.
const NODES_PER_SEARCH: u64 = 2048;
/// The searches of a step may expand this many nodes for each unit, and for each new route.
const NODES_PER_UNIT: u64 = 16;
const NODES_PER_ROUTE: u64 = 256;

#[derive(Default)]
pub(super) struct DetourSearch {
    /// The number of nodes that searches may still expand.
    credit: u64,
    queue: Queue,
    heuristic: GraphHeuristic,
    visits: Vec<Visit>,
}

#[derive(Clone, Copy)]
struct Visit {
    node: Node,
    /// The index of the visit before this one.
    parent: u32,
    cost: u32,
}

impl BestFirst for DetourSearch {
    fn queue(&mut self) -> &mut Queue {
        &mut self.queue
    }
}

/// What congestion adds to the cost of a move. Outside corridors, tables find the way around it.
#[inline]
fn extra_cost(moves: &mut Moves, congestion: Congestion, from: Node, to: Node) -> u32 {
    match moves.is_corridor(to) {
        true => {
            congestion.contraflow_cost(to, from.wrapping_sub(to) as i32)
                + congestion.parked_cost(to)
        }
        false => 0,
    }
}

impl DetourSearch {
    /// Sets the limit for the searches of one step, which grows with the number of units.
    pub fn begin_step(&mut self, units: usize) {
        self.credit = (units as u64 * NODES_PER_UNIT).max(2 * NODES_PER_SEARCH);
    }

    /// Raises the limit for a unit that has a new route, as those often come all at once.
    pub fn allow_for_route(&mut self) {
        self.credit += NODES_PER_ROUTE;
    }

    /// Returns a clearly better path between the ends of `path`, if it finds one. Both paths start
    /// with their last node. `labels` holds a zero for each node, before the call and after it.
    pub fn improve(
        &mut self,
        path: &[Node],
        moves: &mut Moves,
        congestion: Congestion,
        labels: &mut [u32],
    ) -> Option<Vec<Node>> {
        let extra = |step: &[Node]| extra_cost(moves, congestion, step[1], step[0]);
        let extra: u32 = path.windows(2).map(extra).sum();
        if extra <= 2 * LEAST_GAIN || self.credit == 0 {
            return None;
        }
        let (start, end, nodes) = (path[path.len() - 1], path[0], moves.nodes);
        self.heuristic.aim(&moves.graph, &[nodes.local(end).into()]);
        let estimate = |search: &Self, moves: &Moves, node| {
            search.heuristic.at(&moves.graph, nodes.local(node).into()) * f64::from(STEP)
        };
        let first = estimate(self, moves, start);
        self.queue.reset(first, f64::from(STEP / 4));
        self.queue.limit =
            (moves.cost_of(path.iter().rev()) + u64::from(extra - LEAST_GAIN)) as f64;
        self.queue.push(first, 0);
        self.visits.push(Visit { node: start, parent: 0, cost: 0 });
        // A label is the number of the node's best visit, counted from 1.
        labels[start as usize] = 1;
        let allowed = self.credit.min(NODES_PER_SEARCH);
        let mut left = allowed;
        _ = self.best_first(&mut left, |search, _, index| {
            let Visit { node, cost, .. } = search.visits[index as usize];
            if labels[node as usize] != index + 1 {
                return Ok(false);
            }
            for exit in Exits::from_slice(moves.exits(node)) {
                let to = exit.end(node);
                let cost = cost + exit.cost + extra_cost(moves, congestion, node, to);
                let old = labels[to as usize].checked_sub(1).map(|old| search.visits[old as usize]);
                if old.is_some_and(|old| old.cost <= cost) || (exit.ends_on_stop && to != end) {
                    continue;
                }
                let key = f64::from(cost) + estimate(search, moves, to);
                if key < search.queue.limit {
                    search.queue.push(key, search.visits.len() as u32);
                    search.visits.push(Visit { node: to, parent: index, cost });
                    labels[to as usize] = search.visits.len() as u32;
                    if to == end {
                        search.queue.limit = key - f64::from(STEP / 2);
                    }
                }
            }
            Ok(true)
        });
        self.credit -= allowed - left;
        let back = std::iter::successors(labels[end as usize].checked_sub(1), |&index| {
            (index > 0).then(|| self.visits[index as usize].parent)
        });
        let detour: Vec<_> = back.map(|index| self.visits[index as usize].node).collect();
        self.visits.drain(..).for_each(|visit| labels[visit.node as usize] = 0);
        (detour.len() > 1).then_some(detour)
    }
}
