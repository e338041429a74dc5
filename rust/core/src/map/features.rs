//! Tells which kinds of search can serve an agent on a map.

use super::{MapState, World};
use crate::agent::MoveRules;

/// What a search of a map must allow for.
#[derive(Clone, Copy, PartialEq)]
pub(crate) enum MapFeatures {
    /// Solids and weights alone.
    Plain,
    /// The agent's own prices.
    OwnWeights,
    /// More than that.
    Rules,
}

impl MapFeatures {
    /// Leaving links aside.
    #[inline]
    pub fn on_floor(state: &MapState, rules: &MoveRules) -> Self {
        let profile = rules.profile();
        if !state.is_square_like()
            || rules.turn_cost > 0.0
            || rules.has_bounds()
            || profile.has_own_steps(&state.overlay)
        {
            Self::Rules
        } else if profile.has_own_weights(&state.overlay) {
            Self::OwnWeights
        } else {
            Self::Plain
        }
    }

    #[inline]
    pub fn of(world: &World, rules: &MoveRules) -> Self {
        match world.floors() {
            [map] if !world.has_links() => Self::on_floor(map.state(), rules),
            _ => Self::Rules,
        }
    }
}
