//! Between Godot's value types and the core's.

use fast_grid::{Cell, Layout, Region};
use godot::builtin::{Array, PackedVector2Array, Rect2i, Vector2, Vector2i};

use crate::engine;

#[inline]
pub fn cell(id: Vector2i) -> Cell {
    Cell::new(id.x, id.y)
}

#[inline]
pub fn id(cell: Cell) -> Vector2i {
    Vector2i::new(cell.x, cell.y)
}

pub fn region(rect: Rect2i) -> Region {
    Region::new(rect.position.x, rect.position.y, rect.size.x, rect.size.y)
}

pub fn rect(region: Region) -> Rect2i {
    Rect2i::from_components(region.x, region.y, region.width, region.height)
}

pub fn ids(cells: &[Cell]) -> Array<Vector2i> {
    engine::plain_array(cells.iter().copied().map(id))
}

pub fn points(cells: &[Cell], layout: Layout) -> PackedVector2Array {
    let mut points = PackedVector2Array::new();
    points.resize(cells.len());
    for (point, &cell) in points.as_mut_slice().iter_mut().zip(cells) {
        *point = Vector2::from_array(layout.position_of(cell));
    }
    points
}
