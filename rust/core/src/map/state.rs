//! One state of a map: what is stored, and the caches that are worked out from it.

use std::sync::Arc;

use crate::agent::{CostProfile, MoveRules};
use crate::bake::{BakedData, Tables, TablesInUse};
use crate::costs::{AgentCosts, AgentCostsCache, MapRef};
use crate::geometry::{Lattice, Layout, Region};
use crate::grid::{Grid, Links, Overlay};
use crate::plain_grid::PlainGrid;

#[derive(Clone, Default)]
pub(crate) struct MapState {
    pub plain: PlainGrid,
    pub overlay: Overlay,
    pub layout: Layout,
    pub wraps: [bool; 2],
    pub links: Links,
    pub layer_names: Option<Arc<[String; 32]>>,
    /// Baked data for the weights of particular agents, with the latest last.
    pub agent_tables: Vec<Tables>,
    pub(super) costs_cache: AgentCostsCache,
}

impl MapState {
    #[inline]
    pub fn parts(&self) -> MapRef<'_> {
        MapRef {
            plain: &self.plain,
            overlay: &self.overlay,
            tiling: self.layout.tiling,
            wraps: self.wraps,
        }
    }

    pub fn lattice(&self) -> Lattice {
        self.parts().lattice()
    }

    /// Whether the cells have the neighbours of a square grid that does not wrap.
    #[inline]
    pub fn is_square_like(&self) -> bool {
        self.layout.tiling.is_square_like() && self.wraps == [false; 2]
    }

    pub fn agent_costs(&self, rules: &MoveRules) -> Arc<AgentCosts> {
        self.costs_cache.get(self.parts(), rules, self.tables_for(rules.profile()))
    }

    /// The baked data that is most likely to serve agents with this profile and no turn cost. An
    /// agent that digs or has a body meets other corners than the map has, so it cannot use the map's
    /// own data. Nor can an agent that crosses the thin walls which that data allows for.
    pub fn tables_for(&self, profile: &CostProfile) -> Option<&Tables> {
        let own = self.agent_tables.iter().find(|tables| tables.is_for(profile, 0.0));
        let is_misleading = |tables: &Tables| {
            profile.has_body()
                || profile.digs()
                || (matches!(tables.data(), BakedData::Cells(..))
                    && profile.crosses_thin_walls(&self.overlay))
        };
        own.or_else(|| {
            self.plain
                .tables
                .as_ref()
                .map(TablesInUse::tables)
                .filter(|tables| !is_misleading(tables))
        })
    }

    /// Like [`tables_for`](Self::tables_for), but it prefers data that knows the agent's turn cost.
    pub fn best_tables(&self, rules: &MoveRules) -> Option<&Tables> {
        let own =
            self.agent_tables.iter().find(|tables| tables.is_for(rules.profile(), rules.turn_cost));
        own.or_else(|| self.tables_for(rules.profile()))
    }

    /// Replaces every cell. If the region changes, the overlay is emptied.
    pub(super) fn replace_cells(&mut self, region: Region, grid: Grid) {
        if region != self.plain.region {
            self.overlay = Overlay::new(region.size());
            (self.agent_tables, self.costs_cache) = Default::default();
        }
        self.plain.replace_cells(region, grid);
    }
}
