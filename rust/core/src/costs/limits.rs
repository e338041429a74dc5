//! Applies the rules that limit single steps but are not walls: heights, and thin walls with a cost.
//!
//! An agent keeps no distance from these, and a large agent may stand astride them.

use super::builder::CostTileBuilder;
use super::raster::{CROSSES, OUT, Raster};
use crate::base::memory;
use crate::geometry::{Directions, LocalCell, Window};
use crate::grid::edge_bit;
use crate::{DiagonalMode, Result};

/// The limits on the steps out of each cell of a raster.
pub(super) struct StepLimits {
    /// A bit for each step that is too steep.
    steep: Vec<u16>,
    /// Each cell that has thin walls with a cost, with the steps that cross them.
    tolls: Vec<(LocalCell, Directions)>,
}

impl CostTileBuilder {
    /// The limits within `window`, laid out as `raster` is. Returns `None` if there are none.
    pub fn step_limits(&self, raster: &Raster, window: &Window) -> Result<Option<StepLimits>> {
        let (found, tolls) = (self.steep_steps(window)?, self.tolls(window));
        if found.is_none() && tolls.is_empty() {
            return Ok(None);
        }
        let mut steep = memory::zeroed(raster.flags.len())?;
        let rows = found.iter().flat_map(|found| found.chunks(window.columns.len()));
        for (y, row) in window.rows.clone().zip(rows) {
            let first = raster.index(LocalCell::new(window.columns.start, y));
            steep[first..][..row.len()].copy_from_slice(row);
        }
        Ok(Some(StepLimits { steep, tolls }))
    }

    /// For each cell of `window`, the steps that are too steep for any part of the agent's body.
    fn steep_steps(&self, window: &Window) -> Result<Option<Vec<u16>>> {
        let (lattice, overlay, profile) =
            (&self.lattice, &self.inputs.overlay, self.rules.profile());
        if profile.steep_cells(overlay) == 0 {
            return Ok(None);
        }
        let under = if profile.size > 1 { self.body.surroundings(window) } else { window.clone() };
        let (mut flags, gentle) = (Vec::<u16>::new(), profile.gentle_slope());
        for (index, cell) in under.cells().enumerate() {
            let Some(cell) = lattice.on_map(cell).filter(|&cell| overlay.slopes.get(cell) > gentle)
            else {
                continue;
            };
            if flags.is_empty() {
                flags = memory::zeroed(under.area())?;
            }
            let here = overlay.heights.get(cell);
            for direction in lattice.directions {
                let there = lattice.neighbour(cell, direction).map(|to| overlay.heights.get(to));
                let is_steep = there.is_some_and(|there| profile.is_too_steep(here, there));
                flags[index] |= u16::from(is_steep) << direction.index();
            }
        }
        match profile.size {
            _ if flags.is_empty() => Ok(None),
            1 => Ok(Some(flags)),
            _ => {
                let travel_modes = Vec::new();
                let raster =
                    Raster { lattice, window: under, flags, travel_modes, shortfalls: None };
                self.body.spread(raster, window).map(Some)
            }
        }
    }

    fn tolls(&self, window: &Window) -> Vec<(LocalCell, Directions)> {
        let (lattice, overlay) = (&self.lattice, &self.inputs.overlay);
        let kinds = self.rules.profile().costly_edges();
        let tolls = window.cells().take_while(|_| kinds != 0).filter_map(|cell| {
            let own = lattice.on_map(cell)?;
            let walls = overlay.edge_kinds.among(own, overlay.marks.get(own), kinds);
            (walls != 0).then_some(())?;
            let offsets = &lattice.offsets[lattice.parity(own)];
            let crossing =
                lattice.directions.filter(|to| walls & edge_bit(offsets[to.index()]) != 0);
            Some((cell, Directions(crossing.map(|to| 1 << to.index()).sum())))
        });
        tolls.collect()
    }
}

impl StepLimits {
    /// Makes each limit count as a thin wall for the diagonal steps that pass it. A diagonal step
    /// can then neither avoid a toll nor cut the corner of a cliff.
    pub fn bar_corners(&self, raster: &Raster, mode: DiagonalMode) -> Result<Vec<u16>> {
        let steep = if mode == DiagonalMode::Always { 0 } else { OUT };
        let pairs = raster.flags.iter().zip(&self.steep);
        let mut flags = memory::collect(pairs.map(|(flags, own)| flags | own & steep))?;
        for &(cell, directions) in &self.tolls {
            flags[raster.index(cell)] |= u16::from(directions.0);
        }
        Ok(flags)
    }

    /// Removes the steps that are too steep, and flags the cells on both sides of each toll.
    pub fn apply(&self, raster: &Raster, steps: &mut [u16]) {
        steps.iter_mut().zip(&self.steep).for_each(|(steps, steep)| *steps &= !steep);
        for &(cell, directions) in &self.tolls {
            let ends = directions.map(|to| raster.lattice.beside(cell, to)).chain([cell]);
            for end in ends.filter(|&end| raster.window.contains(end)) {
                steps[raster.index(end)] |= CROSSES;
            }
        }
    }
}
