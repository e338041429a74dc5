//! Queries whose costs come from a script, which may read, edit or search the grid meanwhile.

use std::cell::Cell as Local;

use super::AStarGrid;
use super::astar_grid::Trip;
use super::jump::Jumper;
use super::open_list::{Rank, Unchecked};
use super::search::{Expand, Progress, Search, beats};
use crate::geometry::{LocalCell, turning_points};
use crate::scratch::{Lease, Node};
use crate::{Cell, Error, Region, Result};

/// The hooks of a subclass. A cost of `None` falls back on the grid's heuristic.
pub trait Overrides {
    /// The cost of a step or a jump, before the weight.
    fn compute_cost(&mut self, from: Cell, to: Cell) -> Option<f32>;

    /// The estimate of the way from a cell to the goal.
    fn estimate_cost(&mut self, from: Cell, end: Cell) -> Option<f32>;

    /// The grid as it is now, if it has changed since the search began or last asked.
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
    // A partial path with jumping ends where the walk ends: by jumps if they landed there.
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
            Some(cost) => self.catch_up().map(|()| cost),
            None => Ok(self.grid.compute_heuristic.length(to - from)),
        }
    }

    #[inline]
    fn estimate(&mut self, from: LocalCell) -> Result<f32> {
        match self
            .overrides
            .estimate_cost(self.region.cell_at(from), self.region.cell_at(self.goal))
        {
            Some(cost) => self.catch_up().map(|()| cost),
            None => Ok(self.grid.estimate_heuristic.length(from - self.goal)),
        }
    }

    /// Takes in whatever the script has just done.
    #[inline]
    fn catch_up(&mut self) -> Result<()> {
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
                (
                    (!cells.solid().get(neighbour)).then_some(neighbour),
                    cells.weights().get(neighbour),
                )
            };
            let Some(end) = end else { continue };
            let successor = search.node(end, None)?;
            if search.is_closed(successor) {
                continue;
            }
            let candidate = self.compute(cell, end)? * weight + g;
            if beats(candidate, search.open_cost(successor)) {
                let f = candidate + self.estimate(end)?;
                // A script's costs may be negative or NaN, so the bar only marks the node as open.
                let is_new = search.bars()[successor.index()].is_nan();
                search.offer(successor, node, Unchecked::new(f, candidate), 0.0, is_new);
            }
        }
        Ok(())
    }
}

/// One level of searches started from within overrides on this thread.
///
/// An override that always searches would branch at every level and never finish, so reaching the
/// limit ends all the searches around it too.
struct Nesting;

thread_local! {
    static DEPTH: Local<u32> = const { Local::new(0) };
    static RAN_AWAY: Local<bool> = const { Local::new(false) };
}

impl Nesting {
    const LIMIT: u32 = 16;

    fn enter() -> Result<Self> {
        RAN_AWAY.set(RAN_AWAY.get() || DEPTH.get() == Self::LIMIT);
        Self::check()?;
        DEPTH.set(DEPTH.get() + 1);
        Ok(Self)
    }

    #[inline]
    fn check() -> Result<()> {
        if RAN_AWAY.get() { Err(Error::NestedTooDeep(Self::LIMIT)) } else { Ok(()) }
    }
}

impl Drop for Nesting {
    fn drop(&mut self) {
        DEPTH.set(DEPTH.get() - 1);
        RAN_AWAY.set(RAN_AWAY.get() && DEPTH.get() > 0);
    }
}
