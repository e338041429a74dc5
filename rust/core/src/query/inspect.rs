//! Inspection of a search: its open list, its closed cells and their costs.

use std::collections::HashSet;

use super::Search;
use crate::geometry::{Cell, LocalCell, LocalPlace, Place};
use crate::kernel::{AnyKernel, Problem};

/// What a search knows of a cell that it has reached.
#[derive(Clone, Copy, Debug, PartialEq)]
#[non_exhaustive]
pub struct Visit {
    /// The cost of the best route to the cell so far.
    pub g: f64,
    /// The heuristic, which is a lower bound on the remaining cost.
    pub h: f64,
    /// The previous node on that route. The start is its own parent.
    pub parent: Cell,
    /// The floor of the parent.
    pub parent_floor: i32,
    /// Whether the cell is in the open list.
    pub is_open: bool,
}

impl Search {
    fn inside(&self) -> Option<(&Problem, &AnyKernel)> {
        self.driver.as_ref().and_then(|driver| Some((&driver.problem, driver.kernel.as_ref()?)))
    }

    /// Lists each open place once, in queue order, or each closed place if `is_open` is false.
    fn list(&self, is_open: bool) -> Vec<Place> {
        let Some((problem, kernel)) = self.inside() else { return Vec::new() };
        let queued = if is_open { kernel.frontier().queue.in_order() } else { Vec::new() };
        let touched = (0..).map_while(|part| kernel.touched(problem, part)).flatten();
        let mut listed = HashSet::new();
        let is_wanted = |&place: &LocalPlace| {
            kernel.reached(place).is_some_and(|node| node.is_open == is_open)
                && (!is_open || listed.insert(place))
        };
        let places = queued.into_iter().map(|id| kernel.place_of(id)).chain(touched);
        places.filter(is_wanted).map(|place| problem.graph.place(place)).collect()
    }

    fn current(&self) -> Option<Place> {
        self.inside()
            .and_then(|(problem, kernel)| Some(problem.graph.place(kernel.frontier().current?)))
    }

    /// What the search knows of `cell`, if it has reached that cell.
    pub fn visit(&self, cell: Cell) -> Option<Visit> {
        self.visit_place(cell.into())
    }

    /// Like [`visit`](Self::visit), for a cell on any floor.
    pub fn visit_place(&self, place: Place) -> Option<Visit> {
        let (problem, kernel) = self.inside()?;
        let local = problem.graph.locate(place)?;
        let (node, h) = (kernel.reached(local)?, kernel.heuristic(problem, local));
        let parent = kernel.parent(problem, local, LocalCell::default());
        let Place { cell, floor } = parent.map_or(place, |parent| problem.graph.place(parent));
        Some(Visit { g: node.cost, h, parent: cell, parent_floor: floor, is_open: node.is_open })
    }

    /// The cell that the search was asked to start from.
    pub fn start(&self) -> Cell {
        self.from.cell
    }

    /// The cell that was last taken from the open list.
    pub fn current_cell(&self) -> Option<Cell> {
        Some(self.current()?.cell)
    }

    /// The place that was last taken from the open list, or else the start.
    #[doc(hidden)]
    pub fn current_place(&self) -> Place {
        self.current().unwrap_or(self.from)
    }

    /// The open cells, in the order in which the search would take them.
    pub fn open_cells(&self) -> Vec<Cell> {
        self.open_places().into_iter().map(|place| place.cell).collect()
    }

    /// The open places of all floors, in the order in which the search would take them.
    pub fn open_places(&self) -> Vec<Place> {
        self.list(true)
    }

    /// The cells that the search has expanded.
    pub fn closed_cells(&self) -> Vec<Cell> {
        self.closed_places().into_iter().map(|place| place.cell).collect()
    }

    /// The places of all floors that the search has expanded.
    pub fn closed_places(&self) -> Vec<Place> {
        self.list(false)
    }
}
