//! The methods that move a follower or ask about its path.

use godot::prelude::*;

use super::step::Call;
use super::{FollowerClass, FollowerState, Inner, Point, This};
use crate::ffi::Api;
use crate::support::error::{Error, Result};
use crate::support::node::check_amount;

pub(super) fn register<C: FollowerClass>(api: &Api<C>) {
    api.method("advance(delta)", |this: &This, delta| {
        check_amount("delta", delta).map(|delta| {
            this.query(Call::Advance(delta), |_, _| ());
            this.advance_in_crowd(delta);
        })
    });
    api.method_with("finish_link(walk)", This::finish_link, &[false.to_variant()]);

    api.method("get_next_path_position()", |this: &This| {
        C::vector(this.query(Call::Steer { is_tick: false }, |inner, at| {
            let aim = inner.walker.aim(at.position);
            let is_here = aim.position == at.position && aim.floor == inner.walker.floor;
            if is_here { at } else { inner.ground_point(aim, at) }
        }))
    });
    api.method("get_next_velocity(delta)", |this: &This, delta| -> Result<C::Vector> {
        let delta = check_amount("delta", delta)? as f32;
        let velocity = |inner: &Inner, at: Point| inner.walker.velocity(at.position, delta);
        let position = this.query(Call::Steer { is_tick: true }, velocity);
        let position = this.velocity_in_crowd(delta).unwrap_or(position);
        Ok(C::vector(Point { position, height: 0.0 }))
    });
    api.method("is_navigation_finished()", |this: &This| {
        this.query(Call::Status, |inner, _| !inner.walker.is_moving)
    });
    api.method("is_target_reached()", |this: &This| {
        this.query(Call::Status, |inner, _| inner.walker.is_target_reached)
    });
    api.method("is_waiting_for_path()", |this: &This| {
        this.query(Call::Prepare, |inner, _| inner.turn.is_waiting && !inner.walker.has_good_path())
    });
    api.getter("is_waiting_at_link()", |this: &This| this.inner.lock().walker.is_waiting_at_link());
    api.method("distance_to_target()", |this: &This| {
        let (at, target) = this.query(Call::Status, |inner, at| (at, inner.target()));
        target.map_or(0.0, |target| {
            let [x, y] = [0, 1].map(|axis| target.position[axis] - at.position[axis]);
            let rise = target.height - at.height;
            f64::from((x * x + y * y + rise * rise).sqrt())
        })
    });

    api.method("is_target_reachable()", |this: &This| {
        this.query(Call::Path, |inner, _| inner.walker.plan.reaches_target)
    });
    api.method("get_target_index()", |this: &This| {
        this.query(Call::Path, |inner, _| match inner.walker.has_target() {
            true => inner.walker.target_index() as i64,
            false => -1,
        })
    });
    api.method("get_final_position()", |this: &This| {
        C::vector(this.query(Call::Path, |inner, at| {
            let end = inner.walker.location(inner.walker.plan.waypoints.len().wrapping_sub(1));
            end.map_or(at, |end| inner.ground_point(end, at))
        }))
    });
    api.method("get_current_navigation_path()", |this: &This| {
        this.query(Call::Path, |inner, at| {
            let waypoints = (0..).map_while(|index| inner.walker.location(index));
            waypoints
                .map(|point| C::vector(inner.ground_point(point, at)))
                .collect::<PackedArray<_>>()
        })
    });
    api.method("get_current_navigation_path_floors()", |this: &This| {
        this.query(Call::Path, |inner, _| {
            let waypoints = inner.walker.plan.waypoints.iter();
            waypoints.map(|waypoint| waypoint.floor).collect::<PackedInt32Array>()
        })
    });
    api.method("get_current_navigation_path_index()", |this: &This| {
        this.query(Call::Path, |Inner { walker, .. }, _| {
            walker.plan.next.min(walker.plan.waypoints.len().saturating_sub(1)) as i64
        })
    });
}

impl FollowerState {
    fn query<R>(&self, call: Call, read: impl FnOnce(&Inner, Point) -> R) -> R {
        self.step(self.inner.lock(), call, read)
    }

    fn finish_link(&self, walks: bool) -> Result<()> {
        let mut inner = self.inner.lock();
        if !inner.walker.is_waiting_at_link() {
            let problem = "the follower is not waiting at a link; set link_mode to LINK_MODE_WAIT, \
                           and call this once after each link_reached";
            return Err(Error::Other(problem.into()));
        }
        let parent = inner.parent;
        let at = parent.point().unwrap_or_default();
        let to = inner.travel(at, |walker| {
            walker.finish_link(walks).map_or(at.position, |exit| exit.position)
        });
        let must_move = !walks && inner.settings.move_parent;
        drop(inner);
        if must_move {
            parent.move_to(to);
        }
        Ok(())
    }
}
