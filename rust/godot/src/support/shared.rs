//! State that several objects and threads share.

use std::sync::atomic::{AtomicU64, Ordering};

use std::sync::Arc;

use fast_grid::compat::AStarGrid;
use fast_grid::{Agent, Map, Tables};
use parking_lot::Mutex;

/// The cells of a map. They are stored in the state of a `FastAStarGrid2D`, so that such a grid and
/// a `FastGridMap` can share them.
pub type SharedCells = Arc<Shared<AStarGrid>>;

/// A value that any thread may read or edit. No script may run while it is locked.
#[derive(Default)]
pub struct Shared<T> {
    value: Mutex<T>,
    edits: AtomicU64,
}

impl<T> Shared<T> {
    #[inline]
    pub fn read<R>(&self, read: impl FnOnce(&T) -> R) -> R {
        read(&self.value.lock())
    }

    #[inline]
    pub fn edit<R>(&self, edit: impl FnOnce(&mut T) -> R) -> R {
        let mut value = self.value.lock();
        self.edits.store(self.edits() + 1, Ordering::Relaxed);
        edit(&mut value)
    }

    /// Returns the number of edits so far, without taking the lock.
    #[inline]
    pub fn edits(&self) -> u64 {
        self.edits.load(Ordering::Relaxed)
    }
}

impl Shared<AStarGrid> {
    #[inline]
    pub fn snapshot(&self) -> Map {
        self.read(|grid| grid.map().clone())
    }

    /// Uses data that a script asked for. An automatic bake that is running is older, so it ends.
    pub fn use_tables(&self, tables: Tables) {
        self.reset_auto_bake();
        self.edit(|grid| grid.map_mut().use_tables(tables));
    }

    pub fn set_auto_bake(&self, is_on: bool) {
        if self.edit(|grid| std::mem::replace(&mut grid.is_auto_bake_on, is_on)) != is_on {
            self.reset_auto_bake();
        }
    }

    pub fn reset_auto_bake(&self) {
        self.read(|grid| grid.auto_bake().clone()).reset();
    }

    /// Counts a search if `auto_bake` is on. The cells are not locked while this waits for a bake.
    #[inline]
    pub fn record_search(&self, agent: &Agent, work: u64, is_floor: bool) {
        if let Some(grid) = self.read(|grid| grid.is_auto_bake_on.then(|| grid.clone()))
            && let Some(tables) = grid.auto_bake().record(grid.map(), agent, work, is_floor)
        {
            self.edit(|grid| grid.map_mut().use_tables(tables));
        }
    }
}
