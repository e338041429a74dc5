//! Lower bounds on the cost between two cells of one floor, from its baked landmarks.
//!
//! A rule or an edit that removes steps or raises costs leaves baked distances valid as lower bounds.
//! Edits that make the map cheaper are listed as [`Shortcuts`], which a heuristic must allow for.

use std::sync::Arc;

use super::landmarks::{LANDMARKS, widest_gap};
use super::shortcuts::Shortcuts;
use super::subgoals::SubgoalRows;
use super::{BakedData, JumpTable, Tables};
use crate::geometry::{Lattice, LocalCell};
use crate::grid::Plane;
use crate::movement::GridGraph;

/// A cell's distances from the landmarks.
#[derive(Clone, Copy)]
pub(crate) struct Row {
    steps: [u16; LANDMARKS],
    /// The cell's baked weight. `cell_graph.rs` explains why that counts.
    weight: f32,
}

pub(crate) struct LowerBounds {
    tables: Tables,
    pub shortcuts: Arc<Shortcuts>,
    quantum: f64,
    /// What is taken off each bound, to make up for rounding.
    pub error: f64,
    is_weighted: bool,
}

impl Tables {
    pub(super) fn subgoal_rows(&self) -> Option<SubgoalRows<'_>> {
        match self.data() {
            BakedData::Graph(graph) => Some(graph.rows()),
            BakedData::Subgoals(landmarks) => Some(landmarks.rows()),
            _ => None,
        }
    }

    /// Whether the data was baked for this shape of map.
    pub(crate) fn fits(&self, graph: GridGraph, lattice: &Lattice) -> bool {
        let own = &self.0.lattice;
        self.has_steps_of(graph)
            && (own.size, own.wraps, own.offsets) == (lattice.size, lattice.wraps, lattice.offsets)
    }
}

impl LowerBounds {
    /// Returns `None` if the data has no landmarks that serve, or the map has changed too much.
    pub fn new(
        tables: &Tables,
        graph: GridGraph,
        lattice: &Lattice,
        marks: &Plane<u32>,
    ) -> Option<Self> {
        tables.fits(graph, lattice).then_some(())?;
        let (quantum, error, is_weighted) = match tables.data() {
            BakedData::Cells(table, error) => (table.quantum, *error, !tables.grid().is_uniform()),
            // A distance is rounded down up to four times on its way from the hierarchy to a cell.
            _ => tables.subgoal_rows().map(|rows| (rows.quantum(), 4.0 * rows.quantum(), false))?,
        };
        let shortcuts = tables.shortcuts(graph.grid, marks)?;
        Some(Self { tables: tables.clone(), shortcuts, quantum, error, is_weighted })
    }

    /// The subgoal graph's data, with the grid that it was built from, on which every weight is 1.
    pub fn subgoal_grid(&self) -> Option<(&Tables, GridGraph<'_>)> {
        Some((&self.tables, self.tables.subgoal_rows()?.grid_graph()))
    }

    /// The ends of straight scans, if the map's blocked cells are as they were baked.
    pub fn jump_table(&self) -> Option<&JumpTable> {
        let BakedData::Subgoals(landmarks) = self.tables.data() else { return None };
        landmarks.branches.as_ref().filter(|_| self.shortcuts.has_baked_walls)
    }

    /// The row of a cell, or `None` if the cell was blocked when the map was baked. A row that must
    /// be worked out is kept if `is_shared`.
    #[inline(always)]
    pub fn row(&self, cell: LocalCell, is_shared: bool) -> Option<Row> {
        let (grid, plain) = (self.tables.grid(), |steps| Row { steps, weight: 0.0 });
        let is_open = || !grid.blocked().get(cell);
        let BakedData::Cells(table, _) = self.tables.data() else {
            let rows = self.tables.subgoal_rows()?;
            let work_out = || {
                is_open().then(|| if is_shared { rows.cached(cell) } else { rows.work_out(cell) })
            };
            return rows.stored(cell).or_else(work_out).map(plain);
        };
        let steps = *table.row((cell.y * grid.size().width + cell.x) as usize);
        let weight = if self.is_weighted { grid.weights().get(cell) } else { 0.0 };
        is_open().then_some(Row { steps, weight })
    }

    /// A lower bound on the cost from one cell to another, as the map was baked. It may be negative.
    #[inline(always)]
    pub fn between(&self, from: &Row, to: &Row) -> f64 {
        let ends = (f64::from(to.weight) - f64::from(from.weight)) / 2.0;
        f64::from(widest_gap(&from.steps, &to.steps, &to.steps)) * self.quantum - self.error + ends
    }
}
