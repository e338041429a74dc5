//! Finds the closest point outside all walls.

use super::obstacles::Obstacles;
use super::point::Point;
use super::ring::Edge;

/// The point of an edge that is closest to `point`.
fn foot(edge: &Edge, point: Point) -> Point {
    let along = edge.to - edge.from;
    let share = (point - edge.from).dot(along) / along.dot(along).max(f64::MIN_POSITIVE);
    edge.from + along * share.clamp(0.0, 1.0)
}

fn crossing(a: &Edge, b: &Edge) -> Option<Point> {
    let (along, other, between) = (a.to - a.from, b.to - b.from, b.from - a.from);
    let shares = [between.cross(other), between.cross(along)].map(|area| area / along.cross(other));
    shares.iter().all(|share| (0.0..=1.0).contains(share)).then(|| a.from + along * shares[0])
}

impl Obstacles {
    /// The closest free point lies on an edge, at a corner or where two edges cross. The search
    /// looks for these in a square that doubles in size.
    pub fn closest_free(&self, point: Point) -> Option<Point> {
        let (grid, [min, max]) = (&self.grid, self.bounds);
        if self.is_open(point) || min.x > max.x || min.y > max.y {
            return Some(point).filter(|&point| self.is_open(point));
        }
        // The square is centred within the bounds, so it stays small when the point is far outside.
        let centre = point.max(min).min(max);
        let (mut done, mut reach) = (-1.0, grid.bin_size);
        while done < point.distance(min) + min.distance(max) {
            let limit = ((point - centre).dot(point - centre) + reach * reach).sqrt();
            let mut found: Vec<_> =
                self.border.iter().flat_map(|edge| [edge.from, foot(edge, point)]).collect();
            for row in grid.lines(1, centre.y - reach, centre.y + reach) {
                for column in grid.lines(0, centre.x - reach, centre.x + reach) {
                    let edges = self.bins.get(grid.bin(0, column, row));
                    for (index, edge) in edges.iter().enumerate() {
                        let others = edges[index + 1..].iter().chain(&self.border);
                        let crossings = others.filter_map(|other| crossing(edge, other));
                        let points = crossings.chain([edge.from, foot(edge, point)]);
                        found.extend(points.filter(|other| point.distance(*other) > done));
                    }
                }
            }
            found.retain(|other| point.distance(*other) > done && point.distance(*other) <= limit);
            found.sort_unstable_by(|a, b| {
                point.distance(*a).total_cmp(&point.distance(*b)).then(a.order(b))
            });
            found.dedup();
            let free = found.into_iter().find_map(|other| self.free_beside(other, f64::INFINITY));
            if free.is_some() {
                return free;
            }
            (done, reach) = (limit, 2.0 * reach);
        }
        None
    }

    /// Rounding can move a point on an edge into the wall. This finds a free point a few rounding
    /// steps away, and at most `max` away.
    pub fn free_beside(&self, point: Point, max: f64) -> Option<Point> {
        let unit = point.x.abs().max(point.y.abs()).max(self.grid.bin_size / 64.0)
            * f64::from(f32::EPSILON);
        let nudges = [1.0, 32.0].into_iter().flat_map(|units| {
            super::ring::unit_circle().map(move |by| by * (units * unit).min(max))
        });
        let nudges = std::iter::once(Point::default()).chain(nudges);
        nudges.map(|nudge| (point + nudge).rounded()).find(|&near| self.is_open(near))
    }
}
