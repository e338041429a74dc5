//! What the walls leave free, by exact tests of points and segments.
//!
//! The union of the walls is never built, since its corners would have to be rounded.

use smallvec::SmallVec;

use super::bins::{Bins, Frame};
use super::point::{Point, extent, is_between, side, sorted};
use super::ring::{Edge, edges};
use crate::Result;

pub(super) struct Obstacles {
    pub frame: Frame,
    pub bins: Bins<Edge>,
    /// The ends of each edge, once for each row of bins that it reaches.
    rows: Bins<[Point; 2]>,
    pub bounds: [Point; 2],
    /// The bounds as a ring that has the outside on its left.
    pub rim: [Edge; 4],
}

/// The free ground at a point.
pub(super) enum Room {
    None,
    /// Any that is not a corner's.
    Some,
    /// Over half a turn. All walls there lie leftward from the ray to one point up to the ray to
    /// the other.
    Corner([Point; 2]),
}

impl Obstacles {
    pub fn new(rings: &[Vec<Point>], bounds @ [least, most]: [Point; 2]) -> Result<Self> {
        let all = || rings.iter().flat_map(|ring| edges(ring));
        let inside = |point: Point| point.min(most).max(least);
        let length = all().map(|edge| inside(edge.from).distance(inside(edge.to))).sum();
        let frame = Frame::new(
            extent(all().map(|edge| inside(edge.from))).unwrap_or([least; 2]),
            all().count() / 2,
            length,
        );
        let bins = Bins::new(frame.counts[0] * frame.counts[1], |put| {
            for edge in all() {
                frame.all_along(edge.from, edge.to, |bin| {
                    put(bin, edge);
                    true
                });
            }
        })?;
        let rows = Bins::new(frame.counts[1], |put| {
            all().for_each(|edge| {
                frame
                    .lines(1, edge.from.y, edge.to.y)
                    .for_each(|row| put(row, [edge.from, edge.to]))
            });
        })?;
        let rim = [least, Point::new(least.x, most.y), most, Point::new(most.x, least.y)];
        let rim = std::array::from_fn(|index| Edge {
            before: rim[(index + 3) % 4],
            from: rim[index],
            to: rim[(index + 1) % 4],
        });
        Ok(Self { frame, bins, rows, bounds, rim })
    }

    #[inline]
    pub fn contains(&self, point: Point) -> bool {
        let [least, most] = self.bounds;
        (least.x..=most.x).contains(&point.x) && (least.y..=most.y).contains(&point.y)
    }

    #[inline]
    fn is_on_rim(&self, point: Point) -> bool {
        self.bounds.iter().any(|corner| corner.x == point.x || corner.y == point.y)
    }

    #[inline]
    pub fn is_open(&self, point: Point) -> bool {
        !matches!(self.room(point), Room::None)
    }

    /// Counts the walls over the ground just left of the ray along x, and then goes round the point.
    pub fn room(&self, point: Point) -> Room {
        if !self.contains(point) {
            return Room::None;
        }
        let (mut depth, mut rays) = (0, SmallVec::<[(Point, i32); 4]>::new());
        let mut count = |[from, to]: [Point; 2]| match side(from, to, point) {
            0 if is_between(from, to, point) => {
                rays.extend([(to, 1), (from, -1)].into_iter().filter(|&(end, _)| end != point))
            }
            1 if from.y <= point.y && point.y < to.y => depth += 1,
            -1 if to.y <= point.y && point.y < from.y => depth -= 1,
            _ => {}
        };
        let may_count = |[from, to]: &&[Point; 2]| {
            ((from.y - point.y) * (to.y - point.y) <= 0.0)
                & ((from.x >= point.x) | (to.x >= point.x))
        };
        self.rows
            .get(self.frame.line(1, point.y))
            .iter()
            .filter(may_count)
            .for_each(|&ends| count(ends));
        if self.is_on_rim(point) {
            self.rim.iter().for_each(|edge| count([edge.from, edge.to]));
            depth += 1;
        }
        if rays.is_empty() {
            return if depth == 0 { Room::Some } else { Room::None };
        }
        let is_late = |end: Point| end.y < point.y || (end.y == point.y && end.x > point.x);
        let compare = |a: Point, b: Point| {
            is_late(a).cmp(&is_late(b)).then_with(|| 0.cmp(&side(point, a, b)))
        };
        rays.sort_unstable_by(|a, b| compare(a.0, b.0));
        let mut room = Room::None;
        for (index, &(end, change)) in rays.iter().enumerate() {
            let next = rays[(index + 1) % rays.len()].0;
            depth += change;
            if depth == 0 && side(point, end, next) < 0 {
                return Room::Corner([next, end]);
            } else if depth == 0 && compare(end, next).is_ne() {
                room = Room::Some;
            }
        }
        room
    }

    /// Whether a segment between free points enters no wall, and is nowhere touched on both hands
    /// at once.
    #[inline]
    pub fn is_clear(&self, from: Point, to: Point) -> bool {
        let mut touches = Touches::new();
        let mut passes = |edge: &Edge| {
            let sides = [side(from, to, edge.from), side(from, to, edge.to)];
            match sides[0] * sides[1] {
                1 => true,
                -1 => {
                    let (start, end) =
                        (side(edge.from, edge.to, from), side(edge.from, edge.to, to));
                    start == end || start + end < 0
                }
                _ => sides[0] != 0 || grazes(from, to, edge, sides[1], &mut touches),
            }
        };
        from == to
            || (self.frame.all_along(from, to, |bin| self.bins.get(bin).iter().all(&mut passes))
                && (!self.is_on_rim(from) || self.rim.iter().all(passes))
                && !is_pinched(&mut touches))
    }

    pub fn bytes(&self) -> usize {
        self.bins.bytes() + self.rows.bytes()
    }
}

/// Stretches of a segment, each with whether the wall that touches it there is on its left.
type Touches = SmallVec<[([Point; 2], bool); 8]>;

/// For an edge that starts on the line of the segment. False if the segment enters its wall there.
#[inline(never)]
fn grazes(from: Point, to: Point, edge: &Edge, end_side: i32, touches: &mut Touches) -> bool {
    if end_side == 0 {
        let ([a, b], [c, d]) = (sorted(from, to), sorted(edge.from, edge.to));
        let shared = [sorted(a, c)[1], sorted(b, d)[0]];
        touches.extend(
            shared[0]
                .order(&shared[1])
                .is_lt()
                .then_some((shared, (a == from) == (c == edge.from))),
        );
    }
    if !is_between(from, to, edge.from) {
        return true;
    }
    let is_convex = side(edge.before, edge.from, edge.to) > 0;
    let enters = |toward: Point| {
        let within =
            [side(edge.before, edge.from, toward) > 0, side(edge.from, edge.to, toward) > 0];
        if is_convex { within == [true; 2] } else { within != [false; 2] }
    };
    if end_side != 0 && edge.from != from && edge.from != to {
        touches.push(([edge.from; 2], end_side > 0));
    }
    !enters(from) && !enters(to)
}

#[inline]
fn is_pinched(touches: &mut Touches) -> bool {
    touches.sort_unstable_by(|a, b| a.0[0].order(&b.0[0]));
    let mut reach: [Option<Point>; 2] = [None; 2];
    touches.iter().any(|&([first, last], is_left)| {
        let own = &mut reach[usize::from(is_left)];
        *own = Some(own.map_or(last, |own| sorted(own, last)[1]));
        reach[usize::from(!is_left)].is_some_and(|other| first.order(&other).is_le())
    })
}
