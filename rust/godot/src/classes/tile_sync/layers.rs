//! Lists the layers to read. A `TileMap` stands for all of its layers.

use godot::classes::Engine;
use godot::prelude::*;

use super::settings::Settings;
use crate::ffi::Handle;
use crate::support::convert::elements;
use crate::support::engine::{EngineClass, RuntimeHooks, Script, TileMap, TileMapLayer};
use crate::support::error::Result;

/// Nodes of the classes `TileMapLayer` and `TileMap`.
pub type Nodes = Vec<Handle<Node2D>>;

pub fn has_tiles<T: Inherits<Object>>(node: &Gd<T>) -> bool {
    TileMapLayer::cast(node).is_some() || TileMap::cast(node).is_some()
}

/// Returns `None` unless the value is a `TileMapLayer`, a `TileMap` or null.
pub fn node_of(value: &Variant) -> Option<Option<Gd<Node2D>>> {
    value.try_to::<Option<Gd<Node2D>>>().ok().filter(|node| node.as_ref().is_none_or(has_tiles))
}

pub fn nodes_of(array: &AnyArray) -> Result<Nodes> {
    elements("layers", "TileMapLayer or a TileMap", array, |value| {
        node_of(value).map(|node| Handle::to(node.as_ref()))
    })
}

/// A layer, with all that affects how its tiles are read. While two of these are equal, the tiles
/// need not be read again.
#[derive(Clone, PartialEq)]
pub struct Layer {
    pub id: InstanceId,
    /// The `TileMap` that the layer belongs to, and the number of the layer in it.
    tile_map: Option<(InstanceId, i64)>,
    tile_set: Option<InstanceId>,
    script: Option<InstanceId>,
    pub is_wall: bool,
    /// Such a layer is neither read nor watched. It is listed so that the others keep their numbers.
    pub is_ignored: bool,
    pub has_collision: bool,
    /// Whether a script changes the data of single cells, and is ready to be asked about them.
    pub has_runtime_update: bool,
}

/// Whether the node's script runs. In the editor, only a tool script does.
pub fn runs_script(node: &mut Gd<Node2D>) -> bool {
    Script::of(node)
        .is_some_and(|mut script| !Engine::singleton().is_editor_hint() || script.is_tool())
}

impl Layer {
    fn new(mut node: TileMapLayer, tile_map: Option<(InstanceId, i64)>) -> Self {
        let mut layer = Self {
            id: node.0.instance_id(),
            tile_map,
            tile_set: node.get_tile_set().0.map(|tiles| tiles.instance_id()),
            script: Script::of(&mut node.0).map(|script| script.0.instance_id()),
            is_wall: false,
            is_ignored: false,
            has_collision: node.is_enabled() && node.is_collision_enabled(),
            has_runtime_update: false,
        };
        layer.has_runtime_update = layer.owner().is_some_and(|mut owner| {
            RuntimeHooks::exist_on(&owner) && owner.is_node_ready() && runs_script(&mut owner)
        });
        layer
    }

    /// Returns `None` if the layer has been freed.
    pub fn node(&self) -> Option<TileMapLayer> {
        Gd::try_from_instance_id(self.id).ok().map(TileMapLayer)
    }

    /// Returns the node that the game knows: the `TileMap`, or else the layer itself.
    pub fn owner(&self) -> Option<Gd<Node2D>> {
        Gd::try_from_instance_id(self.tile_map.map_or(self.id, |(id, _)| id)).ok()
    }

    pub fn runtime_hooks(&self) -> Option<RuntimeHooks> {
        let owner = self.owner().filter(|_| self.has_runtime_update)?;
        Some(RuntimeHooks::new(owner, self.tile_map.map(|(_, index)| index)))
    }
}

fn expand(nodes: &[Handle<Node2D>]) -> Vec<Layer> {
    let layers_of = |node: Gd<Node2D>| match TileMap::cast(&node) {
        Some(tile_map) => (tile_map.layers().into_iter().zip(0..))
            .map(|(layer, index)| Layer::new(layer, Some((node.instance_id(), index))))
            .collect(),
        None => vec![Layer::new(TileMapLayer(node), None)],
    };
    nodes.iter().filter_map(Handle::get).flat_map(layers_of).collect()
}

/// Lists the layers among the siblings and the children of the nodes that have these layers.
pub fn nearby(layers: &[Layer]) -> Vec<Layer> {
    let mut nodes = Vec::<Gd<Node2D>>::new();
    let owners = layers.iter().filter_map(Layer::owner).map(Gd::upcast::<Node>);
    for parent in owners.flat_map(|owner| [owner.get_parent(), Some(owner)]).flatten() {
        for child in parent.get_children().iter_shared().filter(has_tiles) {
            nodes.extend(child.try_cast().ok().filter(|child| !nodes.contains(child)));
        }
    }
    expand(&nodes.iter().map(|node| Handle::to(Some(node))).collect::<Nodes>())
}

/// Lists the layers of the nodes from the bottom to the top, and then any other wall layers.
pub fn list(nodes: &[Handle<Node2D>], settings: &Settings) -> Vec<Layer> {
    let mut layers = expand(nodes);
    for wall in expand(&settings.wall_layers) {
        if !layers.iter().any(|layer| layer.id == wall.id) {
            layers.push(wall.clone());
        }
        layers.iter_mut().for_each(|layer| layer.is_wall |= layer.id == wall.id);
    }
    for (layer, index) in layers.iter_mut().zip(0..) {
        layer.is_wall |= settings.wall_layer_indices.as_slice().contains(&index);
        layer.is_ignored = settings.ignored_layer_indices.as_slice().contains(&index);
        layer.has_runtime_update &= !layer.is_ignored;
    }
    layers
}
