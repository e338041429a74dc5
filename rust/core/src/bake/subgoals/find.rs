//! The corners of a grid, and which of them a cell reaches directly.

use crate::base::bits::{set_bits, up_to};
use crate::base::memory;
use crate::geometry::{Direction, LocalCell};
use crate::grid::{BitGrid, Grid};
use crate::movement::GridGraph;
use crate::runtime::Progress;
use crate::{DiagonalMode, Result};

pub(crate) struct Subgoals {
    grid: Grid,
    mode: DiagonalMode,
    /// Cells that are corners or blocked.
    stops: BitGrid,
    across: usize,
    /// Each word of the corners' bits, row by row, with the number of corners before it.
    words: Vec<(u64, u32)>,
    count: usize,
}

impl Subgoals {
    pub fn find(graph: GridGraph, progress: &Progress) -> Result<Self> {
        let (blocked, size) = (graph.grid.blocked(), graph.grid.size());
        let across = (size.width as usize).div_ceil(64);
        let mut stops = memory::zeroed::<u64>(across * size.height as usize)?;
        let (mut words, mut count) = (memory::zeroed(stops.len())?, 0);
        for (place, stop) in stops.iter_mut().enumerate() {
            progress.check()?;
            let (y, index) = ((place / across) as i32, place % across);
            *stop = blocked.rows().word(y, index);
            let is_corner = |&bit: &usize| {
                graph.mode.is_corner(blocked.around(LocalCell::new((index * 64 + bit) as i32, y)))
            };
            let subgoals = set_bits(!*stop).filter(is_corner).fold(0, |word, bit| word | 1 << bit);
            *stop |= subgoals;
            words[place] = (subgoals, count);
            count += u64::count_ones(subgoals);
        }
        let (grid, stops) = (graph.grid.clone(), BitGrid::from_rows(size, &stops)?);
        Ok(Self { grid, mode: graph.mode, stops, across, words, count: count as usize })
    }

    pub fn grid_graph(&self) -> GridGraph<'_> {
        GridGraph { grid: &self.grid, mode: self.mode }
    }

    pub fn count(&self) -> usize {
        self.count
    }

    /// In the order of their numbers.
    pub fn cells(&self) -> impl Iterator<Item = LocalCell> {
        self.words.iter().enumerate().flat_map(|(place, &(word, _))| {
            let (y, left) = (place / self.across, place % self.across * 64);
            set_bits(word).map(move |bit| LocalCell::new((left + bit) as i32, y as i32))
        })
    }

    /// The number of the corner at `cell`, which may lie just outside the grid.
    #[inline(always)]
    pub fn number(&self, cell: LocalCell) -> Option<u32> {
        let x = cell.x as usize;
        let place = (cell.y as usize).wrapping_mul(self.across).wrapping_add(x / 64);
        let &(word, before) = self.words.get(place).filter(|_| x < self.across * 64)?;
        (word >> (x % 64) & 1 != 0).then(|| before + (word & up_to(x % 64)).count_ones() - 1)
    }

    /// The corners through which an open cell joins the graph: itself, or those of a sweep.
    #[inline]
    pub fn connect(&self, cell: LocalCell, mut found: impl FnMut(u32, LocalCell)) {
        match self.number(cell) {
            Some(subgoal) => found(subgoal, LocalCell::default()),
            None => self.sweep(cell, found),
        }
    }

    /// Gives the number and offset of each corner to which every shortest way from `origin` is
    /// open and passes no other corner. Any other corner is as near by way of one of these.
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
            let mut most = sides.map(|side| room[Direction::of(side).index()]);
            let mut cell = origin;
            loop {
                if self.stops.get(cell + step) {
                    if direction.is_diagonal() {
                        found(cell + step);
                    }
                    break;
                }
                cell = cell + step;
                for (side, most) in sides.into_iter().zip(&mut most) {
                    *most = self.branch(cell, side, *most, found);
                }
                if !self.mode.steps(blocked.around(cell)).contains(direction) {
                    break;
                }
            }
        }
    }

    /// The free cells beyond `from`, up to `most`. A stop within that reach goes to `found`.
    #[inline(always)]
    fn branch(
        &self,
        from: LocalCell,
        step: LocalCell,
        most: i32,
        found: &mut impl FnMut(LocalCell),
    ) -> i32 {
        let clear = self.stops.clear_run(from, step, most);
        if clear < most {
            found(from + step * (clear + 1));
        }
        clear.min(most)
    }

    pub fn bytes(&self) -> usize {
        self.words.len() * (16 + 2 * 8)
    }
}
