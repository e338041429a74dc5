//! `FastGridMap`: a grid of cells and the rules for moving between them.

mod cells;
mod image;
mod opacity;
mod rules;
mod side_view;
mod storage;
mod text;

use fast_grid::compat::AStarGrid;
use fast_grid::{CellShape, DiagonalMode, Layout, Link, Links, Map, Region};
use godot::prelude::*;

use crate::classes::common::baking::Bakes;
use crate::classes::common::data::UnreadBytes;
use crate::classes::common::map_baking::MapBakes;
use crate::classes::common::map_or_world::MapOrWorld;
use crate::classes::field::FastGridField;
use crate::classes::obstacle::covers::Covers;
use crate::classes::path::FastGridPath;
use crate::classes::search::FastGridSearch;
use crate::ffi::{self, Api, Class, Handle, ScriptEnum, Usage, class};
use crate::support::convert::{self, region};
use crate::support::error::Result;
use crate::support::real::VectorConv;
use crate::support::shared::{Shared, SharedCells};

class!(
    FastGridMap(MapState): Resource;
    IResource::init = |object| MapState::new(object, SharedCells::default())
);

pub struct MapState {
    object: Handle<Resource>,
    pub cells: SharedCells,
    pub covers: Covers,
    bakes: Bakes<MapBakes>,
    unread: UnreadBytes,
}

#[godot_api]
impl FastGridMap {
    #[signal]
    fn bake_progressed(fraction: f64);

    #[signal]
    fn bake_finished();
}

type This = MapState;
type Enum<E> = ffi::Enum<FastGridMap, E>;

pub fn register() {
    let api = Api::<FastGridMap>::new();
    api.enumeration::<DiagonalMode>();
    api.enumeration::<CellShape>();
    // The inspector shows these properties, but they are stored as part of `data`.
    let shown = api.with_usage(Usage::EDITOR);
    shown.property(
        "region",
        ("set_region(region)", |this: &This, rect| {
            this.edit_and_signal(|map| map.set_region(region(rect)))
        }),
        ("get_region()", |this: &This| convert::rect(this.read(Map::region))),
    );
    shown.property(
        "offset",
        ("set_offset(offset)", |this: &This, offset: Vector2| {
            this.edit_layout(|layout| layout.offset = offset.as_f32())
        }),
        ("get_offset()", |this: &This| Vector2::from_f32(this.read(Map::layout).offset)),
    );
    shown.property(
        "cell_size",
        ("set_cell_size(cell_size)", |this: &This, size: Vector2| {
            this.edit_layout(|layout| layout.cell_size = size.as_f32())
        }),
        ("get_cell_size()", |this: &This| Vector2::from_f32(this.read(Map::layout).cell_size)),
    );
    layout_enum(
        &shown,
        ["cell_shape", "set_cell_shape(cell_shape)", "get_cell_shape()"],
        |layout| &mut layout.shape,
    );
    layout_enum(&shown, ["tile_shape", "set_tile_shape(shape)", "get_tile_shape()"], |layout| {
        &mut layout.tiling.shape
    });
    layout_enum(
        &shown,
        ["tile_layout", "set_tile_layout(layout)", "get_tile_layout()"],
        |layout| &mut layout.tiling.layout,
    );
    layout_enum(
        &shown,
        ["tile_offset_axis", "set_tile_offset_axis(axis)", "get_tile_offset_axis()"],
        |layout| &mut layout.tiling.offset_axis,
    );
    shown.property(
        "diagonal_mode",
        ("set_diagonal_mode(mode)", This::set_diagonal_mode),
        ("get_diagonal_mode()", |this: &This| Enum::from(this.read(Map::diagonal_mode))),
    );
    shown.property(
        "diagonal_cost",
        ("set_diagonal_cost(cost)", |this: &This, cost| {
            this.edit_and_signal(|map| map.set_diagonal_cost(cost))
        }),
        ("get_diagonal_cost()", |this: &This| this.read(Map::diagonal_cost)),
    );
    let wraps = [
        ["wrap_x", "set_wrap_x(enabled)", "get_wrap_x()"],
        ["wrap_y", "set_wrap_y(enabled)", "get_wrap_y()"],
    ];
    for (axis, [name, setter, getter]) in wraps.into_iter().enumerate() {
        let set = move |this: &This, enabled| {
            this.edit_and_signal(|map| {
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
    api.property(
        "auto_bake",
        ("set_auto_bake(enabled)", |this: &This, enabled| this.cells.set_auto_bake(enabled)),
        ("get_auto_bake()", |this: &This| this.cells.read(|grid| grid.is_auto_bake_on)),
    );
    cells::register(&api);
    image::register(&api);
    text::register();
    rules::register(&api);
    opacity::register(&api);
    side_view::register(&api);
    crate::classes::common::links::register::<This>(&api);
    crate::classes::common::queries::register::<This>(&api);
    crate::classes::common::map_baking::register::<This>(&api);
    storage::register(&api);
}

/// Registers a property for one of the enums in the map's layout.
fn layout_enum<E: ScriptEnum>(
    api: &Api<FastGridMap>,
    [name, setter, getter]: [&'static str; 3],
    field: fn(&mut Layout) -> &mut E,
) {
    let set = move |this: &This, value: Enum<E>| {
        value
            .get()
            .map_err(Into::into)
            .and_then(|value| this.edit_layout(|layout| *field(layout) = value))
    };
    api.property(
        name,
        (setter, set),
        (getter, move |this: &This| Enum::from(*field(&mut this.read(Map::layout)))),
    );
}

impl MapOrWorld for MapState {
    type Class = FastGridMap;
    type CellId = Vector2i;
    type CellSource = Shared<AStarGrid>;
    type Path = FastGridPath;
    type Search = FastGridSearch;
    type Field = FastGridField;

    const IS_WORLD: bool = false;

    #[inline]
    fn source(&self) -> &SharedCells {
        &self.cells
    }

    fn maps(&self) -> Vec<SharedCells> {
        vec![self.cells.clone()]
    }

    fn pending_bakes(&self) -> &Bakes<MapBakes> {
        &self.bakes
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
    /// Creates a map that shares its cells with another object.
    pub fn sharing(cells: SharedCells) -> Gd<Self> {
        Self::create(|object| MapState::new(object, cells))
    }

    pub fn from_core(map: Map) -> Gd<Self> {
        let cells = SharedCells::default();
        cells.edit(|grid| *grid.map_mut() = map);
        Self::sharing(cells)
    }
}

impl MapState {
    fn new(object: Handle<Resource>, cells: SharedCells) -> Self {
        Self {
            object,
            cells,
            covers: Covers::default(),
            bakes: Bakes::new(object),
            unread: UnreadBytes::default(),
        }
    }

    #[inline]
    fn read<R>(&self, read: impl FnOnce(&Map) -> R) -> R {
        self.cells.read(|grid| read(grid.map()))
    }

    #[inline]
    fn edit<R>(&self, edit: impl FnOnce(&mut Map) -> R) -> R {
        self.cells.edit(|grid| edit(grid.map_mut()))
    }

    /// Edits the solid cells and weights that lie under the map's obstacles. The edit may change
    /// only the cells in `part`, or any cell if that is `None`.
    #[inline]
    pub fn edit_cells<R>(&self, part: Option<Region>, edit: impl FnOnce(&mut Map) -> R) -> R {
        self.edit(|map| self.covers.edit_under(map, part, edit))
    }

    /// Edits the map, and then emits `changed`.
    fn edit_and_signal(&self, edit: impl FnOnce(&mut Map) -> fast_grid::Result<()>) -> Result<()> {
        self.edit_cells(None, edit)?;
        self.object.emit_changed();
        Ok(())
    }

    fn edit_layout(&self, change: impl FnOnce(&mut Layout)) -> Result<()> {
        self.edit_and_signal(|map| {
            let mut layout = map.layout();
            change(&mut layout);
            map.set_layout(layout)
        })
    }

    fn set_diagonal_mode(&self, mode: Enum<DiagonalMode>) -> Result<()> {
        let mode = mode.get()?;
        self.edit_and_signal(|map| {
            map.set_diagonal_mode(mode);
            Ok(())
        })
    }
}
