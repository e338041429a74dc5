//! Finds a route of many turns, for games in which a unit has a budget for each turn.

use super::affordable::AffordableSearch;
use super::ends::Ends;
use crate::base::check_cost;
use crate::geometry::{Cell, Place};
use crate::graph::AgentGraph;
use crate::path::PathCutter;
use crate::scratch::limit_for;
use crate::{Agent, Map, Path, PathStatus, Result, World};

/// The turns along one route.
struct Turns {
    paths: Vec<Path>,
    /// Whether the turns end early, because no turn can pay for what comes next.
    is_stuck: bool,
}

fn start_of(path: &Path) -> Option<Place> {
    path.places().next()
}

impl World {
    /// Finds the cheapest route, and splits it into one path for each turn. The first turn has
    /// `budgets[0]`, and each later turn has `budgets[1]`.
    ///
    /// A stopping layer ends a turn but not the route, and no turn ends on a pass-through layer.
    /// The route avoids steps that no turn can pay for; where it cannot, the paths end before the first.
    /// A turn that can reach the goal does so, even if that costs more than the cheapest route.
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
        self.find_turns_to_nearest(from, &[to], budgets, agent)
    }

    /// As [`find_turns`](Self::find_turns), to whichever goal is cheapest to reach.
    pub(crate) fn find_turns_to_nearest(
        &self,
        from: Place,
        goals: &[Place],
        budgets: [f64; 2],
        agent: &Agent,
    ) -> Result<Vec<Path>> {
        let (mut world, mut traveller) = (self.clone(), agent.clone());
        agent.rules.clear_start(&mut world, from)?;
        traveller.rules = agent.rules.across_turns();
        let route = world.find_nearest(from, goals, &traveller);
        let mut turns = world.split(&route, budgets, agent)?;
        if turns.is_stuck
            && let search = AffordableSearch::new(&world, agent, &traveller, budgets[1])
            && let Some(detour) = search.replace(&route, from, goals)?
            && let around @ Turns { is_stuck: false, .. } = world.split(&detour, budgets, agent)?
        {
            turns = around;
        }
        if route.status() == PathStatus::Found {
            world.finish_early(&mut turns.paths, route.cost(), goals, budgets, agent)?;
        }
        Ok(turns.paths)
    }

    /// Ends the turns with the first one that can reach a goal. The cheapest route, which costs
    /// `cheapest`, can miss such a move by entering a stopping layer, or by not overspending.
    fn finish_early(
        &self,
        turns: &mut Vec<Path>,
        cheapest: f64,
        goals: &[Place],
        budgets: [f64; 2],
        agent: &Agent,
    ) -> Result<()> {
        let is_partial = |turn: &Path| turn.status() == PathStatus::Partial;
        let Some(start) = turns.first().filter(|turn| is_partial(turn)).and_then(start_of) else {
            return Ok(());
        };
        let overspend = self.most_overspent(start, goals, agent)?;
        let total = cheapest.min(turns.iter().map(Path::cost).sum());
        let (mut direct, mut spent) = (agent.clone(), 0.0);
        direct.allow_partial_path = false;
        for index in 0..turns.len() {
            let budget = budgets[index.min(1)].min((agent.max_cost() - spent).max(0.0));
            if is_partial(&turns[index])
                && total < limit_for(spent + budget + overspend)
                && let Some(from) = start_of(&turns[index])
            {
                direct.set_max_cost(budget)?;
                let path = self.find_nearest(from, goals, &direct);
                if path.status() == PathStatus::Found {
                    turns.splice(index.., [path]);
                    break;
                }
            }
            spent += turns[index].cost();
        }
        Ok(())
    }

    /// An upper bound on what a last move onto a goal can cost beyond a budget.
    fn most_overspent(&self, from: Place, goals: &[Place], agent: &Agent) -> Result<f64> {
        if !agent.allows_overspend() {
            return Ok(0.0);
        }
        let (graph, mut dearest) = (AgentGraph::lazy(self.clone(), &agent.rules), 0.0);
        for end in Ends::new(&graph, from, goals, agent, true)?.iter().flat_map(Ends::places) {
            graph.each_move(end, true, |source| {
                dearest = source.cost.max(dearest);
                Ok(())
            })?;
        }
        // The sharpest turn is two right angles.
        Ok(dearest + 2.0 * agent.turn_cost())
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
                return Ok(Turns { paths, is_stuck });
            }
            first = cut.last + usize::from(is_over);
        }
        Ok(Turns { paths, is_stuck: false })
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
