//! Applies an agent's rules to a window of a map.

use std::ops::Range;
use std::sync::Arc;

use super::changes::Source;
use super::raster::{BLOCKED, CROSSES, OFF_MAP, Raster, STOPS, WALL};
use super::stencil::Stencil;
use super::{Agent, Mover, Patch, Profile};
use crate::geometry::{Lattice, Spot, Window};
use crate::grid::{CROSSING, EDGES, STOP, TILE, edge_bit, place_in_tile};
use crate::map::State;
use crate::{Error, Result, memory};

#[derive(Clone)]
pub(super) struct Painter {
    pub source: Source,
    pub mover: Mover,
    pub lattice: Lattice,
    stencil: Arc<Stencil>,
}

/// The whole cells between an agent and the nearest wall, if it fits there at all.
pub(crate) fn clearance(state: &State, profile: &Profile, spot: Spot) -> Result<Option<u8>> {
    let mut profile = profile.clone();
    // Each try costs about the square of its distance, and most cells are near a wall.
    for distance in [2, 8, Agent::MAX_WALL_DISTANCE] {
        (profile.wall_distance, profile.wall_cost) = (distance, 0.0);
        let painter = Painter::new(state, Mover::of(profile.clone()));
        let raster = painter.bodies(&spot.window(), 0)?;
        match (raster.flags[raster.index(spot)] & BLOCKED, raster.shortfalls[raster.index(spot)]) {
            (BLOCKED, _) => return Ok(None),
            (_, 0) => {}
            (_, shortfall) => return Ok(Some(distance - shortfall as u8)),
        }
    }
    Ok(Some(Agent::MAX_WALL_DISTANCE))
}

impl Painter {
    pub fn new(state: &State, mover: Mover) -> Self {
        let lattice = state.lattice();
        let stencil = Arc::new(Stencil::new(&lattice, mover.profile()));
        Self { source: Source::of(state), mover, lattice, stencil }
    }

    /// The same for a later state of the same shape.
    pub fn moved_on(&self, state: &State) -> Self {
        let Self { mover, lattice, stencil, .. } = self;
        Self {
            source: Source::of(state),
            mover: mover.clone(),
            lattice: *lattice,
            stencil: stencil.clone(),
        }
    }

    /// How far away a cell can be and still bear on another's price.
    pub fn price_reach(&self) -> i32 {
        if self.mover.profile().has_body() { self.body_reach() } else { 0 }
    }

    /// The same for its footing.
    pub fn step_reach(&self) -> i32 {
        self.body_reach() + self.lattice.reach
    }

    fn body_reach(&self) -> i32 {
        let profile = self.mover.profile();
        self.stencil.reach
            + self.lattice.reach
                * (i32::from(profile.has_travel_modes()) + i32::from(profile.has_body()))
    }

    /// The prices in a window, row by row.
    pub fn prices(&self, window: &Window) -> Result<Vec<f32>> {
        let raster = match self.mover.profile().has_body() {
            true => self.bodies(window, 0)?,
            false => self.read(window.clone())?,
        };
        memory::collect(window.spots().map(|spot| raster.price(raster.index(spot))))
    }

    /// `part` is all of a tile that is on the map.
    pub fn patch(&self, part: &Window) -> Result<triomphe::Arc<Patch>> {
        let raster = self.bodies(part, self.lattice.reach)?;
        let steps = raster.steps(self.step_reach(), self.source.mode, self.mover.profile())?;
        let mut patch = Patch { prices: [f32::INFINITY; _], steps: [0; _], travel_modes: [0; _] };
        for first in part.rows.clone().map(|y| Spot::new(part.columns.start, y)) {
            let (to, from, count) = (place_in_tile(first), raster.index(first), part.columns.len());
            patch.steps[to..][..count].copy_from_slice(&steps[from..][..count]);
            patch.travel_modes[to..][..count]
                .copy_from_slice(&raster.travel_modes[from..][..count]);
            (patch.prices[to..][..count].iter_mut().zip(from..))
                .for_each(|(price, at)| *price = raster.price(at));
        }
        triomphe::Arc::try_new(patch).map_err(|_| Error::OutOfMemory)
    }

    /// Flags and prices for the whole agent, right within `spare` of the window.
    fn bodies(&self, window: &Window, spare: i32) -> Result<Raster<'_>> {
        let (profile, margin) = (self.mover.profile(), self.body_reach());
        let mut raster = self.read(window.grown(margin + spare))?;
        if profile.has_travel_modes() {
            raster.bar_shores(profile.crossing_cost.is_finite())?;
        }
        if profile.has_body() {
            raster.find_thin_walls()?;
            raster.fit_body(margin, &self.stencil, profile)?;
        }
        Ok(raster)
    }

    /// Each cell by itself.
    fn read(&self, area: Window) -> Result<Raster<'_>> {
        let (lattice, cells) = (&self.lattice, area.cells());
        let (flags, prices, travel_modes) =
            (memory::zeroed(cells)?, memory::zeroed(cells)?, memory::zeroed(cells)?);
        let mut raster = Raster {
            lattice,
            area: area.clone(),
            flags,
            prices,
            travel_modes,
            shortfalls: Vec::new(),
        };
        for y in area.rows {
            let mut x = area.columns.start;
            while x < area.columns.end {
                let index = raster.index(Spot::new(x, y));
                let Some(spot) = lattice.on_map(Spot::new(x, y)) else {
                    raster.flags[index] = BLOCKED | OFF_MAP;
                    x += 1;
                    continue;
                };
                let count = (area.columns.end - x)
                    .min(lattice.size.width - spot.x)
                    .min(TILE as i32 - spot.x % TILE as i32);
                self.read_run(&mut raster, spot, index..index + count as usize);
                x += count;
            }
        }
        Ok(raster)
    }

    /// Cells of one row of one tile.
    #[inline]
    fn read_run(&self, raster: &mut Raster, first: Spot, run: Range<usize>) {
        let (Source { grid, overlay, .. }, profile) = (&self.source, self.mover.profile());
        let within = place_in_tile(first)..place_in_tile(first) + run.len();
        let weights = &grid.weights().tile_at(first)[within.clone()];
        let terrain = &overlay.terrain.tile_at(first)[within.clone()];
        let [layers, marks] =
            [&overlay.layers, &overlay.marks].map(|plane| &plane.tile_at(first)[within.clone()]);
        let walls = grid.blocked().rows().trio(first.y).upward_from(first.x)[1];
        let (flags, prices) = (&mut raster.flags[run.clone()], &mut raster.prices[run.clone()]);
        for (x, mode) in raster.travel_modes[run].iter_mut().enumerate() {
            let cost = profile.terrain_cost(terrain[x]);
            flags[x] = (((walls >> x) as u16 & 1) * (WALL | BLOCKED))
                | (u16::from(cost == f32::INFINITY) * BLOCKED);
            (prices[x], *mode) = (weights[x] * cost, profile.travel_mode(terrain[x]));
            if layers[x] | marks[x] != 0 {
                prices[x] += profile.layer_cost(layers[x] & profile.dear_layers());
                flags[x] |= self.flags_of(first + Spot::new(x as i32, 0), layers[x], marks[x]);
            }
        }
    }

    fn flags_of(&self, spot: Spot, layers: u32, marks: u32) -> u16 {
        let (profile, offsets) =
            (self.mover.profile(), &self.lattice.offsets[self.lattice.parity(spot)]);
        let barred =
            |index: usize| u16::from(marks & EDGES & edge_bit(offsets[index]) != 0) << index;
        let flag = |flag: u16, bits: u32| if bits != 0 { flag } else { 0 };
        flag(BLOCKED, layers & profile.blocking_layers())
            | flag(STOPS, layers & profile.stopping_layers | marks & STOP)
            | flag(CROSSES, marks & CROSSING)
            | (0..8).map(barred).sum::<u16>()
    }
}
