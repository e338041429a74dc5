//! Runs a query, with the script's `_compute_cost` and `_estimate_cost` if it has them.

use fast_grid::compat::{AStarGrid, Overrides};
use fast_grid::{Cell, Layout};

use super::{GridState, PathMode};
use crate::ffi::ScriptMethod;
use crate::support::convert::id;
use crate::support::error::Result;
use crate::support::shared::Shared;

impl GridState {
    /// Returns the path, and the layout that the grid had when the search began.
    pub(super) fn find_path(
        &self,
        from: Cell,
        to: Cell,
        partial: bool,
    ) -> Result<(Vec<Cell>, Layout)> {
        let (grid, seen) = self.grid.read(|grid| (grid.clone(), self.grid.edits()));
        let cells = match ScriptMethod::find(self.object, &self.override_names) {
            [None, None] if self.path_mode() == PathMode::EqualCost => {
                let (cells, tables) = grid.find_cheapest_path(from, to, partial)?;
                if let Some(tables) = tables {
                    self.grid.edit(|grid| grid.map_mut().use_tables(tables));
                }
                Ok(cells)
            }
            [None, None] => grid.find_path(from, to, partial),
            [compute, estimate] => grid.find_path_with(
                &mut ScriptOverrides { compute, estimate, shared: &self.grid, seen },
                from,
                to,
                partial,
            ),
        };
        Ok((cells?, grid.layout()))
    }
}

struct ScriptOverrides<'a> {
    compute: Option<ScriptMethod<'a>>,
    estimate: Option<ScriptMethod<'a>>,
    shared: &'a Shared<AStarGrid>,
    /// The number of edits to the grid when the search last took a snapshot of it.
    seen: u64,
}

impl Overrides for ScriptOverrides<'_> {
    #[inline]
    fn compute_cost(&mut self, from: Cell, to: Cell) -> Option<f32> {
        self.compute.as_ref()?.call(id(from), id(to))
    }

    #[inline]
    fn estimate_cost(&mut self, from: Cell, end: Cell) -> Option<f32> {
        self.estimate.as_ref()?.call(id(from), id(end))
    }

    #[inline]
    fn changed_grid(&mut self) -> Option<AStarGrid> {
        (self.shared.edits() != self.seen).then(|| {
            self.shared.read(|grid| {
                self.seen = self.shared.edits();
                grid.clone()
            })
        })
    }
}
