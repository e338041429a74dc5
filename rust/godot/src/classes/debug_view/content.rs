//! The properties of a debug view, and the snapshot of their content that is drawn in one frame.

use fast_grid::schedule::{Job, SharedJob};
use fast_grid::{Agent, Field, Map, Path, Search, Walls, World};
use godot::prelude::*;

use super::units::{self, Marker};
use super::{DebugViewState, FastGridDebugView, This};
use crate::classes::agent::FastGridAgent;
use crate::classes::astar_grid::FastAStarGrid2D;
use crate::classes::common::map_or_world::MapOrWorld;
use crate::classes::common::task::Task;
use crate::classes::crowd::FastGridCrowd;
use crate::classes::field::{FastGridField, FastGridWorldField, FieldState};
use crate::classes::follower::FastGridFollower;
use crate::classes::map::FastGridMap;
use crate::classes::path::{FastGridPath, FastGridWorldPath, PathClass};
use crate::classes::search::{FastGridSearch, FastGridWorldSearch, SearchState};
use crate::classes::tile_sync::FastGridTileSync;
use crate::classes::traffic::FastGridTraffic;
use crate::classes::walls::FastGridWalls;
use crate::classes::world::FastGridWorld;
use crate::ffi::{Api, Class, GetState, Handle, Usage};
use crate::support::cells::CellSource;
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

        fn register_switches(api: &Api<FastGridDebugView>) {
            $(property!(
                api,
                $name,
                |this: &This, on| this.change_settings(|settings| settings.switches.$name = on),
                |this: &This| this.settings.lock().switches.$name
            );)*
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
    show_graph = false,
    show_goals = false
);

#[derive(Clone, Default)]
pub struct Settings {
    tile_sync: Handle<FastGridTileSync>,
    follower: Handle<FastGridFollower>,
    map: Option<Gd<FastGridMap>>,
    grid: Option<Gd<FastAStarGrid2D>>,
    world: Option<Gd<FastGridWorld>>,
    walls: Option<Gd<FastGridWalls>>,
    agent: Option<Gd<FastGridAgent>>,
    crowd: Option<Gd<FastGridCrowd>>,
    traffic: Option<Gd<FastGridTraffic>>,
    floor: u8,
    /// These three may belong to a map or to a world.
    path: Option<Gd<RefCounted>>,
    field: Option<Gd<RefCounted>>,
    search: Option<Gd<RefCounted>>,
    points: PackedVector2Array,
    switches: Switches,
    /// The number of times that a property has been set.
    edits: u64,
}

#[derive(Default)]
pub struct Content {
    pub world: World,
    pub floor: i32,
    pub map: Map,
    pub agent: Agent,
    pub walls: Option<Walls>,
    pub path: Option<Path>,
    pub field: Option<SharedJob<Field>>,
    pub search: Option<SharedJob<Search>>,
    pub points: PackedVector2Array,
    /// The follower's path, in screen coordinates.
    pub follower_path: PackedVector2Array,
    pub units: Vec<Marker>,
    pub switches: Switches,
    /// When `style` or `progress` changes, any cell may have a new colour.
    pub style: (Switches, u8, [Option<InstanceId>; 3], u64),
    pub progress: [u64; 4],
    pub cells_version: u64,
    other_versions: [u64; 2],
}

pub(super) fn register(api: &Api<FastGridDebugView>) {
    macro_rules! objects {
        ($api:expr, $($name:ident),*) => {$(
            property!(
                $api,
                $name,
                |this: &This, value| this.change_settings(|settings| settings.$name = value),
                |this: &This| this.settings.lock().$name.clone()
            );
        )*};
    }
    macro_rules! nodes {
        ($($name:ident: $class:ty),*) => {$(
            let set = |this: &This, node: Option<Gd<$class>>| {
                this.change_settings(|settings| settings.$name = Handle::to(node.as_ref()))
            };
            property!(api, $name, set, |this: &This| this.settings.lock().$name.get());
        )*};
    }
    let unstored = api.with_usage(Usage::NONE);
    // Each of these properties takes either the class for maps or the class for worlds.
    macro_rules! either_class {
        ($($name:ident: $for_maps:ident, $for_worlds:ident);*) => {$(
            let set = |this: &This, value: Option<Gd<RefCounted>>| {
                let classes = [stringify!($for_maps), stringify!($for_worlds)];
                let expected =
                    concat!("a ", stringify!($for_maps), " or a ", stringify!($for_worlds));
                match value {
                    Some(other) if !classes.iter().any(|&class| other.is_class(class)) => {
                        Err(Error::wrong_class(stringify!($name), &other, expected))
                    }
                    value => Ok(this.change_settings(|settings| settings.$name = value)),
                }
            };
            property!(unstored, $name, set, |this: &This| this.settings.lock().$name.clone());
        )*};
    }
    nodes!(tile_sync: FastGridTileSync, follower: FastGridFollower);
    objects!(api, map, world, walls, agent);
    objects!(unstored, grid, points, crowd, traffic);
    either_class!(
        path: FastGridPath, FastGridWorldPath;
        field: FastGridField, FastGridWorldField;
        search: FastGridSearch, FastGridWorldSearch
    );
    property!(
        api,
        floor,
        |this: &This, floor| -> Result<()> {
            crate::support::convert::within("floor", floor, 0..=255)
                .map(|floor| this.change_settings(|settings| settings.floor = floor))
        },
        |this: &This| i64::from(this.settings.lock().floor)
    );
    register_switches(api);
}

impl DebugViewState {
    fn change_settings(&self, change: impl FnOnce(&mut Settings)) {
        // Freeing an object can run a script, so the old objects are dropped after the lock.
        let _old = self.settings.lock().clone();
        let mut settings = self.settings.lock();
        change(&mut settings);
        settings.edits += 1;
        self.shown.lock().is_complete = false;
    }
}

/// Calls `one` if the object is an `A`, or `other` if it is a `B`.
fn either<A: Inherits<RefCounted>, B: Inherits<RefCounted>, R>(
    object: Option<&Gd<RefCounted>>,
    one: impl FnOnce(Gd<A>) -> R,
    other: impl FnOnce(Gd<B>) -> R,
) -> Option<R> {
    object?.clone().try_cast().map(one).or_else(|object| object.try_cast().map(other)).ok()
}

impl Settings {
    /// Takes a snapshot of the content. Also returns its global transform, unless it is drawn in
    /// the view's own coordinates.
    pub fn content(&self, global_to_screen: Transform2D) -> (Content, Option<Transform2D>) {
        type Source = std::sync::Arc<dyn CellSource>;
        fn field<C: Class<State = FieldState>>(field: Gd<C>) -> (SharedJob<Field>, Source) {
            (field.state().work().job.clone(), field.state().source.clone())
        }
        fn search<C: Class<State = SearchState<P>>, P: PathClass>(
            search: Gd<C>,
        ) -> (SharedJob<Search>, Source) {
            (search.state().work().job.clone(), search.state().source.clone())
        }
        fn path<C: PathClass>(path: Gd<C>) -> Path {
            path.state().path.clone()
        }
        let follower = self.follower.get().map(|follower| follower.state());
        let own = follower.as_ref().map(|follower| follower.settings()).unwrap_or_default();
        let (sync, walls) = (
            self.tile_sync.get().or(own.tile_sync.get()).map(|sync| sync.state()),
            self.walls.clone().or(own.walls),
        );
        let (agent, field_object) =
            (self.agent.clone().or(own.agent), self.field.clone().or(own.field.map(Gd::upcast)));
        let (field, field_source) =
            either(field_object.as_ref(), field::<FastGridField>, field::<FastGridWorldField>)
                .unzip();
        let (search, search_source) = either(
            self.search.as_ref(),
            search::<FastGridSearch, _>,
            search::<FastGridWorldSearch, _>,
        )
        .unzip();
        let crowd = self.crowd.as_ref().map(|crowd| crowd.state());
        let traffic = self.traffic.as_ref().map(|traffic| traffic.state());
        let source = (self.world.as_ref().map(|world| world.state().source().clone() as Source))
            .or_else(|| Some(self.map.as_ref().or(own.map.as_ref())?.state().source().clone()))
            .or_else(|| Some(self.grid.as_ref()?.state().grid.clone()))
            .or_else(|| Some(sync.as_ref()?.cells()))
            .or_else(|| Some(crowd.as_ref()?.cells.clone()))
            .or_else(|| Some(traffic.as_ref()?.cells.clone()))
            .or(search_source)
            .or(field_source);
        let (version, world) =
            source.as_ref().map(|source| (source.version(), source.world())).unwrap_or_default();
        let [seen, steps] = field.as_ref().map_or([0; 2], |job| {
            job.with(|field| {
                [
                    fast_grid::debug_info::identity(field.world()),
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
        let frame =
            sync.map(|sync| sync.transform()).or(follower.as_ref().map(|_| Transform2D::IDENTITY));
        let mut units = crowd.map(|state| state.read(units::of_crowd)).unwrap_or_default();
        if let Some(state) = traffic {
            let layout = state.cells.read(|grid| grid.map().layout());
            units.extend(state.traffic.read(|traffic| units::of_traffic(traffic, layout)));
        }
        let content = Content {
            map: world.floor(self.floor.into()).cloned().unwrap_or_default(),
            world,
            floor: self.floor.into(),
            style: (
                self.switches,
                self.floor,
                ids,
                agent.as_ref().map_or(0, |agent| agent.state().agent.edits()),
            ),
            progress: [seen, steps, status, taken],
            cells_version: version
                ^ source
                    .map_or(0, |source| std::sync::Arc::as_ptr(&source).addr() as u64)
                    .rotate_left(32),
            other_versions: [
                self.edits,
                walls.as_ref().map_or(0, |walls| walls.state().walls.edits()),
            ],
            agent: agent.map(|agent| agent.state().agent.read(Agent::clone)).unwrap_or_default(),
            walls: walls.map(|walls| walls.state().walls.read(Walls::clone)),
            path: either(self.path.as_ref(), path::<FastGridPath>, path::<FastGridWorldPath>)
                .or_else(|| search.as_ref()?.with(|search| search.path().cloned())),
            field,
            search,
            points: self.points.clone(),
            follower_path: follower
                .map(|follower| {
                    follower
                        .path()
                        .as_slice()
                        .iter()
                        .map(|&point| global_to_screen * point)
                        .collect()
                })
                .unwrap_or_default(),
            units,
            switches: self.switches,
        };
        (content, frame)
    }
}

impl Content {
    pub fn is_same_as(&self, old: &Self) -> bool {
        (self.style, self.progress, self.cells_version, self.other_versions)
            == (old.style, old.progress, old.cells_version, old.other_versions)
            && self.follower_path == old.follower_path
            && self.units == old.units
    }
}
