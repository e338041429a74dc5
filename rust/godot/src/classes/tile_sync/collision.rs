//! Works out what the collision polygons of a tile block.

use std::sync::Arc;

use fast_grid::{Cell, Layout, Region, TileOffsetAxis, TileShape};
use godot::prelude::*;

use super::settings::Settings;
use crate::support::convert::{cell, id};
use crate::support::footprint::{Footprint, PARITY_CELLS, Polygon, parity};

/// How many cells away a tile's polygons can still block a cell.
const REACH: i32 = 64;

/// The least share of another cell that a tile's polygons must cover to block it. Polygons that
/// are drawn by hand often stick out of their tile by a pixel or two.
const LEAST_OVERHANG: f64 = 0.2;

/// The other cells that a tile blocks, as offsets. These depend on the parity of the tile's cell.
#[derive(Clone)]
pub struct Overhang(Arc<[Vec<Vector2i>; 4]>);

impl Overhang {
    pub fn cells(&self, at: Vector2i) -> impl Iterator<Item = Vector2i> {
        self.0[parity(cell(at))].iter().filter_map(move |&by| moved(at, by))
    }
}

fn moved(at: Vector2i, by: Vector2i) -> Option<Vector2i> {
    Some(Vector2i::new(at.x.checked_add(by.x)?, at.y.checked_add(by.y)?))
}

/// Returns the position of the neighbour on each side of a tile, from the tile's centre. The side
/// opposite to `side` is `side ^ 1`.
fn sides(layout: Layout) -> impl Iterator<Item = [f32; 2]> {
    let halves: &[[f32; 2]] = match layout.tiling.shape {
        TileShape::Isometric => &[[0.5, 0.5], [0.5, -0.5]],
        TileShape::HalfOffsetSquare => &[[1.0, 0.0], [0.5, 1.0], [0.5, -1.0]],
        TileShape::Hexagon => &[[1.0, 0.0], [0.5, 0.75], [0.5, -0.75]],
        _ => &[[1.0, 0.0], [0.0, 1.0]],
    };
    halves.iter().flat_map(|&[x, y]| [[x, y], [-x, -y]]).map(move |[x, y]| {
        let is_turned = layout.tiling.offset_axis == TileOffsetAxis::Vertical;
        let [x, y] = if is_turned { [y, x] } else { [x, y] };
        [x * layout.cell_size[0], y * layout.cell_size[1]]
    })
}

/// Lists the number of each side of a cell, with the neighbour on that side.
pub fn neighbours(layout: Layout, at: Vector2i) -> impl Iterator<Item = (usize, Vector2i)> {
    // Far from the origin, positions are too coarse to tell cells apart.
    let near = PARITY_CELLS[parity(cell(at))];
    let [x, y] = layout.centre_of(near);
    sides(layout).enumerate().filter_map(move |(side, by)| {
        let other = layout.cell_at([x + by[0], y + by[1]]).ok()?;
        Some((side, moved(at, id(other) - id(near))?))
    })
}

#[derive(Default)]
pub struct Blocking {
    pub is_solid: bool,
    /// A bit for each side that has a thin wall.
    pub walls: u8,
    pub overhang: Option<Overhang>,
}

/// Judges polygons whose corners are given from the centre of their tile.
pub fn blocking(polygons: &[Polygon], layout: Layout, settings: &Settings) -> Blocking {
    if polygons.is_empty() {
        return Blocking::default();
    }
    let footprint = |at: Cell, scale: f32, reach: i32, coverage| {
        let [x, y] = layout.centre_of(at);
        let place = |corner: &[f32; 2]| [x + corner[0] * scale, y + corner[1] * scale];
        let placed: Vec<Polygon> =
            polygons.iter().map(|polygon| polygon.iter().map(place).collect()).collect();
        let around = Region::new(at.x - reach, at.y - reach, 2 * reach + 1, 2 * reach + 1);
        Footprint::new(&placed, layout, around, coverage)
    };
    let (origin, coverage) = (PARITY_CELLS[0], settings.collision_coverage);
    // Polygons at twice their size miss the tile if they keep within a quarter of it from its sides.
    let is_thin = settings.thin_walls && footprint(origin, 2.0, 0, 0.0).is_empty();
    let least_overhang = coverage.max(if is_thin { 0.5 } else { LEAST_OVERHANG });
    let offsets = |at: Cell| -> Vec<_> {
        let cells = footprint(at, 1.0, REACH, least_overhang);
        cells.cells().filter(|&other| other != at).map(|other| id(other) - id(at)).collect()
    };
    let walls = sides(layout).enumerate().filter(|&(_, side)| is_thin && bars(polygons, side));
    Blocking {
        is_solid: !is_thin && !footprint(origin, 1.0, 0, coverage).is_empty(),
        walls: walls.map(|(side, _)| 1 << side).sum(),
        overhang: (!offsets(origin).is_empty())
            .then(|| Overhang(Arc::new(PARITY_CELLS.map(offsets)))),
    }
}

/// Whether an edge of the polygons crosses the line from a tile's centre to a neighbour's.
fn bars(polygons: &[Polygon], [x, y]: [f32; 2]) -> bool {
    let across = |point: &[f32; 2]| x * point[1] - y * point[0];
    let along = |point: &[f32; 2]| (x * point[0] + y * point[1]) / (x * x + y * y);
    let mut edges =
        polygons.iter().flat_map(|polygon| polygon.iter().zip(polygon.iter().cycle().skip(1)));
    edges.any(|(a, b)| {
        let share = across(a) / (across(a) - across(b));
        (0.0..=1.0).contains(&share)
            && (0.0..=1.0).contains(&(along(a) + (along(b) - along(a)) * share))
    })
}
