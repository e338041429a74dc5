//! The questions that a map answers.

use godot::prelude::*;

use super::This;
use crate::agent::{AgentArg, agent_of};
use crate::convert::{cell, cells, id};
use crate::engine::Api;
use crate::error::{Error, Result};
use crate::path::FastGridPath;
use crate::search::{Driver, FastGridSearch};

pub(super) fn register(api: &Api<This>) {
    let no_agent = &[Variant::nil()];
    api.method_with(
        "find_path(from, to, agent)",
        |this: &This, from, to, agent: AgentArg| {
            let path = this.cells.snapshot().find_path(cell(from), cell(to), &agent_of(&agent));
            Some(FastGridPath::wrap(path, &this.cells))
        },
        no_agent,
    );
    api.method_with("find_path_to_nearest(from, goals, agent)", This::find_nearest, no_agent);
    api.method_with("find_paths(froms, tos, agent)", This::find_paths, no_agent);
    api.method_with(
        "is_reachable(from, to, agent)",
        |this: &This, from, to, agent: AgentArg| {
            this.cells.snapshot().is_reachable(cell(from), cell(to), &agent_of(&agent))
        },
        no_agent,
    );
    api.method_with("would_cut_off(cells, from, to, agent)", This::would_cut_off, no_agent);
    api.getter("get_closest_open_cell(cell)", |this: &This, at| {
        this.cells.snapshot().closest_open_cell(cell(at)).map_or(at, id)
    });
    for (signature, driver) in [
        ("start_search(from, to, agent)", Driver::Caller),
        ("request_path(from, to, agent)", Driver::Workers),
    ] {
        let start = move |this: &This, from, to, agent| {
            Some(FastGridSearch::start(&this.cells, driver, [from, to], agent))
        };
        api.method_with(signature, start, no_agent);
    }
}

impl This {
    fn find_nearest(
        &self,
        from: Vector2i,
        goals: AnyArray,
        agent: AgentArg,
    ) -> Result<Option<Gd<FastGridPath>>> {
        let path = self.cells.snapshot().find_nearest(
            cell(from),
            &cells("goals", &goals)?,
            &agent_of(&agent),
        );
        Ok(Some(FastGridPath::wrap(path, &self.cells)))
    }

    fn find_paths(
        &self,
        froms: AnyArray,
        tos: AnyArray,
        agent: AgentArg,
    ) -> Result<Array<Gd<FastGridPath>>> {
        if froms.len() != tos.len() {
            return Err(Error::UnevenTrips(froms.len(), tos.len()));
        }
        let trips = cells("froms", &froms)?.into_iter().zip(cells("tos", &tos)?);
        let mut paths = Array::new();
        self.cells.snapshot().find_paths(trips, &agent_of(&agent), |path| {
            paths.push(&FastGridPath::wrap(path.clone(), &self.cells));
        });
        Ok(paths)
    }

    fn would_cut_off(
        &self,
        towers: AnyArray,
        from: Vector2i,
        to: Vector2i,
        agent: AgentArg,
    ) -> Result<bool> {
        Ok(self.cells.snapshot().would_cut_off(
            &cells("cells", &towers)?,
            cell(from),
            cell(to),
            &agent_of(&agent),
        )?)
    }
}
