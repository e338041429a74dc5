//! The static methods of `FastGridMap` that read `TileMapLayer` nodes once.

use godot::prelude::*;

use super::read::{Reader, Settings};
use super::{empty_map, layers_of};
use crate::classes::map::FastGridMap;
use crate::ffi::{Api, Static};
use crate::support::engine::{Nullable, TileMapLayer};
use crate::support::error::{Error, Result};

fn from_layers(layers: &[TileMapLayer], options: &Variant) -> Result<Option<Gd<FastGridMap>>> {
    let (mut reader, mut map) = (Reader::new(layers, &Settings::of(options)?)?, empty_map());
    reader.read_all().replace(&mut map)?;
    reader
        .problem
        .map_or(Ok(Some(FastGridMap::from_core(map))), |problem| Err(Error::Other(problem)))
}

pub(super) fn register() {
    let (statics, none) = (Api::<Static<FastGridMap>>::new(), &[Variant::nil()]);
    statics.method_with(
        "from_tile_map_layer(layer, options)",
        |(): &(), layer: Nullable<TileMapLayer>, options| {
            from_layers(&[layer.require("layer", "a TileMapLayer")?], &options)
        },
        none,
    );
    statics.method_with(
        "from_tile_map_layers(layers, options)",
        |(): &(), layers, options| {
            from_layers(
                &layers_of(&layers)?.into_iter().flatten().map(TileMapLayer).collect::<Vec<_>>(),
                &options,
            )
        },
        none,
    );
}
