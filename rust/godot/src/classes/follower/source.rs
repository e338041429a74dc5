//! What a follower finds its way on, and how it hears of edits.

use std::sync::Arc;

use fast_grid::follow::PathSource;
use fast_grid::schedule::{Job, SharedJob};
use fast_grid::{Agent, Field, Walls};

use super::properties::Settings;
use super::space::SourceTransform;
use super::{FollowerState, Inner};
use crate::classes::agent::AgentState;
use crate::classes::common::map_or_world::MapOrWorld;
use crate::classes::common::task::Task;
use crate::classes::field::FieldState;
use crate::classes::walls::WallsState;
use crate::ffi::{GetState, Handle};
use crate::support::cells::CellSource;

#[derive(Default)]
pub enum Source {
    #[default]
    Nothing,
    Cells(Arc<dyn CellSource>, Arc<AgentState>),
    Walls(Arc<WallsState>),
    Field(Arc<FieldState>),
}

impl Source {
    /// Returns the versions of the cells or walls, and of the agent or the seeds.
    #[inline]
    pub(super) fn versions(&self) -> Option<[u64; 2]> {
        match self {
            Self::Nothing => None,
            Self::Cells(cells, state) => Some([cells.version(), state.agent.edits()]),
            Self::Walls(state) => Some([state.walls.edits(), 0]),
            Self::Field(field) => Some([field.source.version(), field.seed_edits()]),
        }
    }

    /// Passes a snapshot to `work`. Returns `None` if the source is not ready.
    pub(super) fn with<R>(
        &self,
        work: impl FnOnce(fast_grid::Result<PathSource>) -> R,
    ) -> Option<R> {
        match self {
            Self::Nothing => None,
            Self::Cells(cells, state) => {
                let id = Arc::as_ptr(cells).addr() as u64;
                Some(work(Ok(PathSource::World(
                    &cells.world(),
                    &state.agent.read(Agent::clone),
                    id,
                ))))
            }
            Self::Walls(state) => {
                Some(work(Ok(PathSource::Walls(&state.walls.read(Walls::clone)))))
            }
            Self::Field(state) => {
                let job: &SharedJob<Field> = &state.work().job;
                // A field that is being filled in slices is left for its owner to finish.
                job.with(|field| {
                    field.is_done().then(|| {
                        let updated =
                            field.update(&state.source.world()).and_then(|()| field.finish());
                        work(updated.map(|()| PathSource::Field(field)))
                    })
                })
            }
        }
    }
}

impl Inner {
    /// Whether the follower has nothing to do, wherever it is.
    #[inline]
    pub(super) fn is_idle(&self) -> bool {
        self.walker.events.is_empty()
            && match self.source {
                Source::Nothing => true,
                Source::Field(_) => false,
                _ if self.settings.target_node.is_set() || self.given_path.is_some() => false,
                _ => !self.walker.has_target() || self.walker.is_target_reached,
            }
    }

    /// Tells the walker about edits. Returns false if the source is not ready.
    #[inline]
    pub(super) fn watch_source(&mut self, is_3d: bool) -> bool {
        let Some(versions) = self.source.versions() else { return false };
        self.seen_versions == Some(versions) || self.note_edit(versions, is_3d)
    }

    #[inline(never)]
    fn note_edit(&mut self, versions: [u64; 2], is_3d: bool) -> bool {
        if is_3d {
            self.read_placement();
        }
        let Self { source, walker, seen_versions: seen, .. } = self;
        let is_ready = match (*seen, &*source) {
            (None, Source::Cells(..) | Source::Walls(_)) => true,
            _ => source
                .with(|source| match source {
                    Ok(source) => {
                        walker.note_edit(source, seen.is_some_and(|old| old[1] != versions[1]))
                    }
                    Err(_) => {
                        walker.leave_link();
                        walker.discard_plan();
                    }
                })
                .is_some(),
        };
        if is_ready {
            *seen = Some(versions);
        } else if let Source::Field(field) = source {
            // Until the field is done, the unit must still stop before the new walls.
            walker.note_edit(PathSource::World(&field.source.world(), &Agent::default(), 0), false);
        }
        is_ready
    }
}

impl FollowerState {
    /// Chooses what to follow. In order, that is a given path, a field, walls, a world, a map and a
    /// tile sync.
    pub(super) fn resolve_source(&self) {
        let Settings { tile_sync, map, world, walls, field, agent, given, .. } = self.settings();
        let sync = tile_sync.get().map(|sync| sync.state());
        let cells = (world.map(|world| world.state().source().clone() as Arc<dyn CellSource>))
            .or_else(|| Some(map?.state().source().clone()))
            .or_else(|| Some(sync.as_ref()?.cells()));
        let source = match (given, field, walls, cells) {
            (Some((cells, agent)), ..) => Source::Cells(cells, agent),
            (_, Some(field), ..) => Source::Field(field.state()),
            (.., Some(walls), _) => Source::Walls(walls.state()),
            (.., Some(cells)) => {
                Source::Cells(cells, agent.map(|agent| agent.state()).unwrap_or_default())
            }
            _ => Source::Nothing,
        };
        // Walls are in global coordinates, like the nodes that they are read from.
        let source_node = sync
            .filter(|_| !matches!(source, Source::Walls(_)))
            .and_then(|sync| sync.first_layer());
        let mut inner = self.inner.lock();
        let lacks_source = matches!(source, Source::Nothing)
            && (inner.walker.has_target() || inner.settings.target_node.is_set())
            && inner.parent.is_set();
        inner.source = source;
        inner.source_node = Handle::to(source_node.as_ref());
        inner.walker.transform = SourceTransform::default();
        inner.is_resolved = true;
        if self.is_3d {
            inner.read_placement();
            if !inner.walker.is_on_link() {
                inner.height = None;
            }
            if inner.settings.world.is_none() {
                inner.walker.set_floor(0);
            }
            if inner.seen_versions.is_none() && !inner.targets.is_empty() {
                inner.send_targets();
            }
        }
        drop(inner);
        if lacks_source {
            let sources =
                if self.is_3d { "map or world" } else { "tile_sync, map, world or walls" };
            self.log_error(&format!(
                "a target is set, but there is nothing to find a path on; set {sources}"
            ));
        }
    }
}
