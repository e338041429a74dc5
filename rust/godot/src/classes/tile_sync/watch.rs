//! Finds which cells of a layer have been edited.
//!
//! The engine reports edits only to the layer's own script. So a layer without a script is given
//! `tile_layer.gd`. Where that is not possible, the layer's tiles are compared with a copy from
//! time to time.

use std::collections::HashSet;
use std::time::{Duration, Instant};

use godot::classes::{Engine, ResourceLoader};
use godot::prelude::*;

use crate::ffi::Handle;
use crate::support::engine::TileMapLayer;

const SCRIPT: &str = "res://addons/fast_grid/tile_layer.gd";
const SIGNAL: &str = "cells_updated";

/// A comparison that takes no longer than this is made in every frame. A slower one is made less
/// often, so that it uses about 2% of the time.
const COMPARE_BUDGET: Duration = Duration::from_micros(300);

pub struct LayerWatcher {
    pub layer: Handle<Node2D>,
    tile_set: Option<Gd<Resource>>,
    /// A copy of the layer's tiles, and the time of the next comparison. This is `None` for a layer
    /// that reports its own edits.
    seen: Option<(PackedByteArray, Instant)>,
}

/// A callable is no longer valid if a layer's script has freed the sync.
fn connect_once(object: &mut Object, signal: &str, callable: &Callable) {
    if callable.is_valid() && !object.is_connected(signal, callable) {
        object.connect(signal, callable);
    }
}

impl LayerWatcher {
    /// Starts to watch a layer. `on_cells` receives edited cells. `on_change` is called when the
    /// layer changes, and `on_tile_set` when its tile set does.
    pub fn new(
        mut layer: TileMapLayer,
        [on_cells, on_change, on_tile_set]: &[Callable; 3],
    ) -> Self {
        let version: i64 = Engine::singleton().get_version_info().at("hex").to();
        let has_hook = version >= 0x04_04_00;
        // In the editor, the script would be saved with the scene.
        let is_editing = Engine::singleton().is_editor_hint();
        if has_hook
            && !is_editing
            && layer.script().0.is_none()
            && ResourceLoader::singleton().exists(SCRIPT)
        {
            layer.set_script(ResourceLoader::singleton().load(SCRIPT));
        }
        let runs = !is_editing || layer.script().get().is_some_and(|mut script| script.is_tool());
        let has_signal = has_hook && runs && layer.0.has_signal(SIGNAL);
        for (signal, callable) in
            [("changed", on_change)].into_iter().chain(has_signal.then_some((SIGNAL, on_cells)))
        {
            connect_once(layer.0.upcast_mut(), signal, callable);
        }
        let mut tile_set = layer.tile_set().0;
        if let Some(tiles) = &mut tile_set {
            connect_once(tiles.upcast_mut(), "changed", on_tile_set);
        }
        Self {
            tile_set,
            layer: Handle::to(Some(&layer.0)),
            seen: (!has_signal).then(|| (layer.get_tile_map_data_as_array(), Instant::now())),
        }
    }

    pub fn is_for(&self, layer: &TileMapLayer) -> bool {
        self.layer.get().as_ref() == Some(&layer.0) && layer.tile_set().0 == self.tile_set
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

    /// Adds the edited cells to `cells`, if a comparison is due. Returns false if every tile must
    /// be read again.
    pub fn compare(&mut self, is_urgent: bool, cells: &mut Vec<Vector2i>) -> bool {
        let Some(mut layer) = self.layer.get().map(TileMapLayer) else { return false };
        if self.seen.is_none() {
            return layer.0.has_signal(SIGNAL);
        }
        let began = Instant::now();
        let Some((old, due)) = self.seen.as_mut().filter(|(_, due)| is_urgent || *due <= began)
        else {
            return true;
        };
        let new = layer.get_tile_map_data_as_array();
        *due = began + 50 * began.elapsed().saturating_sub(COMPARE_BUDGET);
        if new.as_slice() == old.as_slice() {
            return true;
        }
        // The data has a 2-byte version and then 12 bytes for each tile. A tile begins with its
        // cell, as two 16-bit numbers.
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
        let used = layer.get_used_rect();
        Rect2i::from_components(-1 << 15, -1 << 15, 1 << 16, 1 << 16).encloses(used)
    }
}
