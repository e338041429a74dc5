//! The planning budget, which limits the pathfinding of one tick.
//!
//! The budget counts work and never reads the clock, so every computer stops at the same point. The
//! prices below are set so that one unit takes about a microsecond on the benchmark's computer.

use crate::field::RouteTree;
use crate::path::Steps;
use crate::runtime::Job;
use crate::{Agent, Field, Place, Result, Search, World};

/// Prices are in thousandths of a unit.
const PARTS: u64 = 1000;
/// The price of one step of a search that expands a cell, and of one that jumps.
const CELL_SEARCH_STEP: u64 = 150;
const JUMP_SEARCH_STEP: u64 = 400;
/// The price of one step of a flood that expands a cell, and of one that labels a run of cells.
const CELL_FLOOD_STEP: u64 = 120;
const RUN_FLOOD_STEP: u64 = 400;
/// Jumps and runs are short on a cluttered map. Once there has been one step for this many cells of
/// the map, they cost no more than expanding a cell.
const CELLS_PER_JUMP: u64 = 128;
const CELLS_PER_RUN: u64 = 48;
/// The price of one step of a search or a flood that sweeps a block.
const BLOCK_STEP: u64 = 2200;
/// The usual price of a whole flood, for each cell of the map.
const FLOODED_CELL: u64 = 20;
/// The price of each cell that is traced in a field, stored for later routes, or copied from those.
const TRACED_CELL: u64 = 140;
const STORED_CELL: u64 = 230;
pub(super) const COPIED_CELL: u64 = 25;
/// With a turn cost, this is the price of each step of a flood and of each traced cell.
const TURNING_CELL: u64 = 950;
/// The price of a step that is tested in reverse.
pub(super) const REVERSED_STEP: u64 = 50;
/// The price of attending to a unit at all.
pub(super) const VISIT: u64 = 600;
/// What the first visit after a new order adds to that.
pub(super) const NEW_ORDER: u64 = 700;
/// The price of keeping a unit in the queue for one tick.
pub(super) const QUEUED_UNIT: u64 = 300;
/// The price of any plan, of each cell of its path, and of each cell on a line that it tests.
pub(super) const PLAN: u64 = 3000;
pub(super) const PATH_CELL: u64 = 40;
pub(super) const LINE_CELL: u64 = 20;
/// What a radius adds to the price of each of those cells.
pub(super) const CLEARED_CELL: u64 = 30;
/// The price of a path round polygon walls.
pub(super) const WALL_PATH: u64 = 30_000;
/// The price of checking a plan after an edit, and of examining one edited cell.
pub(super) const CHECK: u64 = 1500;
pub(super) const CHANGED_CELL: u64 = 600;
/// The work between two looks at the budget.
const SLICE: u64 = 16 * PARTS;

/// The work that is left in the current tick. Nothing carries over from one tick to the next.
#[derive(Clone, Copy, Debug)]
pub struct PlanningBudget {
    limit: u64,
    spent: u64,
}

impl PlanningBudget {
    /// The usual number of units for a tick.
    pub const DEFAULT: u32 = 2000;
    pub const UNLIMITED: Self = Self { limit: u64::MAX, spent: 0 };

    /// A budget of this many units. 0 means no limit.
    pub fn new(units: u32) -> Self {
        match units {
            0 => Self::UNLIMITED,
            _ => Self { limit: u64::from(units) * PARTS, spent: 0 },
        }
    }

    /// Whether new work may begin.
    pub fn has_room(&self) -> bool {
        self.spent < self.limit
    }

    /// Whether less than half has been spent. Work that is not a search stops there.
    pub fn has_half_left(&self) -> bool {
        self.spent < self.limit / 2
    }

    pub fn is_limited(&self) -> bool {
        self.limit < u64::MAX
    }

    pub(super) fn limit(&self) -> u64 {
        self.limit
    }

    /// The work done so far, in thousandths of a unit.
    pub fn spent(&self) -> u64 {
        self.spent
    }

    /// Counts work that has been done, in thousandths of a unit.
    pub(crate) fn spend(&mut self, parts: u64) {
        self.spent = self.spent.saturating_add(parts);
    }

    /// Advances a search, and returns whether it is done. A search may overrun the budget by an
    /// eighth, so that most searches end in the tick in which they began.
    pub(crate) fn run_search(&mut self, search: &mut Search) -> bool {
        let limit = self.limit.saturating_add(self.limit / 8);
        while !search.is_done() && self.spent < limit {
            let before = search.steps();
            let slice = if before == 0 { 1 } else { SLICE / search_step(search) };
            search.advance(if self.is_limited() { slice } else { u64::MAX });
            self.spend((search.steps() - before).max(1) * search_step(search));
        }
        search.is_done()
    }

    /// What a search has cost so far.
    pub(super) fn price_of(search: &Search) -> u64 {
        search.steps() * search_step(search)
    }

    /// About what a flood of a whole world costs.
    pub(super) fn price_of_flood(world: &World, agent: &Agent) -> u64 {
        // With a turn cost, a cell is expanded once for each direction in which it is left.
        area(world) * if agent.turn_cost() > 0.0 { 6 * TURNING_CELL } else { FLOODED_CELL }
    }

    /// Counts the cells of a route that has been traced in a field.
    pub(super) fn count_trace(&mut self, field: &Field, cells: usize) {
        let price = if field.agent().turn_cost() > 0.0 { TURNING_CELL } else { TRACED_CELL };
        self.spend(cells as u64 * price);
    }

    /// Reads a [route](RouteTree::route), and counts the work.
    pub(super) fn read_route(
        &mut self,
        routes: &mut RouteTree,
        from: Place,
    ) -> Result<Option<(Steps, Place)>> {
        let before = routes.traced();
        let (route, traced) = (routes.route(from)?, routes.traced() - before);
        self.count_trace(&routes.field, traced);
        let copied = route.as_ref().map_or(0, |(steps, _)| steps.places.len());
        self.spend(traced as u64 * STORED_CELL + copied as u64 * COPIED_CELL);
        Ok(route)
    }

    /// Advances a flood while the budget has room, and returns whether it is done.
    pub(crate) fn run_flood(&mut self, field: &mut Field) -> bool {
        while !field.is_done() && self.has_room() {
            self.flood_a_little(field);
        }
        field.is_done()
    }

    pub(super) fn flood_a_little(&mut self, field: &mut Field) {
        let price = match field.step_size() {
            1 if field.agent().turn_cost() > 0.0 => TURNING_CELL,
            2 if field.steps() * CELLS_PER_RUN < area(field.world()) => RUN_FLOOD_STEP,
            1 | 2 => CELL_FLOOD_STEP,
            _ => BLOCK_STEP,
        };
        field.advance(SLICE / price);
        self.spend(SLICE / price * price);
    }
}

fn search_step(search: &Search) -> u64 {
    let has_long_jumps = |world| search.steps() * CELLS_PER_JUMP < area(world);
    match search.step_size() {
        1 if search.jumping_in().is_some_and(has_long_jumps) => JUMP_SEARCH_STEP,
        1 => CELL_SEARCH_STEP,
        _ => BLOCK_STEP,
    }
}

/// The number of cells on all floors.
pub(super) fn area(world: &World) -> u64 {
    world.floors().iter().map(|map| map.region().size().area() as u64).sum()
}
