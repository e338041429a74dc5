//! `FastGridEvents`: places of interest on a map. It finds the nearest ones, and the best route
//! that visits them.

mod list;
mod queries;

use std::sync::Arc;

use fast_grid::schedule::SharedJob;
use fast_grid::{Events, Place, Warming};
use godot::prelude::*;
use parking_lot::Mutex;

use crate::classes::common::map_or_world::MapOrWorld;
use crate::classes::map::FastGridMap;
use crate::classes::world::FastGridWorld;
use crate::ffi::{Api, Class, GetState, Handle, Static, class};
use crate::support::cells::{CellId, CellSource};
use crate::support::error::{Error, Result};
use crate::support::shared::Shared;

class!(FastGridEvents(EventsState): RefCounted, no_init);

pub struct EventsState {
    object: Handle<RefCounted>,
    events: Shared<Events>,
    source: Arc<dyn CellSource>,
    /// Whether the events' cells are `Vector3i`.
    has_floors: bool,
    /// The unfinished work of `build_tables_usec()`, for each agent that was passed recently.
    table_builds: Mutex<Vec<SharedJob<Warming>>>,
}

#[godot_api]
impl FastGridEvents {
    #[signal]
    fn tables_built();
}

type This = EventsState;

pub fn register() {
    let api = Api::<FastGridEvents>::new();
    let statics = Api::<Static<FastGridEvents>>::new();
    statics.method("from_map(map)", |(): &(), map: Option<Gd<FastGridMap>>| {
        map.ok_or(Error::Null { name: "map", expected: "a FastGridMap" })
            .map(|map| Some(create(map.state().source().clone(), false)))
    });
    statics.method("from_world(world)", |(): &(), world: Option<Gd<FastGridWorld>>| {
        world
            .ok_or(Error::Null { name: "world", expected: "a FastGridWorld" })
            .map(|world| Some(create(world.state().source().clone(), true)))
    });
    list::register(&api);
    queries::register(&api);
}

fn create(source: Arc<dyn CellSource>, has_floors: bool) -> Gd<FastGridEvents> {
    FastGridEvents::create(|object| EventsState {
        object,
        events: Shared::default(),
        source,
        has_floors,
        table_builds: Mutex::default(),
    })
}

impl EventsState {
    fn place(&self, cell: &Variant) -> Result<Place> {
        let (place, kind) = match self.has_floors {
            true => (cell.try_to().map(Vector3i::place), Vector3i::NAME),
            false => (cell.try_to().map(Vector2i::place), Vector2i::NAME),
        };
        place.map_err(|_| Error::bad_value("the cell", cell, format!("a {kind}")))
    }

    fn cell(&self, place: Place) -> Variant {
        if self.has_floors {
            Vector3i::of(place).to_variant()
        } else {
            Vector2i::of(place).to_variant()
        }
    }
}
