//! A query on one map of plain solids and weights.

mod baked;
mod cells;
mod ends;
mod goals;
mod inspect;
mod jumps;
mod kernel;
mod nearest;
mod reach;
mod running;
mod sweeps;

pub(super) use ends::Home;
use ends::Trip;
use goals::Goals;
use kernel::Kernel;
use nearest::Nearest;
pub(super) use reach::{closest_open_cell, is_reachable};
use running::Running;

use super::search::Machine;
use crate::geometry::{Layout, Place};
use crate::path::{Path, PathStatus, Trace};
use crate::{Agent, Map, Result};

pub(super) struct PlainSearch {
    map: Map,
    /// That of the map which was asked, for which `map` may stand in.
    layout: Layout,
    agent: Agent,
    trip: Trip,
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

impl Machine for PlainSearch {
    fn work(&mut self, steps: &mut u64, most: u64, chores: usize) -> Result<Option<Path>> {
        match self.phase {
            Phase::Ready => self.set_out()?,
            Phase::Seeking => self.seek(most)?,
            Phase::AskingAreas => self.ask_areas(chores)?,
            Phase::FindingNearest(..) => self.find_nearest()?,
            Phase::Tracing(_) => self.trace(chores),
            Phase::Done(_) => {}
        }
        *steps = self.steps;
        let Phase::Done(path) = &mut self.phase else { return Ok(None) };
        Ok(Some(std::mem::take(path).found_for(self.layout, &self.agent)))
    }

    fn is_at_rest(&self) -> bool {
        matches!(self.phase, Phase::Ready | Phase::Seeking)
    }

    fn step_size(&self) -> u64 {
        self.kernel().map_or(1, Kernel::step_size)
    }

    fn bytes_used(&self) -> usize {
        self.kernel().map_or(0, Kernel::bytes_used)
    }
}

impl PlainSearch {
    #[inline]
    pub fn new(
        map: &Map,
        layout: Layout,
        from: Place,
        goals: &[Place],
        agent: Agent,
        is_whole: bool,
    ) -> std::result::Result<Self, PathStatus> {
        Ok(Self {
            trip: ends::trip(map.state(), from, goals, &agent)?,
            map: map.clone(),
            layout,
            agent,
            phase: Phase::Ready,
            running: None,
            steps: 0,
            first_step: 0,
            is_whole,
            has_asked_areas: false,
        })
    }

    fn kernel(&self) -> Option<&dyn Kernel> {
        self.running.as_ref().map(Running::kernel)
    }

    fn end(&mut self, status: PathStatus) {
        self.phase = Phase::Done(Path::none(status));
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
                state.advance_areas((self.steps * self.step_size()) as usize)?;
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
                let goal = self.trip.goal_met(state, trace.end(), &self.agent);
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
