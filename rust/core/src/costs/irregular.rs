//! Marks the *irregular* cells, at which jump point search must stop and look at every step.
//!
//! A cell is irregular if it or one of its eight neighbours has a thin wall, is a stop cell, or has a
//! weight other than 1. Round any other cell, the steps are those of a plain map.

use std::sync::OnceLock;

use crate::geometry::{LocalCell, Size, Window};
use crate::grid::{
    EDGES, Grid, Overlay, Plane, STOP, TILE, Value, index_in_tile, parts_by_tile, tile_window,
};

/// A bit for each cell of a tile, by rows and by columns.
#[derive(Clone, Default)]
pub(crate) struct TileMask {
    rows: [u32; TILE],
    columns: [u32; TILE],
}

/// Gives `visit` each cell of a window whose value `is_odd`. Tiles with no values cost nothing.
fn find<T: Value>(
    plane: &Plane<T>,
    window: &Window,
    is_odd: impl Fn(T) -> bool,
    visit: &mut impl FnMut(LocalCell),
) {
    for (corner, part) in parts_by_tile(window) {
        let tile = plane.tile_at(corner);
        for y in part.rows.clone().take_while(|_| !std::ptr::eq(tile, T::plain())) {
            let row = &tile[index_in_tile(LocalCell::new(corner.x, y))..][..part.columns.len()];
            if row.iter().fold(false, |any, &value| any | is_odd(value)) {
                let odd = part.columns.clone().zip(row).filter(|&(_, &value)| is_odd(value));
                odd.for_each(|(x, _)| visit(LocalCell::new(x, y)));
            }
        }
    }
}

impl TileMask {
    /// The irregular cells in the tile of `cell`, if it has any.
    pub fn irregular(
        grid: &Grid,
        overlay: &Overlay,
        stopping_layers: u32,
        cell: LocalCell,
    ) -> Option<Box<Self>> {
        let within = |window: Window, outer: &Window| Window {
            columns: window.columns.start.max(outer.columns.start)
                ..window.columns.end.min(outer.columns.end),
            rows: window.rows.start.max(outer.rows.start)..window.rows.end.min(outer.rows.end),
        };
        let (tile, mut mask) = (tile_window(cell, grid.size()), None::<Box<Self>>);
        let near = within(tile.grown(1), &grid.size().window());
        let visit = &mut |odd: LocalCell| {
            within(odd.window().grown(1), &tile)
                .cells()
                .for_each(|cell| mask.get_or_insert_default().set(cell));
        };
        find(grid.weights(), &near, |weight| (weight != 1.0) & (weight != f32::INFINITY), visit);
        find(&overlay.marks, &near, |marks| marks & (EDGES | STOP) != 0, visit);
        if overlay.layers.present() & stopping_layers != 0 {
            find(&overlay.layers, &near, |layers| layers & stopping_layers != 0, visit);
        }
        mask
    }

    pub fn set(&mut self, cell: LocalCell) {
        let (x, y) = (cell.x as usize % TILE, cell.y as usize % TILE);
        self.rows[y] |= 1 << x;
        self.columns[x] |= 1 << y;
    }

    #[inline(always)]
    pub fn has(&self, cell: LocalCell) -> bool {
        self.rows[cell.y as usize % TILE] >> (cell.x as usize % TILE) & 1 != 0
    }

    /// The number of straight steps from `cell` to the first marked cell, or else to the first cell
    /// beyond the tile. The flag says whether a marked cell was found.
    #[inline(always)]
    pub fn scan(&self, cell: LocalCell, step: LocalCell) -> (i32, bool) {
        let (x, y) = (cell.x as usize % TILE, cell.y as usize % TILE);
        let (line, at) = if step.y == 0 { (self.rows[y], x) } else { (self.columns[x], y) };
        let (distance, room) = match step.x + step.y {
            1 => ((line >> at).trailing_zeros(), TILE - at),
            _ => ((line << (TILE - 1 - at)).leading_zeros(), at + 1),
        };
        (distance.min(room as u32) as i32, distance < room as u32)
    }
}

type Slot = OnceLock<Option<Box<TileMask>>>;

/// The masks of the tiles that searches have come to, in rows that are made on first use.
pub(crate) struct IrregularCells {
    size: Size,
    rows: OnceLock<Vec<OnceLock<Vec<Slot>>>>,
}

impl IrregularCells {
    pub fn new(size: Size) -> Self {
        Self { size, rows: OnceLock::new() }
    }

    #[inline]
    pub fn get(
        &self,
        cell: LocalCell,
        make: impl FnOnce() -> Option<Box<TileMask>>,
    ) -> Option<&TileMask> {
        let (across, down) = self.size.in_squares(TILE);
        let rows = self.rows.get_or_init(|| vec![OnceLock::new(); down]);
        let row = rows[cell.y as usize / TILE].get_or_init(|| vec![OnceLock::new(); across]);
        row[cell.x as usize / TILE].get_or_init(make).as_deref()
    }
}
