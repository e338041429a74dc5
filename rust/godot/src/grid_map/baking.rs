//! Baking, at once or in the background.

use fast_grid::Map;
use fast_grid::schedule::Bake;
use godot::prelude::*;

use super::This;
use crate::agent::{AgentArg, agent_of};
use crate::engine::{Api, Deferred};
use crate::error::Result;

pub(super) struct Baking {
    bake: Bake,
    /// Tells its messages from those of an earlier bake.
    ticket: i64,
    applies_itself: bool,
    has_signalled: bool,
}

pub(super) fn register(api: &Api<This>) {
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
    api.getter("is_baking()", |this: &This| this.baking.lock().is_some());
    api.getter("get_baked_size()", |this: &This| this.read(Map::baked_bytes) as i64);
    api.method("_hear_bake(ticket, fraction)", This::hear_bake);
}

impl This {
    fn bake(&self, agent: AgentArg) -> Result<()> {
        let is_awaited = self.baking.lock().take().is_some_and(|baking| !baking.has_signalled);
        self.apply(self.cells.snapshot().make_tables_for(&agent_of(&agent)), is_awaited)
    }

    fn bake_async(&self, applies_itself: bool, agent: AgentArg) -> Result<()> {
        let hear = Deferred::new(&self.to_gd(), "_hear_bake");
        let (ticket, mut baking) = (hear.ticket(), self.baking.lock());
        let bake = Bake::start_for(&self.cells.snapshot(), &agent_of(&agent), move |fraction| {
            hear.call(Some(fraction.into()))
        })?;
        *baking = Some(Baking { bake, ticket, applies_itself, has_signalled: false });
        Ok(())
    }

    fn finish_bake(&self) -> Result<()> {
        let Some(baking) = self.baking.lock().take() else { return Ok(()) };
        self.apply(baking.bake.finish(), !baking.has_signalled)
    }

    /// Signals even after a failure, so that no script waits for ever.
    fn apply(&self, tables: fast_grid::Result<fast_grid::Tables>, signals: bool) -> Result<()> {
        let outcome = tables.map(|tables| self.edit(|map| map.use_tables(tables)));
        if signals {
            self.to_gd().emit_signal("bake_finished", &[]);
        }
        Ok(outcome?)
    }

    fn hear_bake(&self, ticket: i64, fraction: f64) -> Result<()> {
        let (mut object, is_current) =
            (self.to_gd(), |baking: &&mut Baking| baking.ticket == ticket);
        if self.baking.lock().as_mut().filter(is_current).is_some() {
            object.emit_signal("bake_progressed", vslice![fraction]);
        }
        let mut slot = self.baking.lock();
        let Some(baking) = slot.as_mut().filter(is_current).filter(|_| fraction == 1.0) else {
            return Ok(());
        };
        let applies_itself = baking.applies_itself;
        baking.has_signalled = !applies_itself;
        drop(slot);
        if applies_itself {
            return self.finish_bake();
        }
        object.emit_signal("bake_finished", &[]);
        Ok(())
    }
}
