//! Whole numbers for the lengths in a subgoal graph, so that equal lengths tie exactly.

use crate::DiagonalMode;
use crate::geometry::LocalCell;
use crate::movement::GridGraph;

pub(super) const MIN_STRAIGHT: u32 = 4096;
/// The lengths of a straight step that are tried. With longer ones, long shortcuts would overflow.
const STRAIGHT: std::ops::Range<u32> = MIN_STRAIGHT..2 * MIN_STRAIGHT;
/// A diagonal step is exact enough for choosing a path if its length is off by no more than this.
const TOLERANCE: f64 = 2e-8;

#[derive(Clone, Copy)]
pub(crate) struct Units {
    /// The length of a straight step.
    pub straight: u32,
    /// What a diagonal step adds to that.
    extra: u32,
    /// If this is false, diagonal steps are too short, and lengths serve only as lower bounds.
    pub is_exact: bool,
}

impl Units {
    pub fn new(graph: GridGraph) -> Self {
        let diagonal = if graph.mode == DiagonalMode::Never { 2.0 } else { graph.diagonal.exact() };
        let extra = |straight: u32| f64::from(straight) * (diagonal - 1.0);
        let error = |&straight: &u32| {
            (extra(straight).round() - extra(straight)).abs() / f64::from(straight)
        };
        match STRAIGHT.rev().find(|straight| error(straight) <= TOLERANCE) {
            Some(straight) => {
                Self { straight, extra: extra(straight).round() as u32, is_exact: true }
            }
            None => {
                Self { straight: STRAIGHT.end, extra: extra(STRAIGHT.end) as u32, is_exact: false }
            }
        }
    }

    /// The length of the shortest path over an open grid.
    #[inline(always)]
    pub fn length(self, offset: LocalCell) -> u32 {
        let (dx, dy) = (offset.x.unsigned_abs(), offset.y.unsigned_abs());
        dx.max(dy) * self.straight + dx.min(dy) * self.extra
    }
}
