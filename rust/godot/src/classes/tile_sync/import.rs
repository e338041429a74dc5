//! The static methods of `FastGridMap` that read tile maps once.

use godot::prelude::*;

use super::empty_map;
use super::layers::{self, has_tiles, nodes_of};
use super::read::Reader;
use super::settings::Settings;
use crate::classes::map::FastGridMap;
use crate::ffi::{Api, Handle, Static};
use crate::support::error::{Error, Result};

fn from_nodes(nodes: &[Handle<Node2D>], options: &Variant) -> Result<Option<Gd<FastGridMap>>> {
    let (settings, mut map) = (Settings::of(options)?, empty_map());
    let mut reader = Reader::new(&layers::list(nodes, &settings), settings)?;
    reader.read_all().write_all(None, &mut map)?;
    reader
        .problem()
        .map_or(Ok(Some(FastGridMap::from_core(map))), |problem| Err(Error::Other(problem)))
}

pub(super) fn register() {
    let (statics, none) = (Api::<Static<FastGridMap>>::new(), &[Variant::nil()]);
    for (signature, name) in [
        ("from_tile_map_layer(layer, options)", "layer"),
        ("from_tile_map(tile_map, options)", "tile_map"),
    ] {
        let from_node = move |(): &(), node: Option<Gd<Node2D>>, options| {
            let expected = "a TileMapLayer or a TileMap";
            match node.ok_or(Error::Null { name, expected })? {
                node if has_tiles(&node) => from_nodes(&[Handle::to(Some(&node))], &options),
                other => Err(Error::wrong_class(name, &other, expected)),
            }
        };
        statics.method_with(signature, from_node, none);
    }
    statics.method_with(
        "from_tile_map_layers(layers, options)",
        |(): &(), layers, options| from_nodes(&nodes_of(&layers)?, &options),
        none,
    );
}
