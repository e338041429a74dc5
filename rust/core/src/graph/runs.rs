//! The cost of a straight run of steps.

use super::AgentGraph;
use crate::geometry::{Direction, LocalPlace};
use crate::grid::TILE;

impl AgentGraph {
    /// The cost of `count` steps in one direction, or `None` if one of them is not allowed. The run
    /// may leave no stop cell but `start`, and may not return to `start`.
    ///
    /// With `skips_regular`, cells that are not [irregular](Self::irregular) are not looked at one by
    /// one. That is for a search that could use jump point search.
    pub fn run_cost(
        &self,
        mut at: LocalPlace,
        direction: Direction,
        mut count: i32,
        start: LocalPlace,
        skips_regular: bool,
    ) -> Option<f64> {
        let (lattice, step) = (self.lattice(at.floor), direction.offset());
        let plain = skips_regular.then(|| self.plain(at.floor)).flatten();
        let (mut cost, mut known) = (0.0, None);
        while count > 0 {
            let mut regular = 0;
            if plain.is_some() {
                // This is how many cells of the run lie in this tile.
                let room = |at: i32, step: i32| match step {
                    0 => i32::MAX,
                    1 => TILE as i32 - at % TILE as i32,
                    _ => at % TILE as i32 + 1,
                };
                let in_tile = count.min(room(at.cell.x, step.x)).min(room(at.cell.y, step.y));
                let first_irregular = |mask: &crate::costs::TileMask| {
                    (0..in_tile).find(|&ahead| mask.has(at.cell + step * ahead))
                };
                regular = self.irregular(at).and_then(first_irregular).unwrap_or(in_tile);
            }
            if let Some(plain) = plain.filter(|_| regular > 0) {
                let end = at.cell + step * regular;
                (lattice.size.contains(end) && plain.grid_graph().is_clear(at.cell, end))
                    .then_some(())?;
                (at, count, known) = (at.at(end), count - regular, None);
                cost += lattice.reported_cost(regular, direction);
                continue;
            }
            let here = known.or_else(|| self.cell_cost(at).ok())?;
            (here.exits.contains(direction) && (!here.is_stop || at == start)).then_some(())?;
            let from = at;
            at = at.at(lattice.neighbour(at.cell, direction)?);
            let there = self
                .cell_cost(at)
                .ok()
                .filter(|there| there.is_open() && at != start && self.allows(at))?;
            cost += lattice.reported_cost(there.weight, direction)
                + self.toll(from, direction, [here, there]);
            (count, known) = (count - 1, Some(there));
        }
        Some(cost)
    }
}
