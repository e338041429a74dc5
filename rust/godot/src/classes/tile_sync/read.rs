//! What the tiles of some layers make of their cells.

use std::collections::HashMap;

use fast_grid::{Layout, Tile};
use godot::prelude::*;

use super::write::Tiles;
use crate::classes::map::FastGridMap;
use crate::ffi::Enum;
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
    /// With no area, the box round the tiles.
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
    node: Gd<Node2D>,
    physics_layers: i64,
    /// The numbers of the custom data for solids, weights and terrain, where its tile set has them.
    data: [Option<i64>; 3],
}

pub struct Reader {
    settings: Settings,
    layers: Vec<Layer>,
    layout: Layout,
    /// By the id of a `TileData`.
    known: HashMap<i64, Tile>,
    get_tile_data: StringName,
    get_source_id: StringName,
    /// What is wrong with single tiles, which are read as if that were not set.
    pub problem: Option<String>,
}

fn layout_of(tiles: &Gd<Resource>) -> Result<Layout> {
    let mut layout = Layout::default();
    layout.cell_size = tiles.get("tile_size").to::<Vector2i>().to_vector2().to_array();
    layout.tiling.shape = tiles.get("tile_shape").to::<Enum<FastGridMap, _>>().get()?;
    layout.tiling.layout = tiles.get("tile_layout").to::<Enum<FastGridMap, _>>().get()?;
    layout.tiling.offset_axis = tiles.get("tile_offset_axis").to::<Enum<FastGridMap, _>>().get()?;
    Ok(layout)
}

impl Layer {
    fn new(node: &Gd<Node2D>, settings: &Settings) -> Result<(Self, Layout)> {
        let name = node.get_name();
        let tiles: Option<Gd<Resource>> = node.get("tile_set").to();
        let mut tiles = tiles.ok_or_else(|| {
            Error::SetUp(format!("the layer \"{name}\" has no tile_set; give it one"))
        })?;
        let mut find = |data: &String, kinds: &[VariantType], described| {
            let Some(index @ 0..) = (!data.is_empty()).then(|| {
                tiles.call("get_custom_data_layer_by_name", vslice![data.as_str()]).to::<i64>()
            }) else {
                return Ok(None);
            };
            let kind: i32 = tiles.call("get_custom_data_layer_type", vslice![index]).to();
            match kinds.iter().any(|own| own.ord == kind) {
                true => Ok(Some(index)),
                false => Err(Error::SetUp(format!(
                    "the custom data {data:?} of the layer \"{name}\" has the wrong type; make it {described}"
                ))),
            }
        };
        let data = [
            find(&settings.solid_data, &[VariantType::BOOL], "a bool")?,
            find(&settings.weight_data, &[VariantType::FLOAT, VariantType::INT], "a float")?,
            find(&settings.terrain_data, &[VariantType::INT], "an int")?,
        ];
        let physics_layers = if settings.collision_is_solid {
            tiles.call("get_physics_layers_count", &[]).to()
        } else {
            0
        };
        Ok((Self { node: node.clone(), physics_layers, data }, layout_of(&tiles)?))
    }

    /// A weight or a terrain of 0 is one that has not been set.
    fn tile(&self, data: &mut Gd<Object>, at: Vector2i, problem: &mut Option<String>) -> Tile {
        let [is_solid, weight, terrain] = self.data.map(|index| {
            index
                .map(|index| data.call("get_custom_data_by_layer_id", vslice![index]))
                .unwrap_or_default()
        });
        let mut number = |value: Variant, what, range: std::ops::RangeInclusive<f64>, cure| {
            let number = crate::support::convert::number(&value).unwrap_or_default();
            if !range.contains(&number) {
                *problem = Some(format!(
                    "the tile at {at} of the layer \"{}\" has the {what} {number}; use {cure}",
                    self.node.get_name()
                ));
            }
            if range.contains(&number) { number } else { 0.0 }
        };
        let mut tile = Tile::OPEN;
        tile.weight = number(weight, "weight", 0.0..=f64::INFINITY, "a number from 0 up") as f32;
        tile.terrain = number(terrain, "terrain", 0.0..=255.0, "a number from 0 to 255") as u8;
        tile.is_solid = is_solid.booleanize()
            || (0..self.physics_layers).any(|layer| {
                data.call("get_collision_polygons_count", vslice![layer]).booleanize()
            });
        tile
    }
}

impl Reader {
    /// Refuses a set-up that can give no right map.
    pub fn new(nodes: &[Gd<Node2D>], settings: &Settings) -> Result<Self> {
        let (layers, layouts): (Vec<_>, Vec<_>) =
            nodes.iter().map(|node| Layer::new(node, settings)).collect::<Result<_>>()?;
        let &layout = layouts.first().ok_or_else(|| {
            Error::SetUp(
                "there is no TileMapLayer; make one the parent, or list some in tile_map_layers"
                    .into(),
            )
        })?;
        if let Some(odd) = layouts.iter().position(|&own| own != layout) {
            let [first, odd] = [0, odd].map(|index| nodes[index].get_name());
            return Err(Error::SetUp(format!(
                "the layers \"{first}\" and \"{odd}\" have tiles of different sizes or shapes; make them alike"
            )));
        }
        for (index, name) in [&settings.solid_data, &settings.weight_data, &settings.terrain_data]
            .into_iter()
            .enumerate()
        {
            if !name.is_empty() && layers.iter().all(|layer| layer.data[index].is_none()) {
                return Err(Error::SetUp(format!(
                    "no tile set has custom data named {name:?}; add it under Custom Data Layers, or clear the name"
                )));
            }
        }
        let [get_tile_data, get_source_id] =
            ["get_cell_tile_data", "get_cell_source_id"].map(StringName::from);
        Ok(Self {
            settings: settings.clone(),
            layers,
            layout,
            known: HashMap::new(),
            get_tile_data,
            get_source_id,
            problem: None,
        })
    }

    /// `None` where no layer has a tile.
    fn read(&mut self, at: Vector2i) -> Option<Tile> {
        let (mut whole, arguments) = (None, [at.to_variant()]);
        for layer in &mut self.layers {
            let data = layer.node.call(&self.get_tile_data, &arguments);
            let tile = match data.object_id() {
                Some(id) => *self
                    .known
                    .entry(id.to_i64())
                    .or_insert_with(|| layer.tile(&mut data.to(), at, &mut self.problem)),
                None if layer.node.call(&self.get_source_id, &arguments).to::<i64>() < 0 => {
                    continue;
                }
                // A scene, which has no data.
                None => {
                    let mut tile = Tile::OPEN;
                    tile.weight = 0.0;
                    tile
                }
            };
            let whole = whole.get_or_insert(Tile::OPEN);
            if self.settings.top_layer_decides {
                *whole = Tile::OPEN;
            }
            whole.is_solid |= tile.is_solid;
            whole.weight = if tile.weight > 0.0 { tile.weight } else { whole.weight };
            whole.terrain = if tile.terrain > 0 { tile.terrain } else { whole.terrain };
        }
        whole
    }

    pub fn all(&mut self) -> Tiles {
        let used = self
            .layers
            .iter_mut()
            .map(|layer| layer.node.call("get_used_cells", &[]).to::<Array<Vector2i>>());
        let mut cells: Vec<_> =
            used.flat_map(|cells| cells.iter_shared().collect::<Vec<_>>()).collect();
        cells.sort_unstable_by_key(|at| (at.y, at.x));
        cells.dedup();
        self.some(&cells)
    }

    pub fn some(&mut self, cells: &[Vector2i]) -> Tiles {
        Tiles {
            tiles: cells.iter().map(|&at| (at, self.read(at))).collect(),
            settings: self.settings.clone(),
            layout: self.layout,
        }
    }
}
