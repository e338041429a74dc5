//! Sets the heights of cells, and keeps their slopes up to date.

use crate::costs::around;
use crate::geometry::{Cell, Lattice, LocalCell, Region, Window};
use crate::grid::{Height, Plane, Value, index_in_tile, parts_by_tile, slope_class};
use crate::map::MapState;
use crate::{Map, Result};

/// The class of a cell's slope. `height` reads the height of any cell of the map.
#[inline]
fn slope_at(lattice: &Lattice, cell: LocalCell, height: impl Fn(LocalCell) -> Height) -> u8 {
    let (own, neighbours) = (height(cell), lattice.directions);
    let neighbours = neighbours.filter_map(|direction| lattice.neighbour(cell, direction));
    slope_class(neighbours.map(|next| own.gap(height(next))).fold(0.0, f32::max))
}

/// Works out the slopes within one step of a window again.
fn refresh(
    slopes: &mut Plane<u8>,
    heights: &Plane<Height>,
    lattice: &Lattice,
    window: &Window,
) -> Result<()> {
    let mut cells = around(lattice, window, lattice.reach).flat_map(|part| part.cells());
    cells.try_for_each(|cell| slopes.set(cell, slope_at(lattice, cell, |at| heights.get(at))))
}

/// The slopes of a whole map.
pub(in crate::map) fn slopes_of(heights: &Plane<Height>, lattice: &Lattice) -> Result<Plane<u8>> {
    if heights.is_flat() {
        return Ok(Plane::new(lattice.size));
    }
    let is_level = |window: Window| {
        parts_by_tile(&window).all(|(at, _)| std::ptr::eq(heights.tile_at(at), Height::plain()))
    };
    Plane::from_tiles(lattice.size, |part, slopes| {
        if !around(lattice, part, lattice.reach).all(is_level) {
            let tile = heights.tile_at(part.corner());
            let height =
                |at| if part.contains(at) { tile[index_in_tile(at)] } else { heights.get(at) };
            part.cells()
                .for_each(|cell| slopes[index_in_tile(cell)] = slope_at(lattice, cell, height));
        }
        Ok(())
    })
}

impl MapState {
    fn put_height(&mut self, cell: LocalCell, height: Height) -> Result<()> {
        let (lattice, overlay) = (self.lattice(), &mut self.overlay);
        overlay.heights.set(cell, height)?;
        refresh(&mut overlay.slopes, &overlay.heights, &lattice, &cell.window())
    }
}

impl Map {
    /// The height of `cell`. It limits the steps of agents that have a
    /// [`max_climb`](crate::Agent::max_climb) or a [`max_drop`](crate::Agent::max_drop).
    pub fn height(&self, cell: Cell) -> Result<f32> {
        Ok(self.state().overlay.heights.get(self.region().to_local(cell)?).0)
    }

    /// Sets the height of `cell` to a number from -1,000,000 to 1,000,000. The default is 0.
    pub fn set_height(&mut self, cell: Cell, height: f32) -> Result<()> {
        let (local, height) = (self.region().to_local(cell)?, Height::new(height)?);
        let old = self.state().overlay.heights.get(local);
        if old == height {
            return Ok(());
        }
        let state = self.edit();
        state.put_height(local, height).inspect_err(|_| _ = state.put_height(local, old))
    }

    /// Sets the heights of the part of `region` that is on the map.
    pub fn fill_height(&mut self, region: Region, height: f32) -> Result<()> {
        let (window, height) = (self.region().clip(region), Height::new(height)?);
        if window.area() == 0 {
            return Ok(());
        }
        let (lattice, overlay) = (self.state().lattice(), &self.state().overlay);
        let (mut heights, mut slopes) = (overlay.heights.clone(), overlay.slopes.clone());
        heights.update(&window, |_| height)?;
        // Only the cells near the border of the window can have a slope.
        slopes.update(&window, |_| 0)?;
        let Window { columns, rows } = window;
        let across = [rows.start, rows.end - 1].map(|y| (columns.clone(), y..y + 1));
        let down = [columns.start, columns.end - 1].map(|x| (x..x + 1, rows.clone()));
        for (columns, rows) in across.into_iter().chain(down) {
            refresh(&mut slopes, &heights, &lattice, &Window { columns, rows })?;
        }
        let overlay = &mut self.edit().overlay;
        (overlay.heights, overlay.slopes) = (heights, slopes);
        Ok(())
    }

    /// The height of each cell, row by row.
    pub fn heights(&self) -> impl ExactSizeIterator<Item = f32> {
        self.region().size().window().cells().map(|cell| self.state().overlay.heights.get(cell).0)
    }

    /// Sets the height of each cell, row by row.
    pub fn set_heights(&mut self, heights: &[f32]) -> Result<()> {
        let check = |height: Height| Height::new(height.0);
        self.replace_heights(self.plane_of(bytemuck::cast_slice(heights), check)?)
    }

    pub(in crate::map) fn replace_heights(&mut self, heights: Plane<Height>) -> Result<()> {
        let slopes = slopes_of(&heights, &self.state().lattice())?;
        let overlay = &mut self.edit().overlay;
        (overlay.heights, overlay.slopes) = (heights, slopes);
        Ok(())
    }

    /// Changes which cells are neighbours.
    pub(in crate::map) fn set_lattice(
        &mut self,
        tiling: crate::Tiling,
        wraps: [bool; 2],
    ) -> Result<()> {
        super::check_wraps(tiling, self.region(), wraps)?;
        if (tiling, wraps) != (self.layout().tiling, self.wraps()) {
            let lattice = Lattice::new(tiling, self.region(), wraps);
            let slopes = slopes_of(&self.state().overlay.heights, &lattice)?;
            let state = self.edit();
            (state.layout.tiling, state.wraps, state.overlay.slopes) = (tiling, wraps, slopes);
        }
        Ok(())
    }
}
