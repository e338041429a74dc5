//! One unit: its orders, its route, and how well it is getting on.

use super::nodes::{NOWHERE, Node};
use super::planning::Found;
use super::progress::Progress;
use super::route::Route;
use crate::Cell;

/// Others wait behind a unit that is paused for at most this many steps.
const SHORT_PAUSE: u64 = 3;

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
    /// The unit queues for its target for this many more steps, even if no other unit holds it.
    pub queue_steps: u8,
    /// The unit does not move before this step.
    pub paused_until: u64,
    /// The step in which the unit joined the list of priorities, while it is in that list.
    pub under_way_since: Option<u64>,
    /// The offset of its last move.
    pub heading: i32,
    /// The distance in its table of the cell that it was on before its last move.
    pub last_distance: u32,
    /// How often it was pushed out of its table since it got its route.
    pub strays: u8,
    pub progress: Progress,
    /// The last status that a step reported for this goal.
    pub reported: UnitStatus,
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
            queue_steps: 0,
            paused_until: 0,
            under_way_since: None,
            heading: 0,
            last_distance: 0,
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
        (self.prepared, self.is_unreachable, self.queue_steps) = (None, false, 0);
        self.progress = Progress::NONE;
    }

    /// Makes the unit's cell, whose node is `node`, the place that it keeps to.
    pub fn settle(&mut self, node: Node) {
        (self.goal, self.has_goal) = (self.cell, false);
        self.drop_route(node);
    }

    /// Makes the unit, which stands on `node`, stop pushing others.
    pub fn give_up(&mut self, node: Node, step: u64) {
        match self.has_goal {
            true => (self.progress.is_stuck, self.progress.gave_up) = (true, Some(step)),
            false => self.settle(node),
        }
    }

    #[inline]
    pub fn is_queuing(&self) -> bool {
        self.queue_steps > 0
    }

    #[inline]
    pub fn is_paused(&self, step: u64) -> bool {
        step < self.paused_until
    }

    /// Whether the unit is paused for so long that others should go around it.
    #[inline]
    pub fn has_long_pause(&self, step: u64) -> bool {
        self.is_paused(step + SHORT_PAUSE)
    }

    /// Whether the unit's route ends on its goal, or beside a goal that is blocked.
    #[inline]
    pub fn can_arrive(&self) -> bool {
        self.has_goal && !self.is_unreachable
    }

    /// Whether the unit waits for others instead of pushing them.
    #[inline]
    pub fn is_patient(&self) -> bool {
        self.is_queuing() || self.progress.gave_up.is_some()
    }

    /// Whether the unit, which stands on `node`, is not making its way anywhere.
    #[inline]
    pub fn is_resting(&self, node: Node) -> bool {
        node == self.route.target() || self.is_pinned || self.is_patient()
    }

    /// The status of the unit, which stands on `node`, if a step has yet to report it.
    #[inline]
    pub fn outcome_to_report(&self, node: Node) -> Option<UnitStatus> {
        let status = self.status(node);
        let is_outcome = !matches!(status, UnitStatus::Moving | UnitStatus::Waiting);
        (self.has_goal && is_outcome && status != self.reported).then_some(status)
    }

    pub fn status(&self, node: Node) -> UnitStatus {
        match () {
            _ if self.is_unreachable || node == NOWHERE => UnitStatus::Unreachable,
            _ if node == self.route.target() && self.route_state != RouteState::Missing => {
                UnitStatus::Arrived
            }
            _ if self.is_pinned || self.is_queuing() => UnitStatus::Waiting,
            _ if self.progress.is_stuck => UnitStatus::Stuck,
            _ => UnitStatus::Moving,
        }
    }
}
