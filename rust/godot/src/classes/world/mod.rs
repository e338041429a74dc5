//! `FastGridWorld`: maps as floors, joined by links.

use std::sync::Arc;

use fast_grid::{Link, Links, Map, World};
use godot::prelude::*;
use parking_lot::Mutex;

use crate::classes::common::space::Space;
use crate::classes::field::FastGridWorldField;
use crate::classes::map::FastGridMap;
use crate::classes::path::FastGridWorldPath;
use crate::classes::search::FastGridWorldSearch;
use crate::ffi::{Api, Shortcut, Usage, impl_class};
use crate::support::cells::Live;
use crate::support::error::{Error, Result};
use crate::support::results::Whole;
use crate::support::shared::{Cells, Shared, Unread};

/// A floor without a map has no cells.
type Floor = Option<Gd<FastGridMap>>;

#[derive(GodotClass)]
#[class(base = Resource, init, tool)]
pub struct FastGridWorld {
    base: Base<Resource>,
    shortcut: Shortcut,
    floors: Mutex<Vec<Floor>>,
    parts: Arc<Shared<Parts>>,
    unread: Unread,
}

impl_class!(FastGridWorld);

#[derive(Default)]
pub struct Parts {
    floors: Vec<Option<Cells>>,
    links: Links,
}

impl Parts {
    fn world(&self) -> World {
        let floors = self
            .floors
            .iter()
            .map(|cells| cells.as_ref().map_or_else(Map::default, |cells| cells.snapshot()));
        World::new(floors, self.links.clone()).expect("the floors were counted when they were set")
    }
}

impl Live for Shared<Parts> {
    fn world(&self) -> World {
        self.read(Parts::world)
    }

    fn stamp(&self) -> u64 {
        (self.edits() << 40)
            + self
                .read(|parts| parts.floors.iter().flatten().map(|cells| cells.edits()).sum::<u64>())
    }
}

impl Space for FastGridWorld {
    type Id = Vector3i;
    type Live = Shared<Parts>;
    type Path = FastGridWorldPath;
    type Search = FastGridWorldSearch;
    type Field = FastGridWorldField;

    fn live(&self) -> &Arc<Self::Live> {
        &self.parts
    }

    fn links(&self) -> Links {
        self.parts.read(|parts| parts.links.clone())
    }

    fn edit_links<R>(&self, edit: impl FnOnce(&mut Links) -> R) -> R {
        self.parts.edit(|parts| edit(&mut parts.links))
    }

    fn add_link(&self, link: Link) -> fast_grid::Result<i64> {
        self.parts.edit(|parts| {
            let mut world = parts.world();
            // With no second owner, the links are not copied.
            parts.links = Links::default();
            let id = world.add_link(link);
            parts.links = world.links().clone();
            id
        })
    }
}

type This = FastGridWorld;

pub fn register() {
    let api = Api::<This>::new();
    api.property(
        "floors",
        ("set_floors(floors)", This::set_floors),
        ("get_floors()", This::floors),
    );
    api.method("add_floor(map)", |this: &This, map: Floor| {
        let map = map.ok_or(Error::Null("a FastGridMap"))?;
        this.edit_floors(|floors| floors.push(Some(map))).map(|count| Whole(count as i64 - 1))
    });
    api.getter("get_floor_count()", |this: &This| this.floors.lock().len() as i64);
    api.getter("get_floor(floor)", |this: &This, floor: i64| {
        let floors = this.floors.lock();
        let found = usize::try_from(floor).ok().and_then(|floor| floors.get(floor).cloned());
        found.ok_or(fast_grid::Error::NoSuchFloor { floor, count: floors.len() })
    });
    api.with_usage(Usage::STORAGE).property(
        "data",
        ("_set_data(data)", This::set_data),
        ("_get_data()", This::data),
    );
    crate::classes::common::links::register(&api);
    crate::classes::common::queries::register(&api);
}

impl FastGridWorld {
    /// Read-only, so that appending to this copy is an error and not a silent nothing.
    fn floors(&self) -> Array<Floor> {
        self.floors.lock().iter().cloned().collect::<Array<Floor>>().into_read_only()
    }

    fn set_floors(&self, maps: AnyArray) -> Result<()> {
        let maps = crate::support::convert::elements("floors", "FastGridMap", &maps, |map| {
            map.try_to::<Floor>().ok()
        })?;
        self.edit_floors(|floors| *floors = maps).map(drop)
    }

    /// Gives the number of floors.
    fn edit_floors(&self, edit: impl FnOnce(&mut Vec<Floor>)) -> Result<usize> {
        let mut floors = self.floors.lock();
        let mut new = floors.clone();
        edit(&mut new);
        let count = new.len();
        if count > World::MAX_FLOORS {
            return Err(fast_grid::Error::TooManyFloors(count).into());
        }
        let cells =
            new.iter().map(|map| map.as_ref().map(|map| map.bind().live().clone())).collect();
        self.parts.edit(|parts| parts.floors = cells);
        // Freeing a map can run a script, so the old ones outlive the lock.
        let _old = std::mem::replace(&mut *floors, new);
        drop(floors);
        self.to_gd().emit_changed();
        Ok(count)
    }

    fn is_blank(&self) -> bool {
        self.links().iter().next().is_none()
    }

    fn set_data(&self, bytes: PackedByteArray) -> Result<()> {
        let outcome =
            Links::from_bytes(bytes.as_slice()).map(|new| self.edit_links(|links| *links = new));
        self.unread.keep(&bytes, outcome.is_err() && self.is_blank());
        Ok(outcome?)
    }

    fn data(&self) -> Result<PackedByteArray> {
        self.unread.get(self.is_blank()).map_or_else(|| Ok(self.links().to_bytes()?.into()), Ok)
    }
}
