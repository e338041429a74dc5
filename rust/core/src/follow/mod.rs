//! Path following: plans waypoints for one unit, moves the unit along them, and plans again only
//! when an edit or a move of the target can affect its path.

mod budget;
mod diff;
mod footprint;
mod leg;
mod links;
mod order;
mod plan;
mod planner;
mod provisional;
mod replan;
mod revise;
mod steering;
mod walker;
mod waypoints;

pub use budget::PlanningBudget;
pub(crate) use diff::MapDiff;
pub(crate) use footprint::Footprint;
pub use links::LinkMode;
use plan::Snapshot;
pub use planner::{Effort, Planner};
pub use walker::{Transform, WalkEvent, WalkSettings, Walker};

use crate::{Agent, Field, Walls, World};

pub type Position = [f32; 2];

/// A position on one floor.
#[derive(Clone, Copy, Debug, Default, PartialEq)]
pub struct Location {
    pub position: Position,
    pub floor: i32,
}

/// What a path is planned on.
#[derive(Clone, Copy)]
pub enum PathSource<'a> {
    /// The number tells maps apart. Only units with the same number share their work.
    World(&'a World, &'a Agent, u64),
    Walls(&'a Walls),
    /// A finished field that leads toward its seeds or away from them.
    Field(&'a Field),
}

impl<'a> PathSource<'a> {
    /// The cells and the agent, unless the source is walls.
    pub fn grid(self) -> Option<(&'a World, &'a Agent)> {
        match self {
            Self::World(world, agent, _) => Some((world, agent)),
            Self::Field(field) => Some((field.world(), field.agent())),
            Self::Walls(_) => None,
        }
    }
}

#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Segment {
    Walk,
    Link(i64),
    Wrap,
}

#[derive(Clone, Copy, Debug)]
pub struct Waypoint {
    pub position: Position,
    pub floor: i32,
    /// How the unit gets here from the previous waypoint.
    pub segment: Segment,
    /// A lower bound on the cost of the path up to this waypoint.
    min_cost_so_far: f64,
}

impl Waypoint {
    fn at(Location { position, floor }: Location) -> Self {
        Self { position, floor, segment: Segment::Walk, min_cost_so_far: 0.0 }
    }

    pub fn location(&self) -> Location {
        Location { position: self.position, floor: self.floor }
    }
}

#[derive(Default)]
pub struct Plan {
    /// The first waypoint is where the plan was made. The list is empty if there is no path.
    pub waypoints: Vec<Waypoint>,
    /// The index of the waypoint that the unit is heading for.
    pub next: usize,
    /// Whether the last waypoint is the target. If not, the path is partial.
    pub reaches_target: bool,
    /// Which of several targets the path leads to.
    pub target_index: usize,
    /// The work of the search, for an [`AutoBake`](crate::schedule::AutoBake).
    pub work: u64,
    snapshot: Snapshot,
}

/// Returns the dot product of the vectors from `a` to `b` and from `c` to `d`.
#[inline]
fn dot([a, b]: [Position; 2], [c, d]: [Position; 2]) -> f32 {
    (b[0] - a[0]) * (d[0] - c[0]) + (b[1] - a[1]) * (d[1] - c[1])
}

/// The distance between two points in `f32`, as it is for the engine's vectors.
#[inline]
fn gap(from: Position, to: Position) -> f32 {
    dot([from, to], [from, to]).sqrt()
}

#[inline]
fn lerp(from: Position, to: Position, share: f32) -> Position {
    [0, 1].map(|axis| from[axis] + (to[axis] - from[axis]) * share)
}

fn distance(a: Position, b: Position) -> f64 {
    let [x, y] = [0, 1].map(|axis| f64::from(a[axis]) - f64::from(b[axis]));
    (x * x + y * y).sqrt()
}

/// The point of a line segment that is nearest to `point`.
#[inline]
fn closest_on(point: Position, line @ [from, to]: [Position; 2]) -> Position {
    let share = dot([from, point], line) / dot(line, line).max(f32::MIN_POSITIVE);
    lerp(from, to, share.clamp(0.0, 1.0))
}

impl Plan {
    /// Returns the remaining line segments for a unit that is at `at`.
    fn segments(&self, at: Location) -> impl Iterator<Item = [Waypoint; 2]> {
        let ahead = self.waypoints.iter().skip(self.next);
        ahead.scan(Waypoint::at(at), |last, &next| Some([std::mem::replace(last, next), next]))
    }
}
