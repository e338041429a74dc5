//! Draws the units of a traffic or a crowd. There may be thousands, so each colour is one batch.

use std::f64::consts::TAU;

use fast_grid::Layout;
use fast_grid::crowd::{self, Crowd};
use fast_grid::traffic::{self, Traffic};
use godot::prelude::*;

use super::colours::*;
use super::overlay::Overlay;
use crate::support::real::VectorConv;

/// What is drawn of one unit, in the map's positions.
#[derive(Clone, PartialEq)]
pub struct Marker {
    position: [f32; 2],
    radius: f32,
    /// The offset that a unit is moving by. Only its direction is drawn.
    heading: [f32; 2],
    goal: Option<[f32; 2]>,
    state: State,
}

#[derive(Clone, Copy, PartialEq)]
enum State {
    Moving,
    Resting,
    Waiting,
    Blocked,
    Fixed,
}

const COLOURS: [(State, Color); 5] = [
    (State::Resting, START),
    (State::Fixed, TEXT),
    (State::Moving, UNIT),
    (State::Waiting, PATH),
    (State::Blocked, GOAL),
];

pub fn of_crowd(crowd: &Crowd) -> Vec<Marker> {
    let marker = |crowd::UnitView { position, radius, velocity, target, status, .. }| {
        let state = match status {
            crowd::UnitStatus::Moving => State::Moving,
            crowd::UnitStatus::Idle | crowd::UnitStatus::Arrived => State::Resting,
            crowd::UnitStatus::Waiting => State::Waiting,
            crowd::UnitStatus::Unreachable => State::Blocked,
            crowd::UnitStatus::Holding => State::Fixed,
        };
        let goal = target.filter(|_| state != State::Resting);
        Marker { position, radius, heading: velocity, goal, state }
    };
    crowd.units().map(marker).collect()
}

pub fn of_traffic(traffic: &Traffic, layout: Layout) -> Vec<Marker> {
    let radius = 0.35 * layout.cell_size[0].abs().min(layout.cell_size[1].abs());
    let marker = |unit: traffic::UnitView| {
        let [from, position] = [unit.previous_cell, unit.cell].map(|cell| layout.centre_of(cell));
        let state = match unit.status {
            _ if unit.is_pinned => State::Fixed,
            traffic::UnitStatus::Moving => State::Moving,
            traffic::UnitStatus::Arrived => State::Resting,
            traffic::UnitStatus::Waiting => State::Waiting,
            traffic::UnitStatus::Unreachable | traffic::UnitStatus::Stuck => State::Blocked,
        };
        let goal = (state != State::Resting).then(|| layout.centre_of(unit.goal));
        Marker { position, radius, heading: [0, 1].map(|at| position[at] - from[at]), goal, state }
    };
    traffic.units().map(marker).collect()
}

impl Overlay<'_> {
    /// Draws a ring for each unit, with a line from its centre in the direction of its movement.
    pub fn units(&mut self) {
        let (content, to_screen) = (self.content, self.view.to_screen);
        let scale = to_screen.a.length().min(to_screen.b.length());
        let ring: [Vector2; 13] =
            std::array::from_fn(|at| Vector2::from_angle(real::from_f64(TAU * at as f64 / 12.0)));
        for (state, colour) in COLOURS {
            let (mut shapes, mut goals) = (Vec::new(), Vec::new());
            for unit in content.units.iter().filter(|unit| unit.state == state) {
                let centre = self.on_screen(unit.position);
                let radius = (real::from_f32(unit.radius) * scale).max(1.0);
                if let Some(goal) = unit.goal.filter(|_| content.switches.show_goals) {
                    goals.extend([centre, self.on_screen(goal)]);
                }
                if !self.view.screen.grow(radius).contains_point(centre) {
                    continue;
                } else if radius < 2.5 {
                    shapes.extend([centre - ring[0] * radius, centre + ring[0] * radius]);
                    continue;
                }
                let sides = ring.windows(2).flatten();
                shapes.extend(sides.map(|&corner| centre + corner * radius));
                let heading = to_screen.basis_xform(Vector2::from_f32(unit.heading));
                shapes.extend([centre, centre + heading.normalized_or_zero() * radius]);
            }
            self.lines(&goals, colour.with_alpha(0.3), -1.0);
            self.lines(&shapes, colour, 2.0);
        }
    }
}
