//! A point that moves along a path.

use super::point::Point;
use crate::{Error, Result};

/// A point that moves along a line of waypoints.
#[derive(Clone, Debug, Default)]
pub struct Cursor {
    /// Each with its distance along the line.
    points: Vec<(Point, f64)>,
    travelled: f64,
}

impl Cursor {
    /// At the first point. With none, it has arrived.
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

    /// Moves on by a distance from 0 up, and no further than the end.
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

    /// The distance that is left. It is 0 once it has arrived.
    pub fn remaining(&self) -> f64 {
        self.length() - self.travelled
    }

    /// The index of the waypoint that it is making for, or of the last.
    pub fn next_index(&self) -> usize {
        self.points
            .partition_point(|&(_, along)| along <= self.travelled)
            .min(self.points.len().saturating_sub(1))
    }

    /// Where it is.
    pub fn position(&self) -> [f32; 2] {
        let (next, along) = self.points.get(self.next_index()).copied().unwrap_or_default();
        (next - self.heading() * (along - self.travelled)).narrow()
    }

    /// The unit vector along which it is going, or zero once it has arrived.
    pub fn direction(&self) -> [f32; 2] {
        self.heading().narrow()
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
