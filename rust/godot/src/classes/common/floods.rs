//! The methods of a map or a world that create cost fields.

use fast_grid::{Field, FloodKind};
use godot::prelude::*;

use crate::classes::agent::{AgentArg, agent_of};
use crate::classes::common::map_or_world::MapOrWorld;
use crate::classes::common::task;
use crate::classes::field;
use crate::ffi::{Api, Enum};
use crate::support::convert;
use crate::support::error::{Error, Result};

pub fn register<S: MapOrWorld>(api: &Api<S::Class>) {
    let defaults = vslice![f64::INFINITY, Variant::nil()];
    for (signature, kind) in [
        ("flood(seeds, max_cost, agent)", FloodKind::Outward),
        ("flood_toward(seeds, max_cost, agent)", FloodKind::Toward),
        ("flood_away(seeds, max_cost, agent)", FloodKind::Away),
    ] {
        let flood = move |this: &S, seeds, max_cost, agent| -> Result<_> {
            let mut field = begin(this, kind, seeds, max_cost, agent)?;
            field.finish()?;
            Ok(Some(task::already_done(field::create::<S::Field>(field, this.source().clone()))))
        };
        api.timed(1).method_with(signature, flood, defaults);
    }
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

/// Prepares a flood. `seeds` is an array of cells, or a dictionary from each cell to its starting
/// cost.
fn begin<S: MapOrWorld>(
    this: &S,
    kind: FloodKind,
    seeds: Variant,
    max_cost: f64,
    agent: AgentArg,
) -> Result<Field> {
    let expected = "an Array of cells, or a Dictionary from cells to starting costs";
    let (cells, costs) = match (seeds.try_to::<AnyArray>(), seeds.try_to::<AnyDictionary>()) {
        (Ok(cells), _) => (cells, Vec::new()),
        (_, Ok(costs)) => (
            costs.keys_array(),
            convert::elements("seeds.values()", "float", &costs.values_array(), convert::number)?,
        ),
        _ => return Err(Error::bad_value("seeds", &seeds, expected)),
    };
    let seeds: Vec<_> = convert::places::<S::CellId>("seeds", &cells)?
        .into_iter()
        .zip(costs.into_iter().chain(std::iter::repeat(0.0)))
        .collect();
    Ok(Field::new(&this.world(), kind, &seeds, max_cost, &agent_of(&agent))?)
}
