//! Converts between the cells of a world and 3D positions.

use fast_grid::{Agent, Cell, Place, World};
use godot::builtin::RealConv;
use godot::prelude::*;

use super::{FastGridWorld, This};
use crate::ffi::Api;
use crate::support::cells::{CellId, CellSource};
use crate::support::convert::{packed, places};
use crate::support::error::{Error, Result};
use crate::support::node::property;
use crate::support::real::VectorConv;

/// Where the floors of a world lie in 3D.
///
/// In the world's local space, x and z are the x and y of a position on a floor's map, and y is the
/// height. By default, local space is global space, so floor 0 lies on the XZ plane.
#[derive(Clone, Copy, PartialEq)]
pub struct Placement {
    /// Converts local positions to global ones. It always has an inverse.
    pub(super) transform: Transform3D,
    pub(super) floor_height: f64,
    /// The number of floor heights from the origin up to floor 0.
    pub(super) lowest_level: i32,
}

impl Default for Placement {
    fn default() -> Self {
        Self { transform: Transform3D::IDENTITY, floor_height: 1.0, lowest_level: 0 }
    }
}

impl Placement {
    /// Returns the global position of a point on a floor's map, at a local height.
    pub fn to_global(self, [x, z]: [f32; 2], height: f32) -> Vector3 {
        self.transform * Vector3::from_f32([x, height, z])
    }

    /// Splits a global position into a point on a floor's map and a local height.
    pub fn to_local(self, position: Vector3) -> ([f32; 2], f32) {
        let [x, height, z] = (self.transform.affine_inverse() * position).as_f32();
        ([x, z], height)
    }

    /// Returns the local height at which a unit stands in the middle of a cell.
    pub fn surface_height(self, world: &World, place: Place) -> f32 {
        let level = f64::from(place.floor) + f64::from(self.lowest_level);
        let own = world.floor(place.floor).and_then(|map| map.height(place.cell));
        (level * self.floor_height) as f32 + own.unwrap_or_default()
    }

    /// Estimates how far the ground at a global position is above the middle of its cell. A world
    /// has one height for each cell, so a ramp is known by its neighbours: it leads down on one side
    /// and up on the other.
    ///
    /// Returns two global distances: the estimate for an even slope, and the limit for the steps of
    /// stairs, which lie above and below their slope.
    pub fn rise_in_cell(self, world: &World, position: Vector3) -> fast_grid::Result<[f32; 2]> {
        let (place, (point, _)) = (self.global_to_cell(world, position)?, self.to_local(position));
        let (own, layout) = (self.surface_height(world, place), world.floor(place.floor)?.layout());
        let (neighbours, centre) =
            (world.neighbours(place, &Agent::default())?, layout.centre_of(place.cell));
        let rise_along = |[dx, dy]: [i32; 2]| {
            let cells = [1, -1].map(|by| {
                Cell::new(place.cell.x.wrapping_add(by * dx), place.cell.y.wrapping_add(by * dy))
            });
            let [ahead, behind] = cells.map(|cell| {
                let others = neighbours.iter().filter(|(other, _)| other.cell == cell);
                let rises = others.map(|&(other, _)| self.surface_height(world, other) - own);
                rises.min_by(|a, b| a.abs().total_cmp(&b.abs())).unwrap_or(0.0)
            });
            // A level neighbour meets the ramp at its side, which is half way to its middle.
            let slope = (2.0 * ahead.abs().min(behind.abs())).min(self.floor_height as f32);
            let [to_next, offset] = [layout.centre_of(cells[0]), point]
                .map(|[x, y]| Vector2::from_f32([x - centre[0], y - centre[1]]));
            let share = (offset.dot(to_next) / to_next.length_squared()).as_f32();
            let rise = slope.copysign(ahead) * share;
            let limit = (4.0 * rise).max(ahead.min(behind)).min(ahead.max(behind));
            if ahead * behind < 0.0 { [rise, limit] } else { [0.0; 2] }
        };
        let ([x, z], scale) = ([[1, 0], [0, 1]].map(rise_along), self.transform.basis.col_b().y);
        Ok([0, 1].map(|own| (x[own] + z[own]) * scale.as_f32()))
    }

    /// Returns the global position at which a unit stands in the middle of a cell.
    pub fn cell_to_global(self, world: &World, place: Place) -> fast_grid::Result<Vector3> {
        let centre = world.floor(place.floor)?.layout().centre_of(place.cell);
        Ok(self.to_global(centre, self.surface_height(world, place)))
    }

    /// Returns the highest open cell that is under a global position. If there is none, it returns
    /// the cell of the floor that is nearest in height, which may be solid or outside its map.
    pub fn global_to_cell(self, world: &World, position: Vector3) -> fast_grid::Result<Place> {
        let (point, height) = self.to_local(position);
        if !height.is_finite() {
            return Err(fast_grid::Error::BadPosition(point));
        }
        let on_floor = |floor| -> fast_grid::Result<Place> {
            Ok(Place { cell: world.floor(floor)?.layout().cell_at(point)?, floor })
        };
        // The lower end of a ramp is half a floor below the middle of its cell.
        let reach = height + self.floor_height as f32 / 2.0;
        for (floor, map) in world.floors().iter().enumerate().rev() {
            let place = on_floor(floor as i32)?;
            if map.is_solid(place.cell) == Ok(false) && self.surface_height(world, place) < reach {
                return Ok(place);
            }
        }
        let floors = (0..world.floors().len().max(1) as i32).map(on_floor);
        let gap = |place| (self.surface_height(world, place) - height).abs();
        let places = floors.collect::<fast_grid::Result<Vec<_>>>()?;
        Ok(places.into_iter().min_by(|&a, &b| gap(a).total_cmp(&gap(b))).unwrap_or_default())
    }
}

pub(super) fn check_transform(name: &str, transform: Transform3D) -> Result<Transform3D> {
    if transform.is_finite() && transform.basis.determinant().is_normal() {
        Ok(transform)
    } else {
        Err(Error::bad_value(name, &transform.to_variant(), "finite, with no scale of 0"))
    }
}

pub(super) fn check_floor_height(name: &str, height: f64) -> Result<f64> {
    if (1e-6..=1e9).contains(&height) {
        Ok(height)
    } else {
        Err(Error::bad_value(name, &height.to_variant(), "from 0.000001 to 1000000000"))
    }
}

pub(super) fn register(api: &Api<FastGridWorld>) {
    macro_rules! setting {
        ($name:ident: $type:ty, $check:expr) => {
            property!(
                api,
                $name,
                |this: &This, value: $type| -> Result<()> {
                    let value = $check(stringify!($name), value)?;
                    this.shared.edit(|shared| shared.placement.$name = value);
                    this.object.emit_changed();
                    Ok(())
                },
                |this: &This| -> $type { this.shared.placement().$name.into() }
            );
        };
    }
    setting!(transform: Transform3D, check_transform);
    setting!(floor_height: f64, check_floor_height);
    setting!(lowest_level: i64, |name, level: i64| i32::try_from(level)
        .map_err(|_| Error::bad_value(name, &level.to_variant(), "a number that fits in 32 bits")));

    api.getter("cell_to_global(cell)", |this: &This, cell: Vector3i| {
        this.shared.placement().cell_to_global(&this.shared.world(), cell.place())
    });
    api.getter("cells_to_global(cells)", |this: &This, cells: AnyArray| -> Result<_> {
        let (placement, world) = (this.shared.placement(), this.shared.world());
        let positions = places::<Vector3i>("cells", &cells)?
            .into_iter()
            .map(|place| placement.cell_to_global(&world, place));
        Ok(packed(positions.collect::<fast_grid::Result<Vec<_>>>()?.into_iter()))
    });
    api.getter("global_to_cell(position)", |this: &This, position: Vector3| -> Result<_> {
        if !position.is_finite() {
            return Err(Error::bad_value("position", &position.to_variant(), "finite"));
        }
        Ok(Vector3i::of(this.shared.placement().global_to_cell(&this.shared.world(), position)?))
    });
}
