//! Polygon obstacles in continuous space, and exact shortest paths around them on a visibility
//! graph.

mod bake;
mod bins;
mod closest;
mod clusters;
mod cursor;
mod graph;
mod obstacles;
mod point;
mod query;
mod ring;
mod search;
mod shadows;
mod shapes;
mod store;
mod table;
mod tree;

use std::collections::BTreeMap;
use std::sync::{Arc, OnceLock};

pub use bake::WallBake;
pub use cursor::Cursor;
use graph::Graph;
use point::Point;
pub use query::{WallPath, WallStatus};

use crate::{Error, Result};

/// A rectangular space with polygons as walls. A clone is a snapshot. Wall ids count up from 1 and
/// are never reused.
///
/// ```
/// let mut walls = fast_grid::Walls::default();
/// walls.set_bounds([0.0, 0.0, 100.0, 100.0])?;
/// walls.add(&fast_grid::Walls::rect_polygon([40.0, 0.0, 20.0, 50.0])?)?;
/// assert_eq!(walls.find_path([10.0, 10.0], [90.0, 10.0])?.length(), 120.0);
/// # Ok::<(), fast_grid::Error>(())
/// ```
#[derive(Clone, Default)]
pub struct Walls {
    bounds: [f32; 4],
    agent_radius: f32,
    rings: Arc<BTreeMap<i32, Arc<[Point]>>>,
    corners: usize,
    last_id: i32,
    /// The first query after an edit builds the graph.
    graph: Arc<OnceLock<Arc<Graph>>>,
}

impl std::fmt::Debug for Walls {
    fn fmt(&self, f: &mut std::fmt::Formatter) -> std::fmt::Result {
        f.debug_struct("Walls").field("count", &self.rings.len()).finish_non_exhaustive()
    }
}

fn corners_of([x, y, width, height]: [f32; 4]) -> Result<[Point; 2]> {
    if width < 0.0 || height < 0.0 {
        return Err(Error::NegativeRect([width, height]));
    }
    Point::checked([width / 2.0, height / 2.0])?;
    Ok([Point::checked([x, y])?, Point::checked([x + width, y + height])?])
}

fn check_radius(radius: f32) -> Result<f32> {
    let is_allowed = (0.0..=Walls::MAX_COORDINATE).contains(&radius);
    is_allowed.then_some(radius + 0.0).ok_or(Error::BadRadius(radius))
}

impl Walls {
    /// The farthest that any point may lie from the origin along an axis.
    pub const MAX_COORDINATE: f32 = 1e9;
    /// The most corners that all the walls can have together.
    pub const MAX_CORNERS: usize = 1 << 18;
    /// The most corners that one wall can have.
    pub const MAX_POLYGON: usize = 1 << 14;

    /// The space that paths stay within, as x, y, width and height.
    pub fn bounds(&self) -> [f32; 4] {
        self.bounds
    }

    /// Sets the bounds. Walls may extend beyond them.
    pub fn set_bounds(&mut self, bounds: [f32; 4]) -> Result<()> {
        corners_of(bounds).map(|_| self.edit().bounds = bounds)
    }

    /// The distance that paths keep from walls and from the edge of the bounds.
    pub fn agent_radius(&self) -> f32 {
        self.agent_radius
    }

    /// Sets the agent's radius, which must be 0 or more.
    pub fn set_agent_radius(&mut self, radius: f32) -> Result<()> {
        check_radius(radius).map(|radius| self.edit().agent_radius = radius)
    }

    /// Adds a simple polygon, in either winding order, and returns its id.
    pub fn add(&mut self, polygon: &[[f32; 2]]) -> Result<i64> {
        let id = self.last_id.checked_add(1).ok_or(Error::TooManyCorners(Self::MAX_CORNERS))?;
        self.put(id, polygon)?;
        self.last_id = id;
        Ok(id.into())
    }

    /// Replaces the polygon of a wall.
    pub fn set_polygon(&mut self, id: i64, polygon: &[[f32; 2]]) -> Result<()> {
        self.ring(id)?;
        self.put(id as i32, polygon)
    }

    /// Removes a wall.
    pub fn remove(&mut self, id: i64) -> Result<()> {
        self.corners -= self.ring(id)?.len();
        Arc::make_mut(&mut self.edit().rings).remove(&(id as i32));
        Ok(())
    }

    /// Removes every wall.
    pub fn clear(&mut self) {
        (self.edit().rings, self.corners) = (Arc::default(), 0);
    }

    /// The id of each wall, oldest first.
    pub fn ids(&self) -> impl ExactSizeIterator<Item = i64> {
        self.rings.keys().map(|&id| id.into())
    }

    /// The corners of a wall, clockwise on a screen.
    pub fn polygon(&self, id: i64) -> Result<Vec<[f32; 2]>> {
        Ok(self.ring(id)?.iter().map(|corner| corner.to_f32()).collect())
    }

    pub(crate) fn is_copy_of(&self, other: &Self) -> bool {
        Arc::ptr_eq(&self.graph, &other.graph)
    }

    /// The centre and radius of a circle around each wall that was added, moved or removed.
    /// Returns `None` if the bounds or the agent's radius changed.
    pub(crate) fn changes_since(&self, old: &Self) -> Option<Vec<([f32; 2], f64)>> {
        let margin = 1.1 * f64::from(self.agent_radius);
        let circle = |[min, max]: [Point; 2]| {
            (((min + max) * 0.5).to_f32(), min.distance(max) * 0.51 + margin)
        };
        let differing = [(self, old), (old, self)].into_iter().flat_map(|(own, other)| {
            own.rings.iter().filter(|&(id, ring)| other.rings.get(id) != Some(ring))
        });
        let boxes = differing.filter_map(|(_, ring)| point::extent(ring.iter().copied()));
        ((self.bounds, self.agent_radius) == (old.bounds, old.agent_radius))
            .then(|| boxes.map(circle).collect())
    }

    fn ring(&self, id: i64) -> Result<&[Point]> {
        let ring = i32::try_from(id).ok().and_then(|id| self.rings.get(&id));
        Ok(ring.ok_or(Error::NoSuchWall(id))?)
    }

    fn put(&mut self, id: i32, polygon: &[[f32; 2]]) -> Result<()> {
        let ring = ring::checked(polygon)?;
        let corners = self.corners - self.ring(id.into()).map_or(0, <[_]>::len) + ring.len();
        if corners > Self::MAX_CORNERS {
            return Err(Error::TooManyCorners(Self::MAX_CORNERS));
        }
        Arc::make_mut(&mut self.edit().rings).insert(id, ring.into());
        self.corners = corners;
        Ok(())
    }

    fn edit(&mut self) -> &mut Self {
        self.graph = Arc::default();
        self
    }

    #[inline]
    fn graph(&self) -> Result<&Arc<Graph>> {
        if let Some(graph) = self.graph.get() {
            return Ok(graph);
        }
        let ([min, max], radius) = (corners_of(self.bounds)?, f64::from(self.agent_radius));
        let inset = |corner: Point, by: f64| {
            Point::new(ring::outward(corner.x, by), ring::outward(corner.y, by))
        };
        let rings: Vec<_> =
            self.rings.values().flat_map(|ring| ring::grown(ring, radius)).collect();
        let graph = Graph::new(rings, [inset(min, radius), inset(max, -radius)])?;
        Ok(self.graph.get_or_init(|| graph.into()))
    }
}
