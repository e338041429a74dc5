//! The engine's `AStarGrid2D`, as a source of cells.

use fast_grid::compat::Heuristic;
use fast_grid::{CellShape, DiagonalMode};
use godot::prelude::*;

use super::{call, engine_class};
use crate::ffi::Enum;

engine_class!(AStarGrid2D: RefCounted {
    var region: Rect2i;
    var offset: Vector2;
    var cell_size: Vector2;
    var cell_shape: Enum<RefCounted, CellShape>;
    var diagonal_mode: Enum<RefCounted, DiagonalMode>;
    var default_compute_heuristic: Enum<RefCounted, Heuristic>;
    fn is_dirty() -> bool;
});

impl AStarGrid2D {
    /// Returns a function that reads whether a cell is solid, and its weight.
    pub fn cell_reader(&mut self) -> impl FnMut(Vector2i) -> (bool, f32) {
        let [is_solid, weight] = ["is_point_solid", "get_point_weight_scale"].map(StringName::from);
        move |cell| {
            let cell = vslice![cell];
            (call(&mut self.0, &is_solid, cell), call::<_, f64>(&mut self.0, &weight, cell) as f32)
        }
    }
}
