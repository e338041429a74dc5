//! Decides when a sync reads tiles, and which ones.

use godot::prelude::*;

use super::read::Reader;
use super::watch::{LayerWatcher, attach_script};
use super::write::Bounds;
use super::{Inner, TileSyncState};
use crate::ffi::{GetState, Handle};
use crate::support::error::Result;

/// Reading one cell takes about as long as reading this many tiles in bulk.
const BULK_TILES_PER_CELL: usize = 16;

/// On average, the scripts of the layers are asked to change no more cells in a frame than this.
const RUNTIME_UPDATES_PER_FRAME: usize = 256;

impl Inner {
    /// Whether it is faster to read every tile than to read this many cells.
    fn is_many(&self, cells: usize) -> bool {
        self.reader.as_ref().is_some_and(|own| cells > 64 + own.tile_count / BULK_TILES_PER_CELL)
    }

    fn has_runtime_update(&self) -> bool {
        self.watchers.iter().any(|watcher| watcher.layer.has_runtime_update)
    }
}

impl TileSyncState {
    pub(super) fn update(&self) {
        let layers = self.layers();
        if !std::mem::replace(&mut self.inner.lock().is_updating, true) {
            // Updating a layer runs its script, which may free the other layers.
            for mut layer in layers.iter().filter_map(|layer| layer.node()) {
                if layer.0.is_inside_tree() {
                    layer.update_internals();
                } else {
                    // A layer that is outside the tree does not report its edits.
                    self.inner.lock().is_built = false;
                }
            }
            self.inner.lock().is_updating = false;
        }
        self.poll_layers(true);
    }

    /// Marks the map for rebuilding if anything about the layers has changed that affects it.
    pub(super) fn check_layers(&self) {
        let (layers, mut inner) = (self.layers(), self.inner.lock());
        inner.is_built &= layers.iter().eq(inner.watchers.iter().map(|watcher| &watcher.layer));
    }

    /// A layer emits `changed` for `notify_runtime_tile_data_update()`, and also for things that do
    /// not matter here, such as its colour.
    pub(super) fn on_layer_changed(&self) {
        self.check_layers();
        let mut inner = self.inner.lock();
        inner.is_all_edited |= inner.has_runtime_update();
    }

    pub(super) fn on_cells_updated(&self, cells: AnyArray) {
        let mut inner = self.inner.lock();
        if inner.is_many(cells.len()) {
            inner.is_all_edited = true;
        } else if inner.is_built {
            inner.edited.extend(cells.iter_shared().filter_map(|at| at.try_to::<Vector2i>().ok()));
        }
        drop(inner);
        self.read_edits(false);
        let mut inner = self.inner.lock();
        let has_new_scene = inner.reader.as_mut().is_some_and(Reader::take_has_read_scene);
        inner.watchers.iter_mut().for_each(|watcher| watcher.note_update(has_new_scene));
    }

    /// Looks for the edits that layers do not report, and updates the map.
    pub(super) fn poll_layers(&self, is_urgent: bool) {
        self.check_layers();
        let mut inner = self.inner.lock();
        let Inner { watchers, edited, is_all_edited, frames_to_wait, .. } = &mut *inner;
        *frames_to_wait = frames_to_wait.saturating_sub(1);
        for watcher in watchers {
            *is_all_edited |= !watcher.compare(is_urgent, edited);
        }
        drop(inner);
        self.read_edits(is_urgent);
        self.build();
    }

    /// Reads every tile with the current layers and settings, unless the map is already built.
    pub(super) fn build(&self) {
        let mut inner = self.inner.lock();
        if inner.is_built || std::mem::replace(&mut inner.is_reading, true) {
            return;
        }
        let old = (std::mem::take(&mut inner.watchers), inner.reader.take());
        drop(inner);
        old.0.into_iter().for_each(LayerWatcher::end);
        let callables = self.node.get().map(|object| {
            ["_on_cells_updated", "_on_layer_changed", "_on_tile_set_changed"]
                .map(|name| object.callable(name))
        });
        self.layers().iter().for_each(attach_script);
        let (layers, origin) = (self.layers(), Handle::to(self.first_layer().as_ref()));
        let watch = |layer| LayerWatcher::new(layer, callables.as_ref()?);
        let watchers = layers.iter().filter_map(watch).collect();
        let mut inner = self.inner.lock();
        (inner.watchers, inner.origin, inner.is_built) = (watchers, origin, true);
        (inner.edited, inner.is_all_edited, inner.frames_to_wait) = (Vec::new(), false, 0);
        let settings = inner.settings.clone();
        drop(inner);
        let reader = Reader::new(&layers, settings);
        self.end_reading(reader.and_then(|mut own| self.read_all(&mut own, false).map(|()| own)));
    }

    fn read_edits(&self, is_urgent: bool) {
        let mut inner = self.inner.lock();
        inner.is_all_edited |= inner.is_many(inner.edited.len());
        let reads_all = inner.is_all_edited && (is_urgent || inner.frames_to_wait == 0);
        if inner.is_reading || (!reads_all && inner.edited.is_empty()) {
            return;
        }
        // The edit may have removed the cause of a problem.
        inner.is_built &= inner.problem.is_none()
            && inner.watchers.iter().all(|watcher| watcher.layer.node().is_some());
        let (edited, is_built) = (std::mem::take(&mut inner.edited), inner.is_built);
        let Some(mut reader) = inner.reader.take_if(|_| is_built) else { return };
        inner.is_all_edited &= !reads_all;
        inner.is_reading = true;
        drop(inner);
        let outcome = match reads_all {
            true => self.read_all(&mut reader, true),
            false => self.read_cells(&mut reader, &edited),
        };
        self.end_reading(outcome.map(|()| reader));
    }

    /// Reads every tile. After an edit, unlike after a change of settings, the map does not shrink.
    fn read_all(&self, reader: &mut Reader, is_edit: bool) -> Result<()> {
        let earlier_updates = reader.runtime_update_count();
        let mut level = reader.read_all();
        let mut inner = self.inner.lock();
        if let Some(old) = inner.level.as_ref().filter(|_| is_edit) {
            level.keep_region_of(old);
        }
        // Some games have the tile data updated in every frame.
        if let Some((earlier, now)) = earlier_updates.zip(reader.runtime_update_count())
            && is_edit
        {
            let work = now - earlier + reader.tile_count / BULK_TILES_PER_CELL;
            inner.frames_to_wait = work / RUNTIME_UPDATES_PER_FRAME;
        }
        self.map.state().edit_cells(None, |map| level.write_all(inner.level.as_ref(), map))?;
        inner.level = Some(level);
        Ok(())
    }

    fn read_cells(&self, reader: &mut Reader, edited: &[Vector2i]) -> Result<()> {
        let (values, map) = (reader.read_cells(edited), self.map.state());
        let mut inner = self.inner.lock();
        let Some(level) = &mut inner.level else { return Ok(()) };
        let bounds = values.iter().fold(Bounds::NONE, |bounds, &(at, _)| bounds.with(at));
        let grows = level.growth(&values, map.cells.read(|grid| grid.map().region())).is_some();
        let part = (!grows).then(|| bounds.region());
        Ok(map.edit_cells(part, |map| level.write_cells(&values, map))?)
    }

    fn end_reading(&self, outcome: Result<Reader>) {
        let problem =
            outcome.as_ref().map_or_else(|error| Some(error.to_string()), Reader::problem);
        let mut inner = self.inner.lock();
        inner.has_changed |= outcome.is_ok();
        (inner.reader, inner.is_reading) = (outcome.ok(), false);
        drop(inner);
        self.set_problem(problem);
    }
}
