//! Keeps the cells of a map covered as an obstacle moves.

use std::sync::Arc;

use fast_grid::{Layout, Region};
use godot::prelude::*;

use super::Settings;
use super::covers::Effect;
use super::shapes::{WatchedShape, collision_children};
use crate::classes::map::MapState;
use crate::classes::tile_sync::FastGridTileSync;
use crate::ffi::{GetState, Handle};
use crate::support::error::{Error, Result};
use crate::support::footprint::Footprint;
use crate::support::node::inverse;

/// The most cells that one obstacle can cover.
const MAX_CELLS: usize = 1 << 20;

/// The cells that an obstacle covers. Dropping this uncovers them.
struct Placed {
    map: Arc<MapState>,
    effect: Effect,
    cells: Footprint,
}

impl Placed {
    fn move_to(&mut self, cells: Footprint) {
        let (left, entered) = (self.cells.without(&cells), cells.without(&self.cells));
        self.cells = cells;
        // An edit makes every follower check its path, so a move within the same cells makes none.
        if !left.is_empty() || !entered.is_empty() {
            self.map.cells.edit(|grid| {
                self.map.covers.change(grid.map_mut(), left.cells(), self.effect, false);
                self.map.covers.change(grid.map_mut(), entered.cells(), self.effect, true);
            });
        }
    }
}

impl Drop for Placed {
    fn drop(&mut self) {
        self.move_to(Footprint::default());
    }
}

#[derive(Default)]
pub struct Tracker {
    placed: Option<Placed>,
    sync: Handle<FastGridTileSync>,
    shapes: Vec<WatchedShape>,
    coverage: f64,
    /// The global transform, the layout and the region of the map when the cells were last found.
    frame: Option<(Transform2D, Layout, Region)>,
}

impl Tracker {
    pub fn cells(&self) -> Option<&Footprint> {
        self.placed.as_ref().map(|placed| &placed.cells)
    }

    /// Whether the obstacle still has the map and the shapes that were read.
    pub fn is_current(&self) -> bool {
        self.placed.is_some()
            && (!self.sync.is_set() || self.sync.get().is_some())
            && self.shapes.iter().all(WatchedShape::is_current)
    }

    /// Finds the map and reads the shapes.
    pub fn resolve(&mut self, node: &Gd<Node2D>, settings: &Settings) -> Result<()> {
        let on_change = node.callable("_on_changed");
        let nodes = match node.get_parent().filter(|_| settings.shape.is_none()) {
            Some(mut parent) => {
                if !parent.is_connected("child_order_changed", &on_change) {
                    parent.connect("child_order_changed", &on_change);
                }
                collision_children(&parent)
            }
            None => vec![node.clone()],
        };
        let watch = |node| WatchedShape::new(node, settings.shape.clone(), &on_change);
        let shapes = nodes.iter().filter(|_| settings.enabled).map(watch).collect::<Result<_>>();
        (self.shapes, self.coverage, self.frame) = (Vec::new(), settings.coverage, None);

        // Building the sync's map can run a script, which may free the node, so this comes last.
        let sync = settings.sync_of(node);
        self.sync = Handle::to(sync.as_ref());
        let of_sync = sync.map(|sync| sync.state()).map(|sync| sync.map());
        let (map, effect) =
            (settings.map.clone().or(of_sync).map(|map| map.state()), settings.effect());
        self.placed.take_if(|old| {
            old.effect != effect || !map.as_ref().is_some_and(|map| Arc::ptr_eq(map, &old.map))
        });
        if self.placed.is_none() {
            self.placed = map.map(|map| Placed { map, effect, cells: Footprint::default() });
        }
        shapes.map(|shapes| self.shapes = shapes)
    }

    /// Covers the cells under the shapes. Returns `None` if nothing has moved.
    pub fn follow(&mut self) -> Option<Result<()>> {
        let placed = self.placed.as_mut()?;
        let origin = self.sync.get().and_then(|sync| sync.state().origin().global_transform());
        let (layout, region) =
            placed.map.cells.read(|grid| (grid.map().layout(), grid.map().region()));
        let frame = (origin.unwrap_or(Transform2D::IDENTITY), layout, region);
        let has_moved = self.shapes.iter_mut().fold(false, |any, shape| shape.follow() | any);
        if self.frame.replace(frame) == Some(frame) && !has_moved {
            return None;
        }
        let from_global = inverse(frame.0);
        let polygons: Vec<_> =
            self.shapes.iter().flat_map(|shape| shape.polygons(from_global)).collect();
        let cells = Footprint::of_bodies(&polygons, layout, region, self.coverage);
        let count = cells.cell_count();
        placed.move_to(if count > MAX_CELLS { Footprint::default() } else { cells });
        Some(match count {
            0..=MAX_CELLS => Ok(()),
            _ => Err(Error::Other(format!(
                "the shape covers {count} cells, but an obstacle can cover at most {MAX_CELLS}; \
                 use a smaller shape, or call fill_from_bodies() on the map"
            ))),
        })
    }
}
