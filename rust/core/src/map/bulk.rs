//! Reads and replaces all of a map's cells at once. Arrays go row by row from the top left.

use super::Map;
use crate::base::memory;
use crate::geometry::{Lattice, LocalCell, Region};
use crate::grid::{BitGrid, Grid, Plane, Value, check_weight, index_in_tile};
use crate::{Error, Result};

impl Map {
    /// Changes the map's region. Cells in both regions stay as they are, and new cells are open.
    /// Links and blocked edges are kept if both their ends are.
    pub fn set_region(&mut self, region: Region) -> Result<()> {
        region.check_limits()?;
        super::rules::check_wraps(self.layout().tiling, region, self.wraps())?;
        let (old, old_region, size) = (self.state(), self.region(), region.size());
        if region == old_region {
            return Ok(());
        }
        let (kept, across) = (region.clip(old_region), (size.width as usize).div_ceil(64));
        let shift = LocalCell::new(
            region.x.wrapping_sub(old_region.x),
            region.y.wrapping_sub(old_region.y),
        );
        let mut rows = memory::zeroed::<u64>(across * size.height as usize)?;
        for y in kept.rows.clone() {
            let line = old.plain.grid.solid().rows().three_lines(y + shift.y);
            let mut x = kept.columns.start;
            while x < kept.columns.end {
                let length = (32 - x % 32).min(kept.columns.end - x);
                let bits = line.upward_from(x + shift.x)[1];
                rows[y as usize * across + x as usize / 64] |=
                    (bits & ((1 << length) - 1)) << (x % 64);
                x += length;
            }
        }
        let weights = old.plain.grid.weights().moved(size, &kept, shift, |_, weight| weight)?;
        let is_unchanged = [
            (shift.x, region.width) == (0, old_region.width),
            (shift.y, region.height) == (0, old_region.height),
        ];
        let mut overlay = old.overlay.moved(size, &kept, shift, is_unchanged)?;
        let lattice = Lattice::new(old.layout.tiling, region, old.wraps);
        overlay.slopes = super::rules::slopes_of(&overlay.heights, &lattice)?;
        let grid = Grid::from_parts(BitGrid::from_rows(size, &rows)?, weights);
        let state = self.edit();
        state.replace_cells(region, grid);
        state.overlay = overlay;
        state.links.retain(|link| region.contains(link.from.cell) && region.contains(link.to.cell));
        Ok(())
    }

    /// Whether each cell is solid.
    pub fn solids(&self) -> impl ExactSizeIterator<Item = bool> {
        let grid = &self.plain().grid;
        grid.size().window().cells().map(|cell| grid.solid().get(cell))
    }

    /// Makes each cell solid where its byte is not 0, and open where it is.
    pub fn set_solids(&mut self, solids: &[u8]) -> Result<()> {
        self.check_count(solids.len())?;
        let (region, old) = (self.region(), &self.plain().grid);
        let width = (old.size().width as usize).max(1);
        let mut rows = memory::zeroed::<u64>(width.div_ceil(64) * old.size().height as usize)?;
        for (word, bytes) in
            rows.iter_mut().zip(solids.chunks(width).flat_map(|row| row.chunks(64)))
        {
            *word = bytes.iter().rev().fold(0, |word, &byte| word << 1 | u64::from(byte != 0));
        }
        let grid = Grid::from_parts(BitGrid::from_rows(old.size(), &rows)?, old.weights().clone());
        self.edit().replace_cells(region, grid);
        Ok(())
    }

    /// The weight of each cell.
    pub fn weights(&self) -> impl ExactSizeIterator<Item = f32> {
        let grid = &self.plain().grid;
        grid.size().window().cells().map(|cell| grid.weights().get(cell))
    }

    /// Sets the weight of each cell.
    pub fn set_weights(&mut self, weights: &[f32]) -> Result<()> {
        let weights = self.plane_of(weights, check_weight)?;
        let (region, grid) =
            (self.region(), Grid::from_parts(self.plain().grid.solid().clone(), weights));
        self.edit().replace_cells(region, grid);
        Ok(())
    }

    /// The terrain of each cell.
    pub fn terrains(&self) -> impl ExactSizeIterator<Item = u8> {
        self.region().size().window().cells().map(|cell| self.state().overlay.terrain.get(cell))
    }

    /// Sets the terrain of each cell.
    pub fn set_terrains(&mut self, terrains: &[u8]) -> Result<()> {
        self.plane_of(terrains, Ok).map(|terrain| self.edit().overlay.terrain = terrain)
    }

    pub(super) fn plane_of<T: Value>(
        &self,
        values: &[T],
        check: fn(T) -> Result<T>,
    ) -> Result<Plane<T>> {
        self.check_count(values.len())?;
        let size = self.region().size();
        Plane::from_tiles(size, |part, tile| {
            for cell in part.cells() {
                tile[index_in_tile(cell)] =
                    check(values[cell.y as usize * size.width as usize + cell.x as usize])?;
            }
            Ok(())
        })
    }

    fn check_count(&self, given: usize) -> Result<()> {
        let cells = self.plain().grid.size().area();
        if given == cells { Ok(()) } else { Err(Error::WrongCount { given, cells }) }
    }
}
