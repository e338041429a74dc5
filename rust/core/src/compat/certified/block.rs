//! Settles the costs in one block of 16 by 16 cells with SIMD sweeps, in the engine's arithmetic.
//!
//! A sweep goes through the block line by line and relaxes the three steps from each cell into the
//! next line. The four sweeps (down, up, right and left) together cover all eight steps. They are
//! repeated until none of them lowers a cost. Sweeps to the right and left run on a transposed
//! copy.

use std::array::from_fn;

use wide::{f32x4, i32x4};

use super::Problem;
use crate::DiagonalMode;
use crate::geometry::LocalCell;
use crate::movement::{PITCH, SIDE, load_weights};

/// A row or a column. Cell `i` is lane `i / 4` of vector `i % 4`, so that the cells beside those of
/// one vector are simply the previous and the next vector.
pub(super) type Line = [f32x4; 4];
type Square = [Line; SIDE];

const INFINITY: f32x4 = f32x4::from_array([f32::INFINITY; 4]);

/// The sides of a block are numbered top, bottom, left, right. Sweep `i` starts at side `i`.
pub(super) const ALL_SWEEPS: u8 = 0b1111;

#[derive(Clone, Copy)]
pub(super) struct Costs(Square);

impl Costs {
    pub const UNREACHED: Self = Self([[INFINITY; 4]; SIDE]);

    #[inline(always)]
    pub fn get(&self, x: usize, y: usize) -> f32 {
        self.0[y][x % 4].as_array()[x / 4]
    }

    #[inline(always)]
    pub fn set(&mut self, x: usize, y: usize, cost: f32) {
        self.0[y][x % 4].as_mut_array()[x / 4] = cost;
    }

    #[inline(always)]
    pub fn side(&self, side: usize) -> Line {
        let at = side % 2 * PITCH;
        if side < 2 { self.0[at] } else { line(|y| self.get(at, y)) }
    }

    #[inline(always)]
    pub fn set_side(&mut self, side: usize, costs: Line) {
        let at = side % 2 * PITCH;
        if side < 2 {
            self.0[at] = costs;
        } else {
            (0..SIDE).for_each(|y| self.set(at, y, costs[y % 4].as_array()[y / 4]));
        }
    }
}

/// The working memory for settling a block. Each pair holds the rows and then the columns.
#[derive(Default)]
pub(super) struct Sweeper {
    weights: [Square; 2],
    forbidden: [Square; 2],
    columns: Square,
    loaded: [[f32; SIDE]; SIDE],
}

impl Sweeper {
    /// Lowers `costs` until no step inside the block lowers any, and returns the number of sweeps.
    /// `pending` has a bit for each sweep that may have work to do.
    pub fn settle(
        &mut self,
        problem: &Problem,
        corner: LocalCell,
        Costs(rows): &mut Costs,
        mut pending: u8,
    ) -> usize {
        let has_forbidden = self.load(problem, corner);
        let (mut axis, mut sweeps) = (usize::from(pending & 0b11 == 0), 0);
        while pending != 0 {
            if axis == 1 {
                transpose(rows, &mut self.columns);
            }
            let costs = if axis == 0 { &mut *rows } else { &mut self.columns };
            let forbidden = has_forbidden.then_some(&self.forbidden[axis]);
            let (first, mut has_changed) = (usize::from(pending >> (2 * axis) & 1 == 0), false);
            for back in [first, 1 - first] {
                let bit = 1 << (2 * axis + back);
                if pending & bit != 0 {
                    let sweep = if back == 1 { sweep::<true> } else { sweep::<false> };
                    if sweep(costs, &self.weights[axis], forbidden, problem.diagonal) {
                        (pending, has_changed) = (ALL_SWEEPS, true);
                    }
                    pending &= !bit;
                    sweeps += 1;
                }
            }
            if axis == 1 && has_changed {
                transpose(&self.columns, rows);
            }
            axis = 1 - axis;
        }
        sweeps
    }

    /// Loads the block whose top left cell is `corner`. Returns whether `forbidden` is in use.
    fn load(&mut self, problem: &Problem, corner: LocalCell) -> bool {
        let (grid, mut solid) = (problem.grid, [u16::MAX; SIDE]);
        for (y, bits) in (corner.y..grid.size().height).zip(&mut solid) {
            *bits = grid.solid().rows().three_lines(y).upward_from(corner.x)[1] as u16;
        }
        let [rows, columns] = &mut self.weights;
        if grid.weights().histogram().is_some() {
            load_weights(grid, corner, &mut self.loaded);
            for (row, loaded) in rows.iter_mut().zip(&self.loaded) {
                *row = f32x4::transpose(bytemuck::cast(*loaded));
            }
        } else {
            for (row, &bits) in rows.iter_mut().zip(&solid) {
                *row = infinite_where(bits, 1.0);
            }
        }
        transpose(rows, columns);
        if problem.mode == DiagonalMode::Always || solid == [0; SIDE] {
            return false;
        }
        // Each square of 2 by 2 cells gets infinity at its top left cell if the mode forbids its
        // diagonal steps, and otherwise 0. One value serves both diagonals, because the cells that
        // one diagonal passes between are the ends of the other.
        let [rows, columns] = &mut self.forbidden;
        for (row, pair) in rows.iter_mut().zip(solid.windows(2)) {
            let (falling, rising) = ([pair[0], pair[1] >> 1], [pair[0] >> 1, pair[1]]);
            let bits = match problem.mode {
                DiagonalMode::OnlyIfNoObstacles => falling[0] | falling[1] | rising[0] | rising[1],
                _ => (falling[0] & falling[1]) | (rising[0] & rising[1]),
            };
            *row = infinite_where(bits, 0.0);
        }
        transpose(rows, columns);
        true
    }
}

#[inline(always)]
pub(super) fn line(value: impl Fn(usize) -> f32) -> Line {
    from_fn(|vector| f32x4::from_array(from_fn(|lane| value(vector + 4 * lane))))
}

#[expect(clippy::needless_range_loop, reason = "both indices address both squares")]
fn transpose(square: &Square, result: &mut Square) {
    for y in 0..4 {
        for x in 0..4 {
            let [a, b, c, d] = [y, y + 4, y + 8, y + 12];
            [result[x][y], result[x + 4][y], result[x + 8][y], result[x + 12][y]] =
                f32x4::transpose([square[a][x], square[b][x], square[c][x], square[d][x]]);
        }
    }
}

/// A line that is infinite where a bit is set, and `value` elsewhere.
#[inline(always)]
fn infinite_where(bits: u16, value: f32) -> Line {
    from_fn(|vector| {
        let mask = i32x4::from_array(from_fn(|lane| 1 << (vector + 4 * lane)));
        let is_set: f32x4 = bytemuck::cast((i32x4::splat(bits.into()) & mask).simd_eq(mask));
        (is_set & INFINITY).fast_max(f32x4::splat(value))
    })
}

/// Relaxes every step from each line into the next. Returns whether any cost was lowered.
#[inline(never)]
fn sweep<const BACK: bool>(
    costs: &mut Square,
    weights: &Square,
    forbidden: Option<&Square>,
    diagonal: f32,
) -> bool {
    let (mut from, mut lowered) = (costs[if BACK { PITCH } else { 0 }], f32x4::ZERO);
    for passed in 1..SIDE {
        let y = if BACK { PITCH - passed } else { passed };
        // Entry `x` of each is the cost at one end of the square between cells `x` and `x + 1`.
        let [_, second, third, fourth] = from[0].to_array();
        let wrapped = f32x4::from_array([second, third, fourth, f32::INFINITY]);
        let (mut left, mut right) = (from, [from[1], from[2], from[3], wrapped]);
        if let Some(forbidden) = forbidden {
            let forbidden = &forbidden[if BACK { y } else { y - 1 }];
            left = from_fn(|x| left[x].fast_max(forbidden[x]));
            right = from_fn(|x| right[x].fast_max(forbidden[x]));
        }
        let [first, second, third, _] = left[3].to_array();
        let wrapped = f32x4::from_array([f32::INFINITY, first, second, third]);
        let left = [wrapped, left[0], left[1], left[2]];
        from = from_fn(|x| {
            let (weight, old) = (weights[y][x], costs[y][x]);
            let straight = (from[x] + weight).fast_min(old);
            let new = (left[x].fast_min(right[x]) + weight * diagonal).fast_min(straight);
            lowered |= new.simd_lt(old);
            new
        });
        costs[y] = from;
    }
    lowered.any()
}
