//! Connected-component labelling within one tile, from the steps that each of its cells allows.

use super::super::union_find::{compact_labels, join};
use crate::base::bits::{set_bits, up_to};
use crate::geometry::{Lattice, LocalCell};
use crate::grid::TILE;

/// A bit for each cell of a tile.
pub(crate) type Rows = [u32; TILE];

/// What an agent can do on each cell of a tile.
#[derive(Default, PartialEq)]
pub(crate) struct TileSteps {
    /// The cells that the agent can stand on.
    pub open: Rows,
    /// The open cells that are not stop cells.
    pub passable: Rows,
    /// For each direction, the passable cells that allow that step.
    pub exits: [Rows; 8],
}

/// The distinct offsets from a cell to its neighbours, in reading order. The second half of the list
/// mirrors the first.
pub(super) struct Offsets {
    pub all: Vec<Offset>,
}

pub(super) struct Offset {
    pub by: LocalCell,
    /// The index of each direction that has this offset, and the cells for which it has it, in even
    /// rows and in odd rows.
    directions: Vec<(usize, [u32; 2])>,
}

impl Offsets {
    pub fn new(lattice: &Lattice) -> Self {
        let mut all: Vec<Offset> = Vec::new();
        for (parity, offsets) in lattice.offsets.iter().enumerate() {
            let has_parity = |x, y| u32::from(lattice.parity(LocalCell::new(x, y)) == parity);
            let cells = [0, 1].map(|y| (has_parity(0, y) | has_parity(1, y) << 1) * 0x5555_5555);
            for index in lattice.directions.map(|direction| direction.index()) {
                let by = offsets[index];
                match all.iter_mut().find(|offset| offset.by == by) {
                    Some(offset) => offset.directions.push((index, cells)),
                    None => all.push(Offset { by, directions: vec![(index, cells)] }),
                }
            }
        }
        all.sort_unstable_by_key(|offset| (offset.by.y, offset.by.x));
        Self { all }
    }

    /// Whether the offset with this index leads to a cell that is later in reading order.
    pub fn leads_forward(&self, index: usize) -> bool {
        2 * index >= self.all.len()
    }

    /// The cells of row `y` that allow a step by the offset with this index.
    #[inline]
    pub fn exits(&self, steps: &TileSteps, index: usize, y: usize) -> u32 {
        let directions = self.all[index].directions.iter();
        directions
            .fold(0, |all, &(direction, cells)| all | steps.exits[direction][y] & cells[y % 2])
    }

    /// The cells of row `y` that allow the opposite step.
    #[inline]
    pub fn returns(&self, steps: &TileSteps, index: usize, y: usize) -> u32 {
        self.exits(steps, self.all.len() - 1 - index, y)
    }

    /// The cells of row `y` whose step by this offset stays in the tile and can be taken both ways.
    #[inline]
    pub fn two_way(&self, steps: &TileSteps, index: usize, y: usize) -> u32 {
        self.exits(steps, index, y)
            & at_offset(self.all[index].by, y, |y| self.returns(steps, index, y))
    }
}

/// For each cell of row `y`, the bit of the cell at an offset from it. Bits outside the tile are 0.
#[inline]
pub(super) fn at_offset(by: LocalCell, y: usize, row: impl FnOnce(usize) -> u32) -> u32 {
    let y = y.wrapping_add_signed(by.y as isize);
    if y < TILE { (u64::from(row(y)) << 2 >> (2 + by.x)) as u32 } else { 0 }
}

/// A tile with a label for each open cell. Cells have the same label if two-way steps within the tile
/// join them. A *run* is a line of cells in one row that such steps join.
pub(super) struct LabelledTile {
    pub steps: TileSteps,
    pub label_count: u32,
    /// The first cell of each run.
    starts: Rows,
    /// For each row, the number of runs in the rows above.
    runs_before: [u16; TILE],
    /// The label of each run.
    labels: Vec<u16>,
}

impl LabelledTile {
    pub fn new(steps: TileSteps, offsets: &Offsets) -> Self {
        let rightward = offsets.all.iter().position(|offset| offset.by == LocalCell::new(1, 0));
        let (mut starts, mut runs_before, mut runs) = (steps.open, [0; TILE], 0);
        for y in 0..TILE {
            starts[y] &= !rightward.map_or(0, |index| offsets.two_way(&steps, index, y) << 1);
            runs_before[y] = runs as u16;
            runs += starts[y].count_ones();
        }
        let mut tile = Self { steps, label_count: 0, starts, runs_before, labels: Vec::new() };
        let mut parents: Vec<u32> = (0..runs).collect();
        for index in (offsets.all.len() / 2..offsets.all.len()).filter(|&at| Some(at) != rightward)
        {
            let by = offsets.all[index].by;
            for y in 0..TILE {
                let steps = offsets.two_way(&tile.steps, index, y);
                // A step joins nothing new if the step on its left joins the same two runs.
                let new = !(steps << 1) | starts[y] | at_offset(by, y, |y| starts[y]);
                for x in set_bits((steps & new).into()) {
                    let from = LocalCell::new(x as i32, y as i32);
                    join(&mut parents, tile.run(from) as u32, tile.run(from + by) as u32);
                }
            }
        }
        (tile.labels, tile.label_count) = compact_labels(&parents);
        tile
    }

    pub fn run_count(&self) -> usize {
        self.labels.len()
    }

    /// The label of an open cell. The cell's position within its tile is all that counts.
    #[inline]
    pub fn label(&self, cell: LocalCell) -> u16 {
        if self.label_count == 1 { 0 } else { self.labels[self.run(cell)] }
    }

    /// The cells of row `y` whose labels are wanted.
    #[inline]
    pub fn word(&self, y: usize, is_wanted: impl Fn(u16) -> bool) -> u32 {
        let runs = set_bits(self.starts[y].into()).zip(&self.labels[self.runs_before[y].into()..]);
        let wanted = runs.fold(0, |word, (start, &label)| {
            let rest = u32::MAX << start;
            if is_wanted(label) { word | rest } else { word & !rest }
        });
        wanted & self.steps.open[y]
    }

    #[inline]
    fn run(&self, cell: LocalCell) -> usize {
        let (x, y) = (cell.x as usize % TILE, cell.y as usize % TILE);
        let started = (u64::from(self.starts[y]) & up_to(x)).count_ones();
        usize::from(self.runs_before[y]) + started as usize - 1
    }
}

#[inline]
pub(super) fn has_cell(rows: &Rows, cell: LocalCell) -> bool {
    rows[cell.y as usize % TILE] >> (cell.x as usize % TILE) & 1 != 0
}
