//! `FastGridFollower`: moves its parent along a path or a field, and replans when the way changes.

mod properties;
mod ticker;
mod walker;

use std::sync::Arc;

use fast_grid::follow::Bulletin;
use godot::classes::Engine;
use godot::prelude::*;
use parking_lot::{Mutex, MutexGuard};
use properties::Given;
pub use ticker::KEY as TICKER;
use walker::{Event, Walker};

use crate::ffi::{Api, Handle, ScriptEnum, Shortcut, impl_class, report};
use crate::support::error::Result;
use crate::support::node::{amount, listen, sentence};

#[derive(GodotClass)]
#[class(base = Node, tool)]
pub struct FastGridFollower {
    base: Base<Node>,
    shortcut: Shortcut,
    follower: Arc<Follower>,
}

impl_class!(FastGridFollower);

/// When it moves its parent.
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

/// All that a node is, so that a handler can free the node in mid-call.
struct Follower {
    node: Gd<Node>,
    handle: Handle<Node>,
    state: Mutex<State>,
}

#[derive(Default)]
struct State {
    given: Given,
    /// Whether the walker has its source from what is given.
    is_resolved: bool,
    /// While it is in the tree.
    parent: Handle<Node2D>,
    /// The node whose coordinates the source is in.
    frame: Handle<Node2D>,
    bulletin: Option<Arc<Mutex<Bulletin>>>,
    walker: Walker,
    is_emitting: bool,
    /// Counts the times that it has been sent afresh.
    trips: u64,
}

type This = FastGridFollower;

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
    #[expect(clippy::arc_with_non_send_sync, reason = "scripts may call from any thread")]
    fn init(base: Base<Node>) -> Self {
        listen(
            base.to_init_gd(),
            &[("tree_entered", "_on_entered"), ("tree_exiting", "_on_exiting")],
        );
        Self {
            shortcut: Shortcut::default(),
            follower: Arc::new(Follower {
                node: base.to_init_gd(),
                handle: Handle::to(Some(&base.to_init_gd())),
                state: Mutex::default(),
            }),
            base,
        }
    }

    fn get_configuration_warnings(&self) -> PackedStringArray {
        self.warnings()
    }
}

pub fn register() {
    let api = Api::<This>::new();
    api.enumeration::<Callback>();
    properties::register(&api);
    ticker::register();
    api.method("_on_entered()", |This { follower, .. }: &This| {
        let mut state = follower.state.lock();
        if let Some(tree) =
            follower.node.get_tree_or_null().filter(|_| !Engine::singleton().is_editor_hint())
        {
            state.bulletin.get_or_insert_with(|| ticker::enlist(tree, follower));
            (state.parent, state.is_resolved) = (Handle::to(follower.parent().as_ref()), false);
        }
    });
    api.method("_on_exiting()", |this: &This| {
        this.follower.state.lock().parent = Handle::default()
    });
    api.getter("get_warnings()", This::warnings);
    api.method("advance(delta)", |this: &This, delta| {
        amount("delta", delta).map(|delta| this.follower.clone().step(Some(delta), |_, _| ()))
    });
    api.method("stop()", |this: &This| {
        this.set_up(|state| {
            (state.walker.target, state.given.field, state.is_resolved) = (None, None, false)
        });
    });
    api.method("get_next_path_position()", |this: &This| {
        this.ask(|walker, at| walker.next().unwrap_or(at))
    });
    api.method("get_next_velocity(delta)", |this: &This, delta| -> Result<Vector2> {
        let delta = amount("delta", delta)? as f32;
        Ok(this.ask(|walker, at| walker.velocity(at, delta)))
    });
    api.method("is_navigation_finished()", |this: &This| this.ask(|walker, _| walker.is_finished));
    api.method("is_target_reached()", |this: &This| this.ask(|walker, _| walker.is_target_reached));
    api.method("is_target_reachable()", |this: &This| this.ask(|walker, _| walker.trip.is_whole));
    api.method("get_final_position()", |this: &This| {
        this.ask(|walker, at| {
            walker.waypoint(walker.trip.waypoints.len().wrapping_sub(1)).unwrap_or(at)
        })
    });
    api.method("distance_to_target()", |this: &This| {
        this.ask(|walker, at| {
            walker.target().map_or(0.0, |target| f64::from(at.distance_to(target)))
        })
    });
    api.method("get_current_navigation_path()", |this: &This| this.ask(|walker, _| walker.path()));
    api.method("get_current_navigation_path_index()", |this: &This| {
        this.ask(|walker, _| {
            walker.trip.next.min(walker.trip.waypoints.len().saturating_sub(1)) as i64
        })
    });
}

impl FastGridFollower {
    fn ask<R>(&self, ask: impl FnOnce(&Walker, Vector2) -> R) -> R {
        self.follower.clone().step(None, ask)
    }

    /// What it is following, in global coordinates, as far as that has been planned.
    pub fn path(&self) -> PackedVector2Array {
        self.follower.state.lock().walker.path()
    }

    fn warnings(&self) -> PackedStringArray {
        let state = self.follower.state.lock();
        let Given { tile_sync, map, walls, .. } = &state.given;
        [
            (self.follower.parent().is_none(), "the parent is no Node2D; put this below the node that it is to move"),
            (map.is_some() && walls.is_some(), "both map and walls are set, and the walls are followed; clear one"),
            (map.is_some() && tile_sync.get().is_some(), "both map and tile_sync are set, and the map is followed; clear it to follow the tiles"),
        ]
        .into_iter()
        .filter(|&(is_so, _)| is_so)
        .map(|(_, problem)| sentence(problem))
        .collect()
    }
}

impl Follower {
    fn parent(&self) -> Option<Gd<Node2D>> {
        self.node.get_parent()?.try_cast().ok()
    }

    /// `delta` is found by the first follower that needs it.
    #[inline]
    fn tick(&self, callback: Callback, delta: &mut Option<f64>) {
        let state = self.state.lock();
        let is_due = state.given.callback == callback
            && state.given.move_parent
            && state.parent.is_set()
            && !(state.is_resolved && state.walker.is_idle());
        if is_due && self.handle.can_process() {
            let find = || {
                if callback == Callback::Idle {
                    self.node.get_process_delta_time()
                } else {
                    self.node.get_physics_process_delta_time()
                }
            };
            self.step_with(state, Some(*delta.get_or_insert_with(find)), |_, _| ());
        }
    }

    /// Brings the trip up to date and, given some seconds, moves the parent. No lock is held while
    /// that moves or a signal is handled.
    fn step<R>(&self, delta: Option<f64>, ask: impl FnOnce(&Walker, Vector2) -> R) -> R {
        self.step_with(self.state.lock(), delta, ask)
    }

    #[inline]
    fn step_with<R>(
        &self,
        mut state: MutexGuard<State>,
        delta: Option<f64>,
        ask: impl FnOnce(&Walker, Vector2) -> R,
    ) -> R {
        if !state.is_resolved {
            MutexGuard::unlocked(&mut state, || self.resolve());
        }
        let State { parent, frame, ref bulletin, ref mut walker, ref given, is_emitting, .. } =
            *state;
        let Some(at) = parent.global_position() else { return ask(walker, Vector2::ZERO) };
        walker.transform = frame.global_transform().unwrap_or(walker.transform);
        let outcome = walker.review(at, bulletin.as_deref());
        let to = delta.map(|delta| walker.walk(at, (walker.speed * delta) as f32));
        if to.is_none() && !given.move_parent {
            walker.catch_up(at);
        }
        // Signals that a handler's own calls bring on wait for the next step.
        let (answer, due) = (ask(walker, at), if is_emitting { 0 } else { walker.events.len() });
        drop(state);
        outcome.unwrap_or_else(|error| report::<This, _>("target_position", &error));
        to.into_iter().filter(|&to| to != at).for_each(|to| parent.set_global_position(to));
        if due > 0 {
            self.emit_due();
        }
        answer
    }

    /// A handler that gives it another target cuts off the signals of the old one.
    fn emit_due(&self) {
        let mut state = self.state.lock();
        let (events, trips) = (std::mem::take(&mut state.walker.events), state.trips);
        state.is_emitting = true;
        for event in events {
            if state.trips == trips {
                MutexGuard::unlocked(&mut state, || self.emit(event));
            }
        }
        state.is_emitting = false;
    }

    fn emit(&self, event: Event) {
        let Some(mut node) = Some(&self.node).filter(|node| node.is_instance_valid()).cloned()
        else {
            return;
        };
        let details = |fields: &[(&str, Variant)]| {
            let mut details = VarDictionary::new();
            fields.iter().for_each(|(key, value)| details.set(*key, value));
            [details.to_variant()]
        };
        match event {
            Event::PathChanged => node.emit_signal("path_changed", &[]),
            Event::Waypoint(..)
                if node.get_signal_connection_list("waypoint_reached").is_empty() =>
            {
                godot::global::Error::OK
            }
            Event::Waypoint(index, position) => node.emit_signal(
                "waypoint_reached",
                &details(&[
                    ("position", position.to_variant()),
                    ("index", (index as i64).to_variant()),
                ]),
            ),
            Event::Link(id, [entry, exit]) => node.emit_signal(
                "link_reached",
                &details(&[
                    ("position", entry.to_variant()),
                    ("link_entry_position", entry.to_variant()),
                    ("link_exit_position", exit.to_variant()),
                    ("id", id.to_variant()),
                ]),
            ),
            Event::TargetReached => node.emit_signal("target_reached", &[]),
            Event::Finished => node.emit_signal("navigation_finished", &[]),
        };
    }
}
