//! Finds what `_tile_data_runtime_update()` makes of a cell's tile.
//!
//! The engine does not keep the changed data, and scripts cannot duplicate a `TileData`. So the
//! script is given a new tile in a tile set of its own, with the same properties.

use std::collections::BTreeMap;

use godot::prelude::*;

use crate::ffi::Usage;
use crate::support::engine::{
    Image, ImageTexture, RuntimeHooks, TileData, TileId, TileSet, TileSetAtlasSource,
};
use crate::support::error::Result;

/// The alternative tile that holds the copy. Tile 0 keeps the default values.
const COPY: u16 = 1;

type Properties = Vec<(StringName, Variant)>;

pub struct RuntimeUpdate {
    hooks: RuntimeHooks,
    /// This owns the atlas, and has the same layers of data as the real tile set.
    _tile_set: TileSet,
    atlas: TileSetAtlasSource,
    /// The properties of each tile that do not have their default values.
    properties: BTreeMap<TileId, Properties>,
    /// The number of cells that have been updated.
    pub count: usize,
}

fn stored_properties(object: &Object, is_wanted: impl Fn(&str) -> bool) -> Properties {
    let stored = Usage::STORAGE.ord() as i64;
    (object.get_property_list().iter_shared())
        .filter(|property| {
            property.at("usage").try_to().is_ok_and(|usage: i64| usage & stored != 0)
        })
        .map(|property| property.at("name").to_string())
        .filter(|name| name != "script" && is_wanted(name))
        .map(|name| (StringName::from(&name), object.get(&name)))
        .collect()
}

impl RuntimeUpdate {
    pub fn new(hooks: RuntimeHooks, original: &TileSet) -> Result<Self> {
        let mut tile_set = TileSet::create();
        // A source belongs to one tile set, so copying it would take it from the original.
        let skipped = ["sources/", "pattern_", "tile_proxies/", "resource_"];
        let is_wanted = |name: &str| !skipped.iter().any(|start| name.starts_with(start));
        for (name, value) in stored_properties(original.0.upcast_ref(), is_wanted) {
            tile_set.0.set(&name, &value);
        }
        let image = Image::create(16, 16, Image::L8, &[0; 256].into())?;
        let mut atlas = TileSetAtlasSource::with_one_tile(&ImageTexture::create(&image));
        tile_set.add_source(&atlas.0);
        atlas.0.set_block_signals(true);
        Ok(Self { hooks, _tile_set: tile_set, atlas, properties: BTreeMap::new(), count: 0 })
    }

    /// Returns the changed data of a cell, or `None` if the script leaves the cell alone. The data
    /// is valid until the next call.
    pub fn data(&mut self, at: Vector2i, tile: TileId, tiles: &mut TileSet) -> Option<TileData> {
        if !self.hooks.is_used_for(at) {
            return None;
        }
        let atlas = &mut self.atlas;
        let properties = self.properties.entry(tile).or_insert_with(|| {
            let pair = tiles.tile_data(tile).zip(atlas.get_tile_data(Vector2i::ZERO, 0));
            pair.map_or_else(Vec::new, |(data, blank)| {
                let mut properties = stored_properties(&data.0, |_| true);
                properties.retain(|(name, value)| blank.get(name) != *value);
                properties
            })
        });
        if self.count > 0 {
            atlas.remove_alternative_tile(Vector2i::ZERO, COPY);
        }
        self.count += 1;
        atlas.create_alternative_tile(Vector2i::ZERO, COPY);
        let mut copy = TileData(atlas.get_tile_data(Vector2i::ZERO, COPY)?);
        copy.0.set_block_signals(true);
        properties.iter().for_each(|(name, value)| copy.0.set(name, value));
        self.hooks.update(at, &copy);
        Some(copy)
    }
}
