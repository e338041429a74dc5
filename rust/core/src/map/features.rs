//! Tells which kinds of search can serve an agent on a map.

use super::{MapState, World};
use crate::agent::MoveRules;

/// What a search of a map must allow for.
#[derive(Clone, Copy, PartialEq)]
pub(crate) enum MapFeatures {
    /// Only the map's solid cells and weights.
    Plain,
    /// Weights that are specific to the agent.
    OwnWeights,
    /// Rules that affect steps, such as links, blocked edges, turn costs or other tilings.
    Rules,
}

impl MapFeatures {
    /// The features of one floor, ignoring links.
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
