//! What is stored about cells. Clones share their memory until one of them is edited.

mod bits;
mod census;
mod lines;
mod weights;

pub(crate) use bits::{Around, BitGrid};
pub(crate) use lines::{BAND, Lines, Trio};
pub(crate) use weights::Weights;

use crate::geometry::{Size, Spot, Window};
use crate::{Error, Result};

/// The side of the square tiles in which weights and search state are kept.
pub(crate) const TILE: usize = 32;
pub(crate) const TILE_CELLS: usize = TILE * TILE;

/// The place of `spot` within its tile.
#[inline]
pub(crate) fn place_in_tile(spot: Spot) -> usize {
    (spot.y as usize % TILE) * TILE + spot.x as usize % TILE
}

/// The number of the tile that holds `spot`, on a grid `across` tiles wide.
#[inline]
pub(crate) fn tile_of(spot: Spot, across: usize) -> usize {
    (spot.y as usize / TILE) * across + spot.x as usize / TILE
}

#[derive(Clone, Default)]
pub(crate) struct Grid {
    solid: BitGrid,
    weights: Weights,
}

impl Grid {
    /// A grid of open cells of weight 1.
    pub fn new(size: Size) -> Result<Self> {
        Ok(Self { solid: BitGrid::new(size)?, weights: Weights::new(size) })
    }

    #[inline]
    pub fn size(&self) -> Size {
        self.solid.size()
    }

    #[inline]
    pub fn solid(&self) -> &BitGrid {
        &self.solid
    }

    #[inline]
    pub fn weights(&self) -> &Weights {
        &self.weights
    }

    #[inline]
    pub fn set_solid(&mut self, spot: Spot, solid: bool) {
        self.solid.set(spot, solid);
    }

    pub fn fill_solid(&mut self, window: &Window, solid: bool) {
        self.solid.fill(window, solid);
    }

    pub fn set_weight(&mut self, spot: Spot, weight: f32) -> Result<()> {
        self.weights.set(spot, check_weight(weight)?)
    }

    pub fn fill_weight(&mut self, window: &Window, weight: f32) -> Result<()> {
        self.weights.fill(window, check_weight(weight)?)
    }
}

fn check_weight(weight: f32) -> Result<f32> {
    if weight >= 0.0 { Ok(weight) } else { Err(Error::BadWeight(weight)) }
}
