//! Block sweeps that take only the steps in each cell's mask of exits.
//!
//! Thin walls, heights and stop cells all come down to such masks. So do six-sided cells: as they are
//! stored, they are squares that lack two of the four diagonal steps.

use std::array::from_fn;

use wide::{f64x2, u8x16};

use super::block_sweep::{
    BlockCosts, FAR, Row, SIDE, Square, any_below, run_both_ways, shifted, sweep, widen,
};
use crate::geometry::{Direction, Lattice, LocalCell};

/// For each row and each direction on the square grid, a bit for each cell that has that exit.
#[derive(bytemuck::Zeroable)]
pub(crate) struct BlockExits([[u16; 8]; SIDE]);

impl BlockExits {
    /// Whether every step leads to one of the eight cells that are stored round its start.
    pub fn can_describe(lattice: &Lattice) -> bool {
        lattice.reach == 1
            && lattice.wraps == [false; 2]
            && (lattice.is_hex() || lattice.tiling().is_square_like())
    }

    /// `exits` holds the directions of the lattice for each cell of the block at `corner`.
    pub fn new(lattice: &Lattice, corner: LocalCell, exits: &Square<u8>) -> Self {
        let mut rows = [[0; 8]; SIDE];
        // Offsets can differ between even and odd rows, or between even and odd columns.
        for (y, direction) in (0..2).flat_map(|y| lattice.directions.map(move |step| (y, step))) {
            let [even, odd] = [0, 1].map(|x| {
                let cell = corner + LocalCell::new(x, y as i32);
                Direction::of(lattice.beside(cell, direction) - cell).index()
            });
            let bit = u8x16::splat(1 << direction.index());
            for y in (0..SIDE / 2).map(|pair| 2 * pair + y) {
                let cells = (u8x16::from(exits[y]) & bit).simd_eq(bit).to_bitmask() as u16;
                rows[y][even] |= cells & 0x5555;
                rows[y][odd] |= cells & 0xaaaa;
            }
        }
        Self(rows)
    }

    /// What it costs to enter each cell of a row by a step of (`DX`, `dy`) out of row `from`.
    #[inline(always)]
    fn entry_costs<const DX: i32>(&self, from: usize, dy: i32, weights: &Row) -> Row {
        const BARS: [[f64; 2]; 4] = [[FAR, FAR], [0.0, FAR], [FAR, 0.0], [0.0, 0.0]];
        let exits = self.0[from][Direction::of(LocalCell::new(DX, dy)).index()];
        let entries = usize::from(exits) << (DX + 1) >> 1;
        from_fn(|x| weights[x] + f64x2::from_array(BARS[entries >> (2 * x) & 3]))
    }

    /// Lowers `costs` until no step within the block improves any.
    #[inline(never)]
    pub fn settle(&self, lattice: &Lattice, costs: &mut BlockCosts, weights: &Square<f32>) {
        let (weights, diagonal_length) = (widen(weights), lattice.lengths()[7]);
        sweep(
            costs,
            #[inline(always)]
            |row, y| self.relax_row(row, y, &weights[y]),
            #[inline(always)]
            |rows, from, to| {
                let (source, known, dy) = (rows[from], rows[to], to as i32 - from as i32);
                let slanted: Row = from_fn(|x| weights[to][x] * diagonal_length);
                let straight = self.entry_costs::<0>(from, dy, &weights[to]);
                let rightward = self.entry_costs::<1>(from, dy, &slanted);
                let leftward = self.entry_costs::<-1>(from, dy, &slanted);
                let candidates: Row = from_fn(|x| {
                    (source[x] + straight[x])
                        .fast_min(shifted(source, x) + rightward[x])
                        .fast_min(shifted(source, x + 1) + leftward[x])
                });
                rows[to] = from_fn(|x| candidates[x].fast_min(known[x]));
                any_below(&candidates, &known)
            },
        );
    }

    /// Relaxes the steps along a row in both directions, and returns whether any cost fell.
    #[inline(always)]
    fn relax_row(&self, row: &mut Row, y: usize, weights: &Row) -> bool {
        let rightward = self.entry_costs::<1>(y, 0, weights);
        let leftward = self.entry_costs::<-1>(y, 0, weights);
        let candidates: Row = from_fn(|x| {
            (shifted(*row, x) + rightward[x]).fast_min(shifted(*row, x + 1) + leftward[x])
        });
        let improves = any_below(&candidates, row);
        if improves {
            run_both_ways::<false>(row, &rightward, &leftward);
        }
        improves
    }
}
