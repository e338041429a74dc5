//! A cache of 16 bytes per cell, filled on demand and shared by all searches of one state of a
//! grid.

use std::sync::OnceLock;
use std::sync::atomic::{AtomicU64, AtomicUsize, Ordering::Relaxed};

use crate::geometry::{LocalCell, Size};
use crate::grid::{TILE, TILE_CELLS, index_in_tile, tile_of};

/// Once the cache is this large, values for further tiles are computed each time.
const MAX_BYTES: usize = 32 << 20;

type Tile = [[AtomicU64; 2]; TILE_CELLS];

pub(crate) struct CellMemo {
    across: usize,
    tiles: Vec<OnceLock<Box<Tile>>>,
    tile_count: AtomicUsize,
}

impl CellMemo {
    pub fn new(size: Size) -> Self {
        let (across, down) = size.in_squares(TILE);
        Self {
            across,
            tiles: (0..across * down).map(|_| OnceLock::new()).collect(),
            tile_count: 0.into(),
        }
    }

    /// Returns the cached words of a cell, or computes them. `compute` must always return the same
    /// words for a cell, and neither may be 0. Racing threads then write the same values, and a
    /// half-written entry reads as missing.
    #[inline(always)]
    pub fn get(&self, cell: LocalCell, compute: impl FnOnce() -> [u64; 2]) -> [u64; 2] {
        let slot = &self.tiles[tile_of(cell, self.across)];
        if let Some(tile) = slot.get() {
            let [low, high] = &tile[index_in_tile(cell)];
            let words = [low.load(Relaxed), high.load(Relaxed)];
            if !words.contains(&0) {
                return words;
            }
        }
        self.store(slot, cell, compute())
    }

    #[cold]
    fn store(&self, slot: &OnceLock<Box<Tile>>, cell: LocalCell, words: [u64; 2]) -> [u64; 2] {
        if slot.get().is_some() || self.tile_count.load(Relaxed) * size_of::<Tile>() < MAX_BYTES {
            let tile = slot.get_or_init(|| {
                self.tile_count.fetch_add(1, Relaxed);
                Box::new([const { [AtomicU64::new(0), AtomicU64::new(0)] }; _])
            });
            for (word, value) in tile[index_in_tile(cell)].iter().zip(words) {
                word.store(value, Relaxed);
            }
        }
        words
    }
}
