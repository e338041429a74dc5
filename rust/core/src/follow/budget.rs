//! The planning budget, which limits the pathfinding of one tick.
//!
//! The budget counts work and never reads the clock, so every computer stops at the same point. The
//! prices below are set so that one unit takes about a microsecond on the benchmark's computer.

use crate::runtime::Job;
use crate::{Field, Search, World};

/// Prices are in thousandths of a unit.
const PARTS: u64 = 1000;
/// The price of one step of a search that expands a cell, and of one that jumps.
const CELL_SEARCH_STEP: u64 = 130;
const JUMP_SEARCH_STEP: u64 = 450;
/// The price of one step of a flood that expands a cell, and of one that labels a run of cells.
const CELL_FLOOD_STEP: u64 = 70;
const RUN_FLOOD_STEP: u64 = 500;
/// The price of one step of a search or a flood that sweeps a block.
const BLOCK_STEP: u64 = 4500;
/// The usual price of a whole flood, for each cell of the map.
const FLOODED_CELL: u64 = 20;
/// The price of each cell of a path that is read from a field.
pub(super) const TRACED_CELL: u64 = 50;
/// The price of any plan, of each cell of its path, and of each cell on a line that it tests.
pub(super) const PLAN: u64 = 5000;
pub(crate) const PATH_CELL: u64 = 50;
pub(super) const LINE_CELL: u64 = 15;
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
    pub(super) fn has_half_left(&self) -> bool {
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
    pub(super) fn price_of_flood(world: &World) -> u64 {
        area(world) * FLOODED_CELL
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
            1 => CELL_FLOOD_STEP,
            2 => RUN_FLOOD_STEP,
            _ => BLOCK_STEP,
        };
        field.advance(SLICE / price);
        self.spend(SLICE / price * price);
    }
}

fn search_step(search: &Search) -> u64 {
    match search.step_size() {
        1 if search.is_jumping() => JUMP_SEARCH_STEP,
        1 => CELL_SEARCH_STEP,
        _ => BLOCK_STEP,
    }
}

/// The number of cells on all floors.
pub(super) fn area(world: &World) -> u64 {
    world.floors().iter().map(|map| map.region().size().area() as u64).sum()
}
