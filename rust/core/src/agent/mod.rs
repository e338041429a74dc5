//! An agent's settings. [`MoveRules`] holds the settings that decide its steps. Within those,
//! [`CostProfile`] decides what each cell costs, and caches use it as their key.

mod move_rules;
mod profile;

pub(crate) use move_rules::MoveRules;
pub(crate) use profile::{CostProfile, layer_bit};

use crate::base::{check_cost, check_finite_cost, check_range};
use crate::geometry::{Place, Region};
use crate::grid::check_kind;
use crate::{Error, Result};

fn check_height_limit(name: &'static str, limit: f32) -> Result<f32> {
    let error = || Error::BadNumber { name, value: limit.into(), least: 0.0, most: f64::INFINITY };
    (limit >= 0.0).then_some(limit + 0.0).ok_or_else(error)
}

/// The settings of a unit that moves: its size, its costs and the limits of its searches.
///
/// ```
/// let mut agent = fast_grid::Agent::default();
/// agent.set_terrain_cost(1, 3.0)?;
/// assert_eq!(agent.terrain_cost(1), 3.0);
/// # Ok::<(), fast_grid::Error>(())
/// ```
#[derive(Clone, Debug, PartialEq)]
pub struct Agent {
    /// Whether a path leads to the closest reachable cell when no goal can be reached.
    pub allow_partial_path: bool,
    /// Whether a path may leave a solid start, by any step that an open start would allow.
    pub leave_solid_start: bool,
    /// Whether a path to a solid goal ends on a cell that could step onto the goal if it were open.
    pub stop_beside_solid_goal: bool,
    /// Whether searches expand cells one by one in exact order, without jumps or baked data. This
    /// is slower, and is meant for showing how a search works.
    pub cell_by_cell: bool,
    /// Limits how many cells one search expands (takes from its open list). 0 means no limit.
    ///
    /// A limit of at least the number of cells in the movement range for the path's cost is always
    /// enough. Searches that can skip cells often get much farther.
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

    /// Sets the most that a path may cost, to a number from 0 up or to infinity.
    pub fn set_max_cost(&mut self, cost: f64) -> Result<()> {
        check_cost(cost).map(|cost| self.max_cost = cost)
    }

    /// Whether the last step may take a path, an outward field or a turn over its budget. The agent
    /// can then take any step while some of the budget is left.
    pub fn allows_overspend(&self) -> bool {
        self.rules.allow_overspend
    }

    /// Sets whether the last step may overspend. The default is false.
    pub fn set_allow_overspend(&mut self, is_allowed: bool) {
        self.rules.allow_overspend = is_allowed;
    }

    /// The player who owns the agent. This decides which [events](crate::Event) the agent can use.
    pub fn player(&self) -> u8 {
        self.player
    }

    /// Sets the player who owns the agent, from 0 to 63.
    pub fn set_player(&mut self, player: u8) -> Result<()> {
        check_range("player", player.into(), 0, 63).map(|()| self.player = player)
    }

    /// The side of the square of cells that the agent covers. The agent's own cell is the top left
    /// one. For a [rectangle](Self::footprint), this is the longer side.
    pub fn size(&self) -> u8 {
        self.rules.profile().size
    }

    /// Sets the agent's size in cells, from 1 to [`MAX_SIZE`](Self::MAX_SIZE).
    pub fn set_size(&mut self, size: u8) -> Result<()> {
        self.set_footprint([size; 2])
    }

    /// The width and the height of the rectangle of cells that the agent covers.
    pub fn footprint(&self) -> [u8; 2] {
        self.rules.profile().footprint
    }

    /// Sets the agent's width and height in cells, each from 1 to [`MAX_SIZE`](Self::MAX_SIZE).
    pub fn set_footprint(&mut self, footprint: [u8; 2]) -> Result<()> {
        for side in footprint {
            check_range("size", side.into(), 1, Self::MAX_SIZE.into())?;
        }
        let profile = self.rules.edit();
        (profile.footprint, profile.size) = (footprint, footprint[0].max(footprint[1]));
        Ok(())
    }

    /// The weight that is added where the agent digs through a solid cell. The default is infinity,
    /// which means that the agent cannot dig.
    pub fn solid_cost(&self) -> f32 {
        self.rules.profile().solid_cost
    }

    /// Sets the extra weight of solid cells, to a number from 0 up or to infinity.
    pub fn set_solid_cost(&mut self, cost: f32) -> Result<()> {
        check_cost(cost.into()).map(|cost| self.rules.edit().solid_cost = cost as f32)
    }

    /// The most by which one step may raise the agent's [height](crate::Map::height).
    pub fn max_climb(&self) -> f32 {
        self.rules.profile().max_climb
    }

    /// Sets the highest step up, to a number from 0 up. The default is infinity.
    pub fn set_max_climb(&mut self, height: f32) -> Result<()> {
        check_height_limit("climb", height).map(|height| self.rules.edit().max_climb = height)
    }

    /// The most by which one step may lower the agent's [height](crate::Map::height).
    pub fn max_drop(&self) -> f32 {
        self.rules.profile().max_drop
    }

    /// Sets the deepest step down, to a number from 0 up. The default is infinity.
    pub fn set_max_drop(&mut self, height: f32) -> Result<()> {
        check_height_limit("drop", height).map(|height| self.rules.edit().max_drop = height)
    }

    /// The extra cost of crossing a thin wall of a kind, from 0 to 31. The default is infinity,
    /// which blocks.
    pub fn edge_cost(&self, kind: u8) -> Result<f32> {
        Ok(self.rules.profile().edge_costs()[check_kind(kind)?])
    }

    /// Sets the extra cost of crossing a kind of thin wall, to a number from 0 up or to infinity.
    /// An agent that covers several cells can cross only the walls that cost 0.
    pub fn set_edge_cost(&mut self, kind: u8, cost: f32) -> Result<()> {
        let (kind, cost) = (check_kind(kind)?, check_cost(cost.into())?);
        self.rules.edit().set_edge_cost(kind, cost as f32);
        Ok(())
    }

    /// What the cost of a link of a kind, from 0 to 31, is multiplied by. The default is 1.
    pub fn link_cost(&self, kind: u8) -> Result<f32> {
        Ok(self.rules.profile().link_costs[check_kind(kind)?])
    }

    /// Sets the cost multiplier of a kind of link, from 0 up. Infinity forbids those links.
    pub fn set_link_cost(&mut self, kind: u8, cost: f32) -> Result<()> {
        let (kind, cost) = (check_kind(kind)?, check_cost(cost.into())?);
        self.rules.edit().link_costs[kind] = cost as f32;
        Ok(())
    }

    /// The distance, in cells, that the agent keeps from walls.
    pub fn wall_distance(&self) -> u8 {
        self.rules.profile().wall_distance
    }

    /// Sets the distance to keep from walls, up to [`MAX_WALL_DISTANCE`](Self::MAX_WALL_DISTANCE).
    pub fn set_wall_distance(&mut self, distance: u8) -> Result<()> {
        check_range("wall distance", distance.into(), 0, Self::MAX_WALL_DISTANCE.into())
            .map(|()| self.rules.edit().wall_distance = distance)
    }

    /// The weight added to a cell that touches a wall. It fades to 0 at the wall distance. The
    /// default is infinity, which means that the agent never goes closer than that distance.
    pub fn wall_cost(&self) -> f32 {
        self.rules.profile().wall_cost
    }

    /// Sets the extra weight beside walls, to a number from 0 up or to infinity.
    pub fn set_wall_cost(&mut self, cost: f32) -> Result<()> {
        check_cost(cost.into()).map(|cost| self.rules.edit().wall_cost = cost as f32)
    }

    /// What the weight of a cell of this terrain is multiplied by.
    pub fn terrain_cost(&self, terrain: u8) -> f32 {
        self.rules.profile().terrain_cost(terrain)
    }

    /// Sets the weight multiplier of a terrain, from 0 up. Infinity forbids the terrain.
    pub fn set_terrain_cost(&mut self, terrain: u8, cost: f32) -> Result<()> {
        check_cost(cost.into()).map(|cost| self.rules.edit().set_terrain_cost(terrain, cost as f32))
    }

    /// The agent's travel mode on this terrain. The agent can change mode only at a crossing.
    pub fn travel_mode(&self, terrain: u8) -> u8 {
        self.rules.profile().travel_mode(terrain)
    }

    /// Sets the travel mode on a terrain. The default is 0. The number only tells modes apart.
    pub fn set_travel_mode(&mut self, terrain: u8, mode: u8) {
        self.rules.edit().set_travel_mode(terrain, mode);
    }

    /// The extra cost of a step that changes the travel mode.
    pub fn crossing_cost(&self) -> f64 {
        self.rules.profile().crossing_cost
    }

    /// Sets the extra cost of changing travel mode, from 0 up. Infinity forbids changes.
    pub fn set_crossing_cost(&mut self, cost: f64) -> Result<()> {
        check_cost(cost).map(|cost| {
            self.rules.edit().crossing_cost = if cost > 1e38 { f64::INFINITY } else { cost }
        })
    }

    /// The weight that a layer, from 1 to 32, adds to a cell. The default is infinity, which
    /// blocks.
    pub fn layer_cost(&self, layer: u8) -> Result<f32> {
        Ok(self.rules.profile().layer_cost(layer_bit(layer)?))
    }

    /// Sets the weight that a layer adds, to a number from 0 up or to infinity.
    pub fn set_layer_cost(&mut self, layer: u8, cost: f32) -> Result<()> {
        let (bit, cost) = (layer_bit(layer)?, check_cost(cost.into())?);
        self.rules.edit().set_layer_cost(bit, cost as f32);
        Ok(())
    }

    /// The layers of infinite cost, with layer 1 as the lowest bit.
    pub fn blocking_layers(&self) -> u32 {
        self.rules.profile().infinite_layers()
    }

    /// Makes exactly these layers block the agent. A layer that stops blocking gets a cost of 0.
    pub fn set_blocking_layers(&mut self, layers: u32) {
        let profile = self.rules.edit();
        profile.set_layer_cost(profile.infinite_layers() & !layers, 0.0);
        profile.set_layer_cost(layers, f32::INFINITY);
    }

    /// The layers whose cells the agent can end a path on, but not pass through.
    pub fn stopping_layers(&self) -> u32 {
        self.rules.profile().stopping_layers
    }

    /// Sets the layers that act as stop cells, with layer 1 as the lowest bit.
    pub fn set_stopping_layers(&mut self, layers: u32) {
        self.rules.edit().stopping_layers = layers;
    }

    /// The layers whose cells the agent can pass through, but not end a path on.
    pub fn pass_through_layers(&self) -> u32 {
        self.rules.profile().pass_through_layers
    }

    /// Sets the layers that the agent can only pass through, with layer 1 as the lowest bit.
    pub fn set_pass_through_layers(&mut self, layers: u32) {
        self.rules.edit().pass_through_layers = layers;
    }

    /// The cost of turning 90 degrees. Other turns cost in proportion to their angle.
    pub fn turn_cost(&self) -> f64 {
        self.rules.turn_cost
    }

    /// Sets the cost of turning 90 degrees, to a finite number from 0 up. The default is 0.
    pub fn set_turn_cost(&mut self, cost: f64) -> Result<()> {
        check_finite_cost(cost).map(|cost| self.rules.turn_cost = cost)
    }

    /// The region that the agent's paths stay within after the start, on every floor.
    pub fn allowed_region(&self) -> Option<Region> {
        self.rules.region
    }

    /// Sets the region that paths stay within. `None` removes the limit.
    pub fn set_allowed_region(&mut self, region: Option<Region>) -> Result<()> {
        region.map_or(Ok(()), Region::check_shape).map(|()| self.rules.region = region)
    }

    /// The places that the agent's paths stay within after the start.
    pub fn allowed_places(&self) -> Option<&[Place]> {
        self.rules.places.as_deref()
    }

    /// Sets the places that paths stay within. `None` removes the limit.
    pub fn set_allowed_places(&mut self, places: Option<Vec<Place>>) {
        self.rules.places = places.map(|mut places| {
            places.sort_unstable_by_key(Place::order);
            places.dedup();
            places.into()
        });
    }

    /// Whether the last step of a path may take it over the cost limit.
    #[inline]
    pub(crate) fn overspends(&self) -> bool {
        self.rules.allow_overspend && self.max_cost < f64::INFINITY
    }

    /// The most that a path may cost, including a last step that overspends.
    #[inline]
    pub(crate) fn highest_cost(&self) -> f64 {
        if self.rules.allow_overspend { f64::INFINITY } else { self.max_cost }
    }

    pub(crate) fn is_capped(&self) -> bool {
        self.max_cells > 0 || self.max_cost < f64::INFINITY
    }
}
