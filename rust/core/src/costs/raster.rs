//! Applies the rules that depend on more than one cell, such as travel modes and diagonal steps.
//!
//! The flags of a window and its margin lie in one flat array, and each rule is a pass over that
//! array at fixed offsets. A pass also writes into the margin, but those values are never used.

use std::ops::Range;

use crate::agent::CostProfile;
use crate::base::memory;
use crate::geometry::{Direction, Directions, Lattice, LocalCell, Window};
use crate::{DiagonalMode, Result};

/// A bit for each direction in which the step out of a cell is barred.
pub(super) const OUT: u16 = 0xFF;
pub(super) const BLOCKED: u16 = 1 << 8;
/// The cell is solid or has an infinite weight. For an agent that digs, it need not be blocked.
pub(super) const WALL: u16 = 1 << 9;
pub(super) const STOPS: u16 = 1 << 10;
pub(super) const CROSSES: u16 = 1 << 11;
pub(super) const OFF_MAP: u16 = 1 << 12;

/// The flag for an edge that is barred both ways, on one of the [`wall_sides`].
pub(super) const fn thin_wall(index: usize) -> u16 {
    1 << (13 + index)
}

pub(super) const ANY_THIN_WALL: u16 = thin_wall(0) | thin_wall(1) | thin_wall(2);

/// One side from each pair of opposite sides. A thin wall is flagged on the cell that has the wall
/// on one of these sides.
pub(super) fn wall_sides(lattice: &Lattice) -> impl Iterator<Item = (usize, Direction)> + use<> {
    let count = if lattice.is_hex() { 3 } else { 2 };
    [1, 2, 7].map(Direction::from_index).into_iter().take(count).enumerate()
}

pub(super) struct Raster<'a> {
    pub lattice: &'a Lattice,
    pub window: Window,
    pub flags: Vec<u16>,
    pub travel_modes: Vec<u8>,
    /// By how many cells the agent is too close to a wall, unless no wall is near.
    pub shortfalls: Option<Vec<u16>>,
}

/// One pass over the cells of one parity, or over all of them.
struct Pass {
    parity: usize,
    cells: Range<usize>,
    stride: isize,
}

impl Pass {
    /// The values that lie at an offset from those cells.
    #[inline]
    fn at<'a, T>(&self, values: &'a [T], offsets: [LocalCell; 2]) -> &'a [T] {
        let shift = offsets[self.parity].y as isize * self.stride + offsets[self.parity].x as isize;
        &values[self.cells.start.wrapping_add_signed(shift)..][..self.cells.len()]
    }
}

const HERE: [LocalCell; 2] = [LocalCell::new(0, 0); 2];

impl Raster<'_> {
    #[inline]
    pub fn index(&self, cell: LocalCell) -> usize {
        let within = cell - self.window.corner();
        within.y as usize * self.window.columns.len() + within.x as usize
    }

    fn toward(&self, direction: Direction) -> [LocalCell; 2] {
        self.lattice.offsets.map(|offsets| offsets[direction.index()])
    }

    /// Computes a value for each cell, starting from 0, with a rule that reads its neighbours.
    fn pass(&self, rule: impl Fn(&Pass, &mut [u16])) -> Result<Vec<u16>> {
        let (stride, count) = (self.window.columns.len(), self.flags.len());
        let skipped = self.lattice.reach as usize * (stride + 1);
        let run = |parity: usize| -> Result<Vec<u16>> {
            let (mut values, cells) = (memory::zeroed(count)?, skipped..count - skipped);
            rule(
                &Pass { parity, cells: cells.clone(), stride: stride as isize },
                &mut values[cells],
            );
            Ok(values)
        };
        let mut values = run(0)?;
        if let Some(axis) = self.lattice.tiling().staggered_axis() {
            let (odd, Window { columns, rows }) = (run(1)?, &self.window);
            for ((row, odd), y) in
                values.chunks_mut(stride).zip(odd.chunks(stride)).zip(rows.clone())
            {
                if axis == 0 {
                    let pairs = row.iter_mut().zip(odd).zip(columns.clone());
                    pairs.for_each(|((value, &odd), x)| {
                        *value = if x & 1 == 0 { *value } else { odd }
                    });
                } else if y & 1 != 0 {
                    row.copy_from_slice(odd);
                }
            }
        }
        Ok(values)
    }

    fn add_flags(&mut self, more: Vec<u16>) {
        self.flags.iter_mut().zip(more).for_each(|(flags, more)| *flags |= more);
    }

    /// Puts a thin wall between cells of different travel modes, except beside a crossing.
    pub fn separate_travel_modes(&mut self, may_cross: bool) -> Result<()> {
        let passes = OFF_MAP | if may_cross { CROSSES } else { 0 };
        let borders = self.pass(|pass, borders| {
            for direction in self.lattice.directions {
                let [flags, next_flags] =
                    [HERE, self.toward(direction)].map(|to| pass.at(&self.flags, to));
                let [modes, next_modes] =
                    [HERE, self.toward(direction)].map(|to| pass.at(&self.travel_modes, to));
                for (at, borders) in borders.iter_mut().enumerate() {
                    let is_barred = (modes[at] != next_modes[at])
                        & ((flags[at] | next_flags[at]) & passes == 0);
                    *borders |= u16::from(is_barred) << direction.index();
                }
            }
        })?;
        self.add_flags(borders);
        Ok(())
    }

    pub fn find_thin_walls(&mut self) -> Result<()> {
        if self.flags.iter().fold(0, |present, flags| present | flags) & OUT == 0 {
            return Ok(());
        }
        let walls = self.pass(|pass, walls| {
            for (index, side) in wall_sides(self.lattice) {
                let [here, there] = [HERE, self.toward(side)].map(|to| pass.at(&self.flags, to));
                for ((walls, here), there) in walls.iter_mut().zip(here).zip(there) {
                    *walls |= (here >> side.index() & there >> side.opposite().index() & 1)
                        * thin_wall(index);
                }
            }
        })?;
        self.add_flags(walls);
        Ok(())
    }

    /// Computes the values of [`CostTile::steps`](super::CostTile::steps). Diagonal steps read what
    /// they pass from `corners`, which has at least the raster's own flags.
    pub fn steps(
        &self,
        corners: &[u16],
        mode: DiagonalMode,
        profile: &CostProfile,
    ) -> Result<Vec<u16>> {
        self.pass(|pass, steps| {
            let here = pass.at(&self.flags, HERE);
            let possible = u16::from(
                if mode == DiagonalMode::Never {
                    self.lattice.sides()
                } else {
                    self.lattice.directions
                }
                .0,
            );
            steps
                .iter_mut()
                .zip(here)
                .for_each(|(steps, flags)| *steps = !flags & possible | flags & STOPS);
            for diagonal in
                Directions(possible as u8).filter(|&step| self.lattice.is_diagonal(step))
            {
                // A diagonal passes between two routes of two straight steps each.
                let LocalCell { x, y } = diagonal.offset();
                let [a, b] = [LocalCell::new(x, 0), LocalCell::new(0, y)].map(Direction::of);
                let [by_a, by_b] = [a, b].map(|side| pass.at(corners, self.toward(side)));
                let here = pass.at(corners, HERE);
                for (((steps, here), by_a), by_b) in steps.iter_mut().zip(here).zip(by_a).zip(by_b)
                {
                    let walled = [
                        here >> a.index() | by_a >> b.index(),
                        here >> b.index() | by_b >> a.index(),
                    ];
                    let in_the_way = |flags: &u16| (flags / BLOCKED) | (flags / WALL);
                    let closed = [walled[0] | in_the_way(by_a), walled[1] | in_the_way(by_b)];
                    let is_barred = match mode {
                        DiagonalMode::Always => closed[0] & closed[1] & (walled[0] | walled[1]),
                        DiagonalMode::AtLeastOneWalkable => closed[0] & closed[1],
                        _ => closed[0] | closed[1],
                    };
                    *steps &= !((is_barred & 1) << diagonal.index());
                }
            }
            for direction in self.lattice.directions.filter(|_| profile.has_travel_modes()) {
                let [modes, next] =
                    [HERE, self.toward(direction)].map(|to| pass.at(&self.travel_modes, to));
                (steps.iter_mut().zip(modes).zip(next))
                    .for_each(|((steps, a), b)| *steps |= u16::from(a != b) * CROSSES);
            }
        })
    }
}
