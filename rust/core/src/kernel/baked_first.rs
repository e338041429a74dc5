//! Tries the path of the baked map before a search under rules.
//!
//! The cheapest path on the map as it was baked, with no rules, is found very quickly. If no rule or
//! edit touches that path, and no link or shortcut could beat it, it is the answer.

use super::{AnyKernel, Problem, Scope, Trace};
use crate::agent::MoveRules;
use crate::bake::{BakedData, LowerBounds};
use crate::geometry::{Direction, LocalCell};
use crate::graph::AgentGraph;
use crate::plain_grid::PlainGrid;
use crate::{Agent, Map, Path, Result};

/// The cheapest path of the baked map to the problem's one goal, if that costs no more than `limit`
/// and can be walked at the same cost now.
pub(super) fn solve(problem: &Problem, bounds: &LowerBounds, limit: f64) -> Result<Option<Path>> {
    let (Problem { graph, start, goals, .. }, region) = (problem, problem.plain().region);
    let Some((tables, level)) = bounds.subgoal_grid() else { return Ok(None) };
    if [*start, goals[0]].iter().any(|end| level.grid.blocked().get(end.cell)) {
        return Ok(None);
    }
    let (mut plain, mut agent) = (PlainGrid::new(region, level, Some(tables)), Agent::default());
    plain.grid.clone_from(level.grid);
    agent.set_max_cost(limit.max(0.0))?;
    let bare = AgentGraph::lazy(Map::from_plain(plain).into(), &MoveRules::default());
    let baked =
        Problem { graph: bare, agent, goals: goals.clone(), scope: Scope::Whole, ..*problem };
    let Some(mut kernel) = AnyKernel::start(&baked, 0)? else { return Ok(None) };
    if matches!(tables.data(), BakedData::Graph(_)) && !matches!(kernel, AnyKernel::Subgoals(_)) {
        // The contraction hierarchy has found no path within the limit.
        return Ok(None);
    }
    // The driver deals with a search that runs long, which may be a hopeless one.
    let is_over = kernel.advance(&baked, &mut (256 + region.size().area() as u64 / 128))?;
    if !is_over || kernel.frontier().found.is_none() {
        return Ok(None);
    }
    let Some(path) = kernel.trace(&baked, &mut Trace::new(goals[0]), usize::MAX)? else {
        return Ok(None);
    };
    let local = |cell: crate::Cell| LocalCell::new(cell.x - region.x, cell.y - region.y);
    let run_cost = |run: &[crate::Cell]| {
        let (from, offset) = (local(run[0]), local(run[1]) - local(run[0]));
        graph.run_cost(from.into(), Direction::of(offset), offset.longest(), *start, true)
    };
    let cost: Option<f64> = path.turning_cells().windows(2).map(run_cost).sum();
    Ok(cost.is_some_and(|cost| (cost - path.cost()).abs() <= cost * 1e-14).then_some(path))
}
