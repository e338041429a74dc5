//! Runs a query, with the script's `_compute_cost` and `_estimate_cost` if it has them.

use fast_grid::compat::{AStarGrid, Overrides};
use fast_grid::{Cell, Layout};
use godot::prelude::*;

use super::{FastAStarGrid2D, PathMode};
use crate::ffi::ScriptMethod;
use crate::support::convert::id;
use crate::support::error::Result;
use crate::support::shared::Shared;

/// Made once for each grid, since making a name costs as much as a short query.
pub struct HookNames([StringName; 2]);

impl Default for HookNames {
    fn default() -> Self {
        Self(["_compute_cost", "_estimate_cost"].map(StringName::from))
    }
}

impl FastAStarGrid2D {
    /// The path, with the layout that the grid had when the search began.
    pub(super) fn find_path(
        &self,
        from: Cell,
        to: Cell,
        partial: bool,
    ) -> Result<(Vec<Cell>, Layout)> {
        let (grid, seen) = self.grid.read(|grid| (grid.clone(), self.grid.edits()));
        let cells =
            match self.hook_names.0.each_ref().map(|name| ScriptMethod::find(&self.base, name)) {
                [None, None] if self.path_mode() == PathMode::EqualCost => {
                    let (cells, tables) = grid.find_cheapest_path(from, to, partial)?;
                    if let Some(tables) = tables {
                        self.grid.edit(|grid| grid.map_mut().use_tables(tables));
                    }
                    Ok(cells)
                }
                [None, None] => grid.find_path(from, to, partial),
                [compute, estimate] => {
                    // An override may drop the script's last reference to the grid.
                    let _alive = self.to_gd();
                    grid.find_path_with(
                        &mut Script { compute, estimate, live: &self.grid, seen },
                        from,
                        to,
                        partial,
                    )
                }
            };
        Ok((cells?, grid.layout()))
    }
}

struct Script<'a> {
    compute: Option<ScriptMethod<'a>>,
    estimate: Option<ScriptMethod<'a>>,
    live: &'a Shared<AStarGrid>,
    /// The count of edits when the search last took the grid.
    seen: u64,
}

impl Overrides for Script<'_> {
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
        (self.live.edits() != self.seen).then(|| {
            self.live.read(|grid| {
                self.seen = self.live.edits();
                grid.clone()
            })
        })
    }
}
