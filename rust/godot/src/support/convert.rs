//! Converts between Godot's value types and the core's.

use std::ops::RangeInclusive;
use std::time::{Duration, Instant};

use fast_grid::{Cell, Layout, Place, Region};
use godot::builtin::{
    AnyArray, Array, PackedArray, PackedVector2Array, Rect2i, Variant, Vector2, Vector2i,
};
use godot::meta::PackedElement;

use crate::ffi;
use crate::support::cells::CellId;
use crate::support::error::{Error, Result, not_negative};
use crate::support::real::VectorConv;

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

/// Converts each element of the array argument `name`, whether or not the array is typed. `kind`
/// names the element type for the error message.
pub fn elements<T>(
    name: &'static str,
    kind: &'static str,
    array: &AnyArray,
    convert: impl Fn(&Variant) -> Option<T>,
) -> Result<Vec<T>> {
    let convert = |(index, value): (usize, Variant)| {
        convert(&value).ok_or_else(|| {
            Error::bad_value(format!("{name}[{index}]"), &value, format!("a {kind}"))
        })
    };
    array.iter_shared().enumerate().map(convert).collect()
}

pub fn places<I: CellId>(name: &'static str, array: &AnyArray) -> Result<Vec<Place>> {
    elements(name, I::NAME, array, |value| value.try_to().ok().map(I::place))
}

#[inline]
pub fn ids_of<I: CellId>(places: impl ExactSizeIterator<Item = Place>) -> Array<I> {
    ffi::plain_array(places.map(I::of))
}

/// Converts a script's integer to a `u8`, and refuses it if it is outside `range`.
#[inline]
pub fn within(name: &'static str, value: i64, range: RangeInclusive<u8>) -> Result<u8> {
    let (least, most) = (i64::from(*range.start()), i64::from(*range.end()));
    let small = u8::try_from(value).ok().filter(|small| range.contains(small));
    small.ok_or_else(|| fast_grid::Error::OutOfRange { name, value, least, most }.into())
}

#[inline]
pub fn terrain(number: i64) -> Result<u8> {
    within("terrain", number, 0..=u8::MAX)
}

#[inline]
pub fn layer(number: i64) -> Result<u8> {
    within("layer", number, 1..=32)
}

pub fn player(number: i64) -> Result<u8> {
    within("player", number, 0..=63)
}

/// Reads a Variant that holds a float or an int.
pub fn number(value: &Variant) -> Option<f64> {
    value.try_to().or_else(|_| value.try_to::<i64>().map(|whole| whole as f64)).ok()
}

/// Converts a mask of layers. Negative numbers are allowed, because `~` produces them.
pub fn layers(value: i64) -> Result<u32> {
    let (name, least, most) = ("mask of layers", -(1 << 32), u32::MAX.into());
    let is_within = (least..=most).contains(&value);
    if is_within {
        Ok(value as u32)
    } else {
        Err(fast_grid::Error::OutOfRange { name, value, least, most }.into())
    }
}

pub fn ids(cells: impl ExactSizeIterator<Item = Cell>) -> Array<Vector2i> {
    ffi::plain_array(cells.map(id))
}

pub fn points(cells: impl ExactSizeIterator<Item = Cell>, layout: Layout) -> PackedVector2Array {
    packed(cells.map(|cell| Vector2::from_f32(layout.position_of(cell))))
}

#[inline]
pub fn vectors(points: impl ExactSizeIterator<Item = [f32; 2]>) -> PackedVector2Array {
    packed(points.map(Vector2::from_f32))
}

pub fn packed<T: PackedElement>(values: impl ExactSizeIterator<Item = T>) -> PackedArray<T> {
    let mut array = PackedArray::new();
    array.resize(values.len());
    array.as_mut_slice().iter_mut().zip(values).for_each(|(slot, value)| *slot = value);
    array
}

/// Returns the time after which no new piece of work may begin, for a budget of `usec` microseconds
/// that starts now. The deadline is a little early, because a piece of work that touches new memory
/// can take tens of microseconds.
pub fn deadline(usec: i64) -> Result<Instant> {
    const YEAR: u64 = 365 * 24 * 3600 * 1_000_000;
    let usec = not_negative("usec", usec)?.min(YEAR);
    Ok(Instant::now() + Duration::from_micros(usec - (usec / 4).min(40)))
}
