//! Marks the *irregular* cells, at which jump point search must stop and look at every step.
//!
//! A cell is irregular if it or one of its eight neighbours has a thin wall, is a stop cell, has a
//! steep slope, or has a weight other than 1. For a large agent, a rule on any cell under its body
//! counts. Round any other cell, the steps are those of a plain map.

use std::ops::Range;
use std::sync::OnceLock;

use crate::agent::CostProfile;
use crate::base::bits::set_bits;
use crate::geometry::{LocalCell, Size, Window};
use crate::grid::{Grid, Overlay, Plane, TILE, Value, index_in_tile, parts_by_tile, tile_window};

/// A bit for each cell of a tile, by rows and by columns.
#[derive(Clone, Default)]
pub(crate) struct TileMask {
    rows: [u32; TILE],
    columns: [u32; TILE],
}

#[inline(always)]
fn is_odd_weight(weight: f32) -> bool {
    (weight != 1.0) & (weight != f32::INFINITY)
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

/// Like [`find`], for a whole plane. Rows of tiles with no values cost almost nothing.
fn find_all<T: Value>(
    plane: &Plane<T>,
    size: Size,
    is_odd: impl Fn(T) -> bool,
    visit: &mut impl FnMut(LocalCell),
) {
    plane.differences(
        &Plane::new(size),
        |value, _| is_odd(value),
        |first, bits| {
            set_bits(bits.into()).for_each(|x| visit(first + LocalCell::new(x as i32, 0)));
            Some(())
        },
    );
}

fn within(window: Window, outer: &Window) -> Window {
    let clip =
        |own: Range<i32>, outer: &Range<i32>| own.start.max(outer.start)..own.end.min(outer.end);
    Window { columns: clip(window.columns, &outer.columns), rows: clip(window.rows, &outer.rows) }
}

/// The cells that a rule on `cell` makes irregular.
fn affected_by(cell: LocalCell, profile: &CostProfile) -> Window {
    let [width, height] = profile.footprint.map(i32::from);
    Window { columns: cell.x - width..cell.x + 2, rows: cell.y - height..cell.y + 2 }
}

impl TileMask {
    /// The irregular cells in the tile of `cell`, if it has any.
    pub fn irregular(
        grid: &Grid,
        overlay: &Overlay,
        profile: &CostProfile,
        cell: LocalCell,
    ) -> Option<Box<Self>> {
        let (tile, mut mask) = (tile_window(cell, grid.size()), None::<Box<Self>>);
        let mut mark = |cells: Window| {
            within(cells, &tile).cells().for_each(|cell| mask.get_or_insert_default().set(cell));
        };
        let mut near = within(tile.grown(1), &grid.size().window());
        find(grid.weights(), &near, is_odd_weight, &mut |odd| mark(odd.window().grown(1)));
        near.columns.end += i32::from(profile.footprint[0]) - 1;
        near.rows.end += i32::from(profile.footprint[1]) - 1;
        let near = within(near, &grid.size().window());
        let visit = &mut |odd| mark(affected_by(odd, profile));
        let (marks, stopping) = (profile.relevant_marks(overlay), profile.stopping_layers);
        if marks != 0 {
            find(&overlay.marks, &near, |own| own & marks != 0, visit);
        }
        if overlay.layers.present() & stopping != 0 {
            find(&overlay.layers, &near, |layers| layers & stopping != 0, visit);
        }
        if profile.steep_cells(overlay) > 0 {
            let gentle = profile.gentle_slope();
            find(&overlay.slopes, &near, |slope| slope > gentle, visit);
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

/// For each row and each column of a floor, a bit for each stretch of it that has a marked cell. One
/// look at these shows that most jumps meet no such cell.
#[derive(Clone, Default)]
pub(crate) struct MarkedLines {
    /// The rows, and then the columns. If this is empty, any cell may be marked.
    lines: Vec<u64>,
    height: usize,
    /// A stretch has 2 to the power of this many cells.
    shift: u32,
}

impl MarkedLines {
    /// Marks the irregular cells. A map with a very long side gets no summary.
    pub fn irregular(grid: &Grid, overlay: &Overlay, profile: &CostProfile) -> Self {
        let size @ Size { width, height } = grid.size();
        if width + height > 1 << 14 {
            return Self::default();
        }
        let shift = (width.max(height) as u32).div_ceil(64).next_power_of_two().ilog2();
        let mut marked =
            Self { lines: vec![0; (width + height) as usize], height: height as usize, shift };
        let mut mark = |cells: Window| {
            within(cells, &size.window()).cells().for_each(|cell| marked.set(cell));
        };
        find_all(grid.weights(), size, is_odd_weight, &mut |odd| mark(odd.window().grown(1)));
        let visit = &mut |odd| mark(affected_by(odd, profile));
        let (marks, stopping) = (profile.relevant_marks(overlay), profile.stopping_layers);
        if marks != 0 {
            find_all(&overlay.marks, size, |own| own & marks != 0, visit);
        }
        if overlay.layers.present() & stopping != 0 {
            find_all(&overlay.layers, size, |layers| layers & stopping != 0, visit);
        }
        if profile.steep_cells(overlay) > 0 {
            let gentle = profile.gentle_slope();
            find_all(&overlay.slopes, size, |slope| slope > gentle, visit);
        }
        marked
    }

    pub fn set(&mut self, LocalCell { x, y }: LocalCell) {
        if !self.lines.is_empty() {
            self.lines[y as usize] |= 1 << (x >> self.shift);
            self.lines[self.height + x as usize] |= 1 << (y >> self.shift);
        }
    }

    /// The number of straight steps from `from` before which no cell is marked. Returns `None` if no
    /// cell is marked within `length` steps.
    #[inline(always)]
    pub fn first_possible(&self, from: LocalCell, step: LocalCell, length: i32) -> Option<i32> {
        let (line, at) = if step.y == 0 {
            (from.y as usize, from.x)
        } else {
            (self.height + from.x as usize, from.y)
        };
        let Some(&bits) = self.lines.get(line) else { return Some(0) };
        let is_upward = step.x + step.y > 0;
        let (low, high) = if is_upward { (at, at + length) } else { (at - length, at) };
        let (low, high) = (low.max(0) >> self.shift, high >> self.shift);
        let bits = bits & u64::MAX << low & u64::MAX >> (63 - high);
        (bits != 0).then(|| {
            match is_upward {
                true => ((bits.trailing_zeros() as i32) << self.shift) - at,
                false => at + 1 - ((bits.ilog2() as i32 + 1) << self.shift),
            }
            .max(0)
        })
    }
}

type Slot = OnceLock<Option<Box<TileMask>>>;

/// The masks of the tiles that searches have come to, in rows that are made on first use.
pub(crate) struct IrregularCells {
    size: Size,
    rows: OnceLock<Vec<OnceLock<Vec<Slot>>>>,
    pub lines: OnceLock<MarkedLines>,
}

impl IrregularCells {
    pub fn new(size: Size) -> Self {
        Self { size, rows: OnceLock::new(), lines: OnceLock::new() }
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
