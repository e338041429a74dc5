//! The planning budget, which limits the pathfinding of one tick.
//!
//! The budget counts work and never reads the clock, so every computer stops at the same point. The
//! prices below are set so that one unit takes about a microsecond on the benchmark's computer.

use crate::runtime::Job;
use crate::{Field, Search};

/// Prices are in thousandths of a unit.
const PARTS: u64 = 1000;
/// The price of expanding one node in a search.
const SEARCH_STEP: u64 = 200;
/// The price of labelling one cell in a flood.
pub(crate) const FLOOD_STEP: u64 = 12;
/// The price of any plan, of each cell of its path, and of each cell on a line that it tests.
pub(super) const PLAN: u64 = 4000;
pub(crate) const PATH_CELL: u64 = 40;
pub(super) const LINE_CELL: u64 = 25;
/// The price of a path round polygon walls.
pub(super) const WALL_PATH: u64 = 30_000;
/// The price of checking a plan after an edit, and of examining one edited cell.
pub(super) const CHECK: u64 = 1200;
pub(super) const CHANGED_CELL: u64 = 600;
/// The number of steps between two looks at the budget.
const SLICE: u64 = 64;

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
        if units == 0 {
            Self::UNLIMITED
        } else {
            Self { limit: u64::from(units) * PARTS, spent: 0 }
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
            let before = search.work_done();
            search.advance(if self.is_limited() { SLICE } else { u64::MAX });
            self.spend(search.work_done().saturating_sub(before).max(1) * SEARCH_STEP);
        }
        search.is_done()
    }

    /// What a search has cost so far.
    pub(super) fn price_of(search: &Search) -> u64 {
        search.work_done() * SEARCH_STEP
    }

    /// Advances a flood while the budget has room, and returns whether it is done.
    #[allow(dead_code)]
    pub(crate) fn run_flood(&mut self, field: &mut Field) -> bool {
        while !field.is_done() && self.has_room() {
            self.flood_a_little(field);
        }
        field.is_done()
    }

    pub(super) fn flood_a_little(&mut self, field: &mut Field) {
        let before = field.steps();
        // A finished flood no longer knows the size of its steps.
        let size = if field.advance(SLICE) { 1 } else { field.step_size() };
        self.spend((field.steps() - before).max(1) * size * FLOOD_STEP);
    }
}
