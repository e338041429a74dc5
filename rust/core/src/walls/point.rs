//! Points and exact predicates.
//!
//! Every coordinate is a 32-bit float held in 64 bits, so a path's points are the very corners that
//! were tested. *Left* is the side to which the x axis turns to meet the y axis.

use std::cmp::Ordering;
use std::ops::{Add, Mul, Sub};

use crate::{Error, Result};

#[derive(Clone, Copy, Debug, Default, PartialEq)]
pub(super) struct Point {
    pub x: f64,
    pub y: f64,
}

/// A box, as its lowest and its highest corner.
pub(super) type Rect = [Point; 2];

impl Point {
    pub const fn new(x: f64, y: f64) -> Self {
        Self { x, y }
    }

    /// Refuses a position that is not finite or is too far from the origin.
    #[inline]
    pub fn checked(position: [f32; 2]) -> Result<Self> {
        let is_allowed = position.iter().all(|part| part.abs() <= super::Walls::MAX_COORDINATE);
        let [x, y] = position.map(|part| f64::from(part + 0.0));
        if is_allowed { Ok(Self::new(x, y)) } else { Err(Error::BadPoint(position)) }
    }

    #[inline]
    pub fn to_f32(self) -> [f32; 2] {
        [self.x as f32, self.y as f32]
    }

    pub fn rounded(self) -> Self {
        Self::new((self.x as f32).into(), (self.y as f32).into())
    }

    #[inline(always)]
    pub fn cross(self, other: Self) -> f64 {
        self.x * other.y - self.y * other.x
    }

    #[inline(always)]
    pub fn dot(self, other: Self) -> f64 {
        self.x * other.x + self.y * other.y
    }

    #[inline(always)]
    pub fn distance(self, other: Self) -> f64 {
        (self - other).dot(self - other).sqrt()
    }

    #[inline(always)]
    pub fn min(self, other: Self) -> Self {
        // Coordinates are never NaN, so a plain comparison is enough, and it is faster.
        let min = |a: f64, b: f64| if a < b { a } else { b };
        Self::new(min(self.x, other.x), min(self.y, other.y))
    }

    #[inline(always)]
    pub fn max(self, other: Self) -> Self {
        let max = |a: f64, b: f64| if a > b { a } else { b };
        Self::new(max(self.x, other.x), max(self.y, other.y))
    }

    /// Compares by x and then by y. This also orders the points along any line.
    #[inline]
    pub fn order(&self, other: &Self) -> Ordering {
        (self.x, self.y).partial_cmp(&(other.x, other.y)).unwrap_or(Ordering::Equal)
    }
}

impl Add for Point {
    type Output = Self;

    #[inline(always)]
    fn add(self, other: Self) -> Self {
        Self::new(self.x + other.x, self.y + other.y)
    }
}

impl Sub for Point {
    type Output = Self;

    #[inline(always)]
    fn sub(self, other: Self) -> Self {
        Self::new(self.x - other.x, self.y - other.y)
    }
}

impl Mul<f64> for Point {
    type Output = Self;

    #[inline(always)]
    fn mul(self, factor: f64) -> Self {
        Self::new(self.x * factor, self.y * factor)
    }
}

/// 1 if `c` lies left of the line from `a` to `b`, -1 if right, and 0 if on it. It is exact.
#[inline(always)]
pub(super) fn side(a: Point, b: Point, c: Point) -> i32 {
    let (one, other) = ((b.x - a.x) * (c.y - a.y), (b.y - a.y) * (c.x - a.x));
    let mut area = one - other;
    if area.abs() <= (one.abs() + other.abs()) * 1e-15 {
        area = exact_area(a, b, c);
    }
    i32::from(area > 0.0) - i32::from(area < 0.0)
}

#[inline(never)]
fn exact_area(a: Point, b: Point, c: Point) -> f64 {
    let [a, b, c] = [a, b, c].map(|Point { x, y }| robust::Coord { x, y });
    if c == a || c == b { 0.0 } else { robust::orient2d(a, b, c) }
}

/// The two ends of a segment, in order.
#[inline]
pub(super) fn sorted(a: Point, b: Point) -> [Point; 2] {
    if a.order(&b).is_le() { [a, b] } else { [b, a] }
}

/// Whether a point of the line through a segment lies on the segment.
#[inline]
pub(super) fn is_between(a: Point, b: Point, point: Point) -> bool {
    let [first, last] = sorted(a, b);
    first.order(&point).is_le() && point.order(&last).is_le()
}

/// Whether two boxes share a point.
#[inline(always)]
pub(super) fn overlap(a: Rect, b: Rect) -> bool {
    (a[0].x <= b[1].x) & (b[0].x <= a[1].x) & (a[0].y <= b[1].y) & (b[0].y <= a[1].y)
}

/// The bounding box of some points.
pub(super) fn extent(points: impl IntoIterator<Item = Point>) -> Option<Rect> {
    let boxes = points.into_iter().map(|point| [point; 2]);
    boxes.reduce(|[min, max], [point, _]| [min.min(point), max.max(point)])
}
