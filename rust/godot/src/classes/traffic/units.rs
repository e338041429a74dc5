//! The methods of `FastGridTraffic` that add units, give them orders and read them.

use fast_grid::Layout;
use fast_grid::traffic::{Traffic, UnitStatus, UnitView};
use godot::prelude::*;

use super::{FastGridTraffic, This};
use crate::classes::agent::{AgentArg, agent_of};
use crate::ffi::{Api, Enum};
use crate::support::convert::{self, cell};
use crate::support::error::{Error, Result, not_negative};
use crate::support::real::VectorConv;

pub(super) fn register(api: &Api<FastGridTraffic>) {
    register_orders(api);
    register_queries(api);
}

fn register_orders(api: &Api<FastGridTraffic>) {
    api.method_with(
        "add_unit(cell, agent)",
        |this: &This, at, agent: AgentArg| {
            let agent = agent_of(&agent);
            this.edit(|traffic, map| traffic.add_unit(map, cell(at), &agent))
        },
        &[Variant::nil()],
    );
    api.method("remove_unit(id)", |this: &This, id| {
        this.traffic.edit(|traffic| traffic.remove_unit(id))
    });
    api.method("clear()", |this: &This| this.traffic.edit(Traffic::clear));
    api.method("set_goal(id, goal)", |this: &This, id, goal| {
        this.edit(|traffic, map| traffic.set_goals(map, &[(id, cell(goal))]))
    });
    api.method("set_goals(ids, goals)", |this: &This, ids: PackedInt32Array, goals: AnyArray| {
        let goals = convert::places::<Vector2i>("goals", &goals)?;
        if ids.len() != goals.len() {
            return Err(Error::Other(format!(
                "the size of ids is {}, but the size of goals is {}; pass one goal for each unit",
                ids.len(),
                goals.len()
            )));
        }
        let pairs = ids.as_slice().iter().zip(goals);
        let orders: Vec<_> = pairs.map(|(&id, goal)| (id.into(), goal.cell)).collect();
        Result::Ok(this.edit(|traffic, map| traffic.set_goals(map, &orders))?)
    });
    api.method("clear_goal(id)", |this: &This, id| {
        this.traffic.edit(|traffic| traffic.clear_goal(id))
    });
    api.method("set_cell(id, cell)", |this: &This, id, at| {
        this.edit(|traffic, map| traffic.set_cell(map, id, cell(at)))
    });
    api.method("set_agent(id, agent)", |this: &This, id, agent: AgentArg| {
        let agent = agent_of(&agent);
        this.edit(|traffic, map| traffic.set_agent(map, id, &agent))
    });
    api.method_with(
        "set_pinned(id, pinned)",
        |this: &This, id, pinned| this.traffic.edit(|traffic| traffic.set_pinned(id, pinned)),
        vslice![true],
    );
    api.method("pause(id, steps)", |this: &This, id, steps| {
        let steps = not_negative("steps", steps)?;
        Result::Ok(this.traffic.edit(|traffic| traffic.pause(id, steps))?)
    });
}

fn register_queries(api: &Api<FastGridTraffic>) {
    let unit = |this: &This, id: i64| this.traffic.read(|traffic| traffic.unit(id));
    api.getter("has_unit(id)", move |this: &This, id| unit(this, id).is_ok());
    api.getter("get_unit_count()", |this: &This| this.traffic.read(Traffic::count) as i64);
    api.getter("get_unit_ids()", |this: &This| ids_where(this, |_| true));
    api.getter("get_blocked_units()", |this: &This| {
        ids_where(this, |status| matches!(status, UnitStatus::Unreachable | UnitStatus::Stuck))
    });
    api.getter("get_unit_at(cell)", |this: &This, at| {
        this.traffic.read(|traffic| traffic.unit_at(cell(at))).unwrap_or(0)
    });
    api.getter("get_cell(id)", move |this: &This, id| {
        unit(this, id).map(|unit| convert::id(unit.cell))
    });
    api.getter("get_previous_cell(id)", move |this: &This, id| {
        unit(this, id).map(|unit| convert::id(unit.previous_cell))
    });
    api.getter("get_goal(id)", move |this: &This, id| {
        unit(this, id).map(|unit| convert::id(unit.goal))
    });
    api.getter("is_pinned(id)", move |this: &This, id| unit(this, id).map(|unit| unit.is_pinned));
    api.getter("get_pause(id)", move |this: &This, id| {
        unit(this, id).map(|unit| unit.pause as i64)
    });
    api.getter("get_status(id)", move |this: &This, id| {
        unit(this, id).map(|unit| Enum::<FastGridTraffic, _>::from(unit.status))
    });
    api.getter("has_arrived(id)", move |this: &This, id| {
        unit(this, id).map(|unit| unit.status == UnitStatus::Arrived)
    });
    api.getter("get_route(id)", |this: &This, id| {
        let cells = this.traffic.edit(|traffic| traffic.route(id));
        cells.map(|cells| convert::ids(cells.into_iter()))
    });
    api.getter("get_cells()", |this: &This| {
        this.traffic.read(|traffic| convert::ids(traffic.units().map(|unit| unit.cell)))
    });
    api.getter_with(
        "get_position(id, weight)",
        move |this: &This, id, weight| {
            let position = positions(this, weight)?;
            Result::Ok(position(unit(this, id)?))
        },
        vslice![1.0],
    );
    api.getter_with(
        "get_positions(weight)",
        |this: &This, weight| {
            let position = positions(this, weight)?;
            Result::Ok(this.traffic.read(|traffic| convert::packed(traffic.units().map(position))))
        },
        vslice![1.0],
    );
}

fn ids_where(this: &This, keeps: impl Fn(UnitStatus) -> bool) -> PackedInt32Array {
    this.traffic.read(|traffic| {
        traffic.units().filter(|unit| keeps(unit.status)).map(|unit| unit.id as i32).collect()
    })
}

/// Returns a function that gives a unit's position when `weight` of its last step is done.
fn positions(this: &This, weight: f64) -> Result<impl Fn(UnitView) -> Vector2> {
    if weight.is_nan() {
        return Err(Error::bad_value("weight", &weight.to_variant(), "a number from 0 to 1"));
    }
    let layout: Layout = this.cells.read(|grid| grid.map().layout());
    let weight = real::from_f64(weight.clamp(0.0, 1.0));
    Ok(move |UnitView { previous_cell: from, cell: to, .. }| {
        let centre = |cell| Vector2::from_f32(layout.centre_of(cell));
        // No step is longer than two cells. After a link or a seam, sliding would cross the map.
        match from.x.abs_diff(to.x).max(from.y.abs_diff(to.y)) {
            1..=2 if weight < 1.0 => centre(from).lerp(centre(to), weight),
            _ => centre(if weight < 0.5 { from } else { to }),
        }
    })
}
