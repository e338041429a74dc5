//! The properties of a `FastGridTileSync`.

use fast_grid::{DiagonalMode, Map};
use godot::prelude::*;

use super::{FastGridTileSync, Inner, This, TileSyncState, layers_of};
use crate::classes::map::FastGridMap;
use crate::ffi::{Api, Enum, GetState, Handle, Hint};
use crate::support::convert::region;
use crate::support::node::property;

pub(super) fn register(api: &Api<FastGridTileSync>) {
    property!(
        api.with_hint(Hint::TYPE_STRING, "24/34:TileMapLayer"),
        tile_map_layers,
        |this: &This, layers: AnyArray| {
            layers_of(&layers).map(|layers| {
                this.change_settings(|inner| {
                    inner.listed = layers.iter().map(|layer| Handle::to(layer.as_ref())).collect()
                })
            })
        },
        |this: &This| this
            .inner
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
                |this: &This, value: $outer| {
                    this.change_settings(|inner| inner.settings.$name = $inward(value))
                },
                |this: &This| -> $outer { $outward(&this.inner.lock().settings.$name) }
            );
        )*};
    }
    settings!(empty_is_solid, collision_is_solid, top_layer_decides: bool, bool::from, bool::clone);
    settings!(solid_data, weight_data, terrain_data: GString, String::from, GString::from);
    property!(
        api,
        region,
        |this: &This, rect| Map::new(region(rect))
            .map(|_| this.change_settings(|inner| inner.settings.region = rect)),
        |this: &This| this.inner.lock().settings.region
    );
    property!(
        api,
        diagonal_mode,
        |this: &This, mode: Enum<FastGridMap, DiagonalMode>| {
            mode.get().map(|mode| {
                this.map.state().cells.edit(|grid| grid.map_mut().set_diagonal_mode(mode))
            })
        },
        |this: &This| Enum::<FastGridMap, _>::from(
            this.map.state().cells.snapshot().diagonal_mode()
        )
    );
}

impl TileSyncState {
    fn change_settings(&self, change: impl FnOnce(&mut Inner)) {
        let mut inner = self.inner.lock();
        let old = inner.settings.clone();
        change(&mut inner);
        inner.is_built = false;
        // Reading tiles leaves weights and terrain alone when no custom data is named for them. So
        // the values from the old custom data are reset here.
        self.map.state().cells.edit(|grid| {
            let (all, map) = (grid.map().region(), grid.map_mut());
            if old.weight_data != inner.settings.weight_data && !old.weight_data.is_empty() {
                _ = map.fill_weight(all, 1.0);
            }
            if old.terrain_data != inner.settings.terrain_data && !old.terrain_data.is_empty() {
                _ = map.fill_terrain(all, 0);
            }
        });
    }
}
