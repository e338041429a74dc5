//! Provisional paths, for when so many units wait for different goals that their searches would take
//! a second or more.
//!
//! A flood toward one goal, called a hub, serves every goal near it. The routes from a unit and from
//! its goal to the hub are joined where they meet. That takes no search, but the result may not be
//! the cheapest path, so the unit gets its own search once no other unit is without a path.

use super::budget::{COPIED_CELL, REVERSED_STEP};
use super::plan::{FoundPath, Request};
use super::revise::has_same_cells;
use super::{Planner, PlanningBudget};
use crate::field::RouteTree;
use crate::geometry::{LocalPlace, Place};
use crate::graph::{AgentGraph, Move};
use crate::path::Steps;
use crate::runtime::Job;
use crate::{Agent, Field, FloodKind, Result, World};

/// A hub serves a goal that is at most this fraction as far from it as the unit is.
const MAX_DETOUR: f64 = 0.5;
/// Hubs are used once the waiting units would need more than this many ticks to search.
const MAX_TICKS: u64 = 45;
/// The mean price of a plan is trusted after this many plans.
const SAMPLE: u64 = 6;
/// A new hub needs this many waiting units, and at most this many searches must pay for it.
const UNITS_PER_HUB: u64 = 16;
const SEARCHES_PER_HUB: u64 = 32;

struct Hub {
    source: u64,
    routes: RouteTree,
}

#[derive(Default)]
pub(super) struct Hubs {
    hubs: Vec<Hub>,
    /// The number of units that must search before any provisional path is replaced.
    pub backlog: u64,
    /// The number and the total price of the plans that have been searched for during this backlog.
    plans: u64,
    price: u64,
    is_rushed: bool,
}

impl Hubs {
    pub fn set_backlog(&mut self, backlog: u64) {
        if backlog == 0 {
            *self = Self::default();
        }
        self.backlog = backlog;
    }

    pub fn fields(&self) -> impl Iterator<Item = &Field> {
        self.hubs.iter().map(|hub| &hub.routes.field)
    }

    /// Drops the hubs of a source that are for another snapshot.
    pub fn forget(&mut self, source: u64, world: &World) {
        self.hubs.retain(|hub| hub.source != source || hub.routes.field.world().is_copy_of(world));
    }

    /// Floods on, and returns false if the budget has run out first.
    pub fn prepare(&mut self, budget: &mut PlanningBudget) -> bool {
        self.hubs.iter_mut().all(|hub| budget.run_flood(&mut hub.routes.field))
    }

    /// Returns a path through the hub that is nearest to the goal.
    pub fn find(
        &mut self,
        request: &Request,
        source: u64,
        budget: &mut PlanningBudget,
    ) -> Result<Option<FoundPath>> {
        let (&[goal], ground) = (&request.goals[..], &request.ground) else { return Ok(None) };
        let mut best = (f64::INFINITY, None);
        for Hub { routes, .. } in self.hubs.iter_mut().filter(|hub| hub.source == source) {
            let field = &routes.field;
            let [own, onward] = [field.cost(request.start)?, field.cost(goal)?];
            if onward < best.0
                && onward <= MAX_DETOUR * own
                && own.is_finite()
                && field.is_done()
                && *field.agent() == ground.agent
                && has_same_cells(field.world(), &ground.graph.world)
            {
                best = (onward, Some(routes));
            }
        }
        let Some(routes) = best.1 else { return Ok(None) };
        let (Some((out, _)), Some((back, _))) =
            (budget.read_route(routes, request.start)?, budget.read_route(routes, goal)?)
        else {
            return Ok(None);
        };
        let (world, goal) = (routes.field.world().clone(), Some(goal));
        Ok(join(&routes.field, out, &back, budget)?.map(|(steps, cost)| FoundPath {
            steps: Some(steps),
            cost,
            goal,
            reaches_target: true,
            world,
        }))
    }
}

impl Planner {
    /// Counts a search of this price that reached `goal`, and makes the goal a hub if that will pay.
    pub(super) fn consider_hub(
        &mut self,
        (world, agent, source): (&World, &Agent, u64),
        goal: Place,
        [search_price, plan_price]: [u64; 2],
    ) -> Result<()> {
        let has_room = self.has_room_for_field(world);
        let (hubs, limit) = (&mut self.hubs, self.budget.limit());
        (hubs.plans, hubs.price) = (hubs.plans + 1, hubs.price + search_price + plan_price);
        let total = (hubs.price / hubs.plans).saturating_mul(hubs.backlog);
        hubs.is_rushed |= hubs.plans >= SAMPLE && total / MAX_TICKS > limit;
        if hubs.is_rushed
            && has_room
            && hubs.backlog > UNITS_PER_HUB * (1 + hubs.hubs.len() as u64)
            && search_price > plan_price
            && search_price * SEARCHES_PER_HUB > PlanningBudget::price_of_flood(world, agent)
            // Two routes that have met stay together, unless their headings matter.
            && agent.turn_cost() == 0.0
            && !agent.is_capped()
        {
            let field = Field::new(world, FloodKind::Toward, &[(goal, 0.0)], f64::INFINITY, agent)?;
            hubs.hubs.push(Hub { source, routes: RouteTree::new(field) });
        }
        Ok(())
    }
}

/// Follows the first route of a field until it meets the second, and then the second backward.
/// Returns the steps and their cost, unless the agent cannot take those steps backward.
fn join(
    field: &Field,
    Steps { mut places, mut moves, .. }: Steps,
    back: &Steps,
    budget: &mut PlanningBudget,
) -> Result<Option<(Steps, f64)>> {
    let graph = &AgentGraph::lazy(field.world().clone(), &field.agent().rules);
    let pairs = places.iter().rev().zip(back.places.iter().rev());
    let shared = pairs.take_while(|(one, other)| one == other).count();
    if shared == 0 || !graph.may_end_on(back.places[0]) {
        return Ok(None);
    }
    moves.truncate(places.len() - shared);
    places.truncate(moves.len() + 1);
    let [whole, saved] = [0, moves.len()].map(|index| field.cost(graph.place(places[index])));
    let (mut cost, count) = (whole? - saved?, back.places.len() - shared);
    budget.spend(count as u64 * REVERSED_STEP + (count + places.len()) as u64 * COPIED_CELL);
    for (ends, &by) in back.places.windows(2).zip(&back.moves).take(count).rev() {
        let Some((by, added)) = reverse(graph, [ends[1], ends[0]], by)? else { return Ok(None) };
        places.push(ends[0]);
        moves.push(by);
        cost += added;
    }
    Ok(Some((Steps::from_moves(places, moves, graph), cost)))
}

/// The move that undoes `by` and its cost, if the agent can take it in the middle of a path.
fn reverse(
    graph: &AgentGraph,
    [from, to]: [LocalPlace; 2],
    by: Move,
) -> Result<Option<(Move, f64)>> {
    let by = if let Move::Step(step) = by { Move::Step(step.opposite()) } else { by };
    let may_leave = !graph.cell_cost(from)?.is_stop;
    Ok(graph.take(from, by)?.filter(|&(end, _)| end == to && may_leave).map(|(_, cost)| (by, cost)))
}
