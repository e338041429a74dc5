//! The methods for a map's movement rules: terrain, layers, heights, thin walls, stops and crossings.

use fast_grid::{Cell, Map};
use godot::prelude::*;

use super::{FastGridMap, This};
use crate::classes::common::links::kind;
use crate::ffi::Api;
use crate::support::convert::{self, cell, layer, region, terrain};
use crate::support::error::Result;
use crate::support::results::IntOrMinusOne;

pub(super) fn register(api: &Api<FastGridMap>) {
    register_terrain(api);
    register_layers(api);
    register_heights(api);
    api.method_with(
        "set_edge_blocked(from, to, blocked, one_way)",
        |this: &This, from, to, blocked, one_way| {
            this.edit(|map| map.set_edge_blocked(cell(from), cell(to), blocked, one_way))
        },
        vslice![true, false],
    );
    api.getter("is_edge_blocked(from, to)", |this: &This, from, to| {
        this.read(|map| map.is_edge_blocked(cell(from), cell(to)))
    });
    api.method_with(
        "set_edge_kind(from, to, kind, one_way)",
        |this: &This, from, to, number, one_way| -> Result<()> {
            this.edit(|map| Ok(map.set_edge_kind(cell(from), cell(to), kind(number)?, one_way)?))
        },
        vslice![false],
    );
    api.getter("get_edge_kind(from, to)", |this: &This, from, to| {
        let kind = this.read(|map| map.edge_kind(cell(from), cell(to)));
        kind.map(|kind| IntOrMinusOne(kind.map_or(-1, i64::from)))
    });

    type Setter = fn(&mut Map, Cell, bool) -> fast_grid::Result<()>;
    let mark = |setter, set: Setter, getter, get: fn(&Map, Cell) -> fast_grid::Result<bool>| {
        api.method_with(
            setter,
            move |this: &This, at, value| this.edit(|map| set(map, cell(at), value)),
            vslice![true],
        );
        api.getter(getter, move |this: &This, at| this.read(|map| get(map, cell(at))));
    };
    mark("set_stop(cell, stop)", Map::set_stop, "is_stop(cell)", Map::is_stop);
    mark("set_crossing(cell, crossing)", Map::set_crossing, "is_crossing(cell)", Map::is_crossing);
}

fn register_terrain(api: &Api<FastGridMap>) {
    api.method("set_terrain(cell, terrain)", |this: &This, at, kind| -> Result<()> {
        this.edit(|map| Ok(map.set_terrain(cell(at), terrain(kind)?)?))
    });
    api.getter("get_terrain(cell)", |this: &This, at| {
        this.read(|map| map.terrain(cell(at))).map(i64::from)
    });
    api.method("fill_terrain_region(region, terrain)", |this: &This, rect, kind| -> Result<()> {
        this.edit(|map| Ok(map.fill_terrain(region(rect), terrain(kind)?)?))
    });
    api.getter("get_terrains()", |this: &This| convert::packed(this.cells.snapshot().terrains()));
    api.method("set_terrains(terrains)", |this: &This, terrains: PackedByteArray| {
        this.edit(|map| map.set_terrains(terrains.as_slice()))
    });
}

fn register_heights(api: &Api<FastGridMap>) {
    api.method("set_height(cell, height)", |this: &This, at, height| {
        this.edit(|map| map.set_height(cell(at), height))
    });
    api.getter("get_height(cell)", |this: &This, at| this.read(|map| map.height(cell(at))));
    api.method("fill_height_region(region, height)", |this: &This, rect, height| {
        this.edit(|map| map.fill_height(region(rect), height))
    });
    api.getter("get_heights()", |this: &This| convert::packed(this.cells.snapshot().heights()));
    api.method("set_heights(heights)", |this: &This, heights: PackedFloat32Array| {
        this.edit(|map| map.set_heights(heights.as_slice()))
    });
}

fn register_layers(api: &Api<FastGridMap>) {
    api.method_with(
        "set_layer(cell, layer, enabled)",
        |this: &This, at, number, enabled| -> Result<()> {
            this.edit(|map| Ok(map.set_layer(cell(at), layer(number)?, enabled)?))
        },
        vslice![true],
    );
    api.getter("is_in_layer(cell, layer)", |this: &This, at, number| -> Result<bool> {
        this.read(|map| Ok(map.is_in_layer(cell(at), layer(number)?)?))
    });
    api.getter("get_layers(cell)", |this: &This, at| {
        this.read(|map| map.layers(cell(at))).map(i64::from)
    });
    api.method_with(
        "fill_layer_region(region, layer, enabled)",
        |this: &This, rect, number, enabled| -> Result<()> {
            this.edit(|map| Ok(map.fill_layer(region(rect), layer(number)?, enabled)?))
        },
        vslice![true],
    );
    api.method("set_layer_name(layer, name)", |this: &This, number, name: GString| -> Result<()> {
        this.edit(|map| Ok(map.set_layer_name(layer(number)?, &name.to_string())?))
    });
    api.getter("get_layer_name(layer)", |this: &This, number| -> Result<GString> {
        this.read(|map| Ok(map.layer_name(layer(number)?)?.into()))
    });
    api.getter("find_layer(name)", |this: &This, name: GString| {
        this.read(|map| map.find_layer(&name.to_string())).map_or(0, i64::from)
    });
}
