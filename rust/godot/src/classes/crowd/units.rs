//! Adds and removes the units of a crowd, and reads and changes their settings.

use fast_grid::crowd::{Crowd, UnitSettings};
use godot::prelude::*;

use super::{FastGridCrowd, This};
use crate::classes::agent::{AgentArg, agent_of};
use crate::ffi::Api;
use crate::support::convert;
use crate::support::error::Result;
use crate::support::real::VectorConv;

pub(super) fn register(api: &Api<FastGridCrowd>) {
    let add = |this: &This, position: Vector2, radius: f64, speed: f64, agent: AgentArg| {
        let agent = agent_of(&agent);
        this.edit(|crowd| crowd.add_unit(position.as_f32(), radius as f32, speed as f32, &agent))
    };
    api.method_with("add_unit(position, radius, speed, agent)", add, &[Variant::nil()]);
    api.method("remove_unit(id)", |this: &This, id| this.edit(|crowd| crowd.remove_unit(id)));
    api.method("clear()", |this: &This| {
        this.edit(Crowd::clear);
        this.keep_fields(&[]);
    });
    api.method("set_position(id, position)", |this: &This, id, position: Vector2| {
        this.edit(|crowd| crowd.set_position(id, position.as_f32()))
    });
    api.method("set_agent(id, agent)", |this: &This, id, agent: AgentArg| {
        let agent = agent_of(&agent);
        this.edit(|crowd| crowd.set_agent(id, &agent))
    });

    let number = |setter, getter, field: fn(&mut UnitSettings) -> &mut f32| {
        api.method(setter, move |this: &This, id, value: f64| {
            this.change(id, |own| *field(own) = value as f32)
        });
        api.getter(getter, move |this: &This, id| {
            this.read(|crowd| crowd.settings(id)).map(|mut own| f64::from(*field(&mut own)))
        });
    };
    number("set_radius(id, radius)", "get_radius(id)", |own| &mut own.radius);
    number("set_speed(id, speed)", "get_speed(id)", |own| &mut own.speed);
    number("set_acceleration(id, acceleration)", "get_acceleration(id)", |own| {
        &mut own.acceleration
    });
    number("set_priority(id, priority)", "get_priority(id)", |own| &mut own.priority);

    let layers = |setter, getter, field: fn(&mut UnitSettings) -> &mut u32| {
        api.method(setter, move |this: &This, id, value| {
            convert::layers(value).and_then(|value| this.change(id, |own| *field(own) = value))
        });
        api.getter(getter, move |this: &This, id| {
            this.read(|crowd| crowd.settings(id)).map(|mut own| i64::from(*field(&mut own)))
        });
    };
    layers("set_avoidance_layers(id, layers)", "get_avoidance_layers(id)", |own| &mut own.layers);
    layers("set_avoidance_mask(id, mask)", "get_avoidance_mask(id)", |own| &mut own.mask);
}

impl This {
    fn change(&self, id: i64, change: impl FnOnce(&mut UnitSettings)) -> Result<()> {
        self.edit(|crowd| {
            let mut settings = crowd.settings(id)?;
            change(&mut settings);
            Ok(crowd.set_settings(id, settings)?)
        })
    }
}
