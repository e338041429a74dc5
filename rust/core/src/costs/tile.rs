//! The result of an agent's rules for one cell, and for one tile of cells.

use super::raster::{CROSSES, STOPS};
use crate::geometry::Directions;
use crate::grid::{TILE, Tile};

/// The weight and exits of one cell for one agent.
#[derive(Clone, Copy)]
pub(crate) struct CellCost {
    /// The cost of entering the cell, per unit of length. It is infinite if the agent cannot stand
    /// there.
    pub weight: f32,
    /// The steps that may leave the cell, provided that the agent can stand where they end.
    pub exits: Directions,
    pub is_stop: bool,
    /// Whether a step into or out of the cell may cost more than its weight and length say.
    pub has_toll: bool,
    pub travel_mode: u8,
}

impl CellCost {
    #[inline]
    pub fn is_open(self) -> bool {
        self.weight < f32::INFINITY
    }
}

/// The [`CellCost`] of each cell of one tile.
#[derive(Clone)]
pub(crate) struct CostTile {
    pub weights: Tile<f32>,
    /// The low byte holds the exits. A higher bit is set if the cell is a stop cell, or borders
    /// another travel mode or a thin wall that has a cost.
    pub steps: Tile<u16>,
    pub(super) travel_modes: Tile<u8>,
    /// By how many cells the agent is too close to a wall, if that adds to any weight.
    pub(super) shortfalls: Option<triomphe::Arc<Tile<u8>>>,
    /// A bit for each cell where the agent must dig, row by row.
    pub(super) dug: [u32; TILE],
}

impl CostTile {
    #[inline]
    pub fn cell_cost(&self, index: usize) -> CellCost {
        CellCost {
            weight: self.weights[index],
            exits: Directions(self.steps[index] as u8),
            is_stop: self.steps[index] & STOPS != 0,
            has_toll: self.steps[index] & CROSSES != 0,
            travel_mode: self.travel_modes[index],
        }
    }
}
