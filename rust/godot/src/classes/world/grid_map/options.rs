//! The options of `FastGridWorld.from_grid_map`.

use std::collections::{BTreeMap, BTreeSet};

use godot::prelude::*;

use crate::support::convert::number;
use crate::support::engine::MeshLibrary;
use crate::support::error::{Error, Result, describe};
use crate::support::options::{array, entries, setting};

const NAMES: &str = "floor_items, wall_items, ignored_items, ramp_items, item_weights, headroom, \
                     max_step, max_drop";

/// Heights are in levels, which is the height of a cell of the `GridMap`.
#[derive(Default)]
pub struct GridOptions {
    floor_items: Option<BTreeSet<u16>>,
    wall_items: BTreeSet<u16>,
    pub ignored_items: BTreeSet<u16>,
    pub ramp_items: BTreeSet<u16>,
    pub item_weights: BTreeMap<u16, f32>,
    pub headroom: f32,
    pub max_step: f32,
    pub max_drop: f32,
}

impl GridOptions {
    pub fn of(options: &Variant, library: &mut Option<MeshLibrary>) -> Result<Self> {
        // The default step is a little over the first step of a staircase with three steps.
        let (mut own, mut max_drop) =
            (Self { headroom: 0.5, max_step: 0.35, ..Self::default() }, None);
        for (name, value) in entries(options, "options")? {
            match name.as_str() {
                "floor_items" => own.floor_items = Some(items(&name, &value, library)?),
                "wall_items" => own.wall_items = items(&name, &value, library)?,
                "ignored_items" => own.ignored_items = items(&name, &value, library)?,
                "ramp_items" => own.ramp_items = items(&name, &value, library)?,
                "item_weights" => own.item_weights = weights(&name, &value, library)?,
                "headroom" => own.headroom = height(&name, &value)?,
                "max_step" => own.max_step = height(&name, &value)?,
                "max_drop" => max_drop = Some(height(&name, &value)?),
                _ => return Err(Error::NoSuchOption { name, known: NAMES.into() }),
            }
        }
        Ok(Self { max_drop: max_drop.unwrap_or(own.max_step), ..own })
    }

    pub fn is_floor(&self, item: u16) -> bool {
        let is_listed = self.floor_items.as_ref().is_none_or(|items| items.contains(&item));
        (is_listed || self.ramp_items.contains(&item)) && !self.wall_items.contains(&item)
    }
}

fn height(name: &str, value: &Variant) -> Result<f32> {
    let height = number(value).filter(|&height| height >= 0.0).map(|height| height as f32);
    height.ok_or_else(|| Error::bad_value(name, value, "a number of levels from 0 up"))
}

fn item(list: &str, value: &Variant, library: &mut Option<MeshLibrary>) -> Result<u16> {
    let id = match setting::<String>(list, value) {
        Ok(name) => library.as_mut().map(|library| library.find_item_by_name(&name)),
        Err(_) => setting(list, value).ok(),
    };
    id.and_then(|id| id.try_into().ok()).ok_or_else(|| {
        let expected = "the ID or the name of an item in the mesh library";
        Error::bad_value(format!("an item of {list}"), value, expected)
    })
}

fn items(name: &str, value: &Variant, library: &mut Option<MeshLibrary>) -> Result<BTreeSet<u16>> {
    let list = array(name, value)?;
    list.iter_shared().map(|value| item(name, &value, library)).collect()
}

fn weights(
    name: &str,
    value: &Variant,
    library: &mut Option<MeshLibrary>,
) -> Result<BTreeMap<u16, f32>> {
    let table: AnyDictionary =
        value.try_to().map_err(|_| Error::bad_value(name, value, "a Dictionary"))?;
    let entry = |(key, value): (Variant, Variant)| {
        let weight = number(&value).map(|weight| weight as f32);
        let weight =
            weight.filter(|weight| (0.0..f32::INFINITY).contains(weight)).ok_or_else(|| {
                let name = format!("{name}[{}]", describe(&key));
                Error::bad_value(name, &value, "a finite number from 0 up")
            })?;
        Ok((item(name, &key, library)?, weight))
    };
    table.iter_shared().map(entry).collect()
}
