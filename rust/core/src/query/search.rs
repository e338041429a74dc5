//! [`Search`], the public handle of a query that can be paused.

use std::time::Instant;

use smallvec::SmallVec;

use super::driver::Driver;
use super::ends::Ends;
use crate::geometry::{Cell, Place};
use crate::graph::AgentGraph;
use crate::kernel::{AnyKernel, Problem, Scope};
use crate::path::{Path, PathStatus};
use crate::runtime::{Job, Sealed};
use crate::{Agent, Map, World};

/// The work between two checks of the clock, in cell expansions. It takes a few microseconds at
/// most.
const WORK_PER_CLOCK_CHECK: u64 = 4;

/// The progress of a search.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
#[non_exhaustive]
pub enum SearchStatus {
    /// The search has done no work yet.
    Ready,
    /// The search is in progress.
    Searching,
    /// The search has found a path to a goal.
    Found,
    /// The search has ended without reaching a goal. Its path says why, and may be a partial path.
    Impossible,
    /// The search was cancelled.
    #[default]
    Cancelled,
}

/// A search that can be paused. It sees the map as it was when it began.
///
/// ```
/// use fast_grid::{Agent, Cell, Map, Region, Search, SearchStatus};
///
/// let map = Map::new(Region::new(0, 0, 8, 8))?;
/// let mut search = Search::new(&map, Cell::new(0, 0), &[Cell::new(7, 3)], &Agent::default());
/// while !search.advance(10) {} // A game would make one call in each frame.
/// assert_eq!(search.status(), SearchStatus::Found);
/// # Ok::<(), fast_grid::Error>(())
/// ```
pub struct Search {
    pub(super) from: Place,
    /// `None` if the ends were refused, or the search has given up its memory.
    pub(super) driver: Option<Driver>,
    steps: u64,
    has_begun: bool,
    answer: Option<Path>,
}

impl Search {
    /// A search for the cheapest path to any of `goals`. Bad ends are rejected at once.
    pub fn new(map: &Map, from: Cell, goals: &[Cell], agent: &Agent) -> Self {
        Self::on_map(map, from, goals, agent, false)
    }

    /// A search that gives exactly the answer of [`Map::find_nearest`]. One of its steps may take
    /// long.
    pub fn whole(map: &Map, from: Cell, goals: &[Cell], agent: &Agent) -> Self {
        Self::on_map(map, from, goals, agent, true)
    }

    /// As [`new`](Self::new), across floors.
    pub fn in_world(world: World, from: Place, goals: &[Place], agent: &Agent) -> Self {
        Self::begin(world, from, goals, agent, false)
    }

    /// As [`whole`](Self::whole), across floors.
    pub fn whole_in_world(world: World, from: Place, goals: &[Place], agent: &Agent) -> Self {
        Self::begin(world, from, goals, agent, true)
    }

    fn on_map(map: &Map, from: Cell, goals: &[Cell], agent: &Agent, is_whole: bool) -> Self {
        let goals: SmallVec<[Place; 2]> = goals.iter().map(|&goal| goal.into()).collect();
        Self::begin(map.clone().into(), from.into(), &goals, agent, is_whole)
    }

    #[inline]
    fn begin(world: World, from: Place, asked: &[Place], agent: &Agent, is_whole: bool) -> Self {
        let mut search = Self { from, driver: None, steps: 0, has_begun: false, answer: None };
        let refusal =
            AgentGraph::starting_at(world, &agent.rules, from).and_then(|(graph, may_leave)| {
                let ends = match Ends::new(&graph, from, asked, agent, may_leave)? {
                    Ok(ends) if agent.allow_partial_path && !asked.is_empty() => ends,
                    Ok(Ends { refusal: Some(status), .. }) | Err(status) => {
                        return Ok(Some(status));
                    }
                    Ok(ends) => ends,
                };
                let (agent, start, goals) = (agent.clone(), ends.start, ends.places());
                let problem = Problem {
                    graph,
                    agent,
                    start,
                    goals,
                    breaks_ties: false,
                    is_whole,
                    scope: Scope::Whole,
                    was_misled: false,
                };
                search.driver = Some(Driver::new(problem, ends));
                Ok(None)
            });
        search.answer = refusal.unwrap_or(Some(PathStatus::OutOfMemory)).map(Path::none);
        search
    }

    /// The progress of the search.
    pub fn status(&self) -> SearchStatus {
        match self.path().map(Path::status) {
            None if self.has_begun => SearchStatus::Searching,
            None => SearchStatus::Ready,
            Some(PathStatus::Found) => SearchStatus::Found,
            Some(PathStatus::Cancelled) => SearchStatus::Cancelled,
            Some(_) => SearchStatus::Impossible,
        }
    }

    /// The answer, once there is one.
    pub fn path(&self) -> Option<&Path> {
        self.answer.as_ref()
    }

    /// The number of nodes that the search has expanded.
    pub fn steps(&self) -> u64 {
        self.steps
    }

    /// Takes up to this many steps, and returns whether the search is done. Its state afterwards
    /// depends only on the map, the query and the calls made.
    pub fn advance(&mut self, steps: u64) -> bool {
        let end = self.steps.saturating_add(steps);
        while self.answer.is_none()
            && (self.steps < end || !self.driver.as_ref().is_none_or(Driver::is_between_steps))
        {
            self.work(end - self.steps, 1024);
        }
        self.answer.is_some()
    }

    /// Works until `deadline`, and for a few microseconds at least. Returns whether the search is
    /// done.
    pub fn advance_until(&mut self, deadline: Instant) -> bool {
        while self.answer.is_none() {
            self.work(
                WORK_PER_CLOCK_CHECK.div_ceil(self.step_size()),
                WORK_PER_CLOCK_CHECK as usize,
            );
            if Instant::now() >= deadline {
                break;
            }
        }
        self.answer.is_some()
    }

    /// Runs to the end.
    pub fn into_path(mut self) -> Path {
        self.advance(u64::MAX);
        self.answer.unwrap_or_default()
    }

    /// Cancels the search if it is still running, and frees its memory. Only its path is kept.
    pub fn cancel(&mut self) {
        self.answer.get_or_insert_with(|| Path::none(PathStatus::Cancelled));
        self.driver = None;
    }

    #[inline]
    fn kernel(&self) -> Option<&AnyKernel> {
        self.driver.as_ref()?.kernel.as_ref()
    }

    pub(crate) fn step_size(&self) -> u64 {
        self.kernel().map_or(1, |kernel| kernel.step_size())
    }

    /// The world of the search, if each step of the current kernel is a jump that scans many cells.
    pub(crate) fn jumping_in(&self) -> Option<&World> {
        let is_jumping =
            matches!(self.kernel()?, AnyKernel::JumpPoints(_) | AnyKernel::RuleJumps(_));
        is_jumping.then_some(&self.driver.as_ref()?.problem.graph.world)
    }

    /// The work done so far, in cell expansions.
    pub(crate) fn work_done(&self) -> u64 {
        self.steps * self.step_size()
    }

    /// Runs to the end, and returns the path and the work that counts toward an automatic bake.
    pub(crate) fn finish_with_work(mut self, agent: &Agent) -> (Path, u64) {
        self.advance(u64::MAX);
        let (work, path) = (self.work_done().max(1), self.into_path());
        // The steps of a search that fails depend on timing, and no search that goes cell by cell
        // can gain from baking.
        let counts = path.status() == PathStatus::Found && !agent.cell_by_cell;
        (path, if counts { work } else { 0 })
    }

    #[inline]
    fn work(&mut self, max_steps: u64, work: usize) {
        self.has_begun = true;
        match self.driver.as_mut().map(|driver| driver.work(&mut self.steps, max_steps, work)) {
            Some(Ok(None)) => {}
            Some(Ok(answer)) => self.answer = answer,
            _ => (self.driver, self.answer) = (None, Some(Path::none(PathStatus::OutOfMemory))),
        }
    }
}

impl std::fmt::Debug for Search {
    fn fmt(&self, f: &mut std::fmt::Formatter) -> std::fmt::Result {
        f.debug_struct("Search").field("status", &self.status()).finish_non_exhaustive()
    }
}

impl Sealed for Search {}

impl Job for Search {
    fn advance(&mut self, steps: u64) -> bool {
        Search::advance(self, steps)
    }

    fn advance_until(&mut self, deadline: Instant) -> bool {
        Search::advance_until(self, deadline)
    }

    fn is_done(&self) -> bool {
        self.answer.is_some()
    }

    fn steps(&self) -> u64 {
        self.steps
    }

    fn release(&mut self) {
        self.cancel();
    }

    fn bytes_used(&self) -> usize {
        self.kernel().map_or(0, |kernel| kernel.bytes_used())
    }
}
