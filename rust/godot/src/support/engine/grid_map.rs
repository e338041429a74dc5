//! `GridMap`, `MeshLibrary`, and the meshes and shapes of its items.

use godot::prelude::*;

use super::{EngineClass, Nullable, engine_class};

engine_class!(GridMap: Node3D {
    var mesh_library: Nullable<MeshLibrary>;
    var cell_size: Vector3;
    var cell_scale: f64;
    fn map_to_local(cell: Vector3i) -> Vector3;
    fn get_basis_with_orthogonal_index(index: u8) -> Basis;
});

engine_class!(MeshLibrary: Resource {
    fn get_item_list() -> PackedInt32Array;
    fn find_item_by_name(name: &str) -> i64;
    fn get_item_mesh(item: u16) -> Nullable<Mesh>;
    fn get_item_mesh_transform(item: u16) -> Transform3D;
    fn get_item_shapes(item: u16) -> VarArray;
});

engine_class!(Mesh: Resource {
    fn get_faces() -> PackedVector3Array;
});

engine_class!(BoxShape3D: Resource {
    var size: Vector3;
});

engine_class!(ConvexPolygonShape3D: Resource {
    var points: PackedVector3Array;
});

engine_class!(ConcavePolygonShape3D: Resource {
    fn get_faces() -> PackedVector3Array;
});

engine_class!(CylinderShape3D: Resource {
    var radius: real;
    var height: real;
});

engine_class!(CapsuleShape3D: Resource {
    var radius: real;
    var height: real;
});

engine_class!(SphereShape3D: Resource {
    var radius: real;
});

/// A mesh or a collision shape.
pub enum Volume {
    /// Three corners for each triangle.
    Faces(PackedVector3Array),
    /// The convex hull of some points.
    Convex(Vec<Vector3>),
}

/// Returns a point with every choice of signs.
fn mirrored(point: Vector3) -> [Vector3; 8] {
    Aabb::new(-point, 2.0 * point).corners()
}

impl Volume {
    /// Returns `None` for a height map, a ray or a world boundary.
    fn of_shape(shape: &Gd<Resource>) -> Option<Self> {
        if let Some(cuboid) = BoxShape3D::cast(shape) {
            Some(Self::Convex(mirrored(cuboid.size() / 2.0).into()))
        } else if let Some(convex) = ConvexPolygonShape3D::cast(shape) {
            Some(Self::Convex(convex.points().to_vec()))
        } else if let Some(mut concave) = ConcavePolygonShape3D::cast(shape) {
            Some(Self::Faces(concave.get_faces()))
        } else if let Some(cylinder) = CylinderShape3D::cast(shape) {
            Some(Self::round(cylinder.radius(), cylinder.height(), 0.0))
        } else if let Some(capsule) = CapsuleShape3D::cast(shape) {
            Some(Self::round(capsule.radius(), capsule.height(), capsule.radius()))
        } else {
            let radius = SphereShape3D::cast(shape)?.radius();
            Some(Self::round(radius, 2.0 * radius, radius))
        }
    }

    /// Returns an upright cylinder with eight sides, whose ends are domes of the height `dome`.
    fn round(radius: real, height: real, dome: real) -> Self {
        let half = real_consts::FRAC_1_SQRT_2;
        let quarter = [[1.0, 0.0], [half, half], [0.0, 1.0]];
        let mut points = Vec::new();
        for ([out, up], [x, z]) in quarter.into_iter().flat_map(|ring| quarter.map(|at| (ring, at)))
        {
            let y = height / 2.0 - dome * (1.0 - up);
            points.extend(mirrored(Vector3::new(x * out * radius, y, z * out * radius)));
        }
        Self::Convex(points)
    }
}

impl MeshLibrary {
    /// Returns the collision shapes of an item, unless it has none or one of them cannot be read.
    pub fn collision(&mut self, item: u16) -> Option<Vec<(Volume, Transform3D)>> {
        let list: Vec<_> = self.get_item_shapes(item).iter_shared().collect();
        let read = |[shape, transform]: &[Variant; 2]| {
            Some((Volume::of_shape(&shape.try_to().ok()?)?, transform.try_to().ok()?))
        };
        list.as_chunks().0.iter().map(read).collect::<Option<_>>().filter(|_| !list.is_empty())
    }

    /// Returns the mesh of an item, or nothing if it has none.
    pub fn mesh(&mut self, item: u16) -> Vec<(Volume, Transform3D)> {
        let faces = self.get_item_mesh(item).get().map(|mut mesh| Volume::Faces(mesh.get_faces()));
        Vec::from_iter(faces.map(|faces| (faces, self.get_item_mesh_transform(item))))
    }
}

/// A cell of a `GridMap` that has an item.
#[derive(Clone, Copy)]
pub struct PlacedItem {
    pub cell: Vector3i,
    pub item: u16,
    pub orientation: u8,
}

impl GridMap {
    /// Reads all cells in one call, from the form in which scenes store them. A cell is three
    /// 16-bit coordinates in two numbers, and then a number with the item and its orientation.
    pub fn placed_items(&self) -> Vec<PlacedItem> {
        let data: VarDictionary = super::get(&self.0, "data");
        let cells = data.get("cells").and_then(|cells| cells.try_to::<PackedInt32Array>().ok());
        let low = |number: i32| i32::from(number as i16);
        let item = |&[xy, z, item]: &[i32; 3]| PlacedItem {
            cell: Vector3i::new(low(xy), xy >> 16, low(z)),
            item: item as u16,
            orientation: (item >> 16) as u8 & 31,
        };
        cells.unwrap_or_default().as_slice().as_chunks().0.iter().map(item).collect()
    }
}
