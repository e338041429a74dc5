//! Gets a unit a new plan, or checks its old one, as far as the budget allows.

use super::budget::{NEW_ORDER, VISIT};
use super::footprint::Ground;
use super::links::LinkState;
use super::order::{Order, Staleness};
use super::plan::Request;
use super::planner::{Found, Progress, Ticket, key_of};
use super::revise::Verdict;
use super::waypoints::Style;
use super::{
    Effort, Location, PathSource, Plan, Planner, PlanningBudget, Position, Transform, WalkEvent,
    Walker,
};
use crate::{Agent, Path, Result, World};

impl<T: Transform> Walker<T> {
    fn request(&self, on: (&World, &Agent), at: Position) -> Result<Request> {
        let style = Style {
            is_smooth: self.settings.smooth_path && !self.settings.cell_to_cell,
            is_cell_to_cell: self.settings.cell_to_cell,
            allows_partial_path: self.settings.allow_partial_path,
            radius: self.local_radius(),
        };
        let targets = self.order.local_targets.as_deref().unwrap_or_default();
        Request::new(on, self.to_local(at), self.end_of_step(at), targets, style)
    }

    /// The centre at which a unit that goes from cell to cell ends its current step. It turns back
    /// if the step has been blocked.
    fn end_of_step(&self, at: Position) -> Option<Location> {
        let is_stepping = self.settings.cell_to_cell && !self.order.is_lost;
        let (leg, graph) = (self.leg.as_ref().filter(|_| is_stepping)?, &self.plan.ground()?.graph);
        let [last, _] = self.current_segment()?;
        let is_blocked = leg.stop(graph, 0.0).is_some() || graph.is_open(leg.place) != Ok(true);
        let index = self.plan.next - usize::from(is_blocked || at == last);
        let place = self.plan.ground()?.point(self.plan.waypoints[index].location())?.place;
        Some(self.plan.ground()?.centre(place))
    }

    /// Brings the plan up to date as far as `effort` allows, and returns whether it was replaced.
    /// After an error, whether in the source or in planning, the plan is empty.
    pub fn update(
        &mut self,
        source: Result<PathSource>,
        at: Position,
        planner: &mut Planner,
        effort: Effort,
    ) -> Result<bool> {
        let budget = planner.budget;
        if effort == Effort::Immediate {
            planner.budget = PlanningBudget::UNLIMITED;
        }
        let outcome = source.and_then(|source| self.work(source, at, planner, effort));
        if effort == Effort::Immediate {
            planner.budget = budget;
        }
        if outcome.is_err() {
            self.leave_link();
            self.adopt(Plan::default(), at);
        }
        outcome
    }

    fn work(
        &mut self,
        source: PathSource,
        at: Position,
        planner: &mut Planner,
        effort: Effort,
    ) -> Result<bool> {
        planner.budget.spend(VISIT + if self.order.key.is_none() { NEW_ORDER } else { 0 });
        let id = if let PathSource::World(.., id) = source { id } else { 0 };
        let mut ticket = Ticket { source: id, key: self.key(source)?, is_refining: false };
        let mut is_replaced = false;
        // A plan from an earlier tick's search or flood may be out of date as soon as it is made.
        for _ in 0..4 {
            if !planner.budget.has_room() || !self.review(at, effort == Effort::Immediate) {
                break;
            } else if self.order.staleness == Staleness::Unchecked {
                let targets = self.order.local_targets.as_deref().unwrap_or_default();
                let verdict = self.plan.check(source, self.to_local(at), targets, planner)?;
                // A path that is merely not the best will do until the unit's own search.
                let is_rough = self.order.is_provisional || is_replaced && !ticket.is_refining;
                if verdict == Verdict::Beaten && is_rough && self.plan.reaches_target {
                    self.judge(Verdict::StillBest);
                    self.order.is_provisional = true;
                } else {
                    self.judge(verdict);
                }
                if let (PathSource::World(world, ..), true) =
                    (source, is_replaced && self.must_search())
                {
                    planner.forget(ticket, world);
                }
            } else {
                ticket.is_refining = self.has_good_path();
                if ticket.is_refining && planner.hubs.backlog > 0 && effort == Effort::Budgeted {
                    self.order.pending = None;
                }
                let must_wait = match effort {
                    Effort::Check => true,
                    Effort::Budgeted if self.order.pending.is_some() => false,
                    Effort::Budgeted => {
                        ticket.is_refining && (is_replaced || !planner.may_refine())
                    }
                    Effort::Immediate => false,
                };
                if must_wait || !self.plan_again(source, at, planner, ticket)? {
                    break;
                }
                let is_served = !std::mem::replace(&mut is_replaced, true) && !ticket.is_refining;
                planner.hubs.backlog = planner.hubs.backlog.saturating_sub(is_served.into());
            }
        }
        Ok(is_replaced)
    }

    fn judge(&mut self, verdict: Verdict) {
        (self.order.staleness, self.order.good_until) = match verdict {
            Verdict::StillBest => (Staleness::Fresh, None),
            Verdict::Worse(point) => (Staleness::Outdated, Some(point)),
            Verdict::Beaten => (Staleness::Outdated, None),
        };
        if verdict == Verdict::StillBest {
            self.order.ticks_waited = 0;
        }
    }

    fn key(&mut self, source: PathSource) -> Result<u64> {
        let key = match (self.order.key, source) {
            (Some(key), _) => key,
            (None, PathSource::World(world, agent, id)) => {
                let ground = Ground::new(world.clone(), agent.clone());
                let targets = self.order.local_targets.iter().flatten();
                key_of(id, agent, targets.filter_map(|&target| ground.place(target).ok()))
            }
            (None, _) => 0,
        };
        Ok(*self.order.key.insert(key))
    }

    /// Returns false if the budget has run out first.
    fn plan_again(
        &mut self,
        source: PathSource,
        at: Position,
        planner: &mut Planner,
        ticket: Ticket,
    ) -> Result<bool> {
        let (budget, was_pending) = (&mut planner.budget, self.order.pending.is_some());
        let (world, progress) = match source {
            PathSource::Walls(walls) => {
                let targets = self.order.local_targets.as_deref().unwrap_or_default();
                let (from, is_partial) = (self.to_local(at), self.settings.allow_partial_path);
                self.adopt(Plan::around_walls(walls, from, targets, is_partial, budget)?, at);
                return Ok(true);
            }
            PathSource::Field(field) => {
                let request = self.request((field.world(), field.agent()), at)?;
                self.adopt(request.down_field(field, budget)?, at);
                return Ok(true);
            }
            PathSource::World(world, agent, _) => match self.order.pending.take() {
                Some(pending) => (world, planner.resume(*pending)?),
                None => {
                    if self.order.drift > 0.0 {
                        (self.order.drift, self.order.staleness) = (0.0, Staleness::Outdated);
                    }
                    (world, planner.find(self.request((world, agent), at)?, world, ticket)?)
                }
            },
        };
        let Found { mut request, path, is_provisional, work } = match progress {
            Progress::Found(found) => *found,
            Progress::Searching(pending) => {
                self.order.pending = Some(pending);
                return Ok(false);
            }
            Progress::Flooding => return Ok(false),
        };
        // The unit and its target may have moved during a search that took several ticks.
        if was_pending && request.ground.place(self.to_local(at)) == Ok(request.start) {
            request.from = self.to_local(at);
        }
        let (drift, is_old) = (self.order.drift, !path.world.is_copy_of(world));
        let plan = request.into_plan(path, &mut planner.budget)?;
        self.adopt(Plan { work, ..plan }, at);
        self.order.is_provisional = is_provisional;
        self.order.drift = if was_pending { drift } else { 0.0 };
        if is_old {
            self.note_edit(source, false);
        }
        Ok(true)
    }

    fn adopt(&mut self, plan: Plan, at: Position) {
        let Order { is_new, is_lost, .. } = self.order;
        let (targets, local_targets) =
            (std::mem::take(&mut self.order.targets), self.order.local_targets.take());
        self.order = Order { targets, local_targets, key: self.order.key, ..Order::default() };
        // A unit that was put somewhere while it stood still has not walked into that cell.
        if self.plan.next >= self.plan.waypoints.len() && (is_new || is_lost) {
            self.cell = None;
        }
        (self.plan, self.rested_at) = (plan, self.transform.to_local(at));
        // A unit that is waiting at an obstacle reports nothing until it has somewhere to go.
        if self.is_moving || is_new || self.plan.waypoints.len() > 1 || self.plan.reaches_target {
            (self.is_moving, self.is_target_reached) = (true, false);
            if !self.events.contains(&WalkEvent::PathChanged) {
                self.events.push(WalkEvent::PathChanged);
            }
        }
        self.steering.begin_leg();
        self.begin_leg();
    }

    /// Follows a path of `world` that the game has found, and returns the agent that it was found
    /// for. The target becomes the end of the path, which must have cells. If the path is blocked or
    /// out of reach, the unit finds its own way there.
    pub fn follow_path(&mut self, path: &Path, world: &World, at: Position) -> Result<Agent> {
        let agent = path.agent();
        let end = path.places().last().unwrap_or_default();
        let ground = Ground::new(world.clone(), agent.clone());
        let position = ground.footprint(end.floor)?.position(end);
        let plan = self.request((world, &agent), at)?.along(path, world)?;
        self.set_targets(&[self.to_global(Location { position, floor: end.floor })]);
        self.order.local_targets = Some([Location { position, floor: end.floor }].into());
        (self.order.pending, self.order.moved_from) = (None, None);
        self.demand_plan();
        if let Some(plan) = plan
            && let Some(ground) = plan.ground()
            && plan.find_blockage(ground, self.to_local(at))? == Verdict::StillBest
        {
            (self.link, self.reported_link) = (LinkState::None, None);
            self.adopt(plan, at);
        }
        Ok(agent)
    }
}
