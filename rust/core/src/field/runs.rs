//! Floods a map whose weights are all 1 along canonical routes, a straight run at a time.
//!
//! Only the cells where a route may turn are queued, with the direction of arrival. A run ends at
//! the first cell that it does not improve, since whatever reached that goes on from there.

use super::labels::{FAR, Labels};
use crate::geometry::{Direction, Site, Spot};
use crate::grid::{BitGrid, TILE, TILE_CELLS};
use crate::movement::{Forced, Ground};
use crate::search::{Queue, scan_within};
use crate::{DiagonalMode, Result};

/// Longer runs would get far ahead of the front, over ground that another then reaches sooner.
const LONGEST_TRUNK: i32 = 8;
const LONGEST_BRANCH: i32 = 55;

/// Queues a cell to go on every way, as the trunks that could arrive there do between them.
pub(super) fn wake(mode: DiagonalMode, queue: &mut Queue, cell: usize, cost: f64) {
    let trunks =
        (0..8).filter(|&index| mode.branches(Direction::from_index(index).offset()).is_some());
    let trunks = trunks.filter(|&index| mode != DiagonalMode::Never || index < 4);
    trunks.for_each(|index| queue.push(cost, (cell << 3 | index) as u32));
}

/// True once it is over.
pub(super) fn spread(
    ground: Ground,
    labels: &mut Labels,
    queue: &mut Queue,
    limit: f64,
    steps: &mut u64,
) -> Result<bool> {
    let blocked = ground.grid.blocked();
    match ground.mode as usize {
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
        while *steps > 0 {
            let Some((cost, id)) = self.queue.pop_with_key(FAR) else { return Ok(true) };
            let cell = id as usize >> 3;
            if cost > self.labels.page(cell)[cell % TILE_CELLS] {
                continue;
            }
            *steps -= 1;
            let spot = self.labels.sites.site(cell).spot;
            for direction in
                Self::MODE.onward(self.blocked.around(spot), Direction::from_index(id as usize))
            {
                match direction.index() {
                    0 => self.follow::<0, -1>(spot, cell, cost),
                    1 => self.follow::<1, 0>(spot, cell, cost),
                    2 => self.follow::<0, 1>(spot, cell, cost),
                    3 => self.follow::<-1, 0>(spot, cell, cost),
                    4 => self.follow::<-1, -1>(spot, cell, cost),
                    5 => self.follow::<1, -1>(spot, cell, cost),
                    6 => self.follow::<1, 1>(spot, cell, cost),
                    _ => self.follow::<-1, 1>(spot, cell, cost),
                }?;
            }
        }
        Ok(false)
    }

    /// The number of the cell at `spot`, which is one `step` on from the cell numbered `last`.
    #[inline(always)]
    fn next_cell(&mut self, last: usize, spot: Spot, step: Spot) -> Result<usize> {
        let is_first = |at: i32, step: i32| {
            step != 0 && at as usize % TILE == if step > 0 { 0 } else { TILE - 1 }
        };
        match is_first(spot.x, step.x) | is_first(spot.y, step.y) {
            true => self.labels.cell(Site { spot, floor: 0 }),
            false => Ok(last.wrapping_add_signed((step.y * TILE as i32 + step.x) as isize)),
        }
    }

    /// The first step is known to be allowed.
    #[inline(always)]
    fn follow<const DX: i32, const DY: i32>(
        &mut self,
        mut spot: Spot,
        mut cell: usize,
        mut cost: f64,
    ) -> Result<()> {
        let (step, direction) = const { (Spot::new(DX, DY), Direction::of(Spot::new(DX, DY))) };
        let Some([one_side, other_side]) = Self::MODE.branches(step) else {
            return self.branch(spot, cell, cost, step).map(drop);
        };
        for walked in 1.. {
            (spot, cost) = (spot + step, cost + direction.length());
            if cost >= self.limit {
                break;
            }
            cell = self.next_cell(cell, spot, step)?;
            let label = &mut self.labels.page_mut(cell)[cell % TILE_CELLS];
            if cost >= *label {
                break;
            }
            *label = cost;
            let blocked = self.blocked;
            let around = || blocked.around(spot);
            if walked == LONGEST_TRUNK
                || (Self::MODE.forced() == Forced::Ahead
                    && Self::MODE.forced_turns(around(), direction).0 != 0)
            {
                self.queue.push(cost, (cell << 3 | direction.index()) as u32);
                break;
            }
            let has_flanks = self.branch(spot, cell, cost, one_side)?
                & self.branch(spot, cell, cost, other_side)?;
            let goes_on = match Self::MODE {
                DiagonalMode::OnlyIfNoObstacles => has_flanks && !blocked.get(spot + step),
                DiagonalMode::Never => {
                    (0..blocked.size().height).contains(&(spot.y + DY)) && !blocked.get(spot + step)
                }
                mode => mode.steps(around()).contains(direction),
            };
            if !goes_on {
                break;
            }
        }
        Ok(())
    }

    /// Says whether its first cell is open.
    #[inline(always)]
    fn branch(
        &mut self,
        mut spot: Spot,
        mut cell: usize,
        mut cost: f64,
        step: Spot,
    ) -> Result<bool> {
        let stop =
            scan_within(self.blocked, spot + step, step, Self::MODE.forced(), LONGEST_BRANCH);
        let (mut left, mut goes_on) = (stop.distance + i32::from(!stop.is_wall), !stop.is_wall);
        if left == 0 {
            return Ok(false);
        } else if cost + f64::from(left) >= self.limit {
            (left, goes_on) = ((self.limit - cost).ceil() as i32 - 1, false);
        }
        let stride = (step.y * TILE as i32 + step.x) as isize;
        while left > 0 {
            cell = self.next_cell(cell, spot + step, step)?;
            let along = (spot.x + step.x) * step.x.abs() + (spot.y + step.y) * step.y.abs();
            let room = if stride > 0 {
                TILE as i32 - along % TILE as i32
            } else {
                along % TILE as i32 + 1
            };
            let (count, page) = (left.min(room), self.labels.page_mut(cell));
            for _ in 0..count {
                cost += 1.0;
                let label = &mut page[cell % TILE_CELLS];
                if cost >= *label {
                    return Ok(true);
                }
                (*label, cell) = (cost, cell.wrapping_add_signed(stride));
            }
            (spot, cell, left) =
                (spot + step * count, cell.wrapping_add_signed(-stride), left - count);
        }
        if goes_on {
            self.queue.push(cost, (cell << 3 | Direction::of(step).index()) as u32);
        }
        Ok(true)
    }
}
