//! Moves a unit along its plan, and records what happens on the way.
//!
//! Positions here are global. The arithmetic is in `f32`, as it is for the engine's vectors.

use parking_lot::Mutex;

use super::{MapDiffCache, PathSource, Plan, Position, Segment};
use crate::Result;

/// Converts between the coordinates of a [`PathSource`] and global coordinates.
pub trait Transform {
    fn to_global(&self, position: Position) -> Position;
    fn to_local(&self, position: Position) -> Position;
}

#[derive(Clone, Copy)]
pub enum WalkEvent {
    PathChanged,
    /// Holds the index and the position of the waypoint.
    WaypointReached(usize, Position),
    /// Holds the id of the link, or 0 where the map wraps, and the entry and the exit.
    LinkReached(i64, [Position; 2]),
    TargetReached,
    Finished,
}

/// One unit on its way. The settings mean the same as the properties of `FastGridFollower`.
#[derive(Default)]
pub struct Walker<T> {
    pub transform: T,
    pub target: Option<Position>,
    /// The target in the source's coordinates. It is set by the first plan for that target.
    pub local_target: Option<Position>,
    pub speed: f64,
    pub path_desired_distance: f64,
    pub target_desired_distance: f64,
    pub path_max_distance: f64,
    pub smooth_path: bool,
    pub plan: Plan,
    pub is_moving: bool,
    pub is_target_reached: bool,
    /// What has happened since the owner last emptied this list.
    pub events: Vec<WalkEvent>,
    /// Where the last call to `walk` ended.
    walked_to: Option<Position>,
    /// Where the unit last planned or finished, in the source's coordinates.
    rested_at: Position,
    /// The ends of the link that has been reported but not yet taken.
    reported_link: Option<[Position; 2]>,
}

/// Returns the dot product of the vectors from `a` to `b` and from `c` to `d`.
#[inline]
fn dot([a, b]: [Position; 2], [c, d]: [Position; 2]) -> f32 {
    (b[0] - a[0]) * (d[0] - c[0]) + (b[1] - a[1]) * (d[1] - c[1])
}

#[inline]
fn gap(from: Position, to: Position) -> f32 {
    dot([from, to], [from, to]).sqrt()
}

#[inline]
fn lerp(from: Position, to: Position, share: f32) -> Position {
    [0, 1].map(|axis| from[axis] + (to[axis] - from[axis]) * share)
}

impl<T: Transform> Walker<T> {
    pub fn waypoint(&self, index: usize) -> Option<Position> {
        Some(self.transform.to_global(self.plan.waypoints.get(index)?.position))
    }

    pub fn waypoints_from(&self, first: usize) -> impl Iterator<Item = Position> {
        (first..).map_while(|index| self.waypoint(index))
    }

    pub fn next_waypoint(&self) -> Option<Position> {
        self.waypoint(self.plan.next).filter(|_| self.is_moving)
    }

    /// Returns the waypoints that the unit is between.
    fn current_segment(&self) -> Option<[Position; 2]> {
        Some([self.waypoint(self.plan.next.wrapping_sub(1))?, self.next_waypoint()?])
    }

    fn is_walking(&self) -> bool {
        self.plan.waypoints[self.plan.next].segment == Segment::Walk
    }

    /// Returns the target. If the source has moved, the target has moved with it.
    pub fn current_target(&self) -> Option<Position> {
        let has_moved =
            |&local: &_| self.target.is_some_and(|at| self.transform.to_local(at) != local);
        self.local_target.filter(has_moved).map(|at| self.transform.to_global(at)).or(self.target)
    }

    /// Returns the velocity toward the next waypoint, reduced so as not to pass it within `delta`.
    pub fn velocity(&self, at: Position, delta: f32) -> Position {
        let next = self.next_waypoint().filter(|&to| to != at && delta > 0.0 && self.is_walking());
        let Some(next) = next else { return [0.0; 2] };
        let speed = (gap(at, next).min(self.distance_left(at)) / delta).min(self.speed as f32);
        [0, 1].map(|axis| (next[axis] - at[axis]) / gap(at, next) * speed)
    }

    /// Returns false if something else has moved the unit too far from its path.
    #[inline]
    pub fn is_on_path(&self, at: Position) -> bool {
        if self.walked_to == Some(at) {
            return true;
        }
        let resting = || [self.transform.to_global(self.rested_at); 2];
        let line @ [from, to] = self.current_segment().unwrap_or_else(resting);
        let share =
            (dot([from, at], line) / dot(line, line).max(f32::MIN_POSITIVE)).clamp(0.0, 1.0);
        let rounding = 1e-5 * f64::from(gap([0.0; 2], at) + gap([0.0; 2], to));
        let limit = self.path_max_distance.max(self.path_desired_distance) + rounding;
        let offset = f64::from(gap(at, lerp(from, to, share)));
        offset <= limit || offset.is_nan()
    }

    pub fn discard_plan(&mut self) {
        self.events.clear();
        (self.plan, self.is_moving, self.is_target_reached) = (Plan::default(), false, false);
    }

    /// Plans from `at`, and returns whether the plan was replaced. If `diffs` is given, the old plan
    /// is kept while it is still the best. A source of `None` is not ready yet. After an error,
    /// whether in the source or in planning, the plan is empty.
    pub fn replan(
        &mut self,
        source: Result<Option<PathSource>>,
        at: Position,
        diffs: Option<&Mutex<MapDiffCache>>,
    ) -> Result<bool> {
        let from = self.transform.to_local(at);
        let target = self.transform.to_local(self.target.unwrap_or_default());
        let target = *self.local_target.get_or_insert(target);
        self.rested_at = from;
        let planned = source.and_then(|source| match (source, diffs) {
            (Some(source), Some(diffs))
                if self.plan.is_still_best(source, from, &mut diffs.lock())? =>
            {
                Ok(None)
            }
            _ => source.map(|source| Plan::new(source, from, target, self.smooth_path)).transpose(),
        });
        let Some(planned) = planned.transpose() else { return Ok(false) };
        let outcome = planned.as_ref().map(|_| true).map_err(Clone::clone);
        self.plan = planned.unwrap_or_default();
        // A unit that is waiting at an obstacle reports nothing until it has somewhere to go.
        if self.is_moving
            || diffs.is_none()
            || self.plan.waypoints.len() > 1
            || self.plan.reaches_target
        {
            (self.is_moving, self.is_target_reached) = (true, false);
            self.events.push(WalkEvent::PathChanged);
        }
        outcome
    }

    fn pass_waypoint(&mut self, position: Position) {
        self.events.push(WalkEvent::WaypointReached(self.plan.next, position));
        self.plan.next += 1;
        self.reported_link = None;
    }

    /// Reports the link or the wrap that comes next, once. Returns whether this call reported it.
    #[inline]
    fn report_link(&mut self) -> bool {
        let Plan { waypoints, next, .. } = &self.plan;
        let id = match waypoints.get(*next).filter(|_| self.is_moving).map(|next| next.segment) {
            Some(Segment::Link(id)) => id,
            Some(Segment::Wrap) => 0,
            _ => return false,
        };
        let ends = [next - 1, *next].map(|index| waypoints[index].position);
        let is_new = self.reported_link.replace(ends) != Some(ends);
        let event = || WalkEvent::LinkReached(id, ends.map(|end| self.transform.to_global(end)));
        self.events.extend(is_new.then(event));
        is_new
    }

    /// Ends the walk if no waypoint is left, or if the unit `is_close_enough` to the target.
    fn finish_if_done(&mut self, at: Position, is_close_enough: bool) {
        if is_close_enough {
            self.plan.next = self.plan.waypoints.len();
        }
        if self.is_moving && self.plan.next >= self.plan.waypoints.len() {
            (self.is_moving, self.is_target_reached) = (false, self.plan.reaches_target);
            self.rested_at = self.transform.to_local(at);
            self.events.extend(self.is_target_reached.then_some(WalkEvent::TargetReached));
            self.events.push(WalkEvent::Finished);
        }
    }

    /// Returns how far the unit can go before it is within `target_desired_distance` of the target.
    /// That is infinite if the unit does not stop early.
    #[inline]
    fn distance_left(&self, at: Position) -> f32 {
        if self.target_desired_distance == 0.0 || !self.plan.reaches_target {
            return f32::INFINITY;
        }
        let add = |(last, length), next| (next, length + gap(last, next));
        self.waypoints_from(self.plan.next).fold((at, 0.0), add).1
            - self.target_desired_distance as f32
    }

    /// Follows the plan from `at` for `delta` seconds, and returns the new position.
    #[inline]
    pub fn walk(&mut self, mut at: Position, delta: f64) -> Position {
        let (distance, limit) = ((self.speed * delta) as f32, self.distance_left(at));
        let mut left = distance.min(limit.max(0.0));
        // The unit waits at a link for one step, so that a signal handler can keep it there.
        while !self.report_link()
            && let Some(next) = self.next_waypoint()
        {
            let length = if self.is_walking() { gap(at, next) } else { 0.0 };
            if length > left {
                at = lerp(at, next, left / length);
                break;
            }
            (at, left) = (next, left - length);
            self.pass_waypoint(at);
        }
        self.finish_if_done(at, limit <= distance && self.reported_link.is_none());
        *self.walked_to.insert(at)
    }

    /// Passes each waypoint that the unit is near or has gone by. This is for a unit that moves itself.
    pub fn catch_up(&mut self, at: Position) {
        while let Some([last, next]) = self.current_segment() {
            let distance = f64::from(gap(at, next));
            let has_gone_by =
                dot([next, at], [last, next]) >= 0.0 && distance <= self.path_max_distance;
            let is_there = match self.is_walking() {
                true => distance <= self.path_desired_distance || has_gone_by,
                false => distance < f64::from(gap(at, last)).min(self.path_max_distance),
            };
            if !is_there {
                self.report_link();
                break;
            }
            self.pass_waypoint(next);
        }
        self.finish_if_done(at, f64::from(self.distance_left(at)) <= 1e-3);
    }
}
