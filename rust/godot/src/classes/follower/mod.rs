//! `FastGridFollower`: moves its parent along a path or a field, and finds a new path when the map
//! changes. The movement itself is the core's `Walker`.

mod properties;
mod signals;
mod source;
mod ticker;

use std::sync::Arc;

use fast_grid::follow::{MapDiffCache, Position};
use godot::classes::Engine;
use godot::prelude::*;
use parking_lot::{Mutex, MutexGuard};
use properties::Settings;
use source::{Source, SourceTransform};
pub use ticker::KEY as TICKER;

use crate::ffi::{Api, Class, GetState, Handle, ScriptEnum, class, report};
use crate::support::error::Result;
use crate::support::node::{as_warning, check_amount, connect_own_signals};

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

pub struct FollowerState {
    node: Handle<Node>,
    inner: Mutex<Inner>,
}

#[derive(Default)]
struct Inner {
    settings: Settings,
    source: Source,
    /// Whether `source` has been worked out from the current settings.
    is_resolved: bool,
    /// The node to move. It is only set while the follower is in the tree.
    parent: Handle<Node2D>,
    /// The node whose coordinates the source uses, if those are not global.
    source_node: Handle<Node2D>,
    /// The ticker's cache. It is set when the follower first enters the tree.
    diffs: Option<Arc<Mutex<MapDiffCache>>>,
    walker: Walker,
    /// The versions of the source and of the agent that the walker's plan is valid for.
    planned_versions: Option<[u64; 2]>,
    is_emitting: bool,
    /// The number of times that the plan has been discarded for a new target or source.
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
    fn link_reached(details: VarDictionary);

    #[signal]
    fn target_reached();

    #[signal]
    fn navigation_finished();
}

#[godot_api]
impl INode for FastGridFollower {
    fn init(base: Base<Node>) -> Self {
        Self::with_state(base, |node| {
            connect_own_signals(
                node,
                &[("tree_entered", "_on_entered"), ("tree_exiting", "_on_exiting")],
            );
            let mut inner = Inner::default();
            inner.walker.speed = 100.0;
            inner.walker.path_desired_distance = 1.0;
            inner.walker.path_max_distance = 16.0;
            FollowerState { node, inner: Mutex::new(inner) }
        })
    }

    #[func(gd_self)]
    fn get_configuration_warnings(this: Gd<Self>) -> PackedStringArray {
        this.state().warnings()
    }
}

pub fn register() {
    let api = Api::<FastGridFollower>::new();
    api.enumeration::<Callback>();
    properties::register(&api);
    ticker::register();
    api.method("_on_entered()", This::on_entered);
    api.method("_on_exiting()", |this: &This| this.inner.lock().parent = Handle::default());
    api.getter("get_warnings()", This::warnings);
    api.method("advance(delta)", |this: &This, delta| {
        check_amount("delta", delta)
            .map(|delta| this.step(this.inner.lock(), Some(delta), |_, _| ()))
    });
    api.method("stop()", This::stop);
    api.method("get_next_path_position()", |this: &This| {
        Vector2::from_array(this.query(|walker, at| walker.next_waypoint().unwrap_or(at)))
    });
    api.method("get_next_velocity(delta)", |this: &This, delta| -> Result<Vector2> {
        let delta = check_amount("delta", delta)? as f32;
        Ok(Vector2::from_array(this.query(|walker, at| walker.velocity(at, delta))))
    });
    api.method("is_navigation_finished()", |this: &This| this.query(|walker, _| !walker.is_moving));
    api.method("is_target_reached()", |this: &This| {
        this.query(|walker, _| walker.is_target_reached)
    });
    api.method("is_target_reachable()", |this: &This| {
        this.query(|walker, _| walker.plan.reaches_target)
    });
    api.method("get_final_position()", |this: &This| {
        Vector2::from_array(this.query(|walker, at| {
            walker.waypoint(walker.plan.waypoints.len().wrapping_sub(1)).unwrap_or(at)
        }))
    });
    api.method("distance_to_target()", |this: &This| {
        let (at, target) =
            this.query(|walker, at| (Vector2::from_array(at), walker.current_target()));
        target.map_or(0.0, |target| f64::from(at.distance_to(Vector2::from_array(target))))
    });
    api.method("get_current_navigation_path()", |this: &This| {
        this.query(|walker, _| path_of(walker))
    });
    api.method("get_current_navigation_path_index()", |this: &This| {
        this.query(|walker, _| {
            walker.plan.next.min(walker.plan.waypoints.len().saturating_sub(1)) as i64
        })
    });
}

fn path_of(walker: &Walker) -> PackedVector2Array {
    walker.waypoints_from(0).map(Vector2::from_array).collect()
}

impl FollowerState {
    /// Returns the current path in global coordinates, without planning a new one.
    pub fn path(&self) -> PackedVector2Array {
        path_of(&self.inner.lock().walker)
    }

    fn parent(&self) -> Option<Gd<Node2D>> {
        self.node.get()?.get_parent()?.try_cast().ok()
    }

    fn on_entered(&self) {
        if let Some(node) = self.node.get().filter(|_| !Engine::singleton().is_editor_hint())
            && let Some(tree) = node.get_tree_or_null()
        {
            let mut inner = self.inner.lock();
            inner
                .diffs
                .get_or_insert_with(|| ticker::add(tree, &node.cast::<FastGridFollower>().state()));
            (inner.parent, inner.is_resolved) = (Handle::to(self.parent().as_ref()), false);
        }
    }

    fn warnings(&self) -> PackedStringArray {
        let Settings { tile_sync, map, walls, .. } = self.settings();
        let problems = [
            (
                self.parent().is_none(),
                "the parent is not a Node2D; make this follower a child of the node that it \
                 should move",
            ),
            (
                map.is_some() && walls.is_some(),
                "both map and walls are set, so the map is ignored; clear one of them",
            ),
            (
                map.is_some() && tile_sync.get().is_some(),
                "both map and tile_sync are set, so the tiles are ignored; clear map to \
                 follow them",
            ),
        ];
        problems
            .into_iter()
            .filter(|&(applies, _)| applies)
            .map(|(_, problem)| as_warning(problem))
            .collect()
    }

    fn stop(&self) {
        self.restart(|inner| {
            (inner.walker.target, inner.settings.field, inner.is_resolved) = (None, None, false)
        });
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

    fn log_error(&self, problem: &str) {
        if let Some(node) = self.node.get() {
            godot_error!("FastGridFollower \"{}\": {problem}.", node.get_name());
        }
    }

    /// Moves the parent for one frame. The first follower that needs `delta` fills it in.
    #[inline]
    fn tick(&self, callback: Callback, delta: &mut Option<f64>) {
        #[cfg(debug_assertions)]
        assert!(!std::mem::take(&mut self.inner.lock().must_panic), "a test asked for this panic");
        let inner = self.inner.lock();
        let is_due = inner.settings.callback == callback
            && inner.settings.move_parent
            && inner.parent.is_set()
            && !(inner.is_resolved && inner.is_idle());
        if is_due && self.node.can_process() {
            if delta.is_none() {
                *delta = self.node.get().map(|node| match callback {
                    Callback::Idle => node.get_process_delta_time(),
                    _ => node.get_physics_process_delta_time(),
                });
            }
            self.step(inner, *delta, |_, _| ());
        }
    }

    /// Updates the plan, and then reads from the walker. `read` also gets the parent's position.
    fn query<R>(&self, read: impl FnOnce(&Walker, Position) -> R) -> R {
        self.step(self.inner.lock(), None, read)
    }

    /// Updates the plan and, if `delta` is given, moves the parent for that many seconds. The lock
    /// is released before the parent moves and before any signal is emitted.
    #[inline]
    fn step<R>(
        &self,
        mut inner: MutexGuard<Inner>,
        delta: Option<f64>,
        read: impl FnOnce(&Walker, Position) -> R,
    ) -> R {
        if !inner.is_resolved {
            MutexGuard::unlocked(&mut inner, || self.resolve_source());
        }
        let parent = inner.parent;
        let Some(at) = parent.global_position().map(|at| at.to_array()) else {
            return read(&inner.walker, [0.0; 2]);
        };
        if let Some(transform) = inner.source_node.global_transform() {
            inner.walker.transform = SourceTransform(transform);
        }
        let outcome = inner.update_plan(at);
        let to = delta.map(|delta| inner.walker.walk(at, delta));
        if to.is_none() && !inner.settings.move_parent {
            inner.walker.catch_up(at);
        }
        let answer = read(&inner.walker, at);
        // Signals that are caused by a handler's own calls wait until the next step.
        let must_emit = !inner.is_emitting && !inner.walker.events.is_empty();
        drop(inner);
        outcome.unwrap_or_else(|error| report::<FastGridFollower, _>("target_position", &error));
        if let Some(to) = to.filter(|&to| to != at) {
            parent.set_global_position(Vector2::from_array(to));
        }
        if must_emit {
            self.emit_pending();
        }
        answer
    }
}
