//! Reads walls from the polygons and collision shapes in a scene.

use godot::prelude::*;

use super::Polygon;
use crate::support::engine::*;
use crate::support::error::{Error, Result};
use crate::support::real::VectorConv;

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
                let to_global = |corner| (transform * Vector2::from_f32(corner)).as_f32();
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
