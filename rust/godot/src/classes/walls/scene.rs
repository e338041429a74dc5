//! Walls from the nodes of a scene. Classes are called by name, since the bindings leave them out.

use fast_grid::Walls;
use godot::prelude::*;

use super::{Polygon, polygon_of};
use crate::support::error::{Error, Result};

/// A segment has no area, so it becomes a stick of this radius.
const STICK_RADIUS: f32 = 0.5;

/// The shapes at and below a node, in global coordinates, each with its node's name.
pub(super) fn polygons(root: &Gd<Node>) -> Result<Vec<(Option<String>, Polygon)>> {
    let (mut polygons, mut waiting) = (Vec::new(), vec![root.clone()]);
    while let Some(mut node) = waiting.pop() {
        let name = node.get_name().to_string();
        if node.is_class("Polygon2D") && node.get("invert_enabled").booleanize() {
            return Err(Error::SetUp(format!(
                "the node {name:?} is inverted, and a wall has no holes; draw the walls round the room, or set the bounds to it"
            )));
        }
        for outline in outlines(&node).map_err(|error| Error::BadNode(name.clone(), error))? {
            let transform = node.call("get_global_transform", &[]).to::<Transform2D>();
            let global = outline
                .into_iter()
                .map(|corner| (transform * Vector2::from_array(corner)).to_array());
            polygons.push((Some(name.clone()), global.collect()));
        }
        // Those are triggers and walkers, not walls.
        let is_scenery =
            |child: &Gd<Node>| !child.is_class("Area2D") && !child.is_class("CharacterBody2D");
        let children: Vec<_> = node.get_children().iter_shared().filter(is_scenery).collect();
        waiting.extend(children.into_iter().rev());
    }
    Ok(polygons)
}

fn outlines(node: &Gd<Node>) -> fast_grid::Result<Vec<Polygon>> {
    const BUILD_SEGMENTS: i64 = 1;
    let polygon = || polygon_of(&node.get("polygon").to());
    if node.is_class("Polygon2D") {
        let (mut corners, offset) = (polygon(), node.get("offset").to::<Vector2>());
        corners.truncate(
            corners
                .len()
                .saturating_sub(node.get("internal_vertex_count").to::<i64>().max(0) as usize),
        );
        Ok(unless_empty(corners.into_iter().map(|[x, y]| [x + offset.x, y + offset.y]).collect()))
    } else if !(node.is_class("CollisionPolygon2D") || node.is_class("CollisionShape2D"))
        || node.get("disabled").to()
    {
        Ok(Vec::new())
    } else if node.is_class("CollisionShape2D") {
        node.get("shape")
            .to::<Option<Gd<Resource>>>()
            .map_or(Ok(Vec::new()), |shape| shape_outlines(&shape))
    } else if node.get("build_mode").to::<i64>() == BUILD_SEGMENTS {
        let corners = polygon();
        corners
            .iter()
            .zip(corners.iter().cycle().skip(1))
            .map(|(&from, &to)| Walls::capsule_polygon([from, to], STICK_RADIUS))
            .collect()
    } else {
        Ok(unless_empty(polygon()))
    }
}

fn unless_empty(polygon: Polygon) -> Vec<Polygon> {
    if polygon.is_empty() { Vec::new() } else { vec![polygon] }
}

fn shape_outlines(shape: &Gd<Resource>) -> fast_grid::Result<Vec<Polygon>> {
    let (number, point) = (
        |name| shape.get(name).to::<f64>() as f32,
        |name| shape.get(name).to::<Vector2>().to_array(),
    );
    let one = match shape.get_class().to_string().as_str() {
        "RectangleShape2D" => {
            let [width, height] = point("size");
            Walls::rect_polygon([-width / 2.0, -height / 2.0, width, height])
        }
        "CircleShape2D" => Walls::capsule_polygon([[0.0; 2]; 2], number("radius")),
        "CapsuleShape2D" => Walls::capsule_polygon(
            [-1.0, 1.0].map(|end| [0.0, end * (number("height") / 2.0 - number("radius"))]),
            number("radius"),
        ),
        "SegmentShape2D" => Walls::capsule_polygon(["a", "b"].map(point), STICK_RADIUS),
        "ConvexPolygonShape2D" => return Ok(unless_empty(polygon_of(&shape.get("points").to()))),
        "ConcavePolygonShape2D" => {
            return polygon_of(&shape.get("segments").to())
                .as_chunks()
                .0
                .iter()
                .map(|&ends| Walls::capsule_polygon(ends, STICK_RADIUS))
                .collect();
        }
        _ => return Ok(Vec::new()),
    };
    Ok(vec![one?])
}
