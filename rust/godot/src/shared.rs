use std::sync::atomic::{AtomicU64, Ordering};

use parking_lot::Mutex;

/// State that any thread may read or edit. No script runs, and no search, while it is locked.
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
