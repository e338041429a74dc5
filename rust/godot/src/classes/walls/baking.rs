//! The methods that bake walls, either at once or on worker threads.

use fast_grid::{WallBake, Walls};
use godot::prelude::*;

use super::{FastGridWalls, This};
use crate::classes::common::baking::{self, Bakeable, Bakes};
use crate::ffi::Api;

pub(super) fn register(api: &Api<FastGridWalls>) {
    api.method("bake()", |this: &This| this.bakes.bake_now(|_| true, || this.snapshot().bake()));
    let bake_async = |this: &This, applies_when_done| {
        let start = |listener| Ok(WallBake::start(&this.snapshot(), listener));
        this.bakes.start(applies_when_done, |_| true, start)
    };
    api.method_with("bake_async(apply_when_done)", bake_async, vslice![true]);
    baking::register(api);
    api.getter("is_baked()", |this: &This| this.walls.read(Walls::is_baked));
    api.getter("get_baked_size()", |this: &This| this.snapshot().baked_bytes() as i64);
}

impl Bakeable for This {
    type Bake = WallBake;

    fn bakes(&self) -> &Bakes<WallBake> {
        &self.bakes
    }

    fn apply(&self, bake: WallBake) -> fast_grid::Result<()> {
        bake.finish()
    }
}
