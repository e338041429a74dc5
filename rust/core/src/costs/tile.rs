//! What the rules come to, cell by cell.

use super::raster::STOPS;
use crate::geometry::Directions;
use crate::grid::Tile;

/// What one cell is to an agent.
#[derive(Clone, Copy)]
pub(crate) struct CellCost {
    /// What entering it costs for each unit of length; infinite if the agent cannot stand there.
    pub weight: f32,
    /// The steps that may leave it, provided that the agent can stand where they end.
    pub exits: Directions,
    pub is_stop: bool,
    pub travel_mode: u8,
}

impl CellCost {
    #[inline]
    pub fn is_open(self) -> bool {
        self.weight < f32::INFINITY
    }
}

/// The footings of one tile.
pub(crate) struct CostTile {
    pub weights: Tile<f32>,
    /// The exits in the low byte. Any higher bit means that a step from here needs more than
    /// exits and prices.
    pub steps: Tile<u16>,
    pub(super) travel_modes: Tile<u8>,
}

impl CostTile {
    #[inline]
    pub fn cell_cost(&self, place: usize) -> CellCost {
        CellCost {
            weight: self.weights[place],
            exits: Directions(self.steps[place] as u8),
            is_stop: self.steps[place] & STOPS != 0,
            travel_mode: self.travel_modes[place],
        }
    }
}
