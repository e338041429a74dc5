//! A follower's trip, and how it moves along that in global coordinates.

use std::sync::Arc;

use fast_grid::follow::{Bulletin, Course, Leg, Trip};
use fast_grid::schedule::{Job, SharedJob};
use fast_grid::{Agent, Field, Walls};
use godot::prelude::*;
use parking_lot::Mutex;

use crate::ffi::timing;
use crate::support::cells::Live;
use crate::support::shared::{Cells, Shared};

#[derive(Default)]
pub enum Source {
    #[default]
    Nothing,
    Map(Cells, Arc<Shared<Agent>>),
    Walls(Arc<Shared<Walls>>),
    Field(SharedJob<Field>, Arc<dyn Live>),
}

/// A signal that is due.
#[derive(Clone, Copy)]
pub enum Event {
    PathChanged,
    Waypoint(usize, Vector2),
    Link(i64, [Vector2; 2]),
    TargetReached,
    Finished,
}

pub struct Walker {
    pub source: Source,
    /// From the source's coordinates to global ones.
    pub transform: Transform2D,
    /// In global coordinates.
    pub target: Option<Vector2>,
    pub speed: f64,
    pub path_desired_distance: f64,
    pub target_desired_distance: f64,
    pub path_max_distance: f64,
    pub smooth_path: bool,
    pub trip: Trip,
    /// The counts of edits to the source and to its agent that the trip allows for.
    pub seen: Option<[u64; 2]>,
    /// The target in the source's coordinates, once it has been planned for.
    pub aim: Option<Vector2>,
    /// Where its last step ended.
    left_at: Vector2,
    /// Where it last planned or finished, in the source's coordinates.
    rested_at: Vector2,
    /// The ends of the jump that has been signalled, and not yet made.
    announced: Option<[Vector2; 2]>,
    pub is_finished: bool,
    pub is_target_reached: bool,
    pub events: Vec<Event>,
}

impl Default for Walker {
    fn default() -> Self {
        Self {
            source: Source::Nothing,
            transform: Transform2D::IDENTITY,
            target: None,
            speed: 100.0,
            path_desired_distance: 1.0,
            target_desired_distance: 0.0,
            path_max_distance: 16.0,
            smooth_path: false,
            trip: Trip::default(),
            seen: None,
            aim: None,
            announced: None,
            rested_at: Vector2::ZERO,
            left_at: Vector2::INF,
            is_finished: true,
            is_target_reached: false,
            events: Vec::new(),
        }
    }
}

impl Walker {
    pub fn waypoint(&self, index: usize) -> Option<Vector2> {
        Some(self.transform * Vector2::from_array(self.trip.waypoints.get(index)?.position))
    }

    /// The one that it is making for.
    pub fn next(&self) -> Option<Vector2> {
        self.waypoint(self.trip.next).filter(|_| !self.is_finished)
    }

    pub fn path(&self) -> PackedVector2Array {
        (0..).map_while(|index| self.waypoint(index)).collect()
    }

    /// At its speed, or as much less as keeps it from passing the next waypoint within `delta`.
    pub fn velocity(&self, at: Vector2, delta: f32) -> Vector2 {
        let next = self.next().filter(|&next| {
            next != at && delta > 0.0 && self.trip.waypoints[self.trip.next].leg == Leg::Walk
        });
        next.map_or(Vector2::ZERO, |next| {
            let gap = at.distance_to(next);
            (next - at) / gap * (gap.min(self.room(at)) / delta).min(self.speed as f32)
        })
    }

    fn stamps(&self) -> Option<[u64; 2]> {
        match &self.source {
            Source::Field(_, live) => Some([live.stamp(), 0]),
            _ if self.target.is_none() => None,
            Source::Map(cells, agent) => Some([cells.edits(), agent.edits()]),
            Source::Walls(walls) => Some([walls.edits(), 0]),
            Source::Nothing => None,
        }
    }

    /// It stays where it is on the source, should that move.
    pub fn target(&self) -> Option<Vector2> {
        let has_moved = |&aim: &Vector2| {
            self.target
                .is_some_and(|target| crate::support::node::inverse(self.transform) * target != aim)
        };
        self.aim.filter(has_moved).map(|aim| self.transform * aim).or(self.target)
    }

    /// Whether there is nothing to do, wherever it is.
    #[inline]
    pub fn is_idle(&self) -> bool {
        self.events.is_empty()
            && ((self.is_target_reached && !matches!(self.source, Source::Field(..)))
                || self.stamps().is_none())
    }

    #[inline]
    fn has_strayed(&self, at: Vector2) -> bool {
        let (from, to) = match (self.waypoint(self.trip.next.wrapping_sub(1)), self.next()) {
            (Some(from), Some(to)) => (from, to),
            _ => (self.transform * self.rested_at, self.transform * self.rested_at),
        };
        let share = ((at - from).dot(to - from)
            / from.distance_squared_to(to).max(f32::MIN_POSITIVE))
        .clamp(0.0, 1.0);
        // The margin is for rounding.
        let most = self.path_max_distance.max(self.path_desired_distance)
            + 1e-5 * f64::from(at.length() + to.length());
        f64::from(at.distance_to(from.lerp(to, share))) > most
    }

    /// Plans, if it has no trip or that may no longer be the best.
    #[inline]
    pub fn review(
        &mut self,
        at: Vector2,
        bulletin: Option<&Mutex<Bulletin>>,
    ) -> fast_grid::Result<()> {
        let (Some(stamps), Some(bulletin), false) = (self.stamps(), bulletin, self.is_idle())
        else {
            return Ok(());
        };
        let may_hold = self.seen.is_some_and(|seen| seen[1] == stamps[1])
            && (self.left_at == at || !self.has_strayed(at));
        if may_hold && self.seen == Some(stamps) {
            return Ok(());
        }
        self.revise(at, stamps, may_hold, bulletin)
    }

    #[inline(never)]
    fn revise(
        &mut self,
        at: Vector2,
        stamps: [u64; 2],
        may_hold: bool,
        bulletin: &Mutex<Bulletin>,
    ) -> fast_grid::Result<()> {
        let _timer = timing::time(0);
        let inverse = crate::support::node::inverse(self.transform);
        let (from, aim) = (
            (inverse * at).to_array(),
            *self.aim.get_or_insert(inverse * self.target.unwrap_or_default()),
        );
        let (trip, is_smooth, mut is_ready) = (&mut self.trip, self.smooth_path, true);
        let mut revise =
            |course: Course| match may_hold && trip.holds(course, from, &mut bulletin.lock())? {
                true => Ok(None),
                false => Trip::plan(course, from, aim.to_array(), is_smooth).map(Some),
            };
        let planned = match &self.source {
            Source::Nothing => Ok(None),
            Source::Map(cells, agent) => {
                revise(Course::Map(&cells.snapshot(), &agent.read(Agent::clone)))
            }
            Source::Walls(walls) => revise(Course::Walls(&walls.read(Walls::clone))),
            Source::Field(job, live) => job.with(|field| {
                // Whoever is running a field in slices is left to finish it.
                is_ready = field.is_done();
                if !is_ready {
                    return Ok(None);
                }
                field.update(&live.world()).and_then(|()| field.finish())?;
                revise(Course::Field(field))
            }),
        };
        self.rested_at = Vector2::from_array(from);
        self.seen = if is_ready { Some(stamps) } else { self.seen };
        let outcome = planned.as_ref().map(drop).map_err(Clone::clone);
        planned
            .unwrap_or(Some(Trip::default()))
            .into_iter()
            .for_each(|trip| self.adopt(trip, may_hold));
        outcome
    }

    fn adopt(&mut self, trip: Trip, is_revision: bool) {
        timing::count(1);
        let stays_put =
            self.is_finished && is_revision && trip.waypoints.len() < 2 && !trip.is_whole;
        self.trip = trip;
        if !stays_put {
            (self.is_finished, self.is_target_reached) = (false, false);
            self.events.push(Event::PathChanged);
        }
    }

    /// Takes note that it has come to its next waypoint.
    fn pass(&mut self, position: Vector2) {
        self.events.push(Event::Waypoint(self.trip.next, position));
        self.trip.next += 1;
        self.announced = None;
    }

    /// Signals a jump that comes next, and says whether that is news.
    #[inline]
    fn announce(&mut self) -> bool {
        let id = match self
            .trip
            .waypoints
            .get(self.trip.next)
            .filter(|_| !self.is_finished)
            .map(|next| next.leg)
        {
            Some(Leg::Link(id)) => id,
            Some(Leg::Seam) => 0,
            _ => return false,
        };
        let ends = [self.trip.next - 1, self.trip.next]
            .map(|index| Vector2::from_array(self.trip.waypoints[index].position));
        let is_news = self.announced.replace(ends) != Some(ends);
        self.events.extend(is_news.then(|| Event::Link(id, ends.map(|end| self.transform * end))));
        is_news
    }

    fn finish_if_done(&mut self, at: Vector2) {
        if !self.is_finished && self.trip.next >= self.trip.waypoints.len() {
            (self.is_finished, self.is_target_reached) = (true, self.trip.is_whole);
            self.rested_at = crate::support::node::inverse(self.transform) * at;
            self.events.extend(
                self.trip
                    .is_whole
                    .then_some(Event::TargetReached)
                    .into_iter()
                    .chain([Event::Finished]),
            );
        }
    }

    /// How much of the way is left before the distance at which it stops short.
    #[inline]
    fn room(&self, at: Vector2) -> f32 {
        if self.target_desired_distance == 0.0 || !self.trip.is_whole {
            return f32::INFINITY;
        }
        let rest = (self.trip.next..).map_while(|index| self.waypoint(index));
        rest.fold((at, 0.0), |(last, length), next| (next, length + last.distance_to(next))).1
            - self.target_desired_distance as f32
    }

    /// Where going on by a distance leads.
    #[inline]
    pub fn walk(&mut self, mut at: Vector2, distance: f32) -> Vector2 {
        let room = self.room(at);
        let mut left = distance.min(room.max(0.0));
        // It waits at a jump for one step, so that a handler can hold it there.
        while !self.announce()
            && let Some(next) = self.next()
        {
            let gap = if self.trip.waypoints[self.trip.next].leg == Leg::Walk {
                at.distance_to(next)
            } else {
                0.0
            };
            if gap > left {
                at += (next - at) * (left / gap);
                break;
            }
            (at, left) = (next, left - gap);
            self.pass(at);
        }
        if room <= distance && self.announced.is_none() {
            self.trip.next = self.trip.waypoints.len();
        }
        self.finish_if_done(at);
        self.left_at = at;
        at
    }

    /// For one who is moved by other means: ticks off each waypoint that it is near or has gone by.
    pub fn catch_up(&mut self, at: Vector2) {
        while let (Some(last), Some(next)) =
            (self.waypoint(self.trip.next.wrapping_sub(1)), self.next())
        {
            let gap = f64::from(at.distance_to(next));
            let is_there = match self.trip.waypoints[self.trip.next].leg {
                Leg::Walk => {
                    gap <= self.path_desired_distance
                        || ((at - next).dot(next - last) >= 0.0 && gap <= self.path_max_distance)
                }
                _ => gap < f64::from(at.distance_to(last)).min(self.path_max_distance),
            };
            if !is_there {
                self.announce();
                break;
            }
            self.pass(next);
        }
        if f64::from(self.room(at)) <= 1e-3 {
            self.trip.next = self.trip.waypoints.len();
        }
        self.finish_if_done(at);
    }
}
