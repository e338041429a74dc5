//! `FastGridObstacle`: a node that blocks the cells under a shape.

mod bodies;
pub mod covers;
mod shapes;
mod tracker;

use covers::Effect;
use godot::classes::Engine;
use godot::prelude::*;
use parking_lot::Mutex;
use tracker::Tracker;

use crate::classes::map::FastGridMap;
use crate::classes::tile_sync::FastGridTileSync;
use crate::ffi::{Api, Class, GetState, Handle, Hint, class};
use crate::support::convert::id;
use crate::support::engine::{Nullable, Shape2D};
use crate::support::error::Result;
use crate::support::node::{
    as_warning, call_every_frame, check_amount, connect_own_signals, property,
};
use crate::support::options::coverage;

/// The colour in which the editor shows an obstacle's own shape.
const SHAPE_COLOUR: Color = Color::from_rgba(0.9, 0.3, 0.25, 0.4);

class!(FastGridObstacle(ObstacleState): Node2D);

pub struct ObstacleState {
    node: Handle<Node2D>,
    inner: Mutex<Inner>,
}

#[derive(Clone)]
struct Settings {
    tile_sync: Handle<FastGridTileSync>,
    map: Option<Gd<FastGridMap>>,
    shape: Option<Gd<Resource>>,
    enabled: bool,
    solid: bool,
    extra_weight: f64,
    coverage: f64,
}

struct Inner {
    settings: Settings,
    /// This is taken out during an update, which can run scripts.
    tracker: Option<Tracker>,
    /// Whether the node is in the scene tree and ready.
    is_active: bool,
    /// Whether the map and the shapes have to be looked up again.
    is_stale: bool,
    problem: Option<String>,
}

type This = ObstacleState;

#[godot_api]
impl INode2D for FastGridObstacle {
    fn init(base: Base<Node2D>) -> Self {
        Self::with_state(base, ObstacleState::new)
    }

    #[func(gd_self)]
    fn get_configuration_warnings(this: Gd<Self>) -> PackedStringArray {
        this.state().warnings()
    }
}

impl Settings {
    fn effect(&self) -> Effect {
        if self.solid { Effect::Solid } else { Effect::ExtraWeight(self.extra_weight as f32) }
    }

    fn sync_of(&self, node: &Gd<Node2D>) -> Option<Gd<FastGridTileSync>> {
        if self.tile_sync.is_set() || self.map.is_some() {
            return self.tile_sync.get();
        }
        FastGridTileSync::nearest_to(&node.clone().upcast())
    }
}

pub fn register() {
    bodies::register();
    let api = Api::<FastGridObstacle>::new();
    property!(
        api,
        tile_sync,
        |this: &This, sync: Option<Gd<FastGridTileSync>>| {
            this.change_settings(|settings| settings.tile_sync = Handle::to(sync.as_ref()))
        },
        |this: &This| this.inner.lock().settings.tile_sync.get()
    );
    property!(
        api.with_hint(Hint::RESOURCE_TYPE, "Shape2D"),
        shape,
        |this: &This, shape: Nullable<Shape2D>| -> Result<()> {
            shape.0.as_ref().map(|_| shape.require("shape", "a Shape2D")).transpose()?;
            this.change_settings(|settings| settings.shape = shape.0);
            Ok(())
        },
        |this: &This| Nullable::<Shape2D>(this.inner.lock().settings.shape.clone())
    );
    macro_rules! setting {
        ($api:expr, $name:ident: $type:ty, $check:expr) => {
            property!(
                $api,
                $name,
                |this: &This, value: $type| -> Result<()> {
                    let checked: Result<_> = $check(value);
                    checked.map(|value| this.change_settings(|settings| settings.$name = value))
                },
                |this: &This| this.inner.lock().settings.$name.to_owned()
            );
        };
    }
    setting!(api, map: Option<Gd<FastGridMap>>, Ok);
    setting!(api, enabled: bool, Ok);
    setting!(api, solid: bool, Ok);
    setting!(api.with_hint(Hint::RANGE, "0,100,0.1,or_greater"), extra_weight: f64, |weight| {
        check_amount("extra_weight", weight).map_err(Into::into)
    });
    setting!(api.with_hint(Hint::RANGE, "0,1,0.01"), coverage: f64, |share: f64| {
        coverage("coverage", &share.to_variant())
    });
    api.method("update()", This::update);
    api.getter("get_cells()", |this: &This| {
        let inner = this.inner.lock();
        let cells = inner.tracker.as_ref().and_then(Tracker::cells);
        cells.iter().flat_map(|cells| cells.cells()).map(id).collect::<Array<Vector2i>>()
    });
    api.getter("get_warnings()", This::warnings);
    api.method("_on_entered()", |this: &This| {
        call_every_frame(this.node);
        // On the first entry, the nodes after this one are not in the tree yet.
        this.set_active(
            this.node.get().is_some_and(|node| node.is_inside_tree() && node.is_node_ready()),
        );
    });
    api.method("_on_exiting()", |this: &This| this.set_active(false));
    api.method("_on_changed()", |this: &This| this.inner.lock().is_stale = true);
    api.method("_on_frame()", This::update);
    api.method("_on_draw()", This::draw);
}

impl ObstacleState {
    fn new(node: Handle<Node2D>) -> Self {
        let mut signals = vec![
            ("tree_entered", "_on_entered"),
            ("ready", "_on_entered"),
            ("tree_exiting", "_on_exiting"),
        ];
        signals.extend(Engine::singleton().is_editor_hint().then_some(("draw", "_on_draw")));
        connect_own_signals(node, &signals);
        let settings = Settings {
            tile_sync: Handle::default(),
            map: None,
            shape: None,
            enabled: true,
            solid: true,
            extra_weight: 1.0,
            coverage: 0.0,
        };
        let tracker = Some(Tracker::default());
        let inner = Inner { settings, tracker, is_active: false, is_stale: true, problem: None };
        Self { node, inner: Mutex::new(inner) }
    }

    fn set_active(&self, is_active: bool) {
        self.inner.lock().is_active = is_active;
        self.change_settings(|_| {});
    }

    fn change_settings(&self, change: impl FnOnce(&mut Settings)) {
        let mut inner = self.inner.lock();
        // Freeing an object can run a script, so the old objects are dropped after the lock.
        let _old = inner.settings.clone();
        change(&mut inner.settings);
        inner.is_stale = true;
        drop(inner);
        self.update();
    }

    fn update(&self) {
        let mut inner = self.inner.lock();
        let Some(mut tracker) = inner.tracker.take() else { return };
        let (is_active, is_stale) = (inner.is_active, std::mem::take(&mut inner.is_stale));
        drop(inner);
        let outcome = if !is_active {
            tracker = Tracker::default();
            None
        } else if (is_stale || !tracker.is_current())
            && let Some(node) = self.node.get()
        {
            let settings = self.inner.lock().settings.clone();
            let resolved = tracker.resolve(&node, &settings);
            if is_stale {
                self.refresh_editor();
            }
            Some(resolved.and(tracker.follow().unwrap_or(Ok(()))))
        } else {
            tracker.follow()
        };
        self.inner.lock().tracker = Some(tracker);
        if let Some(outcome) = outcome {
            self.set_problem(outcome.err().map(|error| error.to_string()));
        }
    }

    fn set_problem(&self, problem: Option<String>) {
        if std::mem::replace(&mut self.inner.lock().problem, problem.clone()) == problem {
            return;
        }
        self.refresh_editor();
        if let Some((problem, node)) = problem.zip(self.node.get())
            && !Engine::singleton().is_editor_hint()
        {
            godot_error!("FastGridObstacle \"{}\": {problem}.", node.get_name());
        }
    }

    fn refresh_editor(&self) {
        if let Some(mut node) = self.node.get().filter(|_| Engine::singleton().is_editor_hint()) {
            node.queue_redraw();
            node.call_deferred("update_configuration_warnings", &[]);
        }
    }

    fn draw(&self) {
        let shape = self.inner.lock().settings.shape.clone();
        if let Some((shape, node)) = shape.zip(self.node.get()) {
            Shape2D(shape).draw(node.get_canvas_item(), SHAPE_COLOUR);
        }
    }

    fn warnings(&self) -> PackedStringArray {
        let Some(node) = self.node.get() else { return PackedStringArray::new() };
        let inner = self.inner.lock();
        let (settings, mut problems) = (&inner.settings, Vec::from_iter(inner.problem.as_deref()));
        let has_shapes = |parent| !shapes::collision_children(&parent).is_empty();
        if settings.shape.is_none() && !node.get_parent().is_some_and(has_shapes) {
            problems.push(
                "the obstacle has no shape; set shape, or give its parent a CollisionShape2D or a \
                 CollisionPolygon2D",
            );
        }
        // The scene of a door has no map until it is added to a level.
        let is_part = node.get_parent().is_some() && node.get_parent() == node.get_owner();
        if settings.map.is_none()
            && settings.sync_of(&node).is_none()
            && !(is_part && Engine::singleton().is_editor_hint())
        {
            problems.push("the obstacle has no map; set tile_sync or map, or add a FastGridTileSync to the scene");
        }
        problems.into_iter().map(as_warning).collect()
    }
}
