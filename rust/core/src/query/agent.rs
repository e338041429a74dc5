use crate::{Error, Result};

/// Who is moving, and what they settle for.
#[derive(Clone, Debug, PartialEq)]
pub struct Agent {
    /// Whether to go to the closest cell that can be reached when no goal can.
    pub allow_partial_path: bool,
    /// Whether a solid start may be left, by any step that would be allowed were it open.
    pub leave_solid_start: bool,
    /// Whether a solid goal is met from any cell that could step onto it were it open.
    pub stop_beside_solid_goal: bool,
    /// Whether to visit cells one by one in exact order, with no jumps and no tables. That is
    /// slower, and is for showing a search.
    pub cell_by_cell: bool,
    /// The most cells that a search may take from its queue, or 0 for any number.
    pub max_cells: u64,
    max_cost: f64,
}

impl Default for Agent {
    fn default() -> Self {
        Self {
            allow_partial_path: false,
            leave_solid_start: false,
            stop_beside_solid_goal: false,
            cell_by_cell: false,
            max_cells: 0,
            max_cost: f64::INFINITY,
        }
    }
}

impl Agent {
    /// The most that a path may cost.
    pub fn max_cost(&self) -> f64 {
        self.max_cost
    }

    /// Sets that to a number from 0 up, or to infinity.
    pub fn set_max_cost(&mut self, cost: f64) -> Result<()> {
        if cost.is_nan() || cost < 0.0 {
            return Err(Error::BadCost(cost));
        }
        self.max_cost = cost;
        Ok(())
    }

    pub(super) fn is_capped(&self) -> bool {
        self.max_cells > 0 || self.max_cost < f64::INFINITY
    }
}
