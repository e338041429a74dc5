//! Emits a follower's signals.

use fast_grid::follow::WalkEvent;
use godot::prelude::*;
use parking_lot::MutexGuard;

use super::{FastGridFollower, FollowerClass, FollowerState, Point};
use crate::classes::follower_3d::FastGridFollower3D;
use crate::support::cells::CellId;

impl FollowerState {
    /// Emits the pending signals for a parent that is at `at`. If a handler sets a new target, those
    /// about the old one are dropped.
    pub(super) fn emit_pending(&self, at: Point) {
        let Some(mut node) = self.node.get() else { return };
        let mut inner = self.inner.lock();
        let (mut events, restarts) = (std::mem::take(&mut inner.walker.events), inner.restarts);
        inner.is_emitting = true;
        for event in events.drain(..) {
            let holds = match event {
                WalkEvent::LinkReached(..) if inner.restarts != restarts => {
                    inner.walker.is_at_link()
                }
                _ => inner.restarts == restarts || event.outlasts_target(),
            };
            if holds && node.is_instance_valid() {
                let points = match event {
                    WalkEvent::WaypointReached(_, end) => [inner.ground_point(end, at); 2],
                    WalkEvent::LinkReached(_, ends) => ends.map(|end| inner.ground_point(end, at)),
                    _ => [at; 2],
                };
                MutexGuard::unlocked(&mut inner, || self.emit(&mut node, event, points));
            }
        }
        if inner.walker.events.is_empty() {
            inner.walker.events = events;
        }
        inner.is_emitting = false;
    }

    fn emit(&self, node: &mut Gd<Node>, event: WalkEvent, points: [Point; 2]) {
        let point = |index: usize| match self.is_3d {
            true => FastGridFollower3D::vector(points[index]).to_variant(),
            false => FastGridFollower::vector(points[index]).to_variant(),
        };
        let details = |fields: &[(&str, Variant)]| {
            let mut details = VarDictionary::new();
            fields.iter().for_each(|(key, value)| details.set(*key, value));
            Some(details.to_variant())
        };
        let (signal, argument) = match event {
            WalkEvent::PathChanged => ("path_changed", None),
            // This signal is frequent, so its dictionary is only built if something listens.
            WalkEvent::WaypointReached(..)
                if node.get_signal_connection_list("waypoint_reached").is_empty() =>
            {
                return;
            }
            WalkEvent::WaypointReached(index, end) => (
                "waypoint_reached",
                details(&[
                    ("position", point(0)),
                    ("index", (index as i64).to_variant()),
                    ("floor", end.floor.to_variant()),
                ]),
            ),
            WalkEvent::LinkReached(id, [entry, exit]) => (
                "link_reached",
                details(&[
                    ("position", point(0)),
                    ("link_entry_position", point(0)),
                    ("link_exit_position", point(1)),
                    ("link_entry_floor", entry.floor.to_variant()),
                    ("link_exit_floor", exit.floor.to_variant()),
                    ("id", id.to_variant()),
                ]),
            ),
            WalkEvent::CellEntered(place) if self.is_3d => {
                ("cell_entered", Some(Vector3i::of(place).to_variant()))
            }
            WalkEvent::CellEntered(place) => {
                ("cell_entered", Some(Vector2i::of(place).to_variant()))
            }
            WalkEvent::FloorChanged(floor) => ("floor_changed", Some(floor.to_variant())),
            WalkEvent::TargetReached => ("target_reached", None),
            WalkEvent::Finished => ("navigation_finished", None),
        };
        node.emit_signal(signal, argument.as_slice());
    }
}
