//! Converts polygon nodes, collision nodes and shape resources to polygons.

use fast_grid::Walls;
use godot::prelude::*;

use super::EngineClass;
use super::shapes::*;
use crate::support::footprint::Polygon;
use crate::support::real::VectorConv;

/// A segment has no area, so it becomes a capsule of this radius.
const SEGMENT_RADIUS: f32 = 0.5;

fn polygon_of(points: &PackedVector2Array) -> Polygon {
    points.as_slice().iter().map(Vector2::as_f32).collect()
}

/// Returns the outlines of one node, in its own coordinates.
pub fn outlines(node: &Gd<Node2D>) -> fast_grid::Result<Vec<Polygon>> {
    if let Some(node) = Polygon2D::cast(node) {
        let (mut corners, offset) = (polygon_of(&node.polygon()), node.offset().as_f32());
        corners
            .truncate(corners.len().saturating_sub(node.internal_vertex_count().max(0) as usize));
        Ok(unless_empty(corners.into_iter().map(|[x, y]| [x + offset[0], y + offset[1]]).collect()))
    } else if let Some(node) = CollisionShape2D::cast(node).filter(|node| !node.disabled()) {
        node.shape().map_or(Ok(Vec::new()), |shape| shape_outlines(&shape))
    } else if let Some(node) = CollisionPolygon2D::cast(node).filter(|node| !node.disabled()) {
        let corners = polygon_of(&node.polygon());
        if node.build_mode() != CollisionPolygon2D::BUILD_SEGMENTS {
            return Ok(unless_empty(corners));
        }
        let sides = corners.iter().zip(corners.iter().cycle().skip(1));
        sides.map(|(&from, &to)| Walls::capsule_polygon([from, to], SEGMENT_RADIUS)).collect()
    } else {
        Ok(Vec::new())
    }
}

fn unless_empty(polygon: Polygon) -> Vec<Polygon> {
    if polygon.is_empty() { Vec::new() } else { vec![polygon] }
}

/// Returns the outlines of a `Shape2D`. A shape that has no bounded area has none.
pub fn shape_outlines(shape: &Gd<Resource>) -> fast_grid::Result<Vec<Polygon>> {
    let outline = if let Some(rectangle) = RectangleShape2D::cast(shape) {
        let [width, height] = rectangle.size().as_f32();
        Walls::rect_polygon([-width / 2.0, -height / 2.0, width, height])
    } else if let Some(circle) = CircleShape2D::cast(shape) {
        Walls::capsule_polygon([[0.0; 2]; 2], circle.radius())
    } else if let Some(capsule) = CapsuleShape2D::cast(shape) {
        let reach = capsule.height() / 2.0 - capsule.radius();
        Walls::capsule_polygon([[0.0, -reach], [0.0, reach]], capsule.radius())
    } else if let Some(segment) = SegmentShape2D::cast(shape) {
        Walls::capsule_polygon([segment.a().as_f32(), segment.b().as_f32()], SEGMENT_RADIUS)
    } else if let Some(convex) = ConvexPolygonShape2D::cast(shape) {
        return Ok(unless_empty(polygon_of(&convex.points())));
    } else if let Some(concave) = ConcavePolygonShape2D::cast(shape) {
        let points = polygon_of(&concave.segments());
        let segments = points.as_chunks().0.iter();
        return segments.map(|&ends| Walls::capsule_polygon(ends, SEGMENT_RADIUS)).collect();
    } else {
        return Ok(Vec::new());
    };
    Ok(vec![outline?])
}
