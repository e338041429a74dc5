//! How scripts name a cell, and how objects share the cells of a map or a world.

use fast_grid::compat::AStarGrid;
use fast_grid::{Place, World};
use godot::meta::Element;
use godot::prelude::*;

use crate::ffi::Plain;
use crate::support::shared::Shared;

/// The type by which scripts name a cell.
pub trait Id: Plain + Element + FromGodot + Default {
    const NAME: &str;

    fn place(self) -> Place;

    fn of(place: Place) -> Self;
}

impl Id for Vector2i {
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

impl Id for Vector3i {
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

/// Cells that may be edited at any time, and may outlive the object that they came from.
pub trait Live: Send + Sync {
    /// A snapshot.
    fn world(&self) -> World;

    /// A number that changes with each edit.
    fn stamp(&self) -> u64;
}

impl Live for Shared<AStarGrid> {
    #[inline]
    fn world(&self) -> World {
        self.snapshot().into()
    }

    #[inline]
    fn stamp(&self) -> u64 {
        self.edits()
    }
}
