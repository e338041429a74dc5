//! The all-pairs shortest path table: one run of Dijkstra's algorithm from each node.

use super::graph::Graph;
use crate::Result;
use crate::base::memory;
use crate::scratch::{BestFirst, Lease, Queue};

/// The distance from one node to every other, and the next node on the path back to it. A distance
/// is exact only if some shortest path among the walls passes both nodes.
pub(super) struct Row {
    pub distances: Vec<f32>,
    pub next: Vec<u16>,
}

pub(super) struct Table(pub Vec<Row>);

impl Table {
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
