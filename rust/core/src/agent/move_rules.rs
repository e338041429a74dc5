//! The settings of an agent that decide which moves it has.

use std::sync::Arc;

use super::profile::{CostProfile, DEFAULT};
use crate::geometry::{LocalCell, Place, Region, Window};

/// The part of an agent that decides which steps it has and what they cost.
#[derive(Clone, Debug, Default, PartialEq)]
pub(crate) struct MoveRules {
    profile: Option<Arc<CostProfile>>,
    pub turn_cost: f64,
    pub allow_overspend: bool,
    pub region: Option<Region>,
    /// The allowed places, sorted by [`Place::order`].
    pub places: Option<Arc<[Place]>>,
}

impl MoveRules {
    pub fn of(profile: CostProfile) -> Self {
        Self { profile: Some(Arc::new(profile)), ..Self::default() }
    }

    #[inline]
    pub fn profile(&self) -> &CostProfile {
        self.profile.as_deref().unwrap_or(&DEFAULT)
    }

    pub(super) fn edit(&mut self) -> &mut CostProfile {
        Arc::make_mut(self.profile.get_or_insert_with(|| Arc::new(DEFAULT.clone())))
    }

    /// A copy that keeps only the cost profile.
    pub fn bare(&self) -> Self {
        Self { profile: self.profile.clone(), ..Self::default() }
    }

    #[inline]
    pub fn has_bounds(&self) -> bool {
        self.region.is_some() || self.places.is_some()
    }

    /// Whether a place is in both the allowed region and the allowed places.
    pub fn allows(&self, place: Place) -> bool {
        let has =
            |places: &[Place]| places.binary_search_by_key(&place.order(), Place::order).is_ok();
        self.region.is_none_or(|region| region.contains(place.cell))
            && self.places.as_deref().is_none_or(has)
    }

    /// The axial offsets of the cells that the agent covers.
    pub fn body(&self) -> impl Iterator<Item = LocalCell> + use<> {
        let [width, height] = self.profile().footprint.map(i32::from);
        Window { columns: 0..width, rows: 0..height }.cells()
    }

    /// A copy for measuring distances, in which a move may end anywhere and never overspends.
    pub fn for_distances(&self) -> Self {
        let mut rules = Self { allow_overspend: false, ..self.clone() };
        if self.profile().pass_through_layers != 0 {
            rules.edit().clear_pass_through_layers();
        }
        rules
    }

    /// A copy for finding a route of many turns, which leads on through stopping layers.
    pub fn across_turns(&self) -> Self {
        let mut rules = Self { allow_overspend: false, ..self.clone() };
        if self.profile().stopping_layers != 0 {
            rules.edit().clear_stopping_layers();
        }
        rules
    }
}
