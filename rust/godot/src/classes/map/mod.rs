//! `FastGridMap`: cells and rules of movement. Every query starts here.

mod baking;
mod cells;
mod image;
mod rules;
mod storage;
mod text;

use fast_grid::compat::AStarGrid;
use fast_grid::{CellShape, DiagonalMode, Layout, Link, Links, Map};
use godot::prelude::*;
use parking_lot::Mutex;

use crate::classes::common::space::Space;
use crate::classes::field::FastGridField;
use crate::classes::path::FastGridPath;
use crate::classes::search::FastGridSearch;
use crate::ffi::{self, Api, ScriptEnum, Shortcut, Usage, impl_class};
use crate::support::convert::{self, region};
use crate::support::error::Result;
use crate::support::shared::{Cells, Shared, Unread};

#[derive(GodotClass)]
#[class(base = Resource, init, tool)]
pub struct FastGridMap {
    base: Base<Resource>,
    shortcut: Shortcut,
    cells: Cells,
    baking: Mutex<Vec<baking::Baking>>,
    unread: Unread,
}

impl_class!(FastGridMap);

#[godot_api]
impl FastGridMap {
    #[signal]
    fn bake_progressed(fraction: f64);

    #[signal]
    fn bake_finished();
}

type This = FastGridMap;
type Enum<E> = ffi::Enum<This, E>;

pub fn register() {
    let api = Api::<This>::new();
    api.enumeration::<DiagonalMode>();
    api.enumeration::<CellShape>();
    // The inspector shows these, but they are stored within `data`.
    let shown = api.with_usage(Usage::EDITOR);
    shown.property(
        "region",
        ("set_region(region)", |this: &This, rect| {
            this.reshape(|map| map.set_region(region(rect)))
        }),
        ("get_region()", |this: &This| convert::rect(this.read(Map::region))),
    );
    shown.property(
        "offset",
        ("set_offset(offset)", |this: &This, offset: Vector2| {
            this.lay_out(|layout| layout.offset = offset.to_array())
        }),
        ("get_offset()", |this: &This| Vector2::from_array(this.read(Map::layout).offset)),
    );
    shown.property(
        "cell_size",
        ("set_cell_size(cell_size)", |this: &This, size: Vector2| {
            this.lay_out(|layout| layout.cell_size = size.to_array())
        }),
        ("get_cell_size()", |this: &This| Vector2::from_array(this.read(Map::layout).cell_size)),
    );
    choice(&shown, ["cell_shape", "set_cell_shape(cell_shape)", "get_cell_shape()"], |layout| {
        &mut layout.shape
    });
    choice(&shown, ["tile_shape", "set_tile_shape(shape)", "get_tile_shape()"], |layout| {
        &mut layout.tiling.shape
    });
    choice(&shown, ["tile_layout", "set_tile_layout(layout)", "get_tile_layout()"], |layout| {
        &mut layout.tiling.layout
    });
    choice(
        &shown,
        ["tile_offset_axis", "set_tile_offset_axis(axis)", "get_tile_offset_axis()"],
        |layout| &mut layout.tiling.offset_axis,
    );
    shown.property(
        "diagonal_mode",
        ("set_diagonal_mode(mode)", This::set_diagonal_mode),
        ("get_diagonal_mode()", |this: &This| Enum::from(this.read(Map::diagonal_mode))),
    );
    let wraps = [
        ["wrap_x", "set_wrap_x(enabled)", "get_wrap_x()"],
        ["wrap_y", "set_wrap_y(enabled)", "get_wrap_y()"],
    ];
    for (axis, [name, setter, getter]) in wraps.into_iter().enumerate() {
        let set = move |this: &This, enabled| {
            this.reshape(|map| {
                map.set_wraps(
                    [0, 1].map(|own| if own == axis { enabled } else { map.wraps()[own] }),
                )
            })
        };
        shown.property(
            name,
            (setter, set),
            (getter, move |this: &This| this.read(Map::wraps)[axis]),
        );
    }
    cells::register(&api);
    image::register(&api);
    text::register();
    rules::register(&api);
    crate::classes::common::links::register(&api);
    crate::classes::common::queries::register(&api);
    baking::register(&api);
    storage::register(&api);
}

/// A property for an enum within the layout.
fn choice<E: ScriptEnum>(
    api: &Api<This>,
    [name, setter, getter]: [&'static str; 3],
    field: fn(&mut Layout) -> &mut E,
) {
    let set = move |this: &This, value: Enum<E>| {
        value
            .get()
            .map_err(Into::into)
            .and_then(|value| this.lay_out(|layout| *field(layout) = value))
    };
    api.property(
        name,
        (setter, set),
        (getter, move |this: &This| Enum::from(*field(&mut this.read(Map::layout)))),
    );
}

impl Space for FastGridMap {
    type Id = Vector2i;
    type Live = Shared<AStarGrid>;
    type Path = FastGridPath;
    type Search = FastGridSearch;
    type Field = FastGridField;

    #[inline]
    fn live(&self) -> &Cells {
        &self.cells
    }

    fn links(&self) -> Links {
        self.read(|map| map.links().clone())
    }

    fn edit_links<R>(&self, edit: impl FnOnce(&mut Links) -> R) -> R {
        self.edit(|map| edit(map.links_mut()))
    }

    fn add_link(&self, link: Link) -> fast_grid::Result<i64> {
        self.edit(|map| map.add_link(link))
    }
}

impl FastGridMap {
    /// A map on cells that something else has too.
    pub fn sharing(cells: Cells) -> Gd<Self> {
        Gd::from_init_fn(|base| Self {
            base,
            shortcut: Shortcut::default(),
            cells,
            baking: Mutex::default(),
            unread: Unread::default(),
        })
    }

    pub fn of(map: Map) -> Gd<Self> {
        let cells = Cells::default();
        cells.edit(|grid| *grid.map_mut() = map);
        Self::sharing(cells)
    }

    #[inline]
    fn read<R>(&self, read: impl FnOnce(&Map) -> R) -> R {
        self.cells.read(|grid| read(grid.map()))
    }

    #[inline]
    fn edit<R>(&self, edit: impl FnOnce(&mut Map) -> R) -> R {
        self.cells.edit(|grid| edit(grid.map_mut()))
    }

    /// An edit that is announced by the `changed` signal.
    fn reshape(&self, edit: impl FnOnce(&mut Map) -> fast_grid::Result<()>) -> Result<()> {
        self.edit(edit)?;
        self.to_gd().emit_changed();
        Ok(())
    }

    fn lay_out(&self, change: impl FnOnce(&mut Layout)) -> Result<()> {
        self.reshape(|map| {
            let mut layout = map.layout();
            change(&mut layout);
            map.set_layout(layout)
        })
    }

    fn set_diagonal_mode(&self, mode: Enum<DiagonalMode>) -> Result<()> {
        let mode = mode.get()?;
        self.reshape(|map| {
            map.set_diagonal_mode(mode);
            Ok(())
        })
    }
}
