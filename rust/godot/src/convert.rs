//! Between Godot's value types and the core's.

use std::time::{Duration, Instant};

use fast_grid::{Cell, Layout, Region};
use godot::builtin::{
    AnyArray, Array, PackedArray, PackedVector2Array, Rect2i, Variant, Vector2, Vector2i,
};
use godot::meta::PackedElement;

use crate::engine;
use crate::error::{Error, Result, not_negative};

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

/// The elements of the argument `name`, whether or not the array is typed.
pub fn cells(name: &'static str, array: &AnyArray) -> Result<Vec<Cell>> {
    let convert = |(index, value): (usize, Variant)| {
        value.try_to().map(cell).map_err(|_| Error::NotACell {
            name,
            index,
            value: value.to_string(),
        })
    };
    array.iter_shared().enumerate().map(convert).collect()
}

pub fn ids(cells: impl ExactSizeIterator<Item = Cell>) -> Array<Vector2i> {
    engine::plain_array(cells.map(id))
}

pub fn points(cells: impl ExactSizeIterator<Item = Cell>, layout: Layout) -> PackedVector2Array {
    packed(cells.map(|cell| Vector2::from_array(layout.position_of(cell))))
}

pub fn packed<T: PackedElement>(values: impl ExactSizeIterator<Item = T>) -> PackedArray<T> {
    let mut array = PackedArray::new();
    array.resize(values.len());
    array.as_mut_slice().iter_mut().zip(values).for_each(|(slot, value)| *slot = value);
    array
}

/// The time after which no new piece of work may begin, for a budget of microseconds that starts
/// now. It is a little early, because a piece that touches fresh memory can take tens of them.
pub fn deadline(usec: i64) -> Result<Instant> {
    const YEAR: u64 = 365 * 24 * 3600 * 1_000_000;
    let usec = not_negative(usec)?.min(YEAR);
    Ok(Instant::now() + Duration::from_micros(usec - (usec / 4).min(40)))
}
