//! The distance and the next node from every node to every other.

use super::graph::Graph;
use crate::Result;
use crate::base::memory;
use crate::scratch::{BestFirst, Lease, Queue};

/// For one node, each other's distance from it and next node toward it. That is the least
/// only where a shortest path among the walls has both.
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
    pub fn new(graph: &Graph, home: usize) -> Result<Self> {
        let (count, mut queue) = (graph.nodes.len(), Lease::<Queue>::take());
        let (mut costs, mut next) =
            (memory::collect((0..count).map(|_| f64::INFINITY))?, memory::zeroed::<u16>(count)?);
        queue.reset(0.0, graph.obstacles.frame.pitch() / 4.0);
        queue.push(0.0, (home as u32) << 1);
        costs[home] = 0.0;
        queue.best_first(&mut { u64::MAX }, |queue, cost, entry| {
            let node = entry >> 1;
            if cost > costs[node as usize] {
                return Ok(false);
            }
            queue.tighten_after(count);
            let outlook = graph.outlook(node);
            for arc in
                if node as usize == home { &outlook.arcs } else { outlook.onward(entry & 1 == 1) }
            {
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
