//! Moving in a straight line from the middle of one cell to the middle of another.

use super::Ways;
use crate::geometry::{Line, Site};
use crate::{DiagonalMode, Result};

/// The ground under a line that an agent can follow.
#[derive(Clone, Copy, Default)]
pub(crate) struct Sweep {
    /// Each price times the length of the line within that cell.
    pub cost: f64,
    /// The highest price of the cells after the first.
    pub dearest: f32,
    pub changes_mode: bool,
}

impl Ways {
    /// `None` unless each step between the cells that the line passes through is allowed, and none
    /// of those between the ends is a stop cell. The first cell may be blocked, and so may the last
    /// if `may_end_blocked`. It never crosses a seam.
    pub fn sweep(&self, from: Site, to: Site, may_end_blocked: bool) -> Result<Option<Sweep>> {
        let lattice = self.lattice(from.floor);
        let span = lattice.point(to.spot) - lattice.point(from.spot);
        let takes_corners = self.floors[from.floor].map.diagonal_mode() != DiagonalMode::Never;
        let mut worst = Sweep::default();
        // A line that runs along a side touches the cells on both hands.
        for leans_left in [true, false] {
            let (mut line, mut at, mut here) =
                (Line::new(lattice, span, takes_corners, leans_left), from, self.footing(from)?);
            let (mut cost, mut entered) = (0.0, 0.0);
            let within = |price: f32, share: f64| {
                if price.is_finite() { f64::from(price) * share } else { 0.0 }
            };
            for (direction, share) in &mut line {
                let next = at.at(lattice.beside(at.spot, direction));
                if !here.exits.contains(direction)
                    || (here.is_stop && at != from)
                    || !lattice.size.contains(next.spot)
                {
                    return Ok(None);
                }
                let there = self.footing(next)?;
                if !self.admits(next) || !(there.is_open() || (may_end_blocked && next == to)) {
                    return Ok(None);
                }
                cost += within(here.price, share - entered);
                worst.dearest = worst.dearest.max(there.price);
                worst.changes_mode |= here.travel_mode != there.travel_mode;
                (at, here, entered) = (next, there, share);
            }
            worst.cost = worst.cost.max((cost + within(here.price, 1.0 - entered)) * line.length());
            if !line.has_leaned {
                break;
            }
        }
        Ok(Some(worst))
    }
}
