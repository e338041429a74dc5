//! The blocks of a block search. Settling a block computes the costs of its cells, and passes the
//! costs on its sides to the neighbouring blocks.

use std::hint::select_unpredictable;

use wide::f64x4;

use crate::base::bits::set_bits;
use crate::base::memory;
use crate::geometry::{LocalCell, Size};
use crate::movement::{BlockCosts, BlockExits, PITCH, SIDE, Square, block_counts};
use crate::scratch::{Queue, Scratch};

use crate::{Error, Result};

#[derive(bytemuck::Zeroable)]
pub(crate) struct Block {
    pub costs: BlockCosts,
    pub weights: Square<f32>,
    /// These are used only on a map with rules.
    pub exits: BlockExits,
    /// For each row, a bit for each cell that has a step with a toll. `exits` leaves those steps out.
    pub tolled: [u16; SIDE],
    /// The block's column and row among the blocks.
    position: LocalCell,
    /// The lowest key among the cells that have improved since it was settled.
    key: f64,
    /// The cell with that key.
    pub entry: LocalCell,
    has_weights: bool,
}

impl Block {
    pub fn corner(&self) -> LocalCell {
        self.position * PITCH as i32
    }

    /// The cost of one of the block's cells.
    #[inline]
    pub fn cost(&self, cell: LocalCell) -> f64 {
        let within = cell - self.corner();
        self.costs[within.y as usize][within.x as usize]
    }

    pub fn is_waiting(&self) -> bool {
        self.key < f64::INFINITY
    }
}

#[derive(Default)]
pub(crate) struct Blocks {
    counts: Size,
    /// For each block of the map, its id plus 1, or 0 if it is untouched.
    ids: Vec<u32>,
    #[expect(clippy::vec_box, reason = "growing must not copy the blocks")]
    blocks: Vec<Box<Block>>,
    used: usize,
}

impl Scratch for Blocks {
    fn bytes(&self) -> usize {
        size_of_val(&self.ids[..]) + self.blocks.len() * size_of::<Block>()
    }
}

impl Blocks {
    /// Forgets every block, and then gives `seed` a cost of 0 and queues it.
    pub fn begin(&mut self, size: Size, seed: LocalCell, queue: &mut Queue) -> Result<()> {
        for id in 0..std::mem::take(&mut self.used) {
            let index = self.index(self.blocks[id].position);
            self.ids[index] = 0;
        }
        self.counts = block_counts(size);
        if self.ids.len() < self.counts.area() {
            self.ids = memory::zeroed(self.counts.area())?;
        }
        let id = self.find_or_add(LocalCell::new(seed.x / PITCH as i32, seed.y / PITCH as i32))?;
        self.blocks[id].costs[seed.y as usize % PITCH][seed.x as usize % PITCH] = 0.0;
        (self.blocks[id].key, self.blocks[id].entry) = (0.0, seed);
        queue.push(0.0, id as u32);
        Ok(())
    }

    pub fn count(&self) -> u32 {
        self.used as u32
    }

    pub fn get(&self, id: u32) -> &Block {
        &self.blocks[id as usize]
    }

    pub fn bytes_used(&self) -> usize {
        self.used * size_of::<Block>()
    }

    fn index(&self, position: LocalCell) -> usize {
        (position.y * self.counts.width + position.x) as usize
    }

    fn find_or_add(&mut self, position: LocalCell) -> Result<usize> {
        let index = self.index(position);
        if self.ids[index] == 0 {
            if self.used == self.blocks.len() {
                self.blocks.push(bytemuck::try_zeroed_box().map_err(|()| Error::OutOfMemory)?);
            }
            let block = &mut self.blocks[self.used];
            block.costs = BlockCosts::FAR;
            (block.position, block.key, block.has_weights) = (position, f64::INFINITY, false);
            self.used += 1;
            self.ids[index] = self.used as u32;
        }
        Ok(self.ids[index] as usize - 1)
    }

    /// Settles a block from the queue, if it still needs that, and queues the neighbours whose
    /// shared cells it improves. `settle` is told whether the block's weights are still to be
    /// loaded. `heuristic` is given an improved cell and its weight.
    #[inline]
    pub fn visit(
        &mut self,
        id: u32,
        queue: &mut Queue,
        settle: impl FnOnce(&mut Block, bool) -> Result<()>,
        heuristic: impl Fn(LocalCell, f32) -> f64,
    ) -> Result<Option<&Block>> {
        let block = &mut *self.blocks[id as usize];
        if std::mem::replace(&mut block.key, f64::INFINITY) == f64::INFINITY {
            return Ok(None);
        }
        let is_new = !std::mem::replace(&mut block.has_weights, true);
        settle(block, is_new)?;
        self.share::<0, -1>(id as usize, queue, &heuristic)?;
        self.share::<1, 0>(id as usize, queue, &heuristic)?;
        self.share::<0, 1>(id as usize, queue, &heuristic)?;
        self.share::<-1, 0>(id as usize, queue, &heuristic)?;
        Ok(Some(self.get(id)))
    }

    /// Passes the costs along one side to the block beyond it.
    #[inline(always)]
    fn share<const DX: i32, const DY: i32>(
        &mut self,
        id: usize,
        queue: &mut Queue,
        heuristic: &impl Fn(LocalCell, f32) -> f64,
    ) -> Result<()> {
        let on_line =
            |line: usize, along: usize| if DY == 0 { (line, along) } else { (along, line) };
        let own_line = if DX + DY < 0 { 0 } else { PITCH };
        let side = |block: &Block, line: usize| -> [f64; SIDE] {
            std::array::from_fn(|along| {
                let (x, y) = on_line(line, along);
                block.costs[y][x]
            })
        };
        let (costs, position) =
            (side(&self.blocks[id], own_line), self.blocks[id].position + LocalCell::new(DX, DY));
        if !self.counts.contains(position) {
            return Ok(());
        }
        let known = match self.ids[self.index(position)].checked_sub(1) {
            Some(other) => side(self.get(other), PITCH - own_line),
            None => [f64::INFINITY; SIDE],
        };
        let [ours, theirs]: [[f64x4; SIDE / 4]; 2] = bytemuck::cast([costs, known]);
        let improved = (0..SIDE / 4).fold(0, |bits, four| {
            bits | ours[four].simd_lt(theirs[four]).to_bitmask() << (4 * four)
        });
        if improved == 0 {
            return Ok(());
        }
        let (own, mut best) = (&self.blocks[id], (f64::INFINITY, LocalCell::default()));
        for along in set_bits(improved.into()) {
            let (x, y) = on_line(own_line, along % SIDE);
            let cell = own.corner() + LocalCell::new(x as i32, y as i32);
            let key = own.costs[y][x] + heuristic(cell, own.weights[y][x]);
            best = select_unpredictable(key < best.0, (key, cell), best);
        }
        let other_id = self.find_or_add(position)?;
        let other = &mut self.blocks[other_id];
        for along in 0..SIDE {
            let (x, y) = on_line(PITCH - own_line, along);
            other.costs[y][x] =
                if costs[along] < known[along] { costs[along] } else { known[along] };
        }
        if best.0 < other.key {
            (other.key, other.entry) = best;
            queue.push(best.0, other_id as u32);
        }
        Ok(())
    }

    /// The reached blocks that contain a cell. Neighbouring blocks share the cells on their sides.
    #[inline]
    pub fn blocks_at(&self, cell: LocalCell) -> impl Iterator<Item = &Block> {
        let span = |at: i32| (at - 1).max(0) / PITCH as i32..at / PITCH as i32 + 1;
        let places =
            span(cell.y).flat_map(move |y| span(cell.x).map(move |x| LocalCell::new(x, y)));
        places.filter_map(|position| Some(self.get(self.ids[self.index(position)].checked_sub(1)?)))
    }

    /// The least cost that any block has for a cell of the map.
    #[inline]
    pub fn cost(&self, cell: LocalCell) -> f64 {
        self.blocks_at(cell).map(|block| block.cost(cell)).fold(f64::INFINITY, f64::min)
    }
}
