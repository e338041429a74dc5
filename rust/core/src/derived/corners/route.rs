//! The search of the corner graph: up from both ends to the core, and then across it.

use std::cmp::Reverse;
use std::collections::BinaryHeap;

use super::contract::DIRECT;
use super::{CornerGraph, STRAIGHT, length};
use crate::geometry::Spot;
use crate::search::{Pool, Queue, Scratch};
use crate::{Result, memory};

static POOL: Pool<Router> = Pool::new();

/// The parent of a node that an end reaches directly.
const END: u32 = u32::MAX;

#[derive(Clone, Copy, bytemuck::Zeroable)]
struct Label {
    /// The length so far, less the side's `floor`. See [`Side`].
    mark: u64,
    parent: u32,
    is_open: bool,
}

/// What is known from one end.
///
/// A label holds `floor - length`, and each search raises `floor` past every earlier mark. So an
/// old label reads as farther than any length, and nothing is ever cleared.
#[derive(Default)]
struct Side {
    labels: Vec<Label>,
    floor: u64,
    /// Contracted nodes that are yet to pass their length on. Edges lead only to later nodes.
    waiting: BinaryHeap<Reverse<u32>>,
    climbed: Vec<u32>,
    in_core: Vec<u32>,
}

/// More than any length.
const FAR: u64 = 1 << 42;

impl Side {
    fn climb(&mut self, graph: &CornerGraph, end: Spot) -> Result<()> {
        if self.labels.len() < graph.spots.len() || self.floor > u64::MAX / 4 {
            (self.labels, self.floor) = (memory::zeroed(graph.spots.len())?, 0);
        }
        self.floor += FAR;
        self.climbed.clear();
        self.in_core.clear();
        let mode = graph.corners.ground().mode;
        graph.corners.connect(end, |corner, offset| {
            self.reach(graph, graph.nodes[corner as usize], length(mode, offset).into(), END);
        });
        while let Some(Reverse(node)) = self.waiting.pop() {
            self.climbed.push(node);
            let so_far = self.length(node);
            for edge in graph.hierarchy.edges(node as usize) {
                self.reach(graph, edge.to, so_far + u64::from(edge.length), node);
            }
        }
        Ok(())
    }

    #[inline(always)]
    fn reach(&mut self, graph: &CornerGraph, node: u32, length: u64, parent: u32) {
        let known = self.length(node);
        if length < known {
            self.set(node, length, parent);
            if known >= FAR {
                match (node as usize) < graph.hierarchy.first_in_core {
                    true => self.waiting.push(Reverse(node)),
                    false => self.in_core.push(node),
                }
            }
        }
    }

    /// At least `FAR` if the node has not been reached.
    #[inline(always)]
    fn length(&self, node: u32) -> u64 {
        self.floor - self.labels[node as usize].mark
    }

    #[inline(always)]
    fn set(&mut self, node: u32, length: u64, parent: u32) {
        self.labels[node as usize] = Label { mark: self.floor - length, parent, is_open: true };
    }

    fn chain(&self, node: u32) -> impl Iterator<Item = u32> {
        let parent = |&node: &u32| Some(self.labels[node as usize].parent).filter(|&up| up != END);
        std::iter::successors(Some(node), parent)
    }
}

#[derive(Default)]
struct Router {
    from_start: Side,
    from_goal: Side,
    queue: Queue,
    chain: Vec<u32>,
}

impl Scratch for Router {
    fn bytes(&self) -> usize {
        2 * size_of_val(&self.from_start.labels[..]) + self.queue.bytes()
    }
}

impl Router {
    /// The node at which the two sides of a shortest route meet.
    fn meet(&mut self, graph: &CornerGraph, goal: Spot) -> Option<u32> {
        let Self { from_start, from_goal, queue, .. } = self;
        let through = |node: &u32| (from_start.length(*node) + from_goal.length(*node), *node);
        let mut best = from_goal.climbed.iter().map(through).fold((FAR, END), Ord::min);
        if !from_goal.in_core.is_empty() {
            let (first, mode) = (graph.hierarchy.first_in_core, graph.corners.ground().mode);
            let exits = from_goal.in_core.iter();
            let exits =
                exits.map(|&node| (node as usize - first, from_goal.length(node) as i64 as f64));
            let aim = graph.landmarks.aim_beyond(exits);
            let key = |node: u32, so_far: u64| {
                let bound = graph.landmarks.bound(node as usize - first, &aim);
                let straight = f64::from(length(mode, graph.spots[node as usize] - goal));
                so_far as i64 as f64 + if bound > straight { bound } else { straight }
            };
            let entries = || {
                from_start.in_core.iter().map(|&node| (key(node, from_start.length(node)), node))
            };
            let lowest = entries().fold(f64::MAX, |lowest, (key, _)| key.min(lowest));
            queue.reset(lowest - f64::from(STRAIGHT), f64::from(STRAIGHT) / 2.0);
            entries().for_each(|(key, node)| queue.push(key, node));
            while let Some(node) = queue.pop_below(best.0 as i64 as f64) {
                if !std::mem::take(&mut from_start.labels[node as usize].is_open) {
                    continue;
                }
                let so_far = from_start.length(node);
                best = best.min((so_far + from_goal.length(node), node));
                for edge in graph.hierarchy.edges(node as usize) {
                    let length = so_far + u64::from(edge.length);
                    if length < from_start.length(edge.to) {
                        from_start.set(edge.to, length, node);
                        queue.push(key(edge.to, length), edge.to);
                    }
                }
            }
        }
        (best.0 < FAR).then_some(best.1)
    }
}

impl CornerGraph {
    /// Gives the cells after `goal` at which a shortest route back to `start` may bend, and says
    /// whether there is one. Between two of them, the runs are open in either order, unless the
    /// flag says that only the trunk may come first.
    pub fn route(&self, start: Spot, goal: Spot, mut pass: impl FnMut(Spot, bool)) -> Result<bool> {
        let ground = self.corners.ground();
        let turn = goal + ground.mode.first_leg(start - goal);
        if ground.is_clear(turn, start) && ground.is_clear(goal, turn) {
            pass(start, false);
            return Ok(true);
        }
        let router = &mut *POOL.lease();
        router.from_start.climb(self, start)?;
        router.from_goal.climb(self, goal)?;
        let Some(middle) = router.meet(self, goal) else { return Ok(false) };

        let Router { from_start, from_goal, chain, .. } = router;
        // A stack of the nodes to go through, with the next on top.
        chain.clear();
        chain.extend(from_start.chain(middle));
        chain.reverse();
        chain.extend(from_goal.chain(middle).skip(1));
        let mut at = chain.pop().unwrap_or(middle);
        pass(self.spots[at as usize], true);
        while let Some(&next) = chain.last() {
            let (low, high) = (at.min(next) as usize, at.max(next));
            let place = self.hierarchy.edges(low).iter().position(|edge| edge.to == high);
            match self.hierarchy.vias[self.hierarchy.range(low)][place.expect("they are joined")] {
                DIRECT => {
                    chain.pop();
                    at = next;
                    pass(self.spots[at as usize], true);
                }
                via => chain.push(via),
            }
        }
        pass(start, true);
        Ok(true)
    }
}
