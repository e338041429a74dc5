//! Emits a follower's signals.

use fast_grid::follow::WalkEvent;
use godot::prelude::*;
use parking_lot::MutexGuard;

use super::FollowerState;

impl FollowerState {
    /// Emits the pending signals. If a handler sets a new target, the rest are dropped.
    pub(super) fn emit_pending(&self) {
        let Some(mut node) = self.node.get() else { return };
        let mut inner = self.inner.lock();
        let (events, restarts) = (std::mem::take(&mut inner.walker.events), inner.restarts);
        inner.is_emitting = true;
        for event in events {
            if inner.restarts == restarts && node.is_instance_valid() {
                MutexGuard::unlocked(&mut inner, || emit(&mut node, event));
            }
        }
        inner.is_emitting = false;
    }
}

fn emit(node: &mut Gd<Node>, event: WalkEvent) {
    let point = |position| Vector2::from_array(position).to_variant();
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
        WalkEvent::WaypointReached(index, position) => (
            "waypoint_reached",
            details(&[("position", point(position)), ("index", (index as i64).to_variant())]),
        ),
        WalkEvent::LinkReached(id, [entry, exit]) => (
            "link_reached",
            details(&[
                ("position", point(entry)),
                ("link_entry_position", point(entry)),
                ("link_exit_position", point(exit)),
                ("id", id.to_variant()),
            ]),
        ),
        WalkEvent::TargetReached => ("target_reached", None),
        WalkEvent::Finished => ("navigation_finished", None),
    };
    node.emit_signal(signal, argument.as_slice());
}
