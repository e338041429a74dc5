//! Reads the tiles of some layers, and works out whether each cell is solid, and its weight and
//! terrain.

use std::collections::HashMap;

use fast_grid::{Layout, Tile};
use godot::prelude::*;

use super::write::TileBatch;
use crate::support::engine::{CellReader, TileData, TileMapLayer};
use crate::support::error::{Error, Result};
use crate::support::options::Options;

#[derive(Clone, PartialEq)]
pub struct Settings {
    pub empty_is_solid: bool,
    pub collision_is_solid: bool,
    pub top_layer_decides: bool,
    pub solid_data: String,
    pub weight_data: String,
    pub terrain_data: String,
    /// If this is empty, the map covers the bounding box of the tiles.
    pub region: Rect2i,
}

impl Default for Settings {
    fn default() -> Self {
        let none = String::new;
        Self {
            empty_is_solid: true,
            collision_is_solid: true,
            top_layer_decides: false,
            solid_data: none(),
            weight_data: none(),
            terrain_data: none(),
            region: Rect2i::default(),
        }
    }
}

impl Settings {
    pub fn of(options: &Variant) -> Result<Self> {
        let (mut options, mut settings) = (Options::new(options)?, Self::default());
        options.read("empty_is_solid", &mut settings.empty_is_solid)?;
        options.read("collision_is_solid", &mut settings.collision_is_solid)?;
        options.read("top_layer_decides", &mut settings.top_layer_decides)?;
        options.read("solid_data", &mut settings.solid_data)?;
        options.read("weight_data", &mut settings.weight_data)?;
        options.read("terrain_data", &mut settings.terrain_data)?;
        options.read("region", &mut settings.region)?;
        options.finish().map(|()| settings)
    }

    pub fn has_region(&self) -> bool {
        self.region.size != Vector2i::ZERO
    }
}

struct Layer {
    node: TileMapLayer,
    physics_layers: i64,
    /// The indices of the custom data for solids, weights and terrain, where the tile set has them.
    data: [Option<i64>; 3],
}

pub struct Reader {
    settings: Settings,
    layers: Vec<Layer>,
    layout: Layout,
    /// The tiles that have been read so far, by the id of their `TileData`.
    known: HashMap<InstanceId, Tile>,
    cell_reader: CellReader,
    /// The last invalid value that was found in a tile. Such a value is read as if it were not set.
    pub problem: Option<String>,
}

impl Layer {
    fn new(node: &TileMapLayer, settings: &Settings) -> Result<(Self, Layout)> {
        let name = node.0.get_name();
        let mut tiles = node.tile_set().get().ok_or_else(|| {
            Error::Other(format!("the layer \"{name}\" has no tile_set; assign a TileSet to it"))
        })?;
        let mut find = |data: &String, kinds: &[VariantType], described| {
            let Some(index @ 0..) =
                (!data.is_empty()).then(|| tiles.get_custom_data_layer_by_name(data))
            else {
                return Ok(None);
            };
            let kind = tiles.get_custom_data_layer_type(index);
            match kinds.iter().any(|own| own.ord == kind) {
                true => Ok(Some(index)),
                false => Err(Error::Other(format!(
                    "the custom data {data:?} in the tile set of the layer \"{name}\" has \
                     the wrong type; make it {described}"
                ))),
            }
        };
        let data = [
            find(&settings.solid_data, &[VariantType::BOOL], "a bool")?,
            find(&settings.weight_data, &[VariantType::FLOAT, VariantType::INT], "a float")?,
            find(&settings.terrain_data, &[VariantType::INT], "an int")?,
        ];
        let physics_layers =
            if settings.collision_is_solid { tiles.get_physics_layers_count() } else { 0 };
        Ok((Self { node: node.clone(), physics_layers, data }, tiles.layout()?))
    }

    /// Reads one tile. A weight or a terrain of 0 means that the value is not set.
    fn tile(&self, data: &mut TileData, at: Vector2i, problem: &mut Option<String>) -> Tile {
        let [is_solid, weight, terrain] = self.data.map(|index| {
            index.map(|index| data.get_custom_data_by_layer_id(index)).unwrap_or_default()
        });
        let mut number = |value: Variant, what, range: std::ops::RangeInclusive<f64>, cure| {
            let number = crate::support::convert::number(&value).unwrap_or_default();
            if !range.contains(&number) {
                *problem = Some(format!(
                    "the tile at {at} of the layer \"{}\" has the {what} {number}; set its \
                     custom data to {cure}",
                    self.node.0.get_name()
                ));
            }
            if range.contains(&number) { number } else { 0.0 }
        };
        let mut tile = Tile::OPEN;
        tile.weight = number(weight, "weight", 0.0..=f64::INFINITY, "a number from 0 up") as f32;
        tile.terrain = number(terrain, "terrain", 0.0..=255.0, "a number from 0 to 255") as u8;
        tile.is_solid = is_solid.booleanize()
            || (0..self.physics_layers).any(|layer| data.get_collision_polygons_count(layer) > 0);
        tile
    }
}

impl Reader {
    /// Returns an error if the layers and the settings do not fit together.
    pub fn new(nodes: &[TileMapLayer], settings: &Settings) -> Result<Self> {
        let (layers, layouts): (Vec<_>, Vec<_>) =
            nodes.iter().map(|node| Layer::new(node, settings)).collect::<Result<_>>()?;
        let &layout = layouts.first().ok_or_else(|| {
            Error::Other(
                "there is no TileMapLayer to read; pass at least one, or for a \
                 FastGridTileSync make one its parent or list one in tile_map_layers"
                    .into(),
            )
        })?;
        if let Some(odd) = layouts.iter().position(|&own| own != layout) {
            let [first, odd] = [0, odd].map(|index| nodes[index].0.get_name());
            return Err(Error::Other(format!(
                "the layers \"{first}\" and \"{odd}\" have tiles of different sizes or \
                 shapes; use the same tile size, shape, layout and offset axis in both tile \
                 sets"
            )));
        }
        for (index, name) in [&settings.solid_data, &settings.weight_data, &settings.terrain_data]
            .into_iter()
            .enumerate()
        {
            if !name.is_empty() && layers.iter().all(|layer| layer.data[index].is_none()) {
                return Err(Error::Other(format!(
                    "no tile set has custom data named {name:?}; add it under Custom Data \
                     Layers in the TileSet, or clear the option that names it"
                )));
            }
        }
        Ok(Self {
            settings: settings.clone(),
            layers,
            layout,
            known: HashMap::new(),
            cell_reader: CellReader::default(),
            problem: None,
        })
    }

    /// Combines the tiles of all layers at a cell. Returns `None` if no layer has a tile there.
    fn read(&mut self, at: Vector2i) -> Option<Tile> {
        let mut combined = None;
        for layer in &mut self.layers {
            let tile = match self.cell_reader.tile_data(&mut layer.node, at) {
                Some(mut data) => *self
                    .known
                    .entry(data.0.instance_id_unchecked())
                    .or_insert_with(|| layer.tile(&mut data, at, &mut self.problem)),
                None if !self.cell_reader.has_tile(&mut layer.node, at) => continue,
                // This is a scene tile, which has no data.
                None => {
                    let mut tile = Tile::OPEN;
                    tile.weight = 0.0;
                    tile
                }
            };
            let combined = combined.get_or_insert(Tile::OPEN);
            if self.settings.top_layer_decides {
                *combined = Tile::OPEN;
            }
            combined.is_solid |= tile.is_solid;
            combined.weight = if tile.weight > 0.0 { tile.weight } else { combined.weight };
            combined.terrain = if tile.terrain > 0 { tile.terrain } else { combined.terrain };
        }
        combined
    }

    pub fn read_all(&mut self) -> TileBatch {
        let used = self.layers.iter_mut().map(|layer| layer.node.get_used_cells());
        let mut cells: Vec<_> =
            used.flat_map(|cells| cells.iter_shared().collect::<Vec<_>>()).collect();
        cells.sort_unstable_by_key(|at| (at.y, at.x));
        cells.dedup();
        self.read_cells(&cells)
    }

    pub fn read_cells(&mut self, cells: &[Vector2i]) -> TileBatch {
        TileBatch {
            tiles: cells.iter().map(|&at| (at, self.read(at))).collect(),
            settings: self.settings.clone(),
            layout: self.layout,
        }
    }
}
