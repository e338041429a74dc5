//! An agent's settings. [`MoveRules`] is the part that decides its moves, and [`CostProfile`] is the
//! part of those that decides what each cell costs, which caches use as their key.

mod move_rules;
mod profile;

pub(crate) use move_rules::MoveRules;
pub(crate) use profile::{CostProfile, layer_bit};

use crate::Result;
use crate::base::{check_cost, check_finite_cost, check_range};
use crate::geometry::{Place, Region};

/// Who is moving, and what they settle for.
#[derive(Clone, Debug, PartialEq)]
pub struct Agent {
    /// Whether to go to the closest cell that can be reached when no goal can.
    pub allow_partial_path: bool,
    /// Whether a solid start may be left, by any step that would be allowed were it open.
    pub leave_solid_start: bool,
    /// Whether a solid goal is met from any cell that could step onto it were it open.
    pub stop_beside_solid_goal: bool,
    /// Whether to visit cells one by one in exact order, with no jumps and no tables. That is
    /// slower, and is for showing a search.
    pub cell_by_cell: bool,
    /// The most cells that a search may take from its queue, or 0 for any number.
    pub max_cells: u64,
    max_cost: f64,
    player: u8,
    pub(crate) rules: MoveRules,
}

impl Default for Agent {
    fn default() -> Self {
        Self {
            allow_partial_path: false,
            leave_solid_start: false,
            stop_beside_solid_goal: false,
            cell_by_cell: false,
            max_cells: 0,
            max_cost: f64::INFINITY,
            player: 0,
            rules: MoveRules::default(),
        }
    }
}

impl Agent {
    /// The greatest [size](Self::size).
    pub const MAX_SIZE: u8 = 32;
    /// The greatest [distance from walls](Self::wall_distance).
    pub const MAX_WALL_DISTANCE: u8 = 32;

    /// The most that a path may cost.
    pub fn max_cost(&self) -> f64 {
        self.max_cost
    }

    /// Sets that to a number from 0 up, or to infinity.
    pub fn set_max_cost(&mut self, cost: f64) -> Result<()> {
        check_cost(cost).map(|cost| self.max_cost = cost)
    }

    /// Whose it is, which decides the [events](crate::Event) that are open to it.
    pub fn player(&self) -> u8 {
        self.player
    }

    /// Sets that to a number from 0 to 63.
    pub fn set_player(&mut self, player: u8) -> Result<()> {
        check_range("player", player.into(), 0, 63).map(|()| self.player = player)
    }

    /// The side of the square of cells that it stands on. Its own cell is the top left one.
    pub fn size(&self) -> u8 {
        self.rules.profile().size
    }

    /// Sets that to a number from 1 up.
    pub fn set_size(&mut self, size: u8) -> Result<()> {
        check_range("size", size.into(), 1, Self::MAX_SIZE.into())
            .map(|()| self.rules.edit().size = size)
    }

    /// The gap, in cells, that it keeps between itself and walls.
    pub fn wall_distance(&self) -> u8 {
        self.rules.profile().wall_distance
    }

    /// Sets that.
    pub fn set_wall_distance(&mut self, distance: u8) -> Result<()> {
        check_range("wall distance", distance.into(), 0, Self::MAX_WALL_DISTANCE.into())
            .map(|()| self.rules.edit().wall_distance = distance)
    }

    /// What touching a wall adds to a cell's weight. It fades to 0 at the wall distance. If it is
    /// infinite, as at first, that distance is kept strictly.
    pub fn wall_cost(&self) -> f32 {
        self.rules.profile().wall_cost
    }

    /// Sets that to a number from 0 up, or to infinity.
    pub fn set_wall_cost(&mut self, cost: f32) -> Result<()> {
        check_cost(cost.into()).map(|cost| self.rules.edit().wall_cost = cost as f32)
    }

    /// What the weight of a cell of this terrain is multiplied by.
    pub fn terrain_cost(&self, terrain: u8) -> f32 {
        self.rules.profile().terrain_cost(terrain)
    }

    /// Sets that to a number from 0 up, or to infinity to ban the terrain.
    pub fn set_terrain_cost(&mut self, terrain: u8, cost: f32) -> Result<()> {
        check_cost(cost.into()).map(|cost| self.rules.edit().set_terrain_cost(terrain, cost as f32))
    }

    /// How it travels on this terrain. It can change from one mode to another only at a crossing.
    pub fn travel_mode(&self, terrain: u8) -> u8 {
        self.rules.profile().travel_mode(terrain)
    }

    /// Sets that. Modes are 0 at first, and mean nothing but that they differ.
    pub fn set_travel_mode(&mut self, terrain: u8, mode: u8) {
        self.rules.edit().set_travel_mode(terrain, mode);
    }

    /// What a step costs extra when it changes the mode of travel.
    pub fn crossing_cost(&self) -> f64 {
        self.rules.profile().crossing_cost
    }

    /// Sets that to a number from 0 up, or to infinity to rule changes out.
    pub fn set_crossing_cost(&mut self, cost: f64) -> Result<()> {
        check_cost(cost).map(|cost| {
            self.rules.edit().crossing_cost = if cost > 1e38 { f64::INFINITY } else { cost }
        })
    }

    /// What a layer, from 1 to 32, adds to a cell's weight. An infinite cost, as at first, blocks.
    pub fn layer_cost(&self, layer: u8) -> Result<f32> {
        Ok(self.rules.profile().layer_cost(layer_bit(layer)?))
    }

    /// Sets that to a number from 0 up, or to infinity.
    pub fn set_layer_cost(&mut self, layer: u8, cost: f32) -> Result<()> {
        let (bit, cost) = (layer_bit(layer)?, check_cost(cost.into())?);
        self.rules.edit().set_layer_cost(bit, cost as f32);
        Ok(())
    }

    /// The layers of infinite cost, with layer 1 as the lowest bit.
    pub fn blocking_layers(&self) -> u32 {
        self.rules.profile().infinite_layers()
    }

    /// Makes just those layers block. Any that no longer do cost 0.
    pub fn set_blocking_layers(&mut self, layers: u32) {
        let profile = self.rules.edit();
        profile.set_layer_cost(profile.infinite_layers() & !layers, 0.0);
        profile.set_layer_cost(layers, f32::INFINITY);
    }

    /// The layers whose cells are stop cells to it. They do not block it.
    pub fn stopping_layers(&self) -> u32 {
        self.rules.profile().stopping_layers
    }

    /// Sets those.
    pub fn set_stopping_layers(&mut self, layers: u32) {
        self.rules.edit().stopping_layers = layers;
    }

    /// What a turn through a right angle costs. Other turns cost in proportion.
    pub fn turn_cost(&self) -> f64 {
        self.rules.turn_cost
    }

    /// Sets that to a finite number from 0 up.
    pub fn set_turn_cost(&mut self, cost: f64) -> Result<()> {
        check_finite_cost(cost).map(|cost| self.rules.turn_cost = cost)
    }

    /// The region that its paths stay within, on every floor, once they have left the start.
    pub fn allowed_region(&self) -> Option<Region> {
        self.rules.region
    }

    /// Sets that.
    pub fn set_allowed_region(&mut self, region: Option<Region>) -> Result<()> {
        region.map_or(Ok(()), Region::check_shape).map(|()| self.rules.region = region)
    }

    /// The places that its paths stay within, once they have left the start.
    pub fn allowed_places(&self) -> Option<&[Place]> {
        self.rules.places.as_deref()
    }

    /// Sets those.
    pub fn set_allowed_places(&mut self, places: Option<Vec<Place>>) {
        self.rules.places = places.map(|mut places| {
            places.sort_unstable_by_key(Place::order);
            places.dedup();
            places.into()
        });
    }

    pub(crate) fn is_capped(&self) -> bool {
        self.max_cells > 0 || self.max_cost < f64::INFINITY
    }
}
