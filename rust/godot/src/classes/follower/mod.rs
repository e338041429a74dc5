//! `FastGridFollower`: moves its parent along a path or a field, and finds a new path when the map
//! changes. The movement itself is the core's `Walker`. `FastGridFollower3D` has the same state, and
//! differs only in its [`FollowerClass`].

mod avoidance;
mod methods;
mod planning;
mod properties;
mod signals;
mod source;
mod space;
mod step;
mod targets;
mod ticker;

use std::sync::{Arc, Weak};

use fast_grid::Path;
use fast_grid::follow::{LinkMode, WalkSettings};
use godot::classes::Engine;
use godot::prelude::*;
use parking_lot::Mutex;
use planning::Turn;
use properties::Settings;
use source::Source;
pub use space::{Body, FollowerClass, Point};
use space::{Height, SourceTransform};
pub use ticker::KEY as TICKER;
use ticker::TickerState;

use crate::ffi::{Api, Class, GetState, Handle, ScriptEnum, class};
use crate::support::node::{as_warning, connect_own_signals};
use crate::support::real::VectorConv;

class!(FastGridFollower(FollowerState): Node);

/// When a follower moves its parent.
#[derive(Clone, Copy, Default, PartialEq)]
pub enum Callback {
    #[default]
    Physics,
    Idle,
    Manual,
}

impl ScriptEnum for Callback {
    const NAME: &str = "ProcessCallback";
    const VALUES: &[(Self, &str)] = &[
        (Self::Physics, "PROCESS_CALLBACK_PHYSICS"),
        (Self::Idle, "PROCESS_CALLBACK_IDLE"),
        (Self::Manual, "PROCESS_CALLBACK_MANUAL"),
    ];
    const LABELS: &str = "Physics,Idle,Manual";
}

impl ScriptEnum for LinkMode {
    const NAME: &str = "LinkMode";
    const VALUES: &[(Self, &str)] = &[
        (Self::Jump, "LINK_MODE_JUMP"),
        (Self::Walk, "LINK_MODE_WALK"),
        (Self::Wait, "LINK_MODE_WAIT"),
    ];
    const LABELS: &str = "Jump,Walk,Wait";
}

pub struct FollowerState {
    node: Handle<Node>,
    is_3d: bool,
    inner: Mutex<Inner>,
}

#[derive(Default)]
struct Inner {
    /// The follower itself and its tree's ticker. They are set when it first enters the tree.
    own: Weak<FollowerState>,
    ticker: Option<Arc<TickerState>>,
    settings: Settings,
    source: Source,
    /// Whether `source` has been worked out from the current settings.
    is_resolved: bool,
    /// The node to move. It is only set while the follower is in the tree.
    parent: Body,
    /// The node whose coordinates the source uses, if those are not global.
    source_node: Handle<Node2D>,
    walker: Walker,
    /// The targets as they were set, with their heights.
    targets: smallvec::SmallVec<[Point; 1]>,
    /// A path of the game that the walker has not been given yet.
    given_path: Option<Path>,
    height: Option<Height>,
    /// The versions of the source and of the agent that the walker has been told about.
    seen_versions: Option<[u64; 2]>,
    turn: Turn,
    avoidance: avoidance::Avoidance,
    is_emitting: bool,
    /// The number of times that the follower has been given a new target or source.
    restarts: u64,
    #[cfg(debug_assertions)]
    must_panic: bool,
}

type This = FollowerState;
type Walker = fast_grid::follow::Walker<SourceTransform>;

#[godot_api]
impl FastGridFollower {
    #[signal]
    fn path_changed();

    #[signal]
    fn waypoint_reached(details: VarDictionary);

    #[signal]
    fn cell_entered(cell: Vector2i);

    #[signal]
    fn floor_changed(floor: i64);

    #[signal]
    fn link_reached(details: VarDictionary);

    #[signal]
    fn target_reached();

    #[signal]
    fn navigation_finished();
}

#[godot_api]
impl INode for FastGridFollower {
    fn init(base: Base<Node>) -> Self {
        Self::with_state(base, FollowerState::new::<Self>)
    }

    #[func(gd_self)]
    fn get_configuration_warnings(this: Gd<Self>) -> PackedStringArray {
        this.state().warnings()
    }
}

impl FollowerClass for FastGridFollower {
    type Vector = Vector2;
    type Parent = Node2D;
    const IS_3D: bool = false;

    fn point(vector: Vector2) -> Point {
        Point { position: vector.as_f32(), height: 0.0 }
    }

    fn vector(point: Point) -> Vector2 {
        Vector2::from_f32(point.position)
    }

    fn body(node: Option<&Gd<Node2D>>) -> Body {
        Body::Flat(Handle::to(node))
    }
}

pub fn register() {
    let api = register_class::<FastGridFollower>();
    properties::register_2d(&api);
    planning::register();
    ticker::register();
}

/// Registers the members that both followers have.
pub fn register_class<C: FollowerClass>() -> Api<C> {
    let api = Api::<C>::new();
    api.enumeration::<Callback>();
    api.enumeration::<LinkMode>();
    properties::register(&api);
    avoidance::register(&api);
    targets::register(&api);
    methods::register(&api);
    api.method("_on_entered()", This::on_entered::<C>);
    api.method("_on_exiting()", This::on_exiting);
    api.getter("get_warnings()", This::warnings);
    api
}

impl FollowerState {
    pub fn new<C: FollowerClass>(node: Handle<Node>) -> Self {
        connect_own_signals(
            node,
            &[("tree_entered", "_on_entered"), ("tree_exiting", "_on_exiting")],
        );
        // The distances are in pixels, or in metres in three dimensions.
        let [speed, precision, path_max_distance] =
            if C::IS_3D { [5.0, 0.1, 1.0] } else { [100.0, 1.0, 16.0] };
        let mut inner = Inner::default();
        inner.walker.settings = WalkSettings {
            speed,
            path_desired_distance: precision,
            path_max_distance,
            allow_partial_path: true,
            precision: precision as f32,
            ..WalkSettings::default()
        };
        Self { node, is_3d: C::IS_3D, inner: Mutex::new(inner) }
    }

    /// Returns the current path in global coordinates, without planning a new one.
    pub fn path(&self) -> PackedVector2Array {
        self.inner.lock().walker.waypoints_from(0).map(Vector2::from_f32).collect()
    }

    pub fn floor(&self) -> i64 {
        self.inner.lock().walker.floor.into()
    }

    fn on_entered<C: FollowerClass>(&self) {
        if let Some(node) = self.node.get().filter(|_| !Engine::singleton().is_editor_hint())
            && let Some(tree) = node.get_tree_or_null()
        {
            let parent = node.get_parent().and_then(|parent| parent.try_cast().ok());
            let (own, mut inner) = (node.cast::<C>().state(), self.inner.lock());
            inner.own = Arc::downgrade(&own);
            inner.ticker.get_or_insert_with(|| ticker::add(tree, &own));
            (inner.parent, inner.is_resolved) = (C::body(parent.as_ref()), false);
            inner.count_in(true);
            inner.join_roster();
            drop(inner);
            self.check_parent();
        }
    }

    /// Logs an error if the follower is in the tree and has somewhere to go, but cannot move its parent.
    fn check_parent(&self) {
        let inner = self.inner.lock();
        let has_goal = inner.walker.has_target()
            || inner.settings.target_node.is_set()
            || inner.settings.field.is_some()
            || inner.given_path.is_some();
        if has_goal && inner.turn.is_counted && !inner.parent.is_set() {
            drop(inner);
            self.log_error(&self.wrong_parent());
        }
    }

    fn parent_class(&self) -> &'static str {
        if self.is_3d { "Node3D" } else { "Node2D" }
    }

    fn wrong_parent(&self) -> String {
        let class = self.parent_class();
        format!(
            "the parent is not a {class}; make this follower a child of the node that it should move"
        )
    }

    fn on_exiting(&self) {
        let mut inner = self.inner.lock();
        inner.parent = Body::default();
        inner.count_in(false);
    }

    pub fn warnings(&self) -> PackedStringArray {
        let Settings { tile_sync, map, world, walls, .. } = self.settings();
        let class = self.parent_class();
        let parent = self.node.get().and_then(|node| node.get_parent());
        let problems = [
            (!parent.is_some_and(|parent| parent.is_class(class)), &*self.wrong_parent()),
            (
                map.is_some() && walls.is_some(),
                "both map and walls are set, so the map is ignored; clear one of them",
            ),
            (
                world.is_some() && walls.is_some(),
                "both world and walls are set, so the world is ignored; clear one of them",
            ),
            (
                map.is_some() && world.is_some(),
                "both map and world are set, so the map is ignored; clear one of them",
            ),
            (
                map.is_some() && tile_sync.get().is_some(),
                "both map and tile_sync are set, so the tiles are ignored; clear map to \
                 follow them",
            ),
        ]
        .map(|(applies, problem)| applies.then(|| as_warning(problem)));
        problems.into_iter().flatten().collect()
    }

    /// Stops a follower whose tick has panicked, so that it does not panic again in every frame.
    fn stop_after_panic(&self) {
        self.inner.lock().is_emitting = false;
        self.stop();
        self.log_error(
            "it has stopped because of an internal error in FastGrid; please report the \
             error above, and set target_position or field to start it again",
        );
    }

    fn class_name(&self) -> &'static str {
        if self.is_3d { "FastGridFollower3D" } else { "FastGridFollower" }
    }

    fn log_error(&self, problem: &str) {
        if let Some(node) = self.node.get() {
            godot_error!("{} \"{}\": {problem}.", self.class_name(), node.get_name());
        }
    }
}
