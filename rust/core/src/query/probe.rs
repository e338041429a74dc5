//! What the rules make of one cell, one step or one line.

use crate::geometry::{Place, Site};
use crate::rules::{Ways, clearance};
use crate::{Agent, Result, World};

impl World {
    pub(crate) fn site(&self, place: Place) -> Result<Site> {
        Ok(Site {
            spot: self.floor(place.floor)?.region().spot_of(place.cell)?,
            floor: place.floor as usize,
        })
    }

    /// What entering a cell costs an agent for each unit of length; infinite if it cannot.
    pub fn cell_cost(&self, place: Place, agent: &Agent) -> Result<f32> {
        let (site, ways) = (self.site(place)?, Ways::new(self, &agent.mover));
        Ok(if ways.admits(site) { ways.footing(site)?.price } else { f32::INFINITY })
    }

    /// Each cell that an agent could reach from this one by one step or link, with the least cost.
    pub fn neighbours(&self, place: Place, agent: &Agent) -> Result<Vec<(Place, f64)>> {
        let (site, mut world) = (self.site(place)?, self.clone());
        agent.mover.lift(&mut world, place)?;
        let ways = Ways::new(&world, &agent.mover);
        let mut moves = ways.moves(site)?;
        moves.sort_by(|a, b| a.0.order().cmp(&b.0.order()).then(a.1.total_cmp(&b.1)));
        moves.dedup_by_key(|&mut (to, _)| to);
        Ok(moves
            .into_iter()
            .filter(|&(to, _)| to != site)
            .map(|(to, cost)| (ways.place(to), cost))
            .collect())
    }

    /// Whether an agent could go in a straight line from the middle of one cell to that of another.
    pub fn has_line_of_sight(&self, from: Place, to: Place, agent: &Agent) -> Result<bool> {
        let (start, end, mut world) = (self.site(from)?, self.site(to)?, self.clone());
        let agent = agent.setting_out(&mut world, from)?;
        let ways = Ways::new(&world, &agent.mover);
        Ok(start.floor == end.floor
            && (agent.leave_solid_start || ways.footing(start)?.is_open())
            && ways.sweep(start, end, agent.stop_beside_solid_goal)?.is_some())
    }

    /// The greatest [wall distance](Agent::wall_distance) that an agent could keep on a cell, if
    /// it fits there.
    pub fn clearance(&self, place: Place, agent: &Agent) -> Result<Option<u8>> {
        clearance(self.floor(place.floor)?.state(), agent.mover.profile(), self.site(place)?.spot)
    }

    /// The cells that an agent on this one stands on, as far as they exist.
    pub fn footprint(&self, place: Place, agent: &Agent) -> Result<Vec<Place>> {
        let (site, state) = (self.site(place)?, self.floor(place.floor)?.state());
        let lattice = state.lattice();
        let spots = agent.mover.body().filter_map(|offset| lattice.shifted(site.spot, offset));
        Ok(spots.map(|spot| Place { cell: state.region.cell_at(spot), ..place }).collect())
    }
}
