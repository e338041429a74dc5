//! The methods that bake a map, either at once or on worker threads.

use fast_grid::Map;
use fast_grid::schedule::Bake;
use godot::prelude::*;

use super::{FastGridMap, MapState, This};
use crate::classes::agent::{AgentArg, agent_of};
use crate::classes::common::baking::{self, Bakeable, Bakes};
use crate::ffi::Api;
use crate::support::error::Result;

pub(super) fn register(api: &Api<FastGridMap>) {
    api.method_with("bake(agent)", This::bake, &[Variant::nil()]);
    api.method_with(
        "bake_async(apply_when_done, agent)",
        This::bake_async,
        vslice![true, Variant::nil()],
    );
    baking::register(api);
    let is_baked =
        |this: &This, agent: AgentArg| this.cells.snapshot().is_baked_for(&agent_of(&agent));
    api.getter_with("is_baked(agent)", is_baked, &[Variant::nil()]);
    api.getter("get_baked_size()", |this: &This| this.read(Map::baked_bytes) as i64);
}

impl MapState {
    fn bake(&self, agent: AgentArg) -> Result<()> {
        let agent = agent_of(&agent);
        let bake = || {
            let tables = self.cells.snapshot().make_tables_for(&agent);
            tables.map(|tables| self.edit(|map| map.use_tables(tables)))
        };
        self.bakes.bake_now(|bake| bake.is_for(&agent), bake)
    }

    fn bake_async(&self, applies_when_done: bool, agent: AgentArg) -> Result<()> {
        let agent = agent_of(&agent);
        let start = |listener| Bake::start_for(&self.cells.snapshot(), &agent, listener);
        self.bakes.start(applies_when_done, |bake| bake.is_for(&agent), start)
    }
}

impl Bakeable for MapState {
    type Bake = Bake;

    fn bakes(&self) -> &Bakes<Bake> {
        &self.bakes
    }

    fn apply(&self, bake: Bake) -> fast_grid::Result<()> {
        bake.finish().map(|tables| self.edit(|map| map.use_tables(tables)))
    }
}
