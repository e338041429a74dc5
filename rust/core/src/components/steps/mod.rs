//! The connected components of one floor, under any rules for steps and on any tiling.
//!
//! A component is a set of cells that two-way steps join. A stop cell is a component of its own. The
//! remaining steps are kept as one-way edges between components.

mod repair;
mod tile;

use std::sync::Arc;

pub(crate) use repair::StepRepair;
pub(crate) use tile::TileSteps;
use tile::{LabelledTile, has_cell};

use super::Component;
use crate::geometry::{LocalCell, Size};
use crate::grid::{TILE, tile_of};

#[derive(Default)]
pub(crate) struct StepComponents {
    pub(super) id: u64,
    size: Size,
    across: usize,
    tiles: Vec<Arc<LabelledTile>>,
    /// For each tile, the steps out of its cells that its labels do not account for.
    edges: Vec<Arc<[Edge]>>,
    /// For each tile, the index of its first label in `roots`.
    firsts: Vec<u32>,
    /// For each label, the lowest label of its component.
    pub(super) roots: Vec<u32>,
    /// The labels at the start and the end of each one-way edge.
    pub(super) one_way: Vec<[u32; 2]>,
    pub bytes: usize,
}

/// A step from a label of one tile to a label of the same tile or another.
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
struct Edge {
    from: u16,
    to_tile: u32,
    to: u16,
    is_two_way: bool,
}

impl StepComponents {
    /// The component of a cell, unless the cell is blocked.
    #[inline]
    pub(super) fn component_of(&self, cell: LocalCell) -> Option<Component> {
        let index = tile_of(cell, self.across);
        let tile = &self.tiles[index];
        has_cell(&tile.steps.open, cell).then(|| self.component(index, tile.label(cell)))
    }

    #[inline]
    pub(super) fn is_passable(&self, cell: LocalCell) -> bool {
        has_cell(&self.tiles[tile_of(cell, self.across)].steps.passable, cell)
    }

    /// The cells of the wanted components in row `y`, from column `64 * index`.
    pub(super) fn word(&self, y: i32, index: usize, is_wanted: impl Fn(Component) -> bool) -> u64 {
        let halves = (2 * index..self.across).take(2).map(|column| {
            let tile = y as usize / TILE * self.across + column;
            let is_wanted = |label| is_wanted(self.component(tile, label));
            u64::from(self.tiles[tile].word(y as usize % TILE, is_wanted)) << (column % 2 * TILE)
        });
        halves.sum()
    }

    #[inline]
    fn component(&self, tile: usize, label: u16) -> Component {
        Component(self.roots[self.firsts[tile] as usize + usize::from(label)])
    }
}
