//! Queries about one cell, one step or one line under an agent's rules.

use crate::costs::clearance;
use crate::geometry::Place;
use crate::graph::AgentGraph;
use crate::{Agent, Result, World};

impl World {
    /// The agent's cost of entering a cell, per unit of length. It is infinite if the agent cannot
    /// enter.
    pub fn cell_cost(&self, place: Place, agent: &Agent) -> Result<f32> {
        let (local, graph) = (self.locate(place)?, AgentGraph::new(self, &agent.rules));
        Ok(if graph.allows(local) { graph.cell_cost(local)?.weight } else { f32::INFINITY })
    }

    /// Each cell that an agent could reach from this one by one step or link, with the least cost.
    pub fn neighbours(&self, place: Place, agent: &Agent) -> Result<Vec<(Place, f64)>> {
        let local = self.locate(place)?;
        let (graph, _) = AgentGraph::starting_at(self.clone(), &agent.rules, place)?;
        let mut moves = graph.moves(local)?;
        moves.sort_by(|a, b| a.0.order().cmp(&b.0.order()).then(a.1.total_cmp(&b.1)));
        moves.dedup_by_key(|&mut (to, _)| to);
        Ok(moves
            .into_iter()
            .filter(|&(to, _)| to != local)
            .map(|(to, cost)| (graph.place(to), cost))
            .collect())
    }

    /// Whether an agent could go in a straight line from the middle of one cell to that of another.
    pub fn has_line_of_sight(&self, from: Place, to: Place, agent: &Agent) -> Result<bool> {
        let (start, end) = (self.locate(from)?, self.locate(to)?);
        let (graph, may_leave) = AgentGraph::starting_at(self.clone(), &agent.rules, from)?;
        Ok(start.floor == end.floor
            && (may_leave || agent.leave_solid_start || graph.is_open(start)?)
            && graph.line_cost(start, end, agent.stop_beside_solid_goal)?.is_some())
    }

    /// The greatest [wall distance](Agent::wall_distance) that an agent could keep on a cell, if
    /// it fits there.
    pub fn clearance(&self, place: Place, agent: &Agent) -> Result<Option<u8>> {
        clearance(
            self.floor(place.floor)?.state().parts(),
            agent.rules.profile(),
            self.locate(place)?.cell,
        )
    }

    /// The cells of the map that an agent covers when it stands on `place`.
    pub fn footprint(&self, place: Place, agent: &Agent) -> Result<Vec<Place>> {
        let (origin, state) = (self.locate(place)?, self.floor(place.floor)?.state());
        let lattice = state.lattice();
        let cells = agent.rules.body().filter_map(|offset| lattice.shifted(origin.cell, offset));
        Ok(cells.map(|local| Place { cell: state.plain.region.cell_at(local), ..place }).collect())
    }
}
