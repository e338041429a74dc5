//! The outline of one wall: its corners in order, with the wall on their left.

use super::Walls;
use super::point::{Point, is_between, side};
use super::tree::BoxTree;
use crate::{Error, Result};

/// One edge of a ring, with the corner before it.
#[derive(Clone, Copy)]
pub(super) struct Edge {
    pub before: Point,
    pub from: Point,
    pub to: Point,
}

pub(super) fn edges(ring: &[Point]) -> impl Iterator<Item = Edge> + Clone {
    let at = |index: usize| ring[index % ring.len()];
    (0..ring.len()).map(move |index| Edge {
        before: at(index + ring.len() - 1),
        from: at(index),
        to: at(index + 1),
    })
}

/// Checks a simple polygon of either winding order and returns its ring. Consecutive equal corners
/// are merged, and so is a last corner that repeats the first.
pub(super) fn checked(polygon: &[[f32; 2]]) -> Result<Vec<Point>> {
    if polygon.len() > Walls::MAX_POLYGON {
        return Err(Error::TooManyCorners(Walls::MAX_POLYGON));
    }
    let mut ring =
        polygon.iter().map(|&corner| Point::checked(corner)).collect::<Result<Vec<_>>>()?;
    ring.dedup();
    ring.truncate(ring.len() - usize::from(ring.len() > 1 && ring.first() == ring.last()));
    if edges(&ring).all(|edge| side(edge.before, edge.from, edge.to) == 0) {
        return Err(Error::NoArea);
    }
    let left = |edge: &Edge| edge.from.x.min(edge.to.x);
    let mut sides: Vec<_> = edges(&ring).enumerate().collect();
    sides.sort_by(|(_, a), (_, b)| left(a).total_cmp(&left(b)));
    let box_of = |edge: &Edge| [edge.from.min(edge.to), edge.from.max(edge.to)];
    let tree =
        BoxTree::new(sides.iter().enumerate().map(|(place, (_, edge))| (box_of(edge), place)));
    for (place, &(index, a)) in sides.iter().enumerate() {
        let is_apart = |&later: &usize| {
            let (other, b) = &sides[later];
            later <= place
                || [1, ring.len() - 1].contains(&index.abs_diff(*other))
                || !meet([a.from, a.to], [b.from, b.to])
        };
        let doubles_back = side(a.before, a.from, a.to) == 0 && !is_between(a.before, a.to, a.from);
        if doubles_back || !tree.all_touching(box_of(&a), is_apart) {
            return Err(Error::CrossesItself(a.from.to_f32(), a.to.to_f32()));
        }
    }
    let first = edges(&ring).min_by(|a, b| a.from.order(&b.from));
    if first.is_some_and(|edge| side(edge.before, edge.from, edge.to) < 0) {
        ring.reverse();
    }
    Ok(ring)
}

/// Whether two segments share a point.
pub(super) fn meet(a: [Point; 2], b: [Point; 2]) -> bool {
    let reaches =
        |[from, to]: [Point; 2], other: [Point; 2]| match other.map(|end| side(from, to, end)) {
            [0, 0] => {
                other.iter().any(|&end| is_between(from, to, end))
                    || is_between(other[0], other[1], from)
            }
            [one, other] => one != other,
        };
    reaches(a, b) && reaches(b, a)
}

/// The corners of a 16-gon around a circle of radius 1, with an edge across each axis.
pub(super) fn unit_circle() -> impl Iterator<Item = Point> + Clone {
    const QUARTER: [[f64; 2]; 4] = [
        [1.0, 0.198_912_368],
        [0.847_759_066, 0.566_454_498],
        [0.566_454_498, 0.847_759_066],
        [0.198_912_368, 1.0],
    ];
    (0..16).map(|index| {
        let [x, y] = QUARTER[index % 4];
        [Point::new(x, y), Point::new(-y, x), Point::new(-x, -y), Point::new(y, -x)][index / 4]
    })
}

/// Adds `by` to `from`, and rounds the sum to 32 bits away from `from`.
pub(super) fn outward(from: f64, by: f64) -> f64 {
    let near = (from + by) as f32;
    match (f64::from(near) - from).abs() < by.abs() {
        true if by > 0.0 => near.next_up(),
        true => near.next_down(),
        false => near,
    }
    .into()
}

/// The convex hull of circles around some points. It extends at most 2% beyond `radius`.
pub(super) fn rounded(points: &[Point], radius: f64) -> Vec<Point> {
    let discs = points.iter().flat_map(|at| {
        unit_circle()
            .map(move |by| Point::new(outward(at.x, by.x * radius), outward(at.y, by.y * radius)))
    });
    hull(discs.collect())
}

pub(super) fn is_convex(ring: &[Point]) -> bool {
    edges(ring).all(|edge| side(edge.before, edge.from, edge.to) >= 0)
}

/// Rings that together cover a wall grown by `radius` (its Minkowski sum with a circle).
pub(super) fn grown(ring: &[Point], radius: f64) -> Vec<Vec<Point>> {
    if radius == 0.0 {
        vec![ring.into()]
    } else if is_convex(ring) {
        vec![rounded(ring, radius)]
    } else {
        let capsules = edges(ring).map(|edge| rounded(&[edge.from, edge.to], radius));
        capsules.chain([ring.into()]).collect()
    }
}

/// The convex hull, by the monotone chain algorithm.
fn hull(mut points: Vec<Point>) -> Vec<Point> {
    points.sort_unstable_by(Point::order);
    let mut hull = Vec::new();
    for _ in 0..2 {
        let start = hull.len();
        for &point in &points {
            while let [.., a, b] = hull[start..]
                && side(a, b, point) <= 0
            {
                hull.pop();
            }
            hull.push(point);
        }
        hull.pop();
        points.reverse();
    }
    hull
}
