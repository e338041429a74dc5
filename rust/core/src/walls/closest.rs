//! The free point that is closest to another.

use super::obstacles::Obstacles;
use super::point::Point;
use super::ring::Edge;

fn foot(edge: &Edge, point: Point) -> Point {
    let along = edge.to - edge.from;
    edge.from
        + along
            * ((point - edge.from).dot(along) / along.dot(along).max(f64::MIN_POSITIVE))
                .clamp(0.0, 1.0)
}

fn crossing(a: &Edge, b: &Edge) -> Option<Point> {
    let (along, other, between) = (a.to - a.from, b.to - b.from, b.from - a.from);
    let shares = [between.cross(other), between.cross(along)].map(|area| area / along.cross(other));
    shares.iter().all(|share| (0.0..=1.0).contains(share)).then(|| a.from + along * shares[0])
}

impl Obstacles {
    /// It lies on an edge, at a corner or where two edges cross. Ever wider squares are looked through.
    pub fn closest_free(&self, point: Point) -> Option<Point> {
        let (frame, [least, most]) = (&self.frame, self.bounds);
        if self.is_open(point) || least.x > most.x || least.y > most.y {
            return Some(point).filter(|&point| self.is_open(point));
        }
        let (mut done, mut reach) = (-1.0, frame.pitch());
        while done < point.distance(least) + least.distance(most) {
            let mut found: Vec<_> =
                self.rim.iter().flat_map(|edge| [edge.from, foot(edge, point)]).collect();
            for row in frame.lines(1, point.y - reach, point.y + reach) {
                for edges in frame
                    .lines(0, point.x - reach, point.x + reach)
                    .map(|column| self.bins.get(frame.bin(0, column, row)))
                {
                    for (index, edge) in edges.iter().enumerate() {
                        let crossings = edges[index + 1..]
                            .iter()
                            .chain(&self.rim)
                            .filter_map(|other| crossing(edge, other));
                        found.extend(
                            crossings
                                .chain([edge.from, foot(edge, point)])
                                .filter(|other| point.distance(*other) > done),
                        );
                    }
                }
            }
            found.retain(|other| point.distance(*other) > done && point.distance(*other) <= reach);
            found.sort_unstable_by(|a, b| {
                point.distance(*a).total_cmp(&point.distance(*b)).then(a.order(b))
            });
            found.dedup();
            if let Some(free) =
                found.into_iter().find_map(|other| self.free_beside(other, f64::INFINITY))
            {
                return Some(free);
            }
            (done, reach) = (reach, 2.0 * reach);
        }
        None
    }

    /// A point on an edge may round into the wall, so those a few units in the last place away are tried.
    /// They go no further than `most`.
    pub fn free_beside(&self, point: Point, most: f64) -> Option<Point> {
        let unit = point.x.abs().max(point.y.abs()).max(self.frame.pitch() / 64.0)
            * f64::from(f32::EPSILON);
        let nudges = [1.0, 32.0].into_iter().flat_map(|units| {
            super::ring::round_the_circle().map(move |by| by * (units * unit).min(most))
        });
        std::iter::once(Point::default())
            .chain(nudges)
            .map(|nudge| (point + nudge).rounded())
            .find(|&near| self.is_open(near))
    }
}
