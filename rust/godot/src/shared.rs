use std::sync::atomic::{AtomicU64, Ordering};

use std::sync::Arc;

use fast_grid::Map;
use fast_grid::compat::AStarGrid;
use parking_lot::Mutex;

/// The cells of a map. They sit in a drop-in grid's state, so that one of those can share them.
pub type Cells = Arc<Shared<AStarGrid>>;

/// State that any thread may read or edit. No script runs while it is locked.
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

    /// A number that grows with each edit, and needs no lock.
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
