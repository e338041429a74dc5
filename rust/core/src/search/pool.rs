//! Scratch memory that outlives a search, so that the next one allocates nothing.

use std::ops::{Deref, DerefMut};

use parking_lot::Mutex;

/// The most that one pool keeps while idle. Whatever is returned beyond it is freed.
const IDLE_BYTES: usize = 96 << 20;
const IDLE_COUNT: usize = 64;

pub(crate) trait Scratch: Default + Send + 'static {
    /// The memory that it holds.
    fn bytes(&self) -> usize;
}

pub(crate) struct Pool<T> {
    idle: Mutex<Vec<Box<T>>>,
}

impl<T: Scratch> Pool<T> {
    pub const fn new() -> Self {
        Self { idle: Mutex::new(Vec::new()) }
    }

    /// Scratch as its last user left it.
    pub fn lease(&'static self) -> Lease<T> {
        let scratch = self.idle.lock().pop();
        Lease { scratch: Some(scratch.unwrap_or_default()), pool: self }
    }
}

/// Scratch that goes back to its pool when dropped.
pub(crate) struct Lease<T: Scratch> {
    scratch: Option<Box<T>>,
    pool: &'static Pool<T>,
}

impl<T: Scratch> Drop for Lease<T> {
    fn drop(&mut self) {
        let mut idle = self.pool.idle.lock();
        let held: usize = idle.iter().map(|scratch| scratch.bytes()).sum();
        if idle.len() < IDLE_COUNT && held + self.bytes() <= IDLE_BYTES {
            idle.extend(self.scratch.take());
        } else {
            drop(idle);
            // Freeing megabytes can take longer than a slice has.
            crate::schedule::drop_elsewhere(self.scratch.take());
        }
    }
}

impl<T: Scratch> Deref for Lease<T> {
    type Target = T;

    #[inline]
    fn deref(&self) -> &T {
        self.scratch.as_ref().expect("held until dropped")
    }
}

impl<T: Scratch> DerefMut for Lease<T> {
    #[inline]
    fn deref_mut(&mut self) -> &mut T {
        self.scratch.as_mut().expect("held until dropped")
    }
}
