//! Looks for signs that the settings do not match the way in which a level marks its walls.

use std::collections::BTreeSet;

use godot::prelude::*;

use super::layers::Layer;
use super::read::{LayerReader, Reader};
use super::rules::TileRules;
use super::settings::Settings;
use super::write::Level;
use crate::support::convert::cell;
use crate::support::engine::{TileData, read_tile_record, tile_records};
use crate::support::error::describe;

/// Parts of the names and values that games give to walls, and to floors.
const WALL_WORDS: &[&str] = &["solid", "wall", "block", "obstacle", "collid", "collision"];
const FLOOR_WORDS: &[&str] = &["walk", "passable", "travers", "navigable"];

/// One of these in front of a word for floors makes it a word for walls.
const NEGATIONS: &[&str] = &["un", "im", "non", "not", "no", "cant", "cannot"];

/// Data with one of these in its name, such as `blocks_sight`, is not about moving.
const OTHER_WORDS: &[&str] = &["sight", "light", "view", "vision", "bullet", "projectile", "jump"];

/// A level with no more cells than this has only just been begun.
const FEW_CELLS: usize = 4;

/// Whether a text has one of the words, with one of the prefixes. Only the letters count.
fn has_any(text: &str, prefixes: &[&str], words: &[&str]) -> bool {
    let letters = text.to_lowercase().replace(|letter: char| !letter.is_alphabetic(), "");
    let has = |prefix| words.iter().any(|word| letters.contains(&format!("{prefix}{word}")));
    prefixes.iter().any(has)
}

fn means_wall(text: &str) -> bool {
    has_any(text, &[""], WALL_WORDS) || has_any(text, NEGATIONS, FLOOR_WORDS)
}

/// Returns the warnings, each of which names the settings to try.
pub fn list(reader: &Reader, level: &Level) -> Vec<String> {
    let (settings, mut hints) = (&reader.settings, Vec::new());
    if settings.tile_callback.is_null() {
        for hint in reader.layers.iter().flat_map(|layer| unused_markers(layer, settings)) {
            if !hints.contains(&hint) {
                hints.push(hint);
            }
        }
    }
    hints.extend(odd_result(level, settings));
    hints
}

/// Returns a warning if a layer that is not read seems to hold walls.
pub fn unread_walls(layer: &Layer, settings: &Settings) -> Option<String> {
    let (name, data) = (layer.owner()?.get_name(), layer.node()?.get_tile_map_data_as_array());
    let tiles: BTreeSet<_> =
        tile_records(&data).iter().filter_map(|record| read_tile_record(record).1).collect();
    // A layer of decorations has no navigation either, and the callback may run any script.
    let mut settings = settings.clone();
    (settings.require_navigation, settings.tile_callback) = (false, Callable::invalid());
    let mut rules = TileRules::new(layer, &settings).ok().filter(|_| !tiles.is_empty())?;
    let has_solids = tiles.into_iter().any(|tile| {
        let data = rules.tile_set.tile_data(tile);
        let value = rules.decide(tile, data, Vector2i::ZERO, &settings).value;
        value.is_solid || value.walls != 0
    });
    let cure = match has_solids {
        true => "list it and the other layers in tile_map_layers",
        false => means_wall(&rules.name).then_some("add it to wall_layers")?,
    };
    Some(format!("the layer \"{name}\" seems to have walls, but it is not read; {cure}"))
}

fn unused_markers(layer: &LayerReader, settings: &Settings) -> Vec<String> {
    let (rules, mut tile_set) = (&layer.rules, layer.rules.tile_set.clone());
    let (mut open, mut hints) = (Vec::new(), Vec::new());
    for (&tile, meaning) in &layer.known {
        if !meaning.value.is_solid && meaning.value.walls == 0 {
            open.extend(tile_set.tile_data(tile));
        }
    }
    if means_wall(&rules.name) && !open.is_empty() && open.len() == layer.known.len() {
        hints.push(format!(
            "no tile of the layer {:?} is solid; if its tiles are walls, add it to wall_layers, or \
             its number to wall_layer_indices",
            rules.name
        ));
    }
    for index in 0..tile_set.get_custom_data_layers_count() {
        if settings.solid_data.is_empty() && !rules.data.contains(&Some(index)) {
            let name = tile_set.get_custom_data_layer_name(index).to_string();
            let mut values = open.iter_mut().map(|data| data.get_custom_data_by_layer_id(index));
            hints.extend(values.find(|value| marks_wall(&name, value)).map(|value| {
                let values = match value == true.to_variant() {
                    true => String::new(),
                    false => format!(" and solid_values to [{}]", describe(&value)),
                };
                format!(
                    "the custom data {name:?} seems to mark walls, but it is not used; try setting \
                     solid_data to {name:?}{values}"
                )
            }));
        }
    }
    let has_navigation = |data: &mut TileData| data.has_navigation(rules.navigation_layers);
    if open.iter_mut().map(has_navigation).collect::<BTreeSet<_>>().len() == 2 {
        hints.push(
            "some open tiles have a navigation polygon and others have none; if those without one \
             are walls, turn on require_navigation"
                .into(),
        );
    }
    hints
}

fn marks_wall(name: &str, value: &Variant) -> bool {
    match value.get_type() {
        _ if has_any(name, &[""], OTHER_WORDS) => false,
        VariantType::STRING | VariantType::STRING_NAME => means_wall(&value.to_string()),
        VariantType::BOOL | VariantType::INT if means_wall(name) => value.booleanize(),
        VariantType::BOOL | VariantType::INT => {
            has_any(name, &[""], FLOOR_WORDS) && !value.booleanize()
        }
        _ => false,
    }
}

fn odd_result(level: &Level, settings: &Settings) -> Option<String> {
    let area = level.region.width as usize * level.region.height as usize;
    let (mut tiles, mut solid_tiles, mut has_walls) = (0, 0, false);
    for (_, value) in level.grid.tiles().filter(|&(at, _)| level.region.contains(cell(at))) {
        tiles += 1;
        solid_tiles += usize::from(value.is_solid);
        has_walls |= value.walls != 0;
    }
    let solids = solid_tiles + if level.empty_is_solid { area - tiles } else { 0 };
    if area <= FEW_CELLS || has_walls {
        None
    } else if solids == area {
        Some(format!("every cell of the map is solid; {}", all_solid_cure(level, settings, tiles)))
    } else if solids == 0 {
        Some(format!("no cell of the map is solid; {}", all_open_cure(settings)))
    } else if solid_tiles == 0 && 2 * tiles < area && has_three_groups(level) {
        Some(
            "the tiles are open and lie apart in solid space; if they are the walls, add their \
             layer to wall_layers"
                .into(),
        )
    } else {
        None
    }
}

fn all_solid_cure(level: &Level, settings: &Settings, tiles: usize) -> String {
    let has_gaps = tiles < level.region.width as usize * level.region.height as usize;
    let has_wall_layers =
        !settings.wall_layers.is_empty() || !settings.wall_layer_indices.is_empty();
    let cures = [
        (has_gaps && level.empty_is_solid, "turn off empty_is_solid if empty cells are floor"),
        (tiles == 0, "set region to a rectangle that has tiles"),
        (has_wall_layers, "take the floor out of wall_layers and wall_layer_indices"),
        (!settings.solid_data.is_empty(), "set solid_values to the values that walls have"),
        (settings.require_navigation, "turn off require_navigation"),
        (!settings.tile_callback.is_null(), "make tile_callback return false for floors"),
        (
            settings.collision_is_solid,
            "change collision_mask or collision_coverage if floors have collision polygons",
        ),
    ];
    let cures: Vec<_> = cures.iter().filter(|cure| cure.0).map(|cure| cure.1).collect();
    if cures.is_empty() { "turn off scene_tile_is_solid".into() } else { cures.join(", or ") }
}

fn all_open_cure(settings: &Settings) -> &'static str {
    if !settings.solid_data.is_empty() {
        "set solid_values to the values that walls have in the custom data"
    } else if settings.collision_coverage > 0.0 || settings.collision_mask != i64::from(u32::MAX) {
        "try a lower collision_coverage, or more layers in collision_mask"
    } else if !settings.collision_is_solid {
        "turn on collision_is_solid, or try wall_layers, solid_data or require_navigation"
    } else {
        "if the level has walls, say how they are marked with wall_layers, solid_data, \
         require_navigation, scene_tile_is_solid or tile_callback"
    }
}

/// Whether the tiles form at least three groups that do not touch.
fn has_three_groups(level: &Level) -> bool {
    let mut left: BTreeSet<_> = level.grid.tiles().map(|(at, _)| (at.x, at.y)).collect();
    for _ in 0..2 {
        let mut waiting = Vec::from_iter(left.pop_first());
        while let Some((x, y)) = waiting.pop() {
            let around = (0..9).map(|by| (x.wrapping_add(by % 3 - 1), y.wrapping_add(by / 3 - 1)));
            waiting.extend(around.filter(|other| left.remove(other)));
        }
    }
    !left.is_empty()
}
