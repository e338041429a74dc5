//! Finds which cells of a layer have been edited.
//!
//! The engine tells only the layer's own script. So a layer without one is given `tile_layer.gd`,
//! and where that cannot be, its tiles are compared now and then.

use std::collections::HashSet;
use std::time::{Duration, Instant};

use godot::classes::{Engine, ResourceLoader};
use godot::prelude::*;

use crate::ffi::Handle;

const SCRIPT: &str = "res://addons/fast_grid/tile_layer.gd";
const SIGNAL: &str = "cells_updated";

/// Comparing may take this long in every frame. Past that, it takes a fiftieth of the time.
const CHEAP: Duration = Duration::from_micros(300);

pub struct Watch {
    pub layer: Handle<Node2D>,
    tile_set: Option<Gd<Resource>>,
    /// Its tiles, and when they are next due to be compared; none if it tells of its edits.
    seen: Option<(PackedByteArray, Instant)>,
}

fn tiles(layer: &mut Gd<Node2D>) -> PackedByteArray {
    layer.call("get_tile_map_data_as_array", &[]).to()
}

impl Watch {
    /// `on_cells` is called with edited cells, and the others when it or its tile set has changed.
    pub fn new(mut layer: Gd<Node2D>, [on_cells, on_change, on_tile_set]: &[Callable; 3]) -> Self {
        let version: i64 = Engine::singleton().get_version_info().at("hex").to();
        let has_hook = version >= 0x04_04_00;
        // In the editor, the script would be saved with the scene.
        let is_editing = Engine::singleton().is_editor_hint();
        if has_hook
            && !is_editing
            && layer.get("script").is_nil()
            && ResourceLoader::singleton().exists(SCRIPT)
        {
            layer.set("script", &ResourceLoader::singleton().load(SCRIPT).to_variant());
        }
        let runs = !is_editing
            || layer
                .get("script")
                .try_to::<Gd<Resource>>()
                .is_ok_and(|mut script| script.call("is_tool", &[]).booleanize());
        let tells = has_hook && runs && layer.has_signal(SIGNAL);
        for (signal, callable) in
            [("changed", on_change)].into_iter().chain(tells.then_some((SIGNAL, on_cells)))
        {
            if !layer.is_connected(signal, callable) {
                layer.connect(signal, callable);
            }
        }
        let mut tile_set: Option<Gd<Resource>> = layer.get("tile_set").to();
        if let Some(tiles) =
            tile_set.as_mut().filter(|tiles| !tiles.is_connected("changed", on_tile_set))
        {
            tiles.connect("changed", on_tile_set);
        }
        Self {
            tile_set,
            layer: Handle::to(Some(&layer)),
            seen: (!tells).then(|| (tiles(&mut layer), Instant::now())),
        }
    }

    pub fn is_for(&self, layer: &Gd<Node2D>) -> bool {
        self.layer.get().as_ref() == Some(layer)
            && layer.get("tile_set").to::<Option<Gd<Resource>>>() == self.tile_set
    }

    pub fn end(self, [on_cells, on_change, on_tile_set]: &[Callable; 3]) {
        if let Some(mut tiles) =
            self.tile_set.filter(|tiles| tiles.is_connected("changed", on_tile_set))
        {
            tiles.disconnect("changed", on_tile_set);
        }
        let Some(mut layer) = self.layer.get() else { return };
        for (signal, callable) in [("changed", on_change), (SIGNAL, on_cells)] {
            if layer.has_signal(signal) && layer.is_connected(signal, callable) {
                layer.disconnect(signal, callable);
            }
        }
    }

    /// Adds the cells that differ, if it is time to look. False if only reading every tile will do.
    pub fn compare(&mut self, is_urgent: bool, cells: &mut Vec<Vector2i>) -> bool {
        let Some(mut layer) = self.layer.get() else { return false };
        if self.seen.is_none() {
            return layer.has_signal(SIGNAL);
        }
        let began = Instant::now();
        let Some((old, due)) = self.seen.as_mut().filter(|(_, due)| is_urgent || *due <= began)
        else {
            return true;
        };
        let new = tiles(&mut layer);
        *due = began + 50 * began.elapsed().saturating_sub(CHEAP);
        if new.as_slice() == old.as_slice() {
            return true;
        }
        // After a version, each tile has 12 bytes. The first four are its cell, in 16 bits each way.
        let [mut before, mut after] = [&*old, &new]
            .map(|bytes| bytes.as_slice().get(2..).unwrap_or_default().as_chunks::<12>().0);
        while let ([a, rest @ ..], [b, other @ ..]) = (before, after)
            && a == b
        {
            (before, after) = (rest, other);
        }
        while let ([rest @ .., a], [other @ .., b]) = (before, after)
            && a == b
        {
            (before, after) = (rest, other);
        }
        let [before, after] = [before, after].map(|tiles| tiles.iter().collect::<HashSet<_>>());
        let part = |tile: &[u8; 12], at: usize| i16::from_le_bytes([tile[at], tile[at + 1]]).into();
        cells.extend(
            before
                .symmetric_difference(&after)
                .map(|tile| Vector2i::new(part(tile, 0), part(tile, 2))),
        );
        *old = new;
        let used: Rect2i = layer.call("get_used_rect", &[]).to();
        Rect2i::from_components(-1 << 15, -1 << 15, 1 << 16, 1 << 16).encloses(used)
    }
}
