//! A point that moves along a path.

use super::point::Point;
use crate::{Error, Result};

/// A point that moves along a line of waypoints.
///
/// ```
/// let mut cursor = fast_grid::Cursor::new([[0.0, 0.0], [10.0, 0.0]])?;
/// cursor.advance(4.0)?;
/// assert_eq!(cursor.position(), [4.0, 0.0]);
/// # Ok::<(), fast_grid::Error>(())
/// ```
#[derive(Clone, Debug, Default)]
pub struct Cursor {
    /// Each waypoint, with its distance along the line.
    points: Vec<(Point, f64)>,
    travelled: f64,
}

impl Cursor {
    /// Makes a cursor at the first point. A cursor with no points has already arrived.
    pub fn new(points: impl IntoIterator<Item = [f32; 2]>) -> Result<Self> {
        let mut cursor = Self::default();
        for point in points {
            let point = Point::checked(point)?;
            let so_far =
                cursor.points.last().map_or(0.0, |&(last, so_far)| so_far + last.distance(point));
            cursor.points.push((point, so_far));
        }
        Ok(cursor)
    }

    /// Moves forward by a distance of 0 or more, and stops at the end.
    pub fn advance(&mut self, distance: f64) -> Result<()> {
        if distance.is_nan() || distance < 0.0 {
            return Err(Error::BadDistance(distance));
        }
        self.travelled = (self.travelled + distance).min(self.length());
        Ok(())
    }

    fn length(&self) -> f64 {
        self.points.last().map_or(0.0, |&(_, length)| length)
    }

    /// The distance that is left. It is 0 at the end.
    pub fn remaining(&self) -> f64 {
        self.length() - self.travelled
    }

    /// The index of the waypoint that the cursor is moving towards, or of the last waypoint.
    pub fn next_index(&self) -> usize {
        self.points
            .partition_point(|&(_, along)| along <= self.travelled)
            .min(self.points.len().saturating_sub(1))
    }

    /// The current position.
    pub fn position(&self) -> [f32; 2] {
        let (next, along) = self.points.get(self.next_index()).copied().unwrap_or_default();
        (next - self.heading() * (along - self.travelled)).to_f32()
    }

    /// The direction of movement as a unit vector, or zero at the end.
    pub fn direction(&self) -> [f32; 2] {
        self.heading().to_f32()
    }

    fn heading(&self) -> Point {
        match self.points.get(..=self.next_index()) {
            Some(&[.., (last, _), (next, _)]) if self.remaining() > 0.0 => {
                (next - last) * (1.0 / last.distance(next))
            }
            _ => Point::default(),
        }
    }
}
