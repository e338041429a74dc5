//! A set of cells, whose memory grows with the tiles that it touches.

use super::MAX_LISTED;
use crate::base::bits::{set_bits, up_to};
use crate::geometry::{Cell, LocalCell, LocalPlace, Place};
use crate::grid::{TILE, TILE_CELLS};
use crate::scratch::PlaceTable;
use crate::{Error, Map, Result};

pub(super) struct CellSet<'a> {
    floors: &'a [Map],
    places: PlaceTable,
    /// The rows of each tile, with a bit for each cell.
    tiles: Vec<[u32; TILE]>,
}

impl<'a> CellSet<'a> {
    pub fn new(floors: &'a [Map]) -> Result<Self> {
        let mut places = PlaceTable::default();
        places.reset(floors.iter().map(|map| map.region().size()))?;
        Ok(Self { floors, places, tiles: Vec::new() })
    }

    #[inline(always)]
    pub fn insert(&mut self, place: LocalPlace) {
        self.insert_row(place, 1);
    }

    /// Adds the cells that `bits` marks, counting to the right from `first` within its tile.
    #[inline(always)]
    pub fn insert_row(&mut self, first: LocalPlace, bits: u32) {
        let cell = self.places.find(first).unwrap_or_else(|| self.add_tile(first));
        self.tiles[cell / TILE_CELLS][cell / TILE % TILE] |= bits << (cell % TILE);
    }

    /// Adds `first` and the cells to its right, `count` in all. A count below 1 adds nothing.
    #[inline(always)]
    pub fn insert_run(&mut self, mut first: LocalPlace, mut count: i32) {
        while count > 0 {
            let part = count.min(TILE as i32 - first.cell.x % TILE as i32);
            self.insert_row(first, up_to(part as usize - 1) as u32);
            (first.cell.x, count) = (first.cell.x + part, count - part);
        }
    }

    pub fn count(&self) -> u64 {
        self.tiles.iter().flatten().map(|row| u64::from(row.count_ones())).sum()
    }

    #[cold]
    fn add_tile(&mut self, place: LocalPlace) -> usize {
        self.tiles.push([0; _]);
        self.places.add(place)
    }

    /// Visits the cells in order of floor, row and column.
    #[inline]
    pub fn for_each(&self, mut visit: impl FnMut(LocalPlace)) {
        let mut tiles: Vec<_> = self.places.corners().iter().zip(&self.tiles).collect();
        tiles.sort_unstable_by_key(|&(corner, _)| corner);
        for band in tiles.chunk_by(|(a, _), (b, _)| (a.floor, a.cell.y) == (b.floor, b.cell.y)) {
            for y in 0..TILE {
                for (corner, rows) in band {
                    for x in set_bits(rows[y].into()) {
                        visit(corner.at(corner.cell + LocalCell::new(x as i32, y as i32)));
                    }
                }
            }
        }
    }

    pub fn to_places(&self) -> Result<Vec<Place>> {
        self.list(|place| place)
    }

    pub fn to_cells(&self) -> Result<Vec<Cell>> {
        self.list(|place| place.cell)
    }

    fn list<T>(&self, convert: impl Fn(Place) -> T) -> Result<Vec<T>> {
        let count = self.count();
        if count > MAX_LISTED {
            return Err(Error::TooManyCells(MAX_LISTED));
        }
        let mut list = Vec::new();
        list.try_reserve_exact(count as usize)?;
        self.for_each(|LocalPlace { cell, floor }| {
            let cell = self.floors[floor].region().cell_at(cell);
            list.push(convert(Place { cell, floor: floor as i32 }));
        });
        Ok(list)
    }
}
