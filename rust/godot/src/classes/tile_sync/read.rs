//! Reads the tiles of some layers, and combines them into a value for each cell.

use std::collections::BTreeMap;

use godot::prelude::*;

use super::collision::Overhang;
use super::layers::Layer;
use super::rules::{Meaning, TileRules};
use super::runtime_update::RuntimeUpdate;
use super::settings::Settings;
use super::tile_grid::{CellValue, TileGrid};
use super::write::{Bounds, Level};
use crate::support::convert::region;
use crate::support::engine::{CellReader, TileId, TileMapLayer, read_tile_record, tile_records};
use crate::support::error::{Error, Result};

/// The size of the cache that spares most cells of a layer the search for their tile's meaning.
const RECENT_TILES: usize = 2048;

/// A cell as the key of a map that has a fixed order.
fn key(at: Vector2i) -> (i32, i32) {
    (at.x, at.y)
}

pub struct LayerReader {
    node: TileMapLayer,
    pub rules: TileRules,
    /// The meaning of each distinct tile that has been read.
    pub known: BTreeMap<TileId, Meaning>,
    runtime_update: Option<RuntimeUpdate>,
    /// The cells whose tiles block other cells.
    overhangs: BTreeMap<(i32, i32), Overhang>,
    /// The number of such tiles that block each cell.
    overhung: BTreeMap<(i32, i32), u32>,
    has_read_scene: bool,
}

impl LayerReader {
    fn new(layer: &Layer, settings: &Settings) -> Result<Self> {
        let rules = TileRules::new(layer, settings)?;
        let update = layer.runtime_hooks().map(|hooks| RuntimeUpdate::new(hooks, &rules.tile_set));
        Ok(Self {
            node: layer.node().ok_or(Error::Null { name: "a layer", expected: "a live one" })?,
            rules,
            known: BTreeMap::new(),
            runtime_update: update.transpose()?,
            overhangs: BTreeMap::new(),
            overhung: BTreeMap::new(),
            has_read_scene: false,
        })
    }

    #[inline]
    fn meaning(&mut self, at: Vector2i, tile: TileId, settings: &Settings) -> Meaning {
        let rules = &mut self.rules;
        let meaning = self.known.entry(tile).or_insert_with(|| {
            let data = rules.tile_set.tile_data(tile);
            rules.decide(tile, data, at, settings)
        });
        self.has_read_scene |= meaning.is_scene;
        let update = self.runtime_update.as_mut().filter(|_| !meaning.is_scene);
        match update.and_then(|update| update.data(at, tile, &mut rules.tile_set)) {
            Some(data) => rules.decide(tile, Some(data), at, settings),
            None => meaning.clone(),
        }
    }

    /// Replaces the overhang of the tile at a cell. Each cell under the old or the new overhang is
    /// passed to `touch`.
    fn set_overhang(
        &mut self,
        at: Vector2i,
        new: Option<Overhang>,
        mut touch: impl FnMut(Vector2i),
    ) {
        for other in self.overhangs.remove(&key(at)).iter().flat_map(|old| old.cells(at)) {
            if let Some(count @ 2..) = self.overhung.remove(&key(other)) {
                self.overhung.insert(key(other), count - 1);
            }
            touch(other);
        }
        let Some(new) = new else { return };
        for other in new.cells(at) {
            *self.overhung.entry(key(other)).or_default() += 1;
            touch(other);
        }
        self.overhangs.insert(key(at), new);
    }
}

/// Reading can run scripts, so nothing may be locked meanwhile.
pub struct Reader {
    pub settings: Settings,
    pub layers: Vec<LayerReader>,
    cell_reader: CellReader,
    /// The number of tiles that the last call of `read_all` found.
    pub tile_count: usize,
}

impl Reader {
    /// Returns an error if the layers and the settings do not fit together.
    pub fn new(layers: &[Layer], settings: Settings) -> Result<Self> {
        check_indices(layers, &settings).map_err(Error::Other)?;
        let layers = layers.iter().filter(|layer| !layer.is_ignored);
        let layers = layers.map(|layer| LayerReader::new(layer, &settings));
        let layers = layers.collect::<Result<Vec<_>>>()?;
        check(&layers.iter().map(|layer| &layer.rules).collect::<Vec<_>>(), &settings)
            .map_err(Error::Other)?;
        Ok(Self { settings, layers, cell_reader: CellReader::default(), tile_count: 0 })
    }

    /// Returns the last invalid value that was found in a tile.
    pub fn problem(&self) -> Option<String> {
        self.layers.iter().rev().find_map(|layer| layer.rules.problem.clone())
    }

    /// Whether a scene tile has been read since the last call.
    pub fn take_has_read_scene(&mut self) -> bool {
        let flags = self.layers.iter_mut().map(|layer| std::mem::take(&mut layer.has_read_scene));
        flags.fold(false, |any, own| any | own)
    }

    /// Returns how many cells scripts have changed so far, or `None` if no script changes cells.
    pub fn runtime_update_count(&self) -> Option<usize> {
        let updates = self.layers.iter().filter_map(|layer| layer.runtime_update.as_ref());
        updates.map(|update| update.count).reduce(|sum, count| sum + count)
    }

    pub fn read_all(&mut self) -> Level {
        let (mut grid, mut bounds, settings) = (TileGrid::default(), Bounds::NONE, &self.settings);
        self.tile_count = 0;
        for layer in &mut self.layers {
            (layer.overhangs, layer.overhung) = Default::default();
            let mut recent = vec![None; RECENT_TILES];
            let mut add = |layer: &mut LayerReader, at, tile: Option<TileId>| {
                let Some(tile) = tile else { return };
                let value = match &mut recent[tile.hash_below(RECENT_TILES)] {
                    &mut Some((known, value)) if known == tile => value,
                    slot => {
                        let Meaning { value, overhang, .. } = layer.meaning(at, tile, settings);
                        if overhang.is_some() {
                            layer.set_overhang(at, overhang, |_| {});
                        } else if layer.runtime_update.is_none() {
                            *slot = Some((tile, value));
                        }
                        value
                    }
                };
                grid.get_mut(at).add(value, settings.top_layer_decides);
                bounds = bounds.with(at);
                self.tile_count += 1;
            };
            if layer.node.fits_records() {
                let data = layer.node.get_tile_map_data_as_array();
                for (at, tile) in tile_records(&data).iter().map(read_tile_record) {
                    add(layer, at, tile);
                }
            } else {
                for at in layer.node.get_used_cells().iter_shared() {
                    let tile = self.cell_reader.tile(&mut layer.node, at);
                    add(layer, at, tile);
                }
            }
            for &(x, y) in layer.overhung.keys() {
                grid.get_mut(Vector2i::new(x, y)).is_solid = true;
            }
        }
        let has_callback = !settings.tile_callback.is_null();
        Level {
            grid,
            layout: self.layers[0].rules.layout,
            region: if settings.has_region() { region(settings.region) } else { bounds.region() },
            grows: !settings.has_region(),
            empty_is_solid: settings.empty_is_solid
                && !self.layers.iter().all(|layer| layer.rules.layer.is_wall),
            has_weights: has_callback || !settings.weight_data.is_empty(),
            has_terrain: has_callback || !settings.terrain_data.is_empty(),
            has_walls: settings.thin_walls,
        }
    }

    /// Reads edited cells, and the cells that their tiles block or used to block.
    pub fn read_cells(&mut self, edited: &[Vector2i]) -> Vec<(Vector2i, CellValue)> {
        let mut others = Vec::new();
        let mut values: Vec<_> =
            edited.iter().map(|&at| (at, self.read(at, Some(&mut others)))).collect();
        others.sort_unstable_by_key(|&at| key(at));
        others.dedup();
        if !others.is_empty() {
            values.retain(|&(at, _)| others.binary_search_by_key(&key(at), |&at| key(at)).is_err());
            values.extend(others.into_iter().map(|at| (at, self.read(at, None))));
        }
        values
    }

    /// Combines the tiles of all layers at a cell. If `others` is given, the overhangs of these
    /// tiles are renewed, and the cells under them are added to it.
    fn read(&mut self, at: Vector2i, mut others: Option<&mut Vec<Vector2i>>) -> CellValue {
        let mut combined = CellValue::EMPTY;
        for layer in &mut self.layers {
            let tile = self.cell_reader.tile(&mut layer.node, at);
            let meaning = tile.map(|tile| layer.meaning(at, tile, &self.settings));
            if let Some(meaning) = &meaning {
                combined.add(meaning.value, self.settings.top_layer_decides);
            }
            if let Some(others) = &mut others {
                let overhang = meaning.and_then(|meaning| meaning.overhang);
                layer.set_overhang(at, overhang, |other| others.push(other));
            }
            combined.is_solid |= layer.overhung.contains_key(&key(at));
        }
        combined
    }
}

/// Checks what no single layer can tell.
fn check(layers: &[&TileRules], settings: &Settings) -> std::result::Result<(), String> {
    let first = layers.first().ok_or(
        "there is no TileMapLayer or TileMap to read; pass at least one, or for a \
         FastGridTileSync make one its parent or list one in tile_map_layers",
    )?;
    if let Some(odd) = layers.iter().find(|layer| layer.layout != first.layout) {
        return Err(format!(
            "the layers \"{}\" and \"{}\" have tiles of different sizes or shapes; use the same \
             tile size, shape, layout and offset axis in both tile sets",
            first.name, odd.name
        ));
    }
    let names = [&settings.solid_data, &settings.weight_data, &settings.terrain_data];
    for (index, name) in names.into_iter().enumerate() {
        if !name.is_empty() && layers.iter().all(|layer| layer.data[index].is_none()) {
            return Err(format!(
                "no tile set has custom data named \"{name}\"; add it under Custom Data Layers \
                 in the TileSet, or clear the option that names it"
            ));
        }
    }
    if settings.require_navigation && layers.iter().all(|layer| layer.navigation_layers == 0) {
        return Err("require_navigation is on, but no tile set has a navigation layer; add one \
                    under Navigation Layers in the TileSet, or turn the option off"
            .into());
    }
    Ok(())
}

fn check_indices(layers: &[Layer], settings: &Settings) -> std::result::Result<(), String> {
    if layers.is_empty() {
        return Ok(());
    }
    for (name, indices) in [
        ("wall_layer_indices", &settings.wall_layer_indices),
        ("ignored_layer_indices", &settings.ignored_layer_indices),
    ] {
        if let Some(index) = indices.as_slice().iter().find(|&&own| own as usize >= layers.len()) {
            let count = layers.len();
            return Err(format!(
                "there is no layer {index} among {count} layers; number the layers from 0 in {name}"
            ));
        }
    }
    if layers.iter().all(|layer| layer.is_ignored) {
        return Err("every layer is ignored; take one out of ignored_layer_indices".into());
    }
    Ok(())
}
