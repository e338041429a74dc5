//! Clips polygons and measures their areas.

pub type Point = [f64; 2];

pub fn edges(polygon: &[Point]) -> impl Iterator<Item = (Point, Point)> + Clone {
    polygon.last().into_iter().chain(polygon).copied().zip(polygon.iter().copied())
}

/// Returns a number whose sign tells on which side of a line the point lies.
fn side((a, b): (Point, Point), point: Point) -> f64 {
    (b[0] - a[0]) * (point[1] - a[1]) - (b[1] - a[1]) * (point[0] - a[0])
}

/// Returns the x at which the line through two points has this y.
pub fn x_at(a: Point, b: Point, y: f64) -> f64 {
    a[0] + (b[0] - a[0]) * ((y - a[1]) / (b[1] - a[1]))
}

/// Returns the area, which is positive if the polygon lies on the positive side of its edges.
pub fn area(polygon: &[Point]) -> f64 {
    edges(polygon).map(|(a, b)| a[0] * b[1] - a[1] * b[0]).sum::<f64>() / 2.0
}

/// Returns the width of a long and thin polygon, and less than the width of any other.
pub fn thickness(polygon: &[Point]) -> f64 {
    let length = |(a, b): (Point, Point)| {
        ((b[0] - a[0]) * (b[0] - a[0]) + (b[1] - a[1]) * (b[1] - a[1])).sqrt()
    };
    2.0 * area(polygon).abs() / edges(polygon).map(length).sum::<f64>()
}

/// Lists the x of each edge that crosses a horizontal line.
fn crossings(polygon: &[Point], y: f64) -> impl Iterator<Item = f64> {
    edges(polygon).filter(move |(a, b)| (a[1] > y) != (b[1] > y)).map(move |(a, b)| x_at(a, b, y))
}

pub fn contains(polygon: &[Point], [x, y]: Point) -> bool {
    crossings(polygon, y).filter(|&crossing| crossing < x).count() % 2 == 1
}

/// Returns the point at which an edge crosses a line.
fn cut((a, b): (Point, Point), line: (Point, Point)) -> Option<Point> {
    let [from, to] = [a, b].map(|end| side(line, end));
    ((from < 0.0) != (to < 0.0))
        .then(|| [0, 1].map(|axis| a[axis] + (b[axis] - a[axis]) * (from / (from - to))))
}

/// Stores the part of a polygon on the positive side of a line in `part` (Sutherland-Hodgman).
pub fn clip(polygon: &[Point], line: (Point, Point), part: &mut Vec<Point>) {
    part.clear();
    for edge in edges(polygon) {
        part.extend(cut(edge, line));
        part.extend(Some(edge.1).filter(|&end| side(line, end) >= 0.0));
    }
}

/// Returns the area that the polygons cover together. Between the heights at which edges end or
/// cross, the covered width changes linearly, so its value half way up gives the exact area.
pub fn union_area(polygons: &[Vec<Point>]) -> f64 {
    let all: Vec<_> = polygons.iter().flat_map(|polygon| edges(polygon)).collect();
    let mut heights = Vec::new();
    for (index, &edge) in all.iter().enumerate() {
        let crossed =
            all[..index].iter().filter_map(|&other| cut(edge, other).and(cut(other, edge)));
        heights.extend(crossed.chain([edge.0]).map(|point| point[1]));
    }
    heights.sort_unstable_by(f64::total_cmp);
    heights.dedup();
    let strips = heights.windows(2);
    strips.map(|ends| (ends[1] - ends[0]) * width(polygons, ends[0].midpoint(ends[1]))).sum()
}

/// Returns the length of a horizontal line that the polygons cover together.
fn width(polygons: &[Vec<Point>], y: f64) -> f64 {
    let mut ranges = Vec::<[f64; 2]>::new();
    for polygon in polygons {
        let mut ends: Vec<_> = crossings(polygon, y).collect();
        ends.sort_unstable_by(f64::total_cmp);
        ranges.extend(ends.as_chunks::<2>().0);
    }
    ranges.sort_unstable_by(|a, b| a[0].total_cmp(&b[0]));
    let (mut sum, mut reached) = (0.0, f64::NEG_INFINITY);
    for [left, right] in ranges {
        sum += (right - left.max(reached)).max(0.0);
        reached = reached.max(right);
    }
    sum
}
