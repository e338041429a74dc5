//! The methods of a map or a world that create cost fields.

use fast_grid::{Field, FloodKind};
use godot::prelude::*;

use crate::classes::agent::{AgentArg, agent_of};
use crate::classes::common::map_or_world::MapOrWorld;
use crate::classes::common::task;
use crate::classes::field;
use crate::ffi::{Api, Enum};
use crate::support::error::Result;

pub fn register<S: MapOrWorld>(api: &Api<S::Class>) {
    let defaults = vslice![f64::INFINITY, Variant::nil()];
    for (signature, kind) in [
        ("flood(seeds, max_cost, agent)", FloodKind::Outward),
        ("flood_toward(seeds, max_cost, agent)", FloodKind::Toward),
    ] {
        let flood = move |this: &S, seeds, max_cost, agent| {
            finish(this, begin(this, kind, seeds, max_cost, agent)?)
        };
        api.timed(1).method_with(signature, flood, defaults);
    }
    let flee = |this: &S, seeds, max_cost, agent, bravery| {
        let mut field = begin(this, FloodKind::Away, seeds, max_cost, agent)?;
        field.set_bravery(bravery)?;
        finish(this, field)
    };
    api.timed(1).method_with(
        "flood_away(seeds, max_cost, agent, bravery)",
        flee,
        vslice![f64::INFINITY, Variant::nil(), Field::DEFAULT_BRAVERY],
    );
    let start = |this: &S, seeds, max_cost, agent, kind: Enum<S::Field, FloodKind>| -> Result<_> {
        Ok(Some(field::create::<S::Field>(
            begin(this, kind.get()?, seeds, max_cost, agent)?,
            this.source().clone(),
        )))
    };
    api.timed(1).method_with(
        "start_flood(seeds, max_cost, agent, kind)",
        start,
        vslice![f64::INFINITY, Variant::nil(), 0],
    );
}

fn finish<S: MapOrWorld>(this: &S, mut field: Field) -> Result<Option<Gd<S::Field>>> {
    field.finish()?;
    Ok(Some(task::already_done(field::create::<S::Field>(field, this.source().clone()))))
}

fn begin<S: MapOrWorld>(
    this: &S,
    kind: FloodKind,
    seeds: Variant,
    max_cost: f64,
    agent: AgentArg,
) -> Result<Field> {
    let seeds = field::read_seeds::<S::CellId>(&seeds)?;
    Ok(Field::new(&this.world(), kind, &seeds, max_cost, &agent_of(&agent))?)
}
