//! The jumps of jump point search (JPS), and the table of its nodes.
//!
//! JPS follows only canonical routes, and queues only the cells where a route is forced to turn. The
//! cells along a trunk are not queued, so a node's parent is one trunk and one branch away. See
//! `movement/canonical.rs` for those terms.

use crate::bake::JumpTable;
use crate::geometry::{DiagonalCost, Direction, Directions, LocalCell, LocalPlace};
use crate::grid::{BitGrid, TILE_CELLS};
use crate::movement::{Forced, LONGEST_BRANCH, scan_within};
use crate::scratch::Pages;
use crate::{DiagonalMode, Result};

/// A longer trunk is queued, and continues when it is expanded. This limits the time of a step, and
/// avoids most of the work on trunks that lead away from the goal.
const MAX_TRUNK: i32 = 16;

/// The `arrival` of the start, and of a node that was reached by a link.
pub(super) const NO_STEP: u8 = 8;

#[derive(Clone, Copy, bytemuck::Zeroable)]
pub(super) struct JumpPoint {
    pub g: f64,
    pub cell: LocalCell,
    pub parent: u32,
    pub floor: u8,
    /// The index of the direction of the last step.
    pub arrival: u8,
    pub is_open: bool,
}

impl JumpPoint {
    #[inline(always)]
    pub fn new(place: LocalPlace, g: f64, parent: u32, arrival: u8) -> Self {
        Self { g, cell: place.cell, parent, floor: place.floor as u8, arrival, is_open: true }
    }

    #[inline(always)]
    pub fn place(&self) -> LocalPlace {
        LocalPlace { cell: self.cell, floor: self.floor.into() }
    }

    /// The directions in which a canonical route may go on.
    #[inline(always)]
    pub fn onward(&self, blocked: &BitGrid, mode: DiagonalMode) -> Directions {
        match self.arrival {
            NO_STEP => mode.steps(blocked.around(self.cell)),
            arrival => {
                mode.onward(blocked.around(self.cell), Direction::from_index(arrival.into()))
            }
        }
    }
}

/// The nodes of a search. Its table of tiles gives each cell a number, and each node has an id.
#[derive(Default)]
pub(super) struct JumpPoints {
    /// For each cell number, `first_tag` plus its node's id. Tags only rise from search to search, so
    /// they need no clearing.
    pub tags: Pages<u32>,
    first_tag: u32,
    pub by_id: Pages<JumpPoint>,
    pub count: u32,
}

impl JumpPoints {
    pub fn clear(&mut self) {
        self.first_tag += std::mem::take(&mut self.count) + 1;
        if self.first_tag > u32::MAX / 2 {
            (self.tags, self.first_tag) = (Pages::default(), 1);
        }
    }

    /// Keeps a point if it is the cheapest so far for its cell, and then returns its id.
    #[inline(always)]
    pub fn improve(&mut self, number: usize, point: JumpPoint) -> Result<Option<u32>> {
        let tag = &mut self.tags[number];
        let mut id = tag.wrapping_sub(self.first_tag);
        if id >= self.count {
            id = self.count;
            self.by_id.reach(id as usize)?[id as usize % TILE_CELLS] = point;
            *tag = self.first_tag + id;
            self.count += 1;
        } else if point.g < self.by_id[id as usize].g {
            self.by_id[id as usize] = point;
        } else {
            return Ok(None);
        }
        Ok(Some(id))
    }

    /// Closes a node, and returns it if it was open.
    #[inline(always)]
    pub fn close(&mut self, id: u32) -> Option<JumpPoint> {
        let point = &mut self.by_id[id as usize];
        std::mem::take(&mut point.is_open).then_some(*point)
    }

    pub fn id(&self, number: usize) -> Option<u32> {
        Some(self.tags[number].wrapping_sub(self.first_tag)).filter(|&id| id < self.count)
    }

    pub fn get(&self, number: usize) -> Option<JumpPoint> {
        self.id(number).map(|id| self.by_id[id as usize])
    }

    pub fn places(&self) -> Vec<LocalPlace> {
        (0..self.count as usize).map(|id| self.by_id[id].place()).collect()
    }

    pub fn bytes(&self) -> usize {
        self.tags.bytes() + self.by_id.bytes()
    }
}

/// What a search does with the jumps out of one node.
pub(super) trait Landing {
    /// Whether a jump must end on this cell although no obstacle forces a turn there.
    fn must_stop(&mut self, cell: LocalCell) -> Result<bool>;

    /// The distance to the first such cell among the `length` cells beyond `from`.
    fn first_stop(&mut self, from: LocalCell, step: LocalCell, length: i32) -> Result<Option<i32>>;

    /// Takes the end of a jump. `is_stop` is false if the jump was cut short for its length.
    fn land<const MODE: usize>(
        &mut self,
        cell: LocalCell,
        g: f64,
        arrival: Direction,
        is_stop: bool,
    ) -> Result<()>;
}

/// The jumps out of one node.
pub(super) struct Jumps<'a, S, const MODE: usize> {
    pub search: S,
    pub blocked: &'a BitGrid,
    pub diagonal: DiagonalCost,
    pub table: Option<&'a JumpTable>,
}

impl<S: Landing, const MODE: usize> Jumps<'_, S, MODE> {
    const MODE: DiagonalMode = DiagonalMode::ALL[MODE];

    /// Jumps in each of these directions. The first step of each must be allowed.
    #[inline(always)]
    pub fn from(&mut self, cell: LocalCell, g: f64, directions: Directions) -> Result<()> {
        for direction in directions {
            match direction.index() {
                0 => self.follow::<0, -1>(cell, g),
                1 => self.follow::<1, 0>(cell, g),
                2 => self.follow::<0, 1>(cell, g),
                3 => self.follow::<-1, 0>(cell, g),
                4 => self.follow::<-1, -1>(cell, g),
                5 => self.follow::<1, -1>(cell, g),
                6 => self.follow::<1, 1>(cell, g),
                _ => self.follow::<-1, 1>(cell, g),
            }?;
        }
        Ok(())
    }

    /// Jumps in one direction. The first step is known to be allowed.
    #[inline(always)]
    fn follow<const DX: i32, const DY: i32>(
        &mut self,
        mut cell: LocalCell,
        mut g: f64,
    ) -> Result<()> {
        let (step, direction) =
            const { (LocalCell::new(DX, DY), Direction::of(LocalCell::new(DX, DY))) };
        let Some([one_side, other_side]) = Self::MODE.branches(step) else {
            return self.branch(cell, g, step).map(drop);
        };
        for walked in 1.. {
            cell = cell + step;
            g += self.diagonal.step_cost(1.0, direction.is_diagonal());
            let blocked = self.blocked;
            let around = || blocked.around(cell);
            let is_forced = Self::MODE.forced() == Forced::Ahead
                && Self::MODE.forced_turns(around(), direction).0 != 0;
            let is_stop = is_forced || self.search.must_stop(cell)?;
            if is_stop || walked == MAX_TRUNK {
                return self.search.land::<MODE>(cell, g, direction, is_stop);
            }
            let has_flanks = self.branch(cell, g, one_side)? & self.branch(cell, g, other_side)?;
            let goes_on = match Self::MODE {
                DiagonalMode::OnlyIfNoObstacles => has_flanks && !self.blocked.get(cell + step),
                mode => mode.steps(around()).contains(direction),
            };
            if !goes_on {
                break;
            }
        }
        Ok(())
    }

    /// Scans one branch for a jump point. Returns whether its first cell is open.
    #[inline(always)]
    fn branch(&mut self, from: LocalCell, g: f64, step: LocalCell) -> Result<bool> {
        let stop = match self.table {
            Some(table) => table.stop(from, step),
            None => {
                scan_within(self.blocked, from + step, step, Self::MODE.forced(), LONGEST_BRANCH)
            }
        };
        let mut length = stop.distance + i32::from(!stop.is_wall);
        match self.search.first_stop(from, step, length)? {
            Some(distance) => length = distance,
            None if stop.is_wall => return Ok(length > 0),
            None => {}
        }
        self.search
            .land::<MODE>(from + step * length, g + f64::from(length), Direction::of(step), true)
            .map(|()| true)
    }
}
