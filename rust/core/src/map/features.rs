//! Tells which kinds of search can serve an agent on a map.

use super::{MapState, World};
use crate::DiagonalMode;
use crate::agent::{CostProfile, MoveRules};
use crate::grid::Grid;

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
            || state.digs_round_corners(profile)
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
    /// Whether the agent can enter solid cells, which still block the diagonal steps beside them. Its
    /// weights alone then do not tell which steps it has.
    #[inline]
    pub fn digs_round_corners(&self, profile: &CostProfile) -> bool {
        profile.digs()
            && !matches!(self.plain.mode, DiagonalMode::Always | DiagonalMode::Never)
            && !self.layout.tiling.has_six_sides()
    }

    /// Whether jump point search suits an agent here: the cells are squares, and few of them have a
    /// weight or a rule. `grid` holds the agent's weights, if they are known.
    pub fn suits_jumps(&self, rules: &MoveRules, grid: Option<&Grid>) -> bool {
        let (profile, overlay) = (rules.profile(), &self.overlay);
        let marks = overlay.marks.count(profile.relevant_marks(overlay))
            + overlay.layers.count(profile.stopping_layers);
        // Marks tend to be scattered, and each makes the cells round it irregular too. Steep cells
        // lie in lines. A large agent meets each of them from more cells.
        let [width, height] = profile.footprint.map(u64::from);
        let ruled =
            (4 * marks as u64 + profile.steep_cells(overlay) as u64) * (width + 2) * (height + 2)
                / 9;
        let histogram = grid.and_then(|grid| grid.weights().histogram());
        let weights = histogram.map_or(0, |histogram| histogram.total() - histogram.infinite());
        self.is_square_like()
            && rules.turn_cost == 0.0
            && !rules.has_bounds()
            && !profile.has_travel_modes()
            && !self.digs_round_corners(profile)
            && weights as u64 + ruled <= self.plain.grid.size().area() as u64 / 64
    }
}
