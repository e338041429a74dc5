//! State that several objects and threads share.

use std::sync::atomic::{AtomicU64, Ordering};

use std::sync::Arc;

use fast_grid::Map;
use fast_grid::compat::AStarGrid;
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
}
