//! Creates a map from text, or from a file in the Moving AI format.

use fast_grid::{Legend, Map, Tile};
use godot::classes::FileAccess;
use godot::prelude::*;

use super::FastGridMap;
use crate::ffi::{Api, Static};
use crate::support::convert;
use crate::support::error::{Error, Result};
use crate::support::options::{Options, entries, setting};

pub(super) fn register() {
    let (statics, none) = (Api::<Static<FastGridMap>>::new(), &[Variant::nil()]);
    let wrap = |map: Result<Map>| map.map(|map| Some(FastGridMap::from_core(map)));
    statics.method_with(
        "from_text(text, legend)",
        move |(): &(), text, legend| wrap(from_text(&text, &legend)),
        none,
    );
    statics
        .method("from_moving_ai_file(path)", move |(): &(), path| wrap(from_moving_ai_file(&path)));
}

/// `text` is a string, or an array of rows.
fn from_text(text: &Variant, legend: &Variant) -> Result<Map> {
    let text = match text.try_to_relaxed::<PackedStringArray>() {
        Ok(rows) => rows.as_slice().iter().map(GString::to_string).collect::<Vec<_>>().join("\n"),
        Err(_) => setting("text", text)?,
    };
    let legend = entries(legend, "legend")?.into_iter().map(|(key, value)| {
        let letter = key.parse().map_err(|_| {
            Error::bad_value("a key of the legend", &key.to_variant(), "one letter")
        })?;
        Ok((letter, tile(&key, &value)?))
    });
    Ok(Map::from_text(&text, &legend.collect::<Result<Legend>>()?)?)
}

fn tile(key: &str, value: &Variant) -> Result<Tile> {
    let mut tile = Tile::OPEN;
    match value.get_type() {
        VariantType::BOOL => tile.is_solid = value.to(),
        VariantType::DICTIONARY => {
            let (mut options, mut terrain) = (Options::new(value)?, 0);
            options.read("solid", &mut tile.is_solid)?;
            options.read("weight", &mut tile.weight)?;
            options.read("terrain", &mut terrain).and(options.finish())?;
            tile.terrain = convert::terrain(terrain)?;
        }
        _ => tile.weight = setting(&format!("legend[{key:?}]"), value)?,
    }
    Ok(tile)
}

fn from_moving_ai_file(path: &GString) -> Result<Map> {
    let refuse =
        |problem: String| Error::Other(format!("the file {:?} {problem}", path.to_string()));
    if !FileAccess::file_exists(path) {
        return Err(refuse(
            "does not exist; check the path, and in an exported game add *.map to the export \
             filters"
                .into(),
        ));
    }
    let bytes = FileAccess::get_file_as_bytes(path);
    let text = std::str::from_utf8(bytes.as_slice())
        .map_err(|_| refuse("is not UTF-8 text; save it as UTF-8".into()))?;
    Map::from_moving_ai(text)
        .map_err(|error| refuse(format!("is not a valid Moving AI map: {error}")))
}
