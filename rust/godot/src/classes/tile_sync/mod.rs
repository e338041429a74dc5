//! `FastGridTileSync`: keeps a map up to date with `TileMapLayer` and `TileMap` nodes.

mod collision;
mod hints;
mod import;
mod layers;
mod preview;
mod properties;
mod read;
mod rules;
mod runtime_update;
mod settings;
mod tile_grid;
mod update;
mod watch;
mod write;

use fast_grid::{DiagonalMode, Map};
use godot::builtin::math::ApproxEq;
use godot::classes::Engine;
use godot::prelude::*;
use layers::{Layer, Nodes};
use parking_lot::Mutex;
use read::Reader;
use settings::Settings;
use watch::LayerWatcher;
use write::Level;

use crate::classes::map::FastGridMap;
use crate::ffi::{Api, Class, GetState, Handle, class};
use crate::support::convert::{cell, id};
use crate::support::node::{as_warning, call_every_frame, connect_own_signals, inverse};
use crate::support::real::VectorConv;
use crate::support::shared::SharedCells;

class!(FastGridTileSync(TileSyncState): Node);

/// The group that holds every sync in the scene tree. It is not saved with a scene.
const GROUP: &str = "_fast_grid_tile_syncs";

pub struct TileSyncState {
    node: Handle<Node>,
    map: Gd<FastGridMap>,
    inner: Mutex<Inner>,
}

#[derive(Default)]
struct Inner {
    listed: Nodes,
    settings: Settings,
    watchers: Vec<LayerWatcher>,
    /// The node whose coordinates the map had when it was last built.
    origin: Handle<Node2D>,
    /// Whether the map has been read from the current layers with the current settings.
    is_built: bool,
    /// This is `None` after an error, and while it is reading.
    reader: Option<Reader>,
    is_reading: bool,
    /// What the tiles have given the map so far.
    level: Option<Level>,
    /// The edited cells that have not been read yet.
    edited: Vec<Vector2i>,
    /// Whether every cell may have been edited.
    is_all_edited: bool,
    /// The number of frames before the scripts of the layers are asked about every cell again.
    frames_to_wait: usize,
    problem: Option<String>,
    /// Whether `map_changed` still has to be emitted.
    has_changed: bool,
    is_updating: bool,
    /// Whether a script has asked for the map, or a frame has begun.
    is_in_use: bool,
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

impl FastGridTileSync {
    /// Returns the sync that shares the closest ancestor with a node, and the first if several do.
    pub fn nearest_to(node: &Gd<Node>) -> Option<Gd<Self>> {
        let syncs = node.get_tree_or_null()?.get_nodes_in_group(GROUP);
        let mut ancestors = std::iter::successors(node.get_parent(), |node| node.get_parent());
        ancestors.find_map(|ancestor| {
            let mut syncs = syncs.iter_shared();
            syncs.find(|sync| *sync == ancestor || ancestor.is_ancestor_of(sync))?.try_cast().ok()
        })
    }
}

fn empty_map() -> Map {
    let mut map = Map::default();
    map.set_diagonal_mode(DiagonalMode::OnlyIfNoObstacles);
    map
}

pub fn register() {
    import::register();
    let api = Api::<FastGridTileSync>::new();
    properties::register(&api);
    api.read_only("map", "get_map()", |this: &This| Some(this.map_for_script()));
    api.getter("get_warnings()", This::warnings);
    api.method("update()", This::update);
    api.getter("global_to_cell(position)", |this: &This, position: Vector2| {
        let layout = this.cells().snapshot().layout();
        layout.cell_at((inverse(this.transform()) * position).as_f32()).map(id)
    });
    api.getter("cell_to_global(cell)", |this: &This, at| {
        this.transform() * Vector2::from_f32(this.cells().snapshot().layout().centre_of(cell(at)))
    });
    api.method("_on_cells_updated(cells)", This::on_cells_updated);
    api.method("_on_entered()", |this: &This| {
        if let Some(mut node) = this.node.get() {
            node.add_to_group(GROUP);
        }
        this.check_layers();
        call_every_frame(this.node);
    });
    api.method("_on_frame()", This::on_frame);
    api.method("_on_layer_changed()", This::on_layer_changed);
    api.method("_on_tile_set_changed()", |this: &This| this.inner.lock().is_built = false);
}

impl TileSyncState {
    pub fn map(&self) -> Gd<FastGridMap> {
        self.build();
        self.map.clone()
    }

    /// A level often paints its tiles in `_ready()`, when an obstacle has already had the map built.
    /// Those tiles must not arrive later, and overwrite what the level then sets on the map.
    fn map_for_script(&self) -> Gd<FastGridMap> {
        let mut inner = self.inner.lock();
        if !inner.is_reading && !std::mem::replace(&mut inner.is_in_use, true) {
            inner.is_built = false;
        }
        drop(inner);
        self.map()
    }

    pub fn cells(&self) -> SharedCells {
        self.map().state().cells.clone()
    }

    /// Returns the `TileMapLayer` or the `TileMap` whose coordinates the map uses.
    pub fn first_layer(&self) -> Option<Gd<Node2D>> {
        let own = self.nodes().iter().find_map(Handle::get);
        own.or_else(|| self.inner.lock().settings.wall_layers.iter().find_map(Handle::get))
    }

    pub fn transform(&self) -> Transform2D {
        self.first_layer().map_or(Transform2D::IDENTITY, |layer| layer.get_global_transform())
    }

    /// Returns what [`Self::first_layer`] did when the map was last built. This is much faster.
    pub fn origin(&self) -> Handle<Node2D> {
        self.inner.lock().origin
    }

    /// Returns the listed nodes or, if the list is empty, the parent.
    fn nodes(&self) -> Nodes {
        let listed = self.inner.lock().listed.clone();
        if !listed.is_empty() {
            return listed;
        }
        let parent = self.node.get().and_then(|node| node.get_parent()).filter(layers::has_tiles);
        vec![Handle::to(parent.and_then(|parent| parent.try_cast().ok()).as_ref())]
    }

    fn layers(&self) -> Vec<Layer> {
        let settings = self.inner.lock().settings.clone();
        let mut layers = layers::list(&self.nodes(), &settings);
        // The engine asks a layer's script about cells only when the whole scene is ready, and the
        // script may rely on that.
        for layer in layers.iter_mut().filter(|layer| layer.has_runtime_update) {
            let owner = layer.owner().map(Gd::upcast::<Node>);
            layer.has_runtime_update = std::iter::successors(owner, |node| node.get_parent())
                .all(|node| node.is_node_ready() || node.get_parent().is_none());
        }
        layers
    }

    fn on_frame(&self) {
        if !self.node.get().is_some_and(|node| node.is_inside_tree()) {
            return;
        }
        self.inner.lock().is_in_use = true;
        self.poll_layers(false);
        // This must not be emitted from within a layer's update, because the engine would lose the
        // tiles that a handler sets.
        let has_changed = std::mem::take(&mut self.inner.lock().has_changed);
        if has_changed {
            self.node.emit("map_changed", &[]);
        }
        if let Some(mut node) = self.node.get().filter(|_| Engine::singleton().is_editor_hint()) {
            preview::update(&mut node);
            if has_changed {
                node.update_configuration_warnings();
            }
        }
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

    /// Returns a warning for each nearby layer that seems to have walls, and that no sync lists.
    fn unread_walls(&self, layers: &[Layer]) -> Vec<String> {
        let tree = self.node.get().and_then(|node| node.get_tree_or_null());
        let syncs = tree.map(|tree| tree.get_nodes_in_group(GROUP)).unwrap_or_default();
        let syncs = syncs.iter_shared().filter_map(|sync| sync.try_cast::<FastGridTileSync>().ok());
        let listed: Vec<_> =
            syncs.flat_map(|sync| sync.state().layers()).chain(layers.iter().cloned()).collect();
        let settings = self.inner.lock().settings.clone();
        let mut others = layers::nearby(layers);
        others.retain(|other| listed.iter().all(|layer| layer.id != other.id));
        let mut warnings: Vec<_> =
            others.iter().filter_map(|other| hints::unread_walls(other, &settings)).collect();
        warnings.dedup();
        warnings
    }

    fn warnings(&self) -> PackedStringArray {
        self.build();
        let (layers, transform) = (self.layers(), self.transform());
        let shifted = (layers.iter().filter(|layer| !layer.is_ignored).filter_map(Layer::owner))
            .find(|layer| !layer.get_global_transform().approx_eq(&transform));
        let shifted = shifted.map(|layer| {
            format!(
                "the layer \"{}\" is not aligned with the first layer; give both layers the \
                 same global transform",
                layer.get_name()
            )
        });
        let unread = self.unread_walls(&layers);
        let inner = self.inner.lock();
        let read = inner.reader.as_ref().zip(inner.level.as_ref());
        let hints = read.map(|(reader, level)| hints::list(reader, level)).unwrap_or_default();
        let problems = inner.problem.clone().into_iter().chain(shifted).chain(unread).chain(hints);
        problems.map(|problem| as_warning(&problem)).collect()
    }
}
