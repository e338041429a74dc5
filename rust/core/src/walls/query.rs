//! The public queries of [`Walls`].

use smallvec::{SmallVec, smallvec};

use super::Walls;
use super::point::{Point, side};
use super::search::search;
use crate::Result;
use crate::runtime::in_parallel;

/// How a query among walls ended.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub enum WallStatus {
    /// There is a path.
    Found,
    /// The start is out of the bounds, or within the agent's radius of their edge.
    StartOutside,
    /// The goal is out of the bounds, or within the agent's radius of their edge.
    GoalOutside,
    /// The start is in a wall, or within the agent's radius of one.
    StartSolid,
    /// The goal is in a wall, or within the agent's radius of one.
    GoalSolid,
    /// Walls separate the start from the goal.
    Unreachable,
}

/// A shortest path among walls, or the reason why there is none.
#[derive(Clone, Debug, PartialEq)]
pub struct WallPath {
    status: WallStatus,
    points: SmallVec<[Point; 8]>,
}

impl WallPath {
    /// How the query ended.
    pub fn status(&self) -> WallStatus {
        self.status
    }

    /// The start, each corner at which the path turns, and the goal. Equal ends give one point.
    pub fn points(&self) -> impl ExactSizeIterator<Item = [f32; 2]> {
        self.points.iter().map(|point| point.to_f32())
    }

    /// The length of the path. It is infinite when there is no path.
    pub fn length(&self) -> f64 {
        let legs = self.points.windows(2).map(|leg| leg[0].distance(leg[1]));
        legs.fold(if self.points.is_empty() { f64::INFINITY } else { 0.0 }, |sum, leg| sum + leg)
    }
}

impl Walls {
    /// Finds the shortest path. It may touch walls, but never passes between two that touch.
    pub fn find_path(&self, from: [f32; 2], to: [f32; 2]) -> Result<WallPath> {
        let (given, graph) = ([Point::checked(from)?, Point::checked(to)?], self.graph()?);
        let (obstacles, mut corners): (_, SmallVec<[Point; 8]>) =
            (&graph.obstacles, smallvec![given[0]]);
        // Rounding often puts a unit that walks along a slanted edge just inside the wall.
        let free =
            |end| if obstacles.is_open(end) { Some(end) } else { obstacles.free_beside(end, 0.01) };
        let mut find_corners = |ends| match graph.table() {
            Some(table) => table.find_path(graph, ends, &mut corners),
            None => search(graph, ends, &mut corners),
        };
        let status = match (free(given[0]), free(given[1])) {
            _ if !obstacles.contains(given[0]) => WallStatus::StartOutside,
            _ if !obstacles.contains(given[1]) => WallStatus::GoalOutside,
            (None, _) => WallStatus::StartSolid,
            (_, None) => WallStatus::GoalSolid,
            (Some(start), Some(goal))
                if obstacles.is_clear(start, goal) || find_corners([start, goal]) =>
            {
                WallStatus::Found
            }
            _ => WallStatus::Unreachable,
        };
        let mut points = SmallVec::<[Point; 8]>::new();
        for point in corners.into_iter().chain([given[1]]).filter(|_| status == WallStatus::Found) {
            match points[..] {
                [.., last] if last == point => {}
                [.., before, ref mut last] if side(before, *last, point) == 0 => *last = point,
                _ => points.push(point),
            }
        }
        Ok(WallPath { status, points })
    }

    /// Finds the path of each trip on all cores, and passes the paths to `take` in order. If any
    /// point is invalid, `take` is never called.
    pub fn find_paths(
        &self,
        trips: Vec<[[f32; 2]; 2]>,
        mut take: impl FnMut(&WallPath),
    ) -> Result<()> {
        trips.as_flattened().iter().try_for_each(|&end| Point::checked(end).map(drop))?;
        self.graph()?;
        let (walls, count) = (self.clone(), trips.len());
        let find = move |index: usize| walls.find_path(trips[index][0], trips[index][1]);
        in_parallel(count, find, |path| path.iter().for_each(&mut take));
        Ok(())
    }

    /// Whether the agent can stand on a point.
    pub fn is_open(&self, point: [f32; 2]) -> Result<bool> {
        Ok(self.graph()?.obstacles.is_open(Point::checked(point)?))
    }

    /// Whether the shortest path is a straight line.
    pub fn has_line_of_sight(&self, from: [f32; 2], to: [f32; 2]) -> Result<bool> {
        let (from, to, obstacles) =
            (Point::checked(from)?, Point::checked(to)?, &self.graph()?.obstacles);
        Ok(obstacles.is_open(from) && obstacles.is_open(to) && obstacles.is_clear(from, to))
    }

    /// The point where the agent can stand that is closest to this one, if there is any.
    pub fn closest_open_point(&self, point: [f32; 2]) -> Result<Option<[f32; 2]>> {
        Ok(self.graph()?.obstacles.closest_free(Point::checked(point)?).map(Point::to_f32))
    }

    /// The nodes of the visibility graph, which are the convex corners.
    pub fn nodes(&self) -> Result<impl ExactSizeIterator<Item = [f32; 2]>> {
        Ok(self.graph()?.nodes.iter().map(|node| node.at.to_f32()))
    }

    /// The pairs of nodes, by index, between which a shortest path could run.
    pub fn arcs(&self) -> Result<impl Iterator<Item = [usize; 2]>> {
        let graph = self.graph()?;
        let from = |node| {
            graph.visibility(node as u32).arcs.iter().map(move |arc| [node, arc.to as usize])
        };
        Ok((0..graph.nodes.len()).flat_map(from).filter(|[from, to]| from < to))
    }
}
