//! The path queries and point queries of `FastGridWalls`.

use fast_grid::{WallPath, WallStatus};
use godot::prelude::*;

use super::{FastGridWalls, This, WallsState};
use crate::ffi::{Api, Enum};
use crate::support::convert::vectors;
use crate::support::error::{Error, Result};
use crate::support::real::VectorConv;
use crate::support::results::Cost;

pub(super) fn register(api: &Api<FastGridWalls>) {
    api.timed(1).getter("find_path(from, to)", |this: &This, from, to| {
        this.path(from, to).map(|path| vectors(path.points()))
    });
    api.timed(1).getter("get_path_length(from, to)", |this: &This, from, to| {
        this.path(from, to).map(|path| Cost(path.length()))
    });
    api.timed(1).getter("is_reachable(from, to)", |this: &This, from, to| {
        this.path(from, to).map(|path| path.status() == WallStatus::Found)
    });
    api.timed(1).getter("get_path_status(from, to)", |this: &This, from, to| {
        this.path(from, to).map(|path| Enum::<FastGridWalls, _>::from(Some(path.status())))
    });
    api.timed(1).getter("get_next_waypoint(from, to)", |this: &This, from, to| {
        this.path(from, to).map(|path| path.points().nth(1).map_or(from, Vector2::from_f32))
    });
    api.timed(0).getter("find_paths(froms, tos)", This::find_paths);
    api.timed(1).getter(
        "has_line_of_sight(from, to)",
        |this: &This, from: Vector2, to: Vector2| {
            this.snapshot().has_line_of_sight(from.as_f32(), to.as_f32())
        },
    );
    api.getter("is_point_open(point)", |this: &This, point: Vector2| {
        this.snapshot().is_open(point.as_f32())
    });
    api.getter("get_closest_open_point(point)", |this: &This, point: Vector2| {
        this.snapshot()
            .closest_open_point(point.as_f32())
            .map(|closest| closest.map_or(point, Vector2::from_f32))
    });
    api.getter("get_nodes()", |this: &This| this.snapshot().nodes().map(vectors));
    api.getter("get_arcs()", |this: &This| -> Result<PackedVector2Array> {
        let walls = this.snapshot();
        let nodes: Vec<_> = walls.nodes()?.map(Vector2::from_f32).collect();
        Ok(walls.arcs()?.flatten().map(|node| nodes[node]).collect())
    });
}

impl WallsState {
    #[inline]
    fn path(&self, from: Vector2, to: Vector2) -> fast_grid::Result<WallPath> {
        self.snapshot().find_path(from.as_f32(), to.as_f32())
    }

    fn find_paths(
        &self,
        froms: PackedVector2Array,
        tos: PackedVector2Array,
    ) -> Result<Array<PackedVector2Array>> {
        if froms.len() != tos.len() {
            return Err(Error::UnequalLengths { starts: froms.len(), goals: tos.len() });
        }
        let pairs = froms
            .as_slice()
            .iter()
            .zip(tos.as_slice())
            .map(|(from, to)| [from.as_f32(), to.as_f32()]);
        let mut paths = Array::new();
        crate::ffi::timing::count(froms.len() as u64);
        self.snapshot().find_paths(pairs.collect(), |path| paths.push(&vectors(path.points())))?;
        Ok(paths)
    }
}
