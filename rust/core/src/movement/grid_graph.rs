//! The grid as a graph: which straight runs of steps are allowed, and what they cost.

use super::DiagonalMode;
use crate::geometry::{DiagonalCost, Direction, LocalCell};
use crate::grid::Grid;

/// A grid with the rule for its steps.
#[derive(Clone, Copy)]
pub(crate) struct GridGraph<'a> {
    pub grid: &'a Grid,
    pub mode: DiagonalMode,
    pub diagonal: DiagonalCost,
}

impl GridGraph<'_> {
    /// The length of the shortest path on an open grid: the octile or the Manhattan distance.
    #[inline(always)]
    pub fn distance(self, offset: LocalCell) -> f64 {
        let (dx, dy) = (offset.x.abs(), offset.y.abs());
        let extra =
            if self.mode == DiagonalMode::Never { 1.0 } else { self.diagonal.rounded() - 1.0 };
        f64::from(dx.max(dy)) + extra * f64::from(dx.min(dy))
    }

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
