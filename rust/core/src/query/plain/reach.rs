//! The questions that a plain map answers with no search.

use super::ends;
use super::nearest::Nearest;
use crate::geometry::Place;
use crate::map::State;
use crate::{Agent, Cell, Result};

pub(crate) fn is_reachable(state: &State, from: Place, to: Place, agent: &Agent) -> Result<bool> {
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

pub(crate) fn closest_open_cell(state: &State, cell: Cell) -> Option<Cell> {
    let mut nearest = Nearest::new();
    let open = |y, index| !state.grid.blocked().rows().word(y, index);
    while state.grid.size().cells() > 0 && nearest.step(state.region, &[cell], open) {}
    let first = nearest.spots.into_iter().min_by_key(|spot| (spot.y, spot.x));
    first.map(|spot| state.region.cell_at(spot))
}
