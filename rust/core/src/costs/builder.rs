//! Applies an agent's rules to a window of a map.

use std::ops::Range;
use std::sync::Arc;

use super::changes::CostInputs;
use super::raster::{BLOCKED, CROSSES, OFF_MAP, Raster, STOPS, WALL};
use super::stencil::Stencil;
use super::{CostTile, MapRef};
use crate::agent::{Agent, CostProfile, MoveRules};
use crate::base::memory;
use crate::geometry::{Lattice, LocalCell, Window};
use crate::grid::{CROSSING, EDGES, STOP, TILE, edge_bit, index_in_tile};
use crate::{Error, Result};

#[derive(Clone)]
pub(super) struct CostTileBuilder {
    pub inputs: CostInputs,
    pub rules: MoveRules,
    pub lattice: Lattice,
    stencil: Arc<Stencil>,
}

/// The number of cells between an agent and the nearest wall, or `None` if the agent does not fit.
pub(crate) fn clearance(map: MapRef, profile: &CostProfile, cell: LocalCell) -> Result<Option<u8>> {
    let mut profile = profile.clone();
    // Each try costs about the square of its distance, and most cells are near a wall.
    for distance in [2, 8, Agent::MAX_WALL_DISTANCE] {
        (profile.wall_distance, profile.wall_cost) = (distance, 0.0);
        let builder = CostTileBuilder::new(map, MoveRules::of(profile.clone()));
        let raster = builder.rasterize(&cell.window(), 0)?;
        match (raster.flags[raster.index(cell)] & BLOCKED, raster.shortfalls[raster.index(cell)]) {
            (BLOCKED, _) => return Ok(None),
            (_, 0) => {}
            (_, shortfall) => return Ok(Some(distance - shortfall as u8)),
        }
    }
    Ok(Some(Agent::MAX_WALL_DISTANCE))
}

impl CostTileBuilder {
    pub fn new(map: MapRef, rules: MoveRules) -> Self {
        let lattice = map.lattice();
        let stencil = Arc::new(Stencil::new(&lattice, rules.profile()));
        Self { inputs: CostInputs::of(map), rules, lattice, stencil }
    }

    /// Returns a builder for a later state of the map, which must have the same shape.
    pub fn for_state(&self, map: MapRef) -> Self {
        let (rules, stencil) = (self.rules.clone(), self.stencil.clone());
        Self { inputs: CostInputs::of(map), rules, stencil, ..*self }
    }

    /// The greatest distance at which one cell can affect the weight of another.
    pub fn weight_reach(&self) -> i32 {
        if self.rules.profile().has_body() { self.body_reach() } else { 0 }
    }

    /// The greatest distance at which one cell can affect the weight or exits of another.
    pub fn step_reach(&self) -> i32 {
        self.body_reach() + self.lattice.reach
    }

    fn body_reach(&self) -> i32 {
        let profile = self.rules.profile();
        self.stencil.reach
            + self.lattice.reach
                * (i32::from(profile.has_travel_modes()) + i32::from(profile.has_body()))
    }

    /// The agent's weights in a window, row by row.
    pub fn weights(&self, window: &Window) -> Result<Vec<f32>> {
        let raster = match self.rules.profile().has_body() {
            true => self.rasterize(window, 0)?,
            false => self.read(window.clone())?,
        };
        memory::collect(window.cells().map(|cell| raster.weight(raster.index(cell))))
    }

    /// Builds one tile. `part` is the part of the tile that lies on the map.
    pub fn cost_tile(&self, part: &Window) -> Result<triomphe::Arc<CostTile>> {
        let raster = self.rasterize(part, self.lattice.reach)?;
        let steps = raster.steps(self.step_reach(), self.inputs.mode, self.rules.profile())?;
        let mut tile =
            CostTile { weights: [f32::INFINITY; _], steps: [0; _], travel_modes: [0; _] };
        for first in part.rows.clone().map(|y| LocalCell::new(part.columns.start, y)) {
            let (to, from, count) = (index_in_tile(first), raster.index(first), part.columns.len());
            tile.steps[to..][..count].copy_from_slice(&steps[from..][..count]);
            tile.travel_modes[to..][..count].copy_from_slice(&raster.travel_modes[from..][..count]);
            (tile.weights[to..][..count].iter_mut().zip(from..))
                .for_each(|(weight, at)| *weight = raster.weight(at));
        }
        triomphe::Arc::try_new(tile).map_err(|_| Error::OutOfMemory)
    }

    /// Computes flags and weights for the agent's whole body. They are valid up to `padding` cells
    /// outside the window.
    fn rasterize(&self, window: &Window, padding: i32) -> Result<Raster<'_>> {
        let (profile, margin) = (self.rules.profile(), self.body_reach());
        let mut raster = self.read(window.grown(margin + padding))?;
        if profile.has_travel_modes() {
            raster.separate_travel_modes(profile.crossing_cost.is_finite())?;
        }
        if profile.has_body() {
            raster.find_thin_walls()?;
            raster.fit_body(margin, &self.stencil, profile)?;
        }
        Ok(raster)
    }

    /// Reads the flags and weight of each cell, without regard to its neighbours.
    fn read(&self, window: Window) -> Result<Raster<'_>> {
        let (lattice, cells) = (&self.lattice, window.area());
        let (flags, weights, travel_modes) =
            (memory::zeroed(cells)?, memory::zeroed(cells)?, memory::zeroed(cells)?);
        let mut raster = Raster {
            lattice,
            window: window.clone(),
            flags,
            weights,
            travel_modes,
            shortfalls: Vec::new(),
        };
        for y in window.rows {
            let mut x = window.columns.start;
            while x < window.columns.end {
                let index = raster.index(LocalCell::new(x, y));
                let Some(cell) = lattice.on_map(LocalCell::new(x, y)) else {
                    raster.flags[index] = BLOCKED | OFF_MAP;
                    x += 1;
                    continue;
                };
                let count = (window.columns.end - x)
                    .min(lattice.size.width - cell.x)
                    .min(TILE as i32 - cell.x % TILE as i32);
                self.read_run(&mut raster, cell, index..index + count as usize);
                x += count;
            }
        }
        Ok(raster)
    }

    /// Reads a run of cells from one row of one tile.
    #[inline]
    fn read_run(&self, raster: &mut Raster, first: LocalCell, run: Range<usize>) {
        let (CostInputs { grid, overlay, .. }, profile) = (&self.inputs, self.rules.profile());
        let within = index_in_tile(first)..index_in_tile(first) + run.len();
        let map_weights = &grid.weights().tile_at(first)[within.clone()];
        let terrain = &overlay.terrain.tile_at(first)[within.clone()];
        let [layers, marks] =
            [&overlay.layers, &overlay.marks].map(|plane| &plane.tile_at(first)[within.clone()]);
        let walls = grid.blocked().rows().three_lines(first.y).upward_from(first.x)[1];
        let (flags, weights) = (&mut raster.flags[run.clone()], &mut raster.weights[run.clone()]);
        for (x, mode) in raster.travel_modes[run].iter_mut().enumerate() {
            let cost = profile.terrain_cost(terrain[x]);
            flags[x] = (((walls >> x) as u16 & 1) * (WALL | BLOCKED))
                | (u16::from(cost == f32::INFINITY) * BLOCKED);
            (weights[x], *mode) = (map_weights[x] * cost, profile.travel_mode(terrain[x]));
            if layers[x] | marks[x] != 0 {
                weights[x] += profile.layer_cost(layers[x] & profile.costly_layers());
                flags[x] |= self.flags_of(first + LocalCell::new(x as i32, 0), layers[x], marks[x]);
            }
        }
    }

    fn flags_of(&self, cell: LocalCell, layers: u32, marks: u32) -> u16 {
        let (profile, offsets) =
            (self.rules.profile(), &self.lattice.offsets[self.lattice.parity(cell)]);
        let barred =
            |index: usize| u16::from(marks & EDGES & edge_bit(offsets[index]) != 0) << index;
        let flag = |flag: u16, bits: u32| if bits != 0 { flag } else { 0 };
        flag(BLOCKED, layers & profile.blocking_layers())
            | flag(STOPS, layers & profile.stopping_layers | marks & STOP)
            | flag(CROSSES, marks & CROSSING)
            | (0..8).map(barred).sum::<u16>()
    }
}
