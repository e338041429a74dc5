//! The questions that a map answers in one call.

use super::nearest::Nearest;
use super::{Agent, Search, ends};
use crate::geometry::Cell;
use crate::{Map, Path, Result};

impl Map {
    /// A cheapest path.
    pub fn find_path(&self, from: Cell, to: Cell, agent: &Agent) -> Path {
        self.find_nearest(from, &[to], agent)
    }

    /// A cheapest path to whichever goal is cheapest to reach.
    pub fn find_nearest(&self, from: Cell, goals: &[Cell], agent: &Agent) -> Path {
        Search::whole(self, from, goals, agent).into_path()
    }

    /// Whether any route joins two cells. The agent's caps play no part.
    pub fn is_reachable(&self, from: Cell, to: Cell, agent: &Agent) -> Result<bool> {
        let state = self.state();
        let Ok(ends::Trip { start, goals, .. }) = ends::trip(state, from, &[to], agent) else {
            return Ok(false);
        };
        if goals.contains(start) {
            return Ok(true);
        }
        let areas = state.whole_areas()?;
        let home = ends::Home::of(state, areas, start);
        Ok(goals.spots().iter().any(|&goal| home.holds(areas, goal)))
    }

    /// Whether no route would join two cells if these others were solid. Any that are off the
    /// map are passed over.
    pub fn would_cut_off(
        &self,
        cells: &[Cell],
        from: Cell,
        to: Cell,
        agent: &Agent,
    ) -> Result<bool> {
        let mut trial = self.clone();
        for &cell in cells.iter().filter(|&&cell| self.region().contains(cell)) {
            trial.set_solid(cell, true)?;
        }
        Ok(!trial.is_reachable(from, to, agent)?)
    }

    /// The cell that can be entered and is closest in a straight line to `cell`, which may be off
    /// the map. Of several, the topmost and then the leftmost.
    pub fn closest_open_cell(&self, cell: Cell) -> Option<Cell> {
        let (state, mut nearest) = (self.state(), Nearest::new());
        let open = |y, index| !state.grid.blocked().rows().word(y, index);
        while state.grid.size().cells() > 0 && nearest.step(state.region, &[cell], open) {}
        let first = nearest.spots.into_iter().min_by_key(|spot| (spot.y, spot.x));
        first.map(|spot| state.region.cell_at(spot))
    }
}
