//! The settings of a `FastGridTileSync`.

use fast_grid::{DiagonalMode, Map};
use godot::prelude::*;

use super::{State, This, layers_of};
use crate::classes::common::space::Space;
use crate::classes::map::FastGridMap;
use crate::ffi::{Api, Enum, Handle, Hint};
use crate::support::convert::region;
use crate::support::node::property;

pub(super) fn register(api: &Api<This>) {
    property!(
        api.with_hint(Hint::TYPE_STRING, "24/34:TileMapLayer"),
        tile_map_layers,
        |this: &This, layers: AnyArray| {
            layers_of(&layers).map(|layers| {
                this.set_up(|state| {
                    state.listed = layers.iter().map(|layer| Handle::to(layer.as_ref())).collect()
                })
            })
        },
        |this: &This| this
            .state
            .lock()
            .listed
            .iter()
            .map(Handle::get)
            .collect::<Array<Option<Gd<Node2D>>>>()
    );
    macro_rules! settings {
        ($($name:ident),*: $outer:ty, $inward:expr, $outward:expr) => {$(
            property!(
                api,
                $name,
                |this: &This, value: $outer| this.set_up(|state| state.settings.$name = $inward(value)),
                |this: &This| -> $outer { $outward(&this.state.lock().settings.$name) }
            );
        )*};
    }
    settings!(empty_is_solid, collision_is_solid, top_layer_decides: bool, bool::from, bool::clone);
    settings!(solid_data, weight_data, terrain_data: GString, String::from, GString::from);
    property!(
        api,
        region,
        |this: &This, rect| Map::new(region(rect))
            .map(|_| this.set_up(|state| state.settings.region = rect)),
        |this: &This| this.state.lock().settings.region
    );
    property!(
        api,
        diagonal_mode,
        |this: &This, mode: Enum<FastGridMap, DiagonalMode>| {
            mode.get().map(|mode| {
                this.map.bind().live().edit(|grid| grid.map_mut().set_diagonal_mode(mode))
            })
        },
        |this: &This| Enum::<FastGridMap, _>::from(
            this.map.bind().live().snapshot().diagonal_mode()
        )
    );
}

impl This {
    fn set_up(&self, change: impl FnOnce(&mut State)) {
        let mut state = self.state.lock();
        let old = state.settings.clone();
        change(&mut state);
        state.is_built = false;
        // Reading leaves alone what it has no data for, so what the old data gave is undone here.
        self.map.bind().live().edit(|grid| {
            let (all, map) = (grid.map().region(), grid.map_mut());
            if old.weight_data != state.settings.weight_data && !old.weight_data.is_empty() {
                _ = map.fill_weight(all, 1.0);
            }
            if old.terrain_data != state.settings.terrain_data && !old.terrain_data.is_empty() {
                _ = map.fill_terrain(all, 0);
            }
        });
    }
}
