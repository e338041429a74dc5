//! Finds the Rust state of an object from its instance id, without taking a lock.
//!
//! gdext's own route takes two mutexes and a system call, which is about 400 ns. The low bits of an
//! instance id are the object's slot in the engine's object table. No two live objects share a
//! slot, so a table with the same index has room for every object. Each entry is checked against
//! the whole id: if the engine changed its numbering, callers would only fall back to gdext.

use std::any::TypeId;
use std::sync::atomic::Ordering::{Acquire, Relaxed, Release};
use std::sync::atomic::{AtomicPtr, AtomicU64};
use std::sync::{Arc, OnceLock};

use super::Class;

const PAGE_LEN: usize = 1 << 12;

/// The pages cover the engine's 2²⁴ slots. A page is allocated when it is first needed.
static PAGES: [OnceLock<Box<[Entry]>>; 1 << 12] = [const { OnceLock::new() }; _];

#[derive(Default)]
struct Entry {
    /// This is written last and cleared first, so the other fields are valid when it matches.
    id: AtomicU64,
    class: AtomicPtr<TypeId>,
    state: AtomicPtr<()>,
}

/// Removes an object from the table when it is dropped.
pub(super) struct Registration(&'static Entry);

impl Drop for Registration {
    fn drop(&mut self) {
        self.0.id.store(0, Relaxed);
        self.0.state.store(std::ptr::null_mut(), Release);
    }
}

#[inline]
fn locate(id: u64) -> (&'static OnceLock<Box<[Entry]>>, usize) {
    (&PAGES[id as usize / PAGE_LEN % PAGES.len()], id as usize % PAGE_LEN)
}

/// Adds an object, unless its entry is taken. The caller must drop the result before the state.
pub(super) fn add<C: Class>(id: u64, state: &Arc<C::State>) -> Option<Registration> {
    let (page, index) = locate(id);
    let entry = &page.get_or_init(|| (0..PAGE_LEN).map(|_| Entry::default()).collect())[index];
    let state = Arc::into_raw(state.clone());
    // SAFETY: this undoes the clone. The table needs a pointer from `into_raw`, but no ownership.
    unsafe { Arc::decrement_strong_count(state) };
    entry
        .state
        .compare_exchange(std::ptr::null_mut(), state.cast_mut().cast(), Acquire, Relaxed)
        .ok()?;
    entry.class.store(std::ptr::from_ref(const { &TypeId::of::<C>() }).cast_mut(), Relaxed);
    entry.id.store(id, Release);
    Some(Registration(entry))
}

/// Returns the address of an object's state, if the object is in the table and is a `C`.
#[inline]
pub(super) fn find<C: Class>(id: u64) -> Option<*const C::State> {
    let (page, index) = locate(id);
    let entry = page.get()?.get(index).filter(|entry| id != 0 && entry.id.load(Acquire) == id)?;
    // SAFETY: once an entry has had an id, `class` points to a constant.
    let class = unsafe { *entry.class.load(Relaxed) };
    (class == TypeId::of::<C>()).then(|| entry.state.load(Relaxed).cast_const().cast())
}

/// Returns a new reference to the state that [`find`] finds. As with any use of a Godot object, no
/// other thread may free the object meanwhile.
#[inline]
pub(super) fn get<C: Class>(id: u64) -> Option<Arc<C::State>> {
    // SAFETY: the pointer is from `Arc::into_raw`, and the `Arc` outlives its entry in the table.
    find::<C>(id).map(|state| unsafe {
        Arc::increment_strong_count(state);
        Arc::from_raw(state)
    })
}
