//! Line of sight: whether an agent can move straight between two points, what that costs, and how
//! close it comes to the corners of walls.

use smallvec::SmallVec;

use super::AgentGraph;
use crate::costs::CellCost;
use crate::geometry::{
    Axes, CellPoint, Direction, Line, LocalPlace, Ray, Vector, distance_squared_to_segment,
};
use crate::grid::{index_in_tile, tile_window};
use crate::{DiagonalMode, Result};

/// The largest body is this fraction of a cell, so that it fits between two walls despite rounding.
const SNUG: f64 = 1.0 - 1e-4;

/// Whether a four-sided cell covers a point while its centre moves from the origin to `span`. Both
/// are axial.
fn is_swept(point: Vector, span: Vector) -> bool {
    let half = SNUG / 2.0;
    let is_beside =
        |axis: usize| (point[axis] - span[axis] / 2.0).abs() < span[axis].abs() / 2.0 + half;
    let across = point[0] * span[1] - point[1] * span[0];
    is_beside(0) && is_beside(1) && across.abs() <= half * (span[0].abs() + span[1].abs())
}

/// The cost of a line that an agent can follow.
#[derive(Clone, Copy, Default)]
pub(crate) struct LineCost {
    /// The sum of each cell's weight times the length of the line within that cell.
    pub cost: f64,
    /// The highest weight of the cells after the first.
    pub greatest_weight: f32,
    /// Whether the line changes the travel mode, or crosses a thin wall that has a cost.
    pub changes_mode: bool,
}

impl AgentGraph {
    /// Returns `None` if a step between the cells on the line is not allowed, or if a cell between
    /// the ends is a stop cell. The first cell may be blocked, and so may the last if
    /// `may_end_blocked` is set. A line never crosses the seam of a wrapping map.
    pub fn line_cost(
        &self,
        from: LocalPlace,
        to: LocalPlace,
        may_end_blocked: bool,
    ) -> Result<Option<LineCost>> {
        let (lattice, costs) = (self.lattice(from.floor), self.costs(from.floor));
        let span = lattice.point(to.cell) - lattice.point(from.cell);
        let takes_corners = self.map(from.floor).diagonal_mode() != DiagonalMode::Never;
        let mut worst = LineCost::default();
        // A line that runs along an edge touches the cells on both sides of it.
        for leans_left in [true, false] {
            let (mut line, mut at, mut here) =
                (Line::new(lattice, span, takes_corners, leans_left), from, self.cell_cost(from)?);
            let (mut cost, mut entered) = (0.0, 0.0);
            let cost_within = |weight: f32, share: f64| {
                if weight.is_finite() { f64::from(weight) * share } else { 0.0 }
            };
            for (direction, share) in &mut line {
                let next = at.at(lattice.beside(at.cell, direction));
                if !here.exits.contains(direction)
                    || (here.is_stop && at != from)
                    || !lattice.size.contains(next.cell)
                {
                    return Ok(None);
                }
                let there = costs.cell_cost(next.cell)?;
                if !self.allows(next) || !(there.is_open() || (may_end_blocked && next == to)) {
                    return Ok(None);
                }
                if there.weight != here.weight || at == from {
                    cost += cost_within(here.weight, share - entered);
                    (worst.greatest_weight, entered) =
                        (worst.greatest_weight.max(there.weight), share);
                }
                worst.changes_mode |= here.travel_mode != there.travel_mode
                    || self.toll(at, direction, [here, there]) > 0.0;
                (at, here) = (next, there);
            }
            worst.cost =
                worst.cost.max((cost + cost_within(here.weight, 1.0 - entered)) * line.length());
            if !line.has_leaned {
                break;
            }
        }
        Ok(Some(worst))
    }

    pub fn axes(&self, floor: usize) -> Axes {
        Axes::new(self.map(floor).layout(), self.lattice(floor))
    }

    /// The ray between two points of one floor.
    pub fn ray(&self, ends: [CellPoint; 2]) -> Ray {
        let floor = ends[0].place.floor;
        Ray::new(self.lattice(floor), ends, self.map(floor).diagonal_mode() != DiagonalMode::Never)
    }

    /// The end of a step and its cell cost, if the agent can take the step without crossing a seam.
    #[inline]
    pub fn step(
        &self,
        from: LocalPlace,
        direction: Direction,
    ) -> Result<Option<(LocalPlace, CellCost)>> {
        let lattice = self.lattice(from.floor);
        let to = from.at(lattice.beside(from.cell, direction));
        if !(lattice.size.contains(to.cell) && self.cell_cost(from)?.exits.contains(direction)) {
            return Ok(None);
        }
        let there = self.cell_cost(to)?;
        Ok((there.is_open() && self.allows(to)).then_some((to, there)))
    }

    /// Whether the agent can move straight between two points of one floor. The line may enter no
    /// cell with a weight above `max_weight`, and may pass through no stop cell. If that limit is
    /// finite, the line may pay no toll either.
    pub fn is_walkable(&self, ends: [CellPoint; 2], max_weight: f32) -> Result<bool> {
        let (mut at, end) = (ends[0].place, ends[1].place);
        for (direction, _) in self.ray(ends) {
            let Some((to, cost)) = self.step(at, direction)? else { return Ok(false) };
            let pays_toll = max_weight.is_finite()
                && self.toll(at, direction, [self.cell_cost(at)?, cost]) > 0.0;
            if cost.weight > max_weight || pays_toll || (cost.is_stop && to != end) {
                return Ok(false);
            }
            at = to;
        }
        // A line that ends on the border of a cell has not entered that cell yet.
        let last = self.lattice(at.floor).directions_to(at.cell, end.cell).next();
        Ok(at == end || last.map_or(Ok(None), |step| self.step(at, step))?.is_some())
    }

    /// A quick test that is true only if no wall and no special rule touches a cell. It is false on
    /// the border of a tile.
    #[inline]
    pub fn is_in_the_open(&self, place: LocalPlace) -> Result<bool> {
        let costs = self.costs(place.floor);
        let (lattice, tile) = (costs.lattice(), costs.cost_tile(place.cell)?);
        let is_inner =
            tile_window(place.cell, lattice.size).grown(-lattice.reach).contains(place.cell);
        let (around, sides) = (costs.neighbour_indices(place.cell), u16::from(lattice.sides().0));
        let (exits, is_open) = around.iter().fold(
            (tile.steps[index_in_tile(place.cell)], true),
            |(exits, is_open), &at| {
                (
                    exits & tile.steps[at],
                    is_open & (tile.weights[at] < f32::INFINITY) & (tile.steps[at] <= 0xFF),
                )
            },
        );
        Ok(is_inner & is_open & (exits & sides == sides) & !self.rules.has_bounds())
    }

    /// Whether a wall, a thin wall or the edge of the map touches the corner between two sides.
    fn is_wall_corner(&self, place: LocalPlace, sides: [Direction; 2]) -> Result<bool> {
        for [side, other] in [sides, [sides[1], sides[0]]] {
            let Some((beside, _)) = self.step(place, side)? else { return Ok(true) };
            let onward = match self.lattice(place.floor).is_hex() {
                true => Direction::of(other.offset() - side.offset()),
                false => other,
            };
            if self.step(beside, onward)?.is_none() {
                return Ok(true);
            }
        }
        Ok(false)
    }

    /// The part of a unit's radius that lines on a floor must keep clear. The cells that a large
    /// agent covers provide the first part. The centres of six-sided cells allow half a cell at most.
    pub fn margin(&self, floor: usize, radius: f32) -> f64 {
        if radius == 0.0 {
            return 0.0;
        }
        let corners: SmallVec<[Vector; 6]> =
            self.axes(floor).corners(self.lattice(floor)).map(|(corner, _)| corner).collect();
        let to_side = |(from, to): (&Vector, &Vector)| {
            distance_squared_to_segment(from.map(|part| -part), [to[0] - from[0], to[1] - from[1]])
        };
        let sides = corners.iter().zip(corners.iter().cycle().skip(1));
        let half = sides.map(to_side).fold(f64::MAX, f64::min).sqrt();
        let covered = self.rules.body().last().map_or(0, |far| far.x.min(far.y));
        let most = if self.lattice(floor).is_hex() { half * SNUG } else { f64::MAX };
        (f64::from(radius) - half * f64::from(covered)).clamp(0.0, most)
    }

    /// Whether a line stays at least a [margin](Self::margin) away from every corner of a wall, or
    /// far enough for a body that fills a four-sided cell. Any corner that is nearer belongs to a
    /// cell on the line, so only those cells are examined.
    pub fn keeps_clear(&self, ends: [CellPoint; 2], margin: f64) -> Result<bool> {
        if margin == 0.0 {
            return Ok(true);
        }
        let (mut at, mut ray) = (ends[0].place, self.ray(ends));
        let (lattice, axes) = (self.lattice(at.floor), self.axes(at.floor));
        let corners: SmallVec<[_; 6]> = axes.corners(lattice).collect();
        let span = axes.to_world(ray.span);
        // A corner whose cross product with the line is larger than this is far from the line.
        let band = margin * (span[0] * span[0] + span[1] * span[1]).sqrt();
        while lattice.size.contains(at.cell) {
            let centre = axes.to_world(ray.centre);
            for &(corner, sides) in if self.is_in_the_open(at)? { &[] } else { &corners[..] } {
                let corner @ [x, y] = [centre[0] + corner[0], centre[1] + corner[1]];
                if (x * span[1] - y * span[0]).abs() <= band
                    && distance_squared_to_segment(corner, span) < margin * margin
                    && (lattice.is_hex() || is_swept(axes.to_axial(corner), ray.span))
                    && self.is_wall_corner(at, sides)?
                {
                    return Ok(false);
                }
            }
            let Some((direction, _)) = ray.next() else { return Ok(true) };
            at = at.at(lattice.beside(at.cell, direction));
        }
        Ok(false)
    }
}
