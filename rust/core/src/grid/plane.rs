//! A value for each cell, in tiles that exist only where one has been set.

use std::array::from_fn;

use bytemuck::{Pod, bytes_of, cast_slice};
use triomphe::Arc;

use super::{TILE, TILE_CELLS, index_in_tile, parts_by_tile};
use crate::base::memory;
use crate::geometry::{LocalCell, Size, Window};
use crate::{Error, Result};

pub(crate) type Tile<T> = [T; TILE_CELLS];

pub(crate) trait Value: Pod + PartialEq {
    /// A running summary of a plane. It depends only on the current values, not on the order of
    /// edits.
    type Tally: Clone + Default;

    /// A tile filled with the default value.
    fn plain() -> &'static Tile<Self>;

    /// Records `change` more cells, or fewer, of this value.
    fn record(self, tally: &mut Self::Tally, change: i32);
}

#[derive(Clone, Default)]
pub(crate) struct Plane<T: Value> {
    across: usize,
    down: usize,
    store: Option<Arc<Store<T>>>,
}

type SharedTile<T> = Option<Arc<Tile<T>>>;

/// While a snapshot exists, an edit copies the list of rows, one row and one tile.
#[derive(Clone)]
struct Store<T: Value> {
    rows: Vec<Arc<[SharedTile<T>]>>,
    tally: T::Tally,
}

fn is_same<T: Pod>(a: &[T], b: &[T]) -> bool {
    cast_slice::<T, u8>(a) == cast_slice::<T, u8>(b)
}

/// Where the rows of a window lie within its one tile.
fn spans(part: &Window) -> impl Iterator<Item = std::ops::Range<usize>> {
    let start = |y| index_in_tile(LocalCell::new(part.columns.start, y));
    part.rows.clone().map(move |y| start(y)..start(y) + part.columns.len())
}

fn record_runs<T: Value>(tally: &mut T::Tally, values: &[T], sign: i32) {
    values.chunk_by(|a, b| a == b).for_each(|run| run[0].record(tally, sign * run.len() as i32));
}

/// Stores tiles so that those which repeat share one copy.
struct TileDeduplicator<T>(SharedTile<T>);

impl<T: Value> TileDeduplicator<T> {
    fn slot(&mut self, tile: &Tile<T>) -> Result<SharedTile<T>> {
        if is_same(tile, T::plain()) {
            return Ok(None);
        } else if self.0.as_ref().is_none_or(|last| !is_same(&last[..], tile)) {
            self.0 = Some(allocate(tile)?);
        }
        Ok(self.0.clone())
    }
}

impl<T: Value> Plane<T> {
    pub fn new(size: Size) -> Self {
        let (across, down) = size.in_squares(TILE);
        Self { across, down, store: None }
    }

    /// Builds a plane by calling `fill` for each tile, which starts with default values.
    pub fn from_tiles(
        size: Size,
        mut fill: impl FnMut(&Window, &mut Tile<T>) -> Result<()>,
    ) -> Result<Self> {
        let (mut plane, mut tiles) = (Self::new(size), TileDeduplicator(None));
        for (corner, part) in parts_by_tile(&size.window()) {
            let mut tile = *T::plain();
            fill(&part, &mut tile)?;
            if let slot @ Some(_) = tiles.slot(&tile)? {
                let (own, tally) = plane.slot_mut(corner)?;
                *own = slot;
                record_runs(tally, &tile, 1);
            }
        }
        Ok(plane)
    }

    /// A resized copy. Each cell in `kept` gets `change` applied to the old value at `cell +
    /// shift`.
    pub fn moved(
        &self,
        size: Size,
        kept: &Window,
        shift: LocalCell,
        change: impl Fn(LocalCell, T) -> T,
    ) -> Result<Self> {
        if self.store.is_none() {
            return Ok(Self::new(size));
        }
        Self::from_tiles(size, |part, tile| {
            for cell in part.cells().filter(|&cell| kept.contains(cell)) {
                tile[index_in_tile(cell)] = change(cell, self.get(cell + shift));
            }
            Ok(())
        })
    }

    /// The summary, unless no value was ever set.
    #[inline]
    pub fn tally(&self) -> Option<&T::Tally> {
        self.store.as_ref().map(|store| &store.tally)
    }

    /// The values of the tile that holds `cell`.
    #[inline]
    pub fn tile_at(&self, cell: LocalCell) -> &Tile<T> {
        let (column, row) = (cell.x as usize / TILE, cell.y as usize / TILE);
        let tile = self.store.as_ref().and_then(|store| store.rows[row][column].as_deref());
        tile.unwrap_or(T::plain())
    }

    #[inline]
    pub fn get(&self, cell: LocalCell) -> T {
        self.tile_at(cell)[index_in_tile(cell)]
    }

    pub fn set(&mut self, cell: LocalCell, value: T) -> Result<()> {
        let old = self.get(cell);
        if bytes_of(&old) != bytes_of(&value) {
            let (tile, tally) = self.tile_mut(cell)?;
            tile[index_in_tile(cell)] = value;
            old.record(tally, -1);
            value.record(tally, 1);
        }
        Ok(())
    }

    /// Sets a window within one tile to `values`, row by row.
    pub fn write(&mut self, part: &Window, values: &[T]) -> Result<()> {
        for (span, values) in spans(part).zip(values.chunks(part.columns.len())) {
            if !is_same(&self.tile_at(part.corner())[span.clone()], values) {
                let (tile, tally) = self.tile_mut(part.corner())?;
                record_runs(tally, &tile[span.clone()], -1);
                record_runs(tally, values, 1);
                tile[span].copy_from_slice(values);
            }
        }
        Ok(())
    }

    /// Changes each value in a window, or none if memory runs out.
    pub fn update(&mut self, window: &Window, change: impl Fn(T) -> T) -> Result<()> {
        let plain = T::plain()[0];
        let keeps_plain = bytes_of(&change(plain)) == bytes_of(&plain);
        if window.area() == 0 || (keeps_plain && self.store.is_none()) {
            return Ok(());
        }
        // Allocate first, so that a failure changes nothing. A fully covered tile is replaced, not
        // copied.
        let (mut tiles, mut edits) = (TileDeduplicator(None), Vec::new());
        for (corner, part) in parts_by_tile(window) {
            let old = self.tile_at(corner);
            if keeps_plain && std::ptr::eq(old, T::plain()) {
                continue;
            }
            let whole = (part.area() == TILE_CELLS)
                .then(|| tiles.slot(&from_fn(|at| change(old[at]))))
                .transpose()?;
            match whole {
                Some(_) => _ = self.slot_mut(corner)?,
                None => _ = self.tile_mut(corner)?,
            }
            edits.try_reserve(1)?;
            edits.push((part, whole));
        }
        for (part, whole) in edits {
            if let Some(new) = whole {
                let (slot, tally) = self.slot_mut(part.corner())?;
                slot.iter().for_each(|old| record_runs(tally, &old[..], -1));
                new.iter().for_each(|new| record_runs(tally, &new[..], 1));
                *slot = new;
                continue;
            }
            let (tile, tally) = self.tile_mut(part.corner())?;
            for span in spans(&part) {
                record_runs(tally, &tile[span.clone()], -1);
                tile[span.clone()].iter_mut().for_each(|value| *value = change(*value));
                record_runs(tally, &tile[span], 1);
            }
        }
        Ok(())
    }

    /// A fast check of two planes. True means that they are equal; false proves nothing.
    #[inline]
    pub fn is_copy_of(&self, other: &Self) -> bool {
        self.store.as_ref().map(Arc::as_ptr) == other.store.as_ref().map(Arc::as_ptr)
    }

    /// Compares two planes of one size. For each changed row of a tile, calls `note` with the row's
    /// first cell and a bit for each cell that `differs`. Stops when `note` returns `None`.
    pub fn differences(
        &self,
        other: &Self,
        differs: impl Fn(T, T) -> bool,
        mut note: impl FnMut(LocalCell, u32) -> Option<()>,
    ) -> Option<()> {
        let address =
            |plane: &Self, row: usize| plane.store.as_ref().map(|store| store.rows[row].heap_ptr());
        let rows = (0..self.down).take_while(|_| !self.is_copy_of(other));
        for row in rows.filter(|&row| address(self, row) != address(other, row)) {
            for corner in (0..self.across)
                .map(|column| LocalCell::new(column as i32, row as i32) * TILE as i32)
            {
                let tiles = [self, other].map(|plane| plane.tile_at(corner).as_chunks::<TILE>().0);
                let lines = (0..TILE).take_while(|_| !std::ptr::eq(tiles[0], tiles[1]));
                for y in lines.filter(|&y| !is_same(&tiles[0][y], &tiles[1][y])) {
                    let bit = |x: usize| u32::from(differs(tiles[0][y][x], tiles[1][y][x])) << x;
                    note(corner + LocalCell::new(0, y as i32), (0..TILE).map(bit).sum())?;
                }
            }
        }
        Some(())
    }

    fn slot_mut(&mut self, cell: LocalCell) -> Result<(&mut SharedTile<T>, &mut T::Tally)> {
        let store = match &mut self.store {
            Some(store) => store,
            missing => {
                let empty = row_of((0..self.across).map(|_| None))?;
                let rows = memory::collect((0..self.down).map(|_| empty.clone()))?;
                missing.insert(Arc::new(Store { rows, tally: T::Tally::default() }))
            }
        };
        let Store { rows, tally } = Arc::make_mut(store);
        let row = &mut rows[cell.y as usize / TILE];
        if !row.is_unique() {
            *row = row_of(row.iter().cloned())?;
        }
        Ok((&mut Arc::get_mut(row).expect("the row has one owner")[cell.x as usize / TILE], tally))
    }

    fn tile_mut(&mut self, cell: LocalCell) -> Result<(&mut Tile<T>, &mut T::Tally)> {
        let (slot, tally) = self.slot_mut(cell)?;
        if !slot.as_ref().is_some_and(Arc::is_unique) {
            *slot = Some(allocate(slot.as_deref().unwrap_or(T::plain()))?);
        }
        Ok((slot.as_mut().and_then(Arc::get_mut).expect("the tile has one owner"), tally))
    }
}

#[cold]
fn allocate<T: Copy>(tile: &Tile<T>) -> Result<Arc<Tile<T>>> {
    Arc::try_new(*tile).map_err(|_| Error::OutOfMemory)
}

fn row_of<T>(slots: impl ExactSizeIterator<Item = SharedTile<T>>) -> Result<Arc<[SharedTile<T>]>> {
    Ok(Arc::try_from_header_and_iter((), slots).map_err(|_| Error::OutOfMemory)?.into())
}
