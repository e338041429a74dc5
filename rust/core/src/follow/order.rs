//! Keeps a unit's targets, and decides when it needs a new plan and how urgently.

use super::links::LinkState;
use super::plan::Targets;
use super::planner::Pending;
use super::{Location, PathSource, Plan, Position, Transform, WalkEvent, Walker, gap};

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
    pub targets: Targets,
    /// The targets in the source's coordinates. They are set by the first step after a change.
    pub local_targets: Option<Targets>,
    /// Where the only target was at the last step, if it has moved since, in the source's
    /// coordinates.
    pub moved_from: Option<Location>,
    /// How far the target has moved since the plan was made for it.
    pub drift: f32,
    /// Whether the next plan is reported even if it leads nowhere.
    pub is_new: bool,
    /// Whether the path leads to the target, but may not be the cheapest.
    pub is_provisional: bool,
    /// Whether the unit must not go on along its old path.
    pub is_lost: bool,
    /// The point up to which the old path is still good, in the source's coordinates.
    pub good_until: Option<Position>,
    pub ticks_waited: u32,
    /// Where the unit was when it last looked at its plan.
    pub reviewed_at: Position,
    pub key: Option<u64>,
    pub pending: Option<Box<Pending>>,
}

impl Order {
    #[inline]
    pub fn is_outdated(&self) -> bool {
        self.staleness == Staleness::Outdated || self.drift > 0.0
    }

    /// Whether the unit may follow its plan without looking ahead.
    #[inline]
    pub fn is_settled(&self) -> bool {
        self.staleness == Staleness::Fresh && self.pending.is_none()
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

    /// Sends a unit that has caught its target after it again, if it has been moved out of range.
    #[inline]
    pub fn chase_if_displaced(&mut self, at: Position) {
        if let (true, &[target]) = (self.is_target_reached, &self.order.targets[..]) {
            let rested_at = self.transform.to_global(self.rested_at);
            let range = self.settings.target_desired_distance as f32;
            let limit = gap(rested_at, target.position).max(range) + self.settings.precision;
            if gap(at, target.position) > limit {
                self.demand_plan();
            }
        }
    }

    /// Asks for a new plan, which is reported whatever it is.
    pub fn demand_plan(&mut self) {
        (self.order.staleness, self.order.is_new) = (Staleness::Outdated, true);
        (self.order.good_until, self.is_target_reached) = (None, false);
    }

    /// Drops the plan and what was still to be reported about it, because the source has changed. A
    /// unit that has begun a link keeps the part of the plan that leads to the far end.
    pub fn discard_plan(&mut self) {
        let is_on_link = self.is_on_link();
        self.events.retain(|event| {
            event.outlasts_target() && (is_on_link || !matches!(event, WalkEvent::LinkReached(..)))
        });
        self.order = Order { targets: std::mem::take(&mut self.order.targets), ..Order::default() };
        if is_on_link {
            self.plan.waypoints.truncate(self.plan.next + 1);
        } else {
            (self.plan, self.is_moving, self.leg) = (Plan::default(), false, None);
            self.reported_link = None;
        }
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
            let is_searching = self.order.pending.is_some();
            if (is_searching || !self.must_search()) && !self.plan.is_open_between([old, new]) {
                // The search goes on, or a target that kept moving would never let it end.
                self.order.drift = f32::INFINITY;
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
        (self.order.drift, self.order.pending) = (0.0, None);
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
            _ if self.order.is_lost => 0.0,
            // The unit may be about to meet a wall.
            _ if self.is_unchecked() => TICK / 2.0,
            _ if self.next_waypoint().is_some_and(is_blocked) => 0.0,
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
        self.is_unchecked() || self.order.key.is_none()
    }

    /// Whether the source has been edited since the unit's path was last checked.
    pub fn is_unchecked(&self) -> bool {
        self.order.staleness == Staleness::Unchecked
    }
}
