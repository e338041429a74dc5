//! Line of sight: whether an agent can move straight between the centres of two cells, and the
//! cost.

use super::AgentGraph;
use crate::geometry::{Line, LocalPlace};
use crate::{DiagonalMode, Result};

/// The cost of a line that an agent can follow.
#[derive(Clone, Copy, Default)]
pub(crate) struct LineCost {
    /// The sum of each cell's weight times the length of the line within that cell.
    pub cost: f64,
    /// The highest weight of the cells after the first.
    pub greatest_weight: f32,
    pub changes_mode: bool,
}

impl AgentGraph {
    /// Returns `None` if a step between the cells on the line is not allowed, or if a cell between
    /// the ends is a stop cell. The first cell may be blocked, and so may the last if
    /// `may_end_blocked` is set. A line never crosses the seam of a wrapping map.
    pub fn line_cost(
        &self,
        from: LocalPlace,
        to: LocalPlace,
        may_end_blocked: bool,
    ) -> Result<Option<LineCost>> {
        let lattice = self.lattice(from.floor);
        let span = lattice.point(to.cell) - lattice.point(from.cell);
        let takes_corners = self.map(from.floor).diagonal_mode() != DiagonalMode::Never;
        let mut worst = LineCost::default();
        // A line that runs along an edge touches the cells on both sides of it.
        for leans_left in [true, false] {
            let (mut line, mut at, mut here) =
                (Line::new(lattice, span, takes_corners, leans_left), from, self.cell_cost(from)?);
            let (mut cost, mut entered) = (0.0, 0.0);
            let cost_within = |weight: f32, share: f64| {
                if weight.is_finite() { f64::from(weight) * share } else { 0.0 }
            };
            for (direction, share) in &mut line {
                let next = at.at(lattice.beside(at.cell, direction));
                if !here.exits.contains(direction)
                    || (here.is_stop && at != from)
                    || !lattice.size.contains(next.cell)
                {
                    return Ok(None);
                }
                let there = self.cell_cost(next)?;
                if !self.allows(next) || !(there.is_open() || (may_end_blocked && next == to)) {
                    return Ok(None);
                }
                cost += cost_within(here.weight, share - entered);
                worst.greatest_weight = worst.greatest_weight.max(there.weight);
                worst.changes_mode |= here.travel_mode != there.travel_mode;
                (at, here, entered) = (next, there, share);
            }
            worst.cost =
                worst.cost.max((cost + cost_within(here.weight, 1.0 - entered)) * line.length());
            if !line.has_leaned {
                break;
            }
        }
        Ok(Some(worst))
    }
}
