//! Gives up the engine's choice among equally cheap paths, for the speed of a [`Map`].

use super::{AStarGrid, Heuristic};
use crate::map::MapFeatures;
use crate::{Agent, Cell, DiagonalMode, Error, PathStatus, Result, Search, Tables, World};

impl AStarGrid {
    /// Whether the engine's costs here are just those of the map.
    fn has_map_costs(&self) -> bool {
        let grid = &self.map.plain().grid;
        let has_true_lengths = self.diagonal_mode() == DiagonalMode::Never
            || matches!(self.compute_heuristic, Heuristic::Euclidean | Heuristic::Octile);
        // The engine crosses infinite weights, and ignores weights when jumping.
        has_true_lengths && !grid.has_infinite_weights() && (grid.is_uniform() || !self.jumping)
    }

    /// As [`find_path`](Self::find_path), but any cheapest path: with jumping, its turns. Now and
    /// then it also gives tables, which are to be passed to the live grid's `Map::use_tables`.
    pub fn find_cheapest_path(
        &self,
        from: Cell,
        to: Cell,
        partial: bool,
    ) -> Result<(Vec<Cell>, Option<Tables>)> {
        let map = self.cells()?;
        if self.has_map_costs() {
            map.region().to_local(from).and(map.region().to_local(to))?;
            let mut agent = Agent::default();
            agent.allow_partial_path = partial && self.estimate_heuristic == Heuristic::Euclidean;
            let mut world = World::from(map.clone());
            if MapFeatures::of(&world, &agent.rules) != MapFeatures::Plain {
                world = map.without_rules().into();
            }
            let mut search = Search::whole_in_world(world, from.into(), &[to.into()], &agent);
            search.advance(u64::MAX);
            // Only a search that finds its goal takes the same steps whatever the timing.
            let (work, path) = (search.work_done(), search.into_path());
            let is_found = path.status() == PathStatus::Found;
            if path.status() == PathStatus::OutOfMemory {
                return Err(Error::OutOfMemory);
            } else if is_found || partial == agent.allow_partial_path {
                let cells = if self.jumping {
                    path.turning_cells().to_vec()
                } else {
                    path.cells().collect()
                };
                return Ok((
                    cells,
                    is_found.then(|| self.auto_bake.lock().record(map, work)).flatten(),
                ));
            }
        }
        Ok((self.find_path(from, to, partial)?, None))
    }
}
