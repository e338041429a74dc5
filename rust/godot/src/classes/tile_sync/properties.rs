//! The properties of a `FastGridTileSync`.

use fast_grid::DiagonalMode;
use godot::prelude::*;

use super::layers::{Nodes, nodes_of};
use super::{FastGridTileSync, This, TileSyncState};
use crate::classes::map::FastGridMap;
use crate::ffi::{Api, Enum, GetState, Handle, Hint, Usage};
use crate::support::error::Result;
use crate::support::node::property;

/// A method's result needs a default value, which a `Callable` lacks.
#[derive(GodotConvert)]
#[godot(transparent)]
struct Callback(Callable);

impl Default for Callback {
    fn default() -> Self {
        Self(Callable::invalid())
    }
}

fn to_array(nodes: &Nodes) -> Array<Option<Gd<Node2D>>> {
    nodes.iter().map(Handle::get).collect()
}

pub(super) fn register(api: &Api<FastGridTileSync>) {
    let layers = api.with_hint(Hint::TYPE_STRING, "24/34:TileMapLayer,TileMap");
    property!(
        layers,
        tile_map_layers,
        |this: &This, layers: AnyArray| {
            nodes_of(&layers).map(|nodes| {
                let mut inner = this.inner.lock();
                (inner.listed, inner.is_built) = (nodes, false);
            })
        },
        |this: &This| to_array(&this.inner.lock().listed)
    );
    property!(
        layers,
        wall_layers,
        |this: &This, layers: AnyArray| this.set("wall_layers", &layers.to_variant()),
        |this: &This| {
            // An edit in place would have no effect, so it is made an error.
            to_array(&this.inner.lock().settings.wall_layers).into_read_only()
        }
    );
    macro_rules! settings {
        ($api:expr, $($name:ident: $type:ty),*) => {$(
            property!(
                $api,
                $name,
                |this: &This, value: $type| this.set(stringify!($name), &value.to_variant()),
                |this: &This| this.inner.lock().settings.$name.to_owned()
            );
        )*};
    }
    settings!(api, wall_layer_indices: PackedInt32Array, ignored_layer_indices: PackedInt32Array);
    settings!(api, empty_is_solid: bool, scene_tile_is_solid: bool, require_navigation: bool);
    settings!(api, top_layer_decides: bool, collision_is_solid: bool);
    settings!(api.with_hint(Hint::LAYERS_2D_PHYSICS, ""), collision_mask: i64);
    settings!(api.with_hint(Hint::RANGE, "0,1,0.01"), collision_coverage: f64);
    settings!(api, thin_walls: bool, solid_data: GString, solid_values: AnyArray);
    settings!(api, weight_data: GString, weight_values: AnyDictionary);
    settings!(api, terrain_data: GString, terrain_values: AnyDictionary, region: Rect2i);
    property!(
        api.with_usage(Usage::NONE),
        tile_callback,
        |this: &This, callback: Callable| this.set("tile_callback", &callback.to_variant()),
        |this: &This| Callback(this.inner.lock().settings.tile_callback.clone())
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
    fn set(&self, name: &str, value: &Variant) -> Result<()> {
        let mut settings = self.inner.lock().settings.clone();
        settings.set(name, value)?;
        // Freeing a callable can run a script, so the old settings are dropped after the lock.
        let mut inner = self.inner.lock();
        std::mem::swap(&mut inner.settings, &mut settings);
        inner.is_built = false;
        Ok(())
    }
}
