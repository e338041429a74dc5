//! What crossing a grid costs.

use super::DiagonalMode;
use crate::geometry::{Direction, Lattice, Spot};
use crate::grid::Grid;

/// The length of a diagonal step within a search. It has few enough bits for sums of whole weights
/// to be exact, so equally cheap routes tie exactly. It is 2 parts in 10⁸ short of √2.
pub(crate) const DIAGONAL: f64 = std::f32::consts::SQRT_2 as f64;

impl Direction {
    /// The length of one step, within a search.
    #[inline(always)]
    pub(crate) const fn length(self) -> f64 {
        [1.0, DIAGONAL][self.is_diagonal() as usize]
    }
}

impl Lattice {
    /// The same for each of its directions.
    #[inline(always)]
    pub fn lengths(&self) -> &'static [f64; 8] {
        if self.is_hex() {
            &[1.0; 8]
        } else {
            &[1.0, 1.0, 1.0, 1.0, DIAGONAL, DIAGONAL, DIAGONAL, DIAGONAL]
        }
    }
}

/// A grid with the rule for its steps.
#[derive(Clone, Copy)]
pub(crate) struct Ground<'a> {
    pub grid: &'a Grid,
    pub mode: DiagonalMode,
}

impl Ground<'_> {
    /// The sum of the weights entered on a straight or diagonal run, if each step is allowed.
    #[inline]
    pub fn walk(self, from: Spot, to: Spot) -> Option<f64> {
        self.is_clear(from, to).then(|| self.weigh(from, to))
    }

    #[inline]
    pub fn is_clear(self, from: Spot, to: Spot) -> bool {
        let (blocked, direction) = (self.grid.blocked(), Direction::of(to - from));
        let (step, length) = (direction.offset(), (to - from).longest());
        if !direction.is_diagonal() {
            return blocked.clear_run(from, step, length) >= length;
        }
        // The cells around every second one show both the step into it and the step out.
        (1..=length).step_by(2).all(|at| {
            let around = blocked.around(from + step * at);
            let steps = self.mode.steps(around.opened(step * -1));
            !around.is_blocked(0, 0)
                && steps.contains(direction.opposite())
                && (at == length || steps.contains(direction))
        })
    }

    /// The sum of the weights entered on a run that is known to be allowed.
    #[inline]
    pub fn weigh(self, from: Spot, to: Spot) -> f64 {
        let (step, length) = ((to - from).signum(), (to - from).longest());
        if self.grid.is_uniform() {
            return length.into();
        }
        (1..=length).map(|at| f64::from(self.grid.weights().get(from + step * at))).sum()
    }
}

impl DiagonalMode {
    /// The length of the shortest route over open ground.
    #[inline(always)]
    pub(crate) fn distance(self, offset: Spot) -> f64 {
        let (dx, dy) = (offset.x.abs(), offset.y.abs());
        let extra = if self == Self::Never { 1.0 } else { DIAGONAL - 1.0 };
        f64::from(dx.max(dy)) + extra * f64::from(dx.min(dy))
    }
}
