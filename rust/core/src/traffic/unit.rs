//! One unit: its orders, its route, and how well it is getting on.

use super::nodes::{NOWHERE, Node};
use super::planning::Found;
use super::route::Route;
use crate::Cell;

/// How a unit is getting on.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub enum UnitStatus {
    /// The unit is on its way to its goal, or back to it.
    #[default]
    Moving,
    /// The unit stands on its goal.
    Arrived,
    /// The unit is pinned, or is queuing for a goal that another unit holds.
    Waiting,
    /// The map has no path to the goal.
    Unreachable,
    /// The map has a path, but no way was found to get the unit past the others.
    Stuck,
}

#[derive(Clone, Copy, PartialEq)]
pub(super) enum RouteState {
    Current,
    /// The route works, but a better one may exist.
    Outdated,
    /// The unit rests until it has a route.
    Missing,
}

/// What a unit does in the current step.
#[derive(Clone, Copy, PartialEq)]
pub(super) enum Role {
    /// It rests or waits, and others go around it if they can.
    Parked,
    UnderWay,
    /// It is under way, and chooses before all others.
    RightOfWay,
    /// It is under way, and is due for a search that frees it.
    Stalled,
}

pub(super) struct Unit {
    pub id: i64,
    /// The index of its agent's moves.
    pub kind: usize,
    pub cell: Cell,
    pub previous_cell: Cell,
    pub goal: Cell,
    /// If this is false, `goal` is only where the unit was left, and it may settle elsewhere.
    pub has_goal: bool,
    pub is_pinned: bool,
    pub route: Route,
    pub route_state: RouteState,
    /// A search that was done ahead of the next step.
    pub prepared: Option<Box<Found>>,
    pub is_unreachable: bool,
    pub is_queuing: bool,
    /// The step in which the unit joined the list of priorities, while it is in that list.
    pub under_way_since: Option<u64>,
    /// The offset of its last move.
    pub heading: i32,
    /// How often it was pushed out of its table since it got its route.
    pub strays: u8,
    pub progress: Progress,
    /// The last status that a step reported for this goal.
    pub reported: UnitStatus,
}

/// A unit is stalled if it has come no closer in this many steps.
const PATIENCE: u32 = 12;
/// A unit forgets its troubles after it has rested for this many steps.
const RECOVERY: u32 = 32;

#[derive(Clone, Copy)]
pub(super) struct Progress {
    /// The least cost that has remained so far, and the cost at the last check.
    best: i64,
    checked: i64,
    steps_since_best: u32,
    steps_at_rest: u32,
    pub is_stalled: bool,
    /// The number of searches that were made to free the unit.
    pub rescues: u8,
    /// No search is made for the unit before this step.
    pub next_rescue: u64,
    pub is_stuck: bool,
    /// The step in which a stuck unit stopped trying, and how often it has tried again since then.
    pub gave_up: Option<u64>,
    pub retries: u8,
}

impl Progress {
    pub const NONE: Self = Self {
        best: i64::MAX,
        checked: i64::MAX,
        steps_since_best: 0,
        steps_at_rest: 0,
        is_stalled: false,
        rescues: 0,
        next_rescue: 0,
        is_stuck: false,
        gave_up: None,
        retries: 0,
    };

    /// Records a step that begins with this much cost remaining.
    #[inline]
    pub fn travel(&mut self, remaining: i64) {
        if remaining < self.best {
            *self = Self { best: remaining, checked: remaining, ..Self::NONE };
            return;
        }
        (self.steps_since_best, self.steps_at_rest) = (self.steps_since_best.wrapping_add(1), 0);
        // A unit that was pushed far back is not stalled while it makes up the ground.
        if self.steps_since_best.is_multiple_of(PATIENCE) {
            self.is_stalled = remaining >= std::mem::replace(&mut self.checked, remaining);
        }
    }

    /// Records a step at rest. Two units may take turns to push each other off their goals, so a
    /// short rest does not count as success.
    #[inline]
    pub fn rest(&mut self) {
        (self.steps_at_rest, self.is_stuck, self.gave_up) = (self.steps_at_rest + 1, false, None);
        (self.best, self.checked) = (i64::MIN, 0);
        if self.steps_at_rest >= RECOVERY {
            *self = Self::NONE;
        }
    }

    /// Whether the unit is stalled, and has come no closer than ever for this many steps.
    #[inline]
    pub fn is_stalled_for(&self, steps: usize) -> bool {
        self.is_stalled && self.steps_since_best as usize >= steps
    }

    /// Whether one of the unit's last `steps` steps brought it closer than ever.
    #[inline]
    pub fn has_advanced_within(&self, steps: u32) -> bool {
        self.steps_since_best < steps && self.best != i64::MIN
    }
}

impl Unit {
    pub fn new(id: i64, kind: usize, cell: Cell, node: Node) -> Self {
        Self {
            id,
            kind,
            cell,
            previous_cell: cell,
            goal: cell,
            has_goal: false,
            is_pinned: false,
            route: Route::at(node),
            route_state: RouteState::Current,
            prepared: None,
            is_unreachable: false,
            is_queuing: false,
            under_way_since: None,
            heading: 0,
            strays: 0,
            progress: Progress::NONE,
            reported: UnitStatus::Moving,
        }
    }

    /// Drops the route of a unit that stands on `node`, so that the next step finds a new one.
    pub fn drop_route(&mut self, node: Node) {
        self.route = Route::at(node);
        self.route_state =
            if self.cell == self.goal { RouteState::Current } else { RouteState::Missing };
        (self.prepared, self.is_unreachable, self.is_queuing) = (None, false, false);
        self.progress = Progress::NONE;
    }

    /// Makes the unit's cell, whose node is `node`, the place that it keeps to.
    pub fn settle(&mut self, node: Node) {
        (self.goal, self.has_goal) = (self.cell, false);
        self.drop_route(node);
    }

    /// Whether the unit waits for others instead of pushing them.
    #[inline]
    pub fn is_patient(&self) -> bool {
        self.is_queuing || self.progress.gave_up.is_some()
    }

    /// Whether the unit, which stands on `node`, is not making its way anywhere.
    #[inline]
    pub fn is_resting(&self, node: Node) -> bool {
        node == self.route.target() || self.is_pinned || self.is_patient()
    }

    pub fn status(&self, node: Node) -> UnitStatus {
        match () {
            _ if self.is_unreachable || node == NOWHERE => UnitStatus::Unreachable,
            _ if node == self.route.target() && self.route_state != RouteState::Missing => {
                UnitStatus::Arrived
            }
            _ if self.is_pinned || self.is_queuing => UnitStatus::Waiting,
            _ if self.progress.is_stuck => UnitStatus::Stuck,
            _ => UnitStatus::Moving,
        }
    }
}
