//! The cells on the straight line between two waypoints, which a unit enters one by one.

use super::Waypoint;
use super::footprint::Ground;
use crate::DiagonalMode;
use crate::geometry::{Direction, LocalPlace, Ray};
use crate::graph::AgentGraph;

/// A unit's progress through the cells of a leg. Each distance here is global, and is measured back
/// from the end of the leg.
#[derive(Clone)]
pub(super) struct Leg {
    pub length: f32,
    pub place: LocalPlace,
    /// The cell before `place`, and the distance at which the unit left it.
    pub previous: Option<(LocalPlace, f32)>,
    /// The next step, and the distance at which it crosses the border of `place`.
    pub border: Option<(Direction, f32)>,
    /// The length of the leg for each cell.
    pub pitch: f32,
    /// `None` if the leg is a single step.
    ray: Option<Ray>,
}

impl Leg {
    /// Returns `None` if an end is outside the map.
    pub fn new(ground: &Ground, ends: [&Waypoint; 2], length: f32) -> Option<Self> {
        let [from, to] = ends.map(|end| ground.point(end.location()));
        let (from, to) = (from?, to?);
        let (mut ray, lattice) =
            (ground.graph.ray([from, to]), ground.graph.lattice(to.place.floor));
        let pitch = length / (ray.span[0].abs().max(ray.span[1].abs()) as f32).max(1.0);
        let has_diagonals = ground.graph.map(to.place.floor).diagonal_mode() != DiagonalMode::Never;
        let is_step = |&step: &Direction| {
            lattice.beside(from.place.cell, step) == to.place.cell
                && (has_diagonals || !lattice.is_diagonal(step))
        };
        // A step that starts away from the centre may touch a third cell, which is not on the path.
        let (border, ray) = match lattice.directions.into_iter().find(is_step) {
            Some(step) => (Some((step, ray.last().map_or(1.0, |(_, share)| share))), None),
            None if from.place == to.place => (None, None),
            None => (ray.next(), Some(ray)),
        };
        let border = border.map(|(step, share)| (step, length * (1.0 - share as f32)));
        Some(Self { length, place: from.place, previous: None, border, pitch, ray })
    }

    /// The cell beyond the border.
    pub fn upcoming(&self, graph: &AgentGraph) -> Option<LocalPlace> {
        let lattice = graph.lattice(self.place.floor);
        let cell = lattice.beside(self.place.cell, self.border?.0);
        lattice.size.contains(cell).then(|| self.place.at(cell))
    }

    /// Enters the next cell, and returns it.
    pub fn cross(&mut self, graph: &AgentGraph) -> Option<LocalPlace> {
        let (next, (_, left)) = (self.upcoming(graph), self.border.take()?);
        self.previous = Some((std::mem::replace(&mut self.place, next?), left));
        let crossing = self.ray.as_mut().and_then(Iterator::next);
        self.border = crossing.map(|(step, share)| (step, self.length * (1.0 - share as f32)));
        next
    }

    /// If a step is blocked before the distance `until`, returns the distance at which to stop. That
    /// is half way through the last open cell.
    pub fn stop(&self, graph: &AgentGraph, until: f32) -> Option<f32> {
        let mut leg = self.clone();
        while let Some((step, border)) = leg.border {
            if !matches!(graph.step(leg.place, step), Ok(Some(_))) {
                return Some(
                    leg.previous.map_or(leg.length, |(_, entered)| entered.midpoint(border)),
                );
            } else if border < until {
                break;
            }
            leg.cross(graph);
        }
        None
    }
}
