//! Floods a weighted map one block at a time, with the same sweeps as block search.

use super::labels::{FAR, Labels};
use crate::Result;
use crate::base::memory;
use crate::geometry::{Direction, LocalCell, LocalPlace, Size};
use crate::grid::{TILE, TILE_CELLS};
use crate::movement::{
    BlockCosts, GridGraph, PITCH, SIDE, block_counts, load_weights, settle_either_way,
};
use crate::scratch::{BestFirst, Queue};

pub(super) struct BlockFlood {
    counts: Size,
    is_toward: bool,
    /// For each block, the complement of the bits of its key in the queue, or 0 if it is not there.
    waiting: Vec<u64>,
}

/// Splits a block at the borders of tiles. Each part has its first cell, its columns and its rows.
fn parts(
    size: Size,
    corner: LocalCell,
) -> impl Iterator<Item = (LocalPlace, std::ops::Range<usize>, std::ops::Range<usize>)> {
    let cut = |first: i32, length: i32| {
        let (count, room) = (SIDE.min((length - first) as usize), TILE - first as usize % TILE);
        [0..count.min(room), room..count].into_iter().filter(|span| !span.is_empty())
    };
    cut(corner.y, size.height).flat_map(move |rows| {
        cut(corner.x, size.width).map(move |columns| {
            let first = corner + LocalCell::new(columns.start as i32, rows.start as i32);
            (first.into(), columns, rows.clone())
        })
    })
}

impl BlockFlood {
    pub fn new(size: Size, is_toward: bool) -> Result<Self> {
        let counts = block_counts(size);
        Ok(Self { counts, is_toward, waiting: memory::zeroed(counts.area())? })
    }

    /// Queues each block that contains a cell.
    pub fn enqueue(&mut self, queue: &mut Queue, cell: LocalCell, cost: f64) {
        let span = |at: i32| (at - 1).max(0) / PITCH as i32..at / PITCH as i32 + 1;
        span(cell.y)
            .for_each(|y| span(cell.x).for_each(|x| self.queue(queue, LocalCell::new(x, y), cost)));
    }

    #[inline]
    fn queue(&mut self, queue: &mut Queue, block: LocalCell, cost: f64) {
        if cost < FAR && self.counts.contains(block) {
            let index = (block.y * self.counts.width + block.x) as usize;
            if !cost.to_bits() > self.waiting[index] {
                self.waiting[index] = !cost.to_bits();
                queue.push(cost, index as u32);
            }
        }
    }

    /// Takes up to `steps` steps. Returns true when the flood is finished.
    pub fn spread(
        &mut self,
        grid_graph: GridGraph,
        labels: &mut Labels,
        queue: &mut Queue,
        limit: f64,
        steps: &mut u64,
    ) -> Result<bool> {
        let (size, mut weights) = (grid_graph.grid.size(), [[0.0; SIDE]; SIDE]);
        queue.best_first(steps, |queue, key, index| {
            if self.waiting[index as usize] != !key.to_bits() {
                return Ok(false);
            }
            self.waiting[index as usize] = 0;
            let block =
                LocalCell::new(index as i32 % self.counts.width, index as i32 / self.counts.width);
            let (corner, mut costs) = (block * PITCH as i32, BlockCosts::FAR);
            for (first, columns, rows) in parts(size, corner) {
                let Some(cell) = labels.places.find(first) else { continue };
                for (row, own) in
                    costs[rows].iter_mut().zip(labels.page(cell)[cell % TILE_CELLS..].chunks(TILE))
                {
                    copy(&mut row[columns.clone()], own);
                }
            }
            let before = sides(&costs);
            load_weights(grid_graph.grid, corner, &mut weights);
            settle_either_way(grid_graph, self.is_toward, &mut costs, &weights);
            if limit < FAR {
                costs
                    .as_flattened_mut()
                    .iter_mut()
                    .for_each(|cost| *cost = if *cost < limit { *cost } else { FAR });
            }
            for (first, columns, rows) in parts(size, corner) {
                let has_costs = || {
                    costs[rows.clone()]
                        .iter()
                        .any(|row| row[columns.clone()].iter().any(|&cost| cost < FAR))
                };
                if labels.places.find(first).is_some() || has_costs() {
                    let cell = labels.add(first)?;
                    for (row, own) in costs[rows]
                        .iter()
                        .zip(labels.page_mut(cell)[cell % TILE_CELLS..].chunks_mut(TILE))
                    {
                        copy(&mut own[..columns.len()], &row[columns.start..]);
                    }
                }
            }
            let beyond = [0, 2, 3, 1].map(|index| Direction::from_index(index).offset());
            for ((old, new), step) in before.iter().zip(&sides(&costs)).zip(beyond) {
                let lowered = |at: usize| if new[at] < old[at] { new[at] } else { FAR };
                let lesser = |least: f64, cost: f64| if cost < least { cost } else { least };
                self.queue(queue, block + step, (0..SIDE).map(lowered).fold(FAR, lesser));
                for (at, x) in [(0, -1), (PITCH, 1)].into_iter().filter(|_| step.x == 0) {
                    self.queue(queue, block + step + LocalCell::new(x, 0), lowered(at));
                }
            }
            Ok(true)
        })
    }
}

/// Fills `to` from the start of `from`. A whole row is the usual case, and is copied inline.
#[inline(always)]
fn copy(to: &mut [f64], from: &[f64]) {
    match to.len() {
        SIDE => to.copy_from_slice(&from[..SIDE]),
        length => to.copy_from_slice(&from[..length]),
    }
}

/// The costs along the top, bottom, left and right sides of a block.
#[inline(always)]
fn sides(costs: &BlockCosts) -> [[f64; SIDE]; 4] {
    [
        costs[0],
        costs[PITCH],
        std::array::from_fn(|y| costs[y][0]),
        std::array::from_fn(|y| costs[y][PITCH]),
    ]
}
