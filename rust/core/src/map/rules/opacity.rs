//! Sets which cells block sight. Opacity has no effect on movement.

use crate::geometry::{Cell, Region};
use crate::grid::{OPAQUE, OpaqueCells, TRANSPARENT};
use crate::{Map, Result};

fn byte_of(opacity: Option<bool>) -> u8 {
    opacity.map_or(0, |is_opaque| if is_opaque { OPAQUE } else { TRANSPARENT })
}

impl Map {
    /// Whether `cell` blocks sight. By default, a cell does so while it is solid.
    pub fn is_opaque(&self, cell: Cell) -> Result<bool> {
        Ok(self.opaque_cells().get(self.region().to_local(cell)?))
    }

    /// The value that [`set_opacity`](Self::set_opacity) gave to `cell`.
    pub fn opacity(&self, cell: Cell) -> Result<Option<bool>> {
        let byte = self.state().overlay.opacity.get(self.region().to_local(cell)?);
        Ok((byte != 0).then_some(byte == OPAQUE))
    }

    /// Sets whether `cell` blocks sight: `Some(true)` for smoke, and `Some(false)` for a window.
    /// With `None`, which is the default, the cell blocks sight while it is solid.
    pub fn set_opacity(&mut self, cell: Cell, opacity: Option<bool>) -> Result<()> {
        let local = self.region().to_local(cell)?;
        self.edit().overlay.opacity.set(local, byte_of(opacity))
    }

    /// Sets the opacity of the part of `region` that is on the map.
    pub fn fill_opacity(&mut self, region: Region, opacity: Option<bool>) -> Result<()> {
        let window = self.region().clip(region);
        self.edit().overlay.opacity.update(&window, |_| byte_of(opacity))
    }

    #[inline]
    pub(crate) fn opaque_cells(&self) -> OpaqueCells<'_> {
        OpaqueCells::new(self.plain().grid.solid(), &self.state().overlay.opacity)
    }
}

#[test]
fn words_agree_with_single_cells() {
    let (mut map, mut dice) =
        (Map::new(Region::new(0, 0, 150, 40)).unwrap(), fastrand::Rng::with_seed(1));
    for _ in 0..2000 {
        let cell = Cell::new(dice.i32(0..150), dice.i32(0..40));
        map.set_solid(cell, dice.bool()).unwrap();
        if cell.x >= 32 {
            map.set_opacity(cell, [None, Some(true), Some(false)][dice.usize(..3)]).unwrap();
        }
    }
    let opaque = map.opaque_cells();
    for cell in Region::new(0, 0, 192, 40).size().window().cells() {
        let bit = opaque.word(cell.y, cell.x as usize / 64) >> (cell.x % 64) & 1;
        assert_eq!(bit != 0, cell.x >= 150 || opaque.get(cell));
    }
}
