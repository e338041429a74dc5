//! A journey that is kept right while its map or its walls are edited.

mod lay;
mod news;
mod plan;

pub use news::Bulletin;
use plan::Basis;

use crate::{Agent, Field, Map, Walls};

pub type Position = [f32; 2];

/// What a trip is planned on.
#[derive(Clone, Copy)]
pub enum Course<'a> {
    Map(&'a Map, &'a Agent),
    Walls(&'a Walls),
    /// One that is done, and leads toward or away from its seeds.
    Field(&'a Field),
}

#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Leg {
    Walk,
    Link(i64),
    Seam,
}

#[derive(Clone, Copy, Debug)]
pub struct Waypoint {
    pub position: Position,
    /// How it is come to.
    pub leg: Leg,
    /// No more than the cost of the way up to it.
    spent: f64,
}

impl Waypoint {
    fn at(position: Position) -> Self {
        Self { position, leg: Leg::Walk, spent: 0.0 }
    }
}

#[derive(Default)]
pub struct Trip {
    /// From where it was planned. There are none if there is no way.
    pub waypoints: Vec<Waypoint>,
    /// The index of the one that is being made for.
    pub next: usize,
    /// Whether the last is the target.
    pub is_whole: bool,
    basis: Basis,
}

fn distance(a: Position, b: Position) -> f64 {
    let [x, y] = [0, 1].map(|axis| f64::from(a[axis]) - f64::from(b[axis]));
    (x * x + y * y).sqrt()
}

fn distance_to_leg(point: Position, [from, to]: [Position; 2]) -> f64 {
    let [along, own] = [to, point].map(|end| [end[0] - from[0], end[1] - from[1]]);
    let share = (own[0] * along[0] + own[1] * along[1])
        / (along[0] * along[0] + along[1] * along[1]).max(f32::MIN_POSITIVE);
    distance(own, along.map(|part| part * share.clamp(0.0, 1.0)))
}

impl Trip {
    /// The legs that are left to one who is at a position.
    fn legs(&self, at: Position) -> impl Iterator<Item = [Position; 2]> {
        self.waypoints
            .iter()
            .skip(self.next)
            .scan(at, |last, next| Some([std::mem::replace(last, next.position), next.position]))
    }
}
