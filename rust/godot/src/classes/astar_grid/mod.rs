//! `FastAStarGrid2D`: a faster replacement for the engine's `AStarGrid2D`, with the same members.

mod overrides;

use std::sync::atomic::{AtomicBool, Ordering};
use std::sync::{Once, OnceLock};

use fast_grid::compat::{AStarGrid, Heuristic};
use fast_grid::{Cell, CellShape, DiagonalMode, Layout, Region};
use godot::init::GdextBuild;
use godot::prelude::*;

use crate::classes::map::FastGridMap;
use crate::ffi::{self, Api, Handle, ScriptEnum, class};
use crate::support::convert::{self, cell, region};
use crate::support::error::{Error, Result};
use crate::support::real::VectorConv;
use crate::support::shared::SharedCells;

/// The most cells that `get_point_data_in_region` lists. Their dictionaries take about 9 GB, and
/// the engine aborts when it runs out of memory.
const MAX_POINT_DATA: usize = 1 << 24;

class!(FastAStarGrid2D(GridState): RefCounted; IRefCounted::init = GridState::new);

pub struct GridState {
    object: Handle<RefCounted>,
    pub grid: SharedCells,
    /// The names of the two methods that a script can override. Making a name costs as much as a
    /// short query, so each grid makes them once.
    override_names: [StringName; 2],
    is_equal_cost: AtomicBool,
    map: OnceLock<Gd<FastGridMap>>,
}

/// Decides which path is returned when several have the same cost.
#[derive(Clone, Copy, PartialEq)]
pub enum PathMode {
    Identical,
    EqualCost,
}

impl ScriptEnum for PathMode {
    const NAME: &str = "FastPathMode";
    const VALUES: &[(Self, &str)] =
        &[(Self::Identical, "FAST_PATH_IDENTICAL"), (Self::EqualCost, "FAST_PATH_EQUAL_COST")];
    const LABELS: &str = "Identical,Equal Cost";
}

type This = GridState;
type Enum<E> = ffi::Enum<FastAStarGrid2D, E>;

pub fn register() {
    let api = Api::<FastAStarGrid2D>::new();
    api.enumeration::<Heuristic>();
    api.enumeration::<DiagonalMode>();
    api.enumeration::<CellShape>();
    register_shape(&api);
    register_settings(&api);
    register_cells(&api);
    register_additions(&api);

    api.timed(1).method_with(
        "get_point_path(from_id, to_id, allow_partial_path)",
        This::point_path,
        vslice![false],
    );
    api.timed(1).method_with(
        "get_id_path(from_id, to_id, allow_partial_path)",
        This::id_path,
        vslice![false],
    );
    api.hook::<Vector2i, f32>("_estimate_cost(from_id, end_id)");
    api.hook::<Vector2i, f32>("_compute_cost(from_id, to_id)");
}

/// Registers the members that make the grid dirty, and those that update it.
fn register_shape(api: &Api<FastAStarGrid2D>) {
    api.property(
        "region",
        ("set_region(region)", |this: &This, rect| {
            this.grid.edit(|grid| grid.set_region(region(rect)))
        }),
        ("get_region()", |this: &This| convert::rect(this.region())),
    );
    api.property(
        "size",
        ("set_size(size)", This::set_size),
        ("get_size()", |this: &This| convert::rect(this.region()).size),
    );
    api.property(
        "offset",
        ("set_offset(offset)", |this: &This, offset: Vector2| {
            this.grid.edit(|grid| grid.set_offset(offset.as_f32()))
        }),
        ("get_offset()", |this: &This| Vector2::from_f32(this.layout().offset)),
    );
    api.property(
        "cell_size",
        ("set_cell_size(cell_size)", |this: &This, size: Vector2| {
            this.grid.edit(|grid| grid.set_cell_size(size.as_f32()))
        }),
        ("get_cell_size()", |this: &This| Vector2::from_f32(this.layout().cell_size)),
    );
    api.property(
        "cell_shape",
        ("set_cell_shape(cell_shape)", This::enum_setter(AStarGrid::set_cell_shape)),
        ("get_cell_shape()", |this: &This| Enum::from(this.layout().shape)),
    );
    api.getter("is_in_bounds(x, y)", |this: &This, x: i64, y: i64| {
        this.region().contains(Cell::new(x as i32, y as i32))
    });
    api.getter("is_in_boundsv(id)", |this: &This, id| this.region().contains(cell(id)));
    api.getter("is_dirty()", |this: &This| this.grid.read(AStarGrid::is_dirty));
    api.method("update()", |this: &This| this.grid.edit(AStarGrid::update));
    api.method("clear()", |this: &This| this.grid.edit(AStarGrid::clear));
}

/// Registers the properties that take effect without `update()`.
fn register_settings(api: &Api<FastAStarGrid2D>) {
    api.property(
        "jumping_enabled",
        ("set_jumping_enabled(enabled)", |this: &This, enabled| {
            this.grid.edit(|grid| grid.jumping = enabled)
        }),
        ("is_jumping_enabled()", |this: &This| this.grid.read(|grid| grid.jumping)),
    );
    api.property(
        "default_compute_heuristic",
        (
            "set_default_compute_heuristic(heuristic)",
            This::enum_setter(AStarGrid::set_compute_heuristic),
        ),
        ("get_default_compute_heuristic()", |this: &This| {
            Enum::from(this.grid.read(|grid| grid.compute_heuristic))
        }),
    );
    api.property(
        "default_estimate_heuristic",
        (
            "set_default_estimate_heuristic(heuristic)",
            This::enum_setter(|grid, value| grid.estimate_heuristic = value),
        ),
        ("get_default_estimate_heuristic()", |this: &This| {
            Enum::from(this.grid.read(|grid| grid.estimate_heuristic))
        }),
    );
    api.property(
        "diagonal_mode",
        ("set_diagonal_mode(mode)", This::enum_setter(AStarGrid::set_diagonal_mode)),
        ("get_diagonal_mode()", |this: &This| Enum::from(this.grid.read(AStarGrid::diagonal_mode))),
    );
}

fn register_cells(api: &Api<FastAStarGrid2D>) {
    api.method_with(
        "set_point_solid(id, solid)",
        |this: &This, id, solid| {
            this.grid.edit(|grid| grid.cells_mut()?.set_solid(cell(id), solid))
        },
        vslice![true],
    );
    api.getter("is_point_solid(id)", |this: &This, id| {
        this.grid.read(|grid| grid.cells()?.is_solid(cell(id)))
    });
    api.method("set_point_weight_scale(id, weight_scale)", |this: &This, id, weight| {
        this.grid.edit(|grid| grid.cells_mut()?.set_weight(cell(id), weight))
    });
    api.getter("get_point_weight_scale(id)", |this: &This, id| {
        this.grid.read(|grid| grid.cells()?.weight(cell(id)))
    });
    api.method_with(
        "fill_solid_region(region, solid)",
        |this: &This, rect, solid| {
            this.grid
                .edit(|grid| grid.cells_mut().map(|cells| cells.fill_solid(region(rect), solid)))
        },
        vslice![true],
    );
    api.method("fill_weight_scale_region(region, weight_scale)", |this: &This, rect, weight| {
        this.grid.edit(|grid| grid.cells_mut()?.fill_weight(region(rect), weight))
    });
    api.getter("get_point_position(id)", |this: &This, id| {
        this.grid.read(|grid| grid.position_of(cell(id))).map(Vector2::from_f32)
    });
    api.getter("get_point_data_in_region(region)", This::point_data);
}

/// Registers the members that the engine's class lacks. A script cannot redefine a native member,
/// so each name begins with `fast_` to avoid the names that subclasses already use.
fn register_additions(api: &Api<FastAStarGrid2D>) {
    api.enumeration::<PathMode>();
    api.property(
        "fast_path_mode",
        ("fast_set_path_mode(mode)", |this: &This, mode: Enum<PathMode>| {
            mode.get().map(|mode| {
                this.is_equal_cost.store(mode == PathMode::EqualCost, Ordering::Relaxed)
            })
        }),
        ("fast_get_path_mode()", |this: &This| Enum::from(this.path_mode())),
    );
    api.method("fast_get_map()", |this: &This| {
        Some(this.map.get_or_init(|| FastGridMap::sharing(this.grid.clone())).clone())
    });
}

impl GridState {
    fn new(object: Handle<RefCounted>) -> Self {
        let (grid, (_, minor, _)) =
            (SharedCells::default(), GdextBuild::godot_runtime_version_triple());
        grid.edit(|grid| *grid = AStarGrid::for_godot_4(minor));
        Self {
            object,
            grid,
            override_names: ["_compute_cost", "_estimate_cost"].map(StringName::from),
            is_equal_cost: AtomicBool::new(false),
            map: OnceLock::new(),
        }
    }

    fn path_mode(&self) -> PathMode {
        if self.is_equal_cost.load(Ordering::Relaxed) {
            PathMode::EqualCost
        } else {
            PathMode::Identical
        }
    }

    fn region(&self) -> Region {
        self.grid.read(AStarGrid::region)
    }

    fn layout(&self) -> Layout {
        self.grid.read(AStarGrid::layout)
    }

    fn enum_setter<E: ScriptEnum>(
        set: fn(&mut AStarGrid, E),
    ) -> impl Fn(&Self, Enum<E>) -> Result<()> {
        move |this, value| Ok(value.get().map(|value| this.grid.edit(|grid| set(grid, value)))?)
    }

    fn set_size(&self, size: Vector2i) -> fast_grid::Result<()> {
        static WARNING: Once = Once::new();
        WARNING
            .call_once(|| godot_warn!("FastAStarGrid2D.size is deprecated; set region instead."));
        self.grid
            .edit(|grid| grid.set_region(Region { width: size.x, height: size.y, ..grid.region() }))
    }

    fn point_data(&self, rect: Rect2i) -> Result<Array<VarDictionary>> {
        let grid = self.grid.read(AStarGrid::clone);
        let points = grid.point_data(region(rect))?;
        if points.len() > MAX_POINT_DATA {
            return Err(Error::TooManyCells { given: points.len(), most: MAX_POINT_DATA });
        }
        let rows = points.map(|point| {
            let (id, position) = (convert::id(point.id), Vector2::from_f32(point.position));
            [id.into(), position.into(), point.solid.into(), f64::from(point.weight).into()]
        });
        Ok(ffi::dictionary_array(["id", "position", "solid", "weight_scale"], rows))
    }

    fn id_path(&self, from: Vector2i, to: Vector2i, partial: bool) -> Result<Array<Vector2i>> {
        self.find_path(cell(from), cell(to), partial)
            .map(|(cells, _)| convert::ids(cells.into_iter()))
    }

    fn point_path(
        &self,
        from: Vector2i,
        to: Vector2i,
        partial: bool,
    ) -> Result<PackedVector2Array> {
        self.find_path(cell(from), cell(to), partial)
            .map(|(cells, layout)| convert::points(cells.into_iter(), layout))
    }
}
