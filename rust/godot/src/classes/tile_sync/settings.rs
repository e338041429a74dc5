//! The settings that say how tiles are read. Each is a property of the sync, and an option of the
//! methods that read layers once.

use fast_grid::Map;
use godot::prelude::*;

use super::layers::{Nodes, node_of};
use crate::ffi::Handle;
use crate::support::convert::{self, elements, number};
use crate::support::error::{Error, Result, describe};
use crate::support::options::{array, collision_mask, coverage, entries, setting};

macro_rules! settings {
    ($($name:ident: $type:ty = $default:expr, $convert:expr;)*) => {
        #[derive(Clone)]
        pub struct Settings {
            pub wall_layers: Nodes,
            $(pub $name: $type,)*
        }

        impl Default for Settings {
            fn default() -> Self {
                Self { wall_layers: Nodes::new(), $($name: $default,)* }
            }
        }

        impl Settings {
            /// Checks a value and stores it. After an error, the settings are unchanged.
            pub fn set(&mut self, name: &str, value: &Variant) -> Result<()> {
                match name {
                    "wall_layers" => self.set_wall_layers(value)?,
                    $(stringify!($name) => self.$name = $convert(stringify!($name), value)?,)*
                    _ => {
                        let known = ["wall_layers", $(stringify!($name)),*].join(", ");
                        return Err(Error::NoSuchOption { name: name.into(), known });
                    }
                }
                Ok(())
            }
        }
    };
}

settings! {
    wall_layer_indices: PackedInt32Array = PackedInt32Array::new(), indices;
    ignored_layer_indices: PackedInt32Array = PackedInt32Array::new(), indices;
    empty_is_solid: bool = true, setting;
    scene_tile_is_solid: bool = false, setting;
    require_navigation: bool = false, setting;
    top_layer_decides: bool = false, setting;
    collision_is_solid: bool = true, setting;
    collision_mask: i64 = u32::MAX.into(), collision_mask;
    collision_coverage: f64 = 0.0, coverage;
    thin_walls: bool = false, setting;
    solid_data: GString = GString::new(), text;
    solid_values: VarArray = VarArray::new().into_read_only(), values;
    weight_data: GString = GString::new(), text;
    weight_values: VarDictionary = VarDictionary::new().into_read_only(), weights;
    terrain_data: GString = GString::new(), text;
    terrain_values: VarDictionary = VarDictionary::new().into_read_only(), terrains;
    tile_callback: Callable = Callable::invalid(), callable;
    region: Rect2i = Rect2i::default(), region;
}

impl Settings {
    pub fn of(options: &Variant) -> Result<Self> {
        let mut settings = Self::default();
        for (name, value) in entries(options, "options")? {
            settings.set(&name, &value)?;
        }
        Ok(settings)
    }

    /// Without a region, the map covers the bounding box of the tiles.
    pub fn has_region(&self) -> bool {
        self.region.size != Vector2i::ZERO
    }

    /// A scene cannot store an array of both nodes and numbers, so the numbers have a setting of
    /// their own.
    fn set_wall_layers(&mut self, value: &Variant) -> Result<()> {
        let kind = "TileMapLayer, a TileMap or the index of a layer";
        let layers = elements("wall_layers", kind, &array("wall_layers", value)?, |layer| {
            index(layer).map(Err).or_else(|| node_of(layer).map(Ok))
        })?;
        let indices: PackedInt32Array =
            layers.iter().filter_map(|layer| layer.as_ref().err().copied()).collect();
        if !indices.is_empty() {
            self.wall_layer_indices = indices;
        }
        self.wall_layers =
            layers.into_iter().flatten().map(|node| Handle::to(node.as_ref())).collect();
        Ok(())
    }
}

fn index(value: &Variant) -> Option<i32> {
    setting::<i64>("", value).ok()?.try_into().ok().filter(|&index| index >= 0)
}

fn indices(name: &'static str, value: &Variant) -> Result<PackedInt32Array> {
    Ok(elements(name, "whole number from 0 up", &array(name, value)?, index)?.into())
}

fn text(name: &str, value: &Variant) -> Result<GString> {
    setting::<String>(name, value).map(|text| text.as_str().into())
}

fn callable(name: &str, value: &Variant) -> Result<Callable> {
    value.try_to().map_err(|_| Error::bad_value(name, value, "a Callable"))
}

fn region(name: &str, value: &Variant) -> Result<Rect2i> {
    let rect = setting(name, value)?;
    Ok(Map::new(convert::region(rect)).map(|_| rect)?)
}

// The collections are read-only copies, so that an edit in place is an error instead of having no
// effect.
fn values(name: &str, value: &Variant) -> Result<VarArray> {
    Ok(array(name, value)?.iter_shared().collect::<VarArray>().into_read_only())
}

fn weights(name: &str, value: &Variant) -> Result<VarDictionary> {
    table(name, value, "a number above 0", |weight| weight > 0.0)
}

fn terrains(name: &str, value: &Variant) -> Result<VarDictionary> {
    table(name, value, "a whole number from 0 to 255", |terrain| {
        f64::from(terrain as u8) == terrain
    })
}

fn table(name: &str, value: &Variant, kind: &str, fits: fn(f64) -> bool) -> Result<VarDictionary> {
    let table: AnyDictionary =
        value.try_to().map_err(|_| Error::bad_value(name, value, "a Dictionary"))?;
    let mut copy = VarDictionary::new();
    for (key, value) in table.iter_shared() {
        if !number(&value).is_some_and(fits) {
            return Err(Error::bad_value(format!("{name}[{}]", describe(&key)), &value, kind));
        }
        copy.set(&key, &value);
    }
    Ok(copy.into_read_only())
}
