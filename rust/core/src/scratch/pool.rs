//! Keeps scratch memory between searches, so that the next search allocates nothing.
//!
//! All kinds of scratch share one pool and one limit. The scratch that has been idle for the longest
//! time is freed first.

use std::any::Any;
use std::collections::VecDeque;
use std::ops::{Deref, DerefMut};

use parking_lot::Mutex;

use crate::runtime::workers::drop_elsewhere;

const MAX_IDLE_BYTES: usize = 128 << 20;
const MAX_IDLE_COUNT: usize = 256;

/// Each idle scratch with its size in bytes, oldest first, and the sum of those sizes.
type Idle = (VecDeque<(Box<dyn Any + Send>, usize)>, usize);
static IDLE: Mutex<Idle> = Mutex::new((VecDeque::new(), 0));

/// Working memory that can be used again.
pub(crate) trait Scratch: Default + Send + 'static {
    /// The number of bytes that the scratch holds.
    fn bytes(&self) -> usize;

    /// Lets go of whatever belongs to a map, before the scratch goes back to the pool.
    fn release(&mut self) {}
}

/// Scratch that goes back to the pool when it is dropped.
pub(crate) struct Lease<T: Scratch>(Option<Box<T>>);

impl<T: Scratch> Lease<T> {
    /// Takes scratch from the pool, in the state that its last user left it in, or makes a new one.
    pub fn take() -> Self {
        let (idle, total) = &mut *IDLE.lock();
        let index = idle.iter().rposition(|(scratch, _)| scratch.is::<T>());
        let found =
            index.and_then(|index| idle.remove(index)).inspect(|(_, bytes)| *total -= bytes);
        Self(Some(found.and_then(|(scratch, _)| scratch.downcast().ok()).unwrap_or_default()))
    }
}

impl<T: Scratch> Drop for Lease<T> {
    fn drop(&mut self) {
        let Some(mut scratch) = self.0.take() else { return };
        scratch.release();
        // Freeing megabytes can take longer than a time budget allows, so a worker does it.
        let bytes = scratch.bytes();
        if bytes > MAX_IDLE_BYTES {
            return drop_elsewhere(scratch);
        }
        let (mut pool, mut evicted) = (IDLE.lock(), Vec::new());
        let (idle, total) = &mut *pool;
        idle.push_back((scratch, bytes));
        *total += bytes;
        while *total > MAX_IDLE_BYTES || idle.len() > MAX_IDLE_COUNT {
            evicted.extend(idle.pop_front().inspect(|(_, bytes)| *total -= bytes));
        }
        drop(pool);
        if !evicted.is_empty() {
            drop_elsewhere(evicted);
        }
    }
}

impl<T: Scratch> Deref for Lease<T> {
    type Target = T;

    #[inline]
    fn deref(&self) -> &T {
        self.0.as_ref().expect("held until dropped")
    }
}

impl<T: Scratch> DerefMut for Lease<T> {
    #[inline]
    fn deref_mut(&mut self) -> &mut T {
        self.0.as_mut().expect("held until dropped")
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[derive(Default)]
    struct Large<const KIND: u8>(bool);

    impl<const KIND: u8> Scratch for Large<KIND> {
        fn bytes(&self) -> usize {
            50 << 20
        }
    }

    /// Whether the pool had a used scratch of this kind.
    fn was_kept<const KIND: u8>() -> bool {
        std::mem::replace(&mut (*Lease::<Large<KIND>>::take()).0, true)
    }

    #[test]
    fn all_kinds_share_one_limit_and_the_oldest_is_freed() {
        assert_eq!([was_kept::<0>(), was_kept::<1>(), was_kept::<2>()], [false; 3]);
        assert_eq!([was_kept::<1>(), was_kept::<2>(), was_kept::<0>()], [true, true, false]);
    }
}
