use std::sync::atomic::{AtomicU64, Ordering};

use std::sync::Arc;

use fast_grid::Map;
use fast_grid::compat::AStarGrid;
use godot::builtin::PackedByteArray;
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

/// Godot loads a resource even if a property is refused. So one whose bytes could not be read keeps
/// them for as long as it is blank, and saving its scene again loses nothing.
#[derive(Default)]
pub struct Unread(Mutex<Option<Vec<u8>>>);

impl Unread {
    pub fn keep(&self, bytes: &PackedByteArray, is_needed: bool) {
        *self.0.lock() = is_needed.then(|| bytes.to_vec());
    }

    pub fn forget(&self) {
        self.0.lock().take();
    }

    pub fn get(&self, is_blank: bool) -> Option<PackedByteArray> {
        self.0.lock().as_deref().filter(|_| is_blank).map(PackedByteArray::from)
    }
}
