//! The methods for turn-based games and platformers that split a path into parts or describe its
//! steps.

use godot::prelude::*;

use crate::classes::agent::{AgentArg, agent_of};
use crate::classes::common::map_or_world::MapOrWorld;
use crate::classes::path::{PathClass, PathState};
use crate::ffi::{Api, Class};
use crate::support::cells::CellId;
use crate::support::error::Result;

/// The value of `first_budget` that gives the first turn the usual budget.
const USUAL_BUDGET: f64 = -1.0;

/// Registers the methods of a map or a world, and those of its class of path.
pub fn register<S: MapOrWorld>(api: &Api<S::Class>) {
    api.timed(1).method_with(
        "find_turns(from, to, budget, agent, first_budget)",
        find_turns::<S>,
        vslice![Variant::nil(), USUAL_BUDGET],
    );
    let paths = Api::<S::Path>::new();
    paths.getter("get_part_within(budget)", |this: &PathState, budget| -> Result<_> {
        let world = this.source.as_ref().map(|source| source.world()).unwrap_or_default();
        let (path, source) = (this.path.part_within(budget, &world)?, this.source.clone());
        Ok(Some(S::Path::create(|_| PathState { path, source })))
    });
    paths.getter("get_step_kinds()", |this: &PathState| {
        let mut kinds = vec![0; this.path.places().len().saturating_sub(1)];
        this.path.links().for_each(|link| kinds[link.index] = link.kind.into());
        PackedInt32Array::from(&kinds[..])
    });
}

fn find_turns<S: MapOrWorld>(
    this: &S,
    from: S::CellId,
    to: S::CellId,
    budget: f64,
    agent: AgentArg,
    first_budget: f64,
) -> Result<Array<Gd<S::Path>>> {
    let budgets = [if first_budget == USUAL_BUDGET { budget } else { first_budget }, budget];
    let paths = this.world().find_turns(from.place(), to.place(), budgets, &agent_of(&agent))?;
    Ok(paths.into_iter().map(|path| S::Path::wrap(path, this.source().clone())).collect())
}
