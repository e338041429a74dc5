//! Answers from the graph of corners, which needs no search of the cells.

use super::ends::Trip;
use crate::Agent;
use crate::derived::Method;
use crate::path::{Path, Trace};
use crate::{Map, Result};

/// The graph's answer, if there is a graph and the answer still holds on the map as it is now.
pub(super) fn path(map: &Map, trip: &Trip, agent: &Agent) -> Result<Option<Path>> {
    let (state, start) = (map.state(), trip.start);
    let Some(Method::Graph(graph)) = state.method() else { return Ok(None) };
    let counts_cells = agent.cell_by_cell || agent.max_cells > 0;
    if counts_cells
        || !trip.goals.are_few()
        || trip.goals.contains(start)
        || graph.ground().grid.blocked().get(start)
    {
        return Ok(None);
    }
    let (ground, mut best) = (graph.ground(), Path::default());
    for &goal in trip.goals.spots() {
        let mut trace = Trace::new(goal);
        let is_found = graph.route(start, goal, |spot, is_free| match is_free {
            true => trace.pass_freely(ground, spot),
            false => trace.pass(ground, spot, true),
        })?;
        let path = is_found
            .then(|| trace.finish(ground, state, trip.status(), trip.goal_met(state, goal, agent)));
        best = path.filter(|path| path.cost() < best.cost()).unwrap_or(best);
    }
    let is_allowed = best.goal().is_some() && best.cost() <= agent.max_cost();
    Ok((is_allowed && (map.is_baked() || !best.is_stale_on_cells(state))).then_some(best))
}
