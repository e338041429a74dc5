//! Reads collision shapes as polygons, and notices when they change.

use fast_grid::Walls;
use godot::builtin::RealConv;
use godot::prelude::*;

use crate::ffi::Handle;
use crate::support::engine::{
    CollisionPolygon2D, CollisionShape2D, EngineClass, WorldBoundaryShape2D, outlines,
    shape_outlines,
};
use crate::support::error::{Error, Result};
use crate::support::footprint::Polygon;
use crate::support::real::VectorConv;

/// A world boundary is read as a rectangle that reaches this far.
const FAR: f32 = 4_194_304.0;

/// Lists the `CollisionShape2D` and `CollisionPolygon2D` children of a node.
pub fn collision_children(node: &Gd<Node>) -> Vec<Gd<Node2D>> {
    let is_shape = |child: &Gd<Node>| {
        CollisionShape2D::cast(child).is_some() || CollisionPolygon2D::cast(child).is_some()
    };
    let children = node.get_children();
    children.iter_shared().filter(is_shape).filter_map(|child| child.try_cast().ok()).collect()
}

/// The polygons of a node, in its own coordinates.
pub struct LocalPolygons(Vec<Polygon>);

impl LocalPolygons {
    /// Reads a `Shape2D` that lies at a node.
    pub fn of_shape(shape: &Gd<Resource>, node: &Gd<Node2D>) -> Result<Self> {
        Self::named(
            WorldBoundaryShape2D::cast(shape).map_or_else(|| shape_outlines(shape), half_plane),
            node,
        )
    }

    /// Reads a `CollisionShape2D` or a `CollisionPolygon2D`.
    pub fn of_node(node: &Gd<Node2D>) -> Result<Self> {
        match CollisionShape2D::cast(node).filter(|own| !own.disabled()).and_then(|own| own.shape())
        {
            Some(shape) => Self::of_shape(&shape, node),
            None => Self::named(outlines(node), node),
        }
    }

    fn named(polygons: fast_grid::Result<Vec<Polygon>>, node: &Gd<Node2D>) -> Result<Self> {
        polygons
            .map(Self)
            .map_err(|cause| Error::BadShape { name: node.get_name().to_string(), cause })
    }

    pub fn placed(&self, transform: Transform2D) -> impl Iterator<Item = Polygon> {
        let place = move |&corner: &[f32; 2]| (transform * Vector2::from_f32(corner)).as_f32();
        self.0.iter().map(move |polygon| polygon.iter().map(place).collect())
    }
}

fn half_plane(boundary: WorldBoundaryShape2D) -> fast_grid::Result<Vec<Polygon>> {
    let [x, y] = boundary.normal().normalized_or_zero().as_f32();
    let mut corners = Walls::rect_polygon([-FAR, -FAR, 2.0 * FAR, FAR])?;
    for corner in &mut corners {
        let [along, out] = [corner[0], corner[1] + boundary.distance().as_f32()];
        *corner = [x * out - y * along, y * out + x * along];
    }
    Ok(vec![corners])
}

/// A collision node, or an obstacle with a shape of its own.
pub struct WatchedShape {
    node: Handle<Node2D>,
    /// The properties that give the node its shape, with their last values. The engine emits no
    /// signal when they change.
    properties: Vec<(StringName, Variant)>,
    transform: Transform2D,
    polygons: LocalPolygons,
}

impl WatchedShape {
    /// Reads `shape` at a node, or else the node's own collision shape. `on_change` is called when
    /// the shape's resource changes.
    pub fn new(
        node: &Gd<Node2D>,
        shape: Option<Gd<Resource>>,
        on_change: &Callable,
    ) -> Result<Self> {
        let (names, resource): (&[&str], _) = match CollisionShape2D::cast(node) {
            _ if shape.is_some() => (&[], shape.clone()),
            Some(node) => (&["disabled", "shape"], node.shape()),
            None => (&["disabled", "polygon", "build_mode"], None),
        };
        if let Some(mut resource) = resource.filter(|own| !own.is_connected("changed", on_change)) {
            resource.connect("changed", on_change);
        }
        Ok(Self {
            node: Handle::to(Some(node)),
            properties: names.iter().map(|&name| (name.into(), node.get(name))).collect(),
            transform: node.get_global_transform(),
            polygons: match shape {
                Some(shape) => LocalPolygons::of_shape(&shape, node)?,
                None => LocalPolygons::of_node(node)?,
            },
        })
    }

    /// Whether the node still has the shape that was read.
    pub fn is_current(&self) -> bool {
        self.properties.is_empty()
            || self.node.get().is_some_and(|node| {
                let mut properties = self.properties.iter();
                properties.all(|(name, old)| node.is_instance_valid() && node.get(name) == *old)
            })
    }

    /// Reads the node's transform, and returns whether it has changed.
    pub fn follow(&mut self) -> bool {
        let transform = self.node.global_transform().unwrap_or(self.transform);
        std::mem::replace(&mut self.transform, transform) != transform
    }

    pub fn polygons(&self, from_global: Transform2D) -> impl Iterator<Item = Polygon> {
        self.polygons.placed(from_global * self.transform)
    }
}
