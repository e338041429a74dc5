//! Connected-component labelling within one chunk of 64 by 64 cells.

use super::union_find::{compact_labels, contacts, join};
use crate::base::bits::{run_starts, set_bits, up_to};
use crate::grid::BAND;

pub(super) const CHUNK: usize = BAND;

pub(super) struct Chunk {
    /// The open cells, with one word for each row.
    pub open: [u64; CHUNK],
    /// The open cells of the first and the last column.
    pub sides: [u64; 2],
    pub label_count: u32,
    /// For each row, the number of runs of open cells in the rows above.
    runs_before: [u16; CHUNK],
    /// The label of each run.
    labels: Vec<u16>,
}

impl Chunk {
    pub fn new(open: [u64; CHUNK], joins_corners: bool) -> Self {
        let mut chunk = Self {
            open,
            sides: [0; 2],
            label_count: 0,
            runs_before: [0; CHUNK],
            labels: Vec::new(),
        };
        let mut runs = 0;
        for (y, row) in open.into_iter().enumerate() {
            chunk.runs_before[y] = runs as u16;
            runs += run_starts(row).count_ones();
            chunk.sides[0] |= (row & 1) << y;
            chunk.sides[1] |= (row >> 63) << y;
        }
        let mut parents: Vec<u32> = (0..runs).collect();
        for y in 1..CHUNK {
            contacts(open[y], open[y - 1], joins_corners, |x, x_above| {
                join(&mut parents, chunk.run(x, y) as u32, chunk.run(x_above, y - 1) as u32);
            });
        }
        (chunk.labels, chunk.label_count) = compact_labels(&parents);
        chunk
    }

    pub fn run_count(&self) -> usize {
        self.labels.len()
    }

    /// The label of an open cell.
    #[inline]
    pub fn label(&self, x: usize, y: usize) -> u32 {
        self.labels[self.run(x, y)].into()
    }

    /// The bits of each run in a row, with its label.
    pub fn runs(&self, y: usize) -> impl Iterator<Item = (u64, u32)> {
        let row = self.open[y];
        let runs = set_bits(run_starts(row)).map(move |start| row & !row.wrapping_add(1 << start));
        runs.zip(self.labels[self.runs_before[y].into()..].iter().map(|&label| label.into()))
    }

    #[inline]
    fn run(&self, x: usize, y: usize) -> usize {
        let started = (run_starts(self.open[y]) & up_to(x)).count_ones();
        usize::from(self.runs_before[y]) + started as usize - 1
    }
}
