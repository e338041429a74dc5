//! Finds a lower bound on the engine's cost of every cell that the engine expands.
//!
//! This is A* over blocks of cells, as in Block A*. Neighbouring blocks share a row or a column, so
//! every step lies inside some block. Lemma 2 of the [proof](super) relies on this: when the flood
//! has finished, no block holds a cell with `cost + h <= limit` whose steps inside the block have
//! not been relaxed, and a block has passed the costs on its sides to all its neighbours.

use std::array::from_fn;

use wide::f32x4;

use super::block::{ALL_SWEEPS, Costs, Sweeper, line};
use super::{MAX_COST, Problem};
use crate::Result;
use crate::base::memory;
use crate::compat::Heuristic;
use crate::compat::search::Progress;
use crate::geometry::{LocalCell, Size};
use crate::movement::{PITCH, block_counts};
use crate::scratch::{BestFirst, Queue, Scratch};

/// The offset of the block beyond each side.
const BEYOND: [LocalCell; 4] =
    [LocalCell::new(0, -1), LocalCell::new(0, 1), LocalCell::new(-1, 0), LocalCell::new(1, 0)];

/// At this many sweeps for each block, the flood takes about as long as the full search.
const MAX_SWEEPS_PER_BLOCK: usize = 32;

struct Block {
    costs: Costs,
    /// The column and row of the block among the blocks.
    position: LocalCell,
    /// The lowest `cost + h` among the cells that were lowered since the block was last settled.
    key: f32,
    /// A bit for each side that has such a cell.
    pending: u8,
}

#[derive(Default)]
pub(super) struct Flood {
    counts: Size,
    /// For each block of the grid, its index in `blocks` plus 1, or 0 if it has not been reached.
    indices: Vec<u32>,
    blocks: Vec<Block>,
    queue: Queue,
    sweeper: Sweeper,
    /// The number of sweeps so far.
    sweeps: usize,
}

impl Scratch for Flood {
    fn bytes(&self) -> usize {
        let blocks = self.blocks.capacity() * size_of::<Block>();
        size_of_val(&self.indices[..]) + blocks + self.queue.bytes()
    }
}

impl BestFirst for Flood {
    fn queue(&mut self) -> &mut Queue {
        &mut self.queue
    }
}

impl Flood {
    pub fn begin(&mut self, problem: &Problem) -> Result<()> {
        while let Some(block) = self.blocks.pop() {
            let slot = self.slot(block.position);
            self.indices[slot] = 0;
        }
        (self.counts, self.sweeps) = (block_counts(problem.grid.size()), 0);
        if self.indices.len() < self.counts.area() {
            self.indices = memory::zeroed(self.counts.area())?;
        }
        self.queue.reset(problem.heuristic(problem.start).into(), 0.25);
        self.queue.limit = MAX_COST.into();
        self.seed(problem, problem.start, 0.0)?;
        for step in problem.solid_start_steps {
            let cell = problem.start + step.offset();
            self.seed(problem, cell, problem.step_costs(cell)[usize::from(step.is_diagonal())])?;
        }
        Ok(())
    }

    /// Gives a cell its first cost, and queues its block.
    fn seed(&mut self, problem: &Problem, cell: LocalCell, cost: f32) -> Result<()> {
        let (position, x, y) = locate(cell);
        let index = self.reach(position)?;
        let block = &mut self.blocks[index];
        block.costs.set(x, y, cost);
        // No key is below that of the start, so this one is early enough for every seed.
        (block.key, block.pending) = (problem.heuristic(problem.start), ALL_SWEEPS);
        self.queue.push(block.key.into(), index as u32);
        Ok(())
    }

    /// Settles at most `steps` blocks.
    pub fn advance(&mut self, problem: &Problem, mut steps: u64) -> Result<Progress> {
        let is_done = self.best_first(&mut steps, |flood, _, id| flood.visit(problem, id as usize));
        Ok(match is_done? {
            false => Progress::Paused,
            true if self.limit(problem) < MAX_COST => Progress::Reached,
            true => Progress::Exhausted,
        })
    }

    /// The highest `cost + h` that the flood covers, once it has reached the goal.
    pub fn limit(&self, problem: &Problem) -> f32 {
        self.cost(problem.goal) + problem.slack
    }

    /// The lower bound of a cell of the grid. It is infinite if the flood has not reached the cell.
    #[inline(always)]
    pub fn cost(&self, cell: LocalCell) -> f32 {
        let (position, x, y) = locate(cell);
        self.find(position).map_or(f32::INFINITY, |block| block.costs.get(x, y))
    }

    /// Whether the flood is slower than the full search. That happens in narrow mazes, where a path
    /// turns many times in each block.
    pub fn is_slow(&self) -> bool {
        self.sweeps > MAX_SWEEPS_PER_BLOCK * (self.blocks.len() + 2)
    }

    #[inline(always)]
    fn slot(&self, position: LocalCell) -> usize {
        (position.y * self.counts.width + position.x) as usize
    }

    #[inline(always)]
    fn find(&self, position: LocalCell) -> Option<&Block> {
        self.blocks.get((self.indices[self.slot(position)] as usize).wrapping_sub(1))
    }

    /// Returns the index of a block, and adds the block if it is new.
    fn reach(&mut self, position: LocalCell) -> Result<usize> {
        let slot = self.slot(position);
        if self.indices[slot] == 0 {
            self.blocks.try_reserve(1)?;
            let (costs, key) = (Costs::UNREACHED, f32::INFINITY);
            self.blocks.push(Block { costs, position, key, pending: 0 });
            self.indices[slot] = self.blocks.len() as u32;
        }
        Ok(self.indices[slot] as usize - 1)
    }

    /// Settles a block and passes on its sides. Returns false if the block was settled already.
    fn visit(&mut self, problem: &Problem, index: usize) -> Result<bool> {
        let block = &mut self.blocks[index];
        let (position, pending) = (block.position, std::mem::take(&mut block.pending));
        if pending == 0 {
            return Ok(false);
        }
        block.key = f32::INFINITY;
        self.sweeps +=
            self.sweeper.settle(problem, position * PITCH as i32, &mut block.costs, pending);
        self.pass_on::<0>(problem, index)?;
        self.pass_on::<1>(problem, index)?;
        self.pass_on::<2>(problem, index)?;
        self.pass_on::<3>(problem, index)?;
        // The queue's limit is exclusive.
        self.queue.limit = self.limit(problem).next_up().min(MAX_COST).into();
        Ok(true)
    }

    /// Lowers the costs that the block beyond a side has for the shared cells, and queues it.
    #[inline(always)]
    fn pass_on<const SIDE: usize>(&mut self, problem: &Problem, index: usize) -> Result<()> {
        let block = &self.blocks[index];
        let position = block.position + BEYOND[SIDE];
        if !self.counts.contains(position) {
            return Ok(());
        }
        let ours = block.costs.side(SIDE);
        let theirs = self.find(position).map_or(&Costs::UNREACHED, |other| &other.costs);
        let theirs = theirs.side(SIDE ^ 1);
        let is_lower: [f32x4; 4] = from_fn(|at| ours[at].simd_lt(theirs[at]));
        if !(is_lower[0] | is_lower[1] | is_lower[2] | is_lower[3]).any() {
            return Ok(());
        }
        let first = [block.position, position][SIDE % 2] * PITCH as i32 - problem.goal;
        let (along, across) = if SIDE < 2 { (first.x, first.y) } else { (first.y, first.x) };
        let (along, across) = (line(|at| (along + at as i32) as f32), f32x4::splat(across as f32));
        let far = f32x4::splat(f32::INFINITY);
        let keys = (0..4).fold(far, |keys, at| {
            let key = ours[at] + Heuristic::Euclidean.lengths(along[at], across);
            keys.fast_min(key.fast_max(!is_lower[at] & far))
        });
        let key = keys.to_array().into_iter().fold(f32::INFINITY, f32::min);

        let index = self.reach(position)?;
        let other = &mut self.blocks[index];
        other.costs.set_side(SIDE ^ 1, from_fn(|at| ours[at].fast_min(theirs[at])));
        // The steps along the shared line have been relaxed in this block, so only the sweep that
        // leaves the line has new work.
        other.pending |= 1 << (SIDE ^ 1);
        if key < other.key {
            other.key = key;
            self.queue.push(key.into(), index as u32);
        }
        Ok(())
    }
}

/// The position of a block that holds `cell`, and the cell's column and row in that block.
#[inline(always)]
fn locate(cell: LocalCell) -> (LocalCell, usize, usize) {
    let (x, y, pitch) = (cell.x as u32, cell.y as u32, PITCH as u32);
    let position = LocalCell::new((x / pitch) as i32, (y / pitch) as i32);
    (position, (x % pitch) as usize, (y % pitch) as usize)
}
