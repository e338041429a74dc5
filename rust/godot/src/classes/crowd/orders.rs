//! Tells the units of a crowd where to go.

use std::sync::Arc;

use fast_grid::Field;
use fast_grid::schedule::SharedJob;
use godot::prelude::*;

use super::{FastGridCrowd, This};
use crate::classes::common::task::Task;
use crate::classes::field::FastGridField;
use crate::classes::path::FastGridPath;
use crate::ffi::{Api, GetState};
use crate::support::error::{Error, Result};
use crate::support::real::VectorConv;

pub(super) fn register(api: &Api<FastGridCrowd>) {
    api.method("set_target(id, target)", |this: &This, id, target: Vector2| {
        this.edit(|crowd| crowd.set_targets(&[id], target.as_f32(), false))
    });
    let set_targets = |this: &This, ids: PackedInt32Array, target: Vector2, keep_formation| {
        this.edit(|crowd| crowd.set_targets(&widened(&ids), target.as_f32(), keep_formation))
    };
    api.method_with("set_targets(ids, target, keep_formation)", set_targets, vslice![false]);
    api.method(
        "follow_field(ids, field)",
        |this: &This, ids: PackedInt32Array, field: Option<Gd<FastGridField>>| {
            let field = field.ok_or(Error::Null { name: "field", expected: "a FastGridField" })?;
            let job = this.job_of(&field)?;
            this.edit(|crowd| crowd.set_field(&widened(&ids), &job))?;
            this.keep_fields(&[field]);
            Result::Ok(())
        },
    );
    api.method("follow_path(id, path)", |this: &This, id, path: Option<Gd<FastGridPath>>| {
        let path = path.ok_or(Error::Null { name: "path", expected: "a FastGridPath" })?.state();
        Result::Ok(this.edit(|crowd| crowd.set_path(id, &path.path))?)
    });
    api.method("set_velocity(id, velocity)", |this: &This, id, velocity: Vector2| {
        this.edit(|crowd| crowd.set_velocity(id, velocity.as_f32()))
    });
    api.method(
        "set_velocities(ids, velocities)",
        |this: &This, ids: PackedInt32Array, velocities: PackedVector2Array| {
            let velocities: Vec<_> = velocities.as_slice().iter().map(Vector2::as_f32).collect();
            this.edit(|crowd| crowd.set_velocities(&widened(&ids), &velocities))
        },
    );
    api.method("stop(id)", |this: &This, id| this.edit(|crowd| crowd.stop(id)));
    api.method("hold(id)", |this: &This, id| this.edit(|crowd| crowd.hold(id)));
}

fn widened(ids: &PackedInt32Array) -> Vec<i64> {
    ids.as_slice().iter().map(|&id| id.into()).collect()
}

impl This {
    /// The core's field, if it was made from the crowd's map.
    pub(super) fn job_of(&self, field: &Gd<FastGridField>) -> Result<SharedJob<Field>> {
        let field = field.state();
        match std::ptr::addr_eq(Arc::as_ptr(&field.source), Arc::as_ptr(&self.cells)) {
            true => Ok(field.work().job.clone()),
            false => Err(Error::Other("the field belongs to another map; pass a field of the map that the crowd was made from".into())),
        }
    }
}
