//! The all-pairs shortest path table: one run of Dijkstra's algorithm from each node.

use super::graph::Graph;
use super::point::Point;
use crate::Result;
use crate::base::memory;
use crate::scratch::{BestFirst, Lease, Queue, Scratch};

const FAR: f64 = f64::INFINITY;

/// The distance from one node to every other, and the next node on the path back to it. A distance
/// is exact only if some shortest path among the walls passes both nodes.
pub(super) struct Row {
    pub distances: Vec<f32>,
    pub next: Vec<u16>,
}

pub(super) struct Table(pub Vec<Row>);

#[derive(Default)]
struct Lookup {
    /// The nodes of the path, from the goal back to the start.
    nodes: Vec<u32>,
    /// The nodes that each end may see, with their distances and whether that has been tested.
    seen: [Vec<(u32, f64, bool)>; 2],
    /// For each node that the start may see, a lower bound on the cost of a path through it.
    bounds: Vec<f64>,
}

impl Scratch for Lookup {
    fn bytes(&self) -> usize {
        24 * (self.seen[0].capacity() + self.seen[1].capacity())
    }
}

impl Table {
    /// Adds the corners of the shortest path to `corners`, or returns false if there is no path. The
    /// exact test of whether an end sees a node is delayed until the best path depends on it.
    pub fn find_path(
        &self,
        graph: &Graph,
        ends: [Point; 2],
        corners: &mut impl Extend<Point>,
    ) -> bool {
        let Lookup { nodes, seen, bounds } = &mut *Lease::<Lookup>::take();
        for (seen, end) in seen.iter_mut().zip(ends) {
            seen.clear();
            graph.near(end, usize::MAX, |node| {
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
            let row = &self.0[node as usize];
            let costs = lasts
                .iter()
                .map(|&(last, rest, _)| own + f64::from(row.distances[last as usize]) + rest);
            let (cost, last) = costs.enumerate().fold((FAR, 0), min);
            let holds = |end, (node, _, is_tested): &mut (u32, f64, bool)| {
                *is_tested = *is_tested || graph.sees(end, *node);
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
                nodes.clear();
                nodes.extend(std::iter::successors(Some(lasts[last].0), back));
                corners.extend(nodes.iter().rev().map(|&node| at(node)));
                return true;
            }
        }
    }

    pub fn bytes(&self) -> usize {
        self.0.len().pow(2) * (size_of::<f32>() + size_of::<u16>())
    }
}

impl Row {
    pub fn new(graph: &Graph, source: usize) -> Result<Self> {
        let (count, mut queue) = (graph.nodes.len(), Lease::<Queue>::take());
        let (mut costs, mut next) =
            (memory::collect((0..count).map(|_| f64::INFINITY))?, memory::zeroed::<u16>(count)?);
        queue.reset(0.0, graph.obstacles.grid.bin_size / 4.0);
        queue.push(0.0, (source as u32) << 1);
        costs[source] = 0.0;
        queue.best_first(&mut { u64::MAX }, |queue, cost, entry| {
            let node = entry >> 1;
            if cost > costs[node as usize] {
                return Ok(false);
            }
            queue.tighten_after(count);
            let visibility = graph.visibility(node);
            for arc in if node as usize == source {
                &visibility.arcs
            } else {
                visibility.onward(entry & 1 == 1)
            } {
                if cost + arc.length < costs[arc.to as usize] {
                    (costs[arc.to as usize], next[arc.to as usize]) =
                        (cost + arc.length, node as u16);
                    queue.push(cost + arc.length, arc.to << 1 | u32::from(arc.is_left));
                }
            }
            Ok(true)
        })?;
        Ok(Self { distances: memory::collect(costs.into_iter().map(|cost| cost as f32))?, next })
    }
}
