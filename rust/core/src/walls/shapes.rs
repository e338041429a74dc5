//! Polygons for things that are not given as polygons.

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
        let [[left, top], [right, bottom]] = super::corners_of(rect)?.map(Point::narrow);
        Ok(vec![[left, top], [right, top], [right, bottom], [left, bottom]])
    }

    /// A polygon that just holds all within `radius` of a segment: a circle, a capsule or a stick.
    pub fn capsule_polygon(ends: [[f32; 2]; 2], radius: f32) -> Result<Polygon> {
        Ok(ring::rounded(
            &[Point::checked(ends[0])?, Point::checked(ends[1])?],
            super::check_radius(radius)?.into(),
        )
        .into_iter()
        .map(Point::narrow)
        .collect())
    }

    /// Polygons that cover the cells of a map that are solid or of infinite weight, where they lie.
    pub fn cell_polygons(map: &Map) -> Result<Vec<Polygon>> {
        let (state, layout, mut polygons) = (map.state(), map.layout(), Vec::new());
        let (blocked, size) = (state.plain.grid.blocked(), state.plain.grid.size());
        // Only upright rectangles can be merged. A corner in the middle of a slanted side would
        // round off it, and leave a crack.
        let may_merge =
            layout.shape == CellShape::Square && layout.tiling.shape == TileShape::Square;
        let mut open = BTreeMap::new();
        for y in 0..=size.height {
            let (mut x, mut next) = (0, BTreeMap::new());
            while let Some(first) = (y < size.height)
                .then(|| {
                    x + blocked.clear_run(
                        LocalCell::new(x - 1, y),
                        LocalCell::new(1, 0),
                        size.width,
                    )
                })
                .filter(|&x| x < size.width)
            {
                x = first;
                let end = (x + 1..size.width)
                    .find(|&x| !may_merge || !blocked.get(LocalCell::new(x, y)))
                    .unwrap_or(size.width);
                next.insert(
                    (x, end),
                    may_merge.then(|| open.remove(&(x, end))).flatten().unwrap_or(y),
                );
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
