//! The path queries and cell queries of a map or a world.

use fast_grid::Place;
use godot::prelude::*;

use crate::classes::agent::{AgentArg, agent_of};
use crate::classes::common::map_or_world::MapOrWorld;
use crate::classes::path::PathClass;
use crate::classes::search;
use crate::ffi::Api;
use crate::support::cells::{CellId, CellSource};
use crate::support::convert::{ids_of, places};
use crate::support::error::{Error, Result};
use crate::support::results::{Cost, IntOrMinusOne};

/// A batch runs on many cores, so its steps give a background bake less time than other steps do.
/// They count for this many times less. The real number of cores would differ between computers.
const BATCH_SPEEDUP: u64 = 8;

pub fn register<S: MapOrWorld>(api: &Api<S::Class>) {
    let no_agent = &[Variant::nil()];
    api.timed(1).method_with(
        "find_path(from, to, agent)",
        |this: &S, from: S::CellId, to: S::CellId, agent: AgentArg| {
            Some(search_now(this, from, &[to.place()], &agent))
        },
        no_agent,
    );
    api.timed(1).method_with(
        "find_path_to_nearest(from, goals, agent)",
        find_nearest::<S>,
        no_agent,
    );
    api.timed(0).method_with("find_paths(froms, tos, agent)", find_paths::<S>, no_agent);
    api.timed(1).method_with(
        "is_reachable(from, to, agent)",
        |this: &S, from: S::CellId, to: S::CellId, agent: AgentArg| {
            this.world().is_reachable(from.place(), to.place(), &agent_of(&agent))
        },
        no_agent,
    );
    api.timed(1).method_with("would_cut_off(cells, from, to, agent)", would_cut_off::<S>, no_agent);
    for (signature, is_on_workers) in
        [("start_search(from, to, agent)", false), ("request_path(from, to, agent)", true)]
    {
        let start = move |this: &S, from: S::CellId, to: S::CellId, agent| {
            let ends = [from, to].map(CellId::place);
            Some(search::start::<S::Search, _>(this.source().clone(), agent, ends, is_on_workers))
        };
        api.timed(1).method_with(signature, start, no_agent);
    }
    register_cell_queries::<S>(api, no_agent);
    crate::classes::common::floods::register::<S>(api);
    crate::classes::common::turns::register::<S>(api);
}

fn register_cell_queries<S: MapOrWorld>(api: &Api<S::Class>, no_agent: &[Variant]) {
    api.getter_with(
        "get_closest_open_cell(cell, agent)",
        |this: &S, at: S::CellId, agent: AgentArg| {
            this.world()
                .closest_open_place(at.place(), &agent_of(&agent))
                .map(|closest| closest.map_or(at, CellId::of))
        },
        no_agent,
    );
    api.getter_with(
        "get_cell_cost(cell, agent)",
        |this: &S, at: S::CellId, agent: AgentArg| {
            this.world().cell_cost(at.place(), &agent_of(&agent)).map(|cost| Cost(cost.into()))
        },
        no_agent,
    );
    api.getter_with(
        "get_neighbors(cell, agent)",
        |this: &S, at: S::CellId, agent: AgentArg| {
            let moves = this.world().neighbours(at.place(), &agent_of(&agent));
            moves.map(|moves| ids_of::<S::CellId>(moves.into_iter().map(|(place, _)| place)))
        },
        no_agent,
    );
    api.getter_with(
        "get_step_cost(from, to, agent)",
        |this: &S, from: S::CellId, to: S::CellId, agent: AgentArg| {
            let moves = this.world().neighbours(from.place(), &agent_of(&agent));
            moves.map(|moves| {
                moves
                    .iter()
                    .find(|(place, _)| *place == to.place())
                    .map_or_else(Cost::default, |&(_, cost)| Cost(cost))
            })
        },
        no_agent,
    );
    api.timed(1).getter_with(
        "has_line_of_sight(from, to, agent)",
        |this: &S, from: S::CellId, to: S::CellId, agent: AgentArg| {
            this.world().has_line_of_sight(from.place(), to.place(), &agent_of(&agent))
        },
        no_agent,
    );
    api.getter_with(
        "get_clearance(cell, agent)",
        |this: &S, at: S::CellId, agent: AgentArg| {
            this.world()
                .clearance(at.place(), &agent_of(&agent))
                .map(|cells| IntOrMinusOne(cells.map_or(-1, i64::from)))
        },
        no_agent,
    );
    api.getter_with(
        "get_footprint(cell, agent)",
        |this: &S, at: S::CellId, agent: AgentArg| {
            this.world()
                .footprint(at.place(), &agent_of(&agent))
                .map(|places| ids_of::<S::CellId>(places.into_iter()))
        },
        no_agent,
    );
}

#[inline]
fn search_now<S: MapOrWorld>(
    this: &S,
    from: S::CellId,
    goals: &[Place],
    agent: &AgentArg,
) -> Gd<S::Path> {
    let agent = agent_of(agent);
    let (path, work) = this.world().find_nearest_with_work(from.place(), goals, &agent);
    this.source().count_search(&agent, work);
    S::Path::wrap(path, this.source().clone())
}

fn find_nearest<S: MapOrWorld>(
    this: &S,
    from: S::CellId,
    goals: AnyArray,
    agent: AgentArg,
) -> Result<Option<Gd<S::Path>>> {
    Ok(Some(search_now(this, from, &places::<S::CellId>("goals", &goals)?, &agent)))
}

fn find_paths<S: MapOrWorld>(
    this: &S,
    froms: AnyArray,
    tos: AnyArray,
    agent: AgentArg,
) -> Result<Array<Gd<S::Path>>> {
    if froms.len() != tos.len() {
        return Err(Error::UnequalLengths { starts: froms.len(), goals: tos.len() });
    }
    let pairs =
        places::<S::CellId>("froms", &froms)?.into_iter().zip(places::<S::CellId>("tos", &tos)?);
    let mut paths = Array::new();
    crate::ffi::timing::count(froms.len() as u64);
    let (agent, mut total_work) = (agent_of(&agent), 0);
    this.world().find_paths_with_work(pairs, &agent, |path, work| {
        paths.push(&S::Path::wrap(path.clone(), this.source().clone()));
        total_work += work;
    });
    this.source().count_search(&agent, total_work.div_ceil(BATCH_SPEEDUP));
    Ok(paths)
}

fn would_cut_off<S: MapOrWorld>(
    this: &S,
    cells: AnyArray,
    from: S::CellId,
    to: S::CellId,
    agent: AgentArg,
) -> Result<bool> {
    let cells = places::<S::CellId>("cells", &cells)?;
    Ok(this.world().would_cut_off(&cells, from.place(), to.place(), &agent_of(&agent))?)
}
