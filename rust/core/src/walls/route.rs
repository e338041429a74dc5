//! The shortest way between two free points that do not see each other.
//!
//! A node can be the first or the last only if the straight lines from it to both ends add up to
//! less than the best way so far. So what the ends see is tested in that order, and only that far.

use std::cmp::Reverse;
use std::collections::BinaryHeap;

use super::graph::Graph;
use super::point::Point;
use super::table::Table;
use crate::search::{Pool, Scratch};

static POOL: Pool<Router> = Pool::new();

const FAR: f64 = f64::INFINITY;
const NO_NODE: u32 = u32::MAX;

#[derive(Default)]
struct Router {
    /// For each node, its distances from the two ends, added.
    detours: Vec<f32>,
    nodes: Vec<u32>,
    /// The nodes that each end sees, with their distances.
    seen: [Vec<(u32, f64)>; 2],
    /// For each node, the cost from the start and the node before. `touched` lists those set.
    labels: Vec<(f64, u32)>,
    touched: Vec<u32>,
    /// A key, a node, and whether that is only a claim that the start sees it.
    queue: BinaryHeap<Reverse<(u64, u32, bool)>>,
}

impl Scratch for Router {
    fn bytes(&self) -> usize {
        16 * (self.labels.len() + self.queue.capacity() + self.detours.len())
    }
}

/// Adds the corners of the way, if there is one.
pub(super) fn route(graph: &Graph, ends: [Point; 2], way: &mut impl Extend<Point>) -> bool {
    let mut router = POOL.lease();
    let is_found = match graph.table.get() {
        Some(table) => router.by_table(graph, table, ends),
        None => router.by_search(graph, ends),
    };
    way.extend(router.nodes.iter().map(|&node| graph.nodes[node as usize].at).filter(|_| is_found));
    is_found
}

fn sees(graph: &Graph, end: Point, node: u32) -> bool {
    let node = &graph.nodes[node as usize];
    node.is_tangent(end) && graph.obstacles.is_clear(end, node.at)
}

impl Router {
    fn by_table(&mut self, graph: &Graph, table: &Table, ends @ [start, goal]: [Point; 2]) -> bool {
        let Self { detours, nodes, seen, .. } = self;
        let length = |offset: Point| (offset.dot(offset) as f32).sqrt();
        detours.clear();
        detours.extend(
            graph.nodes.iter().map(|node| length(node.at - start) + length(node.at - goal)),
        );
        seen.iter_mut().for_each(Vec::clear);
        let (direct, longest) = (
            start.distance(goal),
            f64::from(detours.iter().copied().fold(0.0, |a, b| if a > b { a } else { b })),
        );
        let (mut best, mut pair, mut done, mut allowance) =
            (FAR, (0, 0), -1.0, direct / 32.0 + longest * 1e-6);
        while done < best.min(longest) {
            let until = (direct + allowance).min(best);
            nodes.clear();
            // The margins cover the rounding of the detours.
            let band = (done * (1.0 + 1e-6)) as f32..(until * (1.0 + 1e-6)) as f32;
            nodes.extend(
                (0..)
                    .zip(detours.iter())
                    .filter(|(_, detour)| (band.start <= **detour) & (**detour < band.end))
                    .map(|(node, _)| node),
            );
            nodes.sort_unstable_by_key(|&node| detours[node as usize].to_bits());
            for (&node, end) in nodes.iter().flat_map(|node| [(node, 0), (node, 1)]) {
                if f64::from(detours[node as usize]) < best * (1.0 + 1e-6)
                    && sees(graph, ends[end], node)
                {
                    let (own, row) = (
                        ends[end].distance(graph.nodes[node as usize].at),
                        &table.0[node as usize].distances,
                    );
                    seen[end].push((node, own));
                    for &(other, rest) in &seen[1 - end] {
                        if own + f64::from(row[other as usize]) + rest < best {
                            (best, pair) = (
                                own + f64::from(row[other as usize]) + rest,
                                if end == 0 { (node, other) } else { (other, node) },
                            );
                        }
                    }
                }
            }
            (done, allowance) = (until, allowance * 4.0);
        }
        nodes.clear();
        let next = |&node: &u32| {
            (node != pair.1).then(|| table.0[pair.1 as usize].next[node as usize].into())
        };
        nodes.extend(std::iter::successors((best < FAR).then_some(pair.0), next));
        best < FAR
    }

    fn by_search(&mut self, graph: &Graph, [start, goal]: [Point; 2]) -> bool {
        let Self { nodes, labels, touched, queue, .. } = self;
        touched.drain(..).for_each(|node| labels[node as usize] = (FAR, NO_NODE));
        labels.resize(labels.len().max(graph.nodes.len()), (FAR, NO_NODE));
        let at = |node: u32| graph.nodes[node as usize].at;
        let key = |node: u32, cost: f64| (cost + at(node).distance(goal)).to_bits();
        nodes.clear();
        graph.look(start, None, nodes);
        queue.clear();
        queue.extend(
            nodes.drain(..).map(|node| Reverse((key(node, start.distance(at(node))), node, true))),
        );
        while let Some(Reverse((own_key, node, is_claim))) = queue.pop() {
            if is_claim
                && labels[node as usize].0 > start.distance(at(node))
                && sees(graph, start, node)
            {
                labels[node as usize] = (start.distance(at(node)), NO_NODE);
                touched.push(node);
            } else if is_claim || own_key != key(node, labels[node as usize].0) {
                continue;
            }
            // The estimate is the straight line, so the first node that sees the goal is the best.
            if sees(graph, goal, node) {
                nodes.extend(std::iter::successors(Some(node), |&node| {
                    Some(labels[node as usize].1).filter(|&before| before != NO_NODE)
                }));
                nodes.reverse();
                return true;
            }
            let cost = labels[node as usize].0;
            for arc in graph.arcs(node as usize) {
                if cost + arc.length < labels[arc.to as usize].0 {
                    touched.extend((labels[arc.to as usize].0 == FAR).then_some(arc.to));
                    labels[arc.to as usize] = (cost + arc.length, node);
                    queue.push(Reverse((key(arc.to, cost + arc.length), arc.to, false)));
                }
            }
        }
        false
    }
}
