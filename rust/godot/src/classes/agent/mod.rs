//! `FastGridAgent`: the size and movement costs of a unit, and the options for its queries.

use std::ops::RangeInclusive;

use fast_grid::Agent;
use godot::meta::PackedElement;
use godot::prelude::*;

use crate::classes::common::links::kind;
use crate::ffi::{Api, StateOf, Usage, class};
use crate::support::cells::CellId;
use crate::support::convert::{self, layer, layers, terrain, within};
use crate::support::error::{Error, Result, not_negative};
use crate::support::shared::Shared;

class!(FastGridAgent(AgentState): Resource; IResource::init = |_| AgentState::default());

#[derive(Default)]
pub struct AgentState {
    pub agent: Shared<Agent>,
}

type This = AgentState;

/// The optional `agent` argument of a query.
pub type AgentArg = StateOf<FastGridAgent>;

/// Returns a copy of the agent's current settings, or the defaults if there is no agent.
#[inline]
pub fn agent_of(agent: &AgentArg) -> Agent {
    agent.0.as_ref().map_or_else(Agent::default, |state| state.agent.read(Agent::clone))
}

pub fn register() {
    let api = Api::<FastGridAgent>::new();
    register_body(&api);
    register_costs(&api);
    register_kinds(&api);
    register_bounds(&api);
    let switch = |name, setter, getter, field: fn(&mut Agent) -> &mut bool| {
        api.property(
            name,
            (setter, move |this: &This, enabled| this.agent.edit(|agent| *field(agent) = enabled)),
            (getter, move |this: &This| *field(&mut this.agent.read(Agent::clone))),
        );
    };
    switch(
        "allow_partial_path",
        "set_allow_partial_path(enabled)",
        "get_allow_partial_path()",
        |agent| &mut agent.allow_partial_path,
    );
    switch(
        "leave_solid_start",
        "set_leave_solid_start(enabled)",
        "get_leave_solid_start()",
        |agent| &mut agent.leave_solid_start,
    );
    switch(
        "stop_beside_solid_goal",
        "set_stop_beside_solid_goal(enabled)",
        "get_stop_beside_solid_goal()",
        |agent| &mut agent.stop_beside_solid_goal,
    );
    api.property(
        "allow_overspend",
        ("set_allow_overspend(enabled)", |this: &This, enabled| {
            this.agent.edit(|agent| agent.set_allow_overspend(enabled))
        }),
        ("get_allow_overspend()", |this: &This| this.agent.read(Agent::allows_overspend)),
    );
    api.property(
        "player",
        ("set_player(player)", |this: &This, number| {
            this.try_edit(|agent| Ok(agent.set_player(convert::player(number)?)?))
        }),
        ("get_player()", |this: &This| i64::from(this.agent.read(Agent::player))),
    );
    api.property(
        "max_cells",
        ("set_max_cells(count)", |this: &This, count| {
            not_negative("count", count)
                .map(|count| this.agent.edit(|agent| agent.max_cells = count))
        }),
        ("get_max_cells()", |this: &This| this.agent.read(|agent| agent.max_cells as i64)),
    );
    switch("cell_by_cell", "set_cell_by_cell(enabled)", "get_cell_by_cell()", |agent| {
        &mut agent.cell_by_cell
    });
}

fn register_body(api: &Api<FastGridAgent>) {
    api.property(
        "size",
        ("set_size(size)", |this: &This, size| {
            this.try_edit(|agent| Ok(agent.set_size(within("size", size, 1..=Agent::MAX_SIZE)?)?))
        }),
        ("get_size()", |this: &This| i64::from(this.agent.read(Agent::size))),
    );
    // This follows `size`, so that it is loaded later and a rectangle keeps its shape.
    api.property(
        "footprint",
        ("set_footprint(footprint)", |this: &This, footprint: Vector2i| {
            let side = |side: i32| within("side", side.into(), 1..=Agent::MAX_SIZE);
            this.try_edit(
                |agent| Ok(agent.set_footprint([side(footprint.x)?, side(footprint.y)?])?),
            )
        }),
        ("get_footprint()", |this: &This| {
            Vector2i::from_array(this.agent.read(Agent::footprint).map(i32::from))
        }),
    );
    api.property(
        "wall_distance",
        ("set_wall_distance(cells)", |this: &This, cells| {
            this.try_edit(|agent| {
                Ok(agent.set_wall_distance(within(
                    "wall distance",
                    cells,
                    0..=Agent::MAX_WALL_DISTANCE,
                )?)?)
            })
        }),
        ("get_wall_distance()", |this: &This| i64::from(this.agent.read(Agent::wall_distance))),
    );
    let cost = |[name, setter, getter]: [&'static str; 3],
                set: fn(&mut Agent, f64) -> fast_grid::Result<()>,
                get: fn(&Agent) -> f64| {
        let set = move |this: &This, cost| this.agent.edit(|agent| set(agent, cost));
        api.property(name, (setter, set), (getter, move |this: &This| this.agent.read(get)));
    };
    cost(
        ["wall_cost", "set_wall_cost(cost)", "get_wall_cost()"],
        |agent, cost| agent.set_wall_cost(cost as f32),
        |agent| agent.wall_cost().into(),
    );
    cost(
        ["solid_cost", "set_solid_cost(cost)", "get_solid_cost()"],
        |agent, cost| agent.set_solid_cost(cost as f32),
        |agent| agent.solid_cost().into(),
    );
    cost(
        ["max_climb", "set_max_climb(height)", "get_max_climb()"],
        |agent, height| agent.set_max_climb(height as f32),
        |agent| agent.max_climb().into(),
    );
    cost(
        ["max_drop", "set_max_drop(height)", "get_max_drop()"],
        |agent, height| agent.set_max_drop(height as f32),
        |agent| agent.max_drop().into(),
    );
    cost(
        ["turn_cost", "set_turn_cost(cost)", "get_turn_cost()"],
        Agent::set_turn_cost,
        Agent::turn_cost,
    );
    cost(
        ["crossing_cost", "set_crossing_cost(cost)", "get_crossing_cost()"],
        Agent::set_crossing_cost,
        Agent::crossing_cost,
    );
    cost(
        ["max_cost", "set_max_cost(cost)", "get_max_cost()"],
        Agent::set_max_cost,
        Agent::max_cost,
    );
}

fn register_costs(api: &Api<FastGridAgent>) {
    api.method("set_terrain_cost(terrain, cost)", |this: &This, kind, cost| {
        this.try_edit(|agent| Ok(agent.set_terrain_cost(terrain(kind)?, cost)?))
    });
    api.getter("get_terrain_cost(terrain)", |this: &This, kind| {
        terrain(kind).map(|kind| this.agent.read(|agent| agent.terrain_cost(kind)))
    });
    api.method("set_travel_mode(terrain, mode)", |this: &This, kind, mode| -> Result<()> {
        let (kind, mode) = (terrain(kind)?, within("travel mode", mode, 0..=u8::MAX)?);
        this.agent.edit(|agent| agent.set_travel_mode(kind, mode));
        Ok(())
    });
    api.getter("get_travel_mode(terrain)", |this: &This, kind| {
        terrain(kind).map(|kind| i64::from(this.agent.read(|agent| agent.travel_mode(kind))))
    });
    api.method("set_layer_cost(layer, cost)", |this: &This, number, cost| {
        this.try_edit(|agent| Ok(agent.set_layer_cost(layer(number)?, cost)?))
    });
    api.getter("get_layer_cost(layer)", |this: &This, number| -> Result<f32> {
        this.agent.read(|agent| Ok(agent.layer_cost(layer(number)?)?))
    });

    let terrain_cost = |agent: &Agent, kind| Ok(agent.terrain_cost(kind));
    table(
        api,
        ["terrain_costs", "set_terrain_costs(costs)", "get_terrain_costs()"],
        0..=u8::MAX,
        Agent::set_terrain_cost,
        terrain_cost,
    );
    let set_mode = |agent: &mut Agent, kind, mode| {
        agent.set_travel_mode(kind, mode);
        Ok(())
    };
    table(
        api,
        ["travel_modes", "set_travel_modes(modes)", "get_travel_modes()"],
        0..=u8::MAX,
        set_mode,
        |agent, kind| Ok(agent.travel_mode(kind)),
    );
    table(
        api,
        ["layer_costs", "set_layer_costs(costs)", "get_layer_costs()"],
        1..=32,
        Agent::set_layer_cost,
        Agent::layer_cost,
    );

    let mask = |api: &Api<FastGridAgent>,
                [name, setter, getter]: [&'static str; 3],
                set: fn(&mut Agent, u32),
                get: fn(&Agent) -> u32| {
        let set = move |this: &This, mask| {
            layers(mask).map(|mask| this.agent.edit(|agent| set(agent, mask)))
        };
        api.property(
            name,
            (setter, set),
            (getter, move |this: &This| i64::from(this.agent.read(get))),
        );
    };
    // `blocking_layers` is not stored itself, because `layer_costs` already holds it.
    let names = ["blocking_layers", "set_blocking_layers(layers)", "get_blocking_layers()"];
    mask(&api.with_usage(Usage::EDITOR), names, Agent::set_blocking_layers, Agent::blocking_layers);
    mask(
        api,
        ["stopping_layers", "set_stopping_layers(layers)", "get_stopping_layers()"],
        Agent::set_stopping_layers,
        Agent::stopping_layers,
    );
    mask(
        api,
        ["pass_through_layers", "set_pass_through_layers(layers)", "get_pass_through_layers()"],
        Agent::set_pass_through_layers,
        Agent::pass_through_layers,
    );
}

/// Registers the costs of the kinds of thin wall and of link.
fn register_kinds(api: &Api<FastGridAgent>) {
    let costs = |[setter, getter]: [&'static str; 2],
                 names: [&'static str; 3],
                 set: fn(&mut Agent, u8, f32) -> fast_grid::Result<()>,
                 get: fn(&Agent, u8) -> fast_grid::Result<f32>| {
        api.method(setter, move |this: &This, number, cost| {
            this.try_edit(|agent| Ok(set(agent, kind(number)?, cost)?))
        });
        api.getter(getter, move |this: &This, number| -> Result<f32> {
            this.agent.read(|agent| Ok(get(agent, kind(number)?)?))
        });
        table(api, names, 0..=31, set, get);
    };
    costs(
        ["set_edge_cost(kind, cost)", "get_edge_cost(kind)"],
        ["edge_costs", "set_edge_costs(costs)", "get_edge_costs()"],
        Agent::set_edge_cost,
        Agent::edge_cost,
    );
    costs(
        ["set_link_cost(kind, cost)", "get_link_cost(kind)"],
        ["link_costs", "set_link_costs(costs)", "get_link_costs()"],
        Agent::set_link_cost,
        Agent::link_cost,
    );
}

/// Registers an array property with one value for each key. If a script sets a shorter array, the
/// remaining keys get their default values.
fn table<T: PackedElement + Copy + 'static>(
    api: &Api<FastGridAgent>,
    [name, setter, getter]: [&'static str; 3],
    keys: RangeInclusive<u8>,
    set: fn(&mut Agent, u8, T) -> fast_grid::Result<()>,
    get: fn(&Agent, u8) -> fast_grid::Result<T>,
) {
    let (first, last, most) = (*keys.start(), *keys.end(), keys.len());
    let set_all = move |this: &This, values: PackedArray<T>| {
        if values.len() > most {
            return Err(Error::TooManyValues { given: values.len(), most });
        }
        this.try_edit(|agent| {
            let mut new = agent.clone();
            for (index, key) in (first..=last).enumerate() {
                set(
                    &mut new,
                    key,
                    values.get(index).map_or_else(|| get(&Agent::default(), key), Ok)?,
                )?;
            }
            *agent = new;
            Ok(())
        })
    };
    let get_all = move |this: &This| {
        this.agent.read(|agent| {
            (first..=last).map(|key| get(agent, key)).collect::<fast_grid::Result<PackedArray<T>>>()
        })
    };
    api.property(name, (setter, set_all), (getter, get_all));
}

fn register_bounds(api: &Api<FastGridAgent>) {
    api.property(
        "allowed_region",
        ("set_allowed_region(region)", |this: &This, rect: Rect2i| {
            this.agent.edit(|agent| {
                agent.set_allowed_region((rect != Rect2i::default()).then(|| convert::region(rect)))
            })
        }),
        ("get_allowed_region()", |this: &This| {
            convert::rect(this.agent.read(Agent::allowed_region).unwrap_or_default())
        }),
    );
    api.property(
        "allowed_cells",
        ("set_allowed_cells(cells)", This::set_allowed_cells),
        ("get_allowed_cells()", This::allowed_cells),
    );
}

impl AgentState {
    fn try_edit(&self, edit: impl FnOnce(&mut Agent) -> Result<()>) -> Result<()> {
        self.agent.edit(edit)
    }

    fn set_allowed_cells(&self, cells: AnyArray) -> Result<()> {
        let place = |cell: &Variant| {
            cell.try_to().map(Vector2i::place).or_else(|_| cell.try_to().map(Vector3i::place)).ok()
        };
        let places = convert::elements("cells", "Vector2i or Vector3i", &cells, place)?;
        self.agent.edit(|agent| agent.set_allowed_places((!places.is_empty()).then_some(places)));
        Ok(())
    }

    /// Returns a read-only copy, so that appending to it is an error instead of having no effect.
    fn allowed_cells(&self) -> VarArray {
        let agent = self.agent.read(Agent::clone);
        let places = agent.allowed_places().unwrap_or_default();
        let is_flat = places.iter().all(|place| place.floor == 0);
        let id = |&place| {
            if is_flat {
                Vector2i::of(place).to_variant()
            } else {
                Vector3i::of(place).to_variant()
            }
        };
        places.iter().map(id).collect::<VarArray>().into_read_only()
    }
}
