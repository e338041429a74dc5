//! The shortest way between two free points that do not see each other.
//!
//! What the ends see is only guessed at first, and tested once a way depends on it.

use std::cmp::Reverse;
use std::collections::BinaryHeap;

use super::graph::{Arc, Graph};
use super::point::Point;
use super::table::Table;
use crate::scratch::{Lease, Scratch};

const FAR: f64 = f64::INFINITY;
const NO_NODE: u32 = u32::MAX;

#[derive(Default)]
struct Router {
    /// The way, from its end.
    nodes: Vec<u32>,
    /// The nodes that each end may see, with their distances and whether that has been tested.
    seen: [Vec<(u32, f64, bool)>; 2],
    /// For each of the start's, the least that a way through it can cost.
    bounds: Vec<f64>,
    /// For each node, the cost from the start and the node before. `touched` lists those set.
    labels: Vec<(f64, u32)>,
    touched: Vec<u32>,
    queue: BinaryHeap<Reverse<(u64, u32, Coming)>>,
}

/// How a way comes to a node.
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
enum Coming {
    Arc {
        is_left: bool,
    },
    /// Straight from the start, which may turn out not to see it.
    Claim,
}

impl Scratch for Router {
    fn bytes(&self) -> usize {
        16 * (self.labels.len()
            + self.queue.capacity()
            + self.seen[0].capacity()
            + self.seen[1].capacity())
    }
}

/// Adds the corners of the way, if there is one.
pub(super) fn route(graph: &Graph, ends: [Point; 2], way: &mut impl Extend<Point>) -> bool {
    let mut router = Lease::<Router>::take();
    router.nodes.clear();
    let is_found = match graph.table.get() {
        Some(table) => router.by_table(graph, table, ends),
        None => router.by_search(graph, ends),
    };
    way.extend(router.nodes.iter().rev().map(|&node| graph.nodes[node as usize].at));
    is_found
}

fn sees(graph: &Graph, end: Point, node: u32) -> bool {
    let node = &graph.nodes[node as usize];
    node.is_tangent(end) && graph.obstacles.is_clear(end, node.at)
}

impl Router {
    fn by_table(&mut self, graph: &Graph, table: &Table, ends: [Point; 2]) -> bool {
        let Self { nodes, seen, bounds, .. } = self;
        for (seen, end) in seen.iter_mut().zip(ends) {
            seen.clear();
            graph.near(end, |node| {
                seen.push((node, end.distance(graph.nodes[node as usize].at), false))
            });
        }
        let [firsts, lasts] = seen;
        bounds.clear();
        bounds.extend(
            firsts
                .iter()
                .map(|&(node, own, _)| own + graph.nodes[node as usize].at.distance(ends[1])),
        );
        let least = |best: (f64, usize), (index, cost): (usize, f64)| {
            if cost < best.0 { (cost, index) } else { best }
        };
        loop {
            let (bound @ ..FAR, first) = bounds.iter().copied().enumerate().fold((FAR, 0), least)
            else {
                return false;
            };
            let (node, own, _) = firsts[first];
            let row = &table.0[node as usize];
            let costs = lasts
                .iter()
                .map(|&(last, rest, _)| own + f64::from(row.distances[last as usize]) + rest);
            let (cost, last) = costs.enumerate().fold((FAR, 0), least);
            let holds = |end, (node, _, is_tested): &mut (u32, f64, bool)| {
                *is_tested = *is_tested || sees(graph, end, *node);
                *is_tested
            };
            if cost > bound {
                bounds[first] = cost;
            } else if !holds(ends[0], &mut firsts[first]) {
                bounds[first] = FAR;
            } else if !holds(ends[1], &mut lasts[last]) {
                lasts.swap_remove(last);
            } else {
                let back = |&at: &u32| (at != node).then(|| row.next[at as usize].into());
                nodes.extend(std::iter::successors(Some(lasts[last].0), back));
                return true;
            }
        }
    }

    fn by_search(&mut self, graph: &Graph, [start, goal]: [Point; 2]) -> bool {
        let Self { nodes, labels, touched, queue, .. } = self;
        touched.drain(..).for_each(|node| labels[node as usize] = (FAR, NO_NODE));
        labels.resize(labels.len().max(graph.nodes.len()), (FAR, NO_NODE));
        let at = |node: u32| graph.nodes[node as usize].at;
        let key = |node: u32, cost: f64| (cost + at(node).distance(goal)).to_bits();
        queue.clear();
        graph.near(start, |node| {
            queue.push(Reverse((key(node, start.distance(at(node))), node, Coming::Claim)))
        });
        while let Some(Reverse((own_key, node, coming))) = queue.pop() {
            let label = &mut labels[node as usize];
            let is_left = match coming {
                Coming::Arc { is_left } if own_key == key(node, label.0) => is_left,
                Coming::Claim if label.0 > start.distance(at(node)) && sees(graph, start, node) => {
                    *label = (start.distance(at(node)), NO_NODE);
                    touched.push(node);
                    graph.nodes[node as usize].is_on_left(start)
                }
                _ => continue,
            };
            let (cost, outlook) = (label.0, graph.outlook(node));
            // The estimate is the straight line, so the first node that sees the goal is the best.
            if outlook.horizon.may_see(goal) && sees(graph, goal, node) {
                let back =
                    |&node: &u32| Some(labels[node as usize].1).filter(|&before| before != NO_NODE);
                nodes.extend(std::iter::successors(Some(node), back));
                return true;
            }
            for &Arc { to, is_left, end, length } in outlook.onward(is_left) {
                if cost + length < labels[to as usize].0 {
                    touched.extend((labels[to as usize].0 == FAR).then_some(to));
                    labels[to as usize] = (cost + length, node);
                    let key =
                        cost + length + Point::new(end[0].into(), end[1].into()).distance(goal);
                    queue.push(Reverse((key.to_bits(), to, Coming::Arc { is_left })));
                }
            }
        }
        false
    }
}
