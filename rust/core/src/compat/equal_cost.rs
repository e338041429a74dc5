//! Finds any cheapest path with the faster searches of a [`Map`](crate::Map).
//!
//! The path costs the same as the engine's, but it may pass through other cells.

use super::{AStarGrid, Heuristic};
use crate::map::MapFeatures;
use crate::{Agent, Cell, Error, PathStatus, Result, Tables, World};

impl AStarGrid {
    /// Whether, with these settings, every step costs the same in the engine as on the map.
    fn has_map_costs(&self) -> bool {
        let grid = &self.map.plain().grid;

        // The engine crosses infinite weights, and ignores weights when jumping.
        !grid.has_infinite_weights() && (grid.is_uniform() || !self.jumping)
    }

    /// Like [`find_path`](Self::find_path), but returns any cheapest path. With jumping, it returns
    /// only the turning points. When an automatic bake has finished, it also returns the baked
    /// data, which the caller should pass to `Map::use_tables` on the live grid.
    pub fn find_cheapest_path(
        &self,
        from: Cell,
        to: Cell,
        partial: bool,
    ) -> Result<(Vec<Cell>, Option<Tables>)> {
        let map = self.cells()?;
        if self.has_map_costs() {
            map.region().to_local(from).and(map.region().to_local(to))?;
            let partial = partial && (self.version.approaches_solid_goal() || !map.is_solid(to)?);
            let mut agent = Agent::default();
            agent.leave_solid_start = self.version.leaves_solid_start();
            agent.allow_partial_path = partial && self.estimate_heuristic == Heuristic::Euclidean;
            let mut world = World::from(map.clone());
            let diagonal = self.compute_heuristic.diagonal();
            if MapFeatures::of(&world, &agent.rules) != MapFeatures::Plain
                || map.plain().diagonal != diagonal
            {
                let mut bare = crate::Map::from_plain(map.plain().clone());
                bare.set_diagonal(diagonal);
                world = bare.into();
            }
            let (path, work) = world.find_nearest_with_work(from.into(), &[to.into()], &agent);
            let is_found = path.status() == PathStatus::Found;
            if path.status() == PathStatus::OutOfMemory {
                return Err(Error::OutOfMemory);
            } else if is_found || partial == agent.allow_partial_path {
                let cells = if self.jumping {
                    path.turning_cells().to_vec()
                } else {
                    path.cells().collect()
                };
                return Ok((cells, self.auto_bake.record(map, &agent, work, false)));
            }
        }
        Ok((self.find_path(from, to, partial)?, None))
    }
}
