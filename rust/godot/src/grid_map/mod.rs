//! `FastGridMap`: cells and rules of movement. Every query starts here.

mod baking;
mod cells;
mod queries;
mod storage;

use fast_grid::{CellShape, DiagonalMode, Layout, Map};
use godot::prelude::*;
use parking_lot::Mutex;

use crate::convert::{self, region};
use crate::engine::{self, Api, Shortcut, Usage, impl_class};
use crate::error::Result;
use crate::shared::Cells;

#[derive(GodotClass)]
#[class(base = Resource, init, tool)]
pub struct FastGridMap {
    base: Base<Resource>,
    shortcut: Shortcut,
    cells: Cells,
    baking: Mutex<Option<baking::Baking>>,
    /// Stored bytes that could not be read. See `storage`.
    unread: Mutex<Option<Vec<u8>>>,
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
type Enum<E> = engine::Enum<This, E>;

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
    shown.property(
        "cell_shape",
        ("set_cell_shape(cell_shape)", |this: &This, shape: Enum<CellShape>| {
            shape.get().and_then(|shape| this.lay_out(|layout| layout.shape = shape))
        }),
        ("get_cell_shape()", |this: &This| Enum::from(this.read(Map::layout).shape)),
    );
    shown.property(
        "diagonal_mode",
        ("set_diagonal_mode(mode)", This::set_diagonal_mode),
        ("get_diagonal_mode()", |this: &This| Enum::from(this.read(Map::diagonal_mode))),
    );
    cells::register(&api);
    queries::register(&api);
    baking::register(&api);
    storage::register(&api);
}

impl FastGridMap {
    /// A map on cells that something else has too.
    pub fn sharing(cells: Cells) -> Gd<Self> {
        Gd::from_init_fn(|base| Self {
            base,
            shortcut: Shortcut::default(),
            cells,
            baking: None.into(),
            unread: None.into(),
        })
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
