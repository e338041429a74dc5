//! Path following: plans waypoints for one unit, moves the unit along them, and plans again only
//! when an edit to the map or the walls can affect its path.

mod diff;
mod plan;
mod walker;
mod waypoints;

pub use diff::MapDiffCache;
use plan::Snapshot;
pub use walker::{Transform, WalkEvent, Walker};

use crate::{Agent, Field, Map, Walls};

pub type Position = [f32; 2];

/// What a path is planned on.
#[derive(Clone, Copy)]
pub enum PathSource<'a> {
    Map(&'a Map, &'a Agent),
    Walls(&'a Walls),
    /// A finished field that leads toward its seeds or away from them.
    Field(&'a Field),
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
    /// How the unit gets here from the previous waypoint.
    pub segment: Segment,
    /// A lower bound on the cost of the path up to this waypoint.
    min_cost_so_far: f64,
}

impl Waypoint {
    fn at(position: Position) -> Self {
        Self { position, segment: Segment::Walk, min_cost_so_far: 0.0 }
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
    /// The work of the search, for an [`AutoBake`](crate::schedule::AutoBake).
    pub work: u64,
    snapshot: Snapshot,
}

fn distance(a: Position, b: Position) -> f64 {
    let [x, y] = [0, 1].map(|axis| f64::from(a[axis]) - f64::from(b[axis]));
    (x * x + y * y).sqrt()
}

fn distance_to_segment(point: Position, [from, to]: [Position; 2]) -> f64 {
    let [along, own] = [to, point].map(|end| [end[0] - from[0], end[1] - from[1]]);
    let share = (own[0] * along[0] + own[1] * along[1])
        / (along[0] * along[0] + along[1] * along[1]).max(f32::MIN_POSITIVE);
    distance(own, along.map(|part| part * share.clamp(0.0, 1.0)))
}

impl Plan {
    /// Returns the remaining line segments for a unit that is at `at`.
    fn segments(&self, at: Position) -> impl Iterator<Item = [Position; 2]> {
        self.waypoints
            .iter()
            .skip(self.next)
            .scan(at, |last, next| Some([std::mem::replace(last, next.position), next.position]))
    }
}
