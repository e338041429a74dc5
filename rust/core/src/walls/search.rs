//! Finds the shortest path between two free points that do not see each other, by A* on the
//! visibility graph or from the baked table.
//!
//! The exact test of whether an end sees a node is delayed until a path depends on it.

use std::cmp::Reverse;
use std::collections::BinaryHeap;

use super::graph::{Arc, Graph};
use super::point::Point;
use super::table::Table;
use crate::scratch::{Lease, Scratch};

const FAR: f64 = f64::INFINITY;
const NO_NODE: u32 = u32::MAX;

#[derive(Default)]
struct PathSearch {
    /// The nodes of the path, from the goal back to the start.
    nodes: Vec<u32>,
    /// The nodes that each end may see, with their distances and whether that has been tested.
    seen: [Vec<(u32, f64, bool)>; 2],
    /// For each node that the start may see, a lower bound on the cost of a path through it.
    bounds: Vec<f64>,
    /// For each node, the cost from the start and the node before. `touched` lists the set ones.
    labels: Vec<(f64, u32)>,
    touched: Vec<u32>,
    queue: BinaryHeap<Reverse<(u64, u32, Arrival)>>,
}

/// How a path arrives at a node.
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
enum Arrival {
    Arc {
        is_left: bool,
    },
    /// Straight from the start, which may turn out not to see it.
    FromStart,
}

impl Scratch for PathSearch {
    fn bytes(&self) -> usize {
        let seen = self.seen[0].capacity() + self.seen[1].capacity();
        16 * (self.labels.len() + self.queue.capacity() + seen)
    }
}

/// Adds the corners of the shortest path to `corners`. Returns false if there is no path.
pub(super) fn route(graph: &Graph, ends: [Point; 2], corners: &mut impl Extend<Point>) -> bool {
    let mut search = Lease::<PathSearch>::take();
    search.nodes.clear();
    let is_found = match graph.table.get() {
        Some(table) => search.by_table(graph, table, ends),
        None => search.by_search(graph, ends),
    };
    corners.extend(search.nodes.iter().rev().map(|&node| graph.nodes[node as usize].at));
    is_found
}

fn sees(graph: &Graph, end: Point, node: u32) -> bool {
    let node = &graph.nodes[node as usize];
    node.is_tangent(end) && graph.obstacles.is_clear(end, node.at)
}

impl PathSearch {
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
        let at = |node: u32| graph.nodes[node as usize].at;
        bounds.extend(firsts.iter().map(|&(node, own, _)| own + at(node).distance(ends[1])));
        let min = |best: (f64, usize), (index, cost): (usize, f64)| {
            if cost < best.0 { (cost, index) } else { best }
        };
        loop {
            let (bound @ ..FAR, first) = bounds.iter().copied().enumerate().fold((FAR, 0), min)
            else {
                return false;
            };
            let (node, own, _) = firsts[first];
            let row = &table.0[node as usize];
            let costs = lasts
                .iter()
                .map(|&(last, rest, _)| own + f64::from(row.distances[last as usize]) + rest);
            let (cost, last) = costs.enumerate().fold((FAR, 0), min);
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
            queue.push(Reverse((key(node, start.distance(at(node))), node, Arrival::FromStart)))
        });
        while let Some(Reverse((own_key, node, arrival))) = queue.pop() {
            let label = &mut labels[node as usize];
            let is_left = match arrival {
                Arrival::Arc { is_left } if own_key == key(node, label.0) => is_left,
                Arrival::FromStart
                    if label.0 > start.distance(at(node)) && sees(graph, start, node) =>
                {
                    *label = (start.distance(at(node)), NO_NODE);
                    touched.push(node);
                    graph.nodes[node as usize].is_on_left(start)
                }
                _ => continue,
            };
            let (cost, visibility) = (label.0, graph.visibility(node));
            // The heuristic is the straight line, so the first node that sees the goal is the best.
            if visibility.horizon.may_see(goal) && sees(graph, goal, node) {
                let back =
                    |&node: &u32| Some(labels[node as usize].1).filter(|&before| before != NO_NODE);
                nodes.extend(std::iter::successors(Some(node), back));
                return true;
            }
            for &Arc { to, is_left, end, length } in visibility.onward(is_left) {
                if cost + length < labels[to as usize].0 {
                    touched.extend((labels[to as usize].0 == FAR).then_some(to));
                    labels[to as usize] = (cost + length, node);
                    let key =
                        cost + length + Point::new(end[0].into(), end[1].into()).distance(goal);
                    queue.push(Reverse((key.to_bits(), to, Arrival::Arc { is_left })));
                }
            }
        }
        false
    }
}
