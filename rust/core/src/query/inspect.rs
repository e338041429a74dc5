//! A look inside a search.

use std::collections::HashSet;

use super::Search;
use crate::geometry::{Cell, Spot};

/// What a search knows of a cell that it has come to.
#[derive(Clone, Copy, Debug, PartialEq)]
#[non_exhaustive]
pub struct Visit {
    /// The cost of the best way to it so far.
    pub g: f64,
    /// The estimate of the way that is left.
    pub h: f64,
    /// Where that way came from. The start is its own parent.
    pub parent: Cell,
    /// Whether it is waiting in the queue.
    pub is_open: bool,
}

impl Search {
    /// What it knows of `cell`, if it has come to it.
    pub fn visit(&self, cell: Cell) -> Option<Visit> {
        let (state, kernel) = (self.map.state(), self.kernel()?);
        let spot = state.region.spot_of(cell).ok()?;
        let mark = kernel.mark(spot)?;
        let (h, parent) =
            (kernel.estimate(state, &self.trip, spot), kernel.parent(state, spot, Spot::default()));
        let parent = state.region.cell_at(parent.unwrap_or(spot));
        Some(Visit { g: mark.g, h, parent, is_open: mark.is_open })
    }

    /// The cell that it was asked to start from.
    pub fn start(&self) -> Cell {
        self.from
    }

    /// The cell that it last took from its queue.
    pub fn current_cell(&self) -> Option<Cell> {
        Some(self.map.region().cell_at(self.kernel()?.frontier().current?))
    }

    /// The open cells, in the order in which it would take them.
    pub fn open_cells(&self) -> Vec<Cell> {
        let Some(kernel) = self.kernel() else { return Vec::new() };
        let queued =
            kernel.frontier().queue.in_order().into_iter().map(|id| kernel.queued_spot(id));
        // Those that the queue has dropped as too dear come last.
        let spots = queued.chain(kernel.nearby_spots(self.map.state()));
        let mut listed = HashSet::new();
        self.marked(spots, true).filter(|&cell| listed.insert(cell)).collect()
    }

    /// The cells that it has gone on from.
    pub fn closed_cells(&self) -> Vec<Cell> {
        let spots = self.kernel().map(|kernel| kernel.nearby_spots(self.map.state()));
        self.marked(spots.into_iter().flatten(), false).collect()
    }

    fn marked(&self, spots: impl Iterator<Item = Spot>, open: bool) -> impl Iterator<Item = Cell> {
        let mark = |spot| self.kernel()?.mark(spot);
        let spots = spots.filter(move |&spot| mark(spot).is_some_and(|mark| mark.is_open == open));
        spots.map(|spot| self.map.region().cell_at(spot))
    }
}
