//! Decides what one tile means: whether it is solid, and its weight and terrain.

use fast_grid::Layout;
use godot::prelude::*;

use super::collision::{self, Overhang};
use super::layers::Layer;
use super::settings::Settings;
use super::tile_grid::CellValue;
use crate::ffi::{CallFailure, try_call};
use crate::support::convert::{self, number};
use crate::support::engine::{TileData, TileId, TileSet};
use crate::support::error::{Error, Result, describe};
use crate::support::footprint::Polygon;
use crate::support::options::{Options, Setting};
use crate::support::real::VectorConv;

/// What `tile_callback` is given.
const ARGUMENTS: &str =
    "(data: TileData, source: int, atlas_coords: Vector2i, alternative: int, layer: TileMapLayer)";

#[derive(Clone)]
pub struct Meaning {
    /// A weight or a terrain of 0 means that the tile does not set that value.
    pub value: CellValue,
    pub overhang: Option<Overhang>,
    pub is_scene: bool,
}

/// The settings, resolved for one layer and its tile set.
pub struct TileRules {
    pub layer: Layer,
    pub name: String,
    pub tile_set: TileSet,
    pub layout: Layout,
    /// The physics layers whose polygons count.
    physics_layers: Vec<i64>,
    pub navigation_layers: i64,
    /// The indices of the custom data for solids, weights and terrain, where the tile set has them.
    pub data: [Option<i64>; 3],
    /// The last invalid value that was found in a tile. Such a value is read as if it were not set.
    pub problem: Option<String>,
}

/// Returns the type that stands for all the types that compare with this one.
fn family(kind: VariantType) -> VariantType {
    match kind {
        VariantType::INT => VariantType::FLOAT,
        VariantType::STRING_NAME => VariantType::STRING,
        other => other,
    }
}

fn is_same(a: &Variant, b: &Variant) -> bool {
    family(a.get_type()) == family(b.get_type()) && a == b
}

/// Describes custom data, and what the settings expect of it.
struct DataUse<'a> {
    name: &'a GString,
    /// The setting that lists values of the data, and those values.
    list: (&'a str, Vec<Variant>),
    /// The types that the data may have if no values are listed.
    kinds: (&'a [VariantType], &'a str),
}

impl DataUse<'_> {
    fn find(&self, tile_set: &mut TileSet, layer: &str) -> Result<Option<i64>> {
        let Self { name, list: (list, values), kinds: (kinds, described) } = self;
        if name.is_empty() && !values.is_empty() {
            let data = list.replace("values", "data");
            return Err(Error::Other(format!(
                "{list} is set, but {data} is empty; set {data} to the name of the custom data"
            )));
        }
        let Some(index @ 0..) =
            (!name.is_empty()).then(|| tile_set.get_custom_data_layer_by_name(name))
        else {
            return Ok(None);
        };
        let kind = VariantType { ord: tile_set.get_custom_data_layer_type(index) };
        let cure = match values.iter().find(|value| family(value.get_type()) != family(kind)) {
            Some(odd) if kind != VariantType::NIL => {
                format!("give it the type of {}, or change {list}", describe(odd))
            }
            None if values.is_empty() && !kinds.contains(&kind) => {
                format!("make it {described}, or say what its values mean in {list}")
            }
            _ => return Ok(Some(index)),
        };
        Err(Error::Other(format!(
            "the custom data \"{name}\" in the tile set of the layer \"{layer}\" has the wrong \
             type; {cure}"
        )))
    }
}

impl TileRules {
    pub fn new(layer: &Layer, settings: &Settings) -> Result<Self> {
        let mut node =
            layer.node().ok_or(Error::Null { name: "a layer", expected: "a live one" })?;
        let name = node.0.get_name().to_string();
        let mut tile_set = node.get_tile_set().get().ok_or_else(|| {
            Error::Other(format!("the layer \"{name}\" has no tile_set; assign a TileSet to it"))
        })?;
        let keys = |table: &VarDictionary| table.keys_array().iter_shared().collect();
        let [solid, weight, terrain] = [
            DataUse {
                name: &settings.solid_data,
                list: ("solid_values", settings.solid_values.iter_shared().collect()),
                kinds: (&[VariantType::BOOL], "a bool"),
            },
            DataUse {
                name: &settings.weight_data,
                list: ("weight_values", keys(&settings.weight_values)),
                kinds: (&[VariantType::FLOAT, VariantType::INT], "a float"),
            },
            DataUse {
                name: &settings.terrain_data,
                list: ("terrain_values", keys(&settings.terrain_values)),
                kinds: (&[VariantType::INT], "an int"),
            },
        ]
        .map(|data| data.find(&mut tile_set, &name));
        let collides = settings.collision_is_solid && layer.has_collision;
        let physics_layers = (0..if collides { tile_set.get_physics_layers_count() } else { 0 })
            .filter(|&index| {
                tile_set.get_physics_layer_collision_layer(index) & settings.collision_mask != 0
            })
            .collect();
        Ok(Self {
            layer: layer.clone(),
            name,
            layout: tile_set.layout()?,
            physics_layers,
            navigation_layers: tile_set.get_navigation_layers_count(),
            tile_set,
            data: [solid?, weight?, terrain?],
            problem: None,
        })
    }

    /// Judges a tile by its data. `at` is a cell with this tile, which error messages name.
    pub fn decide(
        &mut self,
        tile: TileId,
        mut data: Option<TileData>,
        at: Vector2i,
        settings: &Settings,
    ) -> Meaning {
        let is_scene = data.is_none() && self.tile_set.is_scene(tile);
        let lacks_navigation = settings.require_navigation
            && self.navigation_layers > 0
            && !data.as_mut().is_some_and(|data| data.has_navigation(self.navigation_layers));
        let is_solid =
            self.layer.is_wall || lacks_navigation || (is_scene && settings.scene_tile_is_solid);
        let value = CellValue { has_tile: true, is_solid, weight: 0.0, ..CellValue::EMPTY };
        let mut meaning = Meaning { value, overhang: None, is_scene };
        if let Some(data) = &mut data {
            let blocking = collision::blocking(&self.polygons(tile, data), self.layout, settings);
            meaning.value.is_solid |= blocking.is_solid;
            (meaning.value.walls, meaning.overhang) = (blocking.walls, blocking.overhang);
            self.read_custom_data(data, at, settings, &mut meaning.value);
        }
        if !settings.tile_callback.is_null()
            && let Err(error) = self.ask_callback(tile, data, &settings.tile_callback, &mut meaning)
        {
            self.problem = Some(format!("tile_callback failed for {}: {error}", self.tile_at(at)));
        }
        meaning
    }

    fn tile_at(&self, at: Vector2i) -> String {
        format!("the tile at {at} of the layer \"{}\"", self.name)
    }

    fn polygons(&self, tile: TileId, data: &mut TileData) -> Vec<Polygon> {
        let mut polygons = Vec::new();
        for &layer in &self.physics_layers {
            for index in 0..data.get_collision_polygons_count(layer) {
                let points = data.get_collision_polygon_points(layer, index);
                let corners = points.as_slice().iter().map(|point| tile.place(point.as_f32()));
                polygons.push(corners.collect());
            }
        }
        polygons
    }

    fn read_custom_data(
        &mut self,
        data: &mut TileData,
        at: Vector2i,
        settings: &Settings,
        value: &mut CellValue,
    ) {
        let [solid, weight, terrain] =
            self.data.map(|index| index.map(|index| data.get_custom_data_by_layer_id(index)));
        value.is_solid |= solid.is_some_and(|own| match settings.solid_values.is_empty() {
            true => own.booleanize(),
            false => settings.solid_values.iter_shared().any(|listed| is_same(&listed, &own)),
        });
        let mut read = |own: Option<Variant>, table: &VarDictionary, what, most: f64, cure| {
            let own = own.and_then(|own| match table.is_empty() {
                true => Some(own),
                false => Some(table.iter_shared().find(|(key, _)| is_same(key, &own))?.1),
            });
            let number = own.as_ref().and_then(number).unwrap_or_default();
            if (0.0..=most).contains(&number) {
                return number;
            }
            let tile = self.tile_at(at);
            self.problem =
                Some(format!("{tile} has the {what} {number}; set its custom data to {cure}"));
            0.0
        };
        let (weights, terrains) = (&settings.weight_values, &settings.terrain_values);
        value.weight = read(weight, weights, "weight", f64::INFINITY, "a number from 0 up") as f32;
        value.terrain = read(terrain, terrains, "terrain", 255.0, "a number from 0 to 255") as u8;
    }

    fn ask_callback(
        &self,
        tile: TileId,
        data: Option<TileData>,
        callback: &Callable,
        meaning: &mut Meaning,
    ) -> Result<()> {
        if !callback.is_valid() {
            return Err(Error::Other("it cannot be called; set it to a method that exists".into()));
        }
        let arguments = [
            data.map(|data| data.0).filter(Gd::is_instance_valid).to_variant(),
            tile.source().to_variant(),
            tile.atlas_coords().to_variant(),
            tile.alternative().to_variant(),
            self.layer.node().map(|layer| layer.0).to_variant(),
        ];
        let Some(arguments) = arguments.get(..callback.get_argument_count()) else {
            return Err(Error::Other("it takes too many arguments; give it at most 5".into()));
        };
        let result = try_call(callback, arguments).map_err(|failure| {
            let what = match failure {
                CallFailure::WrongType(index) => {
                    format!("its argument {} has the wrong type", index.saturating_add(1))
                }
                CallFailure::Other => "it cannot be called".into(),
            };
            Error::Other(format!("{what}; give it the first few of the arguments {ARGUMENTS}"))
        })?;
        let mut value = meaning.value;
        let (mut is_solid, mut terrain) = (None, value.terrain.into());
        match result.get_type() {
            VariantType::NIL => {}
            VariantType::BOOL => is_solid = Some(result.booleanize()),
            VariantType::DICTIONARY => {
                let mut options = Options::new(&result)?;
                options.read("solid", &mut is_solid)?;
                options.read("weight", &mut value.weight)?;
                options.read("terrain", &mut terrain).and(options.finish())?;
            }
            _ => {
                let expected = "a bool, a weight, a Dictionary or null";
                let weight = number(&result);
                value.weight =
                    weight.ok_or_else(|| Error::bad_value("the result", &result, expected))? as f32;
            }
        }
        if !(0.0..).contains(&value.weight) {
            let weight = value.weight.to_variant();
            return Err(Error::bad_value("the weight", &weight, "a number from 0 up"));
        }
        value.terrain = convert::terrain(terrain)?;
        value.is_solid = is_solid.unwrap_or(value.is_solid);
        if is_solid == Some(false) {
            (value.walls, meaning.overhang) = (0, None);
        }
        meaning.value = value;
        Ok(())
    }
}

impl Setting for Option<bool> {
    const KIND: &str = <bool as Setting>::KIND;

    fn of(value: &Variant) -> Option<Self> {
        <bool as Setting>::of(value).map(Some)
    }
}
