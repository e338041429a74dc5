//! Measures the top of an item's mesh. Positions are in cells, from the low corner of the item's cell.

use godot::builtin::RealConv;
use godot::prelude::*;

use crate::support::engine::{GridMap, MeshLibrary, PlacedItem};
use crate::support::real::VectorConv;

/// The step to the neighbour on each side, in x and z. The side opposite to `side` is `side ^ 1`.
pub const SIDES: [[i32; 2]; 4] = [[1, 0], [-1, 0], [0, 1], [0, -1]];

/// How far from the middle of a cell its sides are measured. This stays clear of a bevelled edge.
const SIDE_DISTANCE: f32 = 0.45;

pub type Triangle = [[f32; 3]; 3];

#[derive(Clone, Copy)]
pub struct Profile {
    /// The height of the lowest point.
    pub bottom: f32,
    /// The height of the top in the middle of the cell, unless the mesh misses the middle.
    pub middle: Option<f32>,
    /// The height of the top at each side, unless something like a railing closes that side.
    pub sides: [Option<f32>; 4],
}

/// Returns the mesh of an item as it is placed. An item without a mesh has no triangles.
pub fn triangles(
    grid: &mut GridMap,
    library: &mut Option<MeshLibrary>,
    PlacedItem { item, orientation, .. }: PlacedItem,
) -> Vec<Triangle> {
    let Some(library) = library else { return Vec::new() };
    let is_known = library.get_item_list().as_slice().contains(&item.into()) && orientation < 24;
    let Some(mut mesh) = is_known.then(|| library.get_item_mesh(item).get()).flatten() else {
        return Vec::new();
    };
    let basis =
        grid.get_basis_with_orthogonal_index(orientation) * real::from_f64(grid.cell_scale());
    let transform = Transform3D::new(basis, grid.map_to_local(Vector3i::ZERO))
        * library.get_item_mesh_transform(item);
    let (faces, size) = (mesh.get_faces(), grid.cell_size());
    let place = |corners: &[Vector3; 3]| corners.map(|corner| (transform * corner / size).as_f32());
    faces.as_slice().as_chunks().0.iter().map(place).collect()
}

/// Returns the lowest and the highest coordinate of the triangles along an axis.
pub fn extent(triangles: &[Triangle], axis: usize) -> [f32; 2] {
    let parts = triangles.as_flattened().iter().map(|corner| corner[axis]);
    parts.fold([f32::INFINITY, f32::NEG_INFINITY], |[low, high], own| [low.min(own), high.max(own)])
}

/// Returns the height of the highest triangle over a point.
fn top(triangles: &[Triangle], [x, z]: [f32; 2]) -> Option<f32> {
    let heights = triangles.iter().filter_map(|&[a, b, c]| {
        let area = |p: [f32; 3], q: [f32; 3]| (p[0] - x) * (q[2] - z) - (q[0] - x) * (p[2] - z);
        let areas = [area(b, c), area(c, a), area(a, b)];
        let whole: f32 = areas.iter().sum();
        let [u, v, w] = areas.map(|area| area / whole);
        // A point on the edge between two triangles must not slip through.
        let is_inside = whole.abs() > 1e-7 && u.min(v).min(w) >= -1e-4;
        is_inside.then_some(a[1] + v * (b[1] - a[1]) + w * (c[1] - a[1]))
    });
    heights.filter(|height| height.is_finite()).reduce(f32::max)
}

impl Profile {
    /// A flat top at this height, on an item that begins at the bottom of its cell.
    pub fn flat(height: f32) -> Self {
        Self { bottom: 0.0, middle: Some(height), sides: [Some(height); 4] }
    }

    /// Measures a mesh around the point at which a unit stands.
    pub fn of(triangles: &[Triangle], [x, z]: [f32; 2], max_step: f32) -> Self {
        let middle = top(triangles, [x, z]);
        let side = |[dx, dz]: [i32; 2]| {
            let at =
                |distance| top(triangles, [x + dx as f32 * distance, z + dz as f32 * distance]);
            let half_way = at(SIDE_DISTANCE / 2.0)?;
            let side = at(SIDE_DISTANCE).unwrap_or(half_way);
            // A slope rises as much in both halves of the way, and a railing rises only in one.
            let [first, second] = [half_way - middle?, side - half_way].map(f32::abs);
            ((first - second).abs() <= max_step + super::TOLERANCE).then_some(side)
        };
        Self { bottom: extent(triangles, 1)[0], middle, sides: SIDES.map(side) }
    }
}
