//! `TileMapLayer`, `TileMap`, `TileSet` and `TileData`.

use fast_grid::{Layout, TileLayout, TileOffsetAxis, TileShape};
use godot::prelude::*;

use super::{EngineClass, ImageTexture, Nullable, call, engine_class, instantiate};
use crate::ffi::Enum;
use crate::support::error::Result;
use crate::support::real::VectorConv;

engine_class!(TileMapLayer: Node2D {
    fn get_tile_set() -> Nullable<TileSet>;
    fn set_script(script: Option<Gd<Resource>>);
    fn is_enabled() -> bool;
    fn is_collision_enabled() -> bool;
    fn get_used_cells() -> Array<Vector2i>;
    fn get_used_rect() -> Rect2i;
    fn get_tile_map_data_as_array() -> PackedByteArray;
    fn update_internals();
});

engine_class!(TileMap: Node2D {});

engine_class!(Script: Resource {
    fn is_tool() -> bool;
    fn get_script_method_list() -> Array<VarDictionary>;
});

impl Script {
    /// Returns the script of an object, even if that script hides itself from the `script` property.
    pub fn of<T: Inherits<Object>>(object: &mut Gd<T>) -> Option<Self> {
        call::<_, Option<_>>(object, "get_script", &[]).map(Self)
    }
}

engine_class!(TileSet: Resource {
    var tile_size: Vector2i;
    var tile_shape: Enum<Resource, TileShape>;
    var tile_layout: Enum<Resource, TileLayout>;
    var tile_offset_axis: Enum<Resource, TileOffsetAxis>;
    fn get_physics_layers_count() -> i64;
    fn get_physics_layer_collision_layer(physics_layer: i64) -> i64;
    fn get_navigation_layers_count() -> i64;
    fn get_custom_data_layers_count() -> i64;
    fn get_custom_data_layer_name(index: i64) -> GString;
    fn get_custom_data_layer_by_name(name: &GString) -> i64;
    fn get_custom_data_layer_type(index: i64) -> i32;
    fn has_source(id: i16) -> bool;
    fn get_source(id: i16) -> Option<Gd<Resource>>;
    fn add_source(source: &Gd<Resource>) -> i64;
});

engine_class!(TileSetAtlasSource: Resource {
    fn has_tile(atlas_coords: Vector2i) -> bool;
    fn has_alternative_tile(atlas_coords: Vector2i, alternative: u16) -> bool;
    fn get_tile_data(atlas_coords: Vector2i, alternative: u16) -> Option<Gd<Object>>;
    fn set_use_texture_padding(is_used: bool);
    fn set_texture(texture: &Gd<Resource>);
    fn create_tile(atlas_coords: Vector2i);
    fn create_alternative_tile(atlas_coords: Vector2i, alternative: u16) -> i64;
    fn remove_alternative_tile(atlas_coords: Vector2i, alternative: u16);
});

engine_class!(TileSetScenesCollectionSource: Resource {});

engine_class!(TileData: Object {
    fn get_custom_data_by_layer_id(index: i64) -> Variant;
    fn get_collision_polygons_count(physics_layer: i64) -> i64;
    fn get_collision_polygon_points(physics_layer: i64, index: i64) -> PackedVector2Array;
    fn get_navigation_polygon(navigation_layer: i64) -> Nullable<NavigationPolygon>;
});

engine_class!(NavigationPolygon: Resource {
    fn get_polygon_count() -> i64;
    fn get_outline_count() -> i64;
});

impl TileMap {
    /// Returns the layers from the bottom to the top. The engine keeps each one as an internal child.
    pub fn layers(&self) -> Vec<TileMapLayer> {
        let own = self.0.get_children();
        let all = self.0.get_children_ex().include_internal(true).done();
        let internal = all.iter_shared().take_while(|child| own.front().as_ref() != Some(child));
        let kept = internal.filter(|child| !child.is_queued_for_deletion());
        kept.filter_map(|child| TileMapLayer::cast(&child)).collect()
    }
}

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

    pub fn create() -> Self {
        instantiate()
    }

    /// Returns the data of a tile. A scene tile has none, and nor has a tile that the set lacks.
    pub fn tile_data(&mut self, tile: TileId) -> Option<TileData> {
        let mut atlas = TileSetAtlasSource::cast(&self.source_of(tile)?)?;
        let (coords, alternative) = (tile.atlas_coords(), tile.alternative());
        let exists = atlas.has_tile(coords) && atlas.has_alternative_tile(coords, alternative);
        exists.then(|| atlas.get_tile_data(coords, alternative))?.map(TileData)
    }

    pub fn is_scene(&mut self, tile: TileId) -> bool {
        let source = self.source_of(tile);
        source.and_then(|source| TileSetScenesCollectionSource::cast(&source)).is_some()
    }

    fn source_of(&mut self, tile: TileId) -> Option<Gd<Resource>> {
        self.has_source(tile.source()).then(|| self.get_source(tile.source()))?
    }
}

impl TileSetAtlasSource {
    /// Creates an atlas with one tile, at (0, 0).
    pub fn with_one_tile(texture: &ImageTexture) -> Self {
        let mut atlas = instantiate::<Self>();
        atlas.set_use_texture_padding(false);
        atlas.set_texture(&texture.0);
        atlas.create_tile(Vector2i::ZERO);
        atlas
    }
}

impl TileData {
    /// Whether the tile has a navigation polygon on any of the tile set's navigation layers.
    pub fn has_navigation(&mut self, navigation_layers: i64) -> bool {
        let mut polygons =
            (0..navigation_layers).filter_map(|layer| self.get_navigation_polygon(layer).get());
        polygons.any(|mut polygon| polygon.get_polygon_count() + polygon.get_outline_count() > 0)
    }
}

/// The source, the two atlas coordinates and the alternative of a tile, in 16 bits each.
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
pub struct TileId(u64);

impl TileId {
    pub fn source(self) -> i16 {
        self.0 as i16
    }

    pub fn atlas_coords(self) -> Vector2i {
        Vector2i::new(((self.0 >> 16) as i16).into(), ((self.0 >> 32) as i16).into())
    }

    /// Returns the number of the alternative tile, without the flags that flip it.
    pub fn alternative(self) -> u16 {
        (self.0 >> 48) as u16 & 0xfff
    }

    /// Returns a number below `count` that mostly differs between tiles.
    #[inline]
    pub fn hash_below(self, count: usize) -> usize {
        (((self.0.wrapping_mul(0x9e37_79b9_7f4a_7c15) >> 32) * count as u64) >> 32) as usize
    }

    /// Flips and transposes a point of the tile in the way that the tile is placed.
    pub fn place(self, [x, y]: [f32; 2]) -> [f32; 2] {
        let [flips_x, flips_y, is_transposed] = [60, 61, 62].map(|bit| self.0 >> bit & 1 != 0);
        let [x, y] = if is_transposed { [y, x] } else { [x, y] };
        [if flips_x { -x } else { x }, if flips_y { -y } else { y }]
    }
}

/// One cell in the result of `get_tile_map_data_as_array`: two 16-bit coordinates and a tile.
pub type TileRecord = [u8; 12];

/// Splits a layer's data into its records, which follow a 2-byte version.
pub fn tile_records(data: &PackedByteArray) -> &[TileRecord] {
    data.as_slice().get(2..).unwrap_or_default().as_chunks().0
}

/// A cell that was erased in this frame still has a record, with no tile.
#[inline]
pub fn read_tile_record(
    &[x0, x1, y0, y1, ref tile @ ..]: &TileRecord,
) -> (Vector2i, Option<TileId>) {
    let [x, y] = [[x0, x1], [y0, y1]].map(i16::from_le_bytes);
    let tile = TileId(u64::from_le_bytes(*tile));
    (Vector2i::new(x.into(), y.into()), Some(tile).filter(|tile| tile.source() != -1))
}

impl TileMapLayer {
    /// Whether the coordinates of every tile fit in a [`TileRecord`].
    pub fn fits_records(&mut self) -> bool {
        let Rect2i { position, size } = self.get_used_rect();
        [(position.x, size.x), (position.y, size.y)].into_iter().all(|(first, length)| {
            length >= 0 && first >= -1 << 15 && i64::from(first) + i64::from(length) <= 1 << 15
        })
    }
}

/// The methods that are called for many cells. Making a method's name costs as much as calling it,
/// so the names are made once.
pub struct CellReader {
    get_source_id: StringName,
    get_atlas_coords: StringName,
    get_alternative: StringName,
}

impl Default for CellReader {
    fn default() -> Self {
        Self {
            get_source_id: "get_cell_source_id".into(),
            get_atlas_coords: "get_cell_atlas_coords".into(),
            get_alternative: "get_cell_alternative_tile".into(),
        }
    }
}

impl CellReader {
    /// Returns `None` for an empty cell, and for a layer that has been freed.
    pub fn tile(&self, layer: &mut TileMapLayer, cell: Vector2i) -> Option<TileId> {
        let source: Variant = call(&mut layer.0, &self.get_source_id, vslice![cell]);
        let source = source.try_to::<i32>().ok().filter(|&source| source != -1)?;
        let coords: Vector2i = call(&mut layer.0, &self.get_atlas_coords, vslice![cell]);
        let alternative = call(&mut layer.0, &self.get_alternative, vslice![cell]);
        let parts = [alternative, coords.y, coords.x, source];
        Some(TileId(parts.into_iter().fold(0, |id, part| id << 16 | u64::from(part as u16))))
    }
}

/// The script of a `TileMapLayer` or a `TileMap` that changes the data of single cells.
pub struct RuntimeHooks {
    node: Gd<Node2D>,
    /// The number of the layer, which the methods of a `TileMap` take first.
    layer: Option<i64>,
    names: [StringName; 2],
}

impl RuntimeHooks {
    const NAMES: [&str; 2] = ["_use_tile_data_runtime_update", "_tile_data_runtime_update"];

    pub fn exist_on(node: &Gd<Node2D>) -> bool {
        Self::NAMES.iter().all(|&name| node.has_method(name))
    }

    pub fn new(node: Gd<Node2D>, layer: Option<i64>) -> Self {
        Self { node, layer, names: Self::NAMES.map(StringName::from) }
    }

    pub fn is_used_for(&mut self, cell: Vector2i) -> bool {
        let skipped = usize::from(self.layer.is_none());
        let arguments = [self.layer.unwrap_or(0).to_variant(), cell.to_variant()];
        call::<_, Variant>(&mut self.node, &self.names[0], &arguments[skipped..]).booleanize()
    }

    pub fn update(&mut self, cell: Vector2i, data: &TileData) {
        let skipped = usize::from(self.layer.is_none());
        let arguments =
            [self.layer.unwrap_or(0).to_variant(), cell.to_variant(), data.0.to_variant()];
        call::<_, Variant>(&mut self.node, &self.names[1], &arguments[skipped..]);
    }
}
