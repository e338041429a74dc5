//! `FastGridEvents`: places of interest, nearest first, and the best route over them.

mod list;
mod queries;

use std::sync::Arc;

use fast_grid::schedule::SharedJob;
use fast_grid::{Events, Place, Warming};
use godot::prelude::*;
use parking_lot::Mutex;

use crate::classes::common::space::Space;
use crate::classes::map::FastGridMap;
use crate::classes::world::FastGridWorld;
use crate::ffi::{Api, Shortcut, Static, impl_class};
use crate::support::cells::{Id, Live};
use crate::support::error::{Error, Result};
use crate::support::shared::Shared;

#[derive(GodotClass)]
#[class(base = RefCounted, no_init, tool)]
pub struct FastGridEvents {
    base: Base<RefCounted>,
    shortcut: Shortcut,
    events: Shared<Events>,
    live: Arc<dyn Live>,
    /// Whether its cells are `Vector3i`.
    has_floors: bool,
    /// What `build_tables_usec` has got to, for the latest kinds of agent.
    warmings: Mutex<Vec<SharedJob<Warming>>>,
}

impl_class!(FastGridEvents);

#[godot_api]
impl FastGridEvents {
    #[signal]
    fn tables_built();
}

type This = FastGridEvents;

pub fn register() {
    let api = Api::<This>::new();
    let statics = Api::<Static<This>>::new();
    statics.method("from_map(map)", |_: &Static<This>, map: Option<Gd<FastGridMap>>| {
        map.ok_or(Error::Null("a FastGridMap"))
            .map(|map| Some(This::of(map.bind().live().clone(), false)))
    });
    statics.method("from_world(world)", |_: &Static<This>, world: Option<Gd<FastGridWorld>>| {
        world
            .ok_or(Error::Null("a FastGridWorld"))
            .map(|world| Some(This::of(world.bind().live().clone(), true)))
    });
    list::register(&api);
    queries::register(&api);
}

impl FastGridEvents {
    fn of(live: Arc<dyn Live>, has_floors: bool) -> Gd<Self> {
        Gd::from_init_fn(|base| Self {
            base,
            shortcut: Shortcut::default(),
            events: Shared::default(),
            live,
            has_floors,
            warmings: Mutex::default(),
        })
    }

    fn place(&self, cell: &Variant) -> Result<Place> {
        let (place, kind) = match self.has_floors {
            true => (cell.try_to().map(Vector3i::place), Vector3i::NAME),
            false => (cell.try_to().map(Vector2i::place), Vector2i::NAME),
        };
        place.map_err(|_| Error::NotACell(cell.to_string(), kind))
    }

    fn cell(&self, place: Place) -> Variant {
        if self.has_floors {
            Vector3i::of(place).to_variant()
        } else {
            Vector2i::of(place).to_variant()
        }
    }
}
