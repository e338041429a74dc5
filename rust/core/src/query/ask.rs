//! The questions about routes that are answered in one call.

use super::ruled::{self, Closest, Ends, Outward};
use super::{Search, plain};
use crate::geometry::{Cell, Place};
use crate::rules::{Need, Ways};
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

    /// Whether any route joins two cells. The agent's caps play no part.
    pub fn is_reachable(&self, from: Place, to: Place, agent: &Agent) -> Result<bool> {
        let mut world = self.clone();
        let agent = agent.setting_out(&mut world, from)?.for_reach();
        match Need::of(&world, &agent.mover) {
            Need::Nothing => {
                return plain::is_reachable(world.floors()[0].state(), from, to, &agent);
            }
            Need::Prices => {
                let sheet = world.floors()[0].state().sheet(&agent.mover);
                return plain::is_reachable(sheet.whole_view()?.state(), from, to, &agent);
            }
            Need::Ways => {}
        }
        let ways = Ways::new(&world, &agent.mover);
        let Ok(ends) = Ends::new(&ways, from, &[to], &agent)? else { return Ok(false) };
        if ways
            .floors
            .iter()
            .all(|floor| Need::on_floor(floor.map.state(), &agent.mover) == Need::Nothing)
        {
            return ruled::areas_join(&ways, &ends);
        }
        match world.find_path(from, to, &agent).status() {
            PathStatus::OutOfMemory => Err(Error::OutOfMemory),
            status => Ok(status == PathStatus::Found),
        }
    }

    /// Whether no route would join two cells if these others were solid. Any that do not exist are
    /// passed over.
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

    /// The cell of a floor where the agent can stand that is closest in a straight line to one,
    /// which may be off the map. Of several, the topmost and then the leftmost.
    pub fn closest_open_place(&self, place: Place, agent: &Agent) -> Result<Option<Place>> {
        let Ok(state) = self.floor(place.floor).map(Map::state) else { return Ok(None) };
        let cell = match Need::on_floor(state, &agent.mover) {
            Need::Nothing => plain::closest_open_cell(state, place.cell),
            Need::Prices => plain::closest_open_cell(
                state.sheet(&agent.mover).whole_view()?.state(),
                place.cell,
            ),
            Need::Ways => {
                let (ways, mut closest, mut outward) =
                    (Ways::new(self, &agent.mover), Closest::new(), Outward::default());
                while outward.step(&ways, &[place], &mut closest, |site| ways.may_enter(site))? {}
                closest
                    .sites
                    .into_iter()
                    .min_by_key(|site| site.order())
                    .map(|site| ways.place(site).cell)
            }
        };
        Ok(cell.map(|cell| Place { cell, ..place }))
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
