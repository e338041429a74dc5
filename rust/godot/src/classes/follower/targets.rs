//! The ways to tell a follower where to go: positions, a node to chase and a path to follow.

use std::sync::Arc;

use fast_grid::follow::Location;
use fast_grid::{Agent, Walls};
use godot::prelude::*;
use smallvec::SmallVec;

use super::source::Source;
use super::step::Call;
use super::{Body, FollowerClass, FollowerState, Inner, Point, This};
use crate::classes::path::{FastGridPath, FastGridWorldPath};
use crate::ffi::{Api, GetState, Usage};
use crate::support::error::{Error, Result};
use crate::support::node::property;

const MAX_TARGETS: usize = 4096;

pub(super) fn register<C: FollowerClass>(api: &Api<C>) {
    let unstored = api.with_usage(Usage::NONE);
    let set = |this: &This, target: C::Vector| this.set_targets(&[C::point(target)]);
    let get = |this: &This| C::vector(this.inner.lock().target().unwrap_or_default());
    property!(unstored, target_position, set, get);

    let set = |this: &This, targets: PackedArray<C::Vector>| {
        if targets.len() > MAX_TARGETS {
            return Err(Error::TooManyValues { given: targets.len(), most: MAX_TARGETS });
        }
        this.set_targets(&targets.as_slice().iter().map(|&at| C::point(at)).collect::<Vec<_>>())
    };
    let get = |this: &This| this.inner.lock().targets().map(C::vector).collect::<PackedArray<_>>();
    property!(unstored, target_positions, set, get);

    let set = |this: &This, node: Option<Gd<C::Parent>>| this.chase(C::body(node.as_ref()));
    let get = |this: &This| this.settings().target_node.node()?.try_cast::<C::Parent>().ok();
    property!(api, target_node, set, get);

    api.method("follow_path(path)", This::follow_path);
    api.method("stop()", This::stop);
}

impl Point {
    fn is_in_range(self) -> bool {
        let [x, y] = self.position;
        [x, y, self.height].iter().all(|part| part.abs() <= Walls::MAX_COORDINATE)
    }
}

impl Inner {
    fn targets(&self) -> impl Iterator<Item = Point> {
        let moved = self.walker.targets().map(|target| target.position);
        moved.zip(&self.targets).map(|(position, &point)| Point { position, ..point })
    }

    /// The target that the path leads to.
    pub(super) fn target(&self) -> Option<Point> {
        self.targets().nth(self.walker.target_index())
    }

    /// Gives the walker the targets, each with its floor.
    pub(super) fn send_targets(&mut self) {
        let locate = |&point| self.locate(point, self.settings.target_floor);
        let targets: SmallVec<[Location; 1]> = self.targets.iter().map(locate).collect();
        self.walker.set_targets(&targets);
    }

    /// Ends the use of a field, a given path or a node, before another target is set.
    fn drop_other_goals(&mut self) {
        self.settings.target_node = Body::default();
        if self.settings.field.take().is_some() || self.settings.given.is_some() {
            self.forget_source();
        }
        // Choosing the source again reports it if there is none.
        self.is_resolved &= self.walker.has_target();
    }

    /// Moves the target to the node that the follower chases.
    #[inline]
    pub(super) fn watch_target_node(&mut self, at: Point) {
        let node = self.settings.target_node;
        if !node.is_set() || matches!(self.source, Source::Field(_)) {
            return;
        }
        // A `Node3D` has no global position outside the tree.
        let is_placed =
            matches!(node, Body::Flat(_)) || node.node().is_some_and(|node| node.is_inside_tree());
        if let Some(point) = is_placed.then(|| node.point()).flatten()
            && point.is_in_range()
            && self.targets().next() != Some(point)
        {
            self.targets = [point].into();
            self.walker.chase(self.locate(point, self.settings.target_floor), at.position);
        }
        self.walker.chase_if_displaced(at.position);
    }

    /// Hands a path that was passed to `follow_path` to the walker.
    pub(super) fn take_given_path(&mut self, at: Point) -> fast_grid::Result<()> {
        let (Some(path), Source::Cells(cells, state)) = (self.given_path.take(), &self.source)
        else {
            return Ok(());
        };
        let agent = self.walker.follow_path(&path, &cells.world(), at.position)?;
        state.agent.edit(|own: &mut Agent| *own = agent);
        self.seen_versions = self.source.versions();
        if let Some(end) = self.walker.targets().next() {
            self.settings.target_floor = end.floor;
            self.targets = [self.ground_point(end, at)].into();
        }
        Ok(())
    }
}

impl FollowerState {
    fn set_targets(&self, targets: &[Point]) -> Result<()> {
        if let Some(bad) = targets.iter().find(|target| !target.is_in_range()) {
            let is_level = Point { height: 0.0, ..*bad }.is_in_range();
            let point = if is_level { [bad.position[0], bad.height] } else { bad.position };
            return Err(fast_grid::Error::BadPoint(point).into());
        } else if targets.is_empty() {
            self.stop();
            return Ok(());
        }
        let set = |inner: &mut Inner| {
            inner.drop_other_goals();
            inner.targets = targets.into();
            inner.send_targets();
        };
        let mut inner = self.inner.lock();
        if inner.settings.field.is_some() {
            drop(inner);
            self.restart(set);
        } else if inner.walker.is_moving && inner.targets().eq(targets.iter().copied()) {
            // Many scripts set the target in every frame, whether or not it has moved.
            inner.settings.target_node = Body::default();
        } else {
            let is_first = !inner.walker.has_target();
            set(&mut inner);
            inner.restarts += 1;
            drop(inner);
            if is_first {
                self.check_parent();
            }
        }
        Ok(())
    }

    pub(super) fn set_target_floor(&self, floor: i32) {
        self.restart_if(|inner| {
            let is_new = std::mem::replace(&mut inner.settings.target_floor, floor) != floor;
            let is_used = is_new && inner.walker.has_target();
            if is_used {
                inner.targets = inner.targets().collect();
                inner.send_targets();
            }
            is_used
        });
    }

    fn restart_if(&self, change: impl FnOnce(&mut Inner) -> bool) {
        let mut inner = self.inner.lock();
        inner.restarts += u64::from(change(&mut inner));
    }

    fn chase(&self, node: Body) {
        let old = self.settings().target_node;
        if !node.is_set() && old.is_set() {
            self.stop();
        } else if node.node() != old.node() {
            self.restart(|inner| {
                inner.drop_other_goals();
                inner.targets.clear();
                inner.settings.target_node = node;
            });
        }
    }

    fn follow_path(&self, path: Option<Gd<RefCounted>>) -> Result<()> {
        let (name, expected) = ("path", "a FastGridPath or a FastGridWorldPath");
        let object = path.ok_or(Error::Null { name, expected })?;
        let state = (object.clone().try_cast::<FastGridPath>().map(|path| path.state()))
            .or_else(|object| object.try_cast::<FastGridWorldPath>().map(|path| path.state()))
            .map_err(|object| Error::wrong_class(name, &object, expected))?;
        let Some(cells) = state.source.clone().filter(|_| state.path.goal().is_some()) else {
            let problem = "the path has no cells; check it with is_found() or is_partial() first";
            return Err(Error::Other(problem.into()));
        };
        self.restart(|inner| {
            inner.clear_goals();
            inner.settings.given = Some((cells, Arc::default()));
            inner.given_path = Some(state.path.clone());
        });
        self.step(self.inner.lock(), Call::Prepare, |_, _| ());
        Ok(())
    }

    pub(super) fn stop(&self) {
        self.restart(|inner| {
            inner.walker.leave_link();
            inner.clear_goals();
        });
    }
}

impl Inner {
    fn clear_goals(&mut self) {
        (self.settings.field, self.settings.target_node) = (None, Body::default());
        self.targets.clear();
        self.walker.clear_targets();
        self.forget_source();
    }
}
