//! Sixteen bytes for each cell that asks for them, shared by all searches of one state of a grid.

use std::sync::OnceLock;
use std::sync::atomic::{AtomicU64, AtomicUsize, Ordering::Relaxed};

use crate::geometry::{LocalCell, Size};
use crate::grid::{TILE, TILE_CELLS, index_in_tile, tile_of};

/// Past this, cells in further tiles are worked out each time.
const MOST_BYTES: usize = 32 << 20;

type Tile = [[AtomicU64; 2]; TILE_CELLS];

pub(crate) struct CellMemo {
    across: usize,
    tiles: Vec<OnceLock<Box<Tile>>>,
    made: AtomicUsize,
}

impl CellMemo {
    pub fn new(size: Size) -> Self {
        let (across, down) = size.in_squares(TILE);
        Self {
            across,
            tiles: (0..across * down).map(|_| OnceLock::new()).collect(),
            made: 0.into(),
        }
    }

    /// `work_out` gives the same words each time for a spot, and neither of them is 0. So threads
    /// that meet here write the same thing, and a half-written entry reads as missing.
    #[inline(always)]
    pub fn get(&self, cell: LocalCell, work_out: impl FnOnce() -> [u64; 2]) -> [u64; 2] {
        let slot = &self.tiles[tile_of(cell, self.across)];
        if let Some(tile) = slot.get() {
            let [low, high] = &tile[index_in_tile(cell)];
            let words = [low.load(Relaxed), high.load(Relaxed)];
            if !words.contains(&0) {
                return words;
            }
        }
        self.keep(slot, cell, work_out())
    }

    #[cold]
    fn keep(&self, slot: &OnceLock<Box<Tile>>, cell: LocalCell, words: [u64; 2]) -> [u64; 2] {
        if slot.get().is_some() || self.made.load(Relaxed) * size_of::<Tile>() < MOST_BYTES {
            let tile = slot.get_or_init(|| {
                self.made.fetch_add(1, Relaxed);
                Box::new([const { [AtomicU64::new(0), AtomicU64::new(0)] }; _])
            });
            for (word, value) in tile[index_in_tile(cell)].iter().zip(words) {
                word.store(value, Relaxed);
            }
        }
        words
    }
}
