//! The areas of a map or a world, and the rooms of a map.

use fast_grid::Areas;
use godot::prelude::*;

use crate::classes::agent::{AgentArg, agent_of};
use crate::classes::common::map_or_world::MapOrWorld;
use crate::classes::field::floor_of;
use crate::classes::map::MapState;
use crate::classes::world::WorldState;
use crate::ffi::Api;
use crate::support::cells::CellId;
use crate::support::convert::{self, ids_of};
use crate::support::error::Result;
use crate::support::results::IntOrMinusOne;

pub(super) fn register() {
    let no_agent = &[Variant::nil()];
    register_areas::<WorldState>().getter_with(
        "get_area_ids(floor, agent)",
        |this: &WorldState, floor, agent| ids(&areas(this, &agent), floor),
        no_agent,
    );
    let api = register_areas::<MapState>();
    api.getter_with(
        "get_area_ids(agent)",
        |this: &MapState, agent| ids(&areas(this, &agent), 0),
        no_agent,
    );

    let rooms = |this: &MapState, doors| Result::Ok(this.world().rooms(convert::layers(doors)?));
    api.getter("get_room_id(cell, door_layers)", move |this: &MapState, cell: Vector2i, doors| {
        id(&rooms(this, doors)?, cell)
    });
    api.getter(
        "get_room_cells(cell, door_layers)",
        move |this: &MapState, cell: Vector2i, doors| cells(&rooms(this, doors)?, cell),
    );
    api.getter("get_room_ids(door_layers)", move |this: &MapState, doors| {
        ids(&rooms(this, doors)?, 0)
    });
}

fn register_areas<S: MapOrWorld>() -> Api<S::Class> {
    let (api, no_agent) = (Api::new(), &[Variant::nil()]);
    api.getter_with(
        "get_area_id(cell, agent)",
        |this: &S, cell: S::CellId, agent| id(&areas(this, &agent), cell),
        no_agent,
    );
    api.getter_with(
        "get_area_cells(cell, agent)",
        |this: &S, cell: S::CellId, agent| cells(&areas(this, &agent), cell),
        no_agent,
    );
    api
}

fn areas(this: &impl MapOrWorld, agent: &AgentArg) -> Areas {
    this.world().areas(&agent_of(agent))
}

fn id(areas: &Areas, cell: impl CellId) -> Result<IntOrMinusOne> {
    Ok(IntOrMinusOne(areas.id(cell.place())?.map_or(-1, i64::from)))
}

fn cells<I: CellId>(areas: &Areas, cell: I) -> Result<Array<I>> {
    Ok(ids_of(areas.places(cell.place())?.into_iter()))
}

fn ids(areas: &Areas, floor: i64) -> Result<PackedInt32Array> {
    Ok(areas.ids(floor_of(floor))?[..].into())
}
