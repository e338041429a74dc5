//! Decides when a unit needs a new plan and how urgently, and gets it one.

use super::footprint::Ground;
use super::links::LinkState;
use super::plan::{Request, Targets};
use super::planner::{Found, Pending, Progress, Ticket, key_of};
use super::revise::Verdict;
use super::waypoints::Style;
use super::{
    Effort, Location, PathSource, Plan, Planner, PlanningBudget, Position, Transform, WalkEvent,
    Walker, gap,
};
use crate::{Agent, Path, Result, World};

/// A unit on a budget keeps its path until the target has moved by this fraction of their distance.
const MAX_DRIFT: f32 = 1.0 / 8.0;
/// A unit that can go on for this many seconds is in no hurry.
const PATIENCE: f32 = 0.5;
/// Each tick of waiting counts as this many seconds, so that no unit waits for ever.
const TICK: f32 = 1.0 / 60.0;

#[derive(Clone, Copy, Default, PartialEq, PartialOrd)]
pub(super) enum Staleness {
    #[default]
    Fresh,
    /// The source has been edited since the plan was checked.
    Unchecked,
    Outdated,
}

/// Where a unit has been told to go, and how well its plan fits that.
#[derive(Default)]
pub(super) struct Order {
    pub staleness: Staleness,
    /// The global targets, as they were set.
    targets: Targets,
    /// The targets in the source's coordinates. They are set by the first step after a change.
    local_targets: Option<Targets>,
    /// Where the only target was at the last step, if it has moved since, in the source's
    /// coordinates.
    moved_from: Option<Location>,
    /// How far the target has moved since the plan was made for it.
    drift: f32,
    /// Whether the next plan is reported even if it leads nowhere.
    is_new: bool,
    /// Whether the path leads to the target, but may not be the cheapest.
    is_provisional: bool,
    /// Whether the unit must not go on along its old path.
    is_lost: bool,
    /// The point up to which the old path is still good, in the source's coordinates.
    good_until: Option<Position>,
    ticks_waited: u32,
    /// Where the unit was when it last looked at its plan.
    reviewed_at: Position,
    key: Option<u64>,
    pending: Option<Box<Pending>>,
}

impl Order {
    #[inline]
    pub fn is_outdated(&self) -> bool {
        self.staleness == Staleness::Outdated || self.drift > 0.0
    }

    /// A search that spans several ticks starts where the unit stood, so the unit stays there.
    pub fn is_halted(&self) -> bool {
        self.is_lost || self.pending.is_some()
    }
}

impl<T: Transform> Walker<T> {
    #[inline]
    pub fn has_target(&self) -> bool {
        !self.order.targets.is_empty()
    }

    /// Returns the targets. If the source has moved, they have moved with it.
    pub fn targets(&self) -> impl Iterator<Item = Location> {
        self.order.targets.iter().enumerate().map(|(index, &target)| {
            let local = self.order.local_targets.as_ref().map(|local| local[index]);
            let has_moved =
                |local: &Location| self.transform.to_local(target.position) != local.position;
            local.filter(has_moved).map_or(target, |local| self.to_global(local))
        })
    }

    /// The index of the target that the path leads to. It is 0 until there is a path.
    pub fn target_index(&self) -> usize {
        if self.order.is_new { 0 } else { self.plan.target_index }
    }

    /// Sends the unit to the nearest of these global targets. It keeps its old plan until it has a
    /// new one.
    pub fn set_targets(&mut self, targets: &[Location]) {
        self.events.retain(WalkEvent::outlasts_target);
        let old = self.order.local_targets.take();
        let is_move = self.is_moving && self.order.targets.len() == 1 && targets.len() == 1;
        (self.order.targets, self.order.key) = (targets.into(), None);
        if is_move {
            self.order.moved_from = self.order.moved_from.or(old.map(|old| old[0]));
        } else {
            (self.order.pending, self.order.moved_from) = (None, None);
            self.demand_plan();
        }
    }

    /// Moves the only target, for a unit that is at `at`. Unlike a new target, this does not disturb
    /// a unit that is at rest and would stay there.
    pub fn chase(&mut self, target: Location, at: Position) {
        let local = Location { position: self.transform.to_local(target.position), ..target };
        let is_resting = !self.is_moving && self.has_target() && !self.order.is_new;
        let is_in_range = self.is_target_reached
            && target.floor == self.floor
            && f64::from(gap(at, target.position)) <= self.settings.target_desired_distance;
        let is_at_centre = self.plan.grid().is_some_and(|grid| grid.last_weight.is_none());
        if is_resting && (is_in_range || is_at_centre && self.plan.has_goal_at(local)) {
            (self.order.targets, self.order.local_targets) =
                ([target].into(), Some([local].into()));
        } else {
            let is_blocked = is_resting && !self.is_target_reached;
            self.set_targets(&[target]);
            self.order.is_new &= !is_blocked;
        }
    }

    /// Asks for a new plan, which is reported whatever it is.
    pub fn demand_plan(&mut self) {
        (self.order.staleness, self.order.is_new) = (Staleness::Outdated, true);
        (self.order.good_until, self.is_target_reached) = (None, false);
    }

    /// Drops the plan and what was still to be reported about it, because the source has changed.
    pub fn discard_plan(&mut self) {
        self.events.retain(|event| {
            event.outlasts_target() && !matches!(event, WalkEvent::LinkReached(..))
        });
        self.order = Order { targets: std::mem::take(&mut self.order.targets), ..Order::default() };
        (self.plan, self.is_moving, self.leg) = (Plan::default(), false, None);
        (self.link, self.reported_link) = (LinkState::None, None);
        self.demand_plan();
    }

    pub fn clear_targets(&mut self) {
        self.order.targets.clear();
        self.discard_plan();
    }

    /// Says that the unit is on another floor than its path.
    pub fn set_floor(&mut self, floor: i32) {
        if std::mem::replace(&mut self.floor, floor) != floor {
            (self.link, self.order.pending) = (LinkState::None, None);
            self.lose_path();
        }
    }

    fn lose_path(&mut self) {
        (self.order.staleness, self.order.is_lost) = (Staleness::Outdated, true);
        self.order.is_new |= self.is_moving;
    }

    /// Says that the source has been edited. If the agent has too, the plan cannot be kept.
    pub fn note_edit(&mut self, source: PathSource, is_agent_edited: bool) {
        if !self.plan.renew(source) {
            self.leg = None;
            self.lose_path();
        } else if is_agent_edited {
            (self.order.staleness, self.order.pending) = (Staleness::Outdated, None);
            self.order.is_new |= self.is_moving;
        } else if self.order.staleness == Staleness::Fresh {
            self.order.staleness = Staleness::Unchecked;
        }
    }

    /// Looks at where the unit and its target are now, and returns whether it needs to
    /// [plan](Self::update). If it `is_exact`, its path must end at the very target.
    #[inline]
    pub fn review(&mut self, at: Position, is_exact: bool) -> bool {
        if self.order.local_targets.is_none() {
            self.locate_targets();
        }
        if self.link == LinkState::Waiting {
            return false;
        } else if !self.order.is_lost && !self.is_on_path(at) {
            (self.link, self.order.pending) = (LinkState::None, None);
            self.lose_path();
        }
        if self.order.drift > 0.0 && self.order.staleness != Staleness::Outdated {
            self.follow_target(at, is_exact);
        }
        self.is_moving |= self.order.is_new;
        self.order.reviewed_at = at;
        self.needs_plan()
    }

    #[inline]
    pub fn needs_plan(&self) -> bool {
        (self.order.staleness != Staleness::Fresh || self.order.is_provisional && self.is_moving)
            && self.link == LinkState::None
    }

    /// Whether the unit has a path that it can follow to its end, even if that is provisional.
    pub fn has_good_path(&self) -> bool {
        self.order.staleness == Staleness::Fresh
    }

    /// Whether the unit is known to need a new path.
    pub fn must_search(&self) -> bool {
        self.order.staleness == Staleness::Outdated
    }

    fn locate_targets(&mut self) {
        let local = |&target: &Location| Location {
            position: self.transform.to_local(target.position),
            ..target
        };
        let targets: Targets = self.order.targets.iter().map(local).collect();
        if let (Some(old), &[new]) = (self.order.moved_from.take(), &targets[..]) {
            let moved = gap(self.to_global(old).position, self.order.targets[0].position);
            self.order.drift += moved.max(f32::MIN_POSITIVE);
            if self.order.staleness != Staleness::Outdated && !self.plan.is_open_between([old, new])
            {
                self.demand_plan();
            }
        }
        self.order.local_targets = Some(targets);
    }

    /// Keeps the path while the target is near its end, and otherwise repairs or replaces it.
    fn follow_target(&mut self, at: Position, is_exact: bool) {
        let (Some(targets), Some(end)) = (&self.order.local_targets, self.plan.waypoints.last())
        else {
            return self.demand_plan();
        };
        let (target, range) = (targets[0], self.settings.target_desired_distance as f32);
        let left = gap(at, self.transform.to_global(end.position)) - range;
        if !is_exact && self.order.drift < MAX_DRIFT * left {
            return;
        } else if !self.plan.move_end(self.to_local(at), target) {
            let good_until = self.plan.waypoints.last().map(|end| end.position);
            self.demand_plan();
            self.order.good_until = good_until;
            return;
        }
        self.order.drift = 0.0;
        self.events.push(WalkEvent::PathChanged);
        let has_exact_end = self.plan.grid().is_some_and(|grid| grid.last_weight.is_some());
        if has_exact_end && self.plan.next + 1 == self.plan.waypoints.len() {
            self.begin_leg();
        }
    }

    /// Counts a tick of waiting, and returns about how many seconds the unit can do without a new
    /// plan. A unit with a lower number plans first.
    pub fn urgency(&mut self) -> f32 {
        let at = self.order.reviewed_at;
        self.order.ticks_waited = self.order.ticks_waited.saturating_add(1);
        let is_blocked = |next| self.safe_distance(at, next, 0.0).is_finite();
        let seconds = match self.order.good_until {
            _ if self.order.pending.is_some() => return f32::NEG_INFINITY,
            _ if self.has_good_path() => return f32::INFINITY,
            _ if self.order.is_lost || self.next_waypoint().is_some_and(is_blocked) => 0.0,
            Some(end) => gap(at, self.transform.to_global(end)) / self.settings.speed as f32,
            None if self.order.is_new || !self.is_moving => 0.0,
            None => PATIENCE,
        };
        seconds.min(PATIENCE) - self.order.ticks_waited as f32 * TICK
    }

    /// A number that is the same for units that may be able to share their work. It is known after
    /// the first call to [`update`](Self::update).
    pub fn goal_key(&self) -> Option<u64> {
        self.order.key
    }

    /// Whether a call to [`update`](Self::update) with [`Effort::Check`] would do anything.
    pub fn needs_check(&self) -> bool {
        self.order.staleness == Staleness::Unchecked || self.order.key.is_none()
    }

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
        let id = if let PathSource::World(.., id) = source { id } else { 0 };
        let mut ticket = Ticket { source: id, key: self.key(source)?, is_refining: false };
        let mut is_replaced = false;
        // A plan from an earlier tick's search or flood may be out of date as soon as it is made.
        for _ in 0..4 {
            let has_room = match effort {
                Effort::Check => planner.budget.has_half_left(),
                _ => planner.budget.has_room(),
            };
            if !has_room || !self.review(at, effort == Effort::Immediate) {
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
                if let (PathSource::World(world, ..), true) = (source, is_replaced && self.must_search()) {
                    planner.forget(ticket, world);
                }
            } else {
                ticket.is_refining = self.has_good_path();
                let must_wait = match effort {
                    Effort::Check => true,
                    Effort::Budgeted => ticket.is_refining && (is_replaced || planner.hubs.backlog > 0),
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
        let Found { request, path, is_partial, is_provisional, world: found_in, work } = match progress {
            Progress::Found(found) => *found,
            Progress::Searching(pending) => {
                (self.order.pending, self.order.staleness) = (Some(pending), Staleness::Outdated);
                return Ok(false);
            }
            Progress::Flooding => return Ok(false),
        };
        // The target may have moved during a search that took several ticks.
        let (drift, is_old) = (self.order.drift, !found_in.is_copy_of(world));
        let plan = request.into_plan(&path, found_in, &mut planner.budget)?;
        self.adopt(Plan { work, reaches_target: plan.reaches_target && !is_partial, ..plan }, at);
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
