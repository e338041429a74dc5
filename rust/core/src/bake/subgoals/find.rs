//! Finds the subgoals of a grid, which are the open cells at the corners of obstacles, and the
//! subgoals that a cell reaches directly.

use super::units::Units;
use crate::base::bits::{set_bits, up_to};
use crate::base::memory;
use crate::geometry::{DiagonalCost, Direction, LocalCell};
use crate::grid::{BitGrid, Grid};
use crate::movement::GridGraph;
use crate::runtime::Progress;
use crate::{DiagonalMode, Result};

pub(crate) struct Subgoals {
    grid: Grid,
    mode: DiagonalMode,
    diagonal: DiagonalCost,
    pub units: Units,
    /// The cells that are subgoals or blocked.
    stops: BitGrid,
    words_per_row: usize,
    /// One bit for each subgoal, row by row. Each word comes with the number of subgoals before it.
    words: Vec<(u64, u32)>,
    count: usize,
}

impl Subgoals {
    pub fn find(graph: GridGraph, progress: &Progress) -> Result<Self> {
        let (blocked, size) = (graph.grid.blocked(), graph.grid.size());
        let words_per_row = (size.width as usize).div_ceil(64);
        let mut stops = memory::zeroed::<u64>(words_per_row * size.height as usize)?;
        let (mut words, mut count) = (memory::zeroed(stops.len())?, 0);
        for (word_index, stop) in stops.iter_mut().enumerate() {
            progress.check()?;
            let (y, index) = ((word_index / words_per_row) as i32, word_index % words_per_row);
            *stop = blocked.rows().word(y, index);
            let is_corner = |&bit: &usize| {
                graph.mode.is_corner(blocked.around(LocalCell::new((index * 64 + bit) as i32, y)))
            };
            let subgoals = set_bits(!*stop).filter(is_corner).fold(0, |word, bit| word | 1 << bit);
            *stop |= subgoals;
            words[word_index] = (subgoals, count);
            count += u64::count_ones(subgoals);
        }
        let (grid, stops) = (graph.grid.clone(), BitGrid::from_rows(size, &stops)?);
        Ok(Self {
            grid,
            mode: graph.mode,
            diagonal: graph.diagonal,
            units: Units::new(graph),
            stops,
            words_per_row,
            words,
            count: count as usize,
        })
    }

    pub fn grid_graph(&self) -> GridGraph<'_> {
        GridGraph { grid: &self.grid, mode: self.mode, diagonal: self.diagonal }
    }

    pub fn count(&self) -> usize {
        self.count
    }

    /// The cells of the subgoals, in the order of their numbers.
    pub fn cells(&self) -> impl Iterator<Item = LocalCell> {
        self.words.iter().enumerate().flat_map(|(word_index, &(word, _))| {
            let (y, left) = (word_index / self.words_per_row, word_index % self.words_per_row * 64);
            set_bits(word).map(move |bit| LocalCell::new((left + bit) as i32, y as i32))
        })
    }

    /// The number of the subgoal at `cell`, which may lie just outside the grid.
    #[inline(always)]
    pub fn number(&self, cell: LocalCell) -> Option<u32> {
        let x = cell.x as usize;
        let word_index = (cell.y as usize).wrapping_mul(self.words_per_row).wrapping_add(x / 64);
        let &(word, before) = self.words.get(word_index).filter(|_| x < self.words_per_row * 64)?;
        (word >> (x % 64) & 1 != 0).then(|| before + (word & up_to(x % 64)).count_ones() - 1)
    }

    /// Reports the subgoals that connect an open cell to the graph. A subgoal reports only itself.
    #[inline]
    pub fn connect(&self, cell: LocalCell, mut found: impl FnMut(u32, LocalCell)) {
        match self.number(cell) {
            Some(subgoal) => found(subgoal, LocalCell::default()),
            None => self.sweep(cell, found),
        }
    }

    /// Reports the number and offset of each subgoal that is directly reachable: every shortest
    /// route to it from `origin` is open and passes no other subgoal.
    #[inline]
    pub fn sweep(&self, origin: LocalCell, mut found: impl FnMut(u32, LocalCell)) {
        let found = &mut |end: LocalCell| {
            if let Some(subgoal) = self.number(end) {
                found(subgoal, end - origin);
            }
        };
        let mut room = [0; 8];
        for direction in (0..4).map(Direction::from_index) {
            room[direction.index()] = self.branch(origin, direction.offset(), i32::MAX, found);
        }
        let blocked = self.grid.blocked();
        for direction in self.mode.steps(blocked.around(origin)) {
            let step = direction.offset();
            let Some(sides) = self.mode.branches(step) else { continue };
            let mut limit = sides.map(|side| room[Direction::of(side).index()]);
            let mut cell = origin;
            loop {
                if self.stops.get(cell + step) {
                    if direction.is_diagonal() {
                        found(cell + step);
                    }
                    break;
                }
                cell = cell + step;
                for (side, limit) in sides.into_iter().zip(&mut limit) {
                    *limit = self.branch(cell, side, *limit, found);
                }
                if !self.mode.steps(blocked.around(cell)).contains(direction) {
                    break;
                }
            }
        }
    }

    /// Counts the free cells beyond `from`, up to `limit`. If a subgoal or a blocked cell ends the
    /// run sooner, it is passed to `found`.
    #[inline(always)]
    fn branch(
        &self,
        from: LocalCell,
        step: LocalCell,
        limit: i32,
        found: &mut impl FnMut(LocalCell),
    ) -> i32 {
        let clear = self.stops.clear_run(from, step, limit);
        if clear < limit {
            found(from + step * (clear + 1));
        }
        clear.min(limit)
    }

    pub fn bytes(&self) -> usize {
        self.words.len() * (16 + 2 * 8)
    }
}
