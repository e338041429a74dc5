//! `FastGridPath`: the answer to a query.

use std::sync::{Arc, Weak};

use fast_grid::compat::AStarGrid;
use fast_grid::{Path, PathStatus};
use godot::prelude::*;

use crate::convert::{self, id};
use crate::engine::{Api, Enum, Shortcut, impl_class};
use crate::shared::{Cells, Shared};

#[derive(GodotClass)]
#[class(base = RefCounted, init, tool)]
pub struct FastGridPath {
    shortcut: Shortcut,
    path: Path,
    cells: Weak<Shared<AStarGrid>>,
}

impl_class!(FastGridPath);

type This = FastGridPath;

impl FastGridPath {
    pub fn wrap(path: Path, cells: &Cells) -> Gd<Self> {
        Gd::from_object(Self { shortcut: Shortcut::default(), path, cells: Arc::downgrade(cells) })
    }

    fn turns(&self) -> impl ExactSizeIterator<Item = fast_grid::Cell> {
        self.path.turning_cells().iter().copied()
    }
}

pub fn register() {
    let api = Api::<This>::new();
    api.enumeration::<PathStatus>();
    api.read_only("status", "get_status()", |this: &This| {
        Enum::<This, _>::from(this.path.status())
    });
    api.read_only("cost", "get_cost()", |this: &This| this.path.cost());
    api.getter("is_found()", |this: &This| this.path.status() == PathStatus::Found);
    api.getter("is_partial()", |this: &This| this.path.status() == PathStatus::Partial);
    api.getter("get_goal()", |this: &This| id(this.path.goal().unwrap_or_default()));
    api.getter("get_cell_count()", |this: &This| this.path.cells().len() as i64);
    api.getter("get_cells()", |this: &This| convert::ids(this.path.cells()));
    api.getter("get_points()", |this: &This| {
        convert::points(this.path.cells(), this.path.layout())
    });
    api.getter("get_turning_cells()", |this: &This| convert::ids(this.turns()));
    api.getter("get_turning_points()", |this: &This| {
        convert::points(this.turns(), this.path.layout())
    });
    api.getter("is_stale()", |this: &This| {
        this.cells.upgrade().is_some_and(|cells| this.path.is_stale(&cells.snapshot()))
    });
}
