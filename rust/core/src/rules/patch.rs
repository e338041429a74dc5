//! What the rules come to, cell by cell.

use super::raster::STOPS;
use crate::geometry::Directions;
use crate::grid::Tile;

/// What one cell is to an agent.
#[derive(Clone, Copy)]
pub(crate) struct Footing {
    /// What entering it costs for each unit of length; infinite if the agent cannot stand there.
    pub price: f32,
    /// The steps that may leave it, provided that the agent can stand where they end.
    pub exits: Directions,
    pub is_stop: bool,
    pub travel_mode: u8,
}

impl Footing {
    #[inline]
    pub fn is_open(self) -> bool {
        self.price < f32::INFINITY
    }
}

/// The footings of one tile.
pub(crate) struct Patch {
    pub prices: Tile<f32>,
    /// The exits in the low byte. Any higher bit means that a step from here needs more than
    /// exits and prices.
    pub steps: Tile<u16>,
    pub(super) travel_modes: Tile<u8>,
}

impl Patch {
    #[inline]
    pub fn footing(&self, place: usize) -> Footing {
        Footing {
            price: self.prices[place],
            exits: Directions(self.steps[place] as u8),
            is_stop: self.steps[place] & STOPS != 0,
            travel_mode: self.travel_modes[place],
        }
    }
}
