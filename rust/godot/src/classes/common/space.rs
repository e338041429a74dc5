//! What a map and a world have in common, so that each query is bound once.

use std::sync::Arc;

use fast_grid::{Link, Links, World};

use crate::classes::field::FieldClass;
use crate::classes::path::PathClass;
use crate::classes::search::SearchClass;
use crate::ffi::Class;
use crate::support::cells::{Id, Live};

/// `FastGridMap` or `FastGridWorld`.
pub trait Space: Class {
    type Id: Id;
    type Live: Live + 'static;
    type Path: PathClass<Id = Self::Id>;
    type Search: SearchClass<Path = Self::Path>;
    type Field: FieldClass;

    fn live(&self) -> &Arc<Self::Live>;

    fn links(&self) -> Links;

    fn edit_links<R>(&self, edit: impl FnOnce(&mut Links) -> R) -> R;

    fn add_link(&self, link: Link) -> fast_grid::Result<i64>;

    #[inline]
    fn world(&self) -> World {
        self.live().world()
    }
}
