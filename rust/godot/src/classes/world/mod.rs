//! `FastGridWorld`: several maps as floors, joined by links.

mod grid_map;
mod placement;

use std::sync::Arc;

use fast_grid::{Agent, Link, Links, Map, World};
use godot::prelude::*;
use parking_lot::Mutex;
pub use placement::Placement;

use crate::classes::common::baking::Bakes;
use crate::classes::common::data::{self, Stored, UnreadBytes};
use crate::classes::common::map_baking::MapBakes;
use crate::classes::common::map_or_world::MapOrWorld;
use crate::classes::field::FastGridWorldField;
use crate::classes::map::FastGridMap;
use crate::classes::path::FastGridWorldPath;
use crate::classes::search::FastGridWorldSearch;
use crate::ffi::{Api, GetState, Handle, class};
use crate::support::cells::CellSource;
use crate::support::error::{Error, Result};
use crate::support::results::IntOrMinusOne;
use crate::support::shared::{Shared, SharedCells};

/// A floor without a map has no cells.
type Floor = Option<Gd<FastGridMap>>;

class!(FastGridWorld(WorldState): Resource; IResource::init = WorldState::new);

pub struct WorldState {
    object: Handle<Resource>,
    floors: Mutex<Vec<Floor>>,
    shared: Arc<Shared<WorldCells>>,
    bakes: Bakes<MapBakes>,
    unread: UnreadBytes,
}

#[godot_api]
impl FastGridWorld {
    #[signal]
    fn bake_progressed(fraction: f64);

    #[signal]
    fn bake_finished();
}

/// The cells of each floor, the links between them and their place in 3D, without any Godot object.
#[derive(Default)]
pub struct WorldCells {
    floors: Vec<Option<SharedCells>>,
    links: Links,
    placement: Placement,
}

impl WorldCells {
    fn world(&self) -> World {
        let floors = self
            .floors
            .iter()
            .map(|cells| cells.as_ref().map_or_else(Map::default, |cells| cells.snapshot()));
        World::new(floors, self.links.clone()).expect("the floors were counted when they were set")
    }
}

impl Shared<WorldCells> {
    /// Returns where the floors lie in 3D. A change to it counts as an edit of the world.
    pub fn placement(&self) -> Placement {
        self.read(|shared| shared.placement)
    }
}

impl CellSource for Shared<WorldCells> {
    fn world(&self) -> World {
        self.read(WorldCells::world)
    }

    fn version(&self) -> u64 {
        (self.edits() << 40)
            + self.read(|shared| {
                shared.floors.iter().flatten().map(|cells| cells.edits()).sum::<u64>()
            })
    }

    /// Every floor gets an equal share of the work, because a search may visit any of them.
    fn count_search(&self, agent: &Agent, work: u64) {
        let (floors, count) = self.read(|shared| {
            let floors = shared.floors.iter().flatten();
            let automatic = floors.filter(|cells| cells.read(|grid| grid.is_auto_bake_on));
            (automatic.cloned().collect::<Vec<_>>(), shared.floors.len() as u64)
        });
        for cells in floors {
            cells.record_search(agent, work.div_ceil(count), true);
        }
    }
}

impl MapOrWorld for WorldState {
    type Class = FastGridWorld;
    type CellId = Vector3i;
    type CellSource = Shared<WorldCells>;
    type Path = FastGridWorldPath;
    type Search = FastGridWorldSearch;
    type Field = FastGridWorldField;

    const IS_WORLD: bool = true;

    fn source(&self) -> &Arc<Self::CellSource> {
        &self.shared
    }

    fn maps(&self) -> Vec<SharedCells> {
        let mut maps = Vec::<SharedCells>::new();
        for cells in self.shared.read(|shared| shared.floors.clone()).into_iter().flatten() {
            if !maps.iter().any(|known| Arc::ptr_eq(known, &cells)) {
                maps.push(cells);
            }
        }
        maps
    }

    fn pending_bakes(&self) -> &Bakes<MapBakes> {
        &self.bakes
    }

    fn links(&self) -> Links {
        self.shared.read(|shared| shared.links.clone())
    }

    fn edit_links<R>(&self, edit: impl FnOnce(&mut Links) -> R) -> R {
        self.shared.edit(|shared| edit(&mut shared.links))
    }

    fn add_link(&self, link: Link) -> fast_grid::Result<i64> {
        self.shared.edit(|shared| {
            let mut world = shared.world();
            // Dropping this reference first lets the links be edited without being copied.
            shared.links = Links::default();
            let id = world.add_link(link);
            shared.links = world.links().clone();
            id
        })
    }
}

type This = WorldState;

pub fn register() {
    let api = Api::<FastGridWorld>::new();
    api.property(
        "floors",
        ("set_floors(floors)", This::set_floors),
        ("get_floors()", This::floors),
    );
    api.method("add_floor(map)", |this: &This, map: Floor| {
        let map = map.ok_or(Error::Null { name: "map", expected: "a FastGridMap" })?;
        this.edit_floors(|floors| floors.push(Some(map)))
            .map(|count| IntOrMinusOne(count as i64 - 1))
    });
    api.getter("get_floor_count()", |this: &This| this.floors.lock().len() as i64);
    api.getter("get_floor(floor)", |this: &This, floor: i64| {
        let floors = this.floors.lock();
        let found = usize::try_from(floor).ok().and_then(|floor| floors.get(floor).cloned());
        found.ok_or(fast_grid::Error::NoSuchFloor { floor, count: floors.len() })
    });
    grid_map::register();
    placement::register(&api);
    data::register(&api);
    crate::classes::common::links::register::<This>(&api);
    crate::classes::common::queries::register::<This>(&api);
    crate::classes::common::map_baking::register::<This>(&api);
}

impl WorldState {
    fn new(object: Handle<Resource>) -> Self {
        Self {
            object,
            floors: Mutex::default(),
            shared: Arc::default(),
            bakes: Bakes::new(object),
            unread: UnreadBytes::default(),
        }
    }

    /// Returns a read-only copy, so that appending to it is an error instead of having no effect.
    fn floors(&self) -> Array<Floor> {
        self.floors.lock().iter().cloned().collect::<Array<Floor>>().into_read_only()
    }

    fn set_floors(&self, maps: AnyArray) -> Result<()> {
        let maps = crate::support::convert::elements("floors", "FastGridMap", &maps, |map| {
            map.try_to::<Floor>().ok()
        })?;
        self.edit_floors(|floors| *floors = maps).map(drop)
    }

    /// Edits the list of floors, emits `changed`, and returns the new number of floors.
    fn edit_floors(&self, edit: impl FnOnce(&mut Vec<Floor>)) -> Result<usize> {
        let mut floors = self.floors.lock();
        let mut new = floors.clone();
        edit(&mut new);
        let count = new.len();
        if count > World::MAX_FLOORS {
            return Err(fast_grid::Error::TooManyFloors(count).into());
        }
        let cells =
            new.iter().map(|map| map.as_ref().map(|map| map.state().source().clone())).collect();
        self.shared.edit(|shared| shared.floors = cells);
        // Freeing a map can run a script, so the old maps are dropped after the lock.
        let _old = std::mem::replace(&mut *floors, new);
        drop(floors);
        self.object.emit_changed();
        Ok(count)
    }
}

impl Stored for WorldState {
    fn unread(&self) -> &UnreadBytes {
        &self.unread
    }

    fn is_empty(&self) -> bool {
        self.links().iter().next().is_none()
    }

    fn to_bytes(&self) -> Result<PackedByteArray> {
        Ok(self.links().to_bytes()?.into())
    }

    fn load_bytes(&self, bytes: &PackedByteArray) -> Result<()> {
        Ok(Links::from_bytes(bytes.as_slice()).map(|new| self.edit_links(|links| *links = new))?)
    }
}
