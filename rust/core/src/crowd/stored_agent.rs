//! The settings of an agent as a saved crowd holds them.

use serde::{Deserialize, Serialize};

use crate::base::file_header;
use crate::grid::KINDS;
use crate::{Agent, Place, Region, Result};

/// It leaves out the settings that make no difference to a crowd.
#[derive(Serialize, Deserialize)]
pub(super) struct StoredAgent {
    stop_beside_solid_goal: bool,
    cell_by_cell: bool,
    max_cells: u64,
    max_cost: f64,
    allows_overspend: bool,
    footprint: [u8; 2],
    solid_cost: f32,
    max_climb: f32,
    max_drop: f32,
    wall_distance: u8,
    wall_cost: f32,
    crossing_cost: f64,

    stopping_layers: u32,
    pass_through_layers: u32,
    /// The costs of thin walls and of links, for each kind that differs from the default.
    kinds: Vec<(u8, f32, f32)>,
    /// The number, the cost and the travel mode of each terrain that differs from the default.
    terrains: Vec<(u8, f32, u8)>,
    /// The number and the cost of each layer that does not block.
    layers: Vec<(u8, f32)>,
    allowed_region: Option<[i32; 4]>,
    allowed_places: Option<Vec<[i32; 3]>>,
}

impl StoredAgent {
    pub fn bytes_of(agent: &Agent) -> Result<Vec<u8>> {
        let terrains =
            (0..=u8::MAX).map(|kind| (kind, agent.terrain_cost(kind), agent.travel_mode(kind)));
        let layers = (1..=32).filter_map(|layer| Some((layer, agent.layer_cost(layer).ok()?)));
        let kinds = (0..KINDS as u8).filter_map(|kind| {
            Some((kind, agent.edge_cost(kind).ok()?, agent.link_cost(kind).ok()?))
        });
        let stored = Self {
            stop_beside_solid_goal: agent.stop_beside_solid_goal,
            cell_by_cell: agent.cell_by_cell,
            max_cells: agent.max_cells,
            max_cost: agent.max_cost(),
            allows_overspend: agent.allows_overspend(),
            footprint: agent.footprint(),
            solid_cost: agent.solid_cost(),
            max_climb: agent.max_climb(),
            max_drop: agent.max_drop(),
            pass_through_layers: agent.pass_through_layers(),
            kinds: kinds.filter(|&(_, wall, link)| wall.is_finite() || link != 1.0).collect(),
            wall_distance: agent.wall_distance(),
            wall_cost: agent.wall_cost(),
            crossing_cost: agent.crossing_cost(),

            stopping_layers: agent.stopping_layers(),
            terrains: terrains.filter(|&(_, cost, mode)| cost != 1.0 || mode != 0).collect(),
            layers: layers.filter(|(_, cost)| cost.is_finite()).collect(),
            allowed_region: agent.allowed_region().map(|at| [at.x, at.y, at.width, at.height]),
            allowed_places: agent
                .allowed_places()
                .map(|places| places.iter().map(|at| [at.cell.x, at.cell.y, at.floor]).collect()),
        };
        let mut bytes = Vec::new();
        file_header::append(&mut bytes, &stored).map(|()| bytes)
    }

    pub fn read(mut bytes: &[u8]) -> Result<Agent> {
        let (stored, mut agent): (Self, _) = (file_header::take(&mut bytes)?, Agent::default());
        agent.stop_beside_solid_goal = stored.stop_beside_solid_goal;
        (agent.cell_by_cell, agent.max_cells) = (stored.cell_by_cell, stored.max_cells);
        agent.set_max_cost(stored.max_cost)?;
        agent.set_allow_overspend(stored.allows_overspend);
        agent.set_footprint(stored.footprint)?;
        agent.set_solid_cost(stored.solid_cost)?;
        agent.set_max_climb(stored.max_climb)?;
        agent.set_max_drop(stored.max_drop)?;
        agent.set_pass_through_layers(stored.pass_through_layers);
        for (kind, wall, link) in stored.kinds {
            agent.set_edge_cost(kind, wall)?;
            agent.set_link_cost(kind, link)?;
        }
        agent.set_wall_distance(stored.wall_distance)?;
        agent.set_wall_cost(stored.wall_cost)?;
        agent.set_crossing_cost(stored.crossing_cost)?;

        agent.set_stopping_layers(stored.stopping_layers);
        for (terrain, cost, mode) in stored.terrains {
            agent.set_terrain_cost(terrain, cost)?;
            agent.set_travel_mode(terrain, mode);
        }
        stored
            .layers
            .into_iter()
            .try_for_each(|(layer, cost)| agent.set_layer_cost(layer, cost))?;
        agent.set_allowed_region(
            stored.allowed_region.map(|[x, y, width, height]| Region::new(x, y, width, height)),
        )?;
        agent.set_allowed_places(stored.allowed_places.map(|places| {
            places.into_iter().map(|[x, y, floor]| Place::new(x, y, floor)).collect()
        }));
        file_header::check_end(bytes).map(|()| agent)
    }
}
