//! Applies an agent's rules to a window of a map.

use std::ops::Range;
use std::sync::Arc;

use super::body::Body;
use super::changes::CostInputs;
use super::raster::{BLOCKED, CROSSES, OFF_MAP, Raster, STOPS, WALL};
use super::{CostTile, MapRef};
use crate::agent::{Agent, CostProfile, MoveRules};
use crate::base::bits::{set_bits, set_bits_of, up_to};
use crate::base::memory;
use crate::geometry::{Lattice, LocalCell, Window};
use crate::grid::{CROSSING, EDGES, STOP, TILE, Tile, Value, edge_bit, index_in_tile};
use crate::{Error, Result};

/// The flags of eight cells, for each byte of blocked cells.
static WALL_FLAGS: [[u16; 8]; 256] = {
    let (mut flags, mut at) = ([[0; 8]; 256], 0);
    while at < 256 * 8 {
        flags[at / 8][at % 8] = ((at / 8) >> (at % 8) & 1) as u16 * (WALL | BLOCKED);
        at += 1;
    }
    flags
};

#[derive(Clone)]
pub(super) struct CostTileBuilder {
    pub inputs: Arc<CostInputs>,
    pub rules: MoveRules,
    pub lattice: Lattice,
    pub body: Body,
}

/// The number of cells between an agent and the nearest wall, or `None` if the agent does not fit.
pub(crate) fn clearance(map: MapRef, profile: &CostProfile, cell: LocalCell) -> Result<Option<u8>> {
    let (mut profile, distance) = (profile.clone(), Agent::MAX_WALL_DISTANCE);
    (profile.wall_distance, profile.wall_cost) = (distance, 0.0);
    let builder = CostTileBuilder::new(map, MoveRules::of(profile));
    let Raster { flags, shortfalls, .. } = builder.rasterize(cell.window())?;
    Ok((flags[0] & BLOCKED == 0).then(|| distance - shortfalls.map_or(0, |all| all[0] as u8)))
}

fn allocate<T>(value: T) -> Result<triomphe::Arc<T>> {
    triomphe::Arc::try_new(value).map_err(|_| Error::OutOfMemory)
}

/// For each row of `part`, its indices in its tile and its indices in a raster.
fn rows_of(part: &Window, raster: &Raster) -> impl Iterator<Item = [Range<usize>; 2]> {
    let firsts = part.rows.clone().map(|y| LocalCell::new(part.columns.start, y));
    firsts.map(|first| {
        [index_in_tile(first), raster.index(first)].map(|at| at..at + part.columns.len())
    })
}

impl CostTileBuilder {
    pub fn new(map: MapRef, rules: MoveRules) -> Self {
        let lattice = map.lattice();
        let body = Body::new(&lattice, rules.profile());
        Self { inputs: Arc::new(CostInputs::of(map)), rules, lattice, body }
    }

    /// Returns a builder for an agent with the same size and wall distance.
    pub fn for_rules(&self, rules: MoveRules) -> Self {
        Self { inputs: self.inputs.clone(), rules, body: self.body.clone(), ..*self }
    }

    /// Returns windows that cover each cell that differs for this agent in `old`, or `None` if too
    /// much has changed.
    pub fn changes_since(&self, old: &CostInputs) -> Option<Vec<Window>> {
        old.changes(&self.inputs, self.rules.profile())
    }

    /// The greatest distance at which one cell can affect the weight of another.
    pub fn weight_reach(&self) -> i32 {
        if self.rules.profile().has_body() { self.body.reach() + self.margin() } else { 0 }
    }

    /// The greatest distance at which one cell can affect the weight or exits of another.
    pub fn step_reach(&self) -> i32 {
        self.body.reach() + self.margin() + self.lattice.reach
    }

    /// The number of extra cells that are read to find the thin walls in a window.
    fn margin(&self) -> i32 {
        let profile = self.rules.profile();
        self.lattice.reach * (i32::from(profile.has_travel_modes()) + i32::from(profile.has_body()))
    }

    /// The agent's weights in a window within one tile, row by row.
    pub fn weights(&self, part: &Window) -> Result<Vec<f32>> {
        let raster = match self.rules.profile().has_body() {
            true => self.rasterize(part.clone())?,
            false => self.read(part.clone())?,
        };
        let (tile, mut weights) = (self.weighed(part, &raster)?, Vec::new());
        weights.try_reserve_exact(part.area())?;
        rows_of(part, &raster).for_each(|[row, _]| weights.extend_from_slice(&tile.weights[row]));
        Ok(weights)
    }

    /// Builds one tile. `part` is the part of the tile that lies on the map.
    pub fn cost_tile(&self, part: &Window) -> Result<triomphe::Arc<CostTile>> {
        let (window, mode) = (part.grown(self.lattice.reach), self.inputs.mode);
        let raster = self.rasterize(window.clone())?;
        let limits = self.step_limits(&raster, &window)?;
        let corners =
            limits.as_ref().map(|limits| limits.bar_corners(&raster, mode)).transpose()?;
        let mut steps =
            raster.steps(corners.as_ref().unwrap_or(&raster.flags), mode, self.rules.profile())?;
        limits.inspect(|limits| limits.apply(&raster, &mut steps));
        let mut tile = self.weighed(part, &raster)?;
        for [to, from] in rows_of(part, &raster) {
            tile.steps[to.clone()].copy_from_slice(&steps[from.clone()]);
            tile.travel_modes[to].copy_from_slice(&raster.travel_modes[from]);
        }
        allocate(tile)
    }

    /// Builds one tile from the tile of an agent that has the same steps. The two share the tile if
    /// their weights are the same too.
    pub fn derived_tile(
        &self,
        part: &Window,
        base: &triomphe::Arc<CostTile>,
    ) -> Result<triomphe::Arc<CostTile>> {
        let mut tile = CostTile::clone(base);
        self.weigh(part, &mut tile);
        let is_same = bytemuck::bytes_of(&tile.weights) == bytemuck::bytes_of(&base.weights);
        if is_same { Ok(base.clone()) } else { allocate(tile) }
    }

    /// A tile that has the weights of `part`, and no steps yet.
    #[inline(always)]
    fn weighed(&self, part: &Window, raster: &Raster) -> Result<CostTile> {
        let (mut weights, mut shortfalls, mut dug) = ([f32::INFINITY; _], [0; _], [0; TILE]);
        for [to, from] in rows_of(part, raster) {
            if self.rules.profile().digs() {
                let add = |bits: u32, flags: &u16| bits << 1 | u32::from(flags & WALL != 0);
                let bits = raster.flags[from.clone()].iter().rfold(0, add);
                dug[to.start / TILE] = bits << (to.start % TILE);
            }
            for (weight, flags) in weights[to.clone()].iter_mut().zip(&raster.flags[from.clone()]) {
                *weight = if flags & BLOCKED == 0 { 0.0 } else { f32::INFINITY };
            }
            if let Some(all) = &raster.shortfalls {
                shortfalls[to].iter_mut().zip(&all[from]).for_each(|(to, &from)| *to = from as u8);
            }
        }
        let shortfalls = raster.shortfalls.as_ref().map(|_| allocate(shortfalls)).transpose()?;
        let mut tile = CostTile { weights, steps: [0; _], travel_modes: [0; _], shortfalls, dug };
        self.weigh(part, &mut tile);
        Ok(tile)
    }

    /// Replaces each finite weight in the rows of `part` by the agent's weight for that cell.
    fn weigh(&self, part: &Window, tile: &mut CostTile) {
        fn row<T>(tile: &Tile<T>, y: usize) -> &[T; TILE] {
            &tile.as_chunks().0[y]
        }
        let (CostInputs { grid, overlay, .. }, profile) = (&*self.inputs, self.rules.profile());
        let (corner, costly) = (part.corner(), profile.costly_layers() & overlay.layers.present());
        let (map_weights, terrain, layers) = (
            grid.weights().tile_at(corner),
            overlay.terrain.tile_at(corner),
            overlay.layers.tile_at(corner),
        );
        let per_cell = profile.wall_cost / f32::from(profile.wall_distance.max(1));
        for y in part.rows.clone().map(|y| y as usize % TILE) {
            let (terrain, mut weights) = (row(terrain, y), *row(map_weights, y));
            if *terrain == [terrain[0]; TILE] {
                weights.iter_mut().for_each(|weight| *weight *= profile.terrain_cost(terrain[0]));
            } else {
                weights
                    .iter_mut()
                    .zip(terrain)
                    .for_each(|(weight, &kind)| *weight *= profile.terrain_cost(kind));
            }
            if costly != 0 {
                for (weight, layers) in weights.iter_mut().zip(row(layers, y)) {
                    *weight += profile.layer_cost(layers & costly);
                }
            }
            if let Some(shortfalls) = &tile.shortfalls {
                for (weight, &shortfall) in weights.iter_mut().zip(row(shortfalls, y)) {
                    *weight += per_cell * f32::from(shortfall);
                }
            }
            set_bits(tile.dug[y].into()).for_each(|x| weights[x] += profile.solid_cost);
            for (old, new) in tile.weights.as_chunks_mut::<TILE>().0[y].iter_mut().zip(weights) {
                let new = if new < f32::MAX { new } else { f32::MAX };
                *old = if *old == f32::INFINITY { *old } else { new };
            }
        }
    }

    /// Computes the flags of the agent's whole body. They are valid within `window`.
    fn rasterize(&self, window: Window) -> Result<Raster<'_>> {
        let profile = self.rules.profile();
        let mut raster = self.read(self.body.surroundings(&window).grown(self.margin()))?;
        if profile.has_travel_modes() {
            raster.separate_travel_modes(profile.crossing_cost.is_finite())?;
        }
        if profile.has_body() {
            raster.find_thin_walls()?;
            raster = self.body.fit(raster, window)?;
        }
        if let Some(shortfalls) = raster.shortfalls.take_if(|_| profile.wall_cost == f32::INFINITY)
        {
            for (flags, shortfall) in raster.flags.iter_mut().zip(shortfalls) {
                *flags |= u16::from(shortfall > 0) * BLOCKED;
            }
        }
        Ok(raster)
    }

    /// Reads the flags and travel mode of each cell, without regard to its neighbours.
    fn read(&self, window: Window) -> Result<Raster<'_>> {
        let (lattice, cells, profile) = (&self.lattice, window.area(), self.rules.profile());
        // The spare flags let `read_part` always write a whole row of a tile.
        let (flags, travel_modes) = (memory::zeroed(cells + TILE)?, memory::zeroed(cells)?);
        let mut raster =
            Raster { lattice, window: window.clone(), flags, travel_modes, shortfalls: None };
        let reads_terrain = set_bits_of(self.inputs.overlay.kinds()).any(|kind| {
            profile.terrain_cost(kind as u8) == f32::INFINITY
                || profile.travel_mode(kind as u8) != 0
        });
        for (rows, y) in self.spans(1, window.rows) {
            for (columns, x) in self.spans(0, window.columns.clone()) {
                let part = Window { columns, rows: rows.clone() };
                if let (Some(x), Some(y)) = (x, y) {
                    self.read_part(&mut raster, &part, LocalCell::new(x, y), reads_terrain);
                    continue;
                }
                for y in part.rows {
                    let first = raster.index(LocalCell::new(part.columns.start, y));
                    raster.flags[first..][..part.columns.len()].fill(BLOCKED | OFF_MAP);
                }
            }
        }
        raster.flags.truncate(cells);
        Ok(raster)
    }

    /// Cuts a range of columns or rows at the borders of tiles and of the map. Each piece comes with
    /// the place on the map where it starts, unless it is off the map.
    fn spans(
        &self,
        axis: usize,
        mut rest: Range<i32>,
    ) -> impl Iterator<Item = (Range<i32>, Option<i32>)> {
        let (length, side) =
            ([self.lattice.size.width, self.lattice.size.height][axis], TILE as i32);
        std::iter::from_fn(move || {
            let (start, on_map) = (rest.clone().next()?, self.lattice.wrapped(axis, rest.start));
            let end = match on_map {
                Some(at) => start + (length - at).min(side - at % side),
                None if start < 0 => 0,
                None => rest.end,
            };
            rest.start = end.min(rest.end);
            Some((start..rest.start, on_map))
        })
    }

    /// Fills `part` of a raster from the cells of one tile, of which `corner` is the first.
    fn read_part(
        &self,
        raster: &mut Raster,
        part: &Window,
        corner: LocalCell,
        reads_terrain: bool,
    ) {
        let (CostInputs { grid, overlay, .. }, profile) = (&*self.inputs, self.rules.profile());
        let terrain = overlay.terrain.tile_at(corner);
        let [layers, marks] = [&overlay.layers, &overlay.marks].map(|plane| plane.tile_at(corner));
        let has_marks = [layers, marks].iter().any(|&tile| !std::ptr::eq(tile, u32::plain()));
        let (count, stride) = (part.columns.len(), raster.window.columns.len());
        let starts = (raster.index(part.corner())..).step_by(stride).take(part.rows.len());
        for (start, y) in starts.zip(corner.y..) {
            let (first, flags) = (LocalCell::new(corner.x, y), &mut raster.flags[start..][..TILE]);
            let word = grid.blocked().rows().word(y, corner.x as usize / 64);
            let walls = (word >> (corner.x % 64) & up_to(count - 1)) as u32;
            for (eight, walls) in flags.as_chunks_mut::<8>().0.iter_mut().zip(walls.to_le_bytes()) {
                *eight = std::array::from_fn(|at| eight[at] | WALL_FLAGS[usize::from(walls)][at]);
            }
            let row = index_in_tile(first)..index_in_tile(first) + count;
            if profile.digs() {
                // An agent can dig through any wall but a cell of infinite weight.
                for (flags, weight) in
                    flags.iter_mut().zip(&grid.weights().tile_at(corner)[row.clone()])
                {
                    *flags &= !(u16::from(weight.is_finite()) * BLOCKED);
                }
            }
            if reads_terrain {
                let cells = flags.iter_mut().zip(&mut raster.travel_modes[start..]);
                for ((flags, mode), &kind) in cells.zip(&terrain[row.clone()]) {
                    *flags |= u16::from(profile.terrain_cost(kind) == f32::INFINITY) * BLOCKED;
                    *mode = profile.travel_mode(kind);
                }
            }
            let cells = || layers[row.clone()].iter().zip(&marks[row.clone()]);
            if has_marks && cells().fold(0, |all, (layers, marks)| all | layers | marks) != 0 {
                for (x, (&layers, &marks)) in cells().enumerate().filter(|(_, (a, b))| *a | *b != 0)
                {
                    flags[x] |= self.flags_of(first + LocalCell::new(x as i32, 0), layers, marks);
                }
            }
        }
    }

    fn flags_of(&self, cell: LocalCell, layers: u32, marks: u32) -> u16 {
        let (profile, offsets) =
            (self.rules.profile(), &self.lattice.offsets[self.lattice.parity(cell)]);
        let passable = self.inputs.overlay.edge_kinds.among(cell, marks, profile.passable_edges());
        let barred = |index: usize| {
            u16::from(marks & EDGES & !passable & edge_bit(offsets[index]) != 0) << index
        };
        let flag = |flag: u16, bits: u32| if bits != 0 { flag } else { 0 };
        flag(BLOCKED, layers & profile.blocking_layers())
            | flag(STOPS, layers & profile.stopping_layers | marks & STOP)
            | flag(CROSSES, marks & CROSSING)
            | (0..8).map(barred).sum::<u16>()
    }
}
