//! Which cells block sight.

use super::{BitGrid, Plane, Value};
use crate::geometry::LocalCell;

/// The values of the opacity plane. A cell with the value 0 is opaque while it is solid.
pub(crate) const OPAQUE: u8 = 1;
pub(crate) const TRANSPARENT: u8 = 2;

/// Reads which cells of one map block sight.
#[derive(Clone, Copy)]
pub(crate) struct OpaqueCells<'a> {
    solid: &'a BitGrid,
    /// This is `None` if every cell has the default opacity.
    opacity: Option<&'a Plane<u8>>,
}

impl<'a> OpaqueCells<'a> {
    #[inline]
    pub fn new(solid: &'a BitGrid, opacity: &'a Plane<u8>) -> Self {
        Self { solid, opacity: opacity.has_values().then_some(opacity) }
    }

    /// Whether a cell of the map blocks sight.
    #[inline]
    pub fn get(self, cell: LocalCell) -> bool {
        match self.opacity.map_or(0, |plane| plane.get(cell)) {
            0 => self.solid.get(cell),
            byte => byte == OPAQUE,
        }
    }

    /// A bit for each of `count` cells of the map, from `first` on. `step` leads right or down, and
    /// `count` is from 1 to [`TILE`](super::TILE). The higher bits have no meaning.
    #[inline(always)]
    pub fn strip(self, first: LocalCell, step: LocalCell, count: i32) -> u64 {
        let has_values = |plane: &Plane<u8>| {
            let ends = [first, first + step * (count - 1)];
            ends.into_iter().any(|end| !std::ptr::eq(plane.tile_at(end), u8::plain()))
        };
        if self.opacity.is_some_and(has_values) {
            (0..count).fold(0, |bits, at| bits | u64::from(self.get(first + step * at)) << at)
        } else if step.y == 0 {
            self.solid.rows().bits_from(first.y, first.x)
        } else {
            self.solid.columns().bits_from(first.x, first.y)
        }
    }
}
