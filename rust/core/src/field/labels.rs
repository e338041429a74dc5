//! The labels of a flood: a cost for each cell that it has reached. With a turn cost, a cell has
//! eight labels, called lanes, one for each direction of movement.

use parking_lot::Mutex;

use crate::geometry::LocalPlace;
use crate::graph::AgentGraph;
use crate::grid::TILE_CELLS;
use crate::scratch::PlaceTable;
use crate::{Error, Result};

pub(super) const FAR: f64 = f64::INFINITY;

type Page = Box<[f64; TILE_CELLS]>;

/// Pages from dropped fields, kept for reuse. Touching fresh memory takes longer than flooding it.
static SPARE: Mutex<Vec<Page>> = Mutex::new(Vec::new());
const MAX_SPARE: usize = (64 << 20) / (TILE_CELLS * size_of::<f64>());

#[derive(Default)]
pub(super) struct Labels {
    pub places: PlaceTable,
    /// This is 3 if a cell has eight lanes, and otherwise 0.
    pub lane_bits: u32,
    pages: Vec<Page>,
}

impl Drop for Labels {
    fn drop(&mut self) {
        if !self.pages.is_empty() {
            let mut spare = SPARE.lock();
            let room = MAX_SPARE - spare.len();
            spare.extend(self.pages.drain(self.pages.len().saturating_sub(room)..));
        }
    }
}

impl Labels {
    pub fn new(graph: &AgentGraph, lane_bits: u32) -> Result<Self> {
        let mut places = PlaceTable::default();
        places.reset(graph.sizes()).map(|()| Self { places, lane_bits, pages: Vec::new() })
    }

    /// The number of a cell, whose tile is added if need be.
    #[inline(always)]
    pub fn add(&mut self, place: LocalPlace) -> Result<usize> {
        self.places.find(place).map_or_else(|| self.add_tile(place), Ok)
    }

    #[cold]
    fn add_tile(&mut self, place: LocalPlace) -> Result<usize> {
        // A queue's id holds a cell's number and a direction.
        u32::try_from((self.cell_count() + TILE_CELLS) << 3).map_err(|_| Error::OutOfMemory)?;
        while self.pages.len() < (self.tile_count() + 1) << self.lane_bits {
            let spare = SPARE.lock().pop();
            let mut page =
                spare.map_or_else(bytemuck::try_zeroed_box, Ok).map_err(|()| Error::OutOfMemory)?;
            page.fill(FAR);
            self.pages.push(page);
        }
        Ok(self.places.add(place))
    }

    pub fn tile_count(&self) -> usize {
        self.places.corners().len()
    }

    pub fn cell_count(&self) -> usize {
        self.tile_count() * TILE_CELLS
    }

    /// The labels of the tile that holds a cell. This is valid only if cells have a single lane.
    #[inline(always)]
    pub fn page(&self, cell: usize) -> &[f64; TILE_CELLS] {
        &self.pages[cell / TILE_CELLS]
    }

    #[inline(always)]
    pub fn page_mut(&mut self, cell: usize) -> &mut [f64; TILE_CELLS] {
        &mut self.pages[cell / TILE_CELLS]
    }

    #[inline(always)]
    pub fn lanes(&self, cell: usize) -> &[f64] {
        let node = cell << self.lane_bits;
        &self.pages[node / TILE_CELLS][node % TILE_CELLS..][..1 << self.lane_bits]
    }

    #[inline(always)]
    pub fn lanes_mut(&mut self, cell: usize) -> &mut [f64] {
        let node = cell << self.lane_bits;
        &mut self.pages[node / TILE_CELLS][node % TILE_CELLS..][..1 << self.lane_bits]
    }

    /// The labels of a place, which are empty if its tile has not been reached.
    #[inline(always)]
    pub fn lanes_at(&self, place: LocalPlace) -> &[f64] {
        self.places.find(place).map_or(&[], |cell| self.lanes(cell))
    }

    /// The cost of a cell's cheapest lane.
    #[inline(always)]
    pub fn least(&self, cell: usize) -> f64 {
        match self.lane_bits {
            0 => self.page(cell)[cell % TILE_CELLS],
            _ => self.lanes(cell).iter().copied().fold(FAR, f64::min),
        }
    }

    #[inline(always)]
    pub fn get(&self, place: LocalPlace) -> f64 {
        self.places.find(place).map_or(FAR, |cell| self.least(cell))
    }

    /// The number and cost of each labelled cell of one tile.
    #[inline]
    pub fn in_tile(&self, tile: usize) -> impl Iterator<Item = (usize, f64)> {
        (tile * TILE_CELLS..(tile + 1) * TILE_CELLS)
            .map(|cell| (cell, self.least(cell)))
            .filter(|&(_, cost)| cost < FAR)
    }

    pub fn bytes(&self) -> usize {
        self.places.bytes() + self.pages.len() * size_of::<[f64; TILE_CELLS]>()
    }
}
