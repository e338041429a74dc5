//! `FastGridMap.fill_from_bodies`: makes the cells under physics bodies solid, once.

use godot::prelude::*;

use super::shapes::{LocalPolygons, collision_children};
use crate::classes::map::{FastGridMap, MapState};
use crate::ffi::Api;
use crate::support::convert::{rect, region};
use crate::support::engine::{CharacterBody2D, EngineClass, PhysicsBody2D};
use crate::support::error::{Error, Result};
use crate::support::footprint::{Footprint, Polygon, intersection};
use crate::support::node::inverse;
use crate::support::options::{collision_mask, coverage, entries, setting};

pub(super) fn register() {
    Api::<FastGridMap>::new().method_with(
        "fill_from_bodies(root, options)",
        fill,
        &[Variant::nil()],
    );
}

fn fill(this: &MapState, root: Option<Gd<Node>>, options: Variant) -> Result<()> {
    let root =
        root.ok_or(Error::Null { name: "root", expected: "a node that holds the bodies" })?;
    let (mut mask, mut share, mut part) = (u32::MAX.into(), 0.0, None);
    let mut from_global = Transform2D::IDENTITY;
    for (name, value) in entries(&options, "options")? {
        match name.as_str() {
            "collision_mask" => mask = collision_mask(&name, &value)?,
            "collision_coverage" => share = coverage(&name, &value)?,
            "region" => part = Some(region(setting(&name, &value)?)),
            "transform" => {
                let inverted = value.try_to().map(inverse).ok().filter(Transform2D::is_finite);
                let expected = "a Transform2D that is finite, with no scale of 0";
                from_global = inverted.ok_or_else(|| Error::bad_value(&name, &value, expected))?;
            }
            _ => {
                let known = "region, collision_mask, collision_coverage, transform".into();
                return Err(Error::NoSuchOption { name, known });
            }
        }
    }
    if let Some(part) = part.filter(|part| part.width < 0 || part.height < 0) {
        return Err(Error::bad_value("region", &rect(part).to_variant(), "of a size from 0 up"));
    }
    let (all, layout) = this.cells.read(|grid| (grid.map().region(), grid.map().layout()));
    if all.width == 0 || all.height == 0 {
        return Err(Error::Other("the map has no cells to fill; set its region first".into()));
    }
    let part = part.map_or(all, |part| intersection(part, all));
    let cells = Footprint::of_bodies(&polygons(root, mask, from_global)?, layout, part, share);
    this.edit_cells(Some(part), |map| cells.regions().for_each(|row| map.fill_solid(row, true)));
    Ok(())
}

/// Returns the shapes of the bodies among a node and its descendants. Characters are units, and a
/// body with an obstacle blocks its cells through that obstacle.
fn polygons(root: Gd<Node>, mask: i64, from_global: Transform2D) -> Result<Vec<Polygon>> {
    let (mut polygons, mut waiting) = (Vec::new(), vec![root]);
    while let Some(node) = waiting.pop() {
        if node.is_queued_for_deletion() || CharacterBody2D::cast(&node).is_some() {
            continue;
        }
        let children = node.get_children();
        if PhysicsBody2D::cast(&node).is_some_and(|body| body.collision_layer() & mask != 0)
            && !children.iter_shared().any(|child| child.is_class("FastGridObstacle"))
        {
            for shape in collision_children(&node) {
                let transform = from_global * shape.get_global_transform();
                polygons.extend(LocalPolygons::of_node(&shape)?.placed(transform));
            }
        }
        waiting.extend(children.iter_shared());
    }
    Ok(polygons)
}
