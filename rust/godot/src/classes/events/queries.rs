//! The queries about distances to events and routes between them.

use fast_grid::schedule::{Job, SharedJob};
use fast_grid::{EventView, Origin, Route};
use godot::prelude::*;

use super::{EventsState, FastGridEvents, This};
use crate::classes::agent::{AgentArg, agent_of};
use crate::classes::common::task;
use crate::classes::route::{self, FastGridRoute};
use crate::ffi::{Api, Deferred};
use crate::support::convert::{deadline, number, packed};
use crate::support::error::{Error, Result, describe, not_negative};
use crate::support::results::Cost;

pub(super) fn register(api: &Api<FastGridEvents>) {
    api.property(
        "use_relays",
        ("set_use_relays(enabled)", |this: &This, enabled| {
            this.events.edit(|events| events.uses_relays = enabled)
        }),
        ("get_use_relays()", |this: &This| this.events.read(|events| events.uses_relays)),
    );
    api.property(
        "route_effort",
        ("set_route_effort(effort)", |this: &This, effort| {
            this.events.edit(|events| events.set_route_effort(effort))
        }),
        ("get_route_effort()", |this: &This| this.events.read(|events| events.route_effort())),
    );
    let (no_agent, nearest) = (&[Variant::nil()], vslice![f64::INFINITY, Variant::nil(), 0]);
    api.timed(1).method_with(
        "get_nearest(from, max_cost, agent, max_count)",
        |this: &This, from, max_cost, agent, count| {
            this.nearest(from, max_cost, agent, count)
                .map(|found| packed(found.iter().map(|&(id, _)| id as i32)))
        },
        nearest,
    );
    api.timed(1).method_with(
        "get_nearest_distances(from, max_cost, agent, max_count)",
        |this: &This, from, max_cost, agent, count| {
            this.nearest(from, max_cost, agent, count)
                .map(|found| packed(found.iter().map(|&(_, cost)| cost)))
        },
        nearest,
    );
    api.timed(1).method_with(
        "get_distance(from, to, agent)",
        |this: &This, from, to, agent| {
            this.query(from, agent, |view, from| view.distance(from, to)).map(Cost)
        },
        no_agent,
    );
    api.method_with(
        "is_distance_exact(from, to, agent)",
        |this: &This, from, to, agent| {
            this.query(from, agent, |view, from| view.is_exact(from, to))
        },
        no_agent,
    );

    let neither = &[Variant::nil(), Variant::nil()];
    api.timed(1).method_with(
        "plan_route(from, budget, agent, valuer)",
        |this: &This, from, budget, agent, valuer| {
            this.plan(from, budget, agent, valuer).map(|route| route::ids(&route))
        },
        neither,
    );
    api.timed(1).method_with(
        "find_route(from, budget, agent, valuer)",
        |this: &This, from, budget, agent, valuer| {
            this.plan(from, budget, agent, valuer).map(|route| {
                Some(task::already_done(FastGridRoute::from_core(route, this.has_floors)))
            })
        },
        neither,
    );
    api.timed(1).method_with(
        "start_route(from, budget, agent)",
        |this: &This, from, budget, agent| {
            this.query(from, agent, |view, from| view.route(from, budget))
                .map(|route| Some(FastGridRoute::from_core(route, this.has_floors)))
        },
        no_agent,
    );

    api.method_with(
        "get_table_count(agent)",
        |this: &This, agent| this.view(agent).map(|view| view.table_count() as i64),
        no_agent,
    );
    api.timed(0).method_with("build_tables_usec(usec, agent)", This::build_tables_usec, no_agent);
    api.method_with("build_tables_async(agent)", This::build_tables_async, no_agent);
    api.method("_deliver(ticket)", |this: &This, ticket| {
        let _kept = Deferred::release(ticket);
        this.object.emit("tables_built", &[]);
    });
}

impl EventsState {
    fn view(&self, agent: AgentArg) -> Result<EventView> {
        let agent = agent_of(&agent);
        Ok(self.events.edit(|events| events.view(&self.source.world(), &agent))?)
    }

    /// Runs a query that starts at `from`, which is a cell or the id of an event.
    fn query<R>(
        &self,
        from: Variant,
        agent: AgentArg,
        query: impl FnOnce(EventView, Origin) -> fast_grid::Result<R>,
    ) -> Result<R> {
        let from = match from.get_type() {
            VariantType::INT => Origin::Event(from.to()),
            _ => Origin::Place(self.place(&from)?),
        };
        Ok(query(self.view(agent)?, from)?)
    }

    fn nearest(
        &self,
        from: Variant,
        max_cost: f64,
        agent: AgentArg,
        count: i64,
    ) -> Result<Vec<(i64, f64)>> {
        let count = usize::try_from(not_negative("max_count", count)?)
            .ok()
            .filter(|&count| count > 0)
            .unwrap_or(usize::MAX);
        self.query(from, agent, |view, from| view.nearest(from, max_cost, count))
    }

    /// Plans a route. No lock is held while the script's `valuer` runs.
    fn plan(&self, from: Variant, budget: f64, agent: AgentArg, valuer: Variant) -> Result<Route> {
        let mut route = self.query(from, agent, |view, from| view.route(from, budget))?;
        if valuer.is_nil() {
            return Ok(route.finish().map(|()| route)?);
        }
        let expected =
            "null, or a valid Callable that takes an event id and the ids visited so far";
        let callable = valuer
            .try_to::<Callable>()
            .ok()
            .filter(Callable::is_valid)
            .ok_or_else(|| Error::bad_value("valuer", &valuer, expected))?;
        let mut problem = None;
        let route = route.finish_with(&mut |id, visited| {
            let answer = callable.call(vslice![id, packed(visited.iter().map(|&id| id as i32))]);
            number(&answer).ok_or_else(|| {
                problem = Some(Error::BadEventValue { id, value: describe(&answer) });
                fast_grid::Error::Cancelled
            })
        });
        route.map_err(|error| problem.unwrap_or(error.into()))
    }

    fn build_tables_usec(&self, usec: i64, agent: AgentArg) -> Result<bool> {
        let (deadline, view) = (deadline(usec)?, self.view(agent)?);
        let mut builds = self.table_builds.lock();
        let old = builds.extract_if(.., |old| old.with(|old| old.is_for(&view))).next();
        let build = old.unwrap_or_else(|| SharedJob::new(view.warming()));
        let is_done = build.with(|build| build.advance_until(deadline));
        builds.retain(|old| old.with(|old| old.is_wanted()));
        builds.extend((!is_done).then_some(build));
        Ok(is_done)
    }

    fn build_tables_async(&self, agent: AgentArg) -> Result<()> {
        let build = SharedJob::new(self.view(agent)?.warming());
        let deliver = Deferred::keeping(self.object, "_deliver");
        build.run_in_background(move || deliver.call(None));
        Ok(())
    }
}
