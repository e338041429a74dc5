//! Finds a route of many turns, for games in which a unit has a budget for each turn.

use crate::base::check_cost;
use crate::geometry::{Cell, Place};
use crate::graph::AgentGraph;
use crate::path::PathCutter;
use crate::{Agent, Map, Path, Result, World};

/// The most routes that are tried, each avoiding one more cell at which the agent would be stuck.
const MAX_ROUTES: usize = 32;

/// The turns along one route, and the cell that keeps them from reaching its end, if one does.
struct Turns {
    paths: Vec<Path>,
    obstacle: Option<Place>,
}

impl World {
    /// Finds the cheapest route, and splits it into one path for each turn. The first turn has
    /// `budgets[0]`, and each later turn has `budgets[1]`.
    ///
    /// A stopping layer ends a turn but not the route, and no turn ends on a pass-through layer.
    /// Only a last path that reaches the goal counts as found. If there is no route, there are no
    /// paths.
    pub fn find_turns(
        &self,
        from: Place,
        to: Place,
        budgets: [f64; 2],
        agent: &Agent,
    ) -> Result<Vec<Path>> {
        let budgets = [check_cost(budgets[0])?, check_cost(budgets[1])?];
        let (mut world, mut traveller) = (self.clone(), agent.clone());
        agent.rules.clear_start(&mut world, from)?;
        traveller.rules = agent.rules.across_turns();
        let route = world.find_path(from, to, &traveller);
        let cheapest = world.split(&route, budgets, agent)?;
        let (mut avoiding, mut obstacle) = (world.clone(), cheapest.obstacle);
        for _ in 1..MAX_ROUTES {
            let Some(Place { cell, floor }) = obstacle else { break };
            let map = avoiding.floor_mut(floor)?;
            if map.is_stop(cell)? {
                break;
            }
            map.set_stop(cell, true)?;
            let detour = avoiding.find_path(from, to, &traveller);
            if detour.status() != route.status() {
                break;
            }
            let turns = world.split(&detour, budgets, agent)?;
            obstacle = turns.obstacle;
            if obstacle.is_none() {
                return Ok(turns.paths);
            }
        }
        Ok(cheapest.paths)
    }

    fn split(&self, route: &Path, budgets: [f64; 2], agent: &Agent) -> Result<Turns> {
        let (cutter, mut paths, mut first) = (PathCutter::new(route, &agent.rules), Vec::new(), 0);
        while first < cutter.places.len() {
            let budget = budgets[paths.len().min(1)];
            let cut = cutter.cut(self, first, budget)?;
            let is_over = cut.last + 1 == cutter.places.len();
            // A unit whose first turn is too short waits for the next.
            let is_stuck =
                !is_over && cut.last == first && (!paths.is_empty() || budget >= budgets[1]);
            if !is_stuck || paths.is_empty() {
                paths.try_reserve(1)?;
                paths.push(cut.path);
            }
            if is_stuck {
                let graph = AgentGraph::lazy(self.clone(), &agent.rules);
                let place = self.locate(cutter.places[cut.farthest.max(first + 1)])?;
                let cell = graph.passed_cell(place).unwrap_or(place.cell);
                return Ok(Turns { paths, obstacle: Some(graph.place(place.at(cell))) });
            }
            first = cut.last + usize::from(is_over);
        }
        Ok(Turns { paths, obstacle: None })
    }
}

impl Map {
    /// As [`World::find_turns`].
    pub fn find_turns(
        &self,
        from: Cell,
        to: Cell,
        budgets: [f64; 2],
        agent: &Agent,
    ) -> Result<Vec<Path>> {
        World::from(self.clone()).find_turns(from.into(), to.into(), budgets, agent)
    }
}
