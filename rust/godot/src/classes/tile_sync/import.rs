//! A map of `TileMapLayer` nodes as they are now.

use godot::prelude::*;

use super::read::{Reader, Settings};
use super::{blank, layers_of};
use crate::classes::map::FastGridMap;
use crate::ffi::{Api, Static};
use crate::support::engine::{Foreign, TileMapLayer};
use crate::support::error::{Error, Result};

fn from_layers(layers: &[Gd<Node2D>], options: &Variant) -> Result<Option<Gd<FastGridMap>>> {
    let (mut reader, mut map) = (Reader::new(layers, &Settings::of(options)?)?, blank());
    reader.all().replace(&mut map)?;
    reader.problem.map_or(Ok(Some(FastGridMap::of(map))), |problem| Err(Error::SetUp(problem)))
}

pub(super) fn register() {
    let (statics, none) = (Api::<Static<FastGridMap>>::new(), &[Variant::nil()]);
    statics.method_with(
        "from_tile_map_layer(layer, options)",
        |_: &Static<_>, layer: TileMapLayer, options| from_layers(&[layer.get()?], &options),
        none,
    );
    statics.method_with(
        "from_tile_map_layers(layers, options)",
        |_: &Static<_>, layers, options| {
            from_layers(&layers_of(&layers)?.into_iter().flatten().collect::<Vec<_>>(), &options)
        },
        none,
    );
}
