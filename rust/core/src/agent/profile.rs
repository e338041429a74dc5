//! The settings of an agent that decide what each cell and each edge costs.

use crate::Result;
use crate::base::bits::{put_bit, set_bits, set_bits_of};
use crate::base::check_range;
use crate::grid::{EDGES, Height, KINDS, Overlay, STOP, class_within};

/// The bit of a layer's number.
pub(crate) fn layer_bit(layer: u8) -> Result<u32> {
    check_range("layer", layer.into(), 1, 32).map(|()| 1 << (layer - 1))
}

#[derive(Clone, Debug, PartialEq)]
pub(crate) struct CostProfile {
    /// The width and the height of the agent, and the greater of the two.
    pub footprint: [u8; 2],
    pub size: u8,
    pub wall_distance: u8,
    pub wall_cost: f32,
    pub crossing_cost: f64,
    pub solid_cost: f32,
    pub max_climb: f32,
    pub max_drop: f32,
    pub stopping_layers: u32,
    pub pass_through_layers: u32,
    /// The kinds of thin wall whose cost is 0, and those whose cost is finite but not 0.
    free_edges: u32,
    costly_edges: u32,
    edge_costs: [f32; KINDS],
    pub link_costs: [f32; KINDS],
    /// The layers whose cost is infinite, and those whose cost is finite but not 0.
    infinite_layers: u32,
    costly_layers: u32,
    /// A bit for each kind of terrain whose cost is not 1, and for each whose mode is not 0.
    costly_kinds: [u64; 4],
    kinds_with_mode: [u64; 4],
    layer_costs: [f32; 32],
    terrain_costs: [f32; 256],
    travel_modes: [u8; 256],
}

pub(super) static DEFAULT: CostProfile = CostProfile {
    footprint: [1; 2],
    size: 1,
    wall_distance: 0,
    wall_cost: f32::INFINITY,
    crossing_cost: 0.0,
    solid_cost: f32::INFINITY,
    max_climb: f32::INFINITY,
    max_drop: f32::INFINITY,
    stopping_layers: 0,
    pass_through_layers: 0,
    free_edges: 0,
    costly_edges: 0,
    edge_costs: [f32::INFINITY; _],
    link_costs: [1.0; _],
    infinite_layers: u32::MAX,
    costly_layers: 0,
    costly_kinds: [0; _],
    kinds_with_mode: [0; _],
    layer_costs: [f32::INFINITY; _],
    terrain_costs: [1.0; _],
    travel_modes: [0; _],
};

/// Whether the map has any of these kinds of terrain.
#[inline]
fn has_any_kind(overlay: &Overlay, kinds: [u64; 4]) -> bool {
    overlay.kinds().iter().zip(kinds).any(|(present, wanted)| present & wanted != 0)
}

impl CostProfile {
    #[inline]
    pub fn terrain_cost(&self, terrain: u8) -> f32 {
        self.terrain_costs[usize::from(terrain)]
    }

    pub fn set_terrain_cost(&mut self, terrain: u8, cost: f32) {
        self.terrain_costs[usize::from(terrain)] = cost;
        put_bit(&mut self.costly_kinds, terrain.into(), cost != 1.0);
    }

    #[inline]
    pub fn travel_mode(&self, terrain: u8) -> u8 {
        self.travel_modes[usize::from(terrain)]
    }

    pub fn set_travel_mode(&mut self, terrain: u8, mode: u8) {
        self.travel_modes[usize::from(terrain)] = mode;
        put_bit(&mut self.kinds_with_mode, terrain.into(), mode != 0);
    }

    /// The sum of the costs of these layers.
    #[inline]
    pub fn layer_cost(&self, layers: u32) -> f32 {
        set_bits(layers.into()).map(|bit| self.layer_costs[bit]).fold(0.0, |sum, cost| sum + cost)
    }

    pub fn set_layer_cost(&mut self, layers: u32, cost: f32) {
        set_bits(layers.into()).for_each(|bit| self.layer_costs[bit] = cost);
        let put = |mask: u32, value: bool| if value { mask | layers } else { mask & !layers };
        self.infinite_layers = put(self.infinite_layers, cost == f32::INFINITY);
        self.costly_layers = put(self.costly_layers, cost > 0.0 && cost.is_finite());
    }

    pub fn infinite_layers(&self) -> u32 {
        self.infinite_layers
    }

    #[inline]
    pub fn blocking_layers(&self) -> u32 {
        self.infinite_layers & !(self.stopping_layers | self.pass_through_layers)
    }

    #[inline]
    pub fn costly_layers(&self) -> u32 {
        self.costly_layers
    }

    /// The layers that affect the agent.
    pub fn relevant_layers(&self) -> u32 {
        self.infinite_layers | self.costly_layers | self.stopping_layers | self.pass_through_layers
    }

    /// Lets the agent end a move on its pass-through layers.
    pub fn clear_pass_through_layers(&mut self) {
        let layers = std::mem::take(&mut self.pass_through_layers);
        self.set_layer_cost(layers & self.infinite_layers, 0.0);
    }

    /// Lets the agent move on through its stopping layers.
    pub fn clear_stopping_layers(&mut self) {
        let layers = std::mem::take(&mut self.stopping_layers);
        self.set_layer_cost(layers & self.infinite_layers, 0.0);
    }

    pub fn edge_costs(&self) -> &[f32; KINDS] {
        &self.edge_costs
    }

    pub fn set_edge_cost(&mut self, kind: usize, cost: f32) {
        self.edge_costs[kind] = cost;
        let put = |mask: u32, value: bool| mask & !(1 << kind) | u32::from(value) << kind;
        self.free_edges = put(self.free_edges, cost == 0.0);
        self.costly_edges = put(self.costly_edges, cost > 0.0 && cost.is_finite());
    }

    /// The kinds of thin wall that the agent pays to cross. A larger agent would have to stand
    /// astride the wall, so it crosses none of them.
    #[inline]
    pub fn costly_edges(&self) -> u32 {
        if self.size == 1 { self.costly_edges } else { 0 }
    }

    /// The kinds of thin wall that the agent can cross.
    #[inline]
    pub fn passable_edges(&self) -> u32 {
        self.free_edges | self.costly_edges()
    }

    /// Whether the map has a thin wall that the agent can cross.
    #[inline]
    pub fn crosses_thin_walls(&self, overlay: &Overlay) -> bool {
        let kinds = self.passable_edges();
        kinds != 0 && overlay.edge_kinds.count(&overlay.marks, kinds) > 0
    }

    /// The marks that change the agent's steps. Thin walls are left out if it ignores them all.
    #[inline]
    pub fn relevant_marks(&self, overlay: &Overlay) -> u32 {
        let heeds_walls =
            self.free_edges == 0 || overlay.edge_kinds.count(&overlay.marks, !self.free_edges) > 0;
        overlay.marks.present() & if heeds_walls { EDGES | STOP } else { STOP }
    }

    #[inline]
    pub fn digs(&self) -> bool {
        self.solid_cost < f32::INFINITY
    }

    #[inline]
    pub fn has_height_limits(&self) -> bool {
        self.max_climb.min(self.max_drop) < f32::INFINITY
    }

    /// The highest class of slope on which the agent can take every step.
    #[inline]
    pub fn gentle_slope(&self) -> u8 {
        class_within(self.max_climb.min(self.max_drop))
    }

    /// The number of cells that may have a step that is too steep for the agent.
    #[inline]
    pub fn steep_cells(&self, overlay: &Overlay) -> usize {
        if self.has_height_limits() { overlay.slopes.count_above(self.gentle_slope()) } else { 0 }
    }

    #[inline]
    pub fn is_too_steep(&self, from: Height, to: Height) -> bool {
        from.gap(to) > if to.0 > from.0 { self.max_climb } else { self.max_drop }
    }

    /// A copy that ignores all layers. Baking uses this copy, so layers can only raise baked costs.
    pub fn without_layers(&self) -> Self {
        let mut profile = Self { stopping_layers: 0, pass_through_layers: 0, ..self.clone() };
        profile.set_layer_cost(u32::MAX, 0.0);
        profile
    }

    /// Whether two profiles can share baked data. They give every cell the same weight, ignoring
    /// layers, and the same thin walls and slopes block them.
    pub fn has_weights_of(&self, other: &Self) -> bool {
        let body = |profile: &Self| (profile.footprint, profile.wall_distance, profile.wall_cost);
        let barriers =
            |own: &Self| (own.solid_cost, own.max_climb, own.max_drop, own.passable_edges());
        // For an agent with a size or a wall distance, borders between travel modes count as walls.
        let mode_borders = |profile: &Self| {
            profile.has_body().then(|| (profile.travel_modes, profile.crossing_cost.is_finite()))
        };
        body(self) == body(other)
            && barriers(self) == barriers(other)
            && self.terrain_costs == other.terrain_costs
            && mode_borders(self) == mode_borders(other)
    }

    /// Whether the agent has a size or a wall distance, so that nearby cells decide where it can
    /// stand.
    #[inline]
    pub fn has_body(&self) -> bool {
        self.size > 1 || self.wall_distance > 0
    }

    pub fn has_travel_modes(&self) -> bool {
        self.kinds_with_mode != [0; 4]
    }

    /// Whether any cell's weight for this agent differs from its weight on the map. An agent that
    /// crosses thin walls counts too, because it needs a grid with baked data of its own.
    #[inline]
    pub fn has_own_weights(&self, overlay: &Overlay) -> bool {
        self.has_body()
            || self.digs()
            || self.crosses_thin_walls(overlay)
            || overlay.layers.present() & (self.blocking_layers() | self.costly_layers) != 0
            || has_any_kind(overlay, self.costly_kinds)
    }

    /// Whether any step depends on more than the weights of cells.
    #[inline]
    pub fn has_own_steps(&self, overlay: &Overlay) -> bool {
        self.relevant_marks(overlay) != 0
            || self.steep_cells(overlay) > 0
            || overlay.layers.present() & self.stopping_layers != 0
            || has_any_kind(overlay, self.kinds_with_mode)
    }

    /// The lowest terrain cost that the agent meets on a map with this many cells.
    pub fn least_terrain_cost(&self, overlay: &Overlay, cells: usize) -> f32 {
        let has_plain = overlay.terrain.tally().is_none_or(|kinds| kinds.total() < cells);
        let kinds = set_bits_of(overlay.kinds()).skip((!has_plain).into());
        kinds.map(|kind| self.terrain_costs[kind]).fold(f32::MAX, f32::min)
    }
}
