//! The grid as a graph: the cost of a step, and of a straight run of steps.

use super::DiagonalMode;
use crate::geometry::{Direction, Lattice, LocalCell};
use crate::grid::Grid;

/// The length of a diagonal step in every search and field. It is √2 rounded to 24 bits, which is 2
/// parts in 10⁸ too short. With so few bits, sums of whole weights are exact, so routes of equal cost
/// tie exactly.
pub(crate) const DIAGONAL: f64 = std::f32::consts::SQRT_2 as f64;

/// The cost of a step: the weight of the cell that it enters, times its length. Code that works on
/// several cells at once writes this product with vectors.
#[inline(always)]
pub(crate) fn step_cost(weight: impl Into<f64>, is_diagonal: bool) -> f64 {
    weight.into() * [1.0, DIAGONAL][usize::from(is_diagonal)]
}

/// The cost of a step as a path reports it. This has the full √2, because scripts compare such costs
/// with `sqrt(2)`. No search or limit may use it, or paths and fields would disagree.
#[inline(always)]
pub(crate) fn reported_cost(weight: impl Into<f64>, is_diagonal: bool) -> f64 {
    weight.into() * [1.0, std::f64::consts::SQRT_2][usize::from(is_diagonal)]
}

impl Lattice {
    /// The length of a step in each direction.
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
pub(crate) struct GridGraph<'a> {
    pub grid: &'a Grid,
    pub mode: DiagonalMode,
}

impl GridGraph<'_> {
    /// The sum of the weights entered on a straight or diagonal run, if each step is allowed.
    #[inline]
    pub fn walk(self, from: LocalCell, to: LocalCell) -> Option<f64> {
        self.is_clear(from, to).then(|| self.weigh(from, to))
    }

    #[inline]
    pub fn is_clear(self, from: LocalCell, to: LocalCell) -> bool {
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
    pub fn weigh(self, from: LocalCell, to: LocalCell) -> f64 {
        let (step, length) = ((to - from).signum(), (to - from).longest());
        if self.grid.is_uniform() {
            return length.into();
        }
        (1..=length).map(|at| f64::from(self.grid.weights().get(from + step * at))).sum()
    }
}

impl DiagonalMode {
    /// The length of the shortest path on an open grid: the octile or the Manhattan distance.
    #[inline(always)]
    pub(crate) fn distance(self, offset: LocalCell) -> f64 {
        let (dx, dy) = (offset.x.abs(), offset.y.abs());
        let extra = if self == Self::Never { 1.0 } else { DIAGONAL - 1.0 };
        f64::from(dx.max(dy)) + extra * f64::from(dx.min(dy))
    }
}
