//! `FastGridTileSync`, which keeps a map in step with `TileMapLayer` nodes.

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
use watch::Watch;

use crate::classes::common::space::Space;
use crate::classes::map::FastGridMap;
use crate::ffi::{Api, Handle, Shortcut, impl_class};
use crate::support::convert::{cell, elements, id};
use crate::support::engine::{Foreign, TileMapLayer};
use crate::support::error::Result;
use crate::support::node::{follow_frames, listen};
use crate::support::shared::Cells;

#[derive(GodotClass)]
#[class(base = Node, tool)]
pub struct FastGridTileSync {
    base: Base<Node>,
    shortcut: Shortcut,
    map: Gd<FastGridMap>,
    state: Mutex<State>,
}

impl_class!(FastGridTileSync);

#[derive(Default)]
struct State {
    listed: Vec<Handle<Node2D>>,
    settings: Settings,
    watches: Vec<Watch>,
    /// Whether the map was read from the layers and with the settings that there are now.
    is_built: bool,
    reader: Option<Reader>,
    problem: Option<String>,
    /// Whether `map_changed` is yet to be emitted.
    has_news: bool,
    is_updating: bool,
}

type This = FastGridTileSync;

#[godot_api]
impl FastGridTileSync {
    #[signal]
    fn map_changed();
}

#[godot_api]
impl INode for FastGridTileSync {
    fn init(base: Base<Node>) -> Self {
        listen(base.to_init_gd(), &[("tree_entered", "_on_entered")]);
        Self {
            base,
            shortcut: Shortcut::default(),
            map: FastGridMap::of(blank()),
            state: Mutex::default(),
        }
    }

    fn get_configuration_warnings(&self) -> PackedStringArray {
        self.warnings()
    }
}

fn blank() -> Map {
    let mut map = Map::default();
    map.set_diagonal_mode(DiagonalMode::OnlyIfNoObstacles);
    map
}

/// Never from within a layer's update, which would lose the edits that a handler makes. A handler
/// may free it.
fn announce(mut this: Gd<This>) {
    if std::mem::take(&mut this.bind().state.lock().has_news) {
        this.emit_signal("map_changed", &[]);
    }
}

fn layers_of(array: &AnyArray) -> Result<Vec<Option<Gd<Node2D>>>> {
    elements("layers", "TileMapLayer", array, |layer| {
        layer
            .try_to::<Option<Gd<Node2D>>>()
            .ok()
            .filter(|layer| layer.as_ref().is_none_or(|layer| layer.is_class("TileMapLayer")))
    })
}

pub fn register() {
    import::register();
    let api = Api::<This>::new();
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
        this.take_in(&cells.iter_shared().filter_map(|at| at.try_to().ok()).collect::<Vec<_>>());
    });
    api.method("_on_entered()", |this: &This| {
        this.check_layers();
        follow_frames(&this.to_gd().upcast());
    });
    api.method("_on_frame()", |this: &This| {
        if this.to_gd().is_inside_tree() {
            this.follow(false);
            announce(this.to_gd());
        }
    });
    api.method("_on_layer_changed()", This::check_layers);
    api.method("_on_tile_set_changed()", |this: &This| this.state.lock().is_built = false);
}

impl FastGridTileSync {
    pub fn map(&self) -> Gd<FastGridMap> {
        self.build();
        self.map.clone()
    }

    pub fn cells(&self) -> Cells {
        self.map().bind().live().clone()
    }

    /// The node whose coordinates the map is in.
    pub fn frame(&self) -> Option<Gd<Node2D>> {
        self.layers().into_iter().next()
    }

    pub fn transform(&self) -> Transform2D {
        self.frame().map_or(Transform2D::IDENTITY, |layer| layer.get_global_transform())
    }

    fn layers(&self) -> Vec<Gd<Node2D>> {
        let state = self.state.lock();
        match &state.listed[..] {
            [] => TileMapLayer(self.to_gd().get_parent().and_then(|parent| parent.try_cast().ok()))
                .get()
                .into_iter()
                .collect(),
            listed => listed.iter().filter_map(Handle::get).collect(),
        }
    }

    /// A layer signals a change of its colour just as it does one of its tile set.
    fn check_layers(&self) {
        let (layers, mut state) = (self.layers(), self.state.lock());
        state.is_built &= layers.len() == state.watches.len()
            && layers.iter().zip(&state.watches).all(|(layer, watch)| watch.is_for(layer));
    }

    fn update(&self) {
        let (layers, object) = (self.layers(), self.to_gd());
        // Outside the tree, a layer tells of nothing.
        self.state.lock().is_built &= layers.iter().all(|layer| layer.is_inside_tree());
        self.follow(true);
        if !std::mem::replace(&mut self.state.lock().is_updating, true) {
            // That runs the layers' scripts, which may free any node.
            for mut layer in layers
                .into_iter()
                .filter(|layer| layer.is_instance_valid() && layer.is_inside_tree())
            {
                layer.call("update_internals", &[]);
            }
            if object.is_instance_valid() {
                self.state.lock().is_updating = false;
            }
        }
    }

    /// Reads every tile, unless that has been done for this set-up.
    fn build(&self) {
        if std::mem::replace(&mut self.state.lock().is_built, true) {
            return;
        }
        let (layers, object) = (self.layers(), self.to_gd());
        let callables = ["_on_cells_updated", "_on_layer_changed", "_on_tile_set_changed"]
            .map(|name| object.callable(name));
        let old = std::mem::take(&mut self.state.lock().watches);
        old.into_iter().for_each(|watch| watch.end(&callables));
        let watches = layers.iter().map(|layer| Watch::new(layer.clone(), &callables)).collect();
        let reader = Reader::new(&layers, &self.state.lock().settings);
        let outcome = reader.and_then(|mut reader| {
            let tiles = reader.all();
            self.map.bind().live().edit(|grid| tiles.replace(grid.map_mut()))?;
            Ok(reader)
        });
        let problem = outcome
            .as_ref()
            .map_or_else(|error| Some(error.to_string()), |reader| reader.problem.clone());
        let mut state = self.state.lock();
        (state.has_news, state.is_built) = (state.has_news || outcome.is_ok(), true);
        (state.watches, state.reader) = (watches, outcome.ok());
        drop(state);
        self.note(problem);
    }

    /// Takes in the edits that no layer has told of.
    fn follow(&self, is_urgent: bool) {
        let (mut cells, mut state) = (Vec::new(), self.state.lock());
        let State { watches, is_built, .. } = &mut *state;
        for watch in watches {
            *is_built &= watch.compare(is_urgent, &mut cells);
        }
        drop(state);
        self.take_in(&cells);
        self.build();
    }

    fn take_in(&self, cells: &[Vector2i]) {
        let mut state = self.state.lock();
        state.is_built &= state.watches.iter().all(|watch| watch.layer.get().is_some())
            && (state.problem.is_none() || cells.is_empty());
        let State { is_built: true, reader: Some(reader), has_news, .. } = &mut *state else {
            return;
        };
        if cells.is_empty() {
            return;
        }
        let tiles = reader.some(cells);
        let outcome = self.map.bind().live().edit(|grid| tiles.write(grid.map_mut()));
        *has_news = true;
        let problem = outcome.as_ref().err().map(ToString::to_string).or(reader.problem.clone());
        state.reader.take_if(|_| outcome.is_err());
        drop(state);
        self.note(problem);
    }

    fn note(&self, problem: Option<String>) {
        if std::mem::replace(&mut self.state.lock().problem, problem.clone()) == problem {
            return;
        }
        let mut object = self.to_gd();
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
            layers.iter().find(|layer| !layer.get_global_transform().approx_eq(&transform));
        let shifted = shifted.map(|layer| {
            format!(
                "the layer \"{}\" does not lie on the first; give them the same transform",
                layer.get_name()
            )
        });
        let problem = self.state.lock().problem.clone();
        problem
            .into_iter()
            .chain(shifted)
            .map(|problem| crate::support::node::sentence(&problem))
            .collect()
    }
}
