//! Reads and replaces all of a map's cells at once. Arrays go row by row from the top left.

use super::Map;
use crate::geometry::{Region, Spot};
use crate::grid::{BitGrid, Grid, Weights, check_weight, place_in_tile};
use crate::{Error, Result, memory};

impl Map {
    /// Gives the map another region. Cells in both regions stay as they are, and new ones are open.
    pub fn set_region(&mut self, region: Region) -> Result<()> {
        region.check_limits()?;
        let (old, size) = (self.state(), region.size());
        if region == old.region {
            return Ok(());
        }
        let (kept, across) = (region.clip(old.region), (size.width as usize).div_ceil(64));
        let shift =
            Spot::new(region.x.wrapping_sub(old.region.x), region.y.wrapping_sub(old.region.y));
        let mut rows = memory::zeroed::<u64>(across * size.height as usize)?;
        for y in kept.rows.clone() {
            let mut x = kept.columns.start;
            while x < kept.columns.end {
                let length = (32 - x % 32).min(kept.columns.end - x);
                let bits = old.grid.solid().rows().trio(y + shift.y).upward_from(x + shift.x)[1];
                rows[y as usize * across + x as usize / 64] |=
                    (bits & ((1 << length) - 1)) << (x % 64);
                x += length;
            }
        }
        let weights = match old.grid.weights().census() {
            None => Weights::new(size),
            Some(_) => Weights::from_tiles(size, |part, tile| {
                let is_kept =
                    |spot: &Spot| kept.columns.contains(&spot.x) && kept.rows.contains(&spot.y);
                for spot in part.spots().filter(is_kept) {
                    tile[place_in_tile(spot)] = old.grid.weights().get(spot + shift);
                }
                Ok(())
            })?,
        };
        let grid = Grid::from_parts(BitGrid::from_rows(size, &rows)?, weights);
        self.edit().replace_cells(region, grid);
        Ok(())
    }

    /// Whether each cell is solid.
    pub fn solids(&self) -> impl ExactSizeIterator<Item = bool> {
        let grid = &self.state().grid;
        grid.size().window().spots().map(|spot| grid.solid().get(spot))
    }

    /// Makes each cell solid where its byte is not 0, and open where it is.
    pub fn set_solids(&mut self, solids: &[u8]) -> Result<()> {
        self.check_count(solids.len())?;
        let (region, old) = (self.region(), &self.state().grid);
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
        let grid = &self.state().grid;
        grid.size().window().spots().map(|spot| grid.weights().get(spot))
    }

    /// Sets the weight of each cell.
    pub fn set_weights(&mut self, weights: &[f32]) -> Result<()> {
        self.check_count(weights.len())?;
        let (region, old) = (self.region(), &self.state().grid);
        let weights = Weights::from_tiles(old.size(), |part, tile| {
            for spot in part.spots() {
                let weight = weights[spot.y as usize * region.width as usize + spot.x as usize];
                tile[place_in_tile(spot)] = check_weight(weight)?;
            }
            Ok(())
        })?;
        let grid = Grid::from_parts(old.solid().clone(), weights);
        self.edit().replace_cells(region, grid);
        Ok(())
    }

    fn check_count(&self, given: usize) -> Result<()> {
        let cells = self.state().grid.size().cells();
        if given == cells { Ok(()) } else { Err(Error::WrongCount { given, cells }) }
    }
}
