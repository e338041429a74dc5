//! Runs queries whose costs come from a script.
//!
//! The script may read, edit or search the grid while the query runs.

use super::AStarGrid;
use super::astar_grid::Trip;
use super::jump_scan::Jumper;
use super::open_list::{Key, Unchecked};
use super::search::{Expand, Progress, Search};
use crate::geometry::{LocalCell, turning_points};
use crate::scratch::{Lease, Node};
use crate::{Cell, Error, Region, Result};

/// The virtual methods of a subclass. If one returns `None`, the grid's heuristic is used instead.
pub trait Overrides {
    /// The cost of a step or a jump, before the weight.
    fn compute_cost(&mut self, from: Cell, to: Cell) -> Option<f32>;

    /// The estimated cost from a cell to the goal.
    fn estimate_cost(&mut self, from: Cell, end: Cell) -> Option<f32>;

    /// The grid as it is now, if it has changed since the search began or since the last call.
    fn changed_grid(&mut self) -> Option<AStarGrid>;
}

pub(super) fn find_path(
    grid: &AStarGrid,
    overrides: &mut impl Overrides,
    trip: Trip,
) -> Result<Vec<LocalCell>> {
    let _level = Nesting::enter()?;
    let mut rules = Scripted {
        grid: grid.clone(),
        region: grid.map.region(),
        overrides,
        goal: trip.goal,
        may_jump: true,
        has_jumped: false,
    };
    let search = &mut *Lease::<Search<Unchecked>>::take();
    let progress = rules.run(search, trip)?;
    if progress == Progress::Reached || !trip.partial || !rules.has_jumped {
        return Ok(search.result(progress));
    }
    // A partial path with jumping ends on the same cell as the path without jumping.
    rules.may_jump = false;
    let walker = &mut *Lease::<Search<Unchecked>>::take();
    let progress = rules.run(walker, trip)?;
    let walk = walker.result(progress);
    let end = walk[walk.len() - 1];
    Ok(if search.has_closed(end) { search.path_to(end) } else { turning_points(&walk) })
}

struct Scripted<'a, O> {
    grid: AStarGrid,
    region: Region,
    overrides: &'a mut O,
    goal: LocalCell,
    may_jump: bool,
    has_jumped: bool,
}

impl<O: Overrides> Scripted<'_, O> {
    fn run(&mut self, search: &mut Search<Unchecked>, trip: Trip) -> Result<Progress> {
        let estimates = [self.estimate(trip.start)?, self.estimate(trip.start)?];
        search.begin(self.region.size(), None, trip, estimates)?;
        search.advance(self, usize::MAX)
    }

    #[inline]
    fn compute(&mut self, from: LocalCell, to: LocalCell) -> Result<f32> {
        match self.overrides.compute_cost(self.region.cell_at(from), self.region.cell_at(to)) {
            Some(cost) => self.apply_edits().map(|()| cost),
            None => Ok(self.grid.compute_heuristic.length(to - from)),
        }
    }

    #[inline]
    fn estimate(&mut self, from: LocalCell) -> Result<f32> {
        let region = self.region;
        match self.overrides.estimate_cost(region.cell_at(from), region.cell_at(self.goal)) {
            Some(cost) => self.apply_edits().map(|()| cost),
            None => Ok(self.grid.estimate_heuristic.length(from - self.goal)),
        }
    }

    /// Applies any change that the script has just made to the grid.
    #[inline]
    fn apply_edits(&mut self) -> Result<()> {
        Nesting::check()?;
        if let Some(grid) = self.overrides.changed_grid() {
            if grid.reshapes != self.grid.reshapes || grid.map.region() != self.region {
                return Err(Error::ReshapedInSearch);
            }
            self.grid = grid;
        }
        Ok(())
    }
}

impl<O: Overrides> Expand<Unchecked> for Scripted<'_, O> {
    fn expand(
        &mut self,
        search: &mut Search<Unchecked>,
        node: Node,
        cell: LocalCell,
        g: f32,
    ) -> Result<()> {
        search.close_front()?;
        let plain = self.grid.map.plain();
        for direction in plain.mode.steps(plain.grid.solid().around(cell)) {
            let (neighbour, cells) = (cell + direction.offset(), &self.grid.map.plain().grid);
            let (end, weight) = if self.grid.jumping && self.may_jump {
                self.has_jumped = true;
                (Jumper::new(&self.grid, self.goal).jump(neighbour, direction), 1.0)
            } else {
                let is_free = !cells.solid().get(neighbour);
                (is_free.then_some(neighbour), cells.weights().get(neighbour))
            };
            let Some(end) = end else { continue };
            let successor = search.node(end, None)?;
            if search.is_closed(successor) {
                continue;
            }
            let candidate = self.compute(cell, end)? * weight + g;
            if search.accepts(successor, candidate) {
                let f = candidate + self.estimate(end)?;
                // A script's costs may be negative or NaN, so the threshold only means "open".
                let is_new = search.thresholds[successor.index()].is_nan();
                search.offer(successor, node, Unchecked::new(f, candidate), 0.0, is_new);
            }
        }
        Ok(())
    }
}

/// One level of searches started from within overrides on this thread.
///
/// An override that always starts a search would branch at every level and never finish. Reaching
/// the limit therefore ends all the enclosing searches too.
struct Nesting;

thread_local! {
    static DEPTH: std::cell::Cell<u32> = const { std::cell::Cell::new(0) };
    static IS_TOO_DEEP: std::cell::Cell<bool> = const { std::cell::Cell::new(false) };
}

impl Nesting {
    const LIMIT: u32 = 16;

    fn enter() -> Result<Self> {
        IS_TOO_DEEP.set(IS_TOO_DEEP.get() || DEPTH.get() == Self::LIMIT);
        Self::check()?;
        DEPTH.set(DEPTH.get() + 1);
        Ok(Self)
    }

    #[inline]
    fn check() -> Result<()> {
        if IS_TOO_DEEP.get() { Err(Error::NestedTooDeep(Self::LIMIT)) } else { Ok(()) }
    }
}

impl Drop for Nesting {
    fn drop(&mut self) {
        DEPTH.set(DEPTH.get() - 1);
        IS_TOO_DEEP.set(IS_TOO_DEEP.get() && DEPTH.get() > 0);
    }
}
