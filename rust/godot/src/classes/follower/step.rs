//! One step of a follower: it looks at its parent, its target and its source, plans if it may, and
//! moves its parent.

use fast_grid::follow::Effort;
use parking_lot::MutexGuard;

use super::{Callback, FastGridFollower, FollowerState, Inner, Point};
use crate::classes::follower_3d::FastGridFollower3D;
use crate::ffi::report;

/// What a step is for.
#[derive(Clone, Copy, PartialEq)]
pub(super) enum Call {
    /// Nothing is planned, moved or emitted.
    Prepare,
    /// The follower's turn to plan has come. Its signals wait for its next step.
    Plan(Effort),
    /// The ticker moves the parent for this many seconds. If the follower needs a plan and
    /// `may_wait` is set, it only joins the queue.
    Tick {
        delta: f64,
        may_wait: bool,
    },
    Advance(f64),
    /// A script asks which way to move. It does so once in each tick if `is_tick` is set.
    Steer {
        is_tick: bool,
    },
    /// A script asks how the follower is getting on.
    Status,
    /// A script asks about the whole path, which cannot wait.
    Path,
}

impl FollowerState {
    /// Returns the length of the current frame in seconds, for one kind of process callback.
    pub(super) fn frame_time(&self, callback: Callback) -> Option<f64> {
        self.node.get().map(|node| match callback {
            Callback::Idle => node.get_process_delta_time(),
            _ => node.get_physics_process_delta_time(),
        })
    }

    /// Moves the parent for one frame. The first follower that needs `delta` fills it in. Returns
    /// true if the follower has joined the queue instead.
    #[inline]
    pub(super) fn tick(&self, callback: Callback, delta: &mut Option<f64>, may_wait: bool) -> bool {
        #[cfg(debug_assertions)]
        assert!(!std::mem::take(&mut self.inner.lock().must_panic), "a test asked for this panic");
        let inner = self.inner.lock();
        let is_due = inner.settings.callback == callback
            && inner.settings.move_parent
            && inner.parent.is_set()
            && !(inner.is_resolved && inner.is_idle());
        // Reading the waypoint now lets its cache miss overlap with those of the engine's nodes.
        std::hint::black_box(inner.walker.next_waypoint());
        if !(is_due && self.node.can_process()) {
            return false;
        } else if may_wait && inner.turn.is_in_queue(callback) {
            return true;
        } else if delta.is_none() {
            *delta = self.frame_time(callback);
        }
        let call = Call::Tick { delta: delta.unwrap_or(0.0), may_wait };
        self.step(inner, call, |inner, _| may_wait && inner.turn.is_waiting)
    }

    /// Takes a step, and then calls `read`, which also gets the parent's position. The lock is
    /// released before the parent moves and before any signal is emitted.
    #[inline]
    pub(super) fn step<R>(
        &self,
        mut inner: MutexGuard<Inner>,
        call: Call,
        read: impl FnOnce(&Inner, Point) -> R,
    ) -> R {
        let (parent, at, to, outcome) = self.work(&mut inner, call);
        let answer = read(&inner, at);
        // Signals that are caused by a handler's own calls wait until the next step.
        let must_emit = !inner.walker.events.is_empty()
            && !inner.is_emitting
            && parent.is_set()
            && !matches!(call, Call::Prepare | Call::Plan(_));
        drop(inner);
        match outcome {
            Ok(()) => {}
            Err(error) if self.is_3d => report::<FastGridFollower3D, _>("target_position", &error),
            Err(error) => report::<FastGridFollower, _>("target_position", &error),
        }
        if to != at {
            parent.move_to(to);
        }
        if must_emit {
            self.emit_pending(to);
        }
        answer
    }

    /// Returns the parent, where it is and where it must go.
    fn work(
        &self,
        inner: &mut MutexGuard<Inner>,
        call: Call,
    ) -> (super::Body, Point, Point, fast_grid::Result<()>) {
        if !inner.is_resolved {
            MutexGuard::unlocked(inner, || self.resolve_source());
        }
        if let Some(ticker) = inner.count_call(call) {
            let callback = inner.settings.callback;
            MutexGuard::unlocked(inner, || ticker.queue(callback).restart(true));
        }
        let (parent, inner) = (inner.parent, &mut **inner);
        let Some(at) = parent.point() else {
            inner.turn.is_waiting = false;
            return (parent, Point::default(), Point::default(), Ok(()));
        };
        if let Some(transform) = inner.source_node.global_transform() {
            inner.walker.transform.flat = transform;
        }
        inner.watch_height(at);
        let is_path_due = inner.given_path.is_some() && !inner.walker.is_on_link();
        let mut outcome = if is_path_due { inner.take_given_path(at) } else { Ok(()) };
        inner.watch_target_node(at);
        let delta = match call {
            Call::Tick { delta, .. } | Call::Advance(delta) => Some(delta),
            _ => None,
        };
        let is_in_crowd = inner.is_in_crowd();
        let moves_itself = delta.is_none() && !inner.settings.move_parent && !is_in_crowd;
        if moves_itself {
            inner.walker.pass_overshot(at.position);
        }
        outcome = outcome.and(inner.plan_if_needed(at, call, self.is_3d));
        let to = match (delta, call) {
            _ if is_in_crowd => at,
            (_, Call::Tick { may_wait: true, .. }) if inner.turn.is_waiting => at,
            (Some(delta), _) => inner.travel(at, |walker| walker.walk(at.position, delta)),
            (_, Call::Prepare | Call::Plan(_)) => at,
            (None, _) => {
                if moves_itself {
                    if matches!(call, Call::Steer { .. }) {
                        inner.walker.note_request(at.position);
                    }
                    inner.walker.catch_up(at.position, 0.0);
                }
                at
            }
        };
        (parent, at, to, outcome)
    }
}
