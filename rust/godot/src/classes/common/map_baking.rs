//! The methods that bake a map or a world, either at once or on worker threads.

use fast_grid::schedule::Bake;
use fast_grid::{Agent, Links, World};
use godot::prelude::*;

use super::baking::{self, Bakeable, Bakes};
use super::map_or_world::MapOrWorld;
use crate::classes::agent::{AgentArg, agent_of};
use crate::ffi::Api;
use crate::support::error::Result;
use crate::support::shared::SharedCells;

/// A background bake of one map, or of each floor of a world.
pub struct MapBakes(Vec<(SharedCells, Bake)>);

impl MapBakes {
    fn is_for(&self, agent: &Agent) -> bool {
        self.0.iter().all(|(_, bake)| bake.is_for(agent))
    }
}

impl<S: MapOrWorld> Bakeable for S {
    type Bake = MapBakes;

    fn bakes(&self) -> &Bakes<MapBakes> {
        self.pending_bakes()
    }

    fn apply(&self, bakes: MapBakes) -> fast_grid::Result<()> {
        let mut bakes = bakes.0.into_iter();
        bakes.try_for_each(|(cells, bake)| bake.finish().map(|tables| cells.use_tables(tables)))
    }
}

pub fn register<S: MapOrWorld>(api: &Api<S::Class>) {
    api.method_with("bake(agent)", bake::<S>, &[Variant::nil()]);
    api.method_with(
        "bake_async(apply_when_done, agent)",
        bake_async::<S>,
        vslice![true, Variant::nil()],
    );
    let is_baked = |this: &S, agent: AgentArg| match (this.world(), agent_of(&agent)) {
        (world, agent) if S::IS_WORLD => world.is_baked_for(&agent),
        (world, agent) => world.floor(0)?.is_baked_for(&agent),
    };
    api.getter_with("is_baked(agent)", is_baked, &[Variant::nil()]);
    api.getter("get_baked_size()", |this: &S| {
        this.maps().iter().map(|cells| cells.snapshot().baked_bytes() as i64).sum::<i64>()
    });
    baking::register::<S, _>(api);
}

fn snapshot(maps: &[SharedCells]) -> fast_grid::Result<World> {
    World::new(maps.iter().map(|cells| cells.snapshot()), Links::default())
}

fn bake<S: MapOrWorld>(this: &S, agent: AgentArg) -> Result<()> {
    let (maps, agent) = (this.maps(), agent_of(&agent));
    let bake = || {
        let all = match snapshot(&maps)? {
            world if S::IS_WORLD => world.make_tables_for(&agent)?,
            world => vec![world.floor(0)?.make_tables_for(&agent)?],
        };
        maps.iter().zip(all).for_each(|(cells, tables)| cells.use_tables(tables));
        Ok(())
    };
    this.pending_bakes().bake_now(|job| job.is_for(&agent), bake)
}

fn bake_async<S: MapOrWorld>(this: &S, applies_when_done: bool, agent: AgentArg) -> Result<()> {
    let (maps, agent) = (this.maps(), agent_of(&agent));
    let start = |listener| {
        let bakes = match snapshot(&maps)? {
            world if S::IS_WORLD => Bake::start_floors(&world, &agent, listener)?,
            world => vec![Bake::start_for(world.floor(0)?, &agent, listener)?],
        };
        Ok(MapBakes(maps.into_iter().zip(bakes).collect()))
    };
    this.pending_bakes().start(applies_when_done, |job| job.is_for(&agent), start)
}
