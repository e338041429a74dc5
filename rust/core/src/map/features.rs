//! Tells which kinds of search can serve an agent on a map.

use super::{MapState, World};
use crate::agent::MoveRules;
use crate::grid::{EDGES, Grid, STOP};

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

impl MapState {
    /// Whether jump point search suits an agent here: the cells are squares, and few of them have a
    /// weight or a rule. `grid` holds the agent's weights, if they are known.
    pub fn suits_jumps(&self, rules: &MoveRules, grid: Option<&Grid>) -> bool {
        let (profile, overlay) = (rules.profile(), &self.overlay);
        let marks =
            overlay.marks.count(EDGES | STOP) + overlay.layers.count(profile.stopping_layers);
        let histogram = grid.and_then(|grid| grid.weights().histogram());
        let weights = histogram.map_or(0, |histogram| histogram.total() - histogram.infinite());
        // Marks tend to be scattered, and each makes the cells round it irregular too.
        self.is_square_like()
            && rules.turn_cost == 0.0
            && !rules.has_bounds()
            && !profile.has_travel_modes()
            && (marks == 0 || !profile.has_body())
            && weights + 4 * marks <= self.plain.grid.size().area() / 64
    }
}
