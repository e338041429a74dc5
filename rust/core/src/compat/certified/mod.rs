//! Finds the engine's path without making the engine's expansions, and proves that it is the same.
//!
//! Most of the engine's time goes into its heap, but the heap matters only where it breaks a tie.
//! This search first finds the cheapest costs with a [`Flood`], which needs no heap of cells. Then
//! a [`Proof`] follows the path back from the goal, and shows for each cell that only one neighbour
//! can be its parent in the engine. If that fails, the caller runs the full search.
//!
//! # What is covered
//!
//! The heuristic `h` is Euclidean, jumping is off, diagonal steps are allowed and cost √2, no
//! weight is below 1, and the goal is reachable at a cost below [`MAX_COST`].
//!
//! The start may be solid. A block forbids some diagonal steps out of a solid cell, so the flood is
//! then given the first steps, and the proof adds the start to those cells' neighbours.
//!
//! # The argument
//!
//! All sums are rounded to `f32` as in the engine. The only fact used about them is that rounding
//! is monotonic: a larger input never gives a smaller sum. Only lemma 1 measures a rounding error.
//!
//! Let `F` be the flood's limit, which is its cost of the goal plus a small slack. Imagine that the
//! engine does not stop at the goal, but just before it would first expand a cell with `f > F`.
//! This is *the run*. If the goal is expanded in the run, its chain of parents is the engine's
//! path.
//!
//! **Lemma 1: the engine always expands an open cell with the lowest key.** The *key* of a cell is
//! the pair `(f, min(h, H))`, where `H = min(0.2 / u, 2048)` and `u` is the distance from `F` to
//! the next `f32`. For `f > F`, compare `f` alone.
//!
//! The engine's own order is lower `f`, then higher `g`. That order cannot be trusted: when `g`
//! falls and `f` rounds to the same value, the entry has become worse but is not moved down. The
//! heap does stay sorted by key, for two reasons. First, an improvement never raises a key. Second,
//! whenever two keys differ, the engine's comparison agrees with them. This is clear if `f`
//! differs. Otherwise `h₁ < H` and `h₁ < h₂`. Both are rounded roots of whole numbers, and `h₁²` is
//! exact, so they differ by at least `1 / (2H + 1) - u`, which is more than `u`. Two sums that
//! round to the same `f` differ by at most `u`, so `g₁ > g₂`. Nothing is assumed about the order of
//! equal keys.
//!
//! **Lemma 2: a cell that is expanded in the run has `g ≥ L`,** where `L` is its cost in any block
//! of the flood that holds it. This follows by induction over the run. The cell's parent `p` has
//! `L(p) + h(p) ≤ f(p) ≤ F`. So the flood has relaxed the step from `p` in a block that holds the
//! step, and has passed the result on to the other blocks that hold the cell. A corner cell lies in
//! four blocks, and its cost reaches the diagonal one through a block at the side. That block is
//! visited, because it is queued with a key of at most the cell's `L + h`, which is within `F`.
//!
//! **Lemma 3: levels.** The *level* of a cell is the highest key among all expansions up to and
//! including its own, or infinity if it is not expanded in the run. Levels never fall, so a cell
//! with a lower level is expanded earlier. When a neighbour `p` is expanded, it *offers* the cell
//! `n` the cost `g(p) + step`. Let `due(p)` be the higher of `level(p)` and the key of `n` with
//! that cost.
//!
//! - `level(n) ≤ due(p)` for every neighbour with `due(p)` within `F`. Either `n` is expanded
//!   before `p`, or `n` is open after `p` with at most that key, and by lemma 1 no higher key
//!   overtakes it.
//! - `level(n) = due(p)` for the final parent, because both `p` and that key count toward the
//!   level.
//!
//! # The rules
//!
//! The proof keeps a range for the `g` and for the level of each cell. A cell that has not been
//! examined has only the lower bounds that lemma 2 gives. The *deadline* of `n` is the lowest upper
//! bound on any `due`. A neighbour `p` is not the final parent of `n` if the ranges show one of
//! these:
//!
//! 1. `due(p)` is above the deadline. This contradicts lemma 3.
//! 2. Another neighbour offers no more than `p` and has a lower level. The engine then rejects the
//!    offer of `p`, because it accepts only a strictly lower cost.
//! 3. Another neighbour offers less than `p` and has a level below `due(p)`. If `p` were the final
//!    parent, that offer would arrive while `n` is not yet closed, and it would win.
//!
//! The ranges of `n` are the smallest ones that cover all remaining neighbours, and its parent is
//! known if only one remains. The whole proof is given up unless two more rules hold:
//!
//! 4. Rule 1 removes all *far* neighbours, whose lowest possible offer is more than the slack above
//!    `L(n)`. They are never examined.
//! 5. The `f` of the deadline is at most `F`. So `n` and its parent are expanded in the run, and
//!    lemma 2 applies to the parent.
//!
//! The path is returned only if every cell on it has a known parent. The slack affects how often
//! that happens, but not whether the path is right.

mod block;
mod flood;
mod proof;
#[cfg(test)]
mod tests;

use super::astar_grid::Trip;
use super::search::Progress;
use super::{AStarGrid, Heuristic};
use crate::geometry::{Direction, Directions, LocalCell};
use crate::grid::Grid;
use crate::scratch::Lease;
use crate::{DiagonalMode, Result};
use flood::Flood;
use proof::Proof;

/// Above this cost, rounding is so coarse that a proof rarely succeeds. It also ensures that a step
/// always adds more than the slack.
const MAX_COST: f32 = (1 << 18) as f32;

/// More than the rounding errors along most paths, and less than the cost of most detours.
const SLACK: f32 = 0.25;

/// A query that the argument covers.
struct Problem<'a> {
    grid: &'a Grid,
    mode: DiagonalMode,
    /// The cost of a diagonal step, before the weight.
    diagonal: f32,
    start: LocalCell,
    /// The steps out of the start if it is solid, and otherwise none.
    solid_start_steps: Directions,
    goal: LocalCell,
    slack: f32,
}

impl Problem<'_> {
    #[inline(always)]
    fn heuristic(&self, cell: LocalCell) -> f32 {
        Heuristic::Euclidean.length(cell - self.goal)
    }

    /// The steps back to the neighbours from which `cell` can be entered.
    #[inline(always)]
    fn steps_back(&self, cell: LocalCell) -> Directions {
        let mut steps = self.mode.steps(self.grid.solid().around(cell));
        if (cell - self.start).longest() == 1 {
            let first = Direction::of(cell - self.start);
            steps.0 |= (self.solid_start_steps.0 >> first.index() & 1) << first.opposite().index();
        }
        steps
    }

    /// The costs of a straight and of a diagonal step into `cell`.
    #[inline(always)]
    fn step_costs(&self, cell: LocalCell) -> [f32; 2] {
        let weight = self.grid.weights().get(cell);
        [weight, self.diagonal * weight]
    }
}

pub(super) enum Outcome {
    /// The engine returns this path.
    Proved(Vec<LocalCell>),
    /// The full search must decide.
    GaveUp,
    Paused,
}

pub(super) struct CertifiedSearch<'a> {
    problem: Problem<'a>,
    flood: Lease<Flood>,
    proof: Lease<Proof>,
}

impl<'a> CertifiedSearch<'a> {
    /// Starts a search between two different cells. Returns `None` if the argument does not cover
    /// it.
    pub fn begin(grid: &'a AStarGrid, Trip { start, goal, .. }: Trip) -> Result<Option<Self>> {
        let (cells, mode) = (&grid.map.plain().grid, grid.diagonal_mode());
        let is_covered = !grid.jumping
            && mode != DiagonalMode::Never
            && grid.estimate_heuristic == Heuristic::Euclidean
            && matches!(grid.compute_heuristic, Heuristic::Euclidean | Heuristic::Octile)
            && cells.weight_range().least >= 1.0
            && cells.weights().get(goal) < MAX_COST
            && !cells.solid().get(goal);
        if !is_covered {
            return Ok(None);
        }
        let diagonal = grid.compute_heuristic.length(LocalCell::new(1, 1));
        let solid_start_steps = if cells.solid().get(start) {
            mode.steps(cells.solid().around(start))
        } else {
            Directions(0)
        };
        let problem =
            Problem { grid: cells, mode, diagonal, start, solid_start_steps, goal, slack: SLACK };
        let mut flood = Lease::<Flood>::take();
        flood.begin(&problem)?;
        Ok(Some(Self { problem, flood, proof: Lease::take() }))
    }

    /// Floods for about as long as the full search needs for `expansions` nodes, and tries the
    /// proof if the flood has finished.
    pub fn advance(&mut self, expansions: usize) -> Result<Outcome> {
        // Sixteen blocks take about as long as 256 expansions.
        for _ in 0..expansions.div_ceil(256) {
            match self.flood.advance(&self.problem, 16)? {
                Progress::Paused if !self.flood.is_slow() => {}
                Progress::Reached => {
                    let path = self.proof.path(&self.problem, &self.flood)?;
                    return Ok(path.map_or(Outcome::GaveUp, Outcome::Proved));
                }
                _ => return Ok(Outcome::GaveUp),
            }
        }
        Ok(Outcome::Paused)
    }
}
