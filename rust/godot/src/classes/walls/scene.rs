//! Reads walls from the polygons and collision shapes in a scene.

use fast_grid::Walls;
use godot::prelude::*;

use super::{Polygon, polygon_of};
use crate::support::engine::*;
use crate::support::error::{Error, Result};

/// A segment has no area, so it becomes a capsule of this radius.
const SEGMENT_RADIUS: f32 = 0.5;

/// Returns the shapes of a node and its descendants in global coordinates, each with its node's
/// name.
pub(super) fn polygons(root: &Gd<Node>) -> Result<Vec<(Option<String>, Polygon)>> {
    let (mut polygons, mut waiting) = (Vec::new(), vec![root.clone()]);
    while let Some(node) = waiting.pop() {
        let name = node.get_name().to_string();
        if Polygon2D::cast(&node).is_some_and(|polygon| polygon.invert_enabled()) {
            return Err(Error::Other(format!(
                "the Polygon2D {name:?} is inverted, but a wall cannot have a hole; draw \
                 separate walls around the room, or set bounds to the room"
            )));
        }
        if let Ok(node) = node.clone().try_cast::<Node2D>() {
            for outline in
                outlines(&node).map_err(|cause| Error::BadShape { name: name.clone(), cause })?
            {
                let transform = node.get_global_transform();
                let to_global = |corner| (transform * Vector2::from_array(corner)).to_array();
                polygons.push((Some(name.clone()), outline.into_iter().map(to_global).collect()));
            }
        }
        // Areas and character bodies are triggers and units, not walls.
        let is_scenery = |child: &Gd<Node>| {
            Area2D::cast(child).is_none() && CharacterBody2D::cast(child).is_none()
        };
        let children: Vec<_> = node.get_children().iter_shared().filter(is_scenery).collect();
        waiting.extend(children.into_iter().rev());
    }
    Ok(polygons)
}

/// Returns the outlines of one node, in its own coordinates.
fn outlines(node: &Gd<Node2D>) -> fast_grid::Result<Vec<Polygon>> {
    if let Some(node) = Polygon2D::cast(node) {
        let (mut corners, offset) = (polygon_of(&node.polygon()), node.offset());
        corners
            .truncate(corners.len().saturating_sub(node.internal_vertex_count().max(0) as usize));
        Ok(unless_empty(corners.into_iter().map(|[x, y]| [x + offset.x, y + offset.y]).collect()))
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

fn shape_outlines(shape: &Gd<Resource>) -> fast_grid::Result<Vec<Polygon>> {
    let outline = if let Some(rectangle) = RectangleShape2D::cast(shape) {
        let [width, height] = rectangle.size().to_array();
        Walls::rect_polygon([-width / 2.0, -height / 2.0, width, height])
    } else if let Some(circle) = CircleShape2D::cast(shape) {
        Walls::capsule_polygon([[0.0; 2]; 2], circle.radius())
    } else if let Some(capsule) = CapsuleShape2D::cast(shape) {
        let reach = capsule.height() / 2.0 - capsule.radius();
        Walls::capsule_polygon([[0.0, -reach], [0.0, reach]], capsule.radius())
    } else if let Some(segment) = SegmentShape2D::cast(shape) {
        Walls::capsule_polygon([segment.a().to_array(), segment.b().to_array()], SEGMENT_RADIUS)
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
