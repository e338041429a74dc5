//! The query of the subgoal graph's contraction hierarchy. It climbs from both ends to the core of
//! the hierarchy, and crosses the core by A* with landmarks. It cannot be paused.

use std::cmp::Reverse;
use std::collections::BinaryHeap;

use super::{Frontier, Kernel, Problem, Trace};
use crate::bake::BakedData;
use crate::bake::subgoals::{DIRECT, SubgoalGraph};
use crate::base::memory;
use crate::geometry::LocalCell;
use crate::path::RunBuilder;
use crate::scratch::{BestFirst, Lease, Scratch, limit_for};
use crate::{Path, Result};

/// The parent of a node that an end reaches directly.
const END: u32 = u32::MAX;

#[derive(Clone, Copy, bytemuck::Zeroable)]
struct Label {
    /// The side's `base` minus the length so far. See [`Side`].
    mark: u64,
    parent: u32,
    is_open: bool,
}

/// The search from one end of the path.
///
/// A label holds `base - length`, and each search raises `base` past every earlier mark. An old
/// label therefore reads as unreached, and labels never need clearing.
#[derive(Default)]
struct Side {
    labels: Vec<Label>,
    base: u64,
    /// The contracted nodes that have not been expanded yet. Edges lead only to later nodes.
    waiting: BinaryHeap<Reverse<u32>>,
    climbed: Vec<u32>,
    in_core: Vec<u32>,
}

/// A value that is greater than any length.
const FAR: u64 = 1 << 42;

impl Side {
    fn climb(&mut self, graph: &SubgoalGraph, end: LocalCell) -> Result<()> {
        if self.labels.len() < graph.cells.len() || self.base > u64::MAX / 4 {
            (self.labels, self.base) = (memory::zeroed(graph.cells.len())?, 0);
        }
        self.base += FAR;
        self.climbed.clear();
        self.in_core.clear();
        let units = graph.subgoals.units;
        graph.subgoals.connect(end, |subgoal, offset| {
            self.reach(graph, graph.nodes[subgoal as usize], units.length(offset).into(), END);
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
    fn reach(&mut self, graph: &SubgoalGraph, node: u32, length: u64, parent: u32) {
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

    /// The length to a node. It is at least `FAR` if the node has not been reached.
    #[inline(always)]
    fn length(&self, node: u32) -> u64 {
        self.base - self.labels[node as usize].mark
    }

    #[inline(always)]
    fn set(&mut self, node: u32, length: u64, parent: u32) {
        self.labels[node as usize] = Label { mark: self.base - length, parent, is_open: true };
    }

    fn chain(&self, node: u32) -> impl Iterator<Item = u32> {
        let parent = |&node: &u32| Some(self.labels[node as usize].parent).filter(|&up| up != END);
        std::iter::successors(Some(node), parent)
    }
}

#[derive(Default)]
pub(crate) struct SubgoalQuery {
    frontier: Frontier,
    from_start: Side,
    from_goal: Side,
    chain: Vec<u32>,
    path: Path,
}

impl Scratch for SubgoalQuery {
    fn bytes(&self) -> usize {
        2 * size_of_val(&self.from_start.labels[..]) + self.frontier.queue.bytes()
    }
}

impl SubgoalQuery {
    /// The node at which the two sides of a shortest route meet.
    fn meet(&mut self, graph: &SubgoalGraph, goal: LocalCell) -> Result<Option<u32>> {
        let Self { from_start, from_goal, frontier: Frontier { queue, .. }, .. } = self;
        let through = |node: &u32| (from_start.length(*node) + from_goal.length(*node), *node);
        let mut best = from_goal.climbed.iter().map(through).fold((FAR, END), Ord::min);
        if !from_goal.in_core.is_empty() {
            let (first, units) = (graph.hierarchy.first_in_core, graph.subgoals.units);
            let exits = from_goal.in_core.iter();
            let exits =
                exits.map(|&node| (node as usize - first, from_goal.length(node) as i64 as f64));
            let bounds = graph.landmarks.bounds_beyond(exits);
            let key = |node: u32, so_far: u64| {
                let bound = graph.landmarks.bound(node as usize - first, &bounds);
                let straight = f64::from(units.length(graph.cells[node as usize] - goal));
                so_far as i64 as f64 + if bound > straight { bound } else { straight }
            };
            let entries = || {
                from_start.in_core.iter().map(|&node| (key(node, from_start.length(node)), node))
            };
            let lowest = entries().fold(f64::MAX, |lowest, (key, _)| key.min(lowest));
            queue.reset(lowest - f64::from(units.straight), f64::from(units.straight) / 2.0);
            entries().for_each(|(key, node)| queue.push(key, node));
            queue.limit = best.0 as i64 as f64;
            queue.best_first(&mut { u64::MAX }, |queue, _, node| {
                if !std::mem::take(&mut from_start.labels[node as usize].is_open) {
                    return Ok(false);
                }
                let so_far = from_start.length(node);
                best = best.min((so_far + from_goal.length(node), node));
                queue.limit = best.0 as i64 as f64;
                for edge in graph.hierarchy.edges(node as usize) {
                    let length = so_far + u64::from(edge.length);
                    if length < from_start.length(edge.to) {
                        from_start.set(edge.to, length, node);
                        queue.push(key(edge.to, length), edge.to);
                    }
                }
                Ok(true)
            })?;
        }
        Ok((best.0 < FAR).then_some(best.1))
    }

    /// Solves the problem, unless the map has no subgoal graph, has been edited, or has no path.
    pub(super) fn solve(problem: &Problem) -> Result<Option<Lease<Self>>> {
        let (plain, Problem { start, goals, agent, .. }) = (problem.plain(), problem);
        let Some(BakedData::Graph(graph)) = plain.baked_data() else { return Ok(None) };
        let is_suited = problem.is_whole && agent.max_cells == 0 && problem.has_few_goals();
        if !is_suited
            || !plain.is_baked()
            || !plain.grid.is_uniform()
            || goals.contains(start)
            || graph.grid_graph().grid.blocked().get(start.cell)
        {
            return Ok(None);
        }
        let (mut query, mut best, mut end) = (Lease::<Self>::take(), Path::default(), *start);
        for &goal in goals {
            let runs = query.route(graph, start.cell, goal.cell)?;
            let path = runs.map(|mut runs| runs.finish(graph.grid_graph(), plain.region));
            if let Some(path) = path.filter(|path| path.cost() < best.cost()) {
                (best, end) = (path, goal);
            }
        }
        let is_valid = best.cost() < limit_for(agent.max_cost());
        query.frontier.reset(problem, 0.0, 1.0);
        (query.frontier.found, query.path) = (Some((best.cost(), end)), best);
        Ok(is_valid.then_some(query))
    }

    /// A shortest route, if there is one.
    fn route(
        &mut self,
        graph: &SubgoalGraph,
        start: LocalCell,
        goal: LocalCell,
    ) -> Result<Option<RunBuilder>> {
        let (cells, mut runs) = (graph.grid_graph(), RunBuilder::new(goal));
        let turn = goal + cells.mode.first_leg(start - goal);
        if cells.is_clear(turn, start) && cells.is_clear(goal, turn) {
            runs.pass(cells, start, true);
            return Ok(Some(runs));
        }
        self.from_start.climb(graph, start)?;
        self.from_goal.climb(graph, goal)?;
        let Some(middle) = self.meet(graph, goal)? else { return Ok(None) };

        // `chain` is a stack of the nodes to go through. Each shortcut is unpacked when it is met.
        let (Self { from_start, from_goal, chain, .. }, hierarchy) = (self, &graph.hierarchy);
        chain.clear();
        chain.extend(from_start.chain(middle));
        chain.reverse();
        chain.extend(from_goal.chain(middle).skip(1));
        let mut at = chain.pop().unwrap_or(middle);
        runs.pass_freely(cells, graph.cells[at as usize]);
        while let Some(&next) = chain.last() {
            let (low, high) = (at.min(next) as usize, at.max(next));
            let index = hierarchy.edges(low).iter().position(|edge| edge.to == high);
            match hierarchy.vias[hierarchy.range(low)][index.expect("they are joined")] {
                DIRECT => {
                    chain.pop();
                    at = next;
                    runs.pass_freely(cells, graph.cells[at as usize]);
                }
                via => chain.push(via),
            }
        }
        runs.pass_freely(cells, start);
        Ok(Some(runs))
    }
}

/// The query is over when it starts, and has no nodes to show.
impl Kernel for SubgoalQuery {
    fn advance(&mut self, _: &Problem, _: &mut u64) -> Result<bool> {
        Ok(true)
    }

    fn frontier(&self) -> &Frontier {
        &self.frontier
    }

    fn trace(&mut self, _: &Problem, _: &mut Trace, _: usize) -> Result<Option<Path>> {
        Ok(Some(std::mem::take(&mut self.path)))
    }
}
