//! One query from its ends to its path, in pieces short enough for a frame's budget.

use std::time::Instant;

use super::ends::Trip;
use super::ends::{self, Home};
use super::goals::Goals;
use super::kernel::Kernel;
use super::nearest::Nearest;
use super::running::Running;
use super::{Agent, baked};
use crate::geometry::Cell;
use crate::path::{Path, PathStatus, Trace};
use crate::{Map, Result};

/// Single cells' worth of work between two looks at the clock: a few microseconds at most.
const WORK_PER_LOOK: u64 = 4;

/// How far a search is.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
#[non_exhaustive]
pub enum SearchStatus {
    /// It has done no work yet.
    Ready,
    /// It is under way.
    Searching,
    /// It has found a path to a goal.
    Found,
    /// It has ended without one. Its path says why, and may be a partial one.
    Impossible,
    /// It was cancelled.
    #[default]
    Cancelled,
}

/// A search that can be paused. It sees the map as it was when it began.
pub struct Search {
    pub(super) map: Map,
    agent: Agent,
    pub(super) from: Cell,
    pub(super) trip: Trip,
    phase: Phase,
    running: Option<Running>,
    steps: u64,
    /// The count of steps when the kernel began.
    first_step: u64,
    /// Whether nobody counts or times its steps, so it may answer in one.
    is_whole: bool,
    /// Whether the areas have been asked if a goal can be reached.
    has_asked_areas: bool,
}

enum Phase {
    Ready,
    Seeking,
    AskingAreas,
    FindingNearest(Nearest, Home),
    Tracing(Trace),
    Done(Path),
}

impl Search {
    /// A search for the cheapest path to any of `goals`. Bad ends are rejected at once.
    pub fn new(map: &Map, from: Cell, goals: &[Cell], agent: &Agent) -> Self {
        let (trip, phase) = match ends::trip(map.state(), from, goals, agent) {
            Ok(trip) => (trip, Phase::Ready),
            Err(problem) => (Trip::default(), Phase::Done(Path::none(problem))),
        };
        Self {
            map: map.clone(),
            agent: agent.clone(),
            from,
            trip,
            phase,
            running: None,
            steps: 0,
            first_step: 0,
            is_whole: false,
            has_asked_areas: false,
        }
    }

    /// A search that gives just what [`Map::find_nearest`] does. One of its steps may be long.
    pub fn whole(map: &Map, from: Cell, goals: &[Cell], agent: &Agent) -> Self {
        let mut search = Self::new(map, from, goals, agent);
        search.is_whole = true;
        search
    }

    /// How far it is.
    pub fn status(&self) -> SearchStatus {
        match &self.phase {
            Phase::Ready => SearchStatus::Ready,
            Phase::Done(path) if path.status() == PathStatus::Found => SearchStatus::Found,
            Phase::Done(path) if path.status() == PathStatus::Cancelled => SearchStatus::Cancelled,
            Phase::Done(_) => SearchStatus::Impossible,
            _ => SearchStatus::Searching,
        }
    }

    /// The answer, once there is one.
    pub fn path(&self) -> Option<&Path> {
        if let Phase::Done(path) = &self.phase { Some(path) } else { None }
    }

    /// The number of entries that it has taken from its queue and gone on from.
    pub fn steps(&self) -> u64 {
        self.steps
    }

    /// Takes up to this many steps, and says whether it is done. Where it stands afterwards
    /// depends on the map, the question and the calls made, and on nothing else.
    pub fn advance(&mut self, steps: u64) -> bool {
        let end = self.steps.saturating_add(steps);
        let is_at_rest = |phase: &Phase| matches!(phase, Phase::Ready | Phase::Seeking);
        while self.path().is_none() && (self.steps < end || !is_at_rest(&self.phase)) {
            self.work(end - self.steps, 1024);
        }
        self.path().is_some()
    }

    /// Works until `deadline`, and for a few microseconds at least. Says whether it is done.
    pub fn advance_until(&mut self, deadline: Instant) -> bool {
        while self.path().is_none() {
            self.work(WORK_PER_LOOK.div_ceil(self.step_size()), WORK_PER_LOOK as usize);
            if Instant::now() >= deadline {
                break;
            }
        }
        self.path().is_some()
    }

    /// Runs to the end.
    pub fn into_path(mut self) -> Path {
        self.advance(u64::MAX);
        if let Phase::Done(path) = self.phase { path } else { Path::default() }
    }

    /// Ends it, unless it has ended, and gives up its memory. It keeps only its path.
    pub fn cancel(&mut self) {
        if self.path().is_none() {
            self.end(PathStatus::Cancelled);
        }
        (self.running, self.map) = (None, Map::default());
    }

    pub(super) fn kernel(&self) -> Option<&dyn Kernel> {
        self.running.as_ref().map(Running::kernel)
    }

    fn step_size(&self) -> u64 {
        self.kernel().map_or(1, Kernel::step_size)
    }

    /// Its steps so far, in single cells' worth of time.
    pub(crate) fn work_done(&self) -> u64 {
        self.steps * self.step_size()
    }

    pub(crate) fn bytes_used(&self) -> usize {
        self.kernel().map_or(0, Kernel::bytes_used)
    }

    fn end(&mut self, status: PathStatus) {
        self.phase = Phase::Done(Path::none(status));
    }

    /// One piece: up to `steps` steps of the search, or `chores` units of the work around it.
    fn work(&mut self, steps: u64, chores: usize) {
        let outcome = match self.phase {
            Phase::Ready => self.set_out(),
            Phase::Seeking => self.seek(steps),
            Phase::AskingAreas => self.ask_areas(chores),
            Phase::FindingNearest(..) => self.find_nearest(),
            Phase::Tracing(_) => return self.trace(chores),
            Phase::Done(_) => return,
        };
        if outcome.is_err() {
            self.running = None;
            self.end(PathStatus::OutOfMemory);
        }
    }

    fn set_out(&mut self) -> Result<()> {
        let (state, agent) = (self.map.state(), &self.agent);
        // Whether areas are ready can depend on timing, so only a search whose every answer is the
        // same either way may look early.
        let may_look = self.is_whole && !agent.is_capped() && state.ready_areas().is_some();
        if !self.has_asked_areas && (self.trip.goals.spots().is_empty() || may_look) {
            self.phase = Phase::AskingAreas;
        } else if self.is_whole
            && let Some(path) = baked::path(&self.map, &self.trip, agent)?
        {
            self.phase = Phase::Done(path);
        } else {
            self.running = None;
            self.running = Some(Running::begin(state, &self.trip, agent, self.is_whole)?);
            (self.phase, self.first_step) = (Phase::Seeking, self.steps);
        }
        Ok(())
    }

    fn seek(&mut self, most: u64) -> Result<()> {
        let state = self.map.state();
        let kernel = self.running.as_mut().expect("it has set out").kernel_mut();
        // By then the search has cost about as much as mending the areas after a few edits.
        let ask_at = match self.has_asked_areas {
            true => u64::MAX,
            false => (256 + state.grid.size().cells() as u64 / 128) / kernel.step_size(),
        };
        let cap = self.agent.max_cells.wrapping_sub(1).saturating_add(self.first_step + 1);
        let allowed = most.min(ask_at.min(cap) - self.steps);
        let mut left = allowed;
        let is_over = kernel.advance(state, &self.trip, &mut left)?;
        self.steps += allowed - left;
        if let Some(goal) = kernel.frontier().found.filter(|_| is_over) {
            self.phase = Phase::Tracing(Trace::new(goal));
        } else if is_over && kernel.was_cut_short() {
            self.give_up(PathStatus::CostLimit);
        } else if is_over && self.agent.allow_partial_path && !self.has_asked_areas {
            self.phase = Phase::AskingAreas;
        } else if is_over {
            // A hopeless question tends to be asked again, so it pays toward the areas.
            if self.is_whole {
                state.advance_areas(self.work_done() as usize)?;
            }
            self.give_up(PathStatus::Unreachable);
        } else if self.steps == cap {
            self.give_up(PathStatus::CellLimit);
        } else if self.steps == ask_at {
            self.phase = Phase::AskingAreas;
        }
        Ok(())
    }

    fn give_up(&mut self, reason: PathStatus) {
        let Some(closest) = self.kernel().and_then(Kernel::closest) else {
            return self.end(reason);
        };
        self.trip.is_partial |= !self.trip.goals.contains(closest);
        self.phase = Phase::Tracing(Trace::new(closest));
    }

    fn ask_areas(&mut self, chores: usize) -> Result<()> {
        let (state, Trip { start, goals, asked, .. }) = (self.map.state(), &self.trip);
        let Some(areas) = state.advance_areas(chores)? else { return Ok(()) };
        self.has_asked_areas = true;
        let home = Home::of(state, areas, *start);
        if goals.spots().iter().any(|&goal| goal == *start || home.holds(areas, goal)) {
            self.phase = if self.running.is_some() { Phase::Seeking } else { Phase::Ready };
        } else if self.agent.allow_partial_path {
            let mut nearest = Nearest::new();
            nearest.offer(state.region, *start, state.region.cell_at(*start).closest_of(asked));
            self.phase = Phase::FindingNearest(nearest, home);
        } else {
            self.end(PathStatus::Unreachable);
        }
        Ok(())
    }

    fn find_nearest(&mut self) -> Result<()> {
        let state = self.map.state();
        let areas = state.whole_areas()?;
        if let Phase::FindingNearest(nearest, home) = &mut self.phase
            && !nearest.step(state.region, &self.trip.asked, |y, index| home.word(areas, y, index))
        {
            self.trip.goals = Goals::new(std::mem::take(&mut nearest.spots));
            self.trip.is_partial = true;
            self.set_out()?;
        }
        Ok(())
    }

    fn trace(&mut self, chores: usize) {
        let (Phase::Tracing(trace), Some(running)) = (&mut self.phase, &self.running) else {
            return;
        };
        let (state, kernel) = (self.map.state(), running.kernel());
        for _ in 0..chores {
            let Some(parent) = kernel.parent(state, trace.at(), trace.heading()) else {
                let goal = self.trip.goal_met(state, trace.end());
                let path = trace.finish(state.ground(), state, self.trip.status(), goal);
                let is_allowed = path.cost() <= self.agent.max_cost();
                self.phase =
                    Phase::Done(if is_allowed { path } else { Path::none(PathStatus::CostLimit) });
                return;
            };
            trace.pass(state.ground(), parent, false);
        }
    }
}
