//! Which cells block sight.

use super::{BitGrid, Plane, TILE, Value, index_in_tile};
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

    /// A bit for each of the 64 cells of row `y` from column `64 * index`, lowest bit first. The
    /// first of them must be on the map. The bits of cells beyond the map are set.
    #[inline]
    #[allow(dead_code, reason = "sight will read it")]
    pub fn word(self, y: i32, index: usize) -> u64 {
        let mut word = self.solid.rows().word(y, index);
        let Some(plane) = self.opacity else { return word };
        for x in (64 * index..self.solid.size().width as usize).step_by(TILE).take(64 / TILE) {
            let first = LocalCell::new(x as i32, y);
            let tile = plane.tile_at(first);
            if !std::ptr::eq(tile, u8::plain()) {
                let row = &tile[index_in_tile(first)..][..TILE];
                let with = |opacity: u8| {
                    let add = |bits: u64, &byte: &u8| bits << 1 | u64::from(byte == opacity);
                    row.iter().rfold(0, add) << (x % 64)
                };
                word = word & !with(TRANSPARENT) | with(OPAQUE);
            }
        }
        word
    }
}
