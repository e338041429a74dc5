//! Follows routes and straight lines over ground of one weight.

use std::sync::OnceLock;

use super::DigitalLine;
use super::cell_cache::TileCache;
use super::flood::Flood;
use super::labels::FAR;
use crate::Result;
use crate::costs::CostTile;
use crate::geometry::{Direction, Lattice, LocalCell, LocalPlace, Window};
use crate::grid::{index_in_tile, tile_window};

/// For each tile, whether all its cells have one weight, no special rule, and all four side exits.
pub(super) type UniformTiles = TileCache<bool>;

/// Moves over open cells that have one weight and no special rule. It never crosses a seam.
#[derive(Clone)]
pub(super) struct Walker<'a> {
    flood: &'a Flood,
    uniform_tiles: &'a UniformTiles,
    lattice: &'a Lattice,
    weight: f32,
    has_bounds: bool,
    pub place: LocalPlace,
    /// The tile that holds `place`, and its cells.
    tile: &'a CostTile,
    window: Window,
    /// Whether the tile is uniform, so that one leap can cross it.
    may_leap: bool,
}

fn is_uniform(tile: &CostTile) -> bool {
    const SIDES: u16 = 0b1111;
    let mut rows = tile.weights.chunks(64).zip(tile.steps.chunks(64));
    // The tests within a row do not branch, so that they are vectorised.
    rows.all(|(weights, steps)| {
        weights.iter().fold(true, |all, &weight| all & (weight == tile.weights[0]))
            & steps.iter().fold(true, |all, &steps| all & (steps & (0xFF00 | SIDES) == SIDES))
    })
}

impl<'a> Walker<'a> {
    pub fn new(
        flood: &'a Flood,
        uniform_tiles: &'a UniformTiles,
        place: LocalPlace,
        weight: f32,
    ) -> Result<Self> {
        let costs = flood.graph.costs(place.floor);
        let (lattice, tile) = (costs.lattice(), costs.cost_tile(place.cell)?);
        let (window, has_bounds) =
            (tile_window(place.cell, lattice.size), flood.graph.rules.has_bounds());
        let is_uniform = |slot: &OnceLock<bool>| *slot.get_or_init(|| is_uniform(tile));
        let may_leap = !has_bounds
            && lattice.tiling().is_square_like()
            && tile.weights[0] == weight
            && uniform_tiles.get(flood, place).is_some_and(|(slot, _)| is_uniform(slot));
        Ok(Self {
            flood,
            uniform_tiles,
            lattice,
            weight,
            has_bounds,
            place,
            tile,
            window,
            may_leap,
        })
    }

    /// Takes one step, or returns false and stays.
    #[inline(always)]
    fn step(&mut self, direction: Direction) -> Result<bool> {
        let next = self.place.at(self.lattice.beside(self.place.cell, direction));
        if self.tile.steps[index_in_tile(self.place.cell)] >> direction.index() & 1 == 0 {
            return Ok(false);
        } else if !self.window.contains(next.cell) {
            return self.enter_tile(next);
        }
        let is_allowed = self.may_enter(next);
        self.place = if is_allowed { next } else { self.place };
        Ok(is_allowed)
    }

    #[inline(never)]
    fn enter_tile(&mut self, place: LocalPlace) -> Result<bool> {
        if !self.lattice.size.contains(place.cell) {
            return Ok(false);
        }
        let moved = Self::new(self.flood, self.uniform_tiles, place, self.weight)?;
        let is_allowed = moved.may_enter(place);
        if is_allowed {
            *self = moved;
        }
        Ok(is_allowed)
    }

    #[inline(always)]
    fn may_enter(&self, place: LocalPlace) -> bool {
        let index = index_in_tile(place.cell);
        self.tile.weights[index] == self.weight
            && self.tile.steps[index] <= 0xFF
            && (!self.has_bounds || self.flood.graph.allows(place))
    }

    /// How often a step can be taken before it leaves the tile.
    fn room(&self, direction: Direction) -> i32 {
        let along = |sign: i32, at: i32, span: &std::ops::Range<i32>| match sign {
            0 => i32::MAX,
            1 => span.end - 1 - at,
            _ => at - span.start,
        };
        let (step, cell) = (direction.offset(), self.place.cell);
        along(step.x, cell.x, &self.window.columns).min(along(step.y, cell.y, &self.window.rows))
    }

    /// Takes one step, and goes on for as long as that direction is on a cheapest route. Returns the
    /// number of steps, which is at most `most`.
    pub fn run(&mut self, direction: Direction, most: i32) -> Result<i32> {
        let (cost, labels) = (self.lattice.step_cost(self.weight, direction), &self.flood.labels);
        let (mut length, mut label) = (0, FAR);
        while length < most {
            let next = self.place.at(self.lattice.beside(self.place.cell, direction));
            let next_label =
                if self.lattice.size.contains(next.cell) { labels.get(next) } else { FAR };
            if next_label + cost > label || !self.step(direction)? {
                break;
            }
            (length, label) = (length + 1, next_label);
            if self.may_leap {
                let after = |steps| next.at(next.cell + direction.offset() * steps);
                let room = self.room(direction).min(most - length);
                let (mut good, mut bad, mut steps) = (0, room + 1, room);
                while steps > good {
                    // The labels were summed step by step, and so were rounded differently.
                    let is_good =
                        labels.get(after(steps)) + cost * f64::from(steps) <= label * (1.0 + 1e-12);
                    *if is_good { &mut good } else { &mut bad } = steps;
                    steps = good.midpoint(bad);
                }
                self.place = after(good);
                (length, label) = (length + good, labels.get(self.place));
            }
        }
        Ok(length)
    }

    /// Whether the walker could follow a line to the cell at an axial offset.
    pub fn sees(&self, offset: LocalCell) -> Result<bool> {
        let (mut walker, mut line) = (self.clone(), DigitalLine::new(self.lattice, offset, false));
        loop {
            if std::mem::take(&mut walker.may_leap) {
                let rooms = line.directions().map(|direction| walker.room(direction));
                walker.place.cell = walker.place.cell + line.skip_within(rooms);
            }
            let Some(direction) = line.next() else { return Ok(true) };
            if !walker.step(direction)? {
                return Ok(false);
            }
        }
    }
}
