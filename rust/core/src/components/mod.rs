//! The connected components of a grid.
//!
//! Each chunk of 64 by 64 cells labels its own components, and union-find joins labels that touch
//! across chunks. After an edit, a repair labels only the changed chunks again, and then repeats
//! all the joins.
//!
//! [`Components`] serves square cells whose steps depend only on which cells are blocked.
//! [`StepComponents`] serves every other floor, and [`ComponentGraph`] adds links and one-way steps.

mod cache;
mod chunk;
mod floor;
mod graph;
mod repair;
mod steps;
pub(crate) mod union_find;

use std::sync::Arc;
use std::sync::atomic::{AtomicU64, Ordering::Relaxed};

pub(crate) use cache::ComponentCache;
use chunk::{CHUNK, Chunk};
pub(crate) use floor::FloorComponents;
pub(crate) use graph::{ComponentGraph, ComponentGraphCache, Reached, Traversal};
pub(crate) use steps::{StepComponents, StepRepair, TileSteps};

use crate::geometry::{LocalCell, Size};

/// The id of a connected component. Two cells have the same id when a path joins them.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub(crate) struct Component(u32);

/// A number that tells one set of components from all others.
fn new_id() -> u64 {
    static UNUSED: AtomicU64 = AtomicU64::new(0);
    UNUSED.fetch_add(1, Relaxed)
}

#[derive(Default)]
pub(crate) struct Components {
    id: u64,
    size: Size,
    bands: Vec<Band>,
    /// For each chunk, row by row, the index of its first label in `roots`.
    firsts: Vec<u32>,
    /// For each label, the lowest label of its component.
    roots: Vec<u32>,
}

/// A row of chunks, with the stamp of the cells that it was made from.
#[derive(Clone)]
struct Band {
    stamp: u64,
    chunks: Arc<[Arc<Chunk>]>,
}

impl Components {
    /// The component of an open cell.
    #[inline]
    pub fn component_of(&self, cell: LocalCell) -> Component {
        let (x, y) = (cell.x as usize, cell.y as usize);
        let (chunk, first) = self.chunk(x / CHUNK, y / CHUNK);
        Component(self.roots[(first + chunk.label(x % CHUNK, y % CHUNK)) as usize])
    }

    /// The cells of the wanted components in row `y`, from column `64 * index`.
    pub fn word(&self, y: i32, index: usize, is_wanted: impl Fn(Component) -> bool) -> u64 {
        let (chunk, first) = self.chunk(index, y as usize / CHUNK);
        let runs = chunk.runs(y as usize % CHUNK);
        runs.filter(|(_, label)| is_wanted(Component(self.roots[(first + label) as usize])))
            .fold(0, |word, (run, _)| word | run)
    }

    #[inline]
    fn chunk(&self, column: usize, row: usize) -> (&Chunk, u32) {
        let chunks = &self.bands[row].chunks;
        (&chunks[column], self.firsts[row * chunks.len() + column])
    }
}
