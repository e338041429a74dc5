//! `GridMap`, `MeshLibrary` and `Mesh`.

use godot::prelude::*;

use super::{Nullable, engine_class};

engine_class!(GridMap: Node3D {
    var mesh_library: Nullable<MeshLibrary>;
    var cell_size: Vector3;
    var cell_scale: f64;
    fn map_to_local(cell: Vector3i) -> Vector3;
    fn get_basis_with_orthogonal_index(index: u8) -> Basis;
});

engine_class!(MeshLibrary: Resource {
    fn get_item_list() -> PackedInt32Array;
    fn find_item_by_name(name: &str) -> i64;
    fn get_item_mesh(item: u16) -> Nullable<Mesh>;
    fn get_item_mesh_transform(item: u16) -> Transform3D;
});

engine_class!(Mesh: Resource {
    fn get_faces() -> PackedVector3Array;
});

/// A cell of a `GridMap` that has an item.
#[derive(Clone, Copy)]
pub struct PlacedItem {
    pub cell: Vector3i,
    pub item: u16,
    pub orientation: u8,
}

impl GridMap {
    /// Reads all cells in one call, from the form in which scenes store them. A cell is three
    /// 16-bit coordinates in two numbers, and then a number with the item and its orientation.
    pub fn placed_items(&self) -> Vec<PlacedItem> {
        let data: VarDictionary = super::get(&self.0, "data");
        let cells = data.get("cells").and_then(|cells| cells.try_to::<PackedInt32Array>().ok());
        let low = |number: i32| i32::from(number as i16);
        let item = |&[xy, z, item]: &[i32; 3]| PlacedItem {
            cell: Vector3i::new(low(xy), xy >> 16, low(z)),
            item: item as u16,
            orientation: (item >> 16) as u8 & 31,
        };
        cells.unwrap_or_default().as_slice().as_chunks().0.iter().map(item).collect()
    }
}
