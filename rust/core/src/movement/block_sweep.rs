//! Finds the lowest costs within a square block of cells by sweeping whole rows, with no queue.
//! This is the fast sweeping method, a form of Bellman-Ford relaxation.
//!
//! Neighbouring blocks share a row or a column, so each step lies within some block, together with
//! the two cells that it passes between.

use std::array::from_fn;
use std::ops::{Deref, DerefMut};

use wide::{f32x4, f64x2};

use crate::DiagonalMode;
use crate::geometry::{LocalCell, Size};
use crate::grid::{Grid, TILE};
use crate::movement::GridGraph;

pub(crate) const SIDE: usize = 16;
/// The distance from one block's first cell to the next block's.
pub(crate) const PITCH: usize = SIDE - 1;

pub(super) const FAR: f64 = f64::INFINITY;

pub(crate) type Square<T> = [[T; SIDE]; SIDE];

#[derive(bytemuck::Zeroable)]
pub(crate) struct BlockCosts([Row; SIDE]);

impl BlockCosts {
    pub const FAR: Self = Self([[f64x2::from_array([FAR; 2]); _]; _]);
}

impl Deref for BlockCosts {
    type Target = Square<f64>;

    #[inline(always)]
    fn deref(&self) -> &Square<f64> {
        bytemuck::cast_ref(&self.0)
    }
}

impl DerefMut for BlockCosts {
    #[inline(always)]
    fn deref_mut(&mut self) -> &mut Square<f64> {
        bytemuck::cast_mut(&mut self.0)
    }
}

/// The number of blocks across and down.
pub(crate) fn block_counts(size: Size) -> Size {
    let count = |cells: i32| (cells - 1).max(0) / PITCH as i32 + 1;
    Size { width: count(size.width), height: count(size.height) }
}

/// The weights of the block whose first cell is `corner`; infinite where blocked.
#[inline(always)]
pub(crate) fn load_weights(grid: &Grid, corner: LocalCell, weights: &mut Square<f32>) {
    const WALLS: [[f32; 4]; 16] = {
        let (mut walls, mut entry) = ([[0.0; 4]; 16], 0);
        while entry < 64 {
            walls[entry / 4][entry % 4] =
                if (entry / 4) >> (entry % 4) & 1 != 0 { f32::INFINITY } else { 0.0 };
            entry += 1;
        }
        walls
    };
    let (size, skipped) = (grid.size(), corner.x as usize % TILE);
    // The tile to the right, where the block reaches into one.
    let right = (corner.x + PITCH as i32).min(size.width - 1);
    for (y, row) in (corner.y..).zip(weights) {
        if y >= size.height {
            *row = [f32::INFINITY; SIDE];
            continue;
        }
        let tile_row = |x| {
            &grid.weights().tile_at(LocalCell::new(x, y)).as_chunks::<TILE>().0[y as usize % TILE]
        };
        let (joined, blocked) =
            (&mut [0.0; 2 * SIDE], grid.blocked().rows().three_lines(y).upward_from(corner.x)[1]);
        let plain = if skipped <= TILE - SIDE {
            &tile_row(corner.x)[skipped..][..SIDE]
        } else {
            joined[..SIDE].copy_from_slice(&tile_row(corner.x)[TILE - SIDE..]);
            joined[SIDE..].copy_from_slice(&tile_row(right)[..SIDE]);
            &joined[skipped - (TILE - SIDE)..][..SIDE]
        };
        for (index, (four, plain)) in
            row.as_chunks_mut().0.iter_mut().zip(plain.as_chunks::<4>().0).enumerate()
        {
            *four = (f32x4::from(*plain)
                + f32x4::from(WALLS[(blocked >> (4 * index)) as usize % 16]))
            .to_array();
        }
    }
}

/// A row of costs in vectors of two, which every 64-bit processor supports.
pub(super) type Row = [f64x2; SIDE / 2];

/// Lowers `costs` until no step within the block improves any.
#[inline]
pub(crate) fn settle(graph: GridGraph, costs: &mut BlockCosts, weights: &Square<f32>) {
    settle_as::<false>(graph, costs, weights);
}

/// Like [`settle`]. If `is_back` is set, the costs are those of going from each cell to the source,
/// so a step pays for the cell that the sweep comes from.
#[inline]
pub(crate) fn settle_either_way(
    graph: GridGraph,
    is_back: bool,
    costs: &mut BlockCosts,
    weights: &Square<f32>,
) {
    if is_back { settle_as::<true>(graph, costs, weights) } else { settle(graph, costs, weights) }
}

#[inline(never)]
fn settle_as<const BACK: bool>(graph: GridGraph, costs: &mut BlockCosts, weights: &Square<f32>) {
    let wide = widen(weights);
    let has_walls = || {
        weights.as_flattened().iter().fold(false, |any, &weight| any | (weight == f32::INFINITY))
    };
    let length = graph.diagonal.rounded();
    match graph.mode {
        DiagonalMode::Never => settle_in::<1, BACK>(costs, &wide, length),
        DiagonalMode::AtLeastOneWalkable if has_walls() => {
            settle_in::<2, BACK>(costs, &wide, length)
        }
        DiagonalMode::OnlyIfNoObstacles if has_walls() => {
            settle_in::<3, BACK>(costs, &wide, length)
        }
        _ => settle_in::<0, BACK>(costs, &wide, length),
    }
}

#[inline(always)]
pub(super) fn widen(weights: &Square<f32>) -> [Row; SIDE] {
    from_fn(|y| {
        from_fn(|x| f64x2::from_array([weights[y][2 * x].into(), weights[y][2 * x + 1].into()]))
    })
}

#[inline(never)]
fn settle_in<const MODE: usize, const BACK: bool>(
    costs: &mut BlockCosts,
    weights: &[Row; SIDE],
    diagonal_length: f64,
) {
    sweep(
        costs,
        #[inline(always)]
        |row, y| relax_row::<BACK>(row, &weights[y]),
        #[inline(always)]
        |rows, from, to| relax_next_row::<MODE, BACK>(rows, weights, diagonal_length, from, to),
    );
}

/// Sweeps down and up until nothing changes. One function relaxes the steps along a row, and the other
/// relaxes those from a row into the next. Each returns whether any cost fell.
#[inline(always)]
pub(super) fn sweep(
    BlockCosts(costs): &mut BlockCosts,
    relax_row: impl Fn(&mut Row, usize) -> bool,
    relax_next_row: impl Fn(&mut [Row; SIDE], usize, usize) -> bool,
) {
    const ROWS: u32 = (1 << SIDE) - 1;
    // A bit for each row that has changed since it was last swept down, up, and along itself.
    let (mut to_sweep, mut to_relax) = ([ROWS; 2], ROWS);
    for direction in [0, 1].into_iter().cycle() {
        if to_sweep == [0; 2] {
            return;
        }
        for passed in 0..SIDE {
            let (y, next) = if direction == 0 {
                (passed, passed + 1)
            } else {
                (PITCH - passed, PITCH.wrapping_sub(passed + 1))
            };
            if to_sweep[direction] >> y & 1 == 0 {
                continue;
            }
            if to_relax >> y & 1 != 0 && relax_row(&mut costs[y], y) {
                to_sweep[1 - direction] |= 1 << y;
            }
            if next < SIDE {
                let changed = u32::from(relax_next_row(costs, y, next)) << next;
                (to_sweep, to_relax) = (to_sweep.map(|rows| rows | changed), to_relax | changed);
            }
            to_relax &= !(1 << y);
        }
        to_sweep[direction] = 0;
    }
}

/// The costs to the left of pair `x` of a row, which are also those to the right of pair `x - 1`.
/// The row is passed by value on purpose. With a reference, the compiler splits the vectors, and a
/// sweep takes a third longer.
#[inline(always)]
pub(super) fn shifted(row: Row, x: usize) -> f64x2 {
    let pair = |x: usize| row.get(x).map_or([FAR; 2], |pair| pair.to_array());
    f64x2::from_array([pair(x.wrapping_sub(1))[1], pair(x)[0]])
}

/// For each cell, the lower of the costs to its left and right.
#[inline(always)]
fn beside(row: Row) -> Row {
    from_fn(|x| shifted(row, x).fast_min(shifted(row, x + 1)))
}

#[inline(always)]
pub(super) fn any_below(a: &Row, b: &Row) -> bool {
    (0..SIDE / 2).fold(f64x2::ZERO, |any, x| any | a[x].simd_lt(b[x])).any()
}

/// Replaces the cost of each blocked cell with infinity.
#[inline(always)]
fn mask_blocked(row: Row, weights: &Row) -> Row {
    let far = f64x2::splat(FAR);
    from_fn(|x| row[x].fast_max(weights[x].simd_eq(far) & far))
}

/// Relaxes the steps along a row in both directions, and returns whether any cost fell.
#[inline(always)]
fn relax_row<const BACK: bool>(row: &mut Row, weights: &Row) -> bool {
    let with_weights = |row: Row| -> Row { from_fn(|x| row[x] + weights[x]) };
    let candidates = if BACK {
        mask_blocked(beside(with_weights(*row)), weights)
    } else {
        with_weights(beside(*row))
    };
    let improves = any_below(&candidates, row);
    if improves {
        run_both_ways::<BACK>(row, weights, weights);
        if BACK {
            *row = mask_blocked(*row, weights);
        }
    }
    improves
}

/// Carries costs along a row. Each direction has its own costs of entering the cells.
#[inline(always)]
pub(super) fn run_both_ways<const BACK: bool>(row: &mut Row, rightward: &Row, leftward: &Row) {
    let costs: [f64; SIDE] = bytemuck::cast(*row);
    let run = |weights: &Row, cost: &mut f64, x: usize| {
        let weight = bytemuck::cast_ref::<_, [f64; SIDE]>(weights)[x];
        let offered = if BACK { *cost } else { *cost + weight };
        let least = if offered < costs[x] { offered } else { costs[x] };
        *cost = if BACK { least + weight } else { least };
        least
    };
    let mut cost = FAR;
    let from_left: Row = from_fn(|x| {
        f64x2::from_array([run(rightward, &mut cost, 2 * x), run(rightward, &mut cost, 2 * x + 1)])
    });
    cost = FAR;
    for x in (0..SIDE / 2).rev() {
        let [second, first] =
            [run(leftward, &mut cost, 2 * x + 1), run(leftward, &mut cost, 2 * x)];
        row[x] = from_left[x].fast_min(f64x2::from_array([first, second]));
    }
}

/// Relaxes the steps from one row into the next, and returns whether any cost fell.
#[inline(always)]
fn relax_next_row<const MODE: usize, const BACK: bool>(
    costs: &mut [Row; SIDE],
    weights: &[Row; SIDE],
    diagonal_length: f64,
    from: usize,
    to: usize,
) -> bool {
    let (source, known, far) = (costs[from], costs[to], f64x2::splat(FAR));
    let masked_by = |y: usize, row: Row| mask_blocked(row, &weights[y]);
    let add_diagonal =
        |y: usize, row: Row| -> Row { from_fn(|x| row[x] + weights[y][x] * diagonal_length) };
    let leaving = if BACK { add_diagonal(from, source) } else { source };
    let diagonal = match DiagonalMode::ALL[MODE] {
        DiagonalMode::Always => beside(leaving),
        DiagonalMode::Never => [far; _],
        DiagonalMode::AtLeastOneWalkable => {
            let (one, other) = (beside(masked_by(to, leaving)), masked_by(from, beside(leaving)));
            from_fn(|x| one[x].fast_min(other[x]))
        }
        DiagonalMode::OnlyIfNoObstacles => masked_by(from, beside(masked_by(to, leaving))),
    };
    let (diagonal, paid) = if BACK { (diagonal, from) } else { (add_diagonal(to, diagonal), to) };
    let candidates: Row = from_fn(|x| (source[x] + weights[paid][x]).fast_min(diagonal[x]));
    let candidates = if BACK { masked_by(to, candidates) } else { candidates };
    costs[to] = from_fn(|x| candidates[x].fast_min(known[x]));
    any_below(&candidates, &known)
}

/// Calls `visit` for each border cell of the block of `seed` that leads to it within the block,
/// with the cost to `seed` and the cell's weight.
pub(crate) fn costs_around(
    graph: GridGraph,
    seed: LocalCell,
    mut visit: impl FnMut(LocalCell, f64, f32),
) {
    let (x, y) = (seed.x as usize % PITCH, seed.y as usize % PITCH);
    let (mut costs, mut weights) = (BlockCosts::FAR, [[0.0; SIDE]; SIDE]);
    let corner = seed - LocalCell::new(x as i32, y as i32);
    costs[y][x] = 0.0;
    load_weights(graph.grid, corner, &mut weights);
    settle_as::<true>(graph, &mut costs, &weights);
    for (x, y) in (0..PITCH).flat_map(|at| [(at, 0), (PITCH, at), (at + 1, PITCH), (0, at + 1)]) {
        if costs[y][x] < FAR {
            visit(corner + LocalCell::new(x as i32, y as i32), costs[y][x], weights[y][x]);
        }
    }
}
