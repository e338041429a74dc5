//! `FastGridAgent`: who is moving, and what they settle for.

use fast_grid::Agent;
use godot::prelude::*;

use crate::engine::{Api, Shortcut, impl_class};
use crate::error::not_negative;
use crate::shared::Shared;

#[derive(GodotClass)]
#[class(base = Resource, init, tool)]
pub struct FastGridAgent {
    shortcut: Shortcut,
    agent: Shared<Agent>,
}

impl_class!(FastGridAgent);

type This = FastGridAgent;

/// The argument by which a query names its agent, if it has one.
pub type AgentArg = Option<Gd<FastGridAgent>>;

/// The agent as it is now.
pub fn agent_of(agent: &AgentArg) -> Agent {
    agent.as_ref().map_or_else(Agent::default, |agent| agent.bind().agent.read(Agent::clone))
}

pub fn register() {
    let api = Api::<This>::new();
    let switch = |name, setter, getter, field: fn(&mut Agent) -> &mut bool| {
        api.property(
            name,
            (setter, move |this: &This, enabled| this.agent.edit(|agent| *field(agent) = enabled)),
            (getter, move |this: &This| this.agent.edit(|agent| *field(agent))),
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
        "max_cost",
        ("set_max_cost(cost)", |this: &This, cost| {
            this.agent.edit(|agent| agent.set_max_cost(cost))
        }),
        ("get_max_cost()", |this: &This| this.agent.read(Agent::max_cost)),
    );
    api.property(
        "max_cells",
        ("set_max_cells(count)", |this: &This, count| {
            not_negative(count).map(|count| this.agent.edit(|agent| agent.max_cells = count))
        }),
        ("get_max_cells()", |this: &This| this.agent.read(|agent| agent.max_cells as i64)),
    );
    switch("cell_by_cell", "set_cell_by_cell(enabled)", "get_cell_by_cell()", |agent| {
        &mut agent.cell_by_cell
    });
}
