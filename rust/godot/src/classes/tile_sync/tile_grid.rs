//! What the tiles of all layers make of each cell.

use std::collections::BTreeMap;

use godot::prelude::*;

#[derive(Clone, Copy, PartialEq)]
pub struct CellValue {
    pub weight: f32,
    pub terrain: u8,
    /// A bit for each side that has a thin wall.
    pub walls: u8,
    pub is_solid: bool,
    pub has_tile: bool,
}

impl CellValue {
    pub const EMPTY: Self =
        Self { weight: 1.0, terrain: 0, walls: 0, is_solid: false, has_tile: false };

    /// Adds the tile of a higher layer.
    #[inline]
    pub fn add(&mut self, tile: Self, top_layer_decides: bool) {
        let below = if top_layer_decides { Self::EMPTY } else { *self };
        *self = Self {
            weight: if tile.weight > 0.0 { tile.weight } else { below.weight },
            terrain: if tile.terrain > 0 { tile.terrain } else { below.terrain },
            walls: below.walls | tile.walls,
            is_solid: below.is_solid | tile.is_solid,
            has_tile: true,
        };
    }
}

/// The length of a side of a chunk.
const SIDE: i32 = 16;

type Chunk = [CellValue; (SIDE * SIDE) as usize];

static EMPTY_CHUNK: Chunk = [CellValue::EMPTY; _];

/// The row and the column of a chunk's first cell.
type Corner = (i32, i32);

/// A value for every cell, in chunks that exist only where a value has been set.
#[derive(Default)]
pub struct TileGrid {
    places: BTreeMap<Corner, usize>,
    chunks: Vec<Chunk>,
    /// The entry of `places` that was last written to. Tiles mostly come in rows or columns.
    last: Option<(Corner, usize)>,
}

#[inline]
fn split(at: Vector2i) -> (Corner, usize) {
    ((at.y & -SIDE, at.x & -SIDE), ((at.y & (SIDE - 1)) * SIDE + (at.x & (SIDE - 1))) as usize)
}

#[inline]
fn join((y, x): Corner, index: usize) -> Vector2i {
    Vector2i::new(x + index as i32 % SIDE, y + index as i32 / SIDE)
}

impl TileGrid {
    fn chunk(&self, corner: Corner) -> &Chunk {
        self.places.get(&corner).map_or(&EMPTY_CHUNK, |&place| &self.chunks[place])
    }

    pub fn get(&self, at: Vector2i) -> CellValue {
        let (corner, index) = split(at);
        self.chunk(corner)[index]
    }

    #[inline]
    pub fn get_mut(&mut self, at: Vector2i) -> &mut CellValue {
        let (corner, index) = split(at);
        let place = match self.last {
            Some((last, place)) if last == corner => place,
            _ => *self.places.entry(corner).or_insert_with(|| {
                self.chunks.push(EMPTY_CHUNK);
                self.chunks.len() - 1
            }),
        };
        self.last = Some((corner, place));
        &mut self.chunks[place][index]
    }

    /// Visits each cell that is not empty, in the chunks whose rectangle `is_wanted` accepts.
    pub fn for_each<E>(
        &self,
        is_wanted: impl Fn([Vector2i; 2]) -> bool,
        mut visit: impl FnMut(Vector2i, CellValue) -> Result<(), E>,
    ) -> Result<(), E> {
        for (&corner, &place) in &self.places {
            if is_wanted([0, EMPTY_CHUNK.len() - 1].map(|index| join(corner, index))) {
                for (index, &value) in self.chunks[place].iter().enumerate() {
                    if value != CellValue::EMPTY {
                        visit(join(corner, index), value)?;
                    }
                }
            }
        }
        Ok(())
    }

    /// Lists the cells that have tiles.
    pub fn tiles(&self) -> impl Iterator<Item = (Vector2i, CellValue)> {
        self.places.iter().flat_map(|(&corner, &place)| {
            let values = self.chunks[place].iter().enumerate().filter(|(_, value)| value.has_tile);
            values.map(move |(index, &value)| (join(corner, index), value))
        })
    }

    /// Lists the cells whose values differ from those in `old`, with the old and the new value.
    pub fn changes_since<'a>(
        &'a self,
        old: &'a Self,
    ) -> impl Iterator<Item = (Vector2i, [CellValue; 2])> {
        let removed = old.places.keys().filter(|corner| !self.places.contains_key(corner));
        self.places.keys().chain(removed).flat_map(|&corner| {
            let pairs = old.chunk(corner).iter().zip(self.chunk(corner)).enumerate();
            pairs
                .filter(|(_, (old, new))| old != new)
                .map(move |(index, (&old, &new))| (join(corner, index), [old, new]))
        })
    }
}
