//! The shape of an item as it is placed. Positions are in cells, from the low corner of its cell.

use godot::builtin::RealConv;
use godot::prelude::*;

use crate::support::engine::{GridMap, MeshLibrary, PlacedItem, Volume};
use crate::support::real::VectorConv;

type Point = [f32; 3];

/// A line in a section through an item. Each end is a distance along the section, and a height.
pub type Segment = [[f32; 2]; 2];

#[derive(Default)]
pub struct ItemGeometry {
    /// Three corners for each triangle.
    faces: Vec<Point>,
    /// The points of each convex shape.
    hulls: Vec<Vec<Point>>,
}

impl ItemGeometry {
    /// Reads the collision shapes of an item, because those are what a body walks on. An item that
    /// has none is read from its mesh.
    pub fn of(
        grid: &mut GridMap,
        library: &mut Option<MeshLibrary>,
        PlacedItem { item, orientation, .. }: PlacedItem,
    ) -> Self {
        let mut geometry = Self::default();
        let Some(library) = library else { return geometry };
        if !library.get_item_list().as_slice().contains(&item.into()) || orientation >= 24 {
            return geometry;
        }
        let basis =
            grid.get_basis_with_orthogonal_index(orientation) * real::from_f64(grid.cell_scale());
        let placement = Transform3D::new(basis, grid.map_to_local(Vector3i::ZERO));
        let size = grid.cell_size();
        for (volume, transform) in library.collision(item).unwrap_or_else(|| library.mesh(item)) {
            let transform = placement * transform;
            let place = |&point: &Vector3| (transform * point / size).as_f32();
            match volume {
                Volume::Faces(corners) => {
                    let whole = corners.as_slice().as_chunks::<3>().0.as_flattened();
                    geometry.faces.extend(whole.iter().map(place));
                }
                Volume::Convex(points) => geometry.hulls.push(points.iter().map(place).collect()),
            }
        }
        geometry
    }

    fn points(&self) -> impl Iterator<Item = &Point> {
        self.faces.iter().chain(self.hulls.iter().flatten())
    }

    pub fn is_empty(&self) -> bool {
        self.points().next().is_none()
    }

    /// Returns the lowest and the highest coordinate along an axis.
    pub fn extent(&self, axis: usize) -> [f32; 2] {
        let none = [f32::INFINITY, f32::NEG_INFINITY];
        self.points().fold(none, |[low, high], own| [low.min(own[axis]), high.max(own[axis])])
    }

    /// Cuts the item with the upright plane that runs along `axis` through the point `from`.
    pub fn section(&self, axis: usize, from: Point) -> Vec<Segment> {
        let across = 2 - axis;
        let cut = |points: &[Point]| -> Vec<[f32; 2]> {
            let (near, far): (Vec<Point>, Vec<Point>) =
                points.iter().partition(|point| point[across] < from[across]);
            let crossing = |a: Point, b: Point| {
                let share = (from[across] - a[across]) / (b[across] - a[across]);
                [axis, 1].map(|own| a[own] + (b[own] - a[own]) * share - from[own])
            };
            near.iter().flat_map(|&a| far.iter().map(move |&b| crossing(a, b))).collect()
        };
        let triangles = self.faces.chunks(3).filter_map(|corners| cut(corners).try_into().ok());
        let hulls = self.hulls.iter().flat_map(|points| convex_outline(cut(points)));
        let is_finite = |ends: &Segment| ends.as_flattened().iter().all(|part| part.is_finite());
        triangles.chain(hulls).filter(is_finite).collect()
    }
}

/// Returns the sides of the convex hull of some points (Andrew's monotone chain).
fn convex_outline(mut points: Vec<[f32; 2]>) -> Vec<Segment> {
    points.sort_unstable_by(|a, b| a[0].total_cmp(&b[0]).then(a[1].total_cmp(&b[1])));
    let mut sides = Vec::new();
    for _half in 0..2 {
        let mut chain = Vec::<[f32; 2]>::new();
        for &next in &points {
            while let [.., a, b] = chain[..]
                && (b[0] - a[0]) * (next[1] - a[1]) >= (b[1] - a[1]) * (next[0] - a[0])
            {
                chain.pop();
            }
            chain.push(next);
        }
        sides.extend(chain.windows(2).map(|ends| [ends[0], ends[1]]));
        points.reverse();
    }
    sides
}
