//! A look inside a search.

use std::collections::HashSet;

use super::Search;
use crate::geometry::{Cell, Place};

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
    /// The floor of that.
    pub parent_floor: i32,
    /// Whether it is waiting in the queue.
    pub is_open: bool,
}

pub(super) trait Inspect {
    fn visit(&self, place: Place) -> Option<Visit>;

    /// Whether a place is open, if the search has come to it.
    fn is_open(&self, place: Place) -> Option<bool>;

    fn current(&self) -> Option<Place>;

    /// The entries of the queue, in the order in which they would come out.
    fn queued(&self) -> Vec<Place>;

    /// Each place that it has come to, once, and maybe others.
    fn nearby(&self) -> Vec<Place>;
}

impl Search {
    /// What it knows of `cell`, if it has come to it.
    pub fn visit(&self, cell: Cell) -> Option<Visit> {
        self.visit_place(cell.into())
    }

    /// The same, across floors.
    pub fn visit_place(&self, place: Place) -> Option<Visit> {
        self.machine()?.visit(place)
    }

    /// The cell that it was asked to start from.
    pub fn start(&self) -> Cell {
        self.from.cell
    }

    /// The cell that it last took from its queue.
    pub fn current_cell(&self) -> Option<Cell> {
        Some(self.machine()?.current()?.cell)
    }

    /// The place that it last took from its queue, or else the start.
    #[doc(hidden)]
    pub fn current_place(&self) -> Place {
        self.machine().and_then(|machine| machine.current()).unwrap_or(self.from)
    }

    /// The open cells, in the order in which it would take them.
    pub fn open_cells(&self) -> Vec<Cell> {
        self.open_places().into_iter().map(|place| place.cell).collect()
    }

    /// The same, across floors.
    pub fn open_places(&self) -> Vec<Place> {
        let Some(machine) = self.machine() else { return Vec::new() };
        // Those that the queue has dropped as too dear come last.
        let (mut places, mut listed) =
            ([machine.queued(), machine.nearby()].concat(), HashSet::new());
        places.retain(|&place| machine.is_open(place) == Some(true) && listed.insert(place));
        places
    }

    /// The cells that it has gone on from.
    pub fn closed_cells(&self) -> Vec<Cell> {
        self.closed_places().into_iter().map(|place| place.cell).collect()
    }

    /// The same, across floors.
    pub fn closed_places(&self) -> Vec<Place> {
        let Some(machine) = self.machine() else { return Vec::new() };
        machine
            .nearby()
            .into_iter()
            .filter(|&place| machine.is_open(place) == Some(false))
            .collect()
    }
}
