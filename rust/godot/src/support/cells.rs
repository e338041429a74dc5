//! How scripts name a cell, and how objects share the cells of a map or a world.

use fast_grid::compat::AStarGrid;
use fast_grid::{Agent, Place, World};
use godot::meta::Element;
use godot::prelude::*;

use crate::ffi::Plain;
use crate::support::shared::Shared;

/// The type that scripts use for a cell: `Vector2i` on a map, and `Vector3i` in a world.
pub trait CellId: Plain + Element + FromGodot + Default {
    const NAME: &str;

    fn place(self) -> Place;

    fn of(place: Place) -> Self;
}

impl CellId for Vector2i {
    const NAME: &str = "Vector2i";

    #[inline]
    fn place(self) -> Place {
        Place::new(self.x, self.y, 0)
    }

    #[inline]
    fn of(place: Place) -> Self {
        Self::new(place.cell.x, place.cell.y)
    }
}

impl CellId for Vector3i {
    const NAME: &str = "Vector3i";

    #[inline]
    fn place(self) -> Place {
        Place::new(self.x, self.y, self.z)
    }

    #[inline]
    fn of(place: Place) -> Self {
        Self::new(place.cell.x, place.cell.y, place.floor)
    }
}

/// The current cells of a map or a world. Paths, searches and fields keep a reference to them, so
/// the cells can outlive the object that they came from.
pub trait CellSource: Send + Sync {
    /// Returns a snapshot of the cells.
    fn world(&self) -> World;

    /// Returns a number that changes with each edit.
    fn version(&self) -> u64;

    /// Counts a search toward the automatic bake of each map that has `auto_bake` on. Call this only
    /// for a search that ran on the caller's thread, because the order must not depend on timing.
    fn count_search(&self, agent: &Agent, work: u64);
}

impl CellSource for Shared<AStarGrid> {
    #[inline]
    fn world(&self) -> World {
        self.snapshot().into()
    }

    #[inline]
    fn version(&self) -> u64 {
        self.edits()
    }

    #[inline]
    fn count_search(&self, agent: &Agent, work: u64) {
        self.record_search(agent, work, false);
    }
}
