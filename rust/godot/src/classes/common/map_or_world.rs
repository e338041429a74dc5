//! What a map and a world have in common, so that each query is written once for both.

use std::sync::Arc;

use fast_grid::{Link, Links, World};
use godot::classes::RefCounted;

use super::baking::Bakes;
use super::map_baking::MapBakes;
use crate::classes::field::FieldState;
use crate::classes::path::PathClass;
use crate::classes::search::SearchState;
use crate::ffi::Class;
use crate::support::cells::{CellId, CellSource};
use crate::support::shared::SharedCells;

/// The state of a `FastGridMap` or of a `FastGridWorld`, with the classes that its queries return.
pub trait MapOrWorld: Sized + 'static {
    type Class: Class<State = Self>;
    type CellId: CellId;
    type CellSource: CellSource + 'static;
    type Path: PathClass<CellId = Self::CellId>;
    type Search: Class<Base = RefCounted, State = SearchState<Self::Path>>;
    type Field: Class<Base = RefCounted, State = FieldState>;

    const IS_WORLD: bool;

    fn source(&self) -> &Arc<Self::CellSource>;

    /// Returns the cells of the map, or of each different map among the floors.
    fn maps(&self) -> Vec<SharedCells>;

    fn pending_bakes(&self) -> &Bakes<MapBakes>;

    fn links(&self) -> Links;

    fn edit_links<R>(&self, edit: impl FnOnce(&mut Links) -> R) -> R;

    fn add_link(&self, link: Link) -> fast_grid::Result<i64>;

    #[inline]
    fn world(&self) -> World {
        self.source().world()
    }
}
