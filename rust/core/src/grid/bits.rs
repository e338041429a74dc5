//! One bit a cell, kept by rows and by columns so that both can be scanned a word at a time.

use std::array::from_fn;
use std::sync::atomic::{AtomicU64, Ordering};

use super::transpose::transpose;
use super::{BAND, Lines, TILE};
use crate::Result;
use crate::geometry::{LocalCell, Size, Window};

#[derive(Clone, Default)]
pub(crate) struct BitGrid {
    size: Size,
    rows: Lines,
    columns: Lines,
    /// A version number for each band of rows. Different contents of a band never share a number,
    /// even in clones that were edited separately. A new grid starts at 0.
    stamps: Vec<u64>,
    stamp_source: StampSource,
}

impl BitGrid {
    pub fn new(size: Size) -> Result<Self> {
        Self::from_lines(size, &[], &[])
    }

    /// `rows` holds each row padded to whole words.
    pub fn from_rows(size: Size, rows: &[u64]) -> Result<Self> {
        let columns = transpose(rows, size.width as usize, size.height as usize)?;
        let mut grid = Self::from_lines(size, rows, &columns)?;
        grid.stamps.fill(grid.stamp_source.next());
        Ok(grid)
    }

    fn from_lines(size: Size, rows: &[u64], columns: &[u64]) -> Result<Self> {
        let (width, height) = (size.width as usize, size.height as usize);
        Ok(Self {
            size,
            rows: Lines::new(width, height, rows)?,
            columns: Lines::new(height, width, columns)?,
            stamps: vec![0; height.div_ceil(BAND)],
            stamp_source: StampSource::default(),
        })
    }

    #[inline]
    pub fn size(&self) -> Size {
        self.size
    }

    #[inline]
    pub fn rows(&self) -> &Lines {
        &self.rows
    }

    #[inline]
    pub fn columns(&self) -> &Lines {
        &self.columns
    }

    pub fn stamp(&self, band: usize) -> u64 {
        self.stamps[band]
    }

    /// A fast check for two grids of one size. True means that they are equal; false proves
    /// nothing.
    #[inline]
    pub fn is_copy_of(&self, other: &Self) -> bool {
        self.stamps == other.stamps
    }

    /// Reports the cells that differ, like [`Plane::differences`](super::Plane::differences).
    pub fn differences(
        &self,
        other: &Self,
        mut note: impl FnMut(LocalCell, u32) -> Option<()>,
    ) -> Option<()> {
        for band in (0..self.stamps.len()).filter(|&band| self.stamps[band] != other.stamps[band]) {
            let rows = ((band * BAND) as i32..self.size.height).take(BAND);
            let rows: smallvec::SmallVec<[i32; BAND]> = rows
                .filter(|&y| {
                    self.rows.three_lines(y).middle() != other.rows.three_lines(y).middle()
                })
                .collect();
            for x in (0..self.size.width as usize).step_by(TILE) {
                for &y in &rows {
                    let word = self.rows.word(y, x / 64) ^ other.rows.word(y, x / 64);
                    note(LocalCell::new(x as i32, y), (word >> (x % 64)) as u32)?;
                }
            }
        }
        Some(())
    }

    #[inline]
    pub fn get(&self, cell: LocalCell) -> bool {
        self.rows.get(cell.y, cell.x)
    }

    /// The 3 by 3 cells around `cell`, row by row from bit 0. Cells outside the grid are set.
    #[inline(always)]
    pub fn around(&self, cell: LocalCell) -> Neighbourhood {
        let [above, level, below] = self.rows.three_lines(cell.y).upward_from(cell.x - 1);
        Neighbourhood((above & 7 | (level & 7) << 3 | (below & 7) << 6) as usize)
    }

    /// Counts the clear cells after `from` along a straight `step`. Counting may stop at `enough`.
    #[inline(always)]
    pub fn clear_run(&self, from: LocalCell, step: LocalCell, enough: i32) -> i32 {
        match step.y {
            0 => self.rows.three_lines(from.y).clear_run(from.x, step.x, enough),
            _ => self.columns.three_lines(from.x).clear_run(from.y, step.y, enough),
        }
    }

    /// Fills the tile that holds `cell` with one value where a bit is clear and another where set.
    #[inline]
    pub fn paint_tile<T: Copy>(&self, cell: LocalCell, tile: &mut [T], values: [T; 2]) {
        let fours: [[T; 4]; 16] = from_fn(|bits| from_fn(|bit| values[bits >> bit & 1]));
        let [left, top] = [cell.x, cell.y].map(|at| at as usize / TILE * TILE);
        for (y, row) in (top as i32..).zip(tile.as_chunks_mut::<TILE>().0) {
            let word = if y < self.size.height { self.rows.word(y, left / 64) } else { u64::MAX };
            let word = word >> (left % 64);
            for (index, four) in row.as_chunks_mut::<4>().0.iter_mut().enumerate() {
                *four = fours[(word >> (4 * index)) as usize % 16];
            }
        }
    }

    #[inline]
    pub fn set(&mut self, cell: LocalCell, value: bool) {
        if self.get(cell) != value {
            self.rows.flip(cell.y, cell.x);
            self.columns.flip(cell.x, cell.y);
            self.stamps[cell.y as usize / BAND] = self.stamp_source.next();
        }
    }

    pub fn fill(&mut self, window: &Window, value: bool) {
        let stamp = self.stamp_source.next();
        for y in window.rows.clone() {
            self.rows.fill(y, &window.columns, value);
            self.stamps[y as usize / BAND] = stamp;
        }
        for x in window.columns.clone() {
            self.columns.fill(x, &window.rows, value);
        }
    }
}

/// Nine bits for a cell and its neighbours, row by row; set where blocked.
#[derive(Clone, Copy)]
pub(crate) struct Neighbourhood(pub usize);

impl Neighbourhood {
    pub const PATTERNS: usize = 1 << 9;

    pub fn opened(self, offset: LocalCell) -> Self {
        Self(self.0 & !(1 << (4 + 3 * offset.y + offset.x)))
    }

    #[inline]
    pub const fn is_blocked(self, dx: i32, dy: i32) -> bool {
        self.0 >> (4 + 3 * dy + dx) & 1 != 0
    }
}

/// Hands out numbers that are unique in the process, taking them in batches to spare an atomic
/// operation on each edit.
#[derive(Default)]
struct StampSource(u64);

impl StampSource {
    const BATCH: u64 = 1 << 12;

    #[inline]
    fn next(&mut self) -> u64 {
        static UNUSED: AtomicU64 = AtomicU64::new(0);
        if self.0.is_multiple_of(Self::BATCH) {
            self.0 = UNUSED.fetch_add(Self::BATCH, Ordering::Relaxed);
        }
        self.0 += 1;
        self.0
    }
}

impl Clone for StampSource {
    /// The rest of the batch stays with the original.
    fn clone(&self) -> Self {
        Self::default()
    }
}
