//! Narrows down what a point may see, by casting shadows outward through the bins.
//!
//! This shadow casting is conservative: it never drops a visible point, and an exact test follows.

use std::ops::Range;

use super::graph::Node;
use super::obstacles::Obstacles;
use super::point::Point;

/// The number of wedges in each quarter of the view.
const WEDGES: usize = 64;

fn slope(border: usize) -> f64 {
    border as i32 as f64 * (2.0 / WEDGES as f64) - 1.0
}

/// The direction of a slope, counted in wedges from the first border.
fn bearing(slope: f64) -> f64 {
    (slope + 1.0) * (WEDGES as f64 / 2.0)
}

/// A logarithmic scale with 16 steps for each doubling. A larger depth never has a smaller step.
#[inline(always)]
fn step_of(depth: f64) -> i32 {
    (depth.to_bits() as i64 >> 48) as i32
}

/// How far a point may see along each wedge.
pub(super) struct Horizon {
    eye: Point,
    /// The step that a stored depth of 0 stands for.
    first_step: i32,
    /// The value 255 means that the depth has no limit.
    depths: [[u8; WEDGES]; 4],
}

impl Horizon {
    #[inline(always)]
    pub fn may_see(&self, point: Point) -> bool {
        let Point { x, y } = point - self.eye;
        let axis = usize::from(y.abs() > x.abs());
        let (along, across) = ([x, y][axis], [y, x][axis]);
        let wedge = (bearing(across / along.abs()) as i32 as usize).min(WEDGES - 1);
        let depth = self.depths[axis + 2 * usize::from(along < 0.0)][wedge];
        (along != 0.0) & ((step_of(along.abs()) - self.first_step).min(255) <= i32::from(depth))
    }
}

/// Finds the horizon of `eye`, and lists the bins that it may see into, in order. From a `corner`,
/// only tangent directions are followed. Each bin and each edge takes 1 from `budget`, and the result
/// is `None` if that runs out.
pub(super) fn look(
    obstacles: &Obstacles,
    eye: Point,
    corner: Option<&Node>,
    bins: &mut Vec<u32>,
    budget: &mut usize,
) -> Option<Horizon> {
    let grid = &obstacles.grid;
    let mut horizon =
        Horizon { eye, first_step: step_of(grid.bin_size / 16.0), depths: [[0; WEDGES]; 4] };
    for (quarter, (axis, sign)) in
        [(0, 1.0), (1, 1.0), (0, -1.0), (1, -1.0)].into_iter().enumerate()
    {
        // Within a quarter, x runs away from the eye.
        let turned = |Point { x, y }: Point| {
            if axis == 0 { Point::new(x * sign, y) } else { Point::new(y * sign, x) }
        };
        let (own, handedness) = (turned(eye), if axis == 0 { sign } else { -sign });
        let (mut depths, mut covers) = ([f64::INFINITY; WEDGES], [Cover::default(); WEDGES]);
        if let Some(corner) = corner {
            let [first, last] = corner
                .rays
                .map(|end| turned(end) - own)
                .map(|ray| ray * (handedness / (ray.x.abs() + ray.y.abs())));
            // 1 within the corner's walls, -1 just opposite, and else 0.
            let zone = |border: usize| match [
                first.cross(Point::new(1.0, slope(border))),
                Point::new(1.0, slope(border)).cross(last),
            ] {
                [a, b] if a.abs().min(b.abs()) > 1e-9 && a * b > 0.0 => a.signum(),
                _ => 0.0,
            };
            (0..WEDGES)
                .filter(|&wedge| zone(wedge) * zone(wedge + 1) > 0.0)
                .for_each(|wedge| depths[wedge] = f64::NEG_INFINITY);
        }
        let first_line = grid.line(axis, own.x * sign);
        for passed in 0..if sign > 0.0 { grid.counts[axis] - first_line } else { first_line + 1 } {
            let along = if sign > 0.0 { first_line + passed } else { first_line - passed };
            let [a, b] = grid.span(axis, along).map(|at| (at * sign - own.x).max(0.0));
            let (near, far) = (a.min(b), a.max(b));
            let mut open = (0..WEDGES)
                .fold(0u64, |open, wedge| open | u64::from(depths[wedge] >= near) << wedge);
            if open == 0 {
                break;
            }
            let mut listed = 0;
            while open != 0 {
                let wedges =
                    open.trailing_zeros() as usize..(open | (open - 1)).trailing_ones() as usize;
                open &= open.wrapping_add(1 << wedges.start);
                let [low, high] = [wedges.start, wedges.end].map(slope);
                let (low, high) = ((low * near).min(low * far), (high * near).max(high * far));
                for across in grid.lines(1 - axis, own.y + low, own.y + high) {
                    let bin = grid.bin(axis, along, across);
                    if across >= listed {
                        bins.push(bin as u32);
                        listed = across + 1;
                    }
                    let edges = obstacles.bins.get(bin);
                    *budget = budget.checked_sub(1 + edges.len())?;
                    for edge in edges {
                        let ends = [edge.to, edge.from].map(|end| turned(end) - own);
                        let ends = if handedness > 0.0 { ends } else { [ends[1], ends[0]] };
                        cast(ends, &wedges, &mut depths, &mut covers);
                    }
                }
            }
        }
        horizon.depths[quarter] =
            depths.map(|depth| (step_of(depth) - horizon.first_step).clamp(0, 255) as u8);
    }
    bins.sort_unstable();
    bins.dedup();
    Some(horizon)
}

/// The slices of a wedge that edges have covered so far, and the greatest depth of those edges.
#[derive(Clone, Copy, Default)]
struct Cover {
    slices: u64,
    depth: f64,
}

/// Casts the shadow of an edge that faces the eye on some wedges. An edge that is narrower than a
/// wedge covers some of its 64 slices, so small walls that overlap in the view close it together.
#[inline(always)]
fn cast(
    [a, b]: [Point; 2],
    wedges: &Range<usize>,
    depths: &mut [f64; WEDGES],
    covers: &mut [Cover; WEDGES],
) {
    let area = a.cross(b);
    if area <= 1e-6 * ((a.x * b.y).abs() + (a.y * b.x).abs()) || a.x.max(b.x) <= 0.0 {
        return;
    }
    let low = if a.x > 0.0 { bearing(a.y / a.x) + 1e-6 } else { -1.0 };
    let high = if b.x > 0.0 { bearing(b.y / b.x) - 1e-6 } else { 1e6 };
    let mut slice = ((low * 64.0 + 1.0) as i32).max(64 * wedges.start as i32);
    let end = ((high * 64.0) as i32).min(64 * wedges.end as i32);
    if slice >= end {
        return;
    }
    let depth = |slice: i32| {
        let slope = f64::from(slice) * (2.0 / 64.0 / WEDGES as f64) - 1.0;
        area / Point::new(1.0, slope).cross(b - a) * (1.0 + 1e-6)
    };
    let larger = |a: f64, b: f64| if a > b { a } else { b };
    let mut last = depth(slice);
    while slice < end {
        let (wedge, stop) = (slice as usize / 64 % WEDGES, end.min((slice | 63) + 1));
        let next = depth(stop);
        let farthest = larger(last, next);
        if farthest < depths[wedge] {
            let cover = &mut covers[wedge];
            if stop - slice == 64 {
                depths[wedge] = farthest;
            } else {
                cover.slices |= u64::MAX >> (64 - (stop - slice)) << (slice % 64);
                cover.depth = larger(cover.depth, farthest);
                if cover.slices == u64::MAX {
                    depths[wedge] = depths[wedge].min(std::mem::take(cover).depth);
                }
            }
        }
        (slice, last) = (stop, next);
    }
}
