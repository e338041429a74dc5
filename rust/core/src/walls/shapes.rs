//! Converts rectangles, capsules and the solid cells of a map to polygons.

use std::collections::BTreeMap;

use super::Walls;
use super::point::Point;
use super::ring;
use crate::geometry::{CellShape, LocalCell, TileShape};
use crate::{Error, Map, Result};

type Polygon = Vec<[f32; 2]>;

impl Walls {
    /// The corners of a rectangle that is given as x, y, width and height.
    pub fn rect_polygon(rect: [f32; 4]) -> Result<Polygon> {
        let [[left, top], [right, bottom]] = super::corners_of(rect)?.map(Point::to_f32);
        Ok(vec![[left, top], [right, top], [right, bottom], [left, bottom]])
    }

    /// A polygon around everything within `radius` of a segment. Equal ends give a circle.
    pub fn capsule_polygon(ends: [[f32; 2]; 2], radius: f32) -> Result<Polygon> {
        let ends = [Point::checked(ends[0])?, Point::checked(ends[1])?];
        let ring = ring::rounded(&ends, super::check_radius(radius)?.into());
        Ok(ring.into_iter().map(Point::to_f32).collect())
    }

    /// Polygons that cover the cells of a map that are solid or of infinite weight.
    pub fn cell_polygons(map: &Map) -> Result<Vec<Polygon>> {
        let (state, layout, mut polygons) = (map.state(), map.layout(), Vec::new());
        let (blocked, size) = (state.plain.grid.blocked(), state.plain.grid.size());
        // Only upright rectangles can be merged. A corner in the middle of a slanted edge would
        // be rounded off the edge and leave a crack.
        let may_merge =
            layout.shape == CellShape::Square && layout.tiling.shape == TileShape::Square;
        let mut open = BTreeMap::new();
        for y in 0..=size.height {
            let (mut x, mut next) = (0, BTreeMap::new());
            while y < size.height && x < size.width {
                x += blocked.clear_run(LocalCell::new(x - 1, y), LocalCell::new(1, 0), size.width);
                if x >= size.width {
                    break;
                }
                let end = (x + 1..size.width)
                    .find(|&x| !may_merge || !blocked.get(LocalCell::new(x, y)))
                    .unwrap_or(size.width);
                let top = may_merge.then(|| open.remove(&(x, end))).flatten();
                next.insert((x, end), top.unwrap_or(y));
                x = end;
            }
            for ((left, right), top) in std::mem::replace(&mut open, next) {
                let corners = [(left, top), (right, top), (right, y), (left, y)]
                    .map(|(x, y)| state.plain.region.cell_at(LocalCell::new(x, y)));
                polygons.push(if may_merge {
                    corners.map(|cell| layout.position_of(cell)).into()
                } else {
                    layout.outline_of(corners[0]).collect()
                });
            }
            if 4 * polygons.len() > Self::MAX_CORNERS {
                return Err(Error::TooManyCorners(Self::MAX_CORNERS));
            }
        }
        Ok(polygons)
    }
}
