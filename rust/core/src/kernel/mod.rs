//! The search algorithms, behind the one trait [`Kernel`]. A kernel finds a cheapest route for a
//! [`Problem`]. The query driver deals with bad ends, limits and partial paths.

mod block_search;
mod block_table;
mod cell_astar;
mod frontier;
mod goals;
mod heuristic;
mod jump_point;
mod subgoal;

use std::ops::{Deref, DerefMut};

use block_search::BlockSearch;
use cell_astar::CellAStar;
pub(crate) use frontier::Frontier;
pub(crate) use heuristic::GraphHeuristic;
use jump_point::JumpPointSearch;
use smallvec::SmallVec;
use subgoal::SubgoalQuery;

use crate::geometry::{LocalCell, LocalPlace};
use crate::graph::AgentGraph;
use crate::map::MapFeatures;
use crate::path::{MoveListBuilder, RunBuilder};
use crate::plain_grid::PlainGrid;
use crate::scratch::Lease;
use crate::{Agent, Path, Result};

pub(crate) type Places = SmallVec<[LocalPlace; 2]>;

/// What a kernel is asked to solve.
pub(crate) struct Problem {
    pub graph: AgentGraph,
    pub agent: Agent,
    pub start: LocalPlace,
    /// Sorted, without repeats. With no goals, the search visits every cell within the cost limit.
    pub goals: Places,
    /// Whether the first goal in the list must win among those of equal cost.
    pub breaks_ties: bool,
    /// Whether nobody counts or times the steps, so that one step may take long.
    pub is_whole: bool,
}

impl Problem {
    /// Whether the goals are few enough to be connected to baked data one by one.
    fn has_few_goals(&self) -> bool {
        self.goals.len() <= 8
    }

    /// The grid that the fast kernels search.
    #[inline]
    fn plain(&self) -> &PlainGrid {
        self.graph.plain(0).expect("a fast kernel starts only when its grid is ready")
    }

    /// Whether a partial path may have to end on any cell that the search reaches, because the
    /// limit on cells allows no second search.
    #[inline]
    pub fn may_end_anywhere(&self) -> bool {
        self.goals.is_empty() || (self.agent.allow_partial_path && self.agent.max_cells > 0)
    }
}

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

    /// The node before a place on its path, or `None` for the start. Of several, a kernel prefers
    /// the one in the direction of the heading.
    fn parent(&self, _: &Problem, _: LocalPlace, _heading: LocalCell) -> Option<LocalPlace> {
        None
    }

    /// Follows up to `work` parents, and returns the path once it is complete.
    fn trace(&mut self, problem: &Problem, trace: &mut Trace, work: usize) -> Result<Option<Path>> {
        let (plain, end) = (problem.plain(), trace.end);
        let runs = trace.runs.get_or_insert_with(|| RunBuilder::new(end.cell));
        for _ in 0..work {
            match self.parent(problem, end.at(runs.at()), runs.heading()) {
                Some(parent) => runs.pass(plain.grid_graph(), parent.cell, false),
                None => return Ok(Some(runs.finish(plain.grid_graph(), plain.region))),
            }
        }
        Ok(None)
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

/// A kernel that has started. It is an enum so that starting one allocates nothing.
pub(crate) enum AnyKernel {
    Subgoals(Lease<SubgoalQuery>),
    JumpPoints(Lease<JumpPointSearch>),
    Blocks(Lease<BlockSearch>),
    Cells(Lease<CellAStar>),
}

impl AnyKernel {
    /// Starts the fastest kernel that can solve the problem. If that needs the agent's weights as a
    /// plain grid, it does `work` toward those, and returns `None` until they are ready.
    pub fn start(problem: &Problem, work: usize) -> Result<Option<Self>> {
        let Problem { graph, agent, .. } = problem;
        if graph.features != MapFeatures::Rules
            && !agent.cell_by_cell
            && !problem.may_end_anywhere()
        {
            let Some(plain) = graph.advance_plain(0, work)? else { return Ok(None) };
            if let Some(query) = SubgoalQuery::solve(problem)? {
                return Ok(Some(Self::Subgoals(query)));
            } else if plain.grid.is_uniform() {
                return Ok(Some(Self::JumpPoints(JumpPointSearch::start(problem)?)));
            } else if agent.max_cells == 0 && plain.grid.weight_range().suits_blocks() {
                return Ok(Some(Self::Blocks(BlockSearch::start(problem)?)));
            }
        }
        Ok(Some(Self::Cells(CellAStar::start(problem)?)))
    }
}

impl Deref for AnyKernel {
    type Target = dyn Kernel;

    #[inline]
    fn deref(&self) -> &Self::Target {
        match self {
            Self::Subgoals(kernel) => &**kernel,
            Self::JumpPoints(kernel) => &**kernel,
            Self::Blocks(kernel) => &**kernel,
            Self::Cells(kernel) => &**kernel,
        }
    }
}

impl DerefMut for AnyKernel {
    #[inline]
    fn deref_mut(&mut self) -> &mut Self::Target {
        match self {
            Self::Subgoals(kernel) => &mut **kernel,
            Self::JumpPoints(kernel) => &mut **kernel,
            Self::Blocks(kernel) => &mut **kernel,
            Self::Cells(kernel) => &mut **kernel,
        }
    }
}
