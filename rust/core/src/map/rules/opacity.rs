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
