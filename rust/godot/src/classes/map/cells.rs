//! The methods that read and write the solid cells, the weights and the positions of a map.

use fast_grid::compat::AStarGrid;
use fast_grid::{Layout, Map, Region};
use godot::prelude::*;

use super::{FastGridMap, This};
use crate::classes::astar_grid::FastAStarGrid2D;
use crate::ffi::{Api, GetState};
use crate::support::convert::{self, cell, id, region};
use crate::support::engine::{AStarGrid2D, EngineClass};
use crate::support::error::{Error, Result};
use crate::support::real::VectorConv;

pub(super) fn register(api: &Api<FastGridMap>) {
    api.getter("is_in_bounds(cell)", |this: &This, at| this.read(Map::region).contains(cell(at)));
    api.method_with(
        "set_solid(cell, solid)",
        |this: &This, at, solid| this.edit_cells(only(at), |map| map.set_solid(cell(at), solid)),
        vslice![true],
    );
    api.getter("is_solid(cell)", |this: &This, at| this.read(|map| map.is_solid(cell(at))));
    api.method("set_weight(cell, weight)", |this: &This, at, weight| {
        this.edit_cells(only(at), |map| map.set_weight(cell(at), weight))
    });
    api.getter("get_weight(cell)", |this: &This, at| this.read(|map| map.weight(cell(at))));
    api.method_with(
        "fill_solid_region(region, solid)",
        |this: &This, rect, solid| {
            this.edit_cells(Some(region(rect)), |map| map.fill_solid(region(rect), solid))
        },
        vslice![true],
    );
    api.method("fill_weight_region(region, weight)", |this: &This, rect, weight| {
        this.edit_cells(Some(region(rect)), |map| map.fill_weight(region(rect), weight))
    });

    api.getter("get_solids()", |this: &This| {
        convert::packed(this.cells.snapshot().solids().map(u8::from))
    });
    api.method("set_solids(solids)", |this: &This, solids: PackedByteArray| {
        this.edit_cells(None, |map| map.set_solids(solids.as_slice()))
    });
    api.getter("get_weights()", |this: &This| convert::packed(this.cells.snapshot().weights()));
    api.method("set_weights(weights)", |this: &This, weights: PackedFloat32Array| {
        this.edit_cells(None, |map| map.set_weights(weights.as_slice()))
    });
    api.method("copy_from_grid(grid)", |this: &This, grid| this.replace(copy_of(grid)?));

    api.getter("get_cell_position(cell)", |this: &This, at| {
        Vector2::from_f32(this.read(Map::layout).position_of(cell(at)))
    });
    api.getter("get_cell_center(cell)", |this: &This, at| {
        Vector2::from_f32(this.read(Map::layout).centre_of(cell(at)))
    });
    api.getter("get_cell_at(position)", |this: &This, position: Vector2| {
        this.read(Map::layout).cell_at(position.as_f32()).map(id)
    });
}

#[inline]
fn only(at: Vector2i) -> Option<Region> {
    Some(Region::new(at.x, at.y, 1, 1))
}

/// Copies the cells of an `AStarGrid2D` or a `FastAStarGrid2D`.
fn copy_of(grid: Option<Gd<RefCounted>>) -> Result<Map> {
    let (name, expected) = ("grid", "an AStarGrid2D or a FastAStarGrid2D");
    let mut grid = match grid.ok_or(Error::Null { name, expected })?.try_cast::<FastAStarGrid2D>() {
        Ok(ours) => return Ok(ours.state().grid.read(|grid| grid.cells().cloned())?),
        Err(other) => {
            AStarGrid2D::cast(&other).ok_or_else(|| Error::wrong_class(name, &other, expected))?
        }
    };
    if grid.is_dirty() {
        return Err(fast_grid::Error::NeedsUpdate.into());
    }
    let (rect, mut layout) = (grid.region(), Layout::default());
    layout.shape = grid.cell_shape().get()?;
    layout.cell_size = grid.cell_size().as_f32();
    layout.offset = grid.offset().as_f32();
    let (mut map, mut measure) = (Map::new(region(rect))?, AStarGrid::default());
    measure.set_compute_heuristic(grid.default_compute_heuristic().get()?);
    map.set_diagonal_cost(measure.map().diagonal_cost())?;
    map.set_layout(layout)?;
    map.set_diagonal_mode(grid.diagonal_mode().get()?);
    let mut read = grid.cell_reader();
    for y in rect.position.y..rect.end().y {
        for at in (rect.position.x..rect.end().x).map(|x| Vector2i::new(x, y)) {
            let (is_solid, weight) = read(at);
            map.set_solid(cell(at), is_solid)?;
            map.set_weight(cell(at), weight)?;
        }
    }
    Ok(map)
}
