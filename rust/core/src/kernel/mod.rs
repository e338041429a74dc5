//! The search algorithms, behind the one trait [`Kernel`]. A kernel finds a cheapest route for a
//! [`Problem`]. The query driver deals with bad ends, limits and partial paths.

mod baked_first;
mod block_rules;
mod block_search;
mod block_table;
mod cell_astar;
mod choice;
mod frontier;
mod goals;
mod heuristic;
mod jump_point;
mod jumps;
mod problem;
mod rule_jumps;
mod subgoal;

pub(crate) use choice::AnyKernel;
pub(crate) use frontier::Frontier;
pub(crate) use heuristic::GraphHeuristic;
pub(crate) use problem::{Places, Problem, Scope};

use crate::geometry::{LocalCell, LocalPlace};
use crate::path::{MoveListBuilder, RunBuilder};
use crate::{Path, Result};

/// What a kernel knows of a cell that it has reached.
#[derive(Clone, Copy)]
pub(crate) struct Reached {
    pub cost: f64,
    pub is_open: bool,
}

/// A path that is being followed back from its end. Each kernel uses one of the two builders.
pub(crate) struct Trace {
    pub end: LocalPlace,
    runs: Option<RunBuilder>,
    /// With the node that the trace has come back to, until that is the start.
    moves: Option<Box<(MoveListBuilder, Option<u32>)>>,
}

impl Trace {
    pub fn new(end: LocalPlace) -> Self {
        Self { end, runs: None, moves: None }
    }

    /// Follows up to `work` parents on a plain grid. See [`Kernel::parent`].
    #[inline]
    fn by_runs(
        &mut self,
        problem: &Problem,
        work: usize,
        parent: impl Fn(LocalPlace, LocalCell) -> Option<LocalPlace>,
    ) -> Result<Option<Path>> {
        let (plain, end) = (problem.plain(), self.end);
        let runs = self.runs.get_or_insert_with(|| RunBuilder::new(end.cell));
        for _ in 0..work {
            match parent(end.at(runs.at()), runs.heading()) {
                Some(parent) => runs.pass(plain.grid_graph(), parent.cell, false),
                None => return Ok(Some(runs.finish(plain.grid_graph(), plain.region))),
            }
        }
        Ok(None)
    }
}

/// A search that can be paused after any step. The defaults are for a kernel with no nodes to show.
pub(crate) trait Kernel {
    /// Expands nodes, counting down `steps`. Returns true when the search is over.
    fn advance(&mut self, problem: &Problem, steps: &mut u64) -> Result<bool>;

    fn frontier(&self) -> &Frontier;

    /// About how many expansions of a single cell take as long as one step.
    fn step_size(&self) -> u64 {
        1
    }

    /// At least the number of nodes that the search has reached, if landmarks can mislead it.
    fn node_count(&self) -> Option<usize> {
        None
    }

    /// The node before a place on its path, or `None` for the start. Of several, a kernel prefers
    /// the one in the direction of the heading.
    fn parent(&self, _: &Problem, _: LocalPlace, _heading: LocalCell) -> Option<LocalPlace> {
        None
    }

    /// Follows up to `work` parents, and returns the path once it is complete.
    fn trace(&mut self, problem: &Problem, trace: &mut Trace, work: usize) -> Result<Option<Path>> {
        trace.by_runs(problem, work, |place, heading| self.parent(problem, place, heading))
    }

    fn reached(&self, _: LocalPlace) -> Option<Reached> {
        None
    }

    fn heuristic(&self, _: &Problem, _: LocalPlace) -> f64 {
        0.0
    }

    /// The place that an id in the queue stands for.
    fn place_of(&self, _id: u32) -> LocalPlace {
        LocalPlace::default()
    }

    /// One part of the places that the search has touched, or `None` after the last part. The
    /// parts hold each reached place once, and may hold other places of the map.
    fn touched(&self, _: &Problem, _part: usize) -> Option<Vec<LocalPlace>> {
        None
    }

    /// The memory that this search has needed so far.
    fn bytes_used(&self) -> usize {
        0
    }
}
