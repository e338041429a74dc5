//! `TileMapLayer`, `TileSet` and `TileData`.

use fast_grid::{Layout, TileLayout, TileOffsetAxis, TileShape};
use godot::prelude::*;

use super::{Nullable, call, engine_class};
use crate::ffi::Enum;
use crate::support::error::Result;
use crate::support::real::VectorConv;

engine_class!(TileMapLayer: Node2D {
    var tile_set: Nullable<TileSet>;
    var script: Nullable<Script>;
    fn set_script(script: Option<Gd<Resource>>);
    fn get_used_cells() -> Array<Vector2i>;
    fn get_used_rect() -> Rect2i;
    fn get_tile_map_data_as_array() -> PackedByteArray;
    fn update_internals();
});

engine_class!(Script: Resource {
    fn is_tool() -> bool;
});

engine_class!(TileSet: Resource {
    var tile_size: Vector2i;
    var tile_shape: Enum<Resource, TileShape>;
    var tile_layout: Enum<Resource, TileLayout>;
    var tile_offset_axis: Enum<Resource, TileOffsetAxis>;
    fn get_physics_layers_count() -> i64;
    fn get_custom_data_layer_by_name(name: &str) -> i64;
    fn get_custom_data_layer_type(index: i64) -> i32;
});

engine_class!(TileData: Object {
    fn get_custom_data_by_layer_id(index: i64) -> Variant;
    fn get_collision_polygons_count(physics_layer: i64) -> i64;
});

impl TileSet {
    /// Returns the layout of a map whose cells line up with these tiles.
    pub fn layout(&self) -> Result<Layout> {
        let mut layout = Layout::default();
        layout.cell_size = self.tile_size().to_vector2().as_f32();
        layout.tiling.shape = self.tile_shape().get()?;
        layout.tiling.layout = self.tile_layout().get()?;
        layout.tiling.offset_axis = self.tile_offset_axis().get()?;
        Ok(layout)
    }
}

/// The methods of a layer that are called for every cell. Making a method's name costs as much as
/// calling it, so the names are made once.
pub struct CellReader {
    get_tile_data: StringName,
    get_source_id: StringName,
}

impl Default for CellReader {
    fn default() -> Self {
        Self {
            get_tile_data: "get_cell_tile_data".into(),
            get_source_id: "get_cell_source_id".into(),
        }
    }
}

impl CellReader {
    /// Returns `None` for an empty cell, and for a scene tile.
    pub fn tile_data(&self, layer: &mut TileMapLayer, cell: Vector2i) -> Option<TileData> {
        call::<_, Option<_>>(&mut layer.0, &self.get_tile_data, vslice![cell]).map(TileData)
    }

    pub fn has_tile(&self, layer: &mut TileMapLayer, cell: Vector2i) -> bool {
        call::<_, i64>(&mut layer.0, &self.get_source_id, vslice![cell]) >= 0
    }
}
