//! Exact tests of whether a point or a segment is free of walls.
//!
//! The union of the walls is never built, since its corners would have to be rounded.

use std::ops::Range;

use smallvec::SmallVec;

use super::bins::{BinGrid, Bins};
use super::point::{Point, extent, is_between, overlap, side, sorted};
use super::ring::{Edge, edges, meet};
use super::tree::BoxTree;
use crate::Result;

pub(super) struct Obstacles {
    pub grid: BinGrid,
    pub bins: Bins<Edge>,
    /// The ends of each edge, ring by ring.
    ends: Vec<[Point; 2]>,
    /// Short runs of `ends`, each with its ring. The box of a run reaches left to the start of its ring,
    /// so it holds every point whose winding number the run can change.
    runs: BoxTree<(u32, Range<usize>)>,
    pub bounds: [Point; 2],
    /// The bounds as a ring that has the outside on its left.
    pub border: [Edge; 4],
}

/// The free space around a point.
pub(super) enum FreeSpace {
    None,
    /// The point is free, and is not a convex corner.
    Some,
    /// The point is a convex corner. Its walls fill the angle that starts at the ray to the first
    /// point and turns left to the ray to the second.
    Corner([Point; 2]),
}

impl Obstacles {
    pub fn new(rings: &[Vec<Point>], bounds @ [min, max]: [Point; 2]) -> Result<Self> {
        let all = || rings.iter().flat_map(|ring| edges(ring));
        let inside = |point: Point| point.min(max).max(min);
        let ends: Vec<_> = all().map(|edge| [edge.from, edge.to]).collect();
        let grid = BinGrid::new(&ends.iter().map(|ends| ends.map(inside)).collect::<Vec<_>>());
        let bins = Bins::new(grid.len(), |put| {
            for edge in all() {
                grid.all_along(edge.from, edge.to, |bin| {
                    put(bin, edge);
                    true
                });
            }
        })?;
        let (mut runs, mut first) = (Vec::new(), 0);
        for (index, ring) in (0..).zip(rings) {
            let left = ring.iter().map(|corner| corner.x).fold(f64::INFINITY, f64::min);
            for run in ends[first..][..ring.len()].chunks(8) {
                let [low, high] = extent(run.as_flattened().iter().copied()).unwrap_or_default();
                runs.push(([Point::new(left, low.y), high], (index, first..first + run.len())));
                first += run.len();
            }
        }
        let runs = BoxTree::new(runs.into_iter());
        let border = [min, Point::new(min.x, max.y), max, Point::new(max.x, min.y)];
        let border = std::array::from_fn(|index| Edge {
            before: border[(index + 3) % 4],
            from: border[index],
            to: border[(index + 1) % 4],
        });
        Ok(Self { grid, bins, ends, runs, bounds, border })
    }

    #[inline]
    pub fn contains(&self, point: Point) -> bool {
        let [min, max] = self.bounds;
        (min.x..=max.x).contains(&point.x) && (min.y..=max.y).contains(&point.y)
    }

    #[inline]
    fn is_on_border(&self, point: Point) -> bool {
        self.bounds.iter().any(|corner| corner.x == point.x || corner.y == point.y)
    }

    #[inline]
    pub fn is_open(&self, point: Point) -> bool {
        !matches!(self.free_space(point), FreeSpace::None)
    }

    /// Finds the winding number just left of the ray along +x, then follows it around the point.
    pub fn free_space(&self, point: Point) -> FreeSpace {
        if !self.contains(point) {
            return FreeSpace::None;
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
        self.runs.all_touching([point; 2], |(_, run)| {
            self.ends[run.clone()].iter().filter(may_count).for_each(|&ends| count(ends));
            true
        });
        if self.is_on_border(point) {
            self.border.iter().for_each(|edge| count([edge.from, edge.to]));
            depth += 1;
        }
        if rays.is_empty() {
            return if depth == 0 { FreeSpace::Some } else { FreeSpace::None };
        }
        let is_late = |end: Point| end.y < point.y || (end.y == point.y && end.x > point.x);
        let compare = |a: Point, b: Point| {
            is_late(a).cmp(&is_late(b)).then_with(|| 0.cmp(&side(point, a, b)))
        };
        rays.sort_unstable_by(|a, b| compare(a.0, b.0));
        let mut free_space = FreeSpace::None;
        for (index, &(end, change)) in rays.iter().enumerate() {
            let next = rays[(index + 1) % rays.len()].0;
            depth += change;
            if depth == 0 && side(point, end, next) < 0 {
                return FreeSpace::Corner([next, end]);
            } else if depth == 0 && compare(end, next).is_ne() {
                free_space = FreeSpace::Some;
            }
        }
        free_space
    }

    /// Whether a segment between free points enters no wall, and never passes between two walls
    /// that touch.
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
            || (self.grid.all_along(from, to, |bin| self.bins.get(bin).iter().all(&mut passes))
                && (!self.is_on_border(from) || self.border.iter().all(passes))
                && !is_pinched(&mut touches))
    }

    /// Calls `visit` with pairs of rings that are near each other, and a test of whether they touch
    /// there. A pair may come more than once.
    pub fn for_each_neighbour(&self, mut visit: impl FnMut(u32, u32, &dyn Fn() -> bool)) {
        let box_of = |[from, to]: [Point; 2]| [from.min(to), from.max(to)];
        for (ring, run) in self.runs.items() {
            let own = &self.ends[run.clone()];
            let region = extent(own.as_flattened().iter().copied()).unwrap_or_default();
            self.runs.all_touching(region, |(other, run)| {
                let touches = |&a| own.iter().any(|&b| overlap(box_of(a), box_of(b)) && meet(a, b));
                if ring < other {
                    visit(*ring, *other, &|| self.ends[run.clone()].iter().any(touches));
                }
                true
            });
        }
    }

    pub fn bytes(&self) -> usize {
        self.bins.bytes() + size_of_val(&self.ends[..]) + self.runs.bytes()
    }
}

/// The parts of a segment that touch a wall, each with whether that wall is on the left.
type Touches = SmallVec<[([Point; 2], bool); 8]>;

/// Tests an edge that starts on the segment's line. Returns false if the segment enters its wall.
#[inline(never)]
fn grazes(from: Point, to: Point, edge: &Edge, end_side: i32, touches: &mut Touches) -> bool {
    if end_side == 0 {
        let ([a, b], [c, d]) = (sorted(from, to), sorted(edge.from, edge.to));
        let shared = [sorted(a, c)[1], sorted(b, d)[0]];
        if shared[0].order(&shared[1]).is_lt() {
            touches.push((shared, (a == from) == (c == edge.from)));
        }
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
