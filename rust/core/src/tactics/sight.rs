//! What a viewer can see, and fog of war for many viewers.

use super::cell_set::CellSet;
use super::shadowcast::{Disc, Shadowcaster};
use crate::geometry::Cell;
use crate::{Error, Map, Result};

impl Map {
    /// In a fog of war, the value of a cell that a viewer sees now.
    pub const VISIBLE: u8 = 255;
    /// In a fog of war, the value of a cell that was seen earlier.
    pub const EXPLORED: u8 = 128;

    /// Whether `to` is one of the [visible cells](Self::visible_cells) of `from`.
    pub fn can_see(&self, from: Cell, to: Cell, radius: f64) -> Result<bool> {
        let (from, to) = (self.region().to_local(from)?, self.region().to_local(to)?);
        let mut caster = Shadowcaster::new(self);
        let disc = Disc::new(&caster.lattice, radius)?;
        Ok(caster.sees(from, to, disc))
    }

    /// The cells within `radius` that no [opaque](Self::is_opaque) cell hides from `from`, row by
    /// row. Two cells that are not opaque either see each other, or neither sees the other. An opaque
    /// cell is visible if any part of it is in view. The radius is a straight distance, or a number of
    /// steps if cells have six sides.
    ///
    /// ```
    /// use fast_grid::{Cell, Map, Region};
    /// let mut map = Map::new(Region::new(0, 0, 4, 1))?;
    /// map.set_solid(Cell::new(1, 0), true)?;
    /// assert_eq!(map.visible_cells(Cell::new(0, 0), 9.0)?, [Cell::new(0, 0), Cell::new(1, 0)]);
    /// # Ok::<(), fast_grid::Error>(())
    /// ```
    pub fn visible_cells(&self, from: Cell, radius: f64) -> Result<Vec<Cell>> {
        let (from, mut caster) = (self.region().to_local(from)?, Shadowcaster::new(self));
        let mut cells = CellSet::new(std::slice::from_ref(self))?;
        let disc = Disc::new(&caster.lattice, radius)?;
        caster.each_seen(from, disc, |cell, _, _| cells.insert(cell.into()));
        cells.to_cells()
    }

    /// Updates a fog of war, which has a byte for each cell, row by row, and is all zeros at first.
    /// Each viewer has a radius. The cells that any viewer sees become [`VISIBLE`](Self::VISIBLE),
    /// and the other cells that are not 0 become [`EXPLORED`](Self::EXPLORED).
    pub fn update_fog(&self, viewers: &[(Cell, f64)], fog: &mut [u8]) -> Result<()> {
        let (size, mut caster) = (self.region().size(), Shadowcaster::new(self));
        if fog.len() != size.area() {
            return Err(Error::WrongCount { given: fog.len(), cells: size.area() });
        }
        let check = |&(cell, radius): &(Cell, f64)| {
            Ok((self.region().to_local(cell)?, Disc::new(&caster.lattice, radius)?))
        };
        let viewers: Vec<_> = viewers.iter().map(check).collect::<Result<_>>()?;
        fog.iter_mut().for_each(|byte| *byte = if *byte == 0 { 0 } else { Self::EXPLORED });
        for (viewer, disc) in viewers {
            caster.each_seen(viewer, disc, |cell, _, _| {
                fog[cell.y as usize * size.width as usize + cell.x as usize] = Self::VISIBLE;
            });
        }
        Ok(())
    }
}
