//! `FastGridTileSync`: keeps a map up to date with one or more `TileMapLayer` nodes.

mod import;
mod properties;
mod read;
mod watch;
mod write;

use fast_grid::{DiagonalMode, Map};
use godot::builtin::math::ApproxEq;
use godot::classes::Engine;
use godot::prelude::*;
use parking_lot::Mutex;
use read::{Reader, Settings};
use watch::LayerWatcher;

use crate::classes::map::FastGridMap;
use crate::ffi::{Api, Class, GetState, Handle, class};
use crate::support::convert::{cell, elements, id};
use crate::support::engine::{EngineClass, TileMapLayer};
use crate::support::error::Result;
use crate::support::node::{call_every_frame, connect_own_signals};
use crate::support::shared::SharedCells;

class!(FastGridTileSync(TileSyncState): Node);

pub struct TileSyncState {
    node: Handle<Node>,
    map: Gd<FastGridMap>,
    inner: Mutex<Inner>,
}

#[derive(Default)]
struct Inner {
    listed: Vec<Handle<Node2D>>,
    settings: Settings,
    watchers: Vec<LayerWatcher>,
    /// Whether the map has been read from the current layers with the current settings.
    is_built: bool,
    reader: Option<Reader>,
    problem: Option<String>,
    /// Whether `map_changed` still has to be emitted.
    has_changed: bool,
    is_updating: bool,
}

type This = TileSyncState;

#[godot_api]
impl FastGridTileSync {
    #[signal]
    fn map_changed();
}

#[godot_api]
impl INode for FastGridTileSync {
    fn init(base: Base<Node>) -> Self {
        Self::with_state(base, |node| {
            connect_own_signals(node, &[("tree_entered", "_on_entered")]);
            TileSyncState {
                node,
                map: FastGridMap::from_core(empty_map()),
                inner: Mutex::default(),
            }
        })
    }

    #[func(gd_self)]
    fn get_configuration_warnings(this: Gd<Self>) -> PackedStringArray {
        this.state().warnings()
    }
}

fn empty_map() -> Map {
    let mut map = Map::default();
    map.set_diagonal_mode(DiagonalMode::OnlyIfNoObstacles);
    map
}

fn layers_of(array: &AnyArray) -> Result<Vec<Option<Gd<Node2D>>>> {
    elements("layers", "TileMapLayer", array, |layer| {
        layer
            .try_to::<Option<Gd<Node2D>>>()
            .ok()
            .filter(|layer| layer.as_ref().is_none_or(|layer| TileMapLayer::cast(layer).is_some()))
    })
}

pub fn register() {
    import::register();
    let api = Api::<FastGridTileSync>::new();
    properties::register(&api);
    api.read_only("map", "get_map()", |this: &This| Some(this.map()));
    api.getter("get_warnings()", This::warnings);
    api.method("update()", This::update);
    api.getter("global_to_cell(position)", |this: &This, position: Vector2| {
        this.cells()
            .snapshot()
            .layout()
            .cell_at((crate::support::node::inverse(this.transform()) * position).to_array())
            .map(id)
    });
    api.getter("cell_to_global(cell)", |this: &This, at| {
        this.transform() * Vector2::from_array(this.cells().snapshot().layout().centre_of(cell(at)))
    });
    api.method("_on_cells_updated(cells)", |this: &This, cells: AnyArray| {
        this.read_cells(&cells.iter_shared().filter_map(|at| at.try_to().ok()).collect::<Vec<_>>());
    });
    api.method("_on_entered()", |this: &This| {
        this.check_layers();
        call_every_frame(this.node);
    });
    api.method("_on_frame()", |this: &This| {
        if this.node.get().is_some_and(|node| node.is_inside_tree()) {
            this.poll_layers(false);
            this.emit_if_changed();
        }
    });
    api.method("_on_layer_changed()", This::check_layers);
    api.method("_on_tile_set_changed()", |this: &This| this.inner.lock().is_built = false);
}

impl TileSyncState {
    pub fn map(&self) -> Gd<FastGridMap> {
        self.build();
        self.map.clone()
    }

    pub fn cells(&self) -> SharedCells {
        self.map().state().cells.clone()
    }

    /// Returns the layer whose coordinates the map uses.
    pub fn first_layer(&self) -> Option<Gd<Node2D>> {
        self.layers().into_iter().next().map(|layer| layer.0)
    }

    pub fn transform(&self) -> Transform2D {
        self.first_layer().map_or(Transform2D::IDENTITY, |layer| layer.get_global_transform())
    }

    /// Returns the listed layers or, if the list is empty, the parent.
    fn layers(&self) -> Vec<TileMapLayer> {
        match &self.inner.lock().listed[..] {
            [] => Vec::from_iter(
                self.node.get().and_then(|node| TileMapLayer::cast(&node.get_parent()?)),
            ),
            listed => listed.iter().filter_map(Handle::get).map(TileMapLayer).collect(),
        }
    }

    /// Emits `map_changed` if the map has changed. This must not be called from within a layer's
    /// update, because the engine would lose the tiles that a handler sets.
    fn emit_if_changed(&self) {
        if std::mem::take(&mut self.inner.lock().has_changed) {
            self.node.emit("map_changed", &[]);
        }
    }

    /// Marks the map for rebuilding if the layers or their tile sets have been replaced. A layer
    /// also emits `changed` for things that do not matter here, such as its colour.
    fn check_layers(&self) {
        let (layers, mut inner) = (self.layers(), self.inner.lock());
        inner.is_built &= layers.len() == inner.watchers.len()
            && layers.iter().zip(&inner.watchers).all(|(layer, watcher)| watcher.is_for(layer));
    }

    fn update(&self) {
        let layers = self.layers();
        // A layer that is outside the tree does not report its edits.
        self.inner.lock().is_built &= layers.iter().all(|layer| layer.0.is_inside_tree());
        self.poll_layers(true);
        if !std::mem::replace(&mut self.inner.lock().is_updating, true) {
            for mut layer in layers {
                // Updating a layer runs its script, which may free the other layers.
                if layer.0.is_instance_valid() && layer.0.is_inside_tree() {
                    layer.update_internals();
                }
            }
            self.inner.lock().is_updating = false;
        }
    }

    /// Reads every tile, unless the map is already built.
    fn build(&self) {
        if std::mem::replace(&mut self.inner.lock().is_built, true) {
            return;
        }
        let (layers, Some(object)) = (self.layers(), self.node.get()) else { return };
        let callables = ["_on_cells_updated", "_on_layer_changed", "_on_tile_set_changed"]
            .map(|name| object.callable(name));
        let old = std::mem::take(&mut self.inner.lock().watchers);
        old.into_iter().for_each(|watcher| watcher.end(&callables));
        let watchers =
            layers.iter().map(|layer| LayerWatcher::new(layer.clone(), &callables)).collect();
        let settings = self.inner.lock().settings.clone();
        let reader = Reader::new(&layers, &settings);
        let outcome = reader.and_then(|mut reader| {
            let tiles = reader.read_all();
            self.map.state().cells.edit(|grid| tiles.replace(grid.map_mut()))?;
            Ok(reader)
        });
        let problem = outcome
            .as_ref()
            .map_or_else(|error| Some(error.to_string()), |reader| reader.problem.clone());
        let mut inner = self.inner.lock();
        (inner.has_changed, inner.is_built) = (inner.has_changed || outcome.is_ok(), true);
        (inner.watchers, inner.reader) = (watchers, outcome.ok());
        drop(inner);
        self.set_problem(problem);
    }

    /// Looks for edits in the layers that cannot report them, and updates the map.
    fn poll_layers(&self, is_urgent: bool) {
        let (mut cells, mut inner) = (Vec::new(), self.inner.lock());
        let Inner { watchers, is_built, .. } = &mut *inner;
        for watcher in watchers {
            *is_built &= watcher.compare(is_urgent, &mut cells);
        }
        drop(inner);
        self.read_cells(&cells);
        self.build();
    }

    fn read_cells(&self, cells: &[Vector2i]) {
        let mut inner = self.inner.lock();
        inner.is_built &= inner.watchers.iter().all(|watcher| watcher.layer.get().is_some())
            && (inner.problem.is_none() || cells.is_empty());
        let Inner { is_built: true, reader: Some(reader), has_changed, .. } = &mut *inner else {
            return;
        };
        if cells.is_empty() {
            return;
        }
        let tiles = reader.read_cells(cells);
        let outcome = self.map.state().cells.edit(|grid| tiles.write(grid.map_mut()));
        *has_changed = true;
        let problem = outcome.as_ref().err().map(ToString::to_string).or(reader.problem.clone());
        inner.reader.take_if(|_| outcome.is_err());
        drop(inner);
        self.set_problem(problem);
    }

    fn set_problem(&self, problem: Option<String>) {
        if std::mem::replace(&mut self.inner.lock().problem, problem.clone()) == problem {
            return;
        }
        let Some(mut object) = self.node.get() else { return };
        object.call_deferred("update_configuration_warnings", &[]);
        if let Some(problem) =
            problem.filter(|_| !Engine::singleton().is_editor_hint() && object.is_inside_tree())
        {
            godot_error!("FastGridTileSync \"{}\": {problem}.", object.get_name());
        }
    }

    fn warnings(&self) -> PackedStringArray {
        self.build();
        let (layers, transform) = (self.layers(), self.transform());
        let shifted =
            layers.iter().find(|layer| !layer.0.get_global_transform().approx_eq(&transform));
        let shifted = shifted.map(|layer| {
            format!(
                "the layer \"{}\" is not aligned with the first layer; give both layers the \
                 same global transform",
                layer.0.get_name()
            )
        });
        let problem = self.inner.lock().problem.clone();
        problem
            .into_iter()
            .chain(shifted)
            .map(|problem| crate::support::node::as_warning(&problem))
            .collect()
    }
}
