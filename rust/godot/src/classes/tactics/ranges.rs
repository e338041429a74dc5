//! Distances and ranges that ignore walls, attack ranges, and paths to a firing position.

use std::ops::RangeInclusive;

use fast_grid::Cell;
use godot::prelude::*;

use super::byte_for_each_cell;
use crate::classes::agent::{AgentArg, agent_of};
use crate::classes::common::map_or_world::MapOrWorld;
use crate::classes::common::task::Task;
use crate::classes::field::{FastGridField, FastGridWorldField, FieldState, keyed, state_of};
use crate::classes::map::{FastGridMap, MapState};
use crate::classes::path::PathClass;
use crate::classes::world::WorldState;
use crate::ffi::{Api, Class};
use crate::support::cells::CellId;
use crate::support::convert::{self, cell, ids_of};
use crate::support::error::{Error, Result};
use crate::support::results::Cost;

pub(super) fn register() {
    let api = Api::<FastGridMap>::new();
    api.getter("get_distance(from, to)", |this: &MapState, from, to| {
        this.cells.read(|grid| grid.map().distance(cell(from), cell(to))).map(Cost)
    });
    let list = |cells: Vec<Cell>| convert::ids(cells.into_iter());
    api.getter_with(
        "get_cells_in_range(center, max_range, min_range)",
        move |this: &MapState, centre, most, least| {
            this.cells.snapshot().cells_in_range(cell(centre), least..=most).map(list)
        },
        vslice![0.0],
    );
    api.getter("get_ring(center, radius)", move |this: &MapState, centre, radius| {
        this.cells.snapshot().ring(cell(centre), radius).map(list)
    });
    api.getter("get_line(from, to)", move |this: &MapState, from, to| {
        this.cells.snapshot().line(cell(from), cell(to)).map(list)
    });
    api.timed(1).getter_with(
        "get_threat_map(fields, max_range, min_range, needs_sight)",
        threat_map,
        vslice![1.0, 0.0, true],
    );
    register_path::<MapState>();
    register_path::<WorldState>();
    register_attack::<FastGridField, Vector2i>();
    register_attack::<FastGridWorldField, Vector3i>();
}

fn register_path<S: MapOrWorld>() {
    let find = |this: &S,
                from: S::CellId,
                target: S::CellId,
                most,
                least,
                needs_sight,
                agent: AgentArg| {
        let (from, target, agent) = (from.place(), target.place(), agent_of(&agent));
        let path = this.world().find_path_to_range(from, target, least..=most, needs_sight, &agent);
        path.map(|path| Some(S::Path::wrap(path, this.source().clone())))
    };
    Api::<S::Class>::new().timed(1).method_with(
        "find_path_to_range(from, target, max_range, min_range, needs_sight, agent)",
        find,
        vslice![0.0, true, Variant::nil()],
    );
}

fn register_attack<C: Class<State = FieldState>, I: CellId>() {
    let find = |this: &FieldState, most, least, needs_sight| {
        let places = this.with(|field| field.attackable_places(least..=most, needs_sight));
        places.map(|places| ids_of::<I>(places.into_iter()))
    };
    Api::<C>::new().timed(1).getter_with(
        "get_attackable_cells(max_range, min_range, needs_sight)",
        find,
        vslice![0.0, true],
    );
}

/// `fields` is an array of fields, or a dictionary from each field to its own range.
fn threat_map(
    this: &MapState,
    fields: Variant,
    most: f64,
    least: f64,
    needs_sight: bool,
) -> Result<PackedByteArray> {
    let expected = "an Array of fields, or a Dictionary from fields to ranges";
    let (fields, ranges) = keyed("fields", &fields, expected)?;
    let fields = convert::elements("fields", "FastGridField", &fields, state_of::<FastGridField>)?;
    let range = |value: &Variant| -> Option<RangeInclusive<f64>> {
        let both =
            || value.try_to_relaxed::<Vector2>().ok().map(|ends| ends.x.as_f64()..=ends.y.as_f64());
        convert::number(value).map(|most| least..=most).or_else(both)
    };
    let ranges = match ranges {
        Some(ranges) => convert::elements("fields.values()", "number or Vector2", &ranges, range)?,
        None => vec![least..=most; fields.len()],
    };
    let map = this.cells.snapshot();
    let mut counts = byte_for_each_cell(&map)?;
    for (field, range) in fields.iter().zip(ranges) {
        field.with(|field| match field.region(0)? == map.region() {
            true => Ok(field.add_threat(0, range, needs_sight, counts.as_mut_slice())?),
            false => Err(Error::Other(
                "a field covers another region than the map; use fields of this map, and update \
                 them after you resize it"
                    .into(),
            )),
        })?;
    }
    Ok(counts)
}
