//! Which cells block sight.

use super::{BitGrid, Plane};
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
}
