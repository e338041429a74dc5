//! What a follower finds its way on, and when that calls for a new plan.

use std::sync::Arc;

use fast_grid::follow::{PathSource, Position, Transform};
use fast_grid::schedule::{Job, SharedJob};
use fast_grid::{Agent, Field, Walls};
use godot::prelude::*;

use super::Inner;
use crate::classes::agent::AgentState;
use crate::classes::walls::WallsState;
use crate::ffi::timing;
use crate::support::cells::CellSource;
use crate::support::node::inverse;
use crate::support::shared::SharedCells;

#[derive(Default)]
pub enum Source {
    #[default]
    Nothing,
    Map(SharedCells, Arc<AgentState>),
    Walls(Arc<WallsState>),
    Field(SharedJob<Field>, Arc<dyn CellSource>),
}

/// The global transform of the node whose coordinates the source uses.
pub struct SourceTransform(pub Transform2D);

impl Default for SourceTransform {
    fn default() -> Self {
        Self(Transform2D::IDENTITY)
    }
}

impl Transform for SourceTransform {
    #[inline]
    fn to_global(&self, position: Position) -> Position {
        (self.0 * Vector2::from_array(position)).to_array()
    }

    fn to_local(&self, position: Position) -> Position {
        (inverse(self.0) * Vector2::from_array(position)).to_array()
    }
}

impl Inner {
    /// Returns the versions of the source and of the agent, or `None` if the follower has nothing
    /// to do wherever it is.
    #[inline]
    fn versions(&self) -> Option<[u64; 2]> {
        match &self.source {
            Source::Field(_, cells) => Some([cells.version(), 0]),
            _ if self.walker.target.is_none() => None,
            _ if self.walker.is_target_reached && self.walker.events.is_empty() => None,
            Source::Map(cells, state) => Some([cells.edits(), state.agent.edits()]),
            Source::Walls(state) => Some([state.walls.edits(), 0]),
            Source::Nothing => None,
        }
    }

    #[inline]
    pub(super) fn is_idle(&self) -> bool {
        self.walker.events.is_empty() && self.versions().is_none()
    }

    /// Checks the plan again if the source or the agent has been edited, or if the parent has been
    /// moved off the path.
    #[inline]
    pub(super) fn update_plan(&mut self, at: Position) -> fast_grid::Result<()> {
        let Some(versions) = self.versions() else { return Ok(()) };
        let may_keep = self.planned_versions.is_some_and(|planned| planned[1] == versions[1])
            && self.walker.is_on_path(at);
        if may_keep && self.planned_versions == Some(versions) {
            return Ok(());
        }
        self.replan(at, versions, may_keep)
    }

    #[inline(never)]
    fn replan(
        &mut self,
        at: Position,
        versions: [u64; 2],
        may_keep: bool,
    ) -> fast_grid::Result<()> {
        let Self { source, walker, diffs: Some(diffs), planned_versions, .. } = self else {
            return Ok(());
        };
        let (_timer, mut is_ready) = (timing::time(0), true);
        let mut replan = |source: fast_grid::Result<Option<PathSource>>| {
            walker.replan(source, at, may_keep.then_some(&**diffs))
        };
        let outcome = match source {
            Source::Nothing => Ok(false),
            Source::Map(cells, state) => {
                let agent = state.agent.read(Agent::clone);
                let outcome = replan(Ok(Some(PathSource::Map(&cells.snapshot(), &agent))));
                cells.count_search(&agent, std::mem::take(&mut walker.plan.work));
                outcome
            }
            Source::Walls(state) => {
                replan(Ok(Some(PathSource::Walls(&state.walls.read(Walls::clone)))))
            }
            Source::Field(job, cells) => job.with(|field| {
                // A field that is being filled in slices is left for its owner to finish.
                is_ready = field.is_done();
                if !is_ready {
                    return replan(Ok(None));
                }
                let updated = field.update(&cells.world()).and_then(|()| field.finish());
                replan(updated.map(|()| Some(PathSource::Field(field))))
            }),
        };
        if is_ready {
            *planned_versions = Some(versions);
        }
        timing::count(u64::from(outcome != Ok(false)));
        outcome.map(drop)
    }
}
