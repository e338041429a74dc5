//! The methods that bake a map, either at once or on worker threads.

use fast_grid::schedule::Bake;
use fast_grid::{Map, Tables};
use godot::prelude::*;

use super::{FastGridMap, MapState, This};
use crate::classes::agent::{AgentArg, agent_of};
use crate::ffi::{Api, Deferred};
use crate::support::error::Result;

pub(super) struct PendingBake {
    bake: Bake,
    /// Distinguishes the progress reports of this bake from those of an earlier one.
    ticket: i64,
    applies_when_done: bool,
    has_signalled: bool,
}

pub(super) fn register(api: &Api<FastGridMap>) {
    api.method_with("bake(agent)", This::bake, &[Variant::nil()]);
    api.method_with(
        "bake_async(apply_when_done, agent)",
        This::bake_async,
        vslice![true, Variant::nil()],
    );
    api.method("finish_bake()", This::finish_bake);
    let is_baked =
        |this: &This, agent: AgentArg| this.cells.snapshot().is_baked_for(&agent_of(&agent));
    api.getter_with("is_baked(agent)", is_baked, &[Variant::nil()]);
    api.getter("is_baking()", |this: &This| !this.baking.lock().is_empty());
    api.getter("get_baked_size()", |this: &This| this.read(Map::baked_bytes) as i64);
    api.method("_hear_bake(ticket, fraction)", This::on_bake_progress);
}

impl MapState {
    /// Removes the bakes that `pick` selects. Also returns whether any of them has yet to emit
    /// `bake_finished`.
    fn take_bakes(&self, pick: impl Fn(&PendingBake) -> bool) -> (Vec<PendingBake>, bool) {
        let taken: Vec<_> = self.baking.lock().extract_if(.., |baking| pick(baking)).collect();
        let is_awaited = taken.iter().any(|baking| !baking.has_signalled);
        (taken, is_awaited)
    }

    fn bake(&self, agent: AgentArg) -> Result<()> {
        let agent = agent_of(&agent);
        let (_, is_awaited) = self.take_bakes(|baking| baking.bake.is_for(&agent));
        self.apply([self.cells.snapshot().make_tables_for(&agent)], is_awaited)
    }

    fn bake_async(&self, applies_when_done: bool, agent: AgentArg) -> Result<()> {
        let (report, agent) = (Deferred::new(self.object, "_hear_bake"), agent_of(&agent));
        let (ticket, mut bakes) = (report.ticket(), self.baking.lock());
        let bake = Bake::start_for(&self.cells.snapshot(), &agent, move |fraction| {
            report.call(Some(fraction.into()))
        })?;
        bakes.retain(|baking| !baking.bake.is_for(&agent));
        bakes.push(PendingBake { bake, ticket, applies_when_done, has_signalled: false });
        Ok(())
    }

    fn finish_bake(&self) -> Result<()> {
        self.finish_bakes(|_| true)
    }

    fn finish_bakes(&self, pick: impl Fn(&PendingBake) -> bool) -> Result<()> {
        let (bakes, is_awaited) = self.take_bakes(pick);
        self.apply(bakes.into_iter().map(|baking| baking.bake.finish()), is_awaited)
    }

    /// Gives the map its baked tables. With `signals`, it emits `bake_finished` unless another bake
    /// is still running. It does so even after a failure, so that no script waits forever.
    fn apply(
        &self,
        all: impl IntoIterator<Item = fast_grid::Result<Tables>>,
        signals: bool,
    ) -> Result<()> {
        let outcomes = all
            .into_iter()
            .map(|tables| tables.map(|tables| self.edit(|map| map.use_tables(tables))));
        let failure = outcomes.filter_map(|outcome| outcome.err()).last();
        if signals && self.baking.lock().iter().all(|baking| baking.has_signalled) {
            self.object.emit("bake_finished", &[]);
        }
        failure.map_or(Ok(()), |error| Err(error.into()))
    }

    fn on_bake_progress(&self, ticket: i64, fraction: f64) -> Result<()> {
        let is_current = |baking: &PendingBake| baking.ticket == ticket;
        if self.baking.lock().iter().any(is_current) {
            self.object.emit("bake_progressed", vslice![fraction]);
        }
        let mut bakes = self.baking.lock();
        let Some(baking) = bakes.iter_mut().find(|baking| is_current(baking) && fraction == 1.0)
        else {
            return Ok(());
        };
        let applies_when_done = baking.applies_when_done;
        baking.has_signalled = !applies_when_done;
        drop(bakes);
        if applies_when_done { self.finish_bakes(is_current) } else { self.apply([], true) }
    }
}
