//! Reads the units of a crowd, one at a time or all at once, and finds those in an area.

use fast_grid::crowd::{Crowd, UnitStatus, UnitView};
use godot::meta::PackedElement;
use godot::prelude::*;

use super::{FastGridCrowd, This};
use crate::ffi::{Api, Enum};
use crate::support::convert::layers;
use crate::support::error::Result;
use crate::support::real::VectorConv;

/// The layers argument that matches a unit on any layer.
const ALL_LAYERS: i64 = u32::MAX as i64;

pub(super) fn register(api: &Api<FastGridCrowd>) {
    api.getter("get_unit_count()", |this: &This| this.read(|crowd| crowd.len() as i64));
    api.getter("has_unit(id)", |this: &This, id| this.view(id).is_ok());
    api.getter("get_unit_ids()", |this: &This| this.all(|unit| unit.id as i32));
    api.getter("get_positions()", |this: &This| this.all(|unit| Vector2::from_f32(unit.position)));
    api.getter("get_velocities()", |this: &This| this.all(|unit| Vector2::from_f32(unit.velocity)));
    api.getter_with(
        "get_multimesh_buffer(rotated, scaled)",
        multimesh_buffer,
        vslice![true, false],
    );

    let vector = |signature, read: fn(UnitView) -> [f32; 2]| {
        api.getter(signature, move |this: &This, id| {
            this.view(id).map(|unit| Vector2::from_f32(read(unit)))
        });
    };
    vector("get_position(id)", |unit| unit.position);
    vector("get_velocity(id)", |unit| unit.velocity);
    vector("get_target(id)", |unit| unit.target.unwrap_or(unit.position));
    api.getter("get_status(id)", |this: &This, id| {
        this.view(id).map(|unit| Enum::<FastGridCrowd, UnitStatus>::from(unit.status))
    });
    api.getter("has_arrived(id)", |this: &This, id| this.read(|crowd| crowd.has_arrived(id)));

    let in_radius = |this: &This, centre: Vector2, radius: f64, mask| {
        let mask = layers(mask)?;
        let ids =
            this.query(|crowd| crowd.units_in_radius(centre.as_f32(), radius as f32, mask))?;
        Result::Ok(PackedInt32Array::from(&ids[..]))
    };
    api.getter_with("get_units_in_radius(center, radius, layers)", in_radius, vslice![ALL_LAYERS]);
    let in_rect = |this: &This, rect: Rect2, mask| {
        let (corners, mask) = ([rect.position.as_f32(), rect.end().as_f32()], layers(mask)?);
        Result::Ok(PackedInt32Array::from(
            &this.query(|crowd| crowd.units_in_rect(corners, mask))?[..],
        ))
    };
    api.getter_with("get_units_in_rect(rect, layers)", in_rect, vslice![ALL_LAYERS]);
    let nearest = |this: &This, position: Vector2, max_distance: f64, mask, except| {
        let mask = layers(mask)?;
        let id = this.query(|crowd| {
            crowd.nearest_unit(position.as_f32(), max_distance as f32, mask, except)
        })?;
        Result::Ok(id.map_or(0, i64::from))
    };
    api.getter_with(
        "get_nearest_unit(position, max_distance, layers, except)",
        nearest,
        vslice![f64::INFINITY, ALL_LAYERS, 0],
    );
}

impl This {
    /// A query leaves the edits of the map unseen, so that it has no effect on the game.
    fn query<R>(&self, query: impl FnOnce(&mut Crowd) -> R) -> R {
        query(&mut self.crowd.lock().0)
    }

    #[inline]
    fn view(&self, id: i64) -> fast_grid::Result<UnitView> {
        self.read(|crowd| crowd.view(id))
    }

    /// One value for each unit, from the oldest unit to the newest.
    fn all<T: PackedElement>(&self, read: impl Fn(UnitView) -> T) -> PackedArray<T> {
        self.read(|crowd| {
            let mut array = PackedArray::new();
            array.resize(crowd.len());
            array
                .as_mut_slice()
                .iter_mut()
                .zip(crowd.units())
                .for_each(|(slot, unit)| *slot = read(unit));
            array
        })
    }
}

fn multimesh_buffer(this: &This, is_rotated: bool, is_scaled: bool) -> PackedFloat32Array {
    this.read(|crowd| {
        let mut buffer = PackedFloat32Array::new();
        buffer.resize(8 * crowd.len());
        for (rows, unit) in buffer.as_mut_slice().as_chunks_mut().0.iter_mut().zip(crowd.units()) {
            let [x, y] = if is_rotated { unit.facing } else { [1.0, 0.0] };
            let scale = if is_scaled { unit.radius } else { 1.0 } / (x * x + y * y).sqrt();
            let (cos, sin) = (x * scale, y * scale);
            *rows = [cos, -sin, 0.0, unit.position[0], sin, cos, 0.0, unit.position[1]];
        }
        buffer
    })
}
