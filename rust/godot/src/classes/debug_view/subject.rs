//! What a view is given, and what that comes to in one frame.

use fast_grid::schedule::{Job, SharedJob};
use fast_grid::{Agent, Field, Map, Path, Search, Walls, World};
use godot::prelude::*;

use super::This;
use crate::classes::agent::{AgentArg, agent_of};
use crate::classes::astar_grid::FastAStarGrid2D;
use crate::classes::common::space::Space;
use crate::classes::field::{FastGridField, FastGridWorldField, FieldClass};
use crate::classes::follower::FastGridFollower;
use crate::classes::map::FastGridMap;
use crate::classes::path::{FastGridPath, FastGridWorldPath, PathClass};
use crate::classes::search::{FastGridSearch, FastGridWorldSearch, SearchClass};
use crate::classes::tile_sync::FastGridTileSync;
use crate::classes::walls::FastGridWalls;
use crate::classes::world::FastGridWorld;
use crate::ffi::{Api, Handle, Usage};
use crate::support::cells::Live;
use crate::support::error::{Error, Result};
use crate::support::node::property;

macro_rules! switches {
    ($($name:ident = $default:literal),*) => {
        #[derive(Clone, Copy, PartialEq)]
        pub struct Switches {
            $(pub $name: bool),*
        }

        impl Default for Switches {
            fn default() -> Self {
                Self { $($name: $default),* }
            }
        }

        fn register_switches(api: &Api<This>) {
            $(property!(api, $name, |this: &This, enabled| this.give(|given| given.switches.$name = enabled), |this: &This| this.given.lock().switches.$name);)*
        }
    };
}

switches!(
    show_solids = true,
    show_weights = true,
    show_terrain = true,
    show_layers = true,
    show_edges = true,
    show_links = true,
    show_areas = false,
    show_clearance = false,
    show_heat = true,
    show_arrows = true,
    show_scores = true,
    show_graph = false
);

#[derive(Clone, Default)]
pub struct Given {
    tile_sync: Handle<FastGridTileSync>,
    follower: Handle<FastGridFollower>,
    map: Option<Gd<FastGridMap>>,
    grid: Option<Gd<FastAStarGrid2D>>,
    world: Option<Gd<FastGridWorld>>,
    walls: Option<Gd<FastGridWalls>>,
    agent: AgentArg,
    floor: u8,
    /// Of a map, or of a world.
    path: Option<Gd<RefCounted>>,
    field: Option<Gd<RefCounted>>,
    search: Option<Gd<RefCounted>>,
    points: PackedVector2Array,
    switches: Switches,
    /// Counts the settings made.
    edits: u64,
}

#[derive(Default)]
pub struct Subject {
    pub world: World,
    pub floor: i32,
    pub map: Map,
    pub agent: Agent,
    pub walls: Option<Walls>,
    pub path: Option<Path>,
    pub field: Option<SharedJob<Field>>,
    pub search: Option<SharedJob<Search>>,
    pub points: PackedVector2Array,
    /// A follower's path, on the screen.
    pub trail: PackedVector2Array,
    pub switches: Switches,
    /// Each changes whenever all that is coloured by it may have.
    pub kind: (Switches, u8, [Option<InstanceId>; 3], u64),
    pub progress: [u64; 4],
    pub cells_stamp: u64,
    other_stamps: [u64; 2],
}

pub(super) fn register(api: &Api<This>) {
    macro_rules! objects {
        ($api:expr, $($name:ident),*) => {$(
            property!($api, $name, |this: &This, value| this.give(|given| given.$name = value), |this: &This| this.given.lock().$name.clone());
        )*};
    }
    macro_rules! nodes {
        ($($name:ident: $class:ty),*) => {$(
            property!(api, $name, |this: &This, node: Option<Gd<$class>>| this.give(|given| given.$name = Handle::to(node.as_ref())), |this: &This| this.given.lock().$name.get());
        )*};
    }
    let unstored = api.with_usage(Usage::NONE);
    macro_rules! twins {
        ($($name:ident: $class:ident, $twin:ident);*) => {$(
            property!(
                unstored,
                $name,
                |this: &This, value: Option<Gd<RefCounted>>| match value {
                    Some(other) if !other.is_class(stringify!($class)) && !other.is_class(stringify!($twin)) => {
                        Err(Error::WrongClass(other.get_class().to_string(), concat!("a ", stringify!($class), " or a ", stringify!($twin))))
                    }
                    value => Ok(this.give(|given| given.$name = value)),
                },
                |this: &This| this.given.lock().$name.clone()
            );
        )*};
    }
    nodes!(tile_sync: FastGridTileSync, follower: FastGridFollower);
    objects!(api, map, world, walls, agent);
    objects!(unstored, grid, points);
    twins!(path: FastGridPath, FastGridWorldPath; field: FastGridField, FastGridWorldField; search: FastGridSearch, FastGridWorldSearch);
    property!(
        api,
        floor,
        |this: &This, floor| -> Result<()> {
            crate::support::convert::within("floor", floor, 0..=255)
                .map(|floor| this.give(|given| given.floor = floor))
        },
        |this: &This| i64::from(this.given.lock().floor)
    );
    register_switches(api);
}

impl This {
    fn give(&self, change: impl FnOnce(&mut Given)) {
        // Freeing an object can run a script, so the old ones outlive the lock.
        let _old = self.given.lock().clone();
        let mut given = self.given.lock();
        change(&mut given);
        given.edits += 1;
        self.shown.lock().is_complete = false;
    }
}

/// What `one` or `other` makes of an object, whichever its class is for.
fn either<A: Inherits<RefCounted>, B: Inherits<RefCounted>, R>(
    object: Option<&Gd<RefCounted>>,
    one: impl FnOnce(Gd<A>) -> R,
    other: impl FnOnce(Gd<B>) -> R,
) -> Option<R> {
    object?.clone().try_cast().map(one).or_else(|object| object.try_cast().map(other)).ok()
}

impl Given {
    /// With the global transform of the subject, if it is not the view's own.
    pub fn subject(&self, global_to_screen: Transform2D) -> (Subject, Option<Transform2D>) {
        type Shared = std::sync::Arc<dyn Live>;
        fn field<C: FieldClass>(field: Gd<C>) -> (SharedJob<Field>, Shared) {
            (field.bind().work().job.clone(), field.bind().live().clone())
        }
        fn search<C: SearchClass>(search: Gd<C>) -> (SharedJob<Search>, Shared) {
            (search.bind().work().job.clone(), search.bind().traveller().live.clone())
        }
        fn path<C: PathClass>(path: Gd<C>) -> Path {
            path.bind().answer().path.clone()
        }
        let follower = self.follower.get();
        let own = follower.as_ref().map(|follower| follower.bind().given()).unwrap_or_default();
        let (sync, walls) =
            (self.tile_sync.get().or(own.tile_sync.get()), self.walls.clone().or(own.walls));
        let (agent, field_object) =
            (self.agent.clone().or(own.agent), self.field.clone().or(own.field.map(Gd::upcast)));
        let (field, field_live) =
            either(field_object.as_ref(), field::<FastGridField>, field::<FastGridWorldField>)
                .unzip();
        let (search, search_live) =
            either(self.search.as_ref(), search::<FastGridSearch>, search::<FastGridWorldSearch>)
                .unzip();
        let live = (self.world.as_ref().map(|world| world.bind().live().clone() as Shared))
            .or_else(|| Some(self.map.as_ref().or(own.map.as_ref())?.bind().live().clone()))
            .or_else(|| Some(self.grid.as_ref()?.bind().grid.clone()))
            .or_else(|| Some(sync.as_ref()?.bind().cells()))
            .or(search_live)
            .or(field_live);
        let (stamp, world) =
            live.as_ref().map(|live| (live.stamp(), live.world())).unwrap_or_default();
        let [seen, steps] = field.as_ref().map_or([0; 2], |job| {
            job.with(|field| {
                [
                    fast_grid::sketch::identity(field.world()),
                    field.steps() * 2 + u64::from(field.is_done()),
                ]
            })
        });
        let [status, taken] = search
            .as_ref()
            .map_or([0; 2], |job| job.with(|search| [search.status() as u64, search.steps()]));
        let ids = [
            agent.as_ref().map(Gd::instance_id),
            field_object.as_ref().map(Gd::instance_id),
            self.search.as_ref().map(Gd::instance_id),
        ];
        let frame = sync
            .map(|sync| sync.bind().transform())
            .or(follower.as_ref().map(|_| Transform2D::IDENTITY));
        let subject = Subject {
            map: world.floor(self.floor.into()).cloned().unwrap_or_default(),
            world,
            floor: self.floor.into(),
            kind: (
                self.switches,
                self.floor,
                ids,
                agent.as_ref().map_or(0, |agent| agent.bind().agent.edits()),
            ),
            progress: [seen, steps, status, taken],
            cells_stamp: stamp
                ^ live
                    .map_or(0, |live| std::sync::Arc::as_ptr(&live).addr() as u64)
                    .rotate_left(32),
            other_stamps: [
                self.edits,
                walls.as_ref().map_or(0, |walls| walls.bind().walls.edits()),
            ],
            agent: agent_of(&agent),
            walls: walls.map(|walls| walls.bind().walls.read(Walls::clone)),
            path: either(self.path.as_ref(), path::<FastGridPath>, path::<FastGridWorldPath>)
                .or_else(|| search.as_ref()?.with(|search| search.path().cloned())),
            field,
            search,
            points: self.points.clone(),
            trail: follower
                .map(|follower| {
                    follower
                        .bind()
                        .path()
                        .as_slice()
                        .iter()
                        .map(|&point| global_to_screen * point)
                        .collect()
                })
                .unwrap_or_default(),
            switches: self.switches,
        };
        (subject, frame)
    }
}

impl Subject {
    pub fn is_same_as(&self, old: &Self) -> bool {
        (self.kind, self.progress, self.cells_stamp, self.other_stamps)
            == (old.kind, old.progress, old.cells_stamp, old.other_stamps)
            && self.trail == old.trail
    }
}
