//! The questions about paths that are answered in one call.

use super::Search;
use super::closest::Closest;
use super::connected::{Connected, ConnectedBuilder};
use super::ends::Ends;
use crate::geometry::{Cell, Place};
use crate::graph::AgentGraph;
use crate::map::MapFeatures;
use crate::{Agent, Error, Map, Path, PathStatus, Result, World};

impl World {
    /// A cheapest path.
    pub fn find_path(&self, from: Place, to: Place, agent: &Agent) -> Path {
        self.find_nearest(from, &[to], agent)
    }

    /// A cheapest path to whichever goal is cheapest to reach.
    pub fn find_nearest(&self, from: Place, goals: &[Place], agent: &Agent) -> Path {
        Search::whole_in_world(self.clone(), from, goals, agent).into_path()
    }

    /// Whether any path connects two cells. The agent's limits on cost and cells are ignored.
    pub fn is_reachable(&self, from: Place, to: Place, agent: &Agent) -> Result<bool> {
        let mut unlimited = Agent::default();
        (unlimited.leave_solid_start, unlimited.stop_beside_solid_goal) =
            (agent.leave_solid_start, agent.stop_beside_solid_goal);
        unlimited.rules.clone_from(&agent.rules);
        unlimited.rules.turn_cost = 0.0;
        let (graph, may_leave) = AgentGraph::starting_at(self.clone(), &unlimited.rules, from)?;
        let Ok(ends @ Ends { refusal: None, .. }) =
            Ends::new(&graph, from, &[to], agent, may_leave)?
        else {
            return Ok(false);
        };
        let (goals, has_bounds) = (ends.places(), graph.rules.has_bounds());
        if let Some(connected) = Connected::ready(&graph, ends.start)? {
            let is_connected = connected.has_any(&graph, &goals);
            if !(is_connected && has_bounds) {
                return Ok(is_connected);
            }
        }
        let is_plain =
            |map: &Map| MapFeatures::on_floor(map.state(), &graph.rules) == MapFeatures::Plain;
        if graph.features == MapFeatures::Rules && !graph.world.floors().iter().all(is_plain) {
            // These components take longer to find, so a short search comes first. They know nothing
            // of the agent's bounds, so an agent with bounds needs the whole search.
            let cells: u64 = graph.sizes().map(|size| size.area() as u64).sum();
            if !has_bounds {
                (unlimited.max_cells, unlimited.cell_by_cell) = (256 + cells / 128, true);
            }
            match self.find_path(from, to, &unlimited).status() {
                PathStatus::CellLimit => {}
                PathStatus::OutOfMemory => return Err(Error::OutOfMemory),
                status => return Ok(status == PathStatus::Found),
            }
        }
        let mut builder = ConnectedBuilder::default();
        loop {
            // The work comes in pieces, so that a sliced search never waits long for the lock.
            if let Some(connected) = builder.advance(&graph, ends.start, 256)? {
                return Ok(connected.has_any(&graph, &goals));
            }
        }
    }

    /// Whether making `places` solid would leave no route between two cells. Places outside the
    /// world are ignored.
    pub fn would_cut_off(
        &self,
        places: &[Place],
        from: Place,
        to: Place,
        agent: &Agent,
    ) -> Result<bool> {
        let mut trial = self.clone();
        for &Place { cell, floor } in places {
            if let Some(map) = trial.floor_mut(floor).ok().filter(|map| map.region().contains(cell))
            {
                map.set_solid(cell, true)?;
            }
        }
        Ok(!trial.is_reachable(from, to, agent)?)
    }

    /// The nearest cell to `place`, in a straight line on the same floor, where the agent can
    /// stand. `place` may be outside the map. Ties go to the topmost cell, and then to the
    /// leftmost.
    pub fn closest_open_place(&self, place: Place, agent: &Agent) -> Result<Option<Place>> {
        let (graph, mut closest) = (AgentGraph::lazy(self.clone(), &agent.rules), Closest::new());
        while closest.scan(&graph, &[place], None)? {}
        Ok(closest.places.into_iter().min().map(|place| graph.place(place)))
    }
}

impl Map {
    /// A cheapest path.
    pub fn find_path(&self, from: Cell, to: Cell, agent: &Agent) -> Path {
        self.find_nearest(from, &[to], agent)
    }

    /// A cheapest path to whichever goal is cheapest to reach.
    pub fn find_nearest(&self, from: Cell, goals: &[Cell], agent: &Agent) -> Path {
        Search::whole(self, from, goals, agent).into_path()
    }

    /// As [`World::is_reachable`].
    pub fn is_reachable(&self, from: Cell, to: Cell, agent: &Agent) -> Result<bool> {
        World::from(self.clone()).is_reachable(from.into(), to.into(), agent)
    }

    /// As [`World::would_cut_off`].
    pub fn would_cut_off(
        &self,
        cells: &[Cell],
        from: Cell,
        to: Cell,
        agent: &Agent,
    ) -> Result<bool> {
        let places: Vec<Place> = cells.iter().map(|&cell| cell.into()).collect();
        World::from(self.clone()).would_cut_off(&places, from.into(), to.into(), agent)
    }

    /// As [`World::closest_open_place`], for the default agent.
    pub fn closest_open_cell(&self, cell: Cell) -> Option<Cell> {
        let closest = World::from(self.clone()).closest_open_place(cell.into(), &Agent::default());
        Some(closest.ok()??.cell)
    }
}
