//! Finds which cells of a layer have been edited.
//!
//! The engine reports edits only to the layer's own script. So a layer without a script is given
//! `attached_tile_layer.gd`. Where that is not possible, the layer's tiles are compared with a copy
//! from time to time.
//!
//! The engine never reports a tile that is set while it updates the layer. So the tiles are also
//! compared once after each update in which a script may have done that.

use std::time::{Duration, Instant};

use godot::classes::{Engine, ResourceLoader};
use godot::prelude::*;

use super::layers::{Layer, runs_script};
use crate::ffi::Handle;
use crate::support::engine::{Script, TileRecord, read_tile_record, tile_records};

const SCRIPT: &str = "res://addons/fast_grid/attached_tile_layer.gd";
const SIGNAL: &str = "cells_updated";

/// A comparison that takes no longer than this is made in every frame. A slower one is made less
/// often, so that it uses about 2% of the time.
const COMPARE_BUDGET: Duration = Duration::from_micros(300);

pub struct LayerWatcher {
    pub layer: Layer,
    connections: Vec<(Handle<Object>, &'static str, Callable)>,
    /// Whether the layer reports its own edits.
    has_signal: bool,
    /// Whether the layer's script has its own `_update_cells`.
    has_override: bool,
    needs_comparing: bool,
    /// A copy of the layer's tiles. A layer that reports its edits has none until it needs one.
    seen: Option<PackedByteArray>,
    next_comparison: Instant,
}

fn has_update_hook() -> bool {
    Engine::singleton().get_version_info().at("hex").to::<i64>() >= 0x04_04_00
}

/// Gives the layer a script that reports its edits, unless the layer has a script.
pub fn attach_script(layer: &Layer) {
    // In the editor, the script would show in the scene dock.
    if let Some(mut node) = layer.node().filter(|_| !layer.is_ignored)
        && has_update_hook()
        && !Engine::singleton().is_editor_hint()
        && Script::of(&mut node.0).is_none()
        && ResourceLoader::singleton().exists(SCRIPT)
    {
        node.set_script(ResourceLoader::singleton().load(SCRIPT));
    }
}

impl LayerWatcher {
    /// Starts to watch a layer. `on_cells` receives edited cells. `on_change` is called when the
    /// layer changes, and `on_tile_set` when its tile set does.
    pub fn new(layer: &Layer, [on_cells, on_change, on_tile_set]: &[Callable; 3]) -> Option<Self> {
        let mut node = layer.node()?;
        let mut watcher = Self {
            layer: layer.clone(),
            connections: Vec::new(),
            has_signal: false,
            has_override: false,
            needs_comparing: false,
            seen: None,
            next_comparison: Instant::now(),
        };
        if layer.is_ignored {
            return Some(watcher);
        }
        let has_signal = has_update_hook() && runs_script(&mut node.0) && node.0.has_signal(SIGNAL);
        let methods = Script::of(&mut node.0).map(|mut script| script.get_script_method_list());
        let is_hook = |method: &VarDictionary| method.at("name").to_string() == "_update_cells";
        for (object, signal, callable) in [
            (layer.owner().map(Gd::upcast), "changed", on_change),
            (has_signal.then(|| node.0.clone().upcast()), SIGNAL, on_cells),
            (node.get_tile_set().0.map(Gd::upcast::<Object>), "changed", on_tile_set),
        ] {
            // A callable is no longer valid if a layer's script has freed the sync.
            if let Some(mut object) = object
                && callable.is_valid()
                && !object.is_connected(signal, callable)
            {
                object.connect(signal, callable);
                watcher.connections.push((Handle::to(Some(&object)), signal, callable.clone()));
            }
        }
        Some(Self {
            has_signal,
            has_override: methods.unwrap_or_default().iter_shared().filter(is_hook).count() > 1,
            needs_comparing: !has_signal,
            seen: (!has_signal).then(|| node.get_tile_map_data_as_array()),
            ..watcher
        })
    }

    pub fn end(self) {
        for (object, signal, callable) in self.connections {
            if let Some(mut object) = object.get()
                && object.has_signal(signal)
                && object.is_connected(signal, &callable)
            {
                object.disconnect(signal, &callable);
            }
        }
    }

    /// Notes that a layer is being updated. The scripts that can set tiles meanwhile are an override
    /// of `_update_cells`, another handler of the signal, and that of a new scene tile.
    pub fn note_update(&mut self, has_new_scene: bool) {
        if self.has_signal && !self.needs_comparing {
            self.needs_comparing = self.has_override || has_new_scene || self.has_other_handler();
        }
    }

    /// Whether the layer's signal has a handler that is not a sync.
    fn has_other_handler(&self) -> bool {
        let connections = self.layer.node().map(|node| node.0.get_signal_connection_list(SIGNAL));
        connections.unwrap_or_default().iter_shared().any(|connection| {
            let handler = connection.at("callable").try_to::<Callable>().ok();
            let sync = handler.and_then(|handler| handler.object());
            !sync.is_some_and(|sync| sync.is_class("FastGridTileSync"))
        })
    }

    /// Adds the edited cells to `cells`, if a comparison is due. Returns false if every tile must
    /// be read again.
    pub fn compare(&mut self, is_urgent: bool, cells: &mut Vec<Vector2i>) -> bool {
        let Some(mut node) = self.layer.node().filter(|_| self.needs_comparing) else {
            return true;
        };
        let began = Instant::now();
        if !is_urgent && began < self.next_comparison {
            return true;
        }
        let new = node.get_tile_map_data_as_array();
        self.next_comparison = began + 50 * began.elapsed().saturating_sub(COMPARE_BUDGET);
        self.needs_comparing = !self.has_signal;
        let Some(old) = self.seen.replace(new.clone()) else { return false };
        if new.as_slice() == old.as_slice() {
            return true;
        }
        add_differences(tile_records(&old), tile_records(&new), cells);
        node.fits_records()
    }
}

/// Adds the cell of every record that is in only one of the lists. The engine keeps records in
/// their order and appends new ones, so one pass finds few other cells.
fn add_differences(old: &[TileRecord], mut new: &[TileRecord], cells: &mut Vec<Vector2i>) {
    let cell_of = |record| read_tile_record(record).0;
    for record in old {
        if new.first() != Some(record) {
            cells.push(cell_of(record));
        }
        if let [first, rest @ ..] = new
            && first[..4] == record[..4]
        {
            new = rest;
        }
    }
    cells.extend(new.iter().map(cell_of));
}
