//! Canonical Dijkstra: floods a map whose weights are all 1, one straight run at a time.
//!
//! Only the cells where a route may turn are queued, with the direction of arrival. A run ends at
//! the first cell that it does not improve, because the cheaper route continues from there.

use super::labels::Labels;
use crate::geometry::{Direction, LocalCell, LocalPlace};
use crate::grid::{BitGrid, TILE, TILE_CELLS};
use crate::movement::{Forced, GridGraph, scan_within, step_cost};
use crate::scratch::{BestFirst, Queue};
use crate::{DiagonalMode, Result};

/// Longer runs would get far ahead of the frontier, and label cells that a cheaper run reaches
/// later.
const MAX_TRUNK: i32 = 8;
const MAX_BRANCH: i32 = 55;

/// Queues a cell once for each trunk direction. Together, those entries cover every direction.
pub(super) fn enqueue(mode: DiagonalMode, queue: &mut Queue, cell: usize, cost: f64) {
    let trunks =
        (0..8).filter(|&index| mode.branches(Direction::from_index(index).offset()).is_some());
    let trunks = trunks.filter(|&index| mode != DiagonalMode::Never || index < 4);
    trunks.for_each(|index| queue.push(cost, (cell << 3 | index) as u32));
}

/// Takes up to `steps` steps. Returns true when the flood is finished.
pub(super) fn spread(
    grid_graph: GridGraph,
    labels: &mut Labels,
    queue: &mut Queue,
    limit: f64,
    steps: &mut u64,
) -> Result<bool> {
    let blocked = grid_graph.grid.blocked();
    match grid_graph.mode as usize {
        0 => Runs::<0> { blocked, labels, queue, limit }.spread(steps),
        1 => Runs::<1> { blocked, labels, queue, limit }.spread(steps),
        2 => Runs::<2> { blocked, labels, queue, limit }.spread(steps),
        _ => Runs::<3> { blocked, labels, queue, limit }.spread(steps),
    }
}

struct Runs<'a, const MODE: usize> {
    blocked: &'a BitGrid,
    labels: &'a mut Labels,
    queue: &'a mut Queue,
    limit: f64,
}

impl<const MODE: usize> Runs<'_, MODE> {
    const MODE: DiagonalMode = DiagonalMode::ALL[MODE];

    #[inline(never)]
    fn spread(&mut self, steps: &mut u64) -> Result<bool> {
        self.best_first(steps, |runs, cost, id| {
            let node = id as usize >> 3;
            if cost > runs.labels.page(node)[node % TILE_CELLS] {
                return Ok(false);
            }

            let cell = runs.labels.places.place_of(node).cell;
            for direction in
                Self::MODE.onward(runs.blocked.around(cell), Direction::from_index(id as usize))
            {
                match direction.index() {
                    0 => runs.follow::<0, -1>(cell, node, cost),
                    1 => runs.follow::<1, 0>(cell, node, cost),
                    2 => runs.follow::<0, 1>(cell, node, cost),
                    3 => runs.follow::<-1, 0>(cell, node, cost),
                    4 => runs.follow::<-1, -1>(cell, node, cost),
                    5 => runs.follow::<1, -1>(cell, node, cost),
                    6 => runs.follow::<1, 1>(cell, node, cost),
                    _ => runs.follow::<-1, 1>(cell, node, cost),
                }?;
            }
            Ok(true)
        })
    }

    /// The number of the cell at `cell`, which is one `step` on from the cell numbered `last`.
    #[inline(always)]
    fn next_cell(&mut self, last: usize, cell: LocalCell, step: LocalCell) -> Result<usize> {
        let is_first = |at: i32, step: i32| {
            step != 0 && at as usize % TILE == if step > 0 { 0 } else { TILE - 1 }
        };
        match is_first(cell.x, step.x) | is_first(cell.y, step.y) {
            true => self.labels.add(LocalPlace::from(cell)),
            false => Ok(last.wrapping_add_signed((step.y * TILE as i32 + step.x) as isize)),
        }
    }

    /// Follows one direction. The first step is known to be allowed.
    #[inline(always)]
    fn follow<const DX: i32, const DY: i32>(
        &mut self,
        mut cell: LocalCell,
        mut node: usize,
        mut cost: f64,
    ) -> Result<()> {
        let (step, direction) =
            const { (LocalCell::new(DX, DY), Direction::of(LocalCell::new(DX, DY))) };
        let Some([one_side, other_side]) = Self::MODE.branches(step) else {
            return self.branch(cell, node, cost, step).map(drop);
        };
        for walked in 1.. {
            (cell, cost) = (cell + step, cost + step_cost(1.0, direction.is_diagonal()));
            if cost >= self.limit {
                break;
            }
            node = self.next_cell(node, cell, step)?;
            let label = &mut self.labels.page_mut(node)[node % TILE_CELLS];
            if cost >= *label {
                break;
            }
            *label = cost;
            let blocked = self.blocked;
            let around = || blocked.around(cell);
            if walked == MAX_TRUNK
                || (Self::MODE.forced() == Forced::Ahead
                    && Self::MODE.forced_turns(around(), direction).0 != 0)
            {
                self.queue.push(cost, (node << 3 | direction.index()) as u32);
                break;
            }
            let has_flanks = self.branch(cell, node, cost, one_side)?
                & self.branch(cell, node, cost, other_side)?;
            let goes_on = match Self::MODE {
                DiagonalMode::OnlyIfNoObstacles => has_flanks && !blocked.get(cell + step),
                DiagonalMode::Never => {
                    (0..blocked.size().height).contains(&(cell.y + DY)) && !blocked.get(cell + step)
                }
                mode => mode.steps(around()).contains(direction),
            };
            if !goes_on {
                break;
            }
        }
        Ok(())
    }

    /// Labels the cells of one branch. Returns whether its first cell is open.
    #[inline(always)]
    fn branch(
        &mut self,
        mut cell: LocalCell,
        mut node: usize,
        mut cost: f64,
        step: LocalCell,
    ) -> Result<bool> {
        let stop = scan_within(self.blocked, cell + step, step, Self::MODE.forced(), MAX_BRANCH);
        let (mut left, mut goes_on) = (stop.distance + i32::from(!stop.is_wall), !stop.is_wall);
        if left == 0 {
            return Ok(false);
        } else if cost + f64::from(left) >= self.limit {
            (left, goes_on) = ((self.limit - cost).ceil() as i32 - 1, false);
        }
        let offset = (step.y * TILE as i32 + step.x) as isize;
        while left > 0 {
            node = self.next_cell(node, cell + step, step)?;
            let along = (cell.x + step.x) * step.x.abs() + (cell.y + step.y) * step.y.abs();
            let room = if offset > 0 {
                TILE as i32 - along % TILE as i32
            } else {
                along % TILE as i32 + 1
            };
            let (count, page) = (left.min(room), self.labels.page_mut(node));
            for _ in 0..count {
                cost += 1.0;
                let label = &mut page[node % TILE_CELLS];
                if cost >= *label {
                    return Ok(true);
                }
                (*label, node) = (cost, node.wrapping_add_signed(offset));
            }
            (cell, node, left) =
                (cell + step * count, node.wrapping_add_signed(-offset), left - count);
        }
        if goes_on {
            self.queue.push(cost, (node << 3 | Direction::of(step).index()) as u32);
        }
        Ok(true)
    }
}

impl<const MODE: usize> BestFirst for Runs<'_, MODE> {
    #[inline(always)]
    fn queue(&mut self) -> &mut Queue {
        self.queue
    }
}
