//! The part of an agent that decides what each cell and each edge is to it.

use crate::Result;
use crate::base::bits::set_bits;
use crate::base::check_range;
use crate::grid::{EDGES, Overlay, STOP};

/// The bit of a layer's number.
pub(crate) fn layer_bit(layer: u8) -> Result<u32> {
    check_range("layer", layer.into(), 1, 32).map(|()| 1 << (layer - 1))
}

#[derive(Clone, Debug, PartialEq)]
pub(crate) struct CostProfile {
    pub size: u8,
    pub wall_distance: u8,
    pub wall_cost: f32,
    pub crossing_cost: f64,
    pub stopping_layers: u32,
    /// The layers whose cost is infinite, and those whose cost is finite but not 0.
    infinite_layers: u32,
    costly_layers: u32,
    /// A bit for each kind of terrain whose cost is not 1, and for each whose mode is not 0.
    costly_kinds: [u64; 4],
    moded_kinds: [u64; 4],
    layer_costs: [f32; 32],
    terrain_costs: [f32; 256],
    travel_modes: [u8; 256],
}

pub(super) static DEFAULT: CostProfile = CostProfile {
    size: 1,
    wall_distance: 0,
    wall_cost: f32::INFINITY,
    crossing_cost: 0.0,
    stopping_layers: 0,
    infinite_layers: u32::MAX,
    costly_layers: 0,
    costly_kinds: [0; _],
    moded_kinds: [0; _],
    layer_costs: [f32::INFINITY; _],
    terrain_costs: [1.0; _],
    travel_modes: [0; _],
};

fn put_bit(words: &mut [u64; 4], kind: u8, value: bool) {
    let (word, bit) = (&mut words[usize::from(kind) / 64], kind % 64);
    *word = *word & !(1 << bit) | u64::from(value) << bit;
}

impl CostProfile {
    #[inline]
    pub fn terrain_cost(&self, terrain: u8) -> f32 {
        self.terrain_costs[usize::from(terrain)]
    }

    pub fn set_terrain_cost(&mut self, terrain: u8, cost: f32) {
        self.terrain_costs[usize::from(terrain)] = cost;
        put_bit(&mut self.costly_kinds, terrain, cost != 1.0);
    }

    #[inline]
    pub fn travel_mode(&self, terrain: u8) -> u8 {
        self.travel_modes[usize::from(terrain)]
    }

    pub fn set_travel_mode(&mut self, terrain: u8, mode: u8) {
        self.travel_modes[usize::from(terrain)] = mode;
        put_bit(&mut self.moded_kinds, terrain, mode != 0);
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
        self.infinite_layers & !self.stopping_layers
    }

    #[inline]
    pub fn costly_layers(&self) -> u32 {
        self.costly_layers
    }

    /// The layers that mean anything to it.
    pub fn relevant_layers(&self) -> u32 {
        self.infinite_layers | self.costly_layers | self.stopping_layers
    }

    /// The same agent, heeding no layer. Tables are baked for that, so layers can only add to them.
    pub fn without_layers(&self) -> Self {
        let mut profile = Self { stopping_layers: 0, ..self.clone() };
        profile.set_layer_cost(u32::MAX, 0.0);
        profile
    }

    /// Whether every cell has the same price for two profiles, but for layers.
    pub fn has_weights_of(&self, other: &Self) -> bool {
        let body = |profile: &Self| (profile.size, profile.wall_distance, profile.wall_cost);
        // Shores count as walls for a body.
        let shores = |profile: &Self| {
            profile.has_body().then(|| (profile.travel_modes, profile.crossing_cost.is_finite()))
        };
        body(self) == body(other)
            && self.terrain_costs == other.terrain_costs
            && shores(self) == shores(other)
    }

    /// Whether cells other than its own decide where it can stand.
    #[inline]
    pub fn has_body(&self) -> bool {
        self.size > 1 || self.wall_distance > 0
    }

    pub fn has_travel_modes(&self) -> bool {
        self.moded_kinds != [0; 4]
    }

    /// Whether any cell costs it other than the cell's weight.
    #[inline]
    pub fn has_own_weights(&self, overlay: &Overlay) -> bool {
        self.has_body()
            || overlay.layers.present() & (self.blocking_layers() | self.costly_layers) != 0
            || overlay
                .kinds()
                .iter()
                .zip(self.costly_kinds)
                .any(|(kinds, priced)| kinds & priced != 0)
    }

    /// Whether any step depends on more than the prices of cells.
    #[inline]
    pub fn has_own_steps(&self, overlay: &Overlay) -> bool {
        overlay.marks.present() & (EDGES | STOP) != 0
            || overlay.layers.present() & self.stopping_layers != 0
            || overlay.kinds().iter().zip(self.moded_kinds).any(|(kinds, moded)| kinds & moded != 0)
    }

    /// The least that it pays for the terrain of any of so many cells.
    pub fn least_terrain_cost(&self, overlay: &Overlay, cells: usize) -> f32 {
        let has_plain = overlay.terrain.tally().is_none_or(|kinds| kinds.total() < cells);
        let words = overlay.kinds().into_iter().enumerate();
        let kinds = words.flat_map(|(index, word)| set_bits(word).map(move |bit| 64 * index + bit));
        kinds
            .skip((!has_plain).into())
            .map(|kind| self.terrain_costs[kind])
            .fold(f32::MAX, f32::min)
    }
}
